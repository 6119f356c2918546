//! Draws a sound profile with arbitrary values of flags, given as lines of `--flag=value`.

#![no_main]

use std::fs;
use std::process::ExitCode;

/// Only the flags named here are passed on. None of them reads or writes a file.
const SOUND_VALUES: &str = include_str!("side_files/flags");

fn flag_of(line: &str) -> Option<&str> {
    line.split_once('=').map(|(flag, _)| flag)
}

libfuzzer_sys::fuzz_target!(|lines: &str| {
    let is_listed = |line: &&str| SOUND_VALUES.lines().any(|sound| flag_of(sound) == flag_of(line));
    let command = "flamesmith -q native.perf --static -o drawn.svg".split(' ');
    let arguments = command.chain(lines.lines().filter(is_listed));
    if flamesmith::cli::main(arguments.map(Into::into)) == ExitCode::SUCCESS {
        roxmltree::Document::parse(&fs::read_to_string("drawn.svg").unwrap()).unwrap();
    }
});
