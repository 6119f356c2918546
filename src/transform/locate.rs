//! Scripts' functions whose names hold their files, as perf maps and folded stacks have them.

use super::Arranged;
use super::restack::replace_functions;
use crate::model::{FrameKind, Function, Notation, Tables};
use crate::names::Located;

/// Gives each its file. The names stay.
pub fn note_files(profile: &mut Arranged) {
    let lacks_file =
        |function: &Function| function.kind == FrameKind::Script && function.file.is_none();
    let located = profile.functions.ids().filter(|&id| lacks_file(&profile.functions[id]));
    let files = Vec::from_iter(
        located.filter_map(|id| Some((id, Located::of(profile.name_of(id))?.file.to_owned()))),
    );
    if !files.is_empty() {
        let Tables { texts, functions, .. } = profile.edit();
        let noted = files
            .iter()
            .map(|(id, file)| (*id, Function { file: Some(texts.intern(file)), ..functions[*id] }));
        functions.mark(Vec::from_iter(noted));
    }
}

/// Leaves each only its own name, so that the lines of one function become one frame.
pub fn take_out_of_names(profile: &mut Arranged) {
    let located = |tables: &Tables, function: &Function| {
        let located = Located::of(&tables.texts[function.name])
            .filter(|_| function.kind == FrameKind::Script)?;
        let parts = (located.function.to_owned(), located.start.map(str::to_owned));
        (tables.texts.get(function.file) == Some(located.file)).then_some(parts)
    };
    if profile.functions.ids().all(|id| located(profile, &profile.functions[id]).is_none()) {
        return;
    }
    replace_functions(profile.edit(), |tables, function| match located(tables, &function) {
        Some((name, start)) => Function {
            name: tables.texts.intern(&name),
            start: start.map(|start| tables.texts.intern(&start)),
            notation: Notation::WithFile,
            ..function
        },
        None => function,
    });
}
