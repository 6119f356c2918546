//! Default flags lose no file and give away nothing private.

use std::fs;
use std::io::Read;

use tempfile::TempDir;

use crate::run::{Outcome, command, folded, json, piped};
#[cfg(feature = "native")]
use crate::run::{project, run};

struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        Self(folder)
    }

    fn run(&self, args: &str) -> Outcome {
        let output = command().current_dir(&self.0).args(args.split(' ')).output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        Outcome { code: output.status.code(), stdout: output.stdout, stderr }
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }
}

const RUNS: [(&str, &str); 2] = [("runs/1.folded", "a 1\n"), ("runs/2.folded", "a 2\n")];

#[test]
fn no_output_replaces_an_input_or_another_output() {
    let folder = Folder::with(&RUNS);
    fs::hard_link(folder.0.path().join("runs/1.folded"), folder.0.path().join("hard.folded"))
        .unwrap();
    for (args, phrase) in [
        ("runs -o runs/1.folded", "replace an input"),
        ("runs -o runs/../hard.folded", "replace an input"),
        ("runs/2.folded --baseline runs -o runs/1.folded", "replace an input"),
        ("runs -o runs/sum.folded", "one more recording"),
        ("runs -o a.svg -o runs/../a.svg", "replace another output"),
        ("runs --cp --to svg -o palette.map", "replace the palette map"),
    ] {
        folder.run(args).assert_fails(2, phrase);
    }
    assert_eq!(folder.read("runs/1.folded"), "a 1\n");
}

#[test]
fn one_format_goes_to_every_output() {
    let folder = Folder::with(&RUNS);
    folder.run("runs --to folded -o a -o b").clean_text();
    assert_eq!([folder.read("a"), folder.read("b")], ["a 3\n"; 2]);
    folder.run("runs --info -o a -o b").clean_text();
    assert!([folder.read("a"), folder.read("b")].iter().all(|it| it.starts_with("Format: folded")));
}

#[test]
fn a_folder_counts_its_recordings_and_not_what_was_made_of_them() {
    let folder = Folder::with(&RUNS);
    let outputs = ["svg", "html", "json", "pb.gz", "md", "table", "tree"];
    let draw = format!("runs{}", String::from_iter(outputs.map(|it| format!(" -o runs/all.{it}"))));
    folder.run(&draw).clean_text();
    folder.run(&draw).assert_warns("are left out: all.html and 6 more");
    assert_eq!(folder.run("runs --to folded").text(), "a 3\n");
    for gone in [&["1.folded", "2.folded"][..], &["all.pb.gz"]] {
        gone.iter().for_each(|it| fs::remove_file(folder.0.path().join("runs").join(it)).unwrap());
        assert_eq!(folder.run("runs --to folded").text(), "a 3\n");
    }
    folder.run("runs -o runs/all.svg").assert_fails(2, "replace an input");
}

#[test]
fn folded_stacks_beside_their_recording_are_left_out() {
    let folder = Folder::with(&[("runs/1.txt", "app 1 1.000000: 5 cycles:\n\t1 main (/app)\n\n")]);
    folder.run("runs/1.txt -o runs/1.folded").clean_text();
    assert_eq!(folder.run("runs --to folded").assert_warns("1.folded").text(), "app;main 5\n");
    folder.run("runs/1.txt --to folded -o runs/out.txt").clean_text();
    for name in ["runs", "./runs/"] {
        folder
            .run(&format!("{name} --to folded"))
            .assert_warns("out.txt count in addition to 1.txt");
    }
}

#[test]
fn figures_stay_in_their_folder_and_replace_nothing_that_is_read() {
    let figure = |input: &str, output: &str| {
        format!("[[figure]]\ninput = '{input}'\noutput = '{output}'\nto = 'folded'\n")
    };
    let attempt = |figures: &[(&str, &str)], flags: &str| {
        let list = String::from_iter(figures.iter().map(|(input, output)| figure(input, output)));
        let files = [
            ("docs/list.toml", &*list),
            ("docs/a", "a 1\n"),
            ("docs/b", "b 1\n"),
            ("out/old", "old"),
        ];
        let folder = Folder::with(&files);
        #[cfg(unix)]
        std::os::unix::fs::symlink("../out", folder.0.path().join("docs/link")).unwrap();
        let outcome = folder.run(&format!("--figures docs/list.toml{flags}"));
        assert_eq!([folder.read("docs/list.toml"), folder.read("docs/b")], [&*list, "b 1\n"]);
        (outcome, folder.read("out/old"))
    };
    attempt(&[("a", "list.toml")], "").0.assert_fails(2, "replace the list of figures");
    attempt(&[("a", "b"), ("b", "c")], "").0.assert_fails(2, "replace an input");
    attempt(&[("a", "c"), ("b", "./c")], "").0.assert_fails(2, "replace another output");
    for outside in ["../out/old", "link/old"].iter().take(if cfg!(unix) { 2 } else { 1 }) {
        let (outcome, old) = attempt(&[("a", outside)], "");
        outcome.assert_fails(2, "list.toml:1: ");
        assert_eq!(old, "old");
        assert_eq!(attempt(&[("a", outside)], " --allow-write out").1, "a 1\n");
    }
}

/// A V8 profile in which each of these files has a function `run`.
fn scripts(files: &[&str]) -> String {
    let frame = |name: &str, url: &str| serde_json::json!({"functionName": name, "url": url, "lineNumber": 0, "columnNumber": 0});
    let ids = Vec::from_iter(2..files.len() + 2);
    let root = serde_json::json!({"id": 1, "callFrame": frame("(root)", ""), "children": ids});
    let nodes = ids
        .iter()
        .zip(files)
        .map(|(id, file)| serde_json::json!({"id": id, "callFrame": frame("run", file)}));
    let nodes = Vec::from_iter([root].into_iter().chain(nodes));
    let deltas = vec![1000; ids.len()];
    serde_json::json!({"nodes": nodes, "startTime": 0, "endTime": 9000, "samples": ids, "timeDeltas": deltas}).to_string()
}

#[test]
fn no_output_names_a_user_and_files_stay_apart() {
    let profile = scripts(&["file:///home/user-a/app/a.js", "/home/user-b/app/a.js", "/opt/b.js"]);
    let output = |flags: &[&str]| {
        let (outcome, mut bytes) = (piped(&profile, flags), Vec::new());
        assert_eq!(outcome.code, Some(0), "{}", outcome.stderr);
        if flate2::read::GzDecoder::new(&outcome.stdout[..]).read_to_end(&mut bytes).is_err() {
            bytes = outcome.stdout;
        }
        String::from_utf8_lossy(&bytes).into_owned()
    };
    for format in ["svg", "html", "json", "pprof", "folded", "table", "tree", "markdown"] {
        for grouping in ["function", "file", "package", "module", "line"] {
            assert!(
                !output(&["--to", format, "--by", grouping]).contains("user-a"),
                "{format} by {grouping}"
            );
        }
    }
    assert!(output(&["--to=json", "--keep-private"]).contains("/home/user-a/app/a.js"));
    let document = json(&profile, &["--own", "^/home/user-b"]);
    let functions = document["functions"].as_array().unwrap().iter();
    let mut files = Vec::from_iter(functions.map(|it| format!("{} {}", it["file"], it["origin"])));
    files.sort();
    let expected =
        [r#""/opt/b.js" "dependency""#, r#""~/app/a.js" "dependency""#, r#""~2/app/a.js" "own""#];
    assert_eq!(files, expected);
}

#[test]
fn a_process_is_named_without_its_arguments() {
    let stacks = "process 7:\"python app.py --token=s3\";main (/home/user-a/app.py:3) 1\n";
    assert_eq!(folded(stacks, &[]).text(), "process 7:\"python\";main (~/app.py:3) 1\n");
    assert_eq!(folded(stacks, &["--keep-private"]).text(), stacks);

    let root = |name: &str, flag| {
        let trace = serde_json::json!([
            {"ph": "M", "name": "process_name", "pid": 1, "tid": 1, "args": {"name": name}},
            {"ph": "X", "name": "f", "pid": 1, "tid": 1, "ts": 0, "dur": 5},
        ]);
        folded(trace.to_string(), &["--root=pid", flag]).text().replace("-1;f 5000\n", "")
    };
    assert_eq!(root("python3 app.py --token=s3", "--process=token"), "python3");
    assert_eq!(root("/bin/login s3", "-q"), "/bin/login");
    assert_eq!(root("app --token=s3", "--keep-private"), "app --token=s3");
    assert_eq!(root("GPU Process", "-q"), "GPU Process");
}

#[cfg(feature = "native")]
#[test]
fn a_report_names_the_program_and_neither_its_arguments_nor_the_host() {
    let report = |flag| {
        run(&["golden/nest/nest.data.xz", "--symfs=golden/nest", "--to=html", flag])
            .text()
            .to_owned()
    };
    let (public, private) = (report("-q"), report("--keep-private"));
    assert!(private.contains(r#"["Command","#) && private.contains(r#"["Host","#));
    assert!(!public.contains(r#"["Command","#) && !public.contains(r#"["Host","#));
    assert!(public.contains(r#"["Program","x86_64"]"#));
}

#[test]
fn a_report_embeds_only_source_files() {
    let script = "app 1 1.000000: 1 cycles:\n\t1 a (/app)\n  /home/user-a/app/secret.txt:1\n\t1 b (/app)\n  /home/user-a/app/b.c:1\n\n";
    let folder = Folder::with(&[
        ("perf.txt", script),
        ("app/secret.txt", "not-for-sharing"),
        ("app/b.c", "int shared;"),
    ]);
    let outcome = folder.run("perf.txt --source-dir app --to html");
    assert!(outcome.text().contains("int shared;") && !outcome.text().contains("not-for-sharing"));
}

#[cfg(all(feature = "native", unix))]
#[test]
fn bytes_lead_to_no_local_file_unless_that_is_allowed() {
    use flamesmith::ReadOptions;
    let program = project("golden/nest/x86_64");
    let heap = format!(
        "heap profile: 1: 8 [1: 8] @ heapprofile\n1: 8 [1: 8] @ 0x7d0\n\nMAPPED_LIBRARIES:\n\
         00000000-00010000 r-xp 00000000 00:00 0 {}\n",
        program.display()
    );

    let has_symbols = |options: ReadOptions| {
        options.read_bytes(heap.as_bytes()).unwrap().summary().unwrap().weight_of("^main$").is_ok()
    };
    assert!(!has_symbols(ReadOptions::new()));
    assert!(has_symbols(ReadOptions::new().local_files(true)));
}

#[cfg(unix)]
#[test]
fn a_command_that_converts_a_file_can_be_pasted() {
    let folder = Folder::with(&[("app.nettrace", "Nettrace\0"), ("it's$x", "Nettrace\0")]);
    folder.run("app.nettrace").assert_fails(1, "speedscope app.nettrace`");
    folder.run("it's$x").assert_fails(1, r"speedscope 'it'\''s$x'`");
}
