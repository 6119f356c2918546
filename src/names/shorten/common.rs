//! The words with which several labels of a picture start, and which so tell none of them apart.

use std::collections::BTreeSet;

use ahash::AHashMap;

/// No more words than this count as a name's start.
const MAX_WORDS: usize = 3;
/// What remains has to be at least this long.
const LEAST_REST: usize = 3;

/// `viewer/label.js` follows the same rules.
#[derive(Debug, Default)]
pub struct CommonStarts(BTreeSet<String>);

impl CommonStarts {
    /// `labels` are distinct.
    pub fn of<'a>(labels: impl Iterator<Item = &'a str>) -> Self {
        let mut counts = AHashMap::<&str, u32>::new();
        for label in labels {
            word_starts(label).for_each(|at| *counts.entry(&label[..at]).or_default() += 1);
        }
        let common = counts.into_iter().filter(|&(_, count)| count > 1);
        Self(common.map(|(start, _)| start.to_owned()).collect())
    }

    pub fn all(&self) -> Vec<String> {
        self.0.iter().cloned().collect()
    }

    /// The lengths of the shortest and the longest start that `label` shares. They are 0 if it has none.
    pub fn lengths(&self, label: &str) -> [usize; 2] {
        let mut shared = word_starts(label).take_while(|&at| self.0.contains(&label[..at]));
        let first = shared.next().unwrap_or(0);
        [first, shared.last().unwrap_or(first)]
    }
}

/// Where the second and later words start in `sqlite3VdbeExec`, `sqlite3_step` or `ui.js:12`. Only the
/// plain start of a label counts, so these are the same in bytes, in UTF-16 and in columns.
fn word_starts(label: &str) -> impl Iterator<Item = usize> {
    let bytes = label.as_bytes();
    let plain =
        bytes.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"_.:$".contains(byte));
    let first_letter = bytes.iter().position(u8::is_ascii_alphanumeric).unwrap_or(bytes.len());
    let starts_word = move |&at: &usize| match (bytes[at - 1], bytes[at]) {
        (before, own) if !before.is_ascii_alphanumeric() => own.is_ascii_alphanumeric(),
        (before, own) => own.is_ascii_uppercase() && !before.is_ascii_uppercase(),
    };
    // The extension of a file is no word of its own.
    let is_extension = move |&at: &usize| bytes[at - 1] == b'.' && bytes[at].is_ascii_lowercase();
    let end = plain.count().min(bytes.len().saturating_sub(LEAST_REST - 1));
    (first_letter + 2..end).filter(starts_word).filter(move |at| !is_extension(at)).take(MAX_WORDS)
}

#[cfg(test)]
mod tests {
    use super::CommonStarts;

    #[test]
    fn only_whole_words_that_others_share_count() {
        let labels = [
            "sqlite3VdbeExec",
            "sqlite3VdbeHalt",
            "sqlite3Step",
            "sqliteLike",
            "tsc.js:120",
            "tsc.js:977",
        ];
        let starts = CommonStarts::of(labels.into_iter());
        assert_eq!(
            labels.map(|label| starts.lengths(label)),
            [[7, 11], [7, 11], [7, 7], [0, 0], [7, 7], [7, 7]]
        );
    }
}
