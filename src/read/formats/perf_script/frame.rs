//! A frame's line, `ADDRESS SYMBOL+OFFSET (MODULE)`, and the source line that may follow it.

use std::ops::Range;

use super::header::has_only_memory_fields;
use crate::model::{Frame, FrameKind, Function, FunctionId, StackId, Tables};
use crate::names::{self, module};
use crate::read::ReadOptions;
use crate::read::build::inlining;
use crate::read::input::memo::Memo;
use crate::read::input::text::number;

/// A frame's line, cut where it is cheap to cut.
pub struct FrameLine<'a> {
    /// Perhaps with its padding.
    address: &'a [u8],
    /// The text before and after the offset. Without an offset, all of it is in the first.
    text: [&'a [u8]; 2],
}

impl<'a> FrameLine<'a> {
    #[inline]
    pub fn split(line: &'a [u8]) -> Option<Self> {
        let (address, text) = split_padded_address(line).or_else(|| split_address(line))?;
        for plus in memchr::memrchr_iter(b'+', text) {
            if let Some(offset) = text[plus..].strip_prefix(b"+0x")
                && let after @ ([] | [b' ', ..]) = &offset[hex_length(offset)..]
            {
                return Some(Self { address, text: [&text[..plus], after] });
            }
        }
        Some(Self { address, text: [text, &[]] })
    }

    /// Whether it ends in a module, as in `main (/bin/app)`.
    pub fn has_module(&self) -> bool {
        split_module(&String::from_utf8_lossy(&self.text.concat())).1.is_some()
    }

    pub fn has_symbol(&self) -> bool {
        !self.text[0].is_empty()
    }

    fn is_in_kernel_space(&self) -> bool {
        self.address.len() == 16 && self.address.starts_with(b"ffff")
    }
}

/// Splits off the address as perf pads it. Checking 16 columns at once, with no branch that depends
/// on the address, is several times as fast as finding its ends.
#[inline]
fn split_padded_address(line: &[u8]) -> Option<(&[u8], &[u8])> {
    let ([b'\t', address @ .., b' '], text) = line.split_first_chunk::<18>()? else { return None };
    let is_digit = |byte: u8| (byte.wrapping_sub(b'0') < 10) | (byte.wrapping_sub(b'a') < 6);
    let fits = address.iter().fold(true, |fits, &byte| fits & (is_digit(byte) | (byte == b' ')));
    (fits && is_digit(address[15])).then_some((address, text))
}

fn split_address(line: &[u8]) -> Option<(&[u8], &[u8])> {
    let line = line.trim_ascii_start();
    match line.split_at(hex_length(line)) {
        ([], _) => None,
        (address, []) => Some((address, &[])),
        // simpleperf's `report_sample.py` has a tab there.
        (address, [b' ' | b'\t', text @ ..]) => Some((address, text)),
        _ => None,
    }
}

#[inline]
fn hex_length(text: &[u8]) -> usize {
    text.iter().position(|byte| !byte.is_ascii_hexdigit()).unwrap_or(text.len())
}

/// The functions that one line stands for.
#[derive(Clone, Copy)]
enum Functions {
    One(FunctionId),
    /// A perf map's `outer->inner`, as a stack of its own.
    Chain(StackId),
    /// The function holds the address, so the line has to be parsed each time.
    ByAddress,
    /// With no module, only the address can tell kernel code.
    BySpace {
        user: FunctionId,
        kernel: FunctionId,
    },
}

/// Turns lines into frames, parsing each distinct symbol once.
pub struct Frames<'a> {
    options: &'a ReadOptions,
    known: Memo<Functions>,
    /// The current sample's, innermost first.
    pub stack: Vec<Frame>,
    /// The address of the last frame that had no module, and the places in `stack` of all that have it.
    without_module: (Vec<u8>, Range<usize>),
}

impl<'a> Frames<'a> {
    pub fn new(options: &'a ReadOptions) -> Self {
        Self {
            options,
            known: Memo::default(),
            stack: Vec::new(),
            without_module: Default::default(),
        }
    }

    #[inline]
    pub fn push(&mut self, tables: &mut Tables, line: &FrameLine) {
        let options = self.options;
        match self.known.get(line.text, || parse(tables, line.text, None, options)) {
            Functions::ByAddress => {
                let functions =
                    parse(tables, line.text, Some(line.address.trim_ascii_start()), options);
                self.push_functions(tables, functions, line);
            }
            functions => self.push_functions(tables, functions, line),
        }
    }

    #[inline]
    fn push_functions(&mut self, tables: &mut Tables, functions: Functions, line: &FrameLine) {
        match functions {
            Functions::One(function) => {
                if !self.without_module.1.is_empty() {
                    self.lend_module(tables, function, line);
                }
                self.stack.push(function.into());
            }
            Functions::Chain(chain) => self.stack.extend(tables.stacks.frames(chain)),
            Functions::BySpace { user, kernel } => {
                let (address, places) = &mut self.without_module;
                if address != line.address || places.end != self.stack.len() {
                    line.address.clone_into(address);
                    places.start = self.stack.len();
                }
                places.end = self.stack.len() + 1;
                self.stack.push(if line.is_in_kernel_space() { kernel } else { user }.into());
            }
            Functions::ByAddress => {}
        }
    }

    /// perf prints `(inlined)` in the place of a module, and then the outer function at the same address.
    fn lend_module(&mut self, tables: &mut Tables, outer: FunctionId, line: &FrameLine) {
        let places = std::mem::take(&mut self.without_module.1);
        if places.end != self.stack.len() || self.without_module.0 != line.address {
            return;
        }
        for frame in &mut self.stack[places] {
            let (inner, module) =
                (tables.functions[frame.function], tables.functions[outer].module);
            if inner.kind == FrameKind::InlinedNative {
                frame.function = tables.functions.intern(Function { module, ..inner });
            }
        }
    }

    /// Applies what `-F +srcline` prints under a frame. Returns whether `line` is such a line.
    pub fn annotate(&mut self, tables: &mut Tables, line: &[u8]) -> bool {
        let line = String::from_utf8_lossy(line.trim_ascii());
        let (place, inlined) =
            line.strip_suffix(" (inlined)").map_or((&*line, false), |place| (place, true));
        let place = place.split(" (discriminator ").next().unwrap_or(place);
        let source = place.rsplit_once(':').and_then(|(file, line)| {
            let line = if line == "?" { 0 } else { number(line.as_bytes())? };
            Some((file, u32::try_from(line).ok()?))
        });
        // Without debug information perf prints `libc.so.6[27249]` or `main+124`.
        if source.is_none() && !place.ends_with(']') && !place.contains('+') {
            return false;
        }
        let Some(frame) = self.stack.last_mut() else { return false };
        let mut function = tables.functions[frame.function];
        if let Some((file, line)) = source.filter(|(file, _)| !matches!(*file, "" | "??")) {
            function.file = Some(tables.texts.intern(file));
            frame.line = line;
        }
        if inlined && function.kind != FrameKind::Kernel {
            function.kind = FrameKind::InlinedNative;
        }
        frame.function = tables.functions.intern(function);
        true
    }
}

#[cold]
fn parse(
    tables: &mut Tables,
    text: [&[u8]; 2],
    address: Option<&[u8]>,
    options: &ReadOptions,
) -> Functions {
    let text = text.concat();
    let text = String::from_utf8_lossy(&text);
    let (symbol, place) = split_module(&text);
    let inlined = place == Some("inlined");
    let path = place.filter(|&path| !inlined && path != "[unknown]" && path != "unknown");
    let module = path.map(|path| tables.texts.intern(path));
    let digits = address.map(String::from_utf8_lossy);
    let kept =
        digits.as_ref().filter(|_| !options.addresses).map(|digits| tables.texts.intern(digits));
    let mut add = |name: &str, kind| {
        let name = tables.texts.intern(name);
        tables.functions.intern(Function { module, address: kept, ..Function::new(name, kind) })
    };
    let tidy = |symbol| names::tidy_unless(options.raw_names, symbol);

    let is_unknown = matches!(symbol, "" | "[unknown]" | "unknown");
    if is_unknown && (options.addresses || options.keeps_unnamed_apart()) && address.is_none() {
        return Functions::ByAddress;
    }
    let links = Vec::from_iter(inlining::links(symbol, path.unwrap_or_default()));
    if links.len() > 1 {
        let chain = links
            .into_iter()
            .map(|(link, kind)| add(&tidy(link), kind.unwrap_or(FrameKind::Java)).into());
        let chain = Vec::from_iter(chain);
        return Functions::Chain(tables.stacks.extend(StackId::EMPTY, chain));
    }
    let name = if is_unknown {
        module::placeholder(path, digits.as_deref().filter(|_| options.addresses)).into()
    } else {
        tidy(symbol)
    };
    let kind = match path {
        Some(path) => names::kind_from_module(path, &name),
        None if inlined => FrameKind::InlinedNative,
        None => names::kind_from_name(&name),
    };
    let function = add(&name, kind);
    if place.is_none() || inlined {
        Functions::BySpace { user: function, kernel: add(&name, FrameKind::Kernel) }
    } else {
        Functions::One(function)
    }
}

/// Splits `SYMBOL (MODULE)`, either of which may hold spaces and parentheses.
fn split_module(text: &str) -> (&str, Option<&str>) {
    // Without a call chain, `-F +insn` and the register fields follow on the same line.
    let extras = [" ilen: ", " insn: ", " ABI:"].iter().filter_map(|field| text.find(field)).min();
    let text = text[..extras.unwrap_or(text.len())].trim();
    let fields = text
        .rfind(')')
        .map(|end| end + 1)
        .filter(|&end| has_only_memory_fields(&text.as_bytes()[end..]));
    let text = &text[..fields.unwrap_or(text.len())];
    let Some(inside) = text.strip_suffix(')') else { return (text, None) };
    let mut depth = 1;
    let matching = inside.rfind(|c| {
        depth += i32::from(c == ')') - i32::from(c == '(');
        depth == 0
    });
    let opens_field = |&open: &usize| open == 0 || text[..open].ends_with(' ');
    // The parentheses in a path need not be balanced.
    let before_path = || inside.rfind(" (/").map(|space| space + 1);
    match matching.filter(opens_field).or_else(before_path) {
        Some(open) => (text[..open].trim_end(), Some(without_offset(&inside[open + 1..]))),
        None => (text, None),
    }
}

/// `-F +dsoff` puts one after the module.
fn without_offset(module: &str) -> &str {
    let offset = module
        .rsplit_once("+0x")
        .filter(|(_, digits)| hex_length(digits.as_bytes()) == digits.len());
    offset.map_or(module, |(path, _)| path)
}
