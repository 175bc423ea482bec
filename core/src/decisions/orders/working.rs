//! An order's estimate step by step beside the true counts, with the error that each step brings in.
//!
//! A step's own error is how far it would be off if it were given true inputs. So a join is not blamed for what it inherits.

use super::{Count, JoinEstimate, Knows, Outline, Summary, set_of};
use crate::prelude::*;

/// What an estimate takes for granted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Assumption {
    /// A table has as many rows as the statistics say, or as a guess does.
    RowCount,
    /// A condition keeps a fixed share, whatever the data.
    FixedGuess,
    /// The sample is like the table.
    FairSample,
    /// Each value is as frequent as any other.
    EvenValues,
    /// A filter keeps the same share of the rows that passed the others as of all rows.
    IndependentColumns,
    /// Each key of the side that has fewer finds partners on the other.
    MatchingKeys,
    /// Of several keys, the finest alone decides a match.
    OneKey,
}

/// What a step estimates.
#[derive(Clone, Debug, PartialEq)]
pub enum LinkKind {
    /// A table's rows.
    Table,
    /// Those that pass one more filter, which has this SQL and is expected to keep this share.
    Filter(String, f64),
    /// The rows of the join that adds the table.
    Join(JoinEstimate),
}

/// One step of the working.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    /// The place in FROM of the table that it is about.
    pub table: usize,
    /// What it estimates.
    pub kind: LinkKind,
    /// The rows that it expects.
    pub estimate: f64,
    /// The true rows, once they are counted.
    pub truth: Option<Count>,
    /// Its own error: above 1 if there were more rows than it would have expected.
    pub factor: f64,
    /// The one that best accounts for that.
    pub assumption: Assumption,
}

impl Link {
    /// What it would have expected, had its inputs been true.
    pub fn fair_estimate(&self) -> f64 {
        self.truth.map_or(self.estimate, |truth| truth.rows.max(1) as f64 / self.factor)
    }

    /// Its own error either way, from 1.
    pub fn error(&self) -> f64 {
        self.factor.max(1.0 / self.factor)
    }
}

/// Less than a row counts as one, as is usual for the q-error.
fn ratio(truth: u64, estimate: f64) -> f64 {
    truth.max(1) as f64 / estimate.max(1.0)
}

fn share(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { part / whole } else { 1.0 }
}

impl Outline {
    /// The steps of an order, as its tables come. With no `truth`, none has an error.
    pub fn working(&self, order: usize, truth: Option<&Summary>) -> Vec<Link> {
        let order = &self.orders[order];
        let mut links = self.table_links(order.tables[0], truth);
        for (count, join) in (1..).zip(&order.joins) {
            let (table, earlier) = (order.tables[count], set_of(&order.tables[..count]));
            links.extend(self.table_links(table, truth));
            let counts = truth.map(|truth| [earlier, 1 << table, earlier | 1 << table].map(|set| truth.sets[set]));
            let factor = counts.filter(|[left, ..]| !left.is_capped && self.knows != Knows::Truth).map_or(
                1.0,
                |[left, right, own]| {
                    let pairs = left.rows as f64 * right.rows as f64;
                    ratio(own.rows, pairs * share(join.rows, join.sides[0] * join.sides[1]))
                },
            );
            let assumption = match self.knows {
                _ if join.keys == 0 || join.others > 0 => Assumption::FixedGuess,
                Knows::Rows => Assumption::FixedGuess,
                _ if factor > 1.0 => Assumption::EvenValues,
                _ if join.keys > 1 => Assumption::OneKey,
                _ => Assumption::MatchingKeys,
            };
            let truth = counts.map(|[.., own]| own);
            links.push(Link { table, kind: LinkKind::Join(*join), estimate: join.rows, truth, factor, assumption });
        }
        links
    }

    fn table_links(&self, table: usize, truth: Option<&Summary>) -> Vec<Link> {
        let own = &self.tables[table];
        let passing = |filters: usize| truth.map(|truth| truth.passing[table][filters]);
        let link = |kind, estimate, filters, factor: Option<f64>, assumption| {
            let truth = passing(filters).map(|rows| Count { is_capped: false, rows });
            Link { table, kind, estimate, truth, factor: factor.unwrap_or(1.0), assumption }
        };
        let mut links = vec![link(
            LinkKind::Table,
            own.rows,
            0,
            passing(0).map(|rows| ratio(rows, own.rows)),
            Assumption::RowCount,
        )];
        for (place, (text, estimate)) in own.filters.iter().enumerate() {
            let kept = share(*estimate, links[place].estimate);
            let factor =
                passing(place).zip(passing(place + 1)).map(|(before, after)| ratio(after, before as f64 * kept));
            // By itself, the filter shows how much of the error is its own, and how much comes of the filters before it.
            let alone =
                truth.map(|truth| ratio(truth.passing_alone[table][place], truth.passing[table][0] as f64 * kept));
            let size = |factor: f64| libm::fabs(libm::log(factor));
            let is_dependent = factor.zip(alone).is_some_and(|(factor, alone)| size(factor / alone) > size(alone));
            let assumption = match self.knows {
                Knows::Sample => Assumption::FairSample,
                _ if is_dependent => Assumption::IndependentColumns,
                Knows::Rows => Assumption::FixedGuess,
                _ => Assumption::EvenValues,
            };
            links.push(link(LinkKind::Filter(text.clone(), kept), *estimate, place + 1, factor, assumption));
        }
        links
    }
}
