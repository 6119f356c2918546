//! The fields of OpenTelemetry's `profiles.proto` that matter here, as protobuf and as JSON.

use prost::Message;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use crate::read::input::json::Scalar;

/// JSON has numbers of 64 bits as strings.
fn whole<'de, D: Deserializer<'de>>(parser: D) -> Result<i64, D::Error> {
    Ok(Scalar::deserialize(parser)?.whole().unwrap_or(0))
}

fn wholes<'de, D: Deserializer<'de>>(parser: D) -> Result<Vec<i64>, D::Error> {
    let numbers = Vec::<Scalar>::deserialize(parser)?;
    let numbers: Option<_> = numbers.iter().map(Scalar::whole).collect();
    numbers.ok_or_else(|| D::Error::custom("a value is no whole number"))
}

macro_rules! messages {
    ($(pub struct $name:ident { $($fields:tt)* })*) => {$(
        #[derive(Clone, PartialEq, Message, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub struct $name { $($fields)* }
    )*};
}

messages! {
    pub struct Data {
        #[prost(message, repeated, tag = "1")]
        pub resource_profiles: Vec<ResourceProfiles>,
        #[prost(message, optional, tag = "2")]
        pub dictionary: Option<Dictionary>,
    }

    pub struct ResourceProfiles {
        #[prost(message, optional, tag = "1")]
        pub resource: Option<Resource>,
        #[prost(message, repeated, tag = "2")]
        pub scope_profiles: Vec<ScopeProfiles>,
    }

    pub struct Resource {
        #[prost(message, repeated, tag = "1")]
        pub attributes: Vec<ResourceAttribute>,
    }

    pub struct ResourceAttribute {
        #[prost(string, tag = "1")]
        pub key: String,
        #[prost(message, optional, tag = "2")]
        pub value: Option<Value>,
        #[prost(int32, tag = "3")]
        pub key_strindex: i32,
    }

    pub struct ScopeProfiles {
        #[prost(message, repeated, tag = "2")]
        pub profiles: Vec<Profile>,
    }

    pub struct Profile {
        #[prost(message, optional, tag = "1")]
        pub sample_type: Option<ValueType>,
        #[prost(message, repeated, tag = "2")]
        pub samples: Vec<Sample>,
    }

    pub struct ValueType {
        #[prost(int32, tag = "1")]
        pub type_strindex: i32,
        #[prost(int32, tag = "2")]
        pub unit_strindex: i32,
    }

    pub struct Sample {
        #[prost(int32, tag = "1")]
        pub stack_index: i32,
        #[prost(int32, repeated, tag = "2")]
        pub attribute_indices: Vec<i32>,
        #[prost(int64, repeated, tag = "4")]
        #[serde(deserialize_with = "wholes")]
        pub values: Vec<i64>,
        #[prost(sfixed64, repeated, tag = "5")]
        #[serde(deserialize_with = "wholes")]
        pub timestamps_unix_nano: Vec<i64>,
    }

    pub struct Dictionary {
        #[prost(message, repeated, tag = "1")]
        pub mapping_table: Vec<Mapping>,
        #[prost(message, repeated, tag = "2")]
        pub location_table: Vec<Location>,
        #[prost(message, repeated, tag = "3")]
        pub function_table: Vec<Function>,
        #[prost(string, repeated, tag = "5")]
        pub string_table: Vec<String>,
        #[prost(message, repeated, tag = "6")]
        pub attribute_table: Vec<Attribute>,
        #[prost(message, repeated, tag = "7")]
        pub stack_table: Vec<Stack>,
    }

    pub struct Mapping {
        #[prost(int32, tag = "4")]
        pub filename_strindex: i32,
    }

    pub struct Location {
        #[prost(int32, tag = "1")]
        pub mapping_index: i32,
        #[prost(int64, tag = "2")]
        #[serde(deserialize_with = "whole")]
        pub address: i64,
        /// Innermost first.
        #[prost(message, repeated, tag = "3")]
        pub lines: Vec<Line>,
    }

    pub struct Line {
        #[prost(int32, tag = "1")]
        pub function_index: i32,
        #[prost(int64, tag = "2")]
        #[serde(deserialize_with = "whole")]
        pub line: i64,
    }

    pub struct Function {
        #[prost(int32, tag = "1")]
        pub name_strindex: i32,
        #[prost(int32, tag = "2")]
        pub system_name_strindex: i32,
        #[prost(int32, tag = "3")]
        pub filename_strindex: i32,
    }

    pub struct Attribute {
        #[prost(int32, tag = "1")]
        pub key_strindex: i32,
        #[prost(message, optional, tag = "2")]
        pub value: Option<Value>,
    }

    pub struct Value {
        #[prost(string, tag = "1")]
        pub string_value: String,
        #[prost(int64, tag = "3")]
        #[serde(deserialize_with = "whole")]
        pub int_value: i64,
        #[prost(int32, tag = "8")]
        pub string_value_strindex: i32,
    }

    pub struct Stack {
        /// Innermost first.
        #[prost(int32, repeated, tag = "1")]
        pub location_indices: Vec<i32>,
    }
}
