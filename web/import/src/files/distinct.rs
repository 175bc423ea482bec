//! Counts the different values of a column of words.

use cutoff_kernels::{RowSet, SLICE_ROWS, extent};

const MOST_IN_SET: usize = 1 << 18;

/// A set counts words quickly for as long as it stays in the cache. Otherwise they are sorted, which takes no memory.
pub fn count(words: &mut [i64]) -> usize {
    count_in_bitmap(words).or_else(|| count_in_set(words)).unwrap_or_else(|| {
        words.sort_unstable();
        words.chunk_by(i64::eq).count()
    })
}

/// `None` unless the words lie close together.
fn count_in_bitmap(words: &[i64]) -> Option<usize> {
    let (least, most) = extent(words)?;
    let bitmap_words = Some(most.abs_diff(least) / 64 + 1).filter(|&needed| needed <= words.len() as u64)?;
    let mut bitmap = vec![0u64; bitmap_words as usize];
    words.iter().map(|word| word.abs_diff(least)).for_each(|bit| bitmap[(bit / 64) as usize] |= 1 << (bit % 64));
    Some(bitmap.iter().map(|bits| bits.count_ones() as usize).sum())
}

/// `None` if there are too many.
fn count_in_set(words: &[i64]) -> Option<usize> {
    let mut seen = RowSet::new(1);
    for words in words.chunks(SLICE_ROWS) {
        seen.extend(words, MOST_IN_SET);
    }
    Some(seen.len()).filter(|&count| count < MOST_IN_SET)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use cutoff_base::hash::mix;

    use super::*;

    /// Each case is the number of words, how many they are drawn from, and how far apart those lie.
    #[test]
    fn each_way_of_counting_agrees_with_a_plain_set() {
        for (words, values, apart) in [(0, 1, 1), (5_000, 9_000, 3), (5_000, 900, 1 << 40), (400_000, 900_000, 1 << 30)]
        {
            let mut words = Vec::from_iter((0..words).map(|place| ((mix(place) % values) as i64 - 400) * apart));
            assert_eq!(HashSet::<&i64>::from_iter(&words).len(), count(&mut words));
        }
    }
}
