//! Calling a builder's setter for each value that a flag was given.

use flamesmith::Result;

pub trait Setters: Sized {
    /// `values` is an `Option` for a flag that is given once, and a list for one that is repeated.
    fn each<T>(self, values: impl IntoIterator<Item = T>, set: impl Fn(Self, T) -> Self) -> Self {
        values.into_iter().fold(self, set)
    }

    fn try_each<T>(
        self,
        values: impl IntoIterator<Item = T>,
        set: impl Fn(Self, T) -> Result<Self>,
    ) -> Result<Self> {
        values.into_iter().try_fold(self, set)
    }
}

impl Setters for flamesmith::ReadOptions {}

/// The first of several ways to say one thing that was used.
pub fn first<T>(ways: impl IntoIterator<Item = Option<T>>) -> Option<T> {
    ways.into_iter().flatten().next()
}
