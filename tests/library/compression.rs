//! Compressed input. Without the default features, other code decodes it.

use std::io::Write;

use flamesmith::Profile;

fn total(bytes: &[u8]) -> flamesmith::Result<String> {
    Ok(Profile::from_bytes(bytes)?.summary()?.total().amount.to_string())
}

fn zstd(text: &str) -> Vec<u8> {
    let mut encoder = zstd::Encoder::new(Vec::new(), 1).unwrap();
    encoder.include_checksum(true).unwrap();
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

fn xz(text: &str) -> Vec<u8> {
    let mut encoder = xz2::write::XzEncoder::new(Vec::new(), 0);
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn every_part_of_a_joined_file_counts() {
    const SKIPPABLE: &[u8] = &[0x50, 0x2a, 0x4d, 0x18, 2, 0, 0, 0, 7, 7];
    let long = "main;draw 1\n".repeat(50_000);
    let parts = [SKIPPABLE, &zstd(&long), SKIPPABLE, &zstd(""), &zstd("main 2\n")];
    assert_eq!(total(&parts.concat()).unwrap(), "50002");
    assert_eq!(total(&[xz(&long), xz("main 2\n")].concat()).unwrap(), "50002");
}

#[test]
fn a_cut_or_changed_file_is_refused() {
    for packed in [zstd("main;draw 1\n"), xz("main;draw 1\n")] {
        for length in 6..packed.len() {
            assert!(total(&packed[..length]).is_err(), "cut at {length}");
        }
        let digit = packed.windows(2).rposition(|pair| pair == b"1\n").unwrap();
        let mut changed = packed.clone();
        changed[digit] = b'2';
        assert!(total(&changed).is_err());
    }
}
