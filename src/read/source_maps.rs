//! Giving the functions of bundled or compiled scripts their original names, files and lines.
//!
//! A map is looked for in the given folders, where the script says, and beside the script. None is
//! ever fetched.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ahash::AHashMap;
use base64::Engine;
use oxc_sourcemap::{SourceMap, Token};

use super::{ReadOptions, side_files};
use crate::error::{Setting, Warning, phrase};
use crate::model::{FrameKind, Function, FunctionId, Tables};
use crate::names::{self, module, url};

/// What stands between a function's name and the position that V8 gives, which is that of its
/// parameters. The first that fits counts.
const LINKS: [&str; 9] = ["", " ", "=", ":", " = ", ": ", "=function", ":function", " = function "];

/// That of `async function* `.
const MAX_KEYWORD_LENGTH: u32 = 16;

/// A function as the script has it. Its line and column count from 0.
struct Generated {
    id: FunctionId,
    line: u32,
    column: u32,
}

struct Original {
    name: Option<String>,
    file: String,
    line: u32,
    column: u32,
}

pub fn apply(tables: &mut Tables, options: &ReadOptions) -> Vec<Warning> {
    let mut scripts = BTreeMap::<String, Vec<Generated>>::new();
    for id in tables.functions.ids().filter(|&id| tables.functions[id].kind == FrameKind::Script) {
        let Function { file, start, .. } = tables.functions[id];
        let start = tables.texts.get(start).and_then(names::line_and_column);
        if let (Some(file), Some((line @ 1.., column @ 1..))) = (tables.texts.get(file), start) {
            scripts.entry(file.to_owned()).or_default().push(Generated {
                id,
                line: line - 1,
                column: column - 1,
            });
        }
    }
    let (mut restored, mut warnings) = (AHashMap::new(), Vec::new());
    for (path, functions) in scripts {
        match originals(tables, &path, &functions, options) {
            Ok(originals) => {
                for (id, original) in originals {
                    restored.insert(id, (restore(tables, id, &original), original.line));
                }
            }
            // Many packages name a map that they don't ship.
            Err(_) if path.contains("node_modules") => {}
            Err(problem) => {
                let warning = Warning::advice(format!("{path} keeps its names: {problem}"));
                warnings.push(warning.with_hint(phrase![
                    "name a folder with the maps of the recorded build as ",
                    Setting::SourceMaps
                ]));
            }
        }
    }
    if !restored.is_empty() {
        tables.stacks.relabel(|frame| {
            restored.get(&frame.function).map_or(frame, |&(id, line)| id.at_line(line))
        });
    }
    warnings
}

fn restore(tables: &mut Tables, id: FunctionId, original: &Original) -> FunctionId {
    let (function, file) = (tables.functions[id], Some(tables.texts.intern(&original.file)));
    let name = original.name.as_ref().map_or(function.name, |name| tables.texts.intern(name));
    let start = Some(tables.texts.intern(&format!("{}:{}", original.line, original.column)));
    tables.functions.intern(Function { name, file, module: file, start, ..function })
}

/// There are none if the script has no map, and claims none.
fn originals(
    tables: &Tables,
    path: &str,
    functions: &[Generated],
    options: &ReadOptions,
) -> Result<Vec<(FunctionId, Original)>, String> {
    let is_local = options.local_files && !url::is_safe(path) && Path::new(path).is_file();
    let script = is_local.then(|| side_files::text(path.as_ref()).ok()).flatten();
    let Some((place, json)) = find_map(path, script.as_deref(), options)? else {
        return Ok(Vec::new());
    };
    let map = SourceMap::from_json_string(&json)
        .map_err(|cause| format!("its source map is not valid: {cause}"))?;
    let tokens =
        BTreeMap::from_iter(map.get_tokens().map(|it| ((it.get_dst_line(), it.get_dst_col()), it)));
    // A map's columns count UTF-16 units.
    let lines = script
        .map(|text| Vec::from_iter(text.lines().map(|line| Vec::from_iter(line.encode_utf16()))));
    let (mut originals, mut named, mut confirmed) = (Vec::new(), 0, 0);
    let mut sources = AHashMap::new();
    for &Generated { id, line, column } in functions {
        let name = tables.name_of(id).rsplit(['.', ' ']).next().filter(|it| !it.starts_with('('));
        let text =
            lines.as_ref().map(|lines| lines.get(line as usize).map_or(&[][..], Vec::as_slice));
        let at_name = name.and_then(|name| name_token(&tokens, (line, column), name, text));
        named += usize::from(name.is_some());
        confirmed += usize::from(at_name.is_some());
        let nearest =
            || tokens.range((line, 0)..=(line, column)).next_back().map(|(_, token)| token);
        let original = at_name.or_else(nearest).and_then(|token| {
            Some(Original {
                name: match at_name {
                    Some(_) => token.get_name_id().and_then(|id| map.get_name(id)),
                    None if column - token.get_dst_col() > MAX_KEYWORD_LENGTH => None,
                    None => declared_name(&map, token, &mut sources),
                }
                .map(str::to_owned),
                file: source_path(
                    &place,
                    map.get_source_root(),
                    map.get_source(token.get_source_id()?)?,
                ),
                line: token.get_src_line().saturating_add(1),
                column: token.get_src_col().saturating_add(1),
            })
        });
        originals.extend(original.map(|original| (id, original)));
    }
    // A constructor, or a function that is passed on, has its name elsewhere, but most don't.
    if 3 * confirmed < named {
        return Err("its source map is of another build".to_owned());
    }
    Ok(originals)
}

/// A minifier drops the name of `function feed() {}` where nothing uses it, but the map may have the
/// source. `sources` keeps the lines of each.
fn declared_name<'a>(
    map: &'a SourceMap,
    token: &Token,
    sources: &mut AHashMap<u32, Vec<&'a str>>,
) -> Option<&'a str> {
    let source = token.get_source_id()?;
    let text = map.get_source_content(source)?;
    let lines = sources.entry(source).or_insert_with(|| text.lines().collect());
    let rest = lines.get(token.get_src_line() as usize)?.get(token.get_src_col() as usize..)?;
    let rest =
        rest.trim_start_matches("async ").strip_prefix("function")?.strip_prefix([' ', '*'])?;
    let (name, _) = rest.trim_start_matches([' ', '*']).split_once(['(', '<', ' '])?;
    Some(name).filter(|name| !name.is_empty())
}

/// The token at a function's name. `text` is that of its line, if the script is at hand.
fn name_token<'a>(
    tokens: &'a BTreeMap<(u32, u32), Token>,
    (line, column): (u32, u32),
    name: &str,
    text: Option<&[u16]>,
) -> Option<&'a Token> {
    LINKS.iter().find_map(|link| {
        let expected = Vec::from_iter(name.encode_utf16().chain(link.encode_utf16()));
        let start = (column as usize).checked_sub(expected.len())?;
        let is_there = text.is_none_or(|text| text.get(start..column as usize) == Some(&expected));
        tokens.get(&(line, start as u32)).filter(|_| is_there)
    })
}

/// The path that the map's sources are relative to, and its text.
fn find_map(
    path: &str,
    script: Option<&str>,
    options: &ReadOptions,
) -> Result<Option<(String, String)>, String> {
    let file_name = module::file_name(path.split(['?', '#']).next().unwrap_or(path));
    let read = |map: PathBuf| {
        Some((map.to_str()?.to_owned(), side_files::text(map.is_file().then_some(&map)?).ok()?))
    };
    let map_name = format!("{file_name}.map");
    let given =
        options.given_source_maps.iter().find(|(name, _)| module::file_name(name) == map_name);
    let given = given
        .map(|(name, text)| (name.clone(), text.to_string()))
        .or_else(|| options.source_maps.iter().find_map(|folder| read(folder.join(&map_name))));
    let (None, Some(script)) = (&given, script) else { return Ok(given) };
    let named = script
        .rsplit_once("\n//# sourceMappingURL=")
        .and_then(|(_, rest)| rest.split_whitespace().next());
    if let Some((_, encoded)) =
        named.and_then(|it| it.strip_prefix("data:")?.split_once(";base64,"))
    {
        let bytes = base64::engine::general_purpose::STANDARD.decode(encoded);
        let bytes = bytes.map_err(|cause| format!("its source map is not valid: {cause}"))?;
        return Ok(Some((path.to_owned(), String::from_utf8_lossy(&bytes).into_owned())));
    }
    let beside = named
        .filter(|it| url::is_relative(it))
        .and_then(|it| read(Path::new(path).with_file_name(it)));
    match (beside.or_else(|| read(format!("{path}.map").into())), named) {
        (None, Some(named)) => Err(format!("its source map {named} is not there")),
        (found, _) => Ok(found),
    }
}

/// A source's path, from that of its map.
fn source_path(map: &str, root: Option<&str>, source: &str) -> String {
    // Bundlers write `webpack://shop/./src/cart.js`, where `shop` is no folder.
    let (source, is_rooted) = match source.split_once("://") {
        Some(("file", _)) => return url::as_path(source).into_owned(),
        Some((_, rest)) => (rest.split_once('/').map_or(rest, |(_, path)| path), true),
        None => (source, source.starts_with('/')),
    };
    let folder = &map[..map.len() - module::file_name(map).len()];
    let whole = match root.filter(|root| !root.is_empty()) {
        _ if is_rooted => source.to_owned(),
        Some(root) if root.starts_with('/') => format!("{root}/{source}"),
        root => format!("{folder}{}/{source}", root.unwrap_or(".")),
    };
    let mut parts = Vec::new();
    for part in whole.split('/') {
        match (part, parts.last()) {
            (".", _) | ("", Some(_)) => {}
            ("..", Some(&last)) if !["", ".."].contains(&last) => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
