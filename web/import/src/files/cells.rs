//! One column's cells as text, before they have a type.

use cutoff_base::table::{Dictionary, Interner, Type};

use super::numerals::{Cell, Numerals};

/// The code of a cell that is empty or missing.
pub const NULL: u32 = u32::MAX;
const RECENT_BITS: u32 = 12;
/// More spellings than this no longer stay in the cache, so cells wait to be looked up this many at a time.
const CACHED_SPELLINGS: usize = 1 << 14;
const WAITING_CELLS: usize = 256;
/// Once a column has this many spellings, and most cells bring a new one, looking each up costs more than it saves.
const MANY_SPELLINGS: usize = 1 << 18;
/// Room is made for a little more than is expected.
const SPARE: f64 = 1.1;

/// What R, pandas, Python, spreadsheets and databases' clients write for a missing value. Hive and MySQL write `\N`.
const MISSING: &[&str] =
    &["", "NA", "N/A", "#N/A", "<NA>", "NaN", "-NaN", "NaT", "None", "NULL", "(null)", "[NULL]", "<null>", "\\N"];
/// `#N/A` in other languages.
const NOT_AVAILABLE: &[&str] = &["#NV", "#N/D", "#N/B"];

/// Null in a column of anything but text.
#[inline]
pub fn is_missing(text: &str) -> bool {
    !text.starts_with(|sign: char| sign.is_ascii_digit()) && (is_missing_marker(text) || is_formula_error(text))
}

pub fn is_missing_marker(text: &str) -> bool {
    MISSING.iter().any(|marker| marker.eq_ignore_ascii_case(text))
}

/// What a spreadsheet writes where a formula failed, such as `#DIV/0!` or `#NAME?`, in any language.
pub fn is_formula_error(text: &str) -> bool {
    let is_shouted = text.starts_with('#') && text.ends_with(['!', '?']) && !text.contains(char::is_lowercase);
    is_shouted || NOT_AVAILABLE.contains(&text)
}

#[derive(Default)]
pub struct Cells {
    pub name: String,
    /// Each spelling once or, in a column of mostly new ones, perhaps several times.
    pub spellings: Dictionary,
    interner: Interner,
    is_mostly_new: bool,
    /// Short spellings that came lately, each packed into a word, with their codes. Most cells are found here.
    recent: Vec<(u64, u32)>,
    /// The cells that follow those in `codes`, and have yet to be looked up.
    waiting: Dictionary,
    /// Each row's spelling. Rows past the end are null.
    pub codes: Vec<u32>,
    /// The cells that follow those in `codes`, in a column of many different numbers.
    pub numerals: Option<Numerals>,
    has_tried_numerals: bool,
    /// The types that Parquet files give the column.
    pub declared: Vec<Type>,
    /// Whether some cell was written without its type: in delimited text, or in JSON without quotes.
    pub bare: bool,
    /// A number in JSON has a decimal point, whatever mark the other files use.
    pub has_json_number: bool,
    /// The number of the last file that has the column, and how many files have it.
    pub last_file: usize,
    pub files: usize,
}

impl Cells {
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    /// Sets the cell of `row`. Rows that were passed over are null.
    #[inline]
    pub fn put(&mut self, row: usize, text: &str) {
        if let Some(numerals) = &mut self.numerals {
            if self.codes.len() + numerals.packed.len() != row || !numerals.push(text) {
                self.put_among_numerals(row, text);
            }
            return;
        }
        if self.codes.len() + self.waiting.len() != row {
            self.look_up_waiting();
            self.codes.resize(row, NULL);
        }
        if self.is_mostly_new || self.spellings.len() <= CACHED_SPELLINGS {
            let code = self.code(text);
            return self.codes.push(code);
        }
        self.waiting.push(text);
        if self.waiting.len() == WAITING_CELLS {
            self.look_up_waiting();
        }
    }

    /// A null keeps its place among the numerals. Any other text may change the column's type, and ends them.
    #[inline(never)]
    fn put_among_numerals(&mut self, row: usize, text: &str) {
        self.fill_numerals(row);
        let Some(numerals) = &mut self.numerals else { return };
        if is_missing_marker(text) {
            numerals.push_code(self.interner.intern(&mut self.spellings, text) as u32);
        } else if !numerals.push(text) {
            self.spell_out_numerals();
            self.put(row, text);
        }
    }

    fn fill_numerals(&mut self, rows: usize) {
        if let Some(numerals) = &mut self.numerals {
            (self.codes.len() + numerals.packed.len()..rows).for_each(|_| numerals.push_code(NULL));
        }
    }

    /// Turns its numerals back into spellings.
    pub fn spell_out_numerals(&mut self) {
        let Some(numerals) = self.numerals.take() else { return };
        self.codes.reserve_exact(numerals.packed.len());
        for cell in numerals.cells() {
            let code = match cell {
                Cell::Numeral(numeral) => self.code(&numeral.spelling()),
                Cell::Code(code) => code,
            };
            self.codes.push(code);
            self.is_mostly_new |= self.has_many_spellings();
        }
    }

    fn has_many_spellings(&self) -> bool {
        self.spellings.len() > MANY_SPELLINGS && 2 * self.spellings.len() > self.codes.len()
    }

    #[inline(never)]
    fn look_up_waiting(&mut self) {
        if !self.waiting.is_empty() {
            self.codes.extend(self.interner.intern_all(&mut self.spellings, &self.waiting));
            self.waiting.clear();
        }
    }

    #[inline]
    fn code(&mut self, text: &str) -> u32 {
        if self.is_mostly_new {
            return self.spellings.push(text) as u32;
        }
        if text.len() > 7 || self.codes.len() < 1 << RECENT_BITS {
            return self.interner.intern(&mut self.spellings, text) as u32;
        }
        if self.recent.is_empty() {
            self.recent = vec![(0, 0); 1 << RECENT_BITS];
        }
        let mut packed = 1u64;
        for &byte in text.as_bytes() {
            packed = packed << 8 | u64::from(byte);
        }
        let slot = &mut self.recent[(packed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - RECENT_BITS)) as usize];
        if slot.0 != packed {
            *slot = (packed, self.interner.intern(&mut self.spellings, text) as u32);
        }
        slot.1
    }

    /// Prepares for a column that will be `growth` times as long as it is now.
    pub fn plan_for(&mut self, growth: f64) {
        self.look_up_waiting();
        if !self.has_tried_numerals && self.declared.is_empty() && self.spellings.len() > 1 << RECENT_BITS {
            self.has_tried_numerals = true;
            self.numerals = Numerals::after(&self.spellings);
        }
        let rows = self.codes.len() + self.numerals.as_ref().map_or(0, |numerals| numerals.packed.len());
        let expected = (rows as f64 * growth) as usize;
        if let Some(numerals) = &mut self.numerals {
            make_room(&mut numerals.packed, expected.saturating_sub(self.codes.len()));
            return;
        }
        let was_short = make_room(&mut self.codes, expected);
        if self.has_many_spellings() && (was_short || !self.is_mostly_new) {
            let scaled = |now: usize| (now as f64 * growth * SPARE) as usize;
            self.is_mostly_new = true;
            self.interner = Interner::default();
            self.spellings.make_room(scaled(self.spellings.len()), scaled(self.spellings.text_len()));
        }
    }

    /// Fills the column to its last row.
    pub fn finish(&mut self, rows: usize) {
        self.look_up_waiting();
        if self.numerals.is_some() {
            return self.fill_numerals(rows);
        }
        self.codes.resize(rows, NULL);
        self.interner = Interner::default();
    }

    pub fn declare(&mut self, ty: Type) {
        if !self.declared.contains(&ty) {
            self.declared.push(ty);
        }
    }

    /// The trimmed spellings that are not missing, with their codes.
    pub fn values(&self) -> impl Iterator<Item = (usize, &str)> + Clone {
        let trimmed = (0..self.spellings.len()).map(|code| (code, self.spellings.get(code as i64).trim()));
        trimmed.filter(|(_, text)| !is_missing(text))
    }
}

/// Makes room in a list that has too little for the `expected` length, and says whether it had.
pub fn make_room<T>(list: &mut Vec<T>, expected: usize) -> bool {
    let is_short = list.capacity() < expected;
    if is_short {
        let _ = list.try_reserve_exact(((expected as f64 * SPARE) as usize).saturating_sub(list.len()));
    }
    is_short
}
