//! Looks up and adds many rows at once, so that their waits for memory overlap.

use alloc::vec::Vec;
use core::hint::select_unpredictable;

use super::{RowSet, hash};
use crate::lanes;

/// Rows are looked up this many at a time, so a byte numbers them.
const GROUP: usize = 256;

impl RowSet {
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
        for (place, own) in hashes[..count].iter_mut().enumerate() {
            *own = hash(row(place));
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
