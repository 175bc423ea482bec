//! A Bloom filter of one hash, for the probe rows of a join that few of them survive.
//!
//! It has a bit for each value of a key's lowest bits. A row whose bit is clear has no match, and is spared the search of
//! the hash table. Keys are often numbered from 1, and then no two share a bit.

use crate::batch::places_where;
use crate::exec::Meter;
use crate::prelude::*;

const BITS_PER_KEY: usize = 32;
/// From 4 KB, which costs next to nothing, to 1 MB, which may still be in the cache.
const FEWEST_BITS: usize = 1 << 15;
const MOST_BITS: usize = 1 << 23;

pub(super) struct KeyFilter {
    bits: Vec<u32>,
}

impl KeyFilter {
    /// Of keys that are one word each.
    pub fn new(keys: &[i64]) -> Self {
        let size = keys.len().saturating_mul(BITS_PER_KEY).clamp(FEWEST_BITS, MOST_BITS).next_power_of_two();
        let mut bits = vec![0; size / 32];
        for &key in keys {
            bits[key as usize % size / 32] |= 1 << (key as u32 % 32);
        }
        Self { bits }
    }

    /// The places of the keys that the table may have.
    pub fn passing(&self, keys: &[i64]) -> Vec<u32> {
        let (bits, wrap) = (self.bits.as_slice(), self.bits.len() - 1);
        places_where(keys.len(), move |row| bits[(keys[row] as usize / 32) & wrap] >> (keys[row] as u32 % 32) & 1 == 1)
    }

    pub fn measure(&self, meter: &mut Meter) {
        meter.add_fixed(4 * self.bits.len() as u64);
    }
}
