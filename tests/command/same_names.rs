//! A function is itself, not its name.

use serde_json::json;

use crate::run::{file, folded, frames, json, piped};

/// A V8 profile of functions side by side: each one's name, file, line and number of samples.
fn profile(functions: &[(&str, &str, u32, u32)]) -> String {
    let root = json!({"id": 1, "callFrame": {"functionName": "(root)"}});
    let nodes = (2..).zip(functions).map(|(id, (name, file, line, hits))| {
        let frame =
            json!({"functionName": name, "url": file, "lineNumber": line - 1, "columnNumber": 0});
        json!({"id": id, "parent": 1, "callFrame": frame, "hitCount": hits})
    });
    json!({"nodes": Vec::from_iter([root].into_iter().chain(nodes)), "startTime": 0, "endTime": 9})
        .to_string()
}

const SHOP: [(&str, &str, u32, u32); 6] = [
    ("main", "/v1/app.js", 5, 1),
    ("", "/v1/app.js", 10, 20),
    ("", "/v1/app.js", 20, 30),
    ("parse", "/v1/a/index.js", 3, 40),
    ("parse", "/v1/b/index.js", 3, 50),
    ("parse", "/v1/b/date.js", 3, 60),
];

fn names(svg: &str) -> Vec<String> {
    frames(svg).into_iter().skip(1).map(|frame| frame.name).collect()
}

#[test]
fn namesakes_are_told_apart_by_as_little_as_it_takes() {
    let expected = [
        "(anonymous) (app.js:10)",
        "(anonymous) (app.js:20)",
        "main",
        "parse (a/index.js)",
        "parse (b/index.js)",
        "parse (date.js)",
    ];
    let input = profile(&SHOP);
    assert_eq!(names(piped(&input, &["--static"]).clean_text()), expected);
    for output in ["--to=svg", "--to=pprof"] {
        assert_eq!(
            names(piped(piped(&input, &[output]).stdout, &["--static"]).clean_text()),
            expected
        );
    }
    let heaviest = &json(&input, &[])["functions"][0];
    assert_eq!(
        [&heaviest["name"], &heaviest["file"], &heaviest["self"]],
        [&json!("parse"), &json!("/v1/b/date.js"), &json!(60)]
    );
    assert_eq!(folded(&input, &[]).clean_text(), "(anonymous) 50\nmain 1\nparse 150\n");
    assert_eq!(names(piped(&input, &["--rename=parse=read"]).clean_text())[3..], ["read"]);
}

/// Each function's weights before and after, as the table has them.
fn changes(after: &str, baseline: impl AsRef<[u8]>) -> Vec<(u64, u64)> {
    let summary = json(after, &["--baseline", file(baseline).to_str().unwrap()]);
    let rows = summary["functions"].as_array().unwrap().iter();
    rows.map(|row| (row["selfBefore"].as_u64().unwrap(), row["self"].as_u64().unwrap())).collect()
}

#[test]
fn a_comparison_follows_functions_to_other_lines_and_folders() {
    // The first anonymous function is now where the second was.
    let moved =
        SHOP.map(|(name, path, line, hits)| (name, path.replace("v1", "v2"), line + 10, hits));
    let mut moved =
        Vec::from_iter(moved.iter().map(|(name, path, line, hits)| (*name, &**path, *line, *hits)));
    assert_eq!(
        changes(&profile(&moved), profile(&SHOP)),
        [60, 50, 40, 30, 20, 1].map(|it| (it, it))
    );
    moved.remove(2);
    assert_eq!(
        changes(&profile(&moved), profile(&SHOP)),
        [(60, 60), (50, 50), (40, 40), (20, 20), (1, 1), (30, 0)]
    );
}

#[test]
fn a_side_with_no_files_is_matched_by_name() {
    let input = profile(&SHOP);
    let picture = piped(&input, &["--to=svg"]).text().to_owned();
    assert_eq!(changes(&input, &picture).len(), 6);
    for baseline in [folded(&input, &[]).text(), &picture.replace(r#""packages":"#, r#""later":"#)]
    {
        assert_eq!(changes(&input, baseline), [(150, 150), (50, 50), (1, 1)]);
    }
}

#[test]
fn the_tiers_of_a_function_are_one_frame() {
    for (tiers, whole) in [
        (["JS:~price /a.js:1:2", "JS:*price /a.js:1:2"], "JS:price /a.js:1:2"),
        (
            ["void [A] A.B::C()[QuickJitted]", "void [A] A.B::C()[OptimizedTier1]"],
            "void [A] A.B::C()",
        ),
    ] {
        let stacks = tiers.map(|name| format!("{name} 1\n")).concat();
        assert_eq!(names(piped(&stacks, &["--static"]).clean_text()), [whole]);
        assert_eq!(folded(&stacks, &[]).clean_text().lines().count(), 2);
    }
}

#[test]
fn by_function_merges_the_lines_in_names() {
    let stacks = "f (a.py:10) 1\nf (a.py:11) 2\nf (b.py:10) 4\ng (b.py:20) 8\n";
    assert_eq!(folded(stacks, &[]).clean_text(), stacks);
    assert_eq!(
        folded(stacks, &["--by=function"]).clean_text(),
        "f (a.py) 3\nf (b.py) 4\ng (b.py) 8\n"
    );
    assert_eq!(
        names(piped(stacks, &["--by=function"]).clean_text()),
        ["f (a.py)", "f (b.py)", "g"]
    );
}
