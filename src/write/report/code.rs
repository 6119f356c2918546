//! The source text and the machine code that a report shows.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Serialize;

use crate::codec::packed::Packed;
use crate::error::{Setting, Warning, phrase};
use crate::model::Listing;
use crate::names::{module, printable};
use crate::summary::Sources;
use crate::transform::Arranged;
use crate::tree::CallTree;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Code {
    files: Vec<File>,
    /// The instructions of every listing, one after another.
    instructions: Vec<Instruction>,
    /// The index of each listing's first instruction.
    listings: Vec<usize>,
    /// For each frame: its file + 1, its line, and its instruction + 1.
    frames: Packed,
    has_source_folders: bool,
}

#[derive(Serialize)]
struct File {
    path: String,
    lines: Vec<(u32, String)>,
}

/// Its address and text, then its file's index or else name, and its line.
#[derive(Serialize)]
struct Instruction(String, String, Option<Place>, u32);

#[derive(Serialize)]
#[serde(untagged)]
enum Place {
    File(usize),
    Name(String),
}

impl Code {
    pub fn find(profile: &Arranged, tree: &CallTree, folders: &[PathBuf]) -> Self {
        let listings = sampled_listings(&profile.listings, tree);
        let all = || listings.values().flat_map(|listing| &listing.instructions);
        let sources = Sources::find(
            folders,
            tree,
            all().filter_map(|instruction| instruction.source.as_ref()),
        );
        let mut firsts = BTreeMap::new();
        listings.iter().fold(0, |first, (&key, listing)| {
            firsts.insert(key, first);
            first + listing.instructions.len()
        });

        let mut frames = Packed::default();
        for (frame, file) in tree.frames.iter().zip(&sources.of_frame) {
            let instruction = frame.module.as_deref().zip(frame.address).and_then(|place| {
                let (key, listing) = containing(&listings, place)?;
                Some(
                    firsts[&key]
                        + listing.instructions.partition_point(|known| known.address <= place.1),
                )
            });
            [file.map_or(0, |file| file + 1), frame.line as usize, instruction.unwrap_or(0)]
                .into_iter()
                .for_each(|number| frames.push(number));
        }
        let instructions = all().map(|instruction| {
            let place =
                instruction.source.as_ref().map(|(path, _)| match sources.of_path.get(path) {
                    Some(&file) => Place::File(file),
                    None => Place::Name(printable(module::file_name(path)).into_owned()),
                });
            let line = instruction.source.as_ref().map_or(0, |(_, line)| *line);
            Instruction(
                format!("{:x}", instruction.address),
                printable(&instruction.text).into_owned(),
                place,
                line,
            )
        });
        Self {
            instructions: instructions.collect(),
            listings: firsts.into_values().collect(),
            files: sources
                .files
                .into_iter()
                .map(|file| File { path: file.path, lines: file.lines.into_iter().collect() })
                .collect(),
            frames,
            has_source_folders: !folders.is_empty(),
        }
    }

    /// Says so if source text was asked for, and is not to be had.
    pub fn warning(&self, tree: &CallTree) -> Option<Warning> {
        (self.has_source_folders && self.files.is_empty()).then(|| no_source(tree))
    }
}

type Listings<'a> = BTreeMap<(&'a str, u64), &'a Listing>;

/// The listings that some frame is in, by module and first address.
fn sampled_listings<'a>(all: &'a [Listing], tree: &CallTree) -> Listings<'a> {
    let keyed = all.iter().filter_map(|listing| {
        Some(((&*listing.module, listing.instructions.first()?.address), listing))
    });
    let all = Listings::from_iter(keyed);
    let places = tree.frames.iter().filter_map(|frame| frame.module.as_deref().zip(frame.address));
    places.filter_map(|place| containing(&all, place)).collect()
}

fn containing<'a>(
    listings: &Listings<'a>,
    (module, address): (&str, u64),
) -> Option<((&'a str, u64), &'a Listing)> {
    let (_, &listing) = listings.range((module, 0)..=(module, address)).next_back()?;
    (address < listing.end).then(|| ((&*listing.module, listing.instructions[0].address), listing))
}

fn no_source(tree: &CallTree) -> Warning {
    match tree.frames.iter().any(|frame| frame.line > 0) {
        true => Warning::advice(phrase![
            "no source file of the recording is under ",
            Setting::SourceFolders
        ]),
        false => Warning::advice(phrase![
            "the input has no source lines, so ",
            Setting::SourceFolders,
            " has nothing to show"
        ])
        .with_hint(
            "build with debug information, and pass perf.data itself or `perf script -F +srcline`",
        ),
    }
}
