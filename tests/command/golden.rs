//! The pictures in `golden/` and `docs/images/` are what the command draws today.
//!
//! `UPDATE_PICTURES=1 cargo test golden` redraws them all. FrameStyle at them before you commit.

use std::fs;

use crate::run::{project, run};

/// Each picture, and the arguments that draw it. Most are static, so that a change to the viewer
/// shows in one file only.
const PICTURES: &[(&str, &str)] = &[
    ("golden/kinds.svg", "golden/kinds.folded"),
    ("golden/names.svg", "golden/names.folded --static --theme=auto --title=<b>&\"\u{1b}"),
    ("golden/native.svg", "golden/native.perf --static --inverted --theme=dark"),
    ("golden/one-frame.svg", "golden/one-frame.folded --static --width=400"),
    ("golden/notes.art-alloc.svg", "golden/notes.art-alloc --static --use_size"),
    ("golden/shop.hprof.svg", "golden/shop.hprof.txt.xz --static --minwidth=20"),
    ("golden/shop.jstack.svg", "golden/shop.jstack.xz --static --state=all --minwidth=20"),
    ("golden/shop.packages.svg", "golden/shop.perf.xz --static --by=package --minwidth=20"),
    #[cfg(feature = "native")]
    ("golden/nest/nest.svg", "golden/nest/nest.data.xz --static --symfs=golden/nest --from=^main$"),
    ("golden/jfr/async-profiler.svg", "golden/jfr/async-profiler.jfr.xz --static --minwidth=20"),
    ("golden/profilers/fib.svg", "golden/profilers/fib.cpuprofile.xz --static --depth=12"),
    ("golden/profilers/save.svg", "golden/profilers/save.dtrace --static"),
    ("golden/profilers/sort.svg", "golden/profilers/sort.pprof --static"),
];

fn recipes() -> impl Iterator<Item = (String, Vec<&'static str>)> {
    PICTURES.iter().map(|(path, args)| (path.to_string(), args.split(' ').collect()))
}

#[test]
fn pictures_are_up_to_date() {
    let mut stale = Vec::new();
    for (path, args) in recipes() {
        let outcome = run(&args);
        if std::env::var_os("UPDATE_PICTURES").is_some() {
            fs::write(project(&path), outcome.text()).unwrap();
        } else if fs::read_to_string(project(&path)).ok().as_deref() != Some(outcome.text()) {
            stale.push(path);
        }
    }
    assert!(
        stale.is_empty(),
        "{stale:?} differ; `UPDATE_PICTURES=1 cargo test golden` redraws them"
    );
}

#[cfg(feature = "native")]
#[test]
fn every_picture_has_a_recipe() {
    let figures = fs::read_to_string(project("docs/figures.toml")).unwrap();
    for folder in ["golden", "golden/jfr", "golden/nest", "golden/profilers", "docs/images"] {
        for entry in fs::read_dir(project(folder)).unwrap() {
            let path = format!("{folder}/{}", entry.unwrap().file_name().display());
            let is_picture = path.ends_with(".svg") || path.ends_with(".png");
            let is_listed = figures.contains(&format!("\"{}\"", path.trim_start_matches("docs/")));
            assert!(
                !is_picture || is_listed || recipes().any(|(known, _)| known == path),
                "{path}"
            );
        }
    }
}

#[cfg(feature = "native")]
#[test]
fn the_manuals_figures_are_up_to_date() {
    let check = if std::env::var_os("UPDATE_PICTURES").is_some() { "--quiet" } else { "--check" };
    run(&["--figures", "docs/figures.toml", check]).text();
}
