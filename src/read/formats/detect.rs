//! Telling an input's format from its first bytes.

use super::{FORMATS, Format, Shape, lookalikes};
use crate::codec::folded::Mark;
use crate::error::{Error, ErrorKind, Phrase, Result, Setting, phrase};
use crate::read::input::source::Source;
use crate::read::input::{HEAD_BYTES, Input, LONGEST_HEAD_BYTES, colors, json, pasted};

/// An input that is ready for its reader.
pub struct Detected<'a> {
    pub format: &'static Format,
    pub source: Source<'a>,
    /// The hint for a failure, if the format was given and the input doesn't look like it.
    pub doubt: Option<Phrase>,
}

/// Finds the format of `source` unless one is given, and prepares the stream for its reader.
pub fn detect<'a>(mut source: Source<'a>, given: Option<&str>) -> Result<Detected<'a>> {
    let doubt = given.and_then(|given| doubt(source.head(HEAD_BYTES).ok()?, given));
    let path = source.path.clone();
    let (format, source) = find(source, given)
        .map_err(|error| lookalikes::with_path_in_hint(error, path.as_deref()))?;
    Ok(Detected { format, source, doubt })
}

/// Whether a file that starts with this text would be read as folded stacks.
pub fn is_taken_for_folded(head: &[u8]) -> bool {
    format_of(head).is_ok_and(|name| name == "folded")
        && !colors::is_colored(head)
        && !pasted::is_pasted(head)
}

pub fn format_of(head: &[u8]) -> Result<&'static str> {
    Ok(find(Input::stream("", head).open(&Default::default())?, None)?.0.name)
}

fn doubt(head: &[u8], given: &str) -> Option<Phrase> {
    match format_of(head) {
        Ok(name) if name == given => None,
        Ok(name) => {
            Some(phrase!["it looks like {name}, not like {given}; leave out ", Setting::Format])
        }
        Err(error) if error.kind() == ErrorKind::UnknownFormat => Some(phrase![
            "it does not look like {given}; without ",
            Setting::Format,
            ", flamesmith says what it is"
        ]),
        Err(_) => None,
    }
}

fn find<'a>(mut source: Source<'a>, given: Option<&str>) -> Result<(&'static Format, Source<'a>)> {
    let claim = |shape, head: &[u8]| {
        let mut claims = FORMATS.iter().filter(|format| {
            format.shape == shape
                && given.map_or_else(|| (format.sniff)(head), |given| given == format.name)
        });
        // Among the other shapes, the order of the table is meant to decide.
        match (claims.next(), (shape == Shape::Document).then(|| claims.next()).flatten()) {
            (Some(first), Some(second)) => Err(ambiguous(first, second)),
            (first, _) => Ok(first),
        }
    };
    if let Some(format) = claim(Shape::Binary, source.head(HEAD_BYTES).map_err(Error::reading)?)? {
        return Ok((format, source));
    }

    if json::is_slabs(source.head(HEAD_BYTES).map_err(Error::reading)?) {
        source = source.replaced_by(json::join_slabs)?;
    }

    let mut source = source.into_text();
    // Whatever its names look like, it has said what it is.
    let is_marked = Mark::at_start(source.head(HEAD_BYTES).map_err(Error::reading)?).is_some();
    if let Some(folded) = FORMATS
        .iter()
        .find(|it| it.name == "folded")
        .filter(|_| is_marked && given.is_none_or(|it| it == "folded"))
    {
        return Ok((folded, source));
    }
    if colors::is_colored(source.head(HEAD_BYTES).map_err(Error::reading)?) {
        source = source.cleaned(&colors::CLEANING);
    }
    if pasted::is_pasted(source.head(HEAD_BYTES).map_err(Error::reading)?) {
        source = source.cleaned(&pasted::CLEANING);
    }
    let mut length = HEAD_BYTES;
    loop {
        let head = source.head(length).map_err(Error::reading)?;
        let is_whole = head.len() < length;
        if let Some(format) = claim(Shape::Document, head)? {
            return Ok((format, source));
        }
        // A signature that is plain text could be the start of a name.
        let is_overruled = given.is_some() && str::from_utf8(head).is_ok() && !head.contains(&0);
        let signed = lookalikes::by_signature(head).filter(|_| !is_overruled);
        if let Some(error) = signed.or_else(|| lookalikes::by_encoding(head)) {
            return Err(error);
        }
        let lines =
            if is_whole { head } else { &head[..memchr::memrchr(b'\n', head).unwrap_or(0)] };
        if let Some(format) = claim(Shape::Lines, lines)? {
            return Ok((format, source));
        }
        // The key that tells JSON's format can follow any number of lines.
        let has_said_enough = lookalikes::has_said_enough(lines) && !json::is_start(head);
        if is_whole || length >= LONGEST_HEAD_BYTES || has_said_enough {
            return Err(lookalikes::by_content(head));
        }
        length *= 8;
    }
}

fn ambiguous(first: &Format, second: &Format) -> Error {
    let message = format!("this has the marks of both {} and {}", first.name, second.name);
    Error::new(ErrorKind::UnknownFormat, message)
        .with_hint(phrase![Setting::Format, " chooses one"])
}
