//! From files and streams to a [`Profile`].
//!
//! `input` gets at the bytes, each of the `formats` turns them into samples with the help of
//! `build`, and the files beside this one make a profile of one or more such recordings.

mod build;
mod choose;
mod combine;
mod finish;
mod folder;
mod formats;
mod in_memory;
mod input;
mod options;
mod several;
pub mod side_files;
mod source_maps;

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;

pub use formats::{format_names, is_taken_for_folded};
pub use in_memory::{Frame, Sample};
pub use input::HEAD_BYTES;
pub use input::Input;
pub use options::ReadOptions;

use self::folder::Folder;
use self::formats::{Detected, Feature};
use crate::error::{Error, ErrorKind, Result, Setting, Warning, phrase};
use crate::model::{Context, Profile, Unit};

impl Profile {
    /// Reads the profile at `path`. Its format and compression are recognised by content.
    ///
    /// [`ReadOptions`] gives more control.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        ReadOptions::new().read(path)
    }

    /// Reads a profile that is in memory, without copying it first.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        ReadOptions::new().read_bytes(bytes)
    }
}

impl Input<'_> {
    /// The files that it stands for: its own, those of a folder, or none for a stream.
    pub fn paths(&self) -> Result<Vec<PathBuf>> {
        match self.path() {
            Some(folder) if folder.is_dir() => Ok(Folder::list(folder)?.files),
            path => Ok(Vec::from_iter(path.map(Path::to_owned))),
        }
    }
}

impl ReadOptions {
    /// Reads the profile at `path`.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Profile> {
        self.read_all([Input::file(path.as_ref())])
    }

    /// Reads a profile from a stream, which needs no buffer of its own.
    pub fn read_from(&self, stream: impl Read + Send + 'static) -> Result<Profile> {
        self.read_all([Input::stream("the stream", stream)])
    }

    /// Reads a profile that is in memory, without copying it first.
    pub fn read_bytes(&self, bytes: &[u8]) -> Result<Profile> {
        self.read_all([Input::stream("the input", bytes)])
    }

    /// Reads one or more inputs, and adds them up.
    pub fn read_all<'a>(&self, inputs: impl IntoIterator<Item = Input<'a>>) -> Result<Profile> {
        self.check_metric(self.read_sum(inputs, false)?)
    }

    /// Adds up `inputs`, and compares them with the sum of `baselines`.
    ///
    /// A picture that is the baseline of a recording is taken to be drawn with these same options,
    /// so they don't select or scale its samples again.
    pub fn read_comparison<'a>(
        &self,
        inputs: impl IntoIterator<Item = Input<'a>>,
        baselines: impl IntoIterator<Item = Input<'a>>,
    ) -> Result<Profile> {
        let options = self.for_comparison();
        let profile = options.read_sum(inputs, false)?;
        let has_recording = profile.recordings.iter().any(|it| !formats::is_final(it.format));
        let baseline = options.read_sum(baselines, has_recording)?;
        let counts = [&baseline, &profile].map(|side| side.recordings.len());
        let mut comparison = profile.compare_with(baseline)?;
        if !self.are_runs && counts[0] != counts[1] {
            let message =
                format!("files add up, and there are {} before but {} after", counts[0], counts[1]);
            let hint = phrase![
                "if each file is a run of the same job, ",
                Setting::Runs,
                " compares their means"
            ];
            comparison.warnings.push(Warning::advice(message).with_hint(hint));
        }
        self.check_metric(comparison)
    }

    fn read_sum<'a>(
        &self,
        inputs: impl IntoIterator<Item = Input<'a>>,
        is_baseline_of_recording: bool,
    ) -> Result<Profile> {
        let (mut sum, mut comparisons) = (None::<Profile>, 0);
        let mut warnings = Vec::new();
        let inputs = Vec::from_iter(inputs);
        let folders = inputs.iter().filter_map(Input::path).filter(|path| path.is_dir());
        let folders = Vec::from_iter(folders.map(Path::to_owned));
        let inputs = without_folders(inputs, &mut warnings)?;
        let several = (inputs.len() > 1).then(|| self.clone().for_one_of_several());
        let read = |options: &Self, input| options.read_one(input, is_baseline_of_recording);
        let mut run = 0;
        several::read_in_order(inputs, several.as_ref().unwrap_or(self), read, |next| {
            let next = if self.are_runs { as_run(next, run) } else { next }?;
            comparisons += usize::from(next.tables.is_comparison());
            run += 1;
            sum = Some(match sum.take() {
                Some(sum) => sum.merge(next)?,
                None => next,
            });
            Ok(())
        })?;
        let mut sum = sum.ok_or_else(|| Error::new(ErrorKind::NoSamples, "there is no input"))?;
        warnings.extend(folders.iter().filter_map(|it| folder::doubt_folded(it, &sum.recordings)));
        sum.warnings.extend(warnings);
        if (1..sum.recordings.len()).contains(&comparisons) {
            let message = "only some inputs are comparisons, so the others count as after alone";
            sum.warnings.push(Warning::advice(message));
        }
        Ok(sum)
    }

    fn read_one(&self, input: Input, is_baseline_of_recording: bool) -> Result<Profile> {
        let name = input.name();
        let local =
            (input.path().is_some() && !self.local_files).then(|| self.clone().local_files(true));
        let options = local.as_ref().unwrap_or(self);
        let Detected { format, mut source, doubt } =
            formats::detect(input.open(&self.progress)?, self.format)?;
        // An export lists its selections in its head, and their hashes are in no other file.
        let head = source.head(HEAD_BYTES).map_err(Error::reading)?;
        let (options, selections) = options.without_selections(|step| {
            is_baseline_of_recording && format.is_final
                || memchr::memmem::find(head, step.as_bytes()).is_some()
        });
        let options = &*options;
        if !options.states.is_empty() {
            format.require(Feature::States)?;
        }
        if options.labels.keys().next().is_some() {
            format.require(Feature::Labels)?;
        }
        if options.object.is_some() {
            format.require(Feature::Objects)?;
        }
        source.jobs = options.job_count();
        let length = Arc::clone(&source.length);
        let profile = (format.read)(source, options).and_then(|mut builder| {
            builder.selections.retain(|step| !selections.contains(step));
            builder.selections.extend(selections);
            finish::profile(builder, &name, length.load(Ordering::Relaxed), format, options)
        });
        profile.map_err(|error| match doubt {
            Some(doubt) if !matches!(error.kind(), ErrorKind::Io(_) | ErrorKind::TooLarge) => {
                error.with_hint(doubt)
            }
            _ => error,
        })
    }

    /// Weights that state no unit take on the metric of the other inputs, so theirs is checked last.
    fn check_metric(&self, mut profile: Profile) -> Result<Profile> {
        if let Some(name) = self.metric.as_ref().filter(|_| profile.metric().unit == Unit::Unstated)
        {
            profile = profile.with_metric(name)?;
        }
        profile.check_weights()?;
        Ok(profile)
    }
}

fn without_folders<'a>(
    inputs: impl IntoIterator<Item = Input<'a>>,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<Input<'a>>> {
    let mut files = Vec::new();
    for input in inputs {
        match input.path().filter(|path| path.is_dir()).map(Folder::list).transpose()? {
            Some(folder) => {
                warnings.extend(folder.warning);
                files.extend(folder.files.into_iter().map(Input::file));
            }
            None => files.push(input),
        }
    }
    Ok(files)
}

fn as_run(profile: Result<Profile>, run: u32) -> Result<Profile> {
    let mut profile = profile.map_err(|error| match error.kind() {
        ErrorKind::NoSamples => error.with_hint(
            "a run with no samples would lower the mean; record it again, or leave it out",
        ),
        _ => error,
    })?;
    if profile.tables.is_comparison() {
        let error =
            Error::new(ErrorKind::Mismatch, "it is a comparison already, and no single run");
        return Err(error.with_hint(phrase![
            "leave out ",
            Setting::Runs,
            ", or pass the recordings"
        ]));
    }
    profile.tables_mut().contexts.mark(|context| Context { run, ..context });
    profile.recordings.iter_mut().for_each(|recording| recording.is_run = true);
    Ok(profile)
}
