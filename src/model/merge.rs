//! Adding one profile to another.

use super::{Context, ContextId, Frame, Function, FunctionId, Profile, TextId};

impl Profile {
    /// Adds all of `other`. Metrics are matched by name and unit, and new ones go last.
    pub(crate) fn absorb(&mut self, other: Profile) {
        let texts: Vec<TextId> = other.texts.iter().map(|text| self.texts.intern(text)).collect();
        let text = |id: TextId| texts[id.index()];
        drop(other.texts);

        let functions: Vec<FunctionId> = (other.functions.ids())
            .map(|id| {
                let function = other.functions[id];
                self.functions.intern(Function {
                    name: text(function.name),
                    module: function.module.map(text),
                    file: function.file.map(text),
                    descriptor: function.descriptor.map(text),
                    package: function.package.map(text),
                    address: function.address.map(text),
                    ..function
                })
            })
            .collect();
        drop(other.functions);

        let translate = |frame: Frame| functions[frame.function.index()].at_line(frame.line);
        let stacks = self.stacks.absorb(&other.stacks, translate);
        drop(other.stacks);

        let contexts: Vec<ContextId> = (other.contexts.iter())
            .map(|context| {
                self.contexts.intern(Context {
                    process: context.process.map(text),
                    thread: context.thread.map(text),
                    allocated: context.allocated.map(text),
                    usual_root: context.usual_root.map(text),
                    usual_leaf: context.usual_leaf.map(text),
                    ..*context
                })
            })
            .collect();

        let earlier_calls = self.trace.calls.len();
        self.trace.absorb(other.trace, text);
        for mut metric in other.metrics {
            for moment in &mut metric.moments {
                moment.call = moment.call.map(|call| call.after(earlier_calls));
            }
            let index = self.metric_index(&metric.name, &metric.unit);
            self.metrics[index].add_all(&metric, |row| {
                Some((stacks[row.stack.index()], contexts[row.context.index()]))
            });
        }
        if let Some((first, last)) = other.time_span {
            self.saw_time(first);
            self.saw_time(last);
        }
        self.recordings.extend(other.recordings);
        self.listings.extend(other.listings);
        // Only what holds for every input is a fact of their sum.
        self.facts.retain(|fact| other.facts.contains(fact));
        self.usually_by_line &= other.usually_by_line;
        self.grouped_by = self.grouped_by.or(other.grouped_by);
        self.warnings.extend(other.warnings);
    }
}
