//! The file of `--nameattr`, which gives frames links, titles and SVG attributes by their name.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use crate::codec::picture::Attributes;
use crate::error::{Error, Position, Result};
use crate::names::{printable, url};

/// One `name="value"` of a `g_extra` or `a_extra`.
static EXTRA: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"^\s*([^\s=]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']*))"#)
        .expect("the pattern is valid")
});

/// Parses lines of a name and then `attribute=value`, all parted by tabs.
pub fn parse(text: &str) -> Result<BTreeMap<String, Attributes>> {
    let mut names = BTreeMap::<_, Attributes>::new();
    for (number, line) in (1..).zip(text.lines()) {
        let mut parts = line.split('\t').map(str::trim);
        let Some(name) = parts.next().filter(|name| !name.is_empty()) else { continue };
        let attributes = names.entry(printable(name).into_owned()).or_default();
        let mut parts = parts.filter(|part| !part.is_empty()).peekable();
        let outcome = match parts.peek() {
            None if name.contains("href=") || name.contains("title=") => {
                Err("expected tabs between the name and its attributes".to_owned())
            }
            _ => parts.try_for_each(|part| set(attributes, &printable(part))),
        };
        outcome.map_err(|message| Error::malformed(Position::Line(number), message))?;
    }
    for Attributes { link, .. } in names.values_mut() {
        if link.contains_key("href") {
            link.entry("target".to_owned()).or_insert_with(|| "_top".to_owned());
        } else {
            link.clear();
        }
    }
    Ok(names)
}

fn set(attributes: &mut Attributes, part: &str) -> Result<(), String> {
    let (key, value) =
        part.split_once('=').ok_or_else(|| format!("expected attribute=value, found `{part}`"))?;
    match key.trim().to_ascii_lowercase().as_str() {
        "title" => attributes.title = Some(value.to_owned()),
        key @ ("class" | "id") => insert(&mut attributes.frame, key, value)?,
        key @ ("href" | "target") => insert(&mut attributes.link, key, value)?,
        "g_extra" => insert_all(&mut attributes.frame, value)?,
        "a_extra" => insert_all(&mut attributes.link, value)?,
        _ => {
            return Err(format!(
                "`{key}` is none of href, target, title, class, id, g_extra and a_extra"
            ));
        }
    }
    Ok(())
}

fn insert_all(attributes: &mut BTreeMap<String, String>, mut text: &str) -> Result<(), String> {
    while !text.trim().is_empty() {
        let found = EXTRA
            .captures(text)
            .ok_or_else(|| format!("expected name=\"value\", found `{text}`"))?;
        let value = found.iter().skip(2).flatten().next().map_or("", |value| value.as_str());
        insert(attributes, &found[1], value)?;
        text = &text[found[0].len()..];
    }
    Ok(())
}

/// Refuses whatever could run a script or make a request, because pictures get shared.
fn insert(
    attributes: &mut BTreeMap<String, String>,
    name: &str,
    value: &str,
) -> Result<(), String> {
    let name = name.strip_prefix("xlink:").unwrap_or(name).to_ascii_lowercase();
    let is_name = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    if !is_name || name.starts_with("on") || name.starts_with("xml") || name == "ping" {
        return Err(format!(
            "the attribute `{name}` is not allowed: a picture has no event handlers"
        ));
    }
    // In a style, an escape can spell `url(` in other ways.
    let loads =
        |value: String| ["url(", "image", "src(", "\\"].iter().any(|part| value.contains(part));
    match name.as_str() {
        "href" if !url::is_relative(value) && !url::is_safe(value) => {
            return Err(format!(
                "the link `{value}` is not allowed: only http, https, file and relative ones are"
            ));
        }
        "href" | "target" | "class" | "id" => {}
        _ if loads(value.to_ascii_lowercase()) => {
            return Err(format!("`{value}` is not allowed: a picture loads nothing"));
        }
        _ => {}
    }
    attributes.insert(name, value.to_owned());
    Ok(())
}
