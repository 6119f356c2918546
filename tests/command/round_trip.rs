//! What flamesmith writes reads back the same.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::run::piped;

/// Names that look like something else in one format or another.
const NAMES: &str = r#"(#|# a|#a|step 1|7|0\.5|1e3|-2|a b|a  b|a:12|a_\[k\]|@\[|\]: 3|\{"a":|<svg|&amp;|é\u{1F525}|a;b|a\tb| a|a\u{FEFF}|cycles:|main`f|"q"|\[unknown\])"#;

/// As speedscope's JSON, which can hold any name.
fn profile(stacks: &[(Vec<String>, u32)]) -> String {
    let frames = Vec::from_iter(
        stacks.iter().flat_map(|(names, _)| names).map(|name| json!({"name": name})),
    );
    let mut indices = 0..;
    let samples = Vec::from_iter(
        stacks.iter().map(|(names, _)| Vec::from_iter(indices.by_ref().take(names.len()))),
    );
    let weights = Vec::from_iter(stacks.iter().map(|(_, weight)| weight));
    let sampled = json!({"type": "sampled", "name": "", "unit": "none", "samples": samples, "weights": weights});
    json!({"profiles": [sampled], "shared": {"frames": frames}}).to_string()
}

/// The substitutions that the manual lists for folded stacks.
fn as_folded(name: &str) -> String {
    name.replace(';', ":").replace(['\t', '\u{FEFF}'], "\u{FFFD}").trim().to_owned()
}

/// Each function's name and weights.
fn table(input: impl AsRef<[u8]>) -> Vec<(Value, Value, Value)> {
    let outcome = piped(input, &["--to=json", "--raw-names", "--strict"]);
    let summary: Value = serde_json::from_str(outcome.clean_text()).unwrap();
    let row = |it: &Value| (it["name"].clone(), it["self"].clone(), it["total"].clone());
    summary["functions"].as_array().unwrap().iter().map(row).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn awkward_names_survive(stacks in prop::collection::vec((prop::collection::vec(NAMES, 1..4), 1..999_u32), 1..4)) {
        let write = |input: &[u8], output| piped(input, &["--raw-names", "--strict", "--to", output]).stdout;
        let input = profile(&stacks).into_bytes();
        let text = write(&input, "folded");
        for output in ["pprof", "svg"] {
            let written = write(&input, output);
            prop_assert_eq!(table(&written), table(&input), "{}", output);
            prop_assert_eq!(&write(&written, "folded"), &text, "{}", output);
        }
        let substituted = stacks.iter().map(|(names, weight)| (names.iter().map(|name| as_folded(name)).collect(), *weight));
        let expected = write(profile(&Vec::from_iter(substituted)).as_bytes(), "folded");
        prop_assert_eq!(String::from_utf8(write(&text, "folded")), String::from_utf8(expected));
    }
}
