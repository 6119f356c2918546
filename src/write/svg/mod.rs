//! An SVG: a picture that is complete without a script, and the viewer that takes over from it.
//!
//! It has no ids of its own, and no style rule that reaches outside it, so that any number can share a page.

mod frames;
mod paint;

use std::io::{self, Write};
use std::sync::Arc;

use quick_xml::escape::partial_escape;
use svg::Document;
use svg::node::element::{Description, Element, Group, Rectangle, Title};
use svg::node::{self, Node};

use self::frames::Frames;
use self::paint::{AUTO_CLASS, AUTO_STYLE, Painter};
use super::viewer;
use crate::codec::picture::{DATA_CLASS, PICTURE_CLASS};
use crate::color::{Background, Theme};
use crate::layout::{Emphasis, FONT_FAMILY, Line, SWATCH_SIZE, Scene, Stroke};
use crate::parallel;

/// Whether a picture carries the viewer and its data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interactivity {
    Interactive,
    Static,
}

pub fn write(scene: Scene, interactivity: Interactivity, out: &mut dyn Write) -> io::Result<()> {
    const END: &str = "</svg>";
    let scene = Arc::new(scene);
    if interactivity == Interactivity::Static {
        return writeln!(out, "{}", document(scene));
    }
    // The frames stream out while the data is packed, so the document is closed by hand.
    let draw = || {
        let frame = surroundings(&scene).to_string();
        writeln!(
            out,
            "{}{}",
            frame.strip_suffix(END).unwrap_or(&frame),
            picture(&scene, interactivity)
        )?;
        io::Result::Ok(viewer::picture_script())
    };
    let pack = || partial_escape(viewer::data(&scene).to_json()).into_owned();
    let (script, data) = parallel::join(scene.tree.nodes.len(), draw, pack);
    let script = script?;
    writeln!(out, r#"<metadata class="{DATA_CLASS}">{data}</metadata>"#)?;
    writeln!(out, "<script>{}</script>\n{END}", partial_escape(script))
}

/// The picture with no script.
pub(super) fn document(scene: Arc<Scene>) -> Document {
    surroundings(&scene).add(picture(&scene, Interactivity::Static))
}

/// The root element, and what it says of the picture.
fn surroundings(scene: &Scene) -> Document {
    let title = if scene.title.is_empty() { "Flame graph" } else { &scene.title };
    let mut document = Document::new()
        .set("width", scene.width())
        .set("height", scene.height())
        .set("viewBox", (0, 0, scene.width(), scene.height()))
        .set("role", "img")
        .set("aria-label", title)
        .add(Title::new(title))
        .add(Description::new().add(node::Text::new(description(scene))));
    if scene.style.theme() == Theme::Auto {
        document = document.set("class", AUTO_CLASS).add(element("style", AUTO_STYLE));
    }
    if !scene.style.remarks.is_empty() {
        let mut remarks = element("metadata", &scene.style.remarks);
        remarks.assign("class", "flamesmith-notes");
        document = document.add(remarks);
    }
    document
}

/// An element that holds only text, which is escaped.
fn element(name: &str, text: impl Into<String>) -> Element {
    let mut element = Element::new(name);
    element.append(node::Text::new(text));
    element
}

/// What a screen reader says of the picture.
pub(super) fn description(scene: &Scene) -> String {
    let mut text = match &scene.style.caption {
        Some(caption) => format!("A flame graph. {caption}"),
        None => format!("A flame graph of {}.", scene.notes.join("; ")),
    };
    if !scene.verdict.is_empty() {
        text += &format!(" Changes: {}.", scene.verdict);
    }
    if !scene.style.subtitle.is_empty() {
        text = format!("{}. {text}", scene.style.subtitle.trim_end_matches('.'));
    }
    for section in &scene.legend {
        let entries: Vec<_> = section
            .entries
            .iter()
            .map(|entry| format!("{} {}", entry.label, entry.share).trim_end().to_owned())
            .collect();
        text += &format!(
            " {}: {}.",
            if section.heading.is_empty() { "Marked" } else { section.heading },
            entries.join(", ")
        );
    }
    for (node, note) in &scene.callouts {
        let name = scene.tree.full_name_of(scene.tree.frame_at(*node));
        text += &format!(" Note on {name}: {}.", note.trim_end_matches('.'));
    }
    text
}

fn picture(scene: &Arc<Scene>, interactivity: Interactivity) -> Group {
    let painter = Painter::new(&scene.style);
    let mut group = Group::new().set("class", PICTURE_CLASS).set("font-family", FONT_FAMILY);
    if scene.style.background != Background::Transparent {
        let page = Rectangle::new().set("width", "100%").set("height", "100%");
        group.append(painter.page(|page| page.background).apply(page));
    }
    scene.header.texts.iter().for_each(|text| group.append(line(&painter, text)));
    for swatch in &scene.header.swatches {
        let square = Rectangle::new().set("x", frames::pixels(swatch.x)).set("y", swatch.y);
        let square = square.set("width", SWATCH_SIZE).set("height", SWATCH_SIZE).set("rx", 2);
        group.append(painter.fill(swatch.shade).apply(square));
    }
    scene.rules().for_each(|rule| group.append(stroke(&painter, &rule)));
    let mut frames = Group::new()
        .set("class", "flamesmith-frames")
        .set("font-size", scene.style.font_size().unwrap_or(0.0));
    if let Some(family) = &scene.style.font_family {
        frames.assign("font-family", family.as_str());
    }
    group.append(frames.add(Frames(Arc::clone(scene), interactivity)));
    scene.overlay.strokes.iter().for_each(|it| group.append(stroke(&painter, it)));
    scene.overlay.texts.iter().for_each(|text| group.append(line(&painter, text)));
    group
}

fn line(painter: &Painter, text: &Line) -> Element {
    let mut line = element("text", &text.text);
    line.assign("x", frames::pixels(text.x));
    line.assign("y", text.y);
    line.assign("font-size", text.size);
    if text.emphasis == Emphasis::Title {
        line.assign("font-weight", "bold");
    }
    painter.ink(text.emphasis).apply(line)
}

fn stroke(painter: &Painter, stroke: &Stroke) -> Rectangle {
    let lengths =
        [("x", stroke.x), ("y", stroke.y), ("width", stroke.width), ("height", stroke.height)];
    let mut shape = lengths
        .into_iter()
        .fold(Rectangle::new(), |shape, (name, length)| shape.set(name, frames::pixels(length)));
    if stroke.opacity < 1.0 {
        shape.assign("fill-opacity", stroke.opacity);
    }
    painter.ink(stroke.emphasis).apply(shape)
}
