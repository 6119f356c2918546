//! The names of processes and threads, wherever a trace has them.

use ahash::AHashMap;

use super::schema::{FtraceBundle, Packet, Process, Thread};
use super::sequence::Ids;
use crate::model::{Context, TextId, Texts};
use crate::read::input::text::decoded;

#[derive(Default)]
pub struct Names {
    processes: AHashMap<i64, TextId>,
    /// In a sandbox, threads of different processes can have one id. Then the process is known too.
    threads: AHashMap<(Option<i64>, i64), TextId>,
    /// What the kernel last called each thread, which is cut to 15 bytes.
    scheduled: AHashMap<i64, TextId>,
}

impl Names {
    pub fn add(&mut self, texts: &mut Texts, packet: &Packet) {
        let Packet { track, process, thread, process_tree, ftrace, .. } = packet;
        let mut intern = |name: &Vec<u8>| texts.intern(&decoded(name));
        let described = track.iter().flat_map(|it| &it.process);
        for Process { pid, command, name } in process.iter().chain(described) {
            let name = name.as_ref().or(command.first());
            self.processes.extend(name.map(|name| ((*pid).into(), intern(name))));
        }
        let described = track.iter().flat_map(|it| &it.thread);
        for Thread { pid, tid, name, .. } in thread.iter().chain(described) {
            let key = (Some((*pid).into()), *tid);
            self.threads.extend(name.as_ref().map(|name| (key, intern(name))));
        }
        for it in process_tree.iter().flat_map(|tree| &tree.processes) {
            self.processes.extend(it.command.first().map(|name| (it.pid.into(), intern(name))));
        }
        for it in process_tree.iter().flat_map(|tree| &tree.threads) {
            self.threads.extend(it.name.as_ref().map(|name| ((None, it.tid.into()), intern(name))));
        }
        let named = ftrace.iter().flat_map(scheduled).filter(|(_, name)| !name.is_empty());
        self.scheduled.extend(named.map(|(tid, name)| (tid.into(), intern(name))));
    }

    pub fn of_process(&self, pid: i64) -> Context {
        let process = self.processes.get(&pid).or(self.scheduled.get(&pid)).copied();
        Context { process, pid: Some(pid), ..Context::default() }
    }

    pub fn of_thread(&self, (pid, tid): Ids) -> Context {
        let stated = self.threads.get(&(Some(pid), tid)).or(self.threads.get(&(None, tid)));
        let process = self.of_process(pid);
        let thread = stated.copied().or(process.process.filter(|_| pid == tid));
        Context { thread: thread.or(self.scheduled.get(&tid).copied()), tid: Some(tid), ..process }
    }
}

/// The threads that the scheduler's events name.
fn scheduled(bundle: &FtraceBundle) -> impl Iterator<Item = (i32, &Vec<u8>)> {
    let compact = bundle.compact.iter().flat_map(|it| {
        let switches = it.tids.iter().zip(&it.name_indices);
        switches.filter_map(|(&tid, &index)| Some((tid, it.names.get(index as usize)?)))
    });
    let single = bundle.events.iter().flat_map(|event| {
        let switched = event
            .switch
            .iter()
            .flat_map(|it| [(it.previous_tid, &it.previous_name), (it.next_tid, &it.next_name)]);
        switched.chain(event.rename.iter().map(|it| (it.tid, &it.name)))
    });
    compact.chain(single)
}
