//! Chunks are independent, so each is summed and resolved on whichever thread is free.

use ahash::AHashMap;

use super::body::Body;
use super::chunk::{Chunk, Next};
use super::constants::Reference;
use super::events::{Events, Fate, Site, Sum};

use super::quantity::{ORDER, Quantity};
use super::resolve::{Resolved, Resolver, Whereabouts};
use super::schema::Schema;
use super::settings::Settings;
use super::throttling::Omissions;
use super::values::{Damage, Values};
use crate::error::Result;
use crate::parallel::Worker;
use crate::read::ReadOptions;
use crate::read::input::source::Source;

const METADATA_TYPE: u64 = 0;

/// All that matters of one chunk, with nothing left to look up.
pub struct Digest {
    pub chunk: Chunk,
    pub is_async_profiler: bool,
    pub settings: Settings,
    pub omissions: Omissions,
    /// The names of the types of event that are not known here, by their ids.
    pub other_types: AHashMap<u64, String>,
    /// Those of a metric that is not going to be drawn have no whereabouts.
    pub sums: Vec<(Site, Sum, Option<Whereabouts>)>,
    pub resolved: Resolved,
    pub addresses: AHashMap<u64, Fate>,
    pub first_allocations: AHashMap<Reference, (u64, u64)>,
}

pub struct Chunks<'a> {
    pub source: Source<'a>,
    /// Where the next one starts.
    pub start: u64,
    /// Why there are no more, unless the file has simply ended.
    pub end: Result<Option<&'static str>>,
}

pub struct Digester<'a> {
    options: &'a ReadOptions,
    chunk: Option<Chunk>,
    body: Body,
    /// The types of the last chunk, and the bytes that describe them. Most chunks repeat those.
    schema: Schema,
    metadata: Option<Vec<u8>>,
}

impl<'a> Digester<'a> {
    pub fn new(options: &'a ReadOptions) -> Self {
        Self {
            options,
            chunk: None,
            body: Body::default(),
            schema: Schema::default(),
            metadata: None,
        }
    }

    fn read_schema(&mut self, chunk: &Chunk) -> Result<u64> {
        self.body.record(chunk, chunk.metadata_offset, |type_id, mut cursor| {
            if type_id != METADATA_TYPE {
                return Err(Damage("the metadata is not where the header says"));
            }
            // Its start, its duration and its id.
            cursor.skip_numbers(3)?;
            if self.metadata.as_deref() != Some(cursor.0) {
                (self.schema, self.metadata) = (Schema::parse(cursor)?, Some(cursor.0.to_vec()));
            }
            Ok(())
        })
    }
}

impl Worker<Chunks<'_>> for Digester<'_> {
    type Outcome = Result<Digest>;

    fn fetch(&mut self, chunks: &mut Chunks) -> bool {
        match self.body.next_chunk(&mut chunks.source, chunks.start) {
            Ok(Next::Chunk(chunk)) => {
                chunks.start += chunk.size;
                self.chunk = Some(chunk);
            }
            Ok(Next::End) => {}
            Ok(Next::Unfinished(reason)) => chunks.end = Ok(Some(reason)),
            Err(error) => chunks.end = Err(error),
        }
        self.chunk.is_some()
    }

    fn work(&mut self) -> Result<Digest> {
        let chunk = self.chunk.take().expect("one has been fetched");
        self.read_schema(&chunk)?;
        let mut events = Events::new(&self.schema, self.options.clock().is_needed());
        self.body.for_each_record(&chunk, |type_id, cursor| events.add_record(type_id, cursor))?;

        let drawn = drawn_metrics(self.options, &events);
        let mut resolver = Resolver::new(&events.constants);
        let sums = Vec::from_iter(events.sums.iter().map(|(site, &sum)| {
            let is_drawn =
                |drawn: &[_]| site.quantity.metrics().iter().any(|it| drawn.contains(it));
            (*site, sum, drawn.is_none_or(is_drawn).then(|| resolver.resolve(site)))
        }));
        let other_types = events.sums.keys().filter_map(|site| match site.quantity {
            Quantity::Other(id) => {
                Some((id, self.schema.types[self.schema.index_of(id).ok()?].name.clone()))
            }
            _ => None,
        });
        Ok(Digest {
            chunk,
            other_types: other_types.collect(),
            omissions: events.omissions,
            is_async_profiler: self.schema.is_async_profiler(),
            sums,
            resolved: resolver.resolved,
            settings: events.settings,
            addresses: events.addresses,
            first_allocations: events.first_allocations,
        })
    }
}

/// The only metrics that can be drawn, if one chunk is enough to tell.
fn drawn_metrics(options: &ReadOptions, events: &Events) -> Option<&'static [&'static str]> {
    match &options.metric {
        _ if options.needs_all_metrics() || !options.states.is_empty() => None,
        Some(name) if name == "wall" && events.omissions.wall_period().is_some() => None,
        // Such samples come before all others.
        None => events
            .sums
            .keys()
            .any(|site| site.quantity == Quantity::Execution)
            .then_some(Quantity::Execution.metrics()),
        Some(name) => ORDER.iter().find(|known| *known == name).map(std::slice::from_ref),
    }
}
