//! The flags of the scripts that flamesmith replaces, under their own spellings.

use std::path::PathBuf;

use super::values::folder;

/// Those of flamegraph.pl's and inferno's flags that stand among our own, but that few need.
const RARE: [&str; 16] = [
    "notes",
    "total",
    "countname",
    "nametype",
    "nameattr",
    "fonttype",
    "fontwidth",
    "colordiffusion",
    "random",
    "cp",
    "bgcolors",
    "uicolor",
    "search-color",
    "stroke-color",
    "negate",
    "strip-hex",
];

/// The same command, whose help leaves out the flags of other tools. They still work.
pub fn hidden(command: clap::Command) -> clap::Command {
    command.mut_args(|arg| {
        let is_foreign =
            arg.get_help_heading().is_some_and(|heading| heading.starts_with("As in "))
                || arg.get_long().is_some_and(|flag| RARE.contains(&flag));
        if is_foreign { arg.hide(true) } else { arg }
    })
}

#[derive(Debug, clap::Args)]
pub struct Aliases {
    #[command(flatten, next_help_heading = "As in stackcollapse-perf.pl")]
    pub perf: Perf,

    #[command(
        flatten,
        next_help_heading = "As in stackcollapse-hprof and stackcollapse-jstack.pl"
    )]
    pub java: Java,

    #[command(flatten, next_help_heading = "As in mkflame.py")]
    pub art: Art,

    #[command(flatten, next_help_heading = "As in report_html.py")]
    pub report: Report,

    #[command(flatten, next_help_heading = "As in flamegraph.pl and inferno")]
    pub picture: Picture,
}

#[derive(Debug, clap::Args)]
pub struct Perf {
    /// --root pid
    #[arg(long, conflicts_with = "root", hide_short_help = true)]
    pub pid: bool,

    /// --root tid
    #[arg(long, conflicts_with = "root", hide_short_help = true)]
    pub tid: bool,

    /// Add `_[k]` to kernel frames in folded output
    #[arg(long, hide_short_help = true)]
    pub kernel: bool,

    /// Add `_[j]` to generated code in folded output
    #[arg(long, hide_short_help = true)]
    pub jit: bool,

    /// --kernel --jit
    #[arg(long, hide_short_help = true)]
    pub all: bool,

    /// Name frames that have no symbol by their address
    #[arg(long, hide_short_help = true)]
    pub addrs: bool,

    /// --metric EVENT
    #[arg(long, value_name = "EVENT", conflicts_with = "metric", hide_short_help = true)]
    pub event_filter: Option<String>,
}

#[derive(Debug, clap::Args)]
pub struct Java {
    /// --by function
    #[arg(long, conflicts_with = "by", hide_short_help = true)]
    pub discard_lineno: bool,

    /// --root none
    #[arg(
        long,
        visible_alias = "no-include-tname",
        conflicts_with = "root",
        hide_short_help = true
    )]
    pub discard_thread: bool,

    /// --root thread
    #[arg(long, conflicts_with = "root", hide_short_help = true)]
    pub include_tid: bool,

    /// --shorten-packages
    #[arg(long, hide_short_help = true)]
    pub shorten_pkgs: bool,
}

#[derive(Debug, clap::Args)]
#[command(rename_all = "snake_case")]
pub struct Art {
    /// --metric alloc_bytes
    #[arg(long, conflicts_with = "metric", hide_short_help = true)]
    pub use_size: bool,

    /// --leaf type
    #[arg(long, group = "leaves", hide_short_help = true)]
    pub type_only: bool,

    /// --leaf thread
    #[arg(long, group = "leaves", hide_short_help = true)]
    pub thread_only: bool,

    /// --leaf none
    #[arg(long, group = "leaves", hide_short_help = true)]
    pub ignore_type: bool,

    /// --reverse
    #[arg(long, hide_short_help = true)]
    pub reverse_stack: bool,

    /// --depth N, where 0 is no limit
    #[arg(long, value_name = "N", conflicts_with = "depth", hide_short_help = true)]
    pub depth_limit: Option<usize>,
}

#[derive(Debug, clap::Args)]
#[command(rename_all = "snake_case")]
pub struct Report {
    /// FILE...
    #[arg(short = 'i', long, value_name = "FILE", num_args = 0.., hide_short_help = true)]
    pub record_file: Option<Vec<PathBuf>>,

    /// --source-dir for each
    #[arg(long, value_name = "DIR", value_parser = folder(), num_args = 1.., hide_short_help = true)]
    pub source_dirs: Vec<PathBuf>,

    /// Not needed, as --source_dirs says it
    #[arg(long, requires = "source_dirs", hide_short_help = true)]
    pub add_source_code: bool,

    /// Not needed, as only --open opens a browser
    #[arg(long, conflicts_with = "open", hide_short_help = true)]
    pub no_browser: bool,

    /// Not needed
    #[arg(long, value_name = "DIR", hide_short_help = true)]
    pub ndk_path: Option<PathBuf>,
}

impl Report {
    /// Whether the command line is one for that script, whose usual output is `report.html`.
    pub fn is_used(&self) -> bool {
        !self.source_dirs.is_empty() || self.no_browser || self.ndk_path.is_some()
    }
}

#[derive(Debug, clap::Args)]
pub struct Picture {
    /// Start each stack at the innermost frame of this name; may be repeated
    #[arg(long, value_name = "NAME", conflicts_with = "from", hide_short_help = true)]
    pub base: Vec<String>,

    /// Not needed, as a colour always follows from the name
    #[arg(long, visible_alias = "deterministic", hide_short_help = true)]
    pub hash: bool,

    /// Not needed, as the output is always UTF-8
    #[arg(long, value_name = "NAME", hide_short_help = true)]
    pub encoding: Option<String>,

    /// Not needed, as lines may be in any order
    #[arg(long, hide_short_help = true)]
    pub no_sort: bool,

    /// Not needed, as each frame has a line of its own
    #[arg(long, hide_short_help = true)]
    pub pretty_xml: bool,

    /// Keep the start of a label that is cut, even if others have it too
    #[arg(long, hide_short_help = true)]
    pub truncate_text_right: bool,

    /// Not needed, as every warning is printed
    #[arg(short, long, action = clap::ArgAction::Count, hide_short_help = true)]
    pub verbose: u8,
}
