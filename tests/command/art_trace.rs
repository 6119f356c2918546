//! ART's method traces, written here in each layout that the runtime has had.

use crate::run::folded;

const METHODS: [&str; 2] =
    ["shop.Cart\ttotal\t()J\tCart.java\n", "shop/Item\tprice\t(I)J\tItem.java\n"];

/// The method's index, the action, and the microseconds by the thread's clock and by the wall's.
/// The second call ends by an exception.
const EVENTS: [[u64; 4]; 4] = [[0, 0, 0, 100], [1, 0, 1, 110], [1, 2, 3, 140], [0, 1, 7, 200]];

const TIME: &str = "main;shop.Cart.total 70000\nmain;shop.Cart.total;shop.Item.price 30000\n";
const THREAD_TIME: &str = "main;shop.Cart.total 5000\nmain;shop.Cart.total;shop.Item.price 2000\n";

/// Little-endian numbers, each with its width.
fn numbers(fields: &[(u64, usize)]) -> Vec<u8> {
    fields
        .iter()
        .flat_map(|&(number, width)| number.to_le_bytes().into_iter().take(width))
        .collect()
}

fn with_text(fields: &[(u64, usize)], width: usize, text: impl AsRef<[u8]>) -> Vec<u8> {
    let text = text.as_ref();
    [&numbers(fields), &numbers(&[(text.len() as u64, width)]), text].concat()
}

fn header(version: u64, record_bytes: u64) -> Vec<u8> {
    let fields = [(version, 2), (32, 2), (0, 8), (record_bytes, 2), (0, 8), (0, 6)];
    [&b"SLOW"[..], &numbers(&fields)].concat()
}

fn record([method, action, cpu, wall]: [u64; 4], thread_bytes: usize, clock: &str) -> Vec<u8> {
    let times = match clock {
        "dual" => vec![(cpu, 4), (wall, 4)],
        "wall" => vec![(wall, 4)],
        _ => vec![(cpu, 4)],
    };
    [numbers(&[(7, thread_bytes), (method << 2 | action, 4)]), numbers(&times)].concat()
}

fn buffered(version: u64, clock: &str, events: &[[u64; 4]]) -> Vec<u8> {
    let [first, second] = METHODS;
    let key = format!(
        "*version\n{version}\nclock={clock}\npid=7\n*threads\n7\tmain\n*methods\n0\t{first}0x4\t{second}*end\n"
    );
    let records = events.iter().flat_map(|&event| record(event, version.min(2) as usize, clock));
    [key.into_bytes(), header(version, if version == 3 { 14 } else { 0 }), records.collect()]
        .concat()
}

fn streamed(version: u64, clock: &str) -> Vec<u8> {
    let mut trace = header(0xF0 | version, if version == 3 { 14 } else { 10 });
    for (index, event) in EVENTS.into_iter().enumerate() {
        if let Some(method) = METHODS.get(index) {
            trace.extend(with_text(&[(0, 2), (1, 1)], 2, format!("{:#x}\t{method}", index << 2)));
        }
        trace.extend(record(event, 2, clock));
    }
    trace.extend(with_text(&[(0, 2), (2, 1), (7, 2)], 2, "main"));
    trace.extend(with_text(&[(0, 2), (3, 1)], 4, format!("*version\n3\nclock={clock}\n*end\n")));
    trace
}

/// With its sign, which does no harm to a number that needs none.
fn leb128(number: i64) -> Vec<u8> {
    match number {
        -64..64 => vec![number as u8 & 0x7f],
        _ => [vec![number as u8 | 0x80], leb128(number >> 7)].concat(),
    }
}

fn packets(version: u64, is_by_address: bool) -> Vec<u8> {
    let (base, ticks, unit) = if is_by_address { (0x7a_0000_1000, 1000, 'n') } else { (0, 1, 'u') };
    let rows = EVENTS.map(|[method, action, cpu, wall]| {
        [base + (method << 2 | action), wall * ticks, cpu * ticks].map(|number| number as i64)
    });
    let (mut last, mut events) = (if is_by_address { [0; 3] } else { rows[0] }, Vec::new());
    for row in &rows[usize::from(!is_by_address)..] {
        events.extend((0..version as usize - 2).flat_map(|field| leb128(row[field] - last[field])));
        last = [if is_by_address { row[0] } else { last[0] }, row[1], row[2]];
    }
    let mut trace = [header(0xF0 | version, 0), with_text(&[(0, 1), (7, 4)], 2, "main")].concat();
    for (index, method) in (0..).zip(METHODS) {
        let id = if is_by_address { (base + index * 4, 8) } else { (index, 4) };
        trace.extend(with_text(&[(1, 1), id], 2, method));
    }
    let cpu = (0, if version == 5 { 4 } else { 0 });
    trace.extend(match is_by_address {
        true => with_text(&[(2, 1), (7, 4), (4, 3)], 4, events),
        false => with_text(&[(2, 1), (7, 4), (0, 4), cpu, (100, 4), (3, 2)], 2, events),
    });
    trace.extend(with_text(&[(3, 1)], 2, format!("*version\n5\nelapsed-time-{unit}sec=1\n*end\n")));
    trace
}

#[test]
fn every_layout_gives_the_same_times() {
    for trace in
        [buffered(3, "dual", &EVENTS), streamed(3, "dual"), packets(5, true), packets(5, false)]
    {
        assert_eq!(folded(&trace, &[]).clean_text(), TIME);
        assert_eq!(folded(&trace, &["--metric=thread_time"]).clean_text(), THREAD_TIME);
    }
    let [first, second] = [1, 2].map(|version| buffered(version, "wall", &EVENTS));
    for trace in [first, second, streamed(2, "wall"), packets(4, true), packets(4, false)] {
        assert_eq!(folded(&trace, &[]).clean_text(), TIME);
        folded(&trace, &["--metric=thread_time"]).assert_fails(1, "the input has time, calls");
    }
    for trace in [buffered(2, "thread-cpu", &EVENTS), streamed(2, "thread-cpu")] {
        assert_eq!(folded(&trace, &["--metric=thread_time"]).clean_text(), THREAD_TIME);
    }
}

#[test]
fn a_stretch_of_time_counts_from_the_first_event() {
    let outcome = folded(streamed(3, "dual"), &["--time=0.02ms..0.05ms"]);
    assert_eq!(
        outcome.clean_text(),
        "main;shop.Cart.total 10000\nmain;shop.Cart.total;shop.Item.price 20000\n"
    );
}

#[test]
fn the_clock_wraps_after_71_minutes() {
    let late =
        EVENTS.map(|[method, action, cpu, wall]| [method, action, cpu, wall + (1 << 32) - 120]);
    assert_eq!(folded(buffered(3, "dual", &late), &[]).clean_text(), TIME);
}

#[test]
fn a_trace_cut_anywhere_says_so() {
    for trace in [streamed(3, "dual"), packets(5, true)] {
        for length in (8..trace.len() - 40).step_by(7) {
            let outcome = folded(&trace[..length], &["--strict"]);
            outcome.assert_fails(1, "cut short");
        }
    }
    let trace = buffered(3, "dual", &EVENTS);
    folded(&trace[..trace.len() - 3], &[]).assert_warns("cut short").assert_warns("no exit: 1");
}

#[test]
fn what_is_unknown_is_named() {
    let outcome = folded(buffered(3, "dual", &[[9, 0, 0, 0], [9, 1, 0, 1]]), &[]);
    assert_eq!(outcome.assert_warns("have no name: 1").text(), "main;[method 0x24] 1000\n");
    folded(header(9, 0), &[]).assert_fails(1, "no version 9");
    folded([header(0xF3, 14), vec![0, 0, 9]].concat(), &[])
        .assert_fails(1, "byte 32: this is no record");
}
