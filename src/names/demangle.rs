//! Turning linker symbols back into C++ and Rust names.

use std::fmt;

use cpp_demangle::DemangleOptions;

use crate::limits::MAX_DEMANGLED_BYTES;

/// The source-level name of a mangled symbol, without its arguments or hash.
pub fn demangle(symbol: &str) -> Option<String> {
    // `@plt` and `@@GLIBCXX_3.4` follow the mangled part.
    let (mangled, version) = symbol.split_at(symbol.find('@').unwrap_or(symbol.len()));
    // Some of Android's libraries have a hash after each local symbol.
    let is_hash =
        |text: &str| text.len() == 32 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    let mangled =
        mangled.rsplit_once('$').filter(|(_, end)| is_hash(end)).map_or(mangled, |(name, _)| name);
    // Rust goes first: its older mangling is also valid C++, which would leave the hash on.
    let name = rust(mangled)
        .or_else(|| cpp(mangled, DemangleOptions::new().no_params().no_return_type()))
        .or_else(|| half_mangled_rust(mangled))?;
    Some(name + version)
}

/// The name of a mangled symbol with its return type and arguments.
pub fn demangle_whole(symbol: &str) -> Option<String> {
    rust(symbol).or_else(|| cpp(symbol, DemangleOptions::new()))
}

fn rust(symbol: &str) -> Option<String> {
    let name = rustc_demangle::try_demangle(symbol).ok().filter(|_| symbol.starts_with('_'))?;
    Some(format!("{name:#}"))
}

fn cpp(symbol: &str, options: DemangleOptions) -> Option<String> {
    // Without this check a C function called `f` would be demangled as the type `float`.
    if !symbol.starts_with("_Z") && !symbol.starts_with("__Z") {
        return None;
    }
    // The crate spells these in a way of its own, with offsets that nobody needs.
    for (prefix, offsets, words) in
        [("_ZTh", 1, "non-virtual thunk to"), ("_ZTv", 2, "virtual thunk to")]
    {
        if let Some(target) =
            symbol.strip_prefix(prefix).and_then(|rest| rest.splitn(offsets + 1, '_').nth(offsets))
        {
            return Some(format!("{words} {}", bounded_cpp(&format!("_Z{target}"), &options)?));
        }
    }
    bounded_cpp(symbol, &options)
}

/// A symbol can refer to its own parts, so that a short one stands for gigabytes.
fn bounded_cpp(symbol: &str, options: &DemangleOptions) -> Option<String> {
    struct Bounded(String);

    impl fmt::Write for Bounded {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            self.0.push_str(text);
            if self.0.len() > MAX_DEMANGLED_BYTES { Err(fmt::Error) } else { Ok(()) }
        }
    }

    let mut name = Bounded(String::new());
    cpp_demangle::Symbol::new(symbol).ok()?.structured_demangle(&mut name, options).ok()?;
    Some(name.0)
}

/// A C++ demangler leaves Rust names as `_$LT$T$GT$::f::h0123456789abcdef`. Mangling such a path
/// again lets Rust's own demangler finish the job.
fn half_mangled_rust(name: &str) -> Option<String> {
    let path = without_rust_hash(name).or(name.contains("$LT$").then_some(name))?;
    let parts: String = path.split("::").map(|part| format!("{}{part}", part.len())).collect();
    let escaped = path.contains(['$', '.']) && !path.contains(['<', '{']);
    escaped.then(|| rust(&format!("_ZN{parts}E"))).flatten().or_else(|| Some(path.to_owned()))
}

/// The part of a Rust name before its hash, if it has one.
pub fn without_rust_hash(name: &str) -> Option<&str> {
    let (path, last) = name.split_at_checked(name.len().checked_sub(19)?)?;
    last.strip_prefix("::h")?.bytes().all(|byte| byte.is_ascii_hexdigit()).then_some(path)
}
