//! Damaged copies of every small input give a result or an error, and never a panic.

use std::io::{Cursor, Read, Write};
use std::path::{Path, PathBuf};

use flamesmith::{FlameGraph, Output, ReadOptions};

const LARGEST_BYTES: usize = 100_000;
const COPIES: usize = 12;

/// Numbers and marks that parsers give a meaning.
const INSERTS: [&[u8]; 10] = [
    b"-",
    b"0",
    b"18446744073709551615",
    b"1e400",
    b"\n",
    b"\"",
    b";",
    b":",
    b"\xff\xff\xff\xff\x7f",
    b"\0\0\0\0",
];

/// A linear congruential generator, so that every run damages the same bytes.
struct Dice(u64);

impl Dice {
    fn below(&mut self, sides: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as usize % sides.max(1)
    }

    fn damage(&mut self, mut bytes: Vec<u8>) -> Vec<u8> {
        for _ in 0..=self.below(4) {
            let at = self.below(bytes.len());
            let end = (at + self.below(40)).min(bytes.len());
            let insert = INSERTS[self.below(INSERTS.len())];
            match self.below(6) {
                0 => bytes.truncate(at),
                1 => drop(bytes.drain(at..end)),
                2 => drop(bytes.splice(at..at, insert.iter().copied())),
                3 => drop(bytes.splice(at..at, bytes[at..end].to_vec())),
                4 => bytes[at..].iter_mut().zip(insert).for_each(|(byte, new)| *byte = *new),
                _ => bytes[at..].iter_mut().take(1).for_each(|byte| *byte ^= 1 << self.below(8)),
            }
        }
        bytes
    }
}

fn unpacked(path: &Path) -> Vec<u8> {
    let (file, mut bytes) = (std::fs::File::open(path).unwrap(), Vec::new());
    let stream: Box<dyn Read> = match path.extension().and_then(|extension| extension.to_str()) {
        Some("xz") => Box::new(xz2::read::XzDecoder::new(file)),
        Some("gz" | "pprof") => Box::new(flate2::read::GzDecoder::new(file)),
        _ => Box::new(file),
    };
    stream.take(LARGEST_BYTES as u64).read_to_end(&mut bytes).unwrap();
    bytes
}

/// Returns how many copies could still be drawn, and how many were refused.
fn damage_all_in(folder: PathBuf, copies: usize) -> [usize; 2] {
    let files = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().map(Result::unwrap);
    let (mut dice, mut outcomes) = (Dice(1), [0, 0]);
    for file in files.filter(|file| file.file_type().is_file()) {
        if file.file_name().to_string_lossy().contains(".expected") {
            continue;
        }
        let bytes = unpacked(file.path());
        for copy in 0..copies {
            println!("copy {copy} of {}", file.path().display());
            let output = [Output::Html, Output::Svg, Output::Table, Output::Pprof][dice.below(4)];
            let profile = ReadOptions::new()
                .keep_order(true)
                .read_from(Cursor::new(dice.damage(bytes.clone())));
            let drawn = profile
                .and_then(|profile| FlameGraph::new().write(profile, output, std::io::sink()));
            outcomes[usize::from(drawn.is_err())] += 1;
        }
    }
    outcomes
}

#[test]
fn our_own_inputs_survive_damage() {
    let outcomes = damage_all_in(Path::new(env!("CARGO_MANIFEST_DIR")).join("golden"), COPIES);
    assert!(outcomes.iter().all(|&count| count > 50), "{outcomes:?}");
}

#[test]
fn the_corpus_survives_damage() {
    let Some(corpus) = std::env::var_os("FLAMESMITH_CORPUS") else {
        // Unlike `eprintln!`, this is not hidden when the test passes.
        let note = b"left out: damaged copies of the corpus, as FLAMESMITH_CORPUS is not set\n";
        return std::io::stderr().write_all(note).unwrap();
    };
    let outcomes = damage_all_in(corpus.into(), COPIES / 3);
    assert!(outcomes.iter().all(|&count| count > 50), "{outcomes:?}");
}
