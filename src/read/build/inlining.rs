//! The chains of inlined Java methods that a perf map can give one address: `outer->inner`.

use crate::model::FrameKind;
use crate::names;

/// The names that `symbol` in the module at `path` stands for, outermost first, with the kind of
/// each that is inlined. Any other name with an arrow, such as `operator->`, stays whole.
pub fn links<'a>(
    symbol: &'a str,
    path: &str,
) -> impl Iterator<Item = (&'a str, Option<FrameKind>)> + use<'a> {
    let is_java = |link| names::kind_from_module(path, &names::tidy(link)) == FrameKind::Java;
    let is_chain = symbol.contains("->") && symbol.split("->").all(is_java);
    let kinds = [None].into_iter().chain(std::iter::repeat(Some(FrameKind::Inlined)));
    symbol.splitn(if is_chain { usize::MAX } else { 1 }, "->").zip(kinds)
}
