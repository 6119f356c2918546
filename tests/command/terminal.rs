//! Trees and tables, piped and on a terminal.

use crate::run::{file, json, piped};

const STACKS: &str = "main;serve;lookup;hash 30\nmain;serve;lookup;compare 20\nmain;load;parse 35\n\
    main;load;hash 10\nmain;load 3\nmain;log 1\nmain;exit 1\n";

/// What a shell's command line leaves on a terminal that is so many columns wide.
#[cfg(target_os = "linux")]
pub fn on_terminal(columns: u16, line: &str) -> String {
    let output = std::process::Command::new("script")
        .args(["-qec", &format!("stty cols {columns} rows 24; {line}"), "/dev/null"])
        .env("FLAMESMITH", crate::run::command().get_program())
        .env("TERM", "xterm-256color")
        .env("SHELL", "/bin/sh")
        .env_remove("NO_COLOR")
        .output()
        .unwrap();
    String::from_utf8(output.stdout).unwrap().replace('\r', "")
}

#[test]
fn a_tree_folds_chains_and_sums_light_branches() {
    let expected = "\
Flame Graph: 100 samples

Total        %    Self              Calls
  100  100.00%          ██████████  main
   50   50.00%          █████       ├ serve > lookup
   30   30.00%  30.00%  ███         │ ├ hash
   20   20.00%  20.00%  ██          │ └ compare
   48   48.00%   3.00%  ████▊       ├ load
   35   35.00%  35.00%  ███▌        │ ├ parse
   10   10.00%  10.00%  █           │ └ hash
    2    2.00%          ▎           └ (lighter calls)
";
    assert_eq!(piped(STACKS, &["--to=tree", "--top=8"]).clean_text(), expected);
}

#[test]
fn a_tree_names_the_heavier_calls_first_and_spares_the_negligible() {
    let stacks = "top;main;a 600\ntop;main;b 384\ntop;main;c 1\ntop;setup 15\n";
    let calls = |flags: &[&str]| {
        let tree = piped(stacks, &[&["--to=tree"], flags].concat());
        let start = tree.text().lines().nth(2).unwrap().find("Calls").unwrap();
        Vec::from_iter(
            tree.text().lines().skip(3).map(|it| String::from_iter(it.chars().skip(start))),
        )
    };
    assert_eq!(calls(&[]), ["top", "├ main", "│ ├ a", "│ └ b", "└ setup"]);
    assert_eq!(calls(&["--top=9"]), ["top", "├ main", "│ ├ a", "│ ├ b", "│ └ c", "└ setup"]);
}

#[test]
fn levels_beyond_the_room_of_a_tree_are_counted() {
    let stacks = String::from_iter((1..25).map(|depth| format!("{} 1\n", "f;".repeat(depth))));
    let tree = piped(stacks, &["--to=tree"]);
    assert!(tree.text().ends_with(&format!("{}+3 f\n", " ".repeat(40))), "{}", tree.text());
}

#[test]
fn a_tree_of_any_shape_fits_a_screen() {
    let wide = String::from_iter((0..500).map(|it| format!("main;f{it};g 1\n")));
    let deep =
        String::from_iter((1..300).map(|depth| format!("{}leaf 1\n", "again;".repeat(depth))));
    for stacks in [wide, deep] {
        let tree = piped(stacks, &["--to=tree"]);
        assert!((40..=43).contains(&tree.text().lines().count()), "{}", tree.text());
    }
}

#[test]
fn a_reversed_tree_of_a_focus_has_its_callers() {
    let tree = piped(STACKS, &["--to=tree", "--reverse", "--focus=lookup"]);
    assert!(
        tree.text().ends_with("50  100.00%  ██████████  lookup < serve < main\n"),
        "{}",
        tree.text()
    );
    let tree = piped(STACKS, &["--to=tree", "--reverse", "--focus=hash"]);
    assert!(
        tree.text().contains("75.00%  ███████▌    ├ lookup < serve < main\n"),
        "{}",
        tree.text()
    );
}

#[test]
fn a_tree_of_a_comparison_has_both_sides() {
    let before = file("main;parse 1000\nmain;draw 1000\n");
    let args = ["--to=tree", "--baseline", before.to_str().unwrap()];
    let tree = piped("main;parse 3000\nmain;draw 1000\n", &args);
    let line = tree.text().lines().find(|line| line.ends_with("├ parse")).unwrap();
    assert_eq!(Vec::from_iter(line.split_whitespace().take(3)), ["1,000", "3,000", "+200%"]);
}

#[test]
fn every_table_obeys_top_and_sort() {
    for (sort, names) in [("--sort=self", ["hash", "parse"]), ("--sort=total", ["main", "lookup"])]
    {
        let table = piped(STACKS, &["--to=table", "--top=2", sort]);
        let listed = table.text().lines().skip(3).filter_map(|line| line.rsplit(' ').next());
        assert_eq!(Vec::from_iter(listed), names);
        let summary = piped(STACKS, &["--to=markdown", "--top=2", sort]);
        assert_eq!(Vec::from_iter(summary.text().split('`').skip(1).step_by(2)), names);
        let functions = json(STACKS, &["--top=2", sort])["functions"].take();
        assert_eq!(
            Vec::from_iter(functions.as_array().unwrap().iter().map(|it| &it["name"])),
            names
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_terminal_gets_text_that_fits() {
    for columns in [40, 80] {
        for (output, name) in [("table", "Function"), ("tree", "serve")] {
            let line =
                format!("NO_COLOR=1 $FLAMESMITH golden/jfr/jdk25.jfr.xz --root=tid --to {output}");
            let text = on_terminal(columns, &line);
            assert!(text.lines().all(|line| line.chars().count() <= columns.into()), "{text}");
            assert!(
                text.lines().count() < 24 && text.contains(name) && !text.contains('\x1b'),
                "{text}"
            );
        }
    }
    let table =
        on_terminal(200, "$FLAMESMITH golden/jfr/jdk25.jfr.xz --root=tid --top=1 --to table");
    assert!(table.contains(" · thread ") && !table.contains("Thread"), "{table}");
    assert!(table.contains("\x1b[1mFunction\x1b[0m"), "{table}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_terminal_is_told_the_heaviest_functions_of_a_file() {
    let (stacks, picture) = (file(STACKS.replace("parse", "\x1b[2Jparse")), file(""));
    let line = format!("$FLAMESMITH {} --to svg -o {}", stacks.display(), picture.display());
    let expected = "Heaviest functions, by self samples:\n     40%  hash\n     35%  \u{fffd}[2Jparse\n     20%  compare\n";
    assert_eq!(on_terminal(80, &line), expected);
    assert_eq!(on_terminal(80, &format!("{line} --quiet")), "");
}
