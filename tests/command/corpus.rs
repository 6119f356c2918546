//! Real profiles with their right answers, from the folder that `FLAMESMITH_CORPUS` names.
//!
//! `NAME.expected.folded` is what `NAME.EXT --to folded` prints, and `NAME.X+Y.expected.folded`
//! the same with the flags or metrics `X` and `Y`. Any of the files may be gzipped.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use crate::run::{frames, piped, run};

/// The corpus folder of this name, if there is a corpus.
pub fn folder(name: &str) -> Option<PathBuf> {
    let corpus = std::env::var_os("FLAMESMITH_CORPUS");
    if corpus.is_none() {
        // Unlike `eprintln!`, this is not hidden when the test passes.
        let note = format!("left out: corpus/{name}, as FLAMESMITH_CORPUS is not set\n");
        io::stderr().write_all(note.as_bytes()).unwrap();
    }
    Some(Path::new(&corpus?).join(name))
}

pub fn file_names(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

pub fn unpacked(path: &Path) -> String {
    let (mut file, mut text) = (File::open(path).unwrap(), String::new());
    match path.extension().unwrap().to_str() {
        Some("gz") => flate2::read::GzDecoder::new(file).read_to_string(&mut text),
        _ => file.read_to_string(&mut text),
    }
    .unwrap();
    text
}

fn flags(folder: &Path, variant: &str) -> Vec<String> {
    let flag = |word: &str| match word {
        "by-package" => vec!["--by=package".to_owned(), "--metric=samples".to_owned()],
        "from" => vec!["--from=^(main|worker_main)$".to_owned()],
        "art-frames" => vec!["--show-art-frames".to_owned()],
        "with-mapping" => {
            vec![format!("--proguard-mapping={}", folder.join("proguard_mapping.txt").display())]
        }
        _ if folder.ends_with("simpleperf") => {
            vec![format!("--metric={}", word.replacen('_', ":", 1))]
        }
        "alloc" | "calls" | "samples" | "inuse_space" => vec![format!("--metric={word}")],
        _ if word.starts_with("alloc_") || word.starts_with("live_") => {
            vec![format!("--metric={word}")]
        }
        _ => vec![format!("--{word}")],
    };
    let of_folder = match folder.file_name().unwrap().to_str() {
        Some("perf-data") => Some(format!("--symfs={}", folder.join("symfs").display())),
        Some("simpleperf") => Some("--raw-names".to_owned()),
        _ => None,
    };
    variant.split('+').filter(|word| !word.is_empty()).flat_map(flag).chain(of_folder).collect()
}

fn demangled(name: &str) -> Option<String> {
    cpp_demangle::Symbol::new(name)
        .ok()
        .filter(|_| name.starts_with("_Z") && !name.starts_with("_ZT"))?
        .demangle()
        .ok()
}

/// Demanglers differ in spacing and brackets, so a folder may list the spelling that its answers
/// have for each mangled name. Returns the answer as it would be with ours.
pub fn respeller(folder: &Path) -> impl Fn(String) -> String {
    let table = folder.join("demangled.tsv.gz");
    let table = if table.exists() { unpacked(&table) } else { String::new() };
    let spellings: HashMap<String, String> =
        (table.lines().filter_map(|line| line.split_once('\t')))
            .filter_map(|(mangled, theirs)| Some((theirs.to_owned(), demangled(mangled)?)))
            .collect();
    move |answer| {
        if spellings.is_empty() {
            return answer;
        }
        let mut sums = HashMap::<String, u64>::new();
        for (stack, weight) in answer.lines().filter_map(|line| line.rsplit_once(' ')) {
            let frames = stack.split(';').map(|frame| {
                let (prefix, name) =
                    frame.strip_prefix("[linker]").map_or(("", frame), |name| ("[linker]", name));
                // Theirs gave up on a few names that ours can read.
                let ours = spellings.get(name).cloned().or_else(|| demangled(name));
                [prefix, ours.as_deref().unwrap_or(name)].concat()
            });
            *sums.entry(Vec::from_iter(frames).join(";")).or_default() +=
                weight.parse::<u64>().unwrap();
        }
        BTreeSet::from_iter(sums.iter().map(|(stack, weight)| format!("{stack} {weight}\n")))
            .into_iter()
            .collect()
    }
}

/// Answers that hold a mistake of the tool that made them. Each format's own tests check all of
/// them that is right.
const FLAWED: [&str; 3] =
    ["stack-ustack.expected.folded", "sample.expected.folded", "call-tree.expected.folded"];

/// The weight of each stack, as we print it and as the answer has it.
pub fn ours_and_theirs(name: &str, input: &str) -> Option<[BTreeMap<String, u64>; 2]> {
    let input = folder(name)?.join(input);
    let ours = run(&[input.to_str().unwrap(), "--to=folded"]).clean_text().to_owned();
    Some([ours, unpacked(&input.with_extension("expected.folded"))].map(|text| weights(&text)))
}

pub fn weights(folded: &str) -> BTreeMap<String, u64> {
    let lines = folded.lines().filter(|line| !line.starts_with("# flamesmith: "));
    let lines = lines.map(|line| line.rsplit_once(' ').unwrap());
    lines.map(|(stack, weight)| (stack.to_owned(), weight.parse().unwrap())).collect()
}

fn reversed(folded: &str) -> String {
    let lines = weights(folded).into_iter().map(|(stack, weight)| {
        format!("{} {weight}\n", Vec::from_iter(stack.rsplit(';')).join(";"))
    });
    std::collections::BTreeSet::from_iter(lines).into_iter().collect()
}

/// Checks each answer in a folder, and that its input also gives a well-formed picture.
fn check_answers(name: &str, at_least: usize) {
    let Some(folder) = folder(name) else { return };
    let (files, respell) = (file_names(&folder), respeller(&folder));
    let (mut checked, mut wrong) = (0, Vec::new());
    for answer in files.iter().filter(|file| !FLAWED.contains(&file.as_str())) {
        let Some((case, _)) = answer.split_once(".folded").filter(|_| answer.contains(".expected"))
        else {
            continue;
        };
        let case = case.replace(".expected-", ".").replace(".expected", "");
        let (stem, variant) = case.split_once('.').unwrap_or((&case, ""));
        let input = files
            .iter()
            .find(|file| file.starts_with(&format!("{stem}.")) && !file.contains(".expected"))
            .unwrap();
        let mut args = flags(&folder, variant);
        args.push(folder.join(input).to_str().unwrap().to_owned());
        assert!(frames(run(&args).text()).len() > 1, "{answer}");

        // Only a picture is reversed, and folded text never is.
        let is_reversed = args.extract_if(.., |arg| arg == "--reverse_stack").count() > 0;
        args.push("--to=folded".to_owned());
        let (expected, outcome) = (respell(unpacked(&folder.join(answer))), run(&args));
        let text = if is_reversed { reversed(outcome.text()) } else { outcome.text().to_owned() };
        if text != expected {
            let first_difference =
                text.lines().zip(expected.lines()).find(|(ours, theirs)| ours != theirs);
            let frames = first_difference.and_then(|(ours, theirs)| {
                ours.split(';').zip(theirs.split(';')).find(|(a, b)| a != b)
            });
            wrong.push(format!("{answer}: ours and theirs first differ in {frames:?}"));
        }
        checked += 1;
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(checked >= at_least, "only {checked} answers in {name}");
}

#[test]
fn folded() {
    check_answers("folded", 6);
}

#[test]
fn perf_script() {
    check_answers("perf-script", 22);
}

#[test]
fn reports() {
    check_answers("reports", 32);
}

#[test]
fn hprof() {
    check_answers("hprof", 17);
    let Some(folder) = folder("hprof") else { return };
    run(&[folder.join("binary-heap-dump.hprof")]).assert_fails(1, "a binary heap dump");
    run(&[folder.join("monitor-dump-only.hprof.txt.gz")]).assert_fails(1, "none of the tables");
}

#[test]
fn art_alloc() {
    check_answers("art-alloc", 13);
}

#[test]
fn perf_packages() {
    check_answers("perf-packages", 3);
}

#[test]
fn jfr() {
    check_answers("jfr", 2);
}

#[test]
fn jstack() {
    check_answers("jstack", 1);
}

#[cfg(feature = "native")]
#[test]
fn perf_data() {
    check_answers("perf-data", 6);
}

#[cfg(feature = "native")]
#[test]
fn simpleperf() {
    check_answers("simpleperf", 23);
}

#[test]
fn trace_event() {
    check_answers("trace-event", 1);
}

#[test]
fn v8() {
    check_answers("v8", 3);
}

#[test]
fn clean_recordings_give_no_warning_of_lost_input() {
    let Some(folder) = folder("perf-script") else { return };
    for file in file_names(&folder).iter().filter(|file| file.ends_with(".txt")) {
        piped(fs::read(folder.join(file)).unwrap(), &["--strict", "--to=folded"]).text();
    }
}

#[test]
fn other_profilers() {
    for (name, answers) in [
        ("bpftrace", 1),
        ("dtrace", 5),
        ("ghc", 2),
        ("pprof", 5),
        ("speedscope", 1),
        ("vtune", 1),
        ("xctrace", 1),
    ] {
        check_answers(name, answers);
    }
}

#[test]
fn sample_totals() {
    for (name, file, samples) in [
        ("firefox", "gecko-63.json.gz", 39),
        ("firefox", "gecko-61-recursion.json.gz", 15),
        ("firefox", "samply-ls.json.gz", 5130),
        ("v8", "devtools-116.json.gz", 1600),
    ] {
        let Some(folder) = folder(name) else { return };
        let outcome =
            piped(fs::read(folder.join(file)).unwrap(), &["--to=folded", "--metric=samples"]);
        assert_eq!(weights(outcome.text()).values().sum::<u64>(), samples, "{file}");
    }
}

#[test]
fn each_file_is_detected_by_its_content_alone() {
    let names = [
        "bpftrace",
        "dtrace",
        "firefox",
        "folded",
        "ghc",
        "jfr",
        "jstack",
        "macos-sample",
        "perf-script",
        "pprof",
        "speedscope",
        "trace-event",
        "v8",
        "vsprof",
        "vtune",
        "xctrace",
    ];
    for (name, folder) in names.into_iter().map_while(|name| Some((name, folder(name)?))) {
        let is_input = |file: &String| {
            !["expected", "README", "two-column", ".tsv", ".map"]
                .iter()
                .any(|part| file.contains(part))
        };
        for file in file_names(&folder).into_iter().filter(is_input) {
            let (stored, mut plain) = (fs::read(folder.join(&file)).unwrap(), Vec::new());
            if flate2::read::GzDecoder::new(&stored[..]).read_to_end(&mut plain).is_err() {
                plain = stored;
            }
            let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
            packed.write_all(&plain).unwrap();
            let format = if file.starts_with("devtools") { "trace-event" } else { name };
            let named = run(&[folder.join(&file).to_str().unwrap(), "--info"]);
            for outcome in
                [named, piped(plain, &["--info"]), piped(packed.finish().unwrap(), &["--info"])]
            {
                assert_eq!(
                    outcome.text().lines().next().unwrap(),
                    format!("Format: {format}"),
                    "{file}"
                );
            }
        }
    }
}
