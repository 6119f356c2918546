//! Go's runtime keeps only the innermost frames of a deep stack, and leaves no mark of that.

use super::TRUNCATED;
use crate::model::{FrameKind, StackId, Tables};

/// The most frames that it keeps for the CPU profile, and by default for the others.
const CPU_LIMIT: usize = 64;
const USUAL_LIMIT: usize = 128;

/// The other profiles hide a few of the runtime's own frames afterwards.
const HIDDEN_FRAMES: usize = 4;

/// The frames that were inlined at the cut are added again.
const RESTORED_FRAMES: usize = 16;

/// Puts a mark under each stack of a Go profile that has reached the limit.
pub fn mark_truncated(tables: &mut Tables, is_of_cpu: bool) {
    let limit = if is_of_cpu { CPU_LIMIT } else { USUAL_LIMIT };
    let least = if is_of_cpu { limit } else { limit - HIDDEN_FRAMES };
    let mut depths = vec![0];
    tables.stacks.iter().for_each(|(_, caller, _)| depths.push(depths[caller.index()] + 1));
    // With deeper ones, the limit was raised.
    if !(least..=limit + RESTORED_FRAMES).contains(depths.iter().max().unwrap_or(&0)) {
        return;
    }
    let may_be_cut = tables.stacks.starting_with(|frame| {
        let file = tables.texts.get(tables.functions[frame.function].file).unwrap_or_default();
        let name = tables.name_of(frame.function);
        file.ends_with(".go") && !matches!(name, "runtime.main" | "runtime.goexit" | "main.main")
    });
    let mark = tables.function(TRUNCATED, FrameKind::Marker).into();
    let Tables { stacks, metrics, .. } = tables;
    for metric in metrics {
        metric.rearrange(|row| {
            if depths[row.stack.index()] < least || !may_be_cut[row.stack.index()] {
                return Some((row.stack, row.context));
            }
            let frames = Vec::from_iter(stacks.frames(row.stack).chain([mark]));
            Some((stacks.extend(StackId::EMPTY, frames.into_iter().rev()), row.context))
        });
    }
}
