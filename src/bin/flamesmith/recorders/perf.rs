//! Linux's perf. Cargo and Go are told to run it around what they have built, and not to be run in it.

use std::ffi::OsStr;
use std::io::Read;
use std::process::Command;

use super::session::Plan;
use super::{Job, Recorder, Target, add_to_variable, installed, output_of};
use flamesmith::Result;

pub const PERF: Recorder = Recorder {
    name: "perf",
    extension: "perf.data",
    plan,
    review: |job| Ok(Vec::from_iter(builder_of(job.target).map(str::to_owned))),
    wall_metric: None,
    advice,
};

/// The build tool that a command uses to run something.
fn builder_of(target: &Target) -> Option<&'static str> {
    let (kind @ ("cargo" | "go"), Target::Program(words)) = (target.kind()?, target) else {
        return None;
    };
    let is_direct = super::kind_by_name(words[0].as_ref()).is_some();
    let runs = ["run", "r", "bench", "test", "t", "nextest"];
    (!is_direct || words.iter().any(|word| runs.iter().any(|it| word == it))).then_some(kind)
}

/// Whether a program has the note with Go's build ID, which linkers put near its start.
fn is_built_by_go(target: &Target) -> bool {
    let path = match target {
        Target::Program(words) => which::which(&words[0]).unwrap_or_default(),
        Target::Process(pid) => format!("/proc/{pid}/exe").into(),
    };
    let mut start = Vec::new();
    _ = std::fs::File::open(path).and_then(|file| file.take(1 << 16).read_to_end(&mut start));
    memchr::memmem::find(&start, &[4_u32.to_ne_bytes(), *b"Go\0\0"].concat()).is_some()
}

fn plan(job: &Job) -> Result<Plan> {
    let how =
        "install linux-perf on Debian, linux-tools-generic on Ubuntu, or perf on Fedora and Arch";
    let (mut perf, builder) = (installed("perf", how)?, builder_of(job.target));
    // The largest copy of the stack that perf takes needs no frame pointers, which Go always has.
    let is_go = builder.map_or_else(|| is_built_by_go(job.target), |builder| builder == "go");
    let unwinding = if is_go { "fp" } else { "dwarf,65528" };
    let mut flags = vec!["record", "-F", "499", "--call-graph", unwinding];
    let features = output_of(Command::new("perf").args(["version", "--build-options"]));
    if features.is_some_and(|it| it.contains("zstd: [ on")) {
        // This spares a second of waiting at the end, and came with the same version.
        flags.push("--no-bpf-event");
        // When it compresses, perf keeps no copy of the binaries, and Go deletes its own.
        flags.extend((job.is_large && builder != Some("go")).then_some("-z"));
    }
    if job.is_wall {
        // The reader of perf.data knows the waits by this name.
        let switches = "context-switches/period=1,name=waiting/";
        flags.extend(["-e", "cpu-clock", "-e", switches, "--switch-events"]);
    }
    if let Some(builder) = builder {
        return around_what_is_built(job, builder, &flags.join(" "));
    }
    let file = job.recording.join("all.data");
    match job.target {
        Target::Program(words) => {
            let [shield, unshield] = shield_from_interrupts(&words[0]);
            if let [env, flag] = shield {
                perf = Command::new(env);
                perf.args([flag, "perf"]);
            }
            perf.args(flags).arg("-o").arg(file).arg("--").args(unshield).args(words)
        }
        Target::Process(pid) => perf.args(flags).arg("-o").arg(file).args(["-p", &pid.to_string()]),
    };
    Ok(Plan::of(perf))
}

/// On Ctrl-C, perf would terminate its program before that has cleaned up. These words go before each
/// of the two, so that only the program gets the signal. An older `env` lacks the flags.
fn shield_from_interrupts(program: &OsStr) -> [&'static [&'static str]; 2] {
    let is_able = output_of(Command::new("env").args(["--block-signal=INT", "true"])).is_some();
    // `env` would take such a name for a variable.
    match is_able && !program.as_encoded_bytes().contains(&b'=') {
        true => [&["env", "--block-signal=INT"], &["env", "--default-signal=INT"]],
        false => [&[], &[]],
    }
}

fn around_what_is_built(job: &Job, builder: &str, flags: &str) -> Result<Plan> {
    let [shield, unshield] = shield_from_interrupts(builder.as_ref()).map(|words| words.join(" "));
    let file = "$FLAMESMITH_RECORDING/$$.data";
    let text = format!("exec {shield} perf {flags} -q -o \"{file}\" -- {unshield} \"$@\"\n");
    let runner = format!("sh {}", job.script("runner.sh", &text)?.display());
    let mut main = job.program("perf")?;
    main.env("FLAMESMITH_RECORDING", job.recording);
    if builder == "go" {
        // Go strips what it builds only to run it.
        add_to_variable(&mut main, "GOFLAGS", format!("'-exec={runner}' -ldflags=-s=0"), " ");
    } else {
        let version = output_of(Command::new("rustc").arg("-vV")).unwrap_or_default();
        let host = version.lines().find_map(|line| line.strip_prefix("host: ")).unwrap_or_default();
        let host = host.to_uppercase().replace(['-', '.'], "_");
        main.env(format!("CARGO_TARGET_{host}_RUNNER"), runner);
    }
    Ok(Plan::of(main))
}

fn advice(job: &Job) -> String {
    let level = std::fs::read_to_string("/proc/sys/kernel/perf_event_paranoid").unwrap_or_default();
    advice_at(level.trim().parse().ok(), job.is_wall)
}

fn advice_at(level: Option<i32>, is_wall: bool) -> String {
    // A thread is switched out in the kernel.
    let needed = if is_wall { 1 } else { 2 };
    match level {
        Some(level) if level > needed => format!(
            "kernel.perf_event_paranoid is {level}; `sudo sysctl kernel.perf_event_paranoid={needed}` allows this"
        ),
        Some(_) => "the kernel's settings allow it, but a container needs --cap-add PERFMON".into(),
        None => "this system has no perf events".into(),
    }
}

#[cfg(test)]
mod tests {
    use super::advice_at;

    #[test]
    fn only_a_setting_that_would_help_is_advised() {
        assert!(advice_at(Some(3), false).contains("paranoid=2"));
        assert!(advice_at(Some(2), true).contains("paranoid=1"));
        assert!(!advice_at(Some(2), false).contains("sysctl"));
    }
}
