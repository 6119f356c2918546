//! The profilers of Python, Ruby and Valgrind, OpenTelemetry, and the trees of other viewers.

use crate::run::{folded, json, piped, run};

fn golden(name: &str, flags: &[&str]) -> String {
    run(&[&[&*format!("golden/{name}"), "--to=folded"], flags].concat()).text().to_owned()
}

/// The expected samples are those that `profiling.sampling replay --collapsed` gives.
#[test]
fn python_s_sampler_gives_the_same_in_both_its_files() {
    let expected = "\
_run_module_as_main;_run_code;<module> 200000000
_run_module_as_main;_run_code;<module>;checkout;price 65000000
_run_module_as_main;_run_code;<module>;checkout;price;price.<locals>.<genexpr> 83000000
";
    assert_eq!(golden("profilers/shop.tachyon", &[]), expected);
    assert!(golden("profilers/shop.pstats", &[]).ends_with(expected));
    assert!(!golden("profilers/shop.tachyon", &["--time=200ms.."]).contains("price"));
}

/// The expected samples are those that `stackprof --stackcollapse` gives.
#[test]
fn stackprof_has_stacks_or_else_a_call_graph() {
    let text = golden("profilers/shop.stackprof.json", &[]);
    let ends = Vec::from_iter(text.lines().map(|line| line.rsplit(';').next().unwrap()));
    assert_eq!(ends, ["Range#each 3", "Enumerable#sum 11", "Object#price 9"]);
    let graph = r#"{"mode":"object","interval":10,"gc_samples":0,"frames":{
        "1":{"name":"a","total_samples":3,"samples":1,"edges":{"2":2}},
        "2":{"name":"b","total_samples":2,"samples":2}}}"#;
    assert!(folded(graph, &[]).assert_warns("raw: true").text().ends_with("a 10\na;b 20\n"));
}

#[test]
fn austin_s_modes_have_their_units() {
    let text = "# austin: 3.7.0\n# mode: full\n\nP4;T0:5;C:\\a.py:main:3 30,0,64\nP4;T0:5;a.py:wait:9 70,1,-8\n";
    for (metric, expected) in [
        ("wall", "main 30000\nwait 70000\n"),
        ("cpu", "main 30000\n"),
        ("alloc_bytes", "main 64\n"),
        ("freed_bytes", "wait 8\n"),
    ] {
        assert_eq!(folded(text, &["--metric", metric]).clean_text(), expected);
    }
}

#[test]
fn nested_totals_become_self_weights() {
    let d3 = r#"{"children":[{"children":[{"name":"b","value":1.5}],"name":"a","value":4}],"name":"root"}"#;
    assert_eq!(folded(d3, &[]).clean_text(), "a 2.5\na;b 1.5\n");
    folded(d3.replace('4', "1"), &[]).assert_warns("lighter than their callees");
    let deep = r#"{"name":"a","value":1,"children":["#.repeat(6_000);
    folded(deep, &[]).assert_fails(1, "nested more than");

    let pyinstrument = r#"{"root_frame":{"function":"total","class_name":"Cart","time":0.003,"children":[
        {"function":"[self]","time":0.001},{"function":"[await]","time":0.002}]}}"#;
    let expected = "Cart.total 1000000\nCart.total;[await] 2000000\n";
    assert_eq!(folded(pyinstrument, &[]).clean_text(), expected);
}

#[test]
fn pyroscope_s_bars_stand_on_their_callers_on_both_sides() {
    let file = |format, levels| {
        format!(
            r#"{{"flamebearer":{{"names":["total","a","b","c"],"levels":{levels}}},"metadata":{{"format":"{format}"}}}}"#
        )
    };
    let single = file("single", "[[0,9,0,0],[0,4,4,1,0,5,2,2],[6,3,3,3]]");
    assert_eq!(folded(single, &[]).clean_text(), "a 4\nb 2\nb;c 3\n");
    let double = file("double", "[[0,4,0,0,6,0,0],[0,4,4,0,1,1,1,0,0,0,0,5,5,2]]");
    assert_eq!(folded(double, &[]).clean_text(), "a 4 1\nb 0 5\n");
}

#[test]
fn massif_has_its_peak_and_its_end_and_dhat_all_that_was_allocated() {
    let massif = "time_unit: i\nmem_heap_B=90\nn2: 90 (heap allocation functions)
 n1: 80 0x1: load (m.c:3)\n  n0: 80 0x2: main (m.c:6)\n n0: 10 in 2 places, all below massif's threshold (1.00%)
n1: 5 (heap allocation functions)\n n0: 5 0x3: main (m.c:7)\n";
    assert_eq!(folded(massif, &[]).clean_text(), "[below massif's threshold] 10\nmain;load 80\n");
    assert_eq!(folded(massif, &["--metric=live_bytes"]).clean_text(), "main 5\n");
    let dhat = r#"{"dhatFileVersion":2,"mode":"rust-heap","pps":[{"tb":90,"tbk":3,"gb":60,"eb":30,"fs":[1,2]}],
        "ftbl":["[root]","0x1: shop::load (src/lib.rs:3:5)","0x2: ??? (in /lib/libc.so.6)"]}"#;
    for (metric, amount) in [("alloc", 90), ("alloc_objects", 3), ("peak_bytes", 60), ("live", 30)]
    {
        let expected = format!("[libc.so.6];shop::load {amount}\n");
        assert_eq!(folded(dhat, &["--metric", metric]).clean_text(), expected);
    }
}

#[test]
fn opentelemetry_s_samples_have_values_or_times() {
    let valued =
        std::fs::read_to_string("golden/minimal/otlp-json.json").unwrap().replace('§', "work");
    assert_eq!(folded(&valued, &["--root=thread"]).clean_text(), "pool;main;work 777\n");
    let timed = valued.replace(r#""values":["777"]"#, r#""timestampsUnixNano":["5000","9000"]"#);
    assert_eq!(folded(&timed, &[]).clean_text(), "main;work 2\n");
    assert_eq!(folded(&timed, &["--time=1us.."]).clean_text(), "main;work 1\n");
    assert!(golden("minimal/otlp.bin", &[]).ends_with("~ 777\n"));
}

#[test]
fn callgrind_keeps_static_functions_apart_and_callers_out_of_names() {
    let calls = |a: &str, b: &str| {
        format!(
            "creator: callgrind-3.19.0\nevents: Ir\nfl=a.c\nfn=a\ncfn={a}\ncalls=1 1\n1 10\nfn={a}\ncfn=cheap\ncalls=1 1\n1 10
fn=cheap\n1 10\nfl=b.c\nfn=b\ncfn={b}\ncalls=1 1\n1 90\nfn={b}\ncfn=dear\ncalls=1 1\n1 90\nfn=dear\n1 90\ntotals: 100\n"
        )
    };
    for text in [calls("helper", "helper"), calls("helper'a'main", "helper'b'main")] {
        assert!(folded(text, &[]).text().ends_with("\na;helper;cheap 10\nb;helper;dear 90\n"));
    }
}

#[test]
fn time_that_is_not_work_is_no_frame() {
    let hermes = r#"{"traceEvents":[],"samples":[{"ts":1,"sf":1},{"ts":2,"sf":2}],"stackFrames":{
        "1":{"name":"[root]","category":"root"},"2":{"name":"f(a.js:1:1)","category":"JavaScript","parent":1}}}"#;
    assert_eq!(folded(hermes, &[]).assert_warns("nothing ran are left out: 1").text(), "f 1\n");

    let dotnet = r#"{"exporter":"Microsoft.Diagnostics.Tracing.TraceEvent@3","shared":{"frames":[{"name":"Threads"},
        {"name":"shop!Cart.Total()"},{"name":"CPU_TIME"}]},"profiles":[{"unit":"nanoseconds","samples":[[0,1,2]],"weights":[5]}]}"#;
    assert_eq!(folded(dotnet, &[]).clean_text(), "shop!Cart.Total() 5\n");

    let event = |cat, name, start, length| {
        format!(
            r#"{{"ph":"X","cat":"{cat}","name":"{name}","pid":1,"tid":1,"ts":{start},"dur":{length}}}"#
        )
    };
    let mut events = vec![
        event("Trace", "PyTorch Profiler (0)", 0, 99),
        event("gpu_user_annotation", "step", 0, 50),
        event("user_annotation", "ProfilerStep#7", 2, 5),
        event("cpu_op", "relu", 4, 1),
    ];
    let trace = |events: &[String]| folded(format!("[{}]", events.join(",")), &[]);
    assert_eq!(trace(&events).clean_text(), "ProfilerStep 4000\nProfilerStep;relu 1000\n");
    events.push(event("python_function", "__enter__", 1, 2));
    assert_eq!(trace(&events).clean_text(), "__enter__ 2000\nrelu 1000\n");

    let node = run(&["golden/profilers/fib.cpuprofile.xz", "--static"]);
    assert!(node.text().contains("<title>Wall-clock time</title>"));
}

#[test]
fn a_goroutine_s_labels_choose_it() {
    for header in
        [r#"[select labels:{"a": "1", "job": "my cart"}]"#, r#"[select] {a: 1, job: "my cart"}"#]
    {
        let dump = format!(
            "goroutine 1 [running]:\nmain.a()\n\t/m.go:1\n\ngoroutine 2 {header}:\nmain.b()\n\t/m.go:2\n"
        );
        assert_eq!(
            folded(&dump, &["--label=job=^my cart$", "--state=select"]).clean_text(),
            "main.b 1\n"
        );
    }
}

#[test]
fn a_go_stack_at_the_runtime_s_limit_is_marked() {
    let profile = |depth| {
        format!(
            "goroutine profile: total 1\n1 @ 0x1\n{}",
            "#\t0x1\tmain.walk+0x1\t/m.go:3\n".repeat(depth)
        )
    };
    for (depth, is_marked) in [(100, false), (128, true), (300, false)] {
        assert_eq!(
            folded(profile(depth), &[]).text().starts_with("[truncated];"),
            is_marked,
            "{depth}"
        );
    }
}

#[test]
fn a_sliver_that_could_stand_on_two_frames_gets_no_path() {
    let frame = |name, count, [x, y, width]: [f64; 3]| {
        format!(
            r#"<g><title>{name} ({count} samples, 1.00%)</title><rect x="{x}" y="{y}" width="{width}"/></g>"#
        )
    };
    let frames = [
        frame("all", 9_000, [0.0, 32.0, 90.0]),
        frame("a", 2, [0.0, 16.0, 0.0]),
        frame("b", 8_998, [0.0, 16.0, 90.0]),
        frame("of_a", 1, [0.0, 0.0, 0.0]),
        frame("of_b", 3, [0.0, 0.0, 0.0]),
    ];
    let svg = format!(r#"<svg><g id="frames">{}</g></svg>"#, frames.concat());
    assert_eq!(folded(svg, &[]).text(), "a 2\nb 8995\nb;of_b 3\n");
}

#[test]
fn odd_lines_of_android_and_bcc_keep_their_names() {
    let anr = "\"main\" prio=5 tid=1 Runnable\n  | group=\"main\"\n  at a.B.c(:com.google.android.gms@22 (1504-44):2)\n\n";
    assert_eq!(folded(anr, &[]).clean_text(), "main;a.B.c 1\n");
    let bcc = "Tracing 1 functions for \"add\"...\n  4005d0           add+0x4\n  400700           main+0x1c\n    --\n    app [7]\n    3\n";
    assert_eq!(folded(bcc, &[]).clean_text(), "app;main;add 3\n");
}

#[test]
fn no_break_spaces_of_pasted_text_are_spaces() {
    let bcc = "Tracing off-CPU time (us) of all threads\n    schedule\n    -                app (7)\n        12\n";
    assert_eq!(json(bcc.replace(' ', "\u{a0}"), &[])["total"], 12_000);
    let dump = "goroutine 1 [running]:\nmain.a()\n\u{a0}\u{a0}/m.go:1 +0x1\n";
    assert_eq!(folded(dump, &[]).clean_text(), "main.a 1\n");
    assert_eq!(folded("a\u{a0}b 1\n", &[]).clean_text(), "a\u{a0}b 1\n");
}

#[test]
fn an_empty_default_metric_gives_way() {
    let text = "events: Misses Ir\nfn=a\n1 0 7\n";
    assert!(
        folded(text, &[])
            .assert_warns("its Misses is empty, so Ir is shown")
            .text()
            .ends_with("a 7\n")
    );
}

#[test]
fn a_format_that_is_not_read_names_its_converter() {
    for (start, hint) in [
        (&b"Nettrace\x14\0\0\0"[..], "dotnet-trace convert"),
        (b"go 1.23 trace\0\0\0\x01", "go tool trace"),
        (b"MOJ\x04\x01", "mojo2austin"),
        (b"\x04\x08{\x10:\x0cversion", "stackprof FILE --json"),
        (b"BeginHeader\nSampledProfile, TimeStamp, 1\nSampledProfile, 2, 1\n", "xperf"),
    ] {
        piped(start, &["-q"]).assert_fails(1, hint);
    }
}
