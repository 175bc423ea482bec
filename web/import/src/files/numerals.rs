//! The later cells of a column of many different numbers. Looking each up as text costs far more than parsing it.
//!
//! A *numeral* is a number in the one spelling that its digits give back, such as `-12.50`, but not `+12`, `012` or `1e3`.
//! So the column can go back to text at any time, with nothing lost.

use cutoff_base::file::DecimalMark;
use cutoff_base::table::{Dictionary, Type, float_cell};

use super::cells::is_missing_marker;
use super::numbers;

/// A double holds this many digits exactly, so one division by a power of ten rounds as parsing the text does.
const MOST_DIGITS: usize = 15;
const POWERS_OF_TEN: [f64; MOST_DIGITS] =
    [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14];
const SCALE_BITS: u32 = 4;
/// No numeral has this scale, so it marks a cell that holds a code.
const CODED: i64 = (1 << SCALE_BITS) - 1;

#[derive(Clone, Copy)]
pub struct Numeral {
    /// The number without its point.
    digits: i64,
    /// How many digits follow the point.
    scale: usize,
}

impl Numeral {
    #[inline(always)]
    fn parse(text: &str) -> Option<Self> {
        let (sign, unsigned) = if let [b'-', rest @ ..] = text.as_bytes() { (-1, rest) } else { (1, text.as_bytes()) };
        let starts_well = matches!(unsigned, [b'1'..=b'9', ..] | [b'0'] | [b'0', b'.', ..]);
        if !starts_well || unsigned.len() > MOST_DIGITS {
            return None;
        }
        let (mut digits, mut scale) = (0, 0);
        for (place, &byte) in unsigned.iter().enumerate() {
            match byte {
                b'0'..=b'9' => digits = 10 * digits + i64::from(byte - b'0'),
                b'.' if scale == 0 && place + 1 < unsigned.len() => scale = unsigned.len() - place - 1,
                _ => return None,
            }
        }
        (digits > 0 || sign > 0).then_some(Self { digits: sign * digits, scale })
    }

    pub fn spelling(self) -> String {
        let sign = if self.digits < 0 { "-" } else { "" };
        let mut text = format!("{sign}{:0width$}", self.digits.abs(), width = self.scale + 1);
        if self.scale > 0 {
            text.insert(text.len() - self.scale, '.');
        }
        text
    }

    /// Its word in a column of a type that [`Numerals::fit`].
    #[inline(always)]
    pub fn word(self, ty: Type) -> Option<i64> {
        if ty == Type::Long { Some(self.digits) } else { float_cell(self.digits as f64 / POWERS_OF_TEN[self.scale]) }
    }
}

#[derive(Clone, Copy)]
pub enum Cell {
    Numeral(Numeral),
    /// The code of a spelling, as the column's earlier cells have.
    Code(u32),
}

impl Cell {
    #[inline(always)]
    pub fn unpacked(packed: i64) -> Self {
        match (packed >> SCALE_BITS, packed & CODED) {
            (code, CODED) => Self::Code(code as u32),
            (digits, scale) => Self::Numeral(Numeral { digits, scale: scale as usize }),
        }
    }
}

pub struct Numerals {
    /// Each cell, as its digits or its code above its scale.
    pub packed: Vec<i64>,
    /// Whether the earlier spellings already show that the point is the decimal mark.
    admits_fractions: bool,
}

impl Numerals {
    /// None yet, if a column with these spellings can go on in numerals.
    ///
    /// Its type is inferred from the spellings alone, so only numerals that could not change that are admitted.
    pub fn after(spellings: &Dictionary) -> Option<Self> {
        let values = || spellings.entries().filter(|text| !is_missing_marker(text));
        values().all(|text| Numeral::parse(text).is_some()).then(|| Self {
            packed: Vec::new(),
            admits_fractions: values().any(|text| numbers::plain(text, DecimalMark::Comma).is_none()),
        })
    }

    /// Appends a cell if it is a numeral that is admitted, and says whether it was.
    #[inline(always)]
    pub fn push(&mut self, text: &str) -> bool {
        let admitted = Numeral::parse(text).filter(|numeral| numeral.scale == 0 || self.admits_fractions);
        admitted.map(|Numeral { digits, scale }| self.packed.push(digits << SCALE_BITS | scale as i64)).is_some()
    }

    pub fn push_code(&mut self, code: u32) {
        self.packed.push(i64::from(code) << SCALE_BITS | CODED);
    }

    #[inline]
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.packed.iter().map(|&packed| Cell::unpacked(packed))
    }

    /// Whether they become cells of this type without going back to text.
    pub fn fit(&self, ty: Type, mark: DecimalMark) -> bool {
        match ty {
            Type::Long => !self.admits_fractions,
            Type::Double => !self.admits_fractions || mark == DecimalMark::Point,
            _ => false,
        }
    }
}
