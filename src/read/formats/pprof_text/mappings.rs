//! Naming the addresses of a native heap profile, by the copy of `/proc/self/maps` at its end.

use std::collections::BTreeMap;
use std::path::Path;

use std::sync::LazyLock;

use ahash::AHashMap;
use regex::Regex;

#[cfg(feature = "native")]
use crate::binary::{self, Binary, Locator, Wanted};
use crate::model::{Frame, Tables};
use crate::names::module;
use crate::read::ReadOptions;
use crate::read::build::site::Site;

/// How the names of the allocators' own functions start, and those of their libraries.
const ALLOCATORS: [&str; 6] =
    ["_rjem_", "prof_backtrace", "tcmalloc::", "MallocHook::", "libjemalloc", "libtcmalloc"];

/// A user's function can start with `je_` or `tc_` too, so what follows has to be one of these.
static PREFIXED: LazyLock<Regex> = LazyLock::new(|| {
    let entry = "(m|c|re|v|pv|r|x)allocx?|aligned_alloc|(posix_)?memalign|new(array)?";
    let variant = "(_(default|nothrow|aligned|aligned_nothrow|skip_new_handler))?";
    Regex::new(&format!("^((je|tc)_({entry}){variant}$|je_prof_)")).expect("the pattern is valid")
});

fn is_of_allocator(name: &str) -> bool {
    ALLOCATORS.iter().any(|start| name.starts_with(start)) || PREFIXED.is_match(name)
}

struct Mapping {
    end: u64,
    offset: u64,
    path: String,
    #[cfg_attr(not(feature = "native"), expect(dead_code))]
    inode: Option<u64>,
}

pub struct Mappings<'a> {
    options: &'a ReadOptions,
    /// By their start.
    ranges: BTreeMap<u64, Mapping>,
    known: AHashMap<u64, Vec<Frame>>,
    #[cfg(feature = "native")]
    locator: Locator,
    #[cfg(feature = "native")]
    binaries: AHashMap<String, Option<Binary>>,
}

impl<'a> Mappings<'a> {
    #[cfg_attr(not(feature = "native"), expect(unused_variables))]
    pub fn new(options: &'a ReadOptions, profile: Option<&Path>) -> Self {
        Self {
            options,
            ranges: BTreeMap::new(),
            known: AHashMap::new(),
            #[cfg(feature = "native")]
            locator: Locator {
                roots: options.symfs.clone(),
                beside: None,
                may_be_local: options.symfs.is_empty(),
                is_confined: !options.local_files,
                recorded_at: profile.and_then(binary::modified),
            },
            #[cfg(feature = "native")]
            binaries: AHashMap::new(),
        }
    }

    /// Adds a line like `00400000-0040b000 r-xp 00001000 08:01 1234  /usr/bin/cat`.
    pub fn add(&mut self, line: &str) -> Option<()> {
        let (mut words, hex) = (line.splitn(6, ' '), |digits| u64::from_str_radix(digits, 16).ok());
        let ((start, end), _, offset) =
            (words.next()?.split_once('-')?, words.next()?, words.next()?);
        let (inode, path) =
            (words.nth(1)?.parse().ok().filter(|&it| it != 0), words.next()?.trim_start());
        let mapping =
            Mapping { end: hex(end)?, offset: hex(offset)?, path: path.to_owned(), inode };
        self.ranges.insert(hex(start)?, mapping);
        Some(())
    }

    /// The frames of some return addresses, innermost first, without those of the allocator.
    pub fn frames(&mut self, tables: &mut Tables, addresses: &[u64]) -> Vec<Frame> {
        let mut frames = Vec::new();
        for address in addresses.iter().map(|address| address.saturating_sub(1)) {
            if !self.known.contains_key(&address) {
                let found = self.name(tables, address);
                self.known.insert(address, found);
            }
            frames.extend(&self.known[&address]);
        }
        let is_allocator = |frame: &Frame| {
            let function = &tables.functions[frame.function];
            let library = tables.texts.get(function.module).map_or("", module::file_name);
            is_of_allocator(&tables.texts[function.name]) || is_of_allocator(library)
        };
        let own = frames.iter().rposition(is_allocator).map_or(0, |last| last + 1);
        frames.split_off(own.min(frames.len().saturating_sub(1)))
    }

    fn name(&mut self, tables: &mut Tables, address: u64) -> Vec<Frame> {
        let found =
            self.ranges.range(..=address).next_back().filter(|(_, mapping)| address < mapping.end);
        let Some((start, mapping)) = found else {
            return vec![Site::default().unnamed(tables, address, self.options)];
        };
        let (module, offset) = (&*mapping.path, (address - start).wrapping_add(mapping.offset));
        #[cfg(feature = "native")]
        {
            let wanted = Wanted { path: module.to_owned(), build_id: None, inode: mapping.inode };
            let binary = self
                .binaries
                .entry(module.to_owned())
                .or_insert_with(|| self.locator.binary(&wanted).ok());
            let calls = binary
                .as_ref()
                .and_then(|binary| Some(binary.calls_at(binary.address_of(offset)?)));
            if let Some(calls) = calls.filter(|calls| !calls.is_empty()) {
                return Site { module, ..Site::default() }.calls(
                    tables,
                    &calls,
                    self.options.raw_names,
                    |call| (&call.name, call.file.as_deref().unwrap_or_default(), call.line),
                );
            }
        }
        vec![Site { module, ..Site::default() }.unnamed(tables, offset, self.options)]
    }
}

#[cfg(test)]
mod tests {
    use super::is_of_allocator;

    #[test]
    fn a_prefix_alone_makes_no_allocator() {
        let own = ["tc_malloc", "tc_newarray_nothrow", "je_mallocx", "je_prof_backtrace"];
        assert_eq!(own.map(is_of_allocator), [true; 4]);
        assert_eq!(["tc_load", "tc_new_order", "je_parse"].map(is_of_allocator), [false; 3]);
    }
}
