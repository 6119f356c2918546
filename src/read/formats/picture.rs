//! An interactive SVG that flamesmith drew. `codec::picture` describes the data that it holds.

use quick_xml::events::Event;

use crate::codec::picture::{self, Data, FrameRecord, LabelRecord, NodeRecord, Versioned};
use crate::error::{Error, ErrorKind, Result, Warning};
use crate::model::{
    Context, ContextId, Decimal, Frame, FrameKind, Function, Grouping, Metric, Notation, Profile,
    StackId, Unit,
};
use crate::read::ReadOptions;
use crate::read::input::source::Source;
use crate::read::input::text::xml_start;

pub const FORMAT: &str = "svg";
const REDRAW: &str = "pass the profile that it was drawn from";

pub fn sniff(head: &[u8]) -> bool {
    let class = format!("\"{}\"", picture::PICTURE_CLASS);
    xml_start(head).is_some_and(|xml| memchr::memmem::find(xml, class.as_bytes()).is_some())
}

pub fn read(source: Source, options: &ReadOptions) -> Result<Profile> {
    let json = data_text(&String::from_utf8_lossy(&source.read_whole()?))?;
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
    let mut profile = options.new_profile();
    match data.grouping.as_deref().and_then(Grouping::from_name) {
        Some(Grouping::Line) => profile.usually_by_line = true,
        grouping => profile.grouped_by = grouping,
    }
    let frames = data.frames(&mut profile).ok_or_else(|| damaged("its frames make no sense"))?;
    data.add_nodes(&mut profile, &frames).ok_or_else(|| damaged("its tree makes no sense"))?;
    if data.has_omitted {
        let is_omitted =
            |stack| profile.stacks.frames(stack).take(1).any(|frame| Some(&frame) == frames.last());
        let message = match data.reversed {
            true => {
                "the picture left out its lightest callers, which are read as `omitted`".to_owned()
            }
            false => format!(
                "the picture left out its lightest calls, which are read as `omitted` and have {:.2}% of the weight",
                profile.metric().percent_where(is_omitted)
            ),
        };
        profile
            .warnings
            .push(Warning::lost(message).with_hint("--max-nodes makes a picture hold more"));
    }
    Ok(profile)
}

fn damaged(reason: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Malformed, format!("the picture's data is damaged: {reason}"))
        .with_hint(REDRAW)
}

fn data_text(svg: &str) -> Result<String> {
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
                return Ok(quick_xml::escape::unescape(&text).map_err(damaged)?.into_owned());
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

    fn frames(&self, profile: &mut Profile) -> Option<Vec<Frame>> {
        let (mut labels, mut numbers) = (self.labels.unpack()?, self.frames.unpack()?);
        let mut endings = self.names.split_terminator('\n');
        let mut notations = picture::notations(&self.notations);
        let (mut units, mut name, mut frames) = (Vec::new(), None, Vec::new());
        while !numbers.is_empty() {
            let FrameRecord { starts_name, kind, module, file, line, .. } =
                FrameRecord::unpack(&mut numbers)?;
            if starts_name {
                units.truncate(LabelRecord::unpack_shared(&mut labels)?);
                units.extend(endings.next()?.encode_utf16());
                let text = String::from_utf16_lossy(&units);
                // Grouping by line will add it again.
                let bare =
                    text.strip_suffix(&format!(":{line}")).filter(|_| profile.usually_by_line);
                name = Some(profile.texts.intern(bare.unwrap_or(&text)));
            }
            let kind = FrameKind::from_label(self.kinds.get(kind)?).unwrap_or(FrameKind::Unknown);
            let mut path =
                |index: Option<usize>| Some(profile.texts.intern(self.paths.get(index?)?));
            let notation = notations.next()?;
            let function = Function {
                module: path(module),
                file: path(file),
                notation,
                is_group: profile.grouped_by.is_some(),
                ..Function::new(name?, kind)
            };
            frames.push(profile.functions.intern(function).at_line(line));
        }
        Some(frames)
    }

    fn add_nodes(&self, profile: &mut Profile, frames: &[Frame]) -> Option<()> {
        let mut metric = self.metric();
        let (quantum, scale): (u128, _) = (self.unit.quantum.parse().ok()?, self.unit.scale);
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
                call(profile, caller, frame)
            });
            path.push((frame, place));
            let weights = [node.own, before.weight().unwrap_or(0)];
            // The root's own weight is only the room that `--total` left.
            if path.len() == 1 || weights == [0, 0] {
                continue;
            }
            let turned = path[1..].iter().rev().map(|&(frame, _)| frame);
            let (stack, context) = match self.reversed {
                true => turned.fold(path[0].1, |caller, frame| call(profile, caller, frame)),
                false => place,
            };
            for (is_before, weight) in
                [false, true].into_iter().zip(weights).filter(|&(_, weight)| weight > 0)
            {
                let context = if is_before { profile.in_baseline(context) } else { context };
                let digits = weight.checked_mul(quantum)?;
                let samples = if counts_samples { digits.try_into().ok()? } else { 0 };
                metric.add(stack, context, Decimal { digits, scale }, samples);
            }
        }
        profile.metrics.push(metric);
        Some(())
    }
}

/// Adds a frame to a stack. A thread at its root and an allocated type on top become the context
/// again, as in a recording.
fn call(
    profile: &mut Profile,
    (stack, context): (StackId, ContextId),
    frame: Frame,
) -> (StackId, ContextId) {
    let Function { name, kind, notation, is_group, .. } = profile.functions[frame.function];
    let known = profile.contexts[context];
    if kind == FrameKind::AllocationType
        && !is_group
        && notation == Notation::Plain
        && known.allocated.is_none()
    {
        return (stack, profile.contexts.intern(Context { allocated: Some(name), ..known }));
    }
    if (stack, context, kind) != (StackId::EMPTY, ContextId::NONE, FrameKind::Thread) {
        return (profile.stacks.call(stack, frame), context);
    }
    let (name, is_command) = (Some(name), notation == Notation::Command);
    (
        stack,
        profile.contexts.intern(Context {
            thread: name,
            usual_root: name,
            has_drawn_root: true,
            is_command,
            ..Context::default()
        }),
    )
}
