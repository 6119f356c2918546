//! Playing back the records of a recording.

use ahash::AHashMap;

use super::addresses::{self, Unwinding};
use super::advice;
use super::events::{Event, Sample};
use super::header::Header;
use super::modules::{Address, KERNEL, Modules};
use super::processes::{Mapping, Processes};
use super::recent::{Epoch, RecentStacks};
use super::simpleperf::{self, Role};
use super::stream::{Record, kind};
use super::weights::{self, Placed, Weights};
use crate::binary::{BuildId, Wanted};
use crate::codec::cursor::Cursor;
use crate::model::{Context, ContextId, Frame, StackId};
use crate::names::module;
use crate::read::ReadOptions;
use crate::read::build::Builder;
use crate::read::build::perf_event;

/// The bits of a record's `misc`. One of them means something else in each type of record.
const MODE: u16 = 7;
const KERNEL_MODES: [u16; 2] = [1, 4];
const EXEC: u16 = 1 << 13;
const MADE_UP_FORK: u16 = 1 << 13;
const SWITCH_OUT: u16 = 1 << 13;
const HAS_BUILD_ID: u16 = 1 << 14;

pub struct Session<'a> {
    pub header: Header,
    options: &'a ReadOptions,
    builder: Builder,
    processes: Processes,
    /// The records so far that may have changed what an address means.
    mapping_changes: u64,
    recent: RecentStacks,
    modules: Modules<'a>,
    /// Made at the first sample, when a pipe has named its events.
    weights: Option<Weights>,
    unwinding: Option<Unwinding>,
    /// The last value of each counter in a group, by its id.
    counters: AHashMap<u64, u64>,
    has_chains: bool,
    /// Records that the kernel dropped. Newer versions of perf report them in both ways.
    lost: [u64; 2],
    /// Records that didn't have the fields they should.
    pub damaged: u64,
    addresses: Vec<Address>,
    frames: Vec<(Frame, Role)>,
}

impl<'a> Session<'a> {
    pub fn new(header: Header, modules: Modules<'a>, options: &'a ReadOptions) -> Self {
        Self {
            header,
            options,
            builder: options.builder(),
            processes: Processes::default(),
            mapping_changes: 0,
            recent: RecentStacks::default(),
            modules,
            weights: None,
            unwinding: None,
            counters: AHashMap::new(),
            has_chains: false,
            lost: [0; 2],
            damaged: 0,
            addresses: Vec::new(),
            frames: Vec::new(),
        }
    }

    pub fn play(&mut self, record: Record) {
        // A profile that is going to be refused need not grow until then.
        if self.builder.tables.fits(1) {
            self.damaged += u64::from(self.try_play(record).is_none());
        }
    }

    fn try_play(&mut self, Record { kind, misc, mut body }: Record) -> Option<()> {
        let is_kernel = KERNEL_MODES.contains(&(misc & MODE));
        self.mapping_changes +=
            u64::from(matches!(kind, kind::MMAP | kind::MMAP2 | kind::COMM | kind::FORK));
        match kind {
            kind::SAMPLE => self.sample(body, is_kernel)?,
            kind::MMAP | kind::MMAP2 => self.map(body, kind == kind::MMAP2, misc, is_kernel)?,
            kind::COMM => {
                let (pid, tid) = (body.id()?, body.id()?);
                // simpleperf writes the mappings of a new program before its name.
                let is_exec = misc & EXEC != 0 && !self.header.is_simpleperf;
                self.processes.rename(
                    pid,
                    tid,
                    self.builder.tables.texts.intern(&body.c_string()),
                    is_exec,
                );
            }
            kind::FORK => self
                .processes
                .fork([body.id()?, body.id()?, body.id()?, body.id()?], misc & MADE_UP_FORK == 0),
            kind::SWITCH | kind::SWITCH_CPU_WIDE if misc & SWITCH_OUT == 0 => {
                let event = &self.header.events.all[self.header.events.of_record(body, false)?];
                if let (Some(weights), Some(tid), Some(time)) =
                    (&mut self.weights, event.tid_of(body), event.time_of(body, false))
                {
                    weights.runs(&mut self.builder, tid, time);
                }
            }
            kind::LOST => self.lost[0] = self.lost[0].saturating_add(body.u64_at(8)?),
            kind::LOST_SAMPLES => self.lost[1] = self.lost[1].saturating_add(body.u64()?),
            kind::ATTRIBUTE => {
                let size = Cursor(body.0.get(4..)?).u32()?;
                let event = Event::parse(Cursor(body.bytes(size.into())?))?;
                self.header.events.add(event, body.all_words());
            }
            kind::FEATURE => self.header.add_feature(body.u64()?, body)?,
            kind::BUILD_ID => self.header.add_build_id(body)?,
            kind::TRACING_DATA => self.header.add_tracing_data(body.0),
            kind::KERNEL_SYMBOLS => {
                let list = String::from_utf8_lossy(body.sized()?.0).into_owned();
                self.modules.kernel_list.get_or_insert(list);
            }
            kind::EVENT_IDS => {
                for _ in 0..body.u64()? {
                    let (index, id) = (body.u64()?, body.u64()?);
                    self.header.events.add_id(id, index);
                }
            }
            _ => {}
        }
        Some(())
    }

    fn map(
        &mut self,
        mut body: Cursor,
        is_extended: bool,
        misc: u16,
        is_kernel: bool,
    ) -> Option<()> {
        const ART_JIT_PROTECTION: u32 = 0x4000;
        let (pid, _tid, start, length, offset) =
            (body.id()?, body.id()?, body.u64()?, body.u64()?, body.u64()?);
        let (mut build_id, mut inode, mut protection) = (None, None, 0);
        if is_extended {
            let identity = body.bytes(24)?;
            if misc & HAS_BUILD_ID != 0 {
                build_id = BuildId::new(identity[4..].get(..identity[0].into())?);
            } else {
                inode = Cursor(identity).u64_at(8).filter(|&inode| inode != 0);
            }
            (protection, _) = (body.u32()?, body.u32()?);
        }
        let mut path = body.c_string().into_owned();
        if let Some(symbol) = path.strip_prefix(KERNEL) {
            self.modules.kernel_anchor = (offset != 0).then(|| (symbol.to_owned(), offset));
            path = KERNEL.to_owned();
        }
        let name = module::file_name(&path);
        if name.starts_with("jit-") && name.ends_with(".dump") {
            self.modules.add_jitdump(pid, &path);
        }
        let build_id = build_id.or_else(|| self.header.build_ids.get(&path).cloned());
        let module = self.modules.add(Wanted {
            path,
            inode: inode.filter(|_| build_id.is_none()),
            build_id,
        });
        let is_art_jit = self.header.is_simpleperf && protection & ART_JIT_PROTECTION != 0;
        self.processes.map(pid, length, Mapping { module, start, offset, is_art_jit }, is_kernel);
        Some(())
    }

    fn sample(&mut self, body: Cursor, mut is_kernel: bool) -> Option<()> {
        let index = self.header.events.of_record(body, true)?;
        let event = &self.header.events.all[index];
        let mut sample = event.sample(body)?;
        if perf_event::plain_name(&event.name) == perf_event::OFF_CPU_TIME {
            // Since perf 6.15 the real sample is in the raw data. Its time is made up either way.
            let mut raw = sample.raw;
            if let (Some(pid), Some(tid), Some(period), Some(length)) =
                (raw.id(), raw.id(), raw.u64(), raw.u64())
            {
                (sample.pid, sample.tid, sample.period, sample.chain) =
                    (pid, tid, period, raw.words(length));
            }
            (sample.time, sample.ip, is_kernel) = (None, 0, false);
        }
        let jit_time = sample.time.filter(|_| event.has_chosen_clock()).unwrap_or(u64::MAX);
        self.find_addresses(&sample, is_kernel);
        let stack = self.find_stack(&sample, jit_time);
        let placed =
            Placed { tid: sample.tid, time: sample.time, stack, context: self.context(&sample) };
        self.weigh(index, &sample, &placed);
        Some(())
    }

    fn find_addresses(&mut self, sample: &Sample, is_kernel: bool) {
        self.has_chains |= sample.chain.is_some();
        addresses::recorded(sample, is_kernel, self.header.is_simpleperf, &mut self.addresses);
        let has_user_callers =
            self.addresses.iter().any(|address| !address.is_kernel && address.is_return);
        if !sample.stack.0.is_empty()
            && !has_user_callers
            && let (Some(architecture), Some(space)) =
                (self.header.architecture(), self.processes.space(sample.pid))
        {
            let unwinding = self.unwinding.get_or_insert_with(|| Unwinding::new(architecture));
            unwinding.extend(sample, space, &mut self.modules, &mut self.addresses);
        }
    }

    fn find_stack(&mut self, &Sample { pid, tid, .. }: &Sample, jit_time: u64) -> StackId {
        let Self { header, builder, modules, processes, addresses, frames, .. } = self;
        let space = processes.space(pid);
        let mapping_at = |address: Address| {
            if address.is_kernel { Some(&processes.kernel) } else { space }?.get(address.value)
        };
        // Which of simpleperf's frames stay depends on their neighbours, so it takes whole stacks.
        if header.is_simpleperf {
            frames.clear();
            for &address in &*addresses {
                frames.extend(modules.frames(
                    &mut builder.tables,
                    header,
                    mapping_at(address),
                    address,
                ));
            }
            simpleperf::simplify(frames, &builder.tables, self.options.art_frames);
            return weights::stack_of(&mut builder.tables, StackId::EMPTY, frames);
        }
        let epoch = Epoch {
            pid,
            mapping_changes: self.mapping_changes,
            pending_jit_loads: modules.advance_generated_code(pid, jit_time),
        };
        self.recent.find(tid, epoch, addresses, |caller, address| {
            let frames = match mapping_at(address) {
                Some(mapping) if modules.is_anonymous(mapping) => {
                    modules.generated_frames(&mut builder.tables, pid, address)
                }
                mapping => modules.frames(&mut builder.tables, header, mapping, address),
            };
            weights::stack_of(&mut builder.tables, caller, frames)
        })
    }

    fn context(&mut self, &Sample { pid, tid, .. }: &Sample) -> ContextId {
        let (texts, is_simpleperf) = (&mut self.builder.tables.texts, self.header.is_simpleperf);
        let name = self.processes.name(pid, tid).unwrap_or_else(|| match tid {
            _ if is_simpleperf => texts.intern("unknown"),
            0 => texts.intern("swapper"),
            _ => texts.intern(&format!(":{tid}")),
        });
        // perf calls a thread's own name its command.
        let process =
            if is_simpleperf { self.processes.name(pid, pid).or(Some(name)) } else { Some(name) };
        let (thread, pid, tid) = (Some(name), Some(pid), Some(tid));
        self.builder.tables.contexts.intern(Context {
            process,
            pid,
            thread,
            tid,
            usual_root: thread,
            is_command: !is_simpleperf,
            ..Context::default()
        })
    }

    fn weigh(&mut self, event: usize, sample: &Sample, placed: &Placed) {
        let Self { header, builder, .. } = self;
        let weights = self.weights.get_or_insert_with(|| {
            let traces_off_cpu =
                header.meta.get("trace_offcpu").is_some_and(|value| value == "true");
            Weights::new(
                &mut builder.tables,
                header.events.all.iter().map(|event| event.name.as_str()),
                self.options.metric.as_deref(),
                traces_off_cpu,
            )
        });
        weights.add(builder, event, placed, sample.period);
        // The other counters of a group take no samples, and are read at the leader's.
        for &(id, value) in &sample.counters {
            let previous = self.counters.insert(id, value).unwrap_or(0);
            if let Some(member) =
                header.events.with_id(id).filter(|&member| member != event && value > previous)
            {
                weights.add_reading(builder, member, placed, value - previous);
            }
        }
        let next_tid =
            header.next_tid_offset.and_then(|offset| Cursor(sample.raw.0.get(offset..)?).id());
        if let (true, Some(tid), Some(time)) = (weights.is_switch(event), next_tid, sample.time) {
            weights.runs(builder, tid, time);
        }
    }

    pub fn finish(mut self) -> Builder {
        let mut builder = Builder { facts: self.header.facts(), ..self.builder };
        builder.tables.metrics.retain(|metric| !metric.is_unused());
        self.modules.add_listings(&mut builder);
        advice::on_symbols(&mut builder, &self.modules.lacking, self.header.is_simpleperf);
        if self.has_chains {
            advice::on_broken_stacks(
                &mut builder,
                self.unwinding.is_some() || self.header.is_simpleperf,
            );
        }
        builder.warnings.extend(advice::on_losses(self.lost[0].max(self.lost[1])));
        builder
    }
}
