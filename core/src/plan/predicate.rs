//! Compiles a WHERE clause, so that comparing a row with a literal is a range test or a lookup.

use core::ops::RangeInclusive;

use bigdecimal::{BigDecimal, RoundingMode, ToPrimitive};

use super::Scope;
use crate::batch::Slot;
use crate::expr::{Filter, Truth, holds};
use crate::prelude::*;
use crate::query::{Comparison, Operand, Predicate};
use crate::table::{Class, Field, Type, check_comparable, decimal, float_word, parse_hex, time};
use crate::text::excerpt;

/// A literal in the terms of the column that it is compared with.
enum Literal {
    /// The nearest words at or below it and at or above it, which differ for 1.5 against integers.
    Words {
        floor: i128,
        ceiling: i128,
    },
    Entry(String),
}

pub fn compile(predicate: &Predicate, scope: &mut Scope) -> Result<Filter> {
    let all =
        |parts: &[Predicate], scope: &mut Scope| parts.iter().map(|part| compile(part, scope)).collect::<Result<_>>();
    Ok(match predicate {
        Predicate::And(parts) => Filter::And(all(parts, scope)?),
        Predicate::Or(parts) => Filter::Or(all(parts, scope)?),
        Predicate::Not(inner) => Filter::Not(Box::new(compile(inner, scope)?)),
        Predicate::Compare(left, comparison, right) => compare(left, *comparison, right, scope)?,
        Predicate::Between(operand, low, high) => Filter::And(vec![
            compare(operand, Comparison::AtLeast, low, scope)?,
            compare(operand, Comparison::AtMost, high, scope)?,
        ]),
        Predicate::In(operand, list) => among(operand, list, scope)?,
        Predicate::IsNull(Operand::Column(column)) => Filter::IsNull(scope.resolve(column)?),
        Predicate::IsNull(literal) => Filter::Constant((*literal == Operand::Null).into()),
    })
}

fn compare(left: &Operand, comparison: Comparison, right: &Operand, scope: &mut Scope) -> Result<Filter> {
    match (left, right) {
        (Operand::Column(left), Operand::Column(right)) => {
            let sides = [scope.resolve(left)?, scope.resolve(right)?].map(|slot| (slot, scope.fields[slot].clone()));
            check_comparable(&sides[0].1, &sides[1].1)?;
            Ok(Filter::Columns(sides, comparison))
        }
        (Operand::Column(column), other) => {
            let slot = scope.resolve(column)?;
            against_literal(slot, &scope.fields[slot], comparison, other)
        }
        (_, Operand::Column(_)) => compare(right, mirrored(comparison), left, scope),
        (Operand::Null, _) | (_, Operand::Null) => Ok(Filter::Constant(Truth::Unknown)),
        _ => between_literals(left, comparison, right),
    }
}

fn against_literal(slot: Slot, field: &Field, comparison: Comparison, operand: &Operand) -> Result<Filter> {
    if *operand == Operand::Null {
        return Ok(Filter::Constant(Truth::Unknown));
    }
    let (floor, ceiling) = match literal(field, operand)? {
        Literal::Words { floor, ceiling } => (floor, ceiling),
        Literal::Entry(literal) => {
            return Ok(by_code(slot, field, &|entry| holds(comparison, field.compare_entries(entry, &literal))));
        }
    };
    let within = |low: i128, high: i128| Filter::Within(slot, words(low, high));
    Ok(match comparison {
        Comparison::Equal => within(ceiling, floor),
        Comparison::NotEqual => Filter::Not(Box::new(within(ceiling, floor))),
        Comparison::Less => within(i128::MIN, ceiling - 1),
        Comparison::AtMost => within(i128::MIN, floor),
        Comparison::Greater => within(floor + 1, i128::MAX),
        Comparison::AtLeast => within(ceiling, i128::MAX),
    })
}

/// The words from `low` to `high`, which may lie beyond 64 bits.
fn words(low: i128, high: i128) -> RangeInclusive<i64> {
    let (low, high) = (low.max(i64::MIN.into()), high.min(i64::MAX.into()));
    if low > high { RangeInclusive::new(1, 0) } else { low as i64..=high as i64 }
}

fn by_code(slot: Slot, field: &Field, passes: &dyn Fn(&str) -> bool) -> Filter {
    Filter::ByCode(slot, field.dictionary().entries().map(passes).collect())
}

/// The literals of an IN list become one lookup. Its nulls and columns are compared one by one.
fn among(operand: &Operand, list: &[Operand], scope: &mut Scope) -> Result<Filter> {
    let slot = if let Operand::Column(column) = operand { Some(scope.resolve(column)?) } else { None };
    let (mut parts, mut words, mut entries) = (Vec::new(), Vec::new(), hashbrown::HashSet::new());
    for item in list {
        match slot.filter(|_| !matches!(item, Operand::Null | Operand::Column(_))) {
            None => parts.push(compare(operand, Comparison::Equal, item, scope)?),
            Some(slot) => match literal(&scope.fields[slot], item)? {
                Literal::Words { floor, ceiling } => {
                    words.extend(i64::try_from(floor).ok().filter(|_| floor == ceiling))
                }
                Literal::Entry(entry) => entries.extend([entry]),
            },
        }
    }
    words.sort_unstable();
    parts.extend(slot.map(|slot| match &scope.fields[slot] {
        field if field.is_coded() => by_code(slot, field, &|entry| entries.contains(entry)),
        _ => Filter::Among(slot, words),
    }));
    Ok(Filter::Or(parts))
}

fn between_literals(left: &Operand, comparison: Comparison, right: &Operand) -> Result<Filter> {
    let ty = match (left, right) {
        (Operand::Timestamp(_), _) | (_, Operand::Timestamp(_)) => Type::Timestamp,
        (Operand::Bytes(_), _) | (_, Operand::Bytes(_)) => Type::Bytes,
        (Operand::Number(_), _) => Type::BigDecimal,
        (Operand::Boolean(_), _) => Type::Boolean,
        _ => Type::String,
    };
    let field = Field::new(&left.to_string(), ty, false);
    let ordering = match (literal(&field, left)?, literal(&field, right)?) {
        (Literal::Entry(left), Literal::Entry(right)) => Some(field.compare_entries(&left, &right)),
        (Literal::Words { floor, ceiling }, Literal::Words { floor: below, ceiling: above }) => {
            Some((floor, ceiling).cmp(&(below, above)))
        }
        _ => None,
    };
    Ok(Filter::Constant(ordering.map_or(Truth::Unknown, |ordering| holds(comparison, ordering).into())))
}

fn literal(field: &Field, operand: &Operand) -> Result<Literal> {
    let exactly = |word: i64| Literal::Words { floor: word.into(), ceiling: word.into() };
    let literal = match (field.class(), operand) {
        (Class::Integer | Class::Timestamp, Operand::Number(text)) => {
            decimal::parse(text).map(|number| Literal::Words {
                floor: rounded(&number, RoundingMode::Floor),
                ceiling: rounded(&number, RoundingMode::Ceiling),
            })
        }
        // The literal is rounded as the column's values were, so that FLOAT 0.1 equals 0.1.
        (Class::Float, Operand::Number(text)) => {
            let number = if field.ty == Type::Float { text.parse::<f32>().map(f64::from) } else { text.parse() };
            number.ok().filter(|number| !number.is_nan()).map(|number| exactly(float_word(number + 0.0)))
        }
        (Class::Decimal, Operand::Number(text)) => {
            decimal::parse(text).map(|number| Literal::Entry(decimal::canonical(&number)))
        }
        (Class::Timestamp, Operand::Text(text) | Operand::Timestamp(text)) => {
            // It is cut to the millisecond as a file's cells are, so a time that is copied from the file finds its row.
            time::Instant::parse(text).map(|instant| exactly(instant.milliseconds))
        }
        (Class::Boolean, Operand::Boolean(flag)) => Some(exactly((*flag).into())),
        (Class::Text, Operand::Text(text)) => Some(Literal::Entry(text.clone())),
        (Class::Bytes, Operand::Text(text) | Operand::Bytes(text)) => parse_hex(text).map(Literal::Entry),
        _ => None,
    };
    literal.ok_or_else(|| {
        let message =
            format!("{} is {} and cannot be compared with {}.", field.name, field.ty, excerpt(&operand.to_string()));
        Error::new(ErrorKind::Type, "query", message).about(operand)
    })
}

/// A whole number, held just past 64 bits if it is larger.
fn rounded(number: &BigDecimal, mode: RoundingMode) -> i128 {
    let beyond = if *number < 0 { -(1 << 64) } else { 1 << 64 };
    number.with_scale_round(0, mode).to_i64().map_or(beyond, i128::from)
}

fn mirrored(comparison: Comparison) -> Comparison {
    match comparison {
        Comparison::Less => Comparison::Greater,
        Comparison::AtMost => Comparison::AtLeast,
        Comparison::Greater => Comparison::Less,
        Comparison::AtLeast => Comparison::AtMost,
        symmetric => symmetric,
    }
}
