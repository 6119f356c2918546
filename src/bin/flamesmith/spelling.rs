//! flamegraph.pl takes its options in any letter case, after one dash or two, and cut short.

use std::ffi::OsString;

use clap::Command;

/// Its options. The list is fixed, so that no new flag of ours can break an old abbreviation.
const OPTIONS: [&str; 25] = [
    "bgcolors",
    "colors",
    "countname",
    "cp",
    "encoding",
    "factor",
    "flamechart",
    "fontsize",
    "fonttype",
    "fontwidth",
    "hash",
    "height",
    "help",
    "inverted",
    "minwidth",
    "nameattr",
    "nametype",
    "negate",
    "notes",
    "random",
    "reverse",
    "subtitle",
    "title",
    "total",
    "width",
];

/// Spells those options as `command` does. Its own flags, and the values of any, stay as they are.
pub fn respell(command: &Command, args: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let (mut respelled, mut is_value, mut is_over) = (Vec::new(), true, false);
    for arg in args {
        let text = arg.to_str().filter(|text| !is_value && !is_over && text.starts_with('-'));
        is_over |= text == Some("--");
        let (flag, value) =
            text.map_or(("", ""), |text| text.split_at(text.find('=').unwrap_or(text.len())));
        let whole = find(command, flag)
            .is_none()
            .then(|| abbreviated(flag))
            .flatten()
            .map(|name| format!("--{name}"));
        let known = find(command, whole.as_deref().unwrap_or(flag));
        is_value = value.is_empty() && known.is_some_and(|known| known.get_action().takes_values());
        respelled.push(whole.map(|whole| (whole + value).into()).unwrap_or_else(|| arg.clone()));
    }
    respelled
}

fn find<'a>(command: &'a Command, flag: &str) -> Option<&'a clap::Arg> {
    let short = flag.strip_prefix('-').and_then(|letter| letter.parse::<char>().ok());
    let long = flag.strip_prefix("--");
    command.get_arguments().find(|arg| {
        let mut longs = arg.get_long().into_iter().chain(arg.get_all_aliases().unwrap_or_default());
        let mut shorts =
            arg.get_short().into_iter().chain(arg.get_all_short_aliases().unwrap_or_default());
        longs.any(|known| Some(known) == long) || shorts.any(|known| Some(known) == short)
    })
}

/// The one option that `flag` is the start of.
fn abbreviated(flag: &str) -> Option<&'static str> {
    let start = flag.strip_prefix("--").or(flag.strip_prefix('-'))?.to_ascii_lowercase();
    let mut matches = OPTIONS.into_iter().filter(|option| option.starts_with(&start));
    // clap adds its own -h only later.
    matches.next().filter(|_| matches.next().is_none() && flag != "-h")
}
