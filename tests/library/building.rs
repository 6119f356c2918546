//! Profiles that a program builds.

use std::time::Duration;

use flamesmith::{
    ErrorKind, FlameGraph, Frame, FrameKind, Grouping, Input, Output, Profile, ReadOptions, Root,
    Sample, Unit,
};

use crate::text;

fn two_threads() -> Profile {
    let mut profile = Profile::measuring("cpu", Unit::Nanoseconds);
    for (millisecond, thread, line) in [(0, "ui", 7), (1, "ui", 9), (1, "io", 7)] {
        let frames = [
            Frame::new("main").with_module("/bin/app").with_file("main.c").with_line(line),
            Frame::new("write").with_kind(FrameKind::Kernel),
        ];
        let sample = Sample::new(frames)
            .weight(1_000_000)
            .process("app", 1)
            .thread(thread, if thread == "ui" { 1 } else { 2 });
        profile.add_sample(&sample.time(Duration::from_millis(millisecond)));
    }
    profile
}

#[test]
fn samples_have_threads_kinds_and_lines() -> flamesmith::Result<()> {
    let mut graph = FlameGraph::new();
    graph.filters.threads.push("ui".parse()?);
    (graph.filters.root, graph.filters.grouping) = (Root::Tid, Some(Grouping::Line));
    graph.folded.kernel = true;
    assert_eq!(
        text(&graph, two_threads(), Output::Folded),
        "ui-1/1;main:7;write_[k] 1000000\nui-1/1;main:9;write_[k] 1000000\n"
    );
    let summary = two_threads().summary()?;
    assert_eq!(
        (summary.metric(), summary.unit(), summary.samples()),
        ("cpu", &Unit::Nanoseconds, Some(3))
    );
    Ok(())
}

#[test]
fn times_make_a_chart_if_every_sample_has_one() -> flamesmith::Result<()> {
    let (mut graph, mut profile) = (FlameGraph::new(), two_threads());
    graph.view.is_chart = true;
    let (scene, _) = graph.scene(&profile)?;
    let calls = scene
        .rectangles()
        .filter_map(|it| Some((it.x(), it.tooltip().strip_prefix("main (")?.split(',').next()?)));
    assert_eq!(Vec::from_iter(calls), [(10.0, "2 ms"), (600.0, "1 ms")]);

    profile.add_sample(&Sample::new(["late"]));
    assert_eq!(graph.scene(profile).unwrap_err().kind(), ErrorKind::Mismatch);
    Ok(())
}

#[test]
fn a_clone_keeps_its_own_samples() -> flamesmith::Result<()> {
    let first = Profile::from_bytes(b"a 1\n")?;
    let mut second = first.clone();
    second.add_stack(["b"], 2);
    let mut renaming = FlameGraph::new();
    renaming.filters.renames.push(("a".parse()?, "c".into()));
    assert_eq!(text(&renaming, first.clone(), Output::Folded), "c 1\n");
    assert_eq!(text(&FlameGraph::new(), first, Output::Folded), "a 1\n");
    assert_eq!(text(&FlameGraph::new(), second, Output::Folded), "a 1\nb 2\n");
    Ok(())
}

#[test]
fn borrowed_inputs_add_up_and_compare() -> flamesmith::Result<()> {
    let texts = ["a 1\n".to_owned(), "a 2\n".to_owned(), "a 5\n".to_owned()];
    let input = |index: usize| Input::stream(format!("run {index}"), texts[index].as_bytes());
    let options = ReadOptions::new().factor("0.5".parse::<flamesmith::Amount>()?);
    let profile = options.read_comparison([input(0), input(1)], [input(2)])?;
    assert_eq!(text(&FlameGraph::new(), profile, Output::Folded), "a 2.5 1.5\n");
    assert_eq!(options.read_all([]).unwrap_err().kind(), ErrorKind::NoSamples);
    let error = options.read_all([Input::stream("upload", &b"\x7fELF"[..])]).unwrap_err();
    assert!(error.to_string().starts_with("upload: "));
    Ok(())
}
