//! The fields of Perfetto's `TracePacket` that matter here. Its `protos/perfetto/trace` has them all.

use prost::Message;

#[derive(Clone, PartialEq, Message)]
pub struct Packet {
    #[prost(message, optional, tag = "1")]
    pub ftrace: Option<FtraceBundle>,
    #[prost(message, optional, tag = "2")]
    pub process_tree: Option<ProcessTree>,
    #[prost(message, optional, tag = "6")]
    pub clock_snapshot: Option<ClockSnapshot>,
    #[prost(uint64, optional, tag = "8")]
    pub timestamp: Option<u64>,
    #[prost(uint32, tag = "10")]
    pub sequence: u32,
    #[prost(message, optional, tag = "11")]
    pub track_event: Option<TrackEvent>,
    #[prost(message, optional, tag = "12")]
    pub interned: Option<Interned>,
    #[prost(uint32, tag = "13")]
    pub flags: u32,
    #[prost(message, optional, tag = "37")]
    pub heap: Option<HeapPacket>,
    #[prost(bool, tag = "41")]
    pub clears_state: bool,
    #[prost(bool, tag = "42")]
    pub follows_loss: bool,
    #[prost(message, optional, tag = "43")]
    pub process: Option<Process>,
    #[prost(message, optional, tag = "44")]
    pub thread: Option<Thread>,
    #[prost(bytes = "vec", optional, tag = "50")]
    pub deflated: Option<Vec<u8>>,
    #[prost(message, optional, tag = "54")]
    pub streamed: Option<Streamed>,
    #[prost(message, optional, tag = "56")]
    pub heap_graph: Option<Unread>,
    #[prost(uint32, optional, tag = "58")]
    pub clock: Option<u32>,
    #[prost(message, optional, tag = "59")]
    pub defaults: Option<Defaults>,
    #[prost(message, optional, tag = "60")]
    pub track: Option<Track>,
    #[prost(message, optional, tag = "61")]
    pub symbols: Option<ModuleSymbols>,
    #[prost(message, optional, tag = "66")]
    pub perf_sample: Option<PerfSample>,
    #[prost(bytes = "vec", optional, tag = "133")]
    pub zstd: Option<Vec<u8>>,
    #[prost(message, optional, tag = "135")]
    pub stack_sample: Option<Unread>,
    #[prost(message, optional, tag = "35")]
    pub statistics: Option<Statistics>,
    #[prost(message, optional, tag = "64")]
    pub deobfuscation: Option<Deobfuscation>,
}

/// A message of which it only matters that it is there.
#[derive(Clone, PartialEq, Message)]
pub struct Unread {}

/// What holds for the later packets of a sequence.
#[derive(Clone, PartialEq, Message)]
pub struct Defaults {
    #[prost(message, optional, tag = "11")]
    pub track_event: Option<EventDefaults>,
    #[prost(message, optional, tag = "12")]
    pub perf_sample: Option<SampleDefaults>,
    #[prost(uint32, optional, tag = "58")]
    pub clock: Option<u32>,
}

#[derive(Clone, PartialEq, Message)]
pub struct EventDefaults {
    #[prost(uint64, optional, tag = "11")]
    pub track: Option<u64>,
}

#[derive(Clone, PartialEq, Message)]
pub struct SampleDefaults {
    #[prost(message, optional, tag = "1")]
    pub timebase: Option<Timebase>,
}

/// The event that samples are taken by.
#[derive(Clone, PartialEq, Message)]
pub struct Timebase {
    #[prost(message, optional, tag = "3")]
    pub tracepoint: Option<Tracepoint>,
    #[prost(int32, tag = "4")]
    pub counter: i32,
    #[prost(bytes = "vec", tag = "10")]
    pub name: Vec<u8>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Tracepoint {
    #[prost(bytes = "vec", tag = "1")]
    pub name: Vec<u8>,
}

/// Several clocks at one moment.
#[derive(Clone, PartialEq, Message)]
pub struct ClockSnapshot {
    #[prost(message, repeated, tag = "1")]
    pub clocks: Vec<Clock>,
    #[prost(uint32, tag = "2")]
    pub primary: u32,
}

#[derive(Clone, PartialEq, Message)]
pub struct Clock {
    #[prost(uint32, tag = "1")]
    pub id: u32,
    #[prost(uint64, tag = "2")]
    pub time: u64,
    #[prost(bool, tag = "3")]
    pub is_incremental: bool,
    #[prost(uint64, optional, tag = "4")]
    pub step: Option<u64>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Interned {
    #[prost(message, repeated, tag = "2")]
    pub event_names: Vec<Text>,
    #[prost(message, repeated, tag = "5")]
    pub function_names: Vec<Text>,
    #[prost(message, repeated, tag = "6")]
    pub frames: Vec<Frame>,
    #[prost(message, repeated, tag = "7")]
    pub stacks: Vec<Stack>,
    #[prost(message, repeated, tag = "17")]
    pub mapping_paths: Vec<Text>,
    #[prost(message, repeated, tag = "18")]
    pub source_paths: Vec<Text>,
    #[prost(message, repeated, tag = "19")]
    pub mappings: Vec<Mapping>,
    #[prost(message, repeated, tag = "16")]
    pub build_ids: Vec<Text>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Text {
    #[prost(uint64, tag = "1")]
    pub id: u64,
    #[prost(bytes = "vec", tag = "2")]
    pub text: Vec<u8>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Mapping {
    #[prost(uint64, tag = "1")]
    pub id: u64,
    #[prost(uint64, repeated, tag = "7")]
    pub path: Vec<u64>,
    #[prost(uint64, tag = "2")]
    pub build_id: u64,
}

#[derive(Clone, PartialEq, Message)]
pub struct Frame {
    #[prost(uint64, tag = "1")]
    pub id: u64,
    #[prost(uint64, tag = "2")]
    pub name: u64,
    #[prost(uint64, tag = "3")]
    pub mapping: u64,
    #[prost(uint64, tag = "4")]
    pub address: u64,
    #[prost(uint64, tag = "5")]
    pub file: u64,
    #[prost(uint32, tag = "6")]
    pub line: u32,
}

/// Its frames come outermost first.
#[derive(Clone, PartialEq, Message)]
pub struct Stack {
    #[prost(uint64, tag = "1")]
    pub id: u64,
    #[prost(uint64, repeated, tag = "2")]
    pub frames: Vec<u64>,
}

/// What a symbolizer has added after the recording.
#[derive(Clone, PartialEq, Message)]
pub struct ModuleSymbols {
    #[prost(bytes = "vec", tag = "1")]
    pub path: Vec<u8>,
    #[prost(message, repeated, tag = "3")]
    pub addresses: Vec<AddressSymbols>,
    #[prost(bytes = "vec", tag = "2")]
    pub build_id: Vec<u8>,
}

/// Its lines come innermost first.
#[derive(Clone, PartialEq, Message)]
pub struct AddressSymbols {
    #[prost(uint64, tag = "1")]
    pub address: u64,
    #[prost(message, repeated, tag = "2")]
    pub lines: Vec<Line>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Line {
    #[prost(bytes = "vec", tag = "1")]
    pub name: Vec<u8>,
    #[prost(bytes = "vec", tag = "2")]
    pub file: Vec<u8>,
    #[prost(uint32, tag = "3")]
    pub line: u32,
}

#[derive(Clone, PartialEq, Message)]
pub struct PerfSample {
    #[prost(uint32, tag = "2")]
    pub pid: u32,
    #[prost(uint32, tag = "3")]
    pub tid: u32,
    #[prost(uint64, optional, tag = "4")]
    pub stack: Option<u64>,
    #[prost(uint64, tag = "17")]
    pub records_lost: u64,
    #[prost(int32, tag = "18")]
    pub skip_reason: i32,
    #[prost(message, optional, tag = "19")]
    pub producer_event: Option<ProducerEvent>,
}

/// The samples of Chrome's profiler.
#[derive(Clone, PartialEq, Message)]
pub struct Streamed {
    #[prost(uint64, repeated, tag = "1")]
    pub stacks: Vec<u64>,
    #[prost(int64, repeated, tag = "2")]
    pub microseconds: Vec<i64>,
}

/// A part of one of heapprofd's dumps.
#[derive(Clone, PartialEq, Message)]
pub struct HeapPacket {
    #[prost(message, repeated, tag = "1")]
    pub texts: Vec<Text>,
    #[prost(message, repeated, tag = "2")]
    pub frames: Vec<Frame>,
    #[prost(message, repeated, tag = "3")]
    pub stacks: Vec<Stack>,
    #[prost(message, repeated, tag = "4")]
    pub mappings: Vec<Mapping>,
    #[prost(message, repeated, tag = "5")]
    pub heaps: Vec<Heap>,
    #[prost(bool, tag = "6")]
    pub is_continued: bool,
}

#[derive(Clone, PartialEq, Message)]
pub struct Heap {
    #[prost(uint64, tag = "1")]
    pub pid: u64,
    #[prost(message, repeated, tag = "2")]
    pub samples: Vec<HeapSample>,
    #[prost(bool, tag = "7")]
    pub has_overrun: bool,
    #[prost(bool, tag = "8")]
    pub is_corrupt: bool,
    #[prost(bool, tag = "10")]
    pub hit_guardrail: bool,
    #[prost(bytes = "vec", tag = "11")]
    pub name: Vec<u8>,
    #[prost(bool, tag = "4")]
    pub is_rejected: bool,
    #[prost(int32, tag = "14")]
    pub error: i32,
}

/// Its figures count from the start of the recording.
#[derive(Clone, PartialEq, Message)]
pub struct HeapSample {
    #[prost(uint64, tag = "1")]
    pub stack: u64,
    #[prost(uint64, tag = "2")]
    pub allocated: u64,
    #[prost(uint64, tag = "3")]
    pub freed: u64,
    #[prost(uint64, tag = "5")]
    pub allocations: u64,
    #[prost(uint64, tag = "6")]
    pub frees: u64,
    #[prost(uint64, tag = "8")]
    pub at_peak: u64,
    #[prost(uint64, tag = "9")]
    pub objects_at_peak: u64,
}

#[derive(Clone, PartialEq, Message)]
pub struct TrackEvent {
    #[prost(int64, optional, tag = "1")]
    pub microseconds_since: Option<i64>,
    #[prost(message, optional, tag = "6")]
    pub legacy: Option<LegacyEvent>,
    #[prost(int32, tag = "9")]
    pub kind: i32,
    #[prost(uint64, optional, tag = "10")]
    pub name_id: Option<u64>,
    #[prost(uint64, optional, tag = "11")]
    pub track: Option<u64>,
    #[prost(int64, optional, tag = "16")]
    pub microseconds: Option<i64>,
    #[prost(bytes = "vec", optional, tag = "23")]
    pub name: Option<Vec<u8>>,
    #[prost(message, optional, tag = "55")]
    pub inline_stack: Option<InlineStack>,
    #[prost(uint64, optional, tag = "56")]
    pub stack: Option<u64>,
    #[prost(double, optional, tag = "57")]
    pub stack_weight: Option<f64>,
}

#[derive(Clone, PartialEq, Message)]
pub struct LegacyEvent {
    #[prost(uint64, tag = "1")]
    pub name_id: u64,
    #[prost(int32, tag = "2")]
    pub phase: i32,
    #[prost(int64, optional, tag = "3")]
    pub microseconds: Option<i64>,
    #[prost(int32, optional, tag = "18")]
    pub pid: Option<i32>,
    #[prost(int32, optional, tag = "19")]
    pub tid: Option<i32>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Track {
    #[prost(uint64, tag = "1")]
    pub id: u64,
    #[prost(bytes = "vec", optional, tag = "2")]
    pub name: Option<Vec<u8>>,
    #[prost(message, optional, tag = "3")]
    pub process: Option<Process>,
    #[prost(message, optional, tag = "4")]
    pub thread: Option<Thread>,
    #[prost(bytes = "vec", optional, tag = "10")]
    pub static_name: Option<Vec<u8>>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Process {
    #[prost(int32, tag = "1")]
    pub pid: i32,
    #[prost(bytes = "vec", repeated, tag = "2")]
    pub command: Vec<Vec<u8>>,
    #[prost(bytes = "vec", optional, tag = "6")]
    pub name: Option<Vec<u8>>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Thread {
    #[prost(int32, tag = "1")]
    pub pid: i32,
    #[prost(int64, tag = "2")]
    pub tid: i64,
    #[prost(bytes = "vec", optional, tag = "5")]
    pub name: Option<Vec<u8>>,
    #[prost(int64, optional, tag = "6")]
    pub microseconds: Option<i64>,
}

#[derive(Clone, PartialEq, Message)]
pub struct ProcessTree {
    #[prost(message, repeated, tag = "1")]
    pub processes: Vec<ListedProcess>,
    #[prost(message, repeated, tag = "2")]
    pub threads: Vec<ListedThread>,
}

#[derive(Clone, PartialEq, Message)]
pub struct ListedProcess {
    #[prost(int32, tag = "1")]
    pub pid: i32,
    #[prost(bytes = "vec", repeated, tag = "3")]
    pub command: Vec<Vec<u8>>,
}

#[derive(Clone, PartialEq, Message)]
pub struct ListedThread {
    #[prost(int32, tag = "1")]
    pub tid: i32,
    #[prost(bytes = "vec", optional, tag = "2")]
    pub name: Option<Vec<u8>>,
}

#[derive(Clone, PartialEq, Message)]
pub struct FtraceBundle {
    #[prost(message, repeated, tag = "2")]
    pub events: Vec<FtraceEvent>,
    #[prost(bool, tag = "3")]
    pub has_lost_events: bool,
    #[prost(message, optional, tag = "4")]
    pub compact: Option<CompactSwitches>,
}

#[derive(Clone, PartialEq, Message)]
pub struct FtraceEvent {
    #[prost(uint64, tag = "1")]
    pub time: u64,
    #[prost(uint32, tag = "2")]
    pub tid: u32,
    #[prost(message, optional, tag = "3")]
    pub print: Option<Print>,
    #[prost(message, optional, tag = "4")]
    pub switch: Option<Switch>,
    #[prost(message, optional, tag = "236")]
    pub rename: Option<Rename>,
}

/// A line that Android's atrace wrote.
#[derive(Clone, PartialEq, Message)]
pub struct Print {
    #[prost(bytes = "vec", tag = "2")]
    pub text: Vec<u8>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Switch {
    #[prost(bytes = "vec", tag = "1")]
    pub previous_name: Vec<u8>,
    #[prost(int32, tag = "2")]
    pub previous_tid: i32,
    #[prost(bytes = "vec", tag = "5")]
    pub next_name: Vec<u8>,
    #[prost(int32, tag = "6")]
    pub next_tid: i32,
}

/// The threads that were switched to, as columns.
#[derive(Clone, PartialEq, Message)]
pub struct CompactSwitches {
    #[prost(int32, repeated, tag = "3")]
    pub tids: Vec<i32>,
    #[prost(bytes = "vec", repeated, tag = "5")]
    pub names: Vec<Vec<u8>>,
    #[prost(uint32, repeated, tag = "6")]
    pub name_indices: Vec<u32>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Rename {
    #[prost(int32, tag = "1")]
    pub tid: i32,
    #[prost(bytes = "vec", tag = "3")]
    pub name: Vec<u8>,
}

/// Its frames come outermost first.
#[derive(Clone, PartialEq, Message)]
pub struct InlineStack {
    #[prost(message, repeated, tag = "1")]
    pub frames: Vec<Line>,
}

#[derive(Clone, PartialEq, Message)]
pub struct ProducerEvent {
    #[prost(int32, tag = "1")]
    pub stop_reason: i32,
}

#[derive(Clone, PartialEq, Message)]
pub struct Statistics {
    #[prost(message, repeated, tag = "1")]
    pub buffers: Vec<BufferStatistics>,
}

#[derive(Clone, PartialEq, Message)]
pub struct BufferStatistics {
    #[prost(uint64, tag = "3")]
    pub overwritten_chunks: u64,
    #[prost(uint64, tag = "18")]
    pub discarded_chunks: u64,
    #[prost(uint64, tag = "19")]
    pub writer_losses: u64,
}

/// A ProGuard mapping that was appended to the trace.
#[derive(Clone, PartialEq, Message)]
pub struct Deobfuscation {
    #[prost(message, repeated, tag = "3")]
    pub classes: Vec<ObfuscatedClass>,
}

#[derive(Clone, PartialEq, Message)]
pub struct ObfuscatedClass {
    #[prost(bytes = "vec", tag = "1")]
    pub name: Vec<u8>,
    #[prost(bytes = "vec", tag = "2")]
    pub original: Vec<u8>,
    #[prost(message, repeated, tag = "4")]
    pub methods: Vec<ObfuscatedMethod>,
}

/// Its original name has a class only if that is another one.
#[derive(Clone, PartialEq, Message)]
pub struct ObfuscatedMethod {
    #[prost(bytes = "vec", tag = "1")]
    pub name: Vec<u8>,
    #[prost(bytes = "vec", tag = "2")]
    pub original: Vec<u8>,
}
