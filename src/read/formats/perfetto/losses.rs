//! The ways in which a trace says that it lacks something.

use super::schema::Packet;

/// What a packet says has gone wrong.
pub fn told_by(packet: &Packet) -> impl Iterator<Item = &'static str> {
    let heaps = || packet.heap.iter().flat_map(|it| &it.heaps);
    let buffers = || packet.statistics.iter().flat_map(|it| &it.buffers);
    let event = packet.perf_sample.as_ref().and_then(|it| it.producer_event.as_ref());
    let losses = [
        (
            heaps().any(|it| it.has_overrun || it.is_corrupt || it.hit_guardrail || it.error != 0),
            "heapprofd had to stop early, so later allocations are missing",
        ),
        (
            heaps().any(|it| it.is_rejected),
            "heapprofd left out a process that another session was profiling",
        ),
        (
            event.is_some_and(|it| it.stop_reason != 0),
            "traced_perf hit its guardrail, so later samples are missing",
        ),
        (
            packet.ftrace.as_ref().is_some_and(|it| it.has_lost_events),
            "the kernel's buffer was full, so some of its events are missing",
        ),
        (
            buffers().any(|it| it.overwritten_chunks > 0),
            "the trace's ring buffer was full, so its start is missing",
        ),
        (
            buffers().any(|it| it.discarded_chunks > 0),
            "the trace's buffer was full, so its end is missing",
        ),
        (
            buffers().any(|it| it.writer_losses > 0),
            "a writer could not keep up, so some of its events are missing",
        ),
    ];
    losses.into_iter().filter_map(|(has_happened, message)| has_happened.then_some(message))
}
