//! The frames that each location of a pprof profile stands for.

use std::ops::Range;

use ahash::AHashMap;
use regex::Regex;

use super::Strings;
use crate::codec::pprof as schema;
use crate::error::{Error, ErrorKind, Result, Warning};
use crate::model::{
    Frame, FrameKind, Function, FunctionId, Grouping, Profile, StackId, check_depth,
};
use crate::names;
use crate::read::ReadOptions;
use crate::read::build::site::Site;

pub struct Locations {
    /// The frames of each location are in a row here, outermost first.
    frames: Vec<Frame>,
    ranges: AHashMap<u64, Range<usize>>,
    /// For each function, whether the file asks for it to be dropped, with all that it calls.
    is_dropped: Vec<bool>,
}

impl Locations {
    pub fn new(
        profile: &mut Profile,
        tables: &schema::Profile,
        strings: &Strings,
        options: &ReadOptions,
    ) -> Result<Self> {
        profile.grouped_by = Grouping::from_name(strings.get(tables.grouping)?);
        let mappings = AHashMap::from_iter(tables.mappings.iter().map(|m| (m.id, m.file)));
        let functions = AHashMap::from_iter(tables.functions.iter().map(|f| (f.id, f)));
        let (mut frames, mut ranges, mut known) = (Vec::new(), AHashMap::new(), AHashMap::new());
        for location in &tables.locations {
            // pprof itself takes a mapping that is not defined for none.
            let module =
                mappings.get(&location.mapping).map_or(Ok(""), |&file| strings.get(file))?;
            let (site, start) = (Site { module, ..Site::default() }, frames.len());
            for (depth, line) in
                location.lines.iter().rev().enumerate().filter(|(_, l)| l.function != 0)
            {
                let key = (line.function, location.mapping, depth > 0);
                if !known.contains_key(&key) {
                    let stated = functions
                        .get(&line.function)
                        .ok_or_else(|| Error::dangling("function", line.function))?;
                    known.insert(
                        key,
                        function(profile, strings, stated, (site, depth > 0), options)?,
                    );
                }
                frames.extend(known[&key].map(|id| id.at_line(line.line.try_into().unwrap_or(0))));
            }
            if frames.len() == start {
                frames.push(site.unnamed(profile, location.address, options));
            }
            if ranges.insert(location.id, start..frames.len()).is_some() {
                let message = format!("two locations have the id {}", location.id);
                return Err(Error::new(ErrorKind::Malformed, message));
            }
        }
        let patterns = [strings.get(tables.drop_frames)?, strings.get(tables.keep_frames)?];
        Ok(Self { frames, ranges, is_dropped: dropped(profile, patterns) })
    }

    /// `ids` are innermost first.
    pub fn stack(&self, profile: &mut Profile, ids: &[u64]) -> Result<StackId> {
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
                stack = profile.stacks.call(stack, frame);
            }
        }
        Ok(stack)
    }
}

/// `None` if it has no name.
fn function(
    profile: &mut Profile,
    strings: &Strings,
    stated: &schema::Function,
    (site, is_inlined): (Site, bool),
    options: &ReadOptions,
) -> Result<Option<FunctionId>> {
    let (name, system_name) = (strings.get(stated.name)?, strings.get(stated.system_name)?);
    let site = Site { file: strings.get(stated.file)?, ..site };
    if let Some(label) = stated.kind {
        let kind = FrameKind::from_label(strings.get(label)?).unwrap_or(FrameKind::Unknown);
        let plain = site.function(profile, name, kind);
        let mut text = |index: Option<i64>| {
            index.map(|index| Ok(profile.texts.intern(strings.get(index)?))).transpose()
        };
        let texts: [Result<_>; 3] =
            [stated.descriptor, stated.package, stated.address].map(&mut text);
        let ([descriptor, package, address], notation) = (texts, schema::notation(stated.notation));
        let function = Function {
            descriptor: descriptor?,
            package: package?,
            address: address?,
            notation,
            is_group: profile.grouped_by.is_some() && kind != FrameKind::Thread,
            ..plain
        };
        return Ok(Some(profile.functions.intern(function)));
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
    Ok((!name.is_empty()).then(|| site.frame(profile, &name, kind).function))
}

fn dropped(profile: &mut Profile, [drop, keep]: [&str; 2]) -> Vec<bool> {
    let mut whole = |pattern: &str| {
        let regex = Regex::new(&format!("^(?:{})$", Some(pattern).filter(|p| !p.is_empty())?));
        let message = "its pattern of frames to drop or keep is not valid, and is ignored";
        regex.inspect_err(|_| profile.warnings.push(Warning::advice(message))).ok()
    };
    let patterns = [whole(drop), whole(keep)];
    let is_dropped = |id| {
        let name = profile.name_of(id);
        patterns.each_ref().map(|regex| regex.as_ref().is_some_and(|r| r.is_match(name)))
            == [true, false]
    };
    profile.functions.ids().map(is_dropped).collect()
}
