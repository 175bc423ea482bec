//! Work on many words at once. It is done on a vector register's lanes together, where the target has them.

use wide::{i32x4, i64x2, u8x16, u32x4};

use crate::prelude::*;

pub fn widened(narrow: &[i32]) -> Vec<i64> {
    let (fours, rest) = narrow.as_chunks::<4>();
    let with_signs = |&four: &[i32; 4]| -> [i64; 4] {
        let lanes = i32x4::from_array(four);
        let signs: i32x4 = lanes >> 31u32;
        let (first, second) = if cfg!(target_endian = "little") { (lanes, signs) } else { (signs, lanes) };
        bytemuck::cast([first.interleave_low(second), first.interleave_high(second)])
    };
    let mut wide = Vec::from_iter(fours.iter().map(with_signs)).into_flattened();
    wide.extend(rest.iter().map(|&word| i64::from(word)));
    wide
}

/// The least `bits` for which every word lies from −2^bits to 2^bits.
pub fn bits_needed(words: &[i64]) -> u32 {
    // Flipping a negative word's bits leaves only those that its magnitude needs.
    let magnitude = |lanes: i64x2| -> i64x2 { lanes ^ (lanes >> 63u32) };
    let (pairs, odd) = words.as_chunks::<2>();
    let mut all = magnitude(i64x2::splat(odd.first().copied().unwrap_or_default()));
    for &pair in pairs {
        all |= magnitude(i64x2::from_array(pair));
    }
    let [one, other]: [i64; 2] = all.to_array();
    i64::BITS - (one | other).leading_zeros()
}

/// Whether any word lies from `least` to `greatest`.
pub fn any_within(words: &[i64], least: i64, greatest: i64) -> bool {
    let (pairs, odd) = words.as_chunks::<2>();
    let (floor, ceiling) = (i64x2::splat(least), i64x2::splat(greatest));
    let mut are_outside = i64x2::splat(-1);
    for &pair in pairs {
        let lanes = i64x2::from_array(pair);
        are_outside &= lanes.simd_lt(floor) | lanes.simd_gt(ceiling);
    }
    !are_outside.all() || odd.iter().any(|word| (least..=greatest).contains(word))
}

pub fn any_is(numbers: &[u32], wanted: u32) -> bool {
    let (fours, rest) = numbers.as_chunks::<4>();
    let (mut found, sought) = (u32x4::splat(0), u32x4::splat(wanted));
    for &four in fours {
        found |= u32x4::from_array(four).simd_eq(sought);
    }
    found.any() || rest.contains(&wanted)
}

pub fn any_true(flags: &[bool]) -> bool {
    let (sixteens, rest) = bytemuck::cast_slice::<bool, u8>(flags).as_chunks::<16>();
    let mut all = u8x16::splat(0);
    for &sixteen in sixteens {
        all |= u8x16::from_array(sixteen);
    }
    all != u8x16::splat(0) || rest.contains(&1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hash::mix;

    #[test]
    fn each_agrees_with_a_plain_loop_at_every_length() {
        for seed in 0..2_000 {
            let word = |place: u64| mix(seed << 8 | place) as i64 >> (seed % 64);
            let words = Vec::from_iter((0..seed % 37).map(word));
            let fits = |bits: &u32| words.iter().all(|&word| (-1 << bits..1 << bits).contains(&i128::from(word)));
            assert_eq!(Some(bits_needed(&words)), (0..64).find(fits));
            let (least, greatest) = (word(20), word(21));
            assert_eq!(any_within(&words, least, greatest), words.iter().any(|word| (least..=greatest).contains(word)));
            let narrow = Vec::from_iter(words.iter().map(|&word| word as i32));
            assert_eq!(widened(&narrow), Vec::from_iter(narrow.iter().map(|&word| i64::from(word))));
            let numbers = Vec::from_iter(words.iter().map(|&word| word as u32 % 8));
            assert_eq!(any_is(&numbers, 3), numbers.contains(&3));
            assert_eq!(any_true(&Vec::from_iter(numbers.iter().map(|&number| number == 3))), numbers.contains(&3));
        }
    }
}
