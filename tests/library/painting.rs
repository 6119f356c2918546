//! The scene, and a caller's own colours.

use flamesmith::{Color, ErrorKind, FlameGraph, MinWidth, Output, Profile, Theme};

use crate::{RECORDING, text};

#[test]
fn a_scene_has_what_the_svg_shows() -> flamesmith::Result<()> {
    let profile = Profile::read(RECORDING)?;
    let graph = FlameGraph::new().theme(Theme::Dark).interactive(false).highlight("write")?;
    let (scene, _) = graph.scene(&profile)?;
    let svg = text(&graph, profile, Output::Svg);
    let document = roxmltree::Document::parse(&svg).unwrap();
    let elements = |name| document.descendants().filter(move |node| node.has_tag_name(name));
    let number =
        |node: roxmltree::Node, name| node.attribute(name).unwrap().parse::<f64>().unwrap();

    let rectangles = Vec::from_iter(scene.rectangles());
    let patches = scene.patches().map(|it| ([it.x, it.y, it.width, it.height], it.fill));
    let frames = rectangles.iter().map(|it| ([it.x(), it.y(), it.width(), it.height()], it.fill()));
    let (ours, mut theirs) = (Vec::from_iter(patches.chain(frames)), elements("rect"));
    assert_eq!(theirs.next().unwrap().attribute("fill").unwrap().parse().ok(), scene.background());
    assert_eq!(theirs.clone().count(), ours.len());
    for (element, (place, fill)) in theirs.zip(ours) {
        assert_eq!(element.attribute("fill").unwrap(), fill.to_string());
        for (name, length) in ["x", "y", "width", "height"].into_iter().zip(place) {
            assert!((number(element, name) - length).abs() < 0.01, "{name} of {element:?}");
        }
    }

    let texts = scene.texts().chain(rectangles.iter().filter_map(|it| it.label()));
    let ours = texts.map(|it| (it.text.to_owned(), it.y, it.color.to_string()));
    let theirs = elements("text").map(|it| {
        (
            it.text().unwrap().trim().to_owned(),
            number(it, "y"),
            it.attribute("fill").unwrap().to_owned(),
        )
    });
    assert_eq!(Vec::from_iter(ours), Vec::from_iter(theirs));
    Ok(())
}

#[test]
fn a_caller_chooses_colours_and_labels_stay_legible() -> flamesmith::Result<()> {
    let navy = Color::new(0, 0, 80);
    let graph =
        FlameGraph::new().color_with(move |frame| (frame.name() == "parse").then_some(navy));
    let profile = Profile::from_bytes(b"main;parse 3\n")?;
    let ((own, _), (usual, _)) = (graph.scene(&profile)?, FlameGraph::new().scene(&profile)?);
    let fills = |scene: &flamesmith::Scene| Vec::from_iter(scene.rectangles().map(|it| it.fill()));
    assert_eq!(fills(&own), [fills(&usual)[0], fills(&usual)[1], navy]);
    assert!(own.rectangles().last().unwrap().label().unwrap().color.rgb()[0] > 200);
    assert_eq!(own.patches().count(), 0);
    assert!(text(&graph, profile, Output::Html).contains("#000050"));
    Ok(())
}

#[test]
fn values_that_the_command_refuses_are_refused() {
    let graph = FlameGraph::new;
    for wrong in [
        graph().font_size(f64::NAN),
        graph().font_width(0.0),
        graph().frame_height(0),
        graph().min_width(MinWidth::Pixels(-1.0)),
        graph().min_width(MinWidth::Percent(101.0)),
        graph().min_function_share(5.0),
        graph().source_url("javascript:1"),
    ] {
        assert_eq!(wrong.check().unwrap_err().kind(), ErrorKind::InvalidOption);
    }
}
