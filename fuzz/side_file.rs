//! Draws a profile with arbitrary bytes in the file that `FILE` names, among sound other files.

#![no_main]

use std::sync::LazyLock;
use std::{env, fs};

#[allow(dead_code)]
#[path = "../tests/command/perf_data/recording.rs"]
mod recording;

use flamesmith::{FlameGraph, Output, PaletteFile, ReadOptions};
use recording::{KERNEL, Recording, Sample, USER, sample};

/// Each file, the input that leads to it, and an output that uses it.
const CASES: [(&str, &str, Output); 11] = [
    ("queue.ostra", "queue.ostra", Output::Html),
    ("queue.fields", "queue.ostra", Output::Html),
    ("queue.functions", "queue.ostra", Output::Table),
    ("x86_64", "nest.data.xz", Output::Html),
    ("app.apk", "perf.data", Output::Folded),
    ("kallsyms", "perf.data", Output::Folded),
    ("perf-7.map", "perf.data", Output::Folded),
    ("jit-7.dump", "perf.data", Output::Folded),
    ("mapping.txt", "kinds.folded", Output::Folded),
    ("nameattr.tsv", "kinds.folded", Output::Svg),
    ("palette.map", "kinds.folded", Output::Svg),
];

static CASE: LazyLock<(&str, &str, Output)> = LazyLock::new(|| {
    fs::write("perf.data", recording_of_all_kinds_of_code()).unwrap();
    let file = env::var("FILE").expect("FILE is set");
    CASES.into_iter().find(|(name, ..)| *name == file).expect("FILE names a case")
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

fn draw(file: &str, input: &str, output: Output) -> flamesmith::Result<()> {
    let (mut options, mut graph) = (ReadOptions::new().for_output(output), FlameGraph::new());
    match file {
        "x86_64" => options = options.symfs(".").disassemble(true),
        "app.apk" => options = options.symfs("."),
        "kallsyms" => options = options.kallsyms(file)?,
        "mapping.txt" => graph.filters.read_proguard_mapping(file)?,
        "nameattr.tsv" => graph.style.read_name_attributes(file)?,
        "palette.map" => {
            graph.palette_file = Some(PaletteFile { path: file.into(), is_updated: true })
        }
        _ => {}
    }
    graph.write(options.read(input)?, output, std::io::sink()).map(drop)
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (file, input, output) = *CASE;
    fs::write(file, bytes).unwrap();
    let _ = draw(file, input, output);
});
