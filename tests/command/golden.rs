//! The pictures in `golden/` and `docs/images/` are what the command draws today.
//!
//! `UPDATE_PICTURES=1 cargo test golden` redraws them all. Look at them before you commit.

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

/// The manual's pictures: their names, titles and further arguments.
const FIGURES: &[(&str, &str, &str)] = &[
    ("go", "Go", "golden/gallery/go.pb.gz --minwidth=3"),
    (
        "rust",
        "Rust",
        "golden/gallery/rust.pb.gz --minwidth=8 --hide=/core/src/(iter|ops)/ --depth=14",
    ),
    ("c", "C", "golden/gallery/c.pb.gz --minwidth=3 --from=^main$ --collapse-recursion"),
    ("cpp", "C++", "golden/gallery/cpp.pb.gz --minwidth=6 --from=^main$"),
    ("python", "Python", "golden/gallery/python.json.xz --minwidth=4 --from=^main$"),
    ("node", "Node", "golden/gallery/node.cpuprofile.xz --minwidth=3 --from=^main$"),
    ("java", "Java", "golden/gallery/java.jfr.xz --minwidth=8 --from=Shop.serve --width=1000"),
    ("kinds", "Kinds of frame", "golden/kinds.folded"),
    ("figure", "Saving tiles", "golden/native.perf --no-legend --highlight=deflate|write$"),
    #[cfg(feature = "native")]
    ("perf", "A C program", "golden/nest/nest.data.xz --symfs=golden/nest --from=^main$"),
    ("jfr", "Allocations", "golden/jfr/jdk25.jfr.xz --metric=alloc --minwidth=12"),
    ("hprof", "CPU samples", "golden/shop.hprof.txt.xz --root=none --by=function --minwidth=25"),
    ("thread-dumps", "Blocked threads", "golden/shop.jstack.xz --state=blocked"),
    ("change", "What changed", "golden/change.folded"),
    ("ctracer", "Two queues", "golden/queue/queue.ostra --flamechart --time=..2500us --no-legend"),
    ("trace-events", "A build", "golden/profilers/build.json --flamechart --no-legend"),
    ("art-trace", "An app starts", "golden/profilers/notes.trace --flamechart"),
    ("art-alloc", "Allocated objects", "golden/notes.art-alloc"),
    ("packages", "Time by package", "golden/shop.perf.xz --by=package --root=none --minwidth=3"),
];

fn recipes() -> impl Iterator<Item = (String, Vec<&'static str>)> {
    let pictures =
        PICTURES.iter().map(|(path, args)| (path.to_string(), args.split(' ').collect()));
    let figures = FIGURES.iter().map(|&(name, title, args)| {
        let common = ["--static", "--theme=auto", "--width=900", "--title", title];
        (format!("docs/images/{name}.svg"), common.into_iter().chain(args.split(' ')).collect())
    });
    pictures.chain(figures)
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
    for folder in ["golden", "golden/jfr", "golden/nest", "golden/profilers", "docs/images"] {
        for entry in fs::read_dir(project(folder)).unwrap() {
            let path = format!("{folder}/{}", entry.unwrap().file_name().display());
            let is_picture = path.ends_with(".svg") || path.ends_with(".png");
            assert!(!is_picture || recipes().any(|(known, _)| known == path), "{path}");
        }
    }
}
