//! The SVG of flamegraph.pl and of inferno, and so of py-spy and cargo-flamegraph. Each frame is a
//! `<title>` and the `<rect>` after it.

use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use super::{Drawn, nest};
use crate::error::{Error, Position, Result, Warning};
use crate::model::Unit;
use crate::read::ReadOptions;
use crate::read::build::{Builder, folded_frame};
use crate::read::formats::picture;
use crate::read::input::JOINED;
use crate::read::input::skipped::excerpt;
use crate::read::input::source::Source;
use crate::read::input::text::{decoded, xml_start};

const MARKS: [&str; 3] =
    ["Flame graph stack visualization", r#"class="func_g""#, r#" id="frames""#];

pub fn sniff(head: &[u8]) -> bool {
    let has_mark =
        |xml| MARKS.iter().any(|mark| memchr::memmem::find(xml, mark.as_bytes()).is_some());
    xml_start(head).is_some_and(has_mark) && !picture::sniff(head) && !super::html::sniff(head)
}

pub fn read(source: Source, options: &ReadOptions) -> Result<Builder> {
    let (bytes, mut builder) = (source.read_whole()?, options.builder());
    let text = decoded(&bytes);
    let mut reader = quick_xml::Reader::from_str(&text);
    let (mut frames, mut tops, mut title) = (Vec::new(), Vec::new(), None);
    let (mut unit, mut is_comparison, mut depth) = (Unit::Unstated, false, 0);
    loop {
        let position = Position::Byte(reader.buffer_position());
        let invalid = |cause: &dyn std::fmt::Display| {
            Error::malformed(position, format!("this is no flame graph: {cause}"))
        };
        match reader.read_event().map_err(|cause| invalid(&cause))? {
            Event::Start(tag) if tag.name().as_ref() == "title" => {
                let span = reader.read_to_end(tag.name()).map_err(|cause| invalid(&cause))?;
                let raw = &text[span.start as usize..span.end as usize];
                // One that is not inside a group is the whole picture's.
                title = (depth > 1).then(|| unescape(raw).unwrap_or(raw.into()));
            }
            Event::Start(tag) | Event::Empty(tag)
                if tag.name().as_ref() == "rect" && title.is_some() =>
            {
                let title = title.take().unwrap_or_default();
                let mistake = || {
                    invalid(&format_args!("{} lacks a count or a place", excerpt(title.as_bytes())))
                };
                let ((name, total, things), [left, top, width]) =
                    describe(&title).zip(place(&tag)).ok_or_else(mistake)?;
                unit = if things == "samples" {
                    Unit::Unstated
                } else if things == "bytes" {
                    Unit::Bytes
                } else {
                    Unit::count(things)
                };
                is_comparison |=
                    title.rsplit(" (").next().is_some_and(|figures| figures.contains("%; "));
                let frame = folded_frame::function(&mut builder.tables, name).into();
                frames.push(Drawn { level: 0, left, width, total, frame });
                tops.push((top, title.ends_with(", 100%)")));
                builder.tables.check_size()?;
            }
            Event::Start(_) if depth == 0 && !frames.is_empty() => {
                let error = Error::malformed(position, "another flame graph starts here");
                return Err(error.with_hint(JOINED));
            }
            Event::Start(_) => depth += 1,
            Event::End(tag) if tag.name().as_ref() != "rect" => (depth, title) = (depth - 1, None),
            Event::Eof if depth > 0 => return Err(invalid(&"the file is cut short")),
            Event::Eof => break,
            _ => {}
        }
    }
    // Only the root has a share with no decimals. An icicle has it at the top.
    let root = tops.iter().find(|(_, is_root)| *is_root).map(|&(top, _)| top);
    let root = root.or(tops.iter().map(|&(top, _)| top).reduce(f64::max)).unwrap_or(0.0);
    let distances = Vec::from_iter(tops.iter().map(|(top, _)| (top - root).abs().round() as u64));
    let rows = Vec::from_iter(std::collections::BTreeSet::from_iter(&distances));
    for (drawn, distance) in frames.iter_mut().zip(&distances) {
        drawn.level = rows.partition_point(|&row| row < distance);
    }
    if is_comparison {
        builder
            .warnings
            .push(Warning::advice("this is a comparison, of which only the widths are read"));
    }
    nest(builder, frames, unit)
}

/// The name, the count and its unit in `parse (1,234 samples, 12.34%)`.
fn describe(title: &str) -> Option<(&str, u64, &str)> {
    let (name, figures) = title.trim().strip_suffix("%)")?.rsplit_once(" (")?;
    let (count, things) = figures.split_once(", ")?.0.split_once(' ')?;
    Some((name, count.replace(',', "").parse().ok()?, things))
}

/// The left edge, the top and the width. inferno also has those across as exact counts.
fn place(rectangle: &BytesStart) -> Option<[f64; 3]> {
    let length = |name: &str| {
        let value = rectangle.try_get_attribute(name).ok()??.value;
        value.trim_end_matches('%').parse().ok().filter(|it: &f64| it.is_finite())
    };
    Some([length("fg:x").or(length("x"))?, length("y")?, length("fg:w").or(length("width"))?])
}
