//! Adding one set of tables to another.
//!
//! Every struct with a handle is taken apart without `..`, here and in its `map_texts`, so a new
//! field does not compile until it is merged.

use super::{ContextId, Frame, FunctionId, MetricFinder, Tables, TextId};

impl Tables {
    /// Adds all of `other`. Metrics are matched by name and unit, and new ones go last.
    pub fn absorb(&mut self, other: Self) {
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
        let new_stacks = self.stacks.absorb(&stacks, translate);
        drop(stacks);

        let new_contexts: Vec<ContextId> =
            contexts.iter().map(|context| self.contexts.intern(context.map_texts(text))).collect();

        let earlier_calls = self.trace.calls.len();
        self.trace.absorb(trace, text);
        let mut finder = MetricFinder::default();
        for mut metric in metrics {
            for moment in &mut metric.moments {
                moment.call = moment.call.map(|call| call.after(earlier_calls));
            }
            let id = finder.id(self, &metric.name, &metric.unit);
            self.metrics[id].add_all(&metric, |row| {
                Some((new_stacks[row.stack.index()], new_contexts[row.context.index()]))
            });
        }
        self.listings.extend(listings);
    }
}
