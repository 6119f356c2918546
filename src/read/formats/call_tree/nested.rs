//! Trees in JSON in which each call has its total, and its callees as `children`.

use crate::error::{Result, Warning};
use crate::limits::MAX_ROWS;
use crate::model::{ContextId, Decimal, Frame, Metric, Weight, too_many};
use crate::read::build::{Builder, parents};
use crate::read::input::json::{self, Failure, Parser, Scanned};

/// The members of one call.
pub trait Members: Default {
    /// Has to parse or skip the value of any key but `children`.
    fn member(&mut self, parser: &mut Parser, key: &str) -> Scanned<()>;
}

/// The calls, each after its caller, whose index it has.
#[derive(Default)]
pub struct Nested<T>(Vec<(Option<u32>, T)>);

impl<T: Members> Nested<T> {
    pub fn parse_root(&mut self, parser: &mut Parser) -> Scanned<()> {
        self.parse(parser, None, 0)
    }

    fn parse(&mut self, parser: &mut Parser, caller: Option<u32>, depth: usize) -> Scanned<()> {
        json::check_depth::<Failure>(depth)?;
        if parser.scanner.peek()? == b'n' {
            return parser.value();
        } else if self.0.len() >= MAX_ROWS {
            return Err(too_many(MAX_ROWS, "distinct stacks").into());
        }
        let index = self.0.len();
        self.0.push((caller, T::default()));
        parser.members(|parser, key| match key {
            "children" if parser.scanner.peek()? == b'[' => parser.elements(
                self,
                |_, _| Ok(()),
                |parser, tree| tree.parse(parser, Some(index as u32), depth + 1),
            ),
            _ => self.0[index].1.member(parser, key),
        })
    }

    /// Gives each call what its callees leave of its total, which is their sum if it has none.
    /// `rounding` is how much each total may be off, in the steps of the totals.
    pub fn add_to(
        self,
        builder: &mut Builder,
        mut metric: Metric,
        (scale, rounding): (u8, Weight),
        mut describe: impl FnMut(&mut Builder, &T, bool) -> (Option<Frame>, Option<Weight>),
    ) -> Result<()> {
        let (nodes, totals): (Vec<_>, Vec<_>) = (self.0.iter())
            .map(|(parent, call)| {
                let (frame, total) = describe(builder, call, parent.is_none());
                (parents::Node { parent: *parent, frame }, total)
            })
            .unzip();
        let stacks = parents::resolve(&mut builder.tables.stacks, &nodes)?;
        // For each call, the sum of its callees' totals and their number.
        let (mut callees, mut is_consistent) = (vec![(0, 0); nodes.len()], true);
        for (index, node) in nodes.iter().enumerate().rev() {
            let (called, count): (Weight, Weight) = callees[index];
            let total = totals[index].unwrap_or(called);
            is_consistent &= total.saturating_add((count + 1) * rounding) >= called;
            if total > called {
                let amount = Decimal { digits: total - called, scale };
                metric.add(stacks[index], ContextId::NONE, amount, 0);
            }
            if let Some(parent) = node.parent {
                let (sum, count) = &mut callees[parent as usize];
                (*sum, *count) = (sum.saturating_add(total.max(called)), *count + 1);
            }
        }
        if !is_consistent {
            let message = "some calls are lighter than their callees, and get the callees' sum";
            builder.warnings.push(Warning::advice(message).with_hint("a value has to be a total"));
        }
        builder.tables.add_metric(metric);
        Ok(())
    }

    pub fn calls(&self) -> impl Iterator<Item = &T> {
        self.0.iter().map(|(_, call)| call)
    }
}

/// A number of 0 or more, or `null`.
pub fn amount(parser: &mut Parser) -> Scanned<Option<Decimal>> {
    let refuse = || Failure::invalid("a weight is not a number of 0 or more");
    parser.value::<Option<f64>>()?.map(|it| json::decimal(it).ok_or_else(refuse)).transpose()
}
