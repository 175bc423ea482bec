//! The few loops in which the engine spends most of its time. They know only words, and nothing of types or queries.
//!
//! They are a crate so that they can be compiled for speed, while everything else is compiled for size. That holds only
//! for a function that is neither generic nor inlined, since any other is compiled with its caller.

#![no_std]

extern crate alloc;

mod key_bits;
pub mod lanes;
pub mod places;
mod row_set;
#[cfg(feature = "sketches")]
pub mod sketches;
pub mod subtotals;
pub mod vector;
mod words;

pub use key_bits::KeyBits;
pub use row_set::RowSet;
pub use words::{Words, extent};

/// A loop over a whole table calls a function for this many rows at a time. A browser first compiles WebAssembly quickly
/// and plainly, and a function gets its optimised code only when it is next called.
pub const SLICE_ROWS: usize = 1 << 14;

/// So many rows, a slice at a time.
pub fn slices(rows: usize) -> impl Iterator<Item = core::ops::Range<usize>> {
    (0..rows).step_by(SLICE_ROWS).map(move |first| first..rows.min(first + SLICE_ROWS))
}

/// A random word for each seed.
#[cfg(test)]
fn mix(seed: u64) -> u64 {
    use rand_xoshiro::rand_core::{Rng, SeedableRng};
    rand_xoshiro::SplitMix64::seed_from_u64(seed).next_u64()
}
