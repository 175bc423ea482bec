//! MIN, MAX, SUM, COUNT and AVG, with DuckDB's arithmetic: a sum of integers widens, and an average is a DOUBLE.

use core::cmp::Ordering;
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
    total: i128,
    pub count: i64,
    /// The sum of the decimals that are too long for a word.
    spilled: Option<Box<BigDecimal>>,
}

#[derive(Clone)]
pub struct Aggregate {
    pub function: Function,
    argument: Field,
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
        let argument = &self.argument;
        let mut each = Each { accumulators, group_of, cells, rows };
        match (self.function, argument.class()) {
            (Function::Count, _) => each.cell(|_, _| {}),
            (Function::Min | Function::Max, _) => {
                let beats = if self.function == Function::Min { Ordering::Less } else { Ordering::Greater };
                each.cell(|held, word| {
                    if held.count == 0 || argument.compare(word, held.total as i64) == beats {
                        held.total = word.into();
                    }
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

    pub fn value(&self, held: &Accumulator) -> Option<i64> {
        let scale = self.argument.scale.unwrap_or(0);
        let long_sum =
            held.spilled.as_ref().map(|spilled| BigDecimal::new(held.total.into(), scale.into()) + &**spilled);
        match (self.function, self.argument.class(), long_sum) {
            (Function::Count, ..) => Some(held.count),
            _ if held.count == 0 => None,
            (Function::Min | Function::Max, ..) => Some(held.total as i64),
            (Function::Sum, Class::Float, _) => float_cell(held.float()),
            (Function::Sum, _, Some(sum)) => Some(self.result.decimal_word(&sum)),
            (Function::Sum, _, None) => Some(self.result.wide_word(held.total)),
            (Function::Avg, Class::Float, _) => float_cell(held.float() / held.count as f64),
            (Function::Avg, _, Some(sum)) => float_cell(sum.to_string().parse::<f64>().ok()? / held.count as f64),
            (Function::Avg, _, None) => {
                float_cell(held.total as f64 / (held.count as f64 * power_of_ten(scale) as f64))
            }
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
    cells: &'a Vector,
    rows: Range<usize>,
}

impl<GroupOf: Fn(usize) -> usize> Each<'_, GroupOf> {
    #[inline(always)]
    fn cell(&mut self, add: impl Fn(&mut Accumulator, i64)) {
        let accumulators = &mut *self.accumulators;
        let (words, nulls) = (&self.cells.words[..self.rows.end], &self.cells.nulls[..self.rows.end]);
        for row in self.rows.clone() {
            if !nulls[row] {
                let (held, word) = (&mut accumulators[(self.group_of)(row)], words[row]);
                add(held, word);
                held.count += 1;
            }
        }
    }
}
