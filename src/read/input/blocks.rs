//! Text in blocks of whole records, which several threads can parse at once.

use super::source::{Source, read_fully};
use super::text::lines;
use crate::error::{Error, ErrorKind, Position, Result};
use crate::limits::{MAX_DEPTH, MAX_RECORD_BYTES};
use crate::model::Tables;
use crate::model::too_deep;
use crate::parallel::{self, Worker};

/// Small enough to still be in the core's cache when it is parsed.
const BLOCK_BYTES: usize = 128 << 10;

/// Starting a thread, and merging what it found, only pays for input longer than this.
const BLOCKS_BEFORE_THREADS: usize = 6;

/// A frame can come with its source line, and the code on that line.
const LINES_PER_FRAME: usize = 4;

/// Given whole lines, returns the length of a prefix that ends between two records.
pub type Boundary = fn(&[u8]) -> Option<usize>;

/// The [`Boundary`] of a format in which every line stands alone.
pub fn after_any_line(lines: &[u8]) -> Option<usize> {
    Some(lines.len())
}

/// Some whole records.
#[derive(Default)]
pub struct Block {
    buffer: Vec<u8>,
    length: usize,
    first_line: u64,
}

impl Block {
    /// The number of its first line, and its text.
    pub fn text(&self) -> (u64, &[u8]) {
        (self.first_line, &self.buffer[..self.length])
    }

    /// Each line with its number, without the white space at its end.
    pub fn lines(&self) -> impl Iterator<Item = (u64, &[u8])> {
        (self.first_line..).zip(lines(&self.buffer[..self.length]))
    }
}

/// Cuts a text into blocks.
pub struct Blocks<'a> {
    source: Source<'a>,
    boundary: Boundary,
    /// The start of a record whose end has not been read yet.
    carried: Vec<u8>,
    next_line: u64,
    finished: bool,
}

impl<'a> Blocks<'a> {
    pub fn new(source: Source<'a>, boundary: Boundary) -> Self {
        Self { source, boundary, carried: Vec::new(), next_line: 1, finished: false }
    }

    /// Fills `block` with the next records, or returns `false` at the end of the text.
    fn next_into(&mut self, block: &mut Block) -> Result<bool> {
        if self.finished {
            return Ok(false);
        }
        self.fill(block).inspect_err(|_| self.finished = true)?;
        block.first_line = self.next_line;
        self.next_line += memchr::memchr_iter(b'\n', &block.buffer[..block.length]).count() as u64;
        Ok(true)
    }

    fn fill(&mut self, block: &mut Block) -> Result<()> {
        let mut filled = self.carried.len();
        let buffer = &mut block.buffer;
        buffer.resize(buffer.len().max(filled), 0);
        buffer[..filled].copy_from_slice(&self.carried);
        block.length = loop {
            // Doubling keeps the search for a boundary linear in the length of a long record.
            let wanted = (filled * 2).clamp(BLOCK_BYTES, MAX_RECORD_BYTES);
            if wanted <= filled {
                let message =
                    format!("a line or sample is longer than {} MiB", MAX_RECORD_BYTES >> 20);
                return Err(
                    Error::new(ErrorKind::TooLarge, message).at(Position::Line(self.next_line))
                );
            }
            buffer.resize(buffer.len().max(wanted), 0);
            filled += read_fully(&mut self.source, &mut buffer[filled..wanted])
                .map_err(Error::reading)?;
            if filled < wanted {
                self.finished = true;
                break filled;
            }
            let whole_lines = memchr::memrchr(b'\n', &buffer[..filled]).map(|end| &buffer[..=end]);
            if let Some(length @ 1..) = whole_lines.and_then(self.boundary) {
                break length;
            }
            if memchr::memchr_iter(b'\n', &buffer[..filled]).count() > LINES_PER_FRAME * MAX_DEPTH {
                return Err(too_deep().at(Position::Line(self.next_line)));
            }
        };
        self.carried.clear();
        self.carried.extend_from_slice(&buffer[block.length..filled]);
        Ok(())
    }

    /// Shares the blocks among up to `jobs` parsers, and merges those. Which blocks each one saw is a
    /// matter of chance.
    pub fn parse_in_parallel<P: Parser>(
        mut self,
        jobs: usize,
        new_parser: impl Fn() -> P,
    ) -> Result<P> {
        let reader =
            || Reader { parser: new_parser(), block: Block::default(), fetched: Ok(true), jobs };
        let mut readers = vec![reader()];
        for parsed in 1.. {
            if !readers[0].fetch(&mut self) {
                break;
            }
            readers[0].work()?;
            // Where most names are new, merging a helper's would take as long as parsing them.
            let repeats =
                3 * readers[0].parser.tables().texts.joined().len() < parsed * BLOCK_BYTES;
            if parsed >= BLOCKS_BEFORE_THREADS && repeats {
                readers.resize_with(jobs, reader);
                parallel::share(&mut self, &mut readers, |outcome| outcome)?;
            }
        }
        Ok(readers.into_iter().map(|it| it.parser).reduce(P::merge).expect("there is a reader"))
    }
}

/// The parser of a format whose blocks can be read in any order.
pub trait Parser: Send {
    fn parse(&mut self, block: &Block) -> Result<()>;

    fn tables(&self) -> &Tables;

    fn merge(self, other: Self) -> Self;
}

struct Reader<P> {
    parser: P,
    block: Block,
    fetched: Result<bool>,
    jobs: usize,
}

impl<P: Parser> Worker<Blocks<'_>> for Reader<P> {
    type Outcome = Result<()>;

    fn fetch(&mut self, blocks: &mut Blocks) -> bool {
        self.fetched = blocks.next_into(&mut self.block);
        !matches!(self.fetched, Ok(false))
    }

    fn work(&mut self) -> Result<()> {
        std::mem::replace(&mut self.fetched, Ok(true))?;
        self.parser.parse(&self.block)?;
        self.parser.tables().check_size()
    }

    /// Each has tables of its own, which must not multiply what the limits allow.
    fn may_help(&self) -> bool {
        self.parser.tables().fits(self.jobs.saturating_mul(2))
    }
}

/// Any more would only wait for the thread that takes their blocks.
const MAX_SCANNERS: usize = 4;

/// For a format that has to be parsed in order. Every thread reads, decompresses and scans blocks of
/// whole lines, and `visit` gets each block with its scan, in their order. A scanner is made from the
/// number of its thread.
pub fn scan_in_parallel<S: FnMut(&Block) -> T + Send, T: Send>(
    source: Source,
    new_scanner: impl Fn(usize) -> S,
    mut visit: impl FnMut(&Block, T) -> Result<()>,
) -> Result<()> {
    let jobs = source.jobs.min(MAX_SCANNERS);
    let scanner = |number| Scanner { scan: new_scanner(number), fetched: None };
    let (mut blocks, mut scanners) = (Blocks::new(source, after_any_line), vec![scanner(0)]);
    let mut take = |scanned: Result<(Block, T)>| scanned.and_then(|(it, scan)| visit(&it, scan));
    for _ in 0..BLOCKS_BEFORE_THREADS {
        if !scanners[0].fetch(&mut blocks) {
            return Ok(());
        }
        take(scanners[0].work())?;
    }
    scanners.extend((1..jobs).map(scanner));
    parallel::share(&mut blocks, &mut scanners, take)
}

struct Scanner<S> {
    scan: S,
    fetched: Option<Result<Block>>,
}

impl<S: FnMut(&Block) -> T + Send, T: Send> Worker<Blocks<'_>> for Scanner<S> {
    type Outcome = Result<(Block, T)>;

    fn fetch(&mut self, blocks: &mut Blocks) -> bool {
        let mut block = Block::default();
        self.fetched =
            blocks.next_into(&mut block).map(|is_filled| is_filled.then_some(block)).transpose();
        self.fetched.is_some()
    }

    fn work(&mut self) -> Self::Outcome {
        let block = self.fetched.take().expect("it has fetched one")?;
        let scan = (self.scan)(&block);
        Ok((block, scan))
    }
}
