//! perf.data, with the program in `golden/nest`.

mod chains;
mod playback;
mod recording;
mod simpleperf;
mod symbols;

const X86_64_ID: &str = "2efe32aa4b6aee469520d3f2eb005c293d2f6550";
const AARCH64_ID: &str = "fc3bb8ad613a380e0392f35b4dbfff4d28f8a4c5";
const SYMFS: &str = "--symfs=golden/nest";

/// Where tests map the x86-64 program, and so where its functions are. A caller's is just inside.
const BASE: u64 = 0x40_0000;
const LEAF: u64 = BASE + 0x6d9;
const DESCEND: u64 = BASE + 0x775;
const MAIN: u64 = BASE + 0x7ca;
