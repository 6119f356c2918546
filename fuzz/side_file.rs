//! Runs the command with arbitrary bytes in the file that `FILE` names, among sound other files.

#![no_main]

use std::sync::LazyLock;
use std::{env, fs};

#[allow(dead_code)]
#[path = "../tests/command/perf_data/recording.rs"]
mod recording;

use recording::{KERNEL, Recording, Sample, USER, sample};

/// Each file, and arguments that read it.
const CASES: [(&str, &str); 11] = [
    ("queue.ostra", "queue.ostra --to=html"),
    ("queue.fields", "queue.ostra --to=html"),
    ("queue.functions", "queue.ostra --to=table"),
    ("x86_64", "nest.data.xz --symfs=. --disassemble"),
    ("app.apk", "perf.data --symfs=. --to=folded"),
    ("kallsyms", "perf.data --kallsyms=kallsyms --to=folded"),
    ("perf-7.map", "perf.data --to=folded"),
    ("jit-7.dump", "perf.data --to=folded"),
    ("mapping.txt", "kinds.folded --proguard-mapping=mapping.txt --to=folded"),
    ("nameattr.tsv", "kinds.folded --nameattr=nameattr.tsv --static"),
    ("palette.map", "kinds.folded --cp --static"),
];

static CASE: LazyLock<(&str, &str)> = LazyLock::new(|| {
    fs::write("perf.data", recording_of_all_kinds_of_code()).unwrap();
    let file = env::var("FILE").expect("FILE is set");
    CASES.into_iter().find(|(name, _)| *name == file).expect("FILE names a case")
});

fn recording_of_all_kinds_of_code() -> Vec<u8> {
    const TEXT: u64 = 0xffff_ffff_8100_0000;
    let mut recording = Recording::of(&["cycles"]);
    recording
        .map(0, 1, TEXT, "[kernel.kallsyms]_text")
        .map(7, 1, 0x1000, "//anon")
        .map(7, 1, 0x20_0000, "/run/jit-7.dump")
        .map(7, 1, 0x40_0000, "/app.apk!/lib/libnest.so");
    for time in [10, 30] {
        let chain = vec![KERNEL, TEXT + 0x110, USER, 0x1104, 0x1204, 0x40_0794];
        recording.sample(Sample { chain, ..sample(7, time, &[]) });
    }
    recording.bytes()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (file, arguments) = *CASE;
    fs::write(file, bytes).unwrap();
    flamesmith::cli::main(
        ["flamesmith", "-q"].into_iter().chain(arguments.split(' ')).map(Into::into),
    );
});
