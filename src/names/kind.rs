//! Judging a frame's kind where the recording doesn't state it.

use super::{generated, java, module};
use crate::model::FrameKind;

/// The kind of the function `name` in the module at `path`.
pub fn kind_from_module(path: &str, name: &str) -> FrameKind {
    if module::is_kernel(path) {
        return FrameKind::Kernel;
    }
    if module::is_jit(path) {
        return kind_of_generated(name);
    }
    // No code is in a stack, so the unwinder has gone astray.
    if path == "[stack]" {
        return FrameKind::Unknown;
    }
    match module::extension(path) {
        "oat" | "odex" => FrameKind::Java,
        "dex" | "vdex" | "jar" | "apk" if java::Method::recognise(name).is_some() => {
            FrameKind::Interpreted
        }
        _ if module::is_virtual_machine(path) || name.contains("::") => FrameKind::Cpp,
        _ => FrameKind::Native,
    }
}

/// The kind of the function `name` from the source file or URL `file`, which may be empty.
pub fn kind_from_source(file: &str, name: &str) -> FrameKind {
    match module::extension(file) {
        "java" | "kt" | "scala" => FrameKind::Java,
        "go" => FrameKind::Native,
        _ if file.ends_with(module::GO_GENERATED) => FrameKind::Native,
        extension if module::is_script_extension(extension) => FrameKind::Script,
        _ if ["<frozen ", "<string>", "node:", "http://", "https://"]
            .iter()
            .any(|s| file.starts_with(s)) =>
        {
            FrameKind::Script
        }
        _ => kind_from_name(name),
    }
}

/// The kind that the letter of a folded suffix such as `_[k]` stands for, if it is one.
pub fn kind_from_suffix(letter: u8, name: &str) -> Option<FrameKind> {
    Some(match letter {
        // async-profiler marks the type of an allocation so, to borrow the colour.
        b'i' | b'k' if is_java_type(name) => FrameKind::AllocationType,
        b'k' => FrameKind::Kernel,
        b'j' => kind_of_generated(name),
        b'i' if is_generated_java(name) => FrameKind::Inlined,
        b'i' => FrameKind::InlinedNative,
        b'w' => FrameKind::Waker,
        b'0' => FrameKind::Interpreted,
        b'1' => FrameKind::C1Compiled,
        _ => return None,
    })
}

/// The likeliest kind of a function of which only the name is known.
pub fn kind_from_name(name: &str) -> FrameKind {
    if generated::split_runner(name).is_some() {
        return FrameKind::Thread;
    }
    if memchr::memchr3(b':', b'.', b'[', name.as_bytes()).is_none() {
        return match name {
            "-" | "--" => FrameKind::Marker,
            "Interpreter" => FrameKind::Interpreted,
            _ if name.is_empty() || name.starts_with("0x") => FrameKind::Unknown,
            _ => FrameKind::Native,
        };
    }
    match name.strip_prefix('[').and_then(|name| name.strip_suffix(']')) {
        Some(inner) if module::is_kernel(inner) => FrameKind::Kernel,
        Some(inner) if module::is_jit(inner) => FrameKind::Jit,
        Some(inner) if inner.contains(".so") => FrameKind::Native,
        Some(inner) if inner.contains("tid=") => FrameKind::Thread,
        Some(_) => FrameKind::Unknown,
        None if java::Method::recognise(name).is_some() => FrameKind::Java,
        None if is_script(name) => FrameKind::Script,
        None if name.contains("::") => FrameKind::Cpp,
        None => FrameKind::Native,
    }
}

fn kind_of_generated(name: &str) -> FrameKind {
    if name == "Interpreter" {
        FrameKind::Interpreted
    } else if is_script(name) {
        FrameKind::Script
    } else if !name.starts_with('[') && is_generated_java(name) {
        FrameKind::Java
    } else {
        FrameKind::Jit
    }
}

fn is_java_type(name: &str) -> bool {
    let (package, class) = name.rsplit_once('.').unwrap_or(("", name));
    let is_package =
        !package.is_empty() && !package.contains(|c: char| c.is_uppercase() || c == '/');
    name.ends_with("[]") && !name.contains("operator")
        || is_package && class.starts_with(char::is_uppercase)
}

/// Among generated code, a class with no package is enough to tell Java.
fn is_generated_java(name: &str) -> bool {
    java::Method::split(name).is_some_and(|parts| {
        let class = &name[parts.class.clone()];
        let is_descriptor = parts.method.start > parts.class.end + 1;
        (is_descriptor || !parts.package.is_empty() || class.starts_with(char::is_uppercase))
            && !name[parts.package.start..parts.class.end].contains([' ', ':'])
            && !name[parts.method.start..].starts_with(|c: char| c.is_ascii_digit())
            && !name[parts.method.end..].starts_with("::")
    })
}

/// What V8 and CPython put before the name of a script's function in a perf map.
pub(super) const SCRIPT_PREFIXES: [&str; 7] =
    ["JS:", "LazyCompile:", "Function:", "InterpretedFunction:", "Script:", "Eval:", "py::"];

fn is_script(name: &str) -> bool {
    let has_prefix =
        |prefix: &&str| name.strip_prefix(prefix).is_some_and(|rest| !rest.starts_with(':'));
    SCRIPT_PREFIXES.iter().chain(&["RegExp:"]).any(has_prefix)
        || script_file_end(name).is_some()
        || name.contains("<frozen ")
        || name.contains(" (<string>")
}

/// The end of the last script file's name in `name`, as in `draw (ui.py:12)`.
pub(super) fn script_file_end(name: &str) -> Option<usize> {
    if name.starts_with("<frozen ") {
        return name.find('>').map(|end| end + 1);
    }
    name.rmatch_indices('.').find_map(|(dot, _)| {
        let rest = &name[dot + 1..];
        let length = rest.bytes().take_while(u8::is_ascii_alphanumeric).count();
        let ends_there = matches!(rest.as_bytes().get(length), None | Some(b':' | b')'));
        (ends_there && module::is_script_extension(&rest[..length])).then_some(dot + 1 + length)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use FrameKind::*;

    #[test]
    fn the_module_decides() {
        for (path, name, expected) in [
            ("[kernel.kallsyms]", "schedule", Kernel),
            ("[ext4]", "ext4_sync", Kernel),
            ("/lib/modules/6.1/ext4.ko.xz", "ext4_sync", Kernel),
            ("/boot/vmlinux-6.1", "schedule", Kernel),
            ("bpf_prog_2b95_filter", "bpf_prog_2b95_filter", Kernel),
            ("/usr/bin/bpf_loader", "main", Native),
            ("[vdso]", "clock_gettime", Native),
            ("[stack]", "[[stack]]", Unknown),
            ("/lib/libc.so.6", "schedule", Native),
            ("/bin/app", "shop.Cart.total", Native),
            ("/bin/app", "Grid::at", Cpp),
            ("/jdk/libjvm.so", "JVM_Sleep", Cpp),
            ("/tmp/perf-7.map", "Cart.total", Java),
            ("/tmp/perf-7.map", "Lexer;::next", Java),
            ("/tmp/perf-7.map", "Interpreter", Interpreted),
            ("/tmp/perf-7.map", "call_stub", Jit),
            ("/tmp/perf-7.map", "[perf-7.map]", Jit),
            ("/tmp/perf-7.map", "JS:*draw node:internal/ui:3:9", Script),
            ("/tmp/jitted-7-1.so", "level.smx::tick", Jit),
            ("[JIT app cache]", "shop.Cart.total", Java),
            ("/data/app/base.vdex", "shop.Cart.total", Interpreted),
        ] {
            assert_eq!(kind_from_module(path, name), expected, "{name} in {path}");
        }
    }

    #[test]
    fn a_suffix_on_a_type_marks_an_allocation() {
        assert_eq!(kind_from_suffix(b'k', "byte[]"), Some(AllocationType));
        assert_eq!(kind_from_suffix(b'i', "java.lang.String"), Some(AllocationType));
        assert_eq!(kind_from_suffix(b'i', "java.lang.String.length"), Some(Inlined));
        assert_eq!(kind_from_suffix(b'k', "tcp_push.isra.0"), Some(Kernel));
    }

    #[test]
    fn the_name_is_the_last_resort() {
        for (name, expected) in [
            ("memcpy", Native),
            ("net/http.(*conn).serve", Native),
            ("Grid::at", Cpp),
            ("JS::Call", Cpp),
            ("shop/Cart.total", Java),
            ("draw (ui.py:12)", Script),
            ("load (<frozen importlib._bootstrap>:11)", Script),
            ("Main.run", Java),
            ("[worker tid=7]", Thread),
            ("[unknown]", Unknown),
            ("[[kernel.kallsyms]]", Kernel),
            ("0x7f3a10", Unknown),
            ("--", Marker),
        ] {
            assert_eq!(kind_from_name(name), expected, "{name}");
        }
    }
}
