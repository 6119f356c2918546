//! Stacks from a table of nodes that each name their caller, in any order.

use crate::error::{Error, ErrorKind, Result};
use crate::model::{Frame, StackId, Stacks};

/// A row of such a table.
#[derive(Clone, Copy)]
pub struct Node {
    /// The index of its caller.
    pub parent: Option<u32>,
    /// A root that stands for the whole profile has none.
    pub frame: Option<Frame>,
}

/// The stack of each node.
pub fn resolve(stacks: &mut Stacks, nodes: &[Node]) -> Result<Vec<StackId>> {
    let mut resolved: Vec<Option<StackId>> = vec![None; nodes.len()];
    let mut path = Vec::new();
    for start in 0..nodes.len() {
        let mut next = Some(start);
        let mut stack = loop {
            let Some(index) = next else { break StackId::EMPTY };
            if let Some(stack) =
                *resolved.get(index).ok_or_else(|| Error::dangling("stack", index))?
            {
                break stack;
            }
            if path.len() == nodes.len() {
                let message = "the call tree has a cycle: a node is among its own callers";
                return Err(Error::new(ErrorKind::Malformed, message));
            }
            path.push(index);
            next = nodes[index].parent.map(|parent| parent as usize);
        };
        for index in path.drain(..).rev() {
            stack = stacks.extend(stack, nodes[index].frame);
            resolved[index] = Some(stack);
        }
    }
    Ok(resolved.into_iter().flatten().collect())
}
