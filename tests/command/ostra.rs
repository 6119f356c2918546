//! ctracer's call traces.

use std::fs;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::chart::places;
use crate::run::{Outcome, frames, piped, run};

const FIELDS: &str = "\
0:action:no:None:None:entry,exit:dev_null
1:function_id:no:None:None:entry,exit:dev_null
2:object:yes:%object:p:entry,exit:none
3:size:yes:%object->size:u:entry,exit:none
";

/// Runs the command on `trace.ostra` in a folder that also has these files.
fn beside(files: &[(&str, &str)], trace: &str, args: &[&str]) -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files.iter().chain([&("trace.ostra", trace)]) {
        fs::write(folder.path().join(name), text).unwrap();
    }
    run(&[&[folder.path().join("trace.ostra").to_str().unwrap(), "--to=folded"], args].concat())
}

fn traced(trace: &str, args: &[&str]) -> Outcome {
    beside(
        &[("queue.fields", FIELDS), ("queue.functions", "1:push\n2:grow\n3:Log::add:x:no\n")],
        trace,
        args,
    )
}

const NESTED: &str = "100 i:1:0xa0:0\n110 i:2:0xa0:0\n140 o:2:0xa0:8\n150 o:1:0xa0:8\n150 i:1:0xb0:0\n200 o:1:0xb0:1\n";

#[test]
fn the_metrics_are_self_time_and_calls() {
    assert_eq!(traced(NESTED, &[]).clean_text(), "push 70\npush;grow 30\n");
    assert_eq!(traced(NESTED, &["--metric=calls"]).clean_text(), "push 2\npush;grow 1\n");
}

#[test]
fn an_object_or_a_time_narrows_the_trace() {
    assert_eq!(traced(NESTED, &["--object=B0"]).clean_text(), "push 50\n");
    assert_eq!(traced(NESTED, &["--time=20ns..60ns"]).clean_text(), "push 20\npush;grow 20\n");
    assert!(traced(NESTED, &["--object=b0", "--to=svg"]).text().contains("50% of the profile"));
    traced(NESTED, &["--object=0xc0"]).assert_fails(1, "the first objects are 0xa0, 0xb0");
}

#[test]
fn calls_that_touch_stay_apart_in_a_chart() {
    let outcome = traced(NESTED, &["--to=svg", "--flamechart", "--width=1020", "--inverted"]);
    assert_eq!(
        places(&frames(outcome.text())),
        ["push 1: 0-500", "grow 2: 100-400", "push 1: 500-1000"]
    );
}

#[test]
fn imbalance_follows_the_rules_with_one_warning() {
    let trace = "0 o:3:a\n0 i:1:a\n10 i:2:a\n15 o:1:b\n30 o:1:a\n20 i:3:a\n45 i:9:a\n";
    let outcome = traced(trace, &[]);
    outcome.assert_warns(
        "(entries with no exit: 3; exits with no entry: 2; time stamps that run backwards: 1)",
    );
    assert_eq!(
        outcome.assert_warns("ids that have no name: 1").text(),
        "Log::add 15\npush 10\npush;grow 20\n"
    );
}

#[test]
fn side_files_are_found_by_stem_then_alone_then_by_flag() {
    let files = [
        ("a.fields", FIELDS),
        ("a.functions", "1:a\n2:a"),
        ("trace.fields", FIELDS),
        ("trace.functions", "1:t\r\n\r\n3:u\r2:t"),
    ];
    assert_eq!(beside(&files, NESTED, &[]).clean_text(), "t 70\nt;t 30\n");
    assert_eq!(beside(&files, NESTED, &["--depth=1", "--class=a"]).text(), "a 100\n");
    assert!(
        piped(NESTED, &["--class=golden/queue/queue", "--to=folded"]).text().ends_with(" 30\n")
    );
}

#[test]
fn a_missing_or_damaged_side_file_is_named() {
    beside(&[], NESTED, &[]).assert_fails(1, "trace.fields and ");
    beside(&[("a.fields", FIELDS), ("b.fields", FIELDS)], NESTED, &[])
        .assert_fails(1, "there has to be just one");
    beside(&[("a.fields", FIELDS)], NESTED, &[]).assert_fails(1, "a.functions: cannot open");
    beside(&[("a.fields", "0:action\n")], NESTED, &[])
        .assert_fails(1, "a.fields:1: expected COLUMN:NAME");
}

#[test]
fn a_source_url_has_to_be_a_page_or_a_file() {
    for url in ["javascript:alert({name})", "data:text/html,{name}", "{name}", " http://x"] {
        traced(NESTED, &["--source-url", url]).assert_fails(2, "does not start with http:");
    }
}

/// The time in which some call is open, by the rules as they are stated.
fn traced_time(events: &[(u64, bool, u8, u8)]) -> u64 {
    let (mut open, mut now, mut sum) = (Vec::new(), 0, 0);
    for &(time, is_exit, function, object) in events {
        sum += if open.is_empty() { 0 } else { time.saturating_sub(now) };
        now = now.max(time);
        match open.iter().rposition(|&call| call == (function, object)) {
            _ if !is_exit => open.push((function, object)),
            Some(entry) => open.truncate(entry),
            None => {}
        }
    }
    sum
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn self_times_add_up_to_the_traced_time(steps in prop::collection::vec((-3..20_i64, any::<bool>(), 1..4_u8, 0..2_u8), 1..60)) {
        let mut time = 200_u64;
        let events = Vec::from_iter(steps.into_iter().map(|(step, is_exit, function, object)| {
            time = time.saturating_add_signed(step);
            (time, is_exit, function, object)
        }));
        let line = |&(time, is_exit, function, object): &(_, bool, _, _)| format!("{time} {}:{function}:{object}\n", if is_exit { 'o' } else { 'i' });
        let outcome = traced(&String::from_iter(events.iter().map(line)), &["--metric=time"]);
        // A negative time would not parse.
        let lines = str::from_utf8(&outcome.stdout).unwrap().lines();
        let times = lines.map(|line| line.rsplit(' ').next().unwrap().parse::<u64>().unwrap());
        prop_assert_eq!(times.sum::<u64>(), traced_time(&events));
        prop_assert_eq!(outcome.code, Some((traced_time(&events) == 0).into()));
    }
}
