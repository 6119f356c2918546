//! The corpus's right answers that are no folded stacks, and agreement with inferno's picture.

use std::collections::{BTreeSet, HashMap};
use std::fs;

use crate::corpus::{folder, unpacked};
use crate::run::{Drawn, frames, run};

fn sorted(text: &str) -> Vec<&str> {
    Vec::from_iter(BTreeSet::from_iter(text.lines()))
}

#[test]
fn two_columns_are_those_of_difffolded() {
    let Some(folder) = folder("folded") else { return };
    let path = |name| folder.join(name).display().to_string();
    for (flag, answer) in
        [("-q", "before-after.two-column"), ("-n", "before-after.normalized.two-column")]
    {
        let expected = fs::read_to_string(path(answer)).unwrap();
        let outcome = run(&[
            &*path("after.folded"),
            "--baseline",
            &path("before.folded"),
            "--to=folded",
            flag,
        ]);
        assert_eq!(Vec::from_iter(outcome.text().lines()), sorted(&expected));
        assert_eq!(run(&[&*path(answer), "--to=folded"]).text(), outcome.text());
    }
}

#[test]
fn the_side_files_of_other_tools_are_read() {
    let Some(folder) = folder("folded") else { return };
    let [input, attributes] =
        ["vertx.folded", "nameattr.tsv"].map(|name| folder.join(name).display().to_string());
    let linked = folder.join("fractional.folded").display().to_string();
    let outcome = run(&[&*linked, "--nameattr", &attributes, "--static", "--minwidth=0"]);
    let document = roxmltree::Document::parse(outcome.clean_text()).unwrap();
    let groups = |key, value| {
        Vec::from_iter(document.descendants().filter(|it| it.attribute(key) == Some(value)))
    };
    for (class, title, target) in [("inferno", "foo", "_blank"), ("flames", "bar", "_top")] {
        assert!(!groups("class", class).is_empty());
        for frame in groups("class", class) {
            let child = |name| frame.children().find(|it| it.has_tag_name(name)).unwrap();
            assert_eq!(child("title").text(), Some(title));
            assert_eq!(child("a").attribute("target"), Some(target));
            assert_eq!(child("a").attribute("href"), Some("https://github.com/jonhoo/inferno"));
        }
    }
    assert_eq!(groups("stroke", "green"), groups("class", "inferno"));
    assert_eq!(groups("hreflang", "en-us").len(), groups("class", "inferno").len());
    let [marked] = groups("id", "test")[..] else { panic!("one frame has the id") };
    assert!(marked.first_child().unwrap().text().unwrap().starts_with("noploop ("));

    let here = tempfile::tempdir().unwrap();
    fs::write(here.path().join("palette.map"), fs::read(folder.join("palette.map")).unwrap())
        .unwrap();
    let svg =
        crate::run::command().current_dir(&here).args([&input, "--cp"]).output().unwrap().stdout;
    assert!(String::from_utf8(svg).unwrap().contains("#f47d2b"));
}

#[test]
fn call_traces_give_their_stacks() {
    let Some(folder) = folder("ostra") else { return };
    let trace = folder.join("conn.ostra").display().to_string();
    for (flag, answer) in
        [("--strict", "conn.expected.folded"), ("--object=0x404050", "conn.object.expected.folded")]
    {
        assert_eq!(
            run(&[&*trace, "--to=folded", flag]).clean_text(),
            unpacked(&folder.join(answer))
        );
    }
}

#[cfg(feature = "native")]
#[test]
fn function_tables_are_simpleperf_s() {
    let Some(folder) = folder("simpleperf") else { return };
    let recording = folder.join("perf_display_bitmaps.data").display().to_string();
    let document = crate::tables::json(run(&[&*recording, "--raw-names", "--to=json"]).text());
    let cell = |value: &serde_json::Value| value.as_str().map_or(value.to_string(), str::to_owned);
    let rows = document["functions"].as_array().unwrap().iter();
    let row = |row: &serde_json::Value| {
        ["pid", "tid", "thread", "library", "name", "total", "self", "samples"]
            .map(|key| cell(&row[key]))
    };
    let ours = BTreeSet::from_iter(rows.map(row));

    let (answer, respell) = (
        unpacked(&folder.join("perf_display_bitmaps.expected-table.tsv.gz")),
        crate::corpus::respeller(&folder),
    );
    let theirs = BTreeSet::from_iter(answer.lines().skip(1).map(|line| {
        let mut cells =
            <[String; 8]>::try_from(Vec::from_iter(line.split('\t').map(str::to_owned))).unwrap();
        cells[4] = respell(format!("{} 1\n", cells[4])).trim_end_matches(" 1\n").to_owned();
        cells
    }));
    assert!(theirs.len() > 1000);
    assert_eq!(Vec::from_iter(ours.symmetric_difference(&theirs).take(6)), [] as [&[String; 8]; 0]);
}

#[cfg(feature = "native")]
#[test]
fn lines_have_their_samples() {
    let Some(folder) = folder("perf-data") else { return };
    let [recording, symfs] =
        ["frame-pointers.data", "symfs"].map(|name| folder.join(name).display().to_string());
    let document = crate::tables::json(run(&[&*recording, "--symfs", &symfs, "--to=json"]).text());
    let lines = document["lines"].as_array().unwrap().iter().filter(|line| line["samples"] != 0);
    assert_eq!(
        Vec::from_iter(lines.map(|line| format!("{} {}", line["line"], line["samples"]))),
        ["32 174", "51 75"]
    );
}

/// Each frame's depth and name, and its two ends as shares of the whole.
type Places = Vec<(u32, String, f64, f64)>;

fn our_places(frames: &[Drawn]) -> Places {
    const GAP: f64 = 0.5;
    let full = frames[0].width + GAP;
    let place = |frame: &Drawn| {
        let (start, depth) = (frame.x - frames[0].x, (frame.y - frames[0].y).abs() / 16.0);
        (depth as u32, frame.name.clone(), start / full, (start + frame.width + GAP) / full)
    };
    frames.iter().map(place).collect()
}

fn inferno_places(text: &str, options: &mut inferno::flamegraph::Options) -> Places {
    let mut svg = Vec::new();
    options.min_width = 0.0;
    inferno::flamegraph::from_lines(options, text.lines(), &mut svg).unwrap();
    let svg = String::from_utf8(svg).unwrap();
    let parsing = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let document = roxmltree::Document::parse_with_options(&svg, parsing).unwrap();
    let frames = document.descendants().filter(|node| node.has_tag_name("title")).map(|title| {
        let number = |name| {
            title
                .next_sibling_element()
                .unwrap()
                .attribute(name)
                .unwrap()
                .trim_end_matches('%')
                .parse::<f64>()
                .unwrap()
        };
        (
            number("y"),
            title.text().unwrap().rsplit_once(" (").unwrap().0,
            number("x") / 100.0,
            number("width") / 100.0,
        )
    });
    let frames = Vec::from_iter(frames);
    let root = frames.iter().find(|frame| frame.1 == "all").unwrap().0;
    frames
        .into_iter()
        .map(|(y, name, x, width)| {
            (((y - root).abs() / 16.0) as u32, name.to_owned(), x, x + width)
        })
        .collect()
}

#[test]
fn frames_are_where_inferno_puts_them() {
    let Some(folder) = folder("folded") else { return };
    for (name, flag) in [
        ("vertx.folded", "--static"),
        ("vertx.folded", "--reverse"),
        ("vertx.folded", "--inverted"),
        ("async-profiler.folded", "--static"),
        ("before-after.two-column", "--negate"),
        ("time-ordered.folded", "--flamechart"),
    ] {
        let path = folder.join(name).display().to_string();
        let ours = our_places(&frames(
            run(&[&*path, flag, "--minwidth=0", "--width=100000", "--raw-names", "--all-frames"])
                .text(),
        ));
        let mut options = inferno::flamegraph::Options::default();
        (options.reverse_stack_order, options.flame_chart) =
            (flag == "--reverse", flag == "--flamechart");
        let mut theirs = HashMap::<_, Vec<_>>::new();
        for (depth, name, start, end) in
            inferno_places(&fs::read_to_string(&path).unwrap(), &mut options)
        {
            theirs.entry((depth, name)).or_default().extend((end > start).then_some((start, end)));
        }
        let is_theirs = |(depth, name, start, end): &&(u32, String, f64, f64)| {
            let candidates = theirs.get(&(*depth, name.clone())).into_iter().flatten();
            candidates
                .into_iter()
                .any(|place| (place.0 - start).abs() < 2e-5 && (place.1 - end).abs() < 2e-5)
        };
        let moved = Vec::from_iter(ours.iter().filter(|place| !is_theirs(place)));
        assert!(
            moved.is_empty(),
            "{name} {flag}: {} of {} differ, first {:?}",
            moved.len(),
            ours.len(),
            moved[0]
        );
        assert_eq!(ours.len(), theirs.values().map(Vec::len).sum::<usize>(), "{name} {flag}");
    }
}
