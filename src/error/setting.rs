//! The options that messages mention. A front end has its own names for them.

use std::fmt;

macro_rules! settings {
    ($($variant:ident = $name:literal,)*) => {
        /// An option that an [`Error`](super::Error) or a [`Warning`](super::Warning) mentions. It
        /// displays as its name in this library.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Setting {
            $(#[doc = concat!("`", $name, "`")] $variant,)*
        }

        impl Setting {
            /// Every one, so that a front end can test that it has a name for each.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];
        }

        impl fmt::Display for Setting {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(match self {
                    $(Self::$variant => concat!("`", $name, "`"),)*
                })
            }
        }
    };
}

settings! {
    Base = "Start::InnermostNamed",
    Baseline = "read_comparison",
    Callout = "callout",
    Caption = "caption",
    Class = "class",
    CollapseRecursion = "collapse_recursion",
    Depth = "depth",
    Factor = "factor",
    Focus = "focus",
    Font = "read_font",
    Format = "format",
    FrameHeight = "frame_height",
    From = "Start::Outermost",
    Grouping = "grouping",
    Hide = "hide",
    Highlight = "highlight",
    Ignore = "ignore",
    Info = "Profile::info",
    Kallsyms = "kallsyms",
    Label = "label",
    Mark = "mark",
    MaxGrowth = "max_growth",
    MaxHeight = "max_height",
    MaxNodes = "max_nodes",
    Metric = "metric",
    MinWidth = "min_width",
    NoLegend = "legend = false",
    Normalize = "normalize",
    Object = "object",
    Output = "Output",
    Own = "own",
    Process = "processes",
    ProguardMapping = "read_proguard_mapping",
    Rename = "renames",
    Reverse = "is_reversed",
    Root = "root",
    Runs = "runs",
    Scale = "scale",
    SideBySide = "Widths::SideBySide",
    Sort = "sort",
    SourceFolders = "source_folders",
    SourceMaps = "source_maps",
    State = "state",
    Symfs = "symfs",
    Thread = "threads",
    Time = "time",
    Title = "title",
    Top = "top",
    Total = "total",
    Zoom = "zoom",
}
