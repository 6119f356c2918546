//! Thread dumps.

use crate::run::{folded, run};

const DUMP: &str = r#"4100:
2015-01-05 09:30:00
Full thread dump OpenJDK 64-Bit Server VM (25+36 mixed mode, sharing):

"pool-1-thread-12" #19 [4119] prio=5 tid=0x7f nid=4119 runnable  [0x7e]
   java.lang.Thread.State: RUNNABLE
	at shop.Cart.total(Cart.java:12)
	- locked <0x6874> (a shop.Cart)
	at shop.Main$$Lambda/0x0008.run(Unknown Source)
	at java.lang.Thread.run(java.base@25/Thread.java:840)

   Locked ownable synchronizers:
	- None

"say "hi"" #20 prio=5 tid=0x7f nid=0x1018 waiting for monitor entry  [0x7e]
   java.lang.Thread.State: BLOCKED (on object monitor)
	at app//shop.Cart.add(Cart.java:30)

"selector" #21 prio=5 tid=0x7f nid=0x1019 runnable  [0x7e]
   java.lang.Thread.State: RUNNABLE
	at sun.nio.ch.EPoll.wait(java.base@25/Native Method)

"carrier-1" #22 [4122] daemon prio=5 tid=0x7f  [0x7e]
   Carrying virtual thread #23
	at jdk.internal.vm.Continuation.run(java.base@25/Continuation.java:251)
   Mounted virtual thread #23
	at shop.Mail.send(Mail.java:5)
	at java.lang.VirtualThread.run(java.base@25/VirtualThread.java:456)

"Signal Dispatcher" #4 daemon prio=9 tid=0x7f nid=0x48ff runnable  [0x00]
   java.lang.Thread.State: RUNNABLE

"VM Thread" os_prio=0 tid=0x7f nid=0x4800 runnable

JNI global refs: 7, weak refs: 0

Found one Java-level deadlock:
"say "hi"":
	at shop.Cart.add(Cart.java:30)

Found 1 deadlock.
"#;

#[test]
fn running_threads_count_once_per_dump() {
    let expected = "carrier;jdk.internal.vm.Continuation.run;java.lang.VirtualThread.run;shop.Mail.send 2\n\
                    pool-1-thread;java.lang.Thread.run;shop.Main$$Lambda/0x0008.run;shop.Cart.total 2\n";
    assert_eq!(folded([DUMP, "INFO a log line\n", DUMP].concat(), &[]).clean_text(), expected);
}

#[test]
fn other_states_can_be_chosen() {
    let outcome = folded(DUMP, &["--state=BLOCKED,waiting", "--root=tid", "--by=line"]);
    assert_eq!(
        outcome.clean_text(),
        "say \"hi\"-4120;shop.Cart.add:30 1\nselector-4121;sun.nio.ch.EPoll.wait 1\n"
    );
    assert_eq!(folded(DUMP, &["--state=all"]).clean_text().lines().count(), 4);
    folded(DUMP, &["--state=asleep"]).assert_fails(1, "among blocked, runnable, waiting, or all");
    folded(DUMP, &["--state=running", "--state=asleep"])
        .assert_warns("no thread is ever in the state asleep");
    folded("a;b 1\n", &["--state=blocked"]).assert_fails(1, "no thread states");
}

#[test]
fn a_thread_whose_stack_is_cut_short_is_left_out() {
    let outcome = folded([DUMP, &DUMP[..DUMP.find("Source)").unwrap()]].concat(), &[]);
    assert_eq!(
        outcome.assert_warns("input:46: the file ends inside the stack").text(),
        folded(DUMP, &[]).text()
    );
}

#[test]
fn real_dumps_from_jstack_and_jcmd_are_read_without_a_warning() {
    let outcome =
        run(&["golden/shop.jstack.xz", "--to=folded", "--depth=1", "--state=runnable,blocked"]);
    assert_eq!(outcome.clean_text(), "pool-1-thread;java.lang.Thread.run 24\n");
}

#[test]
fn a_read_waits_on_a_socket_but_not_on_a_file() {
    let reading = |frames: &str| DUMP.replace("sun.nio.ch.EPoll.wait(", frames);
    for frames in [
        "sun.nio.ch.SocketDispatcher.read0(",
        "sun.nio.ch.FileDispatcherImpl.read0(Native Method)\n\tat sun.nio.ch.SocketDispatcher.read(",
    ] {
        assert!(
            folded(reading(frames), &["--state=network"]).clean_text().starts_with("selector;")
        );
    }
    let from_file = folded(reading("sun.nio.ch.FileDispatcherImpl.read0("), &[]);
    assert!(from_file.clean_text().contains("selector;"));
}
