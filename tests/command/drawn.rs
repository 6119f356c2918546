//! The pictures of other tools.

use inferno::flamegraph::{Direction, Options, from_lines};

use crate::run::folded;

fn drawn_by_inferno(stacks: &str, mut options: Options) -> Vec<u8> {
    let mut svg = Vec::new();
    from_lines(&mut options, stacks.lines(), &mut svg).unwrap();
    svg
}

#[test]
fn inferno_s_pictures_give_their_stacks_back() {
    let stacks =
        "main 1000\nmain;a & b (x.py:1) 1200\nmain;a & b (x.py:1);c<d> 40\nmain;e 3\nother 7\n";
    for direction in [Direction::Straight, Direction::Inverted] {
        let mut options = Options::default();
        options.direction = direction;
        let svg = drawn_by_inferno(stacks, options);
        assert_eq!(folded(&svg, &[]).assert_warns("too narrow").text(), stacks);
        folded(&svg[..svg.len() - 20], &[]).assert_fails(1, "no flame graph");
    }
    let mut options = Options::default();
    options.min_width = 1.0;
    assert!(folded(drawn_by_inferno(stacks, options), &[]).text().contains("main 1003\n"));
}

#[test]
fn async_profiler_s_pages_of_both_kinds() {
    let page = |start, frames| {
        format!("<!DOCTYPE html>\n<script>\n\tfunction f({start}, width) {{}}\n{frames}</script>\n")
    };
    let older = "f(0,0,9,3,'all')\nf(1,0,9,1,'a/B.run')\nf(2,4,5,3,'it\\'s, (odd)',0,0,1)\n";
    let newer =
        "const cpool = [\n'all',\n' a/B.run',\n'$wait'\n];\nn(3,9)\nu(9)\nf(17,2,1,4)\nn(11)\n";
    assert_eq!(
        folded(page("level, left", older), &[]).text(),
        "a/B.run 4\na/B.run;it's, (odd) 5\n"
    );
    assert_eq!(
        folded(page("key, level, left", newer), &[]).text(),
        "a/B.run 1\na/B.run;a/B.run 4\na/B.run;a/B.wait 4\n"
    );
    folded(page("key, level, left", "n(99,1)\n"), &[]).assert_fails(1, "is no frame");
}

#[test]
fn what_is_not_read_is_named_in_two_lines() {
    for (start, phrase) in [
        (&b"memray\0\x0c\0"[..], "memray transform"),
        (b"v8-version,11,3\n", "--cpu-prof"),
        (b"{\"snapshot\":{\"meta\":{}}}", "--heap-prof"),
        (b"Dear reader,\n", "--format"),
    ] {
        let outcome = folded(start, &[]);
        outcome.assert_fails(1, phrase);
        assert!(outcome.stderr.lines().count() == 2 && !outcome.stderr.contains("ostra"));
    }
    let bundle = tempfile::tempdir().unwrap();
    std::fs::write(bundle.path().join("form.template"), "").unwrap();
    folded("", &[bundle.path().to_str().unwrap()]).assert_fails(1, "xctrace export");
}
