//! The events of a recording, which decide the layout of its samples. See `perf_event_open(2)`.

use ahash::AHashMap;

use super::weights::is_switch;
use crate::codec::cursor::Cursor;

/// The bits of `sample_type`.
mod field {
    pub const IP: u64 = 1 << 0;
    pub const TID: u64 = 1 << 1;
    pub const TIME: u64 = 1 << 2;
    pub const ADDR: u64 = 1 << 3;
    pub const READ: u64 = 1 << 4;
    pub const CALLCHAIN: u64 = 1 << 5;
    pub const ID: u64 = 1 << 6;
    pub const CPU: u64 = 1 << 7;
    pub const PERIOD: u64 = 1 << 8;
    pub const STREAM_ID: u64 = 1 << 9;
    pub const RAW: u64 = 1 << 10;
    pub const BRANCH_STACK: u64 = 1 << 11;
    pub const REGS_USER: u64 = 1 << 12;
    pub const STACK_USER: u64 = 1 << 13;
    pub const IDENTIFIER: u64 = 1 << 16;
}

/// The flag for sampling so many times a second, and not once in so many events.
const FREQUENCY: u64 = 1 << 10;

/// One `perf_event_attr`.
#[derive(Clone)]
pub struct Event {
    /// As the recorder spelled it, or else as its type and number suggest.
    pub name: String,
    /// The period of every sample, unless each has its own.
    fixed_period: u64,
    fields: u64,
    read_format: u64,
    flags: u64,
    branch_format: u64,
    user_registers: u64,
}

/// What matters of a sample record.
#[derive(Default)]
pub struct Sample<'a> {
    pub ip: u64,
    pub pid: i64,
    pub tid: i64,
    pub time: Option<u64>,
    pub period: u64,
    /// The id and running total of each counter of its group.
    pub counters: Vec<(u64, u64)>,
    pub chain: Option<Cursor<'a>>,
    pub raw: Cursor<'a>,
    /// The calls that the processor's branch records hold, innermost first, if those are a stack.
    calls: Cursor<'a>,
    registers: (u64, Cursor<'a>),
    /// A copy of the user stack, from the stack pointer up.
    pub stack: Cursor<'a>,
}

impl Sample<'_> {
    /// From where each of those calls was made, and to where.
    pub fn calls(&self) -> impl Iterator<Item = (u64, u64)> {
        let mut calls = self.calls;
        std::iter::from_fn(move || {
            let (from, to, _flags) = (calls.u64()?, calls.u64()?, calls.u64()?);
            Some((from, to))
        })
    }

    pub fn has_registers(&self) -> bool {
        self.registers.0 != 0
    }

    /// A user register, by perf's number for it.
    pub fn register(&self, number: u32) -> Option<u64> {
        let (mask, values) = self.registers;
        let position = (mask & ((1 << number) - 1)).count_ones();
        values.u64_at(u64::from(position) * 8).filter(|_| mask >> number & 1 == 1)
    }
}

impl Event {
    pub fn parse(attribute: Cursor) -> Option<Self> {
        let (kind, config, flags) =
            ({ attribute }.u32()?, attribute.u64_at(8)?, attribute.u64_at(40)?);
        Some(Self {
            name: usual_name(kind, config),
            fixed_period: if flags & FREQUENCY == 0 { attribute.u64_at(16)?.max(1) } else { 1 },
            fields: attribute.u64_at(24)?,
            read_format: attribute.u64_at(32)?,
            flags,
            branch_format: attribute.u64_at(72).unwrap_or(0),
            user_registers: attribute.u64_at(80).unwrap_or(0),
        })
    }

    /// Whether `perf record -k` chose the clock, as it has to for times to agree with a jitdump's.
    pub fn has_chosen_clock(&self) -> bool {
        self.flags & 1 << 25 != 0
    }

    /// Whether a sample's weight is known. With `--no-period` and a frequency, it is not.
    pub fn has_period(&self) -> bool {
        self.has(field::PERIOD) || self.flags & FREQUENCY == 0
    }

    /// Whether new threads get its counters too. Each then counts from 0.
    pub fn counts_per_thread(&self) -> bool {
        const INHERIT: u64 = 1 << 1;
        self.flags & INHERIT != 0 && self.has(field::TID)
    }

    /// Whether the weight or the stack of a sample can depend on other samples.
    pub fn has_linked_samples(&self) -> bool {
        const DEFER_CALLCHAIN: u64 = 1 << 38;
        self.has(field::READ) || self.flags & DEFER_CALLCHAIN != 0 || is_switch(&self.name)
    }

    fn has(&self, field: u64) -> bool {
        self.fields & field != 0
    }

    /// The bytes that those of these fields take which it has.
    fn size_of(&self, fields: u64) -> u64 {
        u64::from((self.fields & fields).count_ones()) * 8
    }

    /// The fields at the end of a record that is no sample, if records have any.
    fn trailer<'a>(&self, body: Cursor<'a>) -> Option<Cursor<'a>> {
        use field::*;
        const SAMPLE_ID_ALL: u64 = 1 << 18;
        let start = body
            .0
            .len()
            .checked_sub(self.size_of(TID | TIME | ID | STREAM_ID | CPU | IDENTIFIER) as usize)?;
        (self.flags & SAMPLE_ID_ALL != 0).then(|| Cursor(&body.0[start..]))
    }

    pub fn time_of(&self, body: Cursor, is_sample: bool) -> Option<u64> {
        use field::*;
        let (fields, before) =
            if is_sample { (body, IDENTIFIER | IP | TID) } else { (self.trailer(body)?, TID) };
        fields.u64_at(self.size_of(before)).filter(|_| self.has(TIME))
    }

    /// The thread of a record that is no sample.
    pub fn tid_of(&self, body: Cursor) -> Option<i64> {
        let mut trailer = self.trailer(body).filter(|_| self.has(field::TID))?;
        trailer.id().and(trailer.id())
    }

    pub fn sample<'a>(&self, mut body: Cursor<'a>) -> Option<Sample<'a>> {
        use field::*;
        let mut sample =
            Sample { pid: -1, tid: -1, period: self.fixed_period, ..Sample::default() };
        body.bytes(self.size_of(IDENTIFIER))?;
        if self.has(IP) {
            sample.ip = body.u64()?;
        }
        if self.has(TID) {
            (sample.pid, sample.tid) = (body.id()?, body.id()?);
        }
        if self.has(TIME) {
            sample.time = Some(body.u64()?);
        }
        body.bytes(self.size_of(ADDR | ID | STREAM_ID | CPU))?;
        if self.has(PERIOD) {
            sample.period = body.u64()?;
        }
        if self.has(READ) {
            sample.counters = self.counters(&mut body)?;
        }
        if self.has(CALLCHAIN) {
            let length = body.u64()?;
            sample.chain = Some(body.words(length)?);
        }
        if self.has(RAW) {
            sample.raw = body.sized()?;
        }
        if self.has(BRANCH_STACK) {
            sample.calls = self.branch_calls(&mut body)?;
        }
        if self.has(REGS_USER) {
            sample.registers = self.registers(&mut body)?;
        }
        if self.has(STACK_USER) {
            sample.stack = user_stack(&mut body)?;
        }
        Some(sample)
    }

    fn counters(&self, body: &mut Cursor) -> Option<Vec<(u64, u64)>> {
        let [enabled, running, id, group, lost] =
            [0, 1, 2, 3, 4].map(|bit| self.read_format >> bit & 1);
        if group == 0 {
            return body.words(1 + enabled + running + id + lost).map(|_| Vec::new());
        }
        let count = body.u64()?;
        body.words(enabled + running)?;
        let counter = |_| {
            body.words(1 + id + lost).map(|counter| {
                (counter.u64_at(8 * id).unwrap_or(0), counter.u64_at(0).unwrap_or(0))
            })
        };
        (0..count)
            .map(counter)
            .collect::<Option<Vec<_>>>()
            .map(|counters| if id == 1 { counters } else { Vec::new() })
    }

    /// The branch records, unless they are only the last branches taken.
    fn branch_calls<'a>(&self, body: &mut Cursor<'a>) -> Option<Cursor<'a>> {
        const CALL_STACK: u64 = 1 << 11;
        const HARDWARE_INDEX: u64 = 1 << 17;
        const COUNTERS: u64 = 1 << 19;
        let has = |part| self.branch_format & part != 0;
        let count = body.u64()?;
        body.words(has(HARDWARE_INDEX).into())?;
        let branches = body.words(count.checked_mul(3)?)?;
        body.words(if has(COUNTERS) { count } else { 0 })?;
        Some(if has(CALL_STACK) { branches } else { Cursor::default() })
    }

    /// Which registers a sample has, and their values. Those of 32-bit code are of no use.
    fn registers<'a>(&self, body: &mut Cursor<'a>) -> Option<(u64, Cursor<'a>)> {
        const ABI_64: u64 = 2;
        let abi = body.u64()?;
        let values =
            body.words(if abi == 0 { 0 } else { self.user_registers.count_ones().into() })?;
        Some((if abi == ABI_64 { self.user_registers } else { 0 }, values))
    }
}

fn user_stack<'a>(body: &mut Cursor<'a>) -> Option<Cursor<'a>> {
    let room = body.u64()?;
    if room == 0 {
        return Some(Cursor::default());
    }
    let (stack, used) = (body.bytes(room)?, body.u64()?);
    Some(Cursor(&stack[..used.min(room) as usize]))
}

/// All the events, and the ids by which records name them.
#[derive(Clone, Default)]
pub struct Events {
    pub all: Vec<Event>,
    by_id: AHashMap<u64, usize>,
}

impl Events {
    pub fn add(&mut self, event: Event, ids: impl Iterator<Item = u64>) {
        self.by_id.extend(ids.map(|id| (id, self.all.len())));
        self.all.push(event);
    }

    /// Adds the event that a pipe describes in a record.
    pub fn add_record(&mut self, mut body: Cursor) -> Option<()> {
        let size = Cursor(body.0.get(4..)?).u32()?;
        let event = Event::parse(Cursor(body.bytes(size.into())?))?;
        self.add(event, body.all_words());
        Some(())
    }

    pub fn add_id(&mut self, id: u64, index: u64) {
        self.by_id.extend(
            usize::try_from(index)
                .ok()
                .filter(|&index| index < self.all.len())
                .map(|index| (id, index)),
        );
    }

    pub fn with_id(&self, id: u64) -> Option<usize> {
        self.by_id.get(&id).copied()
    }

    /// The index of a record's event. All events have the id in the same place.
    pub fn of_record(&self, body: Cursor, is_sample: bool) -> Option<usize> {
        use field::*;
        let first = self.all.first()?;
        let length = body.0.len() as u64;
        let offset = match (is_sample, first.has(IDENTIFIER)) {
            _ if self.all.len() == 1 || !first.has(IDENTIFIER | ID) => return Some(0),
            (true, true) => Some(0),
            (true, false) => Some(first.size_of(IP | TID | TIME | ADDR)),
            (false, true) => length.checked_sub(8),
            (false, false) => length.checked_sub(first.size_of(ID | STREAM_ID | CPU)),
        };
        let index = offset.and_then(|offset| self.with_id(body.u64_at(offset)?));
        // The records that a recorder makes up have the id 0.
        index.or((!is_sample).then_some(0))
    }
}

fn usual_name(kind: u32, config: u64) -> String {
    const HARDWARE: [&str; 6] = [
        "cpu-cycles",
        "instructions",
        "cache-references",
        "cache-misses",
        "branch-instructions",
        "branch-misses",
    ];
    const SOFTWARE: [&str; 7] = [
        "cpu-clock",
        "task-clock",
        "page-faults",
        "context-switches",
        "cpu-migrations",
        "minor-faults",
        "major-faults",
    ];
    // A hybrid processor has the core type in the upper half.
    let known = match kind {
        0 => HARDWARE.get(config as u32 as usize),
        1 => SOFTWARE.get(config as usize),
        _ => None,
    };
    known.map_or_else(|| format!("event-{kind}-{config:#x}"), |name| (*name).to_owned())
}
