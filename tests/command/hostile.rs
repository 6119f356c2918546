//! One hostile name, wherever a format has room for text, through every output.

use crate::run::piped;

const NAME: &str = "x]]></script></style></text><injected>&amp\u{1b}]0\u{7}--><!--";

/// `§` stands for the name.
const INPUTS: [(&str, &str); 12] = [
    ("folded", "§;main 1\n"),
    ("perf-script", "§ 7 1.000000: 1 cpu-clock:\n\t10 §+0x1 (/opt/§)\n\t20 main (/opt/app)\n\n"),
    ("dtrace", "\n  §\n              §`§+0x1\n              app`main\n                3\n"),
    ("bpftrace", "@[\n    §+1\n    main+2\n, §]: 3\n"),
    (
        "macos-sample",
        "Process: § [4]\n\nCall graph:\n    2 Thread_7: §\n      2 §  (in §) + 9  [0x1]  §:4\n",
    ),
    ("vtune", "Function Stack,CPU Time:Self,Module\nmain,0.1,app\n §,1.0,§\n"),
    (
        "jstack",
        "Full thread dump §:\n\n\"§\" #1 prio=5 tid=0x7f nid=1 runnable\n   java.lang.Thread.State: RUNNABLE\n\tat a.§.run(§:1)\n\n",
    ),
    (
        "art-alloc",
        "+0,jthread[§], jclass[L§; file: §], size[24, hex: 0x18]\n+1,L§;::run()V\n=2,0;1\n2\n",
    ),
    (
        "trace-event",
        r#"[{"ph":"M","name":"thread_name","pid":1,"tid":1,"args":{"name":"§"}},
            {"ph":"M","name":"process_name","pid":1,"args":{"name":"§"}},
            {"ph":"X","name":"§","cat":"§","pid":1,"tid":1,"ts":0,"dur":5,"args":{"§":"§"}}]"#,
    ),
    (
        "v8",
        r#"{"nodes":[{"id":1,"callFrame":{"functionName":"(root)"},"children":[2]},
            {"id":2,"callFrame":{"functionName":"§","url":"§","lineNumber":1}}],"samples":[2,2],"timeDeltas":[1,1]}"#,
    ),
    (
        "speedscope",
        r#"{"name":"§","exporter":"§","shared":{"frames":[{"name":"§","file":"§","line":1}]},
            "profiles":[{"type":"sampled","name":"§","unit":"seconds","startValue":0,"samples":[[0]],"weights":[1]}]}"#,
    ),
    (
        "firefox",
        r#"{"meta":{"preprocessedProfileVersion":55,"product":"§"},"threads":[{"name":"§","processName":"§","pid":"4",
            "stackTable":{"frame":[0],"prefix":[null]},"frameTable":{"func":[0]},"stringArray":["§"],
            "funcTable":{"name":[0],"isJS":[true],"fileName":[0],"resource":[-1]},
            "samples":{"stack":[0,0],"timeDeltas":[1,1]}}]}"#,
    ),
];

#[track_caller]
fn assert_stays_text(format: &str, input: &[u8]) {
    let written = |flags: &[&str]| {
        let outcome = piped(input, &[&["--format", format], flags].concat());
        assert_eq!(outcome.code, Some(0), "{format} {flags:?}: {}", outcome.stderr);
        let text = outcome.text().to_owned();
        assert!(
            !(text.clone() + &outcome.stderr).contains(['\u{1b}', '\u{7}']),
            "{format} {flags:?}"
        );
        text
    };
    let has_order = ["folded", "perf-script", "trace-event", "v8", "speedscope", "firefox"];
    let chart = if has_order.contains(&format) { "--flamechart" } else { "--reverse" };
    for flags in [&[][..], &["--static"], &[chart], &["--by=module"]] {
        let svg = written(flags);
        let document = roxmltree::Document::parse(&svg).unwrap();
        assert!(!document.descendants().any(|node| node.has_tag_name("injected")), "{format}");
    }
    assert!(!written(&["--to=html"]).contains("<injected"), "{format}");
    serde_json::from_str::<serde_json::Value>(&written(&["--to=json"])).unwrap();
    for output in ["--to=table", "--to=folded"] {
        assert!(written(&[output]).contains("<injected>"), "{format} {output}");
    }
}

#[test]
fn no_reader_lets_a_name_become_markup_or_a_terminal_command() {
    let quoted = serde_json::to_string(NAME).unwrap();
    for (format, template) in INPUTS {
        let is_json = template.starts_with(['[', '{']);
        let input = template.replace('§', if is_json { quoted.trim_matches('"') } else { NAME });
        assert_stays_text(format, input.as_bytes());
        for stored in ["pprof", "svg"] {
            assert_stays_text(stored, &piped(&input, &["--format", format, "--to", stored]).stdout);
        }
    }
}
