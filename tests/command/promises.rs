//! What users rely on from one release to the next, and what the manual tells them.

use crate::run::{folded, piped, run};

#[test]
fn the_flags_of_other_tools_have_a_help_of_their_own() {
    let [own, all] = ["--help", "--help-all"].map(|flag| run(&[flag]).text().to_owned());
    for flag in ["--use_size", "--discard-lineno", "--bgcolors"] {
        assert!(!own.contains(flag) && all.contains(flag), "{flag}");
    }
    assert!(own.contains("--help-all") && own.contains("--focus"));
}

#[test]
fn the_command_describes_itself() {
    assert!(run(&["-h"]).text().lines().count() <= 24);
    let page = run(&["--man"]);
    assert!(page.text().contains(".TH flamesmith 1") && page.text().contains("Print errors only"));
    run(&["golden/kinds.folded", "graph.svg"]).assert_fails(1, "give it as -o graph.svg");
    let mistyped = run(&["golden/kinds.folded", "lost.folded", "golden/kinds.folded"]);
    mistyped.assert_fails(1, "lost.folded");
    assert!(!mistyped.stderr.contains("give it as -o"));
    run(&["golden/kinds.folded", "--format=svg"]).assert_fails(1, "--to svg");
    assert!(run(&["--completions=zsh"]).text().contains("--baseline"));
    run(&["--basline=x"]).assert_fails(2, "a similar argument exists: '--baseline'");
    run(&["--format=jrf"]).assert_fails(2, "possible values: jfr");
    folded("", &["golden/jfr/jdk25.jfr.xz", "--metric=aloc"])
        .assert_fails(1, "similar names: `alloc`");
}

#[cfg(all(unix, feature = "native"))]
#[test]
fn the_manual_s_commands_on_our_own_inputs_work() {
    use crate::run::{command, project};
    use std::fs;

    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink(project("golden"), folder.path().join("golden")).unwrap();
    let pages = fs::read_dir(project("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages =
        pages.chain([project("README.md")]).filter_map(|path| fs::read_to_string(path).ok());
    let manual = String::from_iter(pages)
        .replace("\\\n", "")
        .replace("cargo run --release --", "flamesmith");
    let commands =
        Vec::from_iter(manual.lines().filter(|line| line.starts_with("flamesmith golden/")));
    assert!(commands.len() > 8);
    for line in commands {
        let script = line.replacen("flamesmith", "\"$0\"", 1);
        let mut shell = std::process::Command::new("sh");
        let output = shell
            .current_dir(&folder)
            .args(["-c", &script])
            .arg(command().get_program())
            .output()
            .unwrap();
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    }
}

#[test]
fn a_stack_of_100_000_calls_works_in_every_output() {
    let stack =
        String::from_iter((1..100_000).map(|depth| format!("f{};", depth % 7))) + "leaf 1\n";
    for flags in ["--to=svg", "--to=html", "--to=table", "--to=json", "--reverse", "--flamechart"] {
        assert!(piped(&stack, &[flags]).clean_text().contains("leaf"), "{flags}");
    }
    assert!(folded(piped(&stack, &["--to=pprof"]).stdout, &[]).clean_text() == stack);
    #[cfg(feature = "png")]
    {
        assert!(
            piped(&stack, &["--to=png", "--height=1", "--width=100"])
                .stdout
                .starts_with(b"\x89PNG")
        );
        piped(&stack, &["--to=png"]).assert_fails(1, "the limit is 200 million");
    }
}
