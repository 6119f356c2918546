//! The palettes of flamegraph.pl and inferno, in colours of our own from the same families.

use super::Color;
use super::scheme::{Family, Shade, pick};
use crate::model::{FrameKind, Origin};
use crate::names;

/// How frames get their colours. All but the first and the last are those of flamegraph.pl and inferno, and have
/// no legend.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Palette {
    /// By kind and package, with a legend.
    #[default]
    Kind,
    /// One family of colours for every frame.
    Plain(Tint),
    /// Blue for a blocked thread, and aqua for the stack that woke it.
    Chain,
    /// Green for Java, yellow for C++, orange for the kernel and red for the rest.
    Java,
    /// The same with green for JavaScript.
    Js,
    /// The same with green for Perl.
    Perl,
    /// Aqua for installed packages, yellow for the standard library and red for the rest.
    Python,
    /// Orange for the standard library, aqua for other Rust and yellow for the rest.
    Rust,
    /// Redder the wider a function's widest frame is.
    Heat,
    /// For print: the user's code is the darkest, then the kernel and dependencies, and the platform is pale.
    Grey,
}

/// A family of colours that says nothing by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Tint {
    /// From red to yellow.
    Hot,
    /// The greens that are usual for memory.
    Mem,
    /// The blues that are usual for I/O.
    Io,
    /// Shades of red.
    Red,
    /// Shades of green.
    Green,
    /// Shades of blue.
    Blue,
    /// Shades of aqua.
    Aqua,
    /// Shades of yellow.
    Yellow,
    /// Shades of purple.
    Purple,
    /// Shades of orange.
    Orange,
}

impl Tint {
    /// Its hues, saturation and lightness in Okhsl. The ends of the hues differ in lightness.
    pub(super) fn range(self) -> ((f64, f64), f64, (f64, f64)) {
        match self {
            Self::Hot => ((30.0, 92.0), 0.92, (0.64, 0.86)),
            Self::Mem => ((135.0, 165.0), 0.80, (0.84, 0.72)),
            Self::Io => ((262.0, 286.0), 0.74, (0.78, 0.66)),
            Self::Red => ((18.0, 32.0), 0.82, (0.70, 0.62)),
            Self::Green => ((136.0, 152.0), 0.78, (0.82, 0.72)),
            Self::Blue => ((248.0, 268.0), 0.80, (0.76, 0.66)),
            Self::Aqua => ((188.0, 212.0), 0.78, (0.83, 0.74)),
            Self::Yellow => ((94.0, 108.0), 0.86, (0.82, 0.90)),
            Self::Purple => ((306.0, 328.0), 0.76, (0.66, 0.76)),
            Self::Orange => ((54.0, 68.0), 0.96, (0.70, 0.79)),
        }
    }
}

impl Palette {
    /// The names that `--colors` takes.
    pub const NAMES: &[(&str, Self)] = &[
        ("kind", Self::Kind),
        ("grey", Self::Grey),
        ("gray", Self::Grey),
        ("hot", Self::Plain(Tint::Hot)),
        ("mem", Self::Plain(Tint::Mem)),
        ("io", Self::Plain(Tint::Io)),
        ("wakeup", Self::Plain(Tint::Aqua)),
        ("chain", Self::Chain),
        ("java", Self::Java),
        ("js", Self::Js),
        ("perl", Self::Perl),
        ("python", Self::Python),
        ("rust", Self::Rust),
        ("red", Self::Plain(Tint::Red)),
        ("green", Self::Plain(Tint::Green)),
        ("blue", Self::Plain(Tint::Blue)),
        ("aqua", Self::Plain(Tint::Aqua)),
        ("yellow", Self::Plain(Tint::Yellow)),
        ("purple", Self::Plain(Tint::Purple)),
        ("orange", Self::Plain(Tint::Orange)),
    ];

    /// The shade of a frame, unless this palette leaves it to the frame's kind. Another `seed` gives
    /// other shades of the same families.
    pub(crate) fn shade(
        self,
        kind: FrameKind,
        name: &str,
        file: &str,
        seed: &str,
    ) -> Option<Shade> {
        let tint = self.tint(kind, name, file).filter(|_| kind != FrameKind::Marker)?;
        let name = [seed, name].concat();
        Some(Shade {
            family: Family::Tint(tint),
            hue: pick(&name, Shade::HUES),
            tone: Shade::TONES / 2,
        })
    }

    /// The shade of the mark with this index. They stay apart for colour-blind readers.
    pub(crate) fn mark(self, index: usize) -> Shade {
        const COLORS: [u32; 7] =
            [0xf28e3c, 0x1668c9, 0x00735a, 0xb0449c, 0xe8b400, 0x56b4e9, 0x44464c];
        const GREYS: [f64; 4] = [0.15, 0.52, 0.33, 0.7];
        Shade::exact(match self {
            Self::Grey => Color::grey(GREYS[index % GREYS.len()]),
            _ => Color::hex(COLORS[index % COLORS.len()]),
        })
    }

    /// The shade of a frame in [`Self::Grey`]. Neighbours differ a little, so that their edges print.
    pub(crate) fn grey(origin: Option<Origin>, name: &str) -> Shade {
        let lightness = match origin {
            Some(Origin::Own) => 0.62,
            Some(Origin::Kernel) => 0.71,
            Some(Origin::Dependency) => 0.8,
            Some(Origin::Platform) | None => 0.89,
        };
        Shade::exact(Color::grey(lightness + (f64::from(pick(name, 3)) - 1.0) * 0.02))
    }

    fn tint(self, kind: FrameKind, name: &str, file: &str) -> Option<Tint> {
        use FrameKind::{Cpp, Inlined, InlinedNative, Jit, Kernel, Script, Waker};
        let mentions =
            |parts: &[&str]| parts.iter().any(|part| name.contains(part) || file.contains(part));
        let is_standard = names::is_standard(names::namespace(name));
        Some(match (self, kind) {
            (Self::Kind | Self::Heat | Self::Grey, _) => return None,
            (Self::Plain(tint), _) => tint,
            (Self::Chain, Waker) => Tint::Aqua,
            (Self::Chain, _) => Tint::Blue,
            (Self::Rust, _) if is_standard => Tint::Orange,
            (Self::Rust, _) if name.contains("::") => Tint::Aqua,
            (Self::Rust, _) => Tint::Yellow,
            (Self::Python, _) if mentions(&["site-packages", "dist-packages"]) => Tint::Aqua,
            (Self::Python, _)
                if mentions(&["/python", "\\python", "\\Python", "<frozen", "<built-in"]) =>
            {
                Tint::Yellow
            }
            (Self::Python, _) => Tint::Red,
            (_, Kernel) => Tint::Orange,
            (Self::Java, Inlined | InlinedNative) => Tint::Aqua,
            (Self::Java, _) if kind.is_java() || kind == Jit => Tint::Green,
            (_, Cpp) => Tint::Yellow,
            (Self::Js, _) if kind == Script || name.contains('/') => Tint::Green,
            (Self::Js, _) if kind == Jit || name.contains(':') => Tint::Aqua,
            (Self::Perl, _) if mentions(&["Perl", ".pl"]) => Tint::Green,
            _ => Tint::Red,
        })
    }
}
