//! The package view: each sample keeps only its innermost frame, split into the parts of its name.

use ahash::{AHashMap, AHashSet};

use super::Arranged;
use super::attribution::Attribution;
use super::restack::{rewrite, sparing, take_stacks};
use crate::error::{Error, ErrorKind, Result};
use crate::model::{
    Frame, FrameKind, Function, FunctionId, Grouping, Notation, Row, StackId, Tables,
};
use crate::names::java::{self, Method};
use crate::names::{self, Located, java_type, module};

/// Keeping every start of an absurdly long name would take the square of its length.
const LONGEST_PREFIX: usize = 500;

/// Where a Linux CPU spends the time in which it has nothing to run.
const IDLE_LOOPS: &[&str] = &[
    "acpi_idle_do_entry",
    "acpi_processor_ffh_cstate_enter",
    "acpi_safe_halt",
    "amd_e400_idle",
    "arch_cpu_idle",
    "cpu_do_idle",
    "cpu_idle",
    "cpu_idle_poll",
    "cpuidle_enter_state",
    "cpuidle_idle_call",
    "default_idle",
    "default_idle_call",
    "do_idle",
    "intel_idle",
    "intel_idle_ibrs",
    "intel_idle_irq",
    "intel_idle_xstate",
    "io_idle",
    "mwait_idle",
    "mwait_idle_with_hints",
    "native_safe_halt",
    "poll_idle",
    "psw_idle",
    "pv_native_safe_halt",
    "snooze_loop",
    "xen_hypercall_sched_op",
];

/// Spares the rows of the contexts that are marked as done.
pub fn apply(profile: &mut Arranged, is_done: &[bool]) -> Result<()> {
    let is_idle = |row: &&Row| {
        let innermost = profile.stacks.frames(row.stack).next();
        !is_done[row.context.index()]
            && innermost.is_some_and(|frame| is_idle_loop(profile, frame.function))
    };
    let idle = profile.metric().rows().iter().filter(is_idle).map(|row| row.weight).sum();
    if idle == profile.metric().total() {
        let message = "every sample is idle, and the package view leaves those out";
        return Err(Error::new(ErrorKind::NoSamples, message));
    }
    profile.idle = (idle > 0).then(|| profile.metric().amount(idle));
    let attribution = profile.attribution.clone();
    sparing(profile.edit(), is_done, |tables| split_names(tables, &attribution));
    if is_done.contains(&true) {
        qualify_stored_scripts(profile.edit());
    }
    Ok(())
}

/// A function whose name held its file is qualified by the level before it. Qualifiers are not stored,
/// so the same function of a stored profile needs that again.
fn qualify_stored_scripts(tables: &mut Tables) {
    // Only names can tell, as the stored paths may be concealed.
    let own_name = |id| tables.texts.find(Located::of(tables.name_of(id))?.function);
    let located = AHashSet::from_iter(tables.functions.ids().filter_map(own_name));
    rewrite(tables, |tables, caller, mut frame| {
        let function = tables.functions[frame.function];
        if function.file.is_some()
            && located.contains(&function.name)
            && let Some((_, outer)) = tables.stacks.split(caller)
        {
            let qualifier = Some(tables.functions[outer.function].name);
            frame.function = tables.functions.intern(Function { qualifier, ..function });
        }
        Some((caller, frame))
    });
}

fn is_idle_loop(tables: &Tables, id: FunctionId) -> bool {
    let (function, name) = (&tables.functions[id], tables.name_of(id));
    let may_be_kernel = function.kind == FrameKind::Kernel || function.module.is_none();
    may_be_kernel && IDLE_LOOPS.contains(&name.split('.').next().unwrap_or(name))
}

fn split_names(tables: &mut Tables, attribution: &Attribution) {
    let old = take_stacks(tables);
    let mut paths = AHashMap::new();
    let mut metrics = std::mem::take(&mut tables.metrics);
    for metric in &mut metrics {
        metric.rearrange(|row| {
            let path = match old.frames(row.stack).next() {
                Some(Frame { function, .. }) => {
                    *paths.entry(function).or_insert_with(|| path_of(tables, attribution, function))
                }
                None => Some(StackId::EMPTY),
            };
            Some((path?, row.context))
        });
    }
    tables.metrics = metrics;
}

/// The parts of a function's name as a stack, unless it is an idle loop.
fn path_of(tables: &mut Tables, attribution: &Attribution, id: FunctionId) -> Option<StackId> {
    let function = attribution.pinned(&mut tables.texts, tables.functions[id]);
    let name = tables.name_of(id).to_owned();
    if is_idle_loop(tables, id) {
        return None;
    }
    let frames = match (function.kind, Method::split(&name)) {
        (FrameKind::AllocationType, _) => {
            let (element, brackets) = java_type::split_array(&name);
            let (package, class) = java::split_class(element, 0);
            let class = [java_type::without_serial(&name[class]), brackets].concat();
            java_parts(tables, &name[package], &[&class], function)
        }
        (kind, Some(parts)) if kind.is_java() => {
            let method = java_type::method_without_serial(&name[parts.method]);
            let members = [java_type::without_serial(&name[parts.class]), &method];
            java_parts(
                tables,
                &name[parts.package],
                &members,
                Function { kind: FrameKind::Java, ..function },
            )
        }
        (FrameKind::Script, _) => script_parts(tables, function),
        _ => native_parts(tables, attribution, function, &name),
    };
    Some(tables.stacks.extend(StackId::EMPTY, frames.into_iter().map(Frame::from)))
}

/// Each level has the colour of the package up to there, and each member that of the whole package.
fn java_parts(
    tables: &mut Tables,
    package: &str,
    members: &[&str],
    Function { kind, origin, .. }: Function,
) -> Vec<FunctionId> {
    let package = package.replace('/', ".");
    let ends = package.match_indices('.').map(|(dot, _)| dot).chain([package.len()]);
    let start = |end| if end <= LONGEST_PREFIX { &package[..end] } else { "" };
    let levels = package.split('.').zip(ends.map(start));
    let parts = levels.chain(members.iter().map(|&member| (member, package.as_str())));
    let function = |(name, package): (&str, &str)| {
        let (name, package) = (tables.texts.intern(name), Some(tables.texts.intern(package)));
        tables.functions.intern(Function { package, origin, ..Function::new(name, kind) })
    };
    parts.filter(|(name, _)| !name.is_empty()).map(function).collect()
}

/// The package, then the file if that is only a part of it, then the function.
fn script_parts(tables: &mut Tables, function: Function) -> Vec<FunctionId> {
    let package = tables.texts.get(function.package).unwrap_or_default().to_owned();
    let file = tables.texts.get(function.file).unwrap_or_default();
    let folder = package.replace('.', "/");
    let file = file
        .rfind(&format!("{folder}/"))
        .filter(|_| !package.is_empty())
        .map(|at| file[at..].to_owned());
    let located = Located::of(&tables.texts[function.name])
        .filter(|it| Some(it.file) == tables.texts.get(function.file));
    let own = located.map(|located| located.function.to_owned());
    let level = Function {
        module: None,
        file: None,
        start: None,
        qualifier: None,
        notation: Notation::Plain,
        ..function
    };
    let levels = [package].into_iter().chain(file).filter(|name| !name.is_empty());
    let mut parts =
        Vec::from_iter(levels.map(|name| Function { name: tables.texts.intern(&name), ..level }));
    // Its file stands under it, but a table has no frame below.
    let outer = parts.last().map(|level| level.name);
    let name = own.map_or(function.name, |name| tables.texts.intern(&name));
    parts.push(Function {
        name,
        qualifier: function.qualifier.or(outer.filter(|_| name != function.name)),
        ..function
    });
    parts.into_iter().map(|part| tables.functions.intern(part)).collect()
}

/// For Go and .NET, the package and the rest of the name. For other code the module, then the package
/// if it is neither that nor the first namespace, and then the namespaces.
fn native_parts(
    tables: &mut Tables,
    attribution: &Attribution,
    function: Function,
    name: &str,
) -> Vec<FunctionId> {
    let texts = &mut tables.texts;
    let package = texts.get(function.package).unwrap_or_default().to_owned();
    let path = texts.get(function.module).map(str::to_owned);
    // A namespace is one frame, whether or not its functions were inlined.
    let kind = match function.kind {
        FrameKind::InlinedNative if name.contains("::") => FrameKind::Cpp,
        FrameKind::InlinedNative => FrameKind::Native,
        kind => kind,
    };
    let level = Function {
        module: function.module,
        package: function.package,
        origin: function.origin,
        ..Function::new(function.name, kind)
    };
    let within = format!("{package}.");
    let member = name
        .strip_prefix(&within)
        .or_else(|| name.rsplit_once(['!', ' '])?.1.strip_prefix(&within));
    let (mut parts, mut levels) = (Vec::new(), names::levels(name));
    let is_plain = |text: &str| text.chars().all(|c| c.is_alphanumeric() || c == '_');
    if let Some(member) = member.filter(|member| {
        !is_plain(&package)
            || !name.contains("::") && *member != "cold" && kind != FrameKind::Kernel
    }) {
        parts.extend([&package, member].map(|name| Function {
            name: texts.intern(name),
            module: None,
            ..level
        }));
        return parts.into_iter().map(|part| tables.functions.intern(part)).collect();
    }
    if let Some(path) = &path {
        let module =
            Function::new(texts.intern(module::label(path)), names::kind_from_module(path, ""));
        parts.push(attribution.pinned(texts, Function { module: function.module, ..module }));
        if name == module::placeholder(Some(path), None) {
            levels = vec!["[unknown]"];
        }
    }
    let is_told = package.is_empty()
        || levels.first() == Some(&&*package)
        || parts.first().is_some_and(|module| module.package == function.package);
    if !is_told && !matches!(kind, FrameKind::Kernel | FrameKind::Jit | FrameKind::Interpreted) {
        levels.insert(0, &package);
    }
    parts.extend(levels.into_iter().map(|name| Function { name: texts.intern(name), ..level }));
    parts.into_iter().map(|part| tables.functions.intern(part)).collect()
}

/// Gives each level its whole name, as `java.util.List` for `List`. A table has no frame below to
/// tell which `List` or `get` a row is.
pub fn qualify_levels(mut profile: Arranged) -> Arranged {
    if profile.grouping != Some(Grouping::Package) {
        return profile;
    }
    rewrite(profile.edit(), |tables, caller, frame| {
        let mut function = tables.functions[frame.function];
        let own = tables.name_of(frame.function);
        let separator = |outer: &str| match function.kind {
            FrameKind::Script => None,
            // In C, the level before is a file or a library, which is no part of a name.
            FrameKind::Native if module::is_source_file(outer) || outer.starts_with("lib") => None,
            FrameKind::Cpp if module::is_source_file(outer) || own.starts_with('<') => None,
            FrameKind::Cpp | FrameKind::Kernel => Some("::"),
            _ => Some("."),
        };
        if let Some(whole) = qualifier(tables, caller)
            .and_then(|outer| Some([outer, separator(outer)?, own].concat()))
        {
            function.name = tables.texts.intern(&whole);
        } else if is_named_as_its_module(tables, caller, function) {
            function.qualifier = Some(tables.texts.intern("package"));
        }
        Some((caller, tables.functions.intern(function).into()))
    });
    profile.deduplicate();
    profile
}

/// The name of the last level, unless it is a thread or a module, which have columns of their own.
fn qualifier(tables: &Tables, levels: StackId) -> Option<&str> {
    let is_thread = |frame: Frame| tables.functions[frame.function].kind == FrameKind::Thread;
    let (before, last) = tables.stacks.split(levels)?;
    // A crate often has the name of its executable, so only its place tells a module.
    let is_first = tables.stacks.split(before).is_none_or(|(_, frame)| is_thread(frame));
    let is_module = is_first && tables.functions[last.function].module.is_some();
    let name = tables.name_of(last.function);
    (!is_thread(last) && !is_module && name.len() <= LONGEST_PREFIX).then_some(name)
}

/// As a crate in its own executable is. In a table, the two would be one row.
fn is_named_as_its_module(tables: &Tables, levels: StackId, function: Function) -> bool {
    let outer = tables.stacks.frames(levels).next().map(|frame| tables.functions[frame.function]);
    outer.is_some_and(|outer| {
        outer.name == function.name && outer.module.is_some() && outer.kind.is_code()
    })
}
