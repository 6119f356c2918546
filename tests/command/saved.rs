//! Every text format, as editors, shells and terminals save it.

use crate::minimal;
use crate::run::{folded, piped};

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{FEFF}{text}").encode_utf16().flat_map(bytes).collect()
}

fn variants(text: &str) -> [(&'static str, Vec<u8>); 8] {
    let colored = text.lines().map(|line| format!("\x1b[01;31m\x1b[K{line}\x1b[m\n"));
    [
        ("CRLF", text.replace('\n', "\r\n").into()),
        ("BOM", format!("\u{FEFF}{text}").into()),
        ("PowerShell", utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes)),
        ("big-endian", utf16(text, u16::to_be_bytes)),
        ("blank lines", format!("\n \n{text}\n\n").into()),
        ("banner", format!("Profile of the nightly build\n\n{text}").into()),
        ("no last newline", text.trim_end().into()),
        ("colours", String::from_iter(colored).replace("work", "\x1b[1mwork\x1b[0m").into()),
    ]
}

#[test]
fn each_gives_the_clean_result_or_names_the_cause() {
    for input in minimal::all("work") {
        let Some(text) = input.text() else { continue };
        let clean = input.run_with(text, &["--to=folded"]);
        for (variant, bytes) in variants(text) {
            println!("{} with {variant}", input.format);
            let outcome = input.run_with(bytes, &["--to=folded"]);
            match (variant, &*input.format, &*input.extension) {
                ("banner", _, "json") => outcome.assert_fails(1, "remove the text around the JSON"),
                ("no last newline", "art-alloc", _) => _ = outcome.assert_warns("has no end"),
                _ => assert_eq!(outcome.text(), clean.text()),
            }
        }
    }
}

#[test]
fn a_picture_is_read_back_after_the_same() {
    let picture = piped("main;work 3\n", &["--to=svg"]);
    for (variant, bytes) in variants(picture.text()) {
        assert_eq!(folded(bytes, &[]).clean_text(), "main;work 3\n", "{variant}");
    }
}

#[test]
fn colour_codes_stay_where_they_may_be_part_of_a_name() {
    let from_grep = "main;\x1b[01;31m\x1b[Kwork\x1b[m\x1b[K 3\n";
    assert_eq!(folded(from_grep, &[]).clean_text(), "main;work 3\n");
    let outcome = folded("main;\x1b[31mred\x1b[0m 3\n", &[]);
    assert_eq!(outcome.assert_warns("colour codes").text(), "main;\u{FFFD}[31mred\u{FFFD}[0m 3\n");
}
