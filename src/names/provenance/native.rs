//! Compiled languages: C, C++, Rust and Go.

use percent_encoding::percent_decode_str;

use super::{Clues, Project, Provenance, Words, paths};
use crate::model::{FrameKind, Origin};
use crate::names::module::GO_GENERATED;
use crate::names::{self, brackets, module};

/// The first level of each package of Go's standard library.
static GO_STANDARD: Words = Words::new(
    "archive bufio bytes cmp compress container context crypto database debug embed encoding errors expvar
     flag fmt go hash html image index internal io iter log maps math mime net os path plugin reflect regexp
     runtime slices sort strconv strings structs sync syscall testing text time unicode unique vendor weak",
);
static GO_LIBRARY_HOSTS: Words =
    Words::new("go.opentelemetry.io go.uber.org golang.org google.golang.org gopkg.in");
/// The functions of Go's runtime that have no package in their names, and often no file.
static GO_ASSEMBLY: Words = Words::new(
    "aeshashbody callRet cmpbody countbody gcWriteBarrier gogo gosave_systemstack_switch indexbody
     indexbytebody memeqbody",
);
static STANDARD_NAMESPACES: Words =
    Words::new("__cxxabiv1 __gnu_cxx __rustc alloc collections compiler_builtins core php std");
static LIBRARY_NAMESPACES: Words = Words::new(
    "Eigen absl actix_http actix_server actix_web ahash aho_corasick anyhow axum axum_core boost clap_builder
     criterion crossbeam_channel crossbeam_deque crossbeam_epoch crossbeam_utils flate2 folly futures
     futures_channel futures_core futures_executor futures_util google grpc h2 hashbrown httparse hyper
     hyper_util indexmap itertools itoa memchr miniz_oxide mio nlohmann once_cell parking_lot parking_lot_core
     prost rand_chacha rand_core rayon rayon_core regex regex_automata regex_syntax reqwest rustls ryu serde
     serde_core serde_json serde_yaml smallvec spdlog sqlx_core tbb tokio tokio_util tonic tower_http
     tracing_core tracing_subscriber",
);
/// What is met in nearly every profile that has only names.
static C_LIBRARY: Words = Words::new(
    "_int_free _int_malloc _start calloc cfree clone clone3 free malloc memchr memcmp memcpy memmove memset
     new_do_write realloc start_thread strchr strcmp strlen unlink_chunk",
);
const C_LIBRARY_PREFIXES: [&str; 8] =
    ["__libc_", "__GI_", "__mem", "__str", "_IO_", "_dl_", "pthread_", "__pthread_"];
/// Valgrind gives files without their folders.
static CPP_HEADERS: Words = Words::new(
    "alloc_traits.h allocator.h basic_string.h char_traits.h hashtable.h hashtable_policy.h invoke.h
     new_allocator.h predefined_ops.h shared_ptr.h shared_ptr_base.h std_function.h std_thread.h
     unique_ptr.h unordered_map.h unordered_set.h",
);
static GLIBC_FILES: Words = Words::new(
    "filedoalloc.c fileops.c genops.c libc-start.c libc_start_call_main.h printf.c pthread_create.c rtld.c
     vfprintf-internal.c vfprintf-process-arg.c vg_replace_malloc.c",
);

/// An empty text that has an address. With AVX-512, glibc is fifty times as slow to compare `""`.
const NO_PACKAGE: &str = " ".split_at(0).0;

pub fn provenance<'a>(clues: Clues<'a>, project: &Project) -> Provenance<'a> {
    let clues = Clues { file: clues.file.trim_start_matches("./"), ..with_module_from_name(clues) };
    let Clues { name, kind, module, file } = clues;
    let of_module = if module.is_empty() { Origin::Own } else { paths::origin_of_module(module) };
    // The names in .NET's assemblies look like Go's.
    if let Some(package) =
        go_package(clues).filter(|_| of_module == Origin::Own || !file.is_empty())
    {
        // A dot in the last part of an import path is escaped.
        return Provenance::native(
            percent_decode_str(package).decode_utf8_lossy(),
            origin_in_go(package, file),
        );
    }
    let is_runtime = kind == FrameKind::Jit
        || !module.is_empty() && module::is_jit(module)
        || file == GO_GENERATED
        // Beside Java, it is the JVM or its libraries. Any of the user's counts for its Java caller.
        || project.has_jdk && module.is_empty() && file.is_empty();
    if is_runtime || is_state_of_v8(name, kind) {
        return Provenance::native("runtime", Origin::Platform);
    }
    let of_file = by_file(file);
    match (namespace(name), of_file) {
        (Some(namespace), _) if STANDARD_NAMESPACES.has(namespace) => {
            Provenance::native(namespace, Origin::Platform)
        }
        (Some(namespace), of_file) => {
            let is_library =
                LIBRARY_NAMESPACES.has(namespace) || project.registry_crates.contains(namespace);
            // A function of the user's can start in a macro of the standard library.
            let of_file = of_file
                .map(|it| it.origin)
                .filter(|_| !file.ends_with(".rs") || file.contains(namespace));
            let origin =
                of_file.unwrap_or(if is_library { Origin::Dependency } else { Origin::Own });
            Provenance::native(namespace, origin.max(of_module))
        }
        _ if of_module != Origin::Own => Provenance::native(paths::library(module), of_module),
        // It only jumps to a library.
        _ if name.ends_with("@plt") => Provenance::native(paths::library(module), Origin::Platform),
        (_, Some(provenance)) => provenance,
        _ if !file.is_empty() && project.own_modules <= 1 && !file.ends_with(".rs") => {
            Provenance::native(paths::parts(file).next_back().unwrap_or(file), Origin::Own)
        }
        _ if file.is_empty() && is_of_c_library(name, module) => {
            Provenance::native("libc", Origin::Platform)
        }
        _ if GO_ASSEMBLY.has(name) => Provenance::native("runtime", Origin::Platform),
        _ if !module.is_empty() => Provenance::native(paths::library(module), Origin::Own),
        _ => Provenance::native(NO_PACKAGE, Origin::Own),
    }
}

/// DTrace's ``libc.so.1`memcpy``, and `[libz.so.1]` or a path for code with no symbol.
fn with_module_from_name(clues: Clues) -> Clues {
    let is_library = |path: &&str| module::is_shared_object(path);
    // In .NET's `List`1`, a number of type parameters follows.
    let is_function = |(_, name): &(&str, &str)| {
        !name.starts_with(|c: char| c.is_ascii_digit()) || name.starts_with("0x")
    };
    let unnamed = || Some((Some(clues.name.trim_matches(['[', ']'])).filter(is_library)?, ""));
    match clues.name.split_once('`').filter(is_function).or_else(unnamed) {
        Some((module, name)) if clues.module.is_empty() => Clues { name, module, ..clues },
        Some((module, "")) if module.starts_with('/') => Clues { name: "", module, ..clues },
        Some((_, name)) => Clues { name, ..clues },
        None => clues,
    }
}

/// Folded stacks don't say that these are the engine's.
fn is_state_of_v8(name: &str, kind: FrameKind) -> bool {
    kind == FrameKind::Cpp && name.starts_with('(') && name.ends_with(')')
        || matches!(name, "(garbage collector)" | "(program)")
}

fn is_of_c_library(name: &str, module: &str) -> bool {
    let is_reserved = || module.is_empty() && name.starts_with("__") && !name.ends_with("__");
    let has_prefix = || C_LIBRARY_PREFIXES.iter().any(|it| name.starts_with(it)) || is_reserved();
    C_LIBRARY.has(name) || name.starts_with(['_', 'p']) && has_prefix()
}

/// What a file's folders say, unless they are the user's.
fn by_file(file: &str) -> Option<Provenance<'_>> {
    if file.is_empty() {
        return None;
    }
    if let Some(name) = paths::registry_crate(file) {
        return Some(Provenance::native(name, Origin::Dependency));
    }
    let after = |folder| file.split_once(folder).and_then(|(_, rest)| paths::parts(rest).next());
    let of_rust = after("library/").filter(|_| {
        file.ends_with(".rs") && (file.contains("rust") || file.starts_with("library/"))
    });
    let of_system = match file {
        _ if file.contains("/include/c++/") || CPP_HEADERS.has(file) => Some("std"),
        _ if file.starts_with("stl_") && file.ends_with(".h") => Some("std"),
        _ if file.ends_with(".tcc") && !file.contains('/') => Some("std"),
        _ if GLIBC_FILES.has(file) || file.starts_with("dl-") && file.ends_with(".c") => {
            Some("libc")
        }
        _ if file.contains("/lib/gcc/") || file.contains("/lib/clang/") => Some("intrinsics"),
        _ => after("/rust/deps/").map(paths::without_version),
    };
    if let Some(package) = of_rust.or(of_system) {
        return Some(Provenance::native(package, Origin::Platform));
    }
    // Go's runtime has functions in assembly with no package in their names.
    let is_of_go = |folder: &&str| {
        file.ends_with(".s")
            && (file.starts_with(&format!("{folder}/"))
                || file.contains(&format!("/src/{folder}/")))
    };
    if let Some(package) = ["runtime", "internal/bytealg"].into_iter().find(is_of_go) {
        return Some(Provenance::native(package, Origin::Platform));
    }
    if let Some(header) = after("/usr/include/") {
        let is_of_libc = header.ends_with(".h") || header.contains("linux") || header == "sys";
        return Some(match is_of_libc {
            true => Provenance::native("libc", Origin::Platform),
            false => Provenance::native(header, Origin::Dependency),
        });
    }
    let package = paths::borrowed_from(file)?.next()?;
    Some(Provenance::native(paths::without_version(package), Origin::Dependency))
}

/// The crate or outermost namespace. In `Grid::at` there is none, but only a class.
fn namespace(name: &str) -> Option<&str> {
    let first = memchr::memchr(b':', name.as_bytes()).filter(|&at| name[at..].starts_with("::"))?;
    let head = &name[..first];
    // In `<T as core::fmt::Debug>::fmt` only the trait has a crate, and `void geo::f` has a return type.
    let start = head.rfind(|c: char| !c.is_alphanumeric() && c != '_');
    let outermost =
        &head[start.map_or(0, |at| at + head[at..].chars().next().map_or(1, char::len_utf8))..];
    let is_argument = head.contains('<') && !head.starts_with('<');
    let is_class = outermost.starts_with(char::is_uppercase) && !LIBRARY_NAMESPACES.has(outermost);
    (!outermost.is_empty() && !is_argument && !is_class).then_some(outermost)
}

/// The import path in `example.org/shop/cart.(*Cart).Total`.
fn go_package(Clues { name, file, kind, .. }: Clues<'_>) -> Option<&str> {
    memchr::memchr(b'.', name.as_bytes())?;
    let head = &name[..brackets::groups(name).next().map_or(name.len(), |group| group.start)];
    let last_folder = head.rfind('/').map_or(0, |slash| slash + 1);
    let (package, function) = name.split_at(last_folder + head[last_folder..].find('.')?);
    // What C compilers append, as in `inflate.part.0`, has none of these marks.
    let looks_like_go = last_folder > 0
        || function.starts_with(".(")
        || function[1..].starts_with(char::is_uppercase)
        || (package == "main" || GO_STANDARD.has(package)) && function != ".cold"
        || function.rsplit('.').next().is_some_and(names::is_go_closure);
    let is_plain = !package.is_empty() && !head.contains([' ', ':']) && kind != FrameKind::Unknown;
    (is_plain
        && (file.ends_with(".go")
            || looks_like_go && (file.is_empty() || file.ends_with(".s") || file == GO_GENERATED)))
        .then_some(package)
}

fn origin_in_go(package: &str, file: &str) -> Origin {
    let first = package.split('/').next().unwrap_or(package);
    match file {
        _ if GO_STANDARD.has(first) => Origin::Platform,
        _ if file.contains("@v") || paths::is_borrowed(file) || GO_LIBRARY_HOSTS.has(first) => {
            Origin::Dependency
        }
        _ => Origin::Own,
    }
}
