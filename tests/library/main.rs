//! The public API, as a program that depends on the crate sees it.

mod building;
mod compression;
mod figures;
mod painting;
mod signatures;
mod summary;

use std::fs;
use std::time::Duration;

use flamesmith::{ErrorKind, FlameGraph, Grouping, Output, Profile, ReadOptions, Root, Theme};

const RECORDING: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/golden/native.perf");

#[test]
fn a_picture_goes_to_a_file_or_a_writer() {
    let profile = ReadOptions::new().metric("samples").read(RECORDING).unwrap();
    let graph = FlameGraph::new().title("Tiles").subtitle("Cold").width(640).theme(Theme::Dark);
    let graph = graph.inverted(true).reversed(true).interactive(false);
    let mut svg = Vec::new();
    graph.write_svg(profile.clone(), &mut svg).unwrap();
    let svg = String::from_utf8(svg).unwrap();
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
    assert_eq!(
        ReadOptions::new().strict(true).read(&file).unwrap_err().kind(),
        ErrorKind::Malformed
    );
    assert_eq!(
        FlameGraph::new().width(0).write_svg(profile, Vec::new()).unwrap_err().kind(),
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
    let graph =
        FlameGraph::new().rename("lex", "scan")?.focus("main")?.ignore("idle")?.hide("log")?;
    let graph = graph.start_from("main")?.collapse_recursion(true).depth(3).by(Grouping::Function);
    assert_eq!(text(&graph, profile.clone(), Output::Folded), "main;walk;scan_[k] 2\n");
    assert!(text(&graph.count_name("jobs"), profile.clone(), Output::Table).contains("2 jobs"));

    let warnings =
        FlameGraph::new().hide("nothing")?.write(profile.clone(), Output::Json, Vec::new())?;
    assert_eq!(warnings[0].to_string(), "no frame matches --hide nothing");
    let kind =
        |graph: FlameGraph, profile| graph.write_svg(profile, Vec::new()).unwrap_err().kind();
    assert_eq!(kind(FlameGraph::new().focus("nothing")?, profile.clone()), ErrorKind::NoSamples);
    assert_eq!(kind(FlameGraph::new().thread("a")?.process("b")?, profile), ErrorKind::Mismatch);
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
    let graph = FlameGraph::new().normalize(true).baseline_widths(true);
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
    let graph = FlameGraph::new().flame_chart(true).root(Root::None).source_dir(golden);
    let error = graph.write_svg(options.read(&trace)?, Vec::new()).unwrap_err();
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
    let file = tempfile::NamedTempFile::new().unwrap();
    let graph = FlameGraph::new().hide("x")?.highlight("^a")?.max_nodes(2.try_into().unwrap());
    let warnings = graph.save_as(profile, Output::Svg, &file)?;
    assert_eq!(Vec::from_iter(warnings.iter().map(|warning| warning.lost_input())), [true, false]);
    assert!(fs::read_to_string(&file).unwrap().contains("^a matches at least 66.67%"));
    Ok(())
}
