//! Indexes the words of some JSON documents.

use std::collections::{BTreeMap, HashMap};

use regex::Regex;
use serde_json::{Value, json};

#[inline(never)]
fn write_documents() -> Vec<String> {
    let text = |id: u32| format!("order {id} ships to depot{} on day {}", id % 97, id % 31);
    (0..3000).map(|id| json!({"id": id, "text": text(id)}).to_string()).collect()
}

#[inline(never)]
fn read_documents(texts: &[String]) -> Vec<Value> {
    texts.iter().map(|text| serde_json::from_str(text).unwrap()).collect()
}

#[inline(never)]
fn index(documents: &[Value], word: &Regex) -> HashMap<String, u32> {
    let mut counts = HashMap::new();
    for document in documents {
        for found in word.find_iter(document["text"].as_str().unwrap()) {
            *counts.entry(found.as_str().to_owned()).or_default() += 1;
        }
    }
    counts
}

#[inline(never)]
fn distance(a: &[u8], b: &[u8]) -> usize {
    let mut row = [0; 16];
    for (i, x) in a.iter().enumerate() {
        let mut diagonal = i;
        for (j, y) in b.iter().enumerate() {
            let best = (row[j] + 1).min(row[j + 1] + 1).min(diagonal + usize::from(x != y));
            (diagonal, row[j + 1]) = (row[j + 1], best);
        }
    }
    row[b.len()]
}

#[inline(never)]
fn suggest(counts: HashMap<String, u32>) -> usize {
    let sorted = BTreeMap::from_iter(counts);
    let near = |typed: &str| sorted.keys().filter(|it| distance(it.as_bytes(), typed.as_bytes()) < 3).count();
    ["depto12", "shpis", "odrer", "deopt", "dya", "warehouse"].map(near).iter().sum()
}

fn main() {
    let word = Regex::new(r"[a-z0-9]+").unwrap();
    let round = |_| suggest(index(&read_documents(&write_documents()), &word));
    println!("{}", (0..300).map(round).sum::<usize>());
}
