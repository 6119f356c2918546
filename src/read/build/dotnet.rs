//! What dotnet-trace adds to the stacks that it converts.

/// Whether a frame stands for a process, a thread or a kind of time, and for no call.
pub fn is_pseudo_frame(name: &str) -> bool {
    const NAMES: [&str; 6] =
        ["CPU_TIME", "UNMANAGED_CODE_TIME", "BLOCKED_TIME", "(Non-Activities)", "Threads", "ROOT"];
    const STARTS: [&str; 4] = ["Process ", "Process32 ", "Process64 ", "Thread ("];
    NAMES.contains(&name) || STARTS.iter().any(|start| name.starts_with(start))
}
