//! The first line of a sample.
//!
//! perf prints `COMMAND PID/TID [CPU] MISC TIME: PERIOD EVENT: ARGUMENTS ADDRESS SYMBOL (MODULE)`,
//! less whichever fields `-F` leaves out. A command can hold anything, so the parse starts at the
//! time or the event and works outwards. Where a number could be one field or another, the width
//! to which perf pads it tells them apart.

use crate::read::build::perf_event::OFF_CPU_TIME;
use crate::read::input::text::number;

/// perf pads a period to 10 columns and an address to 16, and puts a space before either.
const PERIOD_WIDTH: usize = 10;
const ADDRESS_WIDTH: usize = 16;

/// The fields of a sample's first line.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Header<'a> {
    pub command: &'a [u8],
    pub pid: Option<i64>,
    pub tid: Option<i64>,
    /// In nanoseconds.
    pub time: Option<u64>,
    pub period: Option<u64>,
    /// Whether something else stands in its place, such as a negative number.
    pub has_bad_period: bool,
    pub event: Option<&'a [u8]>,
    /// What follows the fields above: a tracepoint's arguments, and the frame if there is no chain.
    pub rest: &'a [u8],
}

impl<'a> Header<'a> {
    /// Parses any line. [`Self::is_convincing`] says whether it is likely to be a header.
    pub fn parse(line: &'a [u8]) -> Self {
        let mut header = Self::default();
        let (before, after) = if let Some((word, time)) = find_time(line) {
            header.time = Some(time);
            (&line[..word.start], &line[word.end..])
        } else {
            let end = find_event(line).or_else(|| find_address(line)).unwrap_or(line.len());
            let (before, period) = split_padded_period(&line[..end]);
            header.period = period;
            (before, &line[end..])
        };
        header.parse_thread(before);
        header.parse_event(after);
        header
    }

    /// Whether the line has fields that other text is unlikely to have.
    pub fn is_convincing(&self) -> bool {
        match (self.time, self.event) {
            (Some(_), Some(_)) => true,
            (None, None) => false,
            _ => self.tid.is_some() || self.period.is_some(),
        }
    }

    /// Its time, unless perf made that up, as it does for off-CPU samples.
    pub fn real_time(&self) -> Option<u64> {
        self.time
            .filter(|_| self.event.is_none_or(|event| !event.starts_with(OFF_CPU_TIME.as_bytes())))
    }

    /// Whether this is one of the records that `--show-mmap-events` and its like add.
    pub fn is_sideband(&self) -> bool {
        let starts_record = |text: &[u8]| text.trim_ascii_start().starts_with(b"PERF_RECORD_");
        starts_record(self.event.unwrap_or(self.rest)) || starts_record(self.command)
    }

    /// The sample's only frame, from its address on, in a recording without call chains.
    pub fn own_frame(&self) -> Option<&'a [u8]> {
        // `-F +addr` puts another before it, and `+phys_addr` one after its symbol.
        let is_named = |word: &Word| {
            words(&self.rest[word.end..])
                .next()
                .is_some_and(|next| !next.is_address() && !is_page_size(next.text))
        };
        let addresses = || words(self.rest).filter(Word::is_address);
        let padded = addresses().filter(is_named).last().or_else(|| addresses().last());
        // Text that was typed or reflowed has lost its padding.
        let first = || {
            let word = words(self.rest).next()?;
            let has_module = self.rest.ends_with(b")") && word.end < self.rest.len();
            (has_module && word.text.iter().all(u8::is_ascii_hexdigit)).then_some(word)
        };
        padded.or_else(first).map(|word| &self.rest[word.start..])
    }

    fn parse_thread(&mut self, mut text: &'a [u8]) {
        // `-F +tod` prints a date and a time of day.
        if let Some((rest, [_, _, b':', _, _, b':', ..])) = last_word(text)
            && let Some((before, [_, _, _, _, b'-', _, _, b'-', _, _])) = last_word(rest)
        {
            text = before;
        }
        if let Some((before, word)) = last_word(text)
            && self.time.is_some()
            && word.iter().all(|flag| b"KUHGgMESp".contains(flag))
            && last_word(before).is_some_and(|(_, word)| is_cpu(word) || ids(word).is_some())
        {
            text = before;
        }
        if let Some((before, _)) = last_word(text).filter(|(_, word)| is_cpu(word)) {
            text = before;
        }
        if let Some((before, word)) = last_word(text)
            && let Some((pid, tid)) = ids(word)
        {
            (self.pid, self.tid, text) = (pid, Some(tid), before);
        }
        self.command = text.trim_ascii();
    }

    fn parse_event(&mut self, mut text: &'a [u8]) {
        let mut ahead = words(text);
        if let Some(word) = ahead.next()
            && let Some(period) = number(word.text).filter(|_| self.time.is_some())
            && (!word.is_address() || ahead.next().is_some_and(|next| next.is_event()))
        {
            (self.period, text) = (Some(period), &text[word.end..]);
        } else if self.time.is_some() {
            let [first, second] = [0, 1].map(|index| words(text).nth(index));
            self.has_bad_period = first.is_some_and(|word| word.is_number())
                && second.is_some_and(|word| word.is_event());
        }
        if let Some(word) = words(text).next().filter(Word::is_event) {
            (self.event, text) = (Some(&word.text[..word.text.len() - 1]), &text[word.end..]);
        }
        self.rest = text;
    }
}

/// A run of characters without spaces.
struct Word<'a> {
    text: &'a [u8],
    start: usize,
    end: usize,
    /// Its length with the spaces before it.
    width: usize,
}

impl Word<'_> {
    fn is_address(&self) -> bool {
        self.width >= ADDRESS_WIDTH && self.text.iter().all(u8::is_ascii_hexdigit)
    }

    fn is_number(&self) -> bool {
        str::from_utf8(self.text).is_ok_and(|text| text.parse::<f64>().is_ok())
    }

    fn is_event(&self) -> bool {
        self.text.len() > 1 && self.text.ends_with(b":")
    }
}

fn words(line: &[u8]) -> impl Iterator<Item = Word<'_>> {
    let mut previous_end = 0;
    std::iter::from_fn(move || {
        let start = line.len() - line[previous_end..].trim_ascii_start().len();
        let length = line[start..].iter().take_while(|byte| !byte.is_ascii_whitespace()).count();
        let end = start + length;
        let width = end - std::mem::replace(&mut previous_end, end);
        (length > 0).then(|| Word { text: &line[start..end], start, end, width })
    })
}

/// What precedes the last word, and that word.
fn last_word(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let text = text.trim_ascii_end();
    let start = text.iter().rposition(u8::is_ascii_whitespace).map_or(0, |space| space + 1);
    (!text.is_empty()).then(|| text.split_at(start))
}

fn find_time(line: &[u8]) -> Option<(Word<'_>, u64)> {
    words(line).find_map(|word| {
        let text = word.text.strip_suffix(b":")?;
        let (seconds, fraction) = text.split_at(text.iter().position(|&byte| byte == b'.')?);
        // perf prints 6 or 9 decimals, which keeps a command such as `worker 1.5:` from matching.
        let decimals = u32::try_from(fraction.len() - 1).ok().filter(|n| (3..=9).contains(n))?;
        let fraction = number(&fraction[1..])? * 10_u64.pow(9 - decimals);
        Some((word, number(seconds)?.checked_mul(1_000_000_000)?.checked_add(fraction)?))
    })
}

/// Where the event starts in a line with no time. One that follows a number is the likeliest.
fn find_event(line: &[u8]) -> Option<usize> {
    let follows_number = |word: &Word| {
        last_word(&line[..word.start]).is_some_and(|(_, last)| is_cpu(last) || ids(last).is_some())
    };
    let events = || words(line).filter(Word::is_event);
    events().find(follows_number).or_else(|| events().next()).map(|word| word.start)
}

/// Where the padding of the address starts in a line with no time and no event.
fn find_address(line: &[u8]) -> Option<usize> {
    words(line).filter(Word::is_address).last().map(|word| word.end - word.width)
}

fn split_padded_period(text: &[u8]) -> (&[u8], Option<u64>) {
    let padded = words(text).last().filter(|word| word.width >= PERIOD_WIDTH);
    match padded.and_then(|word| Some((word.start, number(word.text)?))) {
        Some((start, period)) => (&text[..start], Some(period)),
        None => (text, None),
    }
}

/// What `-F +data_page_size` and `+code_page_size` print.
fn is_page_size(word: &[u8]) -> bool {
    word == b"N/A"
        || matches!(word, [digits @ .., b'B' | b'K' | b'M' | b'G'] if number(digits).is_some())
}

/// Whether a text has only the fields that perf prints after a frame or a call chain.
pub fn has_only_memory_fields(text: &[u8]) -> bool {
    words(text).all(|word| word.is_address() || is_page_size(word.text))
}

fn is_cpu(word: &[u8]) -> bool {
    let inner = word.strip_prefix(b"[").and_then(|word| word.strip_suffix(b"]"));
    inner.is_some_and(|inner| inner.len() >= 3 && id(inner).is_some())
}

/// `PID/TID`, or one number, which is the thread's unless `-F` asked otherwise.
fn ids(word: &[u8]) -> Option<(Option<i64>, i64)> {
    match word.iter().position(|&byte| byte == b'/') {
        Some(slash) => Some((Some(id(&word[..slash])?), id(&word[slash + 1..])?)),
        None => Some((None, id(word)?)),
    }
}

/// perf prints -1 for a task that it knows nothing of.
fn id(text: &[u8]) -> Option<i64> {
    let (sign, digits) = text.strip_prefix(b"-").map_or((1, text), |digits| (-1, digits));
    Some(sign * i64::try_from(number(digits)?).ok()?)
}
