//! `--to table`, `--to json`, and what goes into a report. Its views have browser tests.

use std::fs;

use serde_json::{Value, json};

use crate::run::{command, file, piped, run};

const RECURSIVE: &str = "main;walk;walk;alloc 2\nmain;walk 1\nmain;alloc 4.5\n";

const THREADED: &str = "\
shop 10/10 1.000000: 5 cycles:\n\t7f10 [unknown] (/lib/libz.so)\n\t1 main (/bin/shop)\n\n\
pool 10/11 1.001000: 3 cycles:\n\t7f20 [unknown] (/lib/libz.so)\n\t1 main (/bin/shop)\n\n\
pool 10/12 1.002000: 2 cycles:\n\t1 main (/bin/shop)\n  ../secret/shop.c:2\n\n";

pub fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn the_table_counts_recursion_once() {
    let expected = "\
samples: 7.5 samples

Total        %  Self       %  Function
  6.5   86.67%   6.5  86.67%  alloc
    3   40.00%     1  13.33%  walk
  7.5  100.00%     0   0.00%  main
";
    assert_eq!(piped(RECURSIVE, &["--to=table"]).clean_text(), expected);
}

#[test]
fn the_table_parts_threads_where_the_picture_does() {
    let rows = |args: &[&str]| {
        let outcome = piped(THREADED, &[&["--to=table"], args].concat());
        Vec::from_iter(
            outcome
                .text()
                .lines()
                .skip_while(|line| !line.trim_start().starts_with("Total"))
                .skip(1)
                .map(|line| Vec::from_iter(line.split_whitespace()).join(" ")),
        )
    };
    assert_eq!(rows(&[])[1], "3 30% 3 30% 1 shop (10) pool (11) libz.so [libz.so] 0x7f20");
    assert_eq!(rows(&["--aggregate-by-thread-name"])[2], "5 50% 2 20% 1 shop pool shop main");
    assert_eq!(rows(&["--root=none", "--min_func_percent=60"]), ["10 100% 2 20% 1 shop main"]);
}

#[test]
fn json_has_the_fields_that_the_manual_gives() {
    let expected = json!({
        "version": 1, "metric": "cycles", "unit": "cycles", "total": 2, "samples": 1, "selectedShare": 0.2,
        "stacksEstimated": false,
        "functions": [{
            "name": "main", "library": "/bin/shop", "package": "shop.c", "origin": "own", "file": "../secret/shop.c", "process": "shop", "pid": 10, "thread": "pool", "tid": 12,
            "total": 2, "self": 2, "samples": 1,
        }],
        "ownFunctions": [{ "name": "main", "responsible": 2, "self": 2, "heaviestCall": null, "heaviestCallTotal": null }],
        "lines": [{ "file": "../secret/shop.c", "line": 2, "total": 2, "self": 2, "samples": 1 }],
        "tree": [
            { "name": "all", "kind": "marker", "parent": null, "total": 2, "self": 0 },
            { "name": "pool", "kind": "thread", "parent": 0, "total": 2, "self": 0 },
            { "name": "main", "kind": "native", "parent": 1, "total": 2, "self": 2 },
        ],
    });
    assert_eq!(json(piped(THREADED, &["--to=json", "--thread=12"]).text()), expected);
}

#[test]
fn json_keeps_every_digit_and_both_sides() {
    assert!(
        piped("a 18446744073709551617.25\n", &["--to=json"])
            .text()
            .contains(r#""self":18446744073709551617.25"#)
    );
    let document = json(piped("a;b 4 0\na 1 2\n", &["--to=json"]).text());
    assert_eq!(document["totalBefore"], 5);
    let expected = json!({ "name": "b", "kind": "native", "parent": 1, "total": 0, "self": 0, "totalBefore": 4, "selfBefore": 4 });
    assert_eq!(document["tree"][2], expected);
}

#[test]
fn a_table_cannot_steer_the_terminal() {
    let outcome = piped("a\u{1b}[2J\u{9b}b 1\n", &["--to=table", "--countname=\u{1b}x"]);
    assert!(
        !outcome.text().contains(['\u{1b}', '\u{9b}']) && outcome.text().contains("a\u{fffd}[2J")
    );
}

#[cfg(unix)]
#[test]
fn source_is_only_read_from_under_its_folder() {
    let root = tempfile::tempdir().unwrap();
    let (open, secret) = (root.path().join("open"), root.path().join("secret"));
    for folder in [&open, &secret] {
        fs::create_dir(folder).unwrap();
    }
    fs::write(secret.join("shop.c"), "one\npassword\n").unwrap();
    std::os::unix::fs::symlink(secret.join("shop.c"), open.join("shop.c")).unwrap();
    std::os::unix::fs::symlink(&secret, open.join("secret")).unwrap();
    let args = ["--to=html", "--source-dir", open.to_str().unwrap()];
    for input in [THREADED.to_owned(), THREADED.replace("../secret", secret.to_str().unwrap())] {
        assert!(
            !piped(input, &args)
                .assert_warns("no source file of the recording")
                .text()
                .contains("password")
        );
    }
}

#[test]
fn the_source_file_is_the_one_with_the_longest_end_in_common() {
    let root = tempfile::tempdir().unwrap();
    for (folder, text) in [("other", "wrong"), ("deep/secret", "right")] {
        fs::create_dir_all(root.path().join(folder)).unwrap();
        let lines = format!("1\r\n{text} line\r\n{}far away\r\n", "\r\n".repeat(40));
        fs::write(root.path().join(folder).join("shop.c"), lines).unwrap();
    }
    let outcome = piped(THREADED, &["--source-dir", root.path().to_str().unwrap()]);
    assert_eq!(
        ["right line\"", "wrong line", "far away"].map(|text| outcome.text().contains(text)),
        [true, false, false]
    );
}

#[test]
fn a_command_line_of_report_html_py_works() {
    let (folder, input) = (tempfile::tempdir().unwrap(), file(THREADED));
    let mut command = command();
    command.current_dir(&folder).arg("-i").args([&input, &input]).args([
        "--add_source_code",
        "--source_dirs",
        ".",
        ".",
        "--add_disassembly",
        "--binary_filter",
        "a",
        "b",
        "--no_browser",
        "--min_callchain_percent=1",
        "--aggregate-by-thread-name",
        "--show_art_frames",
        "--ndk_path=x",
        "-j",
        "2",
    ]);
    let stderr = String::from_utf8(command.output().unwrap().stderr).unwrap();
    assert!(
        stderr.contains("no machine code to disassemble")
            && stderr.ends_with("wrote: report.html\n"),
        "{stderr}"
    );
    assert!(
        fs::read_to_string(folder.path().join("report.html"))
            .unwrap()
            .starts_with("<!DOCTYPE html>")
    );
}

#[test]
fn flags_of_the_report_warn_elsewhere() {
    run(&["golden/kinds.folded", "--disassemble", "--to=svg"]).assert_warns("only a report shows");
}

#[cfg(target_os = "linux")]
#[test]
fn open_hands_the_file_to_the_system() {
    use std::os::unix::fs::PermissionsExt;
    let folder = tempfile::tempdir().unwrap();
    let (opener, heard) = (folder.path().join("xdg-open"), folder.path().join("heard"));
    fs::write(
        &opener,
        format!("#!/bin/sh\necho \"$1\" > {0}.new && /bin/mv {0}.new {0}\n", heard.display()),
    )
    .unwrap();
    fs::set_permissions(&opener, fs::Permissions::from_mode(0o755)).unwrap();
    fs::write(folder.path().join("run.folded"), RECURSIVE).unwrap();
    let mut command = command();
    command.current_dir(&folder).env("PATH", folder.path()).args([
        "run.folded",
        "--to=html",
        "--open",
    ]);
    assert!(command.output().unwrap().status.success());
    let text = (0..1000).find_map(|_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        fs::read_to_string(&heard).ok()
    });
    assert_eq!(text.as_deref(), Some("run.html\n"));
}

#[test]
fn the_levels_of_the_package_view_are_listed_by_their_whole_names() {
    let stacks = "shop.a.Cart.get 5\nshop.a.Line.get 3\nGrid::get 1\n";
    let summary = json(piped(stacks, &["--by=package", "--to=json"]).clean_text());
    let names = |list: &str| {
        Vec::from_iter(summary[list].as_array().unwrap().iter().map(|row| &row["name"]))
    };
    assert_eq!(
        names("functions")[..5],
        ["shop.a.Cart.get", "shop.a.Line.get", "Grid::get", "shop", "shop.a"]
    );
    assert_eq!(names("tree")[..3], ["all", "Grid", "get"]);
}

#[test]
fn inlined_functions_share_the_levels_of_the_others() {
    let stacks = "Grid::at_[i] 2\nGrid::fill 1\n";
    let summary = json(piped(stacks, &["--by=package", "--to=json"]).clean_text());
    assert_eq!(summary["tree"][1]["total"], 3);
    assert_eq!(summary["tree"][1]["name"], "Grid");
}

#[test]
fn a_crate_with_the_name_of_its_executable_stays_in_the_names() {
    let sample = "shop 10/10 1.000000: 5 cycles:\n\t1 shop::cart::total (/bin/shop)\n";
    let summary = json(piped(sample, &["--by=package", "--to=json"]).clean_text());
    assert_eq!(summary["functions"][0]["name"], "shop::cart::total");
}
