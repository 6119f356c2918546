//! `--record`, with the real recorders that this machine has and permits, and with stand-ins.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::run::{Outcome, command, run};

// Each program prints a line, spins for as many seconds as it is told, and exits with 3.
#[cfg(feature = "native")]
const C: &str = r#"#include <stdio.h>
#include <stdlib.h>
#include <time.h>
volatile double sum;
__attribute__((noinline)) void hot(void) { for (int i = 0; i < 3000000; i++) sum += i; }
int main(int count, char **words) {
    puts("started");
    fflush(stdout);
    while (clock() < atol(words[1]) * CLOCKS_PER_SEC) hot();
    return 3;
}"#;
const JAVA: &str = r#"public class App {
    static double sum;
    static void hot() { for (long i = 0; i < 3000000; i++) sum += Math.sqrt(i); }
    public static void main(String[] words) {
        System.out.println("started");
        long end = System.currentTimeMillis() + 1000 * Long.parseLong(words[0]);
        while (System.currentTimeMillis() < end) hot();
        System.exit(3);
    }
}"#;
const NODE: &str = r#"#!/usr/bin/env node
function hot(end) { let sum = 0; while (Date.now() < end) for (let i = 0; i < 1e6; i++) sum += i; return sum; }
require("fs").writeSync(1, "started\n");
hot(Date.now() + 1000 * process.argv[2]);
process.exit(3);"#;
const PYTHON: &str = r#"import sys, time
def hot(end):
    while time.time() < end:
        for i in range(100000): i * i
print("started", flush=True)
hot(time.time() + int(sys.argv[1]))
sys.exit(3)"#;

pub struct Folder(pub TempDir);

impl Folder {
    pub fn with(name: &str, text: &str) -> Self {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join(name), text).unwrap();
        fs::set_permissions(folder.path().join(name), fs::Permissions::from_mode(0o755)).unwrap();
        Self(folder)
    }

    /// Whether a command that prepares a test works here. If not, it says what is left out.
    pub fn can(&self, line: &str) -> bool {
        let output = Command::new("sh").args(["-c", line]).current_dir(&self.0).output().unwrap();
        if !output.status.success() {
            // The test harness would swallow what `eprintln!` prints.
            let mut stderr = std::io::stderr();
            writeln!(stderr, "left out: a test of --record that needs `{line}`").unwrap();
        }
        output.status.success()
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = command();
        command.current_dir(&self.0).args(line.split(' '));
        command
    }

    pub fn run(&self, line: &str) -> Outcome {
        outcome(self.command(line).output().unwrap())
    }

    #[track_caller]
    pub fn assert_hot(&self, file: &str) {
        let table = self.run(&format!("{file} --to=table --top=1"));
        assert!(table.text().lines().last().unwrap().contains("hot"), "{}", table.text());
    }

    /// To its failing end, until the time is up, and until Ctrl-C.
    fn assert_records(&self, record: &str, program: &str, extension: &str) {
        let whole = self.run(&format!("{record} -o whole.svg -- {program} 2"));
        assert_eq!((whole.code, &*whole.stdout), (Some(4), &b"started\n"[..]), "{}", whole.stderr);
        assert!(whole.stderr.contains("exit status: 3"), "{}", whole.stderr);
        self.assert_hot("whole.svg");
        self.assert_hot(&format!("whole.{extension}"));

        self.run(&format!("{record} --duration=4s -o timed.svg -- {program} 600")).text();
        self.assert_hot("timed.svg");

        let mut command = self.command(&format!("{record} -- {program} 600"));
        let mut child =
            command.process_group(0).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        assert!(self.can(&format!("sleep 2; kill -s INT -- -{}", child.id())));
        outcome(child.wait_with_output().unwrap())
            .assert_warns("interrupted")
            .assert_warns("wrote: flamegraph.svg");
        self.assert_hot("flamegraph.svg");
    }

    fn assert_attaches(&self, program: &[&str]) {
        let mut command = Command::new(program[0]);
        let mut child = command
            .args(&program[1..])
            .arg("60")
            .current_dir(&self.0)
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        let attached = self.run(&format!("--attach={} --duration=2s -o attached.svg", child.id()));
        let has_ended = child.try_wait().unwrap().is_some();
        child.kill().unwrap();
        child.wait().unwrap();
        assert_eq!((attached.text(), has_ended), ("", false));
        self.assert_hot("attached.svg");
    }
}

fn outcome(output: std::process::Output) -> Outcome {
    let stderr = String::from_utf8(output.stderr).unwrap();
    Outcome { code: output.status.code(), stdout: output.stdout, stderr }
}

#[cfg(feature = "native")]
#[test]
fn perf_records_whole_stacks_without_frame_pointers() {
    let folder = Folder::with("app.c", C);
    if folder.can("cc -O2 -g -fomit-frame-pointer app.c -o app && perf record -o trial.data true") {
        folder.assert_records("--record", "./app", "perf.data");
        assert!(folder.run("whole.svg --to=folded").text().contains(";main;hot "));
        folder.assert_attaches(&["./app"]);
    }
}

#[cfg(feature = "native")]
#[test]
fn a_crate_of_the_registry_is_a_dependency_without_debug_information() {
    let library = "#[inline(never)] pub fn grind(values: &[u64], at: usize) -> u64 {
        (0..300_000_000).fold(0, |sum, step| std::hint::black_box(sum ^ step)) + values[at]
    }";
    let program = "#[inline(never)] fn serve() { println!(\"{}\", mill_core::grind(&[1], 0)); }
        fn main() { serve(); println!(); }";
    let folder = Folder::with("lib.rs", library);
    fs::write(folder.0.path().join("app.rs"), program).unwrap();
    let source = "cargo/registry/src/index/mill-core-1.2.0/src";
    let build = format!(
        "mkdir -p {source} && mv lib.rs {source} &&
         rustc -O --crate-type lib --crate-name mill_core {source}/lib.rs &&
         rustc -O -C strip=debuginfo --extern mill_core=libmill_core.rlib --edition 2021 app.rs"
    );
    assert!(folder.can(&build));
    if folder.can("perf record -o trial.data true") {
        folder.run("--record -o app.json -- ./app").text();
        let json = fs::read(folder.0.path().join("app.json")).unwrap();
        let json: serde_json::Value = serde_json::from_slice(&json).unwrap();
        assert_eq!(json["ownFunctions"][0]["name"], "app::serve");
    }
}

#[test]
fn flight_recorder_records_java() {
    let folder = Folder::with("App.java", JAVA);
    if folder.can("javac App.java") {
        folder.assert_records("--record", "java App", "jfr");
        folder.assert_attaches(&["java", "App"]);
    }
}

#[test]
fn node_records_a_script_that_is_never_idle() {
    let folder = Folder::with("app.js", NODE);
    if folder.can("node --version") {
        folder.assert_records("--record", "./app.js", "cpuprofiles");
    }
}

#[test]
fn cprofile_records_a_script_or_a_module() {
    let folder = Folder::with("app.py", PYTHON);
    if folder.can("python3 --version") {
        folder.assert_records("--record=cprofile", "python3 -u app.py", "pstats");
        let module = folder.run("--record=cprofile -o module.svg -- python3 -W ignore -m app 1");
        assert_eq!(module.code, Some(4), "{}", module.stderr);
        folder.assert_hot("module.svg");
    }
}

#[test]
fn py_spy_records_python() {
    let folder = Folder::with("app.py", PYTHON);
    if folder.can("py-spy --version && ! grep -qs '[1-3]' /proc/sys/kernel/yama/ptrace_scope") {
        folder.assert_records("--record", "python3 app.py", "speedscope.json");
        folder.assert_attaches(&["python3", "app.py"]);
    }
}

#[test]
fn a_program_that_crashes_passes_no_limit() {
    let folder = Folder::with(
        "app.py",
        "import sys\nsum(range(int(sys.argv[1])))\nassert int(sys.argv[1])\n",
    );
    if folder.can("python3 --version") {
        folder.run("--record=cprofile -o before.svg -- python3 app.py 3000000").text();
        let gate = "--record=cprofile --baseline before.pstats --max-growth 10% --to markdown";
        let outcome = folder.run(&format!("{gate} -- python3 app.py 0"));
        assert_eq!(outcome.code, Some(4), "{}", outcome.stderr);
        assert!(!outcome.stdout.is_empty());
        folder
            .run("--record=cprofile --to folded -o app.py -- python3 app.py 1")
            .assert_fails(2, "recorded program");
    }
}

#[test]
fn the_program_keeps_its_words_and_its_input_and_no_recording_is_replaced() {
    let perf = "#!/bin/sh\n[ $1 = record ] || exit\necho 'main;hot 1' >\"$7\"\nshift 8\nprintf '[%s]' \"$@\"\n/bin/cat\n";
    let folder = Folder::with("perf", perf);
    for recording in ["graph.perf.data", "graph-2.perf.data"] {
        let mut command = folder.command("--record -o graph.svg -- /bin/true -h --title $HOME;*");
        command.args(["", "a b"]).env("PATH", folder.0.path());
        let recorded = outcome(
            command.stdin(fs::File::open(folder.0.path().join("perf")).unwrap()).output().unwrap(),
        );
        assert_eq!(recorded.text(), format!("[/bin/true][-h][--title][$HOME;*][][a b]{perf}"));
        recorded
            .assert_warns("-- /bin/true -h --title '$HOME;*' '' 'a b'\n")
            .assert_warns(recording);
    }
}

#[test]
fn a_missing_or_refused_recorder_says_what_to_do() {
    let folder = Folder::with("perf", "#!/bin/sh\nexit 255\n");
    let attempt = |line, path| outcome(folder.command(line).env("PATH", path).output().unwrap());
    attempt("--record /bin/true", folder.0.path()).assert_fails(1, "perf has recorded nothing");
    assert_eq!(folder.0.path().read_dir().unwrap().count(), 1);
    attempt("--record /bin/true", "/nowhere".as_ref()).assert_fails(1, "install linux-perf");
    attempt("--record=py-spy /bin/true", "/nowhere".as_ref()).assert_fails(1, "pip install py-spy");
}

#[test]
fn mistakes_are_found_before_anything_runs() {
    for (line, code, phrase) in [
        ("--record", 2, "needs a program"),
        ("--record perf -- true", 2, "--record=perf"),
        ("--record=gprof -- true", 2, "possible values: perf"),
        ("--record --attach=1 -- true", 2, "and no program"),
        ("--record=node --attach=1", 2, "cannot attach"),
        ("--record --duration=0 -- true", 2, "a time above 0"),
        ("--duration=1s golden/kinds.folded", 2, "needs --record"),
        ("--wall golden/kinds.folded", 2, "needs --record"),
        ("--record --baseline-command=./no-such-program -- true", 1, "there is no program"),
        ("--attach=2147483647", 1, "there is no process"),
        ("--record -- ./no-such-program", 1, "there is no program"),
        ("--record -o no-such-folder/graph.svg -- true", 1, "no-such-folder"),
        ("--record --baseline=no-such-file -- true", 1, "no-such-file"),
    ] {
        let outcome = run(&Vec::from_iter(line.split(' ')));
        outcome.assert_fails(code, phrase);
        assert!(!outcome.stderr.contains("running:"), "{line}");
    }
}
