//! Reports that are a call tree: nested in JSON, or printed as a table with a row for each call, under
//! that of its caller.

pub mod d3;
pub mod ghc;
mod nested;
pub mod pyinstrument;
mod sheet;
pub mod visual_studio;
pub mod vtune;

use crate::model::{ContextId, Decimal, Frame, FrameKind, StackId};
use crate::read::build::Builder;
use crate::read::input::skipped::Skipped;

/// A profile that is filled row by row.
struct Outline {
    builder: Builder,
    context: ContextId,
    /// The depth and the stack of the last row and of its callers.
    open: Vec<(usize, StackId)>,
    skipped: Skipped,
}

impl Outline {
    fn new(builder: Builder) -> Self {
        Self { builder, context: ContextId::NONE, open: Vec::new(), skipped: Skipped::default() }
    }

    /// Ends the calls at this depth and below. If the row there is then skipped, its callees are
    /// not taken for those of the row before it.
    fn close(&mut self, depth: usize) {
        while self.open.pop_if(|(open, _)| *open >= depth).is_some() {}
    }

    /// Adds the row on this line, which has an amount for each of the profile's metrics.
    fn add(&mut self, line: u64, depth: usize, frame: Frame, amounts: &[Decimal]) {
        self.close(depth);
        let mut caller = self.open.last().map_or(StackId::EMPTY, |&(_, stack)| stack);
        if self.open.last().is_some_and(|&(above, _)| above + 1 < depth) {
            self.skipped.line(line, 0, || "the row of this call's caller is missing".to_owned());
            let unknown = self.builder.tables.function("[unknown]", FrameKind::Unknown);
            caller = self.builder.tables.stacks.call(caller, unknown.into());
            self.open.push((depth - 1, caller));
        }
        let stack = self.builder.tables.stacks.call(caller, frame);
        self.open.push((depth, stack));
        for (metric, &amount) in
            self.builder.tables.metrics.iter_mut().zip(amounts).filter(|(_, a)| a.digits > 0)
        {
            let samples = if metric.unit.name() == "samples" { amount.to_f64() as u64 } else { 0 };
            metric.add(stack, self.context, amount, samples);
        }
    }

    fn finish(mut self) -> Builder {
        self.builder.warnings.extend(self.skipped.into_warning());
        self.builder
    }
}

/// `number` times `10^exponent`, to the nearest whole one.
fn scaled(number: Decimal, exponent: u32) -> Option<Decimal> {
    let (digits, one) =
        (number.digits.checked_mul(10_u128.pow(exponent))?, 10_u128.pow(number.scale.into()));
    Some(Decimal { digits: digits.checked_add(one / 2)? / one, scale: 0 })
}
