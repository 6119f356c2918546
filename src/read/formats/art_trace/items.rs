//! What a trace of any version holds.

#[derive(Clone, Copy)]
pub struct Event {
    pub thread: u32,
    /// The action is in the two lowest bits.
    pub method_and_action: u64,
    /// By the wall clock, or by the only one.
    pub time: u64,
    pub cpu: Option<u64>,
}

impl Event {
    /// The same with times that go on from those of `last`. 32 bits of microseconds last 71 minutes.
    pub fn unwrapped_after(self, last: Self) -> Self {
        let unwrapped = |time: u64, last: u64| {
            let laps = last.saturating_sub(time).saturating_add(1 << 31) >> 32;
            time.saturating_add(laps << 32)
        };
        let cpu = self.cpu.zip(last.cpu).map(|(cpu, last)| unwrapped(cpu, last));
        Self { time: unwrapped(self.time, last.time), cpu, ..self }
    }
}

pub enum Item<'a> {
    Event(Event),
    Thread(u32, &'a [u8]),
    Method(u64, &'a [u8]),
    /// The same with its id in the text.
    MethodLine(&'a [u8]),
    /// Text from `*version` to `*end`.
    Sections(&'a [u8]),
}

pub enum Stop {
    CutShort,
    Damaged,
    /// Another trace has been joined to this one.
    NextTrace,
}
