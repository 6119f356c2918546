//! The distinct threads of a profile, in an order that depends on their names and ids alone.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::model::ContextId;
use crate::names::printable;
use crate::transform::Arranged;

/// Who ran a sample, as far as that is known.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Runner {
    pub process: Option<String>,
    pub pid: Option<i64>,
    pub thread: Option<String>,
    pub tid: Option<i64>,
}

pub struct Threads {
    pub all: Vec<Runner>,
    of_context: Vec<usize>,
}

impl Threads {
    /// Ids differ from run to run, so in a comparison the threads of one name are one.
    pub fn of(profile: &Arranged) -> Self {
        let has_ids = !profile.is_comparison();
        let text = |id| profile.texts.get(id).map(|text| printable(text).into_owned());
        let contexts = profile.contexts.iter().zip(profile.contexts.process_names());
        let runners = Vec::from_iter(contexts.map(|(context, process)| Runner {
            process: text(process),
            pid: context.pid.filter(|_| has_ids),
            thread: text(context.thread),
            tid: context.tid.filter(|_| has_ids || context.thread.is_none()),
        }));
        let mut is_used = vec![false; runners.len()];
        for row in profile.metrics.iter().flat_map(|metric| metric.rows()) {
            is_used[row.context.index()] = true;
        }
        let used = runners.iter().zip(is_used).filter(|&(_, is_used)| is_used);
        let used = BTreeSet::from_iter(used.map(|(runner, _)| runner));
        let ranks = BTreeMap::from_iter(used.iter().copied().zip(0..));
        Self {
            of_context: runners
                .iter()
                .map(|runner| ranks.get(runner).copied().unwrap_or(0))
                .collect(),
            all: used.into_iter().cloned().collect(),
        }
    }

    /// The index of the runner of a context that has samples.
    pub fn index_of(&self, context: ContextId) -> usize {
        self.of_context[context.index()]
    }
}
