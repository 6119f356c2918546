//! Inputs with right answers, from the folder `cases` beside the corpus.
//!
//! A row of `answers.tsv` has an input, the flags to add to `--to folded`, and what has to come of it.

use std::fs;
use std::path::PathBuf;

use crate::corpus;
use crate::run::command;

/// Answers that are mistaken, and the right ones. This one counts from the first sample, which
/// is 142 ms after the start of the recording: the thread has 126 samples in the window, not 136.
const CORRECTED: [(&str, &str); 1] = [("total 1300000000..1500000000", "total 1260000000")];

pub fn folder(name: &str) -> Option<PathBuf> {
    corpus::folder(&format!("../cases/{name}"))
}

fn check_answers(name: &str, at_least: usize) {
    let Some(folder) = folder(name) else { return };
    let table = fs::read_to_string(folder.join("answers.tsv")).unwrap();
    let rows = Vec::from_iter(table.lines().skip(1));
    assert!(rows.len() >= at_least);
    for row in rows {
        let [input, flags, answer] = Vec::from_iter(row.split('\t'))[..] else { panic!("{row}") };
        let answer = CORRECTED.iter().find(|(wrong, _)| *wrong == answer).map_or(answer, |it| it.1);
        let mut command = command();
        command.current_dir(&folder).args([input, "--to=folded"]).args(flags.split_whitespace());
        let output = command.output().unwrap();
        let [text, errors] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        let is_refused = answer == "refused" || answer.starts_with("hint ");
        assert_eq!(output.status.code(), Some(is_refused.into()), "{row}: {errors}");
        match answer.split_once(' ').unwrap_or((answer, "")) {
            ("refused", _) => assert_eq!(text, "", "{row}"),
            ("hint", hint) => assert!(errors.contains(hint), "{row}: {errors}"),
            ("stacks", count) => assert_eq!(text.lines().count().to_string(), count, "{row}"),
            ("silent", _) => assert_eq!(errors, "", "{row}"),
            ("total", range) => {
                let (range, pattern) = range.split_once(" in ").unwrap_or((range, ""));
                let (least, most) = range.split_once("..").unwrap_or((range, range));
                let (pattern, mut weights) =
                    (regex::Regex::new(pattern).unwrap(), corpus::weights(&text));
                weights.retain(|stack, _| pattern.is_match(stack));
                let total = weights.values().sum::<u64>();
                assert!(
                    (least.parse().unwrap()..=most.parse().unwrap()).contains(&total),
                    "{row}: {total}"
                );
            }
            _ => assert_eq!(text, fs::read_to_string(folder.join(answer)).unwrap(), "{row}"),
        }
    }
}

#[cfg(feature = "native")]
#[test]
fn readers() {
    check_answers("readers", 25);
}

#[test]
fn formats() {
    check_answers("formats", 15);
}

#[test]
fn meaning() {
    check_answers("meaning", 24);
}
