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

/// Building a profile, and the rest of reading.
mod building {
    use std::sync::Arc;
    use std::sync::atomic::AtomicU64;

    use flamesmith::{Amount, Frame, FrameKind, Input, Rendered, Sample, Unit};

    use super::*;

    type Inputs = Vec<Input<'static>>;

    const _: fn(&str, Unit) -> Profile = Profile::measuring;
    const _: fn(&mut Profile, &Sample) = Profile::add_sample;
    const _: fn(&[u8]) -> Result<Profile> = Profile::from_bytes;
    const _: Checked<Profile> = Profile::with_metric;
    const _: fn(&Profile) -> Rendered = Profile::info;
    const _: fn(&Profile) -> Profile = |profile| profile.into();

    const _: fn(Vec<Frame>) -> Sample = Sample::new;
    const _: fn(Vec<String>) -> Sample = Sample::new;
    const _: fn(Vec<&'static str>) -> Sample = Sample::new;
    const _: Setter<Sample, u64> = Sample::weight;
    const _: Setter<Sample, Duration> = Sample::time;
    const _: [fn(Sample, String, i64) -> Sample; 2] = [Sample::process, Sample::thread];

    const _: fn(String) -> Frame = Frame::new;
    const _: Setter<Frame, FrameKind> = Frame::with_kind;
    const _: Setter<Frame, u32> = Frame::with_line;
    const _: &[Setter<Frame, String>] = &[Frame::with_module, Frame::with_file];
    const _: fn(&Frame) -> &str = Frame::name;
    const _: fn(&Frame) -> FrameKind = Frame::kind;
    const _: fn(&Frame) -> Option<u32> = Frame::line;
    const _: [fn(&Frame) -> Option<&str>; 2] = [Frame::module, Frame::file];

    const _: fn(PathBuf) -> Input<'static> = Input::file;
    const _: fn(String, File) -> Input<'static> = Input::stream;
    const _: fn(&ReadOptions, &[u8]) -> Result<Profile> = ReadOptions::read_bytes;
    const _: fn(&ReadOptions, Inputs) -> Result<Profile> = ReadOptions::read_all;
    const _: fn(&ReadOptions, Inputs, Inputs) -> Result<Profile> = ReadOptions::read_comparison;
    const _: fn(ReadOptions, PathBuf) -> Result<ReadOptions> = ReadOptions::kallsyms;
    const _: &[Setter<ReadOptions, String>] = &[ReadOptions::state, ReadOptions::binary_filter];
    const _: &[Setter<ReadOptions, bool>] =
        &[ReadOptions::raw_names, ReadOptions::addresses, ReadOptions::art_frames];
    const _: Setter<ReadOptions, Output> = ReadOptions::for_output;
    const _: Setter<ReadOptions, Amount> = ReadOptions::factor;
    const _: Setter<ReadOptions, PathBuf> = ReadOptions::class;
    const _: Setter<ReadOptions, NonZeroUsize> = ReadOptions::jobs;
    const _: Setter<ReadOptions, Arc<AtomicU64>> = ReadOptions::progress;

    const _: fn(u64) -> Amount = Amount::from;
    const _: fn(&str) -> Result<Amount> = str::parse;
    const _: fn(Amount) -> f64 = Amount::to_f64;
    const _: fn(&str) -> Unit = Unit::count;
    const _: fn(&Unit) -> &str = Unit::name;
    const _: fn() -> [Unit; 4] =
        || [Unit::Unstated, Unit::Nanoseconds, Unit::Bytes, Unit::Count(String::new())];
    const _: fn(FrameKind) -> &'static str = FrameKind::label;
    const _: &[FrameKind] = {
        use FrameKind::*;
        &[
            Java,
            C1Compiled,
            Inlined,
            Interpreted,
            NativeMethod,
            Jit,
            Native,
            Cpp,
            InlinedNative,
            Kernel,
            Script,
            AllocationType,
            Thread,
            Waker,
            OffCpu,
            Marker,
            Unknown,
        ]
    };
}

mod asking {
    use flamesmith::{
        Amount, Frame, FunctionSummary, Neighbor, StackSummary, Summary, Unit, Weight,
    };

    use super::*;

    type Place<'a> = (&'a str, Option<&'a str>, Option<u64>);
    type Neighbors = for<'a> fn(&'a Summary, &str) -> Result<Vec<Neighbor<'a>>>;

    const _: fn(&Profile) -> Result<Summary> = Profile::summary;
    const _: fn(&FlameGraph, Profile) -> Result<Summary> = FlameGraph::summarize;
    const _: fn(&Summary) -> &str = Summary::metric;
    const _: fn(&Summary) -> &Unit = Summary::unit;
    const _: fn(&Summary) -> Weight = Summary::total;
    const _: fn(&Summary) -> Option<u64> = Summary::samples;
    const _: fn(&Summary) -> &[Warning] = Summary::warnings;
    const _: fn(&Summary) -> Vec<FunctionSummary> = Summary::functions;
    const _: fn(&Summary, &str) -> Result<Weight> = Summary::weight_of;
    const _: [Neighbors; 2] = [Summary::callers, Summary::callees];
    const _: fn(&Summary) -> Option<StackSummary> = |summary| summary.stacks().next();

    const _: fn(Weight) -> (Amount, f64, Option<Amount>) = |it| (it.amount, it.share, it.baseline);
    const _: fn(FunctionSummary) -> Place = |it| (it.name, it.module, it.address);
    const _: fn(FunctionSummary) -> [Weight; 2] = |it| [it.total, it.self_weight];
    const _: fn(Neighbor) -> (Place, Weight) = |it| ((it.name, it.module, it.address), it.weight);
    const _: fn(StackSummary) -> (Vec<Frame>, Weight) = |it| (it.frames, it.weight);
}

mod drawing {
    use std::panic::{RefUnwindSafe, UnwindSafe};

    use flamesmith::{
        Amount, Background, Color, Frame, Leaf, MinWidth, Palette, Patch, Rectangle, Rendered,
        Scene, Summary, Text, Tint,
    };

    use super::*;

    type Loaded = fn(FlameGraph, PathBuf) -> Result<FlameGraph>;
    type Warned<T> = Result<(T, Vec<Warning>)>;
    type Drawn = Rectangle<'static>;

    const _: fn(&FlameGraph) -> Result<()> = FlameGraph::check;
    const _: fn(&FlameGraph, Profile, Output) -> Result<Rendered> = FlameGraph::render;
    const _: fn(&FlameGraph, Profile) -> Warned<Scene> = FlameGraph::scene;
    const _: Setter<FlameGraph, fn(&Frame) -> Option<Color>> = FlameGraph::color_with;
    const _: &[Loaded] =
        &[FlameGraph::proguard_mapping, FlameGraph::name_attributes, FlameGraph::palette_file];
    const _: Checked<FlameGraph> = FlameGraph::start_from_innermost;
    const _: &[Setter<FlameGraph, String>] = &[
        FlameGraph::notes,
        FlameGraph::name_type,
        FlameGraph::font_family,
        FlameGraph::source_url,
    ];
    const _: &[Setter<FlameGraph, bool>] = &[
        FlameGraph::keep_generated_names,
        FlameGraph::strip_hex,
        FlameGraph::shorten_packages,
        FlameGraph::mask_digits,
        FlameGraph::threads_by_name,
        FlameGraph::legend,
        FlameGraph::random_colors,
        FlameGraph::negate,
        FlameGraph::annotate_kernel,
        FlameGraph::annotate_jit,
    ];
    const _: &[Setter<FlameGraph, f64>] = &[
        FlameGraph::font_size,
        FlameGraph::font_width,
        FlameGraph::min_function_share,
        FlameGraph::min_callchain_share,
    ];
    const _: &[Setter<FlameGraph, Color>] =
        &[FlameGraph::highlight_color, FlameGraph::text_color, FlameGraph::stroke_color];
    const _: Setter<FlameGraph, u32> = FlameGraph::frame_height;
    const _: Setter<FlameGraph, Amount> = FlameGraph::total;
    const _: Setter<FlameGraph, Leaf> = FlameGraph::leaf;
    const _: Setter<FlameGraph, MinWidth> = FlameGraph::min_width;
    const _: Setter<FlameGraph, Background> = FlameGraph::background;
    const _: Setter<FlameGraph, Palette> = FlameGraph::palette;

    const _: fn(&Rendered) -> &[Warning] = Rendered::warnings;
    const _: fn(Rendered, File) -> Result<Vec<Warning>> = Rendered::write;
    const _: fn(Rendered, PathBuf) -> Result<Vec<Warning>> = Rendered::save;
    const _: fn(Rendered) -> Result<Vec<u8>> = Rendered::into_bytes;
    const _: &[Output] = Output::ALL;
    const _: fn(PathBuf) -> Option<Output> = Output::of_path;
    const _: [fn(Output) -> &'static str; 2] = [Output::name, Output::extension];
    const _: fn(Output) -> bool = Output::is_text;

    const _: [fn(&Scene) -> f64; 2] = [Scene::width, Scene::height];
    const _: fn(&Scene) -> Option<Color> = Scene::background;
    const _: fn(&Scene) -> Option<Patch> = |scene| scene.patches().next();
    const _: fn(&Scene) -> Option<Text> = |scene| scene.texts().next();
    const _: fn(&Scene) -> Option<Rectangle> = |scene| scene.rectangles().next();
    const _: [fn(&Drawn) -> f64; 4] = [Drawn::x, Drawn::y, Drawn::width, Drawn::height];
    const _: fn(&Drawn) -> Color = Drawn::fill;
    const _: fn(&Drawn) -> f32 = Drawn::opacity;
    const _: for<'a> fn(&'a Drawn) -> Option<Text<'a>> = Drawn::label;
    const _: for<'a> fn(&'a Drawn) -> &'a str = Drawn::tooltip;
    const _: fn(&Drawn) -> Option<Frame> = Drawn::frame;
    const _: fn(&Drawn) -> usize = Drawn::depth;
    const _: fn(&Drawn) -> Amount = Drawn::amount;
    const _: fn(Text) -> (&str, bool, Color) = |it| (it.text, it.is_bold, it.color);
    const _: fn(Text) -> [f64; 3] = |it| [it.x, it.y, it.size];
    const _: fn(Patch) -> ([f64; 4], Color, f32) =
        |it| ([it.x, it.y, it.width, it.height], it.fill, it.opacity);

    const _: fn(Color) -> [u8; 3] = Color::rgb;
    const _: fn(&str) -> Result<Color> = str::parse;
    const _: fn(&str) -> Result<Background> = str::parse;
    const _: fn(&str) -> Result<MinWidth> = str::parse;
    const _: &[Leaf] = &[Leaf::Usual, Leaf::None, Leaf::Type, Leaf::Thread];
    const _: &[MinWidth] = &[MinWidth::Pixels(1.0), MinWidth::Percent(1.0)];
    const _: &[Background] = {
        use Background::*;
        &[Plain, Transparent, Yellow, Blue, Green, Grey, Exact(Color::new(0, 0, 0))]
    };
    const _: &[Palette] = {
        use Palette::*;
        &[Kind, Plain(Tint::Hot), Chain, Java, Js, Perl, Python, Rust, Heat]
    };
    const _: &[Tint] = {
        use Tint::*;
        &[Hot, Mem, Io, Red, Green, Blue, Aqua, Yellow, Purple, Orange]
    };

    const _: () = {
        const fn shared<T: Debug + Send + Sync + UnwindSafe + RefUnwindSafe>() {}
        const fn sent<T: Debug + Send>() {}
        shared::<(Profile, ReadOptions, FlameGraph, Scene, Summary)>();
        sent::<Rendered>();
    };
}

const _: Grouping = Grouping::File;
const _: fn(FlameGraph, &str) -> Result<FlameGraph> = FlameGraph::own;
const _: fn(FlameGraph, bool) -> FlameGraph = FlameGraph::keep_label_starts;
const _: fn(flamesmith::FunctionSummary) -> [Option<&str>; 2] = |it| [it.file, it.package];

const _: fn(ReadOptions, bool) -> ReadOptions = ReadOptions::runs;
const _: fn(FlameGraph, flamesmith::Widths) -> FlameGraph = FlameGraph::widths;
const _: fn(FlameGraph, Option<&str>, f64) -> Result<FlameGraph> = FlameGraph::max_growth;
const _: fn(&flamesmith::Summary) -> Vec<flamesmith::Change> = flamesmith::Summary::changes;
const _: fn(&flamesmith::Summary, Option<&str>) -> Result<flamesmith::Growth> =
    flamesmith::Summary::growth;
const _: fn(&flamesmith::Summary) -> Result<Vec<String>> = flamesmith::Summary::breaches;
const _: fn(flamesmith::Growth) -> bool = |it| it.is_tested;
const _: Output = Output::Markdown;

mod figures {
    use flamesmith::{Palette, Patch, Rendered, Scene};

    use super::*;

    type Remark = fn(FlameGraph, &str, String) -> Result<FlameGraph>;

    const _: [Remark; 2] = [FlameGraph::mark, FlameGraph::callout];
    const _: Checked<FlameGraph> = FlameGraph::zoom;
    const _: Setter<FlameGraph, u32> = FlameGraph::max_height;
    const _: [Setter<FlameGraph, String>; 2] = [FlameGraph::caption, FlameGraph::legend_line];
    const _: Setter<FlameGraph, bool> = FlameGraph::strict;
    const _: fn(Rendered, PathBuf) -> Result<bool> = Rendered::is_current;
    const _: fn(&Scene) -> Option<Patch> = |scene| scene.leaders().next();
    const _: Palette = Palette::Grey;
    #[cfg(feature = "pdf")]
    const _: Output = Output::Pdf;
    #[cfg(any(feature = "pdf", feature = "png"))]
    const _: fn(FlameGraph, PathBuf) -> Result<FlameGraph> = FlameGraph::font_file;
}

const _: fn(ReadOptions, String, &str) -> Result<ReadOptions> = ReadOptions::label;
const _: Setter<ReadOptions, String> = ReadOptions::root_label;

const _: Output = Output::Tree;
const _: Setter<FlameGraph, NonZeroUsize> = FlameGraph::top;
const _: Setter<FlameGraph, flamesmith::Sort> = FlameGraph::sort;
const _: [flamesmith::Sort; 2] = [flamesmith::Sort::SelfWeight, flamesmith::Sort::Total];
const _: fn(FlameGraph, u16, u16) -> FlameGraph = FlameGraph::terminal_size;
const _: Setter<FlameGraph, bool> = FlameGraph::terminal_colors;
const _: Checked<FlameGraph> = FlameGraph::callers_of;
const _: fn(flamesmith::Color) -> u8 = flamesmith::Color::ansi256;

mod bars {
    use flamesmith::{
        Amount, Bar, BarId, Color, Frame, LegendEntry, Scene, Summary, ThreadSummary, Weight,
    };

    use super::*;

    const _: fn(&Scene) -> BarId = Scene::zoom;
    const _: fn(&Scene, BarId, u16) -> Vec<Bar> = Scene::bars;
    const _: fn(&Scene, BarId) -> Option<BarId> = Scene::caller_of;
    const _: fn(&mut Scene, Option<&str>) -> Result<()> = Scene::highlight;
    const _: fn(&Scene) -> Vec<BarId> = Scene::matches;
    const _: fn(&Scene) -> Option<String> = Scene::highlight_note;
    const _: fn(&Scene) -> &str = Scene::title;
    const _: fn(&Scene) -> Option<&str> = |scene| scene.notes().next();
    const _: fn(&Scene) -> Option<LegendEntry> = |scene| scene.legend().next();
    const _: fn(LegendEntry) -> [&str; 3] = |it| [it.heading, it.label, it.share];
    const _: fn(LegendEntry) -> Color = |it| it.color;
    const _: fn(&Scene) -> [Color; 3] = Scene::page_colors;
    const _: fn(&Bar) -> (BarId, u32, Range<u16>) = |bar| (bar.id(), bar.row(), bar.columns());
    const _: fn(&Bar) -> (Option<String>, String) = |bar| (bar.label(9_u16), bar.tooltip());
    const _: fn(&Bar) -> (bool, [Color; 2]) = |bar| (bar.holds(bar.id()), bar.colors());
    const _: fn(&Bar) -> Option<Frame> = |bar| bar.frame();
    const _: Setter<FlameGraph, BarId> = FlameGraph::zoom_to;
    const _: fn(&Summary) -> Vec<ThreadSummary> = Summary::threads;
    const _: fn(ThreadSummary) -> Option<String> = |it| it.name;
    const _: fn(ThreadSummary) -> (Option<i64>, Weight) = |it| (it.id, it.weight);
    const _: fn(&Summary, Amount) -> String = Summary::format_amount;
    const _: fn(&Summary, Weight) -> String = Summary::format_share;
}
