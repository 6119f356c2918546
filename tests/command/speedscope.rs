//! speedscope's format.

use serde_json::json;

use crate::run::{folded, piped, run};

fn file(profiles: &str) -> String {
    format!(
        r#"{{"profiles": [{profiles}], "shared": {{"frames": [{{"name": "a"}}, {{"name": "b", "line": null}}]}}}}"#
    )
}

const SAMPLED: &str = r#"{"type": "sampled", "name": "one", "unit": "milliseconds", "startValue": 0,
    "samples": [[0, 1], [0], [0, 1]], "weights": [0.1, 2, 0.2]}"#;
const EVENTED: &str = r#"{"type": "evented", "name": "two", "unit": "microseconds", "startValue": 1, "events": [
    {"type": "O", "frame": 1, "at": 1}, {"type": "O", "frame": 0, "at": 2},
    {"type": "C", "frame": 0, "at": 4.5}, {"type": "C", "frame": 1, "at": 5}]}"#;

#[test]
fn each_profile_is_a_thread_and_times_become_nanoseconds() {
    let outcome = folded(file(&[SAMPLED, EVENTED].join(",")), &["--root=thread"]);
    assert_eq!(outcome.clean_text(), "one;a 2000000\none;a;b 300000\ntwo;b 1500\ntwo;b;a 2500\n");
}

#[test]
fn a_sample_starts_where_the_one_before_it_ends() {
    assert_eq!(folded(file(SAMPLED), &["--time=2ms..3ms"]).clean_text(), "a 100000\na;b 200000\n");
    folded(file(&SAMPLED.replace("milliseconds", "bytes")), &["--time=0..1"])
        .assert_fails(1, "no time stamps");
}

#[test]
fn each_unit_is_a_metric() {
    let both = file(&[EVENTED, &SAMPLED.replace("milliseconds", "none")].join(","));
    assert_eq!(folded(&both, &[]).clean_text(), "b 1500\nb;a 2500\n");
    assert_eq!(folded(&both, &["--metric=weight"]).clean_text(), "a 2\na;b 0.3\n");
}

#[test]
fn each_quantity_is_a_metric() {
    let named = |names: [&str; 2], unit| {
        let profiles = names.map(|name| SAMPLED.replace("one", name).replace("milliseconds", unit));
        file(&[profiles[0].clone(), profiles[1].replace(" 2,", " 5,")].join(","))
    };
    let times = named(["CPU time profile for 7", "Wall time profile for 7"], "microseconds");
    assert_eq!(folded(&times, &["--root=thread"]).clean_text(), "7;a 2000\n7;a;b 300\n");
    assert_eq!(folded(&times, &["--metric=wall"]).clean_text(), "a 5000\na;b 300\n");
    let sizes =
        named(["Memory allocation profile for 7", "Memory deallocation profile for 7"], "bytes");
    assert_eq!(folded(&sizes, &["--metric=freed_bytes"]).clean_text(), "a 5\na;b 0.3\n");
    let threads = named(["main", "cpu-worker"], "microseconds");
    assert_eq!(folded(&threads, &["--metric=time"]).clean_text(), "a 7000\na;b 600\n");

    let traces = file(&["CPU", "Wall"].map(|name| EVENTED.replace("two", name)).join(","));
    assert_eq!(folded(traces, &["--metric=calls"]).clean_text(), "b 1\nb;a 1\n");
}

#[test]
fn mistakes_are_named() {
    for (from, to, phrase) in [
        ("[0],", "[2],", "frame 2"),
        (", 0.2]", "]", "more samples than weights"),
        ("0.2]", "0.2, 1]", "more weights than samples"),
        ("0.1", "-0.1", "0 or more"),
        ("milliseconds", "parsecs", "unknown variant `parsecs`"),
    ] {
        folded(file(&SAMPLED.replace(from, to)), &[]).assert_fails(1, phrase);
    }
}

#[test]
fn only_a_url_makes_a_script_of_a_file_that_starts_with_http() {
    for (file, kind) in [("http_parser.c", "native"), ("https://example.org/app", "script")] {
        let text = format!(
            r#"{{"shared":{{"frames":[{{"name":"f","file":"{file}"}}]}},
            "profiles":[{{"type":"sampled","unit":"none","samples":[[0]],"weights":[1]}}]}}"#
        );
        let json = crate::tables::json(crate::run::piped(text, &["--to=json"]).text());
        assert_eq!(json["tree"][1]["kind"], kind);
    }
}

#[test]
fn the_active_profile_chooses_the_metric_but_no_thread() {
    let count = SAMPLED.replace("milliseconds", "none");
    let three = file(&[EVENTED, &count, &count].join(","));
    let active =
        three.replacen('{', r#"{"activeProfileIndex": 2.0, "#, 1).replace("[0],", "[0.0],");
    assert_eq!(folded(active, &[]).clean_text(), "a 4\na;b 0.6\n");
}

#[test]
fn an_export_has_each_thread_in_the_order_of_time() {
    let export = piped(file(&[SAMPLED, EVENTED].join(",")), &["--to=speedscope"]);
    let export: serde_json::Value = serde_json::from_str(export.clean_text()).unwrap();
    let thread = |name, samples, weights, end| {
        json!({"type": "sampled", "name": name, "unit": "nanoseconds", "startValue": 0,
            "endValue": end, "samples": samples, "weights": weights})
    };
    let stated = json!({"kind": "native", "package": "", "origin": "own"});
    let frames = ["a", "b"].map(|name| json!({"name": name, "flamesmith": stated}));
    assert_eq!(export["shared"]["frames"], json!(frames));
    assert_eq!(
        export["profiles"],
        json!([
            thread(
                "one",
                json!([[0, 1], [0], [0, 1]]),
                json!([100_000, 2_000_000, 200_000]),
                2_300_000
            ),
            thread("two", json!([[1], [1, 0], [1]]), json!([1000, 2500, 500]), 4000),
        ])
    );
}

#[test]
fn an_export_keeps_whose_code_each_frame_is() {
    let own = |outcome: crate::run::Outcome| {
        serde_json::from_str::<serde_json::Value>(outcome.text()).unwrap()["ownFunctions"].take()
    };
    for input in ["golden/gallery/c.pb.gz", "golden/shop.perf.xz"] {
        let export = run(&[input, "--to=speedscope"]).stdout;
        assert_eq!(own(piped(export, &["--to=json"])), own(run(&[input, "--to=json"])), "{input}");
    }
}

#[test]
fn an_export_is_chosen_by_its_name_and_reads_back_the_same() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name).to_str().unwrap().to_owned();
    let stacks = "a 0.25\na;\"b\" 3\n";
    std::fs::write(path("run.txt"), stacks).unwrap();
    run(&[path("run.txt"), "-o".into(), path("run.speedscope.json")]).clean_text();
    assert_eq!(run(&[&path("run.speedscope.json"), "--to=folded"]).clean_text(), stacks);
    assert_eq!(run(&[&path(""), "--to=folded"]).assert_warns("run.speedscope.json").text(), stacks);
    piped("a 1 2\n", &["--to=speedscope"]).assert_fails(2, "cannot hold a comparison");
}

#[test]
fn an_export_keeps_what_its_weights_mean() {
    let export = |event: &str| {
        let sample = |thread| format!("{thread} 1.000000: 5 {event}:\n\t1 main (/app)\n\n");
        piped(sample("cpu 1") + &sample("wall 2"), &["--to=speedscope"]).stdout
    };
    let cycles = crate::run::json(export("cycles"), &[]);
    assert_eq!(
        json!([cycles["metric"], cycles["unit"], cycles["total"]]),
        json!(["cycles", "cycles", 10])
    );

    let cpu = String::from_utf8(export("cpu-clock")).unwrap();
    let wall = cpu.replace(r#""metric":"cpu-clock""#, r#""metric":"wall""#);
    run(&[&crate::run::file(&cpu), &crate::run::file(wall)]).assert_fails(1, "cannot be added");

    let marks =
        r#""caveat":"a lower bound, without short or throttled events","stacksEstimated":true"#;
    let marked = cpu.replace(r#""caveat":"","stacksEstimated":false"#, marks);
    assert!(piped(marked, &["--to=speedscope"]).text().contains(marks));
}
