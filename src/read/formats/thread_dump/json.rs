//! What `jcmd PID Thread.dump_to_file -format=json` writes. Any number of dumps may follow each other.

use serde::Deserialize;

use super::threads::{State, Thread, Threads, name_or_virtual};
use crate::error::{Error, ErrorKind, Result};
use crate::model::check_depth;
use crate::read::ReadOptions;
use crate::read::build::Builder;
use crate::read::input::json::{self, Collector, Parser, Scalar, Scanned, Scanner, Text};
use crate::read::input::skipped::excerpt;
use crate::read::input::source::Source;

pub fn sniff(head: &[u8]) -> bool {
    json::has_any(head, &["threadDump/threadContainers"])
}

pub fn read(source: Source, options: &ReadOptions) -> Result<Builder> {
    let (mut threads, mut parser) = (Threads::new(options), Parser::new(Scanner::new(source)));
    parse(&mut parser, &mut threads)
        .map_err(|failure| parser.scanner.error(failure, "a thread dump"))?;
    threads.finish()
}

fn parse(parser: &mut Parser, threads: &mut Threads) -> Scanned<()> {
    let container = |parser: &mut Parser, threads: &mut Threads| {
        member(parser, "threads", |parser| parser.collect(threads))
    };
    while parser.scanner.peek_or_end()?.is_some() {
        member(parser, "threadDump", |parser| {
            member(parser, "threadContainers", |parser| {
                parser.elements(threads, |_, _| Ok(()), container)
            })
        })?;
    }
    Ok(())
}

/// Parses one member of an object, and skips the others.
fn member(
    parser: &mut Parser,
    name: &str,
    mut parse: impl FnMut(&mut Parser) -> Scanned<()>,
) -> Scanned<()> {
    parser.members(
        |parser, key| if key == name { parse(parser) } else { parser.scanner.skip_value() },
    )
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "a thread")]
pub struct Listed {
    tid: Scalar,
    name: Option<Text>,
    state: Option<Text>,
    r#virtual: bool,
    stack: Vec<Text>,
}

impl Collector for Threads {
    type Element = Listed;

    fn add(&mut self, listed: Listed) -> Result<()> {
        check_depth(listed.stack.len())?;
        let frames = listed.stack.iter().map(|Text(text)| {
            self.java_frame(text.as_bytes()).ok_or_else(|| {
                Error::new(
                    ErrorKind::Malformed,
                    format!("{} is no frame", excerpt(text.as_bytes())),
                )
            })
        });
        let (frames, name) = (frames.collect::<Result<_>>()?, Text::or_empty(&listed.name));
        Self::add(
            self,
            Thread {
                name: name_or_virtual(name),
                tid: listed.tid.whole().filter(|_| !listed.r#virtual && !name.is_empty()),
                state: listed.state.map_or(Some(State::Unstated), |state| State::of(&state.0)),
                is_listed_apart: true,
                frames,
                carrier: Vec::new(),
            },
        );
        self.builder.tables.check_size()
    }
}
