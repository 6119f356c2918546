//! What can be made of a profile.

use std::path::Path;

/// The form in which a profile is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Output {
    /// The picture, with or without its viewer.
    Svg,
    /// The picture as pixels.
    #[cfg(feature = "png")]
    Png,
    /// A report in one file: overview, functions, flame graphs, source and calls.
    Html,
    /// Folded stacks.
    Folded,
    /// The table of functions, for a terminal.
    Table,
    /// The tables and the tree, for scripts.
    Json,
    /// pprof's format, gzipped, with every metric.
    Pprof,
}

impl Output {
    /// Each one's name and its extensions, of which the first is the usual one.
    pub(crate) const ALL: &[(Self, &str, &[&str])] = &[
        (Self::Svg, "svg", &["svg"]),
        #[cfg(feature = "png")]
        (Self::Png, "png", &["png"]),
        (Self::Html, "html", &["html", "htm"]),
        (Self::Folded, "folded", &["folded", "collapsed"]),
        (Self::Table, "table", &["table"]),
        (Self::Json, "json", &["json"]),
        (Self::Pprof, "pprof", &["pb.gz", "pprof"]),
    ];

    /// The output that a file of this name holds.
    pub(crate) fn of_path(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy().to_ascii_lowercase();
        let fits =
            |extension: &&str| name.strip_suffix(extension).is_some_and(|stem| stem.ends_with('.'));
        Self::ALL
            .iter()
            .find(|(.., extensions)| extensions.iter().any(fits))
            .map(|&(output, ..)| output)
    }

    pub(crate) fn extension(self) -> &'static str {
        Self::ALL
            .iter()
            .find(|(output, ..)| *output == self)
            .map_or("", |(.., extensions)| extensions[0])
    }

    /// Whether it is of any use on a terminal.
    pub(crate) fn is_text(self) -> bool {
        matches!(self, Self::Folded | Self::Table | Self::Json)
    }

    pub(crate) fn has_all_metrics(self) -> bool {
        matches!(self, Self::Html | Self::Pprof)
    }

    pub(crate) fn can_be_chart(self) -> bool {
        matches!(self.extension(), "svg" | "png" | "html")
    }

    /// Whether it has a table of functions.
    pub(crate) fn has_table(self) -> bool {
        matches!(self, Self::Html | Self::Table | Self::Json)
    }
}
