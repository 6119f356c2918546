//! One command's work: reading once, writing each output, and checking any limits.

use std::io::IsTerminal;
use std::sync::Arc;

use super::args::Args;
use super::claims::Claims;
use super::messages::{tell, tell_warning};
use super::output::{self, Destination};
use super::{elapsed, explain, progress, terminal};

use flamesmith::{Error, ErrorKind, FlameGraph, Output, Profile, Rendered, Result};

/// Returns whether every check has passed.
pub fn run(args: &Args) -> Result<bool> {
    args.validate()?;
    let mut graph = args.flame_graph()?;
    graph.check()?;
    let times = elapsed::findings(args)?;
    if let Some(note) = &times.note {
        let subtitle = &mut graph.style.subtitle;
        *subtitle += &format!("{}{note}", if subtitle.is_empty() { "" } else { " · " });
    }
    let (outputs, destinations): (Vec<_>, Vec<_>) =
        output::choose_and_claim(args, Claims::default())?.into_iter().unzip();
    // A file tells a terminal nothing, so a few lines stand in for it.
    let wants_answer = destinations.iter().all(|destination| destination.path().is_some())
        && std::io::stderr().is_terminal()
        && !(args.quiet || args.info || args.check);
    let bytes_read = Arc::default();
    // `--info` is text about the sums, whatever the other flags ask for.
    let options =
        args.read_options(if args.info { vec![Output::Pprof] } else { outputs.clone() })?;
    let options = if wants_answer { options.for_output(Output::Table) } else { options };
    let options = options.progress(Arc::clone(&bytes_read));
    let (answer, rendered) = progress::watch(&bytes_read, args.quiet, || {
        let profile = args.read(&options).map_err(|error| explain(error, args))?;
        let answer =
            wants_answer.then(|| Some(graph.summarize(&profile).ok()?.headline())).flatten();
        let rendered = match args.info {
            true => outputs.iter().map(|_| profile.info()).collect(),
            false => render(&graph, profile, &outputs, &destinations)?,
        };
        Result::Ok((answer, rendered))
    })?;
    if !args.quiet {
        warn(args, &outputs, &rendered);
    }
    if let Some(note) = times.note.filter(|_| !args.quiet && times.breach.is_none()) {
        tell("note", &note, None);
    }
    let mut failures = Vec::from_iter(rendered[0].breaches().iter().cloned().chain(times.breach));
    let written =
        rendered.into_iter().zip(&destinations).try_for_each(|(rendered, destination)| {
            let Some(path) = destination.path().filter(|_| args.check) else {
                return deliver(args, rendered, destination);
            };
            failures.extend(
                (!rendered.is_current(path)?).then(|| format!("{} is out of date", path.display())),
            );
            Ok(())
        });
    answer.iter().filter(|_| written.is_ok()).for_each(|lines| terminal::tell(lines));
    failures.iter().for_each(|failure| tell("failed", failure, None));
    match written {
        // A reader that has seen enough must not turn a failure into a pass.
        Err(error)
            if !failures.is_empty()
                && error.kind() == ErrorKind::Io(std::io::ErrorKind::BrokenPipe) =>
        {
            Ok(false)
        }
        written => written.map(|()| failures.is_empty()),
    }
}

/// What goes to a terminal is fitted to it, and so is made apart from the rest.
fn render(
    graph: &FlameGraph,
    profile: Profile,
    outputs: &[Output],
    destinations: &[Destination],
) -> Result<Vec<Rendered>> {
    let is_shown = |to: &Destination| to.path().is_none() && std::io::stdout().is_terminal();
    let (mut shown, mut others) = (Vec::new(), Vec::new());
    for (index, (&output, destination)) in outputs.iter().zip(destinations).enumerate() {
        match is_shown(destination) {
            true => shown.push((index, terminal::fitted(graph).render(&profile, output)?)),
            false => others.push(output),
        }
    }
    let mut rendered = graph.render_all(profile, &others)?;
    shown.into_iter().for_each(|(index, output)| rendered.insert(index, output));
    Ok(rendered)
}

fn warn(args: &Args, outputs: &[Output], rendered: &[Rendered]) {
    let mut told = std::collections::HashSet::new();
    for warning in
        rendered.iter().flat_map(Rendered::warnings).filter(|it| told.insert(it.to_string()))
    {
        tell_warning(warning);
    }
    if args.asks_for_report() && !outputs.contains(&Output::Html) {
        let message = "only a report shows source and machine code";
        tell("warning", message, Some("write one with -o report.html"));
    }
    if let [.., replaced, _] = &args.picture.highlight[..] {
        let message = format!("--highlight {replaced} is replaced by a later one");
        tell("warning", &message, Some("join them with |, or give each a colour with --mark"));
    }
}

fn deliver(args: &Args, rendered: Rendered, destination: &Destination) -> Result<()> {
    destination.write(rendered)?;
    if let (Destination::Default(path), false) = (destination, args.quiet) {
        tell("wrote", &path.display().to_string(), None);
    }
    match destination.path().filter(|_| args.open) {
        Some(path) => open::that_detached(path).map_err(|cause| {
            let message = "it is written, but no program could be started to show it";
            Error::new(ErrorKind::Io(cause.kind()), message).in_file(path.display())
        }),
        None => Ok(()),
    }
}
