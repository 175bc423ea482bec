//! The distinct spellings of a text or bytes column, and those of decimals that are too long for a word.

use core::hash::BuildHasher;
use core::ops::Range;

use cutoff_kernels::slices;
use hashbrown::{DefaultHashBuilder, HashTable};

use crate::prelude::*;

/// Entries in order of first appearance, stored end to end. An entry's index is its code.
#[derive(Debug, Default)]
pub struct Dictionary {
    pub(super) text: String,
    pub(super) ends: Vec<u32>,
}

impl Dictionary {
    #[inline]
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    #[inline(always)]
    pub fn get(&self, code: i64) -> &str {
        &self.text[self.span(code)]
    }

    /// Where an entry lies in the text. Its length is known without touching that.
    #[inline(always)]
    pub fn span(&self, code: i64) -> Range<usize> {
        let start = (code as usize).checked_sub(1).map_or(0, |previous| self.ends[previous]);
        start as usize..self.ends[code as usize] as usize
    }

    #[inline]
    pub fn entries(&self) -> impl Iterator<Item = &str> {
        (0..self.len() as i64).map(|code| self.get(code))
    }

    /// The bytes of all its entries.
    pub fn text_len(&self) -> usize {
        self.text.len()
    }

    /// Makes room for this much in all, if there is memory for it. Growing by doubling would leave as much again unused.
    pub fn make_room(&mut self, entries: usize, text_len: usize) {
        let _ = self.text.try_reserve_exact(text_len.saturating_sub(self.text.len()));
        let _ = self.ends.try_reserve_exact(entries.saturating_sub(self.ends.len()));
    }

    /// Appends an entry without looking for it, and returns its code.
    #[inline]
    pub fn push(&mut self, entry: &str) -> i64 {
        self.text.push_str(entry);
        self.ends.push(self.text.len() as u32);
        self.ends.len() as i64 - 1
    }

    /// Keeps only the entries whose codes pass a test, in the room that they have.
    #[inline]
    pub fn retain(&mut self, keeps: impl Fn(usize) -> bool) {
        let mut text = core::mem::take(&mut self.text).into_bytes();
        let (mut code, mut start, mut kept_end) = (0, 0, 0);
        self.ends.retain_mut(|end| {
            let (span, is_kept) = (start..*end as usize, keeps(code));
            (code, start) = (code + 1, span.end);
            if is_kept {
                text.copy_within(span.clone(), kept_end);
                kept_end += span.len();
                *end = kept_end as u32;
            }
            is_kept
        });
        text.truncate(kept_end);
        self.text = String::from_utf8(text).unwrap_or_default();
    }

    pub fn clear(&mut self) {
        self.text.clear();
        self.ends.clear();
    }

    pub fn is_whole(&self) -> bool {
        self.ends.is_sorted() && self.ends.iter().all(|&end| self.text.is_char_boundary(end as usize))
    }

    pub fn bytes(&self) -> u64 {
        self.text.capacity() as u64 + 4 * self.ends.capacity() as u64
    }
}

/// Finds the code of a spelling in the one dictionary that it has filled.
#[derive(Debug, Default)]
pub struct Interner {
    /// Each code with half of its hash, so that growing reads no spelling again.
    codes: HashTable<(u32, u32)>,
    hasher: DefaultHashBuilder,
}

impl Interner {
    pub fn with_capacity(entries: usize) -> Self {
        Self { codes: HashTable::with_capacity(entries), ..Self::default() }
    }

    /// The interner of a dictionary that was filled without one, and for each entry the code of the first that equals it.
    #[inline]
    pub fn of(dictionary: &Dictionary) -> (Self, Vec<u32>) {
        let (mut interner, mut firsts) = (Self::with_capacity(dictionary.len()), Vec::with_capacity(dictionary.len()));
        slices(dictionary.len()).for_each(|codes| interner.take_in(dictionary, codes, &mut firsts));
        (interner, firsts)
    }

    #[inline(never)]
    fn take_in(&mut self, dictionary: &Dictionary, codes: Range<usize>, firsts: &mut Vec<u32>) {
        let halves = Vec::from_iter(codes.clone().map(|code| self.hasher.hash_one(dictionary.get(code as i64)) as u32));
        for (code, half) in codes.zip(halves) {
            let first = self.find(dictionary, dictionary.get(code as i64), half);
            firsts.push(first.unwrap_or_else(|| self.insert(code as u32, half)));
        }
    }

    pub fn bytes(&self) -> u64 {
        self.codes.allocation_size() as u64
    }

    /// The code of each of `entries`, as [`Self::intern`] would give them in turn.
    ///
    /// In a large dictionary each lookup waits for memory three times over. Taking one step for all the entries before
    /// the next lets those waits overlap.
    #[inline]
    pub fn intern_all(&mut self, dictionary: &mut Dictionary, entries: &[&str]) -> Vec<u32> {
        let halves = Vec::from_iter(entries.iter().map(|entry| self.hasher.hash_one(entry) as u32));
        let likely = |&half: &u32| self.codes.find(spread(half), |&(_, other)| other == half).map(|&(code, _)| code);
        let likely = Vec::from_iter(halves.iter().map(likely));
        let spans = Vec::from_iter(likely.iter().map(|code| code.map_or(0..0, |code| dictionary.span(code.into()))));
        let texts = Vec::from_iter(spans.into_iter().map(|span| &dictionary.text[span]));
        let are_right = Vec::from_iter(texts.into_iter().zip(entries).map(|(text, &entry)| text == entry));
        let code_of = |place: usize| match likely[place] {
            Some(code) if are_right[place] => code,
            _ => self.intern_hashed(dictionary, entries[place], halves[place]) as u32,
        };
        (0..entries.len()).map(code_of).collect()
    }

    #[inline]
    pub fn intern(&mut self, dictionary: &mut Dictionary, entry: &str) -> i64 {
        self.intern_hashed(dictionary, entry, self.hasher.hash_one(entry) as u32)
    }

    #[inline]
    fn intern_hashed(&mut self, dictionary: &mut Dictionary, entry: &str, half: u32) -> i64 {
        self.find(dictionary, entry, half).unwrap_or_else(|| self.insert(dictionary.push(entry) as u32, half)).into()
    }

    #[inline]
    fn find(&self, dictionary: &Dictionary, entry: &str, half: u32) -> Option<u32> {
        let is_entry = |&(code, other): &(u32, u32)| other == half && dictionary.get(code.into()) == entry;
        self.codes.find(spread(half), is_entry).map(|&(code, _)| code)
    }

    #[inline]
    fn insert(&mut self, code: u32, half: u32) -> u32 {
        self.codes.insert_unique(spread(half), (code, half), |&(_, half)| spread(half));
        code
    }
}

/// The table reads both ends of a hash, so both are given the half that is kept.
#[inline]
fn spread(half: u32) -> u64 {
    u64::from(half) << 32 | u64::from(half)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hash::mix;

    #[test]
    fn entries_get_the_same_codes_together_as_in_turn() {
        let [(mut together, mut all), (mut in_turn, mut each)] = [(); 2].map(|()| <(Dictionary, Interner)>::default());
        for round in 0..50 {
            let mut entries = Dictionary::default();
            for place in 0..40 {
                entries.push(&"é".repeat((mix(round << 8 | place) % 300) as usize));
            }
            let expected = Vec::from_iter(entries.entries().map(|entry| each.intern(&mut in_turn, entry) as u32));
            assert_eq!(all.intern_all(&mut together, &Vec::from_iter(entries.entries())), expected);
        }
    }
}
