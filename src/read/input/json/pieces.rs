//! A long array, parsed in pieces on several threads.
//!
//! Only a parser knows where an element ends, so the cuts are guesses. A piece that parses to its very
//! end proves that the next starts in the right place. From the first that doesn't, the text goes back to
//! the one parser, which thus meets every error and the end of the array itself.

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

/// What takes the elements of an array a piece at a time.
pub trait Pieces {
    type Parsed: Send;

    /// Where the last comma ends that seems to follow an element. `text` starts with an element.
    fn last_cut(text: &[u8]) -> Option<usize>;

    /// Parses the elements of a piece, for as long as a comma follows each.
    fn parse_piece(parser: &mut Parser) -> Self::Parsed;

    /// Takes them, and sets `used` to the offset after the comma of the last that it has looked at. After
    /// an error, that is the place to report.
    fn add_piece(&mut self, parsed: Self::Parsed, used: &mut usize) -> Result<()>;
}

/// What takes the objects of an array one by one.
pub trait Collector {
    type Element: DeserializeOwned + Send;

    fn add(&mut self, element: Self::Element) -> Result<()>;

    /// Hears that the parser has come to an element that is yet to be added.
    fn enter(&mut self) {}

    /// Drops what will not be needed, on the thread that has allocated it.
    fn lighten(_: &mut Self::Element) {}
}

impl<C: Collector> Pieces for C {
    /// Each with the offset after its comma.
    type Parsed = Vec<(C::Element, usize)>;

    /// Writers start every object with the same key.
    fn last_cut(text: &[u8]) -> Option<usize> {
        let opening = text[..memchr::memchr(b':', text)?].trim_ascii_start();
        let starts =
            memchr::memmem::rfind_iter(text, opening.starts_with(b"{").then_some(opening)?);
        starts.map(|start| text[..start].trim_ascii_end()).find_map(|before| {
            before.strip_suffix(b",")?.trim_ascii_end().ends_with(b"}").then_some(before.len())
        })
    }

    fn parse_piece(parser: &mut Parser) -> Self::Parsed {
        let mut elements = Vec::with_capacity(PIECE_BYTES / 128);
        while let Ok(mut element) = parser.value()
            && parser.scanner.expect(b',').is_ok()
        {
            C::lighten(&mut element);
            elements.push((element, parser.scanner.offset() as usize));
        }
        elements
    }

    fn add_piece(&mut self, elements: Self::Parsed, used: &mut usize) -> Result<()> {
        elements.into_iter().try_for_each(|(element, end)| {
            *used = end;
            self.add(element)
        })
    }
}

impl Parser<'_> {
    /// Parses an array of objects. The collector gets them in their order.
    pub fn collect(&mut self, collector: &mut impl Collector) -> Scanned<()> {
        self.long_array(collector, |parser, collector| {
            collector.enter();
            Ok(collector.add(parser.value()?)?)
        })
    }

    /// Parses an array with `element`, and once it has turned out to be long, in pieces.
    pub(super) fn long_array<P: Pieces>(
        &mut self,
        pieces: &mut P,
        element: impl FnMut(&mut Self, &mut P) -> Scanned<()>,
    ) -> Scanned<()> {
        let long_from = self.scanner.offset() + BYTES_ALONE;
        let shortcut = |parser: &mut Self, pieces: &mut P| {
            if parser.jobs > 1 && parser.scanner.offset() >= long_from.max(parser.alone_until) {
                parser.share_pieces(pieces)?;
                parser.alone_until =
                    parser.scanner.offset() + parser.scanner.ahead().len() as u64 + BYTES_ALONE;
            }
            Ok(())
        };
        self.elements(pieces, shortcut, element)
    }

    fn share_pieces<P: Pieces>(&mut self, pieces: &mut P) -> Scanned<()> {
        let ((ahead, source), has_stopped) = (self.scanner.suspend(), &AtomicBool::new(false));
        let mut cutter =
            Cutter { ahead, source, last_cut: P::last_cut, has_stopped, failure: None };
        let new_worker = |_| PieceParser { text: Vec::new(), parse: P::parse_piece };
        let (mut workers, mut left) = (Vec::from_iter((0..self.jobs).map(new_worker)), Vec::new());
        let outcome = parallel::share(&mut cutter, &mut workers, |(text, parsed)| {
            let mut used = 0;
            let outcome =
                if left.is_empty() { pieces.add_piece(parsed, &mut used) } else { Ok(()) };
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
    last_cut: fn(&[u8]) -> Option<usize>,
    has_stopped: &'b AtomicBool,
    failure: Option<Error>,
}

impl Cutter<'_, '_> {
    /// Reads on, and takes the text up to the last cut.
    fn cut(&mut self) -> Option<Vec<u8>> {
        let source = self.source.as_mut().filter(|_| !self.has_stopped.load(Ordering::Relaxed))?;
        let held = self.ahead.len();
        self.ahead.resize(held + PIECE_BYTES, 0);
        let read = read_fully(source, &mut self.ahead[held..]);
        let read = read.map_err(|cause| self.failure = Some(Error::reading(cause))).unwrap_or(0);
        self.ahead.truncate(held + read);
        self.source.take_if(|_| read < PIECE_BYTES);
        let end = (self.last_cut)(&self.ahead)?;
        let mut rest = Vec::with_capacity(self.ahead.len() - end + PIECE_BYTES);
        rest.extend(self.ahead.drain(end..));
        Some(std::mem::replace(&mut self.ahead, rest))
    }
}

struct PieceParser<T> {
    text: Vec<u8>,
    parse: fn(&mut Parser) -> T,
}

impl<T: Send> Worker<Cutter<'_, '_>> for PieceParser<T> {
    type Outcome = (Vec<u8>, T);

    fn fetch(&mut self, cutter: &mut Cutter) -> bool {
        cutter.cut().map(|text| self.text = text).is_some()
    }

    fn work(&mut self) -> (Vec<u8>, T) {
        let mut parser = Parser::new(Scanner::of_text(std::mem::take(&mut self.text)));
        let parsed = (self.parse)(&mut parser);
        (parser.scanner.into_text(), parsed)
    }
}

#[cfg(test)]
mod tests {
    use super::{PIECE_BYTES, Parser, Source};
    use crate::read::input::json::Column;

    #[test]
    fn what_is_read_past_each_array_does_not_pile_up() {
        let array = format!("[{}0]", "null,1234567890,".repeat(45_000));
        let text = format!("[{}]", vec![array; 30].join(","));
        let (source, jobs) = (Source::new(text.as_bytes(), None).unwrap(), 4);
        let array = |parser: &mut Parser, count: &mut usize| {
            assert_eq!(parser.value::<Column>()?.len(), 90_001);
            assert!(parser.scanner.ahead().len() < 6 * jobs * PIECE_BYTES);
            *count += 1;
            Ok(())
        };
        let mut count = 0;
        assert!(Parser::with_jobs(source, jobs).elements(&mut count, |_, _| Ok(()), array).is_ok());
        assert_eq!(count, 30);
    }
}
