//! One thread's beginnings, ends and complete calls, put in order as calls that nest.

use std::cmp::Reverse;
use std::ops::Range;

use ahash::{AHashMap, AHashSet};

use crate::error::{Warning, rough_share};
use crate::model::Decimal;
use crate::model::{Frame, Tables};
use crate::read::build::Builder;
use crate::read::build::calls::{Calls, Instant, ThreadId};

/// Writers round a start and a length apart, so a callee can seem to end this much too late.
const ROUNDING_NANOSECONDS: i64 = 1000;

#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Begin,
    End,
    Complete,
    /// A complete call that need not nest with the others.
    Async,
}

/// The calls that had to be cut to fit inside their caller.
#[derive(Default)]
pub struct Overlaps {
    count: u64,
    nanoseconds: u128,
}

impl Overlaps {
    pub fn warning(&self, tables: &Tables) -> Option<Warning> {
        let time = &tables.metrics
            [tables.find_metric(|metric| metric.name == "time").filter(|_| self.count > 0)?];
        let milliseconds = Decimal { digits: self.nanoseconds / 1000, scale: 3 };
        let recorded = time.total() as f64 / time.selected_share().unwrap_or(1.0);
        Some(Warning::advice(format!(
            "events that outlast their caller, and end with it: {}; that cuts {milliseconds} ms off them, as much as {} of all time",
            self.count,
            rough_share(self.nanoseconds as f64, recorded),
        )))
    }
}

struct Span {
    start: i64,
    end: i64,
    /// An end needs no name.
    frame: Option<Frame>,
    /// Its place among the thread's events in the file, which settles ties.
    order: u32,
}

#[derive(Default)]
pub struct Spans {
    spans: Vec<Span>,
    /// These two are by `order`. The second is the start and end by the thread's own clock, and
    /// stays empty for a trace that has none.
    phases: Vec<Phase>,
    cpu: Vec<[Option<u64>; 2]>,
}

impl Spans {
    /// Each pair is a start and a length. A complete event with no length was still running.
    pub fn add(
        &mut self,
        phase: Phase,
        frame: Option<Frame>,
        (start, length): (i64, Option<i64>),
        cpu: Option<(i64, Option<i64>)>,
    ) {
        let (order, length) =
            (self.spans.len(), length.filter(|_| matches!(phase, Phase::Complete | Phase::Async)));
        let end = start.saturating_add(length.unwrap_or(0).max(0));
        self.spans.push(Span { start, end, frame, order: order as u32 });
        self.phases.push(match phase {
            Phase::Complete if length.is_none() => Phase::Begin,
            phase => phase,
        });
        if let Some((start, length)) = cpu {
            let end = length.map(|length| start.saturating_add(length));
            self.cpu.resize(order, [None; 2]);
            self.cpu.push([Some(start), end].map(|time| time?.try_into().ok()));
        }
    }

    pub fn last(&self) -> Option<i64> {
        self.spans.iter().map(|span| span.end).max()
    }

    /// Gives each beginning its end, and returns how many of either were left over.
    ///
    /// They are paired by name, so that the order of those with one time stamp doesn't matter.
    fn pair(&mut self, tables: &Tables, last: i64) -> (u64, u64) {
        let Self { spans, phases, cpu } = self;
        if !phases.iter().any(|phase| matches!(phase, Phase::Begin | Phase::End)) {
            return (0, 0);
        }
        spans.sort_unstable_by_key(|span| (span.start, span.order));
        let name = |span: &Span| span.frame.map(|frame| tables.functions[frame.function].name);
        let (mut open, mut by_name) = (Vec::new(), AHashMap::<_, Vec<usize>>::new());
        // Each beginning that was still open when the one before it ended, and that end.
        let mut cut_off = Vec::new();
        let (mut strays, mut stray_count) = (AHashSet::new(), 0);
        for index in 0..spans.len() {
            let (order, time) = (spans[index].order as usize, spans[index].start);
            if phases[order] == Phase::Begin {
                open.push(index);
                by_name.entry(name(&spans[index])).or_default().push(index);
                spans[index].end = last;
            } else if phases[order] == Phase::End {
                let key = name(&spans[index]).or_else(|| name(&spans[*open.last()?]));
                let Some(begin) = by_name.get_mut(&key).and_then(Vec::pop) else {
                    strays.insert((key, time));
                    stray_count += 1;
                    continue;
                };
                let begin_order = spans[begin].order as usize;
                (spans[begin].end, phases[begin_order]) = (time, Phase::Complete);
                if let Some(&[end, _]) = cpu.get(order).filter(|_| begin_order < cpu.len()) {
                    cpu[begin_order][1] = end;
                }
                if let Ok(depth) = open.binary_search(&begin) {
                    cut_off.extend(open.drain(depth..).skip(1).map(|inner| (inner, time)));
                }
            }
        }
        let mut unended = 0;
        for (index, end) in cut_off.into_iter().chain(open.into_iter().map(|index| (index, last))) {
            let span = &mut spans[index];
            if phases[span.order as usize] != Phase::Begin {
                continue;
            }
            // The end of an instant call can be listed before its beginning.
            if strays.remove(&(name(span), span.start)) {
                (span.end, stray_count) = (span.start, stray_count - 1);
            } else {
                (span.end, unended) = (end, unended + 1);
            }
        }
        spans.retain(|span| phases[span.order as usize] != Phase::End);
        (unended, stray_count)
    }

    /// Enters and leaves every call. Of two that take the same time, the later in the file is the
    /// caller if its writer `lists_callees_first`.
    pub fn play(
        mut self,
        builder: &mut Builder,
        calls: &mut Calls<()>,
        thread: ThreadId,
        times: Range<i64>,
        lists_callees_first: bool,
        overlaps: &mut Overlaps,
    ) {
        let (entries, exits) = self.pair(&builder.tables, times.end);
        calls.count_unpaired(entries, exits);
        self.spans.sort_unstable_by_key(|span| {
            (
                span.start,
                Reverse(span.end),
                if lists_callees_first { !span.order } else { span.order },
            )
        });
        let at = |time: i64, cpu| Instant { wall: time.abs_diff(times.start), cpu };
        let mut open = Vec::<(i64, Option<u64>)>::new();
        for Span { start, end, frame, order } in self.spans {
            while let Some((end, cpu)) = open.pop_if(|(end, _)| *end <= start) {
                calls.exit(builder, thread, at(end, cpu), None);
            }
            let limit = open.last().map_or(end, |&(limit, _)| limit.min(end));
            if end.saturating_sub(limit) > ROUNDING_NANOSECONDS {
                overlaps.count += 1;
                overlaps.nanoseconds += u128::from(end.abs_diff(limit));
            }
            let [cpu_start, cpu_end] = self.cpu.get(order as usize).copied().unwrap_or_default();
            let frame = frame.expect("only an end has no frame");
            calls.enter(builder, thread, at(start, cpu_start), frame, ());
            open.push((limit, cpu_end));
        }
        for (end, cpu) in open.into_iter().rev() {
            calls.exit(builder, thread, at(end, cpu), None);
        }
    }
}
