//! One command's work: reading once, writing each output, and checking any limits.

use std::io::IsTerminal;
use std::sync::Arc;

use super::args::Args;
use super::claims::Claims;
use super::output::{self, Destination};
use super::{explain, progress, tell, terminal};
use crate::layout::verdict::Verdict;
use crate::{Error, ErrorKind, FlameGraph, Output, Profile, Rendered, Result, Warning};

/// Returns whether every check has passed.
pub fn run(args: &Args) -> Result<bool> {
    args.validate()?;
    let graph = args.flame_graph()?;
    graph.check()?;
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
    let (mut warnings, mut answer) = (Vec::new(), None);
    let (mut failures, rendered) = progress::watch(&bytes_read, args.quiet, || {
        let profile = args.read(&options).map_err(|error| explain(error, args))?;
        let (graph, verdict) = graph.checked(&profile)?;
        let breaches = verdict.as_ref().map_or(Vec::new(), Verdict::breaches);
        warnings.extend(verdict.iter().flat_map(inconclusive));
        let summary = wants_answer.then(|| graph.summarize(&profile).ok()).flatten();
        answer = summary.map(|summary| terminal::heaviest(&summary));
        Result::Ok((
            breaches,
            if args.info {
                outputs.iter().map(|_| profile.info()).collect()
            } else {
                render(&graph, profile, &outputs, &destinations)?
            },
        ))
    })?;

    warnings.splice(0..0, rendered.iter().flat_map(Rendered::warnings).cloned());
    if args.asks_for_report() && !outputs.contains(&Output::Html) {
        let warning = Warning::advice("only a report shows source and machine code");
        warnings.push(warning.with_hint("write one with -o report.html"));
    }
    if let [.., replaced, _] = &args.picture.highlight[..] {
        let warning = Warning::advice(format!("--highlight {replaced} is replaced by a later one"));
        warnings.push(warning.with_hint("join them with |, or give each a colour with --mark"));
    }
    let mut told = ahash::AHashSet::new();
    for warning in warnings.iter().filter(|warning| !args.quiet && told.insert(warning.to_string()))
    {
        tell("warning", &warning.to_string(), warning.hint());
    }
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

fn inconclusive(verdict: &Verdict) -> impl Iterator<Item = Warning> {
    let limits = verdict.limits.iter().filter(|limit| !limit.is_exceeded);
    limits
        .map(|limit| Warning::advice(limit.text.clone()).with_hint("record more runs of each side"))
}

fn deliver(args: &Args, rendered: Rendered, destination: &Destination) -> Result<()> {
    destination.write(rendered.into_drawing())?;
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
