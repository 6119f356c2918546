//! Those tokens as serde takes them.

use serde::de::value::StrDeserializer;
use serde::de::{Deserialize, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::failure::{Failure, Scanned};
use super::number::{Number, RAW};
use super::scanner::Scanner;
use super::{Column, Text};
use crate::read::input::source::Source;
use crate::read::input::text::decoded;

/// Those under which it asks for an array of numbers, or an array of arrays of indices, as a column's bytes.
pub const COLUMN: &str = "$column";
pub const ROWS: &str = "$rows";

/// serde follows nesting by recursion, and this much fits on any thread's stack.
const USUAL_DEPTH: usize = 128;

pub struct Parser<'a> {
    pub scanner: Scanner<'a>,
    /// How much deeper arrays and objects may be nested.
    pub depth_left: usize,
    /// How many threads may share a long array.
    pub jobs: usize,
    /// The offset before which they must not start again, as they have already read that far.
    pub(super) alone_until: u64,
}

impl<'a> Parser<'a> {
    pub fn new(scanner: Scanner<'a>) -> Self {
        Self { scanner, depth_left: USUAL_DEPTH, jobs: 1, alone_until: 0 }
    }

    pub fn with_jobs(source: Source<'a>, jobs: usize) -> Self {
        Self { jobs, ..Self::new(Scanner::new(source)) }
    }

    pub fn value<'de, T: Deserialize<'de>>(&mut self) -> Scanned<T> {
        T::deserialize(self)
    }

    /// Parses an object. `member` gets each key, and has to parse or skip its value.
    pub fn members(
        &mut self,
        mut member: impl FnMut(&mut Self, &str) -> Scanned<()>,
    ) -> Scanned<()> {
        self.nested(*b"{}", |mut items| {
            while let Some(Text(key)) = items.next_key()? {
                items.parser.scanner.expect(b':')?;
                member(items.parser, &key)?;
            }
            Ok(())
        })
    }

    /// Parses an array. Before each `element`, a `shortcut` may use up any others with their commas.
    #[inline]
    pub fn elements<S>(
        &mut self,
        state: &mut S,
        mut shortcut: impl FnMut(&mut Self, &mut S) -> Scanned<()>,
        mut element: impl FnMut(&mut Self, &mut S) -> Scanned<()>,
    ) -> Scanned<()> {
        self.nested(*b"[]", |mut items| {
            while items.has_next()? {
                shortcut(items.parser, state)?;
                if items.parser.scanner.peek()? != b']' {
                    element(items.parser, state)?;
                }
            }
            Ok(())
        })
    }

    /// Parses the elements or members between two brackets.
    #[inline]
    fn nested<T>(
        &mut self,
        [open, close]: [u8; 2],
        visit: impl FnOnce(Items<'_, 'a>) -> Scanned<T>,
    ) -> Scanned<T> {
        self.scanner.expect(open)?;
        let too_deep = || Failure::invalid("recursion limit exceeded");
        self.depth_left = self.depth_left.checked_sub(1).ok_or_else(too_deep)?;
        let value = visit(Items { parser: self, close, is_first: true })?;
        self.depth_left += 1;
        self.scanner.expect(close).map(|()| value)
    }

    /// To JavaScript and Python, `3.0` is as good a whole number as `3`.
    fn whole<'de, V: Visitor<'de>>(&mut self, visitor: V) -> Scanned<V::Value> {
        match self.scanner.peek()? {
            b'-' | b'0'..=b'9' => visit_number(self.number()?.whole_if_possible(), visitor),
            _ => self.deserialize_any(visitor),
        }
    }

    #[inline(always)]
    fn number(&mut self) -> Scanned<Number> {
        Number::parse(self.scanner.word()?).ok_or_else(|| Failure::invalid("invalid number"))
    }
}

#[inline]
fn visit_number<'de, V: Visitor<'de>>(number: Number, visitor: V) -> Scanned<V::Value> {
    match number {
        Number::Unsigned(number) => visitor.visit_u64(number),
        Number::Signed(number) => visitor.visit_i64(number),
        Number::Real(number) => visitor.visit_f64(number),
    }
}

macro_rules! whole_numbers {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Scanned<V::Value> {
            self.whole(visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for &mut Parser<'_> {
    type Error = Failure;

    #[inline]
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Scanned<V::Value> {
        match self.scanner.peek()? {
            b'-' | b'0'..=b'9' => visit_number(self.number()?, visitor),
            b'"' => visitor.visit_str(&decoded(self.scanner.string()?)),
            b'[' => self.nested(*b"[]", |items| visitor.visit_seq(items)),
            b'{' => self.nested(*b"{}", |items| visitor.visit_map(items)),
            _ => match self.scanner.word()? {
                b"null" => visitor.visit_unit(),
                b"true" => visitor.visit_bool(true),
                b"false" => visitor.visit_bool(false),
                _ => Err(Failure::invalid("expected value")),
            },
        }
    }

    #[inline(always)]
    fn deserialize_bytes<V: Visitor<'de>>(self, visitor: V) -> Scanned<V::Value> {
        match self.scanner.peek()? {
            b'"' => visitor.visit_bytes(self.scanner.string()?),
            _ => self.deserialize_any(visitor),
        }
    }

    #[inline(always)]
    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Scanned<V::Value> {
        self.deserialize_bytes(visitor)
    }

    #[inline]
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Scanned<V::Value> {
        match self.scanner.peek()? {
            b'n' if self.scanner.word()? == b"null" => visitor.visit_none(),
            b'n' => Err(Failure::invalid("expected value")),
            _ => visitor.visit_some(self),
        }
    }

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Scanned<V::Value> {
        match name {
            RAW => visitor.visit_bytes(self.scanner.raw_value()?),
            COLUMN => visitor.visit_byte_buf(Column::parse(self)?.into_bytes()),
            ROWS => visitor.visit_byte_buf(Column::parse_rows(self)?.into_bytes()),
            _ => visitor.visit_newtype_struct(self),
        }
    }

    /// No format has a variant that holds anything.
    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Scanned<V::Value> {
        visitor.visit_enum(StrDeserializer::new(&decoded(self.scanner.string()?)))
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Scanned<V::Value> {
        self.scanner.skip_value()?;
        visitor.visit_unit()
    }

    whole_numbers! {
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64
    }

    serde::forward_to_deserialize_any! {
        bool f32 f64 char str string byte_buf unit unit_struct seq tuple tuple_struct map struct
    }
}

/// The elements of an array, or the members of an object.
struct Items<'p, 'a> {
    parser: &'p mut Parser<'a>,
    close: u8,
    is_first: bool,
}

impl Items<'_, '_> {
    /// A comma before the closing bracket is let pass, as writers that stream tend to leave one.
    #[inline(always)]
    fn has_next(&mut self) -> Scanned<bool> {
        let scanner = &mut self.parser.scanner;
        if !std::mem::take(&mut self.is_first)
            && !scanner.take(b',')?
            && scanner.peek()? != self.close
        {
            let reason =
                if self.close == b']' { "expected `,` or `]`" } else { "expected `,` or `}`" };
            return Err(Failure::invalid(reason));
        }
        Ok(scanner.peek()? != self.close)
    }
}

impl<'de> SeqAccess<'de> for Items<'_, '_> {
    type Error = Failure;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Scanned<Option<S::Value>> {
        self.has_next()?.then(|| seed.deserialize(&mut *self.parser)).transpose()
    }
}

impl<'de> MapAccess<'de> for Items<'_, '_> {
    type Error = Failure;

    #[inline(always)]
    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Scanned<Option<S::Value>> {
        if !self.has_next()? {
            return Ok(None);
        }
        match self.parser.scanner.peek()? {
            b'"' => seed.deserialize(&mut *self.parser).map(Some),
            _ => Err(Failure::invalid("key must be a string")),
        }
    }

    #[inline]
    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Scanned<S::Value> {
        self.parser.scanner.expect(b':')?;
        seed.deserialize(&mut *self.parser)
    }
}
