//! The stack aggregations of DTrace, and bpftrace's maps.

use std::collections::BTreeMap;

use crate::corpus::{folder, ours_and_theirs, unpacked, weights};
use crate::run::folded;

fn stack(frames: &str) -> String {
    frames.split(' ').map(|frame| format!("              {frame}\n")).collect()
}

#[test]
fn banners_offsets_and_arguments_go() {
    let banner = "dtrace: description 'profile-99 ' matched 2 probes\n^C\nCPU     ID   FUNCTION:NAME\n  0  64091   :tick-60s\n\n";
    let frames = stack("app`Grid::at(int)+0x1f app`_ZN4Grid4fillEv+0x2 0x7f10 app`main+0x9");
    let later = frames.replace("+0x1f", "+0x2b");
    let outcome = folded(format!("{banner}{frames}                3\n\n{later}      4"), &[]);
    assert_eq!(outcome.clean_text(), "app`main;0x7f10;app`Grid::fill;app`Grid::at 7\n");
}

#[test]
fn the_kernel_goes_on_top_and_other_keys_underneath() {
    let (user, kernel) =
        (stack("libc.so.1`write app`main"), stack("zfs`zfs_write unix`sys_syscall"));
    let expected = "app;app`main;libc.so.1`write;unix`sys_syscall_[k];zfs`zfs_write_[k] 2\n";
    for text in [
        format!("\n  app      \n{kernel}\n{user}                2\n"),
        format!("\n{user}\n{kernel}  app                    2\n"),
    ] {
        assert_eq!(folded(text, &["--kernel"]).clean_text(), expected);
    }
}

#[test]
fn a_stack_with_no_count_is_reported() {
    let outcome = folded(format!("{}   1\n\n{}", stack("a`f"), stack("a`g a`f")), &[]);
    assert_eq!(outcome.assert_warns("input:4: 1 unusable line: no count").text(), "a`f 1\n");
}

#[test]
fn threads_never_split_a_record() {
    let records =
        (0..60_000).map(|n| format!("\n{}   2\n", stack(&format!("a`f{} a`main", n % 3))));
    let outcome = folded(String::from_iter(records), &["--jobs=3"]);
    assert_eq!(outcome.text(), "a`main;a`f0 40000\na`main;a`f1 40000\na`main;a`f2 40000\n");
}

fn printing(values: &[u64]) -> String {
    let record = |(index, value)| format!("\n{}   {value}\n", stack(&format!("a`f{index}")));
    values.iter().enumerate().map(record).collect()
}

#[test]
fn each_heading_names_a_metric() {
    let (calls, bytes) = (printing(&[1, 2]), printing(&[512, 4096]));
    let text = format!("Tracing...\nCalls:\n------\n{calls}\nBytes read:\n{bytes}");
    assert_eq!(folded(&text, &[]).clean_text(), "a`f0 1\na`f1 2\n");
    assert_eq!(folded(&text, &["--metric=bytes_read"]).clean_text(), "a`f0 512\na`f1 4096\n");
    assert_eq!(folded(text.repeat(2), &["--metric=calls"]).text(), "a`f0 2\na`f1 4\n");
}

#[test]
fn an_aggregation_ends_where_its_values_start_again() {
    let text = printing(&[512, 4096]) + &printing(&[1, 2]);
    assert_eq!(
        folded(&text, &[]).assert_warns("samples, samples_2").text(),
        "a`f0 512\na`f1 4096\n"
    );
    assert_eq!(folded(&text, &["--metric=samples_2"]).text(), "a`f0 1\na`f1 2\n");
    let ticks = format!("  0  641   :tick-1s\n{text}").repeat(3);
    assert_eq!(folded(ticks, &["--metric=samples_2"]).text(), "a`f0 3\na`f1 6\n");
}

#[test]
fn threads_agree_on_where_an_aggregation_ends() {
    let values = Vec::from_iter(1..=40_000);
    let text = printing(&values) + &printing(&values[..30_000]);
    let outcome = folded(text, &["--jobs=3", "--metric=samples_2"]);
    assert_eq!(weights(outcome.text()).values().sum::<u64>(), 30_000 * 30_001 / 2);
}

#[test]
fn aggregations_that_cannot_be_told_apart_are_reported() {
    let text = printing(&[1, 2]) + &printing(&[512, 4096]);
    assert_eq!(
        folded(text, &[]).assert_warns("one aggregation or several").text(),
        "a`f0 513\na`f1 4098\n"
    );
    assert_eq!(folded(printing(&[3, 2, 1]), &[]).clean_text(), "a`f0 3\na`f1 2\na`f2 1\n");
}

#[test]
fn folded_text_with_modules_stays_folded() {
    assert!(folded("a`main;a`f 1\na`main 2\n7\n", &[]).text().starts_with("a`main 2\n"));
}

/// The corpus's answer cuts a Rust name at its last `<`, so the right one is worked out here: the
/// frames before a count are its stack, and a name loses its offset, its hash and its escapes.
#[test]
fn the_corpus_s_generic_rust_names_stay_whole() {
    let Some([ours, theirs]) = ours_and_theirs("dtrace", "stack-ustack.txt") else { return };
    let input = unpacked(&folder("dtrace").unwrap().join("stack-ustack.txt"));
    let tail = regex::Regex::new(r"(::h[0-9a-f]{16})?( \(\.llvm\.\d+\))?(\+0x\w+)?$").unwrap();
    let escapes = [
        ("_$", "$"),
        ("$u7b$", "{"),
        ("$u7d$", "}"),
        ("$LT$", "<"),
        ("$GT$", ">"),
        ("$u20$", " "),
        ("..", "::"),
    ];
    let name = |line| {
        escapes
            .iter()
            .fold(tail.replace(line, "").into_owned(), |name, (from, to)| name.replace(from, to))
    };
    let mut right = BTreeMap::<String, u64>::new();
    let mut frames = Vec::new();
    for line in input.lines().map(str::trim) {
        if line.contains('`') {
            frames.insert(0, name(line));
        } else if let Ok(count) = line.parse::<u64>() {
            *right.entry(std::mem::take(&mut frames).join(";")).or_default() += count;
        }
    }
    assert_eq!(ours, right);
    assert!(ours.values().eq(theirs.values()));
}

#[test]
fn bpftrace_keys_come_in_any_order() {
    let user = "\n    write+20\n    Log::flush()+7\n    main+9\n";
    let kernel = "\n    vfs_write+3\n    entry_SYSCALL_64_after_hwframe+118\n";
    for keys in [format!("{kernel}, {user}, app"), format!("app, {user}, {kernel}")] {
        let outcome = folded(format!("Attaching 2 probes...\n^C\n\n@[{keys}]: 5\n"), &["--kernel"]);
        let expected =
            "app;main;Log::flush;write;entry_SYSCALL_64_after_hwframe_[k];vfs_write_[k] 5\n";
        assert_eq!(outcome.clean_text(), expected);
    }
}

#[test]
fn each_bpftrace_map_with_stacks_is_a_metric() {
    let text = "@start[12]: 99\n@total: 4\n@calls[\n\t7f3a10 malloc+0 (/lib/libc.so.6)\n\t401136 main+9 (/bin/app)\n]: 2\n\
                @calls[]: 1\n@bytes[\n    malloc+0@malloc.c:3\n]: 64\n";
    assert_eq!(folded(text, &[]).clean_text(), "[unknown] 1\nmain;malloc 2\n");
    assert_eq!(weights(folded(text, &["--metric=bytes"]).clean_text())["malloc"], 64);
    folded(text, &["--metric=start"]).assert_fails(1, "the input has calls, bytes");
    folded(format!("{text}@bytes[\n    free+0\n"), &[]).assert_warns("input:11: 1 unusable line");
}

#[test]
fn bpftrace_stacks_may_be_raw_or_json() {
    assert_eq!(folded("@[\n401136\n7f3a10\n]: 2\n", &[]).clean_text(), "0x7f3a10;0x401136 2\n");
    let json = r#"{"type": "attached_probes", "data": {"probes": 1}}
{"type": "map", "data": {"@": {"\n    write+20\n    main+9\n,app": 5, "\n    main+9\n,app": 1}}}"#;
    assert_eq!(folded(json, &[]).clean_text(), "app;main 1\napp;main;write 5\n");
}

#[test]
fn a_bpftrace_map_that_only_grows_may_repeat_itself() {
    let printed = |first, second| {
        folded(format!("@[\n    main+9\n]: {first}\n\n@[\n    main+9\n]: {second}\n"), &[])
    };
    assert_eq!(printed(2, 5).assert_warns("printed more than once").text(), "main 5\n");
    assert_eq!(printed(5, 2).clean_text(), "main 7\n");
}
