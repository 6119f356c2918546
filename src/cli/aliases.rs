//! The flags of the scripts that flamesmith replaces, under their own spellings.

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
