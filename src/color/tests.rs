use palette::color_difference::EuclideanDistance;
use palette::{FromColor, LinSrgb, Mix, Oklab};

use super::scheme::{Family, Tier};
use super::*;
use crate::model::FrameKind;

const MODES: [Mode; 2] = [Mode::Light, Mode::Dark];

fn java(tier: Tier) -> Vec<Family> {
    [false, true].map(|platform| Family::Java { platform, tier }).to_vec()
}

fn fills(families: &[Family], mode: Mode) -> Vec<Color> {
    let variations =
        || (0..Shade::HUES).flat_map(|hue| (0..Shade::TONES).map(move |tone| (hue, tone)));
    let shades = families
        .iter()
        .flat_map(|&family| variations().map(move |(hue, tone)| Shade { family, hue, tone }));
    shades.map(|shade| shade.fill(mode)).collect()
}

fn every_fill(mode: Mode) -> Vec<Color> {
    use Family::*;
    let others = vec![
        Jit,
        Native,
        Cpp { standard: false },
        Cpp { standard: true },
        InlinedNative,
        Kernel,
        Script,
        Object,
        ObjectArray,
        Primitives,
        Thread,
        Waker,
        OffCpu,
        Marker,
        Unknown,
        Highlight,
    ];
    fills(
        &[java(Tier::Compiled), java(Tier::Inlined), java(Tier::Interpreted), others].concat(),
        mode,
    )
}

#[test]
fn labels_are_legible_on_every_fill() {
    for fill in MODES.into_iter().flat_map(every_fill) {
        assert!(fill.contrast(fill.ink()) >= 4.5, "{} on {fill}", fill.ink());
    }
}

#[test]
fn labels_are_legible_on_every_faded_fill() {
    for (mode, name) in MODES
        .into_iter()
        .flat_map(|mode| ["none", "yellow", "blue", "green", "grey"].map(|name| (mode, name)))
    {
        let page = Page::new(mode, name.parse().unwrap());
        for fill in every_fill(mode) {
            let blend =
                page.background.0.into_format::<f32>().mix(fill.0.into_format(), FADED_OPACITY);
            assert!(
                Color(blend.into_format()).contrast(page.text) >= 4.5,
                "{fill} faded on {name}"
            );
        }
    }
}

#[test]
fn headings_are_legible_on_any_background() {
    for (mode, grey) in MODES.into_iter().flat_map(|mode| (0..=255).map(move |grey| (mode, grey))) {
        let page = Page::new(mode, Background::Exact(Color::hex(grey * 0x010101)));
        assert!(
            page.background.contrast(page.text) >= 4.5
                && page.background.contrast(page.muted) >= 4.5
        );
    }
}

/// Normal sight, then protanopia and deuteranopia after Machado, Oliveira and Fernandes (2009).
const SIGHTS: [[[f32; 3]; 3]; 3] = [
    [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]],
    [
        [0.152286, 1.052583, -0.204868],
        [0.114503, 0.786281, 0.099216],
        [-0.003882, -0.048116, 1.051998],
    ],
    [
        [0.367322, 0.860646, -0.227968],
        [0.280085, 0.672501, 0.047413],
        [-0.011820, 0.042940, 0.968881],
    ],
];

fn seen(color: Color, sight: &[[f32; 3]; 3]) -> Oklab {
    let linear: LinSrgb = color.0.into_linear();
    let [r, g, b] = sight
        .map(|[r, g, b]| (r * linear.red + g * linear.green + b * linear.blue).clamp(0.0, 1.0));
    Oklab::from_color(LinSrgb::new(r, g, b))
}

#[test]
fn the_main_kinds_stay_apart_under_red_green_colour_blindness() {
    // About 0.02 in Oklab is just noticeable. This holds for the two closest fills of any two kinds.
    const APART: f32 = 0.05;
    let cpp = [false, true].map(|standard| Family::Cpp { standard }).to_vec();
    let kinds = [
        java(Tier::Compiled),
        cpp,
        vec![Family::Native],
        vec![Family::Kernel],
        vec![Family::Script],
    ];
    let mut too_close = Vec::new();
    for (mode, (sight_number, sight)) in
        MODES.into_iter().flat_map(|mode| SIGHTS.iter().enumerate().map(move |s| (mode, s)))
    {
        let colors = |kind: &[Family]| {
            fills(kind, mode).into_iter().map(|fill| seen(fill, sight)).collect::<Vec<_>>()
        };
        for (index, first) in kinds.iter().enumerate() {
            for second in &kinds[index + 1..] {
                let (ours, theirs) = (colors(first), colors(second));
                let distances = ours.iter().flat_map(|a| theirs.iter().map(|b| a.distance(*b)));
                let closest = distances.fold(f32::MAX, f32::min);
                if closest < APART {
                    too_close.push(format!(
                        "{mode:?}, sight {sight_number}: {:?} and {:?}: {closest}",
                        first[0], second[0]
                    ));
                }
            }
        }
    }
    assert!(too_close.is_empty(), "{too_close:#?}");
}

#[test]
fn a_method_has_its_colour_in_every_spelling_and_on_every_machine() {
    for name in ["org.shop.Cart.total", "org/shop/Cart:::total"] {
        let shade = Shade::of_frame(FrameKind::Java, name, Some("org.shop"), None);
        assert_eq!(shade.fill(Mode::Light).to_string(), "#74c6c0");
    }
    assert_eq!(Shade::of_type("byte[]").fill(Mode::Dark).to_string(), "#dea336");
}
