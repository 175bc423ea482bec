//! Flink's keyed state: for each key, a map from rowtime to rows. Every access is counted, and so is each access to the
//! key's accumulators, which the [emitter](super::emitter) holds.

use hashbrown::HashMap;

use super::spec::BufferedRow;
use crate::exec::Meter;
use crate::prelude::*;

/// Ends a linked list.
const NONE: u32 = u32::MAX;

/// One rowtime of one key. A key's entries are linked to each other, and an entry's rows in order of arrival.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub key: u32,
    pub time: i64,
    /// 0 while the entry is free.
    pub rows: u32,
    first: u32,
    last: u32,
    previous: u32,
    next: u32,
    is_indexed: bool,
}

/// What emitted rows held is used again, so memory follows the keys and the rows that are buffered.
#[derive(Default)]
pub(super) struct KeyedState {
    /// Words in a row.
    width: usize,
    /// Each key's newest entry.
    heads: Vec<u32>,
    /// Every entry that has had a newer one. A key with one buffered rowtime, the usual case, needs no hashing.
    index: HashMap<(u32, i64), u32>,
    entries: Vec<Entry>,
    free_entries: Vec<u32>,
    words: Vec<i64>,
    next_rows: Vec<u32>,
    free_rows: Vec<u32>,
    pub reads: u64,
    pub writes: u64,
    pub walked: u64,
    /// The last watermark whose timers have all fired, and the rows at or below it that were emitted only later.
    pub passed: Option<i64>,
    pub held_back: u64,
}

impl KeyedState {
    pub fn new(width: usize) -> Self {
        Self { width, ..Self::default() }
    }

    /// Reads a rowtime's list, adds a row and writes the list back. If the row is its first, returns the new entry.
    pub fn append(&mut self, key: u32, time: i64, row: &[i64]) -> Option<u32> {
        self.reads += 1;
        self.writes += 1;
        if key as usize >= self.heads.len() {
            self.heads.resize(key as usize + 1, NONE);
        }
        let stored = self.store(row);
        let Some(place) = self.find(key, time) else { return Some(self.add_entry(key, time, stored)) };
        let entry = &mut self.entries[place as usize];
        self.next_rows[entry.last as usize] = stored;
        entry.last = stored;
        entry.rows += 1;
        None
    }

    pub fn operations(&self) -> u64 {
        self.reads + self.writes
    }

    #[inline(always)]
    fn find(&self, key: u32, time: i64) -> Option<u32> {
        let newest = self.heads[key as usize];
        if self.entries.get(newest as usize)?.time == time {
            Some(newest)
        } else {
            self.index.get(&(key, time)).copied()
        }
    }

    /// Makes a key's newest entry, of one stored row. The one that was the newest goes into the index.
    #[inline(always)]
    fn add_entry(&mut self, key: u32, time: i64, row: u32) -> u32 {
        let next = self.heads[key as usize];
        let entry = Entry { key, time, rows: 1, first: row, last: row, previous: NONE, next, is_indexed: false };
        let place = match self.free_entries.pop() {
            Some(place) => {
                self.entries[place as usize] = entry;
                place
            }
            None => {
                self.entries.push(entry);
                self.entries.len() as u32 - 1
            }
        };
        self.heads[key as usize] = place;
        if let Some(older) = self.entries.get_mut(next as usize) {
            older.previous = place;
            older.is_indexed = true;
            self.index.insert((key, older.time), next);
        }
        place
    }

    fn store(&mut self, row: &[i64]) -> u32 {
        let Some(place) = self.free_rows.pop() else {
            self.words.extend_from_slice(row);
            self.next_rows.push(NONE);
            return self.next_rows.len() as u32 - 1;
        };
        copy_row(&mut self.words[place as usize * self.width..][..self.width], row);
        self.next_rows[place as usize] = NONE;
        place
    }

    /// Iterates over a key's map, which reads every entry. `visit` gets its rowtime and its place.
    pub fn walk(&mut self, key: u32, mut visit: impl FnMut(i64, u32)) {
        let mut place = self.heads[key as usize];
        while let Some(entry) = self.entries.get(place as usize) {
            visit(entry.time, place);
            self.walked += 1;
            self.reads += 1;
            place = entry.next;
        }
    }

    /// Reads one entry and removes it. `emit` gets its rows in order of arrival, each with whether another follows.
    #[inline(always)]
    pub fn take(&mut self, place: u32, emit: &mut impl FnMut(BufferedRow, bool)) {
        self.reads += 1;
        self.writes += 1;
        let Entry { key, time, rows, first, previous, next, is_indexed, .. } = self.entries[place as usize];
        if Some(time) <= self.passed {
            self.held_back += u64::from(rows);
        }
        if is_indexed {
            self.index.remove(&(key, time));
        }
        let mut row = first;
        while row != NONE {
            let next_row = self.next_rows[row as usize];
            emit(BufferedRow(&self.words[row as usize * self.width..][..self.width]), next_row != NONE);
            self.free_rows.push(row);
            row = next_row;
        }
        match self.entries.get_mut(previous as usize) {
            Some(previous) => previous.next = next,
            None => self.heads[key as usize] = next,
        }
        if let Some(next) = self.entries.get_mut(next as usize) {
            next.previous = previous;
        }
        self.entries[place as usize].rows = 0;
        self.free_entries.push(place);
    }

    /// Accumulators are updated in place. This counts the read and the write that a state backend would do.
    pub fn touch_accumulators(&mut self) {
        self.reads += 1;
        self.writes += 1;
    }

    /// Loads some keys' state into the processor's cache. Done for a whole batch, the misses overlap.
    pub fn prefetch(&self, keys: &[u32]) {
        let heads = keys.iter().filter_map(|&key| self.heads.get(key as usize));
        core::hint::black_box(heads.fold(0, |loaded, head| loaded ^ head));
    }

    /// For the page, and so not counted: a key's entries, the newest first.
    pub fn entries_of(&self, key: u32) -> impl Iterator<Item = &Entry> {
        let first = self.heads.get(key as usize).and_then(|&head| self.entries.get(head as usize));
        core::iter::successors(first, |entry| self.entries.get(entry.next as usize))
    }

    /// Whether the key, or a later one, has had a row.
    pub fn knows(&self, key: u32) -> bool {
        (key as usize) < self.heads.len()
    }

    /// Every entry, free ones too.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn measure(&self, meter: &mut Meter) {
        meter.add(&self.entries);
        meter.add(&self.words);
        [&self.heads, &self.free_entries, &self.next_rows, &self.free_rows]
            .into_iter()
            .for_each(|list| meter.add(list));
        // After removals the map's own capacity depends on its random seed, so the most that it has held stands in.
        meter.add_growing(28 * self.entries.capacity() as u64);
    }
}

/// Fills `to` from the start of `from`. A copy of unknown length is a call out of WebAssembly, which costs more than
/// a few words do, so the short lengths are spelt out.
#[inline(always)]
pub(super) fn copy_row(to: &mut [i64], from: &[i64]) {
    match (to, from) {
        (to @ [_], from) => to.copy_from_slice(&from[..1]),
        (to @ [_, _], from) => to.copy_from_slice(&from[..2]),
        (to @ [_, _, _], from) => to.copy_from_slice(&from[..3]),
        (to @ [_, _, _, _], from) => to.copy_from_slice(&from[..4]),
        (to, from) => to.copy_from_slice(&from[..to.len()]),
    }
}
