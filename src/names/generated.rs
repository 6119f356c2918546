//! The parts of a name that a runtime makes up afresh in each run.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::java::Method;
use super::java_type;
use crate::model::FrameKind;

static ADDRESS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("0x[0-9a-fA-F]+").expect("the pattern is valid"));

static PROXY_MODULE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new("^(L?(?:jdk|com.sun.proxy.jdk).proxy)[0-9]+([./])$").expect("the pattern is valid")
});

/// `name` with `0x...` for each hexadecimal number, as difffolded.pl spells it.
pub fn without_addresses(name: &str) -> Cow<'_, str> {
    if name.contains("0x") { ADDRESS.replace_all(name, "0x...") } else { name.into() }
}

/// `name` without the mark that V8 or .NET give it for a tier of compilation, if it has one.
pub fn without_tier(name: &str, kind: FrameKind) -> Option<String> {
    if kind == FrameKind::Script {
        let (prefix, rest) = name.split_once(':')?;
        let is_function =
            matches!(prefix, "JS" | "LazyCompile" | "Function" | "InterpretedFunction");
        let bare = rest.strip_prefix(['~', '^', '+', '*']);
        return Some(format!(
            "{}:{}",
            if is_function { "JS" } else { prefix },
            bare.or(is_function.then_some(rest))?
        ));
    }
    let (method, tier) = name.strip_suffix(']')?.rsplit_once(")[")?;
    let is_tier =
        ["Tier", "Jit", "JIT", "Optimized", "ReadyToRun"].iter().any(|word| tier.contains(word));
    is_tier.then(|| format!("{method})"))
}

/// What stands before and after the id in py-spy's `process 41:"python"` and `thread (42): main`.
pub fn split_runner(name: &str) -> Option<(&str, &str)> {
    let (word, id, rest) = match name.strip_prefix("process ") {
        Some(rest) => ("process", &rest[..rest.find(":\"")?], &rest[rest.find(":\"")?..]),
        None => name.strip_prefix("thread (")?.split_once(')').map(|it| ("thread", it.0, it.1))?,
    };
    let digits = id.strip_prefix("0x").unwrap_or(id);
    (!digits.is_empty() && digits.bytes().all(|it| it.is_ascii_hexdigit())).then_some((word, rest))
}

/// `name` without the serial number of a generated class, or the id of a process or a thread.
pub fn without_serials(name: &str, kind: FrameKind) -> Cow<'_, str> {
    let may_be_hidden =
        || (kind.is_java() || kind == FrameKind::AllocationType) && name.contains("0x");
    match kind {
        FrameKind::Script => name.into(),
        FrameKind::Thread => {
            split_runner(name).map_or(name.into(), |it| [it.0, it.1].concat().into())
        }
        _ if !name.contains('$') && !name.contains("Accessor") && !may_be_hidden() => name.into(),
        FrameKind::AllocationType => {
            let (element, brackets) = java_type::split_array(name);
            let (_, class) = super::java::split_class(element, 0);
            [&name[..class.start], java_type::without_serial(&name[class]), brackets]
                .concat()
                .into()
        }
        _ => Method::split(name).map_or(name.into(), |Method { class, method, .. }| {
            let stem = java_type::without_serial(&name[class.clone()]);
            // Each class loader's proxies have a module of their own, such as `jdk.proxy2`.
            let package = PROXY_MODULE.replace(&name[..class.start], "$1$2");
            let member = java_type::method_without_serial(&name[method.clone()]);
            [&package, stem, &name[class.end..method.start], &member, &name[method.end..]]
                .concat()
                .into()
        }),
    }
}

/// The name that the threads of one pool share: `pool-1-thread` for `pool-1-thread-12`.
pub fn pool_of(thread: &str) -> String {
    let bare = thread.trim_end_matches(|c: char| c.is_ascii_digit());
    let pool = bare.trim_end_matches(['-', '_', '#', ' ', ':', '/', '.']);
    if bare.len() == thread.len() || pool.is_empty() { thread } else { pool }.to_owned()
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
            ("shop.Cart.lambda$total$0", Java, "shop.Cart.lambda$total$0"),
            ("jdk.proxy2.$Proxy41.total", Java, "jdk.proxy.$Proxy.total"),
            ("process 41:\"python\"", Thread, "process:\"python\""),
            ("thread (0x7F0A): main", Thread, "thread: main"),
            ("Rule+0x00007fc8c0007400.1790421142.run", Java, "Rule.run"),
            ("Cart$$Lambda$8+0x....1344.run", Java, "Cart$$Lambda.run"),
            ("shop.Rule/0x0008", AllocationType, "shop.Rule"),
            ("inflate+0x10.cold", Native, "inflate+0x10.cold"),
            ("shop.Cart.sum$accessor$AbC3dE9f:12", Java, "shop.Cart.sum$accessor:12"),
            ("a.B.f$original$AbC3dE9f$accessor$ZyXwVu12", Java, "a.B.f$original$accessor"),
            ("shop.Cart.lambda$original$0", Java, "shop.Cart.lambda$original$0"),
            ("shop.Cart$1.run", Java, "shop.Cart$1.run"),
        ] {
            assert_eq!(without_serials(name, kind), expected);
        }
        assert_eq!(without_tier("LazyCompile:*draw ui.js:3", Script).unwrap(), "JS:draw ui.js:3");
        assert_eq!(
            without_tier("void [A] A.B::C()[OptimizedTier1]", Jit).unwrap(),
            "void [A] A.B::C()"
        );
        assert_eq!(without_tier("Grid::operator()[abi:cxx11]", Cpp), None);
    }
}
