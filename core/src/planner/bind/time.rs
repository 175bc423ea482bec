//! Binds what is particular to times: intervals, and comparisons with numbers.

use super::expr::Binder;
use crate::expr::Expr;
use crate::planner::unsupported;
use crate::prelude::*;
use crate::query::{Expr as Written, ExprKind, Operator};
use crate::table::time::DAY;
use crate::table::{Class, Type};
use crate::text::excerpt;

/// Fewer milliseconds than this end before 1974. Years, dates without their quotes and epoch seconds are all so few.
const FEW_MILLISECONDS: f64 = 1e11;

impl Binder<'_, '_> {
    /// Each of an interval's amounts, with its unit.
    pub(super) fn bind_interval(&mut self, interval: &Written) -> Result<Vec<(Expr, String)>> {
        match &interval.kind {
            ExprKind::Interval(amount, Some(unit)) => match &amount.kind {
                ExprKind::Text(digits) => Ok(vec![(Expr::number(digits.trim())?.named(digits), unit.clone())]),
                _ => Ok(vec![(self.bind(amount)?, unit.clone())]),
            },
            ExprKind::Interval(amount, None) if let ExprKind::Text(text) = &amount.kind => interval_parts(text),
            ExprKind::Negate(interval) => self.bind_signed_interval(Operator::Subtract, interval),
            ExprKind::Operate(one, Operator::Multiply, other) => {
                let (interval, factor) = if is_interval(one) { (one, other) } else { (other, one) };
                let mut parts = Vec::new();
                for (amount, unit) in self.bind_interval(interval)? {
                    parts.push((Expr::arithmetic(amount, Operator::Multiply, self.bind(factor)?)?, unit));
                }
                Ok(parts)
            }
            ExprKind::Operate(one, sign, other) => {
                Ok([self.bind_interval(one)?, self.bind_signed_interval(*sign, other)?].concat())
            }
            _ => Err(unsupported("An INTERVAL needs a unit, as in INTERVAL 3 DAY.").about(interval.span)),
        }
    }

    /// The same for an interval that is added or subtracted.
    pub(super) fn bind_signed_interval(&mut self, sign: Operator, interval: &Written) -> Result<Vec<(Expr, String)>> {
        let signed = |(amount, unit)| Ok((Expr::arithmetic(Expr::integer(0), sign, amount)?, unit));
        self.bind_interval(interval)?.into_iter().map(signed).collect()
    }

    /// An interval, or one time less another, in milliseconds.
    pub(super) fn bind_duration(&mut self, written: &Written) -> Result<Expr> {
        if is_interval(written) {
            return Expr::milliseconds_of(self.bind_interval(written)?);
        }
        let refusal = || unsupported("An INTERVAL can be compared with another, or with one time less another.");
        let (end, start) = as_difference(written).ok_or_else(refusal)?;
        Expr::call("DATE_DIFF", vec![Expr::text("ms"), self.bind(start)?, self.bind(end)?])
    }

    /// An interval is not a value, so the few calls that take one are bound here. It is `None` for any other.
    pub(super) fn bind_call_on_interval(&mut self, name: &str, args: &[Written]) -> Result<Option<Expr>> {
        let is_duration = |written| is_interval(written) || as_difference(written).is_some();
        let (unit, duration) = match (name, args) {
            ("TIME_BUCKET", [width, time]) if is_interval(width) => {
                return self.bind(time)?.bucket_start(self.bind_interval(width)?).map(Some);
            }
            ("DATE_ADD", [time, interval]) if is_interval(interval) => {
                return self.bind(time)?.shifted(self.bind_interval(interval)?).map(Some);
            }
            ("EPOCH", [duration]) if is_duration(duration) => ("epoch", duration),
            ("DATE_PART", [Written { kind: ExprKind::Text(unit), .. }, duration]) if is_duration(duration) => {
                (unit.as_str(), duration)
            }
            _ => return Ok(None),
        };
        let milliseconds = match as_difference(duration) {
            None if unit == "epoch" => self.bind_duration(duration)?,
            None => return Ok(None),
            Some((end, start)) => {
                let (end, start) = (self.bind(end)?, self.bind(start)?);
                // A date less some days is a date, and has parts of its own.
                if end.field.ty == Type::Date && start.field.is_numeric() {
                    let date = Expr::arithmetic(end, Operator::Subtract, start)?;
                    return Expr::call("DATE_PART", vec![Expr::text(unit), date]).map(Some);
                }
                Expr::call("DATE_DIFF", vec![Expr::text("ms"), start, end])?
            }
        };
        match unit.to_lowercase().as_str() {
            "epoch" => Expr::arithmetic(milliseconds, Operator::Divide, Expr::integer(1_000)).map(Some),
            "day" | "days" => Expr::arithmetic(milliseconds, Operator::DivideWhole, Expr::integer(DAY)).map(Some),
            _ => Err(unsupported("The time between two has the parts EPOCH and DAY. DATE_SUB counts any other unit.")),
        }
    }

    /// A time can be compared with its milliseconds. A small number was meant as something else, and is refused unless
    /// the column's own times are as small, as a generated stream's are.
    pub(super) fn check_milliseconds(&self, time: &Expr, number: &Expr) -> Result<()> {
        let word = number.as_constant().flatten().filter(|_| number.field.is_numeric());
        let is_few = |milliseconds: f64| milliseconds.abs() < FEW_MILLISECONDS;
        let is_doubtful = word.and_then(|word| number.field.magnitude(word)).is_some_and(|ms| ms != 0.0 && is_few(ms));
        if time.field.class() != Class::Timestamp || !is_doubtful {
            return Ok(());
        }
        let home = time.as_slot().and_then(|slot| self.planner.homes[slot].as_ref());
        let has_small_times = home.is_some_and(|(table, column)| {
            let mut ends = table.zones(*column).iter().flatten().flat_map(|&(least, greatest)| [least, greatest]);
            ends.all(|time| is_few(time as f64))
        });
        if has_small_times {
            return Ok(());
        }
        let number = number.field.text(word);
        let message = format!(
            "A {} is compared with the number {number}, which would count milliseconds since 1970. For a date, write \
             DATE '2013-01-31', and for a part of one, YEAR or DAY. For milliseconds, write EPOCH_MS({number}).",
            time.field.ty
        );
        Err(Error::new(ErrorKind::Type, "query", message))
    }
}

pub fn is_interval(written: &Written) -> bool {
    match &written.kind {
        ExprKind::Interval(..) => true,
        ExprKind::Negate(inner) => is_interval(inner),
        ExprKind::Operate(one, Operator::Multiply, other) => is_interval(one) || is_interval(other),
        ExprKind::Operate(one, Operator::Add | Operator::Subtract, other) => is_interval(other) && is_interval(one),
        _ => false,
    }
}

/// The two sides of a subtraction that takes away no interval.
fn as_difference(written: &Written) -> Option<(&Written, &Written)> {
    match &written.kind {
        ExprKind::Operate(end, Operator::Subtract, start) if !is_interval(start) => Some((end, start)),
        _ => None,
    }
}

/// Reads `1 day 2 hours`.
fn interval_parts(text: &str) -> Result<Vec<(Expr, String)>> {
    let words = Vec::from_iter(text.split_whitespace());
    let (pairs @ [_, ..], []) = words.as_chunks() else {
        return Err(unsupported(format!(
            "The INTERVAL '{}' is not whole numbers with units, as '1 day 2 hours' is.",
            excerpt(text)
        )));
    };
    crate::limits::SQL_DEPTH.check(pairs.len() as u64, "query")?;
    pairs.iter().map(|[amount, unit]| Ok((Expr::number(amount)?.named(amount), unit.to_string()))).collect()
}
