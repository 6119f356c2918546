//! Flight recordings. The expected weights are those that the JDK's `jfr print` gives.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::run::{Outcome, folded, piped, project};

fn recording(name: &str) -> Vec<u8> {
    let (file, mut bytes) =
        (File::open(project(&format!("golden/jfr/{name}.jfr.xz"))).unwrap(), Vec::new());
    xz2::read::XzDecoder::new(file).read_to_end(&mut bytes).unwrap();
    bytes
}

fn total(outcome: &Outcome) -> u64 {
    outcome
        .text()
        .lines()
        .map(|line| line.rsplit_once(' ').unwrap().1.parse::<u64>().unwrap())
        .sum()
}

#[test]
fn every_jdk_and_async_profiler_give_their_metrics() {
    let cases: [(&str, &[(&str, u64)]); 6] = [
        (
            "jdk8",
            &[
                ("cpu", 39),
                ("native", 18),
                ("alloc", 100_043_656),
                ("monitor", 326_927_471),
                ("park", 1_965_962_169),
            ],
        ),
        ("jdk11", &[("cpu", 44), ("alloc_bytes", 192_937_984)]),
        ("jdk17", &[("cpu", 41), ("alloc", 123_696_704), ("alloc_tlab", 132_120_576)]),
        ("jdk21", &[("cpu", 45), ("alloc", 130_397_304), ("monitor", 207_426_458)]),
        ("jdk25", &[("cpu", 45), ("cpu_time", 1_150_000_000), ("native", 26)]),
        (
            "async-profiler",
            &[
                ("cpu", 72),
                ("wall", 23_550_000_000),
                ("alloc", 58_720_256),
                ("live_bytes", 64),
                ("native_leak", 678_144),
            ],
        ),
    ];
    for (name, metrics) in cases {
        for (metric, expected) in metrics {
            assert_eq!(
                total(&folded(recording(name), &["--strict", "--metric", metric])),
                *expected,
                "{name} {metric}"
            );
        }
    }
    folded(recording("jdk8"), &["--metric=wall"])
        .assert_fails(1, "the input has cpu, alloc, native, monitor, park");
}

#[test]
fn an_allocation_ends_in_its_type_and_a_thread_can_be_the_root() {
    let outcome = folded(recording("jdk21"), &["--metric=alloc", "--root=thread"]);
    let is_expected = |line: &str| {
        line.starts_with("pool-1-thread-1;java.lang.Thread.run;")
            && line.contains(";example.shop.search.Index.distance;int[] ")
    };
    assert!(outcome.clean_text().lines().any(is_expected));
}

#[test]
fn frames_have_the_kind_that_the_recording_gives() {
    let kinds = |name, metric| {
        let outcome = piped(recording(name), &["--to=json", "--metric", metric]);
        let summary: serde_json::Value = serde_json::from_str(outcome.clean_text()).unwrap();
        let nodes = &summary["tree"].as_array().unwrap()[1..];
        Vec::from_iter(BTreeSet::from_iter(nodes.iter().map(|node| node["kind"].as_str().unwrap())))
            .join(", ")
    };
    assert_eq!(kinds("jdk21", "native"), "Java, inlined, interpreted, native method");
    assert_eq!(
        kinds("async-profiler", "cpu"),
        "C++/Rust/VM, C1-compiled, Java, inlined, interpreted, kernel, native"
    );
}

#[test]
fn a_truncated_stack_is_marked() {
    let outcome = folded(recording("jdk17"), &["--depth=1"]);
    assert!(outcome.assert_warns("stackdepth=").text().starts_with("[truncated] 31\n"));
}

#[test]
fn states_choose_among_wall_clock_samples() {
    let [running, sleeping] = ["running", "sleeping"]
        .map(|state| total(&folded(recording("async-profiler"), &["--state", state])));
    assert!(running > 0 && sleeping > running);
    assert_eq!(running + sleeping, 23_550_000_000);
    folded(recording("jdk21"), &["--state=sleeping"]).assert_fails(1, "no thread states");
}

#[test]
fn each_chunk_has_its_own_constants() {
    let chunks = ["jdk8", "jdk25", "jdk11"];
    let apart: String =
        chunks.iter().map(|name| folded(recording(name), &[]).text().to_owned()).collect();
    assert_eq!(folded(chunks.map(recording).concat(), &[]).clean_text(), folded(apart, &[]).text());
}

#[test]
fn a_chunk_too_large_for_memory_reads_the_same() {
    let mut bytes = recording("jdk21");
    // A record of 1 MiB with a type that nothing has: its size, and then its type id.
    let filler = [&[0x80, 0x80, 0x40, 0xff, 0xff, 0x7f][..], &vec![0; (1 << 20) - 6]].concat();
    bytes.extend(filler.repeat(17));
    let size = bytes.len() as u64;
    bytes[8..16].copy_from_slice(&size.to_be_bytes());
    assert_eq!(folded(bytes, &[]).clean_text(), folded(recording("jdk21"), &[]).text());
}

#[test]
fn a_recording_cut_short_gives_its_whole_chunks() {
    let (first, second) = (recording("jdk8"), recording("jdk11"));
    let outcome = folded([&first, &second[..5000]].concat(), &[]);
    assert_eq!(
        total(
            outcome.assert_warns(&format!("byte {}: the file ends inside this chunk", first.len()))
        ),
        39
    );
    folded(&first[..5000], &[]).assert_fails(1, "byte 0: the file ends inside this chunk");
}

#[test]
fn no_length_in_the_file_is_trusted() {
    let patched = |at: usize, bytes: &[u8]| {
        let mut recording = recording("jdk8");
        recording[at..at + bytes.len()].copy_from_slice(bytes);
        folded(recording, &[])
    };
    patched(8, &[0x7f; 8]).assert_fails(1, "the file ends inside this chunk");
    patched(68, &[0xff; 9]).assert_fails(1, "byte 68: the recording is damaged");
    patched(68, &[0; 9]).assert_fails(1, "byte 68: the recording is damaged");
    patched(4, &[0, 0, 0, 9]).assert_fails(1, "version 0.9");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn damage_gives_a_result_or_an_error(damage in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 1..8)) {
        let mut bytes = recording("async-profiler");
        for (place, byte) in damage {
            *place.get_mut(&mut bytes) = byte;
        }
        let outcome = piped(bytes, &["--static"]);
        prop_assert!(matches!(outcome.code, Some(0 | 1)), "{}", outcome.stderr);
    }
}

#[test]
fn a_batch_of_wall_samples_is_spread_over_its_span() {
    let within = |time| {
        total(&folded(
            recording("async-profiler"),
            &["--metric=wall", "--thread=^Finalizer$", "--time", time],
        ))
    };
    // One sample after 25 ms, and from 52 ms on 20 more over 952 ms. Each stands for 50 ms.
    assert_eq!([within("0..0.5s"), within("0.5s..")], [500_000_000, 550_000_000]);
}

#[test]
fn only_the_last_dump_of_old_objects_counts() {
    // The three have 71, 70 and 68.
    let outcome = folded(recording("three-dumps"), &["--metric=live_objects"]);
    assert_eq!(outcome.clean_text(), "Leak.main;byte[] 68\n");
}

#[test]
fn settings_hold_only_for_the_chunks_of_their_writer() {
    let joined = [recording("page-faults"), recording("jdk8")].concat();
    assert_eq!(total(&folded(&joined, &["--metric=page-faults"])), 19);
    assert_eq!(total(&folded(&joined, &["--metric=cpu"])), 39);
}

#[test]
fn a_newer_version_is_read_with_a_warning() {
    let mut bytes = recording("jdk21");
    bytes[7] = 9;
    assert_eq!(total(folded(bytes, &[]).assert_warns("version 2.9")), 45);
}

#[test]
fn locks_input_and_output_and_exceptions() {
    let with = |flags: &[&str]| folded(recording("locks"), flags);
    for (metric, expected) in [
        ("lock", 693_065_038 + 14_733_222),
        ("socket_io", 31_943_148 + 510_711),
        ("file_io", 200_218),
    ] {
        assert_eq!(total(&with(&["--metric", metric])), expected, "{metric}");
    }
    let lock = "Unsafe.park;java.util.concurrent.locks.ReentrantLock$NonfairSync 693065038";
    assert!(with(&["--metric=lock"]).text().contains(lock));
    assert!(with(&["--metric=park", "--leaf=type"]).text().contains(lock));
    assert!(with(&["--metric=park"]).text().contains("Unsafe.park 693065038"));
    // The JDK reports each of these twice.
    assert_eq!(total(&with(&["--metric=exceptions", "--focus=AssertionError"])), 5);
}

#[test]
fn a_traced_method_has_its_time_and_no_tier_of_another_frame() {
    let outcome = folded(recording("traced"), &[]);
    assert_eq!(outcome.text(), "Traced.main 777609\nTraced.main;Traced.nap 101566567\n");
    let json = piped(recording("traced"), &["--to=json"]);
    assert!(json.text().contains(r#"{"name":"Traced.nap","kind":"Java""#), "{}", json.text());
}

#[test]
fn throttled_events_are_an_estimate_or_a_bound_in_every_output() {
    assert!(folded(recording("events"), &["--metric=exceptions"]).text().ends_with(" 50010\n"));
    for (metric, caveat) in [("exceptions", "estimate"), ("sleep", "lower bound")] {
        for output in ["svg", "html", "table", "tree", "markdown", "json", "folded", "pprof"] {
            let mut written = piped(recording("events"), &["--metric", metric, "--to", output]);
            if matches!(output, "svg" | "folded" | "pprof") {
                written = piped(written.stdout, &["--to=table"]);
            }
            assert!(written.text().contains(caveat), "{metric} as {output}");
        }
    }
}

#[test]
fn datadog_s_events_have_their_weights_and_any_other_is_a_metric() {
    for (metric, expected) in [("cpu", 12), ("alloc", 250), ("shop.Order", 1)] {
        let outcome = folded(recording("events"), &["--metric", metric]);
        assert_eq!(outcome.clean_text(), format!("Events.main {expected}\n"));
    }
}
