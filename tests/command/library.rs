//! The library and the command give the same bytes.

use flamesmith::{FlameGraph, MinWidth, Output, Profile, ReadOptions};

use crate::run::{file, project, run};

/// Code with no symbol, several metrics, threads, calls and lines, between them.
const INPUTS: &[&str] = &[
    "golden/native.perf",
    "golden/kinds.folded",
    "golden/jfr/jdk25.jfr.xz",
    "golden/shop.hprof.txt.xz",
    "golden/queue/queue.ostra",
    "golden/profilers/sort.pprof",
    #[cfg(feature = "native")]
    "golden/nest/nest.data.xz",
];

const UNNAMED: &str = "\
app 7 1.000000: 5 cycles:\n\t4011a0 [unknown] (/bin/app)\n\t401000 main (/bin/app)\n\n\
app 7 1.001000: 3 cycles:\n\t4022b0 [unknown] (/bin/app)\n\t401000 main (/bin/app)\n\n";

fn command(input: &str, output: Output, flags: &[&str]) -> Vec<u8> {
    let outcome = run(&[&[input, "--to", output.name()], flags].concat());
    assert_eq!(outcome.code, Some(0), "{}", outcome.stderr);
    outcome.stdout
}

fn library(graph: &FlameGraph, profile: &Profile, output: Output) -> Vec<u8> {
    graph.render(profile, output).unwrap().into_bytes().unwrap()
}

#[test]
fn every_output_is_the_same() {
    let unnamed = file(UNNAMED);
    let paths = INPUTS.iter().map(|input| project(input)).chain([unnamed.to_path_buf()]);
    // Large PNGs are slow in a debug build.
    let graph = FlameGraph::new().min_width(MinWidth::Pixels(40.0)).width(300);
    for path in paths {
        let plain = Profile::read(&path).unwrap();
        let for_all =
            Output::ALL.iter().fold(ReadOptions::new(), |options, &it| options.for_output(it));
        let for_all = for_all.read(&path).unwrap();
        for &output in Output::ALL {
            let expected =
                command(path.to_str().unwrap(), output, &["--minwidth=40", "--width=300"]);
            let for_one = ReadOptions::new().for_output(output).read(&path).unwrap();
            // Only the times of samples have to be asked for.
            let has_times = matches!(output, Output::Html | Output::Speedscope);
            let profiles = [&for_one, &for_all].into_iter().chain((!has_times).then_some(&plain));
            for (index, profile) in profiles.enumerate() {
                assert!(
                    library(&graph, profile, output) == expected,
                    "{path:?}, {output:?}, way {index}"
                );
            }
        }
    }
}

#[test]
fn a_table_lists_unnamed_code_by_address() {
    let profile = Profile::from_bytes(UNNAMED.as_bytes()).unwrap();
    let table = String::from_utf8(library(&FlameGraph::new(), &profile, Output::Table)).unwrap();
    assert!(table.contains("[app] 0x4011a0") && table.contains("[app] 0x4022b0"), "{table}");
}

#[test]
fn a_summary_has_the_figures_of_json() {
    for input in ["golden/kinds.folded", "golden/profilers/sort.pprof"] {
        let bytes = std::fs::read(project(input)).unwrap();
        let summary = Profile::from_bytes(&bytes).unwrap().summary().unwrap();
        let ours = summary
            .functions()
            .into_iter()
            .map(|row| format!("{} {} {}", row.name, row.total.amount, row.self_weight.amount));
        let document = crate::tables::json(run(&[input, "--to=json"]).text());
        let rows = document["functions"].as_array().unwrap().iter();
        let theirs = rows.map(|row| {
            format!("{} {} {}", row["name"].as_str().unwrap(), row["total"], row["self"])
        });
        assert_eq!(Vec::from_iter(ours), Vec::from_iter(theirs));
    }
}
