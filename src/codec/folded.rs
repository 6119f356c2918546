//! The first lines of folded text that would otherwise be misread. Other tools take them for comments.

/// Starts a text that was made from a call graph, after any [`Mark`].
pub const ESTIMATE: &str = "# flamesmith: the stacks are estimated from a call graph";

/// Starts the line that has a metric's [caveat](crate::model::Accuracy::caveat), after those.
pub const WEIGHTS_ARE: &str = "# flamesmith: each weight is ";

/// Says how many weights each line has, and that no other line is a comment.
#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    OneWeight,
    TwoWeights,
}

impl Mark {
    pub fn line(self) -> &'static str {
        match self {
            Self::OneWeight => "# flamesmith: each line below is a stack and one weight",
            Self::TwoWeights => "# flamesmith: each line below is a stack and two weights",
        }
    }

    /// The mark that a text starts with.
    pub fn at_start(text: &[u8]) -> Option<Self> {
        [Self::OneWeight, Self::TwoWeights]
            .into_iter()
            .find(|mark| text.starts_with(mark.line().as_bytes()))
    }
}

/// Whether a line is a comment, in a text with no mark. `#validate;main 90` is a stack.
pub fn is_comment(line: &[u8]) -> bool {
    matches!(line, [b'#'] | [b'#', b' ' | b'\t', ..])
}
