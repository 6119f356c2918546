//! The text of bcc's tools and of async-profiler.

use crate::run::{folded, json};

#[test]
fn the_first_line_gives_the_unit_and_the_kernel_is_told_apart() {
    let record = "    schedule\n    entry_SYSCALL_64\n    #2  0x00007f0000001000 read+0x12 (/lib/libc.so.6+0x4a)\n    \
        b'main'\n    -                my app (41)\n        250\n\n";
    let text = format!(
        "Tracing off-CPU time (us) of all threads by user + kernel stack for 5 secs.\n{record}"
    );
    assert_eq!(
        folded(&text, &["--kernel"]).clean_text(),
        "my app;main;read;entry_SYSCALL_64_[k];schedule_[k] 250000\n"
    );
    assert_eq!(json(&text, &[])["unit"], "nanoseconds");
    assert_eq!(
        folded(record, &["--root=none"]).clean_text(),
        "main;read;entry_SYSCALL_64;schedule 250\n"
    );
    folded(format!("{text}    cut\n"), &[]).assert_warns("no whole count");
}

#[test]
fn stackcount_offwaketime_and_memleak() {
    let counted = "Tracing 1 functions for \"ip_output\"... Hit Ctrl-C to end.\n^C\n  ip_output\n  --\n  send\n    sshd [7]\n    12\n\nDetaching...\n";
    assert_eq!(folded(counted, &["--kernel"]).clean_text(), "sshd;send;ip_output_[k] 12\n");
    let woken = "Tracing blocked time (us) by user + kernel off-CPU and waker stack\n    waker:           cat 8\n    write\n    \
        --               --\n    read\n    main\n    target:          wc 9\n        3\n";
    assert_eq!(folded(woken, &[]).clean_text(), "wc;main;read;--;write;cat 3000\n");
    let report = |bytes| {
        format!(
            "[10:00:00] Top 10 stacks with outstanding allocations:\n\t{bytes} bytes in 2 allocations from stack\n\t\t0x000055aa00001000\tgrow+0x1f [app]\n\t\tmain+0x6d [app]\n"
        )
    };
    assert_eq!(
        folded(report(32) + &report(64), &[]).assert_warns("last list").text(),
        "main;grow 64\n"
    );
}

#[test]
fn async_profiler_weighs_by_bytes_and_tells_what_it_left_out() {
    let text = "--- Execution profile ---\nTotal samples       : 10\n\n--- 4096 bytes (80.00%), 2 samples\n  [ 0] byte[]\n  [ 1] a.B.c\n";
    assert_eq!(
        folded(text, &[]).assert_warns("no stack for 8 samples").text(),
        "a.B.c;byte[] 4096\n"
    );
}
