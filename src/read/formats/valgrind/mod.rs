//! The formats of Valgrind's tools, which some other profilers write too.

pub mod callgrind;
pub mod dhat;
pub mod massif;

use crate::model::{Frame, Tables};
use crate::names::{self, module};
use crate::read::build::site::Site;

/// Parses `0x1091A7: load (shop.c:4)`, or `0x48417B4: malloc (in /lib/libc.so.6)`.
fn frame(tables: &mut Tables, text: &str, raw_names: bool) -> Frame {
    let text = text.split_once(": ").filter(|(it, _)| it.starts_with("0x")).map_or(text, |it| it.1);
    let (name, place) = (text.strip_suffix(')').and_then(|text| text.rsplit_once(" (")))
        .filter(|(_, place)| place.starts_with("in ") || place.contains(':'))
        .unwrap_or((text, ""));
    let site = match place.strip_prefix("in ") {
        Some(module) => Site { module, ..Site::default() },
        None => Site { module: "", start: None, ..Site::in_script(place) },
    };
    let name = match name {
        "???" => module::placeholder(Some(site.module).filter(|it| !it.is_empty()), None).into(),
        name => names::tidy_unless(raw_names, name),
    };
    let kind = match site.module {
        "" => names::kind_from_source(site.file, &name),
        module => names::kind_from_module(module, &name),
    };
    site.frame(tables, &name, kind)
}
