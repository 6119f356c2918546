//! Writing perf.data files, for what can't be recorded on every machine.

/// `IP | TID | TIME | READ | CALLCHAIN | PERIOD | RAW | BRANCH_STACK | REGS_USER | STACK_USER |
/// IDENTIFIER`.
const FIELDS: u64 = 0x1_3d37;
const READ: u64 = 1 << 4;
const INHERIT_AND_SAMPLE_ID_ALL_AND_CLOCK: u64 = 1 << 1 | 1 << 18 | 1 << 25;
const GROUP_WITH_IDS: u64 = 0b1100;
const BRANCHES_ARE_CALLS: u64 = 1 << 11;
pub const KERNEL: u64 = -128_i64 as u64;
pub const USER: u64 = -512_i64 as u64;
pub const USER_DEFERRED: u64 = -640_i64 as u64;

pub fn words(words: &[u64]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// Two numbers of 32 bits as one word.
pub fn pair(first: u64, second: u64) -> u64 {
    first | second << 32
}

pub fn padded(text: &str) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    bytes.resize((text.len() + 1).next_multiple_of(8), 0);
    bytes
}

pub fn sized(bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u32).to_le_bytes(), bytes].concat()
}

fn record(kind: u64, misc: u64, body: &[u8]) -> Vec<u8> {
    [&words(&[pair(kind, misc | (body.len() as u64 + 8) << 16)]), body].concat()
}

#[derive(Clone, Default)]
pub struct Sample {
    pub event: u64,
    pub pid: u64,
    pub time: u64,
    /// Innermost first, after `USER` or `KERNEL`.
    pub chain: Vec<u64>,
    /// The processor's mode and the sample's own address, unless they are those of the chain.
    pub place: Option<(u64, u64)>,
    /// Each event of its group, and its count so far.
    pub counters: Vec<(u64, u64)>,
    /// From where the processor saw calls being made, innermost first.
    pub calls: Vec<u64>,
    /// With the 4 bytes of its length, a multiple of 8.
    pub raw: Option<Vec<u8>>,
    /// The values of the recording's registers, and the stack.
    pub state: Option<(Vec<u64>, Vec<u8>)>,
}

/// A sample of user code.
pub fn sample(pid: u64, time: u64, addresses: &[u64]) -> Sample {
    Sample { pid, time, chain: [&[USER], addresses].concat(), ..Sample::default() }
}

#[derive(Default)]
pub struct Recording {
    events: Vec<&'static str>,
    pub registers: u64,
    /// With counters, each sample depends on the one before.
    pub lacks_counters: bool,
    data: Vec<u8>,
    features: Vec<(u64, Vec<u8>)>,
}

impl Recording {
    pub fn of(events: &[&'static str]) -> Self {
        Self { events: events.to_vec(), ..Self::default() }
    }

    /// Adds a record that is no sample.
    pub fn add(&mut self, kind: u64, misc: u64, pid: u64, time: u64, body: &[u8]) -> &mut Self {
        self.data.extend(record(kind, misc, &[body, &words(&[pair(pid, pid), time, 0])].concat()));
        self
    }

    pub fn name(&mut self, pid: u64, time: u64, name: &str, is_exec: bool) -> &mut Self {
        self.add(
            3,
            u64::from(is_exec) << 13,
            pid,
            time,
            &[words(&[pair(pid, pid)]), padded(name)].concat(),
        )
    }

    pub fn map(&mut self, pid: u64, time: u64, start: u64, path: &str) -> &mut Self {
        let (mode, offset) = if path.starts_with("[kernel") { (1, start) } else { (2, 0) };
        self.add(
            1,
            mode,
            pid,
            time,
            &[words(&[pair(pid, pid), start, 0x10_0000, offset]), padded(path)].concat(),
        )
    }

    pub fn fork(&mut self, parent: u64, child: u64, time: u64) -> &mut Self {
        self.add(7, 0, child, time, &words(&[pair(child, parent), pair(child, parent), time]))
    }

    pub fn end_round(&mut self) -> &mut Self {
        self.data.extend(record(68, 0, &[]));
        self
    }

    /// Adds a sample, whose period is 10.
    pub fn sample(&mut self, sample: Sample) -> &mut Self {
        let Sample { event, pid, time, chain, place, counters, calls, raw, state } = sample;
        let usual_mode = if chain.first() == Some(&KERNEL) { 1 } else { 2 };
        let (mode, ip) = place.unwrap_or((usual_mode, chain.get(1).copied().unwrap_or(0)));
        let mut body = words(&[event + 1, ip, pair(pid, pid), time, 10]);
        if !self.lacks_counters {
            body.extend(words(&[counters.len() as u64]));
        }
        body.extend(counters.iter().flat_map(|&(event, count)| words(&[count, event + 1])));
        body.extend(
            [words(&[chain.len() as u64]), words(&chain), sized(&raw.unwrap_or(vec![0; 4]))]
                .concat(),
        );
        body.extend(words(&[calls.len() as u64]));
        body.extend(calls.iter().flat_map(|&from| words(&[from, 0, 0])));
        body.extend(state.map_or(words(&[0, 0]), |(registers, stack)| {
            let size = words(&[stack.len() as u64]);
            [words(&[2]), words(&registers), size.clone(), stack, size].concat()
        }));
        self.data.extend(record(9, mode, &body));
        self
    }

    pub fn feature(&mut self, number: u64, bytes: Vec<u8>) -> &mut Self {
        self.features.push((number, bytes));
        self
    }

    pub fn build_id(&mut self, path: &str, digits: &str) -> &mut Self {
        let mut id: Vec<u8> = (0..digits.len())
            .step_by(2)
            .map(|at| u8::from_str_radix(&digits[at..at + 2], 16).unwrap())
            .collect();
        id.resize(24, 0);
        self.feature(2, record(0, 2, &[vec![0xff; 4], id, padded(path)].concat()))
    }

    /// The file: its header, the events' ids, the events, the records and the features.
    pub fn bytes(&self) -> Vec<u8> {
        let count = self.events.len() as u64;
        let attribute = words(&[
            pair(1, 96),
            0,
            1,
            if self.lacks_counters { FIELDS & !READ } else { FIELDS },
            GROUP_WITH_IDS,
            INHERIT_AND_SAMPLE_ID_ALL_AND_CLOCK,
            0,
            0,
            0,
            BRANCHES_ARE_CALLS,
            self.registers,
            0,
        ]);
        let described = self
            .events
            .iter()
            .flat_map(|name| [attribute.clone(), vec![0; 4], sized(&padded(name))].concat());
        let mut features = self.features.clone();
        features.push((12, words(&[pair(count, 96)]).into_iter().chain(described).collect()));
        features.sort();
        let mut present = [0; 4];
        features
            .iter()
            .for_each(|(number, _)| present[*number as usize / 64] |= 1 << (number % 64));

        let (attributes, data) = (104 + 8 * count, 104 + 120 * count);
        let mut file = [
            b"PERFILE2".to_vec(),
            words(&[104, 112, attributes, 112 * count, data, self.data.len() as u64, 0, 0]),
            words(&present),
        ]
        .concat();
        file.extend(words(&Vec::from_iter(1..=count)));
        file.extend(
            (0..count).flat_map(|index| [attribute.clone(), words(&[104 + 8 * index, 8])].concat()),
        );
        file.extend(&self.data);
        let mut offset = (file.len() + 16 * features.len()) as u64;
        for (_, bytes) in &features {
            file.extend(words(&[offset, bytes.len() as u64]));
            offset += bytes.len() as u64;
        }
        file.extend(features.into_iter().flat_map(|(_, bytes)| bytes));
        file
    }
}
