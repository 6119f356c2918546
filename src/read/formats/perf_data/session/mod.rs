//! Playing back the records of a recording.

mod samples;

use std::collections::BTreeSet;

use ahash::AHashMap;

use super::addresses::Unwinding;
use super::advice;
use super::deferred::Deferred;
use super::header::Header;
use super::modules::{Address, KERNEL, Modules};
use super::processes::{Mapping, Processes};
use super::recent::{RecentAddresses, RecentStacks};
use super::simpleperf::Role;
use super::stream::{Record, kind};
use super::weights::Weights;
use crate::binary::{BuildId, Wanted};
use crate::codec::cursor::Cursor;
use crate::model::Frame;
use crate::names::module;
use crate::read::ReadOptions;
use crate::read::build::Builder;

/// The bits of a record's `misc`. Some mean something else in each type of record.
const EXEC: u16 = 1 << 13;
const MADE_UP_FORK: u16 = 1 << 13;
const SWITCH_OUT: u16 = 1 << 13;
const HAS_BUILD_ID: u16 = 1 << 14;
const DROPPED_BY_FILTER: u16 = 1 << 15;

/// Whose code the processor was running.
#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Kernel,
    User,
    Hypervisor,
    Guest,
}

impl Mode {
    fn of(misc: u16) -> Self {
        match misc & 7 {
            1 => Self::Kernel,
            3 => Self::Hypervisor,
            4 | 5 => Self::Guest,
            _ => Self::User,
        }
    }

    /// The one frame of code whose addresses mean nothing on the recorded machine.
    fn foreign_code(self) -> Option<&'static str> {
        match self {
            Self::Kernel | Self::User => None,
            Self::Hypervisor => Some("[hypervisor]"),
            Self::Guest => Some("[guest]"),
        }
    }
}

pub struct Session<'a> {
    pub header: Header,
    options: &'a ReadOptions,
    builder: Builder,
    processes: Processes,
    /// The records so far that may have changed what an address means.
    mapping_changes: u64,
    recent: RecentStacks,
    recent_addresses: RecentAddresses,
    modules: Modules<'a>,
    weights: Option<Weights>,
    unwinding: Option<Unwinding>,
    /// The last value of each counter in a group, by its id and, if each has its own, its thread.
    counters: AHashMap<(u64, Option<i64>), u64>,
    deferred: Deferred,
    /// The samples whose deferred user stack never came.
    without_user_stack: u64,
    was_unwound: bool,
    /// The first file at each path that has a build id, and the paths that later had another.
    inodes: AHashMap<String, u64>,
    replaced: BTreeSet<String>,
    has_chains: bool,
    /// Records that the kernel dropped. Newer versions of perf report them in both ways.
    lost: [u64; 2],
    /// The records that didn't have the fields they should, and their bytes.
    pub damaged: (u64, u64),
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
            recent_addresses: RecentAddresses::default(),
            modules,
            weights: None,
            unwinding: None,
            counters: AHashMap::new(),
            deferred: Deferred::default(),
            without_user_stack: 0,
            was_unwound: false,
            inodes: AHashMap::new(),
            replaced: BTreeSet::new(),
            has_chains: false,
            lost: [0; 2],
            damaged: (0, 0),
            addresses: Vec::new(),
            frames: Vec::new(),
        }
    }

    /// Whether it would be within the limits at `factor` times its size.
    pub fn fits(&self, factor: usize) -> bool {
        self.builder.tables.fits(factor)
    }

    /// Whether a session has to hear of a record even if another one has played it.
    pub fn concerns_all(record: Record) -> bool {
        use kind::*;
        !matches!(record.kind, SAMPLE | LOST | LOST_SAMPLES | SWITCH | SWITCH_CPU_WIDE)
    }

    /// Plays such a record. The other session counts it if it is damaged.
    pub fn hear(&mut self, record: Record) {
        self.try_play(record);
    }

    /// Adds the samples that another session has played.
    pub fn absorb(mut self, mut other: Self) -> Self {
        self.prepare_weights();
        let (own, tables) = (&mut self.builder.tables, &mut other.builder.tables);
        for (&id, &lack) in &other.modules.lacking {
            let function = own.copy_function(tables, id);
            self.modules.note_lack(function, lack);
        }
        tables.metrics.retain(|metric| !metric.is_unused());
        self.builder.absorb(other.builder);
        self.was_unwound |= other.was_unwound;
        self.has_chains |= other.has_chains;
        self.without_user_stack += other.without_user_stack;
        self.lost = [0, 1].map(|way| self.lost[way].saturating_add(other.lost[way]));
        self.damaged = (self.damaged.0 + other.damaged.0, self.damaged.1 + other.damaged.1);
        self
    }

    pub fn play(&mut self, record: Record) {
        // A profile that is going to be refused need not grow until then.
        if self.fits(1) && self.try_play(record).is_none() {
            self.damaged = (self.damaged.0 + 1, self.damaged.1 + record.body.0.len() as u64);
        }
    }

    fn try_play(&mut self, Record { kind, misc, mut body }: Record) -> Option<()> {
        let mode = Mode::of(misc);
        self.mapping_changes += u64::from(matches!(
            kind,
            kind::MMAP | kind::MMAP2 | kind::COMM | kind::FORK | kind::KERNEL_SYMBOL
        ));
        match kind {
            kind::SAMPLE => self.sample(body, mode)?,
            kind::DEFERRED_CHAIN => {
                let event = &self.header.events.all[self.header.events.of_record(body, false)?];
                let (tid, cookie, length) = (event.tid_of(body)?, body.u64()?, body.u64()?);
                self.release(tid, Some((cookie, body.words(length)?)));
            }
            kind::MMAP | kind::MMAP2 if mode.foreign_code().is_some() => {}
            kind::KERNEL_SYMBOL => self.map_kernel_symbol(body)?,
            kind::MMAP | kind::MMAP2 => {
                self.map(body, kind == kind::MMAP2, misc, mode == Mode::Kernel)?
            }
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
                if let (Some(tid), Some(time)) = (event.tid_of(body), event.time_of(body, false)) {
                    self.runs(tid, time);
                }
            }
            kind::LOST => self.lost[0] = self.lost[0].saturating_add(body.u64_at(8)?),
            kind::LOST_SAMPLES if misc & DROPPED_BY_FILTER != 0 => {}
            kind::LOST_SAMPLES => self.lost[1] = self.lost[1].saturating_add(body.u64()?),
            kind::ATTRIBUTE => self.header.events.add_record(body)?,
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
            // With `--buildid-mmap`, this is the only place that has it.
            self.header.build_ids.extend(build_id.clone().map(|id| (path.clone(), id)));
        }
        let name = module::file_name(&path);
        if name.starts_with("jit-") && name.ends_with(".dump") {
            self.modules.add_jitdump(pid, &path);
        }
        let build_id = build_id.or_else(|| self.header.build_ids.get(&path).cloned());
        if let Some(inode) = inode.filter(|_| build_id.is_some())
            && *self.inodes.entry(path.clone()).or_insert(inode) != inode
        {
            self.replaced.insert(path.clone());
        }
        let module = self.modules.add(Wanted {
            path,
            inode: inode.filter(|_| build_id.is_none()),
            build_id,
        });
        let is_art_jit = self.header.is_simpleperf && protection & ART_JIT_PROTECTION != 0;
        self.processes.map(
            pid,
            length,
            Mapping { module, start, offset, pid, is_art_jit },
            is_kernel,
        );
        Some(())
    }

    /// Code that the kernel generated, such as a BPF program.
    fn map_kernel_symbol(&mut self, mut body: Cursor) -> Option<()> {
        const UNREGISTER: u16 = 1;
        let (start, length, _kind, flags) = (body.u64()?, body.u32()?, body.u16()?, body.u16()?);
        // Code that is gone has no samples, and whatever takes its place replaces it.
        if flags & UNREGISTER == 0 {
            let module = self.modules.add_kernel_symbol(body.c_string().into_owned());
            self.processes.map(
                -1,
                length.into(),
                Mapping { module, start, offset: 0, pid: -1, is_art_jit: false },
                true,
            );
        }
        Some(())
    }

    pub fn finish(mut self) -> Builder {
        for tid in self.deferred.threads() {
            self.release(tid, None);
        }
        // simpleperf drops samples itself too, and only counts those.
        let lost = self.lost[0]
            .max(self.lost[1])
            .saturating_add(self.header.statistic("userspace_lost_samples"));
        let mut builder = Builder { facts: self.header.facts(), ..self.builder };
        builder.tables.metrics.retain(|metric| !metric.is_unused());
        self.modules.add_listings(&mut builder);
        advice::on_symbols(&mut builder, &self.modules.lacking, self.header.is_simpleperf);
        if self.has_chains {
            advice::on_broken_stacks(&mut builder, self.was_unwound || self.header.is_simpleperf);
        }
        builder.warnings.extend(advice::on_replaced_files(&builder.tables, &self.replaced));
        builder.warnings.extend(advice::on_missing_user_stacks(self.without_user_stack));
        builder.warnings.extend(advice::on_losses(&builder.tables, lost));
        builder
    }
}
