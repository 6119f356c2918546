//! The smallest input of each format, from `golden/minimal`, for the tests that hold for them all.

use std::fs;
use std::sync::LazyLock;

use regex::bytes::{NoExpand, Regex};
use tempfile::TempDir;

use crate::run::{Outcome, project, run};

/// Where a text has a name, and where a binary file has room for one.
static MARK: LazyLock<Regex> = LazyLock::new(|| Regex::new("§").unwrap());
static ROOM: LazyLock<Regex> = LazyLock::new(|| Regex::new("~{64}").unwrap());

pub struct Minimal {
    pub format: String,
    pub extension: String,
    pub bytes: Vec<u8>,
    /// With any side files.
    folder: TempDir,
}

/// One input of each format but `svg`, with `name` wherever it has room for text.
pub fn all(name: &str) -> Vec<Minimal> {
    let template = |file: &str| fs::read(project("golden/minimal").join(file)).unwrap();
    let entries = fs::read_dir(project("golden/minimal")).unwrap();
    let mut files = Vec::from_iter(entries.map(|e| e.unwrap().file_name().into_string().unwrap()));
    files.sort_by_key(|file| file.split('.').next().unwrap().to_owned());
    let side_files = ["ostra.fields", "ostra.functions"];
    files.retain(|file| file != "names.json" && !side_files.contains(&file.as_str()));
    files.retain(|file| {
        cfg!(feature = "native") || !file.contains("perf-") || file.contains("script")
    });
    let input = |file: &String| {
        let (format, extension) = file.split_once('.').unwrap();
        let folder = tempfile::tempdir().unwrap();
        for side in side_files {
            fs::write(folder.path().join(side), filled(&template(side), "txt", name)).unwrap();
        }
        let bytes = filled(&template(file), extension, name);
        Minimal { format: format.into(), extension: extension.into(), bytes, folder }
    };
    files.iter().map(input).collect()
}

fn filled(template: &[u8], extension: &str, name: &str) -> Vec<u8> {
    let quoted = serde_json::to_string(name).unwrap();
    let (mark, text) = match extension {
        "bin" => (&ROOM, format!("{name:_<64}")),
        "json" => (&MARK, quoted[1..quoted.len() - 1].to_owned()),
        "xml" => (&MARK, quick_xml::escape::escape(name).into_owned()),
        "html" => (&MARK, name.replace('\\', "\\\\").replace('\'', "\\'")),
        "csv" => (&MARK, name.replace('"', "\"\"")),
        _ => (&MARK, name.to_owned()),
    };
    mark.replace_all(template, NoExpand(text.as_bytes())).into_owned()
}

impl Minimal {
    /// Saves other bytes in its place, and returns their path.
    pub fn save(&self, bytes: impl AsRef<[u8]>) -> String {
        let path = self.folder.path().join("input");
        fs::write(&path, bytes).unwrap();
        path.into_os_string().into_string().unwrap()
    }

    pub fn run_with(&self, bytes: impl AsRef<[u8]>, args: &[&str]) -> Outcome {
        run(&[&[&*self.save(bytes)], args].concat())
    }

    pub fn text(&self) -> Option<&str> {
        (self.extension != "bin").then(|| str::from_utf8(&self.bytes).unwrap())
    }
}

#[test]
fn every_format_has_one_that_is_recognised() {
    let refusal = flamesmith::ReadOptions::new().format("?").unwrap_err();
    let listed = refusal.hint().unwrap().strip_prefix("the formats are ").unwrap();
    let mut formats = Vec::from_iter(listed.split(", ").filter(|&format| format != "svg"));
    formats.sort_unstable();
    let inputs = all("work");
    assert_eq!(Vec::from_iter(inputs.iter().map(|input| &input.format)), formats);
    for input in inputs {
        let info = input.run_with(&input.bytes, &["--info"]);
        assert!(info.text().contains(&format!(": {}\n", input.format)), "{}", info.text());
    }
}
