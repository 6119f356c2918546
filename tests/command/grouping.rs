//! `--by`, and the other changes to names, which work on any format.

use std::fs;

use crate::run::{folded, frame, frames, piped};

/// One sample without a call chain for each `SYMBOL (MODULE)`.
fn samples(frames: &[&str]) -> String {
    frames
        .iter()
        .map(|frame| {
            format!("            app2  4100   812.000100: cycles:            401a10 {frame}\n")
        })
        .collect()
}

#[test]
fn the_package_view_splits_the_innermost_frame() {
    for (frame, expected) in [
        ("Lshop/log4j/Cart$Line;::total+0x27 (/tmp/perf-1.map)", "shop;log4j;Cart$Line;total"),
        ("Lshop/Cart;.total(I)J (/tmp/perf-1.map)", "shop;Cart;total"),
        ("long shop.Cart$$Lambda$15/0x0008.get(int) (/tmp/perf-1.map)", "shop;Cart$$Lambda;get"),
        ("Interpreter (/tmp/perf-1.map)", "[jit];Interpreter"),
        ("LinearScan::walk<a::B> (/jdk/libjvm.so)", "libjvm.so;LinearScan;walk<a::B>"),
        ("example.org/shop/cart.(*Cart).Total (/bin/shop)", "example.org/shop/cart;(*Cart).Total"),
        ("[unknown] (/lib/libz.so)", "libz.so;[unknown]"),
    ] {
        assert_eq!(
            folded(samples(&[frame]), &["--by=package"]).clean_text(),
            format!("app2;{expected} 1\n")
        );
    }
    assert_eq!(
        folded("main;a.b.Cart.total 2\nb;a/b/Cart.total_[i] 1\n", &["--by=package"]).clean_text(),
        "a;b;Cart;total 3\n"
    );
    assert!(
        folded("", &["golden/notes.art-alloc", "--by=package"])
            .clean_text()
            .ends_with("java;lang;Object[] 2\njava;lang;String 5\n")
    );
}

#[test]
fn idle_samples_are_counted_but_not_drawn() {
    let idle = ["intel_idle+0x8 ([kernel.kallsyms])", "native_safe_halt ([kernel.kallsyms])"];
    let input = samples(&[idle[0], idle[1], "do_idle (/bin/game)"]);
    assert_eq!(folded(&input, &["--by=package"]).clean_text(), "app2;game;do_idle 1\n");
    assert!(
        piped(&input, &["--by=package"])
            .text()
            .contains("1 sample (cycles) · 33.33% of the profile · 2 samples idle, left out")
    );
    folded(samples(&idle), &["--by=package"]).assert_fails(1, "every sample is idle");
}

#[test]
fn a_package_keeps_its_colour_however_it_is_shown() {
    let stacks = "org.shop.Cart.total 1\n";
    let fill = |flag, name| frame(&frames(piped(stacks, &[flag]).clean_text()), name).fill.clone();
    let usual = fill("--by=function", "org.shop.Cart.total");
    assert_eq!(fill("--by=package", "total"), usual);
    assert_eq!(fill("--shorten-packages", "o.s.Cart.total"), usual);
}

#[test]
fn by_module_joins_the_calls_within_one() {
    let outcome = folded("", &["golden/native.perf", "--by=module", "--root=none"]);
    let expected = "[unknown];[jit] 2000000\nlibc.so.6;tiler 6000000\nlibc.so.6;tiler;libc.so.6;[kernel.kallsyms];[ext4];[kernel.kallsyms] 4000000\n\
                    libc.so.6;tiler;libz.so.1 3000000\n";
    assert_eq!(outcome.clean_text(), expected);
}

#[test]
fn by_line_needs_lines() {
    let input = samples(&["fill (/bin/app)\n  fill.c:7", "fill (/bin/app)\n  fill.c:9"]);
    assert_eq!(folded(&input, &["--by=line"]).clean_text(), "app2;fill:7 1\napp2;fill:9 1\n");
    folded("a;b 1\n", &["--by=line"]).assert_warns("no source lines");
}

#[test]
fn masking_digits_merges_numbered_names_but_not_roots() {
    assert_eq!(
        folded(samples(&["job1 (/bin/app)", "job2 (/bin/app)"]), &["--mask-digits"]).clean_text(),
        "app2;jobX 2\n"
    );
}

const MAPPING: &str = "# compiler: R8
shop.Cart -> a.b:
    int size -> a
    1:3:long total(int):40:42 -> a
    4:4:long shop.Line.price():7:7 -> a
    4:4:long total(int):45 -> a
    5:6:void add(shop.Line):60:61 -> a
    void clear() -> c
    void drop(int) -> d
    void keep(long) -> d
shop.Line -> a.c:
";

#[test]
fn a_proguard_mapping_restores_names() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mapping.txt");
    fs::write(&path, format!("\u{FEFF}{}", MAPPING.replace('\n', "\r\n"))).unwrap();
    let flag = format!("--proguard-mapping={}", path.display());

    // By line, with the call that was inlined there.
    let dump = "\"main\" #1\n   java.lang.Thread.State: RUNNABLE\n\tat a.b.d(SourceFile:9)\n\tat a.b.a(SourceFile:4)\n\tat a.b.a(SourceFile:6)\n";
    let expected = "main;shop.Cart.add:61;shop.Cart.total:45;shop.Line.price:7;shop.Cart.d:9 1\n";
    assert_eq!(folded(dump, &[&flag, "--by=line"]).clean_text(), expected);

    // By descriptor, and the allocated type too.
    let trace = "+0,jthread[main], jclass[[La/c; file: x], size[8, hex: 0x8]\n+1,La/b;::a(La/c;)V\n+2,La/b;::d(J)V\n=3,0;1;2\n3\n";
    assert_eq!(
        folded(trace, &[&flag]).clean_text(),
        "shop.Cart.add;shop.Cart.keep;shop.Line[] 1\n"
    );

    // By name alone, where that is enough.
    assert_eq!(
        folded("a.b.c;a/b.a;x.Y.z 1\n", &[&flag]).clean_text(),
        "shop.Cart.clear;shop.Cart.a;x.Y.z 1\n"
    );

    folded("x.Y.z 1\n", &[&flag]).assert_warns("names no class of this profile");
    folded("a;b 1\n", &["--proguard-mapping=Cargo.toml"])
        .assert_fails(1, "Cargo.toml: this is no ProGuard mapping");
}

#[test]
fn from_starts_at_the_outermost_match_and_says_what_is_left() {
    let stacks = "a;run;b;run;c 1\nx;run 2\ny 1\n";
    assert_eq!(folded(stacks, &["--from=^run"]).clean_text(), "run 2\nrun;b;run;c 1\n");
    assert!(piped(stacks, &["--from=^run"]).text().contains("3 samples · 75% of the profile"));
    folded(stacks, &["--from=walk"]).assert_fails(1, "no frame matches --from walk");
}
