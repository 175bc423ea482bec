//! Functions of numbers.

use core::cmp::Ordering;

use bigdecimal::{BigDecimal, RoundingMode};

use super::Takes::{Alike, Double, Fraction, Number, Whole};
use super::{Call, Family, function, shorthand};
use crate::batch::Vector;
use crate::expr::{Expr, wrong_value};
use crate::limits::DECIMAL_DIGITS;
use crate::prelude::*;
use crate::query::Operator;
use crate::table::{Class, Field, Type, decimal, float_cell};

pub(super) static FAMILY: Family = Family {
    title: "Numbers",
    functions: &[
        function("ABS", &[Number], Type::Double, |call| {
            changed(call, |number, _| number.abs(), |number, _| number.abs())
        })
        .of_the_same_type(),
        function("ROUND", &[Number, Whole], Type::Double, |call| rounded(call, libm::round, RoundingMode::HalfUp))
            .with_optional_last()
            .rounding(),
        function("TRUNC TRUNCATE", &[Number, Whole], Type::Double, |call| {
            rounded(call, libm::trunc, RoundingMode::Down)
        })
        .with_optional_last()
        .rounding(),
        function("FLOOR", &[Fraction], Type::Double, |call| rounded(call, libm::floor, RoundingMode::Floor)).rounding(),
        function("CEIL CEILING", &[Fraction], Type::Double, |call| rounded(call, libm::ceil, RoundingMode::Ceiling))
            .rounding(),
        function("SIGN", &[Double], Type::Int, |call| call.words(|row| call.word(0, row).signum())),
        function("SQRT", &[Double], Type::Double, |call| of_double(call, libm::sqrt)),
        function("CBRT", &[Double], Type::Double, |call| of_double(call, libm::cbrt)),
        function("EXP", &[Double], Type::Double, |call| of_double(call, libm::exp)),
        function("LN", &[Double], Type::Double, |call| of_double(call, libm::log)),
        function("LOG10", &[Double], Type::Double, |call| of_double(call, libm::log10)),
        function("LOG2", &[Double], Type::Double, |call| of_double(call, libm::log2)),
        function("POWER POW", &[Double, Double], Type::Double, |call| {
            call.cells(|row| Ok(float_cell(libm::pow(call.double(0, row), call.double(1, row)))))
        }),
        function("SIN", &[Double], Type::Double, |call| of_double(call, libm::sin)),
        function("COS", &[Double], Type::Double, |call| of_double(call, libm::cos)),
        function("TAN", &[Double], Type::Double, |call| of_double(call, libm::tan)),
        function("ASIN", &[Double], Type::Double, |call| of_double(call, libm::asin)),
        function("ACOS", &[Double], Type::Double, |call| of_double(call, libm::acos)),
        function("ATAN", &[Double], Type::Double, |call| of_double(call, libm::atan)),
        function("ATAN2", &[Double, Double], Type::Double, |call| {
            call.cells(|row| Ok(float_cell(libm::atan2(call.double(0, row), call.double(1, row)))))
        }),
        function("RADIANS", &[Double], Type::Double, |call| of_double(call, f64::to_radians)),
        function("DEGREES", &[Double], Type::Double, |call| of_double(call, f64::to_degrees)),
        function("PI", &[], Type::Double, |call| call.cells(|_| Ok(float_cell(core::f64::consts::PI)))),
        function("GREATEST", &[Alike], Type::Double, |call| Ok(extreme(call, Ordering::Greater))).of_the_same_type(),
        function("LEAST", &[Alike], Type::Double, |call| Ok(extreme(call, Ordering::Less))).of_the_same_type(),
    ],
    shorthands: &[
        shorthand("MOD", (2, 2), |mut args| Expr::arithmetic(args.remove(0), Operator::Remainder, args.remove(0))),
        shorthand("LOG", (1, 2), |mut args| {
            let logarithm = Expr::apply("LOG10", args.split_off(args.len() - 1))?;
            // A first argument of two is the base.
            if args.is_empty() {
                Ok(logarithm)
            } else {
                Expr::arithmetic(logarithm, Operator::Divide, Expr::apply("LOG10", args)?)
            }
        }),
    ],
};

fn of_double(call: &Call, compute: fn(f64) -> f64) -> Result<Vector> {
    call.cells(|row| Ok(float_cell(compute(call.double(0, row)))))
}

/// Changes the first argument and keeps its type. Each of the two ways is also given the row.
fn changed(
    call: &Call,
    float: impl Fn(f64, usize) -> f64,
    exact: impl Fn(BigDecimal, usize) -> BigDecimal,
) -> Result<Vector> {
    let (from, to) = (&call.expr.args[0].field, &call.expr.field);
    let exactly = |row| exact(from.decimal(call.word(0, row)), row);
    match to.class() {
        Class::Float => call.cells(|row| {
            let number = float(call.double(0, row), row);
            Ok(float_cell(if to.ty == Type::Float { (number as f32).into() } else { number }))
        }),
        Class::Decimal => call.words(|row| to.decimal_word(&exactly(row))),
        _ => call.cells(|row| {
            let word = decimal::whole(&exactly(row)).filter(|&word| to.ty == Type::Long || i32::try_from(word).is_ok());
            word.map(Some)
                .ok_or_else(|| wrong_value(format!("Integer overflow: {} does not fit in {}.", exactly(row), to.ty)))
        }),
    }
}

/// Rounding a decimal lowers its declared scale, and never raises it.
pub(super) fn rounded_field(args: &[Expr]) -> Field {
    let kept = args.get(1).map_or(Some(0), |decimals| decimals.as_constant().flatten());
    let lowered = |declared: u8| kept.map_or(declared, |kept| kept.clamp(0, declared.into()) as u8);
    args[0].field.anew().with_declared_scale(args[0].field.declared_scale.map(lowered))
}

/// To as many decimals as the second argument says, or to none.
fn rounded(call: &Call, to_whole: fn(f64) -> f64, mode: RoundingMode) -> Result<Vector> {
    let most = DECIMAL_DIGITS.most as i64 + 1;
    let decimals = |row| if call.has(1) { call.word(1, row).clamp(-most, most) } else { 0 };
    let float = |number: f64, row| {
        let factor = libm::pow(10.0, decimals(row).abs() as f64);
        let rounded =
            if decimals(row) < 0 { to_whole(number / factor) * factor } else { to_whole(number * factor) / factor };
        match rounded.is_finite() {
            true => rounded,
            false if decimals(row) < 0 && number.is_finite() => 0.0,
            false => number,
        }
    };
    changed(call, float, |number, row| number.with_scale_round(decimals(row), mode))
}

/// Nulls are left out.
fn extreme(call: &Call, beats: Ordering) -> Vector {
    let better = |best: i64, word: i64| if call.expr.field.compare(word, best) == beats { word } else { best };
    (0..call.len).map(|row| call.values.iter().filter_map(|values| values.cell(row)).reduce(better)).collect()
}
