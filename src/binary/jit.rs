//! The names of code that a runtime generated, from `perf-PID.map` and `jit-PID.dump` files.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::ops::Range;
use std::sync::Arc;

use super::RangeMap;
use crate::codec::cursor::Cursor;

/// The generated code of one process.
#[derive(Default)]
pub struct JitCode {
    code: RangeMap<Arc<str>>,
    /// What a jitdump says is yet to be loaded, in order: when, where, and its name.
    future: VecDeque<(u64, Range<u64>, Arc<str>)>,
}

impl JitCode {
    /// Adds lines of `START SIZE name`, both in hexadecimal. They have no time, so the last one wins.
    pub fn add_perf_map(&mut self, file: File) {
        let hex = |text: &str| u64::from_str_radix(text.trim_start_matches("0x"), 16).ok();
        for line in BufReader::new(file).split(b'\n').map_while(Result::ok) {
            let line = String::from_utf8_lossy(&line);
            let mut fields = line.trim_end().splitn(3, ' ');
            if let (Some(start), Some(size), Some(name)) =
                (fields.next().and_then(hex), fields.next().and_then(hex), fields.next())
            {
                self.code.insert(start..start.saturating_add(size), name.into());
            }
        }
    }

    /// Adds the records of a jitdump, up to wherever the runtime stopped writing.
    pub fn add_jitdump(&mut self, file: File) {
        self.read_jitdump(&mut BufReader::new(file));
    }

    fn read_jitdump(&mut self, file: &mut BufReader<File>) -> Option<()> {
        const MAGIC: u32 = 0x4a69_5444;
        const CODE_LOAD: u32 = 0;
        let mut header = Cursor(&fields::<12>(file)?);
        let (magic, _version, header_bytes) = (header.u32()?, header.u32()?, header.u32()?);
        if magic != MAGIC {
            return None;
        }
        file.seek_relative(header_bytes.saturating_sub(12).into()).ok()?;
        loop {
            let mut prefix = Cursor(&fields::<16>(file)?);
            let (kind, size, time) = (prefix.u32()?, prefix.u32()?, prefix.u64()?);
            let mut record = file.by_ref().take(size.saturating_sub(16).into());
            if kind == CODE_LOAD {
                let mut load = Cursor(&fields::<40>(&mut record)?);
                let (_pid_and_tid, _mapped_at) = (load.u64()?, load.u64()?);
                let (start, length) = (load.u64()?, load.u64()?);
                let mut name = Vec::new();
                record.read_until(0, &mut name).ok()?;
                let name = Cursor(&name).c_string().into();
                self.future.push_back((time, start..start.saturating_add(length), name));
            }
            let unread = record.limit().cast_signed();
            file.seek_relative(unread).ok()?;
        }
    }

    /// Loads the code that exists by `time`, and says how many loads are yet to come.
    pub fn advance(&mut self, time: u64) -> usize {
        let due = self.future.iter().take_while(|(loaded, ..)| *loaded <= time).count();
        for (_, range, name) in self.future.drain(..due) {
            self.code.insert(range, name);
        }
        self.future.len()
    }

    pub fn find(&self, address: u64) -> Option<&Arc<str>> {
        self.code.get(address)
    }
}

/// Reads the fixed fields at the start of a header or a record.
fn fields<const BYTES: usize>(file: &mut impl Read) -> Option<[u8; BYTES]> {
    let mut bytes = [0; BYTES];
    file.read_exact(&mut bytes).ok().map(|()| bytes)
}
