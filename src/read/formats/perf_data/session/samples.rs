//! From a sample's record to its stack, its thread and its weight.

use super::{Mode, Session};
use crate::binary::Architecture;
use crate::codec::cursor::Cursor;
use crate::model::{Context, ContextId, FrameKind, StackId};
use crate::read::build::perf_event;
use crate::read::formats::perf_data::addresses::{self, Unwinding};
use crate::read::formats::perf_data::deferred::Held;
use crate::read::formats::perf_data::events::Sample;
use crate::read::formats::perf_data::modules::Address;
use crate::read::formats::perf_data::recent::Epoch;
use crate::read::formats::perf_data::simpleperf;
use crate::read::formats::perf_data::weights::{self, Taken, Weights};

impl Session<'_> {
    pub(super) fn sample(&mut self, body: Cursor, mut mode: Mode) -> Option<()> {
        let index = self.header.events.of_record(body, true)?;
        let event = &self.header.events.all[index];
        let mut sample = event.sample(body)?;
        if event.name.starts_with(perf_event::OFF_CPU_TIME) {
            // Since perf 6.15 the real sample is in the raw data. Its time is made up either way.
            let mut raw = sample.raw;
            if let (Some(pid), Some(tid), Some(period), Some(length)) =
                (raw.id(), raw.id(), raw.u64(), raw.u64())
            {
                (sample.pid, sample.tid, sample.period, sample.chain) =
                    (pid, tid, period, raw.words(length));
            }
            (sample.time, sample.ip, mode) = (None, 0, Mode::User);
        }
        let taken = Taken {
            event: index,
            pid: sample.pid,
            tid: sample.tid,
            time: sample.time,
            period: sample.period,
            context: self.context(&sample),
            readings: self.readings(index, &sample),
        };
        // The recording starts here, even if this sample has to wait.
        sample.time.into_iter().for_each(|time| self.builder.saw_time(time));
        self.prepare_weights();

        if let Some(name) = mode.foreign_code() {
            let function = self.builder.tables.function(name, FrameKind::Native);
            let stack = self.builder.tables.stacks.call(StackId::EMPTY, function.into());
            self.weights.as_mut()?.add(&mut self.builder, &taken, stack);
            return Some(());
        }
        let cookie = self.find_addresses(&sample, mode == Mode::Kernel);
        if cookie.is_some() || self.deferred.is_holding(sample.tid) {
            self.deferred.hold(
                sample.tid,
                Held::Sample { taken, addresses: self.addresses.clone(), cookie },
            );
        } else {
            self.weigh(&taken);
        }
        let next_tid =
            self.header.next_tid_offset.and_then(|offset| Cursor(sample.raw.0.get(offset..)?).id());
        if let (true, Some(tid), Some(time)) =
            (self.weights.as_ref()?.is_switch(index), next_tid, sample.time)
        {
            self.runs(tid, time);
        }
        Some(())
    }

    /// Hears that a thread is on a CPU.
    pub(super) fn runs(&mut self, tid: i64, time: u64) {
        if self.deferred.is_holding(tid) {
            self.deferred.hold(tid, Held::Runs { time });
        } else if let Some(weights) = &mut self.weights {
            weights.runs(&mut self.builder, tid, time);
        }
    }

    /// Adds the samples that a thread has waited with. Those with this cookie get this user stack.
    pub(super) fn release(&mut self, tid: i64, user_stack: Option<(u64, Cursor)>) {
        for held in self.deferred.release(tid) {
            match held {
                Held::Runs { time } => self.runs(tid, time),
                Held::Sample { taken, addresses, cookie } => {
                    self.addresses = addresses;
                    match user_stack.filter(|&(given, _)| Some(given) == cookie) {
                        Some((_, chain)) => {
                            _ = addresses::add_chain(chain, false, &mut self.addresses)
                        }
                        None => self.without_user_stack += u64::from(cookie.is_some()),
                    }
                    self.weigh(&taken);
                }
            }
        }
    }

    /// Returns the cookie of the user's addresses, if they are still to come.
    fn find_addresses(&mut self, sample: &Sample, is_kernel: bool) -> Option<u64> {
        self.has_chains |= sample.chain.is_some();
        let cookie =
            addresses::recorded(sample, is_kernel, self.header.is_simpleperf, &mut self.addresses);
        if sample.has_registers()
            && let (Some(architecture), Some(space)) =
                (self.header.architecture(), self.processes.space(sample.pid))
        {
            let unwinding = self.unwinding.get_or_insert_with(|| Unwinding::new(architecture));
            let has_user_callers =
                self.addresses.iter().any(|address| !address.is_kernel && address.is_return);
            if !sample.stack.0.is_empty() && !has_user_callers {
                self.was_unwound = true;
                unwinding.extend(sample, space, &self.modules, &mut self.addresses);
            } else if matches!(architecture, Architecture::Aarch64)
                && sample.chain.is_some()
                && !self.header.is_simpleperf
            {
                unwinding.add_caller_of_leaf(sample, space, &self.modules, &mut self.addresses);
            }
        }
        cookie
    }

    /// Adds a sample whose stack is in `addresses`.
    fn weigh(&mut self, taken: &Taken) {
        let stack = self.find_stack(taken);
        if let Some(weights) = &mut self.weights {
            weights.add(&mut self.builder, taken, stack);
        }
    }

    fn find_stack(&mut self, &Taken { pid, tid, event, time, .. }: &Taken) -> StackId {
        let has_jit_clock = self.header.events.all[event].has_chosen_clock();
        let jit_time = time.filter(|_| has_jit_clock).unwrap_or(u64::MAX);
        let Self { header, builder, modules, processes, addresses, frames, .. } = self;
        let space = processes.space(pid);
        let mapping_at = |address: Address| {
            if address.is_kernel { Some(&processes.kernel) } else { space }?.get(address.value)
        };
        // Which of simpleperf's frames stay depends on their neighbours, so it takes whole stacks.
        if header.is_simpleperf {
            frames.clear();
            for &address in &*addresses {
                let mapping = mapping_at(address);
                let mapping =
                    modules.symbol_map(header, pid, mapping, address).or(mapping.copied());
                let found = modules.frames(&mut builder.tables, header, mapping.as_ref(), address);
                frames.extend(modules.get(found));
            }
            simpleperf::simplify(frames, &builder.tables, self.options.art_frames);
            return weights::stack_of(&mut builder.tables, StackId::EMPTY, frames);
        }
        let epoch = Epoch {
            pid,
            mapping_changes: self.mapping_changes,
            pending_jit_loads: modules.advance_generated_code(pid, jit_time),
        };
        let number = self.recent_addresses.number_of(epoch);
        self.recent.find(tid, epoch, addresses, |caller, address| {
            let frames =
                self.recent_addresses.find(number, address, || match mapping_at(address) {
                    Some(mapping) if modules.is_anonymous(mapping) => {
                        modules.generated_frames(&mut builder.tables, [pid, mapping.pid], address)
                    }
                    mapping => modules.frames(&mut builder.tables, header, mapping, address),
                });
            weights::stack_of(&mut builder.tables, caller, modules.get(frames))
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

    /// The other counters of a group take no samples, and are read at the leader's.
    fn readings(&mut self, leader: usize, sample: &Sample) -> Vec<(usize, u64)> {
        let events = &self.header.events;
        let thread = events.all[leader].counts_per_thread().then_some(sample.tid);
        let reading = |&(id, value): &(u64, u64)| {
            let previous = self.counters.insert((id, thread), value).unwrap_or(0);
            let member =
                events.with_id(id).filter(|&member| member != leader && value > previous)?;
            Some((member, value - previous))
        };
        sample.counters.iter().filter_map(reading).collect()
    }

    /// Makes the metrics at the first sample, when a pipe has named its events.
    pub(super) fn prepare_weights(&mut self) {
        let Self { header, builder, options, .. } = self;
        self.weights.get_or_insert_with(|| {
            let traces_off_cpu =
                header.meta.get("trace_offcpu").is_some_and(|value| value == "true");
            let events =
                header.events.all.iter().map(|event| (event.name.as_str(), event.has_period()));
            Weights::new(&mut builder.tables, events, options.metric.as_deref(), traces_off_cpu)
        });
    }
}
