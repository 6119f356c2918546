use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::Shortening;
use crate::model::FrameKind;
use crate::names::{kind_from_name, tidy};

fn steps_as(name: &str, kind: FrameKind) -> Vec<String> {
    let shortening = Shortening::of(name, kind);
    let mut steps: Vec<_> =
        (0..Shortening::STEPS).map(|step| shortening.step(name, step)).collect();
    steps.dedup();
    steps
}

#[track_caller]
fn assert_shortens(name: &str, expected: &[&str]) {
    let steps = steps_as(name, kind_from_name(name));
    assert_eq!(steps[0], name);
    assert_eq!(steps[1..], *expected);
}

#[test]
fn java() {
    assert_eq!(
        steps_as("Lorg/shop/Cart$Line;::total(I)J", FrameKind::Java),
        [
            "org.shop.Cart$Line.total(I)J",
            "org.shop.Cart$Line.total",
            "o.s.Cart$Line.total",
            "Cart$Line.total",
            "Line.total",
            "total"
        ]
    );
    assert_shortens("org.shop.Cart.total:12", &["o.s.Cart.total:12", "Cart.total:12", "total:12"]);
    assert_shortens("org.shop.Cart.<init>", &["o.s.Cart.<init>", "Cart.<init>", "Cart"]);
    assert_shortens(
        "shop.Cart$$Lambda/0x0008.run",
        &["shop.Cart$$Lambda.run", "s.Cart$$Lambda.run", "Cart$$Lambda.run", "run"],
    );
    assert_eq!(
        steps_as("java.lang.String[]", FrameKind::AllocationType),
        ["java.lang.String[]", "j.l.String[]", "String[]"]
    );
}

#[test]
fn built_in_functions_of_python() {
    let steps = |name| steps_as(name, FrameKind::Script).split_off(1);
    assert_eq!(steps("<built-in method builtins.exec>"), ["builtins.exec", "exec"]);
    assert_eq!(steps("<method 'sort' of 'list' objects>"), ["sort"]);
}

#[test]
fn c_and_cpp() {
    assert_shortens(
        "Node* geo::(anonymous namespace)::Tree<int, std::less<int> >::find(int) const",
        &["geo::Tree::find", "g::Tree::find", "Tree::find", "find"],
    );
    assert_shortens("Grid::operator<<(int)", &["Grid::operator<<", "operator<<"]);
    assert_shortens("geo::Hash::operator()", &["Hash::operator()"]);
    assert_shortens("inflate.part.0", &["inflate"]);
    assert_shortens("libc.so.1`memcpy", &["memcpy"]);
    assert_shortens("[libz.so.1]", &[]);
    assert_shortens("libz.so.1", &[]);
    assert_shortens("vtable stub", &[]);
    assert_shortens("void sort<int>(int*, int)", &["sort"]);
    assert_shortens("Grid::operator std::string", &["operator std::string"]);
    assert_shortens("-[View draw:]", &["draw:"]);
}

#[test]
fn rust() {
    assert_shortens(
        "<&mut geo::Grid<u8> as core::fmt::Debug>::fmt",
        &["geo::Grid::fmt", "g::Grid::fmt", "Grid::fmt", "fmt"],
    );
    assert_shortens(
        "core::ptr::drop_in_place::<alloc::vec::Vec<geo::Grid>>",
        &["drop_in_place<Vec<geo::Grid>>", "drop_in_place<Vec>", "drop<Vec>"],
    );
    assert_shortens(
        "<geo::grid::Grid<u8> as core::fmt::Debug>::fmt",
        &["geo::grid::Grid::fmt", "g::g::Grid::fmt", "Grid::fmt", "fmt"],
    );
    assert_shortens(
        "geo::grid::fill::<u8>::{closure#0}",
        &[
            "geo::grid::fill::{closure#0}",
            "g::grid::fill::{closure#0}",
            "grid::fill::{closure#0}",
            "fill::{closure#0}",
        ],
    );
}

#[test]
fn go() {
    assert_shortens("main.solve", &["solve"]);
    assert_shortens("runtime.goexit.abi0", &["runtime.goexit", "goexit"]);
    assert_shortens("main.run.deferwrap1", &["run.deferwrap1"]);
    assert_shortens("slices.Sort[go.shape.struct { a int }]", &["slices.Sort", "Sort"]);
    assert_shortens(
        "example.org/shop/cart.(*Cart).Total.func1",
        &[
            "e/s/cart.(*Cart).Total.func1",
            "cart.(*Cart).Total.func1",
            "(*Cart).Total.func1",
            "Total.func1",
        ],
    );
}

#[test]
fn python_and_javascript() {
    assert_shortens("JS:*get size node:internal/x:1:1", &["get size x:1:1", "get size"]);
    assert_shortens("JS:*get /srv/ui.js:1:1", &["get ui.js:1:1", "get"]);
    assert_shortens(
        "JS:~M._ext..js node:loader:1:1",
        &["M._ext..js node:loader:1:1", "M._ext..js", "_ext..js"],
    );
    assert_shortens(
        "py::load:<frozen importlib._bootstrap>",
        &["load:<frozen importlib._bootstrap>", "load"],
    );
    assert_shortens("Pen.draw (srv/ui.py:3)", &["Pen.draw (ui.py:3)", "Pen.draw", "draw"]);
    assert_shortens("py::draw:/srv/ui.py", &["draw:ui.py", "draw"]);
    assert_shortens("/srv/ui.py:draw:3", &["ui.py:draw:3", "draw:3"]);
    assert_shortens("JS:*draw /srv/ui.js:3:9", &["draw ui.js:3:9", "draw"]);
    assert_shortens("JS:~ /srv/ui.js:3:9", &["ui.js:3:9"]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4000, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_name_only_gets_shorter(name in r"(::|[:;./$ ()<>\[\]{}`@é界La1]| as |\.js|operator|JS:|->|get |-\[|core::ptr::drop_in_place<){0,14}") {
        use FrameKind::*;
        prop_assert!(tidy(&name).len() <= name.len());
        for kind in [kind_from_name(&name), Java, Inlined, Cpp, Script, AllocationType] {
            let steps = steps_as(&name, kind);
            prop_assert!(steps.is_sorted_by(|longer, shorter| longer.len() > shorter.len()));
        }
    }
}

#[test]
fn a_trait_object_is_known_by_its_first_trait() {
    assert_shortens(
        "<&dyn ops::Fn<(), Output = i32> + marker::Sync as ops::FnOnce<()>>::call_once",
        &["ops::Fn::call_once", "o::Fn::call_once", "Fn::call_once", "call_once"],
    );
}

#[test]
fn dotnet_elixir_php_and_escapes() {
    assert_shortens(
        "System.Private.CoreLib!System.Collections.Dictionary`2[System.Int32,System.__Canon].Find(!0)",
        &["System.Collections.Dictionary.Find", "S.C.Dictionary.Find", "Dictionary.Find", "Find"],
    );
    assert_shortens(
        "instance void [Shop] Shop.Cart`1[System.__Canon]::.ctor(int32)",
        &["Shop.Cart::.ctor", "S.Cart::.ctor", "Cart::.ctor", ".ctor"],
    );
    assert_shortens(
        "$'Elixir.Shop.Cart':total/1",
        &["Shop.Cart:total", "S.Cart:total", "Cart:total", "total"],
    );
    assert_shortens(r"App\Shop\Cart->total", &[r"A\S\Cart->total", "Cart->total", "total"]);
    assert_shortens("<frozen importlib._bootstrap>:_load:11", &["_load:11"]);
    assert_eq!(
        steps_as("gopkg.in/yaml%2ev3.Marshal", FrameKind::Native)[0],
        "gopkg.in/yaml.v3.Marshal"
    );
}
