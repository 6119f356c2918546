//! The records that a picture's data packs as numbers. Small fields share a number, lowest bits first.

use crate::codec::packed::{Numbers, Packed};
use crate::model::{Notation, Weight};

/// One distinct frame. Its numbers are indices into the other lists of the data.
pub struct FrameRecord {
    /// Whether it has the next name, and not that of the frame before.
    pub starts_name: bool,
    pub is_highlighted: bool,
    pub kind: usize,
    pub shade: usize,
    /// In pictures that list no packages, this is an entry of the legend.
    pub package: Option<usize>,
    pub module: Option<usize>,
    pub file: Option<usize>,
    pub line: u32,
}

impl FrameRecord {
    const STARTS_NAME: usize = 1 << 0;
    const IS_HIGHLIGHTED: usize = 1 << 1;
    const KIND_SHIFT: u32 = 2;

    pub fn pack(&self, packed: &mut Packed) {
        packed.push(
            flag(self.starts_name, Self::STARTS_NAME)
                | flag(self.is_highlighted, Self::IS_HIGHLIGHTED)
                | self.kind << Self::KIND_SHIFT,
        );
        packed.push(self.shade);
        packed.push_optional(self.package);
        packed.push_optional(self.module);
        packed.push_optional(self.file);
        packed.push(self.line as usize);
    }

    pub fn unpack(numbers: &mut Numbers) -> Option<Self> {
        let bits = numbers.index()?;
        Some(Self {
            starts_name: bits & Self::STARTS_NAME != 0,
            is_highlighted: bits & Self::IS_HIGHLIGHTED != 0,
            kind: bits >> Self::KIND_SHIFT,
            shade: numbers.index()?,
            package: numbers.optional_index()?,
            module: numbers.optional_index()?,
            file: numbers.optional_index()?,
            line: numbers.index()?.try_into().ok()?,
        })
    }
}

/// One node of the tree.
pub struct NodeRecord {
    pub frame: usize,
    /// How many levels its parent is above the node before it. For a first child, that is 0.
    pub levels_up: usize,
    /// Its self weight, in quanta. In a comparison, it is the weight after.
    pub own: Weight,
}

impl NodeRecord {
    const HAS_OWN_WEIGHT: usize = 1 << 0;
    const LEVELS_SHIFT: u32 = 1;

    pub fn pack(&self, packed: &mut Packed) {
        packed.push(self.frame);
        packed
            .push(flag(self.own > 0, Self::HAS_OWN_WEIGHT) | self.levels_up << Self::LEVELS_SHIFT);
        if self.own > 0 {
            packed.push_weight(self.own);
        }
    }

    pub fn unpack(numbers: &mut Numbers) -> Option<Self> {
        let (frame, bits) = (numbers.index()?, numbers.index()?);
        let own = if bits & Self::HAS_OWN_WEIGHT != 0 { numbers.weight()? } else { 0 };
        Some(Self { frame, levels_up: bits >> Self::LEVELS_SHIFT, own })
    }
}

/// How one name is put together and shortened. Lengths are in UTF-16 units.
#[derive(Default)]
pub struct LabelRecord {
    /// The length of the start that it shares with the name before.
    pub shared: usize,
    pub runs: Vec<LabelRun>,
}

/// A stretch of a name that stays or goes as a whole.
pub struct LabelRun {
    /// Whether it is shown as a dot.
    pub as_dot: bool,
    /// In how many steps of shortening it stays. It is below 8.
    pub steps: u8,
    /// That of the last run is 0, as it takes the rest.
    pub length: usize,
}

impl LabelRecord {
    const AS_DOT: usize = 1 << 0;
    const STEPS_SHIFT: u32 = 1;
    const LENGTH_SHIFT: u32 = 4;

    pub fn pack(&self, packed: &mut Packed) {
        packed.push(self.shared);
        packed.push(self.runs.len());
        for run in &self.runs {
            packed.push(
                flag(run.as_dot, Self::AS_DOT)
                    | usize::from(run.steps) << Self::STEPS_SHIFT
                    | run.length << Self::LENGTH_SHIFT,
            );
        }
    }

    /// Passes over one record, and returns `shared`, which is all that it takes to spell the name.
    pub fn unpack_shared(numbers: &mut Numbers) -> Option<usize> {
        let (shared, runs) = (numbers.index()?, numbers.index()?);
        for _ in 0..runs {
            numbers.index()?;
        }
        Some(shared)
    }
}

fn flag(is_set: bool, bit: usize) -> usize {
    if is_set { bit } else { 0 }
}

const PLAIN: u8 = b'.';
const COMMAND: u8 = b'_';
const WITH_FILE: u8 = b'(';

/// A character for each frame that says how folded text spells it: the letter of its suffix, or one
/// of the marks above. Plain frames at the end are left out.
pub fn notation_letters(notations: impl Iterator<Item = Notation>) -> String {
    let letters = notations.map(|notation| match notation {
        Notation::Plain => char::from(PLAIN),
        Notation::Command => char::from(COMMAND),
        Notation::WithFile => char::from(WITH_FILE),
        Notation::Suffix(letter) => char::from(letter),
    });
    String::from_iter(letters).trim_end_matches(char::from(PLAIN)).to_owned()
}

/// The notation of each frame, without end.
pub fn notations(letters: &str) -> impl Iterator<Item = Notation> {
    letters.bytes().chain(std::iter::repeat(PLAIN)).map(|letter| match letter {
        PLAIN => Notation::Plain,
        COMMAND => Notation::Command,
        WITH_FILE => Notation::WithFile,
        letter => Notation::Suffix(letter),
    })
}
