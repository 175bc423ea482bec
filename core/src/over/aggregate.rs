//! MIN, MAX, SUM, COUNT and AVG, with Flink's arithmetic.

use core::cell::Cell;
use core::hint::select_unpredictable;

use bigdecimal::BigDecimal;
use bigdecimal::num_bigint::BigInt;

use crate::prelude::*;
use crate::query::Function;
use crate::table::{Class, Field, Type, decimal, float_cell, word_float};

/// The fewest decimals in the average of decimals.
const AVERAGE_SCALE: usize = 6;

/// `word` is the extreme so far, or the sum: an integer, a float's bits or a decimal's word.
#[derive(Clone, Copy, Default)]
pub struct Accumulator {
    word: i64,
    pub count: i64,
}

#[derive(Clone)]
pub struct Aggregate {
    function: Function,
    /// `None` in `COUNT(*)`.
    argument: Option<Field>,
    pub result: Field,
    /// The decimals in an average of decimals.
    scale: i64,
    pub wrapped: Cell<bool>,
    /// Whether an average of integers has lost a fraction.
    pub truncated: Cell<bool>,
}

impl Aggregate {
    pub fn new(name: &str, function: Function, argument: Option<Field>) -> Result<Self> {
        let refuse = |message| Err(Error::new(ErrorKind::Type, "query", message));
        let decimals = |field: &Field| {
            let spilled = field.dictionary().entries().map(decimal::decimals).max();
            spilled.unwrap_or(0).max(field.scale.unwrap_or(0).into())
        };
        let scale = argument.as_ref().filter(|field| field.class() == Class::Decimal).map_or(0, decimals);
        let scale = if function == Function::Avg { scale.max(AVERAGE_SCALE) } else { scale };
        let result = match (function, &argument) {
            (Function::Count, _) => Field::new(name, Type::Long, false),
            (_, None) => return refuse(format!("{name} needs a column.")),
            (Function::Min | Function::Max, Some(field)) => {
                Field { name: name.into(), nullable: true, ..field.clone() }
            }
            (Function::Sum, Some(field)) if field.class() == Class::Decimal => field.anew().named(name),
            (_, Some(field)) if field.class() == Class::Decimal => Field::of_decimals(scale).named(name),
            (_, Some(field)) if field.is_numeric() => {
                Field::new(name, if field.ty == Type::Float { Type::Double } else { field.ty }, true)
            }
            (_, Some(field)) => return refuse(format!("{name} needs numbers, and {} is {}.", field.name, field.ty)),
        };
        Ok(Self {
            function,
            argument,
            result,
            scale: scale as i64,
            wrapped: Cell::new(false),
            truncated: Cell::new(false),
        })
    }

    /// Nulls are skipped.
    #[inline(always)]
    pub fn add(&self, accumulator: &mut Accumulator, cell: Option<i64>) {
        let Some(word) = cell else { return };
        let held = accumulator.word;
        let extreme = if accumulator.count == 0 { word } else { held };
        accumulator.count += 1;
        // Whether a row is a new extreme cannot be predicted, so the word is selected without a branch.
        accumulator.word = match self.function {
            Function::Min => select_unpredictable(self.result.compare(word, extreme).is_lt(), word, extreme),
            Function::Max => select_unpredictable(self.result.compare(word, extreme).is_gt(), word, extreme),
            Function::Sum | Function::Avg => self.sum(held, word),
            Function::Count => held,
        };
    }

    fn sum(&self, held: i64, word: i64) -> i64 {
        match (self.result.class(), &self.argument) {
            (Class::Float, _) => (f64::from_bits(held as u64) + word_float(word)).to_bits() as i64,
            (Class::Decimal, Some(argument)) => {
                self.result.decimal_word(&(self.result.decimal(held) + argument.decimal(word)))
            }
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

    #[inline(always)]
    pub fn value(&self, &Accumulator { word, count }: &Accumulator) -> Option<i64> {
        match (self.function, self.result.class()) {
            (Function::Count, _) => Some(count),
            _ if count == 0 => None,
            (Function::Sum, Class::Float) => float_cell(f64::from_bits(word as u64)),
            (Function::Avg, Class::Float) => float_cell(f64::from_bits(word as u64) / count as f64),
            (Function::Avg, Class::Decimal) => Some(self.decimal_average(word, count)),
            (Function::Avg, _) => {
                self.truncated.set(self.truncated.get() || word % count != 0);
                Some(word / count)
            }
            _ => Some(word),
        }
    }

    /// Rounds half away from zero.
    fn decimal_average(&self, sum: i64, count: i64) -> i64 {
        let (digits, _) = self.result.decimal(sum).with_scale(self.scale).into_bigint_and_scale();
        let half = BigInt::from_biguint(digits.sign(), count.unsigned_abs().into());
        self.result.decimal_word(&BigDecimal::new((digits * 2 + half) / (2 * count), self.scale))
    }
}
