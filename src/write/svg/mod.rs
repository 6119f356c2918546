//! An SVG: a picture that is complete without a script, and the viewer that takes over from it.
//!
//! It has no ids of its own, and no style rule that reaches outside it, so that any number can share a page.

mod frames;

use std::io::{self, Write};
use std::sync::Arc;

use quick_xml::escape::partial_escape;
use svg::Document;
use svg::node::element::{Description, Element, Group, Rectangle, Title};
use svg::node::{self, Node};

use self::frames::{Frames, pixels};
use super::viewer;
use crate::codec::picture::{DATA_CLASS, PICTURE_CLASS};
use crate::color::Color;
use crate::label::{FONT_FAMILY, LabeledTree};
use crate::layout::{DrawList, Patch, Text};
use crate::parallel;

/// With the `auto` theme, each element holds its light colour as a plain fill, which is all that
/// simple renderers see, and its dark one as a variable that this rule applies.
const AUTO_STYLE: &str = "@media screen and (prefers-color-scheme:dark){.flamesmith-auto .flamesmith-picture [style]{fill:var(--dark)}}";
const AUTO_CLASS: &str = "flamesmith-auto";

/// The picture with no script.
pub fn document(list: DrawList) -> Document {
    surroundings(&list).add(picture(Arc::new(list), false))
}

pub fn write_with_viewer(
    list: DrawList,
    labeled: &LabeledTree,
    packed: &viewer::PackedTree,
    out: &mut dyn Write,
) -> io::Result<()> {
    const END: &str = "</svg>";
    // The frames stream out while the data is packed, so the document is closed by hand.
    let draw = || {
        let start = surroundings(&list).to_string();
        writeln!(
            out,
            "{}{}",
            start.strip_suffix(END).unwrap_or(&start),
            picture(Arc::new(list), true)
        )?;
        io::Result::Ok(viewer::picture_script())
    };
    let pack = || partial_escape(viewer::data_with(labeled, packed.clone()).to_json()).into_owned();
    let (script, data) = parallel::join(labeled.tree.nodes.len(), draw, pack);
    let script = script?;
    writeln!(out, r#"<metadata class="{DATA_CLASS}">{data}</metadata>"#)?;
    writeln!(out, "<script>{}</script>\n{END}", partial_escape(script))
}

/// The root element, and what it says of the picture.
fn surroundings(list: &DrawList) -> Document {
    let title = if list.title.is_empty() { "Flame graph" } else { &list.title };
    let mut document = Document::new()
        .set("width", list.width)
        .set("height", list.height)
        .set("viewBox", (0, 0, list.width, list.height))
        .set("role", "img")
        .set("aria-label", title)
        .add(Title::new(title))
        .add(Description::new().add(node::Text::new(&list.description)));
    if list.page.in_dark.is_some() {
        document = document.set("class", AUTO_CLASS).add(element("style", AUTO_STYLE));
    }
    if !list.metadata.is_empty() {
        let mut notes = element("metadata", &list.metadata);
        notes.assign("class", "flamesmith-notes");
        document = document.add(notes);
    }
    document
}

/// An element that holds only text, which is escaped.
fn element(name: &str, text: impl Into<String>) -> Element {
    let mut element = Element::new(name);
    element.append(node::Text::new(text));
    element
}

fn picture(list: Arc<DrawList>, joins_slivers: bool) -> Group {
    let mut group = Group::new().set("class", PICTURE_CLASS).set("font-family", FONT_FAMILY);
    if let Some(paint) = list.background {
        let page = Rectangle::new().set("width", "100%").set("height", "100%");
        group.append(filled(page, paint.color, paint.in_dark));
    }
    list.texts.iter().for_each(|it| group.append(text(it)));
    list.patches.iter().for_each(|it| group.append(patch(it)));
    let mut frames =
        Group::new().set("class", "flamesmith-frames").set("font-size", list.label_font.size);
    if let Some(family) = &list.label_font.family {
        frames.assign("font-family", family.as_str());
    }
    group.append(frames.add(Frames { list: Arc::clone(&list), joins_slivers }));
    list.leaders.iter().for_each(|it| group.append(patch(it)));
    list.notes.iter().for_each(|it| group.append(text(it)));
    group
}

fn text(text: &Text) -> Element {
    let mut line = element("text", &text.text);
    line.assign("x", pixels(text.x));
    line.assign("y", text.y);
    line.assign("font-size", text.size);
    if text.is_bold {
        line.assign("font-weight", "bold");
    }
    filled(line, text.color, text.in_dark)
}

fn patch(patch: &Patch) -> Rectangle {
    let mut shape = Rectangle::new();
    for (name, length) in
        [("x", patch.x), ("y", patch.y), ("width", patch.width), ("height", patch.height)]
    {
        shape.assign(name, pixels(length));
    }
    if patch.radius > 0.0 {
        shape.assign("rx", patch.radius);
    }
    if patch.opacity < 1.0 {
        shape.assign("fill-opacity", patch.opacity);
    }
    filled(shape, patch.fill, patch.in_dark)
}

fn filled<N: Node>(mut node: N, color: Color, in_dark: Option<Color>) -> N {
    node.assign("fill", color.to_string());
    if let Some(dark) = in_dark {
        node.assign("style", format!("--dark:{dark}"));
    }
    node
}
