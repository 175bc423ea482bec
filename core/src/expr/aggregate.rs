//! MIN, MAX, SUM, COUNT and AVG, with DuckDB's arithmetic: a sum of integers widens, and an average is a DOUBLE.

use core::cmp::Ordering;
use core::hint::select_unpredictable;
use core::ops::Range;

use bigdecimal::BigDecimal;

use super::wrong_type;
use crate::batch::Vector;
use crate::prelude::*;
use crate::query::Function;
use crate::table::decimal::{is_scaled, power_of_ten};
use crate::table::{Class, Field, Type, float_cell, word_float};

#[derive(Clone, Default)]
pub struct Accumulator {
    /// The word of the extreme so far, or the sum: its digits, or a float's bits.
    pub total: i128,
    pub count: i64,
    /// The sum of the decimals that are too long for a word.
    spilled: Option<Box<BigDecimal>>,
}

#[derive(Clone)]
pub struct Aggregate {
    pub function: Function,
    pub argument: Field,
    pub result: Field,
}

impl Aggregate {
    pub fn new(name: &str, function: Function, argument: Field) -> Result<Self> {
        let is_summable = argument.is_numeric() || argument.ty == Type::Boolean;
        let result = match (function, argument.class()) {
            (Function::Count, _) => Field::new(name, Type::Long, false),
            (Function::Min | Function::Max, _) => Field { nullable: true, ..argument.clone() },
            _ if !is_summable => {
                return Err(wrong_type(format!("{name} needs numbers, and {} is {}.", argument.name, argument.ty)));
            }
            (Function::Avg, _) | (_, Class::Float) => Field::computed(Type::Double),
            (_, Class::Decimal) => argument.anew(),
            _ => Field::of_wide_integers(),
        };
        Ok(Self { function, argument, result: result.named(name) })
    }

    /// Adds the cell of each of `rows`, unless it is null, to the accumulator that `group_of` names for that row.
    #[inline]
    pub fn add(
        &self,
        accumulators: &mut [Accumulator],
        group_of: impl Fn(usize) -> usize,
        cells: &Vector,
        rows: Range<usize>,
    ) {
        self.fold(Each { accumulators, group_of, words: &cells.words, nulls: &cells.nulls, rows });
    }

    /// Adds one cell, unless it is null.
    #[inline(always)]
    pub fn add_cell(&self, accumulator: &mut Accumulator, cell: Option<i64>) {
        let accumulators = core::slice::from_mut(accumulator);
        self.fold(Each {
            accumulators,
            group_of: |_| 0,
            words: &[cell.unwrap_or(0)],
            nulls: &[cell.is_none()],
            rows: 0..1,
        });
    }

    #[inline(always)]
    fn fold(&self, mut each: Each<impl Fn(usize) -> usize>) {
        let argument = &self.argument;
        match (self.function, argument.class()) {
            (Function::Count, _) => each.cell(|_, _| {}),
            (Function::Min | Function::Max, _) => {
                let beats = if self.function == Function::Min { Ordering::Less } else { Ordering::Greater };
                each.cell(|held, word| {
                    let extreme = if held.count == 0 { word } else { held.total as i64 };
                    // Whether a row is a new extreme cannot be predicted, so the word is selected without a branch.
                    held.total = select_unpredictable(argument.compare(word, extreme) == beats, word, extreme).into();
                });
            }
            (_, Class::Float) => {
                each.cell(|held, word| held.total = (held.float() + word_float(word)).to_bits().into())
            }
            (_, Class::Decimal) => each.cell(|held, word| match is_scaled(word) {
                true => held.total += i128::from(word),
                false => **held.spilled.get_or_insert_default() += argument.decimal(word),
            }),
            _ => each.cell(|held, word| held.total += i128::from(word)),
        }
    }

    #[inline(always)]
    pub fn value(&self, held: &Accumulator) -> Option<i64> {
        match self.function {
            Function::Count => Some(held.count),
            _ if held.count == 0 => None,
            Function::Min | Function::Max => Some(held.total as i64),
            Function::Sum | Function::Avg => self.sum_or_average(held),
        }
    }

    /// The sum of integers or decimals, with all its digits.
    pub fn exact_sum(&self, held: &Accumulator) -> BigDecimal {
        let sum = BigDecimal::new(held.total.into(), self.argument.scale.unwrap_or(0).into());
        held.spilled.iter().fold(sum, |sum, spilled| sum + &**spilled)
    }

    fn sum_or_average(&self, held: &Accumulator) -> Option<i64> {
        let scale = self.argument.scale.unwrap_or(0);
        let long_sum = held.spilled.is_some().then(|| self.exact_sum(held));
        match (self.function, self.argument.class(), long_sum) {
            (Function::Sum, Class::Float, _) => float_cell(held.float()),
            (Function::Sum, _, Some(sum)) => Some(self.result.decimal_word(&sum)),
            (Function::Sum, _, None) => Some(self.result.wide_word(held.total)),
            (_, Class::Float, _) => float_cell(held.float() / held.count as f64),
            (_, _, Some(sum)) => float_cell(sum.to_string().parse::<f64>().ok()? / held.count as f64),
            (_, _, None) => float_cell(held.total as f64 / (held.count as f64 * power_of_ten(scale) as f64)),
        }
    }
}

impl Accumulator {
    fn float(&self) -> f64 {
        f64::from_bits(self.total as u64)
    }
}

/// The loop that all aggregates share.
struct Each<'a, GroupOf> {
    accumulators: &'a mut [Accumulator],
    group_of: GroupOf,
    words: &'a [i64],
    nulls: &'a [bool],
    rows: Range<usize>,
}

impl<GroupOf: Fn(usize) -> usize> Each<'_, GroupOf> {
    #[inline(always)]
    fn cell(&mut self, add: impl Fn(&mut Accumulator, i64)) {
        let accumulators = &mut *self.accumulators;
        let (words, nulls) = (&self.words[..self.rows.end], &self.nulls[..self.rows.end]);
        for row in self.rows.clone() {
            if !nulls[row] {
                let (held, word) = (&mut accumulators[(self.group_of)(row)], words[row]);
                add(held, word);
                held.count += 1;
            }
        }
    }
}
