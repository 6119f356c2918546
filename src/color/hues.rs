//! Giving packages their hues. Each prefers one by a fixed hash, and moves only if a heavier one is
//! too near.

use ahash::AHashMap;
use palette::color_difference::EuclideanDistance;
use palette::{FromColor, LinSrgb, Oklab};

use super::code::Strength;
use super::scheme::{Shade, pick};
use super::{Color, Mode};
use crate::model::FrameKind;

/// So many packages and types keep their distance from each other. The rest only keep it from the first few.
const APART: usize = 16;
const AVOIDED_BY_ALL: usize = 6;

/// Distances in Oklab, of which 0.02 is just noticeable: the one that is sought in normal sight, the
/// one that colour blindness may not lower that to, and the one that is sought under colour blindness.
const GOOD: f32 = 0.085;
const LEAST: f32 = 0.068;
const GOOD_IF_BLIND: f32 = 0.04;
/// Below this, one of the first few may take a lightness that blurs its origin.
const BEARABLE: f32 = 0.052;
/// Two strengths of one hue are far apart, and still seem to belong together.
const GOOD_DEGREES: f32 = 30.0;
/// The kernel's oranges, which only pale code may have too.
const KERNEL_HUES: std::ops::RangeInclusive<u8> = 4..=8;

/// The part of the wheel that a package may use, in steps of [`Shade::WHEEL`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Range {
    Whole,
    /// From green to violet.
    Cool,
    /// From pink to yellow.
    Warm,
}

impl Range {
    /// The first step, and their number.
    fn steps(self) -> (u8, u8) {
        match self {
            Self::Whole => (0, Shade::WHEEL),
            Self::Cool => (14, 18),
            Self::Warm => (34, 13),
        }
    }
}

/// How a shade looks in each theme: to normal sight, and then to the two red-green colour blindnesses.
type Looks = [[Oklab; 2]; 3];

/// The shades that are taken so far.
pub struct Wheel {
    taken: Vec<Looks>,
    /// How many of those are the fixed colours of other kinds.
    fixed: usize,
    known: AHashMap<Shade, Looks>,
    /// Where the light packages that prefer one shade go.
    moved: AHashMap<(Shade, Range), Shade>,
}

impl Default for Wheel {
    fn default() -> Self {
        let taken = Vec::from(
            [FrameKind::Kernel, FrameKind::Unknown].map(|kind| looks(Shade::of_kind(kind))),
        );
        Self { fixed: taken.len(), taken, known: AHashMap::new(), moved: AHashMap::new() }
    }
}

impl Wheel {
    /// Keeps later packages away from a shade that was chosen elsewhere.
    pub fn reserve(&mut self, shade: Shade) {
        if self.taken.len() < self.fixed + APART {
            self.taken.push(looks(shade));
        }
    }

    /// The shade of the next package. They have to come with the heaviest first.
    pub fn choose(&mut self, name: &str, strength: Strength, range: Range) -> Shade {
        let preferred = pick(name, range.steps().1);
        if self.taken.len() < self.fixed + APART {
            let shade = self.nearest_free(preferred, strength, range, self.taken.len(), 1.0);
            self.reserve(shade);
            return shade;
        }
        let key = (Shade::of_code(strength, preferred, 0), range);
        self.moved.get(&key).copied().unwrap_or_else(|| {
            let shade =
                self.nearest_free(preferred, strength, range, self.fixed + AVOIDED_BY_ALL, 0.5);
            *self.moved.entry(key).or_insert(shade)
        })
    }

    /// The first shade that has this share of a good distance from the first `others`, or else the best.
    fn nearest_free(
        &mut self,
        preferred: u8,
        strength: Strength,
        range: Range,
        others: usize,
        share: f32,
    ) -> Shade {
        let (first, count) = range.steps();
        let around = (0..count).map(|turn| match turn % 2 {
            0 => (preferred + turn / 2) % count,
            _ => (preferred + count - turn.div_ceil(2)) % count,
        });
        let hues = around.map(|hue| (first + hue) % Shade::WHEEL);
        let hues = hues.filter(|hue| {
            matches!(strength, Strength::Pale | Strength::Type) || !KERNEL_HUES.contains(hue)
        });
        // A lighter vivid colour would pass for a soft one.
        let steps = if strength == Strength::Vivid { [0, -1, -2, 1] } else { [0, -1, 1, -2] };
        let shades = steps.into_iter().flat_map(|step| {
            hues.clone().map(move |hue| (Shade::of_code(strength, hue, step), step == steps[3]))
        });
        let is_listed = others < self.fixed + AVOIDED_BY_ALL;
        let mut best = (f32::MIN, Shade::MARKER);
        for (shade, is_last_resort) in shades {
            if is_last_resort && (!is_listed || best.0 >= BEARABLE / GOOD) {
                break;
            }
            let own = self.known.entry(shade).or_insert_with(|| looks(shade));
            let (fixed, packages) = self.taken[..others].split_at(self.fixed);
            // The other kinds have a place in a stack that tells them, so they need less room.
            let room = fixed
                .iter()
                .map(|other| 1.4 * room(own, other))
                .chain(packages.iter().map(|other| room(own, other)));
            match room.fold(f32::MAX, f32::min) {
                room if room >= share => return shade,
                room if room > best.0 => best = (room, shade),
                _ => {}
            }
        }
        best.1
    }
}

/// How far apart two shades are, where 1 is as far as they need be.
fn room(a: &Looks, b: &Looks) -> f32 {
    let [normal, protan, deutan] = [0, 1, 2]
        .map(|sight| a[sight][0].distance(b[sight][0]).min(a[sight][1].distance(b[sight][1])));
    let [own, other] = [a, b].map(|looks| looks[0][0].b.atan2(looks[0][0].a).to_degrees());
    let degrees = ((own - other + 180.0).rem_euclid(360.0) - 180.0).abs();
    let (floor, niceties) =
        (LEAST / GOOD, (protan.min(deutan) / GOOD_IF_BLIND).min(degrees / GOOD_DEGREES));
    (normal / GOOD).min(floor + (1.0 - floor) * niceties)
}

fn looks(shade: Shade) -> Looks {
    let fills = [Mode::Light, Mode::Dark].map(|mode| shade.fill(mode));
    SIGHTS.each_ref().map(|sight| fills.map(|fill| seen(fill, sight)))
}

/// Normal sight, then protanopia and deuteranopia after Machado, Oliveira and Fernandes (2009).
pub(super) const SIGHTS: [[[f32; 3]; 3]; 3] = [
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

pub(super) fn seen(color: Color, sight: &[[f32; 3]; 3]) -> Oklab {
    let linear: LinSrgb = color.0.into_linear();
    let [r, g, b] = sight
        .map(|[r, g, b]| (r * linear.red + g * linear.green + b * linear.blue).clamp(0.0, 1.0));
    Oklab::from_color(LinSrgb::new(r, g, b))
}
