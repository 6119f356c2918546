//! Go's goroutine dumps: those of a panic, of SIGQUIT, and of `/debug/pprof/goroutine?debug=2`.

use std::sync::LazyLock;

use regex::Regex;

use crate::error::{Position, Result, Warning};
use crate::model::{Context, Frame, FrameKind, Metric, StackId, Tables, Unit, check_depth};
use crate::read::ReadOptions;
use crate::read::build::Builder;
use crate::read::build::labels::LabelFilter;
use crate::read::build::site::Site;
use crate::read::build::states::StateFilter;
use crate::read::input::lines::for_each_line;
use crate::read::input::source::Source;
use crate::read::input::text::{decoded, lines};

pub fn sniff(head: &[u8]) -> bool {
    lines(head).any(|line| line.starts_with(b"goroutine ") && state_of(&decoded(line)).is_some())
}

/// The state in `goroutine 18 gp=0xc0 m=nil [chan receive, 5 minutes]:`.
fn state_of(line: &str) -> Option<String> {
    let (id, rest) = line.strip_prefix("goroutine ")?.strip_suffix(':')?.split_once(' ')?;
    id.parse::<u64>().ok()?;
    let state = rest.split_once('[')?.1.split_once([',', ']'])?.0;
    Some(state.split(" labels:").next()?.replace(' ', "_"))
}

/// Go 1.26 ends a header in `labels:{"handler": "cart"}]:`, and 1.27 in `] {handler: cart}:`.
fn labels_of(header: &str) -> Vec<(String, String)> {
    static PAIR: LazyLock<Regex> = LazyLock::new(|| {
        let word = r#"("(?:[^"\\]|\\.)*"|[^\s",{}]+)"#;
        Regex::new(&format!("{word}: {word}")).expect("the pattern is valid")
    });
    let unquoted = |word: &str| {
        serde_json::from_str(word).unwrap_or_else(|_| word.trim_matches('"').to_owned())
    };
    let pairs = PAIR.captures_iter(header.split_once('{').unwrap_or_default().1);
    pairs.map(|pair| (unquoted(&pair[1]), unquoted(&pair[2]))).collect()
}

pub fn read(source: Source, options: &ReadOptions) -> Result<Builder> {
    let mut parser = Parser {
        builder: options
            .builder()
            .with_metrics([Metric::new("goroutine", Unit::count("goroutines"))]),
        // Those that wait are what such a dump is usually taken for.
        states: StateFilter::new(&options.states, "all"),
        state: None,
        filter: LabelFilter::new(options),
        labels: Vec::new(),
        frames: Vec::new(),
        call: None,
    };
    let unterminated = for_each_line(source, |_, line| {
        parser.parse(&decoded(line));
        check_depth(parser.frames.len())?;
        parser.builder.tables.check_size()
    })?;
    if let Some((number, line)) = unterminated {
        // A pasted dump may well lack its last line end, but not the place of its last call.
        if parser.call.is_some() && line.starts_with(b"\t") && !line.contains(&b':') {
            let message = "the input ends inside this stack";
            parser.builder.warnings.push(Warning::skipped(Position::Line(number), message));
            parser.state = None;
        }
        parser.parse(decoded(&line).trim_end());
    }
    parser.close();
    parser.filter.check()?;
    parser.states.check(&mut parser.builder)?;
    Ok(parser.builder)
}

struct Parser {
    builder: Builder,
    states: StateFilter,
    /// That of the goroutine whose frames are being read, innermost first.
    state: Option<String>,
    frames: Vec<Frame>,
    labels: Vec<(String, String)>,
    filter: LabelFilter,
    /// A function whose file is on the next line.
    call: Option<String>,
}

impl Parser {
    fn parse(&mut self, line: &str) {
        let tables = &mut self.builder.tables;
        if let Some(state) = state_of(line) {
            self.close();
            self.state = Some(state);
            self.labels = if self.filter.is_used() { labels_of(line) } else { Vec::new() };
        } else if self.state.is_none() {
            // It is some other line of a log.
        } else if line.is_empty() || line.starts_with("created by ") {
            self.close();
        } else if line.starts_with(char::is_whitespace) {
            self.frames
                .extend(self.call.take().map(|name| frame(tables, &name, line.trim_start())));
        } else if line.starts_with("...") && line.ends_with("elided...") {
            self.frames.push(tables.function("[frames left out]", FrameKind::Marker).into());
        } else {
            let name = line.rsplit_once('(').filter(|_| line.ends_with(')'));
            self.call = Some(name.map_or(line, |(name, _)| name).to_owned());
        }
    }

    fn close(&mut self) {
        let (frames, tables) = (self.frames.drain(..).rev(), &mut self.builder.tables);
        self.call = None;
        if self.state.take().is_some_and(|state| self.states.accepts(&state)) {
            let stack = tables.stacks.extend(StackId::EMPTY, frames);
            let context = self.filter.keep(tables, &self.labels, Context::default());
            match self.filter.apply(tables, &self.labels, context) {
                Some(it) => tables.metrics[0].add(stack, tables.contexts.intern(it), 1.into(), 1),
                None => tables.metrics[0].leave_out(1.into()),
            }
        }
    }
}

/// `place` is like `/srv/main.go:12 +0x1d fp=0xc0`.
fn frame(tables: &mut Tables, name: &str, place: &str) -> Frame {
    let (file, rest) = place.rsplit_once(':').unwrap_or((place, ""));
    let line = rest.split(' ').next().and_then(|line| line.parse().ok()).unwrap_or(0);
    Site { file, line, ..Site::default() }.frame(tables, name, FrameKind::Native)
}
