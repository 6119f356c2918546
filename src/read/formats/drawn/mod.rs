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

/// The frames that this one could stand on. Edges are rounded, so slivers can have several.
fn callers_of(drawn: &Drawn, sorted: &[Drawn]) -> Vec<usize> {
    const ROUNDING: f64 = 1e-3;
    const MOST_CANDIDATES: usize = 64;
    let level = drawn.level - 1;
    let starting_by = |left: f64| {
        let end = sorted.partition_point(|it| (it.level, it.left) <= (level, left));
        (0..end).rev().take_while(|&index| sorted[index].level == level)
    };
    let reaches = |index: &usize| {
        sorted[*index].left + sorted[*index].width + ROUNDING >= drawn.left + drawn.width
    };
    let mut around = Vec::from_iter(
        starting_by(drawn.left + ROUNDING).take_while(reaches).take(MOST_CANDIDATES),
    );
    if (2..MOST_CANDIDATES).contains(&around.len()) {
        around.retain(|&index| sorted[index].total >= drawn.total);
    }
    if around.is_empty() {
        // Some tools round a width apart from its edge, but a frame's middle is well inside its caller.
        around.extend(starting_by(drawn.left + drawn.width / 2.0).next());
    }
    around
}

/// Gives each frame what the frames on top of it leave of its total. The root stands for no call.
fn nest(mut builder: Builder, mut frames: Vec<Drawn>, unit: Unit) -> Result<Builder> {
    let damaged = || Error::new(ErrorKind::Malformed, "its frames do not stand on one another");
    frames.sort_by(|a, b| {
        a.level.cmp(&b.level).then(a.left.total_cmp(&b.left)).then(a.width.total_cmp(&b.width))
    });
    // A frame has no stack if its caller cannot be told. Then it counts for whichever that is.
    let (mut stacks, mut callees) = (Vec::new(), vec![0_u64; frames.len()]);
    for drawn in &frames {
        if drawn.level == 0 {
            stacks.push(Some(StackId::EMPTY));
            continue;
        }
        let caller = match callers_of(drawn, &frames)[..] {
            [] => return Err(damaged()),
            [caller] => Some(caller),
            _ => None,
        };
        caller.into_iter().for_each(|it| callees[it] = callees[it].saturating_add(drawn.total));
        let stack = caller.and_then(|caller| stacks[caller]);
        stacks.push(stack.map(|stack| builder.tables.stacks.call(stack, drawn.frame)));
    }
    let mut metric = Metric::new(if unit == Unit::Unstated { "samples" } else { "weight" }, unit);
    let mut excess = 0_u64;
    for ((drawn, stack), callees) in frames.iter().zip(stacks).zip(callees) {
        excess = excess.saturating_add(callees.saturating_sub(drawn.total));
        if let Some(stack) = stack.filter(|_| drawn.total > callees) {
            metric.add(stack, ContextId::NONE, Decimal::from(drawn.total - callees), 0);
        }
    }
    builder.tables.metrics.push(metric);
    let message = "this is a picture, so any frame that was too narrow to draw or to place counts for its caller";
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
