//! Reducing a symbol to the name of its function.

use std::borrow::Cow;

use super::{brackets, demangle, java};

/// Demangles a symbol and drops its argument list, so that overloads share a frame.
pub fn tidy(symbol: &str) -> Cow<'_, str> {
    if symbol.starts_with("RegExp:") {
        return symbol.into();
    }
    if let Some(name) = java::without_signature(symbol) {
        return name.into();
    }
    match demangle::demangle(symbol) {
        Some(name) => without_arguments(&name).to_owned().into(),
        None => without_arguments(symbol).into(),
    }
}

/// The same, unless names are to stay as the recording has them.
pub fn tidy_unless(is_raw: bool, symbol: &str) -> Cow<'_, str> {
    if is_raw { symbol.into() } else { tidy(symbol) }
}

/// A symbol without the ` (.llvm.123)` that link-time optimisation gives a local one.
pub fn without_llvm_suffix(symbol: &str) -> &str {
    symbol.split_once(" (.llvm.").map_or(symbol, |(name, _)| name)
}

/// Cuts a C++ name at its own argument list. Parentheses further left belong to the name:
/// `(anonymous namespace)::f`, `load()::{lambda()#1}`, Go's `(*T).Method`.
fn without_arguments(name: &str) -> &str {
    if !name.contains('(') {
        return name;
    }
    let last = brackets::groups(name).filter(|group| name[group.start..].starts_with('(')).last();
    let Some(arguments) = last else { return name };
    let (before, after) = (&name[..arguments.start], &name[arguments.end..]);
    let qualifiers = after.split(" [clone ").next().unwrap_or(after);
    let only_qualifiers = (qualifiers.split_whitespace())
        .all(|word| matches!(word, "const" | "volatile" | "noexcept" | "&" | "&&"));
    let follows_a_name = !before.is_empty() && !before.ends_with([' ', '.', ':']);
    if only_qualifiers && follows_a_name { before } else { name }
}

#[cfg(test)]
mod tests {
    use super::tidy;

    #[test]
    fn arguments_go_and_the_name_stays() {
        for (symbol, expected) in [
            ("Grid::at(int, int) const &", "Grid::at"),
            ("Grid::fill(int) [clone .part.3]", "Grid::fill"),
            ("Grid::operator()(int)", "Grid::operator()"),
            ("Grid::operator<(Grid const&)", "Grid::operator<"),
            ("Grid::operator->()", "Grid::operator->"),
            ("cooperator<int>(int)", "cooperator<int>"),
            ("run()::{lambda(int)#2}::operator()(int) const", "run()::{lambda(int)#2}::operator()"),
            ("(anonymous namespace)::seed(long)", "(anonymous namespace)::seed"),
            ("Grid::cut(std::vector<in", "Grid::cut"),
            ("_ZN4Grid2atEii", "Grid::at"),
            ("_ZN4Grid2atEii$0123456789abcdef0123456789abcdef", "Grid::at"),
            ("_ZThn8_N4Grid2atEii", "non-virtual thunk to Grid::at"),
            ("_ZN4Grid2atEii@plt", "Grid::at@plt"),
            ("_ZN4grid4fill17h0123456789abcdefE", "grid::fill"),
            ("_RNvCs1234_4grid4fill", "grid::fill"),
            ("grid::fill::{{closure}}::h0123456789abcdef", "grid::fill::{{closure}}"),
            ("_$LT$a..B$u20$as$u20$c..D$GT$::f::h0123456789abcdef", "<a::B as c::D>::f"),
            ("Lshop/Cart;::total(I)J", "shop/Cart;::total"),
            ("Lshop/CartWithALongNa", "shop/CartWithALongNa"),
            ("long[] shop.Cart.totals(int, shop.Item)", "shop.Cart.totals"),
        ] {
            assert_eq!(tidy(symbol), expected);
        }
    }

    #[test]
    fn other_parentheses_stay() {
        for name in [
            "f",
            "LinearScan::allocate",
            "LazyCompile:draw /srv/a;b.js:3",
            "Grid::operator()",
            "StubRoutines (final)",
            "shop/cart.(*Cart).Total",
            "RegExp:^(a|b)",
            "<fn(u8) -> u8 as core::ops::Fn<(u8,)>>::call",
            "JS:*draw /srv/app (old)/ui.js:3:9",
        ] {
            assert_eq!(tidy(name), name);
        }
    }
}
