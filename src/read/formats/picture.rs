//! An interactive SVG that flamesmith drew. `codec::picture` describes the data that it holds.

use std::rc::Rc;

use quick_xml::events::Event;

use crate::codec::picture::{self, Data, FrameRecord, LabelRecord, NodeRecord, Versioned};
use crate::error::{Error, ErrorKind, Result, Setting, Warning, phrase};
use crate::model::Origin;
use crate::model::{
    Accuracy, Applied, Context, ContextId, Decimal, Frame, FrameKind, Function, Grouping, Metric,
    MetricId, Notation, StackId, Tables, Unit,
};
use crate::read::ReadOptions;
use crate::read::build::Builder;
use crate::read::build::cautions::after_the_end;
use crate::read::build::stored_lines::StoredLines;
use crate::read::input::source::Source;
use crate::read::input::text::xml_start;
use ahash::AHashMap;

const REDRAW: &str = "pass the profile that it was drawn from";

pub fn sniff(head: &[u8]) -> bool {
    let class = format!("\"{}\"", picture::PICTURE_CLASS);
    xml_start(head).is_some_and(|xml| memchr::memmem::find(xml, class.as_bytes()).is_some())
}

pub fn read(source: Source, options: &ReadOptions) -> Result<Builder> {
    let (json, early_end) = data_text(&String::from_utf8_lossy(&source.read_whole()?))?;
    let Versioned { version } = serde_json::from_str(&json).map_err(damaged)?;
    if version > picture::VERSION {
        return Err(Error::new(
            ErrorKind::UnknownFormat,
            "a later release of flamesmith drew this picture",
        ));
    }
    let data: Data = serde_json::from_str(&json).map_err(damaged)?;
    if data.chart.as_ref().is_some_and(|chart| chart.is_timed) {
        let message = "a flame chart has the times at which frames ran, and not their weights";
        return Err(Error::new(ErrorKind::Mismatch, message).with_hint(REDRAW));
    }
    let mut builder = options.builder();
    builder.warnings.extend(early_end.map(after_the_end));
    let grouping = data.grouping.as_deref().and_then(Grouping::from_name);
    let stored = data.frames().ok_or_else(|| damaged("its frames make no sense"))?;
    let lines = match grouping {
        Some(Grouping::Line) => {
            StoredLines::of(stored.iter().map(|(name, record)| (&**name, record.line)))
        }
        _ => StoredLines::Absent,
    };
    builder.applied_grouping = grouping.filter(|grouping| grouping.is_coarse());
    builder.merges_same_names = data.packages.is_none() || data.merges_same_names;
    builder.stored_from.clone_from(&data.stored_from);
    builder.is_estimate = data.is_estimate;
    lines.record_in(&mut builder);
    let frames = data
        .intern_frames(&mut builder.tables, stored, lines)
        .ok_or_else(|| damaged("its frames make no sense"))?;
    data.add_nodes(&mut builder.tables, &frames)
        .ok_or_else(|| damaged("its tree makes no sense"))?;
    builder.tables.mark_steps(&data.steps);
    builder.tables.metrics[MetricId::FIRST].accuracy =
        Accuracy::stated_by(data.caveat.as_deref().unwrap_or_default());
    if data.has_omitted {
        let is_omitted = |stack| {
            builder.tables.stacks.frames(stack).take(1).any(|frame| Some(&frame) == frames.last())
        };
        let message = match data.reversed {
            true => {
                "the picture left out its lightest callers, which are read as `omitted`".to_owned()
            }
            false => format!(
                "the picture left out its lightest calls, which are read as `omitted` and have {:.2}% of the weight",
                builder.tables.metrics[MetricId::FIRST].percent_where(is_omitted)
            ),
        };
        builder.warnings.push(
            Warning::lost(message)
                .with_hint(phrase![Setting::MaxNodes, " makes a picture hold more"]),
        );
    }
    Ok(builder)
}

fn damaged(reason: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Malformed, format!("the picture's data is damaged: {reason}"))
        .with_hint(REDRAW)
}

/// The data of the first picture, and where that ends if another follows.
fn data_text(svg: &str) -> Result<(String, Option<u64>)> {
    let mut reader = quick_xml::Reader::from_str(svg);
    loop {
        match reader.read_event().map_err(damaged)? {
            Event::Start(element)
                if element
                    .try_get_attribute("class")
                    .ok()
                    .flatten()
                    .is_some_and(|class| &*class.value == picture::DATA_CLASS) =>
            {
                let text = reader.read_text(element.name()).map_err(damaged)?;
                let json = quick_xml::escape::unescape(&text).map_err(damaged)?.into_owned();
                // The script that follows is escaped, so this is the end of the root element.
                let end = svg
                    .get(reader.buffer_position() as usize..)
                    .and_then(|rest| rest.split_once("</svg>"));
                let rest = end.map_or("", |(_, rest)| rest.trim_start());
                return Ok((json, rest.contains("<svg").then(|| (svg.len() - rest.len()) as u64)));
            }
            Event::Eof => {
                let message = "this picture holds no data, as it is static or was cut short";
                return Err(Error::new(ErrorKind::NoSamples, message).with_hint(REDRAW));
            }
            _ => {}
        }
    }
}

impl Data {
    /// A picture of version 1 may state no metric, but only the unit that it shows.
    fn metric(&self) -> Metric {
        let shown =
            Some(&self.unit.plural).filter(|unit| self.metric.is_none() && *unit != "samples");
        let unit = match self.metric_unit.as_ref().or(shown).map(String::as_str) {
            None => Unit::Unstated,
            Some("nanoseconds") => Unit::Nanoseconds,
            Some("bytes") => Unit::Bytes,
            Some(things) => Unit::count(things),
        };
        Metric::new(self.metric.as_deref().unwrap_or(&self.unit.plural), unit)
    }

    /// Each frame with its whole name, less any qualifier.
    fn frames(&self) -> Option<Vec<(Rc<str>, FrameRecord)>> {
        let (mut labels, mut numbers) = (self.labels.unpack()?, self.frames.unpack()?);
        let mut endings = self.names.split_terminator('\n');
        let (mut units, mut name, mut frames) = (Vec::new(), None, Vec::new());
        let (bare_lengths, mut indices) =
            (AHashMap::from_iter(self.qualified.iter().copied()), 0..);
        while !numbers.is_empty() {
            let record = FrameRecord::unpack(&mut numbers)?;
            if record.starts_name {
                units.truncate(LabelRecord::unpack_shared(&mut labels)?);
                units.extend(endings.next()?.encode_utf16());
                let bare = units
                    .get(..bare_lengths.get(&indices.next()?).copied().unwrap_or(units.len()))?;
                name = Some(Rc::from(String::from_utf16_lossy(bare)));
            }
            frames.push((name.clone()?, record));
        }
        Some(frames)
    }

    fn intern_frames(
        &self,
        tables: &mut Tables,
        stored: Vec<(Rc<str>, FrameRecord)>,
        lines: StoredLines,
    ) -> Option<Vec<Frame>> {
        let (mut numbers, mut starts) = (self.starts.unpack()?, AHashMap::new());
        while !numbers.is_empty() {
            starts.insert(
                numbers.index()?,
                tables.texts.intern(&format!("{}:{}", numbers.index()?, numbers.index()?)),
            );
        }
        let frame = |(index, ((name, record), notation)): (usize, ((Rc<str>, FrameRecord), _))| {
            let kind =
                FrameKind::from_label(self.kinds.get(record.kind)?).unwrap_or(FrameKind::Unknown);
            let name = tables.texts.intern(lines.name(&name, record.line));
            let mut path =
                |index: Option<usize>| Some(tables.texts.intern(self.paths.get(index?)?));
            let (module, file) = (path(record.module), path(record.file));
            let stated =
                self.packages.as_ref().zip(record.package).and_then(|(all, index)| all.get(index));
            let (package, origin) = stated
                .map(|it| (tables.texts.intern(&it.name), Origin::from_label(&it.origin)))
                .unzip();
            let (start, origin) = (starts.get(&index).copied(), origin.flatten());
            let function = Function {
                module,
                file,
                start,
                package,
                origin,
                notation,
                ..Function::new(name, kind)
            };
            Some(tables.functions.intern(function).at_line(record.line))
        };
        stored.into_iter().zip(picture::notations(&self.notations)).enumerate().map(frame).collect()
    }

    fn add_nodes(&self, tables: &mut Tables, frames: &[Frame]) -> Option<()> {
        let mut metric = self.metric();
        let (quantum, scale): (u128, _) = (self.unit.quantum.parse().ok()?, self.unit.scale);
        // In the package view, a type is split into levels like any other name.
        let grouping = self.grouping.as_deref().and_then(Grouping::from_name);
        let has_types = !grouping.is_some_and(Grouping::is_coarse);
        let counts_samples = metric.unit == Unit::count("samples") && scale == 0;
        let mut numbers =
            self.nodes.unpack().filter(|_| scale <= 2 * crate::limits::MAX_WEIGHT_DECIMALS)?;
        let mut before = match &self.comparison {
            Some(comparison) => comparison.before.unpack()?,
            None => Default::default(),
        };
        // The frames from the root's on, each with the place that the stack up to it has if it is upright.
        let mut path: Vec<(Frame, (StackId, ContextId))> = Vec::new();
        while !numbers.is_empty() {
            let node = NodeRecord::unpack(&mut numbers)?;
            let frame = *frames.get(node.frame)?;
            path.truncate(path.len().checked_sub(node.levels_up)?);
            let place = path.last().map_or((StackId::EMPTY, ContextId::NONE), |&(_, caller)| {
                call(tables, caller, frame, has_types)
            });
            path.push((frame, place));
            let weights = [node.own, before.weight().unwrap_or(0)];
            // The root's own weight is only the room that `--total` left.
            if path.len() == 1 || weights == [0, 0] {
                continue;
            }
            let turned = path[1..].iter().rev().map(|&(frame, _)| frame);
            let (stack, context) = match self.reversed {
                true => {
                    turned.fold(path[0].1, |caller, frame| call(tables, caller, frame, has_types))
                }
                false => place,
            };
            for (is_before, weight) in
                [false, true].into_iter().zip(weights).filter(|&(_, weight)| weight > 0)
            {
                let context = if is_before { tables.in_baseline(context) } else { context };
                let digits = weight.checked_mul(quantum)?;
                let samples = if counts_samples { digits.try_into().ok()? } else { 0 };
                metric.add(stack, context, Decimal { digits, scale }, samples);
            }
        }
        tables.metrics.push(metric);
        Some(())
    }
}

/// Adds a frame to a stack. A thread at its root and an allocated type on top become the context
/// again, as in a recording.
fn call(
    tables: &mut Tables,
    (stack, context): (StackId, ContextId),
    frame: Frame,
    has_types: bool,
) -> (StackId, ContextId) {
    let Function { name, kind, notation, .. } = tables.functions[frame.function];
    let known = tables.contexts[context];
    if kind == FrameKind::AllocationType
        && has_types
        && notation == Notation::Plain
        && known.allocated.is_none()
    {
        return (stack, tables.contexts.intern(Context { allocated: Some(name), ..known }));
    }
    if (stack, context, kind) != (StackId::EMPTY, ContextId::NONE, FrameKind::Thread) {
        return (tables.stacks.call(stack, frame), context);
    }
    let (name, is_command) = (Some(name), notation == Notation::Command);
    (
        stack,
        tables.contexts.intern(Context {
            thread: name,
            usual_root: name,
            applied: Applied { root: true, ..Applied::default() },
            is_command,
            ..Context::default()
        }),
    )
}
