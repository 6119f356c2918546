//! What users rely on from one release to the next, and what the manual tells them.

use crate::run::{folded, piped, run};

/// Scripts use these, so none may go. Add each new flag.
const FLAGS: &str = "\
    output to open info quiet completions man help version metric baseline format factor symfs kallsyms \
    show-art-frames proguard-mapping class strict jobs process thread state time object focus ignore hide from \
    depth by root leaf rename collapse-recursion shorten-packages mask-digits aggregate-by-thread-name reverse \
    raw-names normalize negate strip-hex widths flamechart title subtitle notes width height minwidth total \
    countname nametype nameattr fonttype fontsize fontwidth inverted theme colors colordiffusion random cp \
    bgcolors uicolor search-color stroke-color highlight no-legend static max-nodes source-dir source-url \
    disassemble binary-filter min-func-percent min-callchain-percent pid tid kernel jit all addrs event-filter \
    discard-lineno discard-thread include-tid shorten-pkgs use_size type_only thread_only ignore_type \
    reverse_stack depth_limit record_file source_dirs add_source_code no_browser ndk_path base hash encoding \
    no-sort pretty-xml truncate-text-right verbose \
    own side-by-side runs max-growth mark callout zoom max-height caption legend figures check label top sort record attach duration allow-write keep-private";

#[test]
fn every_flag_is_on_record_and_still_there() {
    let help = run(&["--help"]);
    let flag = |line: &str| {
        Some(line.get(6..)?.strip_prefix("--")?.split([' ', '.', '[']).next()?.to_owned())
    };
    let mut flags = Vec::from_iter(help.text().lines().filter_map(flag));
    let optional = [
        cfg!(feature = "png").then_some("scale"),
        cfg!(feature = "tui").then_some("tui"),
        cfg!(any(feature = "pdf", feature = "png")).then_some("font"),
    ];
    let mut recorded = Vec::from_iter(FLAGS.split(' ').chain(optional.into_iter().flatten()));
    flags.sort();
    recorded.sort_unstable();
    assert_eq!(flags, recorded);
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
