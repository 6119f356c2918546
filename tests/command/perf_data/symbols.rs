//! Names, inlined calls and unwinding.

use std::fs;

use super::recording::{KERNEL, Recording, Sample, USER, pair, sample, sized, words};
use super::{AARCH64_ID, BASE, LEAF, MAIN, SYMFS, X86_64_ID};
use crate::run::{command, folded, project, run};

/// A recording of one sample in the binary at `path`.
fn recording(path: &str, id: &str, addresses: &[u64]) -> Vec<u8> {
    let mut recording = Recording::of(&["cycles"]);
    recording
        .name(7, 1, "nest", true)
        .map(7, 2, BASE, path)
        .build_id(path, id)
        .sample(sample(7, 3, addresses))
        .bytes()
}

#[test]
fn a_real_recording_is_unwound_and_has_its_inlined_calls_and_lines() {
    let outcome = run(&[
        "golden/nest/nest.data.xz",
        SYMFS,
        "--from=^main$",
        "--to=folded",
        "--by=line",
        "--metric=samples",
    ]);
    let stacks: Vec<_> =
        outcome.text().lines().map(|line| line.rsplit_once(' ').unwrap().0).collect();
    assert_eq!(
        stacks,
        [
            "x86_64;main:48;leaf:20;mix:16",
            "x86_64;main:49;descend:40;descend:41;wrapped:35;leaf:20;mix:16"
        ]
    );
}

#[test]
fn stack_copies_are_unwound_on_both_architectures() {
    for (architecture, id, mask) in
        [("x86_64", X86_64_ID, 0b111 << 6), ("aarch64", AARCH64_ID, 0b1111 << 29)]
    {
        let dump = fs::read(project(&format!("golden/nest/{architecture}.sample"))).unwrap();
        let [pc, sp, fp, lr, base] = [0, 1, 2, 3, 4]
            .map(|index| u64::from_le_bytes(dump[8 * index..][..8].try_into().unwrap()));
        let registers =
            if architecture == "x86_64" { vec![fp, sp, pc] } else { vec![fp, lr, sp, pc] };
        let unwound =
            |stack: &[u8]| {
                let mut recording = Recording::of(&["cycles"]);
                recording.registers = mask;
                recording
                    .feature(6, sized(architecture.as_bytes()))
                    .build_id(architecture, id)
                    .map(7, 1, base, architecture);
                let state = Some((registers.clone(), stack.to_vec()));
                folded(
                    recording.sample(Sample { state, ..sample(7, 2, &[pc]) }).bytes(),
                    &[SYMFS, "--root=none"],
                )
            };
        assert_eq!(
            unwound(&dump[40..]).clean_text(),
            "main;descend;descend;descend;wrapped;leaf 10\n"
        );
        unwound(&dump[40..104])
            .assert_warns("100% of the weight is in stacks that look cut short")
            .assert_warns("dwarf,65528");
    }
}

#[test]
fn unwinding_goes_on_from_a_signal_handler_to_what_it_interrupted() {
    let dump = fs::read(project("golden/nest/x86_64.sample")).unwrap();
    let [pc, sp, fp, _, base] =
        [0, 1, 2, 3, 4].map(|index| u64::from_le_bytes(dump[8 * index..][..8].try_into().unwrap()));
    // A stub stands in for the handler: its return address is on top, and then the kernel's context.
    let mut above = [0; 25];
    (above[0], above[16], above[21], above[22], above[24]) = (0xdead, fp, sp, pc, 0x33);
    let state = (vec![0, sp - 200, base + 0x5d0], [&words(&above), &dump[40..]].concat());
    let mut recording = Recording::of(&["cycles"]);
    recording.registers = 0b111 << 6;
    recording.feature(6, sized(b"x86_64")).map(7, 1, base, "x86_64");
    recording.sample(Sample { state: Some(state), ..sample(7, 2, &[]) });
    assert_eq!(
        folded(recording.bytes(), &[SYMFS, "--root=none"]).clean_text(),
        "main;descend;descend;descend;wrapped;leaf;write@plt 10\n"
    );
}

#[test]
fn symbols_come_through_a_debug_link_and_from_inside_an_apk() {
    assert_eq!(
        folded(recording("/stripped", X86_64_ID, &[LEAF, MAIN]), &[SYMFS]).clean_text(),
        "nest;main;leaf;mix 10\n"
    );
    let in_apk = recording("/app.apk!/lib/libnest.so", AARCH64_ID, &[BASE + 0x794]);
    assert_eq!(folded(in_apk, &[SYMFS]).text(), "nest;leaf 10\n");
}

#[test]
fn stubs_are_named() {
    for (path, id, stub) in [("/x86_64", X86_64_ID, 0x5d0), ("/aarch64", AARCH64_ID, 0x644)] {
        assert_eq!(
            folded(recording(path, id, &[BASE + stub]), &[SYMFS]).text(),
            "nest;write@plt 10\n"
        );
    }
}

#[test]
fn a_missing_or_different_binary_gives_no_wrong_name() {
    for (path, id, reason) in
        [("/x86_64", AARCH64_ID, "not the recorded build"), ("/gone", X86_64_ID, "not found")]
    {
        let outcome = folded(recording(path, id, &[LEAF]), &[SYMFS]);
        assert_eq!(outcome.text(), format!("nest;[{}] 10\n", &path[1..]));
        outcome
            .assert_warns(&format!(
                "100.0% of the weight has frames with no name, in {path} ({reason})"
            ))
            .assert_warns("--symfs");
    }
}

#[cfg(unix)]
#[test]
fn without_a_build_id_a_binary_must_be_older_than_the_recording() {
    let folder = tempfile::tempdir().unwrap();
    let (binary, path) = (folder.path().join("nest"), folder.path().join("perf.data"));
    fs::copy(project("golden/nest/x86_64"), &binary).unwrap();
    let mut recording = Recording::of(&["cycles"]);
    recording.map(7, 1, BASE, binary.to_str().unwrap()).sample(sample(7, 2, &[MAIN]));
    fs::write(&path, recording.bytes()).unwrap();
    let read = || run(&[path.to_str().unwrap(), "--to=folded"]);
    assert_eq!(read().clean_text(), ":7;main 10\n");

    fs::File::open(&path).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    assert_eq!(read().assert_warns("not the recorded build").text(), ":7;[nest] 10\n");
}

#[cfg(unix)]
#[test]
fn a_binary_that_is_gone_is_found_in_the_build_id_cache() {
    let home = tempfile::tempdir().unwrap();
    let entry = home.path().join(".debug/.build-id").join(&X86_64_ID[..2]).join(&X86_64_ID[2..]);
    fs::create_dir_all(&entry).unwrap();
    fs::copy(project("golden/nest/x86_64"), entry.join("elf")).unwrap();
    let path = home.path().join("perf.data");
    fs::write(&path, recording("/gone", X86_64_ID, &[MAIN])).unwrap();
    let output = command().env("HOME", home.path()).arg(path).arg("--to=folded").output().unwrap();
    assert_eq!(str::from_utf8(&output.stdout).unwrap(), "nest;main 10\n");
}

#[cfg(unix)]
#[test]
fn only_regular_files_are_opened() {
    assert_eq!(
        folded(recording("/dev/stdin", X86_64_ID, &[LEAF]), &[]).assert_warns("not found").text(),
        "nest;[stdin] 10\n"
    );
}

#[test]
fn kernel_names_come_only_from_the_recorded_kernel() {
    const TEXT: u64 = 0xffff_ffff_8100_0000;
    let mut recording = Recording::of(&["cycles"]);
    recording
        .map(0, 1, TEXT, "[kernel.kallsyms]_text")
        .build_id("[kernel.kallsyms]", X86_64_ID)
        .map(7, 1, BASE, "/x86_64");
    let bytes = recording
        .sample(Sample { chain: vec![KERNEL, TEXT + 0x110, USER, MAIN], ..sample(7, 2, &[]) })
        .bytes();
    assert_eq!(
        folded(&bytes, &[SYMFS]).assert_warns("--kallsyms").text(),
        ":7;main;[[kernel.kallsyms]] 10\n"
    );

    let list = tempfile::NamedTempFile::new().unwrap();
    let flag = format!("--kallsyms={}", list.path().display());
    fs::write(&list, "ffffffff9c000000 T _text\nffffffff9c000100 T schedule\n").unwrap();
    assert_eq!(
        folded(&bytes, &[SYMFS, &flag, "--kernel"]).clean_text(),
        ":7;main;schedule_[k] 10\n"
    );
    fs::write(&list, "0000000000000000 T _text\n").unwrap();
    folded(&bytes, &[&flag]).assert_fails(1, "as root");
}

#[test]
fn generated_code_is_named_by_a_perf_map_and_by_a_jitdump_as_of_its_time() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(
        folder.path().join("perf-7.map"),
        "1000 100 void shop.Main.main()\n0x1100 0x100 La/B;::f->La/B;::g\n",
    )
    .unwrap();
    let load = |time, name: &str| {
        [words(&[pair(0, 64), time, 0, 0, 0x1200, 0x10, 0]), format!("{name:\0<8}").into_bytes()]
            .concat()
    };
    let dump = [words(&[pair(0x4a69_5444, 1), 40, 0, 0, 0]), load(5, "JS:old"), load(20, "JS:new")]
        .concat();
    fs::write(folder.path().join("jit-7.dump"), dump).unwrap();

    let mut recording = Recording::of(&["cycles"]);
    recording.name(7, 1, "vm", true).map(7, 1, 0x1000, "//anon").map(7, 2, BASE, "/run/jit-7.dump");
    for (time, address) in [(10, 0x1104), (11, 0x1204), (30, 0x1204)] {
        recording.sample(sample(7, time, &[address, 0x1100]));
    }
    let path = folder.path().join("perf.data");
    fs::write(&path, recording.bytes()).unwrap();
    let expected = "vm;shop.Main.main_[j];JS:new_[j] 10\nvm;shop.Main.main_[j];JS:old_[j] 10\nvm;shop.Main.main_[j];a/B:::f_[j];a/B:::g_[i] 10\n";
    assert_eq!(run(&[path.to_str().unwrap(), "--to=folded", "--jit"]).clean_text(), expected);
}

#[test]
fn a_damaged_index_of_the_unwinding_tables_is_done_without() {
    const INDEX_ENTRIES: std::ops::Range<usize> = 0x84c..0x87c;
    let (folder, mut binary) =
        (tempfile::tempdir().unwrap(), fs::read(project("golden/nest/x86_64")).unwrap());
    binary[INDEX_ENTRIES].chunks_mut(8).for_each(|entry| entry[4..].fill(0));
    fs::write(folder.path().join("x86_64"), binary).unwrap();
    let [sound, damaged] = ["golden/nest", folder.path().to_str().unwrap()]
        .map(|symfs| folded("", &["golden/nest/nest.data.xz", "--from=^main$", "--symfs", symfs]));
    assert_eq!(damaged.text(), sound.text());
}
