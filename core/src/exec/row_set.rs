//! The hash set behind DISTINCT, join keys and window keys.

use super::Meter;
use crate::prelude::*;

const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
const FIRST_BUCKETS: usize = 16;
/// Rows are looked up this many at a time.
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
}

impl RowSet {
    pub fn new(width: usize) -> Self {
        Self { width, len: 0, words: Vec::new(), buckets: vec![0; FIRST_BUCKETS] }
    }

    pub fn len(&self) -> usize {
        self.len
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

    /// Replaces `ids` by the id of each of `rows`, if it is there.
    pub fn find_all(&self, rows: &[i64], ids: &mut Vec<Option<u32>>) {
        ids.clear();
        ids.resize(rows.len() / self.width, None);
        for (rows, ids) in rows.chunks(GROUP * self.width).zip(ids.chunks_mut(GROUP)) {
            let found = self.at_home(rows);
            for (index, id) in ids.iter_mut().enumerate() {
                *id =
                    found[index].checked_sub(1).or_else(|| self.probe(&rows[index * self.width..][..self.width]).ok());
            }
        }
    }

    /// Replaces `ids` by the id of each of `rows`, which are added if they are new.
    pub fn intern_all(&mut self, rows: &[i64], ids: &mut Vec<u32>) {
        ids.clear();
        for rows in rows.chunks(GROUP * self.width) {
            let found = self.at_home(rows);
            for (row, id) in rows.chunks_exact(self.width).zip(&found) {
                ids.push(id.checked_sub(1).unwrap_or_else(|| self.intern(row)));
            }
        }
    }

    /// For each of a group of rows, its id plus one if it lies in its first bucket, and else 0. Most do. Neither
    /// pass branches on what it loads, so their cache misses overlap, which those of a probing loop cannot.
    fn at_home(&self, rows: &[i64]) -> [u32; GROUP] {
        match self.width {
            _ if self.len == 0 => [0; GROUP],
            1 => self.at_home_by(1, rows),
            2 => self.at_home_by(2, rows),
            width => self.at_home_by(width, rows),
        }
    }

    #[inline(always)]
    fn at_home_by(&self, width: usize, rows: &[i64]) -> [u32; GROUP] {
        let mut found = [0; GROUP];
        for (id, row) in found.iter_mut().zip(rows.chunks_exact(width)) {
            *id = self.buckets[self.home(row)];
        }
        for (id, row) in found.iter_mut().zip(rows.chunks_exact(width)) {
            let stored = &self.words[(*id - u32::from(*id > 0)) as usize * width..][..width];
            let mut differs = 0;
            for place in 0..width {
                differs |= stored[place] ^ row[place];
            }
            *id *= u32::from(differs == 0);
        }
        found
    }

    /// Adds rows until the set holds `cap`, and returns how many rows that took.
    pub fn extend(&mut self, rows: &[i64], cap: usize) -> usize {
        // With a constant width, hashing and comparing a row compile to straight-line code.
        match self.width {
            1 => self.extend_by(1, rows, cap),
            2 => self.extend_by(2, rows, cap),
            3 => self.extend_by(3, rows, cap),
            width => self.extend_by(width, rows, cap),
        }
    }

    #[inline(always)]
    fn extend_by(&mut self, width: usize, rows: &[i64], cap: usize) -> usize {
        let mut taken = 0;
        for rows in rows.chunks(GROUP * width) {
            let found = self.at_home(rows);
            for (row, &id) in rows.chunks_exact(width).zip(&found) {
                if self.len >= cap {
                    return taken;
                }
                if id == 0 {
                    self.intern(row);
                }
                taken += 1;
            }
        }
        taken
    }

    /// The id of `row`, which is added if it is new.
    #[inline(always)]
    pub fn intern(&mut self, row: &[i64]) -> u32 {
        self.probe(row).unwrap_or_else(|bucket| {
            row.iter().for_each(|&word| self.words.push(word));
            self.len += 1;
            self.buckets[bucket] = self.len as u32;
            if self.len * 2 > self.buckets.len() {
                self.grow();
            }
            self.len as u32 - 1
        })
    }

    /// The id of `row`, or the free bucket where it belongs.
    #[inline(always)]
    fn probe(&self, row: &[i64]) -> Result<u32, usize> {
        let mut bucket = self.home(row);
        loop {
            let Some(id) = self.buckets[bucket].checked_sub(1) else { return Err(bucket) };
            let stored = &self.words[id as usize * row.len()..][..row.len()];
            if stored.iter().zip(row).all(|(stored, word)| stored == word) {
                return Ok(id);
            }
            bucket = (bucket + 1) & (self.buckets.len() - 1);
        }
    }

    #[inline(always)]
    fn home(&self, row: &[i64]) -> usize {
        let mut hash = 0u64;
        for &word in row {
            hash = (hash.rotate_left(29) ^ word as u64).wrapping_mul(ODD);
        }
        ((hash ^ hash >> 32).wrapping_mul(ODD) >> 32) as usize & (self.buckets.len() - 1)
    }

    #[cold]
    #[inline(never)]
    fn grow(&mut self) {
        // Small sets grow by more, since rehashing is most of what they cost.
        self.buckets = vec![0; self.buckets.len() * if self.buckets.len() < 1 << 16 { 4 } else { 2 }];
        for id in 0..self.len {
            let mut bucket = self.home(self.row(id));
            while self.buckets[bucket] != 0 {
                bucket = (bucket + 1) & (self.buckets.len() - 1);
            }
            self.buckets[bucket] = id as u32 + 1;
        }
    }

    pub fn measure(&self, meter: &mut Meter) {
        meter.add(&self.words);
        meter.add(&self.buckets);
    }
}
