use std::hint::black_box;
use std::time::{Duration, Instant};

#[inline(never)]
fn hot(start: Instant) {
    while start.elapsed() < Duration::from_millis(60) {
        (0..9_999).for_each(|number| _ = black_box(number));
    }
}

#[inline(never)]
fn rest() {
    std::thread::sleep(Duration::from_millis(140));
    black_box(());
}

fn main() {
    for _ in 0..10 {
        hot(Instant::now());
        rest();
    }
}
