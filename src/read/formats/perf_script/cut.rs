//! A text that ends in the middle of a line, as when its writer was killed or a disk was full.

use super::Layout;
use super::frame::FrameLine;
use super::header::Header;
use crate::read::input::text::lines_with_starts;

/// Where the last sample starts, if its last line has no end and lacks what lines like it have. The
/// whole sample is then of no use, as its callers are missing too.
pub fn start_of_cut_sample(text: &[u8], layout: Layout) -> Option<usize> {
    if text.last().is_none_or(|&last| last == b'\n') {
        return None;
    }
    let mut earlier = Vec::from_iter(lines_with_starts(text));
    let start = earlier.pop()?.0;
    let last = &text[start..];
    let is_header = |line: &[u8]| match layout {
        _ if line.is_empty() || line.starts_with(b"\t") => false,
        Layout::Full => Header::parse(line).is_convincing(),
        Layout::BareChains => !line.starts_with(b" "),
        Layout::BareLines => true,
    };
    let is_frame = |line: &[u8]| {
        line.starts_with(b"\t") || !is_header(line) && FrameLine::split(line).is_some()
    };
    let last_where =
        |test: &dyn Fn(&[u8]) -> bool| earlier.iter().copied().rfind(|(_, line)| test(line));
    if is_frame(last) {
        let usual = last_where(&is_frame).map_or(1, |(_, frame)| fields_of_frame(frame));
        let sample = last_where(&is_header).map_or(start, |(start, _)| start);
        let is_in_sample = earlier.last().is_some_and(|(_, line)| !line.is_empty());
        return (is_in_sample && fields_of_frame(last.trim_ascii_end()) < usual).then_some(sample);
    }
    // A header at the very end has lost its call chain, if the sample before it has one.
    let (_, before) =
        last_where(&|line| is_header(line) || is_frame(line)).filter(|_| is_header(last))?;
    let own_fields = |header| Header::parse(header).own_frame().map_or(0, fields_of_frame);
    (is_frame(before) || own_fields(last) < own_fields(before)).then_some(start)
}

/// How many of an address, a symbol and a module a frame has.
fn fields_of_frame(text: &[u8]) -> usize {
    FrameLine::split(text)
        .map_or(0, |frame| 1 + usize::from(frame.has_symbol()) + usize::from(frame.has_module()))
}
