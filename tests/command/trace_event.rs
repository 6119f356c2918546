//! Chrome's trace events.

use proptest::prelude::*;

use crate::run::{folded, frame, frames, piped};

/// Events from words such as `B:main:0` and `X:draw:2:5`: phase, name, time and length.
fn events(words: &str) -> String {
    let event = |word: &str| {
        let fields = Vec::from_iter(word.split(':'));
        let name =
            if fields[1].is_empty() { "null".to_owned() } else { format!("{:?}", fields[1]) };
        let length = fields.get(3).map_or(String::new(), |length| format!(r#","dur":{length}"#));
        format!(
            r#"{{"ph":"{}","name":{name},"pid":1,"tid":2,"ts":{}{length}}}"#,
            fields[0], fields[2]
        )
    };
    Vec::from_iter(words.split_whitespace().map(event)).join(",\n")
}

fn trace(words: &str) -> String {
    format!("[{}]", events(words))
}

#[test]
fn events_in_any_order_nest_by_their_times() {
    let expected = "main 5000\nmain;draw 3500\nmain;draw;fill 1500\n";
    for words in [
        "B:main:-1 B:draw:-1 X:fill:2:1.5 E:draw:4 E:main:9",
        "B:main:0 B:draw:0 X:fill:2:1.5 E::5 E::10",
        "X:fill:0:1.5 X:draw:0:5 X:main:0:10",
        "B:fill:0 E:fill:1.5 B:draw:0 E:draw:5 B:main:0 E:main:10",
        "B:main:0 B:draw:5 B:fill:8.5 E:main:10 E:fill:10 E:draw:10",
        "B:main:0 E:blink:1 B:blink:1 X:draw:2:5 X:fill:3:1.5 E:main:10 i:mark:99",
    ] {
        assert_eq!(folded(trace(words), &[]).clean_text(), expected, "{words}");
    }
    let calls = trace("X:main:0:9 X:draw:1:1 X:draw:2:1");
    assert_eq!(folded(&calls, &["--metric=calls"]).clean_text(), "main 1\nmain;draw 2\n");
}

#[test]
fn an_array_may_stay_open_but_a_cut_event_is_reported() {
    let list = events("X:main:0:2 X:draw:0:1");
    for ending in ["", "\n", ",", ",\n]", ",{}]"] {
        let outcome = folded(format!("[{list}{ending}"), &["--strict"]);
        assert_eq!(outcome.clean_text(), "main 1000\nmain;draw 1000\n");
    }
    for cut in [format!("[{list},\n{{\"ph\":"), format!("{{\"traceEvents\":[{list},\n")] {
        folded(&cut, &[]).assert_warns("input:3: the file is cut short");
        folded(&cut, &["--strict"]).assert_fails(1, "cut short");
    }
    folded(format!("[{list},\n7]"), &[]).assert_fails(1, "input:3: column 2");
}

#[test]
fn what_does_not_nest_is_counted() {
    let outcome = folded(trace("E:old:0 B:main:0 B:draw:1 E:main:3 B:idle:4 X:tick:5:1"), &[]);
    outcome.assert_warns("entries with no exit: 2; exits with no entry: 1");
    assert_eq!(outcome.text(), "idle 1000\nidle;tick 1000\nmain 1000\nmain;draw 2000\n");
    let outcome = folded(trace("X:main:0:10 X:draw:5:10"), &[]);
    assert_eq!(outcome.assert_warns("outlast their caller").text(), "main 5000\nmain;draw 5000\n");
}

#[test]
fn metadata_names_threads_whenever_it_comes() {
    let trace = r#"{"metadata": {"nodes": 1}, "traceEvents": [
        {"args": {"name": [1], "x": "\ud800"}, "name": "a\udc00", "ph": "X", "pid": "7", "tid": 1,
         "ts": 1700000000000000, "dur": "8", "tts": 50, "tdur": 3},
        {"ph": "X", "name": "Total a", "pid": 7, "tid": 9, "ts": 0, "dur": 8, "args": {"avg ms": 0}},
        {"ph": "X", "name": "b", "pid": 7, "tid": "GPU", "ts": 1700000000000001, "dur": 1},
        {"ph": "M", "name": "thread_name", "pid": 7, "tid": 1, "args": {"name": "UI"}},
        {"ph": "M", "name": "process_name", "pid": 7, "args": {"name": "app"}}]}"#;
    let text = |args| folded(trace, args).clean_text().replace('\u{FFFD}', "");
    assert_eq!(text(&["--root=thread"]), "GPU;b 1000\nUI;a 8000\n");
    assert_eq!(text(&["--root=process", "--metric=thread_time"]), "app;a 3000\n");
}

#[test]
fn samples_point_into_stack_frames() {
    let trace = r#"{"traceEvents": [], "samples": [
        {"ts": "10", "tid": "1", "weight": "1", "sf": 3}, {"ts": "20", "tid": "1", "sf": 2}],
        "stackFrames": {"3": {"name": "draw(app.js:7:1)", "category": "JavaScript", "parent": 2},
        "2": {"name": "main", "parent": "1"}, "1": {"name": "[root]", "category": "root"}}}"#;
    assert_eq!(folded(trace, &[]).clean_text(), "main 1\nmain;draw 1\n");
    folded(trace.replace("\"sf\": 3", "\"sf\": 4"), &[]).assert_fails(1, "stack frame 4");
    folded(trace.replace("\"parent\": \"1\"", "\"parent\": 3"), &[]).assert_fails(1, "a cycle");
}

#[test]
fn times_count_from_the_earliest_event_of_any_thread() {
    let other = events("X:early:1000:1000").replace("\"tid\":2", "\"tid\":3");
    let trace = format!("[{},{other}]", events("X:z:3000:2000 X:a:5000:2000"));
    assert_eq!(folded(&trace, &["--time=3ms..5ms"]).clean_text(), "a 1000000\nz 1000000\n");
    let chart = frames(piped(&trace, &["--flamechart", "--static"]).clean_text());
    assert!(
        frame(&chart, "early").x < frame(&chart, "z").x
            && frame(&chart, "z").x < frame(&chart, "a").x
    );
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(40))]

    #[test]
    fn self_times_add_up_to_the_outermost_event(
        inner in prop::collection::vec(("[BEX]:[abc]?", 1..50u32, 0..60u32), 0..30)
    ) {
        let words = inner.iter().map(|(event, time, length)| format!(" {event}:{time}:{length}"));
        let outcome = folded(trace(&format!("X:all:0:200{}", String::from_iter(words))), &[]);
        let weights = outcome.text().lines().map(|line| line.rsplit_once(' ').unwrap().1);
        prop_assert_eq!(weights.map(|weight| weight.parse::<u64>().unwrap()).sum::<u64>(), 200_000);
    }
}

#[test]
fn times_since_1970_keep_their_decimals() {
    let words = "X:main:1798274464481881.125:1.5 X:draw:1798274464481881.2:0.001";
    assert_eq!(folded(trace(words), &[]).clean_text(), "main 1499\nmain;draw 1\n");
    folded(trace("X:main:1e30:1"), &[]).assert_fails(1, "time");
}

const CLANG: &str =
    r#"{"ph":"M","name":"process_name","pid":1,"tid":2,"args":{"name":"clang-19"}}"#;

#[test]
fn of_async_events_only_the_headers_of_clang_count() {
    let list =
        events("X:Frontend:0:10 b:Source:1 b:Source:2 e:Source:4 e:Source:7 b:fetch:1 e:fetch:9");
    let list = list.replace(r#""name":"Source""#, r#""name":"Source","cat":"Source""#);
    assert_eq!(
        folded(format!("[{list},{CLANG}]"), &["--root=none"]).clean_text(),
        "Frontend 4000\nFrontend;Source 4000\nFrontend;Source;Source 2000\n"
    );
}

#[test]
fn of_two_equal_spans_only_clang_writes_the_callee_first() {
    let list = events("X:first:0:5 X:second:0:5");
    assert_eq!(folded(format!("[{list}]"), &[]).clean_text(), "first;second 5000\n");
    assert_eq!(
        folded(format!("[{list},{CLANG}]"), &["--root=none"]).clean_text(),
        "second;first 5000\n"
    );
}

#[test]
fn an_overlap_says_how_much_was_cut() {
    folded(trace("X:main:0:10 X:draw:8:5"), &[]).assert_warns("cuts 0.003 ms off");
}

#[test]
fn an_endless_string_is_refused() {
    let mut text = br#"{"traceEvents":[{"ph":"X","name":""#.to_vec();
    text.resize(257 << 20, b'a');
    folded(text, &[]).assert_fails(1, "a value is longer than");
}
