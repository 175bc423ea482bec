//! An aggregate of a window that streams. It adds up as any other does. Only under watermarks, where the stream is
//! Flink's, is its value then narrowed to Flink's types: a sum of integers wraps, and an average is cut or rounded.

use core::cell::Cell;

use bigdecimal::BigDecimal;
use bigdecimal::num_bigint::BigInt;

use crate::expr::{self, Accumulator};
use crate::prelude::*;
use crate::query::Function;
use crate::table::{Class, Field, Type, decimal};

/// The fewest decimals in Flink's average of decimals.
const AVERAGE_SCALE: usize = 6;

#[derive(Clone, Copy)]
enum Narrowing {
    None,
    /// The sum keeps its argument's type.
    WrappedSum,
    /// The sum has 64 bits, and the quotient loses its fraction.
    TruncatedAverage,
    RoundedAverage {
        decimals: usize,
    },
}

#[derive(Clone)]
pub struct Aggregate {
    pub exact: expr::Aggregate,
    narrowing: Narrowing,
    pub result: Field,
    /// Whether a value so far has come from a sum that wrapped.
    pub wrapped: Cell<bool>,
    /// Whether an average so far has lost digits.
    lost_digits: Cell<bool>,
}

impl Aggregate {
    pub fn new(exact: expr::Aggregate, has_flinks_types: bool) -> Self {
        let argument = &exact.argument;
        let narrowing = match (exact.function, argument.class()) {
            _ if !has_flinks_types => Narrowing::None,
            (Function::Sum, Class::Integer) => Narrowing::WrappedSum,
            (Function::Avg, Class::Integer) => Narrowing::TruncatedAverage,
            (Function::Avg, Class::Decimal) => {
                let spilled = argument.dictionary().entries().map(decimal::decimals).max().unwrap_or(0);
                Narrowing::RoundedAverage {
                    decimals: spilled.max(argument.scale.unwrap_or(0).into()).max(AVERAGE_SCALE),
                }
            }
            _ => Narrowing::None,
        };
        let result = match narrowing {
            Narrowing::None => exact.result.clone(),
            Narrowing::WrappedSum | Narrowing::TruncatedAverage => argument.anew().named(&exact.result.name),
            Narrowing::RoundedAverage { decimals } => Field::of_decimals(decimals).named(&exact.result.name),
        };
        Self { exact, narrowing, result, wrapped: Cell::new(false), lost_digits: Cell::new(false) }
    }

    #[inline(always)]
    pub fn value(&self, held: &Accumulator) -> Option<i64> {
        match self.narrowing {
            Narrowing::None => self.exact.value(held),
            _ if held.count == 0 => None,
            Narrowing::WrappedSum => Some(self.wrap(held.total, self.result.ty)),
            Narrowing::TruncatedAverage => {
                let sum = self.wrap(held.total, Type::Long);
                self.lost_digits.update(|lost| lost || sum % held.count != 0);
                Some(sum / held.count)
            }
            Narrowing::RoundedAverage { decimals } => Some(self.rounded_average(held, decimals as i64)),
        }
    }

    fn wrap(&self, sum: i128, ty: Type) -> i64 {
        let narrow = if ty == Type::Int { (sum as i32).into() } else { sum as i64 };
        self.wrapped.update(|wrapped| wrapped || i128::from(narrow) != sum);
        narrow
    }

    /// Rounds half away from zero.
    fn rounded_average(&self, held: &Accumulator, decimals: i64) -> i64 {
        let (digits, _) = self.exact.exact_sum(held).with_scale(decimals).into_bigint_and_scale();
        self.lost_digits.update(|lost| lost || &digits % held.count != BigInt::ZERO);
        let half = BigInt::from_biguint(digits.sign(), held.count.unsigned_abs().into());
        self.result.decimal_word(&BigDecimal::new((digits * 2 + half) / (2 * held.count), decimals))
    }

    /// How its values so far differ from the exact ones.
    pub fn notes(&self) -> impl Iterator<Item = String> {
        let lost = match self.narrowing {
            Narrowing::RoundedAverage { decimals } => format!("was rounded to {decimals} decimals"),
            _ => "was truncated to a whole number".into(),
        };
        let changes = [(self.wrapped.get(), "has a sum that wrapped around".into()), (self.lost_digits.get(), lost)];
        changes.into_iter().filter(|(has_happened, _)| *has_happened).map(|(_, change)| {
            format!(
                "{} {change}, since a stream with watermarks has Flink's arithmetic. To avoid that, remove the \
                 watermarks or CAST its argument AS DOUBLE.",
                self.result.name
            )
        })
    }
}
