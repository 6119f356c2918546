//! An ELF file's symbols, source lines, code and unwinding tables.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, OnceLock};

use object::read::{ReadCache, ReadCacheRange};
use object::{Object, ObjectSection, ObjectSegment, ObjectSymbol, ReadRef, SymbolKind};

use super::disassemble::{Disassembler, branch_target};
use super::files::{open_regular, split_archive};
use super::{BuildId, SymbolTable, Unwinder, plt};
use crate::limits::MAX_FUNCTION_BYTES;
use crate::model::{Instruction, Listing};
use crate::names;

/// The symbols of the largest libraries take a few megabytes.
const MAX_MINI_DEBUG_BYTES: u64 = 256 << 20;

/// An open ELF file, of which only the parts that are asked for are read.
pub struct Image {
    pub path: PathBuf,
    file: ReadCache<File>,
    /// Its bytes within an archive, if it is in one.
    range: Option<Range<u64>>,
}

impl Image {
    pub fn open(path: &Path, file: File, range: Option<Range<u64>>) -> Option<Self> {
        Some(Self { path: path.to_owned(), file: ReadCache::new(file), range })
            .filter(|image| image.parse().is_some())
    }

    fn parse(&self) -> Option<object::File<'_, ReadCacheRange<'_, File>>> {
        let range = self.range.clone().or_else(|| Some(0..(&self.file).len().ok()?))?;
        object::File::parse(self.file.range(range.start, range.end - range.start)).ok()
    }

    pub fn build_id(&self) -> Option<BuildId> {
        BuildId::new(self.parse()?.build_id().ok()??)
    }

    /// The name and the checksum of its debug file.
    pub fn debug_link(&self) -> Option<(String, u32)> {
        let (name, checksum) = self.parse()?.gnu_debuglink().ok()??;
        Some((String::from_utf8_lossy(name).into_owned(), checksum))
    }

    fn has_dwarf(&self) -> bool {
        self.range.is_none() && self.parse().is_some_and(|file| file.has_debug_symbols())
    }
}

/// One function that an address is in. There are several where some were inlined.
pub struct Call {
    /// As the file has it, so perhaps mangled.
    pub name: String,
    pub file: Option<String>,
    pub line: u32,
}

/// A binary that is known to be the recorded one. It keeps no file open.
pub struct Binary {
    /// The file offsets of each segment, and the address of its start.
    segments: Vec<(Range<u64>, u64)>,
    symbols: SymbolTable,
    path: PathBuf,
    range: Option<Range<u64>>,
    dwarf_path: Option<PathBuf>,
    /// It parses more as it is asked, so one thread has it at a time.
    dwarf: OnceLock<Option<Mutex<addr2line::Loader>>>,
    unwinder: OnceLock<Option<Unwinder>>,
}

impl Binary {
    pub fn new(image: Image, debug: Option<Image>) -> Option<Self> {
        let file = image.parse()?;
        let segments = file.segments().map(|segment| {
            let (offset, size) = segment.file_range();
            (offset..offset.saturating_add(size), segment.address())
        });
        let mut symbols = SymbolTable::default();
        for file in debug.iter().filter_map(Image::parse) {
            add_symbols(&file, &mut symbols);
        }
        add_symbols(&file, &mut symbols);
        if let Some(bytes) = mini_debug_info(&file)
            && let Ok(file) = object::File::parse(&*bytes)
        {
            add_symbols(&file, &mut symbols);
        }
        plt::add_stubs(&file, &mut symbols);
        Some(Self {
            segments: segments.collect(),
            symbols: symbols.sealed(),
            path: image.path.clone(),
            range: image.range.clone(),
            dwarf_path: [Some(&image), debug.as_ref()]
                .into_iter()
                .flatten()
                .find(|image| image.has_dwarf())
                .map(|image| image.path.clone()),
            dwarf: OnceLock::new(),
            unwinder: OnceLock::new(),
        })
    }

    /// The address that the file's own tables use for the code at this offset.
    pub fn address_of(&self, offset: u64) -> Option<u64> {
        let (offsets, address) =
            self.segments.iter().find(|(offsets, _)| offsets.contains(&offset))?;
        Some(address.wrapping_add(offset - offsets.start))
    }

    /// The functions that `address` is in, innermost first.
    pub fn calls_at(&self, address: u64) -> Vec<Call> {
        let mut calls = self.dwarf_calls(address).unwrap_or_default();
        // The symbol table has the full name, where DWARF may have only its last part.
        match (self.symbols.find(address), calls.last_mut()) {
            (Some(name), Some(outermost)) => outermost.name = name.to_owned(),
            (Some(name), None) => calls.push(Call { name: name.to_owned(), file: None, line: 0 }),
            (None, _) => {}
        }
        calls.retain(|call| !call.name.is_empty());
        calls
    }

    /// Does ahead of time what the first address would have to wait for.
    pub fn load_lines(&self) {
        drop(self.dwarf());
    }

    fn dwarf(&self) -> Option<MutexGuard<'_, addr2line::Loader>> {
        let load = || addr2line::Loader::new(self.dwarf_path.as_ref()?).ok().map(Mutex::new);
        self.dwarf.get_or_init(load).as_ref()?.lock().ok()
    }

    fn dwarf_calls(&self, address: u64) -> Option<Vec<Call>> {
        let dwarf = self.dwarf()?;
        let (mut frames, mut calls) = (dwarf.find_frames(address).ok()?, Vec::new());
        while let Some(frame) = frames.next().ok()? {
            let name =
                frame.function.and_then(|function| Some(function.raw_name().ok()?.into_owned()));
            let (file, line) =
                frame.location.map_or((None, None), |location| (location.file, location.line));
            calls.push(Call {
                name: name.unwrap_or_default(),
                file: file.map(str::to_owned),
                line: line.unwrap_or(0),
            });
        }
        Some(calls)
    }

    /// Its unwinding tables are read only for a recording that has stacks to unwind.
    pub fn unwinder(&self) -> Option<&Unwinder> {
        self.unwinder.get_or_init(|| Unwinder::of(&self.reopen()?.parse()?)).as_ref()
    }

    /// The crates of Cargo's registry that are linked in. Even with no DWARF, the messages of their
    /// panics have their paths.
    pub fn registry_crates(&self) -> Vec<String> {
        let find = |image: Image| {
            let constants = image.parse()?.section_by_name(".rodata")?.data().ok()?;
            Some(names::provenance::registry_crates_in(constants))
        };
        let is_rust = || self.symbols.names().any(|name| name.contains("rust_begin_unwind"));
        is_rust().then(|| find(self.reopen()?)).flatten().unwrap_or_default()
    }

    fn reopen(&self) -> Option<Image> {
        let archive = split_archive(&self.path).filter(|_| self.range.is_some());
        let file = open_regular(archive.map_or(&self.path, |(archive, _)| archive))?;
        Image::open(&self.path, file, self.range.clone())
    }

    /// The machine code of each function that one of `addresses` is in. `module` names the binary.
    pub fn listings(
        &self,
        module: &str,
        addresses: impl Iterator<Item = u64>,
    ) -> Option<Vec<Listing>> {
        let image = self.reopen()?;
        let file = image.parse()?;
        let mut disassembler = Disassembler::new(file.architecture())?;
        disassembler.add_symbols(&file);
        let debug = self
            .dwarf_path
            .as_deref()
            .and_then(|path| Image::open(path, super::open_regular(path)?, None));
        debug.iter().filter_map(Image::parse).for_each(|file| disassembler.add_symbols(&file));

        let functions = addresses.filter_map(|address| self.symbols.find_with_range(address));
        let functions = BTreeSet::from_iter(functions.map(|(_, range)| (range.start, range.end)));
        let listing = |(start, end): (u64, u64)| {
            let end = end.min(start.saturating_add(MAX_FUNCTION_BYTES));
            let bytes = file
                .segments()
                .find_map(|segment| segment.data_range(start, end - start).ok()?)?;
            let decoded = disassembler.decode(bytes, start..end).into_iter();
            let instructions =
                decoded.map(|(address, text)| self.describe(address, text, start..end));
            Some(Listing { module: module.to_owned(), instructions: instructions.collect(), end })
        };
        Some(functions.into_iter().filter_map(listing).collect())
    }

    /// Adds an instruction's source line, and the name of another function that it jumps to.
    fn describe(&self, address: u64, mut text: String, function: Range<u64>) -> Instruction {
        let target = branch_target(&text).filter(|target| !function.contains(target));
        if let Some(name) = target.and_then(|target| self.symbols.find(target)) {
            text += &format!(" <{}>", names::tidy(name));
        }
        let dwarf = self.dwarf();
        let place = dwarf.as_ref().and_then(|dwarf| dwarf.find_location(address).ok()?);
        Instruction {
            address,
            text,
            source: place.and_then(|place| Some((place.file?.to_owned(), place.line?))),
        }
    }
}

fn add_symbols<'data, R: ReadRef<'data>>(file: &object::File<'data, R>, table: &mut SymbolTable) {
    // The lowest bit of an address says that the code is Thumb.
    let mask = if file.architecture() == object::Architecture::Arm { !1 } else { !0 };
    for symbol in file.symbols().chain(file.dynamic_symbols()) {
        let section = symbol.section_index().and_then(|index| file.section_by_index(index).ok());
        let (Some(section), Ok(name)) = (section, symbol.name()) else { continue };
        // Assembly has labels with no type. ARM's `$x` and `$d` only say what follows.
        let is_label = symbol.kind() == SymbolKind::Unknown
            && section.name().is_ok_and(|name| name.contains("text"));
        if (symbol.kind() != SymbolKind::Text && !is_label)
            || name.is_empty()
            || is_mapping_symbol(name)
        {
            continue;
        }
        let name = without_version(name);
        let binding = if symbol.is_weak() { 0 } else { 1 + u8::from(symbol.is_global()) };
        match symbol.size() {
            0 => table.add_open(
                symbol.address() & mask,
                section.address().saturating_add(section.size()),
                binding,
                name,
            ),
            size => table.add(symbol.address() & mask, size, binding, name),
        }
    }
}

/// A full symbol table spells some names like `clock_gettime@@GLIBC_2.17`.
fn without_version(name: &str) -> &str {
    name.rsplit_once('@')
        .filter(|(_, version)| version.starts_with(|c: char| c.is_ascii_uppercase()))
        .map_or(name, |(name, _)| name.trim_end_matches('@'))
}

/// Whether this only says what sort of bytes follow, as `$x` and `$d.1` do on ARM and RISC-V. Swift's
/// functions start with `$s`.
fn is_mapping_symbol(name: &str) -> bool {
    matches!(
        name.as_bytes(),
        [b'$', b'a' | b'd' | b't' | b'x'] | [b'$', _, b'.', ..] | [b'$', b'x', b'r', b'v', ..]
    )
}

/// The ELF file of symbols that Fedora and Android compress into a stripped binary.
fn mini_debug_info<'data, R: ReadRef<'data>>(file: &object::File<'data, R>) -> Option<Vec<u8>> {
    let (compressed, mut bytes) =
        (file.section_by_name(".gnu_debugdata")?.data().ok()?, Vec::new());
    xz2::read::XzDecoder::new(compressed)
        .take(MAX_MINI_DEBUG_BYTES)
        .read_to_end(&mut bytes)
        .ok()?;
    Some(bytes)
}

#[cfg(test)]
mod tests {
    use super::without_version;

    #[test]
    fn only_a_version_is_cut_from_a_name() {
        let names = ["open@@GLIBC_2.17", "open@GLIBC_2.2.5", "example.org/db@v2.Open"];
        assert_eq!(names.map(without_version), ["open", "open", "example.org/db@v2.Open"]);
    }
}
