//! What is known of the join orders at one step of a run. The true counts come with the last.

use cutoff_core::decisions::orders::{Count, ESTIMATE, Link, LinkKind, Outline, Summary, set_of};
use cutoff_core::text::joined;

use crate::format::{grouped, significant};
use crate::state::Run;

/// A step that is off by less than this factor is not blamed.
const BLAMED_FROM: f64 = 1.5;

pub struct Frame<'a> {
    pub outline: &'a Outline,
    /// Those of the whole run. The layout makes room for them from the start.
    pub counted: Option<&'a Summary>,
    /// The same, once the cursor has reached them.
    pub truth: Option<&'a Summary>,
    pub has_rule: bool,
}

impl<'a> Frame<'a> {
    pub fn at(run: &'a Run, cursor: usize) -> Option<Self> {
        let (counted, truth) = (run.summary().and_then(super::of), run.summary_at(cursor).and_then(super::of));
        let has_rule = run.scenario.rules.contains_key(ESTIMATE.name);
        Some(Self { outline: run.outline.decisions.orders.as_ref()?, counted, truth, has_rule })
    }

    /// The order whose working is shown.
    pub fn shown(&self) -> usize {
        self.outline.running.unwrap_or(self.outline.chosen)
    }

    /// `flights → planes → airlines`.
    pub fn name(&self, order: usize) -> String {
        joined(self.outline.orders[order].tables.iter().map(|&table| &self.outline.tables[table].name), " → ")
    }

    pub fn working(&self, order: usize) -> Vec<Link> {
        self.outline.working(order, self.truth)
    }
}

impl Frame<'_> {
    /// The step with the greatest error of its own, if any is far off, and the order that it is in.
    ///
    /// Where the planner has missed the best order, only the tables in which the two differ can have misled it, since an error
    /// in any other scales both alike. Expecting too much of the best order misleads as well.
    pub fn blamed(&self) -> Option<(usize, Link)> {
        let (truth, shown, orders) = (self.truth?, self.shown(), &self.outline.orders);
        let is_misled = shown == truth.chosen && shown != truth.best;
        let differing =
            orders[shown].sets().zip(orders[truth.best].sets()).fold(0, |all, (one, other)| all | (one ^ other));
        let links_of = |order: usize| {
            let first_two = set_of(&orders[order].tables[..2]);
            let is_first_join =
                move |link: &Link| matches!(link.kind, LinkKind::Join(_)) && first_two >> link.table & 1 == 1;
            let matters = move |link: &Link| {
                !is_misled || differing & if is_first_join(link) { first_two } else { 1 << link.table } != 0
            };
            self.working(order).into_iter().filter(matters).map(move |link| (order, link))
        };
        // Of equal errors the last is taken, and so that of the order on show.
        let links = is_misled.then_some(truth.best).into_iter().chain([shown]).flat_map(links_of);
        links
            .filter(|(_, link)| link.error() >= BLAMED_FROM)
            .max_by(|(_, one), (_, other)| one.error().total_cmp(&other.error()))
    }
}

pub fn estimated(rows: f64) -> String {
    if rows < 10.0 { significant(rows, 2) } else { grouped(rows.round() as u64) }
}

pub fn counted(count: Count) -> String {
    format!("{}{}", if count.is_capped { "over " } else { "" }, grouped(count.rows))
}
