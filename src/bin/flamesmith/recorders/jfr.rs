//! The JVM's Flight Recorder, which `JAVA_TOOL_OPTIONS` starts in every process.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::session::Plan;
use super::{Job, Recorder, Target, add_to_variable, installed, output_of};
use crate::messages::tell;
use flamesmith::Result;

pub const JFR: Recorder = Recorder {
    name: "jfr",
    extension: "jfr",
    plan,
    review: leave_out_launchers,
    wall_metric: Some("wall"),
    advice: |_| {
        "the JVM must have Flight Recorder and exit normally; to attach, run as the JVM's user"
            .into()
    },
};

const WAITS: [&str; 8] = [
    "JavaMonitorEnter",
    "JavaMonitorWait",
    "ThreadPark",
    "ThreadSleep",
    "SocketRead",
    "SocketWrite",
    "FileRead",
    "FileWrite",
];

/// Each build tool, and a class that only its own JVMs run.
const LAUNCHERS: [(&str, &str); 4] = [
    ("mvn", "org/codehaus/plexus/classworlds/launcher/Launcher"),
    ("gradle", "org/gradle/launcher/"),
    ("gradlew", "org/gradle/wrapper/GradleWrapperMain"),
    ("javac", "com/sun/tools/javac/Main"),
];

/// The JDK's own settings would also record the environment and the machine's processes.
fn settings(is_wall: bool) -> String {
    let event = |name: &str, settings: &[(&str, &str)]| {
        let all = [("enabled", "true"), ("stackTrace", "true")].iter().chain(settings);
        let all = all.map(|(name, value)| format!("<setting name=\"{name}\">{value}</setting>"));
        format!("<event name=\"jdk.{name}\">{}</event>\n", String::from_iter(all))
    };
    let threshold = if is_wall { "0 ms" } else { "10 ms" };
    let waits = WAITS.map(|name| event(name, &[("threshold", threshold), ("throttle", "off")]));
    let others = [
        event("ActiveSetting", &[]),
        event("ExecutionSample", &[("period", "10 ms")]),
        event("NativeMethodSample", &[("period", "20 ms")]),
        event("ObjectAllocationSample", &[("throttle", "300/s")]),
    ];
    format!(
        "<configuration version=\"2.0\">\n{}{}</configuration>\n",
        waits.concat(),
        others.concat()
    )
}

fn plan(job: &Job) -> Result<Plan> {
    let settings = job.script("flamesmith.jfc", &settings(job.is_wall))?;
    let settings = format!("settings=\"{}\"", settings.display());
    if let Target::Process(pid) = job.target {
        let jcmd = |words: &[&str]| {
            let mut jcmd =
                installed("jcmd", "it is part of a JDK, such as default-jdk-headless on Debian")?;
            jcmd.arg(pid.to_string()).args(words);
            jcmd.arg(format!("name=flamesmith-{}", std::process::id()));
            jcmd.arg(format!("filename=\"{}\"", job.recording.join("all.jfr").display()));
            jcmd.stdout(std::io::stderr());
            Result::Ok(jcmd)
        };
        let start = jcmd(&["JFR.start", &settings, "dumponexit=true"])?;
        return Ok(Plan::Remote { pid: *pid, start, stop: jcmd(&["JFR.stop"])? });
    }
    // JFR announces itself on standard output, and only from JDK 17 on can it be told not to.
    const SILENCE: &str = "-Xlog:jfr+startup=error";
    let mut main = job.program("jfr")?;
    let can_be_silent = output_of(Command::new(java_of(&main)).args([SILENCE, "-version"]));
    let options = format!(
        "{} -XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints \
        -XX:FlightRecorderOptions=stackdepth=2048 \
        '-XX:StartFlightRecording={settings},dumponexit=true,filename=\"{}\"'",
        can_be_silent.map_or("", |_| SILENCE),
        job.recording.display(),
    );
    add_to_variable(&mut main, "JAVA_TOOL_OPTIONS", options.trim_start(), " ");
    // A daemon would outlive the recording, or be running already without it.
    add_to_variable(&mut main, "GRADLE_OPTS", "-Dorg.gradle.daemon=false", " ");
    Ok(Plan::of(main))
}

/// The JVM that a command is, or most likely starts.
fn java_of(command: &Command) -> PathBuf {
    let program = Path::new(command.get_program());
    match std::env::var_os("JAVA_HOME") {
        _ if program.file_stem().is_some_and(|name| name == "java") => program.to_owned(),
        Some(home) => Path::new(&home).join("bin/java"),
        None => "java".into(),
    }
}

fn leave_out_launchers(job: &Job) -> Result<Vec<String>> {
    let launcher_of = |path: PathBuf| {
        let bytes = std::fs::read(&path).ok()?;
        let has = |class: &str| memchr::memmem::find(&bytes, class.as_bytes()).is_some();
        LAUNCHERS.iter().find(|(_, class)| has(class)).map(|&(name, _)| (name, path))
    };
    let files = job.files();
    let (count, launchers) =
        (files.len(), Vec::from_iter(files.into_iter().filter_map(launcher_of)));
    if let Some((name, _)) = launchers.first().filter(|_| launchers.len() == count) {
        let message = format!("only {name} itself has run here, so that is what is drawn");
        let hint =
            "if the work went to a daemon that was running already, record that with --attach";
        tell("warning", &message, Some(hint));
        return Ok(Vec::new());
    }
    launchers.iter().for_each(|(_, path)| _ = std::fs::remove_file(path));
    Ok(launchers.into_iter().map(|(name, _)| name.to_owned()).collect())
}
