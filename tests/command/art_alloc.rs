//! ART allocation traces.

use crate::run::{folded, frames, run};

const TRACE: &str = "+0,jthread[io [2], x], jclass[[[I file: <UNKNOWN_FILE>], size[24, hex: 0x18]
+1,Lshop/Main;::run()V
+2,Lshop/Cart$Line;::<init>(Ljava/lang/String;)V
=3,0;1;2
3
3
=900000000000,0
900000000000
";

#[test]
fn flags_of_mkflame() {
    for (flags, expected) in [
        (&[][..], "int[][] 1\nshop.Main.run;shop.Cart$Line.<init>;int[][] 2\n"),
        (
            &["--use_size", "--type_only"],
            "int[][] 24\nshop.Main.run;shop.Cart$Line.<init>;int[][] 48\n",
        ),
        (&["--thread_only", "--depth_limit=1"], "io [2], x 1\nshop.Main.run;io [2], x 2\n"),
        (
            &["--ignore_type", "--depth_limit=0"],
            "[unknown] 1\nshop.Main.run;shop.Cart$Line.<init> 2\n",
        ),
        (&["--factor=2.5"], "int[][] 2.5\nshop.Main.run;shop.Cart$Line.<init>;int[][] 5\n"),
        (&["--raw-names", "--type_only", "--depth=1"], "Lshop/Main:::run()V;[[I 2\n[[I 1\n"),
    ] {
        assert_eq!(folded(TRACE, flags).clean_text(), expected, "{flags:?}");
    }
    let tree = &crate::run::json(TRACE, &["--reverse_stack"])["tree"];
    assert_eq!([&tree[1]["name"], &tree[3]["name"]], ["int[][]", "shop.Main.run"]);
    folded(TRACE, &["--type_only", "--ignore_type"]).assert_fails(2, "cannot be used with");
}

#[test]
fn windows_line_ends_and_older_agents_are_read() {
    let text = TRACE
        .replace("Lshop/Main;::", "")
        .replace("Lshop/Cart$Line;::<init>(Ljava/lang/String;)V", "ERROR");
    assert_eq!(
        folded(text.replace('\n', "\r\n"), &[]).clean_text(),
        "int[][] 1\nrun;ERROR;int[][] 2\n"
    );
}

#[test]
fn undefined_indices_and_half_a_line_are_left_out() {
    let whole = folded(TRACE, &[]);
    for (ending, warning) in [
        (
            "7\n1\n",
            "input:9: 2 unusable lines, the first here: no stack has been defined with the index 7",
        ),
        (
            "=4,0;1;8\n4\n",
            "input:9: 2 unusable lines, the first here: no method has been defined with the index 8",
        ),
        ("3", "input:9: the last line has no end"),
    ] {
        let text = [TRACE, ending].concat();
        assert_eq!(folded(&text, &[]).assert_warns(warning).text(), whole.text());
        folded(&text, &["--strict"]).assert_fails(1, warning);
    }
    folded(&TRACE[..TRACE.find('=').unwrap()], &[]).assert_fails(1, "it has no samples");
}

#[test]
fn the_picture_has_units() {
    let tooltip =
        |metric| frames(run(&["golden/notes.art-alloc", metric]).clean_text()).remove(0).tooltip;
    assert_eq!(tooltip("--metric=alloc_objects"), "all (14 objects, 100%)");
    assert_eq!(tooltip("--metric=alloc_bytes"), "all (200 KiB, 100%)");
}
