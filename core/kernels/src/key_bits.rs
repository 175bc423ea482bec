//! A Bloom filter of one hash: a bit for each value of a key's lowest bits.
//!
//! A word whose bit is clear is none of the keys. Keys are often numbered from 1, and then no two share a bit.

use alloc::vec;
use alloc::vec::Vec;

use crate::places::places_of;

const BITS_PER_KEY: usize = 32;
/// From 4 KB, which costs next to nothing, to 1 MB, which may still be in the cache.
const FEWEST_BITS: usize = 1 << 15;
const MOST_BITS: usize = 1 << 23;

pub struct KeyBits(Vec<u32>);

impl KeyBits {
    /// Of one part of some keys, which are `width` words each.
    pub fn new(keys: &[i64], width: usize, part: usize) -> Self {
        let size = (keys.len() / width).saturating_mul(BITS_PER_KEY).clamp(FEWEST_BITS, MOST_BITS).next_power_of_two();
        let mut bits = vec![0; size / 32];
        for key in keys.chunks_exact(width) {
            bits[(key[part] as usize & (size - 1)) / 32] |= 1 << (key[part] as u32 % 32);
        }
        Self(bits)
    }

    /// Whether a word may be one of the keys.
    #[inline(always)]
    pub(crate) fn test(&self) -> impl Fn(i64) -> bool + Copy {
        // The length is a power of two, so this mask wraps a number around to a place.
        let (bits, wrap) = (self.0.as_slice(), self.0.len() - 1);
        move |word| bits[(word as usize / 32) & wrap] >> (word as u32 % 32) & 1 == 1
    }

    /// The places of the words that may be among the keys.
    pub fn places_among(&self, words: &[i64]) -> Vec<u32> {
        places_of(words, self.test())
    }

    pub fn bytes(&self) -> u64 {
        4 * self.0.len() as u64
    }
}
