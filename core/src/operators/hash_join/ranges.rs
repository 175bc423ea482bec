//! Finds the build rows that pass a join's inequalities, without trying every pair.
//!
//! The rows of each key are sorted by one value that the inequalities compare. Those that pass, as under
//! `build.t BETWEEN probe.from AND probe.to`, then lie together, and two binary searches find them.
//!
//! `probe.t BETWEEN build.from AND build.to` compares a second value, which is in no order. A *segment tree* keeps the
//! most promising one of every run of 2, 4, 8 … sorted rows, so a run in which none passes is skipped whole.
//!
//! The join still tests its whole condition on each pair that is found.

use core::ops::Range;

use super::build::Group;
use crate::batch::{Batch, Vector};
use crate::exec::Meter;
use crate::expr::Expr;
use crate::prelude::*;
use crate::query::Comparison;
use crate::sort::sort_places;
use crate::table::compare_across;

/// So few rows are quicker to try than to search.
const FEW_ROWS: u32 = 4;
/// If more than one in so many of a key's rows pass, to try them all costs less than to put those in order.
const DENSE: usize = 16;

/// A condition of a join: `build` is less or greater than `probe`.
#[derive(Clone)]
pub struct Inequality {
    pub build: Expr,
    pub comparison: Comparison,
    pub probe: Expr,
}

impl Inequality {
    fn wants_greater(&self) -> bool {
        matches!(self.comparison, Comparison::Greater | Comparison::AtLeast)
    }

    fn holds(&self, build: Option<i64>, probe: Option<i64>) -> bool {
        let order = |(build, probe)| compare_across(&self.build.field, build, &self.probe.field, probe);
        build.zip(probe).is_some_and(|words| self.comparison.holds(order(words)))
    }
}

/// The inequalities that a join searches by.
pub struct Ranges {
    /// The first `sorted` compare the same build value. One more, on another value, may follow them.
    inequalities: Vec<Inequality>,
    sorted: usize,
    /// Whether every row that is found is a match.
    is_exact: bool,
}

impl Ranges {
    /// `are_all` says whether a pair with equal keys must pass nothing else.
    pub fn new(inequalities: Vec<Inequality>, are_all: bool) -> Option<Self> {
        let is_on = |one: &Inequality, value: &Expr| {
            one.build.is_same_as(value) && one.build.field.shares_words_with(&value.field)
        };
        let uses = |one: &&Inequality| inequalities.iter().filter(|other| is_on(other, &one.build)).count();
        let value = inequalities.iter().max_by_key(uses)?.build.clone();
        let (mut chosen, mut others): (Vec<_>, Vec<_>) = inequalities.into_iter().partition(|one| is_on(one, &value));
        let sorted = chosen.len();
        chosen.extend(others.pop());
        Some(Self { inequalities: chosen, sorted, is_exact: are_all && others.is_empty() })
    }

    fn unsorted(&self) -> Option<&Inequality> {
        self.inequalities.get(self.sorted)
    }

    /// The sorted value of each build row, and any second one.
    pub(super) fn build_values(&self, batch: &Batch) -> Option<Vec<Vector>> {
        values_of(self.inequalities[self.sorted - 1..].iter().map(|inequality| &inequality.build), batch)
    }

    /// What each inequality compares those with, for each probe row.
    pub(super) fn probe_values(&self, batch: &Batch) -> Option<Vec<Vector>> {
        values_of(self.inequalities.iter().map(|inequality| &inequality.probe), batch)
    }
}

/// `None` if one fails. The rest of the condition may keep that row from it, so the join then tries every pair.
fn values_of<'a>(exprs: impl Iterator<Item = &'a Expr>, batch: &Batch) -> Option<Vec<Vector>> {
    exprs.map(|expr| Some(expr.evaluate(batch).ok()?.into_owned())).collect()
}

pub(super) struct RangeIndex {
    /// Each key's rows of the hash table, in the order of their sorted value and with nulls last.
    rows: Vec<u32>,
    sorted: Vector,
    /// Node `n` has the children `2n` and `2n + 1`. The second half are the leaves, one for each of `rows`.
    tree: Vector,
}

/// The build rows that one probe row has yet to be paired with.
pub(super) enum Candidates {
    /// Rows of the hash table, in its order.
    All(Range<u32>),
    Listed(alloc::vec::IntoIter<u32>),
    /// Places in the index, and what the second value is compared with.
    Unsearched(Range<usize>, Option<i64>),
}

impl RangeIndex {
    /// `values` has those of [`Ranges::build_values`] for each row of the hash table.
    pub fn new(ranges: &Ranges, groups: &[Group], values: &[Vector]) -> Option<Self> {
        groups.iter().find(|group| group.len > FEW_ROWS)?;
        let field = &ranges.inequalities[0].build.field;
        let mut rows = Vec::from_iter(0..values[0].len() as u32);
        let nulls_last = |one, other| match (values[0].cell(one), values[0].cell(other)) {
            (Some(one), Some(other)) => field.compare(one, other),
            (one, other) => one.is_none().cmp(&other.is_none()),
        };
        for group in groups {
            sort_places(&mut rows[group.start as usize..][..group.len as usize], &nulls_last);
        }
        let mut sorted = Vector::default();
        sorted.gather(&values[0], &rows);
        let tree = ranges.unsorted().map(|inequality| segment_tree(inequality, &values[1], &rows)).unwrap_or_default();
        Some(Self { rows, sorted, tree })
    }

    /// `limits` has those of [`Ranges::probe_values`], and `row` is the probe row. A join that returns its pairs gets
    /// them in the order in which the build rows came, as it would with no index.
    pub fn search(
        &self,
        ranges: &Ranges,
        group: Range<u32>,
        limits: &[Vector],
        row: usize,
        returns_pairs: bool,
    ) -> Candidates {
        let mut places = group.start as usize..group.end as usize;
        places.end = places.start + self.sorted.nulls[places.clone()].partition_point(|is_null| !is_null);
        for (inequality, limit) in ranges.inequalities[..ranges.sorted].iter().zip(limits) {
            let is_before = |&word: &i64| inequality.holds(Some(word), limit.cell(row)) != inequality.wants_greater();
            let edge = places.start + self.sorted.words[places.clone()].partition_point(is_before);
            if inequality.wants_greater() { places.start = edge } else { places.end = edge }
        }
        let mut found = Candidates::Unsearched(places, limits.get(ranges.sorted).and_then(|limit| limit.cell(row)));
        let most = match (returns_pairs, ranges.is_exact) {
            (false, false) => return found,
            (false, true) => 1,
            (true, _) => DENSE + group.len() / DENSE,
        };
        let mut rows = Vec::from_iter(core::iter::from_fn(|| self.next(ranges, &mut found)).take(most));
        if returns_pairs && rows.len() == most {
            return Candidates::All(group);
        }
        rows.sort_unstable();
        Candidates::Listed(rows.into_iter())
    }

    pub fn next(&self, ranges: &Ranges, candidates: &mut Candidates) -> Option<u32> {
        match candidates {
            Candidates::All(rows) => rows.next(),
            Candidates::Listed(rows) => rows.next(),
            Candidates::Unsearched(places, limit) => {
                if let Some(inequality) = ranges.unsorted().filter(|_| places.start < places.end) {
                    places.start = self.first_passing(places.start, |value| inequality.holds(value, *limit))?;
                }
                places.next().map(|place| self.rows[place])
            }
        }
    }

    /// Climbs to the right until a run has a value that passes, and then goes down to the first of those.
    fn first_passing(&self, from: usize, passes: impl Fn(Option<i64>) -> bool) -> Option<usize> {
        let leaves = self.tree.len() / 2;
        let mut node = leaves + from;
        while !passes(self.tree.cell(node)) {
            node = (node + 1) >> (node + 1).trailing_zeros();
            if node == 1 {
                return None;
            }
        }
        while node < leaves {
            node = 2 * node + usize::from(!passes(self.tree.cell(2 * node)));
        }
        Some(node - leaves)
    }

    pub fn measure(&self, meter: &mut Meter) {
        meter.add(&self.rows);
        meter.add_vector(&self.sorted);
        meter.add_vector(&self.tree);
    }
}

/// Each node has the greatest value beneath it if the inequality wants a greater one, and otherwise the least.
fn segment_tree(inequality: &Inequality, values: &Vector, rows: &[u32]) -> Vector {
    let leaves = rows.len().next_power_of_two();
    let mut tree = Vector::repeated(None, 2 * leaves);
    rows.iter().enumerate().for_each(|(place, &row)| tree.set(leaves + place, values.cell(row as usize)));
    let better = |one, other| {
        if inequality.build.field.compare(one, other).is_gt() == inequality.wants_greater() { one } else { other }
    };
    for node in (1..leaves).rev() {
        let best = tree.cell(2 * node).into_iter().chain(tree.cell(2 * node + 1)).reduce(better);
        tree.set(node, best);
    }
    tree
}
