//! The colour scheme: a family of shades for each kind of frame, and one for the code of each origin.
//!
//! Red-green colour blindness leaves only lightness and a blue-yellow axis, so the kinds that would
//! meet on that axis stand at different lightnesses.

use std::hash::Hasher;

use super::code::{self, Strength};
use super::{Color, Mode, Tint};
use crate::model::{FrameKind, Origin};
use crate::names::java;

/// A range of related colours, in Okhsl.
#[derive(Debug, PartialEq)]
struct Ramp {
    hues: (f64, f64),
    saturation: f64,

    /// In the light theme and in the dark one.
    lightness: (f64, f64),
}

/// A ramp, by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Family {
    /// A package's code. The step of lightness helps to tell packages apart.
    Code {
        strength: Strength,
        step: i8,
        tier: Tier,
    },
    Java(Tier),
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
    /// A level of a comparison: above 0 for growth.
    Change(i8),
    /// The same, but never 0, if there is one run a side.
    UntestedChange(i8),
    Tint(Tint),
    Exact(Color),
}

/// How a function ran. The hue is its package's, so this shows as lightness.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Tier {
    Compiled,
    Inlined,
    Interpreted,
}

impl Family {
    /// `place` is that of a shade among the family's hues, from 0 to 1.
    fn ramp(self, place: f64) -> Ramp {
        let (hues, saturation, lightness) = match self {
            Self::Java(Tier::Compiled) | Self::Code { .. } => ((215.0, 230.0), 0.80, (0.755, 0.70)),
            Self::Java(Tier::Inlined) => ((175.0, 190.0), 0.70, (0.85, 0.79)),
            Self::Java(Tier::Interpreted) => ((255.0, 270.0), 0.80, (0.64, 0.59)),
            Self::Jit => ((118.0, 126.0), 0.62, (0.79, 0.72)),
            Self::Native => ((26.0, 42.0), 0.72, (0.645, 0.555)),
            Self::Cpp => ((84.0, 100.0), 0.88, (0.885, 0.815)),

            Self::InlinedNative => ((30.0, 50.0), 0.72, (0.86, 0.78)),
            Self::Kernel => ((60.0, 64.0), 0.80, (0.78, 0.665)),
            Self::Script => ((298.0, 322.0), 0.72, (0.645, 0.585)),
            Self::Object => ((310.0, 380.0), 0.80, (0.78, 0.70)),

            Self::Thread => ((262.0, 262.0), 0.16, (0.82, 0.38)),
            Self::Waker => ((200.0, 215.0), 0.85, (0.76, 0.68)),
            Self::OffCpu => ((258.0, 266.0), 0.80, (0.44, 0.40)),
            Self::Marker => ((262.0, 262.0), 0.06, (0.91, 0.25)),
            Self::Unknown => ((70.0, 70.0), 0.06, (0.82, 0.36)),
            Self::Highlight => ((335.0, 335.0), 1.0, (0.46, 0.66)),
            Self::Change(0) | Self::Exact(_) => ((262.0, 262.0), 0.03, (0.87, 0.31)),
            // Blue against orange-red holds for every common colour blindness, and the size of a
            // change is also its distance in lightness from the page.
            Self::Change(level) => {
                let (hue, size) =
                    (if level < 0 { 255.0 } else { 36.0 }, f64::from(level.abs() - 1));
                ((hue, hue), 0.52 + 0.11 * size, (0.86 - 0.1 * size, 0.37 + 0.085 * size))
            }
            // Teal against ochre holds too, and is never taken for the colours of a finding.
            Self::UntestedChange(level) => {
                let (hue, size) =
                    (if level < 0 { 200.0 } else { 85.0 }, f64::from(level.abs() - 1));
                ((hue, hue), 0.45 + 0.09 * size, (0.88 - 0.07 * size, 0.35 + 0.065 * size))
            }
            Self::Tint(tint) => {
                let (hues, saturation, (first, last)) = tint.range();
                let lightness = first + (last - first) * place;
                (hues, saturation, (lightness, lightness - 0.06))
            }
        };
        Ramp { hues, saturation, lightness }
    }
}

/// A frame's colour before the theme is known. The same frame has the same one everywhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shade {
    pub(super) family: Family,
    /// The place in the family's hues, below [`Self::HUES`], or for code on the wheel.
    pub(super) hue: u8,
    /// A small change of lightness, below [`Self::TONES`], which sets neighbours apart.
    pub(super) tone: u8,
}

impl Shade {
    pub(super) const HUES: u8 = 24;
    pub(super) const TONES: u8 = 3;
    /// The hues of code, all around the wheel.
    pub(super) const WHEEL: u8 = 36;
    const TONE_STEP: f64 = 0.018;
    /// Those of code are smaller, as they must not bring two packages together.
    const CODE_TONE_STEP: f64 = 0.007;
    const TIER_STEP: f64 = 0.022;
    const PACKAGE_STEP: f64 = 0.056;

    /// The fill of a frame that a search has matched.
    pub const HIGHLIGHT: Self = Self::typical(Family::Highlight);
    /// The fill of what stands for several frames, or for none.
    pub const MARKER: Self = Self::typical(Family::Marker);

    const fn typical(family: Family) -> Self {
        Self { family, hue: Self::HUES / 2, tone: Self::TONES / 2 }
    }

    /// The shade of a level of change, which is at most 5 either way.
    pub fn of_change(level: i8) -> Self {
        Self::typical(Family::Change(level))
    }

    /// The same for a difference that no test has established.
    pub fn of_untested_change(level: i8) -> Self {
        if level == 0 { Self::of_change(0) } else { Self::typical(Family::UntestedChange(level)) }
    }

    /// The least share of the self weight at each level of heat, and its shade.
    pub fn heat_scale() -> [(f64, Self); 6] {
        let mut levels = 0..;
        [0.0, 0.001, 0.01, 0.03, 0.1, 0.25]
            .map(|share| (share, Self::of_change(levels.next().unwrap_or(0))))
    }

    /// From yellow to red, for a frame that has this share of the width.
    pub fn of_heat(share: f64) -> Self {
        let hue = ((1.0 - share.sqrt()) * f64::from(Self::HUES - 1)).round() as u8;
        Self { hue, ..Self::typical(Family::Tint(Tint::Hot)) }
    }

    /// A colour that someone has chosen. It is the same in both themes.
    pub fn exact(color: Color) -> Self {
        Self::typical(Family::Exact(color))
    }

    pub(super) fn of_code(strength: Strength, hue: u8, step: i8) -> Self {
        Self { hue, ..Self::typical(Family::Code { strength, step, tier: Tier::Compiled }) }
    }

    /// The shade that stands for all the code of an origin.
    pub fn of_origin(origin: Origin) -> Self {
        match origin {
            Origin::Own => Self::of_code(Strength::Vivid, 24, 0),
            Origin::Dependency => Self::of_code(Strength::Soft, 16, 0),
            Origin::Platform => Self::of_code(Strength::Pale, 30, 0),
            Origin::Kernel => Self::of_kind(FrameKind::Kernel),
        }
    }

    /// The shade of one function, given that of its package, or else that of its kind.
    pub fn of_frame(mut self, kind: FrameKind, name: &str) -> Self {
        // The method alone is spelled alike in every format.
        let method = kind.is_java().then(|| java::Method::split(name)).flatten();
        let own_name = method.map_or(name, |parts| &name[parts.method]);
        match &mut self.family {
            Family::Marker | Family::Exact(_) => return self,
            Family::Code { tier, .. } => {
                *tier = match kind {
                    FrameKind::Inlined | FrameKind::InlinedNative => Tier::Inlined,
                    FrameKind::Interpreted => Tier::Interpreted,
                    _ => Tier::Compiled,
                }
            }
            _ => self.hue = pick(name, Self::HUES),
        }
        Self { tone: pick(own_name, Self::TONES), ..self }
    }

    /// The shade that stands for a whole kind.
    pub fn of_kind(kind: FrameKind) -> Self {
        let family = match kind {
            FrameKind::Java | FrameKind::C1Compiled => Family::Java(Tier::Compiled),
            FrameKind::Inlined => Family::Java(Tier::Inlined),
            FrameKind::Interpreted => Family::Java(Tier::Interpreted),
            FrameKind::Jit => Family::Jit,
            FrameKind::Native | FrameKind::NativeMethod => Family::Native,
            FrameKind::Cpp => Family::Cpp,
            FrameKind::InlinedNative => Family::InlinedNative,
            FrameKind::Kernel => Family::Kernel,
            FrameKind::Script => Family::Script,
            FrameKind::AllocationType => Family::Object,
            FrameKind::Thread => Family::Thread,
            FrameKind::Waker => Family::Waker,
            FrameKind::OffCpu => Family::OffCpu,
            FrameKind::Marker => Family::Marker,
            FrameKind::Unknown => Family::Unknown,
        };
        Self::typical(family)
    }

    pub fn fill(self, mode: Mode) -> Color {
        let tone = f64::from(self.tone) - f64::from(Self::TONES / 2);
        match self.family {
            Family::Exact(color) => return color,
            Family::Code { strength, step, tier } => {
                let tier = [Tier::Interpreted, Tier::Compiled, Tier::Inlined]
                    .iter()
                    .position(|&it| it == tier);
                let lighter = f64::from(step) * Self::PACKAGE_STEP
                    + (tier.unwrap_or(1) as f64 - 1.0) * Self::TIER_STEP
                    + tone * Self::CODE_TONE_STEP;
                return code::fill(
                    strength,
                    f64::from(self.hue) * 360.0 / f64::from(Self::WHEEL),
                    lighter,
                    mode,
                );
            }
            _ => {}
        }
        let place = f64::from(self.hue) / f64::from(Self::HUES - 1);
        let Ramp { hues: (first, last), saturation, lightness: (light, dark) } =
            self.family.ramp(place);
        let (hue, tone) = (first + (last - first) * place, tone * Self::TONE_STEP);
        match mode {
            Mode::Light => Color::okhsl(hue, saturation, light + tone),
            // Full saturation glares on a dark page.
            Mode::Dark => Color::okhsl(hue, saturation * 0.92, dark + tone),
        }
    }
}

/// One of `choices`, by a hash that is the same on every machine.
pub(super) fn pick(text: &str, choices: u8) -> u8 {
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(text.as_bytes());
    // FNV mixes its last bytes poorly, and names often differ only there.
    let mixed = hasher.finish().wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
    ((mixed * u64::from(choices)) >> 32) as u8
}
