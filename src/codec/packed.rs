//! Whole numbers as a string that neither JSON nor XML has to escape. The viewer's
//! `unpack.js` reads them too.

use serde::{Deserialize, Serialize};

/// A number is its digits in base 44, lowest first. The last is written with the first half of
/// these characters, and the others with the second half.
pub const ALPHABET: &str =
    "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ!#$%'()*+,-./:;=?@[]^_{|}~";
const BASE: u64 = ALPHABET.len() as u64 / 2;

#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Packed(String);

impl Packed {
    pub fn push(&mut self, number: usize) {
        self.push_small(number as u64);
    }

    /// Pushes 0 for none, and otherwise one more than the number.
    pub fn push_optional(&mut self, number: Option<usize>) {
        self.push(number.map_or(0, |number| number + 1));
    }

    pub fn push_weight(&mut self, mut weight: u128) {
        // Dividing 128 bits is slow, and hardly ever needed.
        while weight > u64::MAX.into() {
            self.digit(BASE + (weight % u128::from(BASE)) as u64);
            weight /= u128::from(BASE);
        }
        self.push_small(weight as u64);
    }

    /// Pushes the step from `previous` to `number`, as `size * 2 + is backwards`, and takes it.
    pub fn push_step(&mut self, previous: &mut u64, number: u64) {
        self.push_weight(
            u128::from(number.abs_diff(*previous)) * 2 + u128::from(number < *previous),
        );
        *previous = number;
    }

    /// The numbers, unless it holds something else.
    pub fn unpack(&self) -> Option<Numbers> {
        let mut digits = [None; 256];
        (0..)
            .zip(ALPHABET.bytes())
            .for_each(|(digit, byte)| digits[usize::from(byte)] = Some(digit));
        let (mut numbers, mut number, mut place) = (Vec::new(), 0_u128, 1_u128);
        for byte in self.0.bytes() {
            let digit: u64 = digits[usize::from(byte)]?;
            number = number.checked_add(place.checked_mul((digit % BASE).into())?)?;
            if digit < BASE {
                numbers.push(number);
                (number, place) = (0, 1);
            } else {
                place = place.checked_mul(BASE.into())?;
            }
        }
        (place == 1).then_some(Numbers(numbers.into_iter()))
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

/// The unpacked numbers that are still to be read. Each read gives `None` at their end.
#[derive(Default)]
pub struct Numbers(std::vec::IntoIter<u128>);

impl Numbers {
    pub fn is_empty(&self) -> bool {
        self.0.len() == 0
    }

    pub fn weight(&mut self) -> Option<u128> {
        self.0.next()
    }

    pub fn index(&mut self) -> Option<usize> {
        self.weight()?.try_into().ok()
    }

    /// What [`Packed::push_optional`] pushed.
    pub fn optional_index(&mut self) -> Option<Option<usize>> {
        Some(self.index()?.checked_sub(1))
    }
}
