//! As much of Python's `marshal` format as a profile uses. `Python/marshal.c` defines it.

use std::rc::Rc;

use crate::codec::cursor::Cursor;

/// The bit of a type that lets later values refer to this one.
pub const REFERRED_TO: u8 = 0x80;

/// A profile nests four deep.
const MAX_DEPTH: usize = 8;

#[derive(Clone)]
pub enum Value<'a> {
    /// What ends a dictionary, and what holds the place of a value that is not whole yet.
    Null,
    Number(f64),
    Text(&'a [u8]),
    Tuple(Rc<[Value<'a>]>),
    /// Keys and values by turns.
    Dictionary(Rc<[Value<'a>]>),
}

pub struct Decoder<'a> {
    pub rest: Cursor<'a>,
    referred_to: Vec<Value<'a>>,
    /// Python 2 only refers to strings, and counts them apart.
    interned: Vec<Value<'a>>,
}

impl<'a> Decoder<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { rest: Cursor(bytes), referred_to: Vec::new(), interned: Vec::new() }
    }

    pub fn value(&mut self, depth: usize) -> Option<Value<'a>> {
        let code = self.rest.u8().filter(|_| depth < MAX_DEPTH)?;
        let place = (code & REFERRED_TO != 0).then_some(self.referred_to.len());
        self.referred_to.extend(place.map(|_| Value::Null));
        let rest = &mut self.rest;
        let value = match code & !REFERRED_TO {
            b'0' => Value::Null,
            b'T' => Value::Number(1.0),
            b'i' => Value::Number(i32::from_le_bytes(rest.array()?).into()),
            b'I' => Value::Number(rest.u64()?.cast_signed() as f64),
            b'l' => {
                let digits = (0..rest.u32()?)
                    .map(|place| Some(f64::from(rest.u16()?) * (15.0 * f64::from(place)).exp2()));
                Value::Number(digits.sum::<Option<_>>()?)
            }
            b'g' => Value::Number(f64::from_le_bytes(rest.array()?)),
            b'z' | b'Z' => Value::Text(rest.counted(1)?),
            b'a' | b'A' | b'u' | b's' => Value::Text(rest.counted(4)?),
            b't' => {
                self.interned.push(Value::Text(rest.counted(4)?));
                self.interned.last()?.clone()
            }
            b'r' => self.referred_to.get(rest.u32()? as usize)?.clone(),
            b'R' => self.interned.get(rest.u32()? as usize)?.clone(),
            code @ (b')' | b'(') => {
                let length =
                    rest.uint(if code == b')' { 1 } else { 4 }).filter(|&length| length <= 5)?;
                Value::Tuple((0..length).map(|_| self.value(depth + 1)).collect::<Option<_>>()?)
            }
            b'{' => {
                let items = std::iter::repeat_with(|| self.value(depth + 1));
                Value::Dictionary(
                    items
                        .take_while(|item| !matches!(item, Some(Value::Null)))
                        .collect::<Option<_>>()?,
                )
            }
            _ => return None,
        };
        place.into_iter().for_each(|place| self.referred_to[place] = value.clone());
        Some(value)
    }
}
