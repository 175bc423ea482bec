//! What the words of one column mean: how they order, and how they are written out.

use core::cell::{Ref, RefCell};
use core::cmp::Ordering;

use super::{Dictionary, Interner, Type, Value, decimal, time};
use crate::prelude::*;

/// A column's name and type, with the dictionary that its codes point into.
#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub ty: Type,
    /// Whether any cell can be null. Packed rows of other fields carry no null flags.
    pub nullable: bool,
    /// Shared with the table, or with the operator that is still computing the column.
    pub dictionary: Rc<RefCell<Dictionary>>,
    /// Knows the dictionary's entries, if the column is computed.
    pub interner: Rc<RefCell<Interner>>,
    /// Only if its words are [decimals](decimal). A LONG with scale 0 is an integer of any size, as SUM gives.
    pub scale: Option<u8>,
    /// The digits after the point that a decimal has as text, if a cast or its spelling has fixed them.
    pub declared_scale: Option<u8>,
}

/// Types whose words are alike. The three numeric classes can be compared with each other by value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Integer,
    Float,
    Decimal,
    Boolean,
    /// Dates too.
    Timestamp,
    Text,
    Bytes,
}

/// The word of a float that is neither NaN nor -0.0.
#[inline]
pub fn float_word(number: f64) -> i64 {
    flip_negative(number.to_bits() as i64)
}

#[inline]
pub fn word_float(word: i64) -> f64 {
    f64::from_bits(flip_negative(word) as u64)
}

/// Negative floats order backwards as integers. Inverting their magnitude mends that, and undoes itself.
#[inline]
fn flip_negative(bits: i64) -> i64 {
    if bits < 0 { bits ^ i64::MAX } else { bits }
}

impl Field {
    pub fn new(name: &str, ty: Type, nullable: bool) -> Self {
        let scale = (ty == Type::BigDecimal).then_some(0);
        let (dictionary, interner) = (Rc::default(), Rc::default());
        Self { name: name.to_owned(), ty, nullable, dictionary, interner, scale, declared_scale: None }
    }

    /// A field for what an expression computes.
    pub fn computed(ty: Type) -> Self {
        Self::new("", ty, true)
    }

    pub fn of_decimals(scale: usize) -> Self {
        Self { scale: Some(scale.min(decimal::MOST_SCALE.into()) as u8), ..Self::computed(Type::BigDecimal) }
    }

    pub fn with_declared_scale(self, declared_scale: Option<u8>) -> Self {
        Self { declared_scale, ..self }
    }

    /// The digits after the point that every value has as text, if that is fixed. An integer has none.
    pub fn fixed_decimals(&self) -> Option<u8> {
        if self.ty == Type::BigDecimal { self.declared_scale } else { Some(0) }
    }

    pub fn of_wide_integers() -> Self {
        Self { scale: Some(0), ..Self::computed(Type::Long) }
    }

    /// A computed field of the same type, with a dictionary of its own.
    pub fn anew(&self) -> Self {
        Self { scale: self.scale, declared_scale: self.declared_scale, ..Self::computed(self.ty) }
    }

    pub fn named(self, name: &str) -> Self {
        Self { name: name.to_owned(), ..self }
    }

    /// The code of an entry in a computed field's dictionary, which gains it if it is new.
    pub fn intern(&self, entry: &str) -> i64 {
        self.interner.borrow_mut().intern(&mut self.dictionary.borrow_mut(), entry)
    }

    /// Whether equal values have equal words in both fields.
    pub fn shares_words_with(&self, other: &Self) -> bool {
        let has_dictionary = self.is_coded() || self.scale.is_some();
        self.class() == other.class() && (!has_dictionary || Rc::ptr_eq(&self.dictionary, &other.dictionary))
    }

    /// Whether its words order as its values do.
    pub fn has_ordered_words(&self) -> bool {
        !self.is_coded() && self.scale.is_none()
    }

    /// A number that is never greater for a lesser value. Sorting by it leaves few values to be compared in full.
    pub fn sort_prefix(&self, word: i64) -> i64 {
        match self.scale {
            _ if self.is_coded() => {
                let dictionary = self.dictionary();
                let start = dictionary.get(word).bytes().chain([0; 8]).take(8);
                start.fold(0, |prefix, byte| prefix << 8 | i64::from(byte)) ^ i64::MIN
            }
            // A spilled decimal's word says nothing of its place among the others.
            Some(_) if !self.dictionary().is_empty() => 0,
            _ => word,
        }
    }

    /// The heap that a computed field holds.
    pub fn computed_bytes(&self) -> u64 {
        self.dictionary().bytes() + self.interner.borrow().bytes()
    }

    pub fn class(&self) -> Class {
        match self.ty {
            _ if self.scale.is_some() => Class::Decimal,
            Type::Int | Type::Long => Class::Integer,
            Type::Float | Type::Double => Class::Float,
            Type::BigDecimal => Class::Decimal,
            Type::Boolean => Class::Boolean,
            Type::Timestamp | Type::Date => Class::Timestamp,
            Type::String => Class::Text,
            Type::Bytes => Class::Bytes,
        }
    }

    pub fn is_numeric(&self) -> bool {
        matches!(self.class(), Class::Integer | Class::Float | Class::Decimal)
    }

    /// Whether words are dictionary codes, which are equal when the values are but do not order.
    pub fn is_coded(&self) -> bool {
        matches!(self.ty, Type::String | Type::Bytes)
    }

    pub fn dictionary(&self) -> Ref<'_, Dictionary> {
        self.dictionary.borrow()
    }

    /// Orders two of this field's words by value. Text orders by code point.
    #[inline]
    pub fn compare(&self, left: i64, right: i64) -> Ordering {
        if self.has_ordered_words() || left == right {
            return left.cmp(&right);
        }
        super::compare_across(self, left, self, right)
    }

    /// Where a value lies on a chart's axis, if it is a number or a time.
    pub fn magnitude(&self, word: i64) -> Option<f64> {
        match self.class() {
            Class::Integer | Class::Timestamp | Class::Boolean => Some(word as f64),
            Class::Float => Some(word_float(word)).filter(|number| number.is_finite()),
            Class::Decimal => Some(self.nearest_double(word)).filter(|number| number.is_finite()),
            Class::Text | Class::Bytes => None,
        }
    }

    /// A cell as the report lists it.
    pub fn value(&self, cell: Option<i64>) -> Value {
        let Some(word) = cell else { return Value::Null };
        match self.class() {
            Class::Integer | Class::Timestamp => Value::integer(word),
            Class::Boolean => Value::Boolean(word != 0),
            Class::Float => match word_float(word) {
                f64::INFINITY => Value::Text("Infinity".into()),
                f64::NEG_INFINITY => Value::Text("-Infinity".into()),
                // Widened as it is, the FLOAT 0.1 would read 0.10000000149011612.
                number if self.ty == Type::Float => Value::Float((number as f32).to_string().parse().unwrap_or(number)),
                number => Value::Float(number),
            },
            Class::Decimal if self.ty == Type::Long && decimal::is_scaled(word) => Value::integer(word),
            Class::Decimal => Value::Text(self.spelling(word)),
            Class::Text | Class::Bytes => Value::Text(self.dictionary().get(word).to_owned()),
        }
    }

    /// About the bytes of a cell in a report, and no fewer than its word takes. It does not write the cell to find out.
    pub fn written_bytes(&self, cell: Option<i64>) -> u64 {
        let escaped = |byte: u8| match byte {
            ..b' ' => 6,
            b'"' | b'\\' => 2,
            _ => 1,
        };
        let bytes = match (cell, self.class()) {
            (None, _) => 0,
            (Some(word), Class::Text | Class::Bytes) => self.dictionary().get(word).bytes().map(escaped).sum(),
            (Some(word), Class::Decimal) if !decimal::is_scaled(word) => self.spelling(word).len() as u64,
            (Some(_), Class::Float) => 20,
            (Some(word), _) => 1 + u64::from(word.unsigned_abs().max(1).ilog10()),
        };
        (bytes + 3).max(8)
    }

    /// A cell as people read it.
    pub fn text(&self, cell: Option<i64>) -> String {
        match cell {
            Some(word) if self.ty == Type::Timestamp => time::format(word),
            Some(word) if self.ty == Type::Date => time::format_date(word),
            Some(word) if let Some(scale) = self.declared_scale => decimal::padded(self.spelling(word), scale),
            Some(word) if self.is_coded() => self.dictionary().get(word).to_owned(),
            _ => self.value(cell).to_string(),
        }
    }

    /// The same for a drawing. A text that could be taken for null, or could not be seen, is in quotes.
    pub fn label(&self, cell: Option<i64>) -> String {
        let text = self.text(cell);
        let is_unclear = cell.is_some() && (text.is_empty() || text.trim() != text || text == self.text(None));
        if is_unclear { format!("'{text}'") } else { text }
    }
}
