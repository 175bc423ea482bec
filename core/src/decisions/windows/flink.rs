//! Flink's SUM and AVG, which a window has only under watermarks. They add up as any other does, and then narrow the value
//! to Flink's types: a sum of integers wraps, and an average is cut or rounded.

use core::cell::Cell;

use bigdecimal::BigDecimal;
use bigdecimal::num_bigint::BigInt;

use crate::aggregate::{Aggregate, ExactSum, Function, Row, Signature, Slide, Total};
use crate::prelude::*;
use crate::table::{Class, Field, Type, decimal};

/// The fewest decimals in Flink's average of decimals.
const AVERAGE_SCALE: usize = 6;

#[derive(Clone, Copy)]
enum Narrowing {
    /// The sum keeps its argument's type.
    WrappedSum,
    /// The sum has 64 bits, and the quotient loses its fraction.
    TruncatedAverage,
    RoundedAverage {
        decimals: usize,
    },
}

struct Narrowed {
    sum: ExactSum,
    narrowing: Narrowing,
    result: Field,
    has_wrapped: Rc<Cell<bool>>,
    has_lost_digits: Cell<bool>,
}

/// Flink's form of an aggregate, if that differs. It raises `has_wrapped` once a value has come from a sum that wrapped.
pub fn narrowed(name: &str, call: &Signature, has_wrapped: Rc<Cell<bool>>) -> Option<Aggregate> {
    let argument = &call.arguments.first()?.field;
    let (narrowing, result) = match (name, argument.class()) {
        ("SUM", Class::Integer) => (Narrowing::WrappedSum, argument.anew()),
        ("AVG", Class::Integer) => (Narrowing::TruncatedAverage, argument.anew()),
        ("AVG", Class::Decimal) => {
            let spilled = argument.dictionary().entries().map(decimal::decimals).max().unwrap_or(0);
            let decimals = spilled.max(argument.scale.unwrap_or(0).into()).max(AVERAGE_SCALE);
            (Narrowing::RoundedAverage { decimals }, Field::of_decimals(decimals))
        }
        _ => return None,
    };
    let sum = ExactSum::of(argument);
    let function = Narrowed { sum, narrowing, result: result.clone(), has_wrapped, has_lost_digits: Cell::new(false) };
    Some(Aggregate::new(call, function, call.arguments.clone(), result))
}

impl Narrowed {
    fn wrap(&self, sum: i128, ty: Type) -> i64 {
        let narrow = if ty == Type::Int { (sum as i32).into() } else { sum as i64 };
        self.has_wrapped.update(|wrapped| wrapped || i128::from(narrow) != sum);
        narrow
    }

    /// Rounds half away from zero.
    fn rounded_average(&self, total: &Total, decimals: i64) -> i64 {
        let (digits, _) = self.sum.with_all_digits(total).with_scale(decimals).into_bigint_and_scale();
        self.has_lost_digits.update(|lost| lost || &digits % total.count() != BigInt::ZERO);
        let half = BigInt::from_biguint(digits.sign(), total.count().unsigned_abs().into());
        self.result.decimal_word(&BigDecimal::new((digits * 2 + half) / (2 * total.count()), decimals))
    }
}

impl Function for Narrowed {
    type State = Total;
    const SLIDE: Slide<Self> = Slide::Never;

    fn add(&self, total: &mut Total, word: i64, row: Row) {
        self.sum.add(total, word, row);
    }

    fn value(&self, total: &mut Total) -> Result<Option<i64>> {
        Ok((total.count() > 0).then(|| match self.narrowing {
            Narrowing::WrappedSum => self.wrap(total.digits(), self.result.ty),
            Narrowing::TruncatedAverage => {
                let sum = self.wrap(total.digits(), Type::Long);
                self.has_lost_digits.update(|lost| lost || sum % total.count() != 0);
                sum / total.count()
            }
            Narrowing::RoundedAverage { decimals } => self.rounded_average(total, decimals as i64),
        }))
    }

    fn notes(&self) -> Vec<String> {
        let lost = match self.narrowing {
            Narrowing::RoundedAverage { decimals } => format!("was rounded to {decimals} decimals"),
            _ => "was truncated to a whole number".into(),
        };
        let why = "since a stream with watermarks has Flink's arithmetic. To avoid that, remove the watermarks or CAST its \
            argument AS DOUBLE.";
        let changes =
            [(self.has_wrapped.get(), "has a sum that wrapped around".into()), (self.has_lost_digits.get(), lost)];
        changes
            .into_iter()
            .filter(|(has_happened, _)| *has_happened)
            .map(|(_, change)| format!("{change}, {why}"))
            .collect()
    }
}
