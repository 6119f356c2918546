//! The default text of bcc's and libbpf-tools' `profile`, `offcputime`, `stackcount` and their like.
//!
//! A record is indented frames, innermost first, then perhaps a thread, then a count. Only `memleak`
//! has the count first. A line before the records says what is counted.

use crate::error::{Result, Warning};
use crate::model::{
    Context, Decimal, Frame, FrameKind, Metric, StackId, Tables, Unit, check_depth,
};
use crate::names;
use crate::read::ReadOptions;
use crate::read::build::site::Site;
use crate::read::build::{Builder, kernel_frames, off_cpu};
use crate::read::input::lines::visit_all_lines;
use crate::read::input::skipped::Skipped;
use crate::read::input::source::Source;
use crate::read::input::text::{decoded, lines};

const LEAKS: &str = " allocations from stack";

pub fn sniff(head: &[u8]) -> bool {
    let lines = Vec::from_iter(lines(head).map(decoded));
    let has_banner = lines.iter().any(|line| measure(line).is_some());
    lines.windows(2).any(|pair| {
        let ends_record =
            pair[1].starts_with("    ") && pair[1].trim_start().parse::<u64>().is_ok();
        let is_indented = pair[0].starts_with("  ");
        ends_record && is_indented && (has_banner || owner(pair[0].trim_start()).is_some())
            || leaks(&pair[0]).is_some() && pair[1].starts_with('\t')
    })
}

/// The metric that a tool's first line announces, its unit, and how many of that a count is.
fn measure(line: &str) -> Option<(&'static str, Unit, u128)> {
    match line.strip_prefix("Tracing ") {
        Some(rest) if rest.contains(" time (us) ") => {
            Some((off_cpu::METRIC, Unit::Nanoseconds, 1_000))
        }
        Some(rest) if rest.contains(" functions for \"") => {
            Some(("calls", Unit::count("calls"), 1))
        }
        _ => line.starts_with("Sampling at ").then(|| ("samples", Unit::count("samples"), 1)),
    }
}

/// The name and the id in `-   sshd (41)`, `sshd [41]`, `target:  sshd 41` or `waker:  sshd`.
fn owner(line: &str) -> Option<(&str, Option<i64>)> {
    let numbered = |text, [open, close]: [&str; 2]| {
        let (name, id) = str::strip_suffix(text, close)?.rsplit_once(open)?;
        Some((name.trim(), Some(id.parse().ok()?)))
    };
    match line.split_once("  ") {
        Some(("-", rest)) => numbered(rest, [" (", ")"]),
        Some(("target:" | "waker:", rest)) => {
            numbered(rest, [" ", ""]).or(Some((rest.trim(), None)))
        }
        _ => numbered(line, [" [", "]"]),
    }
}

/// The numbers in `128 bytes in 4 allocations from stack`.
fn leaks(line: &str) -> Option<[u64; 2]> {
    let (bytes, count) = line.trim_start().strip_suffix(LEAKS)?.split_once(" bytes in ")?;
    Some([bytes.parse().ok()?, count.parse().ok()?])
}

pub fn read(source: Source, options: &ReadOptions) -> Result<Builder> {
    let mut parser = Parser {
        builder: options.builder(),
        raw_names: options.raw_names,
        measure: ("samples", Unit::Unstated, 1),
        lines: Vec::new(),
        first_line: 0,
        leaks: None,
        skipped: Skipped::default(),
    };
    visit_all_lines(source, |number, line| {
        parser.parse(number, &decoded(line));
        check_depth(parser.lines.len())?;
        parser.builder.tables.check_size()
    })?;
    parser.end_record();
    parser.builder.warnings.extend(parser.skipped.into_warning());
    Ok(parser.builder)
}

struct Parser {
    builder: Builder,
    raw_names: bool,
    measure: (&'static str, Unit, u128),
    /// Those of the record so far.
    lines: Vec<String>,
    first_line: u64,
    leaks: Option<[u64; 2]>,
    skipped: Skipped,
}

impl Parser {
    fn parse(&mut self, number: u64, line: &str) {
        let text = line.trim_start();
        if let Some(leaks) = leaks(line) {
            self.end_record();
            self.leaks = Some(leaks);
        } else if text.len() == line.len() {
            self.end_record();
            self.read_heading(line.trim_start_matches("^C"));
        } else if let (Ok(count), None) = (text.parse::<u64>(), self.leaks) {
            let (name, unit, step) = self.measure.clone();
            let samples = if unit == Unit::count("samples") { count } else { 0 };
            self.add(&[(name, unit, u128::from(count) * step)], samples);
        } else if !text.starts_with("addr = ") {
            self.first_line = if self.lines.is_empty() { number } else { self.first_line };
            self.lines.push(text.to_owned());
        }
    }

    fn read_heading(&mut self, line: &str) {
        let builder = &mut self.builder;
        if let Some(measure) = measure(line) {
            self.measure = measure;
        } else if line.ends_with(" stacks with outstanding allocations:") {
            // Each report has all that is outstanding by then.
            builder
                .tables
                .metrics
                .iter_mut()
                .for_each(|metric| *metric = Metric::new(&metric.name, metric.unit.clone()));
            let warning =
                Warning::advice("memleak lists only its largest stacks, and this is its last list");
            builder.advice =
                vec![("live_bytes".to_owned(), warning.with_hint("memleak -T sets how many"))];
        } else if let Some(problem) =
            line.strip_prefix("WARNING: ").filter(|it| it.contains("stack traces"))
        {
            builder
                .warnings
                .push(Warning::lost(format!("the tool says: {}", names::printable(problem))));
        }
    }

    fn end_record(&mut self) {
        if let Some([bytes, count]) = self.leaks.take() {
            self.add(
                &[
                    ("live_bytes", Unit::Bytes, bytes.into()),
                    ("live_objects", Unit::count("objects"), count.into()),
                ],
                0,
            );
        } else if !self.lines.is_empty() {
            let bytes = self.lines.drain(..).map(|line| line.len() + 1).sum();
            self.skipped.line(self.first_line, bytes, || {
                "this stack has no whole count after it".to_owned()
            });
        }
    }

    fn add(&mut self, amounts: &[(&str, Unit, u128)], samples: u64) {
        let (mut lines, tables) = (std::mem::take(&mut self.lines), &mut self.builder.tables);
        let mut context = Context::default();
        if let Some((name, id)) = lines.last().and_then(|line| owner(line)) {
            let name = Some(tables.texts.intern(without_quotes(name)));
            // Some tools give the id of the process, and others that of the thread.
            context = Context {
                process: name,
                thread: name,
                usual_root: name,
                pid: id,
                tid: id,
                ..context
            };
            lines.pop();
        }
        let is_delimiter = |line: &String| line == "--";
        let is_waking = lines.first().is_some_and(|line| line.starts_with("waker:"));
        let in_kernel = match lines.iter().position(is_delimiter).filter(|_| !is_waking) {
            Some(delimiter) => delimiter,
            None => lines
                .iter()
                .rposition(|line| kernel_frames::is_entry(symbol(line).0))
                .map_or(0, |last| last + 1),
        };
        let (mut stack, mut kind) = (StackId::EMPTY, None);
        for (index, line) in lines.iter().enumerate().rev().filter(|(_, line)| !is_delimiter(line))
        {
            let frame = match owner(line).filter(|_| index == 0) {
                Some((name, _)) => tables.function(without_quotes(name), FrameKind::Thread).into(),
                None if line.starts_with("--  ") => {
                    kind = Some(FrameKind::Waker);
                    tables.function("--", FrameKind::Marker).into()
                }
                None => frame(
                    tables,
                    line,
                    kind.or((index < in_kernel).then_some(FrameKind::Kernel)),
                    self.raw_names,
                ),
            };
            stack = tables.stacks.call(stack, frame);
        }
        let context = tables.contexts.intern(context);
        for (name, unit, digits) in amounts {
            let metric = tables.metric_id(name, unit);
            tables.metrics[metric].add(
                stack,
                context,
                Decimal { digits: *digits, scale: 0 },
                samples,
            );
        }
    }
}

/// Some versions print Python's bytes as `b'name'`.
fn without_quotes(name: &str) -> &str {
    name.strip_prefix("b'").and_then(|name| name.strip_suffix('\'')).unwrap_or(name)
}

/// The name and the module in a line that may also have a number, an address and offsets, as in
/// `#3  0x00007f21 read+0x12 (/lib/libc.so.6+0x4a)` or `0x00007f21 read+0x12 [libc.so.6]`.
fn symbol(mut line: &str) -> (&str, &str) {
    let is_place = |word: &str| {
        let digits = word.trim_start_matches("0x").trim_matches(['[', '<', '>', ']']);
        word.trim_start_matches('#').parse::<u16>().is_ok()
            || digits.len() >= 12 && u64::from_str_radix(digits, 16).is_ok()
    };
    // With -v, an address of any length is padded to 16 columns.
    let is_padded =
        |word: &str, rest: &str| rest.starts_with("  ") && u64::from_str_radix(word, 16).is_ok();
    while let Some((_, rest)) =
        line.split_once([' ', '\t']).filter(|(word, rest)| is_place(word) || is_padded(word, rest))
    {
        line = rest.trim_start();
    }
    let line = without_quotes(line);
    let in_brackets =
        || line.strip_suffix(']')?.rsplit_once(" [").filter(|(_, module)| !module.contains(' '));
    let located = line
        .strip_suffix(')')
        .and_then(|line| line.rsplit_once(" ("))
        .filter(|(_, module)| module.contains("+0x"));
    let (name, module) = located.or_else(in_brackets).unwrap_or((line, ""));
    [name, module].map(|text| text.rsplit_once("+0x").map_or(text, |(text, _)| text)).into()
}

fn frame(tables: &mut Tables, line: &str, kind: Option<FrameKind>, raw_names: bool) -> Frame {
    let (name, module) = symbol(line);
    let (name, kind) =
        name.strip_suffix("_[k]").map_or((name, kind), |name| (name, Some(FrameKind::Kernel)));
    let name = names::tidy_unless(raw_names, name);
    Site { module, ..Site::default() }.frame(
        tables,
        &name,
        kind.unwrap_or_else(|| names::kind_from_name(&name)),
    )
}
