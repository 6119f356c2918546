//! `--flamechart`: the order of time, lanes and gaps.

use crate::run::{Drawn, frame, frames, piped, run};

/// Samples of a clock with a period of 1 ms, each with its thread, millisecond and function.
fn samples(samples: &[(u32, u32, &str)]) -> String {
    let sample = |&(tid, time, name): &(u32, u32, &str)| {
        format!(
            "app {tid} 9.{time:03}000: 1000000 cpu-clock:\n\t2 {name} (/bin/app)\n\t1 main (/bin/app)\n\n"
        )
    };
    samples.iter().map(sample).collect()
}

/// A chart in which each thousandth of the whole is one pixel.
fn chart(input: &str, args: &[&str]) -> Vec<Drawn> {
    frames(
        piped(input, &[&["--flamechart", "--width=1020", "--inverted"], args].concat())
            .clean_text(),
    )
}

/// Each frame's name, row, start and end.
pub fn places(frames: &[Drawn]) -> Vec<String> {
    let place = |frame: &Drawn| {
        let row = (frame.y - frames[0].y) / 16.0;
        format!("{} {row}: {:.0}-{:.0}", frame.name, frame.x - 10.0, frame.x + frame.width - 9.6)
    };
    frames[1..].iter().map(place).collect()
}

#[test]
fn folded_lines_run_from_the_last_to_the_first() {
    let frames = chart("a;b 1\na;c 2\na;b 3\na;b 2\nd 2\n", &[]);
    assert_eq!(
        places(&frames),
        ["d 1: 0-200", "a 1: 200-1000", "b 2: 200-700", "c 2: 700-900", "b 2: 900-1000"]
    );
}

#[test]
fn each_thread_has_a_lane_with_gaps_where_it_did_not_run() {
    let input =
        samples(&[(1, 0, "f"), (1, 1, "f"), (2, 1, "h"), (1, 2, "g"), (1, 3, "f"), (1, 9, "f")]);
    let expected = [
        "app (1) 1: 0-1000",
        "main 2: 0-400",
        "f 3: 0-200",
        "g 3: 200-300",
        "f 3: 300-400",
        "main 2: 900-1000",
        "f 3: 900-1000",
        "app (2) 4: 0-1000",
        "main 5: 100-200",
        "h 6: 100-200",
    ];
    let frames = chart(&input, &[]);
    assert_eq!(places(&frames), expected);
    assert_eq!(frame(&frames, "app (1)").tooltip, "app (1) (5 ms, 83.33%)");
}

#[test]
fn filters_apply_and_the_axis_keeps_the_recording_s_times() {
    let input = samples(&[(1, 0, "f"), (1, 500, "f"), (1, 501, "g"), (1, 502, "g"), (1, 503, "h")]);
    let args = ["--flamechart", "--time=500ms..", "--hide=main", "--ignore=g"];
    assert_eq!(places(&chart(&input, &args))[1..], ["f 2: 0-250", "h 2: 750-1000"]);
    assert!(piped(&input, &args).text().contains(">501.5 ms</text>"));
}

#[test]
fn the_shortest_calls_are_omitted_beyond_the_budget() {
    let frames = chart("a;x 1\na;y 1\na;long 7\na;z 1\n", &["--max-nodes=2"]);
    assert_eq!(
        places(&frames),
        ["a 1: 0-1000", "omitted 2: 0-100", "long 2: 100-800", "omitted 2: 800-1000"]
    );
}

#[test]
fn recordings_with_times_have_a_chart_and_sums_have_none() {
    for recording in ["golden/jfr/jdk25.jfr.xz", "golden/shop.perf.xz"] {
        let outcome = run(&[recording, "--flamechart", "--static"]);
        assert!(frames(outcome.text()).len() > 20 && outcome.text().contains("s</text>"));
    }
    run(&["golden/shop.hprof.txt.xz", "--flamechart"]).assert_fails(1, "has only sums");
}

#[test]
fn a_chart_is_the_same_on_any_number_of_threads() {
    let names = ["f", "g", "h"];
    let input =
        samples(&Vec::from_iter((0..60_000).map(|n| (n % 3, n / 100, names[n as usize % 7 % 3]))));
    let [one, two] =
        ["-j1", "-j2"].map(|jobs| piped(&input, &["--flamechart", "--to=html", jobs]).stdout);
    assert!(!one.is_empty() && one == two);
}

#[test]
fn each_recording_has_lanes_of_its_own() {
    let trace = "golden/queue/queue.ostra";
    let frames = frames(run(&[trace, trace, "--flamechart"]).text());
    for lane in ["1. queue.ostra", "2. queue.ostra"] {
        assert!(frame(&frames, lane).tooltip.ends_with(", 50%)"));
    }
}

#[test]
fn the_gaps_between_short_calls_are_no_weight() {
    let call = |name, ts, dur| format!(r#"{{"ph":"X","name":"{name}","ts":{ts},"dur":{dur}}}"#);
    let short = (0..2_000).map(|index| call("short", 1_000_000 + 20 * index, 1));
    let calls = Vec::from_iter(short.chain([call("long", 0, 2_000)]));
    for budget in ["--max-nodes=10", "--max-nodes=9999"] {
        let drawn = chart(&format!("[{}]", calls.join(",")), &[budget]);
        assert_eq!(drawn[0].tooltip, "all (4 ms, 100%)");
        assert_eq!(drawn[1].tooltip, "long (2 ms, 50%; self 50%)");
        assert!(drawn.last().unwrap().tooltip.contains("ms, "), "{drawn:?}");
        let share = |frame: &Drawn| {
            let value = frame.tooltip.rsplit_once(", ").unwrap().1;
            value.split('%').next().unwrap().parse::<f64>().unwrap()
        };
        assert!((drawn[1..].iter().map(share).sum::<f64>() - 100.0).abs() < 0.5, "{drawn:?}");
    }
}

#[test]
fn a_tower_over_the_budget_keeps_its_outermost_calls() {
    let drawn = chart("a;b;c;d;e 5\n", &["--max-nodes=3"]);
    let names = Vec::from_iter(drawn.iter().map(|frame| frame.name.as_str()));
    assert_eq!(names, ["all", "a", "b", "c", "omitted"]);
}

#[test]
fn a_trace_is_charted_by_its_time_whatever_the_metric() {
    for (input, metric) in [("build.json", "calls"), ("notes.trace", "thread_time")] {
        let input = format!("golden/profilers/{input}");
        let [usual, chosen] =
            ["time", metric].map(|m| run(&[&input, "--flamechart", "--metric", m]));
        assert!(chosen.assert_warns(&format!("and not {metric}")).text() == usual.text());
    }
}

#[test]
fn a_report_that_opens_at_its_chart_keeps_the_chosen_metric() {
    let trace = r#"[{"name":"a","ph":"X","ts":0,"dur":5,"pid":1,"tid":1}]"#;
    let report = |metric| piped(trace, &["--flamechart", "--to=html", "--metric", metric]);
    assert!(report("calls").clean_text() != report("time").clean_text());
}
