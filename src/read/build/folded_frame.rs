//! A frame as folded stacks spell it: a name, and perhaps a suffix such as `_[k]` for its kind.

use crate::model::{Function, FunctionId, Notation, Tables};
use crate::names;

pub fn function(tables: &mut Tables, text: &str) -> FunctionId {
    let suffixed = match text.as_bytes() {
        [_, .., b'_', b'[', letter, b']'] => {
            let name = &text[..text.len() - 4];
            names::kind_from_suffix(*letter, name)
                .map(|kind| (name, kind, Notation::Suffix(*letter)))
        }
        _ => None,
    };
    let (name, kind, notation) =
        suffixed.unwrap_or_else(|| (text, names::kind_from_name(text), Notation::Plain));
    let name = tables.texts.intern(name);
    tables.functions.intern(Function { notation, ..Function::new(name, kind) })
}
