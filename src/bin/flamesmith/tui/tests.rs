use crossterm::event::{Event, KeyCode, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use proptest::prelude::*;
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::style;

use super::{Colors, Query, Subject, Viewer};
use flamesmith::{FlameGraph, Frame, Profile, ReadOptions, Sample, Theme, Unit};

const STACKS: &str = "main;serve;lookup;hash 30\nmain;serve;lookup;compare 20\nmain;load;parse 40\nmain;load;hash 10\n";

fn dark() -> FlameGraph {
    let mut graph = FlameGraph::new();
    graph.style.theme = Some(Theme::Dark);
    graph
}

struct Session {
    viewer: Viewer,
    terminal: Terminal<TestBackend>,
    folder: tempfile::TempDir,
}

fn profile(stacks: &str) -> Profile {
    Profile::from_bytes(stacks.as_bytes()).unwrap()
}

impl Session {
    fn new(profile: Profile) -> Self {
        Self::with(profile, FlameGraph::new(), Colors::All)
    }

    fn with(profile: Profile, graph: FlameGraph, colors: Colors) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let subject = Subject { profile, graph, picture_path: folder.path().join("view.svg") };
        let query = Query::new(Vec::new(), false, None, Theme::Dark);
        let viewer = Viewer::new(subject, query, None, false, colors).unwrap();
        let mut session =
            Self { viewer, terminal: Terminal::new(TestBackend::new(80, 24)).unwrap(), folder };
        session.send(&Event::FocusGained);
        session
    }

    fn send(&mut self, event: &Event) -> String {
        self.viewer.handle(event);
        self.terminal.draw(|frame| self.viewer.paint(frame.buffer_mut())).unwrap();
        let buffer = self.terminal.backend().buffer();
        let rows = buffer.content.chunks(buffer.area.width.max(1).into());
        rows.map(|row| String::from_iter(row.iter().map(|cell| cell.symbol())) + "\n").collect()
    }

    /// Returns the screen after the last key.
    fn press(&mut self, keys: &str) -> String {
        let code = |key| match key {
            '↑' => KeyCode::Up,
            '↓' => KeyCode::Down,
            '←' => KeyCode::Left,
            '→' => KeyCode::Right,
            '⏎' => KeyCode::Enter,
            '⎋' => KeyCode::Esc,
            letter => KeyCode::Char(letter),
        };
        keys.chars().fold(String::new(), |_, key| self.send(&Event::Key(code(key).into())))
    }

    #[track_caller]
    fn expect(&mut self, keys: &str, phrase: &str) -> String {
        let screen = self.press(keys);
        assert!(screen.contains(phrase), "no `{phrase}` after {keys} in:\n{screen}");
        screen
    }
}

#[test]
fn bars_have_the_widths_and_the_colours_of_the_picture() {
    let mut session = Session::new(profile(STACKS));
    session.expect(" ", &format!("{:40}{:15}▕{:23}▕\n", "", "compare", "hash"));
    session.expect(" ", &format!("{:7}▕{:31}▕{:39}▕\n", "hash", "parse", "lookup"));
    let (scene, _) = dark().scene(profile(STACKS)).unwrap();
    let main = scene.rectangles().nth(1).unwrap().fill();
    assert_eq!(session.terminal.backend().buffer()[(0, 19)].bg, main.rgb().into());
    for (colors, expected) in [
        (Colors::Indexed, style::Color::Indexed(main.ansi256())),
        (Colors::None, style::Color::Reset),
    ] {
        let session = Session::with(profile(STACKS), FlameGraph::new(), colors);
        assert_eq!(session.terminal.backend().buffer()[(0, 19)].bg, expected);
    }
}

#[test]
fn keys_and_the_mouse_move_and_zoom() {
    let mut session = Session::new(profile(STACKS));
    session.expect("↑↑→↑", "lookup (50 samples, 50%; self 0%)");
    assert!(!session.expect("⏎", &format!("{:79}▕", "lookup")).contains("parse"));
    session.expect("⎋", "parse");
    let kind = MouseEventKind::Down(MouseButton::Left);
    let click = MouseEvent { kind, column: 20, row: 17, modifiers: KeyModifiers::NONE };
    assert!(session.send(&Event::Mouse(click)).contains(&format!("{:79}▕", "parse")));
    session.terminal.backend_mut().resize(120, 30);
    assert!(session.send(&Event::Resize(120, 30)).contains(&format!("{:119}▕", "parse")));
}

#[test]
fn every_narrow_and_every_deep_frame_can_be_reached() {
    let wide = String::from_iter((100..900).map(|number| format!("main;f{number} 1\n")));
    Session::new(profile(&wide)).expect("↑↑⏎→", "f101 (1 sample");
    let mut deep = Session::new(profile(&format!("{}bottom 1\n", "again;".repeat(50))));
    deep.expect(" ", "▴");
    deep.expect(&"↑".repeat(51), &format!("{:79}▕", "bottom"));
}

#[test]
fn a_search_counts_visits_and_filters() {
    let mut session = Session::new(profile(STACKS));
    assert!(session.expect("/hash⏎", "hash matches 40%").contains("hash (30 samples"));
    session.expect("n", "hash (10 samples");
    assert!(!session.expect("o", "40 samples · 40% of the profile").contains("parse"));
    session.expect("u", "parse");
    session.expect("/(⏎", "is no regular expression");
    session.expect("r↑d", "leaves no samples");
}

#[test]
fn callers_claim_no_self_weight() {
    let mut session = Session::new(profile(STACKS));
    session.expect("b↑", "hash (40 samples, 40%; self 40%)");
    session.expect("u/lookup⏎p", "callers of lookup");
    session.expect("↑", "lookup (50 samples, 100%)");
    session.expect("↑", "serve (50 samples, 100%)");
    session.expect("b", "callees of lookup");
}

#[test]
fn the_table_leads_to_a_function() {
    let mut session = Session::new(profile(STACKS));
    session.expect("f", "40  40.00%         40  40.00%  hash");
    session.expect("s↓↓p", "callers of lookup");
}

#[test]
fn the_table_opens_with_the_users_own_functions() {
    let stacks = "shop.Cart.total;java.util.HashMap.get 70\nshop.Cart.total 10\nshop.Cart.add 20\n";
    let mut session = Session::new(profile(stacks));
    let own = session.expect("f", "80  80.00%         10  10.00%  shop.Cart.total");
    assert!(!own.contains("HashMap"), "{own}");
    session.expect("s", "70  70.00%         70  70.00%  java.util.HashMap.get");
    session.expect("ss↓p", "callers of shop.Cart.add");
}

#[test]
fn the_table_is_filtered_by_plain_text_and_keeps_the_ends_of_names() {
    let long = format!("{}.(*Cart).Total", "shop/".repeat(20));
    let mut session = Session::new(profile(&format!("{STACKS}main;{long} 1310000000\n")));
    let table = session.expect("f", "shop/.(*Cart).Total\n");
    assert_eq!(table.lines().filter(|line| line.get(20..21) == Some("%")).count(), 9, "{table}");
    assert!(!session.expect("/(*cart)", "names with (*cart): 1").contains("hash"));
    assert!(!session.expect("⏎s", "Total▾").contains("hash"));
    session.expect("⎋", "hash");
    session.expect("/look⏎p", "callers of lookup");
}

#[test]
fn a_thread_and_a_metric_can_be_chosen() {
    let mut threads = Profile::measuring("cpu", Unit::Nanoseconds);
    for (name, id, weight) in [("reader", 1, 300), ("writer", 11, 100)] {
        threads.add_sample(
            &Sample::new([Frame::new(format!("as_{name}"))]).weight(weight).thread(name, id),
        );
    }
    let mut session = Session::new(threads);
    session.expect("T", "100 ns     25%  writer (11)");
    assert!(!session.expect("↓⏎", "as_reader").contains("as_writer"));
    session.expect("T⏎", "as_writer");

    let mut session = Session::new(Profile::read("golden/jfr/jdk25.jfr.xz").unwrap());
    let index = session.viewer.subject.profile.metric_names().position(|it| it == "alloc").unwrap();
    session.expect(&format!("m{}⏎", "↓".repeat(index)), "Allocated bytes");
}

#[test]
fn a_comparison_names_its_cause() {
    let after = profile("main;parse 3000\nmain;draw 1000\n");
    let mut session =
        Session::new(after.compare_with(profile("main;parse 1000\nmain;draw 1000\n")).unwrap());
    session.expect("↑↑", "parse (1,000 samples → 3,000 samples, +200%");
    session.expect("x", &format!("{:19}▕{:59}▕", "draw", "parse"));
}

#[test]
fn a_saved_view_is_zoomed_and_replaces_nothing() {
    let mut session = Session::new(profile(STACKS));
    session.expect("↑↑⏎SS", "view-2.svg");
    let saved = std::fs::read_to_string(session.folder.path().join("view.svg")).unwrap();
    let graph = dark().zoom("load").unwrap();
    let expected =
        graph.render(profile(STACKS), flamesmith::Output::Svg).unwrap().into_bytes().unwrap();
    assert_eq!(saved.as_bytes(), expected);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_keys_and_no_size_break_the_screen(
        keys in "[↑↑↑↓←→⏎⎋/nNodpeubrfmTxits?]{0,40}",
        (columns, rows) in (0..90_u16, 0..30_u16),
        is_chart: bool,
    ) {
        let stacks = format!("{STACKS}main;\x1b[2J注文\u{202e} 9\nmain;a 0.1\nmain;b 0.1\nmain;c;d 0.1\n");
        let profile = ReadOptions::new().keep_order(is_chart).read_bytes(stacks.as_bytes()).unwrap();
        let mut graph = FlameGraph::new();
        graph.view.is_chart = is_chart;
        let mut session = Session::with(profile, graph, Colors::All);
        session.terminal.backend_mut().resize(columns, rows);
        let is_steered = session.press(&keys).contains(['\x1b', '\u{202e}']);
        prop_assert!(!is_steered);
    }
}
