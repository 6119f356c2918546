//! The table of recorders: for which programs each is, and with what flags it is run.

pub mod session;

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use regex::Regex;

use self::session::{Observer, Plan};
use flamesmith::{Error, ErrorKind, Result};

pub enum Target {
    /// Its name and its arguments.
    Program(Vec<OsString>),
    Process(u32),
}

pub struct Job<'a> {
    pub target: &'a Target,
    pub recording: &'a Path,
    /// A folder that lasts as long as the job.
    pub scratch: &'a Path,
}

#[derive(Clone, Copy, Debug)]
pub struct Recorder {
    pub name: &'static str,
    pub extension: &'static str,
    plan: fn(&Job) -> Result<Plan>,
    /// What to try if it has recorded nothing.
    pub advice: fn() -> String,
}

const PERF: Recorder =
    Recorder { name: "perf", extension: "perf.data", plan: perf, advice: perf_advice };
const JFR: Recorder = Recorder {
    name: "jfr",
    extension: "jfr",
    plan: jfr,
    advice: || {
        "the JVM must have Flight Recorder and exit normally; to attach, run as the JVM's user"
            .into()
    },
};
const NODE: Recorder = Recorder {
    name: "node",
    extension: "cpuprofiles",
    plan: node,
    advice: || "Node writes its profile only as it exits, and not if it is killed".into(),
};
const PY_SPY: Recorder = Recorder {
    name: "py-spy",
    extension: "speedscope.json",
    plan: py_spy,
    advice: || {
        "py-spy needs permission to trace, and a program that runs for a while; try --record=cprofile"
            .into()
    },
};
const CPROFILE: Recorder = Recorder {
    name: "cprofile",
    extension: "pstats",
    plan: cprofile,
    advice: || {
        "Python writes its profile only as it exits, and not if it is killed or calls os._exit"
            .into()
    },
};

static RUNTIME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(java|node|python|pypy)(js|[\d.]+t?)?(\.exe)?$").expect("it is valid")
});

fn runtime_of(program: &Path) -> Option<&str> {
    Some(RUNTIME.captures(program.file_name()?.to_str()?)?.get(1)?.as_str())
}

pub fn is_runtime(program: &Path) -> bool {
    runtime_of(program).is_some()
}

/// It is empty where the system does not tell.
fn executable_of(pid: u32) -> PathBuf {
    std::fs::read_link(format!("/proc/{pid}/exe")).unwrap_or_default()
}

impl Recorder {
    pub const ALL: [Self; 5] = [PERF, JFR, NODE, PY_SPY, CPROFILE];

    pub fn usual_for(target: &Target) -> Self {
        let (program, is_running) = match target {
            Target::Program(words) => (PathBuf::from(&words[0]), false),
            Target::Process(pid) => (executable_of(*pid), true),
        };
        match runtime_of(&program) {
            Some("java") => JFR,
            Some("node") if !is_running => NODE,
            Some("python") if is_running || which::which("py-spy").is_ok() => PY_SPY,
            Some("python" | "pypy") if !is_running => CPROFILE,
            _ => PERF,
        }
    }

    pub fn plan(self, job: &Job) -> Result<Plan> {
        (self.plan)(job)
    }
}

impl Job<'_> {
    /// For a recorder that lives inside a runtime, and has to be there from its start.
    fn program(&self, recorder: &str) -> Result<(Command, &[OsString])> {
        match self.target {
            Target::Program(words) => Ok((Command::new(&words[0]), &words[1..])),
            Target::Process(_) => {
                Err(Error::invalid_option(format!("{recorder} cannot attach to a process"))
                    .with_hint(
                        "let --record start the program, or leave out the name of the recorder",
                    ))
            }
        }
    }

    fn script(&self, name: &str, text: &str) -> Result<PathBuf> {
        let path = self.scratch.join(name);
        std::fs::write(&path, text)
            .map_err(|cause| Error::io("write", &cause).in_file(path.display()))?;
        Ok(path)
    }
}

pub fn not_found(message: String) -> Error {
    Error::new(ErrorKind::Io(std::io::ErrorKind::NotFound), message)
}

fn installed(program: &str, how: &str) -> Result<Command> {
    match which::which(program) {
        Ok(_) => Ok(Command::new(program)),
        Err(_) => Err(not_found(format!("{program} is not installed")).with_hint(how)),
    }
}

fn joined(start: &str, path: &Path, end: &str) -> OsString {
    [start.as_ref(), path.as_os_str(), end.as_ref()].join(OsStr::new(""))
}

fn perf(job: &Job) -> Result<Plan> {
    let how =
        "install linux-perf on Debian, linux-tools-generic on Ubuntu, or perf on Fedora and Arch";
    let mut perf = installed("perf", how)?;
    // The largest copy of the stack that perf takes, which needs no frame pointers.
    perf.args(["record", "-F", "499", "--call-graph", "dwarf,65528", "-o"]).arg(job.recording);
    match job.target {
        Target::Program(words) => perf.arg("--").args(words),
        Target::Process(pid) => perf.args(["-p", &pid.to_string()]),
    };
    Ok(Plan::of(perf))
}

fn perf_advice() -> String {
    let level = std::fs::read_to_string("/proc/sys/kernel/perf_event_paranoid").unwrap_or_default();
    let level = Some(level.trim()).filter(|it| !it.is_empty()).unwrap_or("unknown");
    format!(
        "if it was refused: kernel.perf_event_paranoid is {level}; `sudo sysctl kernel.perf_event_paranoid=2` \
        lets you record your own programs, and 1 the kernel too; a container also needs --cap-add PERFMON"
    )
}

fn jfr(job: &Job) -> Result<Plan> {
    let file = joined("filename=\"", job.recording, "\"");
    if let Target::Process(pid) = job.target {
        let jcmd = |words: &[&str]| {
            let mut jcmd =
                installed("jcmd", "it is part of a JDK, such as default-jdk-headless on Debian")?;
            jcmd.arg(pid.to_string())
                .args(words)
                .arg(format!("name=flamesmith-{}", std::process::id()));
            jcmd.arg(&file).stdout(std::io::stderr());
            Result::Ok(jcmd)
        };
        let start = jcmd(&["JFR.start", "settings=profile", "dumponexit=true"])?;
        return Ok(Plan::Remote { pid: *pid, start, stop: jcmd(&["JFR.stop"])? });
    }
    // JFR announces itself on standard output, and only from JDK 17 on can it be told not to.
    const SILENCE: &str = "-Xlog:jfr+startup=error";
    let ((mut java, arguments), (mut trial, _)) = (job.program("jfr")?, job.program("jfr")?);
    trial.args([SILENCE, "-version"]).stdin(Stdio::null());
    java.args(trial.output().is_ok_and(|it| it.status.success()).then_some(SILENCE));
    java.args([
        "-XX:+UnlockDiagnosticVMOptions",
        "-XX:+DebugNonSafepoints",
        "-XX:FlightRecorderOptions=stackdepth=2048",
    ]);
    java.arg(joined(
        "-XX:StartFlightRecording=settings=profile,dumponexit=true,",
        file.as_ref(),
        "",
    ));
    java.args(arguments);
    Ok(Plan::of(java))
}

/// Each thread and each forked process writes a file, so the recording is a folder.
fn node(job: &Job) -> Result<Plan> {
    let (mut node, arguments) = job.program("node")?;
    node.arg("--cpu-prof").arg(joined("--cpu-prof-dir=", job.recording, "")).arg("--require");
    node.arg(job.script("exit.cjs", include_str!("exit.cjs"))?).args(arguments);
    Ok(Plan::Local { main: node, observer: None, stop_file: Some(job.scratch.join("stop")) })
}

fn py_spy(job: &Job) -> Result<Plan> {
    let mut spy =
        installed("py-spy", "install it with pip install py-spy, or use --record=cprofile")?;
    spy.args(["record", "--format", "speedscope", "--function", "-o"]).arg(job.recording);
    spy.stdout(std::io::stderr());
    if let Target::Process(pid) = job.target {
        spy.args(["--pid", &pid.to_string()]);
        return Ok(Plan::of(spy));
    }
    // As the program's parent, py-spy would print into its output and hide its exit code.
    let (mut python, arguments) = job.program("py-spy")?;
    if cfg!(target_os = "linux") {
        python.arg(job.script(LAUNCHER, include_str!("traceable.py"))?);
    }
    python.args(arguments);
    spy.arg("--pid").stdin(Stdio::null());
    let observer = Observer { command: spy, can_attach: has_become_program };
    Ok(Plan::Local { main: python, observer: Some(observer), stop_file: None })
}

const LAUNCHER: &str = "flamesmith-traceable.py";

/// A version manager's script, and then our launcher, each take a moment to become the program.
fn has_become_program(pid: u32) -> bool {
    let words = std::fs::read(format!("/proc/{pid}/cmdline")).unwrap_or_default();
    let is_launcher = String::from_utf8_lossy(&words).contains(LAUNCHER);
    !cfg!(target_os = "linux") || is_runtime(&executable_of(pid)) && !is_launcher
}

fn cprofile(job: &Job) -> Result<Plan> {
    let (mut python, arguments) = job.program("cprofile")?;
    // The interpreter's own options end at a script, at -m or at -c.
    let mut options = 0;
    while let Some(word) = arguments.get(options).and_then(|word| word.to_str())
        && word.starts_with('-')
        && !["-m", "-c"].iter().any(|start| word.starts_with(start))
    {
        options += if word == "-W" || word == "-X" { 2 } else { 1 };
    }
    if options >= arguments.len() {
        return Err(Error::invalid_option("cprofile needs a script, -m MODULE or -c CODE"));
    }
    python.args(&arguments[..options]).arg(job.script("record.py", include_str!("record.py"))?);
    python.arg(job.recording).args(&arguments[options..]);
    Ok(Plan::of(python))
}
