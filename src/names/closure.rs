//! The function that defines a closure, where the closure's name tells.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::Located;
use super::java::{self, Method};
use crate::model::FrameKind;

/// Which function a frame's time counts for.
pub enum Definer<'a> {
    Named(Cow<'a, str>),
    /// It has no name, so it counts for its nearest caller in the same file.
    Anonymous,
    /// It is generated, and only passes a call on.
    Adapter,
}

/// What starts the name of a closure within that of its function, in Rust, Go, C++ and Python.
static MARK: LazyLock<Regex> = LazyLock::new(|| {
    let marks = r"::\{\{closure\}\}|::\{(?:closure|async_block|async_fn)[#_}]|\.(?:func|gowrap|deferwrap)[0-9]|-range[0-9]|(?:\(\))?::(?:\{lambda|\$_[0-9]|'lambda)|\.<locals>\.<";
    Regex::new(marks).expect("the pattern is valid")
});

pub fn definer(name: &str, kind: FrameKind) -> Definer<'_> {
    if let Some(parts) = Method::split(name).filter(|_| kind.is_java()) {
        if name.contains("$$Lambda") {
            return Definer::Adapter;
        }
        // HPROF has a name for each line.
        let (bare, line) = name.split_at(parts.method.end);
        let dotted = java::dotted(if line.starts_with(':') { bare } else { name }, &parts);
        let outer = dotted.rsplit_once(".lambda$").and_then(|(class, rest)| {
            Some(format!(
                "{class}.{}",
                rest.split('$').next().filter(|it| !["", "null"].contains(it))?
            ))
        });
        return Definer::Named(outer.map_or(dotted, Cow::Owned));
    }
    let unnamed = [
        "(anonymous",
        "<lambda>",
        "<listcomp>",
        "<dictcomp>",
        "<setcomp>",
        "<genexpr>",
        "{closure",
        // Debug information has no more of the name of a C++ lambda that was inlined.
        "operator()",
    ];
    if unnamed.iter().any(|start| name.starts_with(start)) {
        return Definer::Anonymous;
    }
    // Folded stacks of a script have a name for each line that was running.
    let located = (kind == FrameKind::Script).then(|| Located::of(name)).flatten();
    match located.filter(|it| it.start.is_none()) {
        Some(it) => Definer::Named(format!("{} ({})", outer_function(it.function), it.file).into()),
        None => Definer::Named(outer_function(name).into()),
    }
}

fn outer_function(name: &str) -> &str {
    let name = method_of_block(name).unwrap_or(name);
    let may_be_closure =
        name.contains(['{', '$', '\'', '<']) || name.ends_with(|c: char| c.is_ascii_digit());
    let mark = may_be_closure.then(|| MARK.find_iter(name).find(|it| it.start() > 0)).flatten();
    mark.map_or(name, |it| &name[..it.start()])
}

/// `total` for Ruby's `block in total` and `block (2 levels) in total`.
fn method_of_block(name: &str) -> Option<&str> {
    let (levels, method) = name.strip_prefix("block ")?.split_once("in ")?;
    (!method.is_empty() && (levels.is_empty() || levels.ends_with(" levels) "))).then_some(method)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_closure_counts_for_its_function() {
        for (name, kind, expected) in [
            ("shop::render::{{closure}}::{{closure}}", FrameKind::Cpp, "shop::render"),
            ("shop::render::{closure#0}", FrameKind::Cpp, "shop::render"),
            ("main.serve.func1.2", FrameKind::Native, "main.serve"),
            ("route::{lambda#1}::operator()", FrameKind::Cpp, "route"),
            ("block (2 levels) in total", FrameKind::Script, "total"),
            ("shop/Cart.lambda$total$0", FrameKind::Java, "shop.Cart.total"),
            ("rank (cl.py:3)", FrameKind::Script, "rank (cl.py)"),
            ("rank.<locals>.<genexpr> (cl.py:5)", FrameKind::Script, "rank (cl.py)"),
            ("shop.Cart.total:12", FrameKind::Java, "shop.Cart.total"),
            ("sha256", FrameKind::Native, "sha256"),
        ] {
            assert!(matches!(definer(name, kind), Definer::Named(it) if it == expected), "{name}");
        }
    }
}
