//! The Firefox Profiler's formats.

use crate::run::{folded, piped};

const GECKO: &str = r#"{"libs": [], "meta": {"stackwalk": 1, "startTime": 1000}, "threads": [], "processes": [{
  "meta": {"startTime": 1005}, "libs": [{"start": 4096, "end": 8192, "name": "libxul.so"}],
  "threads": [{"name": "DOM Worker", "pid": 4, "tid": 5,
    "samples": {"data": [[2, 1.5], [3, 2.5], [3, 3.5], [null, 4.5]], "schema": {"stack": 0, "time": 1}},
    "stackTable": {"schema": {"prefix": 0, "frame": 1}, "data": [[null, 0], [0, 1], [1, 2], [2, 3]]},
    "frameTable": {"schema": {"location": 0, "line": 2}, "data": [[0], [1], [2, false, 9], [3]]},
    "stringTable": ["(root)", "js::Run(JSContext*) (in libxul.so) + 4", "draw (https://a.test:80/ui.js:7:3)[2]", "0x1010"]}]}]}"#;

#[test]
fn gecko_locations_are_taken_apart() {
    let outcome = folded(GECKO, &["--root=none", "--addrs"]);
    assert_eq!(outcome.text(), "[unknown] 1\njs::Run;draw 1\njs::Run;draw;[libxul.so <10>] 2\n");
    assert_eq!(folded(GECKO, &["--time=0..0.5ms"]).text(), "DOM Worker;js::Run;draw 1\n");
    outcome.assert_warns("50% of the samples are in code with no symbol");
}

const TABLES: &str = r#""stackTable": {"frame": [0, 1], "prefix": [null, 0]},
  "frameTable": {"func": [0, 1], "line": [null, 3]},
  "funcTable": {"name": [0, 1], "isJS": [false, true], "resource": [-1, -1]},
  "stringArray": ["main", "draw"]"#;

/// One thread, with its own tables or with shared ones.
fn processed(own: &str, shared: &str) -> String {
    format!(
        r#"{{"meta": {{"preprocessedProfileVersion": 55, "sampleUnits": {{"threadCPUDelta": "µs"}}}},
        "shared": {{{shared}}}, "threads": [{{"name": "ui", "pid": "4", {own}
        "samples": {{"stack": [1, 0, 1], "timeDeltas": [1, 1, 1], "weight": [1, 5, 1], "threadCPUDelta": [9, 0, 1]}}}}]}}"#
    )
}

#[test]
fn processed_tables_may_be_shared() {
    let by_offset = TABLES.replace(r#""prefix": [null, 0]"#, r#""prefixOffset": [0, 1]"#);
    for file in
        [processed(&format!("{TABLES},"), ""), processed("", TABLES), processed("", &by_offset)]
    {
        assert_eq!(folded(&file, &[]).clean_text(), "ui;main 5\nui;main;draw 2\n");
        assert_eq!(
            folded(&file, &["--metric=samples"]).clean_text(),
            "ui;main 1\nui;main;draw 2\n"
        );
        assert_eq!(folded(&file, &["--metric=cpu"]).clean_text(), "ui;main;draw 10000\n");
    }
}

#[test]
fn broken_tables_are_errors() {
    for (from, to, phrase) in [
        ("[null, 0]", "[1, 0]", "the caller of stack 0"),
        ("\"frame\": [0, 1]", "\"frame\": [0, 2]", "frame 2"),
        ("\"func\": [0, 1]", "\"func\": [0, 2]", "function 2"),
        (", \"draw\"", "", "string 1"),
        ("[1, 0, 1]", "[1, 0, 2]", "stack 2"),
    ] {
        folded(processed("", TABLES).replace(from, to), &[]).assert_fails(1, phrase);
    }
}

#[cfg(feature = "native")]
#[test]
fn addresses_are_named_from_the_binary_with_their_build_id() {
    use object::{Object, ObjectSymbol};
    let bytes = std::fs::read(crate::run::project("golden/nest/x86_64")).unwrap();
    let binary = object::File::parse(&*bytes).unwrap();
    let id = String::from_iter(
        binary.build_id().unwrap().unwrap().iter().map(|byte| format!("{byte:02x}")),
    );
    let base = object::ObjectSegment::address(&binary.segments().next().unwrap());
    let address = binary.symbol_by_name("main").unwrap().address() - base;
    let file = format!(
        r#"{{"meta": {{"preprocessedProfileVersion": 49}}, "libs": [{{"path": "/opt/x86_64", "codeId": "{id}"}}],
        "threads": [{{"samples": {{"stack": [0]}}, "stackTable": {{"frame": [0], "prefix": [null]}},
        "frameTable": {{"func": [0], "address": [{address}]}}, "funcTable": {{"name": [0], "resource": [0]}},
        "resourceTable": {{"lib": [0]}}, "stringArray": ["{address:#x}"]}}]}}"#
    );
    assert_eq!(folded(&file, &["--symfs=golden/nest"]).clean_text(), "main 1\n");
    assert_eq!(folded(file.replace(&id, "0123"), &["--symfs=golden/nest"]).text(), "[x86_64] 1\n");
}

#[test]
fn newer_tables_keep_their_facts_in_flags() {
    let tables = TABLES
        .replace(
            r#""isJS": [false, true], "resource": [-1, -1]"#,
            r#""flags": [0, 1], "resource": [0, 0]"#,
        )
        .replace(r#""line": [null, 3]"#, r#""flags": [0, 16], "line": [8, 3]"#);
    let file = processed("", &tables).replace(": 55", ": 75");
    assert_eq!(folded(&file, &["--by=line"]).clean_text(), "ui;main 5\nui;main;draw:3 2\n");
    assert!(piped(&file, &["--to=json"]).clean_text().contains(r#""name":"draw","kind":"script""#));
    folded(file.replace(": 75", ": 76"), &[]).assert_warns("version 76");
}

#[test]
fn arrays_may_be_in_binary_slabs() {
    let plain = processed("", TABLES);
    let root = plain.replace(r#""weight": [1, 5, 1]"#, r#""weight": {"$s": 0}"#);
    // The version, the number of slabs and the root, and then each slab's type, start and length.
    let header = [1, 2, 1, 1, 44, 3, 10, 47, root.len() as u32].map(u32::to_le_bytes);
    let file =
        [b"\xdc\xdfJSLB\x01\x00", header.as_flattened(), &[1, 5, 1], root.as_bytes()].concat();
    assert_eq!(folded(&file, &[]).clean_text(), folded(plain, &[]).text());
    folded(&file[..100], &[]).assert_fails(1, "JSLB file is damaged");
}
