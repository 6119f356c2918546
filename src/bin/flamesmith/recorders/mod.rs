//! The table of recorders, and for which programs each is.

mod jfr;
mod node;
mod perf;
mod processes;
mod python;
pub mod session;

use std::ffi::{OsStr, OsString};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use regex::Regex;

pub use self::processes::is_alive;
use self::session::Plan;
use flamesmith::{Error, ErrorKind, Result};

pub enum Target {
    /// Its name and its arguments.
    Program(Vec<OsString>),
    Process(u32),
}

pub struct Job<'a> {
    pub target: &'a Target,
    /// An empty folder, for a file of each process.
    pub recording: &'a Path,
    /// A folder that lasts as long as the job.
    pub scratch: &'a Path,
    /// Whether waiting counts too.
    pub is_wall: bool,
    /// Whether the disk matters more than reading the recording after the program is rebuilt.
    pub is_large: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Recorder {
    pub name: &'static str,
    pub extension: &'static str,
    pub plan: fn(&Job) -> Result<Plan>,
    /// Checks what it has written, and returns the names of the launchers that are left out.
    pub review: fn(&Job) -> Result<Vec<String>>,
    /// The metric that has waiting too, unless that is the default.
    pub wall_metric: Option<&'static str>,
    /// What to try if it has recorded nothing.
    pub advice: fn(&Job) -> String,
}

/// The programs that run code of each kind, or start one that does.
static PROGRAMS: LazyLock<Regex> = LazyLock::new(|| {
    let kinds = [
        "(?<java>java|mvnw?|gradlew?|sbt|kotlin|scala)",
        "(?<node>node|nodejs|npm|npx|yarn|pnpm)",
        r"(?<python>python[\d.]*t?|pytest|uv|poetry|pipenv|tox)",
        r"(?<pypy>pypy[\d.]*)",
        "(?<cargo>cargo)",
        "(?<go>go)",
    ];
    Regex::new(&format!(r"^(?:{})(?:\.exe|\.cmd|\.bat)?$", kinds.join("|"))).expect("it is valid")
});

fn kind_by_name(program: &Path) -> Option<&'static str> {
    let found = PROGRAMS.captures(program.file_name()?.to_str()?)?;
    ["java", "node", "python", "pypy", "cargo", "go"]
        .into_iter()
        .find(|it| found.name(it).is_some())
}

/// The kind of the last known program that a script or `sh -c` starts, or that of its `#!` line.
fn kind_in_script(text: &str) -> Option<&'static str> {
    let kind_in = |command: &str| {
        let words = command.split_whitespace().map(|word| word.trim_matches(['"', '\'']));
        let is_prefix = |word: &&str| {
            matches!(*word, "exec" | "time" | "then" | "do" | "-S")
                || word.ends_with("env")
                || word.contains('=')
        };
        kind_by_name(words.clone().find(|word| !is_prefix(word))?.as_ref())
    };
    let interpreter = text.strip_prefix("#!").and_then(|it| kind_in(it.lines().next()?));
    let lines = text.lines().filter(|line| !line.trim_start().starts_with('#'));
    interpreter.or_else(|| lines.flat_map(|it| it.split([';', '&', '|'])).rev().find_map(kind_in))
}

fn script_text(program: &OsStr) -> Option<String> {
    let mut text = String::new();
    let file = std::fs::File::open(which::which(program).unwrap_or(program.into())).ok()?;
    file.take(1 << 20).read_to_string(&mut text).ok().map(|_| text)
}

impl Target {
    fn kind(&self) -> Option<&'static str> {
        let words = match self {
            Self::Process(pid) => {
                return kind_by_name(&std::fs::read_link(format!("/proc/{pid}/exe")).ok()?);
            }
            Self::Program(words) => words,
        };
        let is_shell = |name: &OsStr| ["sh", "bash", "dash", "zsh"].iter().any(|it| name == *it);
        let script = || match &words[1..] {
            _ if !Path::new(&words[0]).file_name().is_some_and(is_shell) => script_text(&words[0]),
            [flag, text, ..] if flag == "-c" => text.to_str().map(str::to_owned),
            rest => script_text(rest.iter().find(|it| !it.as_encoded_bytes().starts_with(b"-"))?),
        };
        kind_by_name(words[0].as_ref()).or_else(|| kind_in_script(&script()?))
    }
}

impl Recorder {
    pub const ALL: [Self; 5] = [perf::PERF, jfr::JFR, node::NODE, python::PY_SPY, python::CPROFILE];

    pub fn usual_for(target: &Target) -> Self {
        let is_running = matches!(target, Target::Process(_));
        match target.kind() {
            Some("java") => jfr::JFR,
            Some("node") if !is_running => node::NODE,
            Some("python") if is_running || which::which("py-spy").is_ok() => python::PY_SPY,
            Some("python" | "pypy") if !is_running => python::CPROFILE,
            _ => perf::PERF,
        }
    }
}

impl Job<'_> {
    /// For a recorder that lives inside a runtime, and has to be there from its start.
    fn program(&self, recorder: &str) -> Result<Command> {
        let Target::Program(words) = self.target else {
            let error = Error::invalid_option(format!("{recorder} cannot attach to a process"));
            let hint = "let --record start the program, or leave out the name of the recorder";
            return Err(error.with_hint(hint));
        };
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]);
        Ok(command)
    }

    fn script(&self, name: &str, text: &str) -> Result<PathBuf> {
        let path = self.scratch.join(name);
        std::fs::create_dir_all(path.with_file_name(""))
            .and_then(|()| std::fs::write(&path, text))
            .map_err(|cause| Error::io("write", &cause).in_file(path.display()))?;
        Ok(path)
    }

    /// What has been recorded so far.
    pub fn files(&self) -> Vec<PathBuf> {
        let entries = self.recording.read_dir().into_iter().flatten().flatten();
        let has_content = |entry: &std::fs::DirEntry| entry.metadata().is_ok_and(|it| it.len() > 0);
        entries.filter(has_content).map(|entry| entry.path()).collect()
    }
}

/// Puts our part before what the user has in a variable, which so has the last word.
fn add_to_variable(command: &mut Command, name: &str, ours: impl Into<OsString>, separator: &str) {
    let parts = [ours.into()].into_iter().chain(std::env::var_os(name).filter(|it| !it.is_empty()));
    command.env(name, Vec::from_iter(parts).join(separator.as_ref() as &OsStr));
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

/// What a command prints, if it succeeds.
fn output_of(command: &mut Command) -> Option<String> {
    let output = command.stdin(std::process::Stdio::null()).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned())
}

#[cfg(test)]
mod tests {
    use super::kind_in_script;

    #[test]
    fn a_script_is_known_by_what_it_starts_last() {
        for (text, kind) in [
            ("#!/usr/bin/env -S node --x\njava()", Some("node")),
            ("#!/bin/sh\n# python\nnpm ci && A=1 exec \"$JAVA_HOME/bin/java\" App", Some("java")),
            ("cd app; cargo run | tee log", Some("cargo")),
            ("#!/bin/sh\necho go\n./app", None),
        ] {
            assert_eq!(kind_in_script(text), kind, "{text}");
        }
    }
}
