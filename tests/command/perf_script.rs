//! The layouts of `perf script`, and the flags of stackcollapse-perf.pl.

use crate::run::{folded, frame, frames, piped};

const CHAIN: &str =
    "\t          401a10 leaf+0x10 (/bin/app)\n\t          401b20 main+0x20 (/bin/app)\n\n";

/// A sample with these frames, innermost first, each as `SYMBOL (MODULE)`.
fn sample(frames: &[&str]) -> String {
    let lines: String =
        frames.iter().map(|frame| format!("\t          401a10 {frame}\n")).collect();
    format!("app  41/42  1.000001:          3 cycles: \n{lines}\n")
}

#[test]
fn headers_with_any_fields() {
    for (header, expected) in [
        ("app  42 [001]   812.000100:       1000 cycles:P: ", "app-?/42;main;leaf 1000"),
        ("app 41/42 U      812.000100200:       1000 cycles: ", "app-41/42;main;leaf 1000"),
        ("app  42   812.000100: cpu-clock: ", "app-?/42;main;leaf 1"),
        ("app    42 cpu-clock: ", "app-?/42;main;leaf 1"),
        ("app    42       1000 cycles: ", "app-?/42;main;leaf 1000"),
        ("app    42   812.000100: ", "app-?/42;main;leaf 1"),
        ("app\t41/42 [004] 930.100200: 250 cpu-clock:", "app-41/42;main;leaf 250"),
        (
            "app    42 [000]   812.000100: sched:sched_wakeup: comm=a 7 pid=3 12.500: x:",
            "app-?/42;main;leaf 1",
        ),
        (
            "app    42 [000]   812.000100: 1234567890123456 cycles: ",
            "app-?/42;main;leaf 1234567890123456",
        ),
        (":-1    -1 [002]   812.000100:          5 cycles: ", ":-1-?/-1;main;leaf 5"),
        ("app 41/42 ", "app-41/42;main;leaf 1"),
        ("   42       1000 ", "Thread 42;main;leaf 1000"),
    ] {
        assert_eq!(
            folded(format!("{header}\n{CHAIN}"), &["--tid"]).clean_text(),
            format!("{expected}\n"),
            "{header}"
        );
    }
    assert_eq!(folded(format!("\n{CHAIN}\n{CHAIN}"), &[]).clean_text(), "main;leaf 2\n");
    assert_eq!(folded(format!("app \n{CHAIN}"), &[]).clean_text(), "app;main;leaf 1\n");
}

#[test]
fn commands_can_hold_anything() {
    for command in [
        "x",
        "dd",
        "7",
        "GC Thread#0",
        "pool 2 io",
        "worker 12",
        "[rx 0]",
        "sync [001]",
        "a: b",
        "v 1.5: K",
        "kworker/0:1",
        "#1",
    ] {
        for fields in
            ["  4100 [001]   812.000100:       1000 cycles: ", "  4100       1000 cycles: "]
        {
            let expected = format!("{};main;leaf 1000\n", command.replace(' ', "_"));
            assert_eq!(folded(format!("{command}{fields}\n{CHAIN}"), &[]).clean_text(), expected);
        }
    }
}

#[test]
fn samples_without_call_chains() {
    for (line, expected) in [
        (
            "              dd  4100   812.000100:        250 cpu-clock:            401a10 fill+0x10 (/bin/dd)",
            "dd;fill 500",
        ),
        ("              dd  4100   812.000100: cpu-clock: 401a10 fill (/bin/dd)", "dd;fill 2"),
        (
            "              dd  4100   812.000100:          1 page-faults:     7f0010002000           401a10 fill (/bin/dd)",
            "dd;fill 2",
        ),
        (
            "              dd  4100   812.000100:          1 cycles:            401a10 fill (/bin/dd) ilen: 3 insn: 83 ea 01",
            "dd;fill 2",
        ),
        (
            "              dd  4100 [000]     1.000001: kmem:kfree: call_site=ffffffff81000010 ptr=(nil)",
            "dd 2",
        ),
        ("              dd  4100   812.000100: cycles: ", "dd 2"),
        ("              dd  4100      55780d4721b4 fill (/bin/dd)", "dd;fill 2"),
        ("     55780d4721b4 fill", "fill 2"),
    ] {
        assert_eq!(
            folded(format!("{line}\n{line}"), &[]).clean_text(),
            format!("{expected}\n"),
            "{line}"
        );
    }
}

#[test]
fn frames_in_any_language_and_module() {
    for (line, expected) in [
        ("(anonymous namespace)::seed(long)+0x9 (/bin/app)", "(anonymous namespace)::seed"),
        ("Ref::operator->+0x1 (/bin/app)", "Ref::operator->"),
        ("Ref::operator+(int)+0x1 (/usr/lib/libstdc++.so.6)", "Ref::operator+"),
        (
            "Fn<void (Job&), run()::{lambda()#1}>::call (/bin/app)",
            "Fn<void (Job&), run()::{lambda()#1}>::call",
        ),
        ("<[u8; 4] as Codec>::put+0x2 (/bin/app)", "<[u8: 4] as Codec>::put"),
        ("net/rpc.(*Server).call+0x3 (/bin/app)", "net/rpc.(*Server).call"),
        ("JS:*draw /srv/ui.js:3:9+0x4 (/tmp/perf-41.map)", "JS:*draw /srv/ui.js:3:9"),
        ("int shop.Cart.total(long)+0x5 (/tmp/perf-41.map)", "shop.Cart.total"),
        (
            "Lshop/Cart;::total->Lshop/Line;::price+0x6 (/tmp/perf-41.map)",
            "shop/Cart:::total;shop/Line:::price_[i]",
        ),
        ("shop.Cart.total ([JIT app cache])", "shop.Cart.total"),
        ("lerp+0x7 (inlined)", "lerp"),
        ("save (/opt/My App (x86)/lib 2.so (deleted))", "save"),
        ("save (/opt/smile :)/lib.so)", "save"),
        ("[unknown] (/opt/My App/libz.so.1 (deleted))", "[libz.so.1]"),
        ("[unknown] ([unknown])", "[unknown]"),
        ("save(int)", "save"),
    ] {
        assert_eq!(folded(sample(&[line]), &[]).clean_text(), format!("app;{expected} 3\n"));
    }
}

#[test]
fn raw_names_stay_as_perf_prints_them() {
    let input = sample(&["Grid::at(int)+0x1 (/bin/app)", "_ZN4Grid4fillEv+0x2 (/bin/app)"]);
    assert_eq!(folded(&input, &[]).clean_text(), "app;Grid::fill;Grid::at 3\n");
    assert_eq!(
        folded(&input, &["--raw-names"]).clean_text(),
        "app;_ZN4Grid4fillEv;Grid::at(int) 3\n"
    );
}

#[test]
fn source_lines_and_other_records_are_no_frames() {
    let input = "app    42     1.000000: PERF_RECORD_COMM exec: app:42/42\nPERF_RECORD_FINISHED_ROUND\n\
        app    42     1.000001:          3 cycles: \n\
        \t          401a10 lerp+0x1\n  math.h:7 (inlined)\n\
        \t          401a10 blend+0x1 (/bin/app)\n  raster.c:88 (discriminator 2)\n\
        \t          401a10 [unknown] (/lib/libc.so.6)\n  libc.so.6[27249]\n\
        \t          401a10 _start (/bin/app)\n  ??:0\n ilen: 3 insn: 83 ea 01\n\
        |88       out[i] = lerp(a, b);\n";
    assert_eq!(folded(input, &[]).clean_text(), "app;_start;[libc.so.6];blend;lerp 3\n");
}

#[test]
fn stray_text_is_skipped_with_a_warning() {
    let input = format!(
        "\t          401b20 cut_off (/bin/app)\n\nWarning:\nlost 3 chunks!\n\n{}",
        sample(&["main (/bin/app)"])
    );
    assert_eq!(
        folded(&input, &[]).assert_warns("input:1: 3 unusable lines").text(),
        "app;main 3\n"
    );
    folded(&input, &["--strict"]).assert_fails(1, "input:1: 3 unusable lines");
}

fn two_events() -> String {
    let headers = ["2 cpu_atom/cycles/P", "70 instructions:u", "30 cpu_core/cycles/P"];
    headers.map(|header| format!("app    42     1.000001: {header}: \n{CHAIN}")).concat()
}

#[test]
fn each_event_is_a_metric() {
    let outcome = folded(two_events(), &[]);
    assert_eq!(
        outcome.assert_warns("showing cycles; the input also has instructions").text(),
        "app;main;leaf 32\n"
    );
    for (flag, weight) in [
        ("--metric=instructions", 70),
        ("--event-filter=instructions:u", 70),
        ("--metric=samples", 2),
    ] {
        assert_eq!(folded(two_events(), &[flag]).clean_text(), format!("app;main;leaf {weight}\n"));
    }
    folded(two_events(), &["--metric=time"])
        .assert_fails(1, "the input has cycles, instructions, samples");
}

#[test]
fn an_exact_spelling_chooses_one_event_and_settings_make_another() {
    let recording = |events: [&str; 2]| {
        events.map(|event| format!("app    42     1.000001: {event}: \n{CHAIN}")).concat()
    };
    let modes = recording(["2 cycles:u", "5 cycles:k"]);
    assert_eq!(folded(&modes, &[]).clean_text(), "app;main;leaf 7\n");
    assert_eq!(folded(&modes, &["--event-filter=cycles:k"]).clean_text(), "app;main;leaf 5\n");
    let periods = recording(["9 cpu-clock/period=9/", "3 cpu-clock/period=3/"]);
    assert_eq!(folded(&periods, &["--metric=cpu-clock"]).clean_text(), "app;main;leaf 9\n");
}

#[test]
fn without_a_module_the_address_tells_kernel_code() {
    let input = "app    42 cycles: \n\tffffffff81000010 test_bit (inlined)\n\tffffffff81000010 schedule\n\t          401a10 main\n";
    assert_eq!(folded(input, &["--kernel"]).clean_text(), "app;main;schedule_[k];test_bit_[k] 1\n");
}

#[test]
fn info_lists_metrics_and_threads() {
    assert_eq!(
        piped(two_events(), &["--info"]).clean_text(),
        "Format: perf-script\nTime span: 0 ns\nMetrics (the first is drawn):\n  \
         cycles        32 cycles in 2 samples\n  instructions  70 instructions in 1 sample\nThreads: 1\n     100%  app (42)\n"
    );
}

#[test]
fn weights_have_their_true_unit() {
    for (fields, expected) in [
        ("2500000 cpu-clock:u:", "2.5 ms"),
        ("2500000 cycles:", "2,500,000 cycles"),
        ("2 page-faults:", "2 page-faults"),
        ("cpu-clock:", "1 sample"),
        ("sched:sched_switch: prev_pid=1", "1 event"),
    ] {
        let frames = frames(
            piped(format!("app    42     1.000001: {fields}\n{CHAIN}"), &["--static"]).text(),
        );
        assert_eq!(frame(&frames, "leaf").tooltip, format!("leaf ({expected}, 100%; self 100%)"));
    }
}

#[test]
fn flags_of_stackcollapse_perf() {
    let input =
        sample(&["schedule ([kernel.kallsyms])", "[unknown] ([vdso])", "stub (/tmp/perf-41.map)"]);
    for (flag, expected) in [
        ("--pid", "app-41;stub;[[vdso]];schedule"),
        ("--tid", "app-41/42;stub;[[vdso]];schedule"),
        ("--root=none", "stub;[[vdso]];schedule"),
        ("--kernel", "app;stub;[[vdso]]_[k];schedule_[k]"),
        ("--jit", "app;stub_[j];[[vdso]];schedule"),
        ("--all", "app;stub_[j];[[vdso]]_[k];schedule_[k]"),
        ("--addrs", "app;stub;[[vdso] <401a10>];schedule"),
    ] {
        assert_eq!(folded(&input, &[flag]).clean_text(), format!("{expected} 3\n"));
    }
    folded(two_events(), &["--pid"]).assert_warns("perf script -F +pid");
}

#[test]
fn the_same_name_in_the_kernel_is_another_frame() {
    let input =
        ["read (/lib/libc.so.6)", "read (/lib/libpthread.so.0)", "read ([kernel.kallsyms])"]
            .map(|line| sample(&[line]));
    let frames = frames(piped(input.concat(), &["--static"]).text());
    let tooltips: Vec<_> = frames[2..].iter().map(|frame| frame.tooltip.as_str()).collect();
    assert_eq!(
        tooltips,
        ["read (6 cycles, 66.67%; self 66.67%)", "read (3 cycles, 33.33%; self 33.33%)"]
    );
    assert_ne!(frames[2].fill, frames[3].fill);
}

#[test]
fn a_switch_weighs_the_time_until_its_thread_runs_again() {
    let switch = |tid, time, next: &str, chain| {
        format!("app  {tid} [000]     1.000{time}: sched:sched_switch: a ==> {next}\n{chain}")
    };
    let input = [
        switch(42, 100, "next_comm=x next_pid=0 next_prio=120", CHAIN),
        switch(0, 400, "next_comm=a b next_pid=42 next_prio=120", "\n"),
        switch(42, 500, "swapper/0:0 [120]", CHAIN),
        switch(0, 520, "app:42 [120]", "\n"),
        switch(42, 600, "swapper/0:0 [120]", CHAIN),
        "app  42 [000]     1.000603: PERF_RECORD_SWITCH IN\n".to_owned(),
        switch(42, 900, "swapper/0:0 [120]", CHAIN),
    ];
    assert_eq!(
        folded(input.concat(), &["--metric=off_cpu"]).clean_text(),
        "app;main;leaf 323000\n"
    );
    assert!(crate::run::piped(input[4..6].concat(), &["--info"]).text().contains("span: 3 µs"));
}

#[test]
fn a_windows_module_is_known_by_its_file_s_name() {
    let text = "app 1 1.000000: 1 cycles:\n\t1 [unknown] (C:\\Windows\\ntdll.dll)\n";
    assert_eq!(folded(text, &[]).text(), "app;[ntdll.dll] 1\n");
}

#[test]
fn a_tab_may_follow_the_address() {
    let text = "app\t7/7 [000] 1.500000: 10 cpu-clock:\n\t 4011a0\tleaf (/app)\n\t 401200\tmain (/app)\n\n";
    assert_eq!(folded(text, &[]).clean_text(), "app;main;leaf 10\n");
}

#[test]
fn events_that_were_recorded_at_once_may_overlap() {
    let line = |event| format!("app 7 1.500000: 10 {event}: 401200 main (/app)\n");
    let mingled = ["cycles", "cycles:u", "cycles", "cycles:u"].map(line).concat();
    assert_eq!(folded(mingled, &[]).assert_warns("also has cycles:u").text(), "app;main 20\n");
    let joined = ["cycles", "cycles", "cycles:u", "cycles:u"].map(line).concat();
    assert_eq!(folded(joined, &[]).clean_text(), "app;main 40\n");
}

#[test]
fn a_last_line_is_whole_or_reported() {
    let sample = "app 7 1.500000: 10 cycles:\n\t4011a0 leaf (/app)\n\t401200 main (/app)";
    let text = format!("{sample}\n\n{sample}");
    assert_eq!(folded(&text, &["--strict"]).clean_text(), "app;main;leaf 20\n");
    for cut in [1, 9, 13] {
        let text = &text[..text.len() - cut];
        assert_eq!(folded(text, &[]).assert_warns("% of the bytes").text(), "app;main;leaf 10\n");
        folded(text, &["--strict"]).assert_fails(1, "ends in the middle");
    }
}
