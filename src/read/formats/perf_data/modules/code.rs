//! The addresses of frames and the machine code around them, for a report.

use super::{Address, Modules};
use crate::error::Warning;
use crate::model::{Function, Tables};
use crate::read::build::Builder;
use crate::read::formats::perf_data::processes::Mapping;

impl Modules<'_> {
    pub(super) fn tells_addresses_apart(&self) -> bool {
        self.options.raw_names || self.options.addresses || self.options.keeps_unnamed_apart()
    }

    /// Gives the frames from `first` on their address, if an output needs it. `guess` is that address
    /// as their module has it, for when its file is not at hand.
    pub(super) fn keep_address(
        &mut self,
        tables: &mut Tables,
        first: usize,
        mapping: Option<&Mapping>,
        address: Address,
        guess: u64,
    ) {
        let is_unnamed = tables.name_of(self.frames[first].0.function).starts_with('[');
        let (filter, path) =
            (&self.options.binary_filter, mapping.map_or("", |mapping| self.path(mapping.module)));
        let is_wanted = self.options.disassembles()
            && (filter.is_empty() || filter.iter().any(|part| path.contains(part)));
        let is_needed = if is_unnamed { self.options.keeps_unnamed_apart() } else { is_wanted };
        if !is_needed {
            return;
        }
        let in_file = mapping.and_then(|mapping| {
            Some((
                mapping.module,
                self.binary(mapping.module).ok()?.address_of(mapping.offset_of(address.value))?,
            ))
        });
        let Some(own) = in_file.map(|(_, own)| own).or(is_unnamed.then_some(guess)) else { return };
        self.sampled.extend(in_file.filter(|_| !is_unnamed));
        let address = Some(tables.texts.intern(&format!("{own:x}")));
        for (frame, _) in &mut self.frames[first..] {
            let lack = self.lacking.get(&frame.function).copied();
            frame.function =
                tables.functions.intern(Function { address, ..tables.functions[frame.function] });
            self.lacking.extend(lack.map(|lack| (frame.function, lack)));
        }
    }

    /// Disassembles the functions that samples were in.
    pub fn add_listings(&mut self, builder: &mut Builder) {
        let mut sampled = std::mem::take(&mut self.sampled);
        sampled.sort_unstable_by_key(|&(module, _)| module.0);
        for same in sampled.chunk_by(|a, b| a.0 == b.0) {
            let path = crate::names::printable(self.path(same[0].0)).into_owned();
            let addresses = same.iter().map(|&(_, address)| address);
            match self.binary(same[0].0).ok().and_then(|binary| binary.listings(&path, addresses)) {
                Some(listings) => builder.tables.listings.extend(listings),
                None => builder.warnings.push(Warning::advice(format!(
                    "the code of {path} is not x86 or ARM, so it is not disassembled"
                ))),
            }
        }
    }
}
