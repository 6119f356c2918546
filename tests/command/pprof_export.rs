//! `--to pprof`: what flamesmith reads back from it, and what Go's pprof makes of it.
//!
//! Go is `FLAMESMITH_GO`, or else `go` on `PATH`. If that variable is set, its absence is a failure.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::process::Command;

use crate::run::{folded, piped, project, run};

const INPUTS: &[&str] = &[
    "golden/kinds.folded",
    "golden/names.folded",
    "golden/native.perf",
    "golden/notes.art-alloc",
    "golden/shop.hprof.txt.xz",
    "golden/shop.jstack.xz",
    "golden/shop.perf.xz",
    "golden/jfr/async-profiler.jfr.xz",
    "golden/profilers/fib.cpuprofile.xz",
    "golden/profilers/save.dtrace",
    "golden/profilers/sort.pprof",
];

#[track_caller]
fn export(input: impl AsRef<[u8]>, args: &[&str]) -> Vec<u8> {
    let outcome = piped(input, &[&["--to=pprof"], args].concat());
    assert_eq!(outcome.code, Some(0), "{}", outcome.stderr);
    outcome.stdout
}

#[test]
fn reading_it_gives_the_profile_back() {
    for input in INPUTS {
        let exported = export("", &[input]);
        for args in [
            &["--static"][..],
            &["--to=folded", "--kernel", "--jit"],
            &["--to=folded", "--by=line", "--root=tid"],
            &["--to=folded", "--by=module", "--root=pid", "--leaf=none"],
        ] {
            let original = run(&[&[*input], args].concat());
            assert!(piped(&exported, args).text() == original.text(), "{input} {args:?}");
        }
        // From here on it lists each metric's total and samples, and the threads.
        let metrics = |info: &str| info[info.find("Metrics").unwrap()..].to_owned();
        assert_eq!(
            metrics(piped(&exported, &["--info"]).text()),
            metrics(run(&[input, "--info"]).text())
        );
        assert!(export(&exported, &[]) == exported, "{input}");
    }
}

#[test]
fn the_order_of_the_input_does_not_matter() {
    let lines = ["main;b;c 1\n", "main;a_[k] 2\n", "main 3\n", "a;b 4\n"];
    assert_eq!(
        export(lines.concat(), &[]),
        export(String::from_iter(lines.into_iter().rev()), &[])
    );
}

#[test]
fn the_extension_chooses_it() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["out.pb.gz", "out.pprof"] {
        let path = folder.path().join(name);
        piped("a 1\n", &["-o", path.to_str().unwrap()]).clean_text();
        assert_eq!(std::fs::read(path).unwrap(), export("a 1\n", &[]));
    }
}

#[test]
fn decimals_are_kept_and_what_does_not_fit_is_reported() {
    let exact = "a 0.125\nb 9007199254740993\n";
    assert_eq!(folded(export(exact, &[]), &[]).clean_text(), exact);
    piped("a 0.25\nb 0.5\n", &["--to=pprof"]).assert_warns("other tools will show samples rounded");
    let outcome = piped("a 0.30000000000000004\nb 1000\n", &["--to=pprof"]);
    outcome.assert_warns("rounded to 15 decimals");
    assert_eq!(folded(outcome.stdout, &[]).clean_text(), "a 0.3\nb 1000\n");
    piped("a 9223372036854775807\nb 1\n", &["--to=pprof"]).assert_fails(1, "too large for pprof");
}

const COMPARISON: &str = "main;a 5 2\nmain;b 0 4\nmain;c 1 0\n";

#[test]
fn a_baseline_becomes_negative_values_and_back() {
    assert_eq!(folded(export(COMPARISON, &[]), &[]).clean_text(), COMPARISON);
}

/// What `go tool pprof` prints of a profile.
fn pprof(exported: &[u8], args: &[&str]) -> Option<String> {
    let (given, folder) = (std::env::var_os("FLAMESMITH_GO"), tempfile::tempdir().unwrap());
    std::fs::write(folder.path().join("profile"), exported).unwrap();
    let mut go = Command::new(given.as_deref().unwrap_or("go".as_ref()));
    go.args(["tool", "pprof"]).args(args).arg(folder.path().join("profile"));
    let output = match go.current_dir(project("")).output() {
        Err(cause) if given.is_none() && cause.kind() == io::ErrorKind::NotFound => {
            io::stderr().write_all(b"left out: go tool pprof, as there is no Go\n").unwrap();
            return None;
        }
        output => output.unwrap(),
    };
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Some(String::from_utf8(output.stdout).unwrap())
}

/// Each function's flat and cumulative value.
fn top(exported: &[u8], unit: &str) -> Option<BTreeMap<String, [i64; 2]>> {
    let text = pprof(exported, &["-top", "-nodefraction=0", "-unit", unit])?;
    let rows = text.lines().skip_while(|line| !line.contains("flat%")).skip(1).map(|row| {
        let (numbers, name) = row.split_at(row.match_indices('%').nth(2).unwrap().0 + 1);
        let numbers = Vec::from_iter(numbers.split_whitespace());
        (
            name.trim().to_owned(),
            [0, 3].map(|at| numbers[at].trim_end_matches(char::is_alphabetic).parse().unwrap()),
        )
    });
    Some(rows.collect())
}

#[test]
fn go_s_pprof_subtracts_the_baseline() {
    let Some(top) = top(&export(COMPARISON, &[]), "minimum") else { return };
    assert_eq!(["a", "b", "c"].map(|name| top[name][0]), [-3, 4, -1]);
}

#[test]
fn go_s_pprof_reads_decimals_in_their_unit() {
    let bytes = r#"{"shared":{"frames":[{"name":"a"},{"name":"b"}]},
        "profiles":[{"unit":"bytes","samples":[[0],[1]],"weights":[2048.125,1024]}]}"#;
    let Some(sizes) = top(&export(bytes, &[]), "kB") else { return };
    assert_eq!(["a", "b"].map(|name| sizes[name][0]), [2, 1]);
    let light = String::from_iter((0..10).map(|number| format!("main;f{number} 0.4\n")));
    assert_eq!(top(&export(light, &[]), "minimum").unwrap()["main"], [0, 4]);
}

#[test]
fn go_s_pprof_compares_an_export_with_its_input() {
    const INPUT: &str = "golden/gallery/go.pb.gz";
    let exported = export("", &[INPUT]);
    let Some(raw) = pprof(&exported, &["-raw"]) else { return };
    assert!(raw.contains("PeriodType: cpu nanoseconds\nPeriod: 10000000\n"), "{raw}");
    let start_line = |raw: &str| {
        let line = raw.lines().find(|line| line.contains(" runtime.main ")).unwrap();
        line.split_once(" s=").unwrap().1.trim_end_matches("()").parse::<u32>().unwrap()
    };
    let original = pprof(&std::fs::read(project(INPUT)).unwrap(), &["-raw"]).unwrap();
    assert!(start_line(&raw) > 0 && start_line(&raw) == start_line(&original));
    let difference = pprof(&exported, &["-top", "-diff_base", INPUT]).unwrap();
    assert!(difference.contains("accounting for 0, 0% of"), "{difference}");
}

#[test]
fn go_s_pprof_gets_a_period_type_start_lines_and_a_caveat_from_a_call_graph() {
    let Some(raw) = pprof(&export("", &["golden/minimal/cprofile.bin"]), &["-raw"]) else { return };
    for part in ["PeriodType: time nanoseconds", " s=1", "Comment: stacks estimated"] {
        assert!(raw.contains(part), "{raw}");
    }
}

#[test]
fn go_s_pprof_agrees_with_the_table() {
    for (input, unit) in [
        ("golden/shop.perf.xz", "ns"),
        ("golden/jfr/jdk25.jfr.xz", "minimum"),
        ("golden/profilers/sort.pprof", "ns"),
        ("golden/profilers/save.dtrace", "minimum"),
    ] {
        let Some(top) = top(&export("", &[input]), unit) else { return };
        let [table, json] = ["--to=table", "--to=json"]
            .map(|to| run(&[input, "--root=none", to]).text().to_owned());
        // This has the table's rows with every digit. pprof goes by names alone, and the table
        // also by library.
        let json: serde_json::Value = serde_json::from_str(&json).unwrap();
        let mut ours = BTreeMap::<_, Vec<_>>::new();
        for row in json["functions"].as_array().unwrap() {
            let sums = ["self", "total"].map(|key| row[key].as_i64().unwrap());
            ours.entry(row["name"].as_str().unwrap().to_owned()).or_default().push(sums);
        }
        assert_eq!(Vec::from_iter(top.keys()), Vec::from_iter(ours.keys()), "{input}");
        for (name, rows) in ours {
            assert_eq!(top[&name][0], rows.iter().map(|[own, _]| own).sum::<i64>(), "{name}");
            let [sums] = rows[..] else { continue };
            assert_eq!(top[&name], sums, "{name}");
            let shares = sums.map(|sum| {
                let decimals = json["samples"].as_u64().map_or(2, |it| it.ilog10().clamp(2, 4) - 2);
                format!(
                    " {:.*}%",
                    decimals as usize,
                    sum as f64 / json["total"].as_f64().unwrap() * 100.0
                )
            });
            let has_row = |line: &str| {
                line.contains(&name) && shares.iter().all(|share| line.contains(share))
            };
            assert!(table.lines().any(has_row), "{name}");
        }
    }
}

#[test]
fn what_is_chosen_for_the_export_is_not_done_twice() {
    for args in [["--root=tid"], ["--root=none"], ["--leaf=none"], ["--by=line"], ["--by=function"]]
    {
        for input in ["golden/notes.art-alloc", "golden/shop.hprof.txt.xz"] {
            let args = [input, args[0]];
            assert!(folded(export("", &args), &[]).text() == folded("", &args).text(), "{args:?}");
        }
    }
    let normalized = folded(export("a 1 8\nb 3 0\n", &["--normalize"]), &[]);
    assert_eq!(normalized.clean_text(), "a 2 8\nb 6 0\n");
}

#[test]
fn a_normalised_baseline_keeps_its_light_stacks() {
    let exported = export("a 1 0\nb 1 0\nc 1 0\nd 1 0\ne 1 2\n", &["--normalize"]);
    assert_eq!(folded(exported, &[]).text(), "a 0.4 0\nb 0.4 0\nc 0.4 0\nd 0.4 0\ne 0.4 2\n");
}

#[test]
fn an_allocation_with_no_calls_keeps_its_type() {
    let trace = "+0,jthread[main], jclass[La/B; file: x], size[8, hex: 0x8]\n=3,0\n3\n";
    let export = piped(trace, &["--to=pprof", "--root=thread"]).stdout;
    assert_eq!(folded(export, &[]).text(), "main;a.B 1\n");
}

#[test]
fn labels_are_kept_unless_they_name_a_host() {
    let record = |count, route| {
        format!(
            "{count} @ 0x1\n# labels: {{\"route\":\"{route}\", \"hostname\":\"db7\"}}\n#\t0x1\tmain.serve+0x1\t/a.go:1\n\n"
        )
    };
    let dump = format!("goroutine profile: total 5\n{}{}", record(3, "/cart"), record(2, "/pay"));
    let export = piped(&dump, &["--to=pprof"]).stdout;
    let again = piped(&export, &["--to=pprof"]).stdout;
    let by_route = folded(&again, &["--root=label:route"]);
    assert_eq!(by_route.clean_text(), "/cart;main.serve 3\n/pay;main.serve 2\n");
    folded(&export, &["--label=hostname=db7"]).assert_fails(1, "no sample has the label");
    let whole = piped(&dump, &["--to=pprof", "--keep-private"]).stdout;
    assert_eq!(folded(whole, &["--label=hostname=db7"]).clean_text(), "main.serve 5\n");
}
