//! Stacks that a program gives one by one.

use super::formats::folded::function;
use crate::model::{ContextId, Metric, Profile, StackId, Unit};

impl Profile {
    /// A profile with no samples yet, for [`Self::add_stack`] to fill.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds `weight` to the stack of these frames, outermost first, in the metric that is drawn.
    ///
    /// A name's kind is judged as in folded stacks, so it may end in a suffix such as `_[k]`.
    pub fn add_stack(&mut self, frames: impl IntoIterator<Item = impl AsRef<str>>, weight: u64) {
        let stack = frames.into_iter().fold(StackId::EMPTY, |caller, name| {
            let function = function(self, name.as_ref());
            self.stacks.call(caller, function.into())
        });
        if self.metrics.is_empty() {
            self.metrics.push(Metric::new("samples", Unit::Unstated));
        }
        self.metrics[0].add(stack, ContextId::NONE, weight.into(), 0);
    }
}
