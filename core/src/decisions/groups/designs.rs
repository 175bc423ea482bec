//! The designs that are worth comparing: upstream's first.

use super::KEEP;
use super::settings::*;
use crate::decisions::DecisionId;
use crate::prelude::*;
use crate::query::{ColumnRef, Comparison, Expr, ExprKind, Operator};
use crate::scenario::{Design, Scenario};

/// `rank <= target * 1.5 + 10`, typed so that the page needs no parser for it.
fn shard_size() -> Expr {
    let name = |name: &str| Expr::from(ColumnRef::of(name));
    let number = |digits: &str| Expr::from(ExprKind::Number(digits.into()));
    let size =
        Expr::operate(Expr::operate(name("target"), Operator::Multiply, number("1.5")), Operator::Add, number("10"));
    Expr::compare(name("rank"), Comparison::AtMost, size)
}

pub(super) fn stock(scenario: &Scenario) -> Vec<Design> {
    let design = |name, trimming, flush| {
        DecisionId::Groups.design(name, &[(&GROUP_TRIMMING, trimming), (&GROUP_FLUSH_THRESHOLD, flush)])
    };
    // A shard has none of Pinot's other cuts.
    let uncut = [(&SEGMENT_TRIM_SIZE, None), (&TRIM_THRESHOLD, Some(0)), (&GROUPS_LIMIT, Some(i32::MAX.into()))];
    let mut elasticsearch = design("Elasticsearch's", Some(PINOT_TRIMMING), None);
    elasticsearch.options.extend(DecisionId::Groups.design("", &uncut).options);
    elasticsearch.rules.insert(KEEP.name.into(), Some(shard_size().into()));
    // Unless the scenario says otherwise, a server flushes at as many groups as Pinot's would send.
    let thresholds = [GROUP_FLUSH_THRESHOLD.get(scenario), SERVER_TRIM_SIZE.get(scenario), SERVER_TRIM_SIZE.default];
    let threshold = thresholds.into_iter().flatten().find(|size| (1..=i32::MAX.into()).contains(size));
    vec![
        design("Pinot's", Some(PINOT_TRIMMING), None),
        elasticsearch,
        design("Flushing", None, threshold),
        design("Three rounds", Some(THREE_ROUNDS), None),
    ]
}
