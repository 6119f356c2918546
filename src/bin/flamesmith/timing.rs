//! A recorded program's elapsed and CPU time, which a hidden file keeps beside its recording.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use flamesmith::{Error, Input, Result};

#[derive(Clone, Copy, Deserialize, Serialize)]
pub struct Timing {
    pub elapsed: Duration,
    /// That of all its processes and of the recorder, if the system tells.
    pub cpu: Option<Duration>,
    /// Whether it was recorded with `--wall`.
    #[serde(default)]
    pub is_wall: bool,
}

fn path_beside(recording: &Path) -> PathBuf {
    recording
        .with_file_name(format!(".{}.times", recording.file_name().unwrap_or_default().display()))
}

impl Timing {
    pub fn save_beside(self, recording: &Path) -> Result<()> {
        let (path, text) = (path_beside(recording), serde_json::json!(self).to_string());
        std::fs::write(&path, text).map_err(|it| Error::io("write", &it).in_file(path.display()))
    }

    fn beside(recording: &Path) -> Option<Self> {
        serde_json::from_slice(&std::fs::read(path_beside(recording)).ok()?).ok()
    }

    /// One for each recording, if there are some and all have one.
    pub fn of_all(inputs: &[PathBuf]) -> Option<Vec<Self>> {
        let of_input = |path: &PathBuf| match Self::beside(path) {
            Some(timing) => Some(vec![timing]),
            None => Input::file(path).paths().ok()?.iter().map(|it| Self::beside(it)).collect(),
        };
        let all: Vec<Vec<_>> = inputs.iter().map(of_input).collect::<Option<_>>()?;
        Some(all.concat()).filter(|all| !all.is_empty())
    }
}
