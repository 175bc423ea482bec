//! The words of a stored column. A scan is bound by memory, so they are tested where they lie, and kept short.
//!
//! Each method takes a run of rows and, unless all of those are meant, the places in it that are `picked`.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::{Range, RangeInclusive};

use crate::places::{places_of, places_of_bits, places_within};
use crate::{KeyBits, SLICE_ROWS, lanes};

/// Words, in 32 bits each for as long as they all fit.
#[derive(Clone, Debug)]
pub enum Words {
    Narrow(Vec<i32>),
    Wide(Vec<i64>),
}

impl Words {
    #[inline]
    pub fn count(&self) -> usize {
        match self {
            Self::Narrow(words) => words.len(),
            Self::Wide(words) => words.len(),
        }
    }

    #[inline]
    pub fn get(&self, row: usize) -> i64 {
        match self {
            Self::Narrow(words) => words[row].into(),
            Self::Wide(words) => words[row],
        }
    }

    #[inline(always)]
    pub fn push(&mut self, word: i64) {
        match (&mut *self, i32::try_from(word)) {
            (Self::Wide(words), _) => words.push(word),
            (Self::Narrow(words), Ok(narrow)) => words.push(narrow),
            (Self::Narrow(words), Err(_)) => *self = Self::Wide(widened(words, word)),
        }
    }

    /// Fills an empty list.
    pub fn read(&self, run: Range<usize>, picked: Option<&[u32]>, out: &mut Vec<i64>) {
        match (self, picked) {
            (Self::Narrow(stored), None) => lanes::widen(&stored[run], out),
            (Self::Wide(stored), None) => out.extend_from_slice(&stored[run]),
            (Self::Narrow(stored), Some(picked)) => pick(&stored[run], picked, out),
            (Self::Wide(stored), Some(picked)) => pick(&stored[run], picked, out),
        }
    }

    /// Of the words that [`Self::read`] would give, the places of those in a range.
    pub fn places_within(&self, run: Range<usize>, picked: Option<&[u32]>, range: RangeInclusive<i64>) -> Vec<u32> {
        let (least, greatest) = (*range.start(), *range.end());
        match (self, picked) {
            (_, Some(_)) => places_within(&self.picked(run, picked), range),
            (Self::Wide(stored), None) => places_within(&stored[run], range),
            (Self::Narrow(stored), None) => {
                let stored = &stored[run];
                places_of_bits(stored.len(), &|part| lanes::narrow_bits_within(&stored[part], least, greatest))
            }
        }
    }

    /// The same for the words that may be among some keys.
    pub fn places_among(&self, run: Range<usize>, picked: Option<&[u32]>, keys: &KeyBits) -> Vec<u32> {
        let may_be_key = keys.test();
        match (self, picked) {
            (_, Some(_)) => keys.places_among(&self.picked(run, picked)),
            (Self::Wide(stored), None) => keys.places_among(&stored[run]),
            (Self::Narrow(stored), None) => places_of(&stored[run], move |word| may_be_key(word.into())),
        }
    }

    /// The words of some rows.
    pub fn gathered(&self, rows: &[u32]) -> Self {
        match self {
            Self::Narrow(words) => Self::Narrow(rows.iter().map(|&row| words[row as usize]).collect()),
            Self::Wide(words) => Self::Wide(rows.iter().map(|&row| words[row as usize]).collect()),
        }
    }

    /// The least and the greatest, unless there are none.
    pub fn extent(&self) -> Option<(i64, i64)> {
        self.extent_of(0..self.count())
    }

    /// The same for a run of them.
    pub fn extent_of(&self, run: Range<usize>) -> Option<(i64, i64)> {
        match self {
            Self::Narrow(words) => extent(&words[run]).map(|(least, greatest)| (least.into(), greatest.into())),
            Self::Wide(words) => extent(&words[run]),
        }
    }

    /// So many zeros, each with room for any word of a range.
    pub fn zeros(count: usize, range: RangeInclusive<i64>) -> Self {
        match (i32::try_from(*range.start()), i32::try_from(*range.end())) {
            (Ok(_), Ok(_)) if !range.is_empty() => Self::Narrow(vec![0; count]),
            _ => Self::Wide(vec![0; count]),
        }
    }

    /// One byte of each word of a run, less `offset`: the one that lies `shift` bits up.
    #[inline(never)]
    pub fn plane(&self, run: Range<usize>, offset: i64, shift: u32) -> Vec<u8> {
        match self {
            Self::Narrow(words) => {
                words[run].iter().map(|word| (word.wrapping_sub(offset as i32) >> shift) as u8).collect()
            }
            Self::Wide(words) => words[run].iter().map(|word| (word.wrapping_sub(offset) >> shift) as u8).collect(),
        }
    }

    /// Adds `offset` and such a byte to each word from `first` on.
    #[inline(never)]
    pub fn add_plane(&mut self, first: usize, plane: &[u8], shift: u32, offset: i64) {
        match self {
            Self::Narrow(words) => {
                for (word, &byte) in words[first..].iter_mut().zip(plane) {
                    *word = word.wrapping_add(offset as i32).wrapping_add(i32::from(byte) << shift);
                }
            }
            Self::Wide(words) => {
                for (word, &byte) in words[first..].iter_mut().zip(plane) {
                    *word = word.wrapping_add(offset).wrapping_add(i64::from(byte) << shift);
                }
            }
        }
    }

    fn picked(&self, run: Range<usize>, picked: Option<&[u32]>) -> Vec<i64> {
        let mut words = Vec::new();
        self.read(run, picked, &mut words);
        words
    }

    pub fn bytes(&self) -> u64 {
        match self {
            Self::Narrow(words) => 4 * words.capacity() as u64,
            Self::Wide(words) => 8 * words.capacity() as u64,
        }
    }
}

/// The least and the greatest of some words, unless there are none.
pub fn extent<Word: Copy + Ord>(words: &[Word]) -> Option<(Word, Word)> {
    #[inline(never)]
    fn widened_by<Word: Copy + Ord>(extent: (Word, Word), words: &[Word]) -> (Word, Word) {
        words.iter().fold(extent, |(least, greatest), &word| (least.min(word), greatest.max(word)))
    }
    words.first().map(|&first| words.chunks(SLICE_ROWS).fold((first, first), widened_by))
}

#[cold]
fn widened(narrow: &Vec<i32>, next: i64) -> Vec<i64> {
    let mut wide = Vec::with_capacity(narrow.capacity());
    wide.extend(narrow.iter().map(|&word| i64::from(word)).chain([next]));
    wide
}

fn pick<Stored: Copy + Into<i64>>(stored: &[Stored], places: &[u32], out: &mut Vec<i64>) {
    out.extend(places.iter().map(move |&place| stored[place as usize].into()));
}
