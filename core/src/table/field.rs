//! What the words of one column mean: how they order, and how they are written out.

use core::cell::{Ref, RefCell};
use core::cmp::Ordering;

use super::{Dictionary, Type, Value, decimal, time};
use crate::prelude::*;

/// A column's name and type, with the dictionary that its codes point into.
#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub ty: Type,
    /// Whether any cell can be null. Packed rows of other fields carry no null flags.
    pub nullable: bool,
    /// Shared with the table, or with the operator that is still computing the column.
    pub(crate) dictionary: Rc<RefCell<Dictionary>>,
}

/// Types whose words are alike. The three numeric classes can be compared with each other by value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Integer,
    Float,
    Decimal,
    Boolean,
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
    pub(crate) fn new(name: &str, ty: Type, nullable: bool) -> Self {
        Self { name: name.to_owned(), ty, nullable, dictionary: Rc::default() }
    }

    pub(crate) fn class(&self) -> Class {
        match self.ty {
            Type::Int | Type::Long => Class::Integer,
            Type::Float | Type::Double => Class::Float,
            Type::BigDecimal => Class::Decimal,
            Type::Boolean => Class::Boolean,
            Type::Timestamp => Class::Timestamp,
            Type::String => Class::Text,
            Type::Bytes => Class::Bytes,
        }
    }

    pub(crate) fn is_numeric(&self) -> bool {
        matches!(self.class(), Class::Integer | Class::Float | Class::Decimal)
    }

    /// Whether words are dictionary codes, which are equal when the values are but do not order.
    pub(crate) fn is_coded(&self) -> bool {
        self.ty.width().is_none()
    }

    pub(crate) fn dictionary(&self) -> Ref<'_, Dictionary> {
        self.dictionary.borrow()
    }

    /// Orders two of this field's words by value. Text orders by code point.
    #[inline]
    pub(crate) fn compare(&self, left: i64, right: i64) -> Ordering {
        if !self.is_coded() || left == right {
            return left.cmp(&right);
        }
        let dictionary = self.dictionary();
        self.compare_entries(dictionary.get(left), dictionary.get(right))
    }

    pub(crate) fn compare_entries(&self, left: &str, right: &str) -> Ordering {
        if self.ty == Type::BigDecimal { decimal::compare(left, right) } else { left.cmp(right) }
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
            Class::Decimal | Class::Text | Class::Bytes => Value::Text(self.dictionary().get(word).to_owned()),
        }
    }

    /// A cell as people read it.
    pub fn text(&self, cell: Option<i64>) -> String {
        match cell {
            Some(word) if self.ty == Type::Timestamp => time::format(word),
            _ => self.value(cell).to_string(),
        }
    }
}
