//! Naming the kernel's code, from the first list of symbols that is known to be the recorded one's.

use std::borrow::Cow;
use std::sync::atomic::{AtomicBool, Ordering};

use super::{Header, KERNEL, Modules};
use crate::binary::{self, Binary, KernelSymbols, Lack, Wanted};
use crate::names::module;
use crate::parallel;

impl Modules<'_> {
    pub(super) fn kernel_name(&self, header: &Header, address: u64) -> Result<&str, Lack> {
        let symbols = self.shared.kernel.get_or_init(|| self.load_kernel(header));
        symbols.find(address).ok_or(if symbols.is_empty() {
            Lack::NotFound
        } else {
            Lack::NoSymbols
        })
    }

    /// A running kernel takes a tenth of a second to list its symbols, in which binaries are loaded.
    fn load_kernel(&self, header: &Header) -> KernelSymbols {
        let anchor = self.kernel_anchor.as_ref().map(|(name, address)| (name.as_str(), *address));
        let (given, build_id) = (&self.kernel_list, header.build_ids.get(KERNEL));
        let shared = self.shared;

        let is_running = self.options.local_files
            && !header.is_simpleperf
            && binary::is_running_kernel(
                build_id,
                header.release.as_deref(),
                header.host.as_deref(),
            );
        let is_done = AtomicBool::new(!is_running || self.options.job_count() == 1);
        let load = || {
            let files = [
                is_running.then(|| binary::open_regular("/proc/kallsyms".as_ref())).flatten(),
                build_id.and_then(|id| shared.locator.cached_kernel_symbols(id)),
            ];
            let read =
                files.into_iter().flatten().filter_map(|file| std::io::read_to_string(file).ok());
            let lists = given.as_deref().map(Cow::from).into_iter().chain(read.map(Cow::from));
            let mut tables = lists.map(|list| KernelSymbols::parse(&list, anchor));
            let symbols = tables.find(|symbols| !symbols.is_empty());
            is_done.store(true, Ordering::Relaxed);
            symbols.unwrap_or_default()
        };
        let preload = || {
            let files = header.build_ids.iter().filter(|(path, _)| path.starts_with('/'));
            for (path, id) in files.take_while(|_| !is_done.load(Ordering::Relaxed)) {
                let wanted = Wanted { path: path.clone(), build_id: Some(id.clone()), inode: None };
                let binary = shared.binary(&wanted);
                binary
                    .get_or_init(|| shared.locator.binary(&wanted))
                    .iter()
                    .for_each(Binary::load_lines);
            }
        };
        let steps = if is_done.load(Ordering::Relaxed) { 0 } else { usize::MAX };
        parallel::join(steps, preload, load).1
    }
}

/// Whether a symbol such as `ext4_sync [ext4]` is of another module than the one at `path`.
pub fn is_of_other_module(symbol: &str, path: &str) -> bool {
    let listed = symbol.rsplit_once(" [").and_then(|(_, module)| module.strip_suffix(']'));
    let mapped = module::file_name(path).split_once(".ko").map(|(name, _)| name.replace('-', "_"));
    listed.zip(mapped).is_some_and(|(listed, mapped)| listed != mapped)
}
