//! The JDK's sample of live objects. Every dump writes all that are alive by then, so only the last
//! dump of each JVM counts.

use super::chunk::Chunk;
use super::events::Sum;
use crate::model::{ContextId, StackId};

/// Two chunks of one JVM agree on its start, or on where they meet, to within this.
const SAME_TIME_NANOSECONDS: u64 = 20_000_000;

/// The objects of one site: where they were allocated, when they were dumped, and their sum.
pub type Objects = ((StackId, ContextId), u64, Sum);

#[derive(Default)]
pub struct OldObjects {
    /// Those of the JVMs before this one, if recordings were joined.
    settled: Vec<Objects>,
    latest: Vec<Objects>,
    /// When the JVM of the last chunk started, and when that chunk ended.
    previous: Option<(u64, u64)>,
}

impl OldObjects {
    pub fn begin_chunk(&mut self, chunk: &Chunk) {
        let (origin, start) = (chunk.time_of(0), chunk.start_nanoseconds);
        let is_near = |a: u64, b: u64| a.abs_diff(b) <= SAME_TIME_NANOSECONDS;
        if self.previous.is_some_and(|(known, end)| !is_near(known, origin) && !is_near(end, start))
        {
            self.settled.append(&mut self.latest);
        }
        self.previous = Some((origin, start.saturating_add(chunk.nanoseconds)));
    }

    /// All the events of a dump have the same time.
    pub fn add(&mut self, objects: Objects) {
        match self.latest.first().map(|&(_, time, _)| time.cmp(&objects.1)) {
            Some(std::cmp::Ordering::Greater) => return,
            Some(std::cmp::Ordering::Less) => self.latest.clear(),
            _ => {}
        }
        self.latest.push(objects);
    }

    pub fn finish(self) -> impl Iterator<Item = Objects> {
        self.settled.into_iter().chain(self.latest)
    }
}
