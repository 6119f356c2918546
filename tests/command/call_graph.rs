//! Callgrind and cProfile, whose stacks are estimated.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::corpus::weights;
use crate::run::{Outcome, folded, json, piped, run};

/// The folded text after the line that calls it an estimate.
#[track_caller]
fn stacks(outcome: &Outcome) -> &str {
    outcome
        .text()
        .strip_prefix("# flamesmith: the stacks are estimated from a call graph\n")
        .unwrap()
}

/// Each function's self and total weight.
fn sums(stacks: &BTreeMap<String, u64>) -> BTreeMap<&str, [u64; 2]> {
    let mut sums = BTreeMap::<_, [u64; 2]>::new();
    for (stack, weight) in stacks {
        sums.entry(stack.rsplit(';').next().unwrap()).or_default()[0] += weight;
        for name in BTreeSet::from_iter(stack.split(';')) {
            sums.entry(name).or_default()[1] += weight;
        }
    }
    sums
}

/// What cProfile saves of a run that spent so many nanoseconds in these stacks.
fn cprofile(run: &BTreeMap<String, u64>) -> Vec<u8> {
    let mut calls = BTreeMap::<_, BTreeMap<_, u64>>::new();
    for (stack, weight) in run {
        for (caller, callee) in BTreeSet::from_iter(stack.split(';').zip(stack.split(';').skip(1)))
        {
            *calls.entry(callee).or_default().entry(caller).or_default() += weight;
        }
    }
    let key =
        |name: &str| [b")\x03z\x01~i\0\0\0\0z", &[name.len() as u8][..], name.as_bytes()].concat();
    let figures = |length: u8, times: [u64; 2]| {
        let [own, total] = times.map(|time| (time as f64 / 1e9).to_le_bytes());
        [&[b')', length][..], b"i\x01\0\0\0i\x01\0\0\0g", &own, b"g", &total].concat()
    };
    let mut bytes = vec![b'{'];
    for (name, times) in sums(run) {
        bytes.extend([key(name), figures(5, times), vec![b'{']].concat());
        for (caller, time) in calls.remove(name).unwrap_or_default() {
            bytes.extend([key(caller), figures(4, [0, time])].concat());
        }
        bytes.push(b'0');
    }
    bytes.push(b'0');
    bytes
}

#[test]
fn a_function_behind_a_shared_decorator_keeps_its_callees() {
    let run =
        "main;wrapper;checkout 36\nmain;wrapper;checkout;wrapper;price 89\nmain;wrapper;price 85\n";
    assert_eq!(stacks(&folded(cprofile(&weights(run)), &[])), run);
}

#[test]
fn the_deeper_levels_of_a_recursion_count_once() {
    let text = "events: Ir\nfn=main\ncfn=walk\ncalls=1 1\n1 30\ncfn=visit\ncalls=1 1\n1 5\n\
        fn=walk\n1 10\ncfn=visit\ncalls=1 1\n1 20\nfn=visit\n1 10\ncfn=walk'2\ncalls=1 1\n1 15\nfn=walk'2\n1 15\n";
    let stacks = weights(folded(text, &[]).text());
    assert_eq!(
        ["main", "walk", "visit"].map(|name| sums(&stacks)[name]),
        [[0, 35], [25, 30], [10, 25]]
    );
}

#[test]
fn what_the_calls_do_not_account_for_changes_no_total() {
    let text = "events: Ir\nfn=main\ncfn=spawn\ncalls=1 1\n1 2\ncfn=wait\ncalls=1 1\n1 9\nfn=spawn\n1 50\nfn=wait\n1 4\n";
    assert_eq!(
        stacks(&folded(text, &[])),
        "main;spawn 2\nmain;wait 4\nmain;wait;[unknown] 5\nspawn 48\n"
    );
}

#[test]
fn every_output_says_that_the_stacks_are_estimates() {
    let graph = cprofile(&weights("main;work 3\n"));
    for output in ["--to=markdown", "--to=table", "--to=tree", "--to=html", "--static"] {
        assert!(
            piped(&graph, &[output]).text().contains("estimated from a call graph"),
            "{output}"
        );
    }
    for output in ["--to=folded", "--to=pprof", "--to=svg"] {
        assert_eq!(json(piped(&graph, &[output]).stdout, &[])["stacksEstimated"], true, "{output}");
    }
    assert_eq!(json("main;work 3\n", &[])["stacksEstimated"], false);
}

#[test]
fn a_function_is_shared_among_its_callers() {
    let text = "# callgrind format\npositions: instr line\nevents: Ir Dr\nob=(1) /app\nfl=(1) a.c\n\
        fn=(1) main\n0x10 1 5\ncfn=(2) a\ncalls=1 0 0\n+2 * 30\ncfn=(3) b\ncalls=1 0 0\n+2 * 10 1\n\
        fn=(2)\ncfn=(4) sort(int)\ncalls=3 0 0\n* * 30\nfn=(3)\ncfn=(4)\ncalls=1 0 0\n* * 10 1\n\
        fn=(4)\njump=1 0 0\n* *\n* * 20 1\nfi=(2) b.h\n* * 20\n";
    assert_eq!(
        stacks(folded(text, &[]).assert_warns("estimates")),
        "main 5\nmain;a;sort 30\nmain;b;sort 10\n"
    );
    assert_eq!(stacks(&folded(text, &["--metric=Dr"])), "main;b;sort 1\n");
    folded("events: Ir\nfn=(7)\n", &[]).assert_fails(1, ":2: ");
}

#[test]
fn python_s_seconds_are_nanoseconds() {
    let outcome = run(&["golden/minimal/cprofile.bin", "--to=folded", "--rename=~+=work"]);
    assert_eq!(stacks(&outcome), "main 500000000\nmain;work 1000000000\n");
}

#[test]
fn a_graph_with_countless_paths_stays_small() {
    let calls = |level: u64| {
        let cost = (200 - level) * 1_000_000;
        format!("1 2000000\ncfn=a{level}\ncalls=1 1\n1 {cost}\ncfn=b{level}\ncalls=1 1\n1 {cost}\n")
    };
    let levels =
        (0..200).map(|level| format!("fn=a{level}\n{0}fn=b{level}\n{0}", calls(level + 1)));
    let tree = json(format!("events: Ir\n{}", String::from_iter(levels)), &["--max-nodes=1"]);
    assert_eq!(tree["total"], 800_000_000);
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
        let stacks = weights(folded(text, &[]).text());
        let sums = sums(&stacks);
        prop_assert_eq!(Vec::from_iter((0..8).map(|index| sums[&*format!("f{index}")][0])), own);
    }

    #[test]
    fn totals_are_those_of_any_run(
        run in prop::collection::btree_map("[a-h](;[a-h]){0,7}", 1..1_000_000_u64, 1..20),
    ) {
        let estimate = weights(folded(cprofile(&run), &[]).text());
        let mut estimated = sums(&estimate);
        estimated.remove("[recursion]");
        prop_assert_eq!(estimated, sums(&run));
    }
}
