//! The options of flamegraph.pl and inferno, one by one.

use std::collections::BTreeSet;
use std::fs;

use crate::run::{Drawn, command, file, frame, frames, piped};

const STACKS: &str = "main;shop/Cart.total_[j];shop/Cart.size_[i] 4\nmain;Grid::at 3\nmain;schedule_[k] 2\nmain;tiny 1\n";

fn svg(args: &[&str]) -> String {
    piped(STACKS, args).clean_text().to_owned()
}

fn drawn(args: &[&str]) -> Vec<Drawn> {
    frames(&svg(args))
}

/// The name of a fill's hue.
fn hue(fill: &str) -> &'static str {
    let [r, g, b] =
        [1, 3, 5].map(|at| f64::from(u8::from_str_radix(&fill[at..at + 2], 16).unwrap()));
    match (3_f64.sqrt() * (g - b)).atan2(2.0 * r - g - b).to_degrees().rem_euclid(360.0) as u32 {
        18..40 => "orange",
        40..70 => "yellow",
        70..165 => "green",
        165..195 => "aqua",
        195..260 => "blue",
        260..330 => "purple",
        _ => "red",
    }
}

#[test]
fn texts_are_drawn_or_stored() {
    let svg = svg(&[
        "--title=T<",
        "--subtitle=S",
        "--notes=a -- b",
        "--countname=bytes",
        "--nametype=Stack:",
    ]);
    for part in [
        ">T&lt;</text>",
        ">S</text>",
        ">a -- b</metadata>",
        "main (10 bytes",
        r#""nameType":"Stack:""#,
    ] {
        assert!(svg.contains(part), "no {part}");
    }
}

#[test]
fn sizes_change_the_frames() {
    assert_eq!(drawn(&["--width=520"])[0].width, 499.5);
    let step = |frames: Vec<Drawn>| frames[0].y - frames[1].y;
    assert_eq!(
        [drawn(&["--height=30"]), drawn(&["--inverted"]), drawn(&["--fontsize=18"])].map(step),
        [30.0, -16.0, 24.0]
    );
    for narrowest in ["--minwidth=120", "--minwidth=11%"] {
        assert!(drawn(&[narrowest]).iter().all(|frame| frame.name != "tiny"));
    }
}

#[test]
fn fonts_change_the_labels() {
    let label = |args| frame(&drawn(args), "schedule").label.clone().unwrap();
    assert_eq!(
        [label(&["--fontwidth=4"]), label(&["--fontsize=70"]), label(&[])],
        ["sch…", "sche…", "schedule"]
    );
    assert!(
        svg(&["--fonttype=Verdana", "--fontsize=9.5"])
            .contains(r#"font-family="Verdana" font-size="9.5""#)
    );
}

#[test]
fn total_and_factor_scale_the_weights() {
    let frames = drawn(&["--total=40", "--factor=2.5"]);
    assert_eq!((frames[1].x, frames[1].width), (10.0, 294.5));
    assert_eq!(
        (&*frames[0].tooltip, &*frames[1].tooltip),
        ("all (100 samples, 100%)", "main (25 samples, 25%; self 0%)")
    );
    piped(STACKS, &["--total=9"]).assert_warns("--total 9 is ignored: it is less than the sum");
}

#[test]
fn direction_and_order_change_the_tree() {
    let names =
        |args| Vec::from_iter(drawn(args).into_iter().skip(1).take(2).map(|frame| frame.name));
    assert_eq!(names(&["--reverse"]), ["Grid::at", "main"]);
    assert_eq!(names(&["--flamechart"]), ["main", "tiny"]);
    assert_eq!(piped("a;b;x;b;c 1\nd 1\n", &["--base=b", "--to=folded"]).text(), "b;c 1\n");
}

#[test]
fn plain_palettes_stay_in_their_families() {
    for (palette, hues) in [
        ("hot", &["red", "orange", "yellow"][..]),
        ("mem", &["green"]),
        ("io", &["blue"]),
        ("wakeup", &["aqua"]),
        ("chain", &["blue"]),
        ("red", &["red"]),
        ("green", &["green"]),
        ("blue", &["blue"]),
        ("aqua", &["aqua"]),
        ("yellow", &["yellow"]),
        ("purple", &["purple"]),
        ("orange", &["orange"]),
    ] {
        let stacks = String::from_iter((0..60).map(|n| format!("f{n} 1\n")));
        let frames = frames(piped(stacks, &["--colors", palette]).text());
        assert!(
            frames[1..].iter().all(|frame| hues.contains(&hue(&frame.fill))),
            "{palette}: {frames:#?}"
        );
        assert!(
            BTreeSet::from_iter(frames.iter().map(|frame| &frame.fill)).len() > 10,
            "{palette}"
        );
    }
}

#[test]
fn palettes_of_languages_go_by_the_name() {
    for (palette, stack, expected) in [
        (
            "java",
            "a/B.c_[j];a/B.d_[i];Grid::at;write;vfs_write_[k]",
            &["green", "aqua", "yellow", "red", "orange"][..],
        ),
        ("js", "draw /ui.js:3;Stub:Call;v8::Run;write", &["green", "aqua", "yellow", "red"]),
        ("perl", "Perl_pp_add;Foo::bar;write", &["green", "yellow", "red"]),
        (
            "python",
            "f (/x/site-packages/a.py);g (/lib/python3/os.py);h (app.py)",
            &["aqua", "yellow", "red"],
        ),
        ("rust", "std::rt::start;shop::run;write", &["orange", "aqua", "yellow"]),
        ("chain", "read;schedule;--;wake;irq", &["blue", "blue", "aqua", "aqua"]),
    ] {
        let frames = frames(piped(format!("{stack} 1\n"), &["-c", palette, "--all-frames"]).text());
        let frames = frames[1..].iter().filter(|frame| frame.name != "--");
        assert_eq!(Vec::from_iter(frames.map(|frame| hue(&frame.fill))), expected, "{palette}");
    }
}

#[test]
fn other_colours_are_as_given() {
    assert!(svg(&["--bgcolors=#fedcba"]).contains(r##"<rect fill="#fedcba" height="100%""##));
    assert!(svg(&["--uicolor=#123456"]).contains(r##"<text fill="#123456" font-size="17""##));
    assert_eq!(
        frame(&drawn(&["--search-color=#00ff00", "--highlight=tiny"]), "tiny").fill,
        "#00ff00"
    );
    assert_eq!(svg(&["--stroke-color=#333333"]).matches(r##" stroke="#333333""##).count(), 7);
    let frames = drawn(&["--colordiffusion"]);
    assert_eq!(["main", "tiny"].map(|name| hue(&frame(&frames, name).fill)), ["red", "orange"]);
}

#[test]
fn only_random_colours_differ_from_run_to_run() {
    assert_ne!(svg(&["--random"]), svg(&["--random"]));
    let without_effect = [
        "--hash",
        "--deterministic",
        "--encoding=UTF-8",
        "--no-sort",
        "--pretty-xml",
        "--truncate-text-right",
        "--negate",
        "--stroke-color=none",
        "-vv",
    ];
    assert!(svg(&without_effect) == svg(&[]));
}

#[test]
fn the_palette_map_is_read_and_extended() {
    let (folder, input) = (tempfile::tempdir().unwrap(), file(STACKS));
    let map = folder.path().join("palette.map");
    let draw = |args: &[&str]| {
        command().current_dir(&folder).arg("--cp").arg(&input).args(args).output().unwrap()
    };
    fs::write(&map, "schedule_[k]->rgb(1,2,3)\r\noperator->->rgb(4,5,6)\r\n").unwrap();
    let first = draw(&["--colors=mem"]).stdout;
    assert_eq!(frame(&frames(str::from_utf8(&first).unwrap()), "schedule").fill, "#010203");
    let text = fs::read_to_string(&map).unwrap();
    assert!(text.contains("\noperator->->rgb(4,5,6)\n") && text.contains("\nmain->rgb("), "{text}");
    assert!(draw(&["--random"]).stdout == first);

    fs::write(&map, "main=red\n").unwrap();
    assert!(
        String::from_utf8(draw(&[]).stderr)
            .unwrap()
            .contains("palette.map:1: expected NAME->rgb(R,G,B)")
    );
    assert_eq!(fs::read_to_string(&map).unwrap(), "main=red\n");
}

#[test]
fn names_get_links_and_attributes() {
    let attributes = file(
        "tiny\thref=https://example.org/?a=\"&b\ttitle=Small\tclass=x\tid=t\tg_extra=stroke=\"red\" opacity='0.5'\ta_extra=rel=\"help\"\n",
    );
    let svg =
        piped("a;tiny 1\nb;tiny 1\n", &["--static", "--nameattr", attributes.to_str().unwrap()]);
    roxmltree::Document::parse(svg.clean_text()).unwrap();
    let link = r#" opacity="0.5" stroke="red"><title>Small</title><a href="https://example.org/?a=&quot;&amp;b" rel="help" target="_top"><rect"#;
    assert_eq!(
        [link, r#"<g class="x" id="t""#].map(|part| svg.text().matches(part).count()),
        [2, 1]
    );
}

#[test]
fn attributes_that_could_run_or_load_something_are_refused() {
    for part in [
        "href=javascript:alert(1)",
        "href= JaVa\u{1}Script:alert(1)",
        "href=data:text/html,x",
        "a_extra=xlink:href=\"javascript:x\"",
        "g_extra=onclick=\"x\"",
        "g_extra=ONLOAD=x",
        "g_extra=a=\"1\"><script",
        "g_extra=style=\"fill:u\\72l(//x)\"",
        "g_extra=filter=\"URL(//x)\"",
    ] {
        let attributes = file(format!("\nmain\t{part}\n"));
        piped(STACKS, &["--nameattr", attributes.to_str().unwrap()]).assert_fails(1, ":2: ");
    }
}

#[test]
fn options_may_be_cut_short_and_in_any_case() {
    let usual = svg(&["--colors=java", "--inverted", "--title", "-inv", "--width=800"]);
    assert!(usual == svg(&["--color=java", "--inv", "-title", "-inv", "-w", "800"]));
    assert!(usual == svg(&["-COLORS", "JAVA", "-Inverted", "--TITLE=-inv", "--wid=800"]));
    assert_eq!(piped("a 1\n", &["--to", "folded"]).text(), "a 1\n");
    piped(STACKS, &["--fon=1"]).assert_fails(2, "unexpected argument");
    piped(STACKS, &["-i"]).assert_fails(2, "--inverted");
}
