//! Work on many words at once. It is done on a vector register's lanes together, where the target has them.
//!
//! The lanes are spelt out, since the compiler's own are slower in WebAssembly.

use alloc::vec::Vec;

use wide::{i32x4, i64x2, u8x16, u32x4};

/// Replaces `wide` by the same numbers in 64 bits. It uses the list's memory again, if that can be cut into eights.
pub fn widen(narrow: &[i32], wide: &mut Vec<i64>) {
    let with_signs = |lanes: i32x4| {
        let signs: i32x4 = lanes >> 31u32;
        let (first, second) = if cfg!(target_endian = "little") { (lanes, signs) } else { (signs, lanes) };
        [first.interleave_low(second), first.interleave_high(second)]
    };
    let widened = |&eight: &[i32; 8]| -> [i64; 8] {
        let [first, second]: [i32x4; 2] = bytemuck::cast(eight);
        bytemuck::cast([with_signs(first), with_signs(second)])
    };
    wide.clear();
    let mut filled: Vec<[i64; 8]> = bytemuck::try_cast_vec(core::mem::take(wide)).unwrap_or_default();
    filled.reserve_exact(narrow.len().div_ceil(8));
    let (eights, rest) = narrow.as_chunks::<8>();
    filled.extend(eights.iter().map(widened));
    *wide = filled.into_flattened();
    wide.extend(rest.iter().map(|&word| i64::from(word)));
}

/// The least `bits` for which every word lies from −2^bits to 2^bits.
pub fn bits_needed(words: &[i64]) -> u32 {
    // A word differs from its double wherever two neighbouring bits differ, and above the highest such place is only its sign.
    let changes = |lanes: i64x2| lanes ^ (lanes + lanes);
    let (eights, rest) = words.as_chunks::<8>();
    let mut all = i64x2::splat(1);
    for &eight in eights {
        let [first, second, third, fourth]: [i64x2; 4] = bytemuck::cast(eight);
        all |= changes(first) | changes(second) | changes(third) | changes(fourth);
    }
    let [one, other]: [i64; 2] = all.to_array();
    (rest.iter().fold(one | other, |all, word| all | word ^ word << 1) as u64).ilog2()
}

/// For at most 64 words: a bit for each, from the lowest, that is set if it lies from `least` to `greatest`.
#[inline(always)]
pub fn bits_within(words: &[i64], least: i64, greatest: i64) -> u64 {
    if least > greatest {
        return 0;
    }
    // Counted from `least` with wrapping, a word below it comes out too large, so one comparison tests both ends.
    let shift = i64::MIN.wrapping_sub(least);
    let top = greatest.wrapping_add(shift);
    let (shifts, tops) = (i64x2::splat(shift), i64x2::splat(top));
    let outside = |lanes: i64x2| u64::from((lanes + shifts).simd_gt(tops).to_bitmask());
    let (eights, rest) = words.as_chunks::<8>();
    let mut bits = rest.iter().rfold(0, |bits, word| bits << 1 | u64::from(word.wrapping_add(shift) <= top));
    for &eight in eights.iter().rev() {
        let [first, second, third, fourth]: [i64x2; 4] = bytemuck::cast(eight);
        bits = bits << 8 | 0xff ^ (outside(first) | outside(second) << 2 | outside(third) << 4 | outside(fourth) << 6);
    }
    bits
}

/// The same for words that are stored in 32 bits.
#[inline(always)]
pub fn narrow_bits_within(words: &[i32], least: i64, greatest: i64) -> u64 {
    let (least, greatest) = (least.max(i32::MIN.into()), greatest.min(i32::MAX.into()));
    if least > greatest {
        return 0;
    }
    let shift = i32::MIN.wrapping_sub(least as i32);
    let top = (greatest as i32).wrapping_add(shift);
    let (shifts, tops) = (i32x4::splat(shift), i32x4::splat(top));
    let outside = |lanes: i32x4| u64::from((lanes + shifts).simd_gt(tops).to_bitmask());
    let (runs, rest) = words.as_chunks::<16>();
    let mut bits = rest.iter().rfold(0, |bits, word| bits << 1 | u64::from(word.wrapping_add(shift) <= top));
    for &run in runs.iter().rev() {
        let [first, second, third, fourth]: [i32x4; 4] = bytemuck::cast(run);
        bits =
            bits << 16 | 0xffff ^ (outside(first) | outside(second) << 4 | outside(third) << 8 | outside(fourth) << 12);
    }
    bits
}

/// For at most 64 pairs of words: a bit for each, from the lowest, that is set if the first is the less.
#[inline]
pub fn bits_less(firsts: &[i64], seconds: &[i64]) -> u64 {
    let less = |firsts: i64x2, seconds: i64x2| u64::from(seconds.simd_gt(firsts).to_bitmask());
    let ((first_fours, first_rest), (second_fours, second_rest)) = (firsts.as_chunks::<4>(), seconds.as_chunks::<4>());
    let bits =
        first_rest.iter().zip(second_rest).rfold(0, |bits, (first, second)| bits << 1 | u64::from(first < second));
    first_fours.iter().zip(second_fours).rfold(bits, |bits, (&firsts, &seconds)| {
        let (firsts, seconds): ([i64x2; 2], [i64x2; 2]) = (bytemuck::cast(firsts), bytemuck::cast(seconds));
        bits << 4 | less(firsts[0], seconds[0]) | less(firsts[1], seconds[1]) << 2
    })
}

/// Each pair's sum, difference and product. They wrap around, so the caller must know that the words are small.
pub fn sums(left: &[i64], right: &[i64]) -> Vec<i64> {
    combined(left, right, |left, right| left + right)
}

pub fn differences(left: &[i64], right: &[i64]) -> Vec<i64> {
    combined(left, right, |left, right| left - right)
}

pub fn products(left: &[i64], right: &[i64]) -> Vec<i64> {
    combined(left, right, |left, right| left * right)
}

/// Multiplies each word where it lies. That wraps around too.
pub fn multiply(words: &mut [i64], factor: i64) {
    let (fours, rest) = words.as_chunks_mut::<4>();
    for four in fours {
        let [first, second]: [i64x2; 2] = bytemuck::cast(*four);
        *four = bytemuck::cast([first * i64x2::splat(factor), second * i64x2::splat(factor)]);
    }
    rest.iter_mut().for_each(|word| *word = word.wrapping_mul(factor));
}

/// Each pair of words, made into one. Both lists are equally long.
#[inline(always)]
fn combined(left: &[i64], right: &[i64], combine: impl Fn(i64x2, i64x2) -> i64x2) -> Vec<i64> {
    let ((lefts, left_odd), (rights, right_odd)) = (left.as_chunks::<2>(), right.as_chunks::<2>());
    let pair = |left: [i64; 2], right: [i64; 2]| combine(i64x2::from_array(left), i64x2::from_array(right)).to_array();
    let rights = &rights[..lefts.len()];
    let mut words = Vec::from_iter((0..lefts.len()).map(|place| pair(lefts[place], rights[place]))).into_flattened();
    if let ([left], [right]) = (left_odd, right_odd) {
        words.push(pair([*left; 2], [*right; 2])[0]);
    }
    words
}

/// Fills `pairs` with a word from each list in turn.
pub fn interleave(firsts: &[i64], seconds: &[i64], pairs: &mut [i64]) {
    let (firsts, seconds) = (&firsts[..pairs.len() / 2], &seconds[..pairs.len() / 2]);
    let ((first_twos, first_odd), (second_twos, second_odd)) = (firsts.as_chunks::<2>(), seconds.as_chunks::<2>());
    let (fours, odd) = pairs.as_chunks_mut::<4>();
    for (four, (&firsts, &seconds)) in fours.iter_mut().zip(first_twos.iter().zip(second_twos)) {
        let (firsts, seconds) = (i64x2::from_array(firsts), i64x2::from_array(seconds));
        *four = bytemuck::cast([firsts.interleave_low(seconds), firsts.interleave_high(seconds)]);
    }
    if let ([first], [second]) = (first_odd, second_odd) {
        odd.copy_from_slice(&[*first, *second]);
    }
}

/// `len` copies of a word.
pub fn repeated(word: i64, len: usize) -> Vec<i64> {
    let eight: [i64; 8] = bytemuck::cast([i64x2::splat(word); 4]);
    let mut words = Vec::from_iter((0..len.div_ceil(8)).map(|_| eight)).into_flattened();
    words.truncate(len);
    words
}

pub fn any_is(numbers: &[u32], wanted: u32) -> bool {
    let (eights, rest) = numbers.as_chunks::<8>();
    let (mut found, sought) = (u32x4::splat(0), u32x4::splat(wanted));
    for &eight in eights {
        let [first, second]: [u32x4; 2] = bytemuck::cast(eight);
        found |= first.simd_eq(sought) | second.simd_eq(sought);
    }
    found.any() || rest.contains(&wanted)
}

pub fn any_true(flags: &[bool]) -> bool {
    let (runs, rest) = bytemuck::cast_slice::<bool, u8>(flags).as_chunks::<32>();
    let mut all = u8x16::splat(0);
    for &run in runs {
        let [first, second]: [u8x16; 2] = bytemuck::cast(run);
        all |= first | second;
    }
    all != u8x16::splat(0) || rest.contains(&1)
}

#[cfg(test)]
mod tests {

    use alloc::vec;

    use super::*;
    use crate::mix;

    #[test]
    fn each_agrees_with_a_plain_loop_at_every_length() {
        for seed in 0..2_000 {
            let word = |place: u64| mix(seed << 8 | place) as i64 >> (seed % 64);
            let words = Vec::from_iter((0..seed % 65).map(word));
            let fits = |bits: &u32| words.iter().all(|&word| (-1 << bits..1 << bits).contains(&i128::from(word)));
            assert_eq!(Some(bits_needed(&words)), (0..64).find(fits));
            let (least, greatest) = (word(20), word(21));
            let narrow = Vec::from_iter(words.iter().map(|&word| word as i32));
            let mut wide = vec![7; seed as usize % 17];
            widen(&narrow, &mut wide);
            assert_eq!(wide, Vec::from_iter(narrow.iter().map(|&word| i64::from(word))));
            for (least, greatest) in [(least, greatest), (i64::MIN, greatest), (least, i64::MAX), (least, least)] {
                let bit = |(place, word)| u64::from((least..=greatest).contains(word)) << place;
                assert_eq!(bits_within(&words, least, greatest), words.iter().enumerate().map(bit).sum::<u64>());
                assert_eq!(narrow_bits_within(&narrow, least, greatest), wide.iter().enumerate().map(bit).sum::<u64>());
            }
            assert_eq!(repeated(word(20), words.len()), vec![word(20); words.len()]);
            let expected = Vec::from_iter(words.iter().map(|word| word.wrapping_sub(least)));
            assert_eq!(differences(&words, &vec![least; words.len()]), expected);
            let mut products = words.clone();
            multiply(&mut products, least);
            assert_eq!(products, Vec::from_iter(words.iter().map(|word| word.wrapping_mul(least))));
            let mut pairs = vec![0; 2 * words.len()];
            interleave(&words, &products, &mut pairs);
            assert!(words.iter().zip(&products).flat_map(|(first, second)| [first, second]).eq(&pairs));
            let bit = |place: usize| u64::from(words[place] < products[place]) << place;
            assert_eq!(bits_less(&words, &products), (0..words.len()).map(bit).sum::<u64>());
            let numbers = Vec::from_iter(words.iter().map(|&word| word as u32 % 8));
            assert_eq!(any_is(&numbers, 3), numbers.contains(&3));
            let bit = |place: u32| mix(seed) >> place & 1;
            assert_eq!(
                narrow_bits_within(&Vec::from_iter((0..64).map(|place| 2 + bit(place) as i32)), 3, 3),
                mix(seed)
            );
            assert_eq!(
                bits_within(&Vec::from_iter((0..64).map(|place| (bit(place) << place) as i64)), 0, 0),
                !mix(seed)
            );
            assert_eq!(any_true(&Vec::from_iter(numbers.iter().map(|&number| number == 3))), numbers.contains(&3));
        }
    }
}
