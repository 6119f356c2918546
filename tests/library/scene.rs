//! The scene, and a caller's own colours.

use flamesmith::{Color, ErrorKind, FlameGraph, MinWidth, Output, Profile, Theme};

use crate::{RECORDING, text};

#[test]
fn a_scene_has_what_the_svg_shows() -> flamesmith::Result<()> {
    let profile = Profile::read(RECORDING)?;
    let mut graph = FlameGraph::new();
    (graph.style.theme, graph.style.highlight) = (Some(Theme::Dark), Some("write".parse()?));
    graph.view.is_static = true;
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
    let mistakes: [fn(&mut FlameGraph); 7] = [
        |graph| graph.style.font_size = Some(f64::NAN),
        |graph| graph.style.glyph_width = 0.0,
        |graph| graph.style.frame_height = Some(0),
        |graph| graph.style.min_width = MinWidth::Pixels(-1.0),
        |graph| graph.style.min_width = MinWidth::Percent(101.0),
        |graph| graph.table.least_share = 5.0,
        |graph| graph.report.source_url = Some("javascript:1".into()),
    ];
    for mistake in mistakes {
        let mut wrong = FlameGraph::new();
        mistake(&mut wrong);
        assert_eq!(wrong.check().unwrap_err().kind(), ErrorKind::InvalidOption);
    }
}
