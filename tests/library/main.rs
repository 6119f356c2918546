//! The public API, as a program that depends on the crate sees it.

mod building;
mod compression;
mod figures;
mod scene;
mod summary;

use std::fs;
use std::time::Duration;

use flamesmith::{
    ErrorKind, FlameGraph, Output, Position, Profile, ReadOptions, Root, Start, Theme, WarningKind,
    Widths,
};

const RECORDING: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/golden/native.perf");

#[test]
fn a_picture_goes_to_a_file_or_a_writer() {
    let profile = ReadOptions::new().metric("samples").read(RECORDING).unwrap();
    let mut graph = FlameGraph::new().title("Tiles").width(640).inverted(true);
    (graph.style.subtitle, graph.style.theme) = ("Cold".into(), Some(Theme::Dark));
    (graph.view.is_reversed, graph.view.is_static) = (true, true);
    let svg = text(&graph, profile.clone(), Output::Svg);
    for part in [">Tiles<", ">Cold<", r#"width="640""#, "5 samples · bottom-up", "#15171c"] {
        assert!(svg.contains(part), "no {part}");
    }
    assert!(!svg.contains("<script"));

    let folder = tempfile::tempdir().unwrap();
    graph.save(profile.clone(), folder.path().join("graph.svg")).unwrap();
    assert_eq!(fs::read_to_string(folder.path().join("graph.svg")).unwrap(), svg);
    assert_eq!(
        graph.save(profile, folder.path().join("graph.gif")).unwrap_err().kind(),
        ErrorKind::InvalidOption
    );
}

#[test]
fn warnings_and_errors_are_values() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, "a;b 1\na;c\n").unwrap();
    let profile = Profile::read(&file).unwrap();
    assert!(profile.warnings()[0].to_string().contains(":2: 1 unusable line"));
    let error = ReadOptions::new().strict(true).read(&file).unwrap_err();
    assert_eq!(
        (error.kind(), error.file(), error.position()),
        (ErrorKind::Malformed, file.path().to_str(), Some(Position::Line(2)))
    );
    assert_eq!(
        FlameGraph::new().width(0).render(profile, Output::Svg).unwrap_err().kind(),
        ErrorKind::InvalidOption
    );

    fs::write(&file, "<svg/>").unwrap();
    let error = Profile::read(&file).unwrap_err();
    assert_eq!((error.kind(), error.hint().is_some()), (ErrorKind::UnknownFormat, true));
    assert_eq!(
        Profile::read("missing").unwrap_err().kind(),
        ErrorKind::Io(std::io::ErrorKind::NotFound)
    );
}

fn stacks(stacks: &[(&str, u64)]) -> Profile {
    let mut profile = Profile::new();
    stacks.iter().for_each(|&(frames, weight)| profile.add_stack(frames.split(' '), weight));
    profile
}

fn text(graph: &FlameGraph, profile: Profile, output: Output) -> String {
    let mut bytes = Vec::new();
    graph.write(profile, output, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn stacks_from_memory_are_filtered_and_regrouped() -> flamesmith::Result<()> {
    let profile =
        stacks(&[("boot main walk walk log lex_[k] deep", 2), ("main idle", 1), ("other", 4)]);
    let mut graph = FlameGraph::new().focus("main")?.collapse_recursion(true);
    graph.filters.renames.push(("lex".parse()?, "scan".into()));
    graph.filters.ignore.push("idle".parse()?);
    graph.filters.hide.push("log".parse()?);
    (graph.filters.start, graph.filters.depth) = (Some(Start::Outermost("main".parse()?)), Some(3));
    assert_eq!(text(&graph, profile.clone(), Output::Folded), "main;walk;scan_[k] 2\n");
    assert!(text(&graph.count_name("jobs"), profile.clone(), Output::Table).contains("2 jobs"));

    let kind = |graph: FlameGraph, profile| graph.render(profile, Output::Svg).unwrap_err().kind();
    let mut by_thread = FlameGraph::new();
    by_thread.filters.threads.push("a".parse()?);
    assert_eq!(kind(FlameGraph::new().focus("nothing")?, profile.clone()), ErrorKind::NoSamples);
    assert_eq!(kind(by_thread, profile), ErrorKind::Mismatch);
    assert_eq!(kind(FlameGraph::new(), Profile::new()), ErrorKind::NoSamples);
    assert_eq!(FlameGraph::new().focus("(").unwrap_err().kind(), ErrorKind::InvalidOption);
    Ok(())
}

#[test]
fn profiles_merge_and_compare() -> flamesmith::Result<()> {
    let after = Profile::new()
        .merge(stacks(&[("a", 1)]))?
        .merge(ReadOptions::new().read_from(&b"a 3\n"[..])?)?;
    let comparison = after.compare_with(stacks(&[("a", 1), ("b", 1)]))?;
    let mut graph = FlameGraph::new().normalize(true);
    graph.view.widths = Some(Widths::Before);
    assert_eq!(text(&graph, comparison.clone(), Output::Folded), "a 2 4\nb 2 0\n");
    assert!(
        text(&graph, comparison, Output::Svg).contains("<title>b (2 samples → 0 samples, gone")
    );
    assert_eq!(
        stacks(&[("a", 1)]).compare_with(Profile::new()).unwrap_err().kind(),
        ErrorKind::NoSamples
    );
    Ok(())
}

#[test]
fn a_chart_and_a_report_need_the_order() -> flamesmith::Result<()> {
    let golden = concat!(env!("CARGO_MANIFEST_DIR"), "/golden");
    let trace = format!("{golden}/queue/queue.ostra");
    let options =
        ReadOptions::new().object("0xa100").time(Duration::ZERO..Duration::from_millis(3));
    let mut graph = FlameGraph::new();
    (graph.view.is_chart, graph.filters.root) = (true, Root::None);
    graph.report.source_folders.push(golden.into());
    let error = graph.render(options.read(&trace)?, Output::Svg).unwrap_err();
    assert!(error.hint().unwrap().contains("keep_order"));

    let profile = options.keep_order(true).symfs(golden).disassemble(false).read(&trace)?;
    assert!(text(&graph, profile.clone(), Output::Svg).contains("Flame Chart"));
    let folder = tempfile::tempdir().unwrap();
    graph.save(profile, folder.path().join("calls.html"))?;
    let report = fs::read_to_string(folder.path().join("calls.html")).unwrap();
    assert!(report.contains("0xa100") && !report.contains("0xb200"));
    Ok(())
}

#[test]
fn a_saved_picture_comes_with_its_warnings() -> flamesmith::Result<()> {
    let profile = ReadOptions::new().format("FOLDED")?.read_from(&b"BZh9;a 2\nb 1\nc\n"[..])?;
    assert_eq!(Vec::from_iter(profile.metric_names()), ["samples"]);
    let file = tempfile::NamedTempFile::with_suffix(".svg").unwrap();
    let mut graph = FlameGraph::new();
    graph.filters.hide.push("x".parse()?);
    (graph.style.highlight, graph.view.max_nodes) = (Some("^a".parse()?), Some(2));
    let kinds = Vec::from_iter(graph.save(profile, &file)?.iter().map(|warning| warning.kind()));
    assert_eq!(kinds, [WarningKind::LostInput, WarningKind::NoMatch]);
    assert!(fs::read_to_string(&file).unwrap().contains("^a matches at least 66.67%"));
    Ok(())
}

#[test]
fn a_message_calls_an_option_by_the_library_s_name_or_a_front_end_s() {
    let graph = flamesmith::FlameGraph::new().focus("^z").unwrap();
    let profile = flamesmith::Profile::from_bytes(b"main 1\n").unwrap();
    let error = graph.summarize(profile).err().unwrap();
    assert_eq!(error.message(), "no frame matches `focus` ^z");
    assert_eq!(Vec::from_iter(error.settings()), [flamesmith::Setting::Focus]);
    assert_eq!(error.naming(|_| Some("Only")).message(), "no frame matches Only ^z");
}
