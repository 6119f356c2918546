//! Applying ProGuard mappings to methods and allocated types.

use super::restack::{change_contexts, expand_frames};
use crate::error::Warning;
use crate::model::{Frame, FrameKind, Function, Tables, TextId, Texts};
use crate::names::java::{self, Method};
use crate::names::java_type;
use crate::names::proguard::Mapping;

pub fn apply(tables: &mut Tables, mappings: &[Vec<u8>], warnings: &mut Vec<Warning>) {
    let mappings: Vec<_> = mappings.iter().map(|text| Mapping::new(text)).collect();
    let mut restored_any = false;
    expand_frames(tables, |tables, frame| {
        let restored = restore_frame(tables, frame, &mappings);
        restored_any |= restored.is_some();
        restored.unwrap_or_else(|| vec![frame])
    });

    change_contexts(tables, |tables, mut context| {
        for name in [&mut context.allocated, &mut context.usual_leaf].into_iter().flatten() {
            let restored = restore_type(&mut tables.texts, *name, &mappings);
            restored_any |= restored.is_some();
            *name = restored.unwrap_or(*name);
        }
        context
    });

    if !restored_any {
        let warning = Warning::advice("the ProGuard mapping names no class of this profile");
        warnings.push(warning.with_hint("use the mapping.txt of the build that was recorded"));
    }
}

fn restore_frame(tables: &mut Tables, frame: Frame, mappings: &[Mapping]) -> Option<Vec<Frame>> {
    let function = tables.functions[frame.function];
    let name = &tables.texts[function.name];
    // From its name alone `a.b.c` doesn't look like Java, so the mapping has to decide.
    let parts = Method::split(name)?;
    let class = java::dotted_class(name, &parts);
    let descriptor = tables.texts.get(function.descriptor);
    let restore = |mapping: &Mapping| {
        mapping.method(&class, &name[parts.method.clone()], frame.line, descriptor)
    };
    let methods = mappings.iter().find_map(restore)?;

    let kind = if function.kind.is_java() { function.kind } else { FrameKind::Java };
    let kinds = [kind].into_iter().chain(std::iter::repeat(FrameKind::Inlined));
    let frames = methods.iter().rev().zip(kinds).map(|(method, kind)| {
        let name = tables.texts.intern(&method.name);
        // An obfuscated class names a made-up source file.
        tables
            .functions
            .intern(Function { name, kind, file: None, ..function })
            .at_line(method.line)
    });
    Some(frames.collect())
}

fn restore_type(texts: &mut Texts, name: TextId, mappings: &[Mapping]) -> Option<TextId> {
    let (element, brackets) = java_type::split_array(&texts[name]);
    let restored = [mappings.iter().find_map(|mapping| mapping.class(element))?, brackets].concat();
    Some(texts.intern(&restored))
}
