//! Reading pprof's format.

use prost::encoding::encode_varint;

use crate::run::folded;

/// A message of numbers, each with its field.
fn numbers(fields: &[(u64, i64)]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for &(field, number) in fields {
        encode_varint(field << 3, &mut bytes);
        encode_varint(number as u64, &mut bytes);
    }
    bytes
}

fn nested(field: u64, body: impl AsRef<[u8]>) -> Vec<u8> {
    let mut bytes = vec![(field << 3 | 2) as u8];
    encode_varint(body.as_ref().len() as u64, &mut bytes);
    [&bytes, body.as_ref()].concat()
}

const STRINGS: [&str; 12] = [
    "",
    "wall",
    "milliseconds",
    "samples",
    "count",
    "main",
    "_ZN4Grid2atEi",
    "/lib/libz.so",
    "thread",
    "ui",
    "Grid::.*",
    "Grid::at",
];

/// Location 1 is `Grid::at` inlined into `main`, and location 2 has no symbol.
fn profile(samples: &[(&[i64], [i64; 2])], more: &[(u64, i64)]) -> Vec<u8> {
    let line = |function| nested(4, numbers(&[(1, function), (2, 7)]));
    let mut fields =
        vec![nested(1, numbers(&[(1, 1), (2, 2)])), nested(1, numbers(&[(1, 3), (2, 4)]))];
    for (locations, values) in samples {
        let ids = locations.iter().map(|&id| (1, id)).chain(values.map(|value| (2, value)));
        fields.push(nested(
            2,
            [numbers(&Vec::from_iter(ids)), nested(3, numbers(&[(1, 8), (2, 9)]))].concat(),
        ));
    }
    fields.extend([
        nested(3, numbers(&[(1, 1), (5, 7)])),
        nested(4, [numbers(&[(1, 1)]), line(2), line(1)].concat()),
        nested(4, numbers(&[(1, 2), (2, 1), (3, 0xabc)])),
        nested(5, numbers(&[(1, 1), (2, 5)])),
        nested(5, numbers(&[(1, 2), (3, 6)])),
        numbers(more),
    ]);
    fields.extend(STRINGS.map(|text| nested(6, text)));
    fields.concat()
}

const SAMPLES: &[(&[i64], [i64; 2])] = &[(&[2, 1], [30, 3]), (&[1], [10, 1]), (&[2], [0, 0])];

#[test]
fn the_default_type_is_the_last_unless_one_is_named() {
    assert_eq!(
        folded(profile(SAMPLES, &[]), &[]).clean_text(),
        "main;Grid::at 1\nmain;Grid::at;[libz.so] 3\n"
    );
    let outcome = folded(profile(SAMPLES, &[(14, 1)]), &["--root=thread", "--addrs"]);
    assert_eq!(
        outcome.clean_text(),
        "ui;main;Grid::at 10000000\nui;main;Grid::at;[libz.so <abc>] 30000000\n"
    );
}

#[test]
fn frames_that_the_file_drops_take_their_callees_along() {
    assert_eq!(folded(profile(SAMPLES, &[(7, 10)]), &[]).clean_text(), "main 4\n");
    // A name is matched without its arguments.
    let mangled = regex::bytes::Regex::new("_ZN4Grid2atEi").unwrap();
    let with_arguments =
        mangled.replace(&profile(SAMPLES, &[(7, 11)]), b"Grid::at(int)").into_owned();
    assert_eq!(folded(with_arguments, &["--raw-names"]).clean_text(), "main 4\n");
    assert_eq!(folded(profile(SAMPLES, &[(7, 10), (8, 10)]), &[]).clean_text().lines().count(), 2);
}

#[test]
fn negative_values_are_a_baseline() {
    let difference = profile(&[(&[1], [10, 1]), (&[1], [-30, -3]), (&[2], [-20, -2])], &[]);
    assert_eq!(folded(difference, &[]).clean_text(), "[libz.so] 2 0\nmain;Grid::at 3 1\n");
}

#[test]
fn a_deep_stack_is_read() {
    let outcome = folded(profile(&[(&[2; 5000], [1, 1])], &[]), &[]);
    assert_eq!(outcome.clean_text(), ["[libz.so]"; 5000].join(";") + " 1\n");
}

#[test]
fn damage_is_an_error() {
    folded(profile(&[(&[3], [1, 1])], &[]), &[])
        .assert_fails(1, "byte 12: it refers to location 3");
    let whole = profile(SAMPLES, &[]);
    folded(&whole[..whole.len() - 2], &[]).assert_fails(1, "ends inside this field");
    folded(&whole[..12], &[]).assert_fails(1, "cut short");
    let short = [whole, nested(2, numbers(&[(2, 1)]))].concat();
    folded(short, &[]).assert_fails(1, "1 values, and the profile 2 sample types");
}

#[test]
fn negative_values_of_another_type_make_no_comparison() {
    let bytes = profile(&[(&[1], [-5, 3])], &[]);
    let outcome = folded(&bytes, &[]);
    assert_eq!(outcome.assert_warns("a comparison of wall").text(), "main;Grid::at 3\n");
    assert_eq!(folded(&bytes, &["--metric=wall"]).clean_text(), "main;Grid::at 5000000 0\n");
}
