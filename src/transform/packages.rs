//! The package view: each sample keeps only its innermost frame, split into the parts of its name.

use ahash::AHashMap;

use super::Arranged;
use super::restack::{rebuild, sparing, take_stacks};
use crate::error::{Error, ErrorKind, Result};
use crate::model::{Frame, FrameKind, Function, FunctionId, Grouping, Row, StackId, Tables};
use crate::names::java::{self, Method};
use crate::names::{self, java_type, module};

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
    sparing(profile.edit(), is_done, split_names);
    Ok(())
}

fn is_idle_loop(tables: &Tables, id: FunctionId) -> bool {
    let (function, name) = (&tables.functions[id], tables.name_of(id));
    let may_be_kernel = function.kind == FrameKind::Kernel || function.module.is_none();
    may_be_kernel && IDLE_LOOPS.contains(&name.split('.').next().unwrap_or(name))
}

fn split_names(tables: &mut Tables) {
    let old = take_stacks(tables);
    let mut paths = AHashMap::new();
    let mut metrics = std::mem::take(&mut tables.metrics);
    for metric in &mut metrics {
        metric.rearrange(|row| {
            let path = match old.frames(row.stack).next() {
                Some(Frame { function, .. }) => {
                    *paths.entry(function).or_insert_with(|| path_of(tables, function))
                }
                None => Some(StackId::EMPTY),
            };
            Some((path?, row.context))
        });
    }
    tables.metrics = metrics;
}

/// The parts of a function's name as a stack, unless it is an idle loop.
fn path_of(tables: &mut Tables, id: FunctionId) -> Option<StackId> {
    let function = tables.functions[id];
    let name = tables.name_of(id).to_owned();
    if is_idle_loop(tables, id) {
        return None;
    }
    let frames = match (function.kind, Method::split(&name)) {
        (FrameKind::AllocationType, _) => {
            let (element, brackets) = java_type::split_array(&name);
            let (package, class) = java::split_class(element, 0);
            let class = [java_type::without_serial(&name[class]), brackets].concat();
            java_parts(tables, &name[package], &[&class], function.kind)
        }
        (kind, Some(parts)) if kind.is_java() => {
            let members = [java_type::without_serial(&name[parts.class]), &name[parts.method]];
            java_parts(tables, &name[parts.package], &members, FrameKind::Java)
        }
        _ => other_parts(tables, function, &name),
    };
    Some(tables.stacks.extend(StackId::EMPTY, frames.into_iter().map(Frame::from)))
}

/// Each level has the colour of the package up to there, and each member that of the whole package.
fn java_parts(
    tables: &mut Tables,
    package: &str,
    members: &[&str],
    kind: FrameKind,
) -> Vec<FunctionId> {
    let package = package.replace('/', ".");
    let ends = package.match_indices('.').map(|(dot, _)| dot).chain([package.len()]);
    let start = |end| if end <= LONGEST_PREFIX { &package[..end] } else { "" };
    let levels = package.split('.').zip(ends.map(start));
    let parts = levels.chain(members.iter().map(|&member| (member, package.as_str())));
    let function = |(name, package): (&str, &str)| {
        let (name, package) = (tables.texts.intern(name), Some(tables.texts.intern(package)));
        tables.functions.intern(Function { package, ..Function::new(name, kind) })
    };
    parts.filter(|(name, _)| !name.is_empty()).map(function).collect()
}

/// The module, then the namespaces of a C++ or Rust name, or the folders of a Go one.
fn other_parts(tables: &mut Tables, function: Function, name: &str) -> Vec<FunctionId> {
    let path = tables.texts.get(function.module);
    let module =
        path.map(|path| (module::label(path).to_owned(), names::kind_from_module(path, "")));
    let parts = match function.kind {
        _ if path.is_some() && name == module::placeholder(path, None) => vec!["[unknown]"],
        FrameKind::Script | FrameKind::Thread => vec![name],
        _ => names::levels(name),
    };
    // A namespace is one frame, whether or not its functions were inlined.
    let kind = match function.kind {
        FrameKind::InlinedNative if name.contains("::") => FrameKind::Cpp,
        FrameKind::InlinedNative => FrameKind::Native,
        kind => kind,
    };
    let mut add = |name: &str, kind| {
        let name = tables.texts.intern(name);
        tables.functions.intern(Function { module: function.module, ..Function::new(name, kind) })
    };
    let module = module.map(|(name, kind)| add(&name, kind));
    module.into_iter().chain(parts.into_iter().map(|part| add(part, kind))).collect()
}

/// Gives each level its whole name, as `java.util.List` for `List`. A table has no frame below to
/// tell which `List` or `get` a row is.
pub fn qualify_levels(mut profile: Arranged) -> Arranged {
    if profile.grouping != Some(Grouping::Package) {
        return profile;
    }
    rebuild(profile.edit(), |tables, caller, frame| {
        let mut function = tables.functions[frame.function];
        if let Some(outer) = qualifier(tables, caller) {
            let own = tables.name_of(frame.function);
            let separator = match function.kind {
                kind if kind.is_java() || kind == FrameKind::AllocationType => ".",
                FrameKind::Native => "/",
                _ => "::",
            };
            function.name = tables.texts.intern(&[outer, separator, own].concat());
        }
        tables.stacks.call(caller, tables.functions.intern(function).into())
    });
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
