//! Telling the threads that wait from those that run.

use crate::model::{Frame, Tables};

/// The JVM calls a thread runnable while it waits in these methods. Each has its true state here.
const WAITING_METHODS: &[(&str, &str)] = &[
    (".waitForReferencePendingList", "waiting"),
    (".takeVirtualThreadListToUnblock", "waiting"),
    // A virtual thread that is pinned to its carrier parks that.
    ("Unsafe.park", "waiting"),
    ("Object.wait0", "waiting"),
    // In JDK 21, a dump with virtual threads has no states at all.
    ("VirtualThread.park", "waiting"),
    ("VirtualThread.parkNanos", "timed_waiting"),
    ("Thread.sleep0", "timed_waiting"),
    ("Thread.sleepNanos0", "timed_waiting"),
    (".waitForProcessExit", "waiting"),
    (".waitForProcessExit0", "waiting"),
    ("LinuxWatchService.poll", "waiting"),
    (".epollWait", "waiting"),
    (".epollWait0", "waiting"),
    ("EPoll.wait", "waiting"),
    ("PollArrayWrapper.poll0", "waiting"),
    ("KQueue.poll", "waiting"),
    (".kevent0", "waiting"),
    (".keventWait", "waiting"),
    ("SubSelector.poll0", "waiting"),
    (".socketAccept", "network"),
    (".accept0", "network"),
    (".socketConnect", "network"),
    (".socketRead0", "network"),
    ("SocketDispatcher.read0", "network"),
    ("SocketDispatcher.readv0", "network"),
    ("DatagramChannelImpl.receive0", "network"),
    ("DatagramSocketImpl.receive0", "network"),
    ("DatagramSocketImpl.peekData", "network"),
    (".lookupAllHostAddr", "network"),
    ("sun.nio.ch.Net.accept", "network"),
    ("sun.nio.ch.Net.connect0", "network"),
    ("sun.nio.ch.Net.poll", "network"),
    ("sun.nio.ch.Net.pollConnect", "network"),
];

/// The same for methods that also read files, and only wait if one of their nearest callers is this.
const WAITING_READS: &[(&str, &str, &str)] = &[
    ("FileDispatcherImpl.read0", "SocketDispatcher.", "network"),
    ("FileDispatcherImpl.readv0", "SocketDispatcher.", "network"),
    ("FileInputStream.readBytes", "PipeInputStream.", "waiting"),
];
const NEAREST_CALLERS: usize = 3;

/// The state of a thread that the JVM calls runnable, if its innermost frames show that it waits.
pub fn true_state(tables: &Tables, frames: &[Frame]) -> Option<&'static str> {
    let mut names = frames.iter().map(|frame| tables.name_of(frame.function));
    let (method, callers) = (names.next()?, names.take(NEAREST_CALLERS));
    let always = WAITING_METHODS.iter().find(|(ending, _)| method.ends_with(ending));
    always.map(|&(_, state)| state).or_else(|| {
        let is_it = |(ending, caller, _): &&(&str, &str, &str)| {
            method.ends_with(ending) && callers.clone().any(|name| name.contains(caller))
        };
        WAITING_READS.iter().find(is_it).map(|&(.., state)| state)
    })
}
