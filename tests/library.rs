//! The public API, as a program that depends on the crate sees it.

use std::fs;

use flamesmith::{ErrorKind, FlameGraph, Profile, ReadOptions, Theme};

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
        graph.save(profile, folder.path().join("graph.pdf")).unwrap_err().kind(),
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
