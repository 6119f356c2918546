//! From a profile's tables of strings, functions, frames and stacks to our stacks.

use super::symbols::Symbols;
use super::tables::{Library, Process, Table, Thread};
use crate::error::{Error, ErrorKind, Result};
use crate::model::{Frame, FrameKind, StackId, Tables};
use crate::read::build::site::Site;
use crate::read::input::json::Text;

/// The bits of `frameTable.flags`, from version 71 on.
mod frame_flag {
    pub const IS_INLINED: usize = 1 << 0;
    /// It has a library too.
    pub const HAS_ADDRESS: usize = 1 << 1;
    pub const HAS_LINE: usize = 1 << 4;
}

/// The bits of `funcTable.flags`, from version 75 on.
mod function_flag {
    pub const IS_JS: usize = 1 << 0;
    pub const HAS_RESOURCE: usize = 1 << 2;
    pub const HAS_SOURCE: usize = 1 << 3;
    pub const HAS_LINE: usize = 1 << 4;
}

/// The tables of one thread, or those that all share.
pub struct ThreadTables<'a> {
    process: &'a Process,
    own: &'a Thread,
    strings: &'a [Text],
}

/// A row of the table of functions.
#[derive(Clone, Copy)]
struct Function<'a> {
    name: &'a str,
    is_script: bool,
    library: Option<&'a Library>,
    file: &'a str,
    line: Option<usize>,
    column: Option<usize>,
}

fn address(name: &str) -> Option<u64> {
    u64::from_str_radix(name.strip_prefix("0x")?, 16).ok()
}

impl<'a> ThreadTables<'a> {
    pub fn new(process: &'a Process, own: &'a Thread) -> Self {
        let strings = own.string_array.as_ref().or(process.shared.string_array.as_ref());
        Self { process, own, strings: strings.map_or(&[], |strings| strings) }
    }

    fn string(&self, index: Option<usize>) -> Result<&'a str> {
        let Some(index) = index else { return Ok("") };
        self.strings.get(index).map(|text| &*text.0).ok_or_else(|| Error::dangling("string", index))
    }

    /// The stack for each row of the table of stacks.
    pub fn stacks(&self, tables: &mut Tables, symbols: &mut Symbols) -> Result<Vec<StackId>> {
        let Some(table) = &self.own.stack_table else { return Ok(Vec::new()) };
        // An address can turn out to be inside inlined calls, so a row gives several frames.
        let frames = match &self.own.func_table {
            Some(functions) => self.processed_frames(tables, symbols, functions)?,
            None => self.gecko_frames(tables, symbols)?,
        };
        let mut stacks = Vec::new();
        let prefixes = table.indices("prefix").zip(table.indices("prefixOffset"));
        for (frame, prefixes) in table.indices("frame").zip(prefixes).take(table.length("frame")) {
            let row = stacks.len();
            let prefix = prefixes
                .0
                .or(prefixes.1.filter(|&back| back > 0).map(|back| row.wrapping_sub(back)));
            let caller = prefix.map_or(Some(StackId::EMPTY), |prefix| stacks.get(prefix).copied());
            let message = || format!("the caller of stack {row} is not among the stacks before it");
            let caller = caller.ok_or_else(|| Error::new(ErrorKind::Malformed, message()))?;
            let frames = frame.and_then(|frame| frames.get(frame));
            let frames =
                frames.ok_or_else(|| Error::dangling("frame", frame.map_or(-1, |i| i as i64)))?;
            stacks.push(tables.stacks.extend(caller, frames.iter().copied()));
        }
        Ok(stacks)
    }

    fn functions(&self, table: &Table) -> Result<Vec<Function<'a>>> {
        let list =
            |table: &Table, name| Vec::from_iter(table.indices(name).take(table.length(name)));
        let libraries = list(&self.own.resource_table, "lib");
        let sources = list(&self.process.shared.sources, "filename");
        let (mut is_js, mut file) =
            (table.is_set("isJS", function_flag::IS_JS), table.indices("fileName"));
        let mut resource = table.indices_if("resource", function_flag::HAS_RESOURCE);
        let mut source = table.indices_if("source", function_flag::HAS_SOURCE);
        let mut line = table.indices_if("lineNumber", function_flag::HAS_LINE);
        let mut column = table.indices("columnNumber");
        let function = |name| {
            let source = source.next().flatten().and_then(|source| *sources.get(source)?);
            let library =
                resource.next().flatten().and_then(|resource| *libraries.get(resource)?);
            Ok(Function {
                name: self.string(name)?,
                is_script: is_js.next() == Some(true),
                library: library.and_then(|library| self.process.libs.get(library)),
                file: self.string(file.next().flatten().or(source))?,
                line: line.next().flatten(),
                column: column.next().flatten(),
            })
        };
        table.indices("name").take(table.length("name")).map(function).collect()
    }

    fn processed_frames(
        &self,
        tables: &mut Tables,
        symbols: &mut Symbols,
        functions: &Table,
    ) -> Result<Vec<Vec<Frame>>> {
        let (functions, table) = (self.functions(functions)?, &self.own.frame_table);
        let mut is_inlined = table.is_set("inlineDepth", frame_flag::IS_INLINED);
        let [mut library, mut offset] =
            ["lib", "address"].map(|name| table.indices_if(name, frame_flag::HAS_ADDRESS));
        let mut line = table.indices_if("line", frame_flag::HAS_LINE);
        let frames = |index: Option<usize>| {
            let function = index.and_then(|index| functions.get(index));
            let Function { name, file, .. } = *function
                .ok_or_else(|| Error::dangling("function", index.map_or(-1, |i| i as i64)))?;
            let library = library.next().flatten().and_then(|index| self.process.libs.get(index));
            let library = library.or(function.and_then(|function| function.library));
            let line = line.next().flatten().or(function.and_then(|function| function.line));
            let (is_inlined, offset) = (is_inlined.next() == Some(true), offset.next().flatten());
            if let Some(address) = address(name) {
                return Ok(symbols.frames(tables, library, offset.map_or(address, |at| at as u64)));
            }
            let (module, line) = (library.map_or("", Library::path), line.unwrap_or(0) as u32);
            if function.is_some_and(|function| function.is_script) {
                let start =
                    function.and_then(|it| Some((it.line? as u32, it.column.unwrap_or(0) as u32)));
                let site = Site { module: file, file, line, start };
                return Ok(vec![site.frame(tables, name, FrameKind::Script)]);
            }
            let site = Site { module, file, line, start: None };
            Ok(Vec::from_iter(symbols.named(tables, site, name, is_inlined)))
        };
        table.indices("func").take(table.length("func")).map(frames).collect()
    }

    /// A location is an address, `name (in library) + 12`, `name (url:line:column)[source]`, a
    /// script's URL, or a label.
    fn gecko_frames(&self, tables: &mut Tables, symbols: &mut Symbols) -> Result<Vec<Vec<Frame>>> {
        let table = &self.own.frame_table;
        let mut libraries = Vec::from_iter(&self.process.libs);
        libraries.sort_by_key(|library| library.start.whole());
        let frames = |(location, line): (Option<usize>, Option<usize>)| {
            let location = self.string(location)?;
            if let Some(address) = address(location) {
                let at = Some(address.cast_signed());
                let before = libraries.partition_point(|library| library.start.whole() <= at);
                let library = libraries[..before].last().filter(|library| at < library.end.whole());
                let start = library.and_then(|library| library.start.whole()).unwrap_or(0);
                return Ok(symbols.frames(
                    tables,
                    library.copied(),
                    address.wrapping_sub(start as u64),
                ));
            }
            if let Some((name, rest)) = location.rsplit_once(" (in ") {
                let site =
                    Site { module: rest.split(')').next().unwrap_or(rest), ..Site::default() };
                return Ok(Vec::from_iter(symbols.named(tables, site, name, false)));
            }
            let bare = location.strip_suffix(']').and_then(|rest| rest.rsplit_once('['));
            let bare = bare.map_or(location, |(bare, _)| bare);
            let (name, position) =
                match bare.strip_suffix(')').and_then(|rest| rest.split_once(" (")) {
                    Some(parts) => parts,
                    None => ("(anonymous)", bare),
                };
            let site = Site::in_script(position.rsplit(" -> ").next().unwrap_or(position));
            if site.line == 0 || name == "(anonymous)" && site.file.contains(' ') {
                return Ok(Vec::from_iter(symbols.named(tables, Site::default(), location, false)));
            }
            let site = Site { line: line.map_or(site.line, |line| line as u32), ..site };
            Ok(vec![site.frame(tables, name, FrameKind::Script)])
        };
        let rows = table.indices("location").zip(table.indices("line"));
        rows.take(table.length("location")).map(frames).collect()
    }
}
