//! The types of a chunk. A recording describes its own events, which differ from JDK to JDK.

use ahash::AHashMap;

use super::values::{Damage, Parsed, Text, Values};
use crate::codec::cursor::Cursor;

/// Real files nest four deep. A damaged one can define a type in terms of itself.
const MAX_NESTING: usize = 32;

/// How a value is stored.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Storage {
    /// An integer, or the key of a constant.
    Number,
    Byte,
    Float {
        bytes: u64,
    },
    Text,
    /// So many fields that are all integers, like those of a frame.
    Numbers(u64),
    /// The fields of the type with this index.
    Fields(usize),
}

pub struct Field {
    pub name: String,
    /// The index of its type.
    pub of: usize,
    is_array: bool,
    storage: Storage,
}

impl Field {
    fn is_number(&self) -> bool {
        self.storage == Storage::Number && !self.is_array
    }

    pub fn is_float(&self) -> bool {
        self.storage == Storage::Float { bytes: 4 } && !self.is_array
    }

    pub fn is_text(&self) -> bool {
        self.storage == Storage::Text
    }
}

pub struct Type {
    pub id: u64,
    pub name: String,
    pub fields: Vec<Field>,
    storage: Storage,
}

impl Type {
    fn flat_storage(&self) -> Storage {
        let is_flat = self.fields.iter().all(Field::is_number) && !self.fields.is_empty();
        if is_flat { Storage::Numbers(self.fields.len() as u64) } else { self.storage }
    }

    #[inline]
    pub fn position(&self, field: &str) -> Option<usize> {
        self.fields.iter().position(|known| known.name == field)
    }
}

#[derive(Default)]
pub struct Schema {
    pub types: Vec<Type>,
    /// By id.
    indices: AHashMap<u64, usize>,
}

impl Schema {
    /// Parses the body of a metadata event: a table of strings, then a tree of elements.
    pub fn parse(mut cursor: Cursor) -> Parsed<Self> {
        let strings = (0..cursor.count()?).map(|_| match cursor.text()? {
            Text::Inline(text) => Ok(String::from_utf8_lossy(&text).into_owned()),
            Text::Constant(_) => Err(Damage("the metadata refers to a constant")),
        });
        let strings = strings.collect::<Parsed<Vec<_>>>()?;
        let strings = Vec::from_iter(strings.iter().map(AsRef::as_ref));
        let root = Element::parse(&mut cursor, &strings, 0)?;

        let classes = || root.children("metadata").flat_map(|metadata| metadata.children("class"));
        let mut schema = Self::default();
        for (index, class) in classes().enumerate() {
            let (id, name) = (class.id("id")?, class.name()?);
            schema.indices.insert(id, index);
            schema.types.push(Type {
                id,
                storage: storage_of(&name, index),
                name,
                fields: Vec::new(),
            });
        }
        for (index, class) in classes().enumerate() {
            let fields = class.children("field").map(|field| {
                let of = schema.index_of(field.id("class")?)?;
                let is_key = field.attribute("constantPool").is_some();
                Ok(Field {
                    name: field.name()?,
                    of,
                    is_array: field
                        .attribute("dimension")
                        .is_some_and(|dimension| dimension != "0"),
                    storage: if is_key { Storage::Number } else { schema.types[of].storage },
                })
            });
            schema.types[index].fields = fields.collect::<Parsed<_>>()?;
        }
        let flat = Vec::from_iter(schema.types.iter().map(Type::flat_storage));
        for field in schema.types.iter_mut().flat_map(|of| &mut of.fields) {
            if let Storage::Fields(of) = field.storage {
                field.storage = flat[of];
            }
        }
        Ok(schema)
    }

    pub fn is_async_profiler(&self) -> bool {
        // Datadog's profiler is a fork of it.
        self.types
            .iter()
            .any(|of| of.name.starts_with("profiler.") || of.name == "datadog.ExecutionSample")
    }

    pub fn index_of(&self, id: u64) -> Parsed<usize> {
        self.indices.get(&id).copied().ok_or(Damage("a value has an undefined type"))
    }

    /// Passes over one value of a type.
    #[inline]
    pub fn skip_value(&self, of: &Type, cursor: &mut Cursor) -> Parsed<()> {
        self.skip(of.storage, cursor, 0)
    }

    #[inline]
    pub fn skip_field(&self, field: &Field, cursor: &mut Cursor) -> Parsed<()> {
        self.skip_nested_field(field, cursor, 0)
    }

    /// Reads one value of a type into `numbers`, with the bits of a `float`, and 0 for any other field that is no integer.
    #[inline]
    pub fn read_numbers(
        &self,
        of: &Type,
        cursor: &mut Cursor,
        numbers: &mut Vec<u64>,
    ) -> Parsed<()> {
        numbers.clear();
        for field in &of.fields {
            numbers.push(match field.is_number() {
                true => cursor.number()?,
                false if field.is_float() => {
                    u32::from_be_bytes(cursor.array().ok_or(Damage("a value is cut short"))?).into()
                }
                false => self.skip_field(field, cursor).map(|()| 0)?,
            });
        }
        Ok(())
    }

    #[inline(always)]
    fn skip_nested_field(&self, field: &Field, cursor: &mut Cursor, nesting: usize) -> Parsed<()> {
        let count = if field.is_array { cursor.count()? } else { 1 };
        match field.storage {
            Storage::Number => cursor.skip_numbers(count),
            Storage::Numbers(each) => cursor.skip_numbers(count * each),
            storage => (0..count).try_for_each(|_| self.skip(storage, cursor, nesting)),
        }
    }

    #[inline(always)]
    fn skip(&self, storage: Storage, cursor: &mut Cursor, nesting: usize) -> Parsed<()> {
        match storage {
            Storage::Number => cursor.number().map(drop),
            Storage::Numbers(count) => cursor.skip_numbers(count),
            Storage::Byte => cursor.skip(1),
            Storage::Float { bytes } => cursor.skip(bytes),
            Storage::Text => cursor.text().map(drop),
            Storage::Fields(of) => self.skip_fields(&self.types[of].fields, cursor, nesting + 1),
        }
    }

    fn skip_fields(&self, fields: &[Field], cursor: &mut Cursor, nesting: usize) -> Parsed<()> {
        // Every value has to take a byte, or a count could make reading endless.
        if fields.is_empty() || nesting > MAX_NESTING {
            return Err(Damage("a type has no fields, or contains itself"));
        }
        fields.iter().try_for_each(|field| self.skip_nested_field(field, cursor, nesting))
    }
}

fn storage_of(name: &str, index: usize) -> Storage {
    match name {
        "long" | "int" | "short" | "char" => Storage::Number,
        "byte" | "boolean" => Storage::Byte,
        "float" => Storage::Float { bytes: 4 },
        "double" => Storage::Float { bytes: 8 },
        "java.lang.String" => Storage::Text,
        _ => Storage::Fields(index),
    }
}

/// A node of the metadata, which is shaped like XML.
struct Element<'a> {
    name: &'a str,
    attributes: Vec<(&'a str, &'a str)>,
    children: Vec<Element<'a>>,
}

impl<'a> Element<'a> {
    fn parse(cursor: &mut Cursor, strings: &[&'a str], nesting: usize) -> Parsed<Self> {
        if nesting > MAX_NESTING {
            return Err(Damage("the metadata is nested too deeply"));
        }
        let string = |cursor: &mut Cursor| {
            let string =
                usize::try_from(cursor.number()?).ok().and_then(|index| strings.get(index));
            string.copied().ok_or(Damage("the metadata refers to an undefined string"))
        };
        let name = string(cursor)?;
        let attributes = (0..cursor.count()?)
            .map(|_| Ok((string(cursor)?, string(cursor)?)))
            .collect::<Parsed<_>>()?;
        let children = (0..cursor.count()?).map(|_| Self::parse(cursor, strings, nesting + 1));
        Ok(Self { name, attributes, children: children.collect::<Parsed<_>>()? })
    }

    fn attribute(&self, name: &str) -> Option<&'a str> {
        self.attributes.iter().find(|(key, _)| *key == name).map(|(_, value)| *value)
    }

    /// Any number of elements can share one string, and each gets a copy.
    fn name(&self) -> Parsed<String> {
        const LONGEST: usize = 1_000;
        let name = self.attribute("name").unwrap_or_default();
        (name.len() <= LONGEST).then(|| name.to_owned()).ok_or(Damage("a type has an absurd name"))
    }

    fn id(&self, name: &str) -> Parsed<u64> {
        self.attribute(name).and_then(|id| id.parse().ok()).ok_or(Damage("a type has no id"))
    }

    fn children(&self, name: &'static str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.name == name)
    }
}
