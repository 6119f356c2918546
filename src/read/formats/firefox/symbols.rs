//! Native frames. samply saves addresses and leaves it to the viewer to name them.

#[cfg(feature = "native")]
use ahash::AHashMap;

use super::tables::Library;
#[cfg(feature = "native")]
use crate::binary::{Binary, BuildId, Locator, Wanted};
use crate::error::{Setting, Warning, phrase};
use crate::model::{Frame, FrameKind, Tables};
use crate::names;
use crate::read::ReadOptions;
use crate::read::build::Builder;
use crate::read::build::site::Site;

pub struct Symbols<'a> {
    options: &'a ReadOptions,
    /// By their path and build id.
    #[cfg(feature = "native")]
    binaries: AHashMap<(String, String), Option<Binary>>,
    unnamed: Vec<Frame>,
}

impl<'a> Symbols<'a> {
    pub fn new(options: &'a ReadOptions) -> Self {
        Self {
            options,
            #[cfg(feature = "native")]
            binaries: AHashMap::new(),
            unnamed: Vec::new(),
        }
    }

    /// The frame for a symbol or a label, unless it is the root of every stack.
    pub fn named(
        &self,
        tables: &mut Tables,
        site: Site,
        name: &str,
        is_inlined: bool,
    ) -> Option<Frame> {
        let is_symbol = !site.module.is_empty();
        let name = names::tidy_unless(!is_symbol || self.options.raw_names, name);
        let kind = match (is_inlined, is_symbol) {
            (true, _) => FrameKind::InlinedNative,
            (_, true) => names::kind_from_module(site.module, &name),
            _ => names::kind_from_source(site.file, &name),
        };
        (name != "(root)").then(|| site.frame(tables, &name, kind))
    }

    /// The frames at an address relative to the start of its library, outermost first.
    pub fn frames(
        &mut self,
        tables: &mut Tables,
        library: Option<&Library>,
        address: u64,
    ) -> Vec<Frame> {
        #[cfg(feature = "native")]
        if let Some(frames) = library.and_then(|library| self.look_up(tables, library, address)) {
            return frames;
        }
        let module = library.map_or("", Library::path);
        let frame = Site { module, ..Site::default() }.unnamed(tables, address, self.options);
        self.unnamed.push(frame);
        vec![frame]
    }

    #[cfg(feature = "native")]
    fn look_up(
        &mut self,
        tables: &mut Tables,
        library: &Library,
        address: u64,
    ) -> Option<Vec<Frame>> {
        let (path, id) = (library.path(), &library.code_id.as_ref()?.0);
        let find = || {
            let byte = |at| u8::from_str_radix(id.get(at..at + 2)?, 16).ok();
            let bytes: Vec<u8> = (0..id.len()).step_by(2).map(byte).collect::<Option<_>>()?;
            let wanted = Wanted {
                path: path.to_owned(),
                build_id: Some(BuildId::new(&bytes)?),
                inode: None,
            };
            let roots = self.options.symfs.clone();
            let is_confined = !self.options.local_files;
            Locator { roots, beside: None, may_be_local: false, recorded_at: None, is_confined }
                .binary(&wanted)
                .ok()
        };
        let binary =
            self.binaries.entry((path.to_owned(), id.to_string())).or_insert_with(find).as_ref()?;
        let calls = binary.calls_at(binary.address_of(0)?.wrapping_add(address));
        let frames = calls.iter().rev().enumerate().filter_map(|(depth, call)| {
            let site = Site {
                module: path,
                file: call.file.as_deref().unwrap_or(""),
                line: call.line,
                start: None,
            };
            self.named(tables, site, &call.name, depth > 0)
        });
        Some(Vec::from_iter(frames)).filter(|frames| !frames.is_empty())
    }

    /// Says so if much of the picture will have no names.
    pub fn finish(self, builder: &mut Builder) {
        let mut is_unnamed = vec![false; builder.tables.functions.ids().len()];
        self.unnamed.iter().for_each(|frame| is_unnamed[frame.function.index()] = true);
        let leaf =
            |stack| builder.tables.stacks.split(stack).map(|(_, frame)| frame.function.index());
        let Some(metric) = builder.tables.metrics.first() else { return };
        let percent =
            metric.percent_where(|stack| leaf(stack).is_some_and(|leaf| is_unnamed[leaf]));
        if percent >= 25.0 {
            let message = format!("{percent:.0}% of the samples are in code with no symbol");
            builder.warnings.push(Warning::advice(message).with_hint(
                phrase![Setting::Symfs, " names a folder with the ELF files; or open it in the Firefox Profiler and download it from there"],
            ));
        }
    }
}
