//! What a table opens with: the user's own functions, or in the package view the packages.

use super::Screen;
use super::columns::{self, Column};
use crate::label::fitting;
use crate::label::values::{Measure, sampled_percent};
use crate::model::{Grouping, Weight};
use crate::names::{Shortening, kind_from_name};
use crate::summary::{Shares, TableOptions};
use crate::transform::Arranged;

/// On a terminal and elsewhere.
const USUAL_ROWS: [usize; 2] = [5, 10];

pub fn columns(
    profile: &Arranged,
    measure: &Measure,
    options: TableOptions,
    screen: Screen,
) -> Option<Vec<Column>> {
    let (metric, shares) = (profile.metric(), Shares::of(profile));
    let is_listed = |weight: Weight| weight as f64 >= options.least_share * metric.total() as f64;
    let count = options.top.unwrap_or(USUAL_ROWS[usize::from(screen.size.is_none())]);
    let share = |weight| sampled_percent(weight, metric.total(), metric.samples());
    let figures = |heading, weights: Vec<Weight>| {
        vec![
            Column::numbers(
                heading,
                3,
                weights.iter().map(|&it| measure.format_bare(it)).collect(),
            ),
            Column::numbers("%", 4, weights.into_iter().map(share).collect()),
        ]
    };
    if profile.grouping == Some(Grouping::Package) {
        let named = shares
            .packages
            .iter()
            .filter(|(it, weight)| !it.package.is_empty() && is_listed(*weight));
        let packages = Vec::from_iter(named.take(count));
        let mut table = figures("Self", packages.iter().map(|&&(_, weight)| weight).collect());
        table.push(Column::texts(
            "Origin",
            1,
            packages.iter().map(|(it, _)| it.origin.label().to_owned()).collect(),
        ));
        let names = Vec::from_iter(packages.iter().map(|(it, _)| it.package.to_string()));
        add_names(&mut table, "Package", names, screen);
        return (!packages.is_empty()).then_some(table);
    }
    let functions = Vec::from_iter(
        shares.own_code.functions.iter().filter(|it| is_listed(it.weight.after)).take(count),
    );
    let mut table = figures("Responsible", functions.iter().map(|it| it.weight.after).collect());
    let described = functions.iter().map(|function| match &function.heaviest_call {
        Some((call, weight)) => {
            format!("{}  ({} in {})", function.name, share(*weight), shortened(call))
        }
        None => function.name.clone(),
    });
    add_names(&mut table, "Own code, and its heaviest call", described.collect(), screen);
    (!functions.is_empty()).then_some(table)
}

fn shortened(name: &str) -> String {
    const ROOM: usize = 48;
    let shortening = Shortening::of(name, kind_from_name(name));
    fitting::fit(name, &shortening, &Default::default(), ROOM).unwrap_or_default()
}

fn add_names(table: &mut Vec<Column>, heading: &'static str, names: Vec<String>, screen: Screen) {
    let wanted =
        names.iter().map(|it| fitting::columns(it)).chain([heading.len()]).max().unwrap_or(0);
    let room = columns::make_room(table, wanted, screen);
    let heading = if heading.len() <= room { heading } else { "" };
    table.push(Column::texts(heading, 0, names.iter().map(|it| fitting::cut(it, room)).collect()));
}
