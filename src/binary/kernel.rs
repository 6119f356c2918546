//! The kernel's symbols, as `/proc/kallsyms` lists them.

use std::borrow::Cow;

use super::{BuildId, SymbolTable};

/// No function is this long. It keeps the last symbol of a module from claiming what follows.
const LONGEST_SYMBOL_BYTES: u64 = 1 << 20;

#[derive(Default)]
pub struct KernelSymbols {
    table: SymbolTable,
}

impl KernelSymbols {
    /// Parses lines like `ffffffff81000000 T _stext`, which end in `[module]` for a loadable one.
    ///
    /// The kernel moves at every boot. `anchor` is a symbol and the address that it had in the
    /// recording, which tells by how much. Modules move separately, so then they are left out.
    pub fn parse(text: &str, anchor: Option<(&str, u64)>) -> Self {
        let lines = || {
            text.lines().filter_map(|line| {
                let mut words = line.split_ascii_whitespace();
                let address = u64::from_str_radix(words.next()?, 16).ok()?;
                Some((address, words.next()?, words.next()?, words.next()))
            })
        };
        let listed = |name| lines().find(|line| line.2 == name).map(|line| line.0);
        let shift = anchor
            .and_then(|(name, recorded)| Some(recorded.wrapping_sub(listed(name)?)))
            .unwrap_or(0);
        let mut table = SymbolTable::default();
        // Without the right to see them, every address is 0.
        let is_code = |&(address, class, name, _): &(u64, &str, &str, _)| {
            address != 0 && matches!(class, "T" | "t" | "W" | "w") && !name.starts_with('$')
        };
        let mut code =
            lines().filter(is_code).filter(|line| shift == 0 || line.3.is_none()).peekable();
        while let Some((address, _, name, module)) = code.next() {
            // Of several names for one address, perf shows the last.
            if code.peek().is_none_or(|next| next.0 != address) {
                // An interrupt at a function's first byte is looked up in the padding before it.
                let name = name.trim_start_matches("__pfx_").trim_start_matches("__cfi_");
                let name =
                    module.map_or(name.into(), |module| Cow::Owned(format!("{name} {module}")));
                let start = address.wrapping_add(shift);
                table.add_open(start, start.saturating_add(LONGEST_SYMBOL_BYTES), 0, &name);
            }
        }
        Self { table: table.sealed() }
    }

    /// A name, which for one in a module is like `ext4_sync [ext4]`.
    pub fn find(&self, address: u64) -> Option<&str> {
        self.table.find(address)
    }

    pub fn is_empty(&self) -> bool {
        self.table.is_empty()
    }
}

/// Whether this machine runs the recorded kernel. A recording without build ids, as from a pipe,
/// has to match in both the kernel's release and the machine's name.
pub fn is_running_kernel(
    build_id: Option<&BuildId>,
    release: Option<&str>,
    host: Option<&str>,
) -> bool {
    let is_current = |name: &str, recorded: Option<&str>| {
        std::fs::read_to_string(format!("/proc/sys/kernel/{name}"))
            .is_ok_and(|current| Some(current.trim()) == recorded)
    };
    match build_id {
        Some(id) => std::fs::read("/sys/kernel/notes")
            .is_ok_and(|notes| memchr::memmem::find(&notes, id.bytes()).is_some()),
        None => is_current("osrelease", release) && is_current("hostname", host),
    }
}

#[cfg(test)]
mod tests {
    use super::KernelSymbols;

    const LIST: &str =
        "1000 T _text\n1100 t __idle\n1100 T idle\n1200 D jiffies\n9000 t ext4_sync\t[ext4]\n";

    #[test]
    fn symbols_follow_the_kernel_to_where_it_was_recorded() {
        let unmoved = KernelSymbols::parse(LIST, Some(("_text", 0x1000)));
        assert_eq!(
            [0xfff, 0x1204, 0x9004].map(|address| unmoved.find(address)),
            [None, Some("idle"), Some("ext4_sync [ext4]")]
        );
        let moved = KernelSymbols::parse(LIST, Some(("_text", 0x40_1000)));
        assert_eq!(
            [0x1104, 0x40_1104, 0x60_9004].map(|address| moved.find(address)),
            [None, Some("idle"), None]
        );
        assert_eq!(KernelSymbols::parse("10 t __pfx_f\n20 T f\n", None).find(0x1f), Some("f"));
        assert!(KernelSymbols::parse("0000 T _text\n", None).is_empty());
    }
}
