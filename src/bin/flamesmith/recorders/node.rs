//! Node, by a script that `NODE_OPTIONS` loads into every process.

use super::session::Plan;
use super::{Job, Recorder, add_to_variable};
use flamesmith::Result;

pub const NODE: Recorder = Recorder {
    name: "node",
    extension: "cpuprofiles",
    plan,
    review: |job| {
        let names = std::fs::read_to_string(job.scratch.join("launchers")).unwrap_or_default();
        Ok(names.lines().map(str::to_owned).collect())
    },
    wall_metric: None,
    advice: |_| "the command has to start Node, and pass NODE_OPTIONS on to it".into(),
};

fn plan(job: &Job) -> Result<Plan> {
    let mut main = job.program("node")?;
    // In this folder, it is not taken for the user's code.
    let script = job.script("node_modules/flamesmith/preload.cjs", include_str!("preload.cjs"))?;
    let quoted = serde_json::Value::from(script.to_string_lossy());
    add_to_variable(&mut main, "NODE_OPTIONS", format!("--require {quoted}"), " ");
    main.env("FLAMESMITH_RECORDING", job.recording);
    Ok(Plan::Local { main, observer: None, stop_file: Some(job.scratch.join("stop")) })
}
