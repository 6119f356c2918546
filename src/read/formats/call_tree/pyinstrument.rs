//! What `pyinstrument -r json` writes: a tree of calls, each with its elapsed seconds.

use super::nested::{self, Members, Nested};
use super::scaled;
use crate::error::Result;
use crate::model::{Decimal, FrameKind, Metric, Unit};
use crate::read::ReadOptions;
use crate::read::build::Builder;
use crate::read::build::site::Site;
use crate::read::input::json::{self, Parser, Scalar, Scanned, Text};
use crate::read::input::source::Source;

/// Its times have six decimals.
const ROUNDING_NANOSECONDS: u128 = 1_000;

pub fn sniff(head: &[u8]) -> bool {
    json::has_any(head, &["root_frame"])
}

#[derive(Default)]
struct Call {
    function: Option<Text>,
    class: Option<Text>,
    file: Option<Text>,
    line: Scalar,
    seconds: Option<Decimal>,
}

impl Members for Call {
    fn member(&mut self, parser: &mut Parser, key: &str) -> Scanned<()> {
        match key {
            "function" => self.function = parser.value()?,
            "class_name" => self.class = parser.value()?,
            "file_path" => self.file = parser.value()?,
            "line_no" => self.line = parser.value()?,
            "time" => self.seconds = nested::amount(parser)?,
            _ => parser.scanner.skip_value()?,
        }
        Ok(())
    }
}

pub fn read(source: Source, options: &ReadOptions) -> Result<Builder> {
    let (mut builder, mut tree) = (options.builder(), Nested::<Call>::default());
    let parse = |parser: &mut Parser| {
        parser.members(|parser, key| match key {
            "root_frame" => tree.parse_root(parser),
            _ => parser.scanner.skip_value(),
        })
    };
    json::parse_nested(Parser::with_jobs(source, 1), parse, "a profile of pyinstrument's")?;
    let metric = Metric::new("wall", Unit::Nanoseconds);
    tree.add_to(&mut builder, metric, (0, ROUNDING_NANOSECONDS), |builder, call, _| {
        let (tables, line) = (&mut builder.tables, call.line.line());
        let file = Some(Text::or_empty(&call.file)).filter(|&file| file != "<built-in>");
        let site = Site { file: file.unwrap_or(""), line, start: Some((line, 0)), module: "" };
        let frame = match (Text::or_empty(&call.function), Text::or_empty(&call.class)) {
            ("[self]" | "[root]", _) => None,
            (name @ ("[await]" | "[out-of-context]"), _) => {
                Some(tables.function(name, FrameKind::OffCpu).into())
            }
            (name, "") => Some(site.frame(tables, name, FrameKind::Script)),
            (name, class) => {
                Some(site.frame(tables, &format!("{class}.{name}"), FrameKind::Script))
            }
        };
        (frame, call.seconds.map(|it| scaled(it, 9).map_or(u128::MAX, |it| it.digits)))
    })?;
    Ok(builder)
}
