//! The hash set behind DISTINCT, join keys and window keys.

use alloc::vec;
use alloc::vec::Vec;
use core::hint::select_unpredictable;
use core::ops::RangeInclusive;

use crate::lanes;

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

    /// Replaces `ids` by the id of each of `rows`, or [`Self::ABSENT`].
    pub fn find_all(&self, rows: &[i64], ids: &mut Vec<u32>) {
        ids.clear();
        if self.is_direct {
            let buckets = self.buckets.as_slice();
            return ids.extend(rows.iter().map(move |&word| direct_id(buckets, word)));
        }
        for rows in rows.chunks(GROUP * self.width) {
            ids.extend_from_slice(&self.find_group(rows)[..rows.len() / self.width]);
        }
    }

    /// Replaces `ids` by the id of each of `rows`, which are added if they are new.
    pub fn intern_all(&mut self, rows: &[i64], ids: &mut Vec<u32>) {
        self.find_all(rows, ids);
        match self.width {
            _ if !lanes::any_is(ids, Self::ABSENT) => {}
            _ if self.has_direct_room_for(rows) => self.intern_directly(rows, ids),
            1 => self.intern_absent(1, rows, ids),
            2 => self.intern_absent(2, rows, ids),
            width => self.intern_absent(width, rows, ids),
        }
    }

    /// Whether each of these words has a bucket of its own, and nothing would have to grow even if all were new.
    fn has_direct_room_for(&self, words: &[i64]) -> bool {
        let has_bucket =
            |run: &[i64]| lanes::bits_within(run, 0, self.buckets.len() as i64 - 1).count_ones() as usize == run.len();
        self.is_direct
            && self.len + words.len() <= self.words.capacity().min(self.room())
            && words.chunks(64).all(has_bucket)
    }

    /// Whether a word is new cannot be predicted. So each is written after the last row, and only a new one stays there.
    fn intern_directly(&mut self, words: &[i64], ids: &mut [u32]) {
        self.words.extend_from_slice(words);
        let (stored, buckets, ids) = (&mut self.words[..], &mut self.buckets[..], &mut ids[..words.len()]);
        let mut len = self.len as u32;
        for place in 0..words.len() {
            let bucket = &mut buckets[words[place] as usize];
            let is_new = *bucket == 0;
            stored[len as usize] = words[place];
            len += u32::from(is_new);
            *bucket = select_unpredictable(is_new, len, *bucket);
            ids[place] = occupant(*bucket);
        }
        self.len = len as usize;
        self.words.truncate(self.len);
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
            let mut is_absent = [false; GROUP];
            for place in 0..size {
                is_absent[place] = ids[place] == Self::ABSENT;
            }
            for &place in Places::flagged(&is_absent).list() {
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
        match self.width {
            _ if self.len == 0 => {}
            _ if self.is_direct => {
                let buckets = &self.buckets[..];
                for place in 0..rows.len().min(GROUP) {
                    ids[place] = direct_id(buckets, rows[place]);
                }
            }
            1 => self.probe_narrow_group::<1>(rows, &mut ids),
            2 => self.probe_narrow_group::<2>(rows, &mut ids),
            width => {
                let row = |place: usize| row_at(rows, width, place);
                self.probe_group(rows.len() / width, &mut ids, row, |id| self.row(id.min(self.len - 1)));
            }
        }
        ids
    }

    /// With a constant width, hashing and comparing a row compile to straight-line code.
    #[inline(always)]
    fn probe_narrow_group<const WIDTH: usize>(&self, rows: &[i64], ids: &mut [u32; GROUP]) {
        let (rows, stored) = (rows.as_chunks::<WIDTH>().0, self.words.as_chunks::<WIDTH>().0);
        if let Some(last) = stored.len().checked_sub(1) {
            self.probe_group(rows.len(), ids, move |place| &rows[place], move |id| &stored[id.min(last)]);
        }
    }

    /// Probes in rounds: each takes one step for every row that is still undecided. No loop branches on what it
    /// loads, so the rows' cache misses overlap, which those of one row's probing cannot.
    ///
    /// `row` gives a row by its place, and `stored` by its id. For a free bucket that gives any row, which is ignored.
    #[inline(always)]
    fn probe_group<'a>(
        &self,
        count: usize,
        ids: &mut [u32; GROUP],
        row: impl Fn(usize) -> &'a [i64],
        stored: impl Fn(usize) -> &'a [i64],
    ) {
        let (buckets, count) = (&self.buckets[..], count.min(GROUP));
        // The buckets are a power of two, so this mask wraps a number around to a bucket.
        let Some(wrap) = buckets.len().checked_sub(1) else { return };

        // The first round looks in each row's own bucket. The shorter a loop is, the more of its loads are under way at once.
        let mut hashes = [0; GROUP];
        for place in 0..count {
            hashes[place] = hash(row(place));
        }
        for place in 0..count {
            ids[place] = occupant(buckets[hashes[place] & wrap]);
        }
        let mut met_other = [false; GROUP];
        for place in 0..count {
            met_other[place] = is_other(ids[place], stored(ids[place] as usize), row(place));
        }
        let mut undecided = Places::flagged(&met_other);

        // A row that met another looks one bucket further in each later round, until it meets itself or a free bucket.
        let mut distance = 1;
        while undecided.len > 0 {
            for &place in undecided.list() {
                ids[place as usize] = occupant(buckets[hashes[place as usize].wrapping_add(distance) & wrap]);
            }
            for index in 0..core::mem::take(&mut undecided.len) {
                let place = undecided.places[index % GROUP];
                let id = ids[place as usize];
                undecided.push_if(place, is_other(id, stored(id as usize), row(place.into())));
            }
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
            _ if self.len > self.room() => self.grow(),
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

/// The id in a bucket. Buckets hold ids plus one, so a free one wraps around to [`RowSet::ABSENT`].
#[inline(always)]
fn occupant(bucket: u32) -> u32 {
    bucket.wrapping_sub(1)
}

/// The id of a word in a direct set.
#[inline(always)]
fn direct_id(buckets: &[u32], word: i64) -> u32 {
    if (word as u64) < buckets.len() as u64 { occupant(buckets[word as usize]) } else { RowSet::ABSENT }
}

#[inline(always)]
fn row_at(rows: &[i64], width: usize, place: usize) -> &[i64] {
    &rows[place * width..][..width]
}

/// Some of the places in a group.
///
/// A branch on each row's flag could not be predicted, so neither way of adding places has one. The `% GROUP` changes
/// no index: it lets the compiler drop the bounds check.
struct Places {
    places: [u8; GROUP],
    len: usize,
}

impl Places {
    #[inline(always)]
    fn flagged(flags: &[bool; GROUP]) -> Self {
        let mut flagged = Self { places: [0; GROUP], len: 0 };
        for (run, flags) in flags.as_chunks().0.iter().enumerate() {
            let mut bits = lanes::bits_of_flags(flags);
            while bits != 0 {
                flagged.push_if(64 * run as u8 + bits.trailing_zeros() as u8, true);
                bits &= bits - 1;
            }
        }
        flagged
    }

    /// The place is always written, and only a wanted one moves the end of the list past it.
    #[inline(always)]
    fn push_if(&mut self, place: u8, is_wanted: bool) {
        self.places[self.len % GROUP] = place;
        self.len += usize::from(is_wanted);
    }

    #[inline(always)]
    fn list(&self) -> &[u8] {
        &self.places[..self.len]
    }
}

/// Whether `id` is that of a stored row other than `row`. It does not branch on either.
#[inline(always)]
fn is_other(id: u32, stored: &[i64], row: &[i64]) -> bool {
    let mut differs = 0;
    for column in 0..row.len() {
        differs |= stored[column] ^ row[column];
    }
    (id != RowSet::ABSENT) & (differs != 0)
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
        }
    }
}
