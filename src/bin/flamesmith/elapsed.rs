//! What the elapsed times of recorded programs add to their samples: a note, and a check of a limit.

use std::time::Duration;

use super::args::Args;
use super::timing::Timing;
use flamesmith::{FlameGraph, Input, Output, ReadOptions, Result};

/// In a shorter run, starting the recorder could pass for waiting.
const LEAST_TELLING: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct Findings {
    pub note: Option<String>,
    pub breach: Option<String>,
}

pub fn findings(args: &Args) -> Result<Findings> {
    let Some(after) = Timing::of_all(&args.files) else { return Ok(Findings::default()) };
    let Some(before) = Timing::of_all(&args.input.baseline) else {
        return Ok(Findings { note: waiting(&after), breach: None });
    };
    let mut graph = FlameGraph::new();
    let limits = args.comparison.max_growth.iter().filter(|(pattern, _)| pattern.is_none());
    let limit = limits.map(|&(_, share)| share).reduce(f64::min);
    if let Some(share) = limit {
        graph = graph.max_growth(None, share)?;
    }
    // As profiles of one frame, the times are judged as the samples are.
    let [before_runs, after_runs] = [&before, &after].map(|side| {
        Vec::from_iter(side.iter().map(|it| format!("elapsed {}\n", it.elapsed.as_nanos())))
    });
    fn inputs(runs: &[String]) -> impl Iterator<Item = Input<'_>> {
        runs.iter().map(|run| Input::stream("elapsed time", run.as_bytes()))
    }
    let options = ReadOptions::new().runs(args.comparison.runs);
    let profile = options.read_comparison(inputs(&after_runs), inputs(&before_runs))?;
    let is_over = !graph.render(profile, Output::Json)?.breaches().is_empty();
    let [before, after] = [before, after].map(|side| {
        side.iter().map(|it| it.elapsed.as_secs_f64()).sum::<f64>() / side.len() as f64
    });
    let growth = (after / before - 1.0) * 100.0;
    let mut note = format!("Elapsed time: {before:.2} s → {after:.2} s ({growth:+.0}%)");
    if let Some(share) = limit.filter(|_| is_over) {
        note += &format!(", over the limit of {}%", (share * 1e4).round() / 100.0);
    }
    Ok(Findings { breach: is_over.then(|| note.clone()), note: Some(note) })
}

/// Says so if a program mostly waited, and the picture may not show that.
fn waiting(timings: &[Timing]) -> Option<String> {
    let elapsed: Duration = timings.iter().map(|timing| timing.elapsed).sum();
    let cpu: Duration = timings.iter().map(|timing| timing.cpu).sum::<Option<_>>()?;
    let waited = 100.0 * (1.0 - cpu.as_secs_f64() / elapsed.as_secs_f64());
    let is_telling = elapsed / timings.len() as u32 >= LEAST_TELLING && waited > 50.0;
    (is_telling && !timings.iter().all(|timing| timing.is_wall)).then(|| {
        format!("The program waited for {waited:.0}% of its time. --record --wall shows where")
    })
}
