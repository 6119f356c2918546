//! The pictures of other tools. Their rectangles are read as data, and no script in them is run.

pub mod html;
pub mod svg;

use crate::error::{Error, ErrorKind, Result, Warning};
use crate::model::{ContextId, Decimal, Frame, Metric, StackId, Unit};
use crate::read::build::Builder;

/// A frame of a picture.
struct Drawn {
    /// Its row, counted from the root's.
    level: usize,
    left: f64,
    width: f64,
    total: u64,
    frame: Frame,
}

/// Gives each frame what the frames on top of it leave of its total. The root stands for no call.
fn nest(mut builder: Builder, mut frames: Vec<Drawn>, unit: Unit) -> Result<Builder> {
    let damaged = || Error::new(ErrorKind::Malformed, "its frames do not stand on one another");
    frames.sort_by(|a, b| {
        a.level.cmp(&b.level).then(a.left.total_cmp(&b.left)).then(a.width.total_cmp(&b.width))
    });
    let (mut stacks, mut callees) = (Vec::new(), vec![0_u64; frames.len()]);
    for drawn in &frames {
        let Some(level) = drawn.level.checked_sub(1) else {
            stacks.push(StackId::EMPTY);
            continue;
        };
        // Edges are rounded, but a frame's middle is well inside its caller.
        let after = frames
            .partition_point(|it| (it.level, it.left) <= (level, drawn.left + drawn.width / 2.0));
        let caller =
            after.checked_sub(1).filter(|&it| frames[it].level == level).ok_or_else(damaged)?;
        callees[caller] = callees[caller].saturating_add(drawn.total);
        stacks.push(builder.tables.stacks.call(stacks[caller], drawn.frame));
    }
    let mut metric = Metric::new(if unit == Unit::Unstated { "samples" } else { "weight" }, unit);
    let mut excess = 0_u64;
    for ((drawn, stack), callees) in frames.iter().zip(stacks).zip(callees) {
        excess = excess.saturating_add(callees.saturating_sub(drawn.total));
        if drawn.total > callees {
            metric.add(stack, ContextId::NONE, Decimal::from(drawn.total - callees), 0);
        }
    }
    builder.tables.metrics.push(metric);
    let message =
        "this is a picture, so any frame that was too narrow to draw counts for its caller";
    builder
        .warnings
        .push(Warning::advice(message).with_hint("pass the profile, if it still exists"));
    if excess > 0 {
        let message =
            format!("its numbers do not add up: callees outweigh their callers by {excess}");
        builder.warnings.push(Warning::advice(message));
    }
    Ok(builder)
}
