//! A picture as an input.

use std::collections::BTreeSet;

use crate::comparison::changed_lines;
use crate::run::{file, folded, frames, json, piped, run};

#[test]
fn a_picture_gives_its_stacks_back() {
    for input in [
        "golden/kinds.folded",
        "golden/names.folded",
        "golden/native.perf",
        "golden/notes.art-alloc",
    ] {
        for flag in ["--minwidth=30", "--reverse", "--countname=things"] {
            let picture = run(&[input, flag]).stdout;
            assert_eq!(
                folded(picture, &[]).clean_text(),
                folded("", &[input]).text(),
                "{input} {flag}"
            );
        }
    }
    for (stacks, flag) in [
        ("a 0.25\na;b 1\n", "--total=9"),
        ("a 1 0\nb 2 3\n", "--negate"),
        ("a;b 3\na;c 1\n", "--flamechart"),
    ] {
        assert_eq!(folded(piped(stacks, &[flag]).stdout, &[]).clean_text(), stacks);
    }
}

#[test]
fn a_picture_of_the_first_release_is_read_whole() {
    // It did not store suffixes, so the ways in which a method ran are one frame.
    let draw = |args: &[&str]| {
        let frames = frames(run(args).clean_text()).into_iter();
        BTreeSet::from_iter(frames.map(|frame| (frame.tooltip, frame.fill)))
    };
    let stored = draw(&["golden/stored/version-1.svg.xz"]);
    let differing = Vec::from_iter(
        stored.difference(&draw(&["golden/kinds.folded"])).map(|frame| frame.0.clone()),
    );
    assert!(stored.len() > 15);
    assert_eq!(differing, ["org/shop/mail/Mailer.send (15 samples, 15%; self 15%)"]);
}

#[test]
fn a_recording_compared_with_its_picture_shows_no_change() {
    for input in ["golden/shop.perf.xz", "golden/jfr/jdk25.jfr.xz"] {
        let picture = file(run(&[input]).stdout);
        for root in ["--static", "--root=none"] {
            let outcome =
                run(&[input, "--baseline", picture.to_str().unwrap(), "--minwidth=0", root]);
            assert!(
                frames(outcome.text()).iter().all(|frame| frame.tooltip.ends_with("no change)")),
                "{input}"
            );
        }
    }
}

#[test]
fn a_picture_says_what_it_left_out() {
    let picture = piped("a;b 7\na;c 2\na;d 1\n", &["--max-nodes=2"]).stdout;
    assert_eq!(
        folded(&picture, &[]).assert_warns("have 30.00% of the weight").text(),
        "a;b 7\na;omitted 3\n"
    );
    folded(&picture, &["--strict"]).assert_fails(1, "left out its lightest calls");
}

#[test]
fn a_picture_with_no_usable_data_is_refused() {
    folded(piped("a 1\n", &["--static"]).stdout, &[]).assert_fails(1, "it is static");
    folded(piped("a 1\n", &["--to=html"]).stdout, &[]).assert_fails(1, "a web page");
    let picture = piped("a 1\n", &["-q"]).text().to_owned();
    folded(picture.replace(r#""version":1"#, r#""version":2"#), &[])
        .assert_fails(1, "a later release");
    folded(picture.replace(r#""nodes":""#, r#""nodes":"z"#), &[])
        .assert_fails(1, "data is damaged");
}

#[test]
fn the_flags_that_wrote_an_output_also_compare_with_it() {
    const JFR: &str = "golden/jfr/jdk25.jfr.xz";
    for args in [
        &["golden/shop.hprof.txt.xz"][..],
        &[JFR, "--by=line"],
        &[JFR, "--by=line", "--mask-digits"],
        &[JFR, "--by=module"],
        &[JFR, "--by=package", "--metric=alloc"],
        &[JFR, "--metric=alloc", "--depth=3"],
        &[JFR, "--thread=thread-1"],
        &[JFR, "--factor=2.5", "--time=0.1s.."],
        &[JFR, "--leaf=thread", "--root=tid"],
        &[JFR, "--to=folded", "--metric=alloc"],
        &[JFR, "--to=pprof", "--by=line", "--root=thread"],
        &[JFR, "--to=pprof", "--by=module", "--leaf=thread"],
        &[JFR, "--to=pprof", "--by=package", "--root=tid"],
        &["golden/shop.perf.xz", "--to=pprof", "--by=module", "--root=pid"],
        &["golden/shop.perf.xz", "--root=process"],
        &["golden/shop.perf.xz", "--root=pid"],
        &["golden/shop.perf.xz", "--to=folded"],
        &["golden/shop.hprof.txt.xz", "--to=folded"],
    ] {
        let baseline = file(run(args).stdout);
        let outcome =
            run(&[args, &["--to=folded", "--baseline", baseline.to_str().unwrap()]].concat());
        let changed = changed_lines(outcome.text());
        assert!(changed.is_empty(), "{args:?}: {changed:?}");
    }
}

#[test]
fn a_picture_that_cannot_match_says_why() {
    const JFR: &str = "golden/jfr/jdk25.jfr.xz";
    let compare = |drawn, flag| {
        run(&[JFR, flag, "--baseline", file(run(&[JFR, drawn]).stdout).to_str().unwrap()])
    };
    compare("--by=module", "--static").assert_fails(1, "group everything so, with --by module");
    compare("--flamechart", "--static").assert_fails(1, "a flame chart has the times");
    compare("--reverse", "--thread=thread-1").assert_warns("the baseline has no threads");
}

#[test]
fn a_factor_scales_two_pictures_alike() {
    let picture = file(piped("a 3\n", &["-q"]).stdout);
    let path = picture.to_str().unwrap();
    assert_eq!(folded("", &[path, "--baseline", path, "--factor=10"]).clean_text(), "a 30 30\n");
}

#[test]
fn an_output_remembers_its_grouping() {
    const STACKS: &str = "shop.Cart.total 2\n";
    for output in ["--to=svg", "--to=pprof"] {
        let files =
            ["--by=package", "--by=module"].map(|by| file(piped(STACKS, &[output, by]).stdout));
        let [packages, modules] = files.each_ref().map(|file| file.to_str().unwrap());
        assert_eq!(folded("", &[packages, packages]).clean_text(), "shop;Cart;total 4\n");
        assert!(run(&[packages, "--to=table"]).text().contains("shop.Cart.total"));
        run(&[packages, modules]).assert_fails(1, "--by package, and another --by module");
        run(&[packages, "--by=module"]).assert_fails(1, "has only its packages");
        piped(STACKS, &[packages, "-", output]).assert_fails(1, "has only its packages");
    }
}

#[test]
fn an_export_of_the_first_version_keeps_its_lines() {
    let recording = ["golden/minimal/hprof.txt", "--root=none"];
    for (export, flags) in [("by-line", &[][..]), ("by-line-masked", &["--mask-digits"])] {
        let export = format!("golden/stored/version-1-{export}.pprof");
        let expected = folded("", &[&recording[..], flags].concat());
        assert_eq!(folded("", &[&export]).clean_text(), expected.text());
        assert_eq!(folded("", &[&export, "--by=line"]).clean_text(), expected.text());
    }
}

#[test]
fn an_export_of_the_second_version_is_read_whole() {
    for (export, recording, metrics) in [
        (
            "decimals",
            ["golden/notes.art-alloc", "--factor=0.125"],
            ["alloc_objects", "alloc_bytes"],
        ),
        ("by-line", ["golden/jfr/jdk25.jfr.xz", "--by=line"], ["cpu", "lock"]),
    ] {
        let export = format!("golden/stored/version-2-{export}.pprof");
        for metric in metrics {
            let flags = ["--metric", metric, "--root=tid"];
            let [stored, recorded] = [&[&*export][..], &recording].map(|it| [it, &flags].concat());
            assert_eq!(folded("", &stored).clean_text(), folded("", &recorded).text());
            let [stored, recorded] = [stored, recorded].map(|args| json("", &args));
            for field in ["unit", "total", "samples"] {
                assert_eq!(stored[field], recorded[field], "{export} {metric}");
            }
        }
    }
}

#[test]
fn a_name_that_ends_like_its_line_still_gets_it() {
    let profile = r#"{"shared":{"frames":[{"name":"get host:80","file":"a.py","line":80}]},
        "profiles":[{"unit":"none","samples":[[0]],"weights":[2]}]}"#;
    let export = piped(profile, &["--to=pprof"]).stdout;
    for input in [profile.as_bytes(), &export] {
        assert_eq!(folded(input, &["--by=line"]).clean_text(), "get host:80:80 2\n");
        assert_eq!(folded(input, &["--by=function"]).clean_text(), "get host:80 2\n");
    }
}
