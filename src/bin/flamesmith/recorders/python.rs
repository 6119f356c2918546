//! Python, by py-spy or cProfile. `PYTHONPATH` loads a script of ours into every process.

use std::process::{Command, Stdio};

use super::session::Plan;
use super::{Job, Recorder, Target, add_to_variable, installed};
use flamesmith::{Error, ErrorKind, Result};

pub const PY_SPY: Recorder = Recorder {
    name: "py-spy",
    extension: "speedscope.json",
    plan: py_spy,
    review: |_| Ok(Vec::new()),
    wall_metric: None,
    advice: |_| {
        "py-spy needs permission to trace, and a program that runs for a while; try --record=cprofile"
            .into()
    },
};

pub const CPROFILE: Recorder = Recorder {
    name: "cprofile",
    extension: "pstats",
    plan: |job| {
        let mut python = with_our_script(job, "cprofile")?;
        python.env("FLAMESMITH_RECORDING", job.recording);
        Ok(Plan::of(python))
    },
    review: refuse_threads,
    wall_metric: None,
    advice: |_| "Python writes its profile as it exits, unless it is killed or has -I or -S".into(),
};

fn with_our_script(job: &Job, recorder: &str) -> Result<Command> {
    let mut python = job.program(recorder)?;
    job.script("sitecustomize.py", include_str!("sitecustomize.py"))?;
    add_to_variable(&mut python, "PYTHONPATH", job.scratch, if cfg!(windows) { ";" } else { ":" });
    python.env_remove("FLAMESMITH_RECORDING");
    Ok(python)
}

fn py_spy(job: &Job) -> Result<Plan> {
    let mut spy =
        installed("py-spy", "install it with pip install py-spy, or use --record=cprofile")?;
    spy.args(["record", "--format", "speedscope", "--function", "--subprocesses"]);
    spy.args(job.is_wall.then_some("--idle")).arg("-o").arg(job.recording.join("all.json"));
    spy.arg("--pid").stdout(std::io::stderr());
    if let Target::Process(pid) = job.target {
        spy.arg(pid.to_string());
        return Ok(Plan::of(spy));
    }
    // As the program's parent, py-spy would print into its output and hide its exit code.
    let mut main = with_our_script(job, "py-spy")?;
    main.env("FLAMESMITH_PID", std::process::id().to_string());
    spy.stdin(Stdio::null());
    Ok(Plan::Local { main, observer: Some(spy), stop_file: None })
}

fn refuse_threads(job: &Job) -> Result<Vec<String>> {
    if !job.scratch.join("threads").exists() {
        return Ok(Vec::new());
    }
    let message = "the program has started threads, for which cProfile's figures would be wrong";
    Err(Error::new(ErrorKind::Mismatch, message)
        .with_hint("py-spy follows threads; install it with pip install py-spy"))
}
