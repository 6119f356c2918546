//! Hostile names, wherever a format has room for text, through every output.
//! `tests/browser/hostile.test.js` opens the same in Chromium.

use crate::minimal;
use crate::run::{file, frames, run};

const CONTROLS: [char; 2] = ['\u{1b}', '\u{7}'];

/// `inputs` has one for each of the names.
#[track_caller]
fn assert_stay_text(format: &str, inputs: &[&str], names: &[String]) {
    let written = |flags: &[&str]| {
        let outcome = run(&[inputs, &["--format", format], flags].concat());
        assert_eq!(outcome.code, Some(0), "{format} {flags:?}: {}", outcome.stderr);
        let text = outcome.text().to_owned();
        assert!(
            !text.contains(CONTROLS) && !outcome.stderr.contains(CONTROLS),
            "{format} {flags:?}"
        );
        text
    };
    let assert_shown = |output: &str, text: &str| {
        for name in names.iter().map(|name| name.replace(CONTROLS, "\u{FFFD}")) {
            assert!(text.contains(&name), "{format} as {output} lacks {name}: {text}");
        }
    };
    let has_order = ["folded", "perf-script", "perf-data", "trace-event", "v8", "jfr", "ostra"];
    let chart = if has_order.contains(&format) { "--flamechart" } else { "--reverse" };
    for flags in [&[][..], &[chart], &["--by=module"], &["--by=line", "--root=tid"]] {
        let svg = written(flags);
        let document = roxmltree::Document::parse(&svg).unwrap();
        let count = |tag| document.descendants().filter(|node| node.has_tag_name(tag)).count();
        assert_eq!(["injected", "img", "script"].map(count), [0, 0, 1], "{format}");
    }
    let drawn = frames(&written(&["--static", "--minwidth=0"]));
    assert_shown("SVG", &String::from_iter(drawn.into_iter().map(|frame| frame.name)));

    let html = written(&["--to=html"]);
    assert!(["<injected", "<img/", "<svg/"].iter().all(|tag| !html.contains(tag)), "{format}");
    let json: serde_json::Value = serde_json::from_str(&written(&["--to=json"])).unwrap();
    let nodes = json["tree"].as_array().unwrap().iter();
    assert_shown("JSON", &String::from_iter(nodes.map(|node| node["name"].as_str().unwrap())));
    for output in ["--to=table", "--to=folded"] {
        assert_shown(output, &written(&[output]));
    }
    written(&["--info"]);
}

#[test]
fn no_reader_lets_a_name_become_markup_or_a_terminal_command() {
    let names: Vec<String> =
        serde_json::from_str(include_str!("../../golden/minimal/names.json")).unwrap();
    // In a Java stack trace, a slash ends the name of a module.
    let java_names = Vec::from_iter(names.iter().map(|name| name.replace('/', "|")));
    for (index, first) in minimal::all("").iter().enumerate() {
        let names = if ["hprof", "jstack", "jcmd-json"].contains(&&*first.format) {
            &java_names
        } else {
            &names
        };
        let inputs = Vec::from_iter(names.iter().map(|name| minimal::all(name).swap_remove(index)));
        let paths = Vec::from_iter(inputs.iter().map(|input| input.save(&input.bytes)));
        let paths = Vec::from_iter(paths.iter().map(String::as_str));
        assert_stay_text(&first.format, &paths, names);
        if first.format != "perf-script" {
            continue;
        }
        let written = |output| run(&[&paths[..], &["--to", output]].concat()).stdout;
        for stored in ["pprof", "svg"] {
            assert_stay_text(stored, &[file(written(stored)).to_str().unwrap()], names);
        }
        #[cfg(feature = "png")]
        assert!(written("png").starts_with(b"\x89PNG"));
    }
}
