//! Every public item with its type. Programs depend on these, so none may go or change: add each
//! new one. This is checked when it is compiled.

use std::fmt::{Debug, Display};
use std::fs::File;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::PathBuf;
use std::time::Duration;

use flamesmith::{
    Error, ErrorKind, FlameGraph, Grouping, Output, Profile, ReadOptions, Result, Root, Theme,
    Warning,
};

type Setter<Owner, Value> = fn(Owner, Value) -> Owner;
type Checked<Owner> = fn(Owner, &str) -> Result<Owner>;
type Written<Place> = fn(&FlameGraph, Profile, Output, Place) -> Result<Vec<Warning>>;

const _: fn() -> Profile = Profile::new;
const _: fn(PathBuf) -> Result<Profile> = Profile::read;
const _: fn(&mut Profile, Vec<String>, u64) = Profile::add_stack;
const _: [fn(Profile, Profile) -> Result<Profile>; 2] = [Profile::merge, Profile::compare_with];
const _: fn(&Profile) -> &[Warning] = Profile::warnings;
const _: fn(&Profile) -> Option<&str> = |profile| profile.metric_names().next();

const _: fn() -> ReadOptions = ReadOptions::new;
const _: fn(&ReadOptions, PathBuf) -> Result<Profile> = ReadOptions::read;
const _: fn(&ReadOptions, File) -> Result<Profile> = ReadOptions::read_from;
const _: Checked<ReadOptions> = ReadOptions::format;
const _: &[Setter<ReadOptions, String>] = &[ReadOptions::metric, ReadOptions::object];
const _: Setter<ReadOptions, PathBuf> = ReadOptions::symfs;
const _: Setter<ReadOptions, Range<Duration>> = ReadOptions::time;
const _: &[Setter<ReadOptions, bool>] =
    &[ReadOptions::strict, ReadOptions::keep_order, ReadOptions::disassemble];

const _: fn() -> FlameGraph = FlameGraph::new;
const _: Written<File> = FlameGraph::write;
const _: Written<PathBuf> = FlameGraph::save_as;
const _: fn(&FlameGraph, Profile, File) -> Result<()> = FlameGraph::write_svg;
const _: fn(&FlameGraph, Profile, PathBuf) -> Result<()> = FlameGraph::save;
const _: fn(FlameGraph, &str, String) -> Result<FlameGraph> = FlameGraph::rename;
const _: &[Setter<FlameGraph, String>] =
    &[FlameGraph::title, FlameGraph::subtitle, FlameGraph::count_name];
const _: &[Setter<FlameGraph, bool>] = &[
    FlameGraph::inverted,
    FlameGraph::reversed,
    FlameGraph::interactive,
    FlameGraph::flame_chart,
    FlameGraph::baseline_widths,
    FlameGraph::normalize,
    FlameGraph::collapse_recursion,
];
const _: &[Checked<FlameGraph>] = &[
    FlameGraph::process,
    FlameGraph::thread,
    FlameGraph::focus,
    FlameGraph::ignore,
    FlameGraph::hide,
    FlameGraph::start_from,
    FlameGraph::highlight,
];
const _: Setter<FlameGraph, u32> = FlameGraph::width;
const _: Setter<FlameGraph, usize> = FlameGraph::depth;
const _: Setter<FlameGraph, NonZeroUsize> = FlameGraph::max_nodes;
const _: Setter<FlameGraph, PathBuf> = FlameGraph::source_dir;
const _: Setter<FlameGraph, Theme> = FlameGraph::theme;
const _: Setter<FlameGraph, Grouping> = FlameGraph::by;
const _: Setter<FlameGraph, Root> = FlameGraph::root;
#[cfg(feature = "png")]
const _: (Setter<FlameGraph, f32>, Output) = (FlameGraph::scale, Output::Png);

const _: fn(&Error) -> ErrorKind = Error::kind;
const _: fn(&Error) -> Option<&str> = Error::hint;
const _: fn(&Warning) -> Option<&str> = Warning::hint;
const _: fn(&Warning) -> bool = Warning::lost_input;

const _: &[Theme] = &[Theme::Light, Theme::Dark, Theme::Auto];
const _: &[Grouping] = &[Grouping::Function, Grouping::Line, Grouping::Package, Grouping::Module];
const _: &[Root] = &[Root::Usual, Root::None, Root::Process, Root::Pid, Root::Thread, Root::Tid];
const _: &[Output] =
    &[Output::Svg, Output::Html, Output::Folded, Output::Table, Output::Json, Output::Pprof];
const _: &[ErrorKind] = &[
    ErrorKind::Io(std::io::ErrorKind::NotFound),
    ErrorKind::UnknownFormat,
    ErrorKind::Malformed,
    ErrorKind::NoSamples,
    ErrorKind::Mismatch,
    ErrorKind::InvalidOption,
    ErrorKind::TooLarge,
];

const _: () = {
    const fn builder<T: Clone + Debug + Default + Send + Sync>() {}
    const fn choice<T: Copy + Debug + Eq + Send + Sync>() {}
    const fn error<T: std::error::Error + Send + Sync + 'static>() {}
    const fn message<T: Clone + Debug + Display + Send + Sync>() {}
    builder::<(Profile, ReadOptions, FlameGraph)>();
    choice::<(Theme, Grouping, Root, Output, ErrorKind)>();
    error::<Error>();
    message::<Warning>();
};
