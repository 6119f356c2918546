//! Comparisons that name their cause, judge by several runs, and can fail a build.

use std::path::PathBuf;

use serde_json::Value;
use tempfile::TempDir;

use crate::corpus;
use crate::run::{file, frame, frames, json, piped, project, run};

/// A folder of runs, in which `audit` has these weights. Most of that is in its callee.
fn runs(audits: &[u32]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (index, audit) in (0..).zip(audits) {
        let stacks = format!(
            "main;serve;audit {}\nmain;serve;audit;hash {audit}\nmain;serve;reply {}\nmain;load {}\n",
            audit / 4,
            400 + index * 7,
            300 - index * 5
        );
        std::fs::write(folder.path().join(format!("{index}.folded")), stacks).unwrap();
    }
    std::fs::write(folder.path().join(".gitkeep"), "").unwrap();
    folder
}

fn sides<'a>(before: &'a TempDir, after: &'a TempDir, flags: &[&'a str]) -> Vec<&'a str> {
    let [before, after] = [before, after].map(|folder| folder.path().to_str().unwrap());
    [&[after, "--baseline", before], flags].concat()
}

fn causes(summary: &Value) -> Vec<&str> {
    let changes = summary["changes"].as_array().unwrap().iter();
    changes.filter(|it| it["isNoise"] == false).map(|it| it["name"].as_str().unwrap()).collect()
}

#[test]
fn each_change_is_told_once_in_every_output() {
    let (before, after) = (runs(&[80, 84, 88]), runs(&[160, 168, 176, 168]));
    let summary = json("", &sides(&before, &after, &["--runs"]));
    assert_eq!(causes(&summary), ["audit"]);
    let first = &summary["changes"][0];
    assert_eq!([&first["totalBefore"], &first["total"]], [105, 210]);
    assert_eq!(first["path"], serde_json::json!(["main", "serve"]));
    for (output, phrase) in [
        ("table", "+84 samples in hash"),
        ("markdown", "| `audit` | **+100%** ("),
        ("svg", ">audit +100% (+105 samples)<"),
        ("html", r#""label":"audit""#),
    ] {
        let outcome = run(&sides(&before, &after, &["--runs", "--to", output]));
        assert!(outcome.clean_text().contains(phrase), "{output}");
    }
    run(&sides(&before, &after, &[])).assert_warns("3 before but 4 after");
}

#[test]
fn among_few_runs_the_users_function_is_named_and_not_its_steadiest_callee() {
    let side = |own_weights: [u32; 3], library: u32| {
        let folder = TempDir::new().unwrap();
        for (index, own) in own_weights.into_iter().enumerate() {
            let mut stacks = format!("shop.Cart.total {own}\n");
            stacks += &format!("shop.Cart.total;java.util.List.add {library}\n");
            stacks.extend((0..40).map(|other| format!("shop.Other.step{other} 200\n")));

            std::fs::write(folder.path().join(format!("{index}.folded")), stacks).unwrap();
        }
        folder
    };
    let (before, after) = (side([1000, 1200, 900], 500), side([1600, 2000, 1450], 750));
    assert_eq!(causes(&json("", &sides(&before, &after, &["--runs"]))), ["shop.Cart.total"]);
}

#[test]
fn a_mean_is_shown_with_its_sure_digits() {
    let folder = runs(&[1, 1, 2]);
    let table = run(&[folder.path().to_str().unwrap(), "--runs", "--to=table"]);
    assert!(table.text().starts_with("samples: 703.33 samples"), "{}", table.text());
}

#[test]
fn no_change_is_no_list_and_a_slower_machine_is_no_cause() {
    let (before, after) = (runs(&[80, 90, 85]), runs(&[88, 79, 86]));
    let table = run(&sides(&before, &after, &["--runs", "--to=table"]));
    assert!(table.text().ends_with("\n\nno change beyond noise\n"));
    let slower = piped("main;a 10 20\nmain;b 30 60\nmain;c 20 40\n", &["--to=table"]);
    assert!(slower.text().ends_with("the whole run, no function's share changed beyond noise\n"));
}

#[test]
fn separate_causes_are_not_taken_for_their_caller() {
    let input = "main;a 10 20\nmain;b 10 21\nmain;c 10 22\nmain;d 10 0\nmain;e 300 300\n";
    assert_eq!(causes(&json(input, &[])), ["c", "b", "d", "a"]);
}

#[test]
fn a_gate_fails_on_growth_beyond_noise_and_still_writes() {
    let (before, after, out) =
        (runs(&[80, 84, 88]), runs(&[160, 168, 176]), TempDir::new().unwrap());
    let paths = ["a.svg", "b.md"].map(|name| out.path().join(name));
    let [svg, markdown] = paths.each_ref().map(|path| path.to_str().unwrap());
    let gate = |limit| {
        run(&sides(&before, &after, &["--runs", "-o", svg, "-o", markdown, "--max-growth", limit]))
    };
    gate("5%").assert_fails(3, "the cause is audit +100%");
    assert!(
        paths[0].exists() && std::fs::read_to_string(markdown).unwrap().contains("Over the limit")
    );
    gate("audit=30%").assert_fails(3, "audit: +100%");
    for limit in ["audit=101%", "reply=0%", "20"] {
        gate(limit).clean_text();
    }
    gate("audti=30%").assert_fails(1, "no function matches");
    gate("a=b").assert_fails(2, "expected N% or RE=N%");

    piped("a 1\n", &["--max-growth=5%"]).assert_fails(2, "needs a baseline");
}

/// A folder of runs, each of which is one of these texts.
fn folder_of(runs: impl IntoIterator<Item = String>) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (index, stacks) in runs.into_iter().enumerate() {
        std::fs::write(folder.path().join(format!("{index}.folded")), stacks).unwrap();
    }
    folder
}

fn totals(weights: &[u32]) -> TempDir {
    folder_of(weights.iter().map(|weight| format!("main;work {weight}\n")))
}

/// What one command has said in each of its outputs.
struct Said {
    code: Option<i32>,
    stderr: String,
    json: Value,
    /// Markdown, the table, the tree, the picture and the report's data.
    texts: [String; 5],
}

fn said(args: &[&str]) -> Said {
    let outcomes = ["json", "markdown", "table", "tree", "svg", "html"].map(|output| {
        let flags = if output == "svg" { &["--static", "--width=4000"][..] } else { &[] };
        run(&[args, &["--to", output], flags].concat())
    });
    let (code, stderr) = (outcomes[0].code, outcomes[0].stderr.clone());
    assert!(outcomes.iter().all(|outcome| outcome.code == code));
    let [json, texts @ ..] = outcomes.map(|outcome| String::from_utf8(outcome.stdout).unwrap());
    let texts = texts.map(|text| text.split("<script>").next().unwrap().replace('−', "-"));
    Said { code, stderr, json: serde_json::from_str(&json).unwrap(), texts }
}

impl Said {
    #[track_caller]
    fn assert_all(&self, present: &[&str], absent: &[&str]) {
        for text in &self.texts {
            present.iter().for_each(|it| assert!(text.contains(it), "no `{it}` in {text}"));
            absent.iter().for_each(|it| assert!(!text.contains(it), "`{it}` in {text}"));
        }
    }
}

#[test]
fn an_exceeded_limit_is_never_called_no_change() {
    // It is too light to be tested as a cause, and the total hides it.
    let side = |tiny: u32| {
        folder_of(
            (0..5).map(|run| format!("main;big {}\nmain;tiny {}\n", 9000 + run * 300, tiny + run)),
        )
    };
    let (before, after) = (side(20), side(42));
    let free = said(&sides(&before, &after, &["--runs"]));
    assert_eq!((free.code, &free.json["result"]), (Some(0), &"unchanged".into()));
    free.assert_all(&["no change beyond noise"], &["Over the limit"]);

    let gated = said(&sides(&before, &after, &["--runs", "--max-growth=tiny=50%"]));
    assert_eq!((gated.code, &gated.json["result"]), (Some(3), &"over-limit".into()));
    assert_eq!(gated.json["limits"][0]["growth"], 1.0);
    let breach = "tiny: +100% (+83% to +119%), past the limit of 50%";
    gated.assert_all(&["Over the limit", breach], &["no change beyond noise"]);
    assert!(gated.stderr.contains(breach));
    let picture = frames(&gated.texts[3]);
    assert!(!frame(&picture, "tiny").tooltip.contains("noise"));
}

#[test]
fn the_root_frame_has_the_result_of_the_total() {
    // The functions vary far more than their sum.
    let side = |total: u32| {
        let shares = [100, 900, 300, 700, 500];
        folder_of(shares.map(|a| format!("main;a {a}\nmain;b {}\n", total - a + a / 10)))
    };
    let said = said(&sides(&side(1000), &side(1060), &["--runs"]));
    assert_eq!(said.json["result"], "changed");
    said.assert_all(&["no single function stands out"], &["no change beyond noise"]);
    let picture = frames(&said.texts[3]);
    assert!(!frame(&picture, "all").tooltip.contains("noise"));
    assert!(frame(&picture, "b").tooltip.contains("within noise"));
}

#[test]
fn a_picture_of_callers_has_the_limits_of_the_table() {
    let (before, after) = (runs(&[80, 84, 88]), runs(&[160, 168, 176]));
    let flags = ["--runs", "--focus=audit", "--reverse", "--max-growth=hash=50%"];
    said(&sides(&before, &after, &flags)).assert_all(&["hash: +100%"], &[]);
}

#[test]
fn faster_runs_with_one_outlier_pass() {
    let before = totals(&Vec::from_iter(991..1011));
    let after = totals(&Vec::from_iter((491..510).chain([20_000])));
    let gated = said(&sides(&before, &after, &["--runs", "--max-growth=10%"]));
    assert_eq!((gated.code, &gated.json["result"]), (Some(0), &"unchanged".into()));
    assert_eq!(gated.json["limits"][0]["status"], "inconclusive");
    gated.assert_all(&["Inconclusive", "+47% (-59% to +47%), within noise"], &["Over the limit"]);
    assert!(gated.stderr.contains("the runs vary too much to check the limit of 10%"));

    let slower = totals(&Vec::from_iter((1491..1510).chain([20_000])));
    assert_eq!(run(&sides(&before, &slower, &["--runs", "--max-growth=10%"])).code, Some(3));
}

#[test]
fn a_gain_that_is_missing_is_no_growth() {
    let same = totals(&[100, 104, 96]);
    let gated = said(&sides(&same, &same, &["--runs", "--max-growth=-10%"]));
    assert_eq!(gated.code, Some(3));
    gated.assert_all(&["Short of the required gain", "no change beyond"], &["Over the limit"]);
}

#[test]
fn one_run_a_side_is_untested_and_still_held_to_its_limit() {
    let (before, after) = (runs(&[80]), runs(&[160]));
    let free = said(&sides(&before, &after, &[]));
    assert_eq!((free.code, &free.json["result"]), (Some(0), &"untested".into()));
    assert_eq!(free.json["isTested"], false);
    free.assert_all(&["+12.5%, untested", "cannot show significance"], &["Cause", "95%"]);

    let gated = said(&sides(&before, &after, &["--max-growth=5%"]));
    assert_eq!((gated.code, &gated.json["result"]), (Some(3), &"over-limit".into()));
    gated.assert_all(&["the total: +12.5%, untested, past the limit of 5%"], &[]);
    assert!(gated.stderr.contains("the largest increase is audit +100%"));
    run(&sides(&before, &after, &["--max-growth=15%"])).clean_text();
}

#[test]
fn few_samples_do_not_excuse_one_run_over_its_limit() {
    let sample = "app 1 1.000000: 1000 cycles:\n\t1 work (/bin/app)\n\n";
    let [before, after] = [10, 15].map(|count| folder_of([sample.repeat(count)]));
    let gated = said(&sides(&before, &after, &["--max-growth=10%"]));
    assert_eq!(gated.code, Some(3));
    assert!(gated.json["interval"].is_null() && gated.json["isNoise"] == false);
    gated.assert_all(&["+50%, untested, past the limit"], &["no change beyond", "within noise"]);
}

#[test]
fn only_a_tested_change_is_red() {
    let fill = |before: &[u32], after: &[u32]| {
        let picture = run(&sides(&runs(before), &runs(after), &["--runs"]));
        let fill = frame(&frames(picture.text()), "hash").fill.clone();
        [1, 3].map(|at| i32::from_str_radix(&fill[at..at + 2], 16).unwrap())
    };
    let ([red, green], untested) = (fill(&[80, 84, 88], &[160, 168, 176]), fill(&[84], &[168]));
    assert!(red - green > 80 && untested[0] - untested[1] < 50, "{red} {green} {untested:?}");
}

#[test]
fn a_sum_of_fewer_files_does_not_pass_a_limit() {
    let (before, after) = (totals(&[100, 100, 100]), totals(&[140, 140]));
    run(&sides(&before, &after, &["--max-growth=10%"])).assert_fails(1, "add --runs");
    let joined = TempDir::new().unwrap();
    let export = joined.path().join("sum.pprof");
    run(&[before.path().to_str().unwrap(), "-o", export.to_str().unwrap()]).text();
    run(&sides(&joined, &after, &["--max-growth=10%"])).text();
}

#[test]
fn bad_runs_say_what_to_do() {
    let (good, empty) = (runs(&[80, 84]), runs(&[]));
    run(&sides(&empty, &good, &["--runs"])).assert_fails(1, "put a profile of each run in it");
    std::fs::write(empty.path().join("idle.folded"), "main 0\n").unwrap();
    run(&sides(&empty, &good, &["--runs"])).assert_fails(1, "record it again");
}

#[test]
fn a_gain_is_as_wide_as_a_loss() {
    let before = file("main;old 30\nmain;same 20\n");
    let draw = |flags: &[&str]| {
        let flags = [&["--baseline", before.to_str().unwrap()], flags].concat();
        frames(piped("main;new 30\nmain;same 20\n", &flags).text())
    };
    for flags in [&[][..], &["--side-by-side"]] {
        let drawn = draw(flags);
        assert_eq!(frame(&drawn, "old").width, frame(&drawn, "new").width);
    }
    assert!(draw(&["--widths=after"]).iter().all(|frame| frame.name != "old"));
    let panels = draw(&["--side-by-side"]);
    assert!(frame(&panels, "before: 50 samples").x < frame(&panels, "after: 50 samples").x);
}

#[test]
fn names_stay_text_in_markdown() {
    let summary = piped("a|b`c<img>@x 3\n", &["--to=markdown"]);
    assert!(summary.text().contains("| `` a\\|b`c<img>@x `` | 3 (100%) | 3 (100%) |"));
}

#[test]
fn the_manuals_recipe_for_ci_works() {
    let manual = std::fs::read_to_string(project("docs/comparisons.md")).unwrap();
    let line = manual
        .lines()
        .find(|line| line.starts_with("flamesmith --runs after/") && line.contains("--max-growth"));
    let work = TempDir::new().unwrap();
    for (name, audits) in [("before", [80, 84, 88]), ("after", [160, 168, 176])] {
        std::fs::rename(runs(&audits).keep(), work.path().join(name)).unwrap();
    }
    let words = line.unwrap().split(' ').skip(1).map(|word| word.trim_matches('\''));
    let outcome = crate::run::command().current_dir(&work).args(words).output().unwrap();
    assert_eq!(outcome.status.code(), Some(3));
    assert!(work.path().join("summary.md").exists() && work.path().join("change.svg").exists());
}

fn recorded(kind: &str, count: usize) -> Option<Vec<PathBuf>> {
    let folder = corpus::folder("../cases/runs")?;
    Some((0..count).map(|index| folder.join(format!("{kind}-{index}.pb.gz"))).collect())
}

fn compared(after: &[&PathBuf], before: &[&PathBuf]) -> flamesmith::Summary {
    let [after, before] = [after, before].map(|side| side.iter().map(flamesmith::Input::file));
    let profile = flamesmith::ReadOptions::new().runs(true).read_comparison(after, before).unwrap();
    flamesmith::FlameGraph::new()
        .max_growth(Some("audit"), 0.3)
        .unwrap()
        .summarize(profile)
        .unwrap()
}

#[test]
fn in_real_runs_the_cause_comes_first() {
    let Some(same) = recorded("same", 10) else { return };
    let same = Vec::from_iter(&same);
    for (kind, cause, breaches) in [("slower", "audit", 1), ("faster", "lookup", 0)] {
        let changed = recorded(kind, 5).unwrap();
        let summary = compared(&Vec::from_iter(&changed), &same);
        assert_eq!(summary.changes()[0].function.as_deref(), Some(cause));
        assert_eq!(summary.breaches().unwrap().len(), breaches);
    }
    for (faster, same) in recorded("faster", 5).unwrap().iter().zip(same) {
        assert_eq!(compared(&[faster], &[same]).changes()[0].function.as_deref(), Some("lookup"));
    }
}

#[test]
fn halves_of_identical_runs_hardly_ever_differ() {
    let Some(same) = recorded("same", 10) else { return };
    // The test treats both sides alike, so these stand for all 252.
    let halvings = (0..1 << 9).filter(|bits: &u32| bits.count_ones() == 5);
    let alarms = halvings.filter(|bits| {
        let half = |side| {
            Vec::from_iter((0..10).filter(|run| bits >> run & 1 == side).map(|run| &same[run]))
        };
        compared(&half(0), &half(1)).changes().iter().any(|change| !change.growth.is_noise)
    });
    let alarms = alarms.count();
    println!("{} of 252 halvings differ", 2 * alarms);
    assert!(alarms <= 6);
}
