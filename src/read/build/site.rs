//! Where a frame's code is, for the formats that spell that out beside its name.

use crate::model::{Frame, FrameKind, Function, Tables};
use crate::names::{self, module, url};
use crate::read::ReadOptions;

/// An empty text or a line of 0 is not known.
#[derive(Clone, Copy, Default)]
pub struct Site<'a> {
    pub module: &'a str,
    pub file: &'a str,
    pub line: u32,
    /// The line and column at which the function is defined.
    pub start: Option<(u32, u32)>,
}

impl<'a> Site<'a> {
    /// Parses `url:line:column`, in which both numbers are optional.
    pub fn in_script(position: &'a str) -> Self {
        let mut site = Self { file: position, ..Self::default() };
        for _ in 0..2 {
            if let Some((file, Ok(line))) = site.file.rsplit_once(':').map(|(f, n)| (f, n.parse()))
            {
                (site.file, site.line, site.start) = (file, line, Some((line, site.line)));
            }
        }
        Self { module: site.file, ..site }
    }

    pub fn function(self, tables: &mut Tables, name: &str, kind: FrameKind) -> Function {
        let mut known =
            |text: &str| (!text.is_empty()).then(|| tables.texts.intern(&url::as_path(text)));
        let (module, file) = (known(self.module), known(self.file));
        let start = self.start.filter(|&(line, _)| line > 0);
        let start = start.map(|(line, column)| tables.texts.intern(&format!("{line}:{column}")));
        Function { module, file, start, ..Function::new(tables.texts.intern(name), kind) }
    }

    /// The frame of an address that has no symbol.
    pub fn unnamed(self, tables: &mut Tables, address: u64, options: &ReadOptions) -> Frame {
        let (path, address) =
            (Some(self.module).filter(|path| !path.is_empty()), format!("{address:x}"));
        let name = module::placeholder(path, options.addresses.then_some(&address));
        let kind = path.map_or(FrameKind::Unknown, |path| names::kind_from_module(path, &name));
        let address = (options.keeps_unnamed_apart() && !options.addresses)
            .then(|| tables.texts.intern(&address));
        let function = Function { address, ..self.function(tables, &name, kind) };
        tables.functions.intern(function).into()
    }

    /// The frames of the calls at one address of this module, which come innermost first: all but the
    /// last were inlined. `describe` gives the symbol, the file and the line of each.
    pub fn calls<T>(
        self,
        tables: &mut Tables,
        calls: &[T],
        raw_names: bool,
        describe: impl Fn(&T) -> (&str, &str, u32),
    ) -> Vec<Frame> {
        let frame = |(count, (symbol, file, line))| {
            let name = names::tidy_unless(raw_names, symbol);
            let kind = match count < calls.len() {
                true => FrameKind::InlinedNative,
                false => names::kind_from_module(self.module, &name),
            };
            Site { file, line, ..self }.frame(tables, &name, kind)
        };
        (1..).zip(calls.iter().map(describe)).map(frame).collect()
    }

    pub fn frame(self, tables: &mut Tables, name: &str, kind: FrameKind) -> Frame {
        let function = self.function(tables, name, kind);
        tables.functions.intern(function).at_line(self.line)
    }
}
