//! From files and streams to a [`Profile`]: one file or folder per format, and what they share.

mod build;
mod choose;
mod combine;
mod formats;
mod in_memory;
mod input;
mod options;
pub mod side_files;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

pub use formats::format_names;
pub use options::ReadOptions;

use self::build::states;
use self::formats::{Format, picture};
use self::input::colors;
use self::input::source::{Counted, Source};
use crate::error::{Error, ErrorKind, Result, Warning};
use crate::model::{Decimal, Profile, Recording, Unit};

/// How much of an input decides its format. It is fixed, so that a pipe and a file agree.
const HEAD_BYTES: usize = 64 << 10;

/// How far to look when the usual head is all comments, or part of one long line.
const LONGEST_HEAD_BYTES: usize = 32 << 20;

impl Profile {
    /// Reads the profile at `path`. Its format and compression are recognised by content.
    ///
    /// [`ReadOptions`] gives more control.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        ReadOptions::new().read(path)
    }
}

/// Where a profile comes from.
#[derive(Clone, Copy)]
pub enum Input<'a> {
    File(&'a Path),
    Standard,
}

impl Input<'_> {
    fn name(self) -> String {
        match self {
            Self::File(path) => path.display().to_string(),
            Self::Standard => "standard input".to_owned(),
        }
    }

    fn open(self, progress: &Arc<AtomicU64>) -> Result<Source> {
        let stream: Box<dyn Read + Send> = match self {
            Self::File(path) => {
                Box::new(File::open(path).map_err(|cause| Error::io("open", &cause))?)
            }
            Self::Standard => Box::new(io::stdin()),
        };
        let path = if let Self::File(path) = self { Some(path) } else { None };
        Source::new(Counted { stream, bytes: Arc::clone(progress) }, path).map_err(Error::reading)
    }
}

impl ReadOptions {
    /// Reads the profile at `path`.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Profile> {
        self.read_all(&[Input::File(path.as_ref())], &[])
    }

    /// Reads a profile from a stream, which needs no buffer of its own.
    pub fn read_from(&self, stream: impl Read + Send + 'static) -> Result<Profile> {
        const NAME: &str = "the stream";
        let source = Source::new(stream, None).map_err(Error::reading);
        let profile = source.and_then(|source| self.read_one(source, NAME, false));
        self.finish(profile.map_err(|error| error.in_file(NAME))?)
    }

    /// Adds up one or more inputs, and compares them with the sum of any baselines.
    pub(crate) fn read_all(&self, inputs: &[Input], baselines: &[Input]) -> Result<Profile> {
        let mut profile = self.read_sum(inputs, false)?;
        if !baselines.is_empty() {
            let has_recording = profile.recordings.iter().any(|it| it.format != picture::FORMAT);
            profile = profile.compare_with(self.read_sum(baselines, has_recording)?)?;
        }
        self.finish(profile)
    }

    fn read_sum(&self, inputs: &[Input], pictures_are_final: bool) -> Result<Profile> {
        let (mut sum, mut comparisons) = (None::<Profile>, 0);
        for input in inputs {
            let (name, source) = (input.name(), input.open(&self.progress));
            let total = source.and_then(|source| {
                let next = self.read_one(source, &name, pictures_are_final)?;
                comparisons += usize::from(next.is_comparison());
                match sum.take() {
                    Some(sum) => sum.merge(next),
                    None => Ok(next),
                }
            });
            sum = Some(total.map_err(|error| error.in_file(&name))?);
        }
        let mut sum = sum.expect("there is at least one input");
        if (1..inputs.len()).contains(&comparisons) {
            let message = "only some inputs are comparisons, so the others count as after alone";
            sum.warnings.push(Warning::advice(message));
        }
        Ok(sum)
    }

    fn finish(&self, mut profile: Profile) -> Result<Profile> {
        if let Some(name) = self.metric.as_ref().filter(|_| profile.metric().unit == Unit::Unstated)
            && !choose::prefer(&mut profile, name)
        {
            return Err(choose::missing(&profile, name));
        }
        profile.check_weights()?;
        Ok(profile)
    }

    /// A picture that is the baseline of a recording is final: it is compared under the flags that
    /// drew it, so these have been applied.
    fn read_one(&self, source: Source, name: &str, pictures_are_final: bool) -> Result<Profile> {
        let (format, source) = formats::detect(source, self.format)?;
        if pictures_are_final && format.name == picture::FORMAT {
            let (states, object, clock, factor) = Default::default();
            Self { states, object, clock, factor, ..self.clone() }.read_as(format, source, name)
        } else {
            self.read_as(format, source, name)
        }
    }

    fn read_as(&self, format: &Format, source: Source, name: &str) -> Result<Profile> {
        if !self.states.is_empty() && !format.has_states {
            return Err(states::unsupported());
        }
        if self.object.is_some() && !format.has_objects {
            let message = "only a ctracer trace has objects for --object to choose from";
            return Err(Error::new(ErrorKind::Mismatch, message));
        }
        let mut profile = (format.read)(source, self)?;
        profile.check_size()?;
        profile.stacks.check_depths()?;
        profile.warnings.extend(colors::advice(&profile));
        profile.clock = self.clock.clone();
        profile.recordings.push(Recording {
            name: name.to_owned(),
            format: format.name,
            facts: profile.facts.clone(),
            nanoseconds: profile.time_span.map(|(first, last)| last - first),
            is_baseline: false,
        });
        profile.warnings.iter_mut().for_each(|warning| warning.set_file(name));
        if let Some(warning) =
            profile.warnings.iter().find(|warning| self.strict && warning.lost_input())
        {
            return Err(warning.to_error());
        }
        if let Some(metric) = self.metric.as_ref().filter(|_| !profile.metrics.is_empty()) {
            // Folded input takes on the metric of the other inputs, so it is checked last.
            if !choose::prefer(&mut profile, metric) && !profile.metric().is_nameless() {
                return Err(choose::missing(&profile, metric));
            }
        }
        if self.clock.window.is_some() {
            check_window(&mut profile)?;
        }
        if profile.metrics.first().is_none_or(|metric| metric.total() == 0) {
            return Err(no_samples(&profile, format));
        }
        profile.drop_other_comparisons();
        if let Some(factor) = self.factor {
            scale(&mut profile, factor)?;
        }
        if self.disassembles && profile.listings.is_empty() {
            let warning = Warning::advice("there is no machine code to disassemble");
            profile.metrics[0].advice.push(
                warning
                    .with_hint("that takes perf.data and its binaries, which --symfs can supply"),
            );
        }
        for mut advice in std::mem::take(&mut profile.metrics[0].advice) {
            advice.set_file(name);
            profile.warnings.push(advice);
        }
        Ok(profile)
    }
}

fn scale(profile: &mut Profile, factor: Decimal) -> Result<()> {
    if !profile.trace.calls.is_empty() {
        let message = "the calls of a trace have their own times, which --factor cannot scale";
        return Err(Error::new(ErrorKind::Mismatch, message));
    }
    profile.metrics.iter_mut().for_each(|metric| metric.scale_by(factor));
    profile.check_weights()
}

/// Fails if `--time` means nothing to the drawn metric, or leaves nothing of it.
fn check_window(profile: &mut Profile) -> Result<()> {
    let Some(metric) = profile.metrics.first() else { return Ok(()) };
    if !metric.timing.has_time_stamps() {
        let message =
            format!("its {} have no time stamps for --time to choose by", metric.unit.name());
        return Err(Error::new(ErrorKind::Mismatch, message)
            .with_hint("--info gives a time span for the inputs that have them"));
    }
    if metric.total() == 0 {
        let seconds = profile.time_span.map_or(0, |(first, last)| last - first);
        let seconds = Decimal { digits: seconds.into(), scale: 9 };
        return Err(Error::new(ErrorKind::NoSamples, "--time leaves no samples")
            .with_hint(format!("times count from the start, and the recording lasts {seconds}s")));
    }
    profile.metrics.retain(|metric| metric.timing.has_time_stamps());
    Ok(())
}

fn no_samples(profile: &Profile, format: &Format) -> Error {
    let has_rows = profile.metrics.first().is_some_and(|metric| !metric.rows().is_empty());
    let lack = if has_rows { "every weight is 0" } else { "it has no samples" };
    let hint = match profile.warnings.first() {
        Some(warning) => warning.to_string(),
        None => "check that the recording ran while the program was busy".to_owned(),
    };
    Error::new(ErrorKind::NoSamples, format!("read as {}, {lack}", format.name)).with_hint(hint)
}
