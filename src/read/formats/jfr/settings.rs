//! What async-profiler says of its samples. It writes them all as the JDK's samples of the CPU.

/// The interval between wall-clock samples, where its setting is 0.
pub const DEFAULT_WALL_NANOSECONDS: u64 = 50_000_000;

/// The events that are all just time on the CPU.
const CPU_EVENTS: [&str; 6] = ["", "cpu", "cpu-clock", "itimer", "ctimer", "wall"];

#[derive(Clone, Default)]
pub struct Settings {
    /// Its main event, which is empty if it has none. Only a recording's first chunk states it.
    event: Option<String>,
    interval: Option<u64>,
    /// The interval of wall-clock samples that are taken beside the main event.
    wall: Option<u64>,
    /// Whether it discards the events beyond so many a second.
    pub has_rate_limit: bool,
}

impl Settings {
    pub fn set(&mut self, name: &str, value: &str) {
        match name {
            "event" => self.event = Some(value.to_owned()),
            "interval" => self.interval = value.parse().ok(),
            "wall" => self.wall = value.parse().ok(),
            "ratelimit" => self.has_rate_limit = true,
            _ => {}
        }
    }

    pub fn are_stated(&self) -> bool {
        self.event.is_some() || self.wall.is_some()
    }

    /// The time that a wall-clock sample stands for, if the recording has such samples.
    pub fn wall_interval(&self) -> Option<u64> {
        let is_main_event = self.event.as_deref() == Some("wall");
        let intervals = [self.wall, self.interval.filter(|_| is_main_event)];
        let interval = intervals.into_iter().flatten().find(|&interval| interval > 0);
        (is_main_event || self.wall.is_some())
            .then_some(interval.unwrap_or(DEFAULT_WALL_NANOSECONDS))
    }

    /// The metric of the main event's samples, such as `cpu` or `page-faults`.
    pub fn metric(&self) -> &str {
        self.event.as_deref().filter(|event| !CPU_EVENTS.contains(event)).unwrap_or("cpu")
    }
}
