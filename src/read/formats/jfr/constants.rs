//! A chunk's constant pools: the stacks, methods, classes and threads that its events refer to.

use std::borrow::Cow;

use ahash::AHashMap;

use super::schema::{Field, Schema, Type};
use super::values::{Parsed, Text, Values};
use crate::codec::cursor::Cursor;

/// The constants stay as they were stored, and only those that a sample needs are ever decoded.
pub struct Constants<'a> {
    pub schema: &'a Schema,
    bytes: Vec<u8>,
    /// Where each one starts, by type id and key.
    starts: AHashMap<(u64, u64), usize>,
}

impl<'a> Constants<'a> {
    pub fn new(schema: &'a Schema) -> Self {
        Self { schema, bytes: Vec::new(), starts: AHashMap::new() }
    }

    /// Adds the pools of a checkpoint event, from after its type id.
    pub fn add_checkpoint(&mut self, mut cursor: Cursor) -> Parsed<()> {
        let _start_duration_and_link = [cursor.number()?, cursor.number()?, cursor.number()?];
        // A byte says what the checkpoint is for.
        cursor.skip(1)?;
        for _ in 0..cursor.count()? {
            let type_id = cursor.number()?;
            let of = self.schema.get(type_id)?;
            for _ in 0..cursor.count()? {
                let (key, value) = (cursor.number()?, cursor.0);
                self.schema.skip_value(of, &mut cursor)?;
                // A key can be defined again. As in the JDK's parser, the first definition holds.
                self.starts.entry((type_id, key)).or_insert_with(|| {
                    let start = self.bytes.len();
                    self.bytes.extend_from_slice(&value[..value.len() - cursor.0.len()]);
                    start
                });
            }
        }
        Ok(())
    }

    pub fn get(&self, type_id: u64, key: u64) -> Option<Object<'_>> {
        let start = *self.starts.get(&(type_id, key))?;
        Some(self.object(self.schema.types.get(&type_id)?, Cursor(&self.bytes[start..])))
    }

    /// The value of a type that starts at `cursor`.
    pub fn object<'b>(&'b self, of: &'b Type, cursor: Cursor<'b>) -> Object<'b> {
        Object { constants: self, of, cursor }
    }
}

/// A value whose fields are found by name. One that is absent, null or undefined gives `None`.
#[derive(Clone, Copy)]
pub struct Object<'a> {
    constants: &'a Constants<'a>,
    of: &'a Type,
    cursor: Cursor<'a>,
}

impl<'a> Object<'a> {
    /// A field, and a cursor at its value.
    pub fn field(self, name: &str) -> Option<(&'a Field, Cursor<'a>)> {
        let (before, rest) = self.of.fields.split_at(self.of.position(name)?);
        let mut cursor = self.cursor;
        before
            .iter()
            .try_for_each(|field| self.constants.schema.skip_field(field, &mut cursor))
            .ok()?;
        Some((&rest[0], cursor))
    }

    pub fn number(self, name: &str) -> Option<u64> {
        self.field(name)?.1.number().ok()
    }

    /// The constant that a field refers to.
    pub fn object(self, name: &str) -> Option<Self> {
        let (field, mut cursor) = self.field(name)?;
        self.constants.get(field.type_id, cursor.number().ok()?)
    }

    /// A field that is a string, or that refers to a constant which only wraps one, like a symbol.
    pub fn text(self, name: &str) -> Option<Cow<'a, str>> {
        let (field, mut cursor) = self.field(name)?;
        if !field.is_text() {
            return self.object(name)?.wrapped_text();
        }
        match cursor.text().ok()? {
            Text::Inline(text) => Some(text).filter(|text| !text.is_empty()),
            Text::Constant(key) => self.constants.get(field.type_id, key)?.wrapped_text(),
        }
    }

    /// The string that this value starts with.
    pub fn wrapped_text(mut self) -> Option<Cow<'a, str>> {
        match self.cursor.text().ok()? {
            Text::Inline(text) => Some(text).filter(|text| !text.is_empty()),
            Text::Constant(_) => None,
        }
    }
}
