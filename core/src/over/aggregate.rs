//! MIN, MAX, SUM, COUNT and AVG, with Flink's arithmetic.

use core::cell::{Cell, RefCell};

use bigdecimal::BigDecimal;
use bigdecimal::num_bigint::BigInt;

use crate::prelude::*;
use crate::query::Function;
use crate::table::{Class, Field, Interner, Type, decimal, float_cell, word_float};

/// The fewest decimals in the average of decimals.
const AVERAGE_SCALE: i64 = 6;

/// `word` is the extreme so far, or the sum: an integer, a float's bits or a decimal's code.
#[derive(Clone, Copy, Default)]
pub struct Accumulator {
    word: i64,
    pub count: i64,
}

pub struct Aggregate {
    function: Function,
    /// `None` in `COUNT(*)`.
    argument: Option<Field>,
    pub result: Field,
    /// Fills the result's dictionary, when that holds sums of decimals.
    interner: RefCell<Interner>,
    scale: i64,
    pub wrapped: Cell<bool>,
}

impl Aggregate {
    pub fn new(name: &str, function: Function, argument: Option<Field>) -> Result<Self> {
        let refuse = |message| Err(Error::new(ErrorKind::Type, "query", message));
        let result = match (function, &argument) {
            (Function::Count, _) => Field::new(name, Type::Long, false),
            (_, None) => return refuse(format!("{name} needs a column.")),
            (Function::Min | Function::Max, Some(field)) => {
                Field { name: name.into(), nullable: true, ..field.clone() }
            }
            (_, Some(field)) if field.is_numeric() => {
                Field::new(name, if field.ty == Type::Float { Type::Double } else { field.ty }, true)
            }
            (_, Some(field)) => return refuse(format!("{name} needs numbers, and {} is {}.", field.name, field.ty)),
        };
        let decimals = |field: &Field| {
            field
                .dictionary()
                .entries()
                .filter_map(|entry| entry.split_once('.'))
                .map(|(_, part)| part.len() as i64)
                .max()
        };
        let scale = argument.as_ref().filter(|field| field.ty == Type::BigDecimal).and_then(decimals);
        let scale = scale.unwrap_or_default().max(AVERAGE_SCALE);
        Ok(Self { function, argument, result, interner: RefCell::default(), scale, wrapped: Cell::new(false) })
    }

    /// Nulls are skipped.
    #[inline]
    pub fn add(&self, accumulator: &mut Accumulator, cell: Option<i64>) {
        let Some(word) = cell else { return };
        let held = accumulator.word;
        let is_first = accumulator.count == 0;
        accumulator.count += 1;
        accumulator.word = match self.function {
            Function::Min if is_first || self.result.compare(word, held).is_lt() => word,
            Function::Max if is_first || self.result.compare(word, held).is_gt() => word,
            Function::Sum | Function::Avg => self.sum(held, is_first, word),
            _ => held,
        };
    }

    fn sum(&self, held: i64, is_first: bool, word: i64) -> i64 {
        match (self.result.class(), &self.argument) {
            (Class::Float, _) => (f64::from_bits(held as u64) + word_float(word)).to_bits() as i64,
            (Class::Decimal, Some(argument)) if is_first => self.code(&number(argument, word)),
            (Class::Decimal, Some(argument)) => self.code(&(number(&self.result, held) + number(argument, word))),
            _ => {
                let (wide, overflowed) = held.overflowing_add(word);
                // Flink's SUM keeps its argument's type, and its AVG sums in 64 bits.
                let is_narrow = self.result.ty == Type::Int && self.function == Function::Sum;
                let sum = if is_narrow { (wide as i32).into() } else { wide };
                self.wrapped.set(self.wrapped.get() || overflowed || sum != wide);
                sum
            }
        }
    }

    #[inline]
    pub fn value(&self, &Accumulator { word, count }: &Accumulator) -> Option<i64> {
        match (self.function, self.result.class()) {
            (Function::Count, _) => Some(count),
            _ if count == 0 => None,
            (Function::Sum, Class::Float) => float_cell(f64::from_bits(word as u64)),
            (Function::Avg, Class::Float) => float_cell(f64::from_bits(word as u64) / count as f64),
            (Function::Avg, Class::Decimal) => Some(self.decimal_average(word, count)),
            (Function::Avg, _) => Some(word / count),
            _ => Some(word),
        }
    }

    /// Rounds half away from zero.
    fn decimal_average(&self, sum: i64, count: i64) -> i64 {
        let (digits, _) = number(&self.result, sum).with_scale(self.scale).into_bigint_and_scale();
        let half = BigInt::from_biguint(digits.sign(), count.unsigned_abs().into());
        self.code(&BigDecimal::new((digits * 2 + half) / (2 * count), self.scale))
    }

    fn code(&self, number: &BigDecimal) -> i64 {
        self.interner.borrow_mut().intern(&mut self.result.dictionary.borrow_mut(), &decimal::canonical(number))
    }
}

fn number(field: &Field, code: i64) -> BigDecimal {
    field.dictionary().get(code).parse().unwrap_or_default()
}
