//! The flags. `-h` shows the everyday ones, `--help` all of our own, and `--help-all` other tools' too.

use std::ffi::OsString;
use std::num::{NonZeroU32, NonZeroUsize};
use std::ops::Range;
use std::path::PathBuf;
use std::time::Duration;

use clap::Parser;
use clap_complete::Shell;

use super::aliases::Aliases;
use super::picture_args::PictureArgs;
use super::recorders::Recorder;
use super::values::{self, LEAVES, RootChoice, SORTS, WIDTHS, folder, one_of, pattern, within};
use flamesmith::{Amount, Grouping, Leaf, Output, Pattern, Sort, Widths};

const EXAMPLES: &str = "\
Examples:
  flamesmith --record -o graph.svg -- ./app ARGS
  flamesmith recording.jfr --metric alloc -o report.html
  flamesmith after.folded --baseline before.folded -o change.png";

/// Draws a profile as an interactive flame graph.
#[derive(Debug, Parser)]
#[command(version, after_help = EXAMPLES, args_override_self = true, max_term_width = 100)]
pub struct Args {
    /// Profiles or folders to add up; none, or -, reads standard input
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,

    /// Write to PATH, in the format of its extension; may be repeated
    #[arg(short, long, alias = "report_path", value_name = "PATH")]
    pub output: Vec<PathBuf>,

    #[arg(long, help = values::output_names(), value_name = "FORMAT", value_parser = values::output(), ignore_case = true, hide_possible_values = true)]
    pub to: Option<Output>,

    /// Explore the flame graph in this terminal
    #[cfg(feature = "tui")]
    #[arg(long, conflicts_with_all = ["output", "to", "open", "info", "figures", "check", "side_by_side", "max_growth"])]
    pub tui: bool,

    /// Show the output in the usual program for it
    #[arg(long, hide_short_help = true)]
    pub open: bool,

    /// List the input's metrics and threads, and draw nothing
    #[arg(long, conflicts_with_all = ["to", "baseline"])]
    pub info: bool,

    /// Draw every figure that this TOML file lists
    #[arg(long, value_name = "FILE", conflicts_with_all = ["files", "output"], hide_short_help = true)]
    pub figures: Option<PathBuf>,
    /// Let those figures be written under DIR too, and not only beside and below their list
    #[arg(long, value_name = "DIR", value_parser = folder(), hide_short_help = true)]
    pub allow_write: Vec<PathBuf>,
    /// Keep the host's name, the program's arguments and the home folders in paths
    #[arg(long, hide_short_help = true)]
    pub keep_private: bool,
    /// Write nothing, and exit with 3 if an output would change
    #[arg(long, conflicts_with = "open", hide_short_help = true)]
    pub check: bool,
    /// Print errors only
    #[arg(short, long, hide_short_help = true)]
    pub quiet: bool,

    /// Print the completions for a shell
    #[arg(long, value_name = "SHELL", exclusive = true, hide_short_help = true)]
    pub completions: Option<Shell>,

    /// Also list the flags that are here for users of other tools
    #[arg(long, exclusive = true, hide_short_help = true)]
    pub help_all: bool,
    /// Print the man page
    #[arg(long, exclusive = true, hide_short_help = true)]
    pub man: bool,

    #[command(flatten, next_help_heading = "Recording")]
    pub recording: RecordingArgs,

    #[command(flatten, next_help_heading = "Input")]
    pub input: InputArgs,

    #[command(flatten, next_help_heading = "Selection")]
    pub selection: SelectionArgs,

    #[command(flatten, next_help_heading = "Grouping")]
    pub grouping: GroupingArgs,

    #[command(flatten, next_help_heading = "Comparison")]
    pub comparison: ComparisonArgs,

    #[command(flatten, next_help_heading = "Picture")]
    pub picture: PictureArgs,

    #[command(flatten, next_help_heading = "Tables")]
    pub tables: TableArgs,

    #[command(flatten, next_help_heading = "Report")]
    pub report: ReportArgs,

    #[command(flatten)]
    pub aliases: Aliases,
}

#[derive(Debug, clap::Args)]
pub struct RecordingArgs {
    /// Run the program after -- under a recorder, and draw that
    #[arg(long, value_name = "BY", require_equals = true, value_parser = values::recorder(), ignore_case = true, hide_possible_values = true, conflicts_with_all = ["figures", "check"], long_help = values::recorder_names())]
    pub record: Option<Option<Recorder>>,

    /// Record this running process instead, until Ctrl-C
    #[arg(long, value_name = "PID", conflicts_with_all = ["figures", "check"], hide_short_help = true)]
    pub attach: Option<NonZeroU32>,

    /// Stop recording after this long, such as 30s or 2m; a program that --record started is interrupted
    #[arg(long, value_name = "TIME", value_parser = values::duration, hide_short_help = true)]
    pub duration: Option<Duration>,

    /// Record waiting too, so that widths are elapsed time
    #[arg(long, hide_short_help = true)]
    pub wall: bool,

    /// Record the program N times after a warm-up, as runs [default with --baseline-command: 7]
    #[arg(long, value_name = "N", value_parser = values::count, requires = "record", conflicts_with_all = ["attach", "flamechart"], hide_short_help = true)]
    pub repeat: Option<NonZeroUsize>,

    /// Record this command by turns with the program, and compare the two
    #[arg(long, value_name = "COMMAND", requires = "record", conflicts_with_all = ["attach", "flamechart", "baseline"], hide_short_help = true)]
    pub baseline_command: Option<String>,

    /// The words after `--`.
    #[arg(skip)]
    pub program: Vec<OsString>,

    /// Whether the output's name is ours, so that the user has to be told it.
    #[arg(skip)]
    pub names_output: bool,
}

impl RecordingArgs {
    pub fn repeats(&self) -> bool {
        self.repeat.is_some() || self.baseline_command.is_some()
    }
}

#[derive(Debug, clap::Args)]
pub struct InputArgs {
    /// What widths measure; --info lists the choices
    #[arg(long, value_name = "NAME")]
    pub metric: Option<String>,

    /// A profile to compare with; may be repeated
    #[arg(long, value_name = "FILE")]
    pub baseline: Vec<PathBuf>,

    /// The input's format, if its content doesn't tell
    #[arg(long, value_name = "NAME", value_parser = values::format(), hide_short_help = true)]
    pub format: Option<&'static str>,

    /// Multiply every weight, as for a recorder that samples one event in N
    #[arg(long, value_name = "N", value_parser = values::positive, hide_short_help = true)]
    pub factor: Option<Amount>,

    /// A folder that mirrors the recorded machine's binaries; may be repeated
    #[arg(long, value_name = "DIR", value_parser = folder(), hide_short_help = true)]
    pub symfs: Vec<PathBuf>,

    /// A folder with the source maps of scripts, if they are not beside them; may be repeated
    #[arg(long, value_name = "DIR", value_parser = folder(), hide_short_help = true)]
    pub source_maps: Vec<PathBuf>,
    /// A copy of the recorded machine's /proc/kallsyms
    #[arg(long, value_name = "FILE", hide_short_help = true)]
    pub kallsyms: Option<PathBuf>,

    /// Keep the frames of Android's runtime between Java methods
    #[arg(long, alias = "show_art_frames", hide_short_help = true)]
    pub show_art_frames: bool,

    /// Restore obfuscated Java names; may be repeated
    #[arg(long, alias = "proguard-mapping-file", value_name = "FILE", hide_short_help = true)]
    pub proguard_mapping: Vec<PathBuf>,

    /// The name or path of a ctracer trace's .fields and .functions files
    #[arg(long, value_name = "NAME", hide_short_help = true)]
    pub class: Option<PathBuf>,

    /// Fail if any input has to be skipped, or a mark, call-out or zoom matches nothing
    #[arg(long, hide_short_help = true)]
    pub strict: bool,

    /// The most threads to read with [default: one per core, up to 8]
    #[arg(short, long, value_name = "N", value_parser = values::count, hide_short_help = true)]
    pub jobs: Option<NonZeroUsize>,
}

#[derive(Debug, clap::Args)]
pub struct SelectionArgs {
    /// Keep the processes with such a name or id; may be repeated
    #[arg(long, value_name = "RE", value_parser = pattern, hide_short_help = true)]
    pub process: Vec<Pattern>,

    /// Keep the threads with such a name or id
    #[arg(long, value_name = "RE", value_parser = pattern, hide_short_help = true)]
    pub thread: Vec<Pattern>,

    /// Count the threads in this state, such as blocked, sleeping or all
    #[arg(long, value_name = "NAME", value_delimiter = ',', hide_short_help = true)]
    pub state: Vec<String>,

    /// Keep the samples of a pprof profile with such a label; may be repeated
    #[arg(long, value_name = "KEY=RE", value_parser = values::label, hide_short_help = true)]
    pub label: Vec<(String, String)>,

    /// Keep a stretch of time since the start, such as 1.5s..2s or ..300ms
    #[arg(long, value_name = "FROM..TO", value_parser = values::time_range, hide_short_help = true)]
    pub time: Option<Range<Duration>>,

    /// Keep the calls on one object of a ctracer trace
    #[arg(long, value_name = "ID", hide_short_help = true)]
    pub object: Option<String>,

    /// Keep the stacks with such a function, package, file or module
    #[arg(long, value_name = "RE", value_parser = pattern)]
    pub focus: Vec<Pattern>,

    /// Drop those stacks instead; may be repeated
    #[arg(long, value_name = "RE", value_parser = pattern, hide_short_help = true)]
    pub ignore: Vec<Pattern>,

    /// Take out such frames, and give their weight to their callers; may be repeated
    #[arg(long, value_name = "RE", value_parser = pattern, hide_short_help = true)]
    pub hide: Vec<Pattern>,

    /// Start each stack at its outermost match, and drop the others
    #[arg(long, value_name = "RE", value_parser = pattern, hide_short_help = true)]
    pub from: Option<Pattern>,

    /// Keep only the N outermost calls of each stack
    #[arg(long, value_name = "N", value_parser = values::count, hide_short_help = true)]
    pub depth: Option<NonZeroUsize>,
}

#[derive(Debug, clap::Args)]
pub struct GroupingArgs {
    /// What a frame is: function, line, package, module or file
    #[arg(long, value_parser = one_of(values::GROUPINGS), hide_possible_values = true)]
    pub by: Option<Grouping>,

    /// What is your own code: such a function, package, file or module; may be repeated
    #[arg(long, value_name = "RE", value_parser = pattern, hide_short_help = true)]
    pub own: Vec<Pattern>,

    /// The outermost frame: none, process, pid, thread, tid, or label:KEY for a pprof label
    #[arg(long, value_parser = values::root, hide_short_help = true)]
    pub root: Option<RootChoice>,

    /// The innermost frame: type (of an allocation or a lock), thread or none
    #[arg(long, value_parser = one_of(LEAVES), group = "leaves", hide_possible_values = true, hide_short_help = true)]
    pub leaf: Option<Leaf>,

    /// Replace the matches in names; $1 is a group; may be repeated
    #[arg(long, value_name = "RE=TEXT", value_parser = values::renaming, allow_hyphen_values = true, hide_short_help = true)]
    pub rename: Vec<(Pattern, String)>,

    /// Make one frame of a function that calls itself
    #[arg(long, hide_short_help = true)]
    pub collapse_recursion: bool,

    /// Abbreviate Java packages: j.u.HashMap.put
    #[arg(long, hide_short_help = true)]
    pub shorten_packages: bool,

    /// Turn the digits in names into X, so that numbered ones merge
    #[arg(long, hide_short_help = true)]
    pub mask_digits: bool,

    /// Tell processes and threads apart by name alone, not by id
    #[arg(long, hide_short_help = true)]
    pub aggregate_by_thread_name: bool,

    /// Merge from the innermost frames, to see who calls them
    #[arg(long)]
    pub reverse: bool,

    /// Don't tidy the names in a recording: keep mangling, arguments and generated numbers
    #[arg(long, hide_short_help = true)]
    pub raw_names: bool,
}

#[derive(Debug, clap::Args)]
pub struct ComparisonArgs {
    /// Scale the baseline to the total of the profile
    #[arg(short, long, hide_short_help = true)]
    pub normalize: bool,

    /// Swap the colours of what grew and what shrank
    #[arg(long, hide_short_help = true)]
    pub negate: bool,

    /// Turn hexadecimal numbers in names into 0x...
    #[arg(short = 'x', short_alias = 's', long, hide_short_help = true)]
    pub strip_hex: bool,

    /// What gives frames their widths: both sides together, or one
    #[arg(long, value_name = "SIDE", value_parser = one_of(WIDTHS), hide_short_help = true)]
    pub widths: Option<Widths>,
    /// Draw before and after as two panels on one scale
    #[arg(long, conflicts_with = "widths", hide_short_help = true)]
    pub side_by_side: bool,
    /// Take each file as a run of the same job: show the means, and judge by the spread
    #[arg(long, conflicts_with = "flamechart", hide_short_help = true)]
    pub runs: bool,
    /// Exit with 3 if the total, or the matching functions, grew by more; may be repeated
    #[arg(long, value_name = "[RE=]N%", value_parser = values::growth_limit, allow_hyphen_values = true, hide_short_help = true)]
    pub max_growth: Vec<(Option<String>, f64)>,
}

#[derive(Debug, clap::Args)]
pub struct TableArgs {
    /// List at most N functions, causes of a change, or lines of a tree
    #[arg(long, value_name = "N", value_parser = values::count, hide_short_help = true)]
    pub top: Option<NonZeroUsize>,

    /// The weight that ranks functions [default: self]
    #[arg(long, value_name = "WEIGHT", value_parser = one_of(SORTS), ignore_case = true, hide_short_help = true)]
    pub sort: Option<Sort>,
}

#[derive(Debug, clap::Args)]
pub struct ReportArgs {
    /// Show source lines from the files under DIR, and from nowhere else; may be repeated
    #[arg(long, value_name = "DIR", value_parser = folder(), hide_short_help = true)]
    pub source_dir: Vec<PathBuf>,

    /// Link functions to their source, as in https://host/search?q={name}
    #[arg(long, value_name = "URL", hide_short_help = true)]
    pub source_url: Option<String>,

    /// Show the machine code of perf.data's functions
    #[arg(long, alias = "add_disassembly", hide_short_help = true)]
    pub disassemble: bool,

    /// Disassemble only the binaries with one of these in their path
    #[arg(long, alias = "binary_filter", value_name = "NAME", num_args = 1.., hide_short_help = true)]
    pub binary_filter: Vec<String>,

    /// Don't list the functions with less of the total
    #[arg(long, alias = "min_func_percent", value_name = "PERCENT", value_parser = within(0.0..=100.0), hide_short_help = true)]
    pub min_func_percent: Option<f64>,

    /// Don't draw at first the callers and callees with less of their function
    #[arg(long, alias = "min_callchain_percent", value_name = "PERCENT", value_parser = within(0.0..=100.0), hide_short_help = true)]
    pub min_callchain_percent: Option<f64>,
}
