//! Adding one set of tables to another.
//!
//! Every struct with a handle is taken apart without `..`, here and in its `map_texts`, so a new
//! field does not compile until it is merged.

use super::{ContextId, Frame, FunctionId, MetricFinder, Row, StackId, Tables, TextId};

impl Tables {
    /// Adds all of `other`. Metrics are matched by name and unit, and new ones go last.
    pub fn absorb(&mut self, other: Self) {
        self.add(other, true);
        // A limit is on distinct stacks, whichever threads have read them.
        if !self.fits(1) {
            self.deduplicate();
        }
    }

    /// The same for what another thread has read of one input. There are few such shards, so their
    /// stacks are only appended, unless that would come near a limit.
    pub fn join_shard(&mut self, shard: Self) {
        if self.fits(4) && shard.fits(4) { self.add(shard, false) } else { self.absorb(shard) }
    }

    /// Leaves one of each stack that some row has.
    pub fn deduplicate(&mut self) {
        if !self.stacks.may_repeat {
            return;
        }
        let (is_used, old) = (self.used_stacks(), std::mem::take(&mut self.stacks));
        let mut moved = vec![StackId::EMPTY; old.len()];
        for (stack, caller, frame) in old.iter().filter(|(stack, ..)| is_used[stack.index()]) {
            moved[stack.index()] = self.stacks.call(moved[caller.index()], frame);
        }
        for metric in &mut self.metrics {
            metric.rearrange(|row| Some((moved[row.stack.index()], row.context)));
        }
    }

    fn add(&mut self, other: Self, looks_up_stacks: bool) {
        let Self { texts, functions, stacks, contexts, metrics, trace, listings } = other;

        // Each table is freed as soon as it has moved, to make room for the next.
        let new_texts: Vec<TextId> = texts.iter().map(|text| self.texts.intern(text)).collect();
        let text = |id: TextId| new_texts[id.index()];
        drop(texts);

        let new_functions: Vec<FunctionId> = functions
            .ids()
            .map(|id| self.functions.intern(functions[id].map_texts(text)))
            .collect();
        drop(functions);

        let translate = |Frame { function, line }| new_functions[function.index()].at_line(line);
        let new_stacks = match looks_up_stacks {
            true => self.stacks.absorb(&stacks, translate),
            false => self.stacks.append(&stacks, translate),
        };
        drop(stacks);

        let new_contexts: Vec<ContextId> =
            contexts.iter().map(|context| self.contexts.intern(context.map_texts(text))).collect();

        let earlier_calls = self.trace.calls.len();
        self.trace.absorb(trace, text);
        let mut finder = MetricFinder::default();
        for mut metric in metrics {
            for timed in &mut metric.timed_samples {
                timed.call = timed.call.map(|call| call.after(earlier_calls));
            }
            let id = finder.id(self, &metric.name, &metric.unit);
            let place =
                |row: &Row| (new_stacks[row.stack.index()], new_contexts[row.context.index()]);
            match looks_up_stacks {
                true => self.metrics[id].add_all(&metric, |row| Some(place(row))),
                false => self.metrics[id].append(metric, place),
            }
        }
        self.listings.extend(listings);
    }
}
