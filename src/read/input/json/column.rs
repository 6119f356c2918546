//! Long arrays of numbers. The table that gives them a meaning can come later in the file, so they
//! have to be kept, and they are kept in fewer bytes than their text has.

use prost::encoding::{decode_varint, encode_varint};
use serde::de::{Deserialize, DeserializeSeed, Deserializer};

use super::{Scalar, each};

/// A cell is a varint: one of these, or a whole number plus `WHOLE`. Eight bytes follow `REAL`.
const NULL: u64 = 0;
const SAME: u64 = 1;
const REAL: u64 = 2;
const WHOLE: u64 = 3;

/// A list of numbers and nulls, which is read in order.
#[derive(Default)]
pub struct Column {
    bytes: Vec<u8>,
    length: usize,
    last: Option<f64>,
}

impl Column {
    pub fn push(&mut self, cell: Option<f64>) {
        let bytes = &mut self.bytes;
        match cell {
            None => encode_varint(NULL, bytes),
            _ if cell == self.last => encode_varint(SAME, bytes),
            Some(number) if number as u32 as f64 == number => {
                encode_varint(number as u64 + WHOLE, bytes);
            }
            Some(number) => {
                encode_varint(REAL, bytes);
                bytes.extend(number.to_le_bytes());
            }
        }
        (self.last, self.length) = (cell, self.length + 1);
    }

    pub fn len(&self) -> usize {
        self.length
    }

    pub fn iter(&self) -> impl Iterator<Item = Option<f64>> {
        let (mut bytes, mut last) = (&self.bytes[..], None);
        std::iter::from_fn(move || {
            last = match decode_varint(&mut bytes).ok()? {
                NULL => None,
                SAME => last,
                REAL => Some(f64::from_le_bytes(bytes.split_off(..8)?.try_into().ok()?)),
                whole => Some((whole - WHOLE) as f64),
            };
            Some(last)
        })
    }
}

impl<'de> Deserialize<'de> for Column {
    fn deserialize<D: Deserializer<'de>>(parser: D) -> Result<Self, D::Error> {
        let mut column = Self::default();
        each(|cell: Scalar| column.push(cell.real())).deserialize(parser)?;
        Ok(column)
    }
}
