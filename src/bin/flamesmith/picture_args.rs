//! The flags that shape a picture. Most are flamegraph.pl's, with their meanings there.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use super::values::{
    ORDERS, Stroke, THEMES, annotation, count, one_of, pattern, positive, stroke, within,
};
use flamesmith::Order;
use flamesmith::limits::{FONT_SIZES, GLYPH_WIDTHS};
use flamesmith::{Amount, Background, Color, MinWidth, Palette, Pattern, Theme};

#[derive(Debug, clap::Args)]
pub struct PictureArgs {
    /// Draw every frame, and fold none of those that only lead to your own code
    #[arg(long)]
    pub all_frames: bool,
    /// Above your own code, draw only the first call into a library
    #[arg(long, conflicts_with = "all_frames", hide_short_help = true)]
    pub outline: bool,
    /// The order of callees: name, or weight for the heaviest first
    #[arg(long, value_name = "BY", value_parser = one_of(ORDERS), ignore_case = true, hide_possible_values = true, hide_short_help = true)]
    pub order: Option<Order>,
    /// Keep the order of time, with a lane per thread
    #[arg(long, conflicts_with = "baseline")]
    pub flamechart: bool,

    /// The heading
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, hide_short_help = true)]
    pub title: Option<String>,

    /// A second line under the heading
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, hide_short_help = true)]
    pub subtitle: Option<String>,

    /// Text to store in the file, and not to draw
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, hide_short_help = true)]
    pub notes: Option<String>,

    /// The picture's width [default: the window's, or 1200]
    #[arg(long, value_name = "PIXELS", hide_short_help = true)]
    pub width: Option<u32>,

    /// One frame's height [default: 16, or what --fontsize needs]
    #[arg(long, value_name = "PIXELS", hide_short_help = true)]
    pub height: Option<u32>,

    /// The narrowest frame to draw, in pixels or with % [default: 0.5]
    #[arg(long, value_name = "WIDTH", hide_short_help = true)]
    pub minwidth: Option<MinWidth>,

    /// The weight of the whole width, if that is more than the sum
    #[arg(long, value_name = "N", value_parser = positive, hide_short_help = true)]
    pub total: Option<Amount>,

    /// The name of the weights' unit
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, hide_short_help = true)]
    pub countname: Option<String>,

    /// A word before the name in the details, such as `Function:`
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, hide_short_help = true)]
    pub nametype: Option<String>,

    /// Give frames links, titles and attributes by their names
    #[arg(long, value_name = "FILE", hide_short_help = true)]
    pub nameattr: Option<PathBuf>,

    /// The font of labels [default: a monospace one]
    #[arg(long, value_name = "FAMILY", hide_short_help = true)]
    pub fonttype: Option<String>,

    /// The size of labels [default: 12, or what --height has room for]
    #[arg(long, value_name = "PIXELS", value_parser = within(FONT_SIZES), hide_short_help = true)]
    pub fontsize: Option<f64>,

    /// The mean width of a character, as a share of the font's size
    #[arg(long, value_name = "SHARE", value_parser = within(GLYPH_WIDTHS), hide_short_help = true)]
    pub fontwidth: Option<f64>,

    /// Draw downwards, as an icicle graph
    #[arg(long, hide_short_help = true)]
    pub inverted: bool,

    /// light, dark, or auto for the reader's preference
    #[arg(long, value_parser = one_of(THEMES), hide_possible_values = true, hide_short_help = true)]
    pub theme: Option<Theme>,

    /// The palette [default: kind]
    #[arg(short, long, value_name = "NAME", value_parser = one_of(Palette::NAMES), ignore_case = true, hide_short_help = true)]
    pub colors: Option<Palette>,

    /// Colour by width: the wider a function's widest frame, the redder
    #[arg(long, conflicts_with = "colors", hide_short_help = true)]
    pub colordiffusion: bool,

    /// Choose among the palette's colours by chance; the default palette is then hot
    #[arg(long, hide_short_help = true)]
    pub random: bool,

    /// Read and extend palette.map in the current folder, so that names keep their colours
    #[arg(long, hide_short_help = true)]
    pub cp: bool,

    /// The background: none (transparent), yellow, blue, green, grey or #rrggbb
    #[arg(long, value_name = "COLOR", hide_short_help = true)]
    pub bgcolors: Option<Background>,

    /// The colour of the text around the frames
    #[arg(long, value_name = "#rrggbb", hide_short_help = true)]
    pub uicolor: Option<Color>,

    /// The colour of the frames that a search matches
    #[arg(long, value_name = "#rrggbb", hide_short_help = true)]
    pub search_color: Option<Color>,

    /// The colour of the frames' edges, or none
    #[arg(long, value_name = "#rrggbb", value_parser = stroke, hide_short_help = true)]
    pub stroke_color: Option<Stroke>,

    /// Mark the frames that match a regular expression
    #[arg(long, value_name = "RE", value_parser = pattern, hide_short_help = true)]
    pub highlight: Vec<Pattern>,
    /// Give the matching frames a colour, and this text in the legend; may be repeated
    #[arg(long, value_name = "RE=TEXT", value_parser = annotation, hide_short_help = true)]
    pub mark: Vec<(String, String)>,
    /// Put a note beside the widest match; {share} and {value} are filled in; may be repeated
    #[arg(long, value_name = "RE=TEXT", value_parser = annotation, hide_short_help = true)]
    pub callout: Vec<(String, String)>,
    /// Draw the widest match at full width
    #[arg(long, value_name = "RE", value_parser = pattern, hide_short_help = true)]
    pub zoom: Option<Pattern>,
    /// Fold and cut the frames until the picture is no higher
    #[arg(long, value_name = "PIXELS", hide_short_help = true)]
    pub max_height: Option<u32>,
    /// Replace the line that gives the total; '' leaves it out
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, hide_short_help = true)]
    pub caption: Option<String>,
    /// Keep only these lines of the legend
    #[arg(long, value_name = "LINE", value_delimiter = ',', value_parser = ["self", "packages", "types", "change"], ignore_case = true, hide_short_help = true)]
    pub legend: Vec<String>,
    /// A TrueType or OpenType font for a PNG or a PDF
    #[cfg(any(feature = "pdf", feature = "png"))]
    #[arg(long, value_name = "FILE", hide_short_help = true)]
    pub font: Option<PathBuf>,

    /// Leave out the legend
    #[arg(long, hide_short_help = true)]
    pub no_legend: bool,

    /// Leave out the script and its data, for a document
    #[arg(long = "static", alias = "no-javascript", hide_short_help = true)]
    pub is_static: bool,

    /// Keep only the N heaviest frames [default: 100000 if interactive, 300000 in a static chart, else all]
    #[arg(long, value_name = "N", value_parser = count, hide_short_help = true)]
    pub max_nodes: Option<NonZeroUsize>,

    /// A PNG's pixels for each of the picture's, from 0.1 to 16
    #[cfg(feature = "png")]
    #[arg(long, value_name = "N", default_value_t = 1.0, hide_short_help = true)]
    pub scale: f32,
}
