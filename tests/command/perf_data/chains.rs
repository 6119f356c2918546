//! The ways in which a recording holds a sample's stack, and whose code that is.

use super::recording::{
    KERNEL, Recording, Sample, USER, USER_DEFERRED, padded, pair, sample, sized, words,
};
use super::{AARCH64_ID, BASE, DESCEND, LEAF, MAIN, SYMFS};
use crate::run::{Outcome, file, folded};

const TEXT: u64 = 0xffff_ffff_8100_0000;
const SCHEDULE: u64 = TEXT + 0x110;

fn started() -> Recording {
    let mut recording = Recording::of(&["cycles"]);
    recording.map(0, 1, TEXT, "[kernel.kallsyms]_text").map(7, 1, BASE, "/x86_64");
    recording
}

fn read(recording: &Recording) -> Outcome {
    let list = file("ffffffff81000000 T _text\nffffffff81000100 T schedule\n");
    folded(recording.bytes(), &[SYMFS, "--root=none", &format!("--kallsyms={}", list.display())])
}

fn chain(time: u64, chain: &[u64]) -> Sample {
    Sample { chain: chain.to_vec(), ..sample(7, time, &[]) }
}

#[test]
fn branch_records_replace_what_frame_pointers_gave() {
    let mut recording = started();
    recording.sample(Sample { calls: vec![DESCEND, MAIN], ..sample(7, 2, &[LEAF, 0x1234]) });
    recording.sample(Sample { calls: vec![MAIN], ..chain(3, &[KERNEL, SCHEDULE, USER, DESCEND]) });
    // A kernel thread has only the records that another thread left.
    recording.sample(Sample { calls: vec![MAIN], ..chain(4, &[KERNEL, SCHEDULE]) });
    assert_eq!(
        read(&recording).clean_text(),
        "main;descend;leaf;mix 10\nmain;descend;schedule 10\nschedule 10\n"
    );
}

#[test]
fn a_deferred_chain_joins_each_sample_that_has_its_cookie() {
    let mut recording = started();
    let in_kernel = |time, cookie| chain(time, &[KERNEL, SCHEDULE, USER_DEFERRED, cookie]);
    recording.sample(in_kernel(2, 1)).sample(in_kernel(3, 1));
    recording.add(22, 2, 7, 4, &words(&[1, 1, MAIN]));
    recording.sample(Sample { place: Some((2, LEAF)), ..chain(5, &[USER_DEFERRED, 2]) });
    recording.add(22, 2, 7, 6, &words(&[2, 2, LEAF, MAIN]));
    assert_eq!(read(&recording).clean_text(), "main;leaf;mix 10\nmain;schedule 20\n");

    let outcome = read(recording.sample(in_kernel(7, 3)));
    assert!(
        outcome.assert_warns("deferred, and never recorded").text().ends_with("\nschedule 10\n")
    );
}

#[test]
fn the_link_register_gives_a_frameless_leaf_its_caller() {
    let [leaf, descend, main] = [0x798, 0x850, 0x8a0].map(|offset| BASE + offset);
    let mut recording = Recording::of(&["cycles"]);
    recording.registers = 1 << 30;
    recording
        .feature(6, sized(b"aarch64"))
        .build_id("/aarch64", AARCH64_ID)
        .map(7, 1, BASE, "/aarch64");
    // Once a function has saved the register, it holds a stale address.
    for (addresses, link) in [([leaf, main], descend), ([descend, main], descend)] {
        recording
            .sample(Sample { state: Some((vec![link], Vec::new())), ..sample(7, 2, &addresses) });
    }
    assert_eq!(read(&recording).clean_text(), "main;descend 10\nmain;descend;leaf;mix 10\n");
}

#[test]
fn kernel_time_stays_in_the_kernel_without_a_kernel_chain() {
    let mut recording = started();
    recording.sample(Sample { place: Some((1, SCHEDULE)), ..sample(7, 2, &[MAIN]) });
    assert_eq!(read(&recording).clean_text(), "main;schedule 10\n");
}

#[test]
fn bpf_programs_and_guests_get_no_name_of_the_kernel() {
    let program = TEXT + 0x5000;
    let mut recording = started();
    recording.add(
        17,
        0,
        0,
        1,
        &[words(&[program, pair(64, 1)]), padded("bpf_prog_filter")].concat(),
    );
    recording.sample(chain(2, &[KERNEL, program + 8, SCHEDULE]));
    recording.sample(Sample { place: Some((4, SCHEDULE)), ..chain(3, &[]) });
    assert_eq!(read(&recording).clean_text(), "[guest] 10\nschedule;bpf_prog_filter 10\n");
}

#[test]
fn the_kernel_may_be_identified_by_its_mapping_alone() {
    let mut recording = Recording::of(&["cycles"]);
    let identity = [&[20, 0, 0, 0][..], &[0xab; 20], &[0; 8]].concat();
    let body =
        [words(&[pair(0, 0), TEXT, 0x1000, TEXT]), identity, padded("[kernel.kallsyms]_text")];
    recording.add(10, 1 | 1 << 14, 0, 1, &body.concat()).sample(chain(2, &[KERNEL, SCHEDULE]));
    // Whatever kernel runs this test, it is another one.
    let outcome = folded(recording.bytes(), &["--root=none"]);
    assert_eq!(outcome.assert_warns("--kallsyms").text(), "[[kernel.kallsyms]] 10\n");
}
