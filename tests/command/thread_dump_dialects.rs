//! Thread dumps other than HotSpot's `jstack`.

use crate::run::folded;

#[test]
fn a_virtual_thread_counts_once() {
    let text = "#22 \"\" virtual RUNNABLE 2026-01-01T00:00:00Z\n    at V.spin(V.java:2)\n\n\
        #23 \"pool-1\" RUNNABLE 2026-01-01T00:00:00Z\n    at java.base/jdk.internal.vm.Continuation.run(Continuation.java:251)\n";
    assert_eq!(folded(text, &[]).clean_text(), "[virtual thread];V.spin 1\n");
    let json = r#"{"threadDump":{"threadContainers":[{"threads":[{"name":"","virtual":true,"state":"RUNNABLE","stack":["V.spin(V.java:2)"]}]}]}}"#;
    assert_eq!(folded(json.repeat(2), &[]).clean_text(), "[virtual thread];V.spin 2\n");

    let stateless = "#1 \"main\"\n      V.main(V.java:4)\n\n#9 \"\" virtual\n      java.base/java.lang.VirtualThread.park(VirtualThread.java:1)\n";
    assert_eq!(folded(stateless, &[]).assert_warns("no thread states").text(), "main;V.main 1\n");
}

#[test]
fn android_s_native_frames_stand_on_the_java_ones() {
    let text = "----- pid 33 at 2025-03-04 10:00:00 -----\nCmd line: notes\n\n\"main\" prio=5 tid=1 Native\n  | group=\"main\" sCount=1\n  \
        | sysTid=33 nice=0\n  | state=R schedstat=( 9 1 2 )\n  native: #00 pc 004d  /lib64/libc.so (read+8) (BuildId: 00aa)\n  \
        native: #01 pc 005d  /app/base.apk (offset 1000) (Db::load(int)+4)\n  native: #02 pc 006d  /lib64/libart.so (art_quick_generic_jni_trampoline+1)\n  \
        native: #03 pc 007d  /lib64/libart.so (???)\n  at a.Store.load(Native method)\n\n";
    assert_eq!(
        folded(text, &["--root=pid"]).clean_text(),
        "notes-33;a.Store.load;Db::load;read 1\n"
    );
    folded(text.replace("state=R", "state=S"), &[]).assert_fails(1, "native");
}

#[test]
fn thread_info_and_javacores() {
    let info = "\"w\" prio=5 Id=2 BLOCKED on java.lang.Object@1 owned by \"main\" Id=1\n\tat a.B.c(B.java:1)\n\t-  blocked on java.lang.Object@1\n\t...\n\n";
    assert_eq!(folded(info, &["--state=blocked"]).clean_text(), "w;[truncated];a.B.c 1\n");
    let core = "1TISIGINFO     Dump Requested By User\n3XMTHREADINFO      \"main\" J9VMThread:0x1, state:R, prio=5\n\
        4XESTACKTRACE                at a/B.c(B.java:1(Compiled Code))\nNULL\n";
    assert_eq!(folded(core, &[]).clean_text(), "main;a.B.c 1\n");
}

#[test]
fn goroutines_of_a_panic() {
    let text = "panic: boom\n\ngoroutine 1 gp=0x1 m=0 [running]:\nmain.(*T).f({0x1, 0x2})\n\t/a.go:3 +0x1d\nmain.main()\n\t/a.go:9\n\n\
        goroutine 7 [chan receive, 5 minutes]:\nmain.idle(...)\n\t/a.go:20\ncreated by main.main in goroutine 1\n\t/a.go:8 +0x1\nexit status 2\n";
    assert_eq!(folded(text, &[]).clean_text(), "main.idle 1\nmain.main;main.(*T).f 1\n");
    assert_eq!(
        folded(text, &["--state=chan receive", "--by=line"]).clean_text(),
        "main.idle:20 1\n"
    );
}
