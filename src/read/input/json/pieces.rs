//! A long array of objects, parsed in pieces on several threads.
//!
//! Only a parser knows where an element ends, so the cuts are guesses. A piece that parses to its very
//! end proves that the next starts in the right place. From the first that doesn't, the text goes back to
//! the one parser, which thus meets every error and the end of the array itself.

use std::marker::PhantomData;
use std::sync::atomic::{AtomicBool, Ordering};

use serde::de::DeserializeOwned;

use super::failure::Scanned;
use super::{Parser, Scanner};
use crate::error::{Error, Result};
use crate::parallel::{self, Worker};
use crate::read::input::source::{Source, read_fully};

const PIECE_BYTES: usize = 128 << 10;

/// Starting threads only pays for an array that has been this long, and again after a wrong guess.
const BYTES_ALONE: u64 = 512 << 10;

/// What takes the elements of an array.
pub trait Collector {
    type Element: DeserializeOwned + Send;

    fn add(&mut self, element: Self::Element) -> Result<()>;

    /// Hears that the parser has come to an element that is yet to be added.
    fn enter(&mut self) {}
}

impl Parser<'_> {
    /// Parses an array with up to `jobs` threads. The collector gets the elements in their order.
    pub fn collect<C: Collector>(&mut self, jobs: usize, collector: &mut C) -> Scanned<()> {
        let mut alone_until = self.scanner.offset() + BYTES_ALONE;
        let shortcut = |parser: &mut Self, collector: &mut C| {
            if jobs > 1 && parser.scanner.offset() >= alone_until {
                parser.collect_pieces(jobs, collector)?;
                alone_until =
                    parser.scanner.offset() + parser.scanner.ahead().len() as u64 + BYTES_ALONE;
            }
            Ok(())
        };
        self.elements(collector, shortcut, |parser, collector| {
            collector.enter();
            Ok(collector.add(parser.value()?)?)
        })
    }

    fn collect_pieces<C: Collector>(&mut self, jobs: usize, collector: &mut C) -> Scanned<()> {
        let (ahead, source) = self.scanner.suspend();
        // Writers start every element with the same key.
        let opening = ahead[..memchr::memchr(b':', &ahead).unwrap_or(0)].to_vec();
        let has_stopped = AtomicBool::new(!opening.starts_with(b"{"));
        let mut cutter =
            Cutter { ahead, source, opening, has_stopped: &has_stopped, failure: None };
        let new_worker = |_| PieceParser { text: Vec::new(), element: PhantomData::<C::Element> };
        let (mut workers, mut left) = (Vec::from_iter((0..jobs).map(new_worker)), Vec::new());
        let outcome = parallel::share(&mut cutter, &mut workers, |Piece { text, elements }| {
            let mut used = 0;
            let outcome =
                elements.into_iter().filter(|_| left.is_empty()).try_for_each(|(element, end)| {
                    used = end;
                    collector.add(element)
                });
            self.scanner.pass(&text[..used]);
            left.extend_from_slice(&text[used..]);
            has_stopped.store(!left.is_empty(), Ordering::Relaxed);
            outcome
        });
        left.append(&mut cutter.ahead);
        self.scanner.resume(left, cutter.source);
        Ok(outcome.and(cutter.failure.map_or(Ok(()), Err))?)
    }
}

struct Cutter<'a, 'b> {
    ahead: Vec<u8>,
    source: Option<Source<'a>>,
    opening: Vec<u8>,
    has_stopped: &'b AtomicBool,
    failure: Option<Error>,
}

impl Cutter<'_, '_> {
    /// Reads on, and takes the text up to the last comma that seems to follow an element.
    fn cut(&mut self) -> Option<Vec<u8>> {
        let source = self.source.as_mut().filter(|_| !self.has_stopped.load(Ordering::Relaxed))?;
        let held = self.ahead.len();
        self.ahead.resize(held + PIECE_BYTES, 0);
        let read = read_fully(source, &mut self.ahead[held..]);
        let read = read.map_err(|cause| self.failure = Some(Error::reading(cause))).unwrap_or(0);
        self.ahead.truncate(held + read);
        self.source.take_if(|_| read < PIECE_BYTES);
        let befores = memchr::memmem::rfind_iter(&self.ahead, &self.opening);
        let end = befores.map(|start| self.ahead[..start].trim_ascii_end()).find_map(|before| {
            before.strip_suffix(b",")?.trim_ascii_end().ends_with(b"}").then_some(before.len())
        })?;
        let mut rest = Vec::with_capacity(self.ahead.len() - end + PIECE_BYTES);
        rest.extend(self.ahead.drain(end..));
        Some(std::mem::replace(&mut self.ahead, rest))
    }
}

struct Piece<T> {
    text: Vec<u8>,
    /// Each with the offset after its comma.
    elements: Vec<(T, usize)>,
}

struct PieceParser<T> {
    text: Vec<u8>,
    element: PhantomData<T>,
}

impl<T: DeserializeOwned + Send> Worker<Cutter<'_, '_>> for PieceParser<T> {
    type Outcome = Piece<T>;

    fn fetch(&mut self, cutter: &mut Cutter) -> bool {
        cutter.cut().map(|text| self.text = text).is_some()
    }

    fn work(&mut self) -> Piece<T> {
        let mut parser = Parser::new(Scanner::of_text(std::mem::take(&mut self.text)));
        let mut elements = Vec::with_capacity(PIECE_BYTES / 128);
        while let Ok(element) = parser.value()
            && parser.scanner.expect(b',').is_ok()
        {
            elements.push((element, parser.scanner.offset() as usize));
        }
        Piece { text: parser.scanner.into_text(), elements }
    }
}
