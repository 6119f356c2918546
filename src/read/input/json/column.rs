//! Long arrays of numbers. The table that gives them a meaning can come later in the file, so they
//! have to be kept, and they are kept in fewer bytes than their text has.

use std::fmt;

use serde::de::{Deserialize, Deserializer, Visitor};

use super::failure::{Failure, Scanned};
use super::parser::{COLUMN, ROWS};
use super::pieces::Pieces;
use super::{Parser, Scalar};
use crate::codec::cursor::Cursor;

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
    pub(super) fn parse(parser: &mut Parser) -> Scanned<Self> {
        let mut column = Self::default();
        parser.long_array(&mut column, |parser, column| {
            column.add_plain_numbers(parser);
            if parser.scanner.peek()? != b']' {
                column.push(parser.value::<Scalar>()?.real());
            }
            Ok(())
        })?;
        Ok(column)
    }

    fn add_plain_numbers(&mut self, parser: &mut Parser) {
        parser.scanner.plain_numbers(|number| self.push(Some(number)));
    }

    pub(super) fn parse_rows(parser: &mut Parser) -> Scanned<Self> {
        let mut rows = Rows(Self::default());
        parser.long_array(&mut rows, |parser, rows| rows.0.add_row(parser))?;
        Ok(rows.0)
    }

    fn add_row(&mut self, parser: &mut Parser) -> Scanned<()> {
        let run = |parser: &mut Parser, column: &mut Self| {
            let mut are_indices = true;
            parser.scanner.plain_numbers(|number| {
                are_indices &= f64::from(number as u32) == number;
                column.push(Some(number));
            });
            if are_indices { Ok(()) } else { Err(Failure::invalid("a number is no index")) }
        };
        let index = |parser: &mut Parser, column: &mut Self| {
            parser.value().map(|index: u32| column.push(Some(index.into())))
        };
        parser.elements(self, run, index).map(|()| self.push(None))
    }

    /// Parses arrays of indices, and puts a null after each.
    pub fn of_rows<'de, D: Deserializer<'de>>(parser: D) -> Result<Self, D::Error> {
        parser.deserialize_newtype_struct(ROWS, Self::default())
    }

    /// serde can only pass it on as bytes. Its length comes last.
    pub(super) fn into_bytes(mut self) -> Vec<u8> {
        self.bytes.extend(self.length.to_le_bytes());
        self.bytes
    }

    #[inline(always)]
    pub fn push(&mut self, cell: Option<f64>) {
        match cell {
            None => self.bytes.push(NULL as u8),
            _ if cell == self.last => self.bytes.push(SAME as u8),
            Some(number) if f64::from(number as u32) == number => {
                let mut rest = u64::from(number as u32) + WHOLE;
                while rest >= 0x80 {
                    self.bytes.push(rest as u8 | 0x80);
                    rest >>= 7;
                }
                self.bytes.push(rest as u8);
            }
            Some(number) => {
                self.bytes.push(REAL as u8);
                self.bytes.extend(number.to_le_bytes());
            }
        }
        (self.last, self.length) = (cell, self.length + 1);
    }

    pub fn len(&self) -> usize {
        self.length
    }

    pub fn iter(&self) -> Cells<'_> {
        Cells { bytes: Cursor(&self.bytes), last: None }
    }

    /// The rows of a column that has only indices between its nulls. Equal rows have equal bytes.
    pub fn rows(&self) -> impl Iterator<Item = Cells<'_>> {
        let mut start = 0;
        // No other cell has a zero in it.
        memchr::memchr_iter(NULL as u8, &self.bytes).map(move |end| {
            let bytes = Cursor(&self.bytes[std::mem::replace(&mut start, end + 1)..end]);
            Cells { bytes, last: None }
        })
    }
}

impl Pieces for Column {
    /// With the offset after the last comma.
    type Parsed = (Self, usize);

    fn last_cut(text: &[u8]) -> Option<usize> {
        Some(memchr::memrchr(b',', text)? + 1)
    }

    fn parse_piece(parser: &mut Parser) -> (Self, usize) {
        let mut column = Self::default();
        loop {
            column.add_plain_numbers(parser);
            let used = parser.scanner.offset() as usize;
            match parser.value::<Scalar>() {
                Ok(cell) if parser.scanner.expect(b',').is_ok() => column.push(cell.real()),
                _ => return (column, used),
            }
        }
    }

    fn add_piece(&mut self, (piece, end): (Self, usize), used: &mut usize) -> crate::Result<()> {
        self.bytes.extend(piece.bytes);
        // Without a last cell to go by, the next is written out.
        (self.last, self.length, *used) = (None, self.length + piece.length, end);
        Ok(())
    }
}

/// A column that arrays of indices are added to.
struct Rows(Column);

impl Pieces for Rows {
    type Parsed = (Column, usize);

    fn last_cut(text: &[u8]) -> Option<usize> {
        let mut commas = memchr::memrchr_iter(b',', text);
        Some(commas.find(|&comma| text[..comma].trim_ascii_end().ends_with(b"]"))? + 1)
    }

    fn parse_piece(parser: &mut Parser) -> (Column, usize) {
        let mut column = Column::default();
        loop {
            let (used, bytes, length) =
                (parser.scanner.offset(), column.bytes.len(), column.length);
            if column.add_row(parser).and_then(|()| parser.scanner.expect(b',')).is_err() {
                column.bytes.truncate(bytes);
                return (Column { length, last: None, ..column }, used as usize);
            }
        }
    }

    fn add_piece(&mut self, piece: (Column, usize), used: &mut usize) -> crate::Result<()> {
        self.0.add_piece(piece, used)
    }
}

#[derive(Default)]
pub struct Cells<'a> {
    pub bytes: Cursor<'a>,
    last: Option<f64>,
}

impl Iterator for Cells<'_> {
    type Item = Option<f64>;

    #[inline(always)]
    fn next(&mut self) -> Option<Option<f64>> {
        self.last = match self.bytes.varint()? {
            NULL => None,
            SAME => self.last,
            REAL => Some(f64::from_le_bytes(self.bytes.array()?)),
            whole => Some(f64::from((whole - WHOLE) as u32)),
        };
        Some(self.last)
    }
}

impl<'de> Deserialize<'de> for Column {
    fn deserialize<D: Deserializer<'de>>(parser: D) -> Result<Self, D::Error> {
        parser.deserialize_newtype_struct(COLUMN, Self::default())
    }
}

impl Visitor<'_> for Column {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an array")
    }

    fn visit_byte_buf<E>(self, mut bytes: Vec<u8>) -> Result<Self, E> {
        let length = bytes.last_chunk().map_or(0, |&length| usize::from_le_bytes(length));
        bytes.truncate(bytes.len() - size_of::<usize>());
        Ok(Self { bytes, length, last: None })
    }
}
