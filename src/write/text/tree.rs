//! The call tree as lines of text, with as many of its heaviest branches as fit on a screen.

use std::cmp::Reverse;
use std::io::{self, Write};

use super::Screen;
use super::columns::{self, Column};
use crate::color::Shade;
use crate::label::own_code::definer_of;
use crate::label::values::Precision;
use crate::label::{LabeledTree, fitting};
use crate::model::{Sides, Weight};
use crate::tree::{CallTree, Group, Shape};

const USUAL_LINES: usize = 40;
/// A callee goes on its caller's line if it has this share of that line's first function.
const CHAIN_SHARE: f64 = 0.98;
/// The calls that are left out get a line for their sum if that is this share of the total.
const LEAST_REST: f64 = 0.01;
/// Calls lighter than that only fill a screen until at most this share is left out.
const NEGLIGIBLE_SHARE: f64 = 0.1;
const BAR_COLUMNS: usize = 10;
/// Where nothing else limits them, the columns for a chain with its guide, and without.
const MOST_ROOM: usize = 120;
const LONGEST_CHAIN: usize = 80;
/// The columns for each name of a chain that is too long.
const SHORT_NAME: usize = 28;

/// The total of a line is that of its first node.
#[derive(Default)]
struct Line {
    /// Nodes that each call the next. The sum of the calls that are left out has none.
    chain: Vec<usize>,
    weight: Weight,
    /// Before and after, in a comparison.
    sides: Sides,
    /// The strokes that lead to it.
    guide: String,
}

/// `top` is the most lines that it may have.
pub fn write(
    labeled: &LabeledTree,
    top: Option<usize>,
    screen: Screen,
    out: &mut dyn Write,
) -> io::Result<()> {
    let tree = &labeled.tree;
    // The end of a line is never cut, so the user's heaviest functions end theirs.
    let is_heavy = |frame| {
        labeled.is_folded
            && definer_of(tree, frame).is_some_and(|it| labeled.heaviest_own.contains(&it))
    };
    let is_heavy = Vec::from_iter(tree.frames.iter().map(is_heavy));
    let ends_line = &Vec::from_iter(tree.nodes.iter().map(|node| is_heavy[node.frame as usize]));
    let lines = match top {
        Some(most) => choose(tree, ends_line, most, 0),
        None => {
            let most = screen.free_rows().unwrap_or(USUAL_LINES);
            choose(tree, ends_line, most, least_of_interest(&labeled.tree))
        }
    };
    let mut table = figures(labeled, &lines);
    let room = columns::make_room(&mut table, LONGEST_CHAIN, screen).min(MOST_ROOM);
    let heading = if labeled.reversed { "Functions, then their callers" } else { "Calls" };
    let calls = lines.iter().map(|line| describe(labeled, line, room));
    table.push(Column::texts(if room < heading.len() { "" } else { heading }, 0, calls.collect()));

    screen.write_paragraph(&format!("{}: {}", labeled.title, labeled.notes.join(" · ")), out)?;
    if !labeled.verdict.is_empty() {
        screen.write_paragraph(&labeled.verdict, out)?;
    }
    writeln!(out)?;
    columns::write(&table, screen, out)
}

/// Falling weights, from more than the total to 1.
fn steps(tree: &CallTree) -> Vec<Weight> {
    let weights = std::iter::successors(Some(tree.total() as f64 * 1.01), |it| Some(it * 0.97));
    weights.take(600).map(|weight| weight.ceil() as Weight).collect()
}

/// The weight below which calls are light, and negligible even together.
fn least_of_interest(tree: &CallTree) -> Weight {
    let (steps, total) = (steps(tree), tree.total() as f64);
    let left_out = |least: Weight| {
        let light = (0..tree.nodes.len()).filter(|&node| tree.nodes[node].width < least);
        light.map(|node| tree.own_weight(node)).sum::<Weight>() as f64
    };
    let hides_much = |&least: &Weight| {
        least as f64 > (LEAST_REST * total).ceil() || left_out(least) > NEGLIGIBLE_SHARE * total
    };
    steps.get(steps.partition_point(hides_much)).copied().unwrap_or(0)
}

/// The lines down to the least weight at which they still fit, but not below `floor`.
fn choose(tree: &CallTree, ends_line: &[bool], most: usize, floor: Weight) -> Vec<Line> {
    let weights = Vec::from_iter(steps(tree).into_iter().map(|weight| weight.max(floor)));
    let width = |node: usize| tree.nodes[node].width;
    let fits =
        |&least: &Weight| lines(tree, ends_line, &|node| width(node) >= least, most).is_some();
    let too_many = weights.partition_point(fits).clamp(1, weights.len() - 1);
    // Many calls may weigh about the same, and then the first of them get what room is left.
    let (sure, doubtful) = (weights[too_many - 1], weights[too_many]);
    let is_doubtful = |&node: &usize| (doubtful..sure).contains(&width(node));
    let ends = Vec::from_iter((0..tree.nodes.len()).filter(is_doubtful));
    let up_to = |end: usize| {
        lines(
            tree,
            ends_line,
            &|node| width(node) >= if node <= end { doubtful } else { sure },
            most,
        )
    };
    let fitting = &ends[..ends.partition_point(|&end| up_to(end).is_some())];
    up_to(fitting.last().copied().unwrap_or(0)).unwrap_or_default()
}

/// Those of the calls that are shown, unless they are more than `most`.
fn lines(
    tree: &CallTree,
    ends_line: &[bool],
    is_shown: &dyn Fn(usize) -> bool,
    most: usize,
) -> Option<Vec<Line>> {
    let (mut lines, mut pending) = (Vec::new(), callees(tree, ends_line, &[0], is_shown));
    pending.reverse();
    while let Some(line) = pending.pop() {
        let indent = line.guide.replace('├', "│").replace('└', " ");
        let callees = callees(tree, ends_line, &line.chain, is_shown).into_iter().rev();
        pending.extend(callees.enumerate().map(|(from_last, callee)| Line {
            guide: indent.clone() + if from_last == 0 { "└ " } else { "├ " },
            ..callee
        }));
        lines.push(line);
        if lines.len() + pending.len() > most {
            return None;
        }
    }
    Some(lines)
}

/// What the end of a chain calls, heaviest first, and then the sum of all else that the chain calls.
fn callees(
    tree: &CallTree,
    ends_line: &[bool],
    chain: &[usize],
    is_shown: &dyn Fn(usize) -> bool,
) -> Vec<Line> {
    let width = |node: usize| tree.nodes[node].width;
    let sides = |node: usize| match &tree.shape {
        Shape::Comparison { totals, .. } => totals[node],
        _ => Sides::default(),
    };
    let (mut lines, mut rest) = (Vec::new(), Line::default());
    for (step, &caller) in chain.iter().enumerate() {
        let next = chain.get(step + 1).copied();
        for first in tree.children(caller).filter(|&child| Some(child) != next) {
            if next.is_some() || !is_shown(first) {
                rest.weight += width(first);
                rest.sides += sides(first);
                continue;
            }
            let joins = |&node: &usize| width(node) as f64 >= CHAIN_SHARE * width(first) as f64;
            // A chain ends where two callees have lines of their own.
            let is_straight =
                |&node: &usize| tree.children(node).filter(|&it| is_shown(it)).nth(1).is_none();
            let chain = std::iter::successors(Some(first), |node| {
                tree.children(*node).find(joins).filter(|_| is_straight(node) && !ends_line[*node])
            });
            let (weight, sides) = (width(first), sides(first));
            lines.push(Line { chain: chain.collect(), weight, sides, guide: String::new() });
        }
    }
    lines.sort_by_key(|line| Reverse(line.weight));
    let is_notable = rest.weight as f64 >= LEAST_REST * tree.total() as f64;
    if is_notable && (chain == [0] || !lines.is_empty()) {
        lines.push(rest);
    }
    lines
}

fn figures(labeled: &LabeledTree, lines: &[Line]) -> Vec<Column> {
    let (tree, amount) = (&labeled.tree, |weight| labeled.measure.format_bare(weight));
    let cells = |cell: &dyn Fn(&Line) -> String| lines.iter().map(cell).collect();
    let share = |weight| Precision::of(labeled.samples).aligned_percent(weight, tree.total());
    let own =
        |line: &Line| match line.chain.iter().map(|&node| labeled.self_weights[node].after).sum() {
            own if own == 0 || labeled.reversed => String::new(),
            own => share(own),
        };
    let mut table = match labeled.change_scale {
        Some(change_scale) => vec![
            Column::numbers(
                "Before",
                3,
                cells(&|line| amount(change_scale.scaled(line.sides).before)),
            ),
            Column::numbers(
                "After",
                2,
                cells(&|line| amount(change_scale.scaled(line.sides).after)),
            ),
            Column::numbers(
                if change_scale.is_tested { "Change" } else { "Untested" },
                4,
                cells(&|line| {
                    let is_noise = change_scale.is_noise(line.sides);
                    if is_noise { "noise".to_owned() } else { change_scale.describe(line.sides) }
                }),
            ),
        ],
        None => vec![
            Column::numbers("Total", 3, cells(&|line| amount(line.weight))),
            Column::numbers("%", 4, cells(&|line| share(line.weight))),
            Column::numbers("Self", 2, cells(&own)),
        ],
    };
    let shade = |line: &Line| line.chain.first().map_or(Shade::MARKER, |&node| labeled.shade(node));
    table.push(Column {
        colors: lines.iter().map(|line| shade(line).fill(labeled.style.mode())).collect(),
        ..Column::texts("", 1, cells(&|line| bar(line.weight as f64 / tree.total() as f64)))
    });
    table
}

fn bar(share: f64) -> String {
    const PARTS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    let eighths = ((share * (8 * BAR_COLUMNS) as f64).round() as usize).max(1);
    "█".repeat(eighths / 8) + PARTS[eighths % 8]
}

/// Its guide and its chain.
fn describe(labeled: &LabeledTree, line: &Line, room: usize) -> String {
    // Two columns are a level. Those that there is no room for are counted instead.
    let (levels, most) = (line.guide.chars().count() / 2, room / 6);
    let guide = match levels.checked_sub(most) {
        Some(more @ 3..) => {
            format!("{}+{more} ", String::from_iter(line.guide.chars().take(2 * most)))
        }
        _ => line.guide.clone(),
    };
    let room = room.saturating_sub(fitting::columns(&guide));
    let text = match line.chain[..] {
        [] => "(lighter calls)".to_owned(),
        [only] => name(labeled, only, room),
        _ => describe_chain(labeled, &line.chain, room.min(LONGEST_CHAIN)),
    };
    guide + &fitting::cut(&text, room)
}

/// The first function tells a line from its siblings, and the last calls what follows, so the middle goes.
fn describe_chain(labeled: &LabeledTree, chain: &[usize], room: usize) -> String {
    let arrow = if labeled.reversed { " < " } else { " > " };
    let joined = |nodes: &[Option<usize>], each| {
        let names =
            nodes.iter().map(|node| node.map_or("…".into(), |node| name(labeled, node, each)));
        Vec::from_iter(names).join(arrow)
    };
    let keeping = |count: usize| {
        // Of callers, the nearest say the most.
        let at_end = if labeled.reversed { 1 } else { count.div_ceil(2) };
        let (first, last) = (&chain[..count - at_end], &chain[chain.len() - at_end..]);
        let gap = (count < chain.len()).then_some(None);
        Vec::from_iter(
            first.iter().copied().map(Some).chain(gap).chain(last.iter().copied().map(Some)),
        )
    };
    let whole = (chain.len() < room).then(|| joined(&keeping(chain.len()), room));
    let shortened = (2..=chain.len().min(room / arrow.len()))
        .rev()
        .map(|count| joined(&keeping(count), SHORT_NAME));
    let ends = (fitting::MIN_CUT_COLUMNS..SHORT_NAME).rev().map(|each| joined(&keeping(2), each));
    let mut texts = whole.into_iter().chain(shortened).chain(ends);
    texts
        .find(|text| fitting::columns(text) <= room)
        .unwrap_or_else(|| name(labeled, chain[0], room))
}

fn name(labeled: &LabeledTree, node: usize, room: usize) -> String {
    if let Some(group) = labeled.groups.get(&node) {
        let label = fitting::cut(&group.labels()[0], room.saturating_sub(2));
        return if matches!(group, Group::Strip { .. }) { format!("({label})") } else { label };
    }
    let (tree, frame) = (&labeled.tree, labeled.tree.frame_at(node));
    let (name, shortening) = (tree.full_name_of(frame), tree.shortening_of(frame));
    fitting::fit(&name, &shortening, &labeled.common_starts, room).unwrap_or_default()
}
