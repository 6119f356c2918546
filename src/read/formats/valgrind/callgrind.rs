//! The format of Valgrind's callgrind and cachegrind, which Xdebug and others write too. Valgrind's
//! manual has its grammar.

use ahash::{AHashMap, RandomState};
use indexmap::IndexMap;

use crate::error::{Error, ErrorKind, Result, Warning};
use crate::limits::MAX_FUNCTIONS;
use crate::model::{TextId, Unit, too_many};
use crate::names;
use crate::read::ReadOptions;
use crate::read::build::Builder;
use crate::read::build::call_graph::CallGraph;
use crate::read::build::site::Site;
use crate::read::input::lines::visit_all_lines;
use crate::read::input::skipped::Skipped;
use crate::read::input::source::Source;
use crate::read::input::text::{decoded, lines};

/// With all its simulations, callgrind has about twenty.
const MAX_EVENTS: usize = 64;

pub fn sniff(head: &[u8]) -> bool {
    let has = |start: &[u8]| lines(head).any(|line| line.starts_with(start));
    has(b"events: ") && has(b"fn=")
}

pub fn read(source: Source, options: &ReadOptions) -> Result<Builder> {
    let mut parser = Parser { builder: options.builder(), positions: 1, ..Parser::default() };
    visit_all_lines(source, |number, line| {
        parser.parse(number, &decoded(line))?;
        parser.builder.tables.check_size()
    })?;
    parser.finish(options.raw_names)
}

/// Each of these numbers its names apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Space {
    Object,
    File,
    Function,
}

/// Static functions can share an object and a name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    object: Option<TextId>,
    file: Option<TextId>,
    name: TextId,
}

#[derive(Default)]
struct Parser {
    builder: Builder,
    names: AHashMap<(Space, u64), TextId>,
    /// Whether each has costs of its own, and is not only named as a callee.
    functions: IndexMap<Key, bool, RandomState>,
    graphs: IndexMap<String, CallGraph, RandomState>,
    /// How many columns say where a cost is, and the graph of each of the others.
    positions: usize,
    columns: Vec<usize>,
    object: Option<TextId>,
    file: Option<TextId>,
    function: Option<usize>,
    /// That of the code at hand, which differs where it was inlined.
    inlined_file: Option<TextId>,
    callee_object: Option<TextId>,
    callee_file: Option<TextId>,
    has_calls: bool,
    is_from_valgrind: bool,
    callee: Option<usize>,
    /// Whether the next costs are those of a call.
    is_calling: bool,
    /// Callgrind ends each part with its totals.
    awaits_totals: bool,
    skipped: Skipped,
}

impl Parser {
    fn parse(&mut self, number: u64, line: &str) -> Result<()> {
        if line.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '+' | '-' | '*')) {
            return self.add_costs(number, line);
        }
        let Some((key, value)) = line.split_once(['=', ':']) else { return Ok(()) };
        match key {
            "creator" => {
                self.is_from_valgrind = value.contains("callgrind-");
                self.awaits_totals = self.is_from_valgrind;
            }
            "totals" => self.awaits_totals = false,
            "positions" => self.positions = value.split_whitespace().count(),
            "events" => self.set_events(value)?,
            "ob" => self.object = Some(self.name(Space::Object, value)?),
            "cob" => self.callee_object = Some(self.name(Space::Object, value)?),
            "fl" => (self.file, self.inlined_file) = (Some(self.name(Space::File, value)?), None),
            "fi" | "fe" => self.inlined_file = Some(self.name(Space::File, value)?),
            "cfi" | "cfl" => self.callee_file = Some(self.name(Space::File, value)?),
            "jfi" => _ = self.name(Space::File, value)?,
            "jfn" => _ = self.name(Space::Function, value)?,
            "fn" => {
                let function = self.function(self.object, self.file, value)?;
                self.functions[function] = true;
                (self.function, self.inlined_file) = (Some(function), None);
            }
            "cfn" => {
                let object = self.callee_object.take().or(self.object);
                let file = self.callee_file.take().or(self.inlined_file).or(self.file);
                self.callee = Some(self.function(object, file, value)?);
            }
            "calls" => (self.is_calling, self.has_calls) = (true, true),
            _ => {}
        }
        Ok(())
    }

    fn set_events(&mut self, names: &str) -> Result<()> {
        self.columns.clear();
        for name in names.split_whitespace() {
            let entry = self.graphs.entry(name.to_owned());
            self.columns.push(entry.index());
            entry.or_default();
            if self.graphs.len() > MAX_EVENTS {
                return Err(Error::new(
                    ErrorKind::TooLarge,
                    format!("it has more than {MAX_EVENTS} events"),
                ));
            }
        }
        Ok(())
    }

    /// `(3) name` gives a name a number, and `(3)` stands for it from then on.
    fn name(&mut self, space: Space, text: &str) -> Result<TextId> {
        let (text, texts) = (text.trim_start(), &mut self.builder.tables.texts);
        let numbered = text.strip_prefix('(').and_then(|rest| rest.split_once(')'));
        match numbered.and_then(|(id, name)| Some((id.parse().ok()?, name.trim_start()))) {
            Some((id, "")) => {
                self.names.get(&(space, id)).copied().ok_or_else(|| Error::dangling("name", id))
            }
            Some((id, name)) => {
                Ok(*self.names.entry((space, id)).insert_entry(texts.intern(name)).get())
            }
            None => Ok(texts.intern(text)),
        }
    }

    fn function(
        &mut self,
        object: Option<TextId>,
        file: Option<TextId>,
        text: &str,
    ) -> Result<usize> {
        let name = self.name(Space::Function, text)?;
        let entry = self.functions.entry(Key { object, file, name });
        let index = entry.index();
        entry.or_default();
        if index < MAX_FUNCTIONS {
            Ok(index)
        } else {
            Err(too_many(MAX_FUNCTIONS, "distinct frames"))
        }
    }

    fn add_costs(&mut self, number: u64, line: &str) -> Result<()> {
        let callee = std::mem::take(&mut self.is_calling).then_some(self.callee);
        let costs = line.split_whitespace().skip(self.positions).map(|word| {
            match word.strip_prefix("0x") {
                Some(hex) => u64::from_str_radix(hex, 16).ok(),
                None => word.parse().ok(),
            }
        });
        let costs = Vec::from_iter(costs);
        let Some(function) = self.function.filter(|_| callee != Some(None)) else {
            self.skipped.malformed(number, line.as_bytes(), "the name of a function first");
            return Ok(());
        };
        if costs.contains(&None) {
            self.skipped.malformed(number, line.as_bytes(), "whole costs of 0 or more");
        }
        for (&graph, cost) in
            self.columns.iter().zip(costs).filter_map(|(graph, cost)| Some((graph, cost?)))
        {
            match callee.flatten() {
                Some(callee) => self.graphs[graph].add_call(function, callee, cost.into())?,
                None => self.graphs[graph].add_self(function, cost.into()),
            }
        }
        Ok(())
    }

    /// For each function, the one that it is a part of: the outermost level of its recursion, or the
    /// one that a call with no file means. Without calls, a file may just be that of inlined code.
    fn wholes(&mut self) -> Vec<usize> {
        let mut by_name = AHashMap::new();
        for (index, (key, _)) in self.functions.iter().enumerate().filter(|(_, (_, it))| **it) {
            by_name.entry((key.object, key.name)).or_insert(index);
        }
        let texts = &mut self.builder.tables.texts;
        let whole = |(index, &key): (usize, &Key)| {
            let plain = without_level(&texts[key.name]).to_owned();
            let name = texts.intern(&plain);
            let exact = self.functions.get_index_of(&Key { name, ..key });
            let exact = exact.filter(|&exact| self.has_calls && self.functions[exact]);
            exact.or(by_name.get(&(key.object, name)).copied()).unwrap_or(index)
        };
        self.functions.keys().enumerate().map(whole).collect()
    }

    fn finish(mut self, raw_names: bool) -> Result<Builder> {
        let wholes = self.wholes();
        let mut builder = self.builder;
        let frames = Vec::from_iter(self.functions.keys().map(|&Key { object, file, name }| {
            let [module, file, name] = [object, file, Some(name)].map(|text| {
                builder
                    .tables
                    .texts
                    .get(text)
                    .filter(|&text| text != "???")
                    .unwrap_or_default()
                    .to_owned()
            });
            // With --separate-callers, the callers follow the name in the same way as a level.
            let name = if self.is_from_valgrind { names::before(&name, "'") } else { &name };
            let name = match without_level(name) {
                name if name.is_empty() || name.starts_with("0x") && !raw_names => {
                    names::module::placeholder(Some(&*module).filter(|it| !it.is_empty()), None)
                        .into()
                }
                name => names::tidy_unless(raw_names, name),
            };
            let kind = match &*module {
                "" => names::kind_from_source(&file, &name),
                module => names::kind_from_module(module, &name),
            };
            Site { module: &module, file: &file, ..Site::default() }.frame(
                &mut builder.tables,
                &name,
                kind,
            )
        }));
        if self.awaits_totals {
            builder.warnings.push(Warning::lost("the file lacks its totals, so it is cut short"));
        }
        builder.warnings.extend(self.skipped.into_warning());
        for (event, graph) in self.graphs {
            let (name, unit, step) = measure(&event);
            let metric = builder.tables.metric_id(name, &unit);
            graph.merge_levels(&wholes)?.add_to(&mut builder, metric, &frames)?;
            builder.tables.metrics[metric].scale_by(step.into());
            if builder.needs_only_first_metric && builder.tables.metrics[metric].total() > 0 {
                break;
            }
        }
        Ok(builder)
    }
}

/// The deeper levels of a recursion are a function of their own, such as `walk'2`.
fn without_level(name: &str) -> &str {
    let level = name.rsplit_once('\'').filter(|(_, level)| level.parse::<u32>().is_ok());
    level.map_or(name, |(name, _)| name)
}

/// The metric of an event, its unit, and how many of that a cost is.
fn measure(event: &str) -> (&str, Unit, u64) {
    match event {
        "Ir" => (event, Unit::count("instructions"), 1),
        "Time_(10ns)" => ("time", Unit::Nanoseconds, 10),
        "Memory_(bytes)" => ("memory", Unit::Bytes, 1),
        _ => (event, Unit::count(&format!("{event} events")), 1),
    }
}
