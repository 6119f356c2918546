//! Filters: which samples stay, which frames, and what is said when nothing matches.

use crate::run::{folded, piped};

const STACKS: &str =
    "main;parse;lex 3\nmain;parse;walk;walk;walk;alloc 2\nmain;emit;alloc 4\nidle 1\n";

/// Two processes, the first with a thread of its own name, over three seconds.
const TIMED: &str = "\
shop 10/10 5.000000: 1 cycles:\n\t1 serve (/bin/shop)\n\n\
worker 10/11 6.000000: 2 cycles:\n\t2 deflate (/lib/libz.so)\n\t1 work (/bin/shop)\n\n\
cron 110/110 7.500000: 4 cycles:\n\t3 tick (/bin/cron)\n\n\
worker 10/12 8.000000: 8 cycles:\n\t1 work (/bin/shop)\n\n";

#[track_caller]
fn assert_leaves(input: &str, args: &[&str], expected: &str) {
    assert_eq!(folded(input, args).clean_text(), expected, "{args:?}");
}

#[test]
fn focus_and_ignore_choose_whole_stacks() {
    assert_leaves(
        STACKS,
        &["--focus=^alloc"],
        "main;emit;alloc 4\nmain;parse;walk;walk;walk;alloc 2\n",
    );
    assert_leaves(STACKS, &["--focus=alloc", "--focus=emit"], "main;emit;alloc 4\n");
    assert_leaves(STACKS, &["--ignore=alloc", "--ignore=idle"], "main;parse;lex 3\n");
}

#[test]
fn a_module_matches_as_in_pprof() {
    assert_leaves(TIMED, &["--focus=libz"], "worker;work;deflate 2\n");
    assert_leaves(TIMED, &["--hide=libz", "--thread=work"], "worker;work 10\n");
}

#[test]
fn hidden_frames_leave_their_weight() {
    assert_leaves(
        STACKS,
        &["--hide=walk|alloc|idle"],
        "[hidden] 1\nmain;emit 4\nmain;parse 2\nmain;parse;lex 3\n",
    );
}

#[test]
fn only_direct_recursion_collapses() {
    assert_leaves("a;a;b;a;a;a 1\na;b;a 2\n", &["--collapse-recursion"], "a;b;a 3\n");
}

#[test]
fn names_of_functions_and_threads_are_renamed() {
    assert_leaves("push 1\n", &[r"--rename=(p)(?<u>u)sh=$1_x\1${u}$Line$"], "p_xpu$Line$ 1\n");
    assert_leaves(
        "t7;operator==;t8;f 1\n",
        &["--rename=t(\\d)=task $1", "--rename=operator===eq"],
        "task 7;eq;task 8;f 1\n",
    );
    assert_leaves(
        TIMED,
        &["--rename=^(cron|worker)$=other", "--thread=other", "--depth=1"],
        "other;tick 4\nother;work 10\n",
    );
}

#[test]
fn the_order_of_flags_does_not_change_that_of_filters() {
    let mut args =
        ["--rename=parse=read", "--focus=walk", "--hide=walk", "--from=read", "--depth=2"];
    assert_leaves(STACKS, &args, "read;alloc 2\n");
    args.reverse();
    assert_leaves(STACKS, &args, "read;alloc 2\n");
}

#[test]
fn processes_and_threads_go_by_name_or_whole_id() {
    assert_leaves(TIMED, &["--process=^shop$", "--depth=1"], "shop;serve 1\nworker;work 10\n");
    assert_leaves(TIMED, &["--process=110"], "cron;tick 4\n");
    assert_leaves(TIMED, &["--thread=10", "--thread=12"], "shop;serve 1\nworker;work 8\n");
}

#[test]
fn time_counts_from_the_first_sample() {
    assert_leaves(TIMED, &["--time=1s..3s"], "cron;tick 4\nworker;work;deflate 2\n");
    assert_leaves(TIMED, &["--time=2600ms.."], "worker;work 8\n");
    folded(TIMED, &["--time=4..5"]).assert_fails(1, "the recording lasts 3s");
}

#[test]
fn times_choose_from_a_flight_recording() {
    let total = |time| {
        let outcome = folded("", &["golden/jfr/jdk25.jfr.xz", time]);
        outcome
            .text()
            .lines()
            .map(|line| line.rsplit(' ').next().unwrap().parse::<u64>().unwrap())
            .sum::<u64>()
    };
    assert_eq!(total("--time=..1s") + total("--time=1s.."), total("--jobs=1"));
}

#[test]
fn the_picture_says_what_share_it_shows() {
    assert!(piped(STACKS, &["--focus=alloc"]).text().contains("6 samples · 60% of the profile"));
    assert!(
        piped(TIMED, &["--time=1..", "--ignore=tick"]).text().contains("66.67% of the profile")
    );
}

#[test]
fn a_filter_that_leaves_nothing_fails_with_near_names() {
    folded(STACKS, &["--focus=prase"])
        .assert_fails(1, "no frame matches --focus prase\nhint: similar names: `parse`");
    folded(STACKS, &["--from=EMIT"]).assert_fails(1, "--from EMIT\nhint: similar names: `emit`");
    folded(STACKS, &["--ignore=."]).assert_fails(1, "--ignore . leaves no samples");
    folded(TIMED, &["--thread=wroker"])
        .assert_fails(1, "--thread wroker\nhint: similar names: `worker`");
    folded(TIMED, &["--focus=^worker"])
        .assert_fails(1, "`worker` is a thread, which --thread chooses");
    folded(TIMED, &["--thread=cron", "--focus=serve"])
        .assert_fails(1, "--focus serve leaves no samples");
}

#[test]
fn a_filter_that_merely_matches_nothing_warns() {
    for flag in ["--ignore=lux", "--hide=lux", "--rename=lux=x"] {
        assert_eq!(
            folded("a;lex 1\n", &[flag]).assert_warns("no frame matches --").text(),
            "a;lex 1\n"
        );
    }
}

#[test]
fn a_filter_that_the_input_cannot_support_says_so() {
    folded(STACKS, &["--thread=a"]).assert_fails(1, "the input has no threads");
    folded(STACKS, &["--process=a"]).assert_fails(1, "the input has no processes");
    folded(STACKS, &["--time=1..2"]).assert_fails(1, "no time stamps for --time");
    folded(STACKS, &["--object=1"]).assert_fails(1, "only a ctracer trace has objects");
    folded(STACKS, &["--focus=a(?=b)"]).assert_fails(2, "look-around");
}

#[test]
fn an_id_can_be_any_of_several_that_start_alike() {
    let text = "a 12 1.000000: 1 cycles:\n\t1 f (/a)\n\nb 123 2.000000: 1 cycles:\n\t1 f (/a)\n";
    assert_leaves(text, &["--thread=12|123"], "a;f 1\nb;f 1\n");
}

#[test]
fn a_renaming_that_loses_text_warns() {
    folded("a;b 1\n", &["--rename=(b)=x$2"]).assert_warns("has no group 2");
    let outcome = folded("a;b 1\n", &["--rename=b="]);
    assert_eq!(outcome.assert_warns("would leave nothing").text(), "a;b 1\n");
}

#[test]
fn time_counts_from_one_start_after_a_long_header() {
    let sample = |index| {
        format!("a 1 {}.{:03}000: 1 cycles:\n\t1 f (/a)\n\n", 5 + index / 1000, index % 1000)
    };
    let text = "# a line of the header, of which there are many\n".repeat(2_000)
        + &String::from_iter((0..60_000).map(sample));
    assert_leaves(&text, &["--time=..10", "--jobs=2"], "a;f 10000\n");
}

#[test]
fn an_input_without_the_chosen_metric_is_not_added() {
    let [reads, writes] =
        ["reads", "writes"].map(|map| crate::run::file(format!("@{map}[\n  f\n]: 1\n")));
    let paths = [&reads, &writes].map(|path| path.to_str().unwrap());
    folded("", &[paths[0], paths[1], "--metric=writes"]).assert_fails(1, "no metric `writes`");
}

#[test]
fn a_highlight_that_matches_nothing_warns() {
    piped("a 1\n", &["--highlight=b"]).assert_warns("no frame matches --highlight b");
}

#[test]
fn a_selection_is_never_none_or_all_of_the_profile() {
    let written = |flags: &[&str]| piped("a 1\nb 3999999999999\n", flags).text().to_owned();
    assert!(written(&["--focus=a"]).contains("0.000000000025% of the profile"));
    assert!(written(&["--focus=b", "--to=table"]).contains(">99.99% of the profile"));
    assert_eq!(
        crate::tables::json(&written(&["--focus=a", "--to=json"]))["selectedShare"],
        2.5e-13
    );
    let nearly_all = crate::tables::json(&written(&["--focus=b", "--to=json"]));
    assert_eq!(nearly_all["selectedShare"], 0.999_999_999);
}
