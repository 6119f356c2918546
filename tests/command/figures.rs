//! Figures for documents: marks, call-outs, a height that fits, and the file that lists them.

use std::fs;

use crate::run::{frame, frames, piped, run};

const STACKS: &str = "main;parse;lex 20\nmain;parse;walk;walk 10\nmain;emit;lex 30\nmain;idle 40\n";

#[track_caller]
fn figure(input: &str, flags: &[&str]) -> String {
    piped(input, &[&["--static", "--width=700"], flags].concat()).clean_text().to_owned()
}

/// The words of a picture that are no frame's.
fn words(svg: &str) -> String {
    let document = roxmltree::Document::parse(svg).unwrap();
    let is_label = |node: roxmltree::Node| {
        node.ancestors().any(|it| it.attribute("class") == Some("flamesmith-frames"))
    };
    let texts = document.descendants().filter(|&node| node.has_tag_name("text") && !is_label(node));
    Vec::from_iter(texts.map(|node| node.text().unwrap().trim())).join(" ")
}

fn height(svg: &str) -> f64 {
    let document = roxmltree::Document::parse(svg).unwrap();
    document.root_element().attribute("height").unwrap().parse().unwrap()
}

fn chain(name: &str, length: usize) -> String {
    Vec::from_iter((0..length).map(|depth| format!("{name}{depth}"))).join(";")
}

#[test]
fn a_mark_has_a_colour_and_counts_each_sample_once() {
    let svg = figure(STACKS, &["--mark=^lex$=Lexing", "--mark=walk=Walks, {value}"]);
    assert!(words(&svg).contains("Lexing 50% Walks, 10 samples 10%"), "{}", words(&svg));
    assert!(!words(&svg).contains("^lex"));
    let frames = frames(&svg);
    let fills =
        |name| Vec::from_iter(frames.iter().filter(|it| it.name == name).map(|it| &it.fill));
    assert_eq!(fills("lex")[0], fills("lex")[1]);
    assert!(fills("lex")[0] != fills("walk")[0] && fills("lex")[0] != fills("idle")[0]);
}

#[test]
fn a_callout_tells_of_the_widest_match_and_stays_text() {
    let svg = figure(STACKS, &["--callout=lex=<b>&{share} or {value}"]);
    assert!(words(&svg).contains("<b>&30% or 30 samples"), "{}", words(&svg));
    let document = roxmltree::Document::parse(&svg).unwrap();
    let description = document.descendants().find(|node| node.has_tag_name("desc")).unwrap();
    assert!(description.text().unwrap().contains("<b>&30% or 30 samples"));
}

#[test]
fn a_zoom_keeps_the_shares_of_the_whole() {
    let svg = figure(STACKS, &["--zoom=parse", "--callout=lex={share}"]);
    let frames = frames(&svg);
    assert_eq!(frame(&frames, "parse").width, frames[0].width);
    assert_eq!(frame(&frames, "lex").tooltip, "lex (20 samples, 20%; self 20%)");
    assert!(frames.iter().all(|it| it.name != "idle") && words(&svg).ends_with("20%"));
}

#[test]
fn thin_towers_go_first_then_chains_then_depth() {
    let tower = format!("{} 99\n{} 1\n", chain("wide", 10), chain("thin", 60));
    let svg = figure(&tower, &["--max-height=300"]);
    assert!(height(&svg) <= 300.0 && words(&svg).contains("dots stand for deeper calls"));
    assert_eq!(frames(&svg).iter().filter(|it| it.name.starts_with("wide")).count(), 10);

    let svg = figure(&format!("{};leaf 1\n", chain("f", 60)), &["--max-height=300"]);
    let drawn = frames(&svg);
    let kept = drawn.iter().filter(|it| it.name.starts_with('f')).count();
    assert!(height(&svg) <= 300.0 && !words(&svg).contains("dots"));
    assert!(svg.contains(&format!("{} nested calls", 60 - kept)), "{drawn:#?}");
    frame(&drawn, "leaf");

    let stairs = String::from_iter(
        (1..40).map(|depth| format!("{} {}\n", chain("f", depth), 1_u64 << (40 - depth))),
    );
    let has_deep_frame = |flags| frames(&figure(&stairs, flags)).iter().any(|it| it.name == "f7");
    assert!(!has_deep_frame(&["--max-height=160"]));
    assert!(has_deep_frame(&["--max-height=160", "--mark=^f7$=Deep"]));
}

#[test]
fn each_line_of_the_heading_can_be_replaced_or_left_out() {
    assert_eq!(words(&figure(STACKS, &["--title=A", "--caption=B", "--no-legend"])), "A B");
    assert_eq!(words(&figure(STACKS, &["--title=", "--caption=", "--no-legend"])), "");
    let heading = words(&figure("", &["golden/gallery/go.pb.gz", "--legend=packages"]));
    assert!(heading.contains("Packages") && !heading.contains("Self"), "{heading}");
}

#[test]
fn what_matches_nothing_or_cannot_fit_says_so() {
    for flag in ["--mark=nil=A", "--callout=nil=A", "--zoom=nil"] {
        piped(STACKS, &[flag]).assert_warns("nil");
        piped(STACKS, &[flag, "--strict"]).assert_fails(1, "nil");
    }
    piped(STACKS, &["--mark=lex"]).assert_fails(2, "RE=TEXT");
    piped(STACKS, &["--highlight=lex", "--highlight=walk"])
        .assert_warns("--highlight lex is replaced");
    piped(STACKS, &["--max-height=40"]).assert_fails(1, "beside the heading");
    let long = format!("--callout=lex={}", "word ".repeat(200));
    piped(STACKS, &["--max-height=200", &long]).assert_fails(1, "beside the call-outs");
}

#[cfg(all(feature = "pdf", feature = "png"))]
#[test]
fn the_same_input_gives_the_same_bytes() {
    for output in ["--to=svg", "--to=png", "--to=pdf"] {
        let flags = ["golden/native.perf", "--mark=write=A", "--callout=deflate=B", output];
        let (first, second) = (run(&flags), run(&flags));
        assert!(first.code == Some(0) && first.stdout == second.stdout, "{output}");
    }
}

#[cfg(feature = "pdf")]
#[test]
fn the_text_of_a_pdf_can_be_selected() {
    let pdf = crate::run::file(
        piped("main;größe(\\) 3\nmain;主要函数 3\n", &["--to=pdf", "--raw-names", "--title=Über"])
            .stdout,
    );
    let Ok(text) = std::process::Command::new("pdftotext").arg(&pdf).arg("-").output() else {
        assert!(std::env::var_os("CI").is_none(), "pdftotext is missing");
        return eprintln!("left out: pdftotext is not on PATH");
    };
    assert_eq!(String::from_utf8_lossy(&text.stderr), "");
    let text = String::from_utf8_lossy(&text.stdout);
    assert!(text.contains("Über") && text.contains("größe(\\)"), "{text}");
    // The font has no glyph for any of these.
    assert!(text.contains("主要函数"), "{text}");
}

#[cfg(all(feature = "pdf", feature = "png"))]
#[test]
fn a_font_is_checked_and_used() {
    let font = crate::run::file(dejavu::serif::regular());
    for output in ["--to=png", "--to=pdf"] {
        let chosen = piped(STACKS, &[output, "--font", font.to_str().unwrap()]);
        assert!(chosen.code == Some(0) && chosen.stdout != piped(STACKS, &[output]).stdout);
        piped(STACKS, &[output, "--font=README.md"]).assert_fails(1, "README.md");
        piped("主要 1\n", &[output]).assert_warns("--font");
    }
}

#[test]
fn a_file_lists_figures_and_a_check_writes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name).to_str().unwrap().to_owned();
    let list = "\u{feff}[defaults]\r\ninput = 'in.folded'\r\nstatic = true\r\nwidth = 700\r\n\r\n\
        [[figure]]\r\noutput = 'a.svg'\r\nmark = ['lex=A', 'walk=B']\r\n\r\n\
        [[figure]]\r\noutput = 'b.svg'\r\nMax_Height = 200\r\nwidth = 400\r\n";
    fs::write(path("figures.toml"), list).unwrap();
    fs::write(path("in.folded"), STACKS).unwrap();
    let check = || run(&["--figures", &path("figures.toml"), "--check"]);
    check().assert_fails(3, "b.svg is out of date");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);

    run(&["--figures", &path("figures.toml")]).clean_text();
    let first = fs::read_to_string(path("a.svg")).unwrap();
    assert_eq!(first, figure(STACKS, &["--mark=lex=A", "--mark=walk=B"]));
    assert!(fs::read_to_string(path("b.svg")).unwrap().contains(r#"width="400""#));
    check().clean_text();

    fs::write(path("in.folded"), format!("{STACKS}new 5\n")).unwrap();
    check().assert_fails(3, "a.svg is out of date");
    run(&[&path("in.folded"), "--check", "-o", &path("a.svg")]).assert_fails(3, "out of date");
    assert_eq!(fs::read_to_string(path("a.svg")).unwrap(), first);
}

#[test]
fn a_mistake_in_the_file_has_its_line_and_the_nearest_key() {
    for (last_line, phrase) in [
        ("widht = 3", "`width`"),
        ("width = 'wide'", ":4: invalid value 'wide'"),
        ("title = Plain", ":4: "),
        ("title = Plain", "at `title`"),
        ("[figure.more]", ":4: "),
    ] {
        let list =
            crate::run::file(format!("[[figure]]\ninput = 'a'\noutput = 'a.svg'\n{last_line}\n"));
        run(&["--figures", list.to_str().unwrap()]).assert_fails(1, phrase);
    }
}
