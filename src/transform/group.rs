//! Choosing what one frame stands for.

use ahash::AHashMap;

use super::packages;
use super::rename::masked;
use super::restack::{rebuild, replace_frames};
use crate::error::{Error, ErrorKind, Result, Warning};
use crate::model::{FrameKind, Function, FunctionId, Grouping, Profile};
use crate::names::{self, java, module};

pub fn apply(profile: &mut Profile, chosen: Option<Grouping>) -> Result<()> {
    let usual = if profile.usually_by_line { Grouping::Line } else { Grouping::Function };
    let grouping = chosen.unwrap_or(usual);
    match profile.grouped_by {
        Some(_) if chosen.is_none() && has_only_groups(profile) => return Ok(()),
        Some(drawn) if drawn != grouping => {
            let message = format!("one of the inputs has only its {}s", drawn.name());
            return Err(Error::new(ErrorKind::Mismatch, message)
                .with_hint(format!("group everything so, with --by {}", drawn.name())));
        }
        _ => profile.grouped_by = Some(grouping).filter(|&grouping| grouping != Grouping::Function),
    }
    match grouping {
        Grouping::Function => {}
        Grouping::Line if profile.stacks.iter().any(|(_, _, frame)| frame.line > 0) => {
            by_line(profile)
        }
        Grouping::Line if chosen.is_none() => {}
        Grouping::Line => profile.warnings.push(
            Warning::advice("the input has no source lines to group by")
                .with_hint("perf.data needs binaries with debug information, which --symfs DIR can supply; `perf script -F +srcline` prints lines"),
        ),
        Grouping::Package => packages::apply(profile)?,
        Grouping::Module => by_module(profile),
    }
    Ok(())
}

fn has_only_groups(profile: &Profile) -> bool {
    let mut functions = profile.stacks.iter().map(|(.., frame)| &profile.functions[frame.function]);
    functions.all(|it| it.is_group || matches!(it.kind, FrameKind::Thread | FrameKind::Marker))
}

fn by_line(profile: &mut Profile) {
    replace_frames(profile, |profile, frame| {
        let (name, line) = (profile.name_of(frame.function), format!(":{}", frame.line));
        // A name from a picture or an export may have its line already.
        if frame.line == 0 || name.ends_with(&line) || name.ends_with(&masked(&line)) {
            return [frame];
        }
        let name = profile.texts.intern(&format!("{name}{line}"));
        [profile
            .functions
            .intern(Function { name, ..profile.functions[frame.function] })
            .at_line(frame.line)]
    });
}

fn by_module(profile: &mut Profile) {
    let mut modules = AHashMap::new();
    rebuild(profile, |profile, caller, frame| {
        let calling = profile.stacks.split(caller).map(|(_, frame)| frame.function);
        let module =
            *modules.entry(frame.function).or_insert_with(|| module_of(profile, frame.function));
        match module {
            Some(module) if Some(module) != calling => profile.stacks.call(caller, module.into()),
            _ => caller,
        }
    });
}

/// The frame that stands for a function's module. An inlined call is in that of its caller.
fn module_of(profile: &mut Profile, id: FunctionId) -> Option<FunctionId> {
    let function = profile.functions[id];
    if function.is_group {
        return Some(id);
    }
    if let Some(package) = java::package_of(profile, id).map(String::from) {
        let name = profile.texts.intern(java::package_label(&package));
        let package = Some(profile.texts.intern(&package));
        return Some(
            profile.functions.intern(Function { package, ..Function::new(name, FrameKind::Java) }),
        );
    }
    let is_enclosed = |name: &str| name.starts_with('(') && name.ends_with(')');
    let (name, kind) = match (profile.texts.get(function.module), function.kind) {
        (_, FrameKind::AllocationType | FrameKind::Thread | FrameKind::Marker) => return Some(id),
        (None, FrameKind::InlinedNative) => return None,
        // V8 names its own work so, as in `(garbage collector)`.
        (None, FrameKind::Cpp) if is_enclosed(profile.name_of(id)) => return Some(id),
        (Some(path), _) => (module::label(path).to_owned(), names::kind_from_module(path, "")),
        (None, FrameKind::Kernel) => ("[kernel]".to_owned(), FrameKind::Kernel),
        (None, _) => ("[unknown]".to_owned(), FrameKind::Unknown),
    };
    Some(profile.function(&name, kind))
}
