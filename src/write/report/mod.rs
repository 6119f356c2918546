//! The HTML report: one file with its data, its script and the viewer, which asks for nothing else.

mod buckets;
mod calls;
mod code;
mod contents;
mod data;
mod rows;

use std::io::{self, Write};

pub use code::Code;
pub use contents::{Contents, ReportOptions};

use self::data::Data;
use super::{script, viewer};

/// The report's modules, each after those that it imports.
pub const MODULES: [&str; 26] = [
    include_str!("../../web/report/route.js"),
    include_str!("../../web/report/model.js"),
    include_str!("../../web/report/stretch.js"),
    include_str!("../../web/report/tally.js"),
    include_str!("../../web/report/find.js"),
    include_str!("../../web/report/trace.js"),
    include_str!("../../web/report/object.js"),
    include_str!("../../web/report/scope.js"),
    include_str!("../../web/report/widgets.js"),
    include_str!("../../web/report/table.js"),
    include_str!("../../web/report/plot.js"),
    include_str!("../../web/report/save.js"),
    include_str!("../../web/report/strip.js"),
    include_str!("../../web/report/header.js"),
    include_str!("../../web/report/views/changes.js"),
    include_str!("../../web/report/views/overview.js"),
    include_str!("../../web/report/views/functions.js"),
    include_str!("../../web/report/views/graphs.js"),
    include_str!("../../web/report/views/code.js"),
    include_str!("../../web/report/views/calls.js"),
    include_str!("../../web/report/views/timings.js"),
    include_str!("../../web/report/views/fields.js"),
    include_str!("../../web/report/views/heat.js"),
    include_str!("../../web/report/views/function.js"),
    include_str!("../../web/report/place.js"),
    include_str!("../../web/report/report.js"),
];

/// Even if a name did get past the script, the browser would let it load nothing.
const POLICY: &str =
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:";

pub fn write(contents: &Contents, out: &mut dyn Write) -> io::Result<()> {
    let title = svg::node::Text::new(&contents.labeled.title);
    let style = [
        viewer::WIDGET_STYLE,
        include_str!("../../web/report/report.css"),
        include_str!("../../web/report/views/views.css"),
    ];
    let style = script::css(&style.concat());
    write!(
        out,
        "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n\
         <title>{title}</title>\n<link rel=\"icon\" href=\"data:,\">\n<style>{style}</style>\n\
         <body>\n<noscript>This report needs JavaScript.</noscript>\n"
    )?;
    write_data("report-data", &serde_json::to_string(&Data::of(contents))?, out)?;
    // It is parsed only if someone looks at it.
    if let Some(chart) = &contents.chart {
        write_data("chart-data", &viewer::data(chart).to_json(), out)?;
    }
    let modules = viewer::MODULES.into_iter().chain(MODULES);
    let script = script::join(modules, &format!("openReport({});", viewer::style_literal()));
    writeln!(out, "<script>{script}</script>\n</html>")
}

/// Without a `<`, nothing in it can end its element.
fn write_data(id: &str, json: &str, out: &mut dyn Write) -> io::Result<()> {
    let json = json.replace('<', "\\u003c");
    writeln!(out, "<script type=\"application/json\" id=\"{id}\">{json}</script>")
}
