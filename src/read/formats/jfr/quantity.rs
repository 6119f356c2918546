//! What events measure, and the metrics that come of that.

/// The metrics' names, in the order in which they are preferred.
pub const ORDER: [&str; 20] = [
    "cpu",
    "wall",
    "cpu_time",
    "alloc",
    "alloc_tlab",
    "native",
    "live_bytes",
    "live_objects",
    "native_leak",
    "native_alloc",
    "monitor",
    "park",
    "native_lock",
    "lock",
    "method_time",
    "socket_io",
    "file_io",
    "exceptions",
    "sleep",
    "wait",
];

/// What an event measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Quantity {
    /// A sample of running Java code. Older async-profilers write wall-clock samples so too.
    Execution,
    Wall,
    CpuTime,
    Native,
    SampledAllocation,
    /// The older way to sample allocations: whichever one starts a new buffer.
    BufferAllocation,
    /// The JDK's sample of the objects that are still alive, which every dump writes anew.
    OldObject,
    Live,
    Malloc,
    Free,
    Monitor,
    Park,
    NativeLock,
    Socket,
    File,
    Exception,
    /// One call of a traced method.
    Method,
    /// Samples of CPU time that the JVM failed to take.
    LostCpuTime,
    Sleep,
    Wait,
    /// Datadog's samples, each of which can stand for several.
    CpuSamples,
    WallSamples,
    /// An event that is not known here, and has a stack. This is the id of its type.
    Other(u64),
}

impl Quantity {
    /// The metrics that it can be in, apart from async-profiler's main event.
    pub fn metrics(self) -> &'static [&'static str] {
        match self {
            Self::Execution => &["cpu", "wall"],
            Self::Wall | Self::WallSamples => &["wall"],
            Self::CpuSamples => &["cpu"],
            Self::Sleep => &["sleep"],
            Self::Wait => &["wait"],
            Self::Other(_) => &[],
            Self::CpuTime | Self::LostCpuTime => &["cpu_time"],
            Self::Native => &["native"],
            Self::SampledAllocation => &["alloc"],
            Self::BufferAllocation => &["alloc", "alloc_tlab"],
            Self::OldObject | Self::Live => &["live_bytes", "live_objects"],
            Self::Malloc | Self::Free => &["native_alloc", "native_leak"],
            Self::Monitor => &["monitor", "lock"],
            Self::Park => &["park", "lock"],
            Self::Socket => &["socket_io"],
            Self::File => &["file_io"],
            Self::Exception => &["exceptions"],
            Self::Method => &["method_time"],
            Self::NativeLock => &["native_lock"],
        }
    }

    /// Whether its amount is the time from its start to its end.
    pub fn lasts(self) -> bool {
        use Quantity::*;
        matches!(self, Monitor | Park | NativeLock | Socket | File | Sleep | Wait)
    }
}
