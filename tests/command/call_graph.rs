//! Callgrind and cProfile, whose stacks are estimated.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::run::{folded, piped, run};

#[test]
fn a_function_is_shared_among_its_callers() {
    let text = "# callgrind format\npositions: instr line\nevents: Ir Dr\nob=(1) /app\nfl=(1) a.c\n\
        fn=(1) main\n0x10 1 5\ncfn=(2) a\ncalls=1 0 0\n+2 * 30\ncfn=(3) b\ncalls=1 0 0\n+2 * 10 1\n\
        fn=(2)\ncfn=(4) sort(int)\ncalls=3 0 0\n* * 30\nfn=(3)\ncfn=(4)\ncalls=1 0 0\n* * 10 1\n\
        fn=(4)\njump=1 0 0\n* *\n* * 20 1\nfi=(2) b.h\n* * 20\n";
    assert_eq!(
        folded(text, &[]).assert_warns("estimates").text(),
        "main 5\nmain;a;sort 30\nmain;b;sort 10\n"
    );
    assert_eq!(folded(text, &["--metric=Dr"]).text(), "main;b;sort 1\n");
    assert!(piped(text, &["--static"]).text().contains("estimated from a call graph"));
    folded("events: Ir\nfn=(7)\n", &[]).assert_fails(1, ":2: ");
}

#[test]
fn python_s_seconds_are_nanoseconds() {
    let outcome = run(&["golden/minimal/cprofile.bin", "--to=folded", "--rename=~+=work"]);
    assert_eq!(outcome.text(), "main 500000000\nmain;work 1000000000\n");
}

#[test]
fn a_graph_with_countless_paths_stays_small() {
    let calls =
        |level: usize| format!("1 1\ncfn=a{level}\ncalls=1 1\n1 9\ncfn=b{level}\ncalls=1 1\n1 9\n");
    let levels =
        (0..200).map(|level| format!("fn=a{level}\n{0}fn=b{level}\n{0}", calls(level + 1)));
    let tree =
        crate::run::json(format!("events: Ir\n{}", String::from_iter(levels)), &["--max-nodes=1"]);
    assert_eq!(tree["total"], 400);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn self_weights_stay_exact_in_any_graph(
        own in prop::collection::vec(1..1_000_000_u64, 8),
        calls in prop::collection::vec((0..8, 0..8, 0..1_000), 0..40),
    ) {
        let mut text = "events: Ir\n".to_owned();
        text.extend(own.iter().enumerate().map(|(index, own)| format!("fn=f{index}\n1 {own}\n")));
        text.extend(calls.iter().map(|(from, to, cost)| format!("fn=f{from}\ncfn=f{to}\ncalls=1 1\n1 {cost}\n")));
        let mut sums = BTreeMap::<_, u64>::new();
        let outcome = folded(text, &[]);
        for (stack, weight) in outcome.text().lines().filter_map(|line| line.rsplit_once(' ')) {
            *sums.entry(stack.rsplit(';').next()).or_default() += weight.parse::<u64>()?;
        }
        prop_assert_eq!(Vec::from_iter(sums.into_values()), own);
    }
}
