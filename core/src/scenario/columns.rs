//! Which columns of its tables a scenario can read, so that a page fetches only those of a large sample.

use super::Scenario;
use crate::prelude::*;
use crate::query::{ColumnRef, ExprKind, Name, Piece};

/// Some columns of each table.
pub enum Columns {
    /// Every one.
    All,
    /// Those that have one of these names, in any table.
    Named(Vec<Name>),
}

impl Columns {
    /// At least those that a run of the scenario reads.
    pub fn read_by(scenario: &Scenario) -> Self {
        let Some(mut query) = scenario.query.clone().filter(|_| reads_only_through_query(scenario)) else {
            return Self::All;
        };
        let (mut names, mut reads_unnamed) = (Vec::new(), false);
        query.walk(&mut |piece| match piece {
            Piece::Expr(expr) => match &mut expr.kind {
                ExprKind::Column(ColumnRef { name: Some(name), .. }) => names.push(name.clone()),
                ExprKind::Column(_star) => reads_unnamed = true,
                // The star of COUNT(*) reads nothing, so it is taken out of this copy before the walk reaches it.
                ExprKind::Call(call) if call.name.eq_ignore_ascii_case("COUNT") && !call.distinct => {
                    call.args.retain(|arg| arg.column() != Some(&ColumnRef::STAR));
                }
                _ => {}
            },
            Piece::Join(join) => {
                names.extend_from_slice(&join.using);
                reads_unnamed |= join.natural;
            }
            Piece::Table(table) => reads_unnamed |= table.table.is_some() && !table.columns.is_empty(),
            Piece::Query(_) | Piece::Item(_) => {}
        });
        if reads_unnamed { Self::All } else { Self::Named(names) }
    }

    pub(super) fn include(&self, column: &str) -> bool {
        match self {
            Self::All => true,
            Self::Named(names) => names.iter().any(|name| name.text.to_lowercase() == column.to_lowercase()),
        }
    }
}

/// It lists the fields that read no column, so that a new one is taken to read them all.
fn reads_only_through_query(scenario: &Scenario) -> bool {
    let Scenario { version, seed, tables, query, options, cluster_properties, rules, designs, .. } = scenario.clone();
    let Scenario { servers, max_rows, join_orders, view, lesson, .. } = scenario.clone();
    let input = Scenario { version, seed, tables, query, servers, ..Scenario::default() };
    *scenario == Scenario { options, cluster_properties, rules, designs, max_rows, join_orders, view, lesson, ..input }
}
