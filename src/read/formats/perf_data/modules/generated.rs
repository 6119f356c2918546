//! Naming the code that a runtime generated.

use super::{Address, Modules, Role, add_function};
use crate::binary::{JitCode, Lack};
use crate::model::{Frame, Tables};
use crate::names::{self, module};
use crate::read::build::inlining;

impl Modules<'_> {
    /// A runtime maps its jitdump, only to tell perf where that is.
    pub fn add_jitdump(&mut self, pid: i64, path: &str) {
        if let Some(file) = self.locator.side_file(path) {
            self.generated_code(pid).add_jitdump(file);
        }
    }

    fn generated_code(&mut self, pid: i64) -> &mut JitCode {
        self.generated.entry(pid).or_insert_with(|| {
            let mut code = JitCode::default();
            self.locator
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

    /// The frames of an address in generated code, innermost first.
    pub fn generated_frames(
        &mut self,
        tables: &mut Tables,
        pid: i64,
        address: Address,
    ) -> &[(Frame, Role)] {
        let name = self
            .generated_code(pid)
            .find(address.value.wrapping_sub(address.is_return.into()))
            .cloned();
        let name = name.as_deref().unwrap_or_default();
        let range = self.known_generated.get([name.as_bytes(), &pid.to_le_bytes()], || {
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
        });
        &self.frames[range.start as usize..range.end as usize]
    }
}

fn perf_map(pid: i64) -> String {
    format!("/tmp/perf-{pid}.map")
}
