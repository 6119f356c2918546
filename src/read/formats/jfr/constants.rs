//! A chunk's constant pools: the stacks, methods, classes and threads that its events refer to.

use std::borrow::Cow;
use std::ops::Range;

use ahash::AHashMap;

use super::schema::{Field, Schema, Type};
use super::values::{Damage, Parsed, Text, Values};
use crate::codec::cursor::Cursor;
use crate::read::input::text::decoded;

/// A constant, by the index of its type and its key. Key 0 stands for null.
pub type Reference = (usize, u64);

/// What stands for a field that a type lacks.
pub const ABSENT: Reference = (usize::MAX, 0);

/// The constants stay as they were stored, and only those that a sample needs are ever decoded.
pub struct Constants<'a> {
    pub schema: &'a Schema,
    bytes: Vec<u8>,
    /// For each type, where each one is, by its key.
    pools: Vec<AHashMap<u64, Range<u32>>>,
}

impl<'a> Constants<'a> {
    pub fn new(schema: &'a Schema) -> Self {
        Self { schema, bytes: Vec::new(), pools: vec![AHashMap::new(); schema.types.len()] }
    }

    /// Adds the pools of a checkpoint event, from after its type id.
    pub fn add_checkpoint(&mut self, mut cursor: Cursor) -> Parsed<()> {
        let _start_duration_and_link = [cursor.number()?, cursor.number()?, cursor.number()?];
        // A byte says what the checkpoint is for.
        cursor.skip(1)?;
        self.bytes.extend_from_slice(cursor.0);
        let end = u32::try_from(self.bytes.len())
            .or(Err(Damage("a chunk has over 4 GiB of constants")))?;
        let place = |cursor: Cursor| end - cursor.0.len() as u32;
        for _ in 0..cursor.count()? {
            let index = self.schema.index_of(cursor.number()?)?;
            let (of, pool, count) =
                (&self.schema.types[index], &mut self.pools[index], cursor.count()?);
            pool.reserve(count.min(1 << 20) as usize);
            for _ in 0..count {
                let (key, start) = (cursor.number()?, place(cursor));
                self.schema.skip_value(of, &mut cursor)?;
                // A key can be defined again. As in the JDK's parser, the first definition holds.
                pool.entry(key).or_insert(start..place(cursor));
            }
        }
        Ok(())
    }

    #[inline]
    pub fn get(&self, (of, key): Reference) -> Option<Object<'_>> {
        let &Range { start, end } = self.pools.get(of)?.get(&key)?;
        Some(self.object(&self.schema.types[of], Cursor(&self.bytes[start as usize..end as usize])))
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
    #[inline]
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
    #[inline]
    pub fn object(self, name: &str) -> Option<Self> {
        let (field, mut cursor) = self.field(name)?;
        self.constants.get((field.of, cursor.number().ok()?))
    }

    /// A field that is a string, or that refers to a constant which only wraps one, like a symbol.
    pub fn text(self, name: &str) -> Option<String> {
        Some(decoded(&self.text_bytes(name)?).into_owned())
    }

    #[inline]
    pub fn text_bytes(self, name: &str) -> Option<Cow<'a, [u8]>> {
        let (field, mut cursor) = self.field(name)?;
        if !field.is_text() {
            return self.constants.get((field.of, cursor.number().ok()?))?.wrapped_text();
        }
        match cursor.text().ok()? {
            Text::Inline(text) => Some(text).filter(|text| !text.is_empty()),
            Text::Constant(key) => self.constants.get((field.of, key))?.wrapped_text(),
        }
    }

    /// The string that this value starts with.
    #[inline]
    pub fn wrapped_text(mut self) -> Option<Cow<'a, [u8]>> {
        match self.cursor.text().ok()? {
            Text::Inline(text) => Some(text).filter(|text| !text.is_empty()),
            Text::Constant(_) => None,
        }
    }
}
