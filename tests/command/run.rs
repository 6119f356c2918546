//! Running the command, and looking at what it wrote.

use std::ffi::OsStr;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub struct Outcome {
    pub code: Option<i32>,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl Outcome {
    /// Standard output, after a run that succeeded.
    #[track_caller]
    pub fn text(&self) -> &str {
        assert_eq!(self.code, Some(0), "{}", self.stderr);
        str::from_utf8(&self.stdout).unwrap()
    }

    /// Standard output, after a run that succeeded without a warning.
    #[track_caller]
    pub fn clean_text(&self) -> &str {
        assert_eq!(self.stderr, "");
        self.text()
    }

    #[track_caller]
    pub fn assert_warns(&self, phrase: &str) -> &Self {
        assert_eq!(self.code, Some(0), "{}", self.stderr);
        assert!(self.stderr.contains(phrase), "no `{phrase}` in: {}", self.stderr);
        self
    }

    #[track_caller]
    pub fn assert_fails(&self, code: i32, phrase: &str) {
        assert_eq!(self.code, Some(code), "{}", self.stderr);
        assert!(self.stderr.contains(phrase), "no `{phrase}` in: {}", self.stderr);
        assert!(self.stdout.is_empty());
    }
}

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A file that holds `content` until it is dropped.
pub fn file(content: impl AsRef<[u8]>) -> tempfile::TempPath {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(content.as_ref()).unwrap();
    keep_as_seed(content.as_ref());
    file.into_temp_path()
}

/// The fuzzer starts from the inputs of these tests.
fn keep_as_seed(input: &[u8]) {
    if let Some(folder) = std::env::var_os("FLAMESMITH_SEEDS").filter(|_| input.len() < 200_000) {
        let name = BuildHasherDefault::<DefaultHasher>::new().hash_one(input).to_string();
        std::fs::write(Path::new(&folder).join(name), input).unwrap();
    }
}

pub fn command() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_flamesmith"));
    // A real home may hold perf's cache, with copies of the binaries that tests want missing.
    command.current_dir(project("")).env("HOME", project("target/no-home"));
    command
}

/// Runs the command in the project's folder, with `input` in a pipe.
pub fn piped(input: impl AsRef<[u8]>, args: &[impl AsRef<OsStr>]) -> Outcome {
    let mut command = command();
    command.args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref());
    keep_as_seed(input);
    let output = std::thread::scope(|scope| {
        // A run that fails early leaves its input unread.
        scope.spawn(move || stdin.write_all(input).ok());
        child.wait_with_output().unwrap()
    });
    Outcome {
        code: output.status.code(),
        stdout: output.stdout,
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

pub fn run(args: &[impl AsRef<OsStr>]) -> Outcome {
    piped("", args)
}

/// Runs `flamesmith --to folded` on `input`.
pub fn folded(input: impl AsRef<[u8]>, args: &[&str]) -> Outcome {
    piped(input, &[&["--to", "folded"], args].concat())
}

/// Runs `flamesmith --to json` on `input`.
#[track_caller]
pub fn json(input: impl AsRef<[u8]>, args: &[&str]) -> serde_json::Value {
    serde_json::from_str(piped(input, &[&["--to", "json"], args].concat()).text()).unwrap()
}

/// A frame of a picture as it shows without a script.
#[derive(Debug)]
pub struct Drawn {
    pub name: String,
    pub tooltip: String,
    pub label: Option<String>,
    pub fill: String,
    pub x: f64,
    pub y: f64,
    pub width: f64,
}

/// The frames of an SVG, which has to be well-formed, in preorder.
#[track_caller]
pub fn frames(svg: &str) -> Vec<Drawn> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let group = document
        .descendants()
        .find(|node| node.attribute("class") == Some("flamesmith-frames"))
        .unwrap();
    let frames = group.children().filter(roxmltree::Node::is_element).map(|frame| {
        let part = |name| frame.descendants().find(|node| node.has_tag_name(name));
        let text = |name| part(name).map(|node| node.text().unwrap_or_default().to_owned());
        let attribute = |name| part("rect").unwrap().attribute(name).unwrap();
        let [x, y, width] = ["x", "y", "width"].map(|name| attribute(name).parse().unwrap());
        let tooltip = text("title").unwrap();
        let name = tooltip.rsplit_once(" (").unwrap().0.to_owned();
        Drawn {
            name,
            tooltip,
            label: text("text"),
            fill: attribute("fill").to_owned(),
            x,
            y,
            width,
        }
    });
    frames.collect()
}

#[track_caller]
pub fn frame<'a>(frames: &'a [Drawn], name: &str) -> &'a Drawn {
    frames
        .iter()
        .find(|frame| frame.name == name)
        .unwrap_or_else(|| panic!("no {name} in {frames:#?}"))
}
