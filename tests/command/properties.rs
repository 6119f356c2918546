//! What holds for any profile.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::run::{file, folded, frames, piped};

type Stacks = Vec<(Vec<String>, u64)>;

/// Few names, some the start of others, so that stacks share frames and sort awkwardly.
fn stacks() -> impl Strategy<Value = Stacks> {
    let name = r"(a|a2|a b|a_\[k\]|x\.Y\.z|x/Y\.z|<é>|-)";
    prop::collection::vec((prop::collection::vec(name, 1..7), 1..1000_u64), 1..40)
}

fn text(stacks: &Stacks) -> String {
    stacks.iter().map(|(frames, weight)| format!("{} {weight}\n", frames.join(";"))).collect()
}

fn weight(tooltip: &str) -> u64 {
    tooltip
        .rsplit_once(" (")
        .unwrap()
        .1
        .split(' ')
        .next()
        .unwrap()
        .replace(',', "")
        .parse()
        .unwrap()
}

/// The sum of the weights that some flags leave.
fn total(stacks: &Stacks, args: &[&str]) -> u64 {
    let outcome = folded(text(stacks), args);
    let lines = str::from_utf8(&outcome.stdout).unwrap().lines();
    lines.map(|line| line.rsplit(' ').next().unwrap().parse::<u64>().unwrap()).sum()
}

const PATTERNS: &str = r"(a|\^a\$|2|Y\\\.z|é|-|none)";

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn folded_output_is_the_sorted_sums(stacks in stacks()) {
        let mut sums = BTreeMap::<_, u64>::new();
        for (frames, weight) in &stacks {
            *sums.entry(frames.join(";")).or_default() += weight;
        }
        let mut lines: Vec<_> = sums.iter().map(|(stack, weight)| format!("{stack} {weight}\n")).collect();
        lines.sort();
        let outcome = folded(text(&stacks), &[]);
        prop_assert_eq!(outcome.clean_text(), lines.concat());
    }

    #[test]
    fn each_row_holds_the_weight_of_the_stacks_that_reach_it(stacks in stacks(), reverse: bool) {
        let args = ["--all-frames", "--minwidth=0", "--inverted", if reverse { "--reverse" } else { "--static" }];
        let frames = frames(piped(text(&stacks), &args).clean_text());
        for depth in 0..8 {
            let row = frames.iter().filter(|frame| frame.y == frames[0].y + 16.0 * depth as f64);
            let reaching = stacks.iter().filter(|(frames, _)| frames.len() >= depth);
            prop_assert_eq!(row.map(|frame| weight(&frame.tooltip)).sum::<u64>(), reaching.map(|(_, weight)| weight).sum::<u64>());
        }
    }

    #[test]
    fn children_lie_inside_their_parent_without_overlap(stacks in stacks(), budget in 1..60, narrowest in 0..30) {
        const ROUNDING: f64 = 0.02;
        const GAP: f64 = 0.5;
        let args = [format!("--max-nodes={budget}"), format!("--minwidth={narrowest}"), "--inverted".into(), "--all-frames".into()];
        let frames = frames(piped(text(&stacks), &args).clean_text());
        for (index, frame) in frames.iter().enumerate().skip(1) {
            let parent = frames[..index].iter().rfind(|other| other.y == frame.y - 16.0).unwrap();
            prop_assert!(frame.x >= parent.x - ROUNDING);
            prop_assert!(frame.x + frame.width <= parent.x + parent.width + GAP + ROUNDING);
            if let Some(left) = frames[..index].iter().rfind(|other| other.y == frame.y) {
                prop_assert!(left.x + left.width <= frame.x + ROUNDING);
            }
        }
    }

    #[test]
    fn focus_and_ignore_split_the_total_and_hide_conserves_it(stacks in stacks(), pattern in PATTERNS) {
        let [focused, ignored, hidden] = ["focus", "ignore", "hide"].map(|flag| total(&stacks, &[&format!("--{flag}={pattern}")]));
        let whole: u64 = stacks.iter().map(|(_, weight)| weight).sum();
        prop_assert_eq!((focused + ignored, hidden), (whole, whole));
    }

    #[test]
    fn a_profile_compared_with_itself_shows_no_change(stacks in stacks(), flag in "--(normalize|reverse|max-nodes=3)") {
        let copy = file(text(&stacks));
        let outcome = piped(text(&stacks), &["--baseline", copy.to_str().unwrap(), "--minwidth=0", "--all-frames", &flag]);
        let frames = frames(outcome.clean_text());
        prop_assert!(frames.iter().all(|frame| frame.fill == frames[0].fill && frame.tooltip.ends_with("no change)")));
    }

    #[test]
    fn merging_folded_parts_equals_reading_the_whole(parts in prop::collection::vec(stacks(), 2..4)) {
        let files = Vec::from_iter(parts.iter().map(|part| file(folded(text(part), &[]).stdout)));
        let paths = Vec::from_iter(files.iter().map(|path| path.to_str().unwrap()));
        prop_assert!(piped("", &paths).clean_text() == piped(text(&parts.concat()), &["-"]).clean_text());
    }

    #[test]
    fn samples_stand_on_their_threads_in_every_part_of_a_merge(
        parts in prop::collection::vec(prop::collection::vec(("t[1-3]", "[a-c]{1,6}"), 1..30), 1..4),
    ) {
        let sample = |(thread, frames): &(String, String)| {
            let chain = String::from_iter(frames.chars().rev().map(|name| format!("\t1 {name} (/app)\n")));
            format!("{thread} 1 1.000000: 1 cycles:\n{chain}\n")
        };
        let line = |(thread, frames): &(String, String)| format!("{thread}{} 1\n", String::from_iter(frames.chars().flat_map(|name| [';', name])));
        let files = Vec::from_iter(parts.iter().map(|part| file(String::from_iter(part.iter().map(sample)))));
        let paths = Vec::from_iter(files.iter().map(|path| path.to_str().unwrap()));
        let tooltips = |svg: &str| Vec::from_iter(frames(svg).into_iter().map(|frame| frame.tooltip));
        let expected = piped(String::from_iter(parts.concat().iter().map(line)), &["--countname=cycles"]);
        prop_assert_eq!(tooltips(piped("", &paths).text()), tooltips(expected.text()));
    }

    #[test]
    fn the_order_of_lines_does_not_matter(
        (stacks, shuffled) in stacks().prop_flat_map(|stacks| (Just(stacks.clone()), Just(stacks).prop_shuffle())),
        budget in 1..60,
    ) {
        let args = [format!("--max-nodes={budget}")];
        prop_assert!(piped(text(&stacks), &args).clean_text() == piped(text(&shuffled), &args).clean_text());
    }
}
