//! What Android adds.

use std::fs;

use super::recording::{Recording, Sample, sample, sized};
use super::{AARCH64_ID, BASE};
use crate::run::{folded, piped, project, run};

/// A protobuf field that holds bytes, fewer than 2^14 of them.
fn field(tag: u8, bytes: &[u8]) -> Vec<u8> {
    [&[tag << 3 | 2, bytes.len() as u8 | 0x80, (bytes.len() >> 7) as u8], bytes].concat()
}

/// Protobuf fields that hold numbers below 128, with the tags 1, 2 and so on.
fn numbers(values: &[u8]) -> Vec<u8> {
    (1..).zip(values).flat_map(|(tag, &value)| [tag << 3, value]).collect()
}

/// A file of one of simpleperf's types, with a symbol at every 16 bytes.
fn embedded(path: &str, kind: u8, symbols: &[&str]) -> Vec<u8> {
    let symbols = (0..).zip(symbols).flat_map(|(index, name)| {
        field(4, &[numbers(&[16 * index, 16]), field(3, name.as_bytes())].concat())
    });
    sized(&[field(1, path.as_bytes()), vec![2 << 3, kind], symbols.collect()].concat())
}

fn app(facts: &str) -> Recording {
    let mut recording = Recording::of(&["cpu-clock", "sched:sched_switch"]);
    let files = [
        (
            "/libart.so",
            2,
            &["_ZN3art7ExecuteEv", "art_quick_generic_jni_trampoline", "Object_wait"][..],
        ),
        ("/base.vdex", 3, &["notes.Main.main", "notes.Store.load"]),
        ("/perf.data_jit_app_cache:0-9", 2, &["void notes.Store.load(int)"]),
    ];
    recording.feature(129, facts.replace(' ', "\0").into_bytes());
    recording.feature(
        132,
        files.iter().flat_map(|(path, kind, symbols)| embedded(path, *kind, symbols)).collect(),
    );
    for (index, (path, ..)) in (1..).zip(files) {
        recording.map(7, 1, index * BASE, path);
    }
    recording.name(7, 1, "notes app", false);
    recording
}

const EXECUTE: u64 = BASE;
const MAIN: u64 = 2 * BASE;

#[test]
fn the_frames_of_art_are_hidden_and_a_method_is_one_however_it_ran() {
    let [trampoline, wait, interpreted, compiled] = [BASE + 16, BASE + 32, MAIN + 16, 3 * BASE];
    let mut recording = app("product_props Acme:Phone:one ");
    let bytes = recording
        .sample(sample(7, 2, &[wait, trampoline, compiled, EXECUTE, interpreted, EXECUTE, MAIN]))
        .bytes();
    assert_eq!(
        folded(&bytes, &[]).clean_text(),
        "notes app;notes.Main.main;notes.Store.load;Object_wait 10\n"
    );
    assert_eq!(
        folded(&bytes, &["--show-art-frames", "--raw-names", "--depth=3"]).clean_text(),
        "notes app;notes.Main.main;art::Execute();notes.Store.load 10\n"
    );
    assert!(piped(&bytes, &["--info"]).text().contains("Device: Acme, Phone, one\n"));
}

#[test]
fn time_on_and_off_the_cpu_share_a_picture_and_differ_in_colour() {
    let mut recording = app("trace_offcpu true ");
    let bytes = recording
        .sample(Sample { event: 1, ..sample(7, 100, &[MAIN]) })
        .sample(sample(7, 130, &[MAIN]))
        .bytes();
    for (flag, weight) in [("--strict", 40), ("--metric=cpu-clock", 10), ("--metric=off_cpu", 30)] {
        assert_eq!(
            folded(&bytes, &[flag]).clean_text(),
            format!("notes app;notes.Main.main {weight}\n")
        );
    }
    assert!(piped(&bytes, &[] as &[&str]).text().contains("Self: own 25%, off-CPU 75%"));
}

#[test]
fn a_binary_cache_beside_the_recording_is_used() {
    let folder = tempfile::tempdir().unwrap();
    let (cache, path) = (folder.path().join("binary_cache"), folder.path().join("perf.data"));
    let mut recording = app("");
    recording.build_id("/data/libnest.so", AARCH64_ID).map(7, 1, 9 * BASE, "/data/libnest.so");
    fs::write(&path, recording.sample(sample(7, 2, &[9 * BASE + 0x794, MAIN])).bytes()).unwrap();
    let read = || run(&[path.to_str().unwrap(), "--to=folded"]);
    assert_eq!(
        read().assert_warns("binary_cache").text(),
        "notes app;notes.Main.main;[libnest.so] 10\n"
    );

    fs::create_dir(&cache).unwrap();
    fs::copy(project("golden/nest/aarch64"), cache.join("unstripped.so")).unwrap();
    fs::write(cache.join("build_id_list"), format!("0x{AARCH64_ID}=unstripped.so\n")).unwrap();
    assert_eq!(read().clean_text(), "notes app;notes.Main.main;leaf;mix 10\n");
}

#[test]
fn a_protobuf_trace_has_its_names_after_its_samples() {
    // An address, a file, a symbol and how it ran.
    let chain =
        [[0, 0, 0, 0], [0, 1, 0, 3], [0, 2, 0, 1]].map(|entry| field(3, &numbers(&entry))).concat();
    let file = |id, path: &str, symbol: &str| {
        field(3, &[numbers(&[id]), field(2, path.as_bytes()), field(3, symbol.as_bytes())].concat())
    };
    let records = [
        field(5, &field(1, b"cpu-clock")),
        field(1, &[numbers(&[1, 7]), chain, vec![4 << 3, 25]].concat()),
        file(0, "/libc.so", "read(int)"),
        file(1, "/libart.so", "art::Execute()"),
        file(2, "/base.vdex", "notes.Main.main"),
        field(4, &[numbers(&[7, 7]), field(3, b"notes app")].concat()),
        Vec::new(),
    ];
    let bytes =
        [b"SIMPLEPERF\x01\0".to_vec(), records.iter().flat_map(|record| sized(record)).collect()]
            .concat();
    assert_eq!(folded(&bytes, &[]).clean_text(), "notes app;notes.Main.main;read 25\n");
    let of_no_event = sized(&field(1, &[4 << 3, 25, 5 << 3, 1]));
    folded([&bytes[..12], &of_no_event, &bytes[12..]].concat(), &[])
        .assert_warns("never defined: 1");
    assert_eq!(
        folded(&bytes[..bytes.len() - 9], &[]).assert_warns("the trace ends early").text(),
        "unknown;notes.Main.main;read 25\n"
    );
}

#[test]
fn a_symbol_map_names_code_that_has_no_mapping() {
    let mut recording = Recording::of(&["cpu-clock"]);
    recording.feature(129, Vec::new()).feature(132, embedded("perf-7.map", 4, &["main", "draw"]));
    recording.name(7, 1, "game", false).sample(sample(7, 2, &[20, 4]));
    assert_eq!(folded(recording.bytes(), &[]).clean_text(), "game;main;draw 10\n");
}
