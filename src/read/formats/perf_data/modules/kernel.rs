//! Naming the kernel's code, from the first list of symbols that is known to be the recorded one's.

use super::{Header, KERNEL, Modules};
use crate::binary::{self, KernelSymbols, Lack, Locator};
use crate::names::module;

impl Modules<'_> {
    pub(super) fn kernel_name(&mut self, header: &Header, address: u64) -> Result<&str, Lack> {
        let symbols = self.kernel.get_or_insert_with(|| {
            let anchor =
                self.kernel_anchor.as_ref().map(|(name, address)| (name.as_str(), *address));
            let build_id = header.build_ids.get(KERNEL);
            let is_running = !header.is_simpleperf
                && binary::is_running_kernel(
                    build_id,
                    header.release.as_deref(),
                    header.host.as_deref(),
                );
            let files = [
                is_running.then(|| binary::open_regular("/proc/kallsyms".as_ref())).flatten(),
                build_id.and_then(Locator::cached_kernel_symbols),
            ];
            let lists = self.kernel_list.take().into_iter().chain(
                files.into_iter().flatten().filter_map(|file| std::io::read_to_string(file).ok()),
            );
            lists
                .map(|list| KernelSymbols::parse(&list, anchor))
                .find(|symbols| !symbols.is_empty())
                .unwrap_or_default()
        });
        symbols.find(address).ok_or(if symbols.is_empty() {
            Lack::NotFound
        } else {
            Lack::NoSymbols
        })
    }
}

/// Whether a symbol such as `ext4_sync [ext4]` is of another module than the one at `path`.
pub fn is_of_other_module(symbol: &str, path: &str) -> bool {
    let listed = symbol.rsplit_once(" [").and_then(|(_, module)| module.strip_suffix(']'));
    let mapped = module::file_name(path).split_once(".ko").map(|(name, _)| name.replace('-', "_"));
    listed.zip(mapped).is_some_and(|(listed, mapped)| listed != mapped)
}
