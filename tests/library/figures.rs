//! What holds for any figure.

use flamesmith::{ErrorKind, FlameGraph, Profile, Scene, Text};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Left, top, right and bottom.
type Bounds = [f64; 4];

fn bounds(text: &Text) -> Bounds {
    let length = text.text.chars().count() as f64 * text.size * 0.602;
    [text.x, text.y - 0.76 * text.size, text.x + length, text.y + 0.2 * text.size]
}

fn overlap(one: Bounds, other: Bounds) -> bool {
    one[0] < other[2] && other[0] < one[2] && one[1] < other[3] && other[1] < one[3]
}

/// Stacks of few names and any depth, so that there are chains, forks and thin towers.
fn profiles() -> impl Strategy<Value = Profile> {
    let stack = (prop::collection::vec("a|a|a|bb|call_of_c", 1..40), 1..300_u64);
    prop::collection::vec(stack, 1..25).prop_map(|stacks| {
        let mut profile = Profile::new();
        for (frames, weight) in stacks {
            let frames = frames.iter().enumerate().map(|(depth, name)| format!("{name}{depth}"));
            profile.add_stack(frames, weight);
        }
        profile
    })
}

fn check_texts(scene: &Scene) {
    let frames = Vec::from_iter(scene.rectangles());
    let texts = Vec::from_iter(scene.texts());
    for (index, text) in texts.iter().enumerate() {
        let place = bounds(text);
        assert!(place[0] >= 0.0 && place[2] <= scene.width(), "{text:?}");
        assert!(place[1] >= 0.0 && place[3] <= scene.height(), "{text:?}");
        assert!(!texts[..index].iter().any(|other| overlap(place, bounds(other))), "{text:?}");
        for frame in &frames {
            let (x, y) = (frame.x(), frame.y());
            let area = [x, y, x + frame.width(), y + frame.height()];
            assert!(!overlap(place, area), "{text:?} is over {frame:?}");
        }
    }
    for frame in &frames {
        assert!(frame.y() >= 0.0 && frame.y() + frame.height() <= scene.height());
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn notes_cover_nothing_and_stay_within_the_height(
        profile in profiles(),
        notes in prop::collection::vec((0..30, "(X{1,30} ){1,12}"), 0..5),
        (width, height) in (300..1_000_u32, 150..600_u32),
        (is_inverted, zoom) in (any::<bool>(), prop::option::of(0..5)),
    ) {
        let mut graph = FlameGraph::new().width(width).max_height(height).inverted(is_inverted);
        if let Some(depth) = zoom {
            graph = graph.zoom(&format!("^a{depth}$"))?;
        }
        for (depth, text) in &notes {
            graph = graph.callout(&format!("^\\D+{depth}$"), text)?;
        }
        match graph.scene(profile) {
            Ok((scene, warnings)) => {
                prop_assert!(scene.height() <= f64::from(height));
                check_texts(&scene);
                let letters = |text: &str| text.matches('X').count();
                let shown: usize = scene.texts().map(|it| letters(&it.text)).sum();
                let given: usize = notes.iter().map(|(_, text)| letters(text)).sum();
                prop_assert!(shown == given || !warnings.is_empty());
            }
            Err(error) => {
                prop_assert_eq!(error.kind(), ErrorKind::Mismatch);
                prop_assert!(!notes.is_empty() && error.to_string().contains("call-outs"));
            }
        }
    }
}
