//! Leaving out what an output has no use for. Every later change would have to move it too, and the
//! output must be the same whether or not it was read.

use super::Arranged;
use super::restack::{change_contexts, replace_functions};
use crate::model::{Context, Function, Needs};

pub fn keep_needed(profile: &mut Arranged, needs: Needs) {
    if !needs.all_metrics {
        profile.retain_metrics(|_| false);
    }
    if !needs.chart && !needs.timeline {
        forget_order(profile);
    }
    if !needs.labels && profile.contexts.iter().any(|context| context.labels.is_some()) {
        change_contexts(profile.edit(), |_, context| Context { labels: None, ..context });
    }
    let has_address = |id| profile.functions[id].address.is_some();
    if !needs.addresses && profile.functions.ids().any(has_address) {
        replace_functions(profile.edit(), |_, function| Function { address: None, ..function });
    }
}

fn forget_order(profile: &mut Arranged) {
    if profile.metrics.iter().any(|metric| !metric.timed_samples.is_empty()) {
        profile.edit().metrics.iter_mut().for_each(|metric| metric.timed_samples = Vec::new());
    }
    if profile.contexts.iter().any(|context| context.recording > 0) {
        change_contexts(profile.edit(), |_, context| Context { recording: 0, ..context });
    }
}
