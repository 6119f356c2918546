//! V8's CPU and heap profiles.

use crate::run::folded;

fn node(id: u32, name: &str, links: &str) -> String {
    let frame = format!(r#"{{"functionName":"{name}","url":"file:///app.js","lineNumber":{id}}}"#);
    format!(r#"{{"id":{id},"callFrame":{frame},"hitCount":{}{links}}}"#, id - 1)
}

fn cpu_profile(rest: &str) -> String {
    let nodes = [
        node(3, "draw", ""),
        node(1, "(root)", r#","children":[2]"#),
        node(2, "", r#","children":[3]"#),
    ];
    format!(r#"{{"nodes":[{}],"startTime":100,"endTime":200{rest}}}"#, nodes.join(","))
}

const SAMPLES: &str = r#","samples":[2,3,3,2],"timeDeltas":[10,20,-5,45]"#;

#[test]
fn samples_are_counted_and_last_until_the_next() {
    let profile = cpu_profile(SAMPLES);
    assert_eq!(folded(&profile, &[]).clean_text(), "(anonymous) 2\n(anonymous);draw 2\n");
    assert_eq!(folded(&profile, &["--time=0.02ms..0.05ms"]).clean_text(), "(anonymous);draw 2\n");
    let times = folded(format!(r#"{{"profile":{profile}}}"#), &["--metric=sampled_time"]);
    assert_eq!(times.clean_text(), "(anonymous) 50000\n(anonymous);draw 40000\n");
    assert_eq!(folded(cpu_profile(""), &[]).clean_text(), "(anonymous) 1\n(anonymous);draw 2\n");
}

#[test]
fn chunks_in_a_trace_belong_to_the_thread_that_started_them() {
    let chunk = |nodes: String, samples| {
        let data = format!(
            r#"{{"cpuProfile":{{"nodes":[{nodes}],"samples":{samples}}},"timeDeltas":[1,1]}}"#
        );
        format!(
            r#"{{"ph":"P","name":"ProfileChunk","id":"0x1","pid":1,"tid":9,"ts":9,"args":{{"data":{data}}}}}"#
        )
    };
    let events = [
        r#"{"ph":"P","name":"Profile","id":"0x1","pid":1,"tid":5,"ts":1,"args":{"data":{"startTime":1}}}"#.to_owned(),
        r#"{"ph":"X","name":"Task","pid":1,"tid":5,"ts":1,"dur":4}"#.to_owned(),
        chunk([node(1, "(root)", ""), node(2, "main", r#","parent":1"#)].join(","), "[2,2]"),
        chunk(node(3, "draw", r#","parent":2"#), "[3,2]"),
    ];
    let trace = format!("[{}]", events.join(","));
    let by_thread = folded(&trace, &["--root=thread"]);
    assert_eq!(by_thread.clean_text(), "Thread 5;main 3\nThread 5;main;draw 1\n");
    assert_eq!(folded(&trace, &["--metric=time"]).clean_text(), "Task 4000\n");
}

#[test]
fn a_broken_tree_is_an_error() {
    let profile = cpu_profile(SAMPLES);
    for (from, to, phrase) in [
        ("\"children\":[3]", "\"children\":[3,1]", "a cycle"),
        ("\"children\":[2]", "\"children\":[2,3]", "two callers"),
        ("\"id\":3", "\"id\":2", "two nodes have the id 2"),
        (",45]", "]", "4 samples, but times for only 3"),
        ("45]}", "4", "ends in the middle of a V8 profile"),
    ] {
        folded(profile.replace(from, to), &[]).assert_fails(1, phrase);
    }
}

#[test]
fn samples_of_a_missing_node_are_unknown() {
    let profile = cpu_profile(SAMPLES).replace("[2,3,3,2]", "[2,8,8,2]");
    let outcome = folded(&profile, &[]);
    outcome.assert_warns("never defines: 2, the first to node 8");
    assert_eq!(outcome.text(), "(anonymous) 2\n[unknown] 2\n");
    folded(&profile, &["--strict"]).assert_fails(1, "node 8");
}

fn heap_profile(depth: usize) -> String {
    let call = r#"{"callFrame":{"functionName":"f"},"selfSize":0,"children":["#;
    let leaf = r#"{"children":[],"selfSize":64,"callFrame":{"functionName":"new"}}"#;
    format!(r#"{{"head":{}{leaf}{}}}"#, call.repeat(depth), "]}".repeat(depth))
}

#[test]
fn nested_calls_are_read_up_to_a_limit() {
    assert_eq!(folded(heap_profile(5000), &[]).clean_text(), "f;".repeat(5000) + "new 64\n");
    folded(heap_profile(100_000), &[]).assert_fails(1, "nested more than 5000 deep");
}

#[test]
fn json_of_two_formats_or_of_none_is_refused() {
    let both = cpu_profile(r#","traceEvents":[]"#);
    folded(&both, &[]).assert_fails(1, "both trace-event and v8");
    assert_eq!(folded(&both, &["--format=v8"]).clean_text().lines().count(), 2);
    folded(r#"{"name": "shop", "version": 3}"#, &[]).assert_fails(1, "`traceEvents`");
    folded("[{\"a\":".repeat(100_000), &[]).assert_fails(1, "JSON of another kind");
}

#[test]
fn a_script_s_url_gives_its_path() {
    for (url, path) in [
        ("file:///srv/my%20shop/caf%C3%A9.js", "/srv/my shop/café.js"),
        ("file://localhost/srv/app.js", "/srv/app.js"),
        ("file://server/share/app.js", "//server/share/app.js"),
        ("file:///C:/shop/app.js", "C:/shop/app.js"),
        ("https://example.org/my%20app.js", "https://example.org/my%20app.js"),
    ] {
        let profile = cpu_profile(SAMPLES).replace("file:///app.js", url);
        let json = crate::tables::json(crate::run::piped(profile, &["--to=json"]).text());
        assert_eq!(json["lines"][0]["file"], path);
    }
}

#[test]
fn the_garbage_collector_is_a_module_of_its_own() {
    let profile = cpu_profile(SAMPLES)
        .replace(r#""draw","url":"file:///app.js""#, r#""(garbage collector)","url":"""#);
    let modules = folded(profile, &["--by=module"]);
    assert_eq!(modules.clean_text(), "app.js 2\napp.js;(garbage collector) 2\n");
}
