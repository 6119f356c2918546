//! Sharing the records of a recording among threads.

use std::convert::Infallible;
use std::io::BufRead;
use std::sync::mpsc::{self, Receiver};

use super::feed::Feed;
use super::order::Held;
use super::session::Session;
use crate::parallel::{self, Worker};

/// Every player follows every mapping and keeps its own names, so more would gain little.
const MAX_PLAYERS: usize = 8;

/// Each thread unwinds and names its share of the samples into tables of its own, which are then joined.
pub fn play_in_shards<'a>(
    feed: &mut Feed<impl BufRead + Send>,
    jobs: usize,
    new_session: &(dyn Fn() -> Session<'a> + Sync),
) -> Session<'a> {
    let count = jobs.min(MAX_PLAYERS);
    let player = |number| Player {
        number,
        count,
        new_session,
        session: None,
        missed: Vec::new(),
        batch: Vec::new(),
    };
    let mut players = Vec::from_iter((0..count).map(player));
    let mut dealer = Dealer { feed, missed: vec![Vec::new(); count] };
    let Ok(()) = parallel::share(&mut dealer, &mut players, |()| Ok::<_, Infallible>(()));
    let mut sessions = players.into_iter().map(|player| player.session);
    let mut first = sessions.next().flatten().unwrap_or_else(new_session);
    dealer.missed[0].iter().for_each(|held| first.hear(held.record()));
    sessions.flatten().fold(first, Session::absorb)
}

struct Dealer<'f, R> {
    feed: &'f mut Feed<R>,
    /// For each player, what has happened to processes in the batches of the others since its last.
    missed: Vec<Vec<Held>>,
}

struct Player<'s, 'a> {
    number: usize,
    count: usize,
    new_session: &'s (dyn Fn() -> Session<'a> + Sync),
    session: Option<Session<'a>>,
    missed: Vec<Held>,
    batch: Vec<Held>,
}

impl<R: BufRead> Worker<Dealer<'_, R>> for Player<'_, '_> {
    type Outcome = ();

    fn fetch(&mut self, dealer: &mut Dealer<R>) -> bool {
        dealer.feed.sorter.reuse(std::mem::take(&mut self.batch));
        self.batch = dealer.feed.next_batch();
        if self.batch.is_empty() {
            return false;
        }
        self.missed = std::mem::take(&mut dealer.missed[self.number]);
        for held in self.batch.iter().filter(|held| Session::concerns_all(held.record())) {
            let others = (0..self.count).filter(|&number| number != self.number);
            others.for_each(|number| dealer.missed[number].push(held.clone()));
        }
        true
    }

    fn work(&mut self) {
        let session = self.session.get_or_insert_with(self.new_session);
        self.missed.drain(..).for_each(|held| session.hear(held.record()));
        self.batch.iter().for_each(|held| session.play(held.record()));
    }

    /// Each has tables of its own, which must not multiply what the limits allow.
    fn may_help(&self) -> bool {
        self.session.as_ref().is_none_or(|session| session.fits(2 * self.count))
    }
}

/// One session plays every record, while another thread reads and sorts the next ones.
pub fn play_in_order<'a>(
    feed: &mut Feed<impl BufRead + Send>,
    jobs: usize,
    mut session: Session<'a>,
) -> Session<'a> {
    let (played, returned) = mpsc::channel();
    let fetchers = &mut [Fetcher::default(), Fetcher::default()][..jobs.min(2)];
    let Ok(()) = parallel::share(&mut (feed, returned), fetchers, |batch| {
        batch.iter().for_each(|held| session.play(held.record()));
        _ = played.send(batch);
        Ok::<_, Infallible>(())
    });
    session
}

#[derive(Default)]
struct Fetcher(Vec<Held>);

impl<R: BufRead> Worker<(&mut Feed<R>, Receiver<Vec<Held>>)> for Fetcher {
    type Outcome = Vec<Held>;

    fn fetch(&mut self, (feed, played): &mut (&mut Feed<R>, Receiver<Vec<Held>>)) -> bool {
        played.try_iter().for_each(|batch| feed.sorter.reuse(batch));
        self.0 = feed.next_batch();
        !self.0.is_empty()
    }

    fn work(&mut self) -> Vec<Held> {
        std::mem::take(&mut self.0)
    }
}
