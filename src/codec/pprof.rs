//! The messages of pprof's `profile.proto`. Every string is an index into its table of strings.
//!
//! Fields from 100 on are flamesmith's own, for what pprof has no place for. Other tools pass
//! over them.

use prost::Message;

use crate::model::Notation;

#[derive(Clone, PartialEq, Message)]
pub struct Profile {
    #[prost(message, repeated, tag = "1")]
    pub sample_types: Vec<ValueType>,
    #[prost(message, repeated, tag = "2")]
    pub samples: Vec<Sample>,
    #[prost(message, repeated, tag = "3")]
    pub mappings: Vec<Mapping>,
    #[prost(message, repeated, tag = "4")]
    pub locations: Vec<Location>,
    #[prost(message, repeated, tag = "5")]
    pub functions: Vec<Function>,
    /// Not always UTF-8, whatever the schema says.
    #[prost(bytes = "vec", repeated, tag = "6")]
    pub strings: Vec<Vec<u8>>,
    #[prost(int64, tag = "7")]
    pub drop_frames: i64,
    #[prost(int64, tag = "8")]
    pub keep_frames: i64,
    #[prost(int64, tag = "10")]
    pub duration_nanos: i64,
    /// pprof only merges and compares profiles that agree in this.
    #[prost(message, optional, tag = "11")]
    pub period_type: Option<ValueType>,
    #[prost(int64, tag = "12")]
    pub period: i64,
    #[prost(int64, repeated, tag = "13")]
    pub comments: Vec<i64>,
    #[prost(int64, tag = "14")]
    pub default_sample_type: i64,
    /// Whether a reader is to group the frames by line, unless it is told otherwise.
    #[prost(bool, tag = "100")]
    pub defaults_to_lines: bool,
    /// `line`, `package`, `module` or `file`, if the frames were grouped so.
    #[prost(int64, tag = "101")]
    pub grouping: i64,
    #[prost(uint32, tag = "102")]
    pub version: u32,
    /// The format from which it was made.
    #[prost(int64, tag = "103")]
    pub stored_from: i64,
    /// The filters that its samples have been through, each as a flag and a hash of its value.
    #[prost(string, repeated, tag = "104")]
    pub steps: Vec<String>,
    /// The same for the options that chose or scaled them as they were read. They come first in the file.
    #[prost(string, repeated, tag = "105")]
    pub selections: Vec<String>,
}

/// Version 1 had no field for its number, and did not state a grouping by line.
/// Up to version 2, a metric with decimals had scaled values, which other tools took for whole units.
pub const VERSION: u32 = 3;

/// The comment of a profile that was made from a call graph. Stored exports depend on these words.
pub const ESTIMATE: &str = "stacks estimated from a call graph";

/// The number of the field `samples`, which is most of a file.
pub const SAMPLES: u64 = 2;
pub const STRINGS: u64 = 6;

#[derive(Clone, Copy, PartialEq, Message)]
pub struct ValueType {
    #[prost(int64, tag = "1")]
    pub name: i64,
    #[prost(int64, tag = "2")]
    pub unit: i64,
    /// What is counted, in the plural.
    #[prost(int64, tag = "100")]
    pub things: i64,
    /// Up to version 2, a value was a number of `10^-decimals` units.
    #[prost(uint32, tag = "101")]
    pub decimals: u32,
    /// Which of a sample's values, counted from 1, is the number of samples behind this one. 0 is
    /// for none.
    #[prost(uint32, optional, tag = "102")]
    pub counted_by: Option<u32>,
    /// Whether it is only there to be another's `counted_by`.
    #[prost(bool, tag = "103")]
    pub is_auxiliary: bool,
    /// Unless it is 0, its values are rounded, and the exact ones have this many decimals.
    #[prost(uint32, tag = "104")]
    pub exact_decimals: u32,
}

#[derive(Clone, PartialEq, Message)]
pub struct Sample {
    /// Innermost first.
    #[prost(uint64, repeated, tag = "1")]
    pub locations: Vec<u64>,
    #[prost(int64, repeated, tag = "2")]
    pub values: Vec<i64>,
    #[prost(message, repeated, tag = "3")]
    pub labels: Vec<Label>,
    /// One for each value, if any sample type has `exact_decimals`.
    #[prost(int64, repeated, tag = "100")]
    pub exact_values: Vec<i64>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Message)]
pub struct Label {
    #[prost(int64, tag = "1")]
    pub key: i64,
    #[prost(int64, tag = "2")]
    pub text: i64,
    #[prost(int64, tag = "3")]
    pub number: i64,
}

/// The keys of the labels that no other tool has a name for.
pub const ROOT: &str = "flamesmith::root";
pub const LEAF: &str = "flamesmith::leaf";
pub const COMMAND: &str = "flamesmith::command";

#[derive(Clone, Copy, PartialEq, Message)]
pub struct Mapping {
    #[prost(uint64, tag = "1")]
    pub id: u64,
    #[prost(int64, tag = "5")]
    pub file: i64,
    #[prost(bool, tag = "7")]
    pub has_functions: bool,
}

#[derive(Clone, PartialEq, Message)]
pub struct Location {
    #[prost(uint64, tag = "1")]
    pub id: u64,
    #[prost(uint64, tag = "2")]
    pub mapping: u64,
    #[prost(uint64, tag = "3")]
    pub address: u64,
    /// The last is the caller into which the others were inlined.
    #[prost(message, repeated, tag = "4")]
    pub lines: Vec<Line>,
}

#[derive(Clone, Copy, PartialEq, Message)]
pub struct Line {
    #[prost(uint64, tag = "1")]
    pub function: u64,
    #[prost(int64, tag = "2")]
    pub line: i64,
}

#[derive(Clone, Copy, PartialEq, Message)]
pub struct Function {
    #[prost(uint64, tag = "1")]
    pub id: u64,
    #[prost(int64, tag = "2")]
    pub name: i64,
    #[prost(int64, tag = "3")]
    pub system_name: i64,
    #[prost(int64, tag = "4")]
    pub file: i64,
    #[prost(int64, tag = "5")]
    pub start_line: i64,
    /// The label of its kind. The name of a function that has one needs no tidying.
    #[prost(int64, optional, tag = "100")]
    pub kind: Option<i64>,
    #[prost(int64, optional, tag = "101")]
    pub descriptor: Option<i64>,
    #[prost(int64, optional, tag = "102")]
    pub package: Option<i64>,
    #[prost(int64, optional, tag = "103")]
    pub address: Option<i64>,
    /// See [`notation`].
    #[prost(uint32, tag = "104")]
    pub notation: u32,
    #[prost(int64, optional, tag = "105")]
    pub origin: Option<i64>,
    /// `LINE:COLUMN`.
    #[prost(int64, optional, tag = "106")]
    pub start: Option<i64>,
}

pub fn notation_code(notation: Notation) -> u32 {
    match notation {
        Notation::Plain => 0,
        Notation::Command => 1,
        Notation::WithFile => 2,
        Notation::Suffix(letter) => letter.into(),
    }
}

/// The notation that a function's field stands for.
pub fn notation(code: u32) -> Notation {
    match u8::try_from(code) {
        Ok(1) => Notation::Command,
        Ok(2) => Notation::WithFile,
        Ok(letter) if letter.is_ascii_alphanumeric() => Notation::Suffix(letter),
        _ => Notation::Plain,
    }
}

/// Whether flamesmith wrote this profile. It passes over everything but the version.
pub fn is_export(bytes: &[u8]) -> bool {
    #[derive(prost::Message)]
    struct Versioned {
        #[prost(uint32, tag = "102")]
        version: u32,
    }
    <Versioned as prost::Message>::decode(bytes).is_ok_and(|profile| profile.version > 0)
}
