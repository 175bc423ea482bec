//! Looks for a group of rows in a set, so that their waits for memory overlap.
//!
//! The search goes in rounds, and each takes one step for every row that is still undecided. No loop branches on what it
//! loads, so many cache misses are under way at once, which those of one row's probing cannot be.

use wide::u32x4;

use super::{RowSet, hash};
use crate::lanes;

/// Rows are looked up this many at a time, so a byte numbers them.
pub const GROUP: usize = 256;

/// Where the search stands for each row of a group.
pub struct Search {
    count: usize,
    /// The bucket that was tried last, before it is wrapped around to the set's size.
    buckets: [u32; GROUP],
    /// The id in that bucket, or [`RowSet::ABSENT`].
    ids: [u32; GROUP],
    /// Zero if that is the id of an equal row.
    differences: [i64; GROUP],
}

impl Search {
    pub fn new() -> Self {
        Self { count: 0, buckets: [0; GROUP], ids: [0; GROUP], differences: [0; GROUP] }
    }

    #[inline(always)]
    pub fn ids(&self) -> &[u32] {
        &self.ids[..self.count]
    }

    #[inline(always)]
    pub fn set_id(&mut self, place: u8, id: u32) {
        self.ids[usize::from(place)] = id;
    }

    #[inline(always)]
    pub fn last_bucket(&self, place: u8, set: &RowSet) -> usize {
        self.buckets[usize::from(place)] as usize & (set.buckets.len() - 1)
    }

    /// The rows that were not found.
    pub fn absent(&self) -> Places {
        Places::of_bits(self.count, |run| self.absent_bits(run))
    }

    #[inline(always)]
    fn absent_bits(&self, run: usize) -> u64 {
        let absent = RowSet::ABSENT.cast_signed().into();
        lanes::narrow_bits_within(bytemuck::cast_slice(&self.ids.as_chunks::<64>().0[run]), absent, absent)
    }

    /// Finds the id of each of at most a group of rows.
    #[inline(never)]
    pub fn look_for(&mut self, rows: &[i64], set: &RowSet) {
        // A free bucket has no row to compare, so the last row stands in for it. An empty set lends the first that is sought.
        let stored = if set.is_empty() { &rows[..set.width] } else { &set.words[..] };
        self.count = rows.len() / set.width;
        match set.width {
            _ if set.is_direct => {
                let buckets = &set.buckets[..];
                by_fours(rows.len().min(GROUP), |place| self.ids[place] = direct_id(buckets, rows[place]));
            }
            1 => self.probe_narrow::<1>(rows, stored, &set.buckets),
            2 => self.probe_narrow::<2>(rows, stored, &set.buckets),
            width => {
                let last = stored.len() / width - 1;
                let row = |place| row_at(rows, width, place);
                self.probe(self.count, &set.buckets, row, |id| row_at(stored, width, id.min(last)));
            }
        }
    }

    /// With a constant width, hashing and comparing a row compile to straight-line code.
    #[inline(always)]
    fn probe_narrow<const WIDTH: usize>(&mut self, rows: &[i64], stored: &[i64], buckets: &[u32]) {
        let (rows, stored) = (rows.as_chunks::<WIDTH>().0, stored.as_chunks::<WIDTH>().0);
        if let Some(last) = stored.len().checked_sub(1) {
            self.probe(rows.len(), buckets, move |place| &rows[place], move |id| &stored[id.min(last)]);
        }
    }

    /// `row` gives a sought row by its place, and `stored` one of the set's by its id.
    #[inline(always)]
    fn probe<'a>(
        &mut self,
        count: usize,
        buckets: &[u32],
        row: impl Fn(usize) -> &'a [i64],
        stored: impl Fn(usize) -> &'a [i64],
    ) {
        let count = count.min(GROUP);
        // The buckets are a power of two, so this mask wraps a number around to a bucket.
        let Some(wrap) = buckets.len().checked_sub(1) else { return };

        // The first round looks in each row's own bucket. The shorter a loop is, the more of its loads are under way at once.
        by_fours(count, |place| self.buckets[place] = hash(row(place)) as u32);
        for four in 0..count.div_ceil(4) {
            let own: [u32; 4] = self.buckets.as_chunks().0[four];
            let found = u32x4::from(own.map(|bucket| buckets[bucket as usize & wrap]));
            self.ids.as_chunks_mut().0[four] = (found - u32x4::splat(1)).to_array();
        }
        by_fours(count, |place| self.differences[place] = difference(stored(self.ids[place] as usize), row(place)));
        let mut undecided = Places::of_bits(count, |run| {
            !(lanes::bits_within(&self.differences.as_chunks::<64>().0[run], 0, 0) | self.absent_bits(run))
        });

        // A row that met another looks one bucket further in each later round, until it meets itself or a free bucket.
        while undecided.len > 0 {
            for &place in undecided.list() {
                let place = usize::from(place);
                self.buckets[place] = self.buckets[place].wrapping_add(1);
                self.ids[place] = occupant(buckets[self.buckets[place] as usize & wrap]);
                self.differences[place] = difference(stored(self.ids[place] as usize), row(place));
            }
            for index in 0..core::mem::take(&mut undecided.len) {
                let place = undecided.places[index % GROUP];
                let (id, difference) = (self.ids[usize::from(place)], self.differences[usize::from(place)]);
                undecided.push_if(place, (id != RowSet::ABSENT) & (difference != 0));
            }
        }
    }
}

/// The id in a bucket. Buckets hold ids plus one, so a free one wraps around to [`RowSet::ABSENT`].
#[inline(always)]
pub fn occupant(bucket: u32) -> u32 {
    bucket.wrapping_sub(1)
}

/// The id of a word in a direct set.
#[inline(always)]
pub fn direct_id(buckets: &[u32], word: i64) -> u32 {
    if (word as u64) < buckets.len() as u64 { occupant(buckets[word as usize]) } else { RowSet::ABSENT }
}

#[inline(always)]
pub fn row_at(rows: &[i64], width: usize, place: usize) -> &[i64] {
    &rows[place * width..][..width]
}

/// Zero only if the rows are equal. It does not branch on their words.
#[inline(always)]
fn difference(stored: &[i64], row: &[i64]) -> i64 {
    let mut difference = 0;
    for column in 0..row.len() {
        difference |= stored[column] ^ row[column];
    }
    difference
}

/// A loop with four steps in each turn. The module is linked for size, so the compiler unrolls none by itself.
#[inline(always)]
fn by_fours(count: usize, mut step: impl FnMut(usize)) {
    for four in 0..count / 4 {
        (0..4).for_each(|turn| step(4 * four + turn));
    }
    (count / 4 * 4..count).for_each(step);
}

/// Some of the places in a group.
///
/// A branch on each row's outcome could not be predicted, so neither way of adding places has one. The `% GROUP` changes
/// no index: it lets the compiler drop the bounds check.
pub struct Places {
    places: [u8; GROUP],
    len: usize,
}

impl Places {
    /// Those below `count` whose bit is set. `bits_of` gives the bits of each run of 64 places.
    #[inline(always)]
    fn of_bits(count: usize, bits_of: impl Fn(usize) -> u64) -> Self {
        let mut set = Self { places: [0; GROUP], len: 0 };
        for run in 0..count.div_ceil(64) {
            let mut bits = bits_of(run) & u64::MAX >> (64 * (run + 1)).saturating_sub(count);
            while bits != 0 {
                set.push_if(64 * run as u8 + bits.trailing_zeros() as u8, true);
                bits &= bits - 1;
            }
        }
        set
    }

    /// The place is always written, and only a wanted one moves the end of the list past it.
    #[inline(always)]
    fn push_if(&mut self, place: u8, is_wanted: bool) {
        self.places[self.len % GROUP] = place;
        self.len += usize::from(is_wanted);
    }

    #[inline(always)]
    pub fn list(&self) -> &[u8] {
        &self.places[..self.len]
    }
}
