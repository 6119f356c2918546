//! Taking out what would tell a stranger about the machine or its user. Outputs get shared.

use std::sync::{Arc, LazyLock};

use ahash::AHashMap;
use regex::Regex;

use super::Arranged;
use super::restack::{change_contexts, replace_functions};
use crate::model::{Context, Fact, Recording, TextId, Weight};
use crate::names::home::{self, Homes};
use crate::names::module;

/// py-spy names each process by its whole command line.
static COMMAND_FRAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"^(process \d+:"[^\s"]+)\s.*"$"#).expect("the pattern is valid"));

pub fn conceal(profile: &mut Arranged) {
    conceal_facts(profile);
    conceal_labels(profile);
    let may_have_homes = home::may_be_in(profile.texts.joined());
    let homes = Homes::of(may_have_homes.then(|| profile.texts.iter()).into_iter().flatten());
    if homes.is_empty() && !profile.texts.joined().contains(":\"") {
        return;
    }
    let concealed = profile.texts.iter().filter_map(|text| {
        let public = if text.starts_with("process ") {
            COMMAND_FRAME.replace(text, "$1\"")
        } else {
            text.into()
        };
        let concealed = Some(homes.conceal(&public)).filter(|concealed| concealed != text)?;
        Some((profile.texts.find(text)?, concealed.into_owned()))
    });
    let concealed = Vec::from_iter(concealed);
    if concealed.is_empty() {
        return;
    }
    let tables = profile.edit();
    let concealed: AHashMap<TextId, TextId> =
        concealed.into_iter().map(|(id, text)| (id, tables.texts.intern(&text))).collect();
    let conceal = |id| concealed.get(&id).copied().unwrap_or(id);
    replace_functions(tables, |_, function| function.map_texts(conceal));
    change_contexts(tables, |_, context| context.map_texts(conceal));
    for listing in &mut tables.listings {
        listing.module = homes.conceal(&listing.module).into_owned();
    }
    Arc::make_mut(&mut profile.attribution).remember_recorded_texts(&concealed);
}

/// Cuts the arguments from processes that are named by their command lines, before roots repeat them.
pub fn conceal_arguments(profile: &mut Arranged) {
    let has_arguments = |it: &Context| profile.texts.get(it.process).and_then(program_of).is_some();
    if !profile.contexts.iter().any(|it| !it.is_command && has_arguments(it)) {
        return;
    }
    change_contexts(profile.edit(), |tables, mut context| {
        let line = tables.texts.get(context.process).unwrap_or_default().to_owned();
        if let Some(program) = program_of(&line).filter(|_| !context.is_command) {
            let Context { process, thread, usual_root, .. } = &mut context;
            for name in [process, thread, usual_root].into_iter().flatten() {
                *name = tables.texts.intern(&tables.texts[*name].replace(&line, program));
            }
        }
        context
    });
}

/// The first word of a command line. A title such as `GPU Process` is none.
fn program_of(name: &str) -> Option<&str> {
    let (program, rest) = name.split_once(' ')?;
    let is_argument = |word: &str| {
        word.len() > 1 && (word.starts_with('-') || word.contains(['=', '/', '\\']))
            || module::is_source_file(word)
    };
    (program.starts_with(['/', '.']) || rest.split(' ').any(is_argument)).then_some(program)
}

/// Leaves out the labels whose keys speak of a host or a user, such as `host.name` and `userId`.
fn conceal_labels(profile: &mut Arranged) {
    let is_private = |key: &str| ["host", "user"].iter().any(|it| key.to_lowercase().contains(it));
    if profile.contexts.iter().any(|it| it.labels(&profile.texts).any(|(key, _)| is_private(key))) {
        change_contexts(profile.edit(), |tables, context| {
            let public = context.labels(&tables.texts).filter(|(key, _)| !is_private(key));
            let public = Vec::from_iter(public.map(|(key, value)| (key.into(), value.into())));
            context.with_labels(&mut tables.texts, &public)
        });
    }
}

fn conceal_facts(profile: &mut Arranged) {
    if profile.recordings.iter().all(|recording| recording.facts.is_empty()) {
        return;
    }
    let program = busiest_process(profile);
    let public = |(label, value): &Fact| match *label {
        // An Android build is named after whoever made it.
        "Host" | "Build" => None,
        "Command" => Some(("Program", program.clone()?)),
        "Product" => Some((*label, module::file_name(value.split_whitespace().next()?).to_owned())),
        _ => Some((*label, value.clone())),
    };
    let concealed = profile.recordings.iter().map(|recording| Recording {
        facts: recording.facts.iter().filter_map(public).collect(),
        ..recording.clone()
    });
    profile.recordings = concealed.collect();
}

fn busiest_process(profile: &Arranged) -> Option<String> {
    let (names, mut weights) = (profile.contexts.process_names(), AHashMap::<_, Weight>::new());
    for row in profile.metric().rows() {
        if let Some(name) = profile.texts.get(names[row.context.index()]) {
            *weights.entry(name).or_default() += row.weight;
        }
    }
    let (name, _) = weights.into_iter().max_by_key(|&(name, weight)| (weight, name))?;
    Some(module::file_name(name).to_owned())
}
