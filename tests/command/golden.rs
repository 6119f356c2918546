//! The pictures in `golden/` and `docs/images/` are what the command draws today.
//!
//! `UPDATE_PICTURES=1 cargo test golden` redraws them all. Look at them before you commit.

use std::fs;

use crate::run::{project, run};

/// Each picture, and the arguments that draw it. Most are static, so that a change to the viewer
/// shows in one file only.
const PICTURES: &[(&str, &[&str])] = &[
    ("golden/kinds.svg", &["golden/kinds.folded"]),
    (
        "golden/names.svg",
        &["golden/names.folded", "--static", "--theme=auto", "--title=<b>&\"\u{1b}"],
    ),
    ("golden/native.svg", &["golden/native.perf", "--static", "--inverted", "--theme=dark"]),
    ("golden/one-frame.svg", &["golden/one-frame.folded", "--static", "--width=400"]),
    (
        "docs/images/shop.svg",
        &[
            "golden/shop.perf.xz",
            "--static",
            "--theme=auto",
            "--root=none",
            "--minwidth=3",
            "--title=A Java shop under perf",
        ],
    ),
    (
        "docs/images/kinds.svg",
        &[
            "golden/kinds.folded",
            "--static",
            "--theme=auto",
            "--width=900",
            "--title=Kinds of frame",
        ],
    ),
    (
        "docs/images/figure.svg",
        &[
            "golden/native.perf",
            "--static",
            "--width=700",
            "--no-legend",
            "--highlight=deflate|write$",
            "--title=Saving tiles",
        ],
    ),
];

#[test]
fn pictures_are_up_to_date() {
    let mut stale = Vec::new();
    for (path, args) in PICTURES {
        let outcome = run(args);
        if std::env::var_os("UPDATE_PICTURES").is_some() {
            fs::write(project(path), outcome.text()).unwrap();
        } else if fs::read_to_string(project(path)).ok().as_deref() != Some(outcome.text()) {
            stale.push(path);
        }
    }
    assert!(
        stale.is_empty(),
        "{stale:?} differ; `UPDATE_PICTURES=1 cargo test golden` redraws them"
    );
}

#[test]
fn every_picture_has_a_recipe() {
    for folder in ["golden", "docs/images"] {
        for entry in fs::read_dir(project(folder)).unwrap() {
            let path = format!("{folder}/{}", entry.unwrap().file_name().display());
            let is_picture = path.ends_with(".svg") || path.ends_with(".png");
            assert!(!is_picture || PICTURES.iter().any(|(known, _)| *known == path), "{path}");
        }
    }
}
