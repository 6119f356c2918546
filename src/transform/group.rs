//! Choosing what one frame stands for.

use ahash::AHashMap;

use super::Arranged;
use super::packages;
use super::restack::{rebuild, replace_frames, sparing};
use crate::error::{Error, ErrorKind, Result, Warning};
use crate::model::{FrameKind, Function, FunctionId, Grouping, Recording, Tables};
use crate::names::{self, java, module};

/// Whether some recording was stored with packages or modules in the place of its functions.
pub fn is_partly_applied(profile: &Arranged) -> bool {
    profile.recordings.iter().any(|recording| recording.coarse_grouping().is_some())
}

pub fn apply(
    profile: &mut Arranged,
    chosen: Option<Grouping>,
    warnings: &mut Vec<Warning>,
) -> Result<()> {
    let stored = profile.recordings.iter().find_map(Recording::coarse_grouping);
    let is_all_stored = profile.recordings.iter().all(|it| it.coarse_grouping().is_some());
    let grouping =
        chosen.or(stored.filter(|_| is_all_stored)).unwrap_or(profile.default_grouping());
    if let Some(stored) = stored.filter(|&stored| stored != grouping) {
        let message = format!("one of the inputs has only its {}s", stored.name());
        return Err(Error::new(ErrorKind::Mismatch, message)
            .with_hint(format!("group everything so, with --by {}", stored.name())));
    }
    profile.grouping = Some(grouping);
    let is_done =
        Vec::from_iter(profile.contexts.iter().map(|it| it.applied.grouping == Some(grouping)));
    let has_lines = || profile.stacks.iter().any(|(_, _, frame)| frame.line > 0);
    match grouping {
        Grouping::Function => {}
        Grouping::Line if has_lines() => sparing(profile.edit(), &is_done, by_line),
        Grouping::Line if chosen.is_none() => {}
        Grouping::Line => warnings.push(
            Warning::advice("the input has no source lines to group by")
                .with_hint("perf.data needs binaries with debug information, which --symfs DIR can supply; `perf script -F +srcline` prints lines"),
        ),
        Grouping::Package => packages::apply(profile, &is_done)?,
        Grouping::Module => sparing(profile.edit(), &is_done, by_module),
    }
    Ok(())
}

fn by_line(tables: &mut Tables) {
    replace_frames(tables, |tables, frame| {
        if frame.line == 0 {
            return [frame];
        }
        let name = format!("{}:{}", tables.name_of(frame.function), frame.line);
        let function =
            Function { name: tables.texts.intern(&name), ..tables.functions[frame.function] };
        [tables.functions.intern(function).at_line(frame.line)]
    });
}

fn by_module(tables: &mut Tables) {
    let mut modules = AHashMap::new();
    rebuild(tables, |tables, caller, frame| {
        let calling = tables.stacks.split(caller).map(|(_, frame)| frame.function);
        let module =
            *modules.entry(frame.function).or_insert_with(|| module_of(tables, frame.function));
        match module {
            Some(module) if Some(module) != calling => tables.stacks.call(caller, module.into()),
            _ => caller,
        }
    });
}

/// The frame that stands for a function's module. An inlined call is in that of its caller.
fn module_of(tables: &mut Tables, id: FunctionId) -> Option<FunctionId> {
    let function = tables.functions[id];
    if let Some(package) = java::package_of(tables, id).map(String::from) {
        let name = tables.texts.intern(java::package_label(&package));
        let package = Some(tables.texts.intern(&package));
        return Some(
            tables.functions.intern(Function { package, ..Function::new(name, FrameKind::Java) }),
        );
    }
    let is_enclosed = |name: &str| name.starts_with('(') && name.ends_with(')');
    let (name, kind) = match (tables.texts.get(function.module), function.kind) {
        (_, FrameKind::AllocationType | FrameKind::Thread | FrameKind::Marker) => return Some(id),
        (None, FrameKind::InlinedNative) => return None,
        // V8 names its own work so, as in `(garbage collector)`.
        (None, FrameKind::Cpp) if is_enclosed(tables.name_of(id)) => return Some(id),
        (Some(path), _) => (module::label(path).to_owned(), names::kind_from_module(path, "")),
        (None, FrameKind::Kernel) => ("[kernel]".to_owned(), FrameKind::Kernel),
        (None, _) => ("[unknown]".to_owned(), FrameKind::Unknown),
    };
    Some(tables.function(&name, kind))
}
