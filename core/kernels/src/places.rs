//! Selection vectors: the places of the rows that pass a test, in ascending order.
//!
//! A branch on the test could not be predicted. So the outcomes are collected as bits, and only the set ones are visited.

use alloc::vec::Vec;
use core::ops::{Range, RangeInclusive};

use crate::lanes;

/// The places below `len` that pass a test.
#[inline(always)]
pub fn places_where(len: usize, passes: impl Fn(usize) -> bool) -> Vec<u32> {
    places_of_bits(len, &|run| run.rfold(0, |bits, place| bits << 1 | u64::from(passes(place))))
}

/// The places of the items that pass a test. Taken by eights, they need neither a bounds check nor a count each.
#[inline(always)]
pub(crate) fn places_of<Item: Copy>(items: &[Item], passes: impl Fn(Item) -> bool) -> Vec<u32> {
    let bits_of = |items: &[Item]| items.iter().rfold(0, |bits, &item| bits << 1 | u32::from(passes(item)));
    places_of_bits(items.len(), &|run| {
        let (eights, rest) = items[run].as_chunks::<8>();
        eights.iter().rfold(bits_of(rest).into(), |bits, eight| bits << 8 | u64::from(bits_of(eight)))
    })
}

/// The places of the words that lie in a range.
pub fn places_within(words: &[i64], range: RangeInclusive<i64>) -> Vec<u32> {
    places_of_bits(words.len(), &|run| lanes::bits_within(&words[run], *range.start(), *range.end()))
}

/// The places at which the first of two equally long lists has the lesser word.
pub fn places_less(firsts: &[i64], seconds: &[i64]) -> Vec<u32> {
    places_of_bits(firsts.len(), &|run| lanes::bits_less(&firsts[run.clone()], &seconds[run]))
}

/// The places of all numbers but one.
pub fn places_without(numbers: &[u32], unwanted: u32) -> Vec<u32> {
    places_of(numbers, move |number| number != unwanted)
}

/// `bits_of` gives a bit for each of a run of at most 64 places.
#[inline(never)]
pub(crate) fn places_of_bits(len: usize, bits_of: &dyn Fn(Range<usize>) -> u64) -> Vec<u32> {
    let mut places = Vec::new();
    for first in (0..len).step_by(64) {
        let mut bits = bits_of(first..len.min(first + 64));
        if bits == 0 {
            continue;
        }
        places.reserve(len - first);
        places.extend((0..bits.count_ones()).map(move |_| {
            let lowest = bits.trailing_zeros();
            bits &= bits - 1;
            first as u32 + lowest
        }));
    }
    places
}

/// Sorts places by the word that each is paired with. Ties keep their order.
pub fn sort_by_word(places: &mut [(i64, u32)]) {
    places.sort_by_key(|&(word, _)| word);
}

/// Turns places among the rows that were `picked` into places among all.
pub fn picked_from(picked: Option<&[u32]>, mut places: Vec<u32>) -> Vec<u32> {
    if let Some(picked) = picked {
        places.iter_mut().for_each(|place| *place = picked[*place as usize]);
    }
    places
}
