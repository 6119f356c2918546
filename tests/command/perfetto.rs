//! Perfetto's traces, written here field by field.

use std::io::Write;

use prost::encoding::encode_varint;

use crate::run::folded;

type Bytes = Vec<u8>;

fn number(field: u64, value: u64) -> Bytes {
    let mut bytes = Vec::new();
    [field << 3, value].into_iter().for_each(|part| encode_varint(part, &mut bytes));
    bytes
}

fn message(field: u64, parts: &[Bytes]) -> Bytes {
    let mut bytes = number(field, parts.concat().len() as u64);
    bytes[0] |= 2;
    [bytes, parts.concat()].concat()
}

fn text(field: u64, text: &str) -> Bytes {
    message(field, &[text.into()])
}

fn packet(sequence: u64, parts: &[Bytes]) -> Bytes {
    message(1, &[parts.concat(), number(10, sequence)])
}

/// Starts a sequence afresh, with stack 1 as `main` and then a function of this name at 0x20 in `/lib/app.so`.
fn start(sequence: u64, name: &str) -> Bytes {
    let named = |field, id, name| message(field, &[number(1, id), text(2, name)]);
    let frame = |id| message(6, &[number(1, id), number(2, id), number(3, 1), number(4, 16 * id)]);
    let interned = [
        [named(5, 1, "main"), named(5, 2, name), named(17, 1, "lib"), named(17, 2, "app.so")]
            .concat(),
        message(19, &[number(1, 1), number(7, 1), number(7, 2)]),
        [frame(1), frame(2), message(7, &[number(1, 1), number(2, 1), number(2, 2)])].concat(),
    ];
    packet(sequence, &[number(13, 1), message(12, &interned)])
}

fn sample(sequence: u64, time: u64) -> Bytes {
    packet(
        sequence,
        &[number(8, time), number(13, 2), message(66, &[number(2, 7), number(3, 7), number(4, 1)])],
    )
}

#[test]
fn interned_data_belongs_to_a_sequence_until_it_is_reset_or_lost() {
    let names = packet(9, &[message(2, &[message(1, &[number(1, 7), text(3, "app")])])]);
    let trace = [
        start(1, "a"),
        start(2, "b"),
        sample(1, 10),
        sample(2, 20),
        start(1, "c"),
        sample(1, 30),
        names,
    ]
    .concat();
    let expected = "app;main;a 1\napp;main;b 1\napp;main;c 1\n";
    assert_eq!(folded(&trace, &[]).clean_text(), expected);
    assert_eq!(folded(&trace, &["--time=5ns..15ns"]).clean_text(), "app;main;b 1\n");

    let after_loss = [trace.clone(), packet(1, &[number(42, 1)]), sample(1, 40)].concat();
    assert_eq!(folded(after_loss, &[]).assert_warns("1 (25.0% of all)").text(), expected);
    folded(&trace[..trace.len() - 1], &[]).assert_warns("ends inside this packet");

    let mut deflated = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    deflated.write_all(&trace).unwrap();
    for packed in [
        message(50, &[deflated.finish().unwrap()]),
        message(133, &[zstd::encode_all(&trace[..], 1).unwrap()]),
    ] {
        assert_eq!(folded(message(1, &[packed]), &[]).clean_text(), expected);
    }
}

#[test]
fn the_last_dump_of_a_heap_counts_and_symbols_may_follow() {
    let dump = |heap, allocated, freed| {
        let sample =
            message(2, &[number(1, 1), number(2, allocated), number(3, freed), number(5, 3)]);
        packet(1, &[message(37, &[message(5, &[number(1, 7), text(11, heap), sample])])])
    };
    let dumps = [
        dump("libc.malloc", 100, 10),
        dump("libc.malloc", 300, 250),
        dump("com.android.art", 64, 0),
    ];
    let mut trace = [start(1, ""), dumps.concat()].concat();
    assert_eq!(folded(&trace, &[]).clean_text(), "main;[app.so] 50\n");
    let lines = ["inlined", "grow"].map(|name| message(2, &[text(1, name)]));
    trace.extend(packet(
        0,
        &[message(61, &[text(1, "/lib/app.so"), message(3, &[number(1, 32), lines.concat()])])],
    ));
    for (metric, amount) in [("alloc_bytes", 300), ("alloc_objects", 3), ("java_alloc_bytes", 64)] {
        assert_eq!(
            folded(&trace, &["--metric", metric]).clean_text(),
            format!("main;grow;inlined {amount}\n")
        );
    }
    folded(&trace, &["--metric=java_live_bytes"]).assert_fails(1, "no metric");
}

#[test]
fn slices_follow_an_incremental_clock() {
    let own_clock = message(1, &[number(1, 64), number(2, 5), number(3, 1), number(4, 1_000)]);
    let boot_time = message(1, &[number(1, 6), number(2, 1_000_000)]);
    let defaults = message(59, &[number(58, 64), message(11, &[number(11, 9)])]);
    let event = |step, kind, name| {
        packet(1, &[number(8, step), message(11, &[number(9, kind), text(23, name)])])
    };
    let absolute_end =
        packet(1, &[number(8, 1_020_000), number(58, 6), message(11, &[number(9, 2)])]);
    let trace = [
        packet(1, &[number(13, 1), defaults, message(6, &[boot_time, own_clock])]),
        packet(
            1,
            &[message(
                60,
                &[number(1, 9), message(4, &[number(1, 7), number(2, 8), text(5, "ui")])],
            )],
        ),
        [event(0, 1, "frame"), event(2, 1, "draw"), event(3, 2, ""), absolute_end].concat(),
    ];
    assert_eq!(
        folded(trace.concat(), &["--root=thread"]).clean_text(),
        "ui;frame 17000\nui;frame;draw 3000\n"
    );
}

#[test]
fn android_s_own_sections_are_calls() {
    let line =
        |time, line| message(2, &[number(1, time), number(2, 8), message(3, &[text(2, line)])]);
    let trace = packet(
        1,
        &[message(1, &[line(100, "B|7|inflate\n"), line(130, "C|7|n|1\n"), line(150, "E\n")])],
    );
    assert_eq!(folded(trace, &[]).clean_text(), "inflate 50\n");
}

#[test]
fn art_s_frees_are_ignored_and_a_restarted_count_adds_up() {
    let dump = |allocated| {
        let sample = message(2, &[number(1, 1), number(2, allocated), number(3, 5)]);
        packet(
            1,
            &[message(37, &[message(5, &[number(1, 7), text(11, "com.android.art"), sample])])],
        )
    };
    let trace = [start(1, "a"), dump(100), dump(300), dump(20)].concat();
    assert_eq!(folded(trace, &[]).clean_text(), "main;a 320\n");
}

#[test]
fn symbols_are_those_of_the_same_build_and_names_are_deobfuscated() {
    let build = message(
        12,
        &[
            message(16, &[number(1, 1), text(2, "\x01\x02")]),
            message(19, &[number(1, 1), number(2, 1), number(7, 1), number(7, 2)]),
        ],
    );
    let symbols = |id, name| {
        let address = message(3, &[number(1, 32), message(2, &[text(1, name)])]);
        packet(0, &[message(61, &[text(1, "/lib/app.so"), text(2, id), address])])
    };
    let trace = [start(1, "a.b"), packet(1, &[build]), sample(1, 10)].concat();
    let with = |more: &[Bytes]| folded([trace.clone(), more.concat()].concat(), &[]);
    assert_eq!(
        with(&[symbols("0102", "ours"), symbols("ffff", "other")]).clean_text(),
        "main;ours 1\n"
    );
    assert_eq!(with(&[symbols("", "any")]).clean_text(), "main;any 1\n");
    let class = message(
        3,
        &[text(1, "a"), text(2, "shop.Cart"), message(4, &[text(1, "b"), text(2, "total")])],
    );
    assert_eq!(
        with(&[packet(0, &[message(64, &[class])])]).clean_text(),
        "main;shop.Cart.total 1\n"
    );
}

#[test]
fn threads_are_known_from_descriptors_and_the_scheduler() {
    let switch = message(2, &[message(4, &[text(5, "render"), number(6, 8)])]);
    let line =
        |time, line| message(2, &[number(1, time), number(2, 8), message(3, &[text(2, line)])]);
    let kernel = packet(1, &[message(1, &[line(150, "E\n"), switch, line(100, "B|7|inflate\n")])]);
    assert_eq!(folded(kernel, &["--root=thread"]).clean_text(), "render;inflate 50\n");

    let thread = message(4, &[number(1, 7), number(2, 9), text(5, "io")]);
    let stack = message(55, &["main", "read"].map(|name| message(1, &[text(1, name)])));
    let events = [
        packet(1, &[message(60, &[number(1, 5), thread])]),
        packet(1, &[number(8, 10), message(11, &[number(9, 1), text(23, "load"), stack])]),
        packet(1, &[number(8, 40), message(11, &[number(9, 2)])]),
    ];
    assert_eq!(folded(events.concat(), &["--root=thread"]).clean_text(), "io;load 30\n");
    assert_eq!(folded(events.concat(), &["--metric=event_stacks"]).clean_text(), "main;read 1\n");
}

#[test]
fn every_loss_is_told() {
    for (loss, words) in [
        (message(66, &[message(19, &[number(1, 1)])]), "guardrail"),
        (message(37, &[message(5, &[number(10, 1)])]), "stop early"),
        (message(1, &[number(3, 1)]), "kernel's buffer"),
        (message(35, &[message(1, &[number(3, 4)])]), "its start is missing"),
    ] {
        folded([start(1, "a"), sample(1, 10), packet(1, &[loss])].concat(), &[])
            .assert_warns(words);
    }
}
