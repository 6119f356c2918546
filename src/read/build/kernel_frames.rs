//! The BPF tools don't mark the kernel's frames, so those are known by where its stacks start.

/// How the outermost function of a Linux kernel stack can start. Nothing else in the output tells
/// such a stack from a user's.
const KERNEL_ENTRIES: &[&str] = &[
    "entry_SYSCALL",
    "entry_SYSENTER",
    "do_syscall_64",
    "ret_from_",
    "secondary_startup",
    "common_startup_64",
    "start_secondary",
    "start_kernel",
    "x86_64_start",
    "cpu_startup_entry",
    "do_idle",
    "asm_exc_",
    "asm_sysvec_",
    "asm_common_interrupt",
    "page_fault",
    "el0_",
    "el0t_",
    "el1h_",
    "__primary_switched",
    "__secondary_switched",
    "0xffff",
    "ffff",
];

pub fn is_entry(name: &str) -> bool {
    KERNEL_ENTRIES.iter().any(|entry| name.starts_with(entry))
}
