//! The output of macOS's `sample` and of `xctrace export`.

use crate::corpus::{folder, ours_and_theirs, weights};
use crate::run::{folded, run};

const SAMPLE: &str = "\
Process:         Shop [41]

Call graph:
    10 Thread_7   DispatchQueue_1: com.apple.main-thread  (serial)
    + 10 main  (in Shop) + 9  [0x100]  main.cpp:4
    +   5 Grid::at(int) const  (in Shop) + 1,2,...  [0x200,0x201,...]
    +   3 mach_msg2_trap  (in libsystem_kernel.dylib) + 8  [0x300]
    +   1 ???  (in Shop)  load address 0x1 + 0x4  [0x5]
    10 Thread_8: saver
      10 -[Saver run:]  (in Shop) + 4  [0x400]

Total number in stack (recursive counted multiple, when >=5):
        5       main  (in Shop) + 9  [0x100]
";

#[test]
fn sample_counts_what_callees_leave_and_not_what_waits() {
    let running =
        "Shop`-[Saver run:] 10\nShop`main 1\nShop`main;Shop`??? 1\nShop`main;Shop`Grid::at 5\n";
    assert_eq!(folded(SAMPLE, &["--root=none"]).clean_text(), running);
    let waiting = folded(SAMPLE, &["--state=waiting", "--root=pid"]);
    assert_eq!(waiting.clean_text(), "Shop-41;Shop`main;libsystem_kernel`mach_msg2_trap 3\n");
    assert!(folded(SAMPLE, &[]).clean_text().contains("Thread_8: saver;Shop`-[Saver run:] 10\n"));
}

#[test]
fn sample_reports_heavy_callees_and_a_missing_end() {
    folded(SAMPLE.replace("3 mach", "30 mach"), &[]).assert_warns("input:7: 2 unusable lines");
    folded(SAMPLE.split("    10 Thread_8").next().unwrap(), &[])
        .assert_warns("ends inside the call graph");
}

/// Where calls from two places in a function give one stack, the answer has only the last's count.
#[test]
fn the_corpus_answer_holds_with_two_sums_corrected() {
    let Some([ours, mut right]) = ours_and_theirs("macos-sample", "sample.txt") else { return };
    // The rows of `create_gitignore` in each thread.
    for (thread, sum) in [("Thread_15758535;", 7 + 5 + 2), ("Thread_15758553;", 4 + 2 + 2)] {
        let is_it = |stack: &str| {
            stack.starts_with(thread)
                && stack.contains("create_gitignore")
                && stack.ends_with("`__open")
        };
        let mut counts = right.iter_mut().filter(|(stack, _)| is_it(stack));
        assert_eq!(std::mem::replace(counts.next().unwrap().1, sum), 2);
    }
    assert_eq!(ours, right);
    let path = folder("macos-sample").unwrap().join("sample.txt");
    let all = run(&[path.to_str().unwrap(), "--to=folded", "--state=all"]);
    // Each of its three threads says that it has this many.
    assert_eq!(weights(all.clean_text()).values().sum::<u64>(), 3 * 825);
}

const XCTRACE: &str = r#"<?xml version="1.0"?>
<trace-query-result><node><schema name="time-profile"/>
<row><sample-time id="1">1000</sample-time><thread id="2" fmt="Main Thread 0x7 (Shop, pid: 41)"><tid id="3">7</tid>
<process id="4" fmt="Shop (41)"><pid id="5">41</pid></process></thread><process ref="4"/><weight id="6">500</weight>
<backtrace id="7"><frame id="8" name="Box&lt;T&gt;::get()" addr="0x2"><binary id="9" name="Shop" path="/Shop"/></frame>
<frame id="10" name="main"><binary ref="9"/><source line="4"><path id="11">/a&amp;b.c</path></source></frame></backtrace></row>
<row><sample-time id="12">2000</sample-time><thread ref="2"/><weight ref="6"/><backtrace ref="7"/></row>
<row><thread ref="2"/><weight ref="6"/><tagged-backtrace id="13"><backtrace id="14"><frame ref="10"/></backtrace></tagged-backtrace></row>
</node></trace-query-result>
"#;

#[test]
fn xctrace_follows_references() {
    assert_eq!(folded(XCTRACE, &[]).clean_text(), "main 1\nmain;Box<T>::get() 2\n");
    let outcome = folded(XCTRACE, &["--metric=time", "--root=tid"]);
    assert_eq!(
        outcome.clean_text(),
        "Main Thread-41/7;main 500\nMain Thread-41/7;main;Box<T>::get() 1000\n"
    );
}

#[test]
fn damaged_or_other_xml_is_reported() {
    folded(XCTRACE.replace("ref=\"7\"", "ref=\"70\""), &[]).assert_fails(1, "element 70");
    folded(XCTRACE.replacen("</row>", "</col>", 1), &[]).assert_fails(1, "not valid XML");
    for cut in [30, 45] {
        folded(&XCTRACE[..XCTRACE.len() - cut], &[]).assert_warns("cut short");
    }
    folded("<?xml version=\"1.0\"?>\n<trace-toc/>\n", &[]).assert_fails(1, "xctrace export");
}
