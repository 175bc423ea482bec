//! Reads cells into a column, in the one form that makes equal values equal words.

use bigdecimal::BigDecimal;

use super::{Column, Dictionary, Field, Interner, Type, decimal, float_word, parse_boolean, parse_integer, time};
use crate::prelude::*;
use crate::text::excerpt;

pub struct ColumnBuilder {
    column: Column,
    interner: Interner,
    /// The fewest and the most digits after the point with which a decimal was written.
    written_scales: (u8, u8),
}

impl ColumnBuilder {
    pub fn new(name: &str, ty: Type, capacity: usize) -> Self {
        let column = Column::new(Field::new(name, ty, false), capacity);
        Self { column, interner: Interner::default(), written_scales: (u8::MAX, 0) }
    }

    /// Makes room for as many spellings as `like` has, if the column is one that keeps them.
    pub fn make_room(&mut self, like: &Dictionary) {
        if self.column.field.ty.width().is_none() {
            self.column.field.dictionary.borrow_mut().make_room(like.len(), like.text_len());
            self.interner = Interner::with_capacity(like.len());
        }
    }

    /// Appends a cell that is already a word, or null.
    #[inline(always)]
    pub fn push(&mut self, cell: Option<i64>) {
        self.column.push(cell);
    }

    /// The code of a canonical spelling.
    pub fn code(&mut self, entry: &str) -> i64 {
        self.interner.intern(&mut self.column.field.dictionary.borrow_mut(), entry)
    }

    /// Appends a cell given as text.
    pub fn push_text(&mut self, text: &str) -> Result<()> {
        self.parse(text).map(|cell| self.push(cell))
    }

    /// The cell that a text spells. -0.0 becomes 0.0, NaN becomes null, and a decimal loses its trailing zeros.
    pub fn parse(&mut self, text: &str) -> Result<Option<i64>> {
        let ty = self.column.field.ty;
        let cell = match ty {
            Type::Int => parse_integer(text).filter(|&number| i32::try_from(number).is_ok()).map(Some),
            Type::Long => parse_integer(text).map(Some),
            Type::Float | Type::Double => parse_float(text, ty).map(float_cell),
            Type::BigDecimal => decimal::parse(text).map(|number| Some(self.decimal_code(&number))),
            Type::Boolean => parse_boolean(text).map(|flag| Some(flag.into())),
            Type::Timestamp => parse_integer(text).or_else(|| time::parse(text)).map(Some),
            Type::Date => parse_integer(text).or_else(|| time::parse(text)).filter(|&at| at % time::DAY == 0).map(Some),
            Type::String => Some(Some(self.code(text))),
            Type::Bytes => parse_hex(text).map(|hex| Some(self.code(&hex))),
        };
        cell.ok_or_else(|| {
            let (name, text, expected) = (&self.column.field.name, excerpt(text), expected(ty));
            let message = format!("Column {name} is {ty}, and \"{text}\" is not {expected}.");
            Error::new(ErrorKind::Data, "tables", message)
        })
    }

    fn decimal_code(&mut self, number: &BigDecimal) -> i64 {
        let (fewest, most) = self.written_scales;
        self.written_scales = match decimal::written_scale(number) {
            Some(scale) => (fewest.min(scale), most.max(scale)),
            None => (0, u8::MAX),
        };
        self.code(&decimal::canonical(number))
    }

    /// Decimals that were all written with the same digits after the point keep those as text.
    pub fn finish(self) -> Column {
        if self.column.field.ty != Type::BigDecimal {
            return self.column;
        }
        let (fewest, most) = self.written_scales;
        let mut column = with_scaled_decimals(&self.column);
        column.field.declared_scale = (fewest == most && most > 0).then_some(most);
        column
    }
}

/// Decimals are dictionary codes until all have been read, since their scale depends on all.
fn with_scaled_decimals(coded: &Column) -> Column {
    let spellings = coded.field.dictionary();
    let fitting = spellings.entries().map(decimal::decimals).filter(|&decimals| decimals <= decimal::MOST_SCALE.into());
    let scale = fitting.max().unwrap_or(0);
    let field = Field { nullable: false, ..Field::of_decimals(scale).named(&coded.field.name) };
    let word = |spelling| {
        let spill = || decimal::SPILLED + field.dictionary.borrow_mut().push(spelling);
        decimal::scaled(spelling, scale as u8).unwrap_or_else(spill)
    };
    let words = Vec::from_iter(spellings.entries().map(word));
    let mut column = Column::new(field, coded.len());
    (0..coded.len()).for_each(|row| column.push(coded.cell(row).map(|code| words[code as usize])));
    column
}

fn expected(ty: Type) -> &'static str {
    match ty {
        Type::Int => "a whole number of 32 bits",
        Type::Long => "a whole number of 64 bits",
        Type::Float | Type::Double => "a number within that type's range",
        Type::BigDecimal => "a decimal of at most 1,000 digits",
        Type::Boolean => "true or false",
        Type::Timestamp => "epoch milliseconds or an ISO 8601 time to the millisecond",
        Type::Date => "an ISO 8601 date, or the epoch milliseconds of a midnight in UTC",
        Type::String => "text",
        Type::Bytes => "pairs of hexadecimal digits",
    }
}

/// Refuses a finite number that the type would turn into an infinity.
fn parse_float(text: &str, ty: Type) -> Option<f64> {
    let text = text.trim();
    let number = if ty == Type::Float { text.parse::<f32>().ok()?.into() } else { text.parse::<f64>().ok()? };
    (!f64::is_infinite(number) || !text.contains(|c: char| c.is_ascii_digit())).then_some(number)
}

/// The cell of any float. Adding 0.0 turns -0.0 into 0.0.
pub fn float_cell(number: f64) -> Option<i64> {
    (!number.is_nan()).then(|| float_word(number + 0.0))
}

pub fn parse_hex(text: &str) -> Option<String> {
    (text.len().is_multiple_of(2) && text.bytes().all(|byte| byte.is_ascii_hexdigit()))
        .then(|| text.to_ascii_lowercase())
}
