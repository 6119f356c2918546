//! Processes, time, waits, and recordings that are not whole.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::recording::{Recording, Sample, USER, pair, sample, words};
use super::{BASE, DESCEND, LEAF, MAIN, SYMFS};
use crate::run::{folded, piped};

fn started(events: &[&'static str]) -> Recording {
    let mut recording = Recording::of(events);
    recording.name(7, 1, "parent", true).map(7, 2, BASE, "/x86_64");
    recording
}

#[test]
fn the_same_addresses_mean_what_is_mapped_at_the_time() {
    let mut recording = started(&["cycles"]);
    recording.sample(sample(7, 3, &[MAIN])).map(7, 4, BASE, "/gone").sample(sample(7, 5, &[MAIN]));
    // Another process, whose thread is remembered in the same slot.
    recording.map(71, 2, BASE, "/other").sample(sample(71, 6, &[MAIN]));
    assert_eq!(
        folded(recording.bytes(), &[SYMFS]).text(),
        ":71;[other] 10\nparent;[gone] 10\nparent;main 10\n"
    );
}

#[test]
fn processes_are_followed_through_fork_and_exec_in_the_order_of_time() {
    let mut recording = started(&["cycles"]);
    // As if from two CPUs, one after the other.
    recording
        .sample(sample(8, 20, &[MAIN]))
        .sample(sample(8, 50, &[MAIN]))
        .sample(sample(7, 60, &[MAIN]))
        .end_round();
    recording.fork(7, 8, 10).name(8, 30, "child", true).map(8, 40, BASE, "/gone").end_round();
    assert_eq!(
        folded(recording.bytes(), &[SYMFS, "--pid"]).text(),
        "child-8;[gone] 10\nparent-7;main 10\nparent-8;main 10\n"
    );
}

#[test]
fn each_event_is_a_metric_and_losses_are_reported() {
    let mut recording = started(&["cycles:u", "page-faults"]);
    recording
        .sample(sample(7, 3, &[MAIN]))
        .sample(Sample { event: 1, ..sample(7, 4, &[LEAF, MAIN]) });
    let bytes = recording.add(2, 0, 7, 5, &words(&[1, 12])).bytes();
    let outcome = folded(&bytes, &[SYMFS]);
    assert_eq!(
        outcome.assert_warns("also has page-faults").assert_warns("lost 12 samples").text(),
        "parent;main 10\n"
    );
    assert_eq!(
        folded(&bytes, &[SYMFS, "--metric=page-faults"]).text(),
        "parent;main;leaf;mix 10\n"
    );
}

#[test]
fn a_wait_lasts_until_its_thread_is_switched_to() {
    let switch = |pid, time, next: u32, addresses: &[u64]| Sample {
        raw: Some([[0; 8], u64::from(next).to_le_bytes()].concat()[..12].to_vec()),
        ..sample(pid, time, addresses)
    };
    let mut recording = started(&["sched:sched_switch"]);
    recording
        .feature(1, b"name: sched_switch\n\tfield:pid_t next_pid;\toffset:8;\tsize:4;".to_vec());
    recording.sample(switch(7, 100, 0, &[LEAF, MAIN])).sample(switch(0, 400, 7, &[]));
    recording.sample(switch(7, 450, 0, &[MAIN])).add(14, 0, 7, 500, &[]).sample(switch(
        7,
        900,
        0,
        &[DESCEND, MAIN],
    ));
    assert_eq!(
        folded(recording.bytes(), &[SYMFS, "--metric=off_cpu"]).clean_text(),
        "parent;main 50\nparent;main;leaf;mix 300\n"
    );
}

#[test]
fn a_wait_whose_end_was_not_recorded_gets_a_warning() {
    let mut recording = started(&["sched:sched_switch"]);
    recording.sample(sample(7, 100, &[MAIN])).sample(sample(7, 400, &[MAIN]));
    let text = "parent 7 1.000000: sched:sched_switch: parent:7 [120] S ==> idle:0 [120]\n\t1 main (/a)\n\n";
    for input in [recording.bytes(), [text, &text.replace("1.0", "2.0")].concat().into_bytes()] {
        folded(input, &[SYMFS, "--metric=off_cpu"]).assert_warns("--switch-events");
    }
}

#[test]
fn off_cpu_samples_of_perf_carry_their_own_wait() {
    let mut recording = started(&["offcpu-time"]);
    let raw = [words(&[pair(7, 7), 5000, 3, USER, LEAF, MAIN, 0]), vec![0; 4]].concat();
    recording
        .sample(sample(7, u64::MAX - 9, &[MAIN]))
        .sample(Sample { raw: Some(raw), ..sample(0, 9, &[]) });
    assert_eq!(
        folded(recording.bytes(), &[SYMFS, "--metric=off_cpu"]).clean_text(),
        "parent;main 10\nparent;main;leaf;mix 5000\n"
    );
    assert!(
        piped(recording.bytes(), &[SYMFS, "--info"])
            .text()
            .contains("off_cpu  5.01 µs in 2 samples")
    );
}

fn two_samples() -> Vec<u8> {
    started(&["cycles"]).sample(sample(7, 3, &[MAIN])).sample(sample(7, 4, &[LEAF, MAIN])).bytes()
}

#[test]
fn a_killed_recorder_leaves_what_can_be_read() {
    let mut bytes = two_samples();
    let [start, size] =
        [40, 48].map(|at| u64::from_le_bytes(bytes[at..at + 8].try_into().unwrap()) as usize);
    bytes[48..56].fill(0);
    let outcome = folded(&bytes[..start + size - 5], &[SYMFS]);
    assert_eq!(
        outcome.assert_warns("the recorder never finished this file").text(),
        "parent;main 10\n"
    );
    folded(&bytes[..start + size], &[SYMFS, "--strict"]).assert_fails(1, "never finished");
    folded(&bytes[..60], &[]).assert_fails(1, "byte 60: the file ends inside its header");
}

#[test]
fn a_header_that_leads_to_no_records_says_why() {
    let in_parts = started(&["cycles"]).feature(24, words(&[1])).bytes();
    folded(in_parts, &[]).assert_fails(1, "perf script -i FOLDER");
    let mut bytes = two_samples();
    bytes[40..48].fill(0xff);
    folded(bytes, &[]).assert_fails(1, "byte 40: the records are said to start after");
}

#[test]
fn no_size_in_the_file_is_trusted() {
    let mut bytes = two_samples();
    let [start, size] =
        [40, 48].map(|at| u64::from_le_bytes(bytes[at..at + 8].try_into().unwrap()) as usize);
    bytes[start + size + 8..][..8].fill(0x7f);
    assert_eq!(
        folded(&bytes, &[SYMFS]).assert_warns("may be missing").text(),
        "parent;main 10\nparent;main;leaf;mix 10\n"
    );
    bytes[32..40].fill(0x7f);
    folded(&bytes, &[]).assert_fails(1, "lists no events");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn damage_gives_a_result_or_an_error(damage in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 1..6)) {
        let mut bytes = two_samples();
        for (place, byte) in damage {
            *place.get_mut(&mut bytes) = byte;
        }
        let outcome = piped(bytes, &[SYMFS, "--static"]);
        prop_assert!(matches!(outcome.code, Some(0 | 1)), "{}", outcome.stderr);
    }
}

#[test]
fn inherited_counters_count_for_each_thread() {
    let mut recording = started(&["cycles", "instructions"]);
    recording.fork(7, 8, 3);
    for (time, (pid, count)) in (4..).zip([(7, 100), (8, 30), (7, 150), (8, 50)]) {
        recording.sample(Sample { counters: vec![(1, count)], ..sample(pid, time, &[MAIN]) });
    }
    assert_eq!(
        folded(recording.bytes(), &[SYMFS, "--metric=instructions", "--pid"]).clean_text(),
        "parent-7;main 150\nparent-8;main 50\n"
    );
}

#[test]
fn events_add_up_only_if_they_cannot_overlap() {
    let read = |events| {
        let mut recording = started(events);
        recording
            .sample(sample(7, 3, &[MAIN]))
            .sample(Sample { event: 1, ..sample(7, 3, &[MAIN]) });
        folded(recording.bytes(), &[SYMFS])
    };
    assert_eq!(read(&["cpu-clock:k", "cpu-clock:u"]).clean_text(), "parent;main 20\n");
    let overlapping = read(&["cpu-clock", "cpu-clock:u"]);
    assert_eq!(overlapping.assert_warns("also has cpu-clock:u").text(), "parent;main 10\n");
}

#[test]
fn samples_that_a_filter_dropped_are_not_lost() {
    let mut recording = started(&["cycles"]);
    recording.sample(sample(7, 3, &[MAIN])).add(13, 1 << 15, 7, 4, &words(&[500]));
    assert_eq!(folded(recording.bytes(), &[SYMFS]).clean_text(), "parent;main 10\n");
    recording.add(13, 0, 7, 5, &words(&[3]));
    folded(recording.bytes(), &[SYMFS]).assert_warns("lost 3 samples (75.0% of all)");
}

#[test]
fn threads_that_share_the_samples_all_follow_the_processes() {
    let mut recording = Recording::of(&["cycles"]);
    recording.lacks_counters = true;
    recording.name(7, 1, "parent", true).map(7, 2, BASE, "/x86_64");
    // Each child lasts for less than a batch, and later runs another program.
    for (child, start) in (100..300).map(|child| (child, child * 1_000)) {
        recording.fork(7, child, start);
        (1..=150).for_each(|step| _ = recording.sample(sample(child, start + step, &[LEAF, MAIN])));
        recording.name(child, start + 200, "child", true).map(child, start + 201, BASE, "/gone");
        (1..=50).for_each(|step| _ = recording.sample(sample(child, start + 300 + step, &[MAIN])));
        recording.add(2, 0, 7, start + 400, &words(&[1, 10])).end_round();
    }
    for jobs in ["--jobs=1", "--jobs=2", "--jobs=7"] {
        let outcome = folded(recording.bytes(), &[SYMFS, jobs]);
        assert_eq!(outcome.text(), "child;[gone] 100000\nparent;main;leaf;mix 300000\n");
        outcome.assert_warns("25.0% of the weight has frames with no name, in /gone (not found)");
        outcome.assert_warns("2000");
    }
}
