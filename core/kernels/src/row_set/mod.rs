//! The hash set behind DISTINCT, join keys and window keys.

mod batch;
mod search;

use alloc::vec;
use alloc::vec::Vec;
use core::ops::RangeInclusive;

const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
const FIRST_BUCKETS: usize = 16;
/// Single words are their own buckets' numbers if that takes no more than about this many buckets for each.
const DIRECT_BUCKETS_PER_ROW: usize = 8;
/// A set that is only read from now on is thinned to this many buckets for each row, as long as they stay in the cache.
const THIN_BUCKETS_PER_ROW: usize = 8;
const CACHED_BUCKETS: usize = 1 << 16;
/// Past the cache, each further bucket that a search tries is a wait for memory. So a set with this many buckets is kept
/// a quarter full. A still larger one is half full again, to save memory.
const ROOMY_BUCKETS: RangeInclusive<usize> = CACHED_BUCKETS..=1 << 20;

/// Distinct packed rows, stored end to end in order of arrival.
///
/// A row's place in that order is its dense id, and iteration follows it, so no result depends on
/// how rows hash. Buckets are probed linearly and kept at most half full.
pub struct RowSet {
    width: usize,
    len: usize,
    words: Vec<i64>,
    /// A row's id plus one, or 0 if the bucket is free.
    buckets: Vec<u32>,
    /// Whether every row is one word that is itself a bucket's number, as dictionary codes and small keys
    /// tend to be. Such rows are neither hashed nor compared.
    is_direct: bool,
}

impl RowSet {
    /// What [`Self::find_all`] gives for a row that is not there.
    pub const ABSENT: u32 = u32::MAX;

    pub fn new(width: usize) -> Self {
        Self { width, len: 0, words: Vec::new(), buckets: vec![0; FIRST_BUCKETS], is_direct: false }
    }

    /// An empty set that can take rows like this one's without growing, unless that would set aside too much memory.
    pub fn emptied(&self) -> Self {
        if self.buckets.len() > (2 * DIRECT_BUCKETS_PER_ROW * self.len).min(*ROOMY_BUCKETS.end()) {
            return Self::new(self.width);
        }
        Self { len: 0, words: Vec::with_capacity(self.words.len()), buckets: vec![0; self.buckets.len()], ..*self }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn buckets(&self) -> usize {
        self.buckets.len()
    }

    /// How many rows it can hold before it grows.
    #[inline]
    pub fn room(&self) -> usize {
        let buckets = self.buckets.len();
        if !self.is_direct && ROOMY_BUCKETS.contains(&buckets) { buckets / 4 } else { buckets / 2 }
    }

    pub fn words(&self) -> &[i64] {
        &self.words
    }

    pub fn into_words(self) -> Vec<i64> {
        self.words
    }

    #[inline(always)]
    pub fn row(&self, id: usize) -> &[i64] {
        &self.words[id * self.width..][..self.width]
    }

    pub fn clear(&mut self) {
        self.len = 0;
        self.words.clear();
        self.buckets.fill(0);
    }

    /// Adds `row` unless it is there, and says whether it was new.
    pub fn insert(&mut self, row: &[i64]) -> bool {
        let before = self.len;
        self.intern(row);
        self.len > before
    }

    pub fn contains(&self, row: &[i64]) -> bool {
        self.probe(row).is_ok()
    }

    /// Spreads the rows out, so that a row which is not there nearly always finds a free bucket at once.
    pub fn thin_out(&mut self) {
        let buckets = (THIN_BUCKETS_PER_ROW * self.len).next_power_of_two().min(CACHED_BUCKETS);
        if !self.is_direct {
            self.rebuild(buckets.max(self.buckets.len()));
        }
    }

    /// The id of `row`, which is added if it is new.
    pub fn intern(&mut self, row: &[i64]) -> u32 {
        self.intern_inlined(row)
    }

    #[inline(always)]
    fn intern_inlined(&mut self, row: &[i64]) -> u32 {
        let bucket = match self.probe(row) {
            Ok(id) => return id,
            Err(bucket) => bucket,
        };
        let id = self.append(row);
        match bucket {
            _ if self.len > self.room() => self.grow(),
            Some(bucket) => self.buckets[bucket] = self.len as u32,
            None => self.rebuild(self.buckets.len()),
        }
        id
    }

    /// Stores a row, which is in no bucket yet, and returns its id.
    #[inline(always)]
    fn append(&mut self, row: &[i64]) -> u32 {
        for &word in row {
            self.words.push(word);
        }
        self.len += 1;
        self.len as u32 - 1
    }

    /// The id of `row`, or the free bucket where it belongs. A direct set has none for a word that is too large.
    #[inline(always)]
    fn probe(&self, row: &[i64]) -> Result<u32, Option<usize>> {
        if self.is_direct {
            let bucket = self.bucket_numbered(row[0]).ok_or(None)?;
            return self.buckets[bucket].checked_sub(1).ok_or(Some(bucket));
        }
        let mut bucket = hash(row);
        loop {
            bucket &= self.buckets.len() - 1;
            let Some(id) = self.buckets[bucket].checked_sub(1) else { return Err(Some(bucket)) };
            let stored = &self.words[id as usize * row.len()..][..row.len()];
            if stored.iter().zip(row).all(|(stored, word)| stored == word) {
                return Ok(id);
            }
            bucket += 1;
        }
    }

    #[inline(always)]
    fn bucket_numbered(&self, word: i64) -> Option<usize> {
        ((word as u64) < self.buckets.len() as u64).then_some(word as usize)
    }

    #[cold]
    fn grow(&mut self) {
        // Small sets grow by more, since rehashing is most of what they cost.
        self.rebuild(self.buckets.len() * if self.buckets.len() < 1 << 18 { 4 } else { 2 });
    }

    #[cold]
    fn rebuild(&mut self, buckets: usize) {
        let reach = buckets.max(DIRECT_BUCKETS_PER_ROW * self.len) as u64;
        let within_reach = |greatest: u64, &word: &i64| Some(greatest.max(word as u64)).filter(|&word| word < reach);
        let greatest = if self.width == 1 && self.len > 0 { self.words.iter().try_fold(0, within_reach) } else { None };
        let buckets = greatest.map_or(buckets, |word| (word as usize + 1).next_power_of_two().max(buckets));
        self.buckets = vec![0; buckets];
        self.is_direct = greatest.is_some();
        let (buckets, width) = (&mut self.buckets[..], self.width);
        for (id, row) in self.words.chunks_exact(width).enumerate() {
            let mut bucket = if self.is_direct { row[0] as usize } else { hash(row) & (buckets.len() - 1) };
            while !self.is_direct && buckets[bucket] != 0 {
                bucket = (bucket + 1) & (buckets.len() - 1);
            }
            buckets[bucket] = id as u32 + 1;
        }
    }

    /// The heap that its rows hold, and that its buckets do.
    pub fn bytes(&self) -> [u64; 2] {
        [8 * self.words.capacity() as u64, 4 * self.buckets.capacity() as u64]
    }
}

/// Its lowest bits number the bucket in which the search for a row starts.
///
/// Multiplying by an odd number carries every bit upwards, so the upper half of the product is the well-mixed one. Folding
/// and multiplying again keeps evenly spaced words from bunching.
#[inline(always)]
fn hash(row: &[i64]) -> usize {
    let mut hash = 0u64;
    for &word in row {
        hash = (hash.rotate_left(29) ^ word as u64).wrapping_mul(ODD);
    }
    ((hash ^ hash >> 32).wrapping_mul(ODD) >> 32) as usize
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mix;

    /// Small words make a set direct. A large or negative one that comes later must undo that, and lose no row.
    #[test]
    fn rows_are_numbered_in_order_of_arrival_however_they_are_stored() {
        for seed in 0..60 {
            let (width, range, cap) = ([1, 1, 2, 3][seed as usize % 4], 1 + mix(seed) % 900, mix(!seed) as usize % 700);
            let word = |place: u64| match mix(seed << 32 | place) {
                draw if draw % 800 == 0 => [-1, 1 << 32, i64::MIN, 5_000][place as usize % 4],
                draw => (draw % range) as i64,
            };
            let words: Vec<i64> = (0..1_200).map(word).collect();
            let rows = || words.chunks(width);
            let mut seen: Vec<&[i64]> = Vec::new();
            rows().for_each(|row| seen.extend((!seen.contains(&row)).then_some(row)));
            let id_among = |seen: &[&[i64]], row| seen.iter().position(|other| *other == row).map(|id| id as u32);

            let (mut set, mut ids) = (RowSet::new(width), Vec::new());
            let taken = set.extend(&words, cap);
            let kept = &seen[..cap.min(seen.len())];
            assert_eq!(set.words(), kept.concat());
            let filled_at = rows().position(|row| Some(&row) == kept.last()).map_or(0, |place| place + 1);
            assert_eq!(taken, if cap > seen.len() { rows().count() } else { filled_at });
            set.find_all(&words, &mut ids);
            assert!(rows().map(|row| id_among(kept, row).unwrap_or(RowSet::ABSENT)).eq(ids.iter().copied()));
            set.intern_all(&words, &mut ids);
            assert!(rows().map(|row| id_among(&seen, row)).eq(ids.iter().copied().map(Some)));

            // In small batches a direct set often has room for all, which are then added without a branch.
            let mut set = RowSet::new(width);
            for batch in words.chunks(6) {
                set.intern_all(batch, &mut ids);
                assert!(batch.chunks(width).map(|row| id_among(&seen, row)).eq(ids.iter().copied().map(Some)));
            }
            assert_eq!(set.words(), seen.concat());

            let mut set = set.emptied();
            set.extend(&words, usize::MAX);
            assert_eq!(set.words(), seen.concat());
        }
    }

    /// In a batch, new rows repeat each other and compete for buckets, and the set grows between its search and their turn.
    #[test]
    fn batches_give_the_ids_and_the_buckets_that_single_rows_do() {
        for (width, range, apart) in [(1, 30_000, 1 << 40), (1, 30_000, 3), (2, 200, 1), (3, 30, 7)] {
            let (mut batched, mut single, mut ids) = (RowSet::new(width), RowSet::new(width), Vec::new());
            for batch in 0..100 {
                let word = |place: usize| (mix(batch << 32 | place as u64) % range) as i64 * apart;
                let words = Vec::from_iter((0..width * (mix(!batch) as usize % 1_100)).map(word));
                batched.intern_all(&words, &mut ids);
                assert_eq!(ids, Vec::from_iter(words.chunks(width).map(|row| single.intern(row))));
                assert!(batched.buckets == single.buckets && batched.words == single.words);
            }
        }
    }

    #[test]
    fn a_set_grows_when_it_passes_its_room_and_no_sooner() {
        let (mut set, mut shares) = (RowSet::new(1), Vec::new());
        for seed in 0..300_000 {
            let (buckets, room) = (set.buckets(), set.room());
            assert!(set.insert(&[mix(seed) as i64]));
            assert_eq!(set.buckets() > buckets, set.len() > room);
            shares.push(buckets / room);
        }
        shares.dedup();
        assert_eq!(shares, [2, 4, 2]);
    }
}
