//! The frames that each location of a pprof profile stands for.

use std::ops::Range;

use ahash::AHashMap;
use regex::Regex;

use super::Strings;
use crate::codec::pprof as schema;
use crate::error::{Error, ErrorKind, Result, Warning};
use crate::model::Origin;
use crate::model::{
    Frame, FrameKind, Function, FunctionId, Grouping, StackId, Tables, check_depth,
};
use crate::names;
use crate::read::ReadOptions;
use crate::read::build::Builder;
use crate::read::build::site::Site;
use crate::read::build::stored_lines::StoredLines;
use crate::read::input::JOINED;

pub struct Locations {
    /// The frames of each location are in a row here, outermost first.
    frames: Vec<Frame>,
    ranges: AHashMap<u64, Range<usize>>,
    /// For each function, whether the file asks for it to be dropped, with all that it calls.
    is_dropped: Vec<bool>,
}

impl Locations {
    pub fn new(
        builder: &mut Builder,
        file: &schema::Profile,
        strings: &Strings,
        options: &ReadOptions,
    ) -> Result<Self> {
        let grouping = Grouping::from_name(strings.get(file.grouping)?);
        let mappings = AHashMap::from_iter(file.mappings.iter().map(|m| (m.id, m.file)));
        let functions = AHashMap::from_iter(file.functions.iter().map(|f| (f.id, f)));
        let lines = stored_lines(file, grouping, &functions, strings);
        builder.applied_grouping = grouping.filter(|grouping| grouping.is_coarse());
        builder.stored_from =
            Some(strings.get(file.stored_from)?).filter(|it| !it.is_empty()).map(str::to_owned);
        lines.record_in(builder);
        let tables = &mut builder.tables;
        let (mut frames, mut ranges, mut known) = (Vec::new(), AHashMap::new(), AHashMap::new());
        for location in &file.locations {
            // pprof itself takes a mapping that is not defined for none.
            let module =
                mappings.get(&location.mapping).map_or(Ok(""), |&file| strings.get(file))?;
            let (site, start) = (Site { module, ..Site::default() }, frames.len());
            for (depth, line) in
                location.lines.iter().rev().enumerate().filter(|(_, l)| l.function != 0)
            {
                let number = line.line.try_into().unwrap_or(0);
                let key = (line.function, location.mapping, depth > 0);
                if !known.contains_key(&key) {
                    let stated = functions
                        .get(&line.function)
                        .ok_or_else(|| Error::dangling("function", line.function))?;
                    let name = lines.name(strings.get(stated.name)?, number);
                    known.insert(
                        key,
                        function(tables, strings, stated, name, (site, depth > 0), options)?,
                    );
                }
                frames.extend(known[&key].map(|id| id.at_line(number)));
            }
            if frames.len() == start {
                frames.push(site.unnamed(tables, location.address, options));
            }
            if ranges.insert(location.id, start..frames.len()).is_some() {
                let message = format!("two locations have the id {}", location.id);
                return Err(Error::new(ErrorKind::Malformed, message).with_hint(JOINED));
            }
        }
        let patterns = [strings.get(file.drop_frames)?, strings.get(file.keep_frames)?];
        Ok(Self { frames, ranges, is_dropped: dropped(builder, patterns) })
    }

    /// `ids` are innermost first.
    pub fn stack(&self, tables: &mut Tables, ids: &[u64]) -> Result<StackId> {
        let (mut stack, mut depth, mut saw_kept) = (StackId::EMPTY, 0, false);
        for id in ids.iter().rev() {
            let range = self.ranges.get(id).ok_or_else(|| Error::dangling("location", id))?;
            depth += range.len();
            check_depth(depth)?;
            for &frame in &self.frames[range.clone()] {
                // As in pprof, such frames at the very root stay, lest the whole stack go.
                let is_dropped = self.is_dropped[frame.function.index()];
                if is_dropped && saw_kept {
                    return Ok(stack);
                }
                saw_kept |= !is_dropped;
                stack = tables.stacks.call(stack, frame);
            }
        }
        Ok(stack)
    }
}

/// Whether the file is an export of ours that has its lines in its names.
fn stored_lines(
    file: &schema::Profile,
    grouping: Option<Grouping>,
    functions: &AHashMap<u64, &schema::Function>,
    strings: &Strings,
) -> StoredLines {
    let lines = file.locations.iter().flat_map(|location| &location.lines);
    let frames = lines.filter_map(|line| {
        let function = functions.get(&line.function).filter(|function| function.kind.is_some())?;
        Some((strings.get(function.name).ok()?, line.line.try_into().ok()?))
    });
    match grouping {
        Some(Grouping::Line) => StoredLines::of(frames),
        None if file.version < 2 => StoredLines::guess(frames),
        _ => StoredLines::Absent,
    }
}

/// `None` if it has no name.
fn function(
    tables: &mut Tables,
    strings: &Strings,
    stated: &schema::Function,
    name: &str,
    (site, is_inlined): (Site, bool),
    options: &ReadOptions,
) -> Result<Option<FunctionId>> {
    let system_name = strings.get(stated.system_name)?;
    let site = Site { file: strings.get(stated.file)?, ..site };
    let start_line = stated.start_line.try_into().unwrap_or(0);
    if let Some(label) = stated.kind {
        let kind = FrameKind::from_label(strings.get(label)?).unwrap_or(FrameKind::Unknown);
        let plain = site.function(tables, name, kind);
        let mut text = |index: Option<i64>| {
            index.map(|index| Ok(tables.texts.intern(strings.get(index)?))).transpose()
        };
        let [descriptor, package, address, start]: [Result<_>; 4] =
            [stated.descriptor, stated.package, stated.address, stated.start].map(&mut text);
        let origin = stated.origin.map(|label| strings.get(label)).transpose()?;
        let function = Function {
            descriptor: descriptor?,
            package: package?,
            origin: origin.and_then(Origin::from_label),
            address: address?,
            start_line: if stated.start.is_some() { 0 } else { start_line },
            start: start?,
            notation: schema::notation(stated.notation),
            ..plain
        };
        return Ok(Some(tables.functions.intern(function)));
    }
    let name = if name.is_empty() { system_name } else { name };
    let is_symbol = name.starts_with("_Z") || name.starts_with("_R") || name.contains("::");
    let name = names::tidy_unless(!is_symbol || options.raw_names, name);
    let kind = match names::kind_from_source(site.file, &name) {
        FrameKind::Java if is_inlined => FrameKind::Inlined,
        kind @ (FrameKind::Java | FrameKind::Script) => kind,
        _ if is_inlined => FrameKind::InlinedNative,
        kind if site.module.is_empty() => kind,
        _ => names::kind_from_module(site.module, &name),
    };
    if name.is_empty() {
        return Ok(None);
    }
    let function = match kind {
        FrameKind::Script => {
            Site { start: Some((start_line, 0)), ..site }.function(tables, &name, kind)
        }
        _ => Function { start_line, ..site.function(tables, &name, kind) },
    };
    Ok(Some(tables.functions.intern(function)))
}

fn dropped(builder: &mut Builder, [drop, keep]: [&str; 2]) -> Vec<bool> {
    let mut whole = |pattern: &str| {
        let regex = Regex::new(&format!("^(?:{})$", Some(pattern).filter(|p| !p.is_empty())?));
        let message = "its pattern of frames to drop or keep is not valid, and is ignored";
        regex.inspect_err(|_| builder.warnings.push(Warning::advice(message))).ok()
    };
    let patterns = [whole(drop), whole(keep)];
    let is_dropped = |id| {
        let name = without_arguments(builder.tables.name_of(id));
        patterns.each_ref().map(|regex| regex.as_ref().is_some_and(|r| r.is_match(name)))
            == [true, false]
    };
    builder.tables.functions.ids().map(is_dropped).collect()
}

/// A name as pprof matches it against those patterns.
fn without_arguments(name: &str) -> &str {
    let name = name.strip_prefix('.').unwrap_or(name);
    let opens_arguments = |&(at, _): &(usize, &str)| {
        let is_operator = name[..at].ends_with("operator") && name[at..].starts_with("()");
        !is_operator && !name[at..].starts_with("(anonymous namespace)")
    };
    name.match_indices('(').find(opens_arguments).map_or(name, |(at, _)| &name[..at])
}
