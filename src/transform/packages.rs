//! The package view: each sample keeps only its innermost frame, split into the parts of its name.

use ahash::AHashMap;

use super::restack::{rebuild, take_stacks};
use crate::error::{Error, ErrorKind, Result};
use crate::model::{Frame, FrameKind, Function, FunctionId, Grouping, Profile, Row, StackId};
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

pub fn apply(profile: &mut Profile) -> Result<()> {
    let old = take_stacks(profile);
    let mut paths = AHashMap::new();
    let mut metrics = std::mem::take(&mut profile.metrics);
    let mut path = |row: &Row| match old.split(row.stack) {
        Some((_, Frame { function, .. })) if profile.functions[function].is_group => {
            let frames = Vec::from_iter(old.frames(row.stack));
            Some(profile.stacks.extend(StackId::EMPTY, frames.into_iter().rev()))
        }
        Some((_, Frame { function, .. })) => {
            *paths.entry(function).or_insert_with(|| path_of(profile, function))
        }
        None => Some(StackId::EMPTY),
    };
    let idle =
        metrics[0].rows().iter().filter(|row| path(row).is_none()).map(|row| row.weight).sum();
    let idle = metrics[0].amount(idle);
    for metric in &mut metrics {
        metric.rearrange(|row| Some((path(row)?, row.context)));
    }
    (profile.metrics, profile.idle) = (metrics, Some(idle).filter(|idle| idle.digits > 0));
    if profile.metric().total() == 0 {
        return Err(Error::new(
            ErrorKind::NoSamples,
            "every sample is idle, and the package view leaves those out",
        ));
    }
    Ok(())
}

/// The parts of a function's name as a stack, unless it is an idle loop.
fn path_of(profile: &mut Profile, id: FunctionId) -> Option<StackId> {
    let function = profile.functions[id];
    let name = profile.name_of(id).to_owned();
    let may_be_kernel = function.kind == FrameKind::Kernel || function.module.is_none();
    if may_be_kernel && IDLE_LOOPS.contains(&name.split('.').next().unwrap_or(&name)) {
        return None;
    }
    let frames = match (function.kind, Method::split(&name)) {
        (FrameKind::AllocationType, _) => {
            let (element, brackets) = java_type::split_array(&name);
            let (package, class) = java::split_class(element, 0);
            let class = [java_type::without_serial(&name[class]), brackets].concat();
            java_parts(profile, &name[package], &[&class], function.kind)
        }
        (kind, Some(parts)) if kind.is_java() => {
            let members = [java_type::without_serial(&name[parts.class]), &name[parts.method]];
            java_parts(profile, &name[parts.package], &members, FrameKind::Java)
        }
        _ => other_parts(profile, function, &name),
    };
    Some(profile.stacks.extend(StackId::EMPTY, frames.into_iter().map(Frame::from)))
}

/// Each level has the colour of the package up to there, and each member that of the whole package.
fn java_parts(
    profile: &mut Profile,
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
        let (name, package) = (profile.texts.intern(name), Some(profile.texts.intern(package)));
        profile.functions.intern(Function { package, ..Function::new(name, kind) })
    };
    parts.filter(|(name, _)| !name.is_empty()).map(function).collect()
}

/// The module, then the namespaces of a C++ or Rust name, or the folders of a Go one.
fn other_parts(profile: &mut Profile, function: Function, name: &str) -> Vec<FunctionId> {
    let path = profile.texts.get(function.module);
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
        let name = profile.texts.intern(name);
        profile.functions.intern(Function { module: function.module, ..Function::new(name, kind) })
    };
    let module = module.map(|(name, kind)| add(&name, kind));
    module.into_iter().chain(parts.into_iter().map(|part| add(part, kind))).collect()
}

/// Gives each level its whole name, as `java.util.List` for `List`. A table has no frame below to
/// tell which `List` or `get` a row is.
pub fn qualify_levels(profile: &mut Profile) {
    if profile.grouped_by != Some(Grouping::Package) {
        return;
    }
    rebuild(profile, |profile, caller, frame| {
        let mut function = profile.functions[frame.function];
        if let Some(outer) = qualifier(profile, caller) {
            let own = profile.name_of(frame.function);
            let separator = match function.kind {
                kind if kind.is_java() || kind == FrameKind::AllocationType => ".",
                FrameKind::Native => "/",
                _ => "::",
            };
            function.name = profile.texts.intern(&[outer, separator, own].concat());
        }
        profile.stacks.call(caller, profile.functions.intern(function).into())
    });
}

/// The name of the last level, unless it is a thread or a module, which have columns of their own.
fn qualifier(profile: &Profile, levels: StackId) -> Option<&str> {
    let is_thread = |frame: Frame| profile.functions[frame.function].kind == FrameKind::Thread;
    let (before, last) = profile.stacks.split(levels)?;
    // A crate often has the name of its executable, so only its place tells a module.
    let is_first = profile.stacks.split(before).is_none_or(|(_, frame)| is_thread(frame));
    let is_module = is_first && profile.functions[last.function].module.is_some();
    let name = profile.name_of(last.function);
    (!is_thread(last) && !is_module && name.len() <= LONGEST_PREFIX).then_some(name)
}
