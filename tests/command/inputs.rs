//! What holds for input in any format: compression, merging, threads, and refusals.

use std::fmt::Write as _;
use std::fs;
use std::io::Write;

use crate::run::{folded, piped, run};

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

fn xz(text: &str) -> Vec<u8> {
    let mut encoder = xz2::write::XzEncoder::new(Vec::new(), 0);
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

fn zstd(text: &str) -> Vec<u8> {
    zstd::encode_all(text.as_bytes(), 1).unwrap()
}

#[test]
fn compression_is_recognised_and_every_member_is_read() {
    for compress in [gzip, xz, zstd] {
        let joined = [compress("a;b 1\n"), compress("a;c 2\n")].concat();
        assert_eq!(folded(&joined, &[]).clean_text(), "a;b 1\na;c 2\n");
        folded(&joined[..joined.len() - 5], &[]).assert_fails(1, "standard input: cannot read");
    }
}

#[test]
fn inputs_add_up_if_their_units_agree() {
    let outcome = folded("tiler;main 7\n", &["-", "golden/native.perf", "golden/native.perf"]);
    assert!(outcome.assert_warns("taken for nanoseconds").text().contains("tiler;main 7\n"));
    assert!(
        outcome.text().contains(
            "[unknown];entry_stub;JS:*styleFor /opt/tiler/styles/roads.js:12:9 4000000\n"
        )
    );
    assert!(
        piped("a 7\n", &["-", "golden/native.perf", "--info"])
            .text()
            .contains("cpu-clock  15 ms\n")
    );

    let cycles = "app    42     1.000001:          3 cycles: \n";
    folded(cycles, &["golden/native.perf", "-"])
        .assert_fails(1, "is in cycles, which cannot be added to the cpu-clock in nanoseconds");
    assert!(
        folded(cycles, &["golden/native.perf", "-", "--metric=samples"])
            .clean_text()
            .starts_with("app 1\n")
    );
}

/// Enough text for several threads, with a second event and bad lines far from its start.
fn long_recording(blank_lines: bool) -> String {
    let mut text = String::new();
    for sample in 0..24_000_u64 {
        let event = if sample > 15_000 && sample % 7 == 0 { "faults" } else { "cycles" };
        writeln!(
            text,
            "app {} {:5}  9.{sample:06}: {:10} {event}: ",
            sample % 3,
            sample % 11,
            sample % 13
        )
        .unwrap();
        for depth in 0..sample % 9 {
            let (name, module) = (sample * 31 / (depth * 40 + 1) % 97 / (depth + 1), sample % 2);
            writeln!(text, "\t{sample:16x} shop::part{name}+0x{depth} (/lib/lib{module}.so)")
                .unwrap();
        }
        text += if sample % 10_000 == 9_999 { "stray\n" } else { "" };
        text += if blank_lines { "\n" } else { "" };
    }
    text
}

#[test]
fn the_output_is_the_same_on_any_number_of_threads_and_from_a_pipe() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("long.txt");
    let as_folded = folded(long_recording(true), &["--tid"]).text().repeat(40);
    for text in [long_recording(true), long_recording(false), as_folded] {
        assert!(text.len() > 5 << 20);
        fs::write(&path, &text).unwrap();
        let alone = piped(&text, &["--jobs=1", "--max-nodes=500"]);
        let together = piped(&text, &["--jobs=4", "--max-nodes=500"]);
        assert!(alone.text() == together.text());
        assert_eq!(alone.stderr, together.stderr);
        assert!(
            alone.text() == run(&["--jobs=2", "--max-nodes=500", path.to_str().unwrap()]).text()
        );
    }
}

#[test]
fn a_warning_has_the_right_line_far_into_a_file() {
    let text = long_recording(true);
    let line = text.lines().position(|line| line == "stray").unwrap() + 1;
    folded(&text, &["--jobs=4"]).assert_warns(&format!("input:{line}: 2 unusable lines"));
}

#[test]
fn input_with_nothing_to_draw_is_an_error() {
    folded("", &[]).assert_fails(1, "the input is empty");
    folded("# ========\n# captured on: today\n", &[]).assert_fails(1, "only comments");
    folded("a;b 0\n", &[]).assert_fails(1, "every weight is 0");
    folded("a;b 1\n", &["--format=perf-script"])
        .assert_fails(1, "read as perf-script, it has no samples");
    folded("a;b 1\n", &["--metric=cycles"]).assert_fails(1, "no metric `cycles`");
}

#[test]
fn unknown_input_is_named() {
    for (input, phrase) in [
        (&b"2ELIFREP\x68\0\0\0"[..], "perf script -i"),
        (b"{\"nodes\": [1, 2],\n\"samples\": 3\n}", "JSON"),
        (b"<svg></svg>", "a picture"),
        (b"# Overhead  Command\n  50.00%  app  main\n", "perf report"),
        (b"main;parse\nmain;emit\n", "stacks with no weight"),
        (b"a\0;\0b\0 \x001\0", "UTF-16"),
        (b"a;b 1\ra;c 2\r", "CR alone"),
        (
            b"Dear reader,\nthis is from 2026\nand no profile.\n",
            "text that starts with `Dear reader,`",
        ),
        (b"\x1b[2Jcleared\n", "`\u{FFFD}[2Jcleared`"),
    ] {
        let outcome = folded(input, &[]);
        outcome.assert_fails(1, phrase);
        outcome.assert_fails(1, "\nhint: ");
    }
}

#[test]
fn a_file_that_cannot_be_read_is_named() {
    run(&["golden/kinds.folded", "missing.txt"]).assert_fails(1, "missing.txt: cannot open");
    run(&["src"]).assert_fails(1, "src/lib.rs: ");
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_name_need_not_be_utf8() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;
    let folder = tempfile::tempdir().unwrap();
    let [input, output] = [b"\xff.txt".as_slice(), b"\xfe.folded"]
        .map(|name| folder.path().join(OsStr::from_bytes(name)).into_os_string());
    run(&[&input]).assert_fails(1, "\u{FFFD}.txt: cannot open");
    std::fs::write(&input, "a;b 1\n").unwrap();
    run(&[input, "-o".into(), output.clone()]).clean_text();
    assert_eq!(std::fs::read_to_string(output).unwrap(), "a;b 1\n");
}

#[test]
fn a_mapping_or_source_code_is_not_taken_for_stacks() {
    folded("shop.Cart -> a.b:\n    int total() -> a\n", &[]).assert_fails(1, "--proguard-mapping");
    folded("import java.util.List;\n", &[]).assert_fails(1, "text that starts with");
}

#[test]
fn an_archive_of_stacks_is_not_taken_for_them() {
    let mut header = [0; 512];
    header[..8].copy_from_slice(b"a.folded");
    header[257..263].copy_from_slice(b"ustar\0");
    folded([&header[..], b"a;b 1\na;c 2\na;d 3\n"].concat(), &[]).assert_fails(1, "a tar archive");
}
