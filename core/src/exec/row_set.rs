//! The hash set behind DISTINCT, join keys and window keys.

use super::Meter;
use crate::lanes;
use crate::prelude::*;

const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
const FIRST_BUCKETS: usize = 16;
/// Single words are their own buckets' numbers if that takes no more than about this many buckets for each.
const DIRECT_BUCKETS_PER_ROW: usize = 8;
/// A set that is only read from now on is thinned to this many buckets for each row, as long as they stay in the cache.
const THIN_BUCKETS_PER_ROW: usize = 8;
const CACHED_BUCKETS: usize = 1 << 16;
/// Rows are looked up this many at a time, so a byte numbers them.
const GROUP: usize = 256;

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

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn buckets(&self) -> usize {
        self.buckets.len()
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

    /// Replaces `ids` by the id of each of `rows`, or [`Self::ABSENT`].
    pub fn find_all(&self, rows: &[i64], ids: &mut Vec<u32>) {
        ids.clear();
        for rows in rows.chunks(GROUP * self.width) {
            ids.extend_from_slice(&self.find_group(rows)[..rows.len() / self.width]);
        }
    }

    /// Replaces `ids` by the id of each of `rows`, which are added if they are new.
    pub fn intern_all(&mut self, rows: &[i64], ids: &mut Vec<u32>) {
        self.find_all(rows, ids);
        match self.width {
            _ if !lanes::any_is(ids, Self::ABSENT) => {}
            1 => self.intern_absent(1, rows, ids),
            width => self.intern_absent(width, rows, ids),
        }
    }

    #[inline(always)]
    fn intern_absent(&mut self, width: usize, rows: &[i64], ids: &mut [u32]) {
        for (place, id) in ids.iter_mut().enumerate() {
            if *id == Self::ABSENT {
                *id = self.intern_inlined(row_at(rows, width, place));
            }
        }
    }

    /// Spreads the rows out, so that a row which is not there nearly always finds a free bucket at once.
    pub fn thin_out(&mut self) {
        let buckets = (THIN_BUCKETS_PER_ROW * self.len).next_power_of_two().min(CACHED_BUCKETS);
        if !self.is_direct {
            self.rebuild(buckets.max(self.buckets.len()));
        }
    }

    /// Adds rows until the set holds `cap`, and returns how many rows that took.
    pub fn extend(&mut self, rows: &[i64], cap: usize) -> usize {
        match self.width {
            _ if self.len >= cap => 0,
            1 => self.extend_by_groups(1, rows, cap),
            2 => self.extend_by_groups(2, rows, cap),
            width => self.extend_by_groups(width, rows, cap),
        }
    }

    #[inline(always)]
    fn extend_by_groups(&mut self, width: usize, rows: &[i64], cap: usize) -> usize {
        let count = rows.len() / width;
        for first in (0..count).step_by(GROUP) {
            let size = GROUP.min(count - first);
            let ids = self.find_group(&rows[first * width..][..size * width]);
            if !lanes::any_is(&ids[..size], Self::ABSENT) {
                continue;
            }
            let absent = Places::flagged(ids[..size].iter().map(|&id| id == Self::ABSENT));
            for &place in absent.list() {
                let place = first + place as usize;
                if self.intern_inlined(&rows[place * width..][..width]) as usize + 1 >= cap {
                    return place + 1;
                }
            }
        }
        count
    }

    /// The id of each of at most a group of rows, or [`Self::ABSENT`].
    #[inline(never)]
    fn find_group(&self, rows: &[i64]) -> [u32; GROUP] {
        let mut ids = [Self::ABSENT; GROUP];
        // With a constant width, hashing and comparing a row compile to straight-line code.
        match self.width {
            _ if self.len == 0 => {}
            _ if self.is_direct => {
                let buckets = &self.buckets[..];
                for place in 0..rows.len().min(GROUP) {
                    if (rows[place] as u64) < buckets.len() as u64 {
                        ids[place] = occupant(buckets[rows[place] as usize]);
                    }
                }
            }
            1 => self.probe_group(1, rows, &mut ids),
            2 => self.probe_group(2, rows, &mut ids),
            width => self.probe_group(width, rows, &mut ids),
        }
        ids
    }

    /// Probes in rounds: each takes one step for every row that is still undecided. No loop branches on what it
    /// loads, so the rows' cache misses overlap, which those of one row's probing cannot. The loops count, and do not
    /// zip, because a build for size keeps a zip's state in memory.
    #[inline(always)]
    fn probe_group(&self, width: usize, rows: &[i64], ids: &mut [u32; GROUP]) {
        let buckets = &self.buckets[..];
        let words = &self.words[..];
        // The buckets are a power of two, so this mask wraps a number around to a bucket.
        let wrap = buckets.len() - 1;

        let count = (rows.len() / width).min(GROUP);

        // The first round looks in each row's own bucket.
        for (place, id) in ids[..count].iter_mut().enumerate() {
            *id = occupant(buckets[home(row_at(rows, width, place), buckets.len())]);
        }
        let mut met_other = [false; GROUP];
        for place in 0..count {
            met_other[place] = is_other(words, ids[place], row_at(rows, width, place));
        }
        if !lanes::any_true(&met_other) {
            return;
        }
        let mut undecided = Places::flagged(met_other[..count].iter().copied());

        // A row that met another looks one bucket further in each later round, until it meets itself or a free bucket.
        let mut distance = 1;
        while !undecided.list().is_empty() {
            for &place in undecided.list() {
                let bucket = (home(row_at(rows, width, place.into()), buckets.len()) + distance) & wrap;
                ids[place as usize] = occupant(buckets[bucket]);
            }
            for (index, &place) in undecided.list().iter().enumerate() {
                met_other[index % GROUP] = is_other(words, ids[place as usize], row_at(rows, width, place.into()));
            }
            undecided.keep(&met_other);
            distance += 1;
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
        for &word in row {
            self.words.push(word);
        }
        self.len += 1;
        match bucket {
            _ if self.len * 2 > self.buckets.len() => self.grow(),
            Some(bucket) => self.buckets[bucket] = self.len as u32,
            None => self.rebuild(self.buckets.len()),
        }
        self.len as u32 - 1
    }

    /// The id of `row`, or the free bucket where it belongs. A direct set has none for a word that is too large.
    #[inline(always)]
    fn probe(&self, row: &[i64]) -> Result<u32, Option<usize>> {
        if self.is_direct {
            let bucket = self.bucket_numbered(row[0]).ok_or(None)?;
            return self.buckets[bucket].checked_sub(1).ok_or(Some(bucket));
        }
        let mut bucket = home(row, self.buckets.len());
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
        let greatest = self.words.iter().map(|&word| word as u64).max().filter(|&word| self.width == 1 && word < reach);
        let buckets = greatest.map_or(buckets, |word| (word as usize + 1).next_power_of_two().max(buckets));
        self.buckets = vec![0; buckets];
        self.is_direct = greatest.is_some();
        for id in 0..self.len {
            let mut bucket = if self.is_direct { self.words[id] as usize } else { home(self.row(id), buckets) };
            while self.buckets[bucket] != 0 {
                bucket = (bucket + 1) & (buckets - 1);
            }
            self.buckets[bucket] = id as u32 + 1;
        }
    }

    pub fn measure(&self, meter: &mut Meter) {
        meter.add(&self.words);
        meter.add(&self.buckets);
    }
}

/// The id in a bucket. Buckets hold ids plus one, so a free one wraps around to [`RowSet::ABSENT`].
#[inline(always)]
fn occupant(bucket: u32) -> u32 {
    bucket.wrapping_sub(1)
}

#[inline(always)]
fn row_at(rows: &[i64], width: usize, place: usize) -> &[i64] {
    &rows[place * width..][..width]
}

/// Some of the places in a group.
///
/// A branch on each row's flag could not be predicted. So every place is written, and only a set flag moves the end of
/// the list past it. The `% GROUP` changes no index: it lets the compiler drop the bounds check.
struct Places {
    places: [u8; GROUP],
    len: usize,
}

impl Places {
    #[inline(always)]
    fn flagged(flags: impl Iterator<Item = bool>) -> Self {
        let mut places = [0; GROUP];
        let mut len = 0;
        for (place, flag) in flags.enumerate() {
            places[len % GROUP] = place as u8;
            len += usize::from(flag);
        }
        Self { places, len }
    }

    /// Keeps the nth place of the list if the nth flag is set.
    #[inline(always)]
    fn keep(&mut self, flags: &[bool; GROUP]) {
        let mut kept = 0;
        for (index, &flag) in flags[..self.len].iter().enumerate() {
            self.places[kept % GROUP] = self.places[index];
            kept += usize::from(flag);
        }
        self.len = kept;
    }

    #[inline(always)]
    fn list(&self) -> &[u8] {
        &self.places[..self.len]
    }
}

/// Whether `id` is that of a stored row other than `row`. It does not branch on either.
#[inline(always)]
fn is_other(words: &[i64], id: u32, row: &[i64]) -> bool {
    let is_taken = id != RowSet::ABSENT;
    // For a free bucket, row 0 is compared in its place, and the outcome is ignored.
    let first = (id * u32::from(is_taken)) as usize * row.len();
    let stored = &words[first..first + row.len()];
    let mut differs = 0;
    for column in 0..row.len() {
        differs |= stored[column] ^ row[column];
    }
    is_taken & (differs != 0)
}

/// The bucket in which the search for a row starts, among a power of two of them.
///
/// Multiplying by an odd number carries every bit upwards, so the upper half of the product is the well-mixed one. Folding
/// and multiplying again keeps evenly spaced words from bunching.
#[inline(always)]
fn home(row: &[i64], buckets: usize) -> usize {
    let mut hash = 0u64;
    for &word in row {
        hash = (hash.rotate_left(29) ^ word as u64).wrapping_mul(ODD);
    }
    ((hash ^ hash >> 32).wrapping_mul(ODD) >> 32) as usize & (buckets - 1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hash::mix;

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
            assert!(rows().map(|row| id_among(&seen, row)).eq(ids.into_iter().map(Some)));
        }
    }
}
