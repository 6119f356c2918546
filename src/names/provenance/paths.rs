//! The folders in which systems and package managers keep their code.

use std::borrow::Cow;

use super::Words;
use crate::model::Origin;
use crate::names::module;

/// The standard libraries and runtimes, as [`library`] names them but in lower case.
static RUNTIMES: Words = Words::new(
    "[vdso] [vdso32] [vsyscall] dotnet dyld java ld ld-linux ld-linux-aarch64 ld-linux-x86 ld-musl-aarch64
     ld-musl-x86_64 libart libasyncprofiler libc libc++ libc++abi libclrjit libcoreclr libdl libgcc_s libjava
     libjimage libjli libjvm libm libnet libnio libnode libpthread libpython libpython3 libresolv librt
     libruby libstdc++ libverify libzip node perl php python python3 ruby
     corefoundation foundation libdispatch libdyld libobjc
     clr coreclr kernel32 kernelbase mscorlib msvcp140 msvcrt ntdll ucrtbase user32 vcruntime140 win32u",
);
const RUNTIME_PREFIXES: [&str; 3] = ["libsystem_", "system.", "vgpreload_"];
/// Some recordings have only the names of libraries.
static COMMON_LIBRARIES: Words = Words::new(
    "libbz2 libcrypto libcurl liblz4 liblzma libpq libsqlite3 libssl libxml2 libz libzstd",
);
const SYSTEM_FOLDERS: [&str; 9] = [
    "/system/",
    "/apex/",
    "/vendor/",
    "/system_ext/",
    "/System/",
    "/usr/lib/system/",
    "/usr/lib/jvm/",
    "/data/dalvik-cache/",
    "C:\\Windows\\",
];
const LIBRARY_FOLDERS: [&str; 7] = [
    "/lib/",
    "/lib64/",
    "/usr/lib",
    "/usr/local/lib",
    "/opt/homebrew/",
    "/nix/store/",
    "/usr/local/include/",
];
/// The names of folders that hold other people's code, wherever they are.
static BORROWED: Words = Words::new(
    ".cargo .conan .conan2 .gradle .m2 3rdparty _deps deps dist-packages extern external gems node_modules
     site-packages subprojects third-party third_party thirdparty vcpkg_installed vendor",
);

pub fn parts(path: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    path.split(['/', '\\']).filter(|part| !matches!(*part, "" | "."))
}

/// A module's name without its extension and version: `libz` for `/lib/libz.so.1`.
pub fn library(path: &str) -> &str {
    let name = module::label(path);
    let is_versioned =
        |&(at, _): &(usize, &str)| name[at + 1..].starts_with(|c: char| c.is_ascii_digit());
    let version = name.match_indices(['-', '.']).find(is_versioned).map(|(at, _)| at);
    let extensions = [".so", ".dylib", ".dll", ".DLL", ".exe", ".EXE"];
    let ends = extensions.iter().filter_map(|extension| name.find(extension));
    &name[..ends.chain(version).filter(|&end| end > 0).min().unwrap_or(name.len())]
}

pub fn origin_of_module(path: &str) -> Origin {
    let name = library(path).to_ascii_lowercase();
    let is_runtime = RUNTIMES.has(&name) || RUNTIME_PREFIXES.iter().any(|it| name.starts_with(it));
    if is_runtime || SYSTEM_FOLDERS.iter().any(|folder| path.starts_with(folder)) {
        return Origin::Platform;
    }
    let is_library = || module::file_name(path).starts_with("lib");
    let is_installed = LIBRARY_FOLDERS.iter().any(|folder| path.starts_with(folder))
        && is_library()
        || COMMON_LIBRARIES.has(&name);
    // Cargo builds the user's own tests in a folder called `deps`.
    if is_installed || is_borrowed(path) && path.contains('.') {
        Origin::Dependency
    } else {
        Origin::Own
    }
}

pub fn is_borrowed(path: &str) -> bool {
    borrowed_from(path).is_some()
}

/// The parts of a path after the last folder of other people's code.
pub fn borrowed_from(path: &str) -> Option<impl Iterator<Item = &str> + Clone> {
    let folder = parts(path).enumerate().filter(|(_, part)| BORROWED.has(part)).last()?.0;
    Some(parts(path).skip(folder + 1))
}

/// `serde_json` for `serde_json-1.0.3`.
pub fn without_version(folder: &str) -> &str {
    let starts_version = |&(at, _): &(usize, &str)| {
        let rest = &folder[at + 1..];
        rest.starts_with(|c: char| c.is_ascii_digit()) && rest.contains('.')
    };
    folder.match_indices('-').find(starts_version).map_or(folder, |(at, _)| &folder[..at])
}

const REGISTRY: &str = "/registry/src/";

/// The crates of all the paths into Cargo's registry that are among some bytes.
#[cfg(feature = "native")]
pub fn registry_crates_in(bytes: &[u8]) -> Vec<String> {
    /// The folders of the registry and the crate are shorter than this together.
    const PATH_BYTES: usize = 200;
    let crates = memchr::memmem::find_iter(bytes, REGISTRY).filter_map(|start| {
        let text = bytes[start..bytes.len().min(start + PATH_BYTES)].utf8_chunks().next()?;
        registry_crate(text.valid()).map(Cow::into_owned)
    });
    Vec::from_iter(std::collections::BTreeSet::from_iter(crates))
}

/// The crate of a file in Cargo's registry, as Rust spells it.
pub fn registry_crate(file: &str) -> Option<Cow<'_, str>> {
    let is_registry =
        |part: &&str| part.starts_with("index.crates.io-") || part.starts_with("github.com-");
    let mut parts = parts(file);
    let folder = match file.split_once(REGISTRY) {
        Some((_, rest)) => self::parts(rest).nth(1)?,
        None => parts.find(is_registry).and_then(|_| parts.next())?,
    };
    let name = without_version(folder);
    Some(if name.contains('-') { name.replace('-', "_").into() } else { name.into() })
}
