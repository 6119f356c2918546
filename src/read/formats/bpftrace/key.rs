//! The key of a map's entry: its stacks, which are runs of lines, and its other parts.

use crate::model::{Context, ContextId, Frame, FrameKind, StackId, Tables};
use crate::names;
use crate::read::build::kernel_frames;
use crate::read::build::site::Site;
use crate::read::input::memo::Memo;
use crate::read::input::text::number;

#[derive(Default)]
pub struct Key {
    /// The lines of each stack, innermost first. The last is the one that the next frame adds to.
    stacks: Vec<Vec<Vec<u8>>>,
    others: Vec<String>,
    pub frames: usize,
}

impl Key {
    /// Whether a line of a key holds other parts, and so ends the stack before it.
    pub fn has_other_parts(line: &[u8]) -> bool {
        matches!(line, [b',' | b')' | b'}', ..] | [b' ', b'}', ..])
    }

    pub fn add_frame(&mut self, line: &[u8]) {
        if let Some(stack) = self.stacks.last_mut().filter(|_| !line.trim_ascii().is_empty()) {
            stack.push(line.trim_ascii().to_vec());
            self.frames += 1;
        }
    }

    /// The parts may be inside a tuple's `( )`, or be the fields of a record: `{ .name = value }`.
    pub fn add_other_parts(&mut self, text: &[u8]) {
        for part in String::from_utf8_lossy(text).split(',') {
            let is_balanced = part.matches('(').count() == part.matches(')').count();
            let part = part.trim_matches(|c| {
                matches!(c, ' ' | '{' | '}') || !is_balanced && matches!(c, '(' | ')')
            });
            let value = part
                .strip_prefix('.')
                .and_then(|field| field.split_once('='))
                .map_or(part, |(_, value)| value.trim());
            self.others.extend((!value.is_empty()).then(|| value.to_owned()));
        }
        self.stacks.push(Vec::new());
    }

    /// Its stack, under any other parts. The first of those that is no number is the process.
    pub fn place(
        self,
        tables: &mut Tables,
        known: &mut Memo<Frame>,
        raw_names: bool,
    ) -> (StackId, ContextId) {
        let Self { mut stacks, mut others, .. } = self;
        let name = others.iter().position(|key| number(key.as_bytes()).is_none());
        let process = name.map(|index| tables.texts.intern(&others.remove(index)));
        let context =
            tables.contexts.intern(Context { process, usual_root: process, ..Context::default() });
        let roots =
            Vec::from_iter(others.iter().map(|key| tables.function(key, FrameKind::Thread).into()));
        let mut stack = tables.stacks.extend(StackId::EMPTY, roots);

        // Scripts put `kstack` first by custom, but not all of them.
        let is_kernel = |lines: &Vec<Vec<u8>>| {
            let outermost = String::from_utf8_lossy(&lines[lines.len() - 1]);
            kernel_frames::is_entry(&outermost)
        };
        stacks.retain(|lines| !lines.is_empty());
        stacks.sort_by_key(|lines| !is_kernel(lines));
        for (index, lines) in stacks.iter().enumerate().rev() {
            let in_kernel = is_kernel(lines) || index == 0 && stacks.len() == 2;
            for text in lines.iter().rev() {
                let parse = || frame(tables, text, in_kernel, raw_names);
                let frame = known.get([text, if in_kernel { b"k" } else { b"" }], parse);
                stack = tables.stacks.call(stack, frame);
            }
        }
        (stack, context)
    }
}

/// Whether a line is a frame of a `raw` or `build_id` stack, which is not indented.
pub fn is_raw(line: &[u8]) -> bool {
    let is_hex = |digits: &[u8]| !digits.is_empty() && digits.iter().all(u8::is_ascii_hexdigit);
    match memchr::memmem::find(line, b"0x") {
        Some(at) => is_hex(line[..at].trim_ascii_end()) && at >= 32 && is_hex(&line[at + 2..]),
        None => is_hex(line) && line.len() >= 4,
    }
}

/// Parses `name+12`, `name+12@file.c:3`, or in perf's style `7f3a10 name+12 (/lib/libc.so)`.
fn frame(tables: &mut Tables, text: &[u8], in_kernel: bool, raw_names: bool) -> Frame {
    let (text, mut site) = (String::from_utf8_lossy(text), Site::default());
    if is_raw(text.as_bytes()) {
        let name = match text.split_once("0x") {
            Some((build_id, offset)) => format!("[{}+0x{offset}]", &build_id[..8]),
            None => format!("0x{text}"),
        };
        return site.frame(
            tables,
            &name,
            if in_kernel { FrameKind::Kernel } else { FrameKind::Unknown },
        );
    }
    let is_address =
        |word: &str| word.len() >= 6 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    let mut symbol = &*text;
    if let Some((_, rest)) = text.split_once(' ').filter(|(first, _)| is_address(first)) {
        let located = rest.strip_suffix(')').and_then(|rest| rest.rsplit_once(" ("));
        (symbol, site.module) = located.unwrap_or((rest, ""));
    }
    if let Some((before, source)) = symbol.rsplit_once('@')
        && let Some((file, Ok(line))) =
            source.rsplit_once(':').map(|(file, line)| (file, line.parse()))
    {
        (symbol, site.file, site.line) = (before, file, line);
    }
    let is_offset = |(_, offset): &(&str, &str)| {
        number(offset.as_bytes()).is_some() || offset.starts_with("0x")
    };
    let symbol = symbol.rsplit_once('+').filter(is_offset).map_or(symbol, |(name, _)| name);
    // In perf's style, an inlined call has that word in the place of its module.
    let inlined = match site.module {
        "inlined" => {
            site.module = "";
            Some(symbol)
        }
        _ => symbol.strip_prefix("[inlined]").map(str::trim_start),
    };
    let name = if raw_names { symbol.into() } else { names::tidy(inlined.unwrap_or(symbol)) };
    let kind = match site.module {
        _ if in_kernel => FrameKind::Kernel,
        _ if inlined.is_some() => FrameKind::InlinedNative,
        "" | "[unknown]" => names::kind_from_name(&name),
        module => names::kind_from_module(module, &name),
    };
    site.frame(tables, &name, kind)
}
