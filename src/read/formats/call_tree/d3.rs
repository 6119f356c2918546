//! The tree of `name`, `value` and `children` that d3-flame-graph draws, and many tools write for it.

use super::nested::{self, Members, Nested};
use super::scaled;
use crate::error::Result;
use crate::model::{Decimal, Metric, Unit};
use crate::read::ReadOptions;
use crate::read::build::{Builder, folded_frame};
use crate::read::input::json::{self, Parser, Scanned, Text};
use crate::read::input::source::Source;

/// A root with one of these names stands for the whole profile.
const ROOTS: [&str; 4] = ["", "root", "all", "total"];

pub fn sniff(head: &[u8]) -> bool {
    // With keys in the order of the alphabet, the first name is that of the innermost call.
    let has = |key: &str| memchr::memmem::find(head, format!("\"{key}\"").as_bytes()).is_some();
    json::has_any(head, &["children"]) && has("name") && has("value")
}

#[derive(Default)]
struct Call {
    name: Option<Text>,
    value: Option<Decimal>,
}

impl Members for Call {
    fn member(&mut self, parser: &mut Parser, key: &str) -> Scanned<()> {
        match key {
            "name" => self.name = parser.value()?,
            "value" => self.value = nested::amount(parser)?,
            _ => parser.scanner.skip_value()?,
        }
        Ok(())
    }
}

pub fn read(source: Source, options: &ReadOptions) -> Result<Builder> {
    let (mut builder, mut tree) = (options.builder(), Nested::<Call>::default());
    let parser = Parser::with_jobs(source, 1);
    json::parse_nested(parser, |parser| tree.parse_root(parser), "a tree for d3-flame-graph")?;
    let scale = tree.calls().filter_map(|call| Some(call.value?.scale)).max().unwrap_or(0).min(9);
    let (metric, rounding) = (Metric::new("samples", Unit::Unstated), scale.min(1).into());
    tree.add_to(&mut builder, metric, (scale, rounding), |builder, call, is_root| {
        let name = Text::or_empty(&call.name);
        let is_call = !is_root || !ROOTS.contains(&name);
        let frame = is_call.then(|| folded_frame::function(&mut builder.tables, name).into());
        let total = call.value.filter(|value| is_call || value.digits > 0);
        (frame, total.map(|value| scaled(value, scale.into()).map_or(u128::MAX, |it| it.digits)))
    })?;
    Ok(builder)
}
