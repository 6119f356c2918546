//! How far the weights of a metric can be taken at their word.

/// The later is the weaker, and is what a sum of two has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Accuracy {
    #[default]
    AsRecorded,
    /// The recorder kept only some events, and they are scaled to a total that it counted.
    Estimate,
    /// The recorder left out short or frequent events.
    LowerBound,
}

impl Accuracy {
    /// What every output says of such weights. Stored files are read back by these words.
    pub fn caveat(self) -> Option<&'static str> {
        match self {
            Self::AsRecorded => None,
            Self::Estimate => Some("an estimate, scaled up from throttled events"),
            Self::LowerBound => Some("a lower bound, without short or throttled events"),
        }
    }

    /// The accuracy whose caveat a text ends in.
    pub fn stated_by(text: &str) -> Self {
        let is_stated = |it: &Self| it.caveat().is_some_and(|caveat| text.ends_with(caveat));
        [Self::Estimate, Self::LowerBound].into_iter().find(is_stated).unwrap_or_default()
    }
}
