//! One column's cells as text, before they have a type.

use cutoff_base::table::{Dictionary, Interner, Type};

/// The code of a cell that is empty or missing.
pub const NULL: u32 = u32::MAX;
const RECENT_BITS: u32 = 12;
/// More spellings than this no longer stay in the cache, so cells wait to be looked up this many at a time.
const CACHED_SPELLINGS: usize = 1 << 14;
const WAITING_CELLS: usize = 256;
/// Once a column has this many spellings, and most cells bring a new one, looking each up costs more than it saves.
const MANY_SPELLINGS: usize = 1 << 18;

/// What R, pandas, Python, spreadsheets and databases' clients write for a missing value. Hive and MySQL write `\N`.
const MISSING: &[&str] =
    &["", "NA", "N/A", "#N/A", "<NA>", "NaN", "-NaN", "NaT", "None", "NULL", "(null)", "[NULL]", "<null>", "\\N"];
/// `#N/A` in other languages.
const NOT_AVAILABLE: &[&str] = &["#NV", "#N/D", "#N/B"];

/// Null in a column of anything but text.
#[inline]
pub fn is_missing(text: &str) -> bool {
    !text.starts_with(|sign: char| sign.is_ascii_digit())
        && (MISSING.iter().any(|marker| marker.eq_ignore_ascii_case(text)) || is_formula_error(text))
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
        // The room is for a little more, and is taken only when less than that would not last.
        let scaled = |now: usize| (now as f64 * growth * 1.1) as usize;
        let is_short = self.codes.capacity() < (self.codes.len() as f64 * growth) as usize;
        if is_short {
            let _ = self.codes.try_reserve_exact(scaled(self.codes.len()).saturating_sub(self.codes.len()));
        }
        let has_many = self.spellings.len() > MANY_SPELLINGS && 2 * self.spellings.len() > self.codes.len();
        if has_many && (is_short || !self.is_mostly_new) {
            self.is_mostly_new = true;
            self.interner = Interner::default();
            self.spellings.make_room(scaled(self.spellings.len()), scaled(self.spellings.text_len()));
        }
    }

    /// Fills the column to its last row.
    pub fn finish(&mut self, rows: usize) {
        self.look_up_waiting();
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
