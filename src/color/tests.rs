use palette::Mix;
use palette::color_difference::EuclideanDistance;

use super::hues::{SIGHTS, seen};
use super::scheme::{Family, Tier};
use super::*;
use crate::model::FrameKind;

const MODES: [Mode; 2] = [Mode::Light, Mode::Dark];

fn fills(families: &[Family], mode: Mode) -> Vec<Color> {
    let hues = |family| if let Family::Code { .. } = family { Shade::WHEEL } else { Shade::HUES };
    let shades = families.iter().flat_map(|&family| {
        (0..hues(family))
            .flat_map(move |hue| (0..Shade::TONES).map(move |tone| Shade { family, hue, tone }))
    });
    shades.map(|shade| shade.fill(mode)).collect()
}

fn every_fill(mode: Mode) -> Vec<Color> {
    use Family::*;
    let tiers = [Tier::Compiled, Tier::Inlined, Tier::Interpreted];
    let mut families = vec![
        Jit,
        Native,
        Cpp,
        InlinedNative,
        Kernel,
        Script,
        Object,
        Thread,
        Waker,
        OffCpu,
        Marker,
        Unknown,
        Highlight,
    ];
    families.extend(tiers.map(Java));
    for strength in [Strength::Vivid, Strength::Soft, Strength::Pale, Strength::Type] {
        families.extend(
            tiers.iter().flat_map(|&tier| [-2, -1, 0, 1].map(|step| Code { strength, step, tier })),
        );
    }
    fills(&families, mode)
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

#[test]
fn the_main_kinds_stay_apart_under_red_green_colour_blindness() {
    // About 0.02 in Oklab is just noticeable. This holds for the two closest fills of any two kinds.
    const APART: f32 = 0.05;
    let kinds =
        [Family::Java(Tier::Compiled), Family::Cpp, Family::Native, Family::Kernel, Family::Script]
            .map(|kind| [kind]);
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
    let package = Wheel::default().choose("org.shop", Strength::Vivid, Range::Whole);
    for name in ["org.shop.Cart.total", "org/shop/Cart:::total"] {
        assert_eq!(
            package.of_frame(FrameKind::Java, name).fill(Mode::Light).to_string(),
            "#f1c11c"
        );
    }
}

#[test]
fn the_heaviest_packages_stay_apart_whatever_their_names_and_origins() {
    let strengths = [Strength::Vivid, Strength::Soft, Strength::Pale];
    for (round, range) in
        (0..200_usize).zip([Range::Whole, Range::Cool, Range::Warm].into_iter().cycle())
    {
        let mut wheel = Wheel::default();
        let strength =
            |rank: usize| strengths[if round < 90 { round / 3 % 3 } else { (round >> rank) % 3 }];
        let shades = Vec::from_iter(
            (0..6).map(|rank| wheel.choose(&format!("{round}.{rank}"), strength(rank), range)),
        );
        for (mode, (index, first)) in
            MODES.into_iter().flat_map(|mode| shades.iter().enumerate().map(move |it| (mode, it)))
        {
            for second in &shades[..index] {
                let distance = seen(first.fill(mode), &SIGHTS[0])
                    .distance(seen(second.fill(mode), &SIGHTS[0]));
                assert!(
                    distance >= 0.05,
                    "{range:?} {mode:?}: {first:?} and {second:?}: {distance}"
                );
            }
        }
    }
}

#[test]
fn a_terminal_gets_the_nearest_of_its_colours() {
    let colors = [[255, 0, 0], [95, 135, 175], [44, 46, 50], [128, 128, 128]];
    let indices = colors.map(|[red, green, blue]| Color::new(red, green, blue).ansi256());
    assert_eq!(indices, [196, 67, 236, 244]);
}
