//! The designs that are worth comparing: upstream's first.

use super::TIMER;
use super::settings::OVER_VERSION;
use crate::decisions::DecisionId;
use crate::prelude::*;
use crate::query::{ColumnRef, Expr, ExprKind, Operator};
use crate::scenario::{Design, Scenario};

/// `rowtime - rowtime % 1000 + 999`, typed so that the page needs no parser for it.
fn end_of_second() -> Expr {
    let rowtime = || Expr::from(ColumnRef::of("rowtime"));
    let number = |digits: &str| Expr::from(ExprKind::Number(digits.into()));
    let operate = Expr::operate;
    let into_second = operate(rowtime(), Operator::Remainder, number("1000"));
    operate(operate(rowtime(), Operator::Subtract, into_second), Operator::Add, number("999"))
}

pub(super) fn stock(_: &Scenario) -> Vec<Design> {
    let mut each_second = DecisionId::Windows.design("A timer each second", &[(&OVER_VERSION, None)]);
    each_second.rules.insert(TIMER.name.into(), Some(end_of_second().into()));
    vec![
        DecisionId::Windows.design("Flink's version 2", &[(&OVER_VERSION, None)]),
        DecisionId::Windows.design("Flink's version 1", &[(&OVER_VERSION, Some(1))]),
        each_second,
    ]
}
