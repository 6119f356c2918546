//! Where the output goes, and the exit codes.

use std::fs;
use std::process::Stdio;

use crate::run::{command, frames, piped, project, run};

const STACKS: &str = "a;b 1\n";

#[test]
fn the_extension_chooses_the_output() {
    let folder = tempfile::tempdir().unwrap();
    let written = |name: &str, args: &[&str]| {
        let path = folder.path().join(name);
        assert_eq!(
            piped(STACKS, &[&["-o", path.to_str().unwrap()], args].concat()).clean_text(),
            ""
        );
        fs::read_to_string(path).unwrap()
    };
    assert_eq!(frames(&written("graph.SVG", &[])).len(), 3);
    assert_eq!(written("graph.folded", &[]), STACKS);
    assert_eq!(written("graph.txt", &["--to=folded"]), STACKS);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 3);
    piped(STACKS, &["-o", "graph.gif"]).assert_fails(2, "no output has the extension .gif");
}

#[test]
fn a_failed_run_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("graph.svg");
    fs::write(&path, "old").unwrap();
    piped("no profile\n", &["-o", path.to_str().unwrap()]).assert_fails(1, "looks like");
    assert_eq!(fs::read_to_string(&path).unwrap(), "old");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    piped(STACKS, &["-o", "missing/graph.svg"]).assert_fails(1, "missing/graph.svg: cannot write");
}

#[test]
fn an_input_is_never_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("in.folded");
    fs::write(&path, "b 1\na 1\n").unwrap();
    run(&[path.as_path(), "-o".as_ref(), &folder.path().join("./in.folded")])
        .assert_fails(2, "would replace an input");
    assert_eq!(fs::read_to_string(&path).unwrap(), "b 1\na 1\n");
}

#[cfg(target_os = "linux")]
#[test]
fn links_permissions_and_devices_are_respected() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let (target, link) = (folder.path().join("target.folded"), folder.path().join("link.folded"));
    fs::write(&target, "old").unwrap();
    fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&target, &link).unwrap();
    piped(STACKS, &["-o", link.to_str().unwrap()]).clean_text();
    assert_eq!(fs::read_to_string(&target).unwrap(), STACKS);
    assert_eq!(fs::metadata(&target).unwrap().permissions().mode() & 0o777, 0o640);
    let log = fs::File::options().append(true).open(&target).unwrap();
    let args = ["golden/one-frame.folded", "--to=folded", "-o", "/dev/stdout"];
    assert!(command().args(args).stdout(log).status().unwrap().success());
    assert_eq!(fs::read_to_string(&target).unwrap(), "a;b 1\nmain 1\n");
    piped(STACKS, &["-o", "/dev/full"]).assert_fails(1, "/dev/full: cannot write");
    for flag in ["--help", "--version", "--man"] {
        let full = fs::File::options().write(true).open("/dev/full").unwrap();
        assert_eq!(command().arg(flag).stdout(full).output().unwrap().status.code(), Some(1));
    }
}

#[test]
fn a_closed_pipe_is_silent() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = command()
        .arg("golden/kinds.folded")
        .stdout(writer)
        .stderr(Stdio::piped())
        .output()
        .unwrap();
    assert_eq!((output.status.code(), output.stderr.len()), (Some(0), 0));
}

#[test]
fn bad_usage_exits_with_2() {
    for (flag, phrase) in [
        ("--width=0", "the width must be 100 to 100000"),
        ("--height=0", "the frame height must be"),
        ("--minwidth=nan", "expected a number of pixels"),
        ("--bgcolors=#12", "#rrggbb"),
        ("--highlight=(?=a)", "look-around"),
        ("--format=fold", "folded"),
        ("--tilte=x", "--title"),
    ] {
        piped(STACKS, &[flag]).assert_fails(2, phrase);
    }
}

#[cfg(feature = "png")]
#[test]
fn a_png_has_its_scale_its_text_and_its_transparency() {
    use resvg::tiny_skia::Pixmap;
    let draw = |stacks: &str, args: &[&str]| {
        let outcome = piped(stacks, &[&["--to=png", "--width=300", "--no-legend"], args].concat());
        Pixmap::decode_png(&outcome.stdout).unwrap_or_else(|_| panic!("{}", outcome.stderr))
    };
    let (plain, doubled) = (draw(STACKS, &[]), draw(STACKS, &["--scale=2"]));
    assert_eq!((plain.width(), doubled.width(), doubled.height()), (300, 600, 2 * plain.height()));
    assert!(draw(STACKS, &["--title=Other"]) != plain);
    assert_eq!(plain.pixel(0, 0).unwrap().alpha(), 255);
    assert_eq!(draw(STACKS, &["--bgcolors=none"]).pixel(0, 0).unwrap().alpha(), 0);
    piped(STACKS, &["--to=png", "--width=100000", "--scale=16"])
        .assert_fails(1, "the limit is 200 million");
}

#[cfg(unix)]
#[test]
fn an_interrupt_leaves_no_draft_and_the_old_file_whole() {
    use std::os::unix::process::ExitStatusExt;
    // Each line of the output is a prefix of this stack, so writing it takes far longer than reading.
    let calls = String::from_iter((0..30_000).map(|time| format!("{time} i:1:0xa\n")));
    let (folder, input) = (tempfile::tempdir().unwrap(), crate::run::file(calls));
    let path = folder.path().join("out.folded");
    fs::write(&path, "old").unwrap();
    let mut command = crate::run::command();
    command.arg(&input).args(["-q", "--class=golden/queue/queue", "-o"]).arg(&path);
    let mut child = command.spawn().unwrap();
    while fs::read_dir(&folder).unwrap().count() < 2 {
        assert!(child.try_wait().unwrap().is_none(), "it never began to write");
    }
    std::process::Command::new("sh")
        .args(["-c", &format!("kill -INT {}", child.id())])
        .status()
        .unwrap();
    assert_eq!(child.wait().unwrap().signal(), Some(2));
    assert_eq!(
        (fs::read_dir(&folder).unwrap().count(), &*fs::read_to_string(&path).unwrap()),
        (1, "old")
    );
}

#[cfg(unix)]
#[test]
fn a_link_to_no_file_yet_stays_a_link() {
    let folder = tempfile::tempdir().unwrap();
    let link = folder.path().join("latest.folded");
    std::os::unix::fs::symlink("today.folded", &link).unwrap();
    piped("a 1\n", &["-o", link.to_str().unwrap()]).clean_text();
    assert_eq!(fs::read_to_string(folder.path().join("today.folded")).unwrap(), "a 1\n");
}

#[test]
fn a_report_does_not_tell_where_its_input_was() {
    let report = run(&[project("golden/kinds.folded").to_str().unwrap(), "--to=html"]);
    assert!(report.text().contains("kinds.folded") && !report.text().contains("golden"));
}

#[test]
fn info_goes_to_a_file_of_any_name() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("info.html");
    piped(STACKS, &["--info", "-o", path.to_str().unwrap()]).clean_text();
    assert_eq!(fs::read_to_string(path).unwrap(), piped(STACKS, &["--info"]).text());
}
