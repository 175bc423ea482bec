//! One column's cells as text, before they have a type.

use cutoff_base::table::{NULL_CODE, Type};

use super::numerals::{Cell, Numerals};
use super::spellings::Spellings;

/// With more spellings than this, a column of numbers goes on in [numerals](super::numerals).
const FEW_NUMBERS: usize = 1 << 12;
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
    pub spellings: Spellings,
    /// The cells that follow those which are spelt, in a column of many different numbers.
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
    #[inline(always)]
    pub fn put(&mut self, row: usize, text: &str) {
        let Some(numerals) = &mut self.numerals else { return self.spellings.put(row, text) };
        if self.spellings.codes.len() + numerals.packed.len() != row || !numerals.push(text) {
            self.put_among_numerals(row, text);
        }
    }

    /// A null keeps its place among the numerals. Any other text may change the column's type, and ends them.
    #[inline(never)]
    fn put_among_numerals(&mut self, row: usize, text: &str) {
        self.fill_numerals(row);
        let Some(numerals) = &mut self.numerals else { return };
        if is_missing_marker(text) {
            numerals.push_code(self.spellings.code(text));
        } else if !numerals.push(text) {
            self.spell_out_numerals();
            self.put(row, text);
        }
    }

    fn fill_numerals(&mut self, rows: usize) {
        if let Some(numerals) = &mut self.numerals {
            (self.spellings.codes.len() + numerals.packed.len()..rows).for_each(|_| numerals.push_code(NULL_CODE));
        }
    }

    /// Turns its numerals back into spellings.
    pub fn spell_out_numerals(&mut self) {
        let Some(numerals) = self.numerals.take() else { return };
        self.spellings.codes.reserve_exact(numerals.packed.len());
        for cell in numerals.cells() {
            let code = match cell {
                Cell::Numeral(numeral) => self.spellings.code(&numeral.spelling()),
                Cell::Code(code) => code,
            };
            self.spellings.codes.push(code);
            self.spellings.stop_looking_if_mostly_new();
        }
    }

    /// Prepares for a column that will be `growth` times as long as it is now.
    pub fn plan_for(&mut self, growth: f64) {
        let spellings = &mut self.spellings;
        spellings.look_up_waiting();
        if !self.has_tried_numerals && self.declared.is_empty() && spellings.texts.len() > FEW_NUMBERS {
            self.has_tried_numerals = true;
            self.numerals = Numerals::after(&spellings.texts);
        }
        let rows = spellings.codes.len() + self.numerals.as_ref().map_or(0, |numerals| numerals.packed.len());
        let expected = (rows as f64 * growth) as usize;
        if let Some(numerals) = &mut self.numerals {
            make_room(&mut numerals.packed, expected.saturating_sub(spellings.codes.len()));
            return;
        }
        let was_short = make_room(&mut spellings.codes, expected);
        let was_looking = spellings.is_looking();
        spellings.stop_looking_if_mostly_new();
        if !spellings.is_looking() && (was_short || was_looking) {
            let scaled = |now: usize| (now as f64 * growth * SPARE) as usize;
            spellings.texts.make_room(scaled(spellings.texts.len()), scaled(spellings.texts.text_len()));
        }
    }

    /// Fills the column to its last row.
    pub fn finish(&mut self, rows: usize) {
        self.spellings.look_up_waiting();
        match self.numerals {
            Some(_) => self.fill_numerals(rows),
            None => self.spellings.codes.resize(rows, NULL_CODE),
        }
    }

    pub fn declare(&mut self, ty: Type) {
        if !self.declared.contains(&ty) {
            self.declared.push(ty);
        }
    }

    /// The trimmed spellings that are not missing, with their codes.
    pub fn values(&self) -> impl Iterator<Item = (usize, &str)> + Clone {
        let texts = &self.spellings.texts;
        let trimmed = (0..texts.len()).map(|code| (code, texts.get(code as i64).trim()));
        trimmed.filter(|(_, text)| !is_missing(text))
    }
}

/// Makes room in a list that has too little for the `expected` length, and says whether it had.
fn make_room<T>(list: &mut Vec<T>, expected: usize) -> bool {
    let is_short = list.capacity() < expected;
    if is_short {
        let _ = list.try_reserve_exact(((expected as f64 * SPARE) as usize).saturating_sub(list.len()));
    }
    is_short
}
