//! Java names, in all the spellings that profilers give them.
//!
//! | Spelling | Written by |
//! | --- | --- |
//! | `java.util.List.size` | JFR, HPROF, thread dumps, simpleperf |
//! | `int java.util.List.size()` | the JDK's perf map |
//! | `Ljava/util/List;::size`, `Ljava/util/List;.size()I` | perf-map-agent, ART |
//! | `java/util/List:::size`, `java/util/List:.size` | the last two, after folding |
//! | `java/util/List.size` | async-profiler |

use std::borrow::Cow;
use std::ops::Range;

use memchr::{memchr, memchr2, memrchr, memrchr2_iter};

use super::is_go_closure;
use crate::model::FrameKind;

/// Go's packages of one word. `bytes.Buffer.grow` would otherwise pass for Java.
const GO_PACKAGES: [&str; 21] = [
    "bufio", "bytes", "context", "errors", "flag", "fmt", "io", "log", "main", "math", "net", "os",
    "reflect", "regexp", "runtime", "sort", "strconv", "strings", "sync", "testing", "time",
];

/// Where the parts of a method's name lie. Before the package there may be a return type or an
/// `L`; after the method, a signature or a line number.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Method {
    pub package: Range<usize>,
    pub class: Range<usize>,
    pub method: Range<usize>,
}

impl Method {
    /// Splits a name that is known to be Java. One with no class gives `None`. One that was cut
    /// short inside its class, as perf-map-agent does to long names, has an empty method.
    pub fn split(name: &str) -> Option<Self> {
        let head = &name[..memchr(b'(', name.as_bytes()).unwrap_or(name.len())];
        let start = after_return_type(head);
        let (class_end, method_start) = match descriptor_end(&head[start..]) {
            Some(separator) => (start + separator.start, start + separator.end),
            None => match memrchr(b'.', &head.as_bytes()[start..]) {
                Some(dot) => (start + dot, start + dot + 1),
                None => head[start..].contains('/').then_some((head.len(), head.len()))?,
            },
        };
        let method_end = memchr(b':', &head.as_bytes()[method_start..])
            .map_or(head.len(), |at| method_start + at);
        let start = start + usize::from(has_descriptor_prefix(&head[start..], class_end - start));
        let (package, class) = split_class(&name[..class_end], start);
        (!class.is_empty()).then_some(Self { package, class, method: method_start..method_end })
    }

    /// Splits a name that may be in any language, if it is most likely Java.
    pub fn recognise(name: &str) -> Option<Self> {
        let parts = Self::split(name)?;
        let (package, class) = (&name[parts.package.clone()], &name[parts.class.clone()]);
        let method = &name[parts.method.clone()];
        let is_path = |text: &str| {
            text.chars()
                .all(|c| c.is_alphanumeric() || matches!(c, '_' | '$' | '.' | '/' | '+' | '-'))
        };
        if !is_path(package) || !is_path(class) || !is_path(method.trim_matches(['<', '>'])) {
            return None;
        }
        match parts.method.start - parts.class.end {
            0 => return None,
            1 => {}
            _ => return Some(parts),
        }
        // Go's `net/http.Header.get` mixes separators, and its closures are `func1`.
        let is_go = package.contains('/') && !name[parts.package.end..].starts_with('/')
            || GO_PACKAGES.contains(&package)
            || is_go_closure(method);
        let is_file = super::module::is_script_extension(method) || method == "so";
        let has_java_case = if package.is_empty() {
            // This has to be told from the part of a C function, as in `PyEval_Call.cold`.
            class.starts_with(char::is_uppercase)
                && !class.contains('_')
                && method != "cold"
                && method.starts_with(|c: char| c.is_lowercase() || c == '<')
        } else {
            package.starts_with(char::is_lowercase)
                && (class.starts_with(char::is_uppercase) || class.contains('$'))
                && (package.contains(['.', '/']) || !method.starts_with(char::is_uppercase))
        };
        (has_java_case && !is_go && !is_file).then_some(parts)
    }
}

/// Where a name starts if `void` or `java.util.List[]` comes before it.
fn after_return_type(head: &str) -> usize {
    let Some(space) = memchr(b' ', head.as_bytes()) else { return 0 };
    let (first, rest) = (head[..space].trim_end_matches("[]"), &head[space + 1..]);
    let is_type =
        !first.contains([':', ';', '<', '[']) && !rest.contains(' ') && rest.contains('.');
    if is_type { head.len() - rest.len() } else { 0 }
}

/// The separator that follows a class descriptor, with its `;` or the `:` that folding made of it.
fn descriptor_end(head: &str) -> Option<Range<usize>> {
    let at = memchr2(b';', b':', head.as_bytes())?;
    let after = &head[at + 1..];
    if after.starts_with(':') && !after.starts_with("::") && head[..at].contains('/') {
        return Some(at..at + 2);
    }
    let separator = ["::", "."].into_iter().find(|separator| after.starts_with(separator))?;
    Some(at..at + 1 + separator.len())
}

fn has_descriptor_prefix(name: &str, class_end: usize) -> bool {
    let (class, separator) = name.split_at(class_end);
    let Some(rest) = class.strip_prefix('L') else { return false };
    let is_descriptor = !separator.starts_with('.');
    // Once tidied, `Lexer;::next` has no prefix, while `LLexer;::next` and `Ljava/io/File;` do.
    is_descriptor && (rest.contains('/') || rest.starts_with(char::is_uppercase))
}

/// Splits `name[start..]`, a class with its package. The numbers that follow the name of a
/// generated class, as in `Cart$$Lambda$7/0x0008.1234`, stay with the class.
pub fn split_class(name: &str, start: usize) -> (Range<usize>, Range<usize>) {
    let mut separators = memrchr2_iter(b'.', b'/', &name.as_bytes()[start..]).map(|at| start + at);
    let is_in_number = |at: usize| {
        // A stripped address is spelt `0x...`.
        name[at + 1..].starts_with(|c: char| c.is_ascii_digit())
            || ["0x", "0x.", "0x.."].iter().any(|start| name[..at].ends_with(start))
    };
    match separators.find(|&at| !is_in_number(at)) {
        Some(at) => (start..at, at + 1..name.len()),
        None => (start..start, start..name.len()),
    }
}

/// One of perf's Java spellings without its `L`, return type and signature.
pub fn without_signature(symbol: &str) -> Option<&str> {
    let head = symbol.split('(').next().unwrap_or(symbol);
    // A name that was cut short has lost its `;`, but not the slashes of its package.
    let is_descriptor = |name: &str| {
        let after_word =
            name.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_' || c == '$');
        after_word.starts_with(['/', ';'])
    };
    if let Some(name) = head.strip_prefix('L').filter(|name| is_descriptor(name)) {
        return Some(name);
    }
    let name = &head[after_return_type(head)..];
    (head.len() < symbol.len() && name.len() < head.len() && !name.contains(':')).then_some(name)
}

/// The spelling `java.util.List.size`, followed by whatever followed the method.
pub fn dotted<'a>(name: &'a str, parts: &Method) -> Cow<'a, str> {
    let path = &name[parts.package.start..parts.class.start];
    if !path.contains('/') && parts.method.start == parts.class.end + 1 {
        return name[parts.package.start..].into();
    }
    let class = &name[parts.class.clone()];
    let dot = if parts.method.start > parts.class.end { "." } else { "" };
    [&path.replace('/', "."), class, dot, &name[parts.method.start..]].concat().into()
}

/// The class of a method, with its package and with dots.
pub fn dotted_class(name: &str, parts: &Method) -> String {
    name[parts.package.start..parts.class.start].replace('/', ".") + &name[parts.class.clone()]
}

/// The package of a method, with dots, unless that is stated. It is empty for the default package.
pub fn package<'a>(name: &'a str, stated: Option<&'a str>) -> Option<Cow<'a, str>> {
    let package = stated.or_else(|| Some(&name[Method::split(name)?.package]))?;
    Some(if package.contains('/') { package.replace('/', ".").into() } else { package.into() })
}

/// The path of a function's source file. A Java method has at most a file's name, and its package gives
/// the folders.
pub fn source_path<'a>(name: &str, kind: FrameKind, file: Option<&'a str>) -> Option<Cow<'a, str>> {
    let is_bare = file.is_none_or(|file| !file.contains(['/', '\\']));
    let Some(method) = Method::split(name).filter(|_| kind.is_java() && is_bare) else {
        return file.map(Cow::Borrowed);
    };
    let folders = name[method.package.start..method.class.start].replace('.', "/");
    let outer_class = name[method.class].split('$').next().unwrap_or_default();
    Some(
        file.map_or_else(
            || format!("{folders}{outer_class}.java"),
            |file| format!("{folders}{file}"),
        )
        .into(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_names_the_same_method() {
        for name in [
            "java.util.List.size",
            "int java.util.List.size",
            "Ljava/util/List;::size",
            "java/util/List;.size",
            "java/util/List:::size",
            "Ljava/util/List:.size",
            "java/util/List.size",
        ] {
            let parts = Method::recognise(name).expect(name);
            assert_eq!(dotted(name, &parts), "java.util.List.size");
        }
    }

    #[test]
    fn a_generated_class_keeps_its_numbers() {
        let name = "shop.Cart$$Lambda$7/0x0008.1234.apply";
        let parts = Method::recognise(name).unwrap();
        assert_eq!(&name[parts.package], "shop");
        assert_eq!(&name[parts.class], "Cart$$Lambda$7/0x0008.1234");
    }

    #[test]
    fn other_languages_are_not_taken_for_java() {
        for name in [
            "runtime.mallocgc",
            "main.Server.run",
            "net/http.Header.get",
            "time.Time.Add",
            "bytes.Buffer.grow",
            "cart.Total.func1",
            "inflate.part.0",
            "PyEval_Call.cold",
            "Grid::at",
            "ui/Button.js",
            "draw (ui/Button.py:12)",
        ] {
            assert_eq!(Method::recognise(name), None, "{name}");
        }
    }
}
