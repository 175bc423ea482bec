//! WHERE: comparisons of columns and literals.

use cutoff_core::limits::SQL_DEPTH;
use cutoff_core::query::{Comparison, Operand, Predicate};
use sqlparser::ast::{BinaryOperator, DataType, Expr, InTarget, UnaryOperator, Value};

use super::{Result, column, too_deep, unsupported, unsupported_expression};

pub fn predicate(expression: &Expr) -> Result<Predicate> {
    nested(expression, 0)
}

fn nested(expression: &Expr, depth: u64) -> Result<Predicate> {
    if depth > SQL_DEPTH.most {
        return Err(too_deep());
    }
    let not_if = |negated: bool, predicate| if negated { Predicate::Not(Box::new(predicate)) } else { predicate };
    let parts =
        |operator| chain(expression, operator).into_iter().map(|part| nested(part, depth + 1)).collect::<Result<_>>();
    Ok(match expression {
        Expr::Nested(inner) => nested(inner, depth)?,
        Expr::BinaryOp { op: op @ BinaryOperator::And, .. } => Predicate::And(parts(op)?),
        Expr::BinaryOp { op: op @ BinaryOperator::Or, .. } => Predicate::Or(parts(op)?),
        Expr::UnaryOp { op: UnaryOperator::Not, expr } => not_if(true, nested(expr, depth + 1)?),
        Expr::BinaryOp { left, op, right } => Predicate::Compare(operand(left)?, comparison(op)?, operand(right)?),
        Expr::Between { expr, negated, low, high } => {
            not_if(*negated, Predicate::Between(operand(expr)?, operand(low)?, operand(high)?))
        }
        Expr::In { expr, target: InTarget::List(list), negated, global: false } => {
            not_if(*negated, Predicate::In(operand(expr)?, list.iter().map(operand).collect::<Result<_>>()?))
        }
        Expr::In { target: InTarget::Subquery(_), .. } => return Err(unsupported(&"IN with a subquery")),
        Expr::IsNull(inner) => Predicate::IsNull(operand(inner)?),
        Expr::IsNotNull(inner) => not_if(true, Predicate::IsNull(operand(inner)?)),
        boolean => Predicate::Compare(operand(boolean)?, Comparison::Equal, Operand::Boolean(true)),
    })
}

/// The operands of `a AND b AND c`, however it is bracketed.
pub fn chain<'a>(expression: &'a Expr, operator: &BinaryOperator) -> Vec<&'a Expr> {
    let (mut parts, mut pending) = (Vec::new(), vec![expression]);
    while let Some(next) = pending.pop() {
        match next {
            Expr::Nested(inner) => pending.push(inner),
            Expr::BinaryOp { left, op, right } if op == operator => pending.extend([&**right, left]),
            part => parts.push(part),
        }
    }
    parts
}

fn comparison(operator: &BinaryOperator) -> Result<Comparison> {
    Ok(match operator {
        BinaryOperator::Eq => Comparison::Equal,
        BinaryOperator::NotEq => Comparison::NotEqual,
        BinaryOperator::Lt => Comparison::Less,
        BinaryOperator::LtEq => Comparison::AtMost,
        BinaryOperator::Gt => Comparison::Greater,
        BinaryOperator::GtEq => Comparison::AtLeast,
        other => return Err(unsupported(&format_args!("The operator {other}"))),
    })
}

pub fn operand(expression: &Expr) -> Result<Operand> {
    let refuse = || unsupported_expression(expression);
    match expression {
        Expr::Nested(inner) => operand(inner),
        Expr::Value(literal) => match &literal.value {
            Value::Number(text, _) => Ok(Operand::Number(text.clone())),
            Value::SingleQuotedString(text) => Ok(Operand::Text(text.clone())),
            Value::HexStringLiteral(hex) => Ok(Operand::Bytes(hex.clone())),
            Value::Boolean(flag) => Ok(Operand::Boolean(*flag)),
            Value::Null => Ok(Operand::Null),
            _ => Err(refuse()),
        },
        Expr::UnaryOp { op: sign @ (UnaryOperator::Minus | UnaryOperator::Plus), expr } => match (sign, operand(expr)?)
        {
            (UnaryOperator::Plus, number @ Operand::Number(_)) => Ok(number),
            (_, Operand::Number(text)) => {
                Ok(Operand::Number(text.strip_prefix('-').map_or(format!("-{text}"), str::to_owned)))
            }
            _ => Err(refuse()),
        },
        Expr::TypedString(typed) if matches!(typed.data_type, DataType::Timestamp(..) | DataType::Date) => {
            typed.value.value.clone().into_string().map(Operand::Timestamp).ok_or_else(refuse)
        }
        other => column(other).map(Operand::Column),
    }
}
