//! Naming the code that a runtime generated.

use super::{Address, Frames, Header, Mapping, Modules, Role, add_function};
use crate::binary::{JitCode, Lack, Wanted};
use crate::model::Tables;
use crate::names::{self, module};
use crate::read::build::inlining;

impl Modules<'_> {
    /// A runtime maps its jitdump, only to tell perf where that is.
    pub fn add_jitdump(&mut self, pid: i64, path: &str) {
        if let Some(file) = self.shared.locator.side_file(path) {
            self.generated_code(pid).add_jitdump(file);
        }
    }

    fn generated_code(&mut self, pid: i64) -> &mut JitCode {
        self.generated.entry(pid).or_insert_with(|| {
            let mut code = JitCode::default();
            self.shared
                .locator
                .side_file(&perf_map(pid))
                .into_iter()
                .for_each(|file| code.add_perf_map(file));
            code
        })
    }

    /// Loads what a process generated up to `time`, and says how many loads are yet to come.
    pub fn advance_generated_code(&mut self, pid: i64, time: u64) -> usize {
        self.generated.get_mut(&pid).map_or(0, |code| code.advance(time))
    }

    /// The mapping of the code that a process's symbol map names, in a recording by simpleperf. It
    /// has no record of its own, so it stands in wherever no file has the address.
    pub fn symbol_map(
        &mut self,
        header: &Header,
        pid: i64,
        mapping: Option<&Mapping>,
        address: Address,
    ) -> Option<Mapping> {
        let is_in_file =
            |mapping: &Mapping| header.embedded.files.contains_key(self.path(mapping.module));
        let path = header
            .embedded
            .symbol_maps
            .get(&pid)
            .filter(|_| !address.is_kernel && !mapping.is_some_and(is_in_file))?;
        header.embedded.files.get(path)?.symbols.find(address.value)?;
        let module = self.add(Wanted { path: path.clone(), build_id: None, inode: None });
        Some(Mapping { module, start: 0, offset: 0, pid, is_art_jit: false })
    }

    /// The frames of an address in generated code, innermost first. It is looked up among the code
    /// of its own process, and then of the one that mapped it.
    pub fn generated_frames(
        &mut self,
        tables: &mut Tables,
        pids @ [pid, _]: [i64; 2],
        address: Address,
    ) -> Frames {
        let value = address.value.wrapping_sub(address.is_return.into());
        let name = pids.into_iter().find_map(|pid| self.generated_code(pid).find(value).cloned());
        let name = name.as_deref().unwrap_or_default();
        self.known_generated.get([name.as_bytes(), &pid.to_le_bytes()], || {
            let (path, start) = (perf_map(pid), self.frames.len() as u32);
            let functions = if name.is_empty() {
                let placeholder =
                    add_function(tables, &module::placeholder(Some(&path), None), &path, None);
                self.lacking.insert(placeholder, Lack::NoSymbols);
                vec![placeholder]
            } else {
                let tidy = |name| names::tidy_unless(self.options.raw_names, name);
                inlining::links(name, &path)
                    .map(|(link, kind)| add_function(tables, &tidy(link), &path, kind))
                    .collect()
            };
            self.frames
                .extend(functions.into_iter().rev().map(|function| (function.into(), Role::Other)));
            start..self.frames.len() as u32
        })
    }
}

fn perf_map(pid: i64) -> String {
    format!("/tmp/perf-{pid}.map")
}
