//! Whatever the flags, a figure is the same wherever it is shown.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::Value;

use crate::run::{file, folded, frames, json, piped, run};

/// `perf script` text with threads, modules and source lines.
fn recording() -> impl Strategy<Value = String> {
    let frame = ("(a|aa|b|c1|c2|x::y)", "(app|libz\\.so)", "(one|two)", 1..3);
    let frame = frame.prop_map(|(name, module, file, line)| {
        format!("\t1 {name} (/home/dev/{module})\n  {file}.c:{line}\n")
    });
    let sample = (1..4, 1..9, prop::collection::vec(frame, 0..6));
    let sample = sample.prop_map(|(tid, weight, frames)| {
        format!("t{tid} 1/{tid} 1.000000: {weight} cycles:\n{}\n", frames.concat())
    });
    prop::collection::vec(sample, 8..30).prop_map(|samples| samples.concat())
}

fn flags() -> impl Strategy<Value = Vec<&'static str>> {
    let choices = [
        &["--focus=b", "--focus=libz", "--focus=two"][..],
        &["--ignore=c1"],
        &["--hide=a", "--hide=app|libz"],
        &["--thread=t[12]"],
        &["--from=b|c"],
        &["--depth=1", "--depth=2"],
        &["--rename=a=aa", "--rename=c\\d=b"],
        &["--collapse-recursion"],
        &["--mask-digits"],
        &["--leaf=thread"],
        &["--root=none", "--root=tid", "--root=thread"],
        &["--by=module", "--by=line", "--by=file", "--by=package"],
        &["--reverse"],
    ];
    let choices = choices.map(|flags| prop::option::weighted(0.25, prop::sample::select(flags)));
    choices.prop_map(|flags| flags.into_iter().flatten().collect())
}

fn sum(document: &Value, list: &str, field: &str) -> u64 {
    document[list].as_array().unwrap().iter().map(|row| row[field].as_u64().unwrap()).sum()
}

fn leaves_samples(recording: &str, flags: &[&str]) -> bool {
    piped(recording, flags).code == Some(0)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_profile_compared_with_its_own_picture_shows_no_change(recording in recording(), flags in flags()) {
        prop_assume!(leaves_samples(&recording, &flags));
        let picture = file(piped(&recording, &flags).stdout);
        let document = json(&recording, &[&flags[..], &["--baseline", picture.to_str().unwrap()]].concat());
        for node in document["tree"].as_array().unwrap() {
            prop_assert_eq!(&node["total"], &node["totalBefore"], "{}", node);
        }
    }

    #[test]
    fn self_weights_add_up_to_the_total(recording in recording(), flags in flags()) {
        prop_assume!(leaves_samples(&recording, &flags));
        let document = json(&recording, &flags);
        let total = document["total"].as_u64().unwrap();
        prop_assert_eq!([sum(&document, "functions", "self"), sum(&document, "tree", "self")], [total; 2]);
    }

    #[test]
    fn every_output_gives_the_same_figures(recording in recording(), flags in flags()) {
        prop_assume!(leaves_samples(&recording, &flags));
        let document = json(&recording, &flags);
        let total = document["total"].as_u64().unwrap();
        let weight = |line: &str| line.rsplit(' ').next().unwrap().parse::<u64>().unwrap();
        let upright = Vec::from_iter(flags.iter().copied().filter(|&flag| flag != "--reverse"));
        prop_assert_eq!(folded(&recording, &upright).text().lines().filter(|it| !it.starts_with('#')).map(weight).sum::<u64>(), total);
        for format in ["--to=table", "--to=tree", "--to=markdown"] {
            let outcome = piped(&recording, &[&flags[..], &[format]].concat());
            prop_assert!(outcome.text().contains(&format!("{total} cycle")), "{}", outcome.text());
        }
        let drawn = frames(piped(&recording, &[&flags[..], &["--minwidth=0", "--all-frames"]].concat()).text());
        let nodes = document["tree"].as_array().unwrap();
        prop_assert_eq!(drawn.len(), nodes.len());
        for (frame, node) in drawn.iter().zip(nodes) {
            prop_assert!(frame.tooltip.contains(&format!("({} cycle", node["total"])), "{}", frame.tooltip);
            let shown = frame.tooltip.split_once("; self ").map_or("0", |(_, share)| share.trim_end_matches(['%', ')']));
            let share = 100.0 * node["self"].as_f64().unwrap() / total as f64;
            prop_assert!((shown.parse::<f64>().unwrap() - share).abs() < 0.51, "{} {}", frame.tooltip, node);
        }
        let by_name = |list: &str| {
            let mut sums = BTreeMap::<_, u64>::new();
            for row in document[list].as_array().unwrap().iter().filter(|row| row["self"] != 0) {
                *sums.entry(row["name"].as_str().unwrap()).or_default() += row["self"].as_u64().unwrap();
            }
            sums
        };
        // The table names the levels of a package in full.
        if !flags.contains(&"--by=package") {
            prop_assert_eq!(by_name("functions"), by_name("tree"));
        }
    }
}

#[test]
fn a_filtered_picture_is_not_filtered_again() {
    let flags = ["golden/gallery/go.pb.gz", "--focus=yaml", "--depth=2"];
    let export = file(run(&[&flags[..], &["--to=pprof"]].concat()).stdout);
    let document = json("", &[&flags[..], &["--baseline", export.to_str().unwrap()]].concat());
    assert_eq!(document["total"], document["totalBefore"]);
    let picture = file(run(&flags).stdout);
    let baseline = ["--baseline", picture.to_str().unwrap()];
    let document = json("", &[&flags[..], &baseline].concat());
    assert!(document["total"].as_u64() > Some(0) && document["total"] == document["totalBefore"]);
    run(&[&flags[..2], &baseline].concat()).assert_warns("have been through these filters: depth");
}

#[test]
fn cpu_time_is_not_added_to_waiting() {
    let event = |name| file(format!("app 1 1.000000: 5 {name}:\n\t1 main (/app)\n\n"));
    let waiting = file(
        "Tracing off-CPU time (us) of all threads by user + kernel stack\n\n    main\n    -                app (1)\n        5\n",
    );
    run(&[&event("cpu-clock"), &waiting]).assert_fails(1, "cannot be added");
    run(&[&event("cpu-clock"), &event("task-clock")]).text();
}

#[test]
fn every_way_to_name_frames_finds_the_same() {
    const INPUT: &str = "golden/gallery/node.cpuprofile.xz";
    let share = json("", &[INPUT, "--focus=js-yaml"])["selectedShare"].as_f64().unwrap();
    assert!((0.15..0.16).contains(&share));
    let figure = format!("{:.2}%", share * 100.0);
    for flag in ["--highlight=js-yaml", "--mark=js-yaml=YAML"] {
        assert!(run(&[INPUT, "--static", flag]).clean_text().contains(&figure), "{flag}");
    }
}

#[test]
fn a_palette_changes_no_kind() {
    let stacks = "a;--;b 1\n";
    assert_eq!(json(stacks, &["--colors=chain"]), json(stacks, &[]));
}

#[test]
fn a_start_need_not_be_in_each_of_the_inputs_that_have_been_filtered_differently() {
    let hidden = file(piped("main;x;a 5\n", &["--hide=^x$"]).stdout);
    let inputs = [hidden, file("main;x;b;c 7\n")];
    let from = |start| {
        let paths = inputs.each_ref().map(|path| path.to_str().unwrap());
        run(&[&paths[..], &["--hide=^x$", start, "--to=folded"]].concat())
    };
    assert_eq!(from("--from=^b$").text(), "b;c 7\n");
    from("--from=^z$").assert_fails(1, "no frame matches --from");
}

#[test]
fn a_report_s_warnings_have_the_command_s_flags() {
    let report = piped("main 1\n", &["--hide=nothing", "--to=html"]);
    assert!(report.text().contains("no frame matches --hide nothing"));
}

/// Compares an input with each of these outputs, which are made with the same flags.
#[track_caller]
fn assert_no_change(input: &str, flags: &[&str], formats: &[&str]) {
    for format in formats {
        let stored = file(piped(input, &[flags, &["--to", format]].concat()).stdout);
        let document = json(input, &[flags, &["--baseline", stored.to_str().unwrap()]].concat());
        for node in document["tree"].as_array().unwrap() {
            assert_eq!(node["total"], node["totalBefore"], "{flags:?} {format} {node}");
        }
    }
}

#[test]
fn an_export_is_not_scaled_or_selected_again() {
    let sample = |second| format!("app 1 {second}.000000: 5 cycles:\n\t1 f{second} (/app)\n\n");
    let script = String::from_iter((1..5).map(sample));
    let labeled = "goroutine profile: total 3\n2 @ 0x11\n# labels: {\"user\":\"a\"}\n\
        #\t0x10\tmain.f+0x1\t/a.go:3\n\n1 @ 0x21\n#\t0x20\tmain.g+0x1\t/a.go:5\n\n";
    let dump = "goroutine 1 [sleep]:\nmain.f()\n\t/a.go:3 +0x1\n\n";
    for (input, flag) in [
        (&*script, "--factor=3"),
        (&script, "--time=0.5s..2.5s"),
        (labeled, "--label=user=a"),
        (labeled, "--root=label:user"),
        (dump, "--state=all"),
    ] {
        assert_no_change(input, &[flag], &["svg", "pprof", "speedscope"]);
    }
    let plain = file(piped(&script, &["--to=pprof"]).stdout);
    let document = json(&script, &["--factor=3", "--baseline", plain.to_str().unwrap()]);
    assert_eq!([&document["total"], &document["totalBefore"]], [60, 60]);
}

#[test]
fn generated_names_match_those_of_a_renamed_picture() {
    let stacks = |address| format!("main;shop.Cart$$Lambda$7/0x{address}.apply;load0x1f 5\n");
    for flag in ["--mask-digits", "--rename=a=aa", "--rename=7=8", "--strip-hex"] {
        assert_no_change(&stacks("7fa0"), &[flag], &["svg", "pprof"]);
    }
    for flag in ["--mask-digits", "--rename=Cart=Bag"] {
        let earlier = file(piped(stacks("7fa0"), &[flag]).stdout);
        let document = json(stacks("7eb4"), &[flag, "--baseline", earlier.to_str().unwrap()]);
        assert!(
            document["tree"].as_array().unwrap().iter().all(|it| it["totalBefore"] == 5),
            "{flag}"
        );
    }
}

#[test]
fn a_speedscope_export_keeps_its_roots() {
    let script = "my app 1/2 1.000000: 5 cycles:\n\t1 main (/app)\n\n";
    for flag in ["-q", "--root=thread", "--root=tid", "--by=package"] {
        assert_no_change(script, &[flag], &["speedscope"]);
    }
}

#[test]
fn scripts_named_with_their_files_match_a_picture_by_package() {
    let stacks = "f (/app/a/x.js:1) 1\nf (/app/b/y.js:1) 2\ng (/app/b/y.js:5) 4\n";
    assert_no_change(stacks, &["--by=package"], &["svg", "pprof", "speedscope"]);
}

#[test]
fn concealed_paths_of_a_baseline_leave_the_packages_of_scripts_alone() {
    let stacks = "f (/home/dev/app/a/x.js:1) 1\ng (/home/dev/app/b/y.js:1) 2\n";
    assert_no_change(stacks, &["--by=package"], &["svg", "pprof", "speedscope"]);
}
