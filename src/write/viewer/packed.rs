//! Whole numbers as a string that neither JSON nor XML has to escape. `unpack.js` reads it.

use serde::Serialize;

use crate::profile::Weight;

/// A number is its digits in base 44, lowest first. The last is written with the first half of
/// these characters, and the others with the second half.
pub const ALPHABET: &str =
    "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ!#$%'()*+,-./:;=?@[]^_{|}~";
const BASE: u64 = ALPHABET.len() as u64 / 2;

#[derive(Default, Serialize)]
pub struct Packed(String);

impl Packed {
    pub fn push(&mut self, number: usize) {
        self.push_small(number as u64);
    }

    pub fn push_weight(&mut self, mut weight: Weight) {
        // Dividing 128 bits is slow, and hardly ever needed.
        while weight > u64::MAX.into() {
            self.digit(BASE + (weight % Weight::from(BASE)) as u64);
            weight /= Weight::from(BASE);
        }
        self.push_small(weight as u64);
    }

    fn push_small(&mut self, mut number: u64) {
        while number >= BASE {
            self.digit(BASE + number % BASE);
            number /= BASE;
        }
        self.digit(number);
    }

    fn digit(&mut self, digit: u64) {
        self.0.push(ALPHABET.as_bytes()[digit as usize].into());
    }
}
