//! A TOML file that lists figures. Each is a table of long flags, and so one command line.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{CommandFactory, Parser};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::args::Args;
use super::claims::{Claims, resolved};
use super::output;
use super::run::run;
use super::style::PALETTE_FILE;
use flamesmith::files::read_text;
use flamesmith::text::near_names;
use flamesmith::{Error, ErrorKind, Position, Result};

/// The key for the profiles, which have no flag.
const INPUT: &str = "input";

/// These flags do something other than draw a figure.
const FOREIGN: &[&str] = &[
    "figures",
    "allow-write",
    "check",
    "help-all",
    "completions",
    "man",
    "open",
    "tui",
    "record",
    "attach",
    "duration",
];

/// One key of the file, as words of a command line.
struct Setting {
    key: String,
    words: Vec<String>,
}

/// Draws or checks every figure. The other flags among `command_line` apply to each. Returns whether all
/// checks have passed.
pub fn draw(list: &Path, other_folders: &[PathBuf], command_line: &[OsString]) -> Result<bool> {
    let (text, mut claims) = (read_text(list)?, Claims::default());
    claims.keep(&resolved(list), "the list of figures");
    let mut writable = Vec::from_iter(other_folders.iter().map(|folder| resolved(folder)));
    if let Some(folder) = list.parent().filter(|folder| !folder.as_os_str().is_empty()) {
        std::env::set_current_dir(folder)
            .map_err(|cause| Error::io("enter", &cause).in_file(folder.display()))?;
    }
    let figures = List { text: &text }
        .figures(command_line)
        .map_err(|error| error.in_file(list.display()))?;
    let at = |line: &u64, error: Error| error.in_file(format!("{}:{line}", list.display()));
    writable.push(resolved(".".as_ref()));
    figures.iter().for_each(|(_, args)| claims.keep_inputs(args));
    claims.claim_palette_map()?;
    for (line, args) in &figures {
        claim_outputs(args, &writable, &mut claims).map_err(|error| at(line, error))?;
    }
    let mut has_passed = true;
    for (line, args) in &figures {
        has_passed &= run(args).map_err(|error| at(line, error))?;
    }
    Ok(has_passed)
}

/// A list may come with someone else's project, so it doesn't get to write just anywhere.
fn claim_outputs(args: &Args, writable: &[PathBuf], claims: &mut Claims) -> Result<()> {
    let outputs = output::choose(args)?;
    let files = output::files(&outputs).map(|(_, path)| path);
    let mut files = files.chain(args.picture.cp.then_some(PALETTE_FILE.as_ref()));
    let is_outside = |path: &&Path| !writable.iter().any(|it| resolved(path).starts_with(it));
    if let Some(path) = files.find(is_outside).filter(|_| !args.check) {
        let message = format!("{} is outside the folder of this list", path.display());
        return Err(
            Error::invalid_option(message).with_hint("--allow-write DIR allows another folder")
        );
    }
    claims.claim_outputs(output::files(&outputs))
}

struct List<'a> {
    text: &'a str,
}

impl List<'_> {
    fn line_at(&self, offset: usize) -> u64 {
        self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count() as u64 + 1
    }

    fn mistake(&self, offset: usize, message: impl Into<String>) -> Error {
        Error::new(ErrorKind::Malformed, message.into()).at(Position::Line(self.line_at(offset)))
    }

    /// Each with its line. All are checked before any is drawn.
    fn figures(&self, command_line: &[OsString]) -> Result<Vec<(u64, Args)>> {
        let document = DeTable::parse(self.text).map_err(|cause| {
            let offset = cause.span().map_or(0, |span| span.start);
            let line = self.text.lines().nth(self.line_at(offset) as usize - 1).unwrap_or_default();
            let key = line.split_once('=').map(|(key, _)| format!(", at `{}`", key.trim()));
            self.mistake(offset, format!("{}{}", cause.message(), key.unwrap_or_default()))
        })?;
        let (mut defaults, mut tables) = (Vec::new(), Vec::new());
        for (key, value) in document.get_ref() {
            match (&**key.get_ref(), value.get_ref()) {
                ("defaults", DeValue::Table(table)) => defaults.extend(self.settings(table)?),
                ("figure", DeValue::Array(array)) => tables.extend(array.iter()),
                (_, DeValue::Table(_)) | ("figures", _) => {
                    return Err(self.mistake(
                        key.span().start,
                        "expected [defaults], or [[figure]] in double brackets",
                    ));
                }
                _ => defaults.push(self.setting(key, value)?),
            }
        }
        if tables.is_empty() {
            return Err(self
                .mistake(0, "it lists no figure")
                .with_hint("start each with a line [[figure]]"));
        }
        let figure = |table: &Spanned<DeValue>| {
            let offset = table.span().start;
            let own = self.settings(
                table
                    .get_ref()
                    .as_table()
                    .ok_or_else(|| self.mistake(offset, "a figure has to be a table"))?,
            )?;
            let inherited = defaults
                .iter()
                .filter(|default| own.iter().all(|setting| setting.key != default.key));
            let words =
                inherited.chain(&own).flat_map(|setting| &setting.words).map(OsString::from);
            let args = self.parse(offset, words.chain(shared_flags(command_line)))?;
            match (args.files.is_empty(), args.output.is_empty()) {
                (true, _) => Err(self.mistake(offset, "this figure has no `input`")),
                (_, true) => Err(self.mistake(offset, "this figure has no `output`")),
                _ => Ok((self.line_at(offset), args)),
            }
        };
        tables.into_iter().map(figure).collect()
    }

    fn settings(&self, table: &DeTable) -> Result<Vec<Setting>> {
        table.iter().map(|(key, value)| self.setting(key, value)).collect()
    }

    fn setting(
        &self,
        key: &Spanned<std::borrow::Cow<str>>,
        value: &Spanned<DeValue>,
    ) -> Result<Setting> {
        let (offset, given, command) = (key.span().start, &**key.get_ref(), Args::command());
        let flags = || {
            command
                .get_arguments()
                .filter_map(|arg| arg.get_long())
                .filter(|flag| !FOREIGN.contains(flag))
                .chain([INPUT])
        };
        let plain = |name: &str| name.to_ascii_lowercase().replace('_', "-");
        let Some(flag) = flags().find(|flag| plain(flag) == plain(given)) else {
            let hint = near_names(given, flags())
                .unwrap_or("the keys are `input` and the long flags of --help".to_owned());
            return Err(self.mistake(offset, format!("there is no key `{given}`")).with_hint(hint));
        };
        let values = match value.get_ref() {
            DeValue::Array(array) => array.iter().map(Spanned::get_ref).collect(),
            single => vec![single],
        };
        let mut words = Vec::new();
        for value in values {
            let text =
                match value {
                    DeValue::Boolean(is_on) => {
                        words.extend(is_on.then(|| format!("--{flag}")));
                        continue;
                    }
                    DeValue::String(text) => text,
                    DeValue::Integer(number) if number.radix() == 10 => number.as_str(),
                    DeValue::Float(number) => number.as_str(),
                    _ => return Err(self.mistake(
                        offset,
                        format!(
                            "`{given}` takes a text, a number, true or false, or a list of those"
                        ),
                    )),
                };
            words.push(match flag {
                INPUT if text.starts_with('-') => format!("./{text}"),
                INPUT => text.to_owned(),
                _ => format!("--{flag}={text}"),
            });
        }
        self.parse(offset, words.iter().map(OsString::from))?;
        Ok(Setting { key: flag.to_owned(), words })
    }

    fn parse(&self, offset: usize, words: impl Iterator<Item = OsString>) -> Result<Args> {
        Args::try_parse_from([OsString::from("flamesmith")].into_iter().chain(words)).map_err(
            |cause| {
                let cause = cause.to_string();
                self.mistake(
                    offset,
                    cause.lines().next().unwrap_or_default().trim_start_matches("error: "),
                )
            },
        )
    }
}

/// The words of the command line, without the program, `--figures FILE` and `--allow-write DIR`.
fn shared_flags(command_line: &[OsString]) -> impl Iterator<Item = OsString> {
    const OWN: [&str; 2] = ["--figures", "--allow-write"];
    let is_own = |word: &OsString| {
        OWN.contains(&word.to_string_lossy().split('=').next().unwrap_or_default())
    };
    let words = command_line.windows(2);
    let words =
        words.filter(move |pair| !OWN.iter().any(|flag| pair[0] == *flag) && !is_own(&pair[1]));
    words.map(|pair| pair[1].clone())
}
