//! The output of Valgrind's massif: snapshots of the heap, of which some have a tree. The root of a
//! tree is the allocator, and the children of each frame are its callers.

use crate::error::{Error, ErrorKind, Result};
use crate::model::{ContextId, Frame, FrameKind, StackId, Tables, Unit};
use crate::read::ReadOptions;
use crate::read::build::Builder;
use crate::read::input::JOINED;
use crate::read::input::lines::for_each_line;
use crate::read::input::skipped::Skipped;
use crate::read::input::source::Source;
use crate::read::input::text::{decoded, lines};

/// Valgrind itself keeps at most 500 callers.
const MAX_CALLERS: usize = 1_000;

pub fn sniff(head: &[u8]) -> bool {
    let has = |start: &[u8]| lines(head).any(|line| line.starts_with(start));
    has(b"time_unit: ") && has(b"mem_heap_B=")
}

/// One line of a tree.
#[derive(Clone)]
struct Node {
    depth: usize,
    bytes: u64,
    text: String,
}

/// Parses `  n1: 9000 0x109163: load (shop.c:3)`.
fn node(line: &str) -> Option<Node> {
    let text = line.trim_start();
    let (bytes, rest) = text.split_once(": ")?.1.split_once(' ')?;
    let depth = Some(line.len() - text.len()).filter(|&depth| depth <= MAX_CALLERS)?;
    Some(Node { depth, bytes: bytes.parse().ok()?, text: rest.to_owned() })
}

pub fn read(source: Source, options: &ReadOptions) -> Result<Builder> {
    let (mut builder, mut skipped) = (options.builder(), Skipped::default());
    let (mut largest, mut last, mut has_header) = (Vec::new(), Vec::<Node>::new(), false);
    let size = |tree: &[Node]| tree.first().map(|root| root.bytes);
    let unterminated = for_each_line(source, |number, bytes| {
        let line = decoded(bytes);
        if line.starts_with("time_unit: ") && std::mem::replace(&mut has_header, true) {
            let error = Error::new(ErrorKind::Malformed, "another profile starts here");
            return Err(error.with_hint(JOINED));
        } else if matches!(line.trim_start().as_bytes(), [b'n', b'0'..=b'9', ..]) {
            match node(&line).filter(|it| it.depth <= last.last().map_or(0, |it| it.depth + 1)) {
                Some(root @ Node { depth: 0, .. }) => {
                    let finished = std::mem::replace(&mut last, vec![root]);
                    if size(&finished) > size(&largest) {
                        largest = finished;
                    }
                }
                Some(node) => last.push(node),
                None => skipped.malformed(number, bytes, "a line such as `n0: 400 0x10: main`"),
            }
        }
        Ok(())
    })?;
    if let Some((number, line)) = unterminated.filter(|(_, line)| line.starts_with(b" ")) {
        match node(&decoded(&line)).filter(|node| node.text.trim_end().ends_with(')')) {
            Some(node) => last.push(node),
            None => skipped.line(number, line.len(), || "the input ends inside this line".into()),
        }
    }
    let peak = if size(&last) > size(&largest) { &last } else { &largest };
    for (name, tree) in [("peak_bytes", peak), ("live_bytes", &last)] {
        add_tree(&mut builder.tables, name, tree, options.raw_names)?;
    }
    builder.tables.metrics.retain(|metric| !metric.is_unused());
    builder.warnings.extend(skipped.into_warning());
    Ok(builder)
}

fn add_tree(tables: &mut Tables, name: &str, tree: &[Node], raw_names: bool) -> Result<()> {
    let metric = tables.metric_id(name, &Unit::Bytes);
    // The frames from the root on, each with the bytes that its callers have not taken yet.
    let mut path = Vec::<(Option<Frame>, u64)>::new();
    for node in tree.iter().map(Some).chain([None]) {
        while path.len() > node.map_or(0, |node| node.depth) {
            if let Some(&(_, bytes @ 1..)) = path.last() {
                let frames = path.iter().rev().filter_map(|&(frame, _)| frame);
                let stack = tables.stacks.extend(StackId::EMPTY, frames);
                tables.metrics[metric].add(stack, ContextId::NONE, bytes.into(), 0);
            }
            path.pop();
        }
        let Some(Node { depth, bytes, text }) = node else { break };
        path.last_mut().into_iter().for_each(|(_, rest)| *rest = rest.saturating_sub(*bytes));
        let frame = (*depth > 0).then(|| match text.starts_with("in ") {
            true => tables.function("[below massif's threshold]", FrameKind::Marker).into(),
            false => super::frame(tables, text.trim_end(), raw_names),
        });
        path.push((frame, *bytes));
        tables.check_size()?;
    }
    Ok(())
}
