//! Reading many inputs: small files side by side, and a large one with all the threads.

use std::num::NonZeroUsize;

use super::{Input, ReadOptions};
use crate::error::Result;
use crate::model::Profile;
use crate::parallel::{self, Worker};

/// Each thread may hold several profiles of this size that wait for their turn, and a compressed one
/// grows by far more than ten times.
const SMALL_BYTES: u64 = 4 << 20;

/// Gives `take` the outcome of each input in their order. An error of `take` gets the input's name.
pub fn read_in_order<'a>(
    inputs: Vec<Input<'a>>,
    options: &ReadOptions,
    read: impl Fn(&ReadOptions, Input<'a>) -> Result<Profile> + Sync,
    mut take: impl FnMut(Result<Profile>) -> Result<()>,
) -> Result<()> {
    let is_small = |input: &Input| {
        let file = input.path().and_then(|path| path.metadata().ok());
        file.is_some_and(|file| file.is_file() && file.len() <= SMALL_BYTES)
    };
    let jobs = if inputs.iter().all(is_small) { options.job_count().min(inputs.len()) } else { 1 };
    let alone = (jobs > 1).then(|| options.clone().jobs(NonZeroUsize::MIN));
    let read = |input| read(alone.as_ref().unwrap_or(options), input);
    let mut readers = Vec::from_iter((0..jobs.max(1)).map(|_| Reader { read: &read, input: None }));
    parallel::share(&mut inputs.into_iter(), &mut readers, |(name, profile)| {
        take(profile).map_err(|error| error.in_file(name))
    })
}

struct Reader<'a, 'r, F> {
    read: &'r F,
    input: Option<Input<'a>>,
}

impl<'a, F> Worker<std::vec::IntoIter<Input<'a>>> for Reader<'a, '_, F>
where
    F: Fn(Input<'a>) -> Result<Profile> + Sync,
{
    type Outcome = (String, Result<Profile>);

    fn fetch(&mut self, inputs: &mut std::vec::IntoIter<Input<'a>>) -> bool {
        self.input = inputs.next();
        self.input.is_some()
    }

    fn work(&mut self) -> Self::Outcome {
        let input = self.input.take().expect("it has fetched one");
        (input.name(), (self.read)(input))
    }
}
