//! `--record` through launchers, with waiting, and as a gate.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::corpus::weights;
use crate::record::Folder;

// Each spins in `hot` for 0.6 s, and then sleeps in `rest` for 1.4 s, in many turns.
#[cfg(feature = "native")]
const C: &str = r#"#include <stdlib.h>
#include <time.h>
#include <unistd.h>
volatile double sum;
__attribute__((noinline)) void hot(long end) { while (clock() < end) for (int i = 0; i < 99999; i++) sum += i; }
__attribute__((noinline)) void rest(int time) { usleep(time); sum++; }
int main(int count, char **words) {
    for (int turn = 1; turn <= 10; turn++) hot(turn * atol(words[1])), rest(atol(words[2]));
}"#;
const JAVA: &str = r#"public class App {
    static double sum;
    static void hot() { for (long end = System.nanoTime() + 60_000_000; System.nanoTime() < end;) for (long i = 0; i < 99999; i++) sum += Math.sqrt(i); }
    static void rest() throws Exception { Thread.sleep(140); }
    public static void main(String[] words) throws Exception { for (int turn = 0; turn < 10; turn++) { hot(); rest(); } }
}"#;
const NODE: &str = r#"function hot(end) { while (Date.now() < end) for (let i = 0; i < 1e5; i++); }
function rest() { Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 140); }
for (let turn = 0; turn < 10; turn++) { hot(Date.now() + 60); rest(); }
if (process.argv[2]) process.kill(process.pid, "SIGTERM");"#;
const PYTHON: &str = r#"import multiprocessing, sys, threading, time
def hot(end):
    while time.time() < end: sum(range(999))
def rest(): time.sleep(0.14)
def work():
    for turn in range(10): hot(time.time() + 0.06), rest()
if __name__ == "__main__":
    worker = {"fork": multiprocessing.Process, "thread": threading.Thread}[sys.argv[1]](target=work)
    worker.start()
    worker.join()"#;

/// The share of `rest` among it and `hot`. Other tests keep the machine busy, so the range is wide.
#[track_caller]
fn assert_mostly_rests(folder: &Folder, line: &str) -> String {
    let outcome = folder.run(&format!("--to=folded -o out.txt {line}"));
    let text = std::fs::read_to_string(folder.0.path().join("out.txt"));
    let stacks = weights(&text.unwrap_or_else(|_| panic!("{}", outcome.stderr)));
    let [hot, rest] = ["hot", "rest"].map(|name| {
        let has = |stack: &str| stack.split(';').any(|frame| frame.ends_with(name));
        stacks.iter().filter(|(stack, _)| has(stack)).map(|(_, weight)| *weight).sum::<u64>() as f64
    });
    assert!((0.4..0.95).contains(&(rest / (hot + rest))), "{hot} {rest}: {}", outcome.stderr);
    outcome.stderr
}

#[cfg(feature = "native")]
#[test]
fn a_native_program_s_waiting_is_told_and_fails_a_gate() {
    let folder = Folder::with("app.c", C);
    if !folder.can("cc -O1 -g app.c -o app && perf record -o trial.data true") {
        return;
    }
    folder.run("--record -o cpu.svg -- ./app 10000 140000").assert_warns("--wall shows where");
    assert!(folder.run("cpu.perf.data --static").text().contains("The program waited for"));
    if folder.can("perf record -e cs:k -o trial.data true") {
        assert_mostly_rests(&folder, "--record --wall -- ./app 60000 140000");
    }
    let gate = |program: &str| {
        let mut command = folder.command("--record --repeat=3 --max-growth=50% -o gate.md");
        let command = command.args(["--baseline-command", "./app 5000 10000", "--"]);
        command.args(program.split(' ')).output().unwrap().status.code()
    };
    assert_eq!(gate("./app 5000 150000"), Some(3));
    let summary = std::fs::read_to_string(folder.0.path().join("gate.md")).unwrap();
    assert!(summary.contains("Elapsed time") && summary.contains("over the limit"), "{summary}");
    assert_eq!(
        folder.run("gate.runs/after --baseline=gate.runs/after --runs --max-growth=1%").code,
        Some(0)
    );
    assert_eq!(gate("./app"), Some(4));
}

#[cfg(feature = "native")]
#[test]
fn cargo_and_go_are_left_out_of_what_they_run() {
    let rust = "#[inline(never)] fn hot() { (0..30_000_000).for_each(|it| _ = std::hint::black_box(it)) } fn main() { hot() }";
    let folder = Folder::with("app.rs", rust);
    let manifest = "[package]\nname='app'\nedition='2021'\n[[bin]]\nname='app'\npath='app.rs'\n";
    std::fs::write(folder.0.path().join("Cargo.toml"), manifest).unwrap();
    if folder.can("cargo --version && perf record -o trial.data true") {
        let outcome = folder.run("--record --to=folded -- cargo run --offline --target-dir=out");
        assert!(outcome.assert_warns("left out: the time of cargo").text().contains("app::hot"));
        assert!(!outcome.text().contains("rustc;"));
    }
    let go = std::env::var("FLAMESMITH_GO").unwrap_or("go".into());
    let test = "package app\nimport \"testing\"\nvar sum int\n//go:noinline\nfunc hot() { for i := 0; i < 3e8; i++ { sum += i } }\nfunc TestHot(*testing.T) { hot() }\n";
    let folder = Folder::with("app_test.go", test);
    if folder.can(&format!("{go} mod init app && perf record -o trial.data true")) {
        folder.run(&format!("--record -o go.svg -- {go} test -vet=off")).assert_warns("left out");
        folder.assert_hot("go.svg");
    }
}

#[test]
fn java_is_reached_through_a_script() {
    let folder = Folder::with("App.java", JAVA);
    if folder.can("printf '#!/bin/sh\\njavac App.java && java App' > start && chmod +x start && javac -version") {
        assert!(assert_mostly_rests(&folder, "--record --wall -- ./start").contains("left out: the time of javac"));
    }
}

#[test]
fn node_is_reached_through_npm_and_outlives_a_signal() {
    let folder = Folder::with("app.js", NODE);
    if folder.can(r#"echo '{"scripts":{"start":"node app.js"}}' > package.json && npm --version"#) {
        assert!(
            assert_mostly_rests(&folder, "--record --wall -- npm start")
                .contains("left out: the time of npm")
        );
        assert!(assert_mostly_rests(&folder, "--record -- node app.js kill").contains("SIGTERM"));
    }
}

#[test]
fn python_s_workers_are_followed_or_refused() {
    let folder = Folder::with("app.py", PYTHON);
    if folder.can("python3 --version") {
        assert_mostly_rests(&folder, "--record=cprofile -- python3 -um app fork");
        folder
            .run("--record=cprofile -- python3 app.py thread")
            .assert_fails(1, "pip install py-spy");
    }
    if folder.can("py-spy --version && ! grep -qs '[1-3]' /proc/sys/kernel/yama/ptrace_scope") {
        assert_mostly_rests(&folder, "--record --wall -- python3 -um app fork");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_closed_terminal_leaves_no_process() {
    let folder =
        Folder::with("app.py", "import os, time\nprint(os.getpid(), flush=True)\ntime.sleep(600)");
    if folder.can("python3 --version") {
        let mut command = folder.command("--record=cprofile -q -- python3 app.py");
        let (mut child, mut pid) = (command.stdout(Stdio::piped()).spawn().unwrap(), String::new());
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut pid).unwrap();
        assert!(folder.can(&format!("kill -s HUP {}", child.id())));
        child.wait().unwrap();
        assert!(!std::path::Path::new("/proc").join(pid.trim()).exists());
    }
}
