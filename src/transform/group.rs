//! Choosing what one frame stands for.

use ahash::AHashMap;

use super::Arranged;
use super::attribution::Attribution;
use super::packages;
use super::restack::{rewrite, sparing};
use crate::error::{Error, ErrorKind, Result, Setting, Warning, phrase};
use crate::model::{FrameKind, Function, FunctionId, Grouping, Recording, Tables};
use crate::names::{self, java, module};

/// Whether some recording was stored with packages, modules or files in the place of its functions.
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
        return Err(Error::new(ErrorKind::Mismatch, message).with_hint(phrase![
            "group everything so, with ",
            Setting::Grouping,
            " ",
            stored.name()
        ]));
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
            Warning::advice("the input has no source lines to group by").with_hint(phrase![
                "perf.data needs binaries with debug information, which ",
                Setting::Symfs,
                " can supply; `perf script -F +srcline` prints lines"
            ]),
        ),
        Grouping::Package => packages::apply(profile, &is_done)?,
        Grouping::Module | Grouping::File => {
            let attribution = profile.attribution.clone();
            sparing(profile.edit(), &is_done, |tables| {
                by_container(tables, &attribution, grouping)
            });
        }
    }
    Ok(())
}

fn by_line(tables: &mut Tables) {
    let mut lines = AHashMap::new();
    rewrite(tables, |tables, caller, frame| {
        let line = *lines.entry(frame).or_insert_with(|| {
            if frame.line == 0 {
                return frame.function;
            }
            let name = format!("{}:{}", tables.name_of(frame.function), frame.line);
            let name = tables.texts.intern(&name);
            tables.functions.intern(Function { name, ..tables.functions[frame.function] })
        });
        Some((caller, line.at_line(frame.line)))
    });
}

/// Makes one frame of each run of calls within a module or a file.
fn by_container(tables: &mut Tables, attribution: &Attribution, grouping: Grouping) {
    let mut containers = AHashMap::new();
    rewrite(tables, |tables, caller, frame| {
        let container = *containers.entry(frame.function).or_insert_with(|| {
            let function =
                container_of(tables, attribution, tables.functions[frame.function], grouping)?;
            Some(tables.functions.intern(function))
        });
        let name = |id: FunctionId| tables.functions[id].name;
        let calling = tables.stacks.split(caller).map(|(_, frame)| name(frame.function));
        container.filter(|&it| Some(name(it)) != calling).map(|it| (caller, it.into()))
    });
}

/// What stands for a function's file, or else for its module, or else for its package. An inlined call
/// that has none of them is in that of its caller.
fn container_of(
    tables: &mut Tables,
    attribution: &Attribution,
    function: Function,
    grouping: Grouping,
) -> Option<Function> {
    let texts = &mut tables.texts;
    let name = &texts[function.name];
    // V8 names its own work so, as in `(garbage collector)`.
    if !function.kind.is_code()
        || function.module.is_none() && name.starts_with('(') && function.kind == FrameKind::Cpp
    {
        return Some(function);
    }
    let kind = match function.kind {
        kind if kind.is_java() => FrameKind::Java,
        FrameKind::InlinedNative | FrameKind::Cpp => FrameKind::Native,
        kind => kind,
    };
    let Function { package, origin, .. } = attribution.pinned(texts, function);
    let file = java::source_path(&texts[function.name], function.kind, texts.get(function.file));
    let in_package = texts.get(package).filter(|package| !package.is_empty());
    let is_method = kind == FrameKind::Java && java::Method::split(&texts[function.name]).is_some();
    let (name, kind, is_package) =
        match (file.filter(|_| grouping == Grouping::File), texts.get(function.module), in_package)
        {
            (Some(file), ..) => (file.into_owned(), kind, true),
            (_, _, Some(package)) if is_method => (package.to_owned(), kind, true),
            (_, Some(path), _) if kind == FrameKind::Script && !module::is_jit(path) => {
                (module::label(path).to_owned(), kind, true)
            }
            (_, Some(path), _) => {
                (module::label(path).to_owned(), names::kind_from_module(path, ""), false)
            }
            _ if kind == FrameKind::Kernel => ("[kernel]".to_owned(), kind, true),
            (_, _, Some(package)) => (package.to_owned(), kind, true),
            _ if function.kind == FrameKind::InlinedNative => return None,
            _ => ("[unknown]".to_owned(), FrameKind::Unknown, true),
        };
    let container = Function::new(texts.intern(&name), kind);
    Some(match is_package {
        true => Function { package, origin, ..container },
        false => Function {
            module: None,
            ..attribution.pinned(texts, Function { module: function.module, ..container })
        },
    })
}
