//! Each thread's last call chain. The next one mostly ends in the same lines, which then need no parse.

use super::frame::{FrameLine, Frames};
use crate::model::{ContextId, StackId, Tables};
use crate::read::input::text::{common_end, lines_with_starts};

/// Threads share these slots, so that their number doesn't matter.
const SLOTS: usize = 64;

/// A longer chain is not kept, so that the slots stay small.
const LONGEST_BYTES: usize = 256 << 10;

#[derive(Default)]
struct Chain {
    text: Vec<u8>,
    /// Outermost first: how far from the end of the text each line starts, and the stack up to it.
    lines: Vec<(usize, StackId)>,
}

pub struct RecentChains {
    slots: [Chain; SLOTS],
    /// For each new line, how far from the end it starts and how many frames came before it.
    fresh: Vec<(usize, usize)>,
}

impl Default for RecentChains {
    fn default() -> Self {
        Self { slots: std::array::from_fn(|_| Chain::default()), fresh: Vec::new() }
    }
}

impl RecentChains {
    /// The stack of a call chain and its number of lines, if each line is a plain frame.
    pub fn find(
        &mut self,
        tables: &mut Tables,
        frames: &mut Frames,
        context: ContextId,
        text: &[u8],
    ) -> Option<(StackId, usize)> {
        let chain = Some(&mut self.slots[context.index() % SLOTS])
            .filter(|_| text.len() <= LONGEST_BYTES)?;
        let same = common_end(text, &chain.text);
        let starts_line = same == text.len() || text[text.len() - same - 1] == b'\n';
        let shared = chain
            .lines
            .partition_point(|&(from_end, _)| from_end < same + usize::from(starts_line));
        let (kept, mut stack) =
            chain.lines[..shared].last().copied().unwrap_or((0, StackId::EMPTY));

        self.fresh.clear();
        let new_text = &text[..text.len() - kept];
        for (start, line) in lines_with_starts(new_text) {
            let Some(frame) = FrameLine::split(line).filter(|_| line.starts_with(b"\t")) else {
                frames.stack.clear();
                return None;
            };
            self.fresh.push((text.len() - start, frames.stack.len()));
            frames.push(tables, &frame);
        }
        chain.lines.truncate(shared);
        for &(from_end, first_frame) in self.fresh.iter().rev() {
            stack = tables.stacks.extend(stack, frames.stack.drain(first_frame..).rev());
            chain.lines.push((from_end, stack));
        }
        text.clone_into(&mut chain.text);
        Some((stack, chain.lines.len()))
    }
}
