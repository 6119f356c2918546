//! What the path of an executable, library or symbol map says about the code in it.

use super::is_number;

/// The last part of a module's path.
pub fn file_name(path: &str) -> &str {
    let path = path.strip_suffix(" (deleted)").unwrap_or(path);
    // A bracketed name such as `[anon:dalvik-/data/app/base.apk]` is no path.
    if path.starts_with('[') {
        return path;
    }
    let is_windows = matches!(path.as_bytes(), [_, b':', b'\\', ..] | [b'\\', ..]);
    path.rsplit(if is_windows { '\\' } else { '/' }).next().unwrap_or(path)
}

/// A module's name in a picture. That of generated code has a process id, so all are `[jit]`.
pub fn label(path: &str) -> &str {
    if is_jit(path) { "[jit]" } else { file_name(path) }
}

/// Whether a name is the path of a source file.
pub fn is_source_file(path: &str) -> bool {
    let extension = extension(path);
    is_script_extension(extension)
        || is_translation_unit(path)
        || matches!(
            extension,
            "h" | "hpp" | "rs" | "go" | "S" | "s" | "java" | "kt" | "scala" | "cs"
        )
}

/// Whether this is a file of C or its relatives in which a function can be `static`.
pub fn is_translation_unit(path: &str) -> bool {
    matches!(extension(path), "c" | "cc" | "cpp" | "cxx" | "m" | "mm")
}

pub(super) fn is_script_extension(extension: &str) -> bool {
    matches!(
        extension,
        "js" | "mjs" | "cjs" | "jsx" | "ts" | "tsx" | "py" | "rb" | "php" | "lua" | "pl" | "pm"
    )
}

pub fn is_kernel(path: &str) -> bool {
    let name = file_name(path);
    if let Some(inner) = name.strip_prefix('[').and_then(|name| name.strip_suffix(']')) {
        // Loadable modules appear as `[ext4]`, like these mappings of a user process.
        let is_mapping =
            matches!(inner, "unknown" | "heap" | "stack" | "vectors" | "uprobes" | "anon");
        return !is_mapping && !is_vdso(path) && !inner.contains([' ', ':']);
    }
    name.starts_with("vmlinux")
        || path.starts_with("bpf_")
        || name.ends_with(".ko")
        || name.contains(".ko.")
}

/// Whether this is the code that the kernel lends to a process, which runs in user mode.
pub fn is_vdso(path: &str) -> bool {
    path.starts_with("[vdso") || path == "[vsyscall]"
}

/// Whether this is a `perf-PID.map` file, in which a runtime lists the code it generated.
pub fn is_perf_map(path: &str) -> bool {
    let pid = file_name(path).strip_prefix("perf-").and_then(|name| name.strip_suffix(".map"));
    pid.is_some_and(is_number) || path.starts_with("[JIT] tid ")
}

/// Whether this holds code that was generated at run time.
pub fn is_jit(path: &str) -> bool {
    let name = file_name(path);
    is_perf_map(path)
        || name.starts_with("jitted-")
        || name.starts_with("[JIT")
        || name.contains("jit-") && name.contains("cache")
}

/// The extension of a module's file.
pub(super) fn extension(path: &str) -> &str {
    file_name(path).rsplit_once('.').map_or("", |(_, extension)| extension)
}

pub(super) fn is_virtual_machine(path: &str) -> bool {
    matches!(file_name(path), "libjvm.so" | "libart.so" | "libartd.so")
}

/// The name of a frame with no symbol: `[libz.so.1]`, and `[libz.so.1 <7f3a>]` with its address.
pub fn placeholder(path: Option<&str>, address: Option<&str>) -> String {
    let module = path.map_or("unknown", file_name);
    match address {
        Some(address) => format!("[{module} <{address}>]"),
        None => format!("[{module}]"),
    }
}
