//! Heap profiles as text, Go's `debug=1`, and labels.

use crate::run::{folded, piped};

#[test]
fn a_sampled_heap_is_scaled_as_jeprof_does() {
    // jeprof gives 20,350,893 bytes for these.
    let jemalloc = "heap_v2/65536\n  t*: 310: 69427 [0: 0]\n@ 0x2001 0x1001\n  t*: 310: 69427 [0: 0]\n  t0: 310: 69427 [0: 0]\n\n\
        MAPPED_LIBRARIES:\n1000-2000 r-xp 0 08:01 1   /gone/app\n2000-3000 r-xp 0 08:01 2   /gone/libjemalloc.so.2\n";
    assert_eq!(folded(jemalloc, &[]).assert_warns("no symbol").text(), "[app] 20350893\n");
    let go = |kind| {
        format!(
            "heap profile: 1: 1024 [2: 2048] @ {kind}\n1: 1024 [2: 2048] @ 0x11\n#\t0x10\tmain.f+0x1\t\t/a.go:3\n"
        )
    };
    assert_eq!(folded(go("heap/2048"), &[]).clean_text(), "main.f 1620\n");
    assert_eq!(folded(go("heapprofile"), &["--metric=alloc_objects"]).clean_text(), "main.f 2\n");
    folded(go("heap/2").repeat(2), &[]).assert_fails(1, ":4: another profile starts here");
}

#[cfg(all(feature = "native", target_os = "linux"))]
#[test]
fn addresses_are_named_from_the_mappings() {
    #[inline(never)]
    fn allocating_function() -> usize {
        allocating_function as fn() -> usize as usize
    }
    let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
    let address = allocating_function() + 1;
    let text = format!(
        "heap profile: 1: 8 [1: 8] @ heapprofile\n1: 8 [1: 8] @ {address:#x}\n\nMAPPED_LIBRARIES:\n{maps}"
    );
    assert!(folded(text, &[]).clean_text().ends_with("allocating_function 8\n"));
}

#[test]
fn labels_select_and_group() {
    let record =
        |count, labels| format!("{count} @ 0x11\n{labels}#\t0x10\tmain.f+0x1\t/a.go:3\n\n");
    let records = [
        record(4, "# labels: {\"tenant\":\"a\", \"route\":\"/x\"}\n"),
        record(2, "# labels: {\"tenant\":\"b\"}\n"),
        record(1, ""),
    ];
    let text = format!("goroutine profile: total 7\n{}", records.concat());
    let with = |flags: &[&str]| folded(&text, flags);
    assert_eq!(
        with(&["--root=label:tenant"]).clean_text(),
        "[no tenant];main.f 1\na;main.f 4\nb;main.f 2\n"
    );
    assert_eq!(with(&["--label=tenant=a", "--label=tenant=b"]).clean_text(), "main.f 6\n");
    assert_eq!(with(&["--label=tenant=.", "--label=route=x"]).clean_text(), "main.f 4\n");
    with(&["--label=tennant=a"]).assert_fails(1, "`tenant`");
    with(&["--label=tenant=c"]).assert_fails(1, "leaves no samples");
    folded("a 1\n", &["--label=a=b"]).assert_fails(1, "only a pprof profile");

    let export = piped("", &["golden/native.perf", "--to=pprof"]).stdout;
    let by_thread = folded(&export, &["--root=label:thread"]);
    assert_eq!(by_thread.text(), folded(&export, &["--root=thread"]).text());
    folded(&export, &["--label=thread=^none$"]).assert_fails(1, "leaves no samples");
}

#[test]
fn pasted_text_keeps_its_names_and_files() {
    let text = "goroutine profile: total 1\n1 @ 0x11 0x21\n#\t0x10\tmain.f+0x1a\t\t/my app/a.go:3\n\
        #\t0x20\tmain.main+0x2\t/b.go:4\n\n";
    for tab in ["\t", " ", "\u{a0} \u{a0} ", "\u{a0}"] {
        let pasted = text.replace('\t', tab);
        assert_eq!(folded(&pasted, &["--by=line"]).clean_text(), "main.main:4;main.f:3 1\n");
        assert_eq!(folded(&pasted, &["--by=file"]).clean_text(), "/b.go;/my app/a.go 1\n");
    }
}
