//! Gives each cell of a column the code of its spelling.
//!
//! A lookup in a large table waits for memory. So cells are looked up many at a time, which lets those waits overlap.

use cutoff_base::table::{Dictionary, Interner, NULL_CODE};
use cutoff_kernels::RowSet;

const WAITING_CELLS: usize = 256;
/// This many spellings stay in the cache, so a cell gains nothing by waiting.
const CACHED_SPELLINGS: usize = 1 << 14;
/// Once a column has this many spellings, and most cells bring a new one, looking each up costs more than it saves.
const MANY_SPELLINGS: usize = 1 << 18;
/// Two words hold this many bytes and their number.
const SHORT_BYTES: usize = 15;

enum Lookup {
    /// While every spelling is short, it is compared as two words. Its id in the set is its code.
    Short {
        seen: RowSet,
        waiting: Vec<i64>,
    },
    Long {
        interner: Interner,
        waiting: Dictionary,
    },
    /// Each cell is appended as a new spelling.
    None,
}

pub struct Spellings {
    /// Each spelling once or, in a column of mostly new ones, perhaps several times.
    pub texts: Dictionary,
    /// Each row's spelling. Rows past the end are null, or have yet to be looked up.
    pub codes: Vec<u32>,
    lookup: Lookup,
    waiting_rows: Vec<u32>,
}

impl Default for Spellings {
    fn default() -> Self {
        let lookup = Lookup::Short { seen: RowSet::new(2), waiting: Vec::new() };
        Self { texts: Dictionary::default(), codes: Vec::new(), lookup, waiting_rows: Vec::new() }
    }
}

impl Spellings {
    /// Sets the cell of `row`. Rows that were passed over are null.
    #[inline(always)]
    pub fn put(&mut self, row: usize, text: &str) {
        match &mut self.lookup {
            Lookup::Short { waiting, .. } if text.len() <= SHORT_BYTES => waiting.extend_from_slice(&packed(text)),
            Lookup::Long { waiting, .. } if self.texts.len() > CACHED_SPELLINGS => _ = waiting.push(text),
            _ => {
                let code = self.code(text);
                self.codes.resize(row, NULL_CODE);
                return self.codes.push(code);
            }
        }
        self.waiting_rows.push(row as u32);
        if self.waiting_rows.len() == WAITING_CELLS {
            self.look_up_waiting();
        }
    }

    /// Looks one spelling up at once.
    #[inline]
    pub fn code(&mut self, text: &str) -> u32 {
        if let Lookup::Short { .. } = self.lookup {
            self.look_up_waiting();
            self.lookup = Lookup::Long { interner: Interner::of(&self.texts).0, waiting: Dictionary::default() };
        }
        match &mut self.lookup {
            Lookup::Long { interner, .. } => interner.intern(&mut self.texts, text) as u32,
            _ => self.texts.push(text) as u32,
        }
    }

    #[inline(never)]
    pub fn look_up_waiting(&mut self) {
        let Some(&last_row) = self.waiting_rows.last() else { return };
        let mut codes = Vec::new();
        match &mut self.lookup {
            Lookup::Short { seen, waiting } => {
                seen.intern_all(waiting, &mut codes);
                for id in self.texts.len()..seen.len() {
                    self.texts.push(&unpacked(seen.row(id)));
                }
                waiting.clear();
            }
            Lookup::Long { interner, waiting } => {
                codes = interner.intern_all(&mut self.texts, &Vec::from_iter(waiting.entries()));
                waiting.clear();
            }
            Lookup::None => {}
        }
        self.codes.resize(last_row as usize + 1, NULL_CODE);
        for (row, code) in self.waiting_rows.drain(..).zip(codes) {
            self.codes[row as usize] = code;
        }
    }

    /// Whether cells are looked up, so that no spelling is there twice.
    pub fn is_looking(&self) -> bool {
        !matches!(self.lookup, Lookup::None)
    }

    /// No cell may be waiting.
    pub fn stop_looking_if_mostly_new(&mut self) {
        if self.texts.len() > MANY_SPELLINGS && 2 * self.texts.len() > self.codes.len() {
            self.lookup = Lookup::None;
        }
    }

    /// Each spelling once, and each row's code among those.
    pub fn into_distinct(mut self) -> (Dictionary, Vec<u32>) {
        if !self.is_looking() {
            let (_, firsts) = Interner::of(&self.texts);
            self.texts.retain(|code| firsts[code] as usize == code);
            let new_codes = renumbered(firsts);
            self.codes.iter_mut().for_each(|code| *code = new_codes.get(*code as usize).copied().unwrap_or(NULL_CODE));
        }
        (self.texts, self.codes)
    }
}

/// Turns the code of each spelling's first equal into its place among those firsts.
fn renumbered(mut firsts: Vec<u32>) -> Vec<u32> {
    let mut kept = 0;
    for code in 0..firsts.len() {
        let first = firsts[code] as usize;
        firsts[code] = if first == code { kept } else { firsts[first] };
        kept += u32::from(first == code);
    }
    firsts
}

/// A short text's bytes from the lowest up, and its length in the highest.
#[inline(always)]
fn packed(text: &str) -> [i64; 2] {
    let bytes = text.as_bytes();
    let (first, second) = match (bytes.first_chunk(), bytes.last_chunk()) {
        // The last eight bytes overlap the first eight, so those that are in both are shifted out.
        (Some(&first), Some(&last)) => {
            (u64::from_le_bytes(first), u64::from_le_bytes(last) >> 8 >> (8 * (SHORT_BYTES - bytes.len())))
        }
        _ => (bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)), 0),
    };
    [first as i64, (second | (bytes.len() as u64) << 56) as i64]
}

fn unpacked(words: &[i64]) -> String {
    let bytes = [words[0].to_le_bytes(), words[1].to_le_bytes()];
    let bytes = bytes.as_flattened();
    String::from_utf8_lossy(&bytes[..bytes[SHORT_BYTES].into()]).into_owned()
}

#[cfg(test)]
mod tests {
    use cutoff_base::hash::mix;

    use super::*;

    /// Each case is the number of different spellings, and the row from which they may be long.
    #[test]
    fn every_lookup_gives_each_row_its_text_and_each_text_one_code() {
        const ROWS: u64 = 400_000;
        for (different, long_from) in [(300, ROWS), (300, 1_000), (50_000, 100_000), (2_000_000, 0), (2_000_000, ROWS)]
        {
            let cell = |row: u64| {
                let value = mix(row) % different;
                // Texts that differ only by NULs at their end have the same bytes in a word.
                let padding = if row < long_from { value % 6 } else { value % 20 };
                let text = format!("é{}{}", value / 2, "\0".repeat(padding as usize));
                (mix(!row) > u64::MAX / 8).then(|| if value == 0 { String::new() } else { text })
            };
            let cells = Vec::from_iter((0..ROWS).map(cell));
            let mut spellings = Spellings::default();
            for (row, cell) in cells.iter().enumerate() {
                cell.iter().for_each(|text| spellings.put(row, text));
                if row % 10_000 == 0 {
                    spellings.look_up_waiting();
                    spellings.stop_looking_if_mostly_new();
                }
            }
            spellings.look_up_waiting();
            assert_eq!(spellings.is_looking(), different < ROWS);
            spellings.codes.resize(cells.len(), NULL_CODE);

            let (texts, codes) = spellings.into_distinct();
            let read = codes.iter().map(|&code| (code != NULL_CODE).then(|| texts.get(code.into())));
            assert!(read.eq(cells.iter().map(Option::as_deref)));
            let mut seen = std::collections::HashSet::new();
            assert!(texts.entries().eq(cells.iter().flatten().filter(|&text| seen.insert(text))));
        }
    }

    #[test]
    fn a_short_text_of_any_length_comes_back_from_its_words() {
        for length in 0..=SHORT_BYTES {
            let text = &"abcdefghijklmno"[..length];
            assert_eq!(unpacked(&packed(text)), text);
        }
    }
}
