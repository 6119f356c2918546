//! Folded stacks, in and out.

use crate::run::folded;

#[track_caller]
fn assert_reads(input: impl AsRef<[u8]>, expected: &str) {
    assert_eq!(folded(input, &[]).clean_text(), expected);
}

#[test]
fn equal_stacks_are_summed_and_whole_lines_sorted() {
    assert_reads(
        "a;go;on 1\na;go2 2\na;go 3\na;go 4\na;go on 5\n",
        "a;go 7\na;go on 5\na;go2 2\na;go;on 1\n",
    );
}

#[test]
fn files_read_alike_however_they_were_saved() {
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        "\u{FEFF}a;é 1\r\na;b 2\r\n".encode_utf16().flat_map(bytes).collect()
    };
    let variants: [Vec<u8>; 9] = [
        "a;é 1\r\na;b 2".into(),
        "\u{FEFF}a;é 1\n\u{FEFF}a;b 2\n".into(),
        "# by hand\n\n  a;é\t1  \n\na;b   2\n# total 3\n".into(),
        "a;é; 1\na;b; 2\n".into(),
        "a; é 1\na ; b 2\n".into(),
        "a;é 1.0\na;b 0.2e1\n".into(),
        format!("{}a;é 1\na;b 2\n", "# a long preamble\n".repeat(20_000)).into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    for variant in variants {
        assert_reads(variant, "a;b 2\na;é 1\n");
    }
}

#[test]
fn weights_add_up_exactly() {
    assert_reads("a 0.1\na 0.2\nb 7\n", "a 0.3\nb 7\n");
    assert_reads("a 18446744073709551615\na 2\n", "a 18446744073709551617\n");
    assert_reads("a 0.30000000000000004\na 1000000\n", "a 1000000.30000000000000004\n");
}

#[test]
fn weights_that_overflow_are_an_error() {
    folded("a;b 1\na;c 1e40\n", &[]).assert_fails(1, "input:2: the weight is too large");
    folded("a;b 3e38\na;c 3e38\n", &[]).assert_fails(1, "add up to more than");
    folded("a;b 1e30\na;c 1e-18\n", &[]).assert_fails(1, "add up to more than");
}

#[test]
fn a_name_can_end_in_a_number() {
    assert_reads("cpu 3 20\ncpu 3;spin 5\n", "cpu 3 20\ncpu 3;spin 5\n");
}

#[test]
fn two_weights_on_every_line_are_a_comparison() {
    assert_reads("a;c 3 4\na;b 1 2\na;c 3 0.5\nd 7 0 0\n", "a;b 1 2\na;c 6 4.5\nd 7 0 0\n");
}

#[test]
fn suffixes_are_kept() {
    let stacks = "a_[0];b_[1];c_[i];d_[j];e_[k];f_[w];g_[x] 1\n";
    assert_reads(stacks, stacks);
}

#[test]
fn what_a_terminal_would_obey_is_replaced() {
    assert_reads(b"a;b\x1b[2J 1\na;b\x07[2J 2\na;c\xff 3\n", "a;b\u{FFFD}[2J 3\na;c\u{FFFD} 3\n");
}

#[test]
fn a_very_deep_stack_is_read() {
    let stack = format!("{}leaf 1\n", "frame;".repeat(100_000));
    assert_reads(&stack, &stack);
}

#[test]
fn malformed_lines_give_one_warning() {
    let input = "a;b 1\na;b -2\na;c 1\na;c\na;d NaN\n5\n";
    let outcome = folded(input, &[]);
    assert_eq!(outcome.text(), "a;b 1\na;c 1\n");
    assert_eq!(
        outcome.stderr,
        "warning: standard input:2: 4 unusable lines, the first here: expected a stack and a weight of 0 or more, found `a;b -2` (63.6% of the bytes)\n"
    );
    folded(input, &["-q"]).clean_text();
    folded(input, &["--strict"]).assert_fails(1, "error: standard input:2: 4 unusable lines");
}

#[test]
fn an_export_is_never_reversed() {
    for output in ["--to=folded", "--to=pprof"] {
        crate::run::piped("a;b;c 1\nd;c 2\n", &[output, "--reverse"])
            .assert_fails(2, "--reverse cannot be written");
    }
}

#[test]
fn a_name_may_start_with_a_hash_and_a_stack_may_be_missing() {
    assert_reads(
        "#validate;main 90\n# a comment 5\nmain 7\n 3\n",
        "#validate;main 90\n[unknown] 3\nmain 7\n",
    );
}

#[test]
fn only_output_that_would_be_misread_is_marked() {
    const MARK: &str = "# flamesmith: each line below is a stack and one weight\n";
    for (rename, lines) in [("(a|b)=step 1", "step 1 3\n"), ("a=# a", "# a 1\nb 2\n")] {
        let marked = [MARK, lines].concat();
        assert_eq!(folded("a 1\nb 2\n", &["--rename", rename]).clean_text(), marked);
        assert_reads(&marked, &marked);
    }
    assert_eq!(folded("a 1\nb 2\n", &["--rename=a=step 1"]).clean_text(), "b 2\nstep 1 1\n");
}
