//! The tables that give each trace its weights.

use crate::error::Warning;
use crate::model::{Context, ContextId, Decimal, Metric, StackId, Tables, Unit, Weight};
use crate::read::input::text::number;

const KEEP_ALL: &str = "record with cutoff=0 to keep every row";

/// In the order in which their metrics are preferred.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TableKind {
    /// Rank, self %, accumulated %, samples, trace, method.
    Samples,
    /// The same, with calls for samples. Time is known only as the share of the total.
    Time,
    /// Rank, self %, accumulated %, live bytes and objects, allocated bytes and objects, trace, class.
    Sites,
}

impl TableKind {
    pub const NAMES: [&str; 3] = ["CPU SAMPLES", "CPU TIME (ms)", "SITES"];
    const ALL: [Self; 3] = [Self::Samples, Self::Time, Self::Sites];

    fn metrics(self) -> Vec<Metric> {
        let count = |name, things| Metric::new(name, Unit::count(things));
        match self {
            Self::Samples => vec![count("samples", "samples")],
            Self::Time => vec![Metric::new("time", Unit::Nanoseconds), count("calls", "calls")],
            Self::Sites => vec![
                Metric::new("alloc_bytes", Unit::Bytes),
                count("alloc_objects", "objects"),
                Metric::new("live_bytes", Unit::Bytes),
                count("live_objects", "objects"),
            ],
        }
    }
}

pub struct Row<'a> {
    pub trace: u64,
    /// In hundredths of a percent.
    share: u64,
    accumulated_share: u64,
    counts: [u64; 4],
    name: &'a [u8],
}

pub struct Table {
    pub kind: TableKind,
    pub line: u64,
    /// The samples or milliseconds that the agent saw, with those under its cutoff.
    total: u64,
    accumulated_share: u64,
    /// Whether it lists a site that has no live bytes.
    has_dead_site: bool,
    metrics: Vec<Metric>,
}

impl Table {
    /// Parses a line such as `CPU SAMPLES BEGIN (total = 182) Fri Dec 25`.
    pub fn begin(line: u64, text: &str) -> Option<Self> {
        let (name, rest) = text.split_once(" BEGIN")?;
        let kind = TableKind::ALL[TableKind::NAMES.iter().position(|known| *known == name)?];
        let total =
            rest.split_once("total = ").and_then(|(_, rest)| rest.split_once(')')?.0.parse().ok());
        Some(Self {
            kind,
            line,
            total: total.unwrap_or(0),
            accumulated_share: 0,
            has_dead_site: false,
            metrics: kind.metrics(),
        })
    }

    pub fn parse_row<'a>(&self, line: &'a [u8]) -> Option<Row<'a>> {
        let mut columns = line.split(u8::is_ascii_whitespace).filter(|column| !column.is_empty());
        number(columns.next()?)?;
        let (share, accumulated_share) =
            (hundredths(columns.next()?)?, hundredths(columns.next()?)?);
        let mut counts = [0; 4];
        for count in &mut counts[..if self.kind == TableKind::Sites { 4 } else { 1 }] {
            *count = number(columns.next()?)?;
        }
        Some(Row {
            trace: number(columns.next()?)?,
            share,
            accumulated_share,
            counts,
            name: columns.next()?,
        })
    }

    pub fn add(&mut self, tables: &mut Tables, row: &Row, stack: StackId, mut context: ContextId) {
        self.accumulated_share = row.accumulated_share;
        self.has_dead_site |= row.counts[0] == 0;
        let [first, live_objects, bytes, objects] = row.counts.map(Decimal::from);
        let (weights, samples) = match self.kind {
            TableKind::Samples => (&[first][..], row.counts[0]),
            TableKind::Time => {
                // A hundredth of a percent of a millisecond is 100 ns.
                let digits = Weight::from(row.share) * Weight::from(self.total) * 100;
                (&[Decimal { digits, scale: 0 }, first][..], 0)
            }
            TableKind::Sites => {
                let allocated = Some(tables.texts.intern(&String::from_utf8_lossy(row.name)));
                context = tables.contexts.intern(Context { allocated, ..tables.contexts[context] });
                (&[bytes, objects, first, live_objects][..], 0)
            }
        };
        for (metric, &weight) in
            self.metrics.iter_mut().zip(weights).filter(|(_, weight)| weight.digits > 0)
        {
            metric.add(stack, context, weight, samples);
        }
    }

    /// Adds an earlier table of the same kind, if that is not part of this one. The agent starts the
    /// CPU's counts afresh after each dump, but not those of the heap.
    pub fn add_earlier(&mut self, earlier: &Self) {
        if self.kind != TableKind::Sites {
            self.total = self.total.saturating_add(earlier.total);
            self.accumulated_share = self.accumulated_share.min(earlier.accumulated_share);
            for (metric, earlier) in self.metrics.iter_mut().zip(&earlier.metrics) {
                metric.add_all(earlier, |row| Some((row.stack, row.context)));
            }
        }
    }

    /// Each metric, with the advice for whoever draws it.
    pub fn into_metrics(self) -> Vec<(Metric, Option<Warning>)> {
        let missing = match self.kind {
            TableKind::Samples => (Weight::from(self.total).checked_sub(self.metrics[0].total()))
                .filter(|&missing| missing > 0)
                .map(|missing| format!("{missing} of {} samples", self.total)),
            // Rounding alone can leave the last row a little short.
            _ => (1..9_995).contains(&self.accumulated_share).then(|| {
                let share = Decimal { digits: (10_000 - self.accumulated_share).into(), scale: 2 };
                format!(
                    "{share}% of the {}",
                    if self.kind == TableKind::Time { "time" } else { "live bytes" }
                )
            }),
        };
        let advice = missing.as_ref().map(|missing| {
            Warning::advice(format!("the table leaves out {missing}")).with_hint(KEEP_ALL)
        });
        // The cutoff goes by live bytes. If it was 0, the table ends in sites that have none.
        let lacks_garbage =
            missing.is_some() && self.kind == TableKind::Sites && !self.has_dead_site;
        let advise = |metric: Metric| {
            let garbage = (lacks_garbage && metric.name.starts_with("alloc")).then(|| {
  let missing = missing.as_deref().unwrap_or_default();
  Warning::advice(format!("the table leaves out {missing}, and the sites whose objects have all died, however much they allocated")).with_hint(KEEP_ALL)
 });
            (metric, garbage.or_else(|| advice.clone()))
        };
        self.metrics.into_iter().map(advise).collect()
    }
}

/// Parses `12.34%`. The agent prints a comma for the point in some locales.
fn hundredths(column: &[u8]) -> Option<u64> {
    let (whole, [b'.' | b',', tenths, hundredths, b'%']) = column.split_last_chunk()? else {
        return None;
    };
    Some(number(whole).filter(|&whole| whole <= 100)? * 100 + number(&[*tenths, *hundredths])?)
}
