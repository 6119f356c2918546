//! HPROF text.

use crate::run::{folded, piped};

const HEAD: &str = "JAVA PROFILE 1.0.1, created Mon Jan  5 09:30:00 2015

TRACE           represents a Java stack trace.
CPU SAMPLES     is a statistical profile of program execution.
--------

THREAD START (obj=5000, id = 200001, name=\"the \"main\" one\", group=\"main\")
TRACE 300000: (thread=200001)
\t<empty>
TRACE 300001: (thread=200001)
\tshop.cart.Cart.total(Cart.java:12)
\tshop.Main.main(Main.java:Unknown line)
TRACE 300002: (thread=200001)
\tshop.cart.Cart.total(Cart.java:14)
\tshop.Main.main(Main.java:Unknown line)
HEAP DUMP BEGIN (2 objects, 40 bytes) Mon Jan  5 09:30:00 2015
OBJ 5000 (sz=24, trace=300001, class=java.lang.String@5001)
\tvalue\t\t5002
HEAP DUMP END
";

fn samples(total: u32, rows: &str) -> String {
    format!(
        "CPU SAMPLES BEGIN (total = {total}) Mon Jan  5\nrank   self  accum   count trace method\n{rows}CPU SAMPLES END\n"
    )
}

fn file() -> String {
    let rows = "   1 75.00% 75.00%       3 300001 shop.cart.Cart.total\n   2 25,00% 100,00%       1 300002 shop.cart.Cart.total\n";
    [
        HEAD,
        &samples(1, "   1 100.00% 100.00%       1 300001 shop.cart.Cart.total\n"),
        &samples(4, rows),
    ]
    .concat()
}

#[test]
fn dumps_add_up_and_are_shown_by_line_and_thread() {
    let expected = "Thread 200001;shop.Main.main;shop.cart.Cart.total:12 4\nThread 200001;shop.Main.main;shop.cart.Cart.total:14 1\n";
    for text in [
        file(),
        file().replace('\n', "\r\n"),
        file().replace('\t', "    "),
        file().trim_end().to_owned(),
    ] {
        assert_eq!(folded(text, &[]).clean_text(), expected);
    }
}

#[test]
fn flags_of_stackcollapse_hprof() {
    let outcome = folded(file(), &["--discard-lineno", "--discard-thread", "--shorten-pkgs"]);
    assert_eq!(outcome.clean_text(), "s.Main.main;s.c.Cart.total 5\n");
    let outcome = folded(file(), &["--by=function", "--root=thread"]);
    assert_eq!(outcome.clean_text(), "the \"main\" one;shop.Main.main;shop.cart.Cart.total 5\n");
}

#[test]
fn times_and_sites_are_metrics() {
    let text = format!(
        "{HEAD}SITES BEGIN (ordered by live bytes) Mon Jan  5
          percent          live          alloc'ed  stack class
 rank   self  accum     bytes objs     bytes  objs trace name
    1 100.00% 100.00%      2048    2      4096     4 300000 int[]
    2  0.00% 100.00%         0    0        24     1 300001 java.lang.String
SITES END
CPU TIME (ms) BEGIN (total = 1600) Mon Jan  5
rank   self  accum   count trace method
   1 62.50% 62.50%    1204 300001 shop.cart.Cart.total
CPU TIME (ms) END
"
    );
    let info = piped(&text, &["--info"]);
    let metrics: Vec<_> = info
        .clean_text()
        .lines()
        .skip(2)
        .take(6)
        .map(|line| Vec::from_iter(line.split_whitespace()).join(" "))
        .collect();
    let expected = [
        "time 1 s",
        "calls 1,204 calls",
        "alloc_bytes 4.02 KiB",
        "alloc_objects 5 objects",
        "live_bytes 2 KiB",
        "live_objects 2 objects",
    ];
    assert_eq!(metrics, expected);
    folded(&text, &[]).assert_warns("leaves out 37.5% of the time");
    assert_eq!(
        folded(&text, &["--metric=live_bytes", "--root=none"]).clean_text(),
        "[unknown];int[] 2048\n"
    );
    folded(&text, &["--metric=samples"]).assert_fails(1, "the input has time, calls, alloc_bytes");
}

#[test]
fn rows_under_the_cutoff_and_shallow_stacks_get_a_hint() {
    let text =
        [HEAD, &samples(10, "   1 70.00% 70.00%       7 300001 shop.cart.Cart.total\n")].concat();
    folded(&text, &[]).assert_warns("leaves out 3 of 10 samples");
    folded(file().replace("Main.main", "Till.ring"), &[])
        .assert_warns("100% of the weight is in stacks that look cut at 2 frames");
}

#[test]
fn a_file_cut_short_gives_what_it_has() {
    let text = file();
    let outcome = folded(&text[..text.rfind("0002 shop").unwrap()], &[]);
    assert!(
        outcome
            .assert_warns("input:24: the file ends inside this table, so the dump before it")
            .text()
            .ends_with(":12 1\n")
    );
    folded(HEAD, &[]).assert_fails(1, "none of the tables");
}

#[test]
fn an_undefined_trace_and_a_heap_dump_are_refused() {
    folded(file().replace("1 300002", "1 300107"), &[])
        .assert_fails(1, "input:27: this row refers to TRACE 300107");
    folded("JAVA PROFILE 1.0.2\0\0\0\0\x08", &["--format=hprof"])
        .assert_fails(1, "a binary heap dump");
}
