//! Looks up and adds many rows at once.

use alloc::vec::Vec;
use core::hint::select_unpredictable;

use super::RowSet;
use super::search::{GROUP, Search, direct_id, occupant, row_at};
use crate::lanes;

impl RowSet {
    /// Replaces `ids` by the id of each of `rows`, or [`Self::ABSENT`].
    pub fn find_all(&self, rows: &[i64], ids: &mut Vec<u32>) {
        ids.clear();
        if self.is_direct {
            let buckets = self.buckets.as_slice();
            return ids.extend(rows.iter().map(move |&word| direct_id(buckets, word)));
        }
        let mut search = Search::new();
        for rows in rows.chunks(GROUP * self.width) {
            search.look_for(rows, self);
            ids.extend_from_slice(search.ids());
        }
    }

    /// Replaces `ids` by the id of each of `rows`, which are added if they are new.
    pub fn intern_all(&mut self, rows: &[i64], ids: &mut Vec<u32>) {
        if self.is_direct {
            self.find_all(rows, ids);
            if !lanes::any_is(ids, Self::ABSENT) {
                return;
            }
            if self.has_direct_room_for(rows) {
                return self.intern_directly(rows, ids);
            }
        }
        ids.clear();
        let mut search = Search::new();
        for rows in rows.chunks(GROUP * self.width) {
            self.intern_group(rows, &mut search, usize::MAX);
            ids.extend_from_slice(search.ids());
        }
    }

    /// Adds rows until the set holds `cap`, and returns how many rows that took.
    pub fn extend(&mut self, rows: &[i64], cap: usize) -> usize {
        let (mut search, mut taken) = (Search::new(), 0);
        for rows in rows.chunks(GROUP * self.width) {
            if self.len >= cap {
                break;
            }
            taken += self.intern_group(rows, &mut search, cap);
        }
        taken
    }

    /// Whether each of these words has a bucket of its own, and nothing would have to grow even if all were new.
    fn has_direct_room_for(&self, words: &[i64]) -> bool {
        let has_bucket =
            |run: &[i64]| lanes::bits_within(run, 0, self.buckets.len() as i64 - 1).count_ones() as usize == run.len();
        self.len + words.len() <= self.words.capacity().min(self.room()) && words.chunks(64).all(has_bucket)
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

    /// [`Self::extend`] for at most a group of rows. It leaves the ids of those that it took in `search`.
    #[inline(never)]
    fn intern_group(&mut self, rows: &[i64], search: &mut Search, cap: usize) -> usize {
        search.look_for(rows, self);
        match self.width {
            1 => self.add_absent(1, rows, search, cap),
            2 => self.add_absent(2, rows, search, cap),
            width => self.add_absent(width, rows, search, cap),
        }
    }

    /// A row belongs in the free bucket that ended its search, unless another row has taken that or the set has grown since.
    #[inline(always)]
    fn add_absent(&mut self, width: usize, rows: &[i64], search: &mut Search, cap: usize) -> usize {
        // The search of a direct set notes no buckets.
        let room_as_searched = if self.is_direct { 0 } else { self.room() };
        for &place in search.absent().list() {
            let (row, bucket) = (row_at(rows, width, place.into()), search.last_bucket(place, self));
            let id = if self.len < room_as_searched && self.buckets[bucket] == 0 {
                self.buckets[bucket] = self.len as u32 + 1;
                self.append(row)
            } else {
                self.intern_inlined(row)
            };
            search.set_id(place, id);
            if self.len >= cap {
                return usize::from(place) + 1;
            }
        }
        search.ids().len()
    }
}
