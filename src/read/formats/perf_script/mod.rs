//! The text that `perf script` prints: for each sample a header, then its frames from the innermost.

mod cut;
mod frame;
mod header;
mod recent;
mod samples;

use self::cut::start_of_cut_sample;
use self::frame::{FrameLine, Frames};
use self::header::{Header, has_only_memory_fields};
use self::recent::RecentChains;
use self::samples::{Sample, Samples};
use crate::error::{Error, Result};
use crate::model::StackId;
use crate::model::Tables;
use crate::read::ReadOptions;
use crate::read::build::Builder;
use crate::read::build::{off_cpu, perf_event};
use crate::read::input::blocks::{self, Block, Blocks};
use crate::read::input::skipped::Skipped;
use crate::read::input::source::Source;
use crate::read::input::text::lines;
use crate::read::input::{HEAD_BYTES, LONGEST_HEAD_BYTES};

/// How much a text's headers say, which decides how far they can be told from stray lines.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Layout {
    /// Headers have a time or an event, and are recognised by them.
    Full,
    /// As from `-F comm,ip,sym`: whatever comes before a call chain is its header.
    BareChains,
    /// The same fields without call chains: one sample a line.
    BareLines,
}

impl Layout {
    fn of(head: &[u8]) -> Option<Self> {
        let (mut headers, mut frames, mut single_lines, mut others) = (0, 0, 0, 0);
        for line in lines(head).filter(|line| !line.is_empty() && !is_comment(line)) {
            if line.starts_with(b"\t") {
                // Other tools indent with a tab too, but don't pad an address to 16 columns.
                let padded = line.len() >= 17 && matches!(line.get(17), None | Some(b' '));
                *(if padded && FrameLine::split(line).is_some() {
                    &mut frames
                } else {
                    &mut others
                }) += 1;
                continue;
            }
            // Folded stacks are long and have no such field, and parsing them all would take a while.
            let has = |part: &[u8]| memchr::memmem::find(line, part).is_some();
            if line.contains(&b';')
                && line.last().is_some_and(u8::is_ascii_digit)
                && !has(b": ")
                && !has(b"  ")
            {
                others += 1;
                continue;
            }
            let header = Header::parse(line);
            if header.is_convincing() && header.time.is_some() && header.tid.is_some() {
                return Some(Self::Full);
            } else if header.is_convincing() {
                headers += 1;
            } else if header.own_frame().is_some_and(is_named_address) {
                single_lines += 1;
            } else if line.starts_with(b" ")
                && FrameLine::split(line).is_some()
                && line.ends_with(b")")
            {
                frames += 1;
            } else {
                others += 1;
            }
        }
        if headers > 0 && (frames > others || headers > others) {
            Some(Self::Full)
        } else if frames > 0 && 2 * frames >= others {
            Some(Self::BareChains)
        } else {
            (single_lines > others).then_some(Self::BareLines)
        }
    }
}

/// A table has padded numbers too, but not as long as an address, nor one space before a name.
fn is_named_address(frame: &[u8]) -> bool {
    let space = frame.iter().position(|&byte| byte == b' ');
    space.is_some_and(|space| {
        space >= 6 && frame.get(space + 1).is_some_and(|next| !b" 0123456789".contains(next))
    })
}

pub fn sniff(head: &[u8]) -> bool {
    Layout::of(head).is_some()
}

pub fn read(mut source: Source, options: &ReadOptions) -> Result<Builder> {
    // The comments of `--header` can fill the usual head.
    let mut length = HEAD_BYTES;
    let (head, layout) = loop {
        let head = source.head(length).map_err(Error::reading)?;
        match Layout::of(head) {
            None if head.len() == length && length < LONGEST_HEAD_BYTES => length *= 8,
            layout => break (head, layout.unwrap_or(Layout::Full)),
        }
    };
    let has_switches = options.metric.as_deref() == Some(off_cpu::METRIC)
        || memchr::memmem::find(head, off_cpu::SWITCH_EVENT.as_bytes()).is_some();
    let boundary = match layout {
        Layout::Full => before_last_sample,
        Layout::BareChains => after_last_blank_line,
        Layout::BareLines => blocks::after_any_line,
    };
    // Every thread has to count time from the same start.
    let mut empty = options.builder();
    empty.origin = first_time(head);
    // A wait spans blocks, so a recording of switches has to be read in order.
    let is_serial = has_switches || empty.origin.is_none() && options.clock().is_needed();
    let jobs = if is_serial { 1 } else { options.job_count() };
    let new_parser = || Parser::new(layout, Samples::new(empty.clone(), has_switches), options);
    let Parser { samples, skipped, .. } =
        Blocks::new(source, boundary).parse_in_parallel(jobs, new_parser)?;
    let mut builder = samples.finish(options.metric.as_deref());
    builder.warnings.extend(skipped.into_warning());
    if options.metric.is_none() {
        builder.warnings.extend(perf_event::other_events(&builder.tables));
    }
    Ok(builder)
}

fn first_time(head: &[u8]) -> Option<u64> {
    let lines = lines(head).filter(|line| !line.starts_with(b"\t") && !is_comment(line));
    let mut samples =
        lines.map(Header::parse).filter(|line| line.is_convincing() && !line.is_sideband());
    samples.find_map(|header| header.real_time())
}

/// The start of the last line for which `is_boundary` holds.
fn last_line_where(text: &[u8], is_boundary: impl Fn(&[u8]) -> bool) -> Option<usize> {
    let mut end = text.len();
    memchr::memrchr_iter(b'\n', &text[..end - 1]).map(|newline| newline + 1).find(|&start| {
        let line = &text[start..std::mem::replace(&mut end, start)];
        is_boundary(line.trim_ascii_end())
    })
}

fn before_last_sample(text: &[u8]) -> Option<usize> {
    last_line_where(text, |line| {
        line.is_empty() || !line.starts_with(b"\t") && Header::parse(line).is_convincing()
    })
}

fn after_last_blank_line(text: &[u8]) -> Option<usize> {
    last_line_where(text, <[u8]>::is_empty)
}

/// `--header` prints lines that start with `# `. A command that starts with `#` has no space there.
fn is_comment(line: &[u8]) -> bool {
    matches!(line, b"#" | [b'#', b' ' | b'\t', ..])
}

/// What `-F +srccode`, `+insn` and `+uregs` print after a call chain.
fn is_extra_field(line: &[u8]) -> bool {
    [&b"|"[..], b" ilen:", b" insn:", b" ABI:"].iter().any(|start| line.starts_with(start))
}

struct Parser<'a> {
    layout: Layout,
    options: &'a ReadOptions,
    samples: Samples,
    frames: Frames<'a>,
    recent: RecentChains,
    skipped: Skipped,
}

/// The sample whose lines are being read.
struct Open<'a> {
    sample: Sample,
    /// The frame in its header, which counts only if no call chain follows.
    own_frame: Option<FrameLine<'a>>,
}

impl blocks::Parser for Parser<'_> {
    fn parse(&mut self, block: &Block) -> Result<()> {
        let (mut number, text) = block.text();
        let (text, cut) =
            text.split_at(start_of_cut_sample(text, self.layout).unwrap_or(text.len()));
        if !cut.is_empty() {
            let line = number + memchr::memchr_iter(b'\n', text).count() as u64;
            self.skipped
                .line(line, cut.len(), || "the file ends in the middle of this sample".to_owned());
        }
        let mut start = 0;
        for end in memchr::memmem::find_iter(text, b"\n\n").map(|at| at + 1).chain([text.len()]) {
            number += self.parse_paragraph(number, &text[start.min(end)..end]) + 1;
            start = end + 1;
        }
        Ok(())
    }

    fn tables(&self) -> &Tables {
        &self.samples.builder.tables
    }

    fn merge(self, other: Self) -> Self {
        // The caches go first, to make room.
        drop((self.frames, self.recent, other.frames, other.recent));
        let mut sum = Self::new(self.layout, self.samples, self.options);
        sum.samples.absorb(other.samples);
        [self.skipped, other.skipped].into_iter().for_each(|skipped| sum.skipped.absorb(skipped));
        sum
    }
}

impl<'a> Parser<'a> {
    fn new(layout: Layout, samples: Samples, options: &'a ReadOptions) -> Self {
        Self {
            layout,
            options,
            samples,
            frames: Frames::new(options),
            recent: RecentChains::default(),
            skipped: Skipped::default(),
        }
    }

    /// Parses the lines between two empty ones, and returns their number. They are mostly one header
    /// and a chain of plain frames.
    fn parse_paragraph(&mut self, first: u64, text: &[u8]) -> u64 {
        let (header, chain) =
            text.split_at(memchr::memchr(b'\n', text).map_or(text.len(), |end| end + 1));
        let mut open = None;
        let count = self.parse_lines(&mut open, first, header);
        if let Some(Open { sample, .. }) =
            open.as_ref().filter(|_| self.frames.stack.is_empty() && !chain.is_empty())
            && let Some((stack, lines)) = self.recent.find(
                &mut self.samples.builder.tables,
                &mut self.frames,
                sample.context,
                chain,
            )
        {
            self.samples.add(sample, stack);
            return count + lines as u64;
        }
        let count = count + self.parse_lines(&mut open, first + count, chain);
        self.close(open);
        count
    }

    fn parse_lines<'b>(&mut self, open: &mut Option<Open<'b>>, first: u64, text: &'b [u8]) -> u64 {
        let mut number = first;
        for line in lines(text) {
            if open.is_some()
                && line.starts_with(b"\t")
                && let Some(frame) = FrameLine::split(line)
            {
                self.frames.push(&mut self.samples.builder.tables, &frame);
            } else if line.is_empty() {
                self.close(open.take());
            } else if !self.parse_other_line(open, number, line) {
                self.skipped.malformed(number, line, "a sample's header or one of its frames");
            }
            number += 1;
        }
        number - first
    }

    /// Handles any line but a blank one or a plain frame, and returns whether it made sense.
    fn parse_other_line<'b>(
        &mut self,
        open: &mut Option<Open<'b>>,
        number: u64,
        line: &'b [u8],
    ) -> bool {
        let header = if line.starts_with(b"\t") { Header::default() } else { Header::parse(line) };
        // A thread's name can start like source code.
        let is_header = header.time.is_some() && header.is_convincing();
        let follows_chain =
            !self.frames.stack.is_empty() && line.starts_with(b" ") && has_only_memory_fields(line);
        if is_comment(line) || is_extra_field(line) && !is_header || follows_chain {
            return true;
        }
        let is_indented = line[0].is_ascii_whitespace();
        let frame = FrameLine::split(line).filter(|_| is_indented);
        let starts_sample = match self.layout {
            Layout::Full => header.is_convincing(),
            Layout::BareChains => open.is_none() && !line.starts_with(b"\t"),
            Layout::BareLines => header.own_frame().is_some(),
        };
        if header.is_sideband() {
            self.close(open.take());
            self.samples.sideband(&header);
        } else if starts_sample {
            self.close(open.take());
            if header.has_bad_period {
                return false;
            }
            let sample = self.samples.begin(&header, number);
            *open = Some(Open { sample, own_frame: header.own_frame().and_then(FrameLine::split) });
        } else if let Some(frame) = frame {
            if open.is_none() && self.layout == Layout::BareChains {
                *open = Some(Open {
                    sample: self.samples.begin(&Header::default(), number),
                    own_frame: None,
                });
            }
            if open.is_none() {
                return false;
            }
            self.frames.push(&mut self.samples.builder.tables, &frame);
        } else if let Some(open) = open.as_mut().filter(|_| is_indented) {
            self.use_own_frame(open);
            return self.frames.annotate(&mut self.samples.builder.tables, line);
        } else {
            return false;
        }
        true
    }

    fn use_own_frame(&mut self, open: &mut Open) {
        if let Some(frame) = open.own_frame.take().filter(|_| self.frames.stack.is_empty()) {
            self.frames.push(&mut self.samples.builder.tables, &frame);
        }
    }

    fn close(&mut self, open: Option<Open>) {
        if let Some(mut open) = open {
            self.use_own_frame(&mut open);
            let frames = self.frames.stack.drain(..).rev();
            let stack = self.samples.builder.tables.stacks.extend(StackId::EMPTY, frames);
            self.samples.add(&open.sample, stack);
        }
    }
}
