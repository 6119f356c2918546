//! What a picture shows without its script.

use crate::run::{Drawn, frame, frames, piped, run};

fn draw(stacks: &str, args: &[&str]) -> Vec<Drawn> {
    frames(piped(stacks, args).clean_text())
}

fn names(frames: &[Drawn]) -> Vec<&str> {
    frames.iter().map(|frame| frame.name.as_str()).collect()
}

/// The text above the frames.
fn header(stacks: &str, args: &[&str]) -> Vec<String> {
    let outcome = piped(stacks, args);
    let document = roxmltree::Document::parse(outcome.clean_text()).unwrap();
    let picture = document
        .descendants()
        .find(|node| node.attribute("class") == Some("flamesmith-picture"))
        .unwrap();
    picture
        .children()
        .filter(|node| node.has_tag_name("text"))
        .map(|node| node.text().unwrap().to_owned())
        .collect()
}

const STACKS: &str = "main 10\nmain;parse;lex 30\nmain;emit 60\n";

#[test]
fn frames_stand_on_their_callers_after_the_self_weight() {
    let frames = draw(STACKS, &["--width=1020", "--height=20"]);
    let base = frames[0].y;
    let placed: Vec<_> = frames
        .iter()
        .map(|frame| (&*frame.name, frame.x, frame.width + 0.5, base - frame.y))
        .collect();
    assert_eq!(
        placed,
        [
            ("all", 10.0, 1000.0, 0.0),
            ("main", 10.0, 1000.0, 20.0),
            ("emit", 110.0, 600.0, 40.0),
            ("parse", 710.0, 300.0, 40.0),
            ("lex", 710.0, 300.0, 60.0),
        ]
    );
    assert_eq!(frames[1].tooltip, "main (100 samples, 100%; self 10%)");
}

#[test]
fn options_change_direction_and_words() {
    let inverted = draw(STACKS, &["--inverted"]);
    assert_eq!(inverted[1].y - inverted[0].y, 16.0);
    assert_eq!(
        names(&draw(STACKS, &["--reverse"])),
        ["all", "emit", "main", "lex", "parse", "main", "main"]
    );
    assert_eq!(draw(STACKS, &["--countname=bytes"])[0].tooltip, "all (100 bytes, 100%)");
    assert_eq!(
        header(STACKS, &["--title=A", "--subtitle=B", "--no-legend", "--countname=ms"]),
        ["A", "B", "100 ms"]
    );
}

#[test]
fn narrow_neighbours_become_a_block() {
    let stacks = "main;a 1\nmain;b 2\nmain;c 3\nmain;d 93\nmain;e 1\n";
    for narrowest in ["--minwidth=5%", "--minwidth=50"] {
        let frames = draw(stacks, &[narrowest, "--width=1020"]);
        assert_eq!(names(&frames), ["all", "main", "3 frames, each too narrow to draw", "d"]);
    }
}

#[test]
fn over_the_budget_the_lightest_calls_are_omitted_and_the_picture_says_so() {
    let stacks = "main 5\nmain;a;x 40\nmain;b 3\nmain;c;y 2\nmain;d 50\n";
    let frames = draw(stacks, &["--max-nodes=4"]);
    assert_eq!(names(&frames), ["all", "main", "a", "x", "d", "omitted"]);
    assert_eq!(frame(&frames, "main").tooltip, "main (100 samples, 100%; self 5%)");
    assert_eq!(frame(&frames, "omitted").tooltip, "omitted (5 samples, 5%)");
    assert_eq!(
        header(stacks, &["--max-nodes=4", "--highlight=[ab]$"])[1],
        "100 samples · the lightest calls are omitted from 5% of the weight · [ab]$ matches at least 40%"
    );
}

#[test]
fn a_highlight_counts_nested_matches_once() {
    let stacks = "main;walk;walk 30\nmain;other 70\n";
    assert_eq!(header(stacks, &["--highlight=walk"])[1], "100 samples · walk matches 30%");
    assert_ne!(
        frame(&draw(stacks, &["--highlight=walk"]), "walk").fill,
        frame(&draw(stacks, &[]), "walk").fill
    );
}

#[test]
fn the_legend_gives_shares_of_self_weight() {
    let stacks = "main;org/a/X.f_[j];org/b/Y.g_[j] 5\nmain;org/a/X.f_[j] 2\nmain;read_[k] 3\n";
    let own = "Own code|Y.g|50%|main|30%|X.f|20%|of all, with the libraries it calls";
    let spent = "Self|own|70%|kernel|30%|of all, by where it is spent|Packages|org.b|50%|org.a|20%";
    assert_eq!(header(stacks, &[])[2..].join("|"), format!("{own}|{spent}"));
    assert!(header(stacks, &["--reverse"]).join("|").ends_with(spent));
}

#[test]
fn the_picture_says_how_many_samples_it_rests_on() {
    assert_eq!(
        header("", &["golden/native.perf"])[1],
        "15 ms (cpu-clock) · 5 samples · own code: geo, tiler and 2 more"
    );
}

#[test]
fn a_java_method_is_one_frame_unless_suffixes_keep_it_apart() {
    assert_eq!(draw("a/B:::c_[j] 1\na/B.c 1\na.B.c 1\n", &[]).len(), 2);
    assert_eq!(draw("a/B.c_[j] 1\na/B.c_[i] 1\na/B.c_[0] 1\na/B.c_[1] 1\n", &[]).len(), 5);
}

#[test]
fn labels_shorten_by_meaning() {
    let label = |share: u32| {
        let stacks = format!("org/shop/cart/Cart:::total {share}\nrest {}\n", 1000 - share);
        draw(&stacks, &["--width=1020"]).remove(1).label
    };
    let expected = [
        Some("org.shop.cart.Cart.total"),
        Some("o.s.c.Cart.total"),
        Some("Cart.total"),
        Some("total"),
        None,
    ];
    assert_eq!([200, 130, 90, 50, 20].map(label), expected.map(|label| label.map(str::to_owned)));
}

#[test]
fn hostile_names_stay_text() {
    let outcome = run(&[
        "golden/names.folded",
        "--title=</text><script>",
        "--countname=\u{1}<",
        "--highlight=<",
    ]);
    let frames = frames(outcome.clean_text());
    for name in
        ["<script>alert(1)</script>", "]]></metadata><!-- &amp", "paint\u{FFFD}[31m caf\u{FFFD}"]
    {
        frame(&frames, name);
    }
    let document = roxmltree::Document::parse(outcome.text()).unwrap();
    assert_eq!(document.descendants().filter(|node| node.has_tag_name("script")).count(), 1);
}

#[test]
fn a_static_picture_has_a_description_and_nothing_hidden() {
    let outcome = piped(STACKS, &["--static", "--title=Build"]);
    let document = roxmltree::Document::parse(outcome.text()).unwrap();
    let parts: Vec<_> =
        document.root_element().children().filter(roxmltree::Node::is_element).collect();
    assert_eq!(
        Vec::from_iter(parts.iter().map(|part| part.tag_name().name())),
        ["title", "desc", "g"]
    );
    assert_eq!(parts[0].text(), Some("Build"));
    assert_eq!(parts[1].text(), Some("A flame graph of 100 samples."));
}

#[test]
fn a_stack_100_000_deep_is_drawn() {
    assert_eq!(draw(&format!("{}leaf 1\n", "f;".repeat(99_999)), &["--reverse"]).len(), 100_001);
}
