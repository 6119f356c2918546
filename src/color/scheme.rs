//! The colour scheme: a family of shades for each kind of frame.
//!
//! Cool hues belong to Java, warm ones to native code, and violets to scripts and allocated types.
//! Red-green colour blindness leaves only lightness and a blue-yellow axis, so the families that
//! would meet on that axis stand at different lightnesses.

use std::hash::Hasher;

use super::{Color, Mode, Tint};
use crate::model::FrameKind;
use crate::names::{self, java, java_type, module};

/// A range of related colours, in Okhsl.
#[derive(Debug, PartialEq)]
struct Ramp {
    hues: (f64, f64),
    saturation: f64,
    /// The share of that saturation which half of the hues have.
    softening: f64,
    /// In the light theme and in the dark one.
    lightness: (f64, f64),
}

/// A ramp, by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Family {
    Java {
        platform: bool,
        tier: Tier,
    },
    Jit,
    Native,
    Cpp {
        standard: bool,
    },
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
    /// A level of a comparison: above 0 for growth.
    Change(i8),
    Tint(Tint),
    Exact(Color),
}

/// How a Java method ran. The hue is its package's, so this shows as lightness.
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
            Self::Java { platform, tier } => {
                let lightness = match tier {
                    Tier::Compiled => (0.755, 0.70),
                    Tier::Inlined => (0.85, 0.79),
                    Tier::Interpreted => (0.66, 0.61),
                };
                ((164.0, 280.0), if platform { 0.33 } else { 0.80 }, lightness)
            }
            Self::Jit => ((118.0, 126.0), 0.62, (0.79, 0.72)),
            Self::Native => ((26.0, 42.0), 0.72, (0.645, 0.585)),
            Self::Cpp { standard: false } => ((84.0, 100.0), 0.88, (0.885, 0.815)),
            Self::Cpp { standard: true } => ((84.0, 96.0), 0.55, (0.935, 0.865)),
            Self::InlinedNative => ((30.0, 50.0), 0.72, (0.86, 0.78)),
            Self::Kernel => ((62.0, 66.0), 0.98, (0.76, 0.70)),
            Self::Script => ((298.0, 322.0), 0.72, (0.645, 0.585)),
            Self::Object => ((310.0, 380.0), 0.80, (0.78, 0.70)),
            Self::ObjectArray => ((310.0, 380.0), 0.80, (0.66, 0.59)),
            Self::Primitives => ((55.0, 100.0), 0.90, (0.80, 0.73)),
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
            Self::Tint(tint) => {
                let (hues, saturation, (first, last)) = tint.range();
                let lightness = first + (last - first) * place;
                (hues, saturation, (lightness, lightness - 0.06))
            }
        };
        let softening = if let Self::Java { platform: false, .. } = self { 0.68 } else { 1.0 };
        Ramp { hues, saturation, softening, lightness }
    }
}

/// A frame's colour before the theme is known. The same frame has the same one everywhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shade {
    pub(super) family: Family,
    /// The place in the family's hues, below [`Self::HUES`].
    pub(super) hue: u8,
    /// A small change of lightness, below [`Self::TONES`], which sets neighbours apart.
    pub(super) tone: u8,
}

impl Shade {
    pub(super) const HUES: u8 = 24;
    pub(super) const TONES: u8 = 3;
    const TONE_STEP: f64 = 0.018;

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

    /// From yellow to red, for a frame that has this share of the width.
    pub fn of_heat(share: f64) -> Self {
        let hue = ((1.0 - share.sqrt()) * f64::from(Self::HUES - 1)).round() as u8;
        Self { hue, ..Self::typical(Family::Tint(Tint::Hot)) }
    }

    /// A colour that someone has chosen. It is the same in both themes.
    pub fn exact(color: Color) -> Self {
        Self::typical(Family::Exact(color))
    }

    /// The shade of a frame. `package` is that of a Java method.
    pub fn of_frame(
        kind: FrameKind,
        name: &str,
        package: Option<&str>,
        module: Option<&str>,
    ) -> Self {
        let by = |text: &str| Self { hue: pick(text, Self::HUES), ..Self::of_kind(kind) };
        let shade = match kind {
            FrameKind::Marker => return Self::MARKER,
            FrameKind::AllocationType => return Self::of_type(name),
            FrameKind::Native => by(module.map_or(name, module::file_name)),
            FrameKind::Cpp => {
                let namespace = names::namespace(name);
                let standard = names::is_standard(namespace);
                Self { family: Family::Cpp { standard }, ..by(namespace) }
            }
            FrameKind::InlinedNative => by(names::namespace(name)),
            _ if kind.is_java() => {
                package.map_or(Self::of_kind(kind), |package| Self::of_package(package, kind))
            }
            _ => by(name),
        };
        // The method alone is spelled alike in every format.
        let own_name = java::Method::split(name)
            .filter(|_| kind.is_java())
            .map_or(name, |parts| &name[parts.method]);
        Self { tone: pick(own_name, Self::TONES), ..shade }
    }

    /// The shade that stands for a whole kind.
    pub fn of_kind(kind: FrameKind) -> Self {
        let java = |tier| Family::Java { platform: false, tier };
        let family = match kind {
            FrameKind::Java | FrameKind::C1Compiled => java(Tier::Compiled),
            FrameKind::Inlined => java(Tier::Inlined),
            FrameKind::Interpreted => java(Tier::Interpreted),
            FrameKind::Jit => Family::Jit,
            FrameKind::Native | FrameKind::NativeMethod => Family::Native,
            FrameKind::Cpp => Family::Cpp { standard: false },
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

    /// The shade of the methods of one package that ran in one way.
    pub fn of_package(package: &str, kind: FrameKind) -> Self {
        let mut shade = Self { hue: pick(package, Self::HUES), ..Self::of_kind(kind) };
        if let Family::Java { platform, .. } = &mut shade.family {
            *platform = java::is_platform_package(package);
        }
        shade
    }

    /// The shade of an allocated type. An array has the hue of its elements.
    pub fn of_type(name: &str) -> Self {
        let (element, brackets) = java_type::split_array(name);
        let family = match element {
            "boolean" | "byte" | "char" | "short" | "int" | "long" | "float" | "double" => {
                Family::Primitives
            }
            _ if !brackets.is_empty() => Family::ObjectArray,
            _ => Family::Object,
        };
        Self { family, hue: pick(element, Self::HUES), tone: pick(name, Self::TONES) }
    }

    pub fn fill(self, mode: Mode) -> Color {
        if let Family::Exact(color) = self.family {
            return color;
        }
        let place = f64::from(self.hue) / f64::from(Self::HUES - 1);
        let Ramp { hues: (first, last), saturation, softening, lightness: (light, dark) } =
            self.family.ramp(place);
        let hue = first + (last - first) * place;
        // The eye tells few hues apart within a family, so every other one is softer as well.
        let saturation =
            if self.hue.is_multiple_of(2) { saturation } else { saturation * softening };
        let tone = (f64::from(self.tone) - f64::from(Self::TONES / 2)) * Self::TONE_STEP;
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
