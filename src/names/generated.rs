//! The parts of a name that a runtime makes up afresh in each run.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::java::Method;
use super::java_type;
use crate::model::FrameKind;

static ADDRESS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("0x[0-9a-fA-F]+").expect("the pattern is valid"));

/// `name` with `0x...` for each hexadecimal number, as difffolded.pl spells it.
pub fn without_addresses(name: &str) -> Cow<'_, str> {
    if name.contains("0x") { ADDRESS.replace_all(name, "0x...") } else { name.into() }
}

/// `name` without the serial number of a generated class, or V8's mark for a tier of compilation.
pub fn without_serials(name: &str, kind: FrameKind) -> Cow<'_, str> {
    match kind {
        FrameKind::Script => match name.split_once(':') {
            Some((prefix, rest)) if rest.starts_with(['~', '^', '+', '*']) => {
                format!("{prefix}:{}", &rest[1..]).into()
            }
            _ => name.into(),
        },
        _ if !name.contains('$') && !name.contains("Accessor") => name.into(),
        FrameKind::AllocationType => {
            let (element, brackets) = java_type::split_array(name);
            let (_, class) = super::java::split_class(element, 0);
            [&name[..class.start], java_type::without_serial(&name[class]), brackets]
                .concat()
                .into()
        }
        _ => Method::split(name).map_or(name.into(), |Method { class, .. }| {
            let stem = java_type::without_serial(&name[class.clone()]);
            [&name[..class.start], stem, &name[class.end..]].concat().into()
        }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use FrameKind::*;

    #[test]
    fn only_what_differs_from_run_to_run_goes() {
        for (name, kind, expected) in [
            ("shop.Cart$$Lambda$152/0x00007fa280114c90.run", Java, "shop.Cart$$Lambda.run"),
            ("shop/Cart$$Lambda$7.1344199921.run", Java, "shop/Cart$$Lambda.run"),
            ("shop/Cart$$Lambda$7/1344199921;::run", Java, "shop/Cart$$Lambda;::run"),
            (
                "sun.reflect.GeneratedMethodAccessor12.invoke",
                Java,
                "sun.reflect.GeneratedMethodAccessor.invoke",
            ),
            ("shop.Cart$$Lambda$9/0x0008[]", AllocationType, "shop.Cart$$Lambda[]"),
            ("JS:*draw ui.js:3", Script, "JS:draw ui.js:3"),
            ("shop.Cart.lambda$total$0", Java, "shop.Cart.lambda$total$0"),
            ("shop.Cart$1.run", Java, "shop.Cart$1.run"),
        ] {
            assert_eq!(without_serials(name, kind), expected);
        }
    }
}
