//! Weights that no picture can show.

use crate::minimal;
use crate::run::{folded, piped};

#[test]
fn no_text_format_passes_over_one_in_silence() {
    let too_long = "9".repeat(45);
    for input in minimal::all("work") {
        let Some(text) = input.text().filter(|text| text.contains("777")) else { continue };
        let clean = input.run_with(text, &["--to=folded"]);
        for weight in ["-777", "NaN", "inf", "1e400", &too_long] {
            // Firefox's negative weights are a baseline, and V8's samples can be out of order.
            if weight == "-777" && ["firefox", "v8"].contains(&&*input.format) {
                continue;
            }
            // DTrace prints only whole numbers, and a word in its stack is a frame.
            if input.format == "dtrace" && weight.chars().all(char::is_alphabetic) {
                continue;
            }
            let outcome = input.run_with(text.replace("777", weight), &["--to=folded"]);
            let (code, told) = (outcome.code, outcome.stderr);
            assert!(matches!(code, Some(0 | 1)), "{} {weight}: {told}", input.format);
            assert!(told != clean.stderr && !told.is_empty(), "{} {weight}", input.format);
        }
    }
}

#[test]
fn a_bad_count_does_not_join_two_of_dtrace_s_records() {
    let text = "  a`x\n  a`main\n  -5\n\n  a`y\n  a`main\n  7\n";
    let outcome = folded(text, &[]);
    assert_eq!(outcome.assert_warns("input:3: 1 unusable line").text(), "a`main;a`y 7\n");
}

#[test]
fn times_that_overflow_when_summed_are_refused() {
    let text = r#"{"shared":{"frames":[{"name":"a"}]},"profiles":[{"type":"sampled",
        "unit":"seconds","samples":[[0],[0],[0]],"weights":[4e9,4e9,4e9]}]}"#;
    folded(text, &[]).assert_fails(1, "too large");
    let picture = piped("a 1e-18\n", &["--factor=1e-18"]);
    folded(picture.text(), &["--factor=1e-18"]).assert_fails(1, "more than 38 digits");
}

#[test]
fn events_with_no_unit_keep_their_fractions() {
    let text = r#"{"shared":{"frames":[{"name":"a"},{"name":"b"}]},"profiles":[{"type":"evented",
        "unit":"none","events":[{"type":"O","frame":0,"at":0},{"type":"C","frame":0,"at":0.4},
        {"type":"O","frame":1,"at":0.4},{"type":"C","frame":1,"at":0.6}]}]}"#;
    assert_eq!(folded(text, &[]).clean_text(), "a 0.4\nb 0.2\n");
}

#[test]
fn a_comparison_that_is_cut_short_is_pointed_out() {
    folded("a 3 5\nb 4 6\nc 7", &[]).assert_warns("input:3: this line has one weight");
    assert_eq!(folded("Thread 3 5\nc 7", &[]).clean_text(), "Thread 3 5\nc 7\n");
}

#[test]
fn a_bad_first_line_is_named() {
    for weight in ["-3", "NaN"] {
        let outcome = folded(format!("main;work {weight}\n"), &[]);
        outcome.assert_fails(1, "weight of 0 or more");
    }
}

#[test]
fn a_total_keeps_its_value_however_fine_the_weights_are() {
    let flags = ["--static", "--factor=0.3333333333333333", "--total=60000000"];
    assert!(piped("a 6000000\n", &flags).clean_text().contains("samples, 10%; self 10%)"));
    for flag in ["--flamechart", "--to=html"] {
        piped("a 5\n", &["--total=10", flag]).assert_warns("--total 10 is ignored");
    }
    piped("a 5\n", &["--minwidth=5000"]).assert_warns("every frame is too narrow");
}
