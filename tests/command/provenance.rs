//! Whose code takes the time: packages, origins, and the colours that show them.

use std::collections::BTreeMap;

use palette::color_difference::{EuclideanDistance, Wcag21RelativeContrast};
use palette::{FromColor, Oklab, Srgb};

use crate::corpus;
use crate::run::{command, folded, frame, frames, json, piped, run};

const GALLERY: [(&str, &str); 7] = [
    ("go.pb.gz", "main"),
    ("rust.pb.gz", "words"),
    ("c.pb.gz", "tiles.c"),
    ("cpp.pb.gz", "routing"),
    ("python.json.xz", "build_site.py"),
    ("node.cpuprofile.xz", "feed.cjs"),
    ("java.jfr.xz", "example.shop.search"),
];

fn color(text: &str) -> Srgb {
    text.parse::<Srgb<u8>>().unwrap().into_format()
}

fn oklab(text: &str) -> Oklab {
    Oklab::from_color(color(text))
}

/// The swatch of each entry of a legend, after the origins.
fn package_colors(svg: &str) -> Vec<(String, Oklab)> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let picture = document
        .descendants()
        .find(|it| it.attribute("class") == Some("flamesmith-picture"))
        .unwrap();
    let number = |node: roxmltree::Node, name| {
        node.attribute(name).map_or(0.0, |it| it.parse::<f64>().unwrap())
    };
    let texts = picture.children().filter(|it| it.has_tag_name("text"));
    let swatches = Vec::from_iter(picture.children().filter(|it| it.attribute("rx").is_some()));
    let listed = texts.skip_while(|it| it.text() != Some("Packages")).filter_map(|text| {
        let is_beside = |it: &&roxmltree::Node| {
            (number(text, "x") - number(**it, "x") - 15.0).abs() < 1.0
                && (0.0..12.0).contains(&(number(text, "y") - number(**it, "y")))
        };
        Some((text.text()?.to_owned(), oklab(swatches.iter().find(is_beside)?.attribute("fill")?)))
    });
    listed.collect()
}

#[test]
fn in_real_profiles_packages_stay_apart_and_labels_legible() {
    let mut inputs = Vec::from(GALLERY.map(|(file, _)| format!("golden/gallery/{file}")));
    inputs.extend(
        corpus::folder("simpleperf/perf_display_bitmaps.data")
            .filter(|_| cfg!(feature = "native"))
            .map(|it| it.display().to_string()),
    );
    for (input, theme) in
        inputs.iter().flat_map(|input| ["light", "dark"].map(|theme| (input, theme)))
    {
        let outcome = run(&[input, "--static", "--theme", theme]);
        let packages = package_colors(outcome.text());
        assert!(packages.len() >= 4, "{input}: {packages:?}");
        for (index, (name, own)) in packages.iter().enumerate() {
            for (other_name, other) in &packages[..index] {
                assert!(own.distance(*other) >= 0.05, "{input} {theme}: {name} and {other_name}");
            }
        }
        let document = roxmltree::Document::parse(outcome.text()).unwrap();
        for label in document
            .descendants()
            .filter(|it| it.has_tag_name("text") && !it.has_attribute("font-size"))
        {
            let fill = label
                .prev_sibling_element()
                .or(label.parent().unwrap().prev_sibling_element())
                .unwrap();
            let [ink, fill] = [label, fill].map(|it| color(it.attribute("fill").unwrap()));
            assert!(ink.relative_contrast(fill) >= 4.5, "{input} {theme}: {label:?}");
        }
    }
}

#[test]
fn each_language_has_own_code_dependencies_and_a_platform() {
    for (file, own_package) in GALLERY {
        let input = format!("golden/gallery/{file}");
        let summary = json("", &[&input]);
        let mut weights = BTreeMap::<_, u64>::new();
        for row in summary["functions"].as_array().unwrap() {
            *weights
                .entry((row["origin"].as_str().unwrap(), row["package"].as_str()))
                .or_default() += row["self"].as_u64().unwrap();
        }
        assert!(weights[&("own", Some(own_package))] > 0, "{file}");
        for origin in ["dependency", "platform"] {
            assert!(weights.keys().any(|key| key.0 == origin), "{file}: {origin}");
        }
        let by_package = json("", &[&input, "--by=package"]);
        let mut rows = by_package["functions"].as_array().unwrap().clone();
        rows.retain(|row| row["name"] == own_package);
        if rows.iter().any(|row| row["qualifier"] == "package") {
            rows.retain(|row| row["qualifier"] == "package");
        }
        let total = rows.iter();
        assert_eq!(
            total.map(|row| row["total"].as_u64().unwrap()).sum::<u64>(),
            weights[&("own", Some(own_package))],
            "{file}"
        );
    }
}

const MIXED: &str = "shop.Cart.total;acme.Tax.rate;java.util.List.size 5\nshop.Cart.total;acme.Tax.rate 3\nshop.Cart.total;read_[k] 2\n";

#[test]
fn own_says_what_is_the_users() {
    let legend = |flags: &[&str]| {
        piped(MIXED, flags)
            .clean_text()
            .split_once("Self: ")
            .unwrap()
            .1
            .split(". ")
            .next()
            .unwrap()
            .to_owned()
    };
    assert_eq!(legend(&["--static"]), "own 30%, platform 50%, kernel 20%");
    assert_eq!(legend(&["--own=^shop$"]), "dependency 30%, platform 50%, kernel 20%");
    assert_eq!(
        legend(&["--own=^shop$", "--own=List", "--shorten-packages"]),
        "own 50%, dependency 30%, kernel 20%"
    );
    piped(MIXED, &["--own=shpo"]).assert_warns("no frame matches --own shpo");
}

#[test]
fn the_origin_gives_the_strength() {
    let drawn = frames(piped(MIXED, &["--own=shop"]).clean_text());
    let chroma =
        |name| oklab(&frame(&drawn, name).fill).a.hypot(oklab(&frame(&drawn, name).fill).b);
    assert!(chroma("shop.Cart.total") > 1.2 * chroma("acme.Tax.rate"));
    assert!(chroma("acme.Tax.rate") > 1.2 * chroma("java.util.List.size"));
}

#[test]
fn a_palette_map_pins_the_colour_of_a_package() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("palette.map"), "[package shop]->rgb(1,2,3)\n").unwrap();
    std::fs::write(folder.path().join("input"), MIXED).unwrap();
    let output = command().current_dir(&folder).args(["input", "--cp"]).output().unwrap();
    assert_eq!(
        frame(&frames(str::from_utf8(&output.stdout).unwrap()), "shop.Cart.total").fill,
        "#010203"
    );
    assert!(
        std::fs::read_to_string(folder.path().join("palette.map"))
            .unwrap()
            .contains("[package acme]->")
    );
}

#[test]
fn files_and_modules_fall_back_on_what_is_known() {
    let stacks = "main (app.py:3);run (app.py:9);loads (json/__init__.py:5);scan (json/decoder.py:7) 2\nshop.Cart$Line.total;memcpy 1\n";
    assert_eq!(
        folded(stacks, &["--by=file"]).clean_text(),
        "app.py;json/__init__.py;json/decoder.py 2\nshop/Cart.java;libc 1\n"
    );
    assert_eq!(folded(stacks, &["--by=module"]).clean_text(), "app.py;json 2\nshop;libc 1\n");
    assert_eq!(
        folded(stacks, &["--by=package"]).clean_text(),
        "json;json/decoder.py;scan 2\nlibc;memcpy 1\n"
    );
}

#[test]
fn the_title_says_what_is_measured() {
    for (args, title) in [
        (&["golden/gallery/go.pb.gz"][..], "CPU time"),
        (&["golden/jfr/jdk25.jfr.xz", "--metric=alloc"], "Allocated bytes"),
        (&["golden/jfr/page-faults.jfr.xz"], "Page faults"),
        (&["golden/shop.jstack.xz"], "Threads in dumps"),
        (&["golden/kinds.folded"], "Flame Graph"),
    ] {
        let picture = run(args);
        for drawn in [picture.text(), piped(&picture.stdout, &["--static"]).text()] {
            assert!(drawn.contains(&format!("<title>{title}</title>")), "{args:?}");
        }
    }
}

#[test]
fn cut_labels_keep_what_sets_them_apart() {
    let stacks = "sqlite3VdbeExec 1\nsqlite3BtreeNext 1\nrest 13\n";
    let labels = |flag| {
        Vec::from_iter(
            frames(piped(stacks, &[flag]).clean_text())
                .into_iter()
                .skip(2)
                .filter_map(|it| it.label),
        )
    };
    assert_eq!(labels("--static"), ["…BtreeNext", "…VdbeExec"]);
    assert_eq!(labels("--truncate-text-right"), ["sqlite3Bt…", "sqlite3Vd…"]);
}
