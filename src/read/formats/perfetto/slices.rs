//! The beginnings and ends of calls, on the tracks of threads and on others.

use ahash::{AHashMap, RandomState};
use indexmap::IndexMap;

use super::sequence::Ids;
use crate::error::Warning;
use crate::model::{Context, Frame, TextId};
use crate::read::build::Builder;
use crate::read::build::calls::Calls;
use crate::read::build::spans::{Overlaps, Phase, Spans};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Track {
    Thread(Ids),
    /// One whose descriptor may come later.
    Described(u64),
}

#[derive(Default)]
pub struct Slices {
    spans: IndexMap<Track, Spans, RandomState>,
    /// By the id of their track.
    threads: AHashMap<u64, Ids>,
    pub names: AHashMap<u64, TextId>,
    /// By thread, the process that atrace last gave it.
    pub processes: AHashMap<i64, i64>,
    /// The thread and the time of each end that came before its process was known. Each CPU has a
    /// buffer of its own, so an end can come before its beginning.
    pub early_ends: Vec<(i64, i64)>,
}

impl Slices {
    pub fn add(
        &mut self,
        track: Track,
        phase: Phase,
        frame: Option<Frame>,
        times: (i64, Option<i64>),
    ) {
        let track = self.thread_of(track).map_or(track, Track::Thread);
        self.spans.entry(track).or_default().add(phase, frame, times, None);
    }

    /// Hears whose a track is, which may have had events already.
    pub fn describe(&mut self, id: u64, thread: Ids) {
        self.threads.insert(id, thread);
        if !self.spans.contains_key(&Track::Thread(thread))
            && let Some(spans) = self.spans.swap_remove(&Track::Described(id))
        {
            self.spans.insert(Track::Thread(thread), spans);
        }
    }

    pub fn thread_of(&self, track: Track) -> Option<Ids> {
        match track {
            Track::Thread(ids) => Some(ids),
            Track::Described(id) => self.threads.get(&id).copied(),
        }
    }

    /// Other tracks mostly tell again what threads did, so they only count in a trace that has nothing else.
    pub fn play(mut self, builder: &mut Builder, origin: i64, context_of: impl Fn(Ids) -> Context) {
        for (tid, time) in std::mem::take(&mut self.early_ends) {
            if let Some(&pid) = self.processes.get(&tid) {
                self.add(Track::Thread((pid, tid)), Phase::End, None, (time, None));
            }
        }
        let spans = std::mem::take(&mut self.spans);
        let others = spans.keys().filter(|&&track| self.thread_of(track).is_none()).count();
        let (has_threads, last) =
            (others < spans.len(), spans.values().filter_map(Spans::last).max());
        let (mut calls, mut overlaps) = (Calls::new(&mut builder.tables), Overlaps::default());
        for (track, spans) in spans {
            let context = match (self.thread_of(track), track) {
                (Some(ids), _) => context_of(ids),
                (None, Track::Described(id)) if !has_threads => {
                    let name = self.names.get(&id).copied();
                    Context {
                        thread: name,
                        tid: name.is_none().then_some(id.cast_signed()),
                        ..Context::default()
                    }
                }
                _ => continue,
            };
            let thread = calls.add_thread(builder.tables.contexts.intern(context));
            spans.play(
                builder,
                &mut calls,
                thread,
                origin..last.unwrap_or(origin),
                false,
                &mut overlaps,
            );
        }
        let earlier = builder.warnings.len();
        calls.finish(builder);
        builder.warnings.extend(overlaps.warning(&builder.tables));
        if has_threads && others > 0 {
            builder.warnings.push(Warning::advice(format!(
                "tracks that are no thread's, and are not drawn: {others}"
            )));
        }
        // Someone who draws the samples or the heap need not hear of these.
        let advice = builder.warnings.drain(earlier..);
        builder.advice.extend(
            advice.flat_map(|it| ["time", "calls"].map(|name| (name.to_owned(), it.clone()))),
        );
    }
}
