//! The flags. `-h` shows the everyday ones, and `--help` all.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::builder::{PathBufValueParser, PossibleValuesParser, TypedValueParser};
use clap::{Parser, ValueEnum};
use regex::Regex;

use super::aliases::Aliases;
use crate::color::{Background, Theme};
use crate::layout::MinWidth;
use crate::profile::Decimal;
use crate::read::{FORMATS, Format};
use crate::transform::{Grouping, Leaf, Root};

const EXAMPLES: &str = "\
Examples:
  perf record -g ./app && flamesmith perf.data
  flamesmith recording.jfr --metric alloc -o alloc.svg
  flamesmith stacks.folded.gz -o graph.png --title 'Start-up'";

/// Draws a profile as an interactive flame graph.
#[derive(Debug, Parser)]
#[command(version, after_help = EXAMPLES, args_override_self = true, max_term_width = 100)]
pub struct Args {
    /// Profiles to add up; none, or -, reads standard input
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,

    /// Write to PATH, in the format of its extension
    #[arg(short, long, value_name = "PATH")]
    pub output: Option<PathBuf>,

    /// The output format, whatever the extension
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    pub to: Option<To>,

    /// List the input's metrics and threads, and draw nothing
    #[arg(long, conflicts_with = "to")]
    pub info: bool,

    /// Print errors only
    #[arg(short, long, hide_short_help = true)]
    pub quiet: bool,

    #[command(flatten, next_help_heading = "Input")]
    pub input: InputArgs,

    #[command(flatten, next_help_heading = "Grouping")]
    pub grouping: GroupingArgs,

    #[command(flatten, next_help_heading = "Picture")]
    pub picture: PictureArgs,

    #[command(flatten)]
    pub aliases: Aliases,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum To {
    Svg,
    #[cfg(feature = "png")]
    Png,
    Folded,
}

#[derive(Debug, clap::Args)]
pub struct InputArgs {
    /// What widths measure; --info lists the choices
    #[arg(long, value_name = "NAME")]
    pub metric: Option<String>,

    /// The input's format, if its content doesn't tell
    #[arg(long, value_name = "NAME", value_parser = format(), hide_short_help = true)]
    pub format: Option<&'static Format>,

    /// Count the threads in this state, such as blocked, sleeping or all
    #[arg(long, value_name = "NAME", value_delimiter = ',', hide_short_help = true)]
    pub state: Vec<String>,

    /// Multiply every weight, as for a recorder that samples one event in N
    #[arg(long, value_name = "N", value_parser = factor, hide_short_help = true)]
    pub factor: Option<Decimal>,

    /// A folder that mirrors the recorded machine's binaries; may be repeated
    #[arg(long, value_name = "DIR", value_parser = PathBufValueParser::new().try_map(folder), hide_short_help = true)]
    pub symfs: Vec<PathBuf>,

    /// A copy of the recorded machine's /proc/kallsyms
    #[arg(long, value_name = "FILE", hide_short_help = true)]
    pub kallsyms: Option<PathBuf>,

    /// Keep the frames of Android's runtime between Java methods
    #[arg(long, alias = "show_art_frames", hide_short_help = true)]
    pub show_art_frames: bool,

    /// Restore obfuscated Java names; may be repeated
    #[arg(long, value_name = "FILE", hide_short_help = true)]
    pub proguard_mapping: Vec<PathBuf>,

    /// Fail if any input has to be skipped
    #[arg(long, hide_short_help = true)]
    pub strict: bool,

    /// The most threads to read with [default: one per core, up to 8]
    #[arg(short, long, value_name = "N", hide_short_help = true)]
    pub jobs: Option<NonZeroUsize>,
}

#[derive(Debug, clap::Args)]
pub struct GroupingArgs {
    /// What a frame is: function, line, package or module
    #[arg(long, value_parser = one_of(GROUPINGS), hide_possible_values = true)]
    pub by: Option<Grouping>,

    /// The outermost frame: none, process, pid, thread or tid
    #[arg(long, value_parser = one_of(ROOTS), hide_possible_values = true)]
    pub root: Option<Root>,

    /// The innermost frame: type (of an allocation), thread or none
    #[arg(long, value_parser = one_of(LEAVES), group = "leaves", hide_possible_values = true, hide_short_help = true)]
    pub leaf: Option<Leaf>,

    /// Start each stack at its outermost match, and drop the others
    #[arg(long, value_name = "RE", value_parser = pattern, hide_short_help = true)]
    pub from: Option<Regex>,

    /// Keep only the N outermost calls of each stack
    #[arg(long, value_name = "N", hide_short_help = true)]
    pub depth: Option<NonZeroUsize>,

    /// Abbreviate Java packages: j.u.HashMap.put
    #[arg(long, hide_short_help = true)]
    pub shorten_packages: bool,

    /// Turn the digits in names into X, so that numbered ones merge
    #[arg(long, hide_short_help = true)]
    pub mask_digits: bool,

    /// Merge from the innermost frames, to see who calls them
    #[arg(long)]
    pub reverse: bool,

    /// Don't tidy the names in a recording: keep mangling and arguments
    #[arg(long, hide_short_help = true)]
    pub raw_names: bool,
}

#[derive(Debug, clap::Args)]
pub struct PictureArgs {
    /// The heading
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub title: Option<String>,

    /// A second line under the heading
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, hide_short_help = true)]
    pub subtitle: Option<String>,

    /// The picture's width [default: the window's, or 1200]
    #[arg(long, value_name = "PIXELS", hide_short_help = true)]
    pub width: Option<u32>,

    /// One frame's height [default: 16]
    #[arg(long, value_name = "PIXELS", hide_short_help = true)]
    pub height: Option<u32>,

    /// The narrowest frame to draw, in pixels or with % [default: 0.5]
    #[arg(long, value_name = "WIDTH", hide_short_help = true)]
    pub minwidth: Option<MinWidth>,

    /// The name of the weights' unit
    #[arg(long, value_name = "TEXT", hide_short_help = true)]
    pub countname: Option<String>,

    /// Draw downwards, as an icicle graph
    #[arg(long, hide_short_help = true)]
    pub inverted: bool,

    /// light, dark, or auto for the reader's preference
    #[arg(long, value_parser = one_of(THEMES), hide_possible_values = true)]
    pub theme: Option<Theme>,

    /// The background: none (transparent), yellow, blue, green, grey or #rrggbb
    #[arg(long, value_name = "COLOR", hide_short_help = true)]
    pub bgcolors: Option<Background>,

    /// Mark the frames that match a regular expression
    #[arg(long, value_name = "RE", value_parser = pattern, hide_short_help = true)]
    pub highlight: Option<Regex>,

    /// Leave out the legend
    #[arg(long, hide_short_help = true)]
    pub no_legend: bool,

    /// Leave out the script and its data, for a document
    #[arg(long = "static")]
    pub is_static: bool,

    /// Keep only the N heaviest frames [default: 100000 if interactive, else all]
    #[arg(long, value_name = "N", hide_short_help = true)]
    pub max_nodes: Option<NonZeroUsize>,

    /// A PNG's pixels for each of the picture's, from 0.1 to 16
    #[cfg(feature = "png")]
    #[arg(long, value_name = "N", value_parser = scale, default_value_t = 1.0, hide_short_help = true)]
    pub scale: f32,
}

const ROOTS: &[(&str, Root)] = &[
    ("none", Root::None),
    ("process", Root::Process),
    ("pid", Root::Pid),
    ("thread", Root::Thread),
    ("tid", Root::Tid),
];
const LEAVES: &[(&str, Leaf)] =
    &[("type", Leaf::Type), ("thread", Leaf::Thread), ("none", Leaf::None)];
const GROUPINGS: &[(&str, Grouping)] = &[
    ("function", Grouping::Function),
    ("line", Grouping::Line),
    ("package", Grouping::Package),
    ("module", Grouping::Module),
];
const THEMES: &[(&str, Theme)] =
    &[("light", Theme::Light), ("dark", Theme::Dark), ("auto", Theme::Auto)];

/// Parses the name of one of `choices`. This keeps clap out of the modules that own the types.
fn one_of<T: Copy + Send + Sync>(
    choices: &'static [(&str, T)],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|(name, _)| name)).try_map(|given| {
        choices.iter().find(|(name, _)| *name == given).map(|(_, value)| *value).ok_or("unknown")
    })
}

fn format() -> impl TypedValueParser<Value = &'static Format> {
    PossibleValuesParser::new(FORMATS.iter().map(|format| format.name))
        .try_map(|given| FORMATS.iter().find(|format| format.name == given).ok_or("unknown"))
}

fn folder(path: PathBuf) -> Result<PathBuf, &'static str> {
    if path.is_dir() { Ok(path) } else { Err("expected a folder") }
}

fn factor(text: &str) -> Result<Decimal, &'static str> {
    Decimal::parse(text.as_bytes())
        .ok()
        .filter(|factor| factor.digits > 0)
        .ok_or("expected a number above 0")
}

fn pattern(text: &str) -> Result<Regex, String> {
    Regex::new(text).map_err(|cause| {
        format!("{cause}\nhint: unlike Perl and JavaScript, patterns here have no look-around or back-references")
    })
}

#[cfg(feature = "png")]
fn scale(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|scale| (0.1..=16.0).contains(scale))
        .ok_or("expected a number from 0.1 to 16")
}
