//! Bringing the time stamps of all clocks onto the trace's own.

use std::ops::Range;

use ahash::AHashMap;

use super::schema::ClockSnapshot;

pub const MONOTONIC: u32 = 3;
pub const BOOT_TIME: u32 = 6;

/// Each sequence has clocks of its own with these ids.
const OF_SEQUENCE: Range<u32> = 64..128;

struct Clock {
    /// What turns its nanoseconds into the trace's.
    offset: i64,
    /// The nanoseconds of one tick.
    step: i64,
    /// Its last reading, if its time stamps count from that.
    last: Option<u64>,
}

#[derive(Default)]
pub struct Clocks {
    /// By their id, and their sequence if they belong to one.
    known: AHashMap<(u32, u32), Clock>,
    primary: Option<u32>,
}

fn key(id: u32, sequence: u32) -> (u32, u32) {
    (id, if OF_SEQUENCE.contains(&id) { sequence } else { 0 })
}

impl Clocks {
    pub fn add(&mut self, sequence: u32, snapshot: &ClockSnapshot) {
        let primary = *self.primary.get_or_insert(if snapshot.primary == 0 {
            BOOT_TIME
        } else {
            snapshot.primary
        });
        let readings = snapshot.clocks.iter().map(|clock| {
            let step = clock.step.unwrap_or(1).cast_signed();
            (clock, step, clock.time.cast_signed().wrapping_mul(step))
        });
        // Without the primary clock, any that has been set against it will do.
        let anchors = readings.clone().map(|(clock, _, time)| {
            let known = self.known.get(&key(clock.id, sequence));
            let rank = (clock.id != primary, OF_SEQUENCE.contains(&clock.id), known.is_none());
            (rank, time.wrapping_add(known.map_or(0, |known| known.offset)))
        });
        let Some((_, now)) = anchors.min_by_key(|&(rank, _)| rank) else { return };
        for (clock, step, time) in readings {
            let last = clock.is_incremental.then_some(clock.time);
            self.known.insert(
                key(clock.id, sequence),
                Clock { offset: now.wrapping_sub(time), step, last },
            );
        }
    }

    /// The trace's nanoseconds, unless the clock is one of which nothing is known.
    pub fn convert(&mut self, id: u32, sequence: u32, ticks: u64) -> Option<i64> {
        let Some(clock) = self.known.get_mut(&key(id, sequence)) else {
            return (id < OF_SEQUENCE.start).then_some(ticks.cast_signed());
        };
        clock.last = clock.last.map(|last| last.wrapping_add(ticks));
        Some(
            clock
                .last
                .unwrap_or(ticks)
                .cast_signed()
                .wrapping_mul(clock.step)
                .wrapping_add(clock.offset),
        )
    }
}
