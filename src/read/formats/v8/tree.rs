//! The nodes of a V8 call tree, listed or nested.

use std::fmt;

use ahash::AHashMap;
use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use crate::error::rough_share;
use crate::error::{Error, ErrorKind, Result, Warning};
use crate::model::{Frame, FrameKind, StackId, Tables};
use crate::read::build::Builder;
use crate::read::build::parents;
use crate::read::build::site::Site;
use crate::read::input::json::{self, Members, Object, Scalar, Text};
use crate::read::input::memo::Memo;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct CallFrame {
    function_name: Option<Text>,
    url: Option<Text>,
    /// Where the function starts, counted from 0.
    line_number: Scalar,
    column_number: Scalar,
}

impl CallFrame {
    fn frame(&self, tables: &mut Tables) -> Option<Frame> {
        let (name, kind) = match Text::or_empty(&self.function_name) {
            "(root)" => return None,
            "" => ("(anonymous)", FrameKind::Script),
            name @ "(idle)" => (name, FrameKind::Marker),
            name @ ("(program)" | "(garbage collector)") => (name, FrameKind::Cpp),
            name => (name, FrameKind::Script),
        };
        let file = Text::or_empty(&self.url);
        let [line, column] = [&self.line_number, &self.column_number].map(|number| {
            let number = number.whole().and_then(|number| u32::try_from(number).ok());
            number.map_or(0, |number| number.saturating_add(1))
        });
        Some(
            Site { module: file, file, line, start: Some((line, column)) }
                .frame(tables, name, kind),
        )
    }
}

/// A listed node. It names its parent, or its children, or both.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Node {
    id: i64,
    call_frame: CallFrame,
    parent: Option<i64>,
    children: Option<Vec<i64>>,
    hit_count: Option<u64>,
}

/// The index of each node, by its id. V8 counts those up from 1.
#[derive(Default)]
struct Indices {
    small: Vec<Option<u32>>,
    large: AHashMap<i64, u32>,
}

impl Indices {
    /// Returns whether the id is new.
    fn insert(&mut self, id: i64, index: u32) -> bool {
        // A trace has any number of trees, and each has to stay in proportion to its text.
        let is_small = (0..(64 * i64::from(index)).min(1 << 24)).contains(&id);
        let is_new = self.get(id).is_none();
        if is_small {
            self.small.resize(self.small.len().max(id as usize + 1), None);
            self.small[id as usize] = Some(index);
        } else {
            self.large.insert(id, index);
        }
        is_new
    }

    #[inline]
    fn get(&self, id: i64) -> Option<u32> {
        let small = usize::try_from(id).ok().and_then(|id| *self.small.get(id)?);
        small.or_else(|| self.large.get(&id).copied())
    }
}

#[derive(Default)]
pub struct Tree {
    nodes: Vec<parents::Node>,
    /// Each node's hits, or its bytes in a heap profile.
    pub amounts: Vec<u64>,
    pub is_heap: bool,
    indices: Indices,
    /// The ids of a parent and its child.
    links: Vec<(i64, i64)>,
    frames: Memo<Option<Frame>>,
    /// Room for the name and the place of a frame.
    key: Vec<u8>,
    repeated: Option<i64>,
    /// How many references lead to no node, and the first id.
    dangling: Option<(u64, i64)>,
}

impl Tree {
    pub fn add(&mut self, tables: &mut Tables, node: Node) {
        self.links.extend(node.parent.map(|parent| (parent, node.id)));
        self.links.extend(node.children.iter().flatten().map(|&child| (node.id, child)));
        if !self.indices.insert(node.id, self.nodes.len() as u32) {
            self.repeated = Some(node.id);
        }
        let CallFrame { function_name, url, line_number, column_number } = &node.call_frame;
        let place = [line_number, column_number].map(|it| it.whole().unwrap_or(-1).to_le_bytes());
        Text::or_empty(function_name).as_bytes().clone_into(&mut self.key);
        self.key.extend(place.as_flattened());
        let frame = self
            .frames
            .get([&self.key, Text::or_empty(url).as_bytes()], || node.call_frame.frame(tables));
        self.nodes.push(parents::Node { parent: None, frame });
        self.amounts.push(node.hit_count.unwrap_or(0));
    }

    /// Parses the root of a nested tree.
    pub fn nested<'a>(&'a mut self, builder: &'a mut Builder) -> Nested<'a> {
        Nested { tree: self, builder, parent: None, depth: 0 }
    }

    /// A trace that has lost a chunk lacks some nodes, and the rest of it is still of use.
    #[inline]
    pub fn index(&mut self, id: i64) -> Option<usize> {
        let index = self.indices.get(id).map(|index| index as usize);
        if index.is_none() {
            self.dangling.get_or_insert((0, id)).0 += 1;
        }
        index
    }

    pub fn warning(&self, samples: usize) -> Option<Warning> {
        let (count, id) = self.dangling?;
        let share = rough_share(count as f64, (self.nodes.len() + samples) as f64);
        Some(Warning::lost(format!(
            "references to nodes that it never defines: {count}, the first to node {id} ({share} of all)"
        )))
    }

    /// The stack of each node, by its index, and last that of any node that is not defined.
    pub fn stacks(&mut self, tables: &mut Tables) -> Result<Vec<StackId>> {
        let malformed = |message| Err(Error::new(ErrorKind::Malformed, message));
        if let Some(id) = self.repeated {
            return malformed(format!("two nodes have the id {id}"));
        }
        let unknown = self.nodes.len();
        let frame = Some(tables.function("[unknown]", FrameKind::Unknown).into());
        self.nodes.push(parents::Node { parent: None, frame });
        for (parent, id) in std::mem::take(&mut self.links) {
            let Some(child) = self.index(id) else { continue };
            let parent = self.index(parent).unwrap_or(unknown) as u32;
            if self.nodes[child].parent.replace(parent).is_some_and(|other| other != parent) {
                return malformed(format!("node {id} has two callers, so the nodes are no tree"));
            }
        }
        parents::resolve(&mut tables.stacks, &self.nodes)
    }
}

/// Parses a nested node.
pub struct Nested<'a> {
    tree: &'a mut Tree,
    builder: &'a mut Builder,
    parent: Option<u32>,
    depth: usize,
}

impl Nested<'_> {
    fn at(&mut self, parent: Option<u32>, depth: usize) -> Nested<'_> {
        Nested { tree: self.tree, builder: self.builder, parent, depth }
    }
}

impl<'de> DeserializeSeed<'de> for Nested<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        json::check_depth(self.depth)?;
        let index = self.tree.nodes.len();
        self.tree.nodes.push(parents::Node { parent: self.parent, frame: None });
        self.tree.amounts.push(0);
        let mut node = Open { nested: self, index, call_frame: CallFrame::default() };
        Object(&mut node).deserialize(parser)?;
        node.nested.tree.nodes[index].frame =
            node.call_frame.frame(&mut node.nested.builder.tables);
        Ok(())
    }
}

struct Children<'a>(Nested<'a>);

impl<'de> DeserializeSeed<'de> for Children<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        parser.deserialize_seq(self)
    }
}

impl<'de> Visitor<'de> for Children<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an array of nodes")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut array: A) -> Result<(), A::Error> {
        let (parent, depth) = (self.0.parent, self.0.depth);
        while array.next_element_seed(self.0.at(parent, depth))?.is_some() {}
        Ok(())
    }
}

/// A nested node whose members are being read.
struct Open<'a> {
    nested: Nested<'a>,
    index: usize,
    call_frame: CallFrame,
}

impl Members for Open<'_> {
    fn member<'de, A: MapAccess<'de>>(&mut self, key: &str, map: &mut A) -> Result<(), A::Error> {
        let (index, depth) = (self.index, self.nested.depth);
        match key {
            "children" => {
                map.next_value_seed(Children(self.nested.at(Some(index as u32), depth + 1)))?;
            }
            "callFrame" => self.call_frame = map.next_value()?,
            // An old CPU profile has these in the node itself.
            "functionName" => self.call_frame.function_name = map.next_value()?,
            "url" => self.call_frame.url = map.next_value()?,
            "lineNumber" => self.call_frame.line_number = map.next_value()?,
            "id" => _ = self.nested.tree.indices.insert(map.next_value()?, index as u32),
            "hitCount" | "selfSize" => {
                self.nested.tree.is_heap = key == "selfSize";
                self.nested.tree.amounts[index] = map.next_value()?;
            }
            _ => json::skip(map)?,
        }
        Ok(())
    }
}
