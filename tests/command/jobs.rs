//! The number of threads changes nothing, and neither does reading only what an output needs.

use std::io::Read;

use crate::run::{Outcome, file, folded, piped, project, run};

fn unpacked(path: &str) -> Vec<u8> {
    let (packed, mut bytes) = (std::fs::File::open(project(path)).unwrap(), Vec::new());
    xz2::read::XzDecoder::new(packed).read_to_end(&mut bytes).unwrap();
    bytes
}

#[track_caller]
fn with_any_jobs(input: impl AsRef<[u8]>, flags: &[&str]) -> Outcome {
    let path = file(input);
    let with = |jobs| run(&[&[path.to_str().unwrap(), jobs], flags].concat());
    let alone = with("--jobs=1");
    for together in ["--jobs=2", "--jobs=7"].map(with) {
        assert_eq!((together.code, &together.stderr), (alone.code, &alone.stderr));
        assert!(together.stdout == alone.stdout, "{flags:?}");
    }
    alone
}

#[test]
fn chunks_of_a_flight_recording() {
    let pair =
        ["async-profiler", "jdk25"].map(|name| unpacked(&format!("golden/jfr/{name}.jfr.xz")));
    let joined = pair.concat().repeat(3);
    for flags in [&["--to=svg"][..], &["--to=pprof"], &["--to=folded", "--metric=alloc"]] {
        with_any_jobs(&joined, flags).assert_warns("");
    }
    with_any_jobs(&joined[..joined.len() - 9], &["--to=folded"])
        .assert_warns("ends inside this chunk");
}

#[test]
fn a_metric_is_the_same_when_read_alone() {
    for path in [
        "golden/jfr/async-profiler.jfr.xz",
        "golden/profilers/fib.cpuprofile.xz",
        "golden/profilers/build.json",
    ] {
        let profile = flamesmith::Profile::read(project(path)).unwrap();
        let of_all = |profile: flamesmith::Profile| {
            let rendered =
                flamesmith::FlameGraph::new().render(profile, flamesmith::Output::Folded);
            rendered.unwrap().into_bytes().unwrap()
        };
        assert!(folded("", &[path]).stdout == of_all(profile.clone()), "{path}");
        for name in profile.metric_names() {
            let expected = of_all(profile.clone().with_metric(name).unwrap());
            assert!(folded("", &[path, "--metric", name]).stdout == expected, "{path}: {name}");
        }
    }
}

#[cfg(feature = "native")]
#[test]
fn records_of_perf() {
    with_any_jobs(unpacked("golden/nest/nest.data.xz"), &["--symfs=golden/nest"]).assert_warns("");
}

/// Some have what looks like the start of another event inside them.
fn events(count: usize) -> Vec<String> {
    let event = |n: usize| {
        let args = match n / 4_000 % 3 {
            1 => r#"{"list":[{"ph":1},{"ph":2},{"ph":3}]}"#,
            2 => r#"{"text":"},{\"ph\":"}"#,
            _ => "{}",
        };
        format!(
            r#"{{"ph":"X","name":"f{}","tid":{},"ts":{},"dur":1,"args":{args}}}"#,
            n % 5,
            n % 3,
            2 * n
        )
    };
    (0..count).map(event).collect()
}

#[test]
fn trace_events_wherever_they_are_cut() {
    let events = events(30_000).join(",\n");
    let expected = String::from_iter((0..5).map(|n| format!("f{n} 6000000\n")));
    let more = r#""other":[{"ph":"X"},{"ph":"X"}]"#.to_owned()
        + &",\"more\":[{\"ph\":1},{\"ph\":2}]".repeat(9_000);
    for text in [
        format!("[{events}]"),
        format!("[{events},\n"),
        format!(r#"{{"traceEvents":[{events}],{more}}}"#),
    ] {
        assert_eq!(with_any_jobs(text, &["--to=folded", "--root=none"]).clean_text(), expected);
    }
}

/// A Firefox profile of `main` and `main;draw`, in which a number can be written in any way.
fn long_columns(count: usize) -> (String, [usize; 3]) {
    let cycle = |cells: &[&str], joint| {
        Vec::from_iter(cells.iter().copied().cycle().take(count)).join(joint)
    };
    let stacks = cycle(&["1", "1", "0", "null", "1.0", "0e0"], ",");
    let weights = cycle(&["1", "1", "1", "1", "3", "2"], ",\n ");
    let ignored = cycle(&["-1", "\"1,2\"", "[3,4]", "5", "5"], ",");
    let text = format!(
        r#"{{"meta": {{"preprocessedProfileVersion": 55}}, "threads": [{{
        "stackTable": {{"frame": [0, 1], "prefix": [null, 0]}}, "frameTable": {{"func": [0, 1]}},
        "funcTable": {{"name": [0, 1]}}, "stringArray": ["main", "draw"],
        "samples": {{"stack": [{stacks}], "line": [{ignored}], "weight": [{weights}]}}}}]}}"#
    );
    (text, [1, 3, 5].map(|share| share * count / 6))
}

#[test]
fn columns_of_numbers_wherever_they_are_cut() {
    let (text, [unknown, main, draw]) = long_columns(420_000);
    let expected = format!("[unknown] {unknown}\nmain {main}\nmain;draw {draw}\n");
    for flags in [&["--to=folded"][..], &["--to=folded", "--metric=weight"]] {
        assert_eq!(with_any_jobs(&text, flags).text(), expected);
    }
    let (before, after) = text.split_at(text.len() - 100_000);
    let broken = format!("{before}{}", after.replacen("3,", "3;", 1));
    let line = 1 + broken[..broken.find(';').unwrap()].matches('\n').count();
    with_any_jobs(broken, &[]).assert_fails(1, &format!(":{line}: "));
}

#[test]
fn rows_of_indices_wherever_they_are_cut() {
    let rows = Vec::from_iter(["[0,1,1]", "[ 0 , 1.0 ] ", "[0]", "[0, 1,1]"].repeat(40_000));
    let file = |rows: &[&str]| {
        let (samples, weights) = (rows.join(",\n"), vec!["1"; rows.len()].join(","));
        format!(
            r#"{{"profiles": [{{"samples": [{samples}], "more": [[0],[0]], "weights": [{weights}]}}],
            "shared": {{"frames": [{{"name": "a"}}, {{"name": "b"}}]}}}}"#
        )
    };
    let flags = ["--to=folded", "--format=speedscope"];
    assert_eq!(
        with_any_jobs(file(&rows), &flags).clean_text(),
        "a 40000\na;b 40000\na;b;b 80000\n"
    );
    let broken = [&rows[..150_000], &["[0,0.5,1]"], &rows[150_000..]].concat();
    with_any_jobs(file(&broken), &flags).assert_fails(1, ":150001: ");
}

#[test]
fn an_error_in_json_keeps_its_line() {
    for (event, phrase) in
        [(r#"{"ph":"X",,}"#, "column 11"), (r#"{"ph":"X","ts":1e30}"#, "too large")]
    {
        let mut events = events(30_000);
        event.clone_into(&mut events[26_000]);
        let outcome = with_any_jobs(format!("[{}]", events.join(",\n")), &[]);
        outcome.assert_fails(1, ":26001: ");
        outcome.assert_fails(1, phrase);
    }
}

#[test]
fn a_crowded_chart_is_small_and_whole() {
    let chart = run(&["golden/shop.perf.xz", "--flamechart"]);
    assert!(chart.text().len() < 1_500_000 && !chart.text().contains("are omitted"));
    let still = run(&["golden/shop.perf.xz", "--flamechart", "--static"]);
    let shapes = |svg: &str| {
        let paths = svg.lines().filter(|line| line.starts_with("<path d="));
        paths.map(|path| path.matches('M').count()).sum::<usize>()
            + svg.matches("</title><rect").count()
    };
    assert_eq!(shapes(chart.text()), shapes(still.text()));
}

#[test]
fn thousands_of_events_get_a_short_warning() {
    let text = String::from_iter(
        (0..3_000).map(|n| format!("app 1/1 1.000000: 5 ev{n}:\n\t10 f (/opt/app)\n\n")),
    );
    let outcome = piped(text, &["--to=folded"]);
    assert!(outcome.assert_warns("and more").stderr.len() < 300);
}

#[test]
fn the_files_of_a_folder_give_the_same_bytes_and_the_first_error_on_any_number_of_threads() {
    let folder = tempfile::tempdir().unwrap();
    let write = |number: u32, text: &str| {
        std::fs::write(folder.path().join(format!("{number:02}.folded")), text).unwrap();
    };
    (0..40).for_each(|number| {
        write(number, &format!("main;f{};g 3\nmain;own{number} 1\n", number % 3))
    });
    let draw = |jobs| crate::run::run(&[folder.path().to_str().unwrap(), "--runs", jobs]);
    assert!(draw("-j1").clean_text() == draw("-j8").clean_text());
    [17, 30].into_iter().for_each(|number| write(number, "no weight"));
    draw("-j8").assert_fails(1, "17.folded");
}

#[test]
fn outputs_that_are_written_together_equal_those_that_are_written_alone() {
    let (folder, flags) = (tempfile::tempdir().unwrap(), ["golden/native.perf", "--hide=libc"]);
    let names = ["a.json", "a.svg", "a.md", "a.folded", "b.svg", "a.table"];
    let paths = names.map(|name| format!("-o{}", folder.path().join(name).display()));
    let write = |paths: &[String]| {
        crate::run::run(&Vec::from_iter(flags.into_iter().chain(paths.iter().map(String::as_str))))
            .text();
    };
    let read = || names.map(|name| std::fs::read(folder.path().join(name)).unwrap());
    write(&paths);
    let together = read();
    paths.chunks(1).for_each(write);
    assert!(together == read());
}

#[test]
fn traces_of_hprof_wherever_they_are_cut() {
    let trace = |n: u32| {
        format!("TRACE {n}:\n\tshop.Cart.f{}(Cart.java)\n\tshop.Main.main(Main.java)\n", n % 3)
    };
    let row = |n: u32| format!("{n} 0.00% 0.00% 1 {n} shop.Cart.f\n");
    let (traces, rows): (String, String) = (0..60_000).map(|n| (trace(n), row(n))).unzip();
    let text = format!("{traces}CPU SAMPLES BEGIN (total = 60000)\n{rows}CPU SAMPLES END\n");
    let expected = (0..3).map(|n| format!("shop.Main.main;shop.Cart.f{n} 20000\n"));
    assert_eq!(with_any_jobs(text, &["--to=folded"]).clean_text(), String::from_iter(expected));
}

#[test]
fn allocations_of_art_count_for_the_stack_that_their_index_has_at_the_time() {
    let samples = "3\n".repeat(600_000);
    let text = format!(
        "+0,jthread[main], jclass[[I file: x], size[24, hex: 0x18]\n+1,La;::f()V\n+2,La;::g()V\n\
         =3,0;1\n{samples}4\n=3,0;2\n{samples}"
    );
    let outcome = with_any_jobs(text, &["--to=folded"]);
    assert_eq!(outcome.assert_warns(":600005: ").text(), "a.f;int[] 600000\na.g;int[] 600000\n");
}

#[test]
fn a_tree_that_threads_have_merged_has_the_heaviest_calls() {
    // Each leaf has a weight of its own, and comes in two halves that are far apart.
    let line = |n: u64| format!("main;g{};h{};leaf{n} {}\n", n % 7, n % 311, n + 1);
    let text = String::from_iter((0..40_000).chain(0..40_000).map(line));
    let outcome = with_any_jobs(text, &["--to=json", "--top=1", "--max-nodes=5185"]);
    let document: serde_json::Value = serde_json::from_slice(&outcome.stdout).unwrap();
    let mut leaves =
        Vec::from_iter(document["tree"].as_array().unwrap().iter().filter_map(|node| {
            let number = node["name"].as_str().unwrap().strip_prefix("leaf")?;
            Some((number.parse::<u64>().unwrap(), node["total"].as_u64().unwrap()))
        }));
    leaves.sort_unstable();
    // The callers take 1 + 7 + 7 × 311 nodes.
    assert_eq!(leaves, Vec::from_iter((37_000..40_000).map(|n| (n, 2 * (n + 1)))));
}
