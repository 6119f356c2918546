//! A frame as the JVM prints it in a stack trace, for HPROF and thread dumps.

use crate::model::{Frame, FrameKind, Function, Tables};
use crate::read::input::text::number;

/// Parses `pkg.Class.method(File.java:12)`. A module can stand before the class, as in
/// `java.base/java.lang.Thread.run(…)`, or before the file, as in `(java.base@17/Thread.java:840)`.
pub fn parse(tables: &mut Tables, text: &[u8]) -> Option<Frame> {
    let text = String::from_utf8_lossy(text);
    // Android's build tools put parentheses of their own in the place of the file.
    let mut depth = 0;
    let (start, _) = text.strip_suffix(')')?.rmatch_indices(['(', ')']).find(|(_, mark)| {
        depth += if *mark == ")" { 1 } else { -1 };
        depth < 0
    })?;
    let (method, source) = (&text[..start], &text[start + 1..text.len() - 1]);
    // The address of a hidden class also follows a slash.
    let is_prefix = |&(slash, _): &(usize, &str)| {
        !method[slash + 1..].starts_with(|c: char| c.is_ascii_digit())
    };
    let (before, name) = match method.rmatch_indices('/').find(is_prefix) {
        Some((slash, _)) => (&method[..slash], &method[slash + 1..]),
        None => ("", method),
    };
    let (module, source) = source.rsplit_once('/').unwrap_or((before, source));
    let module = module.rsplit('/').next().and_then(|module| module.split('@').next());
    let (file, line) = source.rsplit_once(':').unwrap_or((source, ""));
    if !name.contains('.') {
        return None;
    }

    let is_native = [file, line].iter().any(|part| part.eq_ignore_ascii_case("Native Method"));
    let kind = if is_native { FrameKind::NativeMethod } else { FrameKind::Java };
    let mut intern = |text: &str| tables.texts.intern(text);
    let function = Function {
        module: module.filter(|module| !module.is_empty()).map(&mut intern),
        // `Unknown Source` and `<Unknown Source>` are no files.
        file: Some(file).filter(|file| file.contains('.')).map(&mut intern),
        ..Function::new(intern(name), kind)
    };
    let line = number(line.as_bytes()).and_then(|line| line.try_into().ok());
    Some(tables.functions.intern(function).at_line(line.unwrap_or(0)))
}
