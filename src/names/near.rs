//! What someone may have meant by a name that is not there.

use std::collections::BTreeSet;

/// The few of `names` that are most like `wanted`, as a hint.
pub fn near_names<'a>(wanted: &str, names: impl Iterator<Item = &'a str>) -> Option<String> {
    const LEAST_LIKENESS: f64 = 0.8;
    const LONGEST: usize = 200;
    let wanted = wanted.replace(['^', '$', '\\', '*'], "").to_lowercase();
    let likeness = |name: &str| {
        let name = name.to_lowercase();
        // What is typed is mostly one part of a qualified name.
        let parts = name.split(|c: char| !c.is_alphanumeric() && c != '_').chain([&*name]);
        let likeness = parts.map(|part| strsim::jaro_winkler(&wanted, part)).fold(0.0, f64::max);
        if name.contains(&wanted) { likeness.max(0.95) } else { likeness }
    };
    let near = (names.filter(|name| name.len() <= LONGEST))
        .map(|name| (likeness(name), name))
        .filter(|&(likeness, _)| likeness >= LEAST_LIKENESS)
        .map(|(likeness, name)| (((1.0 - likeness) * 1e6) as u32, name.len(), name));
    let nearest =
        BTreeSet::from_iter(near).into_iter().take(3).map(|(.., name)| format!("`{name}`"));
    let nearest = Vec::from_iter(nearest);
    (!nearest.is_empty()).then(|| format!("similar names: {}", nearest.join(", ")))
}
