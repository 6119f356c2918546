//! The names of code that a runtime generated, from `perf-PID.map` and `jit-PID.dump` files.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::ops::Range;
use std::rc::Rc;

use super::RangeMap;

/// The generated code of one process.
#[derive(Default)]
pub struct JitCode {
    code: RangeMap<Rc<str>>,
    /// What a jitdump says is yet to be loaded, in order: when, where, and its name.
    future: VecDeque<(u64, Range<u64>, Rc<str>)>,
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
        let _ended: io::Result<()> = self.read_jitdump(&mut BufReader::new(file));
    }

    fn read_jitdump(&mut self, file: &mut BufReader<File>) -> io::Result<()> {
        const MAGIC: u64 = 0x4a69_5444;
        const CODE_LOAD: u64 = 0;
        let [magic, _version, header_bytes] = numbers(file, [4, 4, 4])?;
        if magic != MAGIC {
            return Ok(());
        }
        file.seek_relative(header_bytes.saturating_sub(12).cast_signed())?;
        loop {
            let [kind, size, time] = numbers(file, [4, 4, 8])?;
            let mut record = file.by_ref().take(size.saturating_sub(16));
            if kind == CODE_LOAD {
                let [_pid_and_tid, _mapped_at, start, length, _index] =
                    numbers(&mut record, [8; 5])?;
                let mut name = Vec::new();
                record.read_until(0, &mut name)?;
                let name = String::from_utf8_lossy(&name).trim_end_matches('\0').into();
                self.future.push_back((time, start..start.saturating_add(length), name));
            }
            let unread = record.limit().cast_signed();
            file.seek_relative(unread)?;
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

    pub fn find(&self, address: u64) -> Option<&Rc<str>> {
        self.code.get(address)
    }
}

/// Reads little-endian numbers of these sizes.
fn numbers<const N: usize>(file: &mut impl Read, sizes: [usize; N]) -> io::Result<[u64; N]> {
    let mut numbers = [0; N];
    for (number, size) in numbers.iter_mut().zip(sizes) {
        let mut bytes = [0; 8];
        file.read_exact(&mut bytes[..size])?;
        *number = u64::from_le_bytes(bytes);
    }
    Ok(numbers)
}
