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

/// Only fetches, so that one thread can read and decompress while another parses.
#[derive(Default)]
struct Fetcher(Option<Result<Block>>);

impl Worker<Blocks<'_>> for Fetcher {
    type Outcome = Option<Result<Block>>;

    fn fetch(&mut self, blocks: &mut Blocks) -> bool {
        let mut block = Block { buffer: vec![0; BLOCK_BYTES], ..Block::default() };
        self.0 =
            blocks.next_into(&mut block).map(|is_filled| is_filled.then_some(block)).transpose();
        self.0.is_some()
    }

    fn work(&mut self) -> Self::Outcome {
        self.0.take()
    }
}

/// Calls `visit` with each block of whole lines, for a format that has to be parsed in order.
pub fn for_each_block(source: Source, mut visit: impl FnMut(&Block) -> Result<()>) -> Result<()> {
    let jobs = source.jobs.min(2);
    let (mut blocks, mut block) = (Blocks::new(source, after_any_line), Block::default());
    for visited in 1.. {
        if !blocks.next_into(&mut block)? {
            break;
        }
        visit(&block)?;
        if visited >= BLOCKS_BEFORE_THREADS && jobs > 1 {
            let fetchers = &mut [Fetcher::default(), Fetcher::default()];
            parallel::share(&mut blocks, fetchers, |it| it.map_or(Ok(()), |block| visit(&block?)))?;
        }
    }
    Ok(())
}

/// The same with each line and its number. A last line that has no end may have been cut short, so
/// it is returned instead.
pub fn for_each_line(
    source: Source,
    mut visit: impl FnMut(u64, &[u8]) -> Result<()>,
) -> Result<Option<(u64, Vec<u8>)>> {
    let mut unterminated = None;
    for_each_block(source, |block| {
        let (mut number, text) = block.text();
        let (whole, rest) = text.split_at(memchr::memrchr(b'\n', text).map_or(0, |end| end + 1));
        for line in lines(whole) {
            visit(number, line).map_err(|error| error.at(Position::Line(number)))?;
            number += 1;
        }
        unterminated = (!rest.is_empty()).then(|| (number, rest.to_vec()));
        Ok(())
    })?;
    Ok(unterminated)
}

/// The same for a format in which a last line with no end counts like any other.
pub fn visit_all_lines(
    source: Source,
    mut visit: impl FnMut(u64, &[u8]) -> Result<()>,
) -> Result<()> {
    let unterminated = for_each_line(source, &mut visit)?;
    unterminated.map_or(Ok(()), |(number, line)| visit(number, line.trim_ascii_end()))
}
