//! The side files of a ctracer trace, which say what its columns and function ids mean.

use std::fs;
use std::path::{Path, PathBuf};

use ahash::AHashMap;

use crate::error::{Error, ErrorKind, Position, Result, Setting, phrase};
use crate::model::{Field, Plot};
use crate::read::input::skipped::excerpt;
use crate::read::input::text::number;
use crate::read::side_files;

/// Where a record has a value, and when.
#[derive(Clone, Copy)]
pub struct Column {
    pub index: usize,
    at_entry: bool,
    at_exit: bool,
}

impl Column {
    /// Its value among those of a record, if it has one there.
    pub fn value<'a>(self, values: &[&'a [u8]], is_exit: bool) -> Option<&'a [u8]> {
        let is_hooked = if is_exit { self.at_exit } else { self.at_entry };
        values.get(self.index).copied().filter(|value| is_hooked && !value.is_empty())
    }
}

pub struct TracedFunction {
    pub name: String,
    /// Whether what it returns is worth showing.
    pub has_result: bool,
}

/// The description of the traced struct.
pub struct Class {
    pub action: usize,
    pub function: usize,
    pub object: usize,
    pub result: Option<Column>,
    pub exit_point: Option<Column>,
    /// The fields that are shown.
    pub fields: Vec<(Column, Field)>,
    pub functions: AHashMap<u64, TracedFunction>,
}

impl Class {
    /// Reads the side files of the trace at `trace`, or those that `given` names.
    pub fn find(trace: Option<&Path>, given: Option<&Path>) -> Result<Self> {
        let prefix = find_prefix(trace, given)?;
        let path = with_suffix(&prefix, ".fields");
        let mut fields = rows(&path, "COLUMN:NAME:SHOWN:EXPRESSION:PRINTF:HOOKS:PLOT", field)?;
        let mut take = |name: &str| {
            let index = fields.iter().position(|(.., field)| field.name == name)?;
            Some(fields.remove(index).0)
        };
        let [action, function, object] = ["action", "function_id", "object"].map(|name| {
            let message = format!("there is no field `{name}`, which every trace has");
            let lack = || Error::new(ErrorKind::Malformed, message).in_file(path.display());
            take(name).map(|column| column.index).ok_or_else(lack)
        });
        let (result, exit_point) = (take("return_value"), take("exit_point"));
        let shown = fields.into_iter().filter(|&(_, is_shown, _)| is_shown);
        let labelled = shown.map(|(column, _, field)| Ok((column, with_labels(field, &prefix)?)));
        let functions = rows(&with_suffix(&prefix, ".functions"), "ID:NAME", function_row)?;
        Ok(Self {
            action: action?,
            function: function?,
            object: object?,
            result,
            exit_point,
            fields: labelled.collect::<Result<_>>()?,
            functions: functions.into_iter().collect(),
        })
    }
}

/// The path of the side files, less their `.fields` or `.functions`.
fn find_prefix(trace: Option<&Path>, given: Option<&Path>) -> Result<PathBuf> {
    let folder = trace.and_then(Path::parent).filter(|folder| !folder.as_os_str().is_empty());
    let candidates: Vec<PathBuf> = match (given, trace) {
        (Some(given), _) => {
            let given = match given.extension() {
                Some(extension) if extension == "fields" => given.with_extension(""),
                _ => given.to_owned(),
            };
            folder.map(|folder| folder.join(&given)).into_iter().chain([given]).collect()
        }
        // `conn.ostra.gz` has the stems `conn.ostra` and `conn`.
        (None, Some(trace)) => {
            let shorter = |path: &PathBuf| path.extension().map(|_| path.with_extension(""));
            std::iter::successors(Some(trace.to_owned()), shorter).collect()
        }
        (None, None) => Vec::new(),
    };
    if let Some(found) = candidates.iter().find(|prefix| with_suffix(prefix, ".fields").is_file()) {
        return Ok(found.clone());
    }
    let mut tried = Vec::from_iter(candidates.iter().map(|prefix| with_suffix(prefix, ".fields")));
    if given.is_none() {
        let folder = folder.unwrap_or(Path::new("."));
        let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let is_class = |path: &PathBuf| path.extension().is_some_and(|end| end == "fields");
        if let [only] = &Vec::from_iter(paths.filter(is_class))[..] {
            return Ok(only.with_extension(""));
        }
        tried = tried.pop().into_iter().chain([folder.join("*.fields")]).collect();
    }
    let tried = Vec::from_iter(tried.iter().map(|path| path.display().to_string()));
    let single = if given.is_none() { ", of which there has to be just one" } else { "" };
    let message = format!(
        "a ctracer trace needs CLASS.fields and CLASS.functions; looked for {}{single}",
        tried.join(" and ")
    );
    Err(Error::new(ErrorKind::Io(std::io::ErrorKind::NotFound), message).with_hint(phrase![
        "put them beside the trace, or give their name or path with ",
        Setting::Class
    ]))
}

fn with_suffix(prefix: &Path, suffix: &str) -> PathBuf {
    let mut path = prefix.as_os_str().to_owned();
    path.push(suffix);
    path.into()
}

/// Parses each line of a side file that is neither blank nor a comment.
fn rows<T>(path: &Path, expected: &str, parse: fn(&str) -> Option<T>) -> Result<Vec<T>> {
    let text = side_files::text(path)?;
    let lines = (1..).zip(text.lines().map(str::trim));
    let parse = |(number, line): (u64, &str)| {
        parse(line).ok_or_else(|| {
            let message = format!("expected {expected}, found {}", excerpt(line.as_bytes()));
            Error::malformed(Position::Line(number), message).in_file(path.display())
        })
    };
    lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#')).map(parse).collect()
}

/// A field's column, whether it is shown, and the field.
fn field(line: &str) -> Option<(Column, bool, Field)> {
    // The expression in the middle is C, and may hold colons of its own.
    let parts = Vec::from_iter(line.split(':').map(str::trim));
    let [index, name, shown, .., hooks, plot] = parts[..] else { return None };
    let has_hook = |hook| hooks.split(',').any(|given| given.trim().eq_ignore_ascii_case(hook));
    let plot = match plot.to_ascii_lowercase().as_str() {
        "table" => Plot::Steps,
        "ms" => Plot::Microseconds,
        "kbps" => Plot::BytesPerSecond,
        "filter_dev" => Plot::WithoutOutliers,
        "dev_null" => Plot::None,
        _ => Plot::Numbers,
    };
    Some((
        Column {
            index: index.parse().ok()?,
            at_entry: has_hook("entry"),
            at_exit: has_hook("exit"),
        },
        shown.eq_ignore_ascii_case("yes"),
        Field { name: name.to_owned(), plot, labels: Vec::new() },
    ))
}

fn function_row(line: &str) -> Option<(u64, TracedFunction)> {
    let (id, rest) = line.split_once(':')?;
    // A C++ name has pairs of colons, which part no columns.
    let is_single =
        |&(at, _): &(usize, &str)| !rest[..at].ends_with(':') && !rest[at..].starts_with("::");
    let (name, more) =
        rest.split_at(rest.match_indices(':').find(is_single).map_or(rest.len(), |(at, _)| at));
    let has_result = more.is_empty() || more.to_ascii_lowercase().ends_with(":yes");
    Some((
        number(id.trim().as_bytes())?,
        TracedFunction { name: name.trim().to_owned(), has_result },
    ))
}

fn with_labels(mut field: Field, prefix: &Path) -> Result<Field> {
    let path = with_suffix(prefix, &format!(".fields.{}.table", field.name));
    // A field's name must not lead out of the folder.
    if path.parent() == with_suffix(prefix, ".fields").parent() && path.is_file() {
        field.labels = rows(&path, "NUMBER:LABEL", |line| {
            line.split_once(':').map(|(value, label)| (value.trim().into(), label.trim().into()))
        })?;
    }
    Ok(field)
}
