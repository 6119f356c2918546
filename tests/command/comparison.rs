//! `--baseline`, and folded lines with two weights.

use crate::run::{Outcome, file, frame, frames, piped};

const BEFORE: &str = "main;parse 100\nmain;emit;write 50\nmain;retry 20\n";
const AFTER: &str = "main;parse 100\nmain;emit;write 90\nmain;cache 5\n";

fn compare(before: &str, after: &str, args: &[&str]) -> Outcome {
    let baseline = file(before);
    piped(after, &[&["--baseline", baseline.to_str().unwrap()], args].concat())
}

/// Whether a fill is on the warm side of grey or on the cool one, by a clear margin.
fn tendency(fill: &str) -> &'static str {
    let [red, blue] = [1, 5].map(|at| i32::from_str_radix(&fill[at..at + 2], 16).unwrap());
    match red - blue {
        20.. => "warm",
        ..-20 => "cool",
        _ => "grey",
    }
}

fn samples(stacks: &[(&str, usize)]) -> String {
    let sample = |name: &str| format!("app 1 1.000000: 1000 cycles:\n\t1 {name} (/bin/app)\n\n");
    stacks.iter().map(|&(name, count)| sample(name).repeat(count)).collect()
}

/// The lines of a folded comparison whose two weights differ.
pub fn changed_lines(folded: &str) -> Vec<&str> {
    Vec::from_iter(folded.lines().filter(|line| {
        let mut weights = line.rsplit(' ');
        weights.next() != weights.next()
    }))
}

#[test]
fn two_files_are_the_same_as_two_columns() {
    let columns = "main;cache 0 5\nmain;emit;write 50 90\nmain;parse 100 100\nmain;retry 20 0\n";
    assert_eq!(compare(BEFORE, AFTER, &["--to=folded"]).clean_text(), columns);
    assert_eq!(
        compare(BEFORE, AFTER, &["--widths=after"]).clean_text(),
        piped(columns, &["-q"]).text()
    );
}

#[test]
fn colour_follows_the_total_and_details_give_both() {
    let frames = frames(compare(BEFORE, AFTER, &[]).clean_text());
    let colours =
        ["emit", "write", "parse", "cache"].map(|name| tendency(&frame(&frames, name).fill));
    assert_eq!(colours, ["warm", "warm", "grey", "warm"]);
    assert_eq!(frame(&frames, "emit").tooltip, "emit (50 samples → 90 samples, +80%, untested)");
    assert!(
        frame(&frames, "cache").tooltip.ends_with("; self 0 samples → 5 samples, new, untested)")
    );
}

#[test]
fn negate_swaps_the_colours_and_not_the_widths() {
    let [usual, negated] =
        [&[][..], &["--negate"]].map(|args| frames(compare(BEFORE, AFTER, args).text()));
    assert_eq!(tendency(&frame(&negated, "write").fill), "cool");
    assert_eq!(frame(&negated, "write").width, frame(&usual, "write").width);
}

#[test]
fn what_is_gone_can_be_seen() {
    let outcome = compare(BEFORE, AFTER, &["--widths=after"]);
    assert!(outcome.text().contains("11.76% of before is in stacks that are gone"));
    assert!(frames(outcome.text()).iter().all(|frame| frame.name != "retry"));
    for args in [["--widths=before"], ["--focus=retry"]] {
        let frames = frames(compare(BEFORE, AFTER, &args).text());
        assert_eq!(tendency(&frame(&frames, "retry").fill), "cool");
    }
}

#[test]
fn normalising_comes_before_filters() {
    let args = ["--normalize", "--focus=a", "--to=folded"];
    assert_eq!(compare("a 1\nb 3\n", "a 10\nb 10\n", &args).clean_text(), "a 5 10\n");
    let frames = frames(compare("a 1\nb 2\n", "a 7\nb 14\n", &["-n"]).text());
    assert!(frames.iter().all(|frame| frame.tooltip.contains("no change")), "{frames:#?}");
    piped("a 1\n", &["-n"]).assert_warns("no baseline to scale");
}

#[test]
fn a_change_within_sampling_noise_is_muted() {
    let (before, after) =
        (samples(&[("few", 4), ("many", 400)]), samples(&[("few", 6), ("many", 600)]));
    let frames = frames(compare(&before, &after, &[]).text());
    assert_eq!(["few", "many"].map(|name| tendency(&frame(&frames, name).fill)), ["grey", "warm"]);
    assert!(frame(&frames, "few").tooltip.contains("+50%, within noise"));
}

#[test]
fn generated_names_and_tiers_are_no_change() {
    let before = "a.B$$Lambda$12/0x0001.run_[j];a.B.work_[i];stub 0x7f01;JS:~f x.js:1 5\n";
    let after = "a.B$$Lambda$31/0x0fe2.run_[0];a.B.work_[j];stub 0x7e99;JS:*f x.js:1 5\n";
    let frames = frames(compare(before, after, &[]).text());
    assert_eq!(frames.iter().filter(|frame| frame.tooltip.contains("no change")).count(), 5);
    assert!(
        compare(before, after, &["--raw-names"])
            .text()
            .contains("100% of before is in stacks that are gone")
    );
}

#[test]
fn generated_names_do_not_split_a_merge() {
    let first = file("a.B$$Lambda$12/0x01.run 1\na.C$$Lambda$7/0x03.run 1\n");
    let outcome =
        piped("a.B$$Lambda$13/0x02.run 2\n", &[first.to_str().unwrap(), "-", "--to=folded"]);
    assert_eq!(outcome.clean_text(), "a.B$$Lambda.run 3\na.C$$Lambda$7/0x03.run 1\n");
}

#[test]
fn folded_output_keeps_addresses_unless_they_are_stripped() {
    assert_eq!(compare("0x1f 1\n", "0x2E 2\n", &["--to=folded"]).text(), "0x1f 1 0\n0x2E 0 2\n");
    assert_eq!(compare("0x1f 1\n", "0x2E 2\n", &["--to=folded", "-x"]).text(), "0x... 1 2\n");
}

#[test]
fn a_frame_is_the_same_in_two_formats() {
    let recorded = "app 1 1.000000: 3 cycles:\n\tffffffff81000000 schedule ([kernel.kallsyms])\n\n";
    let frames = frames(compare("app;schedule 3\n", recorded, &[]).text());
    assert!(frame(&frames, "schedule").tooltip.contains("3 cycles → 3 cycles, no change"));
}

#[test]
fn what_cannot_be_compared_is_refused() {
    let clock = "app 1 1.000000: 5 cpu-clock:\n\t1 f (/bin/app)\n\n";
    compare(clock, &samples(&[("f", 1)]), &[])
        .assert_fails(1, "cpu-clock in nanoseconds, which cannot be compared with cycles");
    compare("a 1 2\n", "a 1\n", &[]).assert_fails(1, "a comparison already");
    piped("a 1 2\n", &["--flamechart"]).assert_fails(1, "no order of time");
    piped("a 1\n", &["--baseline=-"]).assert_fails(2, "can't be both");
    let baseline = file(BEFORE);
    let path = baseline.to_str().unwrap();
    piped(AFTER, &["--baseline", path, "--to=folded", "-o", path])
        .assert_fails(2, "would replace an input");
}

#[test]
fn a_function_with_the_name_of_its_thread_is_in_the_table() {
    let [before, after] = [1, 10].map(|weight| {
        format!("worker 1 1.000000: {weight} cycles:\n\t1 worker (/app)\n\t2 main (/app)\n")
    });
    let json = crate::tables::json(compare(&before, &after, &["--to=json"]).text());
    let first = &json["functions"][0];
    assert_eq!((&first["name"], &first["self"]), (&"worker".into(), &10.into()));
}

#[test]
fn inputs_that_can_hardly_belong_together_give_a_warning() {
    piped(AFTER, &["-", "golden/change.folded"]).assert_warns("only some inputs are comparisons");
    for flags in [&["-"][..], &["--baseline=-"]] {
        let with = |more: &[&str]| piped(BEFORE, &[&["golden/shop.perf.xz"], flags, more].concat());
        with(&[]).assert_warns("are taken for nanoseconds");
        with(&["--metric=samples"]).clean_text();
    }
}

#[test]
fn a_mismatch_of_units_names_the_metrics_that_both_have() {
    let [before, after] = ["cycles", "cpu-clock"].map(|event| {
        String::from_iter(
            [event, "faults"].map(|e| format!("a 1 1.000000: 9 {e}:\n\t1 f (/a)\n\n")),
        )
    });
    compare(&before, &after, &[]).assert_fails(1, "both have --metric faults, samples");
    piped(after, &["-", file(before).to_str().unwrap()]).assert_fails(1, "--metric faults");
}

#[test]
fn a_loss_of_nearly_everything_has_one_sign() {
    assert!(compare("a 1000000\n", "a 1\n", &[]).text().contains(", −99.99%"));
}

#[test]
fn a_port_in_a_folded_name_is_no_line() {
    const HPROF: &str = "golden/shop.hprof.txt.xz";
    let by_function = piped("", &[HPROF, "--by=function", "--to=folded"]);
    let before = format!("{}connect db:5432 1\n", by_function.text());
    let outcome = compare(&before, "", &[HPROF, "--to=folded"]);
    assert_eq!(changed_lines(outcome.text()), ["connect db:5432 1 0"]);
}

#[test]
fn the_share_that_is_gone_counts_omitted_stacks_too() {
    let input = "main;big 50 90\nmain;old 25 0\nmain;small 25 1\n";
    for flags in [&["--static"][..], &["--static", "--max-nodes=2"]] {
        assert!(piped(input, flags).text().contains("25% of before is in stacks that are gone"));
    }
}

#[test]
fn the_table_ranks_gains_and_losses_together() {
    let outcome = compare(BEFORE, AFTER, &["--to=table"]);
    let lines = Vec::from_iter(
        outcome.text().lines().map(|line| Vec::from_iter(line.split_whitespace()).join(" ")),
    );
    assert_eq!(lines[0], "samples: before 170 samples, after 195 samples: +14.71%, untested");
    assert_eq!(
        lines[4..7],
        ["+40 samples +80% 50 90 write", "from main > emit", "-20 samples gone 20 0 retry"]
    );
}

#[test]
fn the_table_has_a_real_change_and_not_a_larger_one_within_noise() {
    let [before, after] =
        [[2000, 1], [2060, 31]].map(|[a, b]| samples(&[("big", a), ("small", b)]));
    let table = compare(&before, &after, &["--to=table"]);
    assert!(table.text().contains(" small\n") && !table.text().contains(" big\n"));
}
