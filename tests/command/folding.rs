//! The user's own code on the first screen.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::run::{Drawn, file, folded, frames, json, piped, run};

const SHOP: &str = "\
java.lang.Thread.run;java.util.concurrent.FutureTask.run;shop.Server.serve;java.util.List.forEach;java.util.Iterator.next;shop.Cart.total;java.lang.String.format;java.util.Formatter.format 40
java.lang.Thread.run;java.util.concurrent.FutureTask.call;shop.Server.serve;java.util.List.stream;java.util.Stream.map;shop.Cart.lambda$total$0 20
java.lang.Thread.run;java.util.concurrent.FutureTask.run;shop.Server.serve;java.util.List.forEach;java.util.Iterator.next 10
java.lang.ref.Finalizer.run;java.lang.ref.Finalizer.poll;java.lang.ref.Finalizer.take;java.lang.ref.Queue.remove 30
";

fn names(flags: &[&str]) -> Vec<String> {
    frames(piped(SHOP, flags).clean_text()).into_iter().map(|frame| frame.name).collect()
}

#[test]
fn plumbing_folds_and_what_own_code_calls_stays() {
    let expected = [
        "all",
        "java.lang, java.util.concurrent, 2 frames",
        "shop.Server.serve",
        "java.util, 2 frames",
        "java.util.Iterator.next",
        "shop.Cart.lambda$total$0",
        "shop.Cart.total",
        "java.lang.String.format",
        "java.util.Formatter.format",
        "java.lang.ref, 3 frames",
        "java.lang.ref.Queue.remove",
    ];
    assert_eq!(names(&[]), expected);
    assert_eq!(
        names(&["--outline"]),
        Vec::from_iter(expected.into_iter().filter(|it| !it.contains("Formatter")))
    );
    assert_eq!(names(&["--all-frames"]).len(), 18);
    assert!(piped(SHOP, &["--static"]).text().contains("own code: shop"));
}

#[test]
fn a_picture_keeps_every_frame_and_a_mark_opens_its_own() {
    let picture = file(piped(SHOP, &["--outline"]).stdout);
    assert_eq!(folded("", &[picture.to_str().unwrap()]).text(), folded(SHOP, &[]).text());
    for flag in ["--mark=forEach=x", "--callout=forEach=x", "--zoom=forEach"] {
        assert!(names(&[flag]).contains(&"java.util.List.forEach".to_owned()), "{flag}");
    }
    assert!(
        piped(SHOP, &["--highlight=forEach", "--static"]).text().contains("forEach matches 50%")
    );
}

#[test]
fn nothing_is_folded_where_no_code_can_be_told_as_the_users() {
    let stacks = "a;b;c;read_[k];vfs_read_[k];copy_[k] 1\n";
    assert_eq!(frames(piped(stacks, &["-q"]).text()).len(), 7);
    assert_eq!(frames(piped(stacks, &["--own=^c$"]).text())[1].name, "2 frames");
}

#[test]
fn the_threads_of_a_pool_are_one_root_unless_they_are_asked_for() {
    let roots = |flag| {
        let drawn = frames(run(&["golden/shop.perf.xz", flag]).text());
        Vec::from_iter(drawn.into_iter().map(|it| it.name).filter(|it| it.starts_with("pool")))
    };
    assert_eq!(roots("-q"), ["pool-1-thread ×2"]);
    assert_eq!(roots("--root=thread").len(), 2);
}

#[test]
fn threads_of_one_name_keep_its_number() {
    let sample = |id| {
        format!(
            "x264 {id} 1.000000: 1 cpu-clock:\n\t1 memcpy (/lib/libc.so.6)\n\t2 encode (/app)\n\n"
        )
    };
    let drawn = frames(piped(sample(7) + &sample(8), &["-q"]).text());
    assert_eq!(drawn[1].name, "x264 ×2");
}

#[test]
fn words_lead_with_what_each_own_function_is_responsible_for() {
    let expected = serde_json::json!([
        {"name": "shop.Cart.total", "responsible": 60, "self": 20, "heaviestCall": "java.lang.String.format", "heaviestCallTotal": 40},
        {"name": "shop.Server.serve", "responsible": 10, "self": 0, "heaviestCall": "java.util.List.forEach", "heaviestCallTotal": 10},
    ]);
    assert_eq!(json(SHOP, &[])["ownFunctions"], expected);
    for format in ["--to=table", "--to=markdown"] {
        let outcome = piped(SHOP, &[format]);
        let first =
            outcome.text().lines().find(|line| line.contains("shop.") || line.contains("java."));
        assert!(
            first.is_some_and(|it| it.contains("shop.Cart.total") && it.contains("60%")),
            "{}",
            outcome.text()
        );
    }
    let packages = piped(SHOP, &["--to=table", "--by=package"]);
    assert!(packages.text().lines().nth(3).unwrap().ends_with("java.util"), "{}", packages.text());
}

#[test]
fn an_outline_shows_the_way_to_a_frame_that_is_pointed_at() {
    let stacks = "shop.A.run;java.io.B.one;java.io.B.two;java.io.B.three;java.io.B.four 1\n";
    let drawn = frames(piped(stacks, &["--outline", "--callout=four=x"]).text());
    assert_eq!([&drawn[3].name, &drawn[4].name], ["java.io, 2 frames", "java.io.B.four"]);
}

#[test]
fn what_perf_script_calls_inlined_is_of_the_module_at_its_address() {
    let sample = "app 7 1.000000: 1 cpu-clock:\n\t5c unlink (inlined)\n\t5c tidy (/lib/libc.so.6)\n\
        \t20 step (inlined)\n\t20 main (/app)\n\n";
    let own = json(sample, &[])["ownFunctions"].take();
    assert_eq!([&own[0]["name"], &own[0]["heaviestCall"]], ["step", "tidy"]);
}

#[test]
fn an_inlined_lambda_counts_for_the_function_that_defines_it() {
    let stacks = "geo::rank;std::sort;operator() 5\ngeo::clip;std::find_if;operator() 3\n";
    let own = json(stacks, &[])["ownFunctions"].take();
    let names = Vec::from_iter(own.as_array().unwrap().iter().map(|it| it["name"].clone()));
    assert_eq!(names, ["geo::rank", "geo::clip"]);
}

#[test]
fn the_heaviest_callee_can_come_first() {
    let stacks = "m 1\nm;a 2\nm;b 5\n";
    let drawn = frames(piped(stacks, &["--order=weight"]).text());
    assert_eq!((&*drawn[2].name, drawn[2].x), ("b", 10.0));
    assert_eq!(json(stacks, &["--order=weight"])["tree"][2]["name"], "b");
}

#[test]
fn every_gallery_picture_is_low_and_labels_its_heaviest_functions() {
    let inputs = [
        "go.pb.gz",
        "rust.pb.gz",
        "c.pb.gz",
        "cpp.pb.gz",
        "python.json.xz",
        "node.cpuprofile.xz",
        "java.jfr.xz",
        "../shop.perf.xz",
    ];
    let folder = tempfile::tempdir().unwrap();
    let [svg, document] =
        ["a.svg", "a.json"].map(|name| folder.path().join(name).display().to_string());
    for input in inputs.map(|name| format!("golden/gallery/{name}")) {
        for (flag, limit) in [("-q", 520.0), ("--outline", 320.0)] {
            run(&[&input, flag, "--static", "-o", &svg, "-o", &document]).text();
            let picture = std::fs::read_to_string(&svg).unwrap();
            let root = roxmltree::Document::parse(&picture).unwrap();
            let height: f64 = root.root_element().attribute("height").unwrap().parse().unwrap();
            assert!(height <= limit, "{input} {flag}: {height}");
            let (drawn, document) = (
                frames(&picture),
                crate::tables::json(&std::fs::read_to_string(&document).unwrap()),
            );
            for function in document["ownFunctions"].as_array().unwrap().iter().take(3) {
                let name = function["name"].as_str().unwrap();
                let is_labelled = |it: &Drawn| {
                    it.label.is_some()
                        && it.name.replace('/', ".").starts_with(&name.replace('/', "."))
                };
                assert!(drawn.iter().any(is_labelled), "{input} {flag}: {name}");
            }
        }
    }
}

/// `function a(){}function b(){}`, which was `total` in `src/cart.ts` and `parse` in a package.
fn bundle(script: &str, map_name: &str) -> (tempfile::TempDir, String) {
    let folder = tempfile::tempdir().unwrap();
    let map = r#"{"version":3,"sources":["src/cart.ts","node_modules/csv/index.js"],"names":["total","parse"],"mappings":"SAESA,cCEAC"}"#;
    let path = folder.path().join("app.js");
    std::fs::write(&path, format!("{script}\n//# sourceMappingURL=app.js.map\n")).unwrap();
    std::fs::write(folder.path().join(map_name), map).unwrap();
    let node = |id: u32, name: &str, column: u32| {
        let frame = serde_json::json!({"functionName": name, "url": path, "lineNumber": 0, "columnNumber": column});
        serde_json::json!({"id": id, "callFrame": frame, "children": Vec::from_iter((id < 3).then_some(id + 1))})
    };
    let nodes = [node(1, "(root)", 0), node(2, "a", 10), node(3, "b", 24)];
    let profile = serde_json::json!({"nodes": nodes, "startTime": 0, "endTime": 2000, "samples": [3], "timeDeltas": [1000]});
    (folder, profile.to_string())
}

#[test]
fn a_source_map_restores_names_files_and_packages_unless_it_is_stale() {
    const SCRIPT: &str = "function a(){}function b(){}";
    let (_folder, profile) = bundle(SCRIPT, "app.js.map");
    assert_eq!(
        folded(&profile, &["--by=line", "--metric=samples"]).clean_text(),
        "total:3;parse:5 1\n"
    );
    let document = json(&profile, &[]);
    assert_eq!(
        [&document["functions"][0]["package"], &document["ownFunctions"][0]["name"]],
        ["csv", "total"]
    );
    for (script, map_name, phrase) in [
        ("let rebuilt;function a(){}", "app.js.map", "another build"),
        (SCRIPT, "other", "is not there"),
    ] {
        let (_folder, profile) = bundle(script, map_name);
        assert_eq!(folded(&profile, &["--metric=samples"]).assert_warns(phrase).text(), "a;b 1\n");
    }
}

#[test]
fn a_name_that_a_minifier_has_dropped_comes_from_the_source() {
    let (folder, profile) = bundle("f(function(){})", "app.js.map");
    let map = r#"{"version":3,"sources":["feed.ts"],"sourcesContent":["f(async function feed(){})"],"names":[],"mappings":"EAAE"}"#;
    std::fs::write(folder.path().join("app.js.map"), map).unwrap();
    let profile = profile.replace(r#""a""#, r#""""#).replace(r#""b""#, r#""""#);
    assert!(folded(&profile, &["--metric=samples"]).clean_text().starts_with("feed;(anonymous)"));
}

#[test]
fn py_spy_s_processes_are_nobody_s_code_and_are_compared_without_their_ids() {
    let stacks = |pid, weight| {
        let root = format!("process {pid}:\"python\";thread ({pid}): main");
        format!("{root};run (threading.py:9) 50\n{root};total (shop.py:3) {weight}\n")
    };
    let own = json(stacks(7, 10), &[])["ownFunctions"].clone();
    assert_eq!((own.as_array().unwrap().len(), &own[0]["responsible"]), (1, &10.into()));
    let before = crate::run::file(stacks(8, 5));
    let compared = folded(stacks(7, 10), &["--baseline", before.to_str().unwrap()]);
    assert!(compared.text().contains("process:\"python\";thread: main;total (shop.py:3) 5 10\n"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn folding_changes_no_own_functions_weight(
        stacks in prop::collection::vec((prop::collection::vec(r"shop\.A\.[ab]|java\.(util|lang)\.B\.[ab]", 1..12), 1..9_u64), 1..12),
        flag in "-q|--outline|--order=weight",
    ) {
        let text = String::from_iter(stacks.iter().map(|(frames, weight)| format!("{} {weight}\n", frames.join(";"))));
        let own_weights = |flag: &str| {
            let mut sums = BTreeMap::<_, u64>::new();
            let drawn = frames(piped(&text, &[flag, "--minwidth=0", "--width=9000", "--max-height=9000"]).text());
            for frame in drawn.into_iter().filter(|it| it.name.starts_with("shop.") || it.name == "all") {
                let weight = frame.tooltip.rsplit_once(" (").unwrap().1.split(' ').next().unwrap().parse::<u64>().unwrap();
                *sums.entry(frame.name).or_default() += weight;
            }
            sums
        };
        prop_assert_eq!(own_weights(&flag), own_weights("--all-frames"));
    }
}
