//! `--record` as a gate, and with signals. `tests/launchers` checks the shares that it records.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::record::Folder;

#[cfg(feature = "native")]
#[test]
fn a_native_program_s_waiting_is_told_and_fails_a_gate() {
    let folder = Folder::with("app.c", include_str!("../launchers/app.c"));
    if !folder.can("cc -O1 -g app.c -o app && perf record -o trial.data true") {
        return;
    }
    folder.run("--record -o cpu.svg -- ./app 10000 140000").assert_warns("--wall shows where");
    assert!(folder.run("cpu.perf.data --static").text().contains("The program waited for"));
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

#[test]
fn a_java_program_s_waiting_counts_for_its_function_and_opens_again() {
    let program = "class App {
        static void nap() throws Exception { Thread.sleep(1500); }
        public static void main(String[] words) throws Exception { nap(); }
    }";
    let folder = Folder::with("App.java", program);
    if folder.can("javac App.java") {
        folder.run("--record --wall -o wall.svg -- java App").text();
        let again = folder.run("wall.jfr --to=json");
        let document: serde_json::Value = serde_json::from_str(again.text()).unwrap();
        assert_eq!(document["ownFunctions"][0]["name"], "App.nap");
        assert!(!folder.run("wall.jfr --static").text().contains("--wall shows where"));
    }
}

#[cfg(feature = "native")]
#[test]
fn a_program_that_go_has_built_is_recorded_by_its_frame_pointers() {
    let program = "package main\nvar n int\nfunc main() { for i := range 1 << 29 { n += i } }";
    let folder = Folder::with("app.go", program);
    if folder.can("${FLAMESMITH_GO:-go} build app.go && perf record -o trial.data true") {
        folder.run("--record -o app.svg -- ./app").assert_warns("--call-graph fp");
    }
}

#[test]
fn cprofile_refuses_threads() {
    let folder = Folder::with("app.py", include_str!("../launchers/app.py"));
    if folder.can("python3 --version") {
        folder
            .run("--record=cprofile -- python3 app.py thread")
            .assert_fails(1, "pip install py-spy");
    }
}

#[cfg(all(feature = "native", target_os = "linux"))]
#[test]
fn under_perf_a_program_gets_to_clean_up_after_ctrl_c() {
    use std::os::unix::process::CommandExt;
    let script = "trap 'sleep 0.5; touch clean; exit' INT\necho started\nwhile :; do :; done";
    let folder = Folder::with("app.sh", script);
    if folder.can("env --block-signal=INT perf record -o trial.data true") {
        let mut command = folder.command("--record -q -- sh app.sh");
        let mut child = command.process_group(0).stdout(Stdio::piped()).spawn().unwrap();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        assert!(folder.can(&format!("sleep 0.2 && kill -s INT -- -{}", child.id())));
        assert!(child.wait().unwrap().success() && folder.0.path().join("clean").exists());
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
