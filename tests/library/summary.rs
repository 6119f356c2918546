//! Asking a profile for its figures.

use flamesmith::{Amount, ErrorKind, FlameGraph, Neighbor, Profile};

const STACKS: &[u8] = b"main;parse;lex 2\nmain;parse;eval;parse;lex 3\nmain;parse;parse 1\nmain;draw 13.5\nboot;parse 0.5\n";

fn listed(neighbors: Vec<Neighbor>) -> Vec<String> {
    neighbors.iter().map(|it| format!("{} {}", it.name, it.weight.amount)).collect()
}

#[test]
fn recursion_counts_once() -> flamesmith::Result<()> {
    let summary = Profile::from_bytes(STACKS)?.summary()?;
    assert_eq!(summary.total().amount, Amount::from(20));
    assert_eq!(summary.weight_of("^parse$")?.share, 0.325);
    assert_eq!(summary.weight_of("parse|lex|draw")?.share, 1.0);
    assert_eq!(listed(summary.callers("parse")?), ["main 6", "eval 3", "boot 0.5"]);
    assert_eq!(listed(summary.callees("parse")?), ["lex 5", "eval 3"]);

    let functions = summary.functions();
    let rows = functions
        .iter()
        .map(|it| format!("{} {} {}", it.name, it.total.amount, it.self_weight.amount));
    assert_eq!(Vec::from_iter(rows.take(3)), ["draw 13.5 13.5", "lex 5 5", "parse 6.5 1.5"]);
    Ok(())
}

#[test]
fn a_misspelt_name_is_no_share_of_zero() -> flamesmith::Result<()> {
    let error = Profile::from_bytes(STACKS)?.summary()?.weight_of("prase").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::NoSamples);
    assert!(error.hint().unwrap().contains("parse"));
    Ok(())
}

#[test]
fn filters_apply_to_the_stacks() -> flamesmith::Result<()> {
    let mut graph = FlameGraph::new().focus("lex")?.collapse_recursion(true);
    graph.filters.hide.push("eval".parse()?);
    let summary = graph.summarize(Profile::from_bytes(STACKS)?)?;
    let [stack] = &Vec::from_iter(summary.stacks())[..] else { panic!("there is one stack") };
    assert_eq!(
        Vec::from_iter(stack.frames.iter().map(|frame| frame.name())),
        ["main", "parse", "lex"]
    );
    assert_eq!((stack.weight.amount, stack.weight.share), (5.into(), 1.0));
    Ok(())
}

#[test]
fn a_comparison_has_both_sides() -> flamesmith::Result<()> {
    let profile = Profile::from_bytes(b"main;a 1 6\nmain;b 3 2\n")?;
    let weight = profile.summary()?.weight_of("^a")?;
    assert_eq!((weight.baseline, weight.amount, weight.share), (Some(1.into()), 6.into(), 0.75));
    let scaled = FlameGraph::new().normalize(true).summarize(&profile)?.weight_of("^a")?;
    assert_eq!(scaled.baseline, Some(2.into()));
    Ok(())
}

#[test]
fn another_metric_needs_no_second_reading() -> flamesmith::Result<()> {
    let profile = Profile::read(crate::RECORDING)?;
    assert_eq!(profile.clone().with_metric("samples")?.summary()?.total().amount, 5.into());
    assert_ne!(profile.summary()?.metric(), "samples");
    assert_eq!(profile.with_metric("alloc").unwrap_err().kind(), ErrorKind::Mismatch);
    Ok(())
}
