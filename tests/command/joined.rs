//! Inputs that go on after their end, or that are not what they were said to be.

use crate::corpus::weights;
use crate::minimal;
use crate::run::{folded, piped, run};

#[test]
fn a_second_file_in_one_input_is_read_or_named() {
    let mut inputs = minimal::all("work");
    let mut picture = minimal::all("work").remove(0);
    (picture.format, picture.bytes) = ("svg".into(), piped("a;b 3\n", &["--to=svg"]).stdout);
    inputs.push(picture);
    for input in inputs {
        let total = |text: &str| weights(text).values().sum::<u64>();
        let once = total(input.run_with(&input.bytes, &["--to=folded"]).text());
        let twice = input.run_with(input.bytes.repeat(2), &["--to=folded", "--strict"]);
        match twice.code {
            Some(0) if twice.stderr.contains("time stamps that run backwards") => {}
            Some(0) => assert_eq!(total(twice.text()), 2 * once, "{}", input.format),
            _ => twice.assert_fails(1, "input:"),
        }
    }
}

#[test]
fn a_cut_text_invents_no_frame() {
    for input in minimal::all("working").iter().filter(|input| input.text().is_some()) {
        let whole = weights(input.run_with(&input.bytes, &["--to=folded"]).text());
        let last_line = input.text().unwrap().trim_end().rfind('\n').unwrap_or(0);
        let ends = (last_line + 1..input.bytes.len()).rev().take(45).step_by(3);
        // After a line, or before a last field that may be empty, nothing shows that more was to come.
        for end in ends.filter(|&end| !b"\n,".contains(&input.bytes[end - 1])) {
            let outcome = input.run_with(&input.bytes[..end], &["--to=folded", "--strict"]);
            if outcome.code == Some(0) {
                // In a call graph, the caller still has the weight of a function that was cut off.
                let is_known = |stack: &String| {
                    whole.contains_key(stack)
                        || stack.strip_suffix(";[unknown]").is_some_and(|it| whole.contains_key(it))
                };
                assert!(
                    weights(outcome.text()).keys().all(is_known),
                    "{} {end}: {}",
                    input.format,
                    outcome.text()
                );
            }
        }
    }
}

#[test]
fn a_forced_format_that_finds_nothing_is_blamed() {
    for format in ["perf-script", "dtrace", "jstack", "pprof", "bpftrace"] {
        folded("main;work 3\n", &["--format", format]).assert_fails(1, "it looks like folded");
    }
}

#[test]
fn a_bad_output_path_fails_before_the_input_is_read() {
    run(&["no-such-input", "-o", "no-such-folder/out.svg"])
        .assert_fails(1, "no-such-folder/out.svg");
}

#[test]
fn direction_overrides_stay_out_of_a_terminal() {
    let table = piped("m;a\u{202e}b 1\nm;b 1\n\u{2066}c\n", &["--to=table"]);
    assert!(!format!("{}{}", table.text(), table.stderr).contains(['\u{202e}', '\u{2066}']));
}
