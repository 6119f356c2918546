//! Telling the JSON formats apart by their keys, from a head that may end anywhere.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::Text;

/// Whether `head` starts like an object, or an array of objects.
pub fn is_start(head: &[u8]) -> bool {
    let mut marks = head.iter().filter(|byte| !byte.is_ascii_whitespace());
    matches!((marks.next(), marks.next()), (Some(b'{'), Some(b'"')) | (Some(b'['), Some(b'{')))
}

/// Whether `head` has one of these paths of keys, such as `nodes/id`. Arrays add nothing to a path,
/// and only arrays and objects are expected on the way.
pub fn has_any(head: &[u8], paths: &[&str]) -> bool {
    let mut found = false;
    if is_start(head) {
        let search = Search { paths, found: &mut found };
        // Reaching the end of the head is an error too, and as good an answer as any.
        search.deserialize(&mut serde_json::Deserializer::from_slice(head)).ok();
    }
    found
}

struct Search<'a> {
    paths: &'a [&'a str],
    found: &'a mut bool,
}

impl<'de> DeserializeSeed<'de> for Search<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Search<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object or an array")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut array: A) -> Result<(), A::Error> {
        let Self { paths, found } = self;
        while array.next_element_seed(Search { paths, found })?.is_some() && !*found {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(Text(key)) = map.next_key()? {
            *self.found |= self.paths.contains(&&*key);
            if *self.found {
                break;
            }
            let rest = self.paths.iter().filter_map(|p| p.strip_prefix(&*key)?.strip_prefix('/'));
            match &Vec::from_iter(rest)[..] {
                [] => map.next_value().map(|IgnoredAny| ())?,
                paths => map.next_value_seed(Search { paths, found: self.found })?,
            }
        }
        Ok(())
    }
}
