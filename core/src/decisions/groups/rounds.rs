//! The exact top of a descending sum in three rounds, after Cao and Wang (PODC 2004). No partial sum may be negative.
//!
//! 1. Each of the m servers sends its best L. The Lth best sum so far is a bar that L keys are sure to reach.
//! 2. A key that reaches the bar has at least 1/m of it on some server. So each sends every group that has that much.
//! 3. The bar has risen. Of the keys that could still reach it, the broker asks for the rest by name.
//!
//! Where a group is as good as its best part, as under a descending MAX, the first round finds the keys.

use super::cluster::Cluster;
use super::docs::{Partial, Sheet};
use super::{Act, Cut, Order, Spec};
use crate::exec::{Context, Meter, Weight};
use crate::prelude::*;
use crate::text::excerpt;

/// Sums are compared as floats. Lowering each bar by this share can only send a group too many.
const ROUNDING: f64 = 1e-9;

/// A server's groups, of which some have been sent.
pub(super) struct Withheld {
    groups: Vec<Partial>,
    ranked: Sheet,
    /// For each row of `ranked`.
    is_sent: Vec<bool>,
}

impl Withheld {
    /// The groups that have not been sent and are now wanted. `is_wanted` is given a group's rank from 0, its key and its sum.
    fn hand_over(&mut self, is_wanted: impl Fn(u64, u32, f64) -> bool) -> Vec<Partial> {
        let mut wanted = Vec::new();
        for (row, is_sent) in self.is_sent.iter_mut().enumerate() {
            let group = self.groups[self.ranked.places[row] as usize];
            if !*is_sent && is_wanted(row as u64, group.key, self.ranked.level(row)) {
                *is_sent = true;
                wanted.push(group);
            }
        }
        wanted
    }

    pub fn measure(&self, meter: &mut Meter) {
        meter.add(&self.groups);
    }
}

fn refusal(cause: &str) -> Error {
    let message =
        format!("groupTrimming=rounds would not be exact here, because {cause}. Flushing is exact for any query.");
    Error::new(ErrorKind::Unsupported, "options.groupTrimming", message)
}

impl Spec {
    fn ranks_by_sum(&self) -> bool {
        self.outline.ranking.as_ref().is_some_and(|ranking| ranking.is_greatest_sum())
    }

    /// Whether each of the best groups is among the best on some server.
    pub(super) fn is_found_in_one_round(&self) -> bool {
        let is_extreme = self.outline.ranking.as_ref().is_some_and(|ranking| ranking.is_extreme());
        is_extreme && self.breaks_ties_by_key || self.outline.rule.clauses.order == Order::ByKeys
    }

    /// Refuses a query for which the rounds are not exact.
    pub(super) fn check_rounds(&self) -> Result<()> {
        let clauses = self.outline.rule.clauses;
        match () {
            _ if clauses.has_having => Err(refusal("the best groups may fail the HAVING")),
            _ if clauses.order == Order::None => Err(refusal("the query has no ORDER BY")),
            _ if self.ranks_by_sum() || self.is_found_in_one_round() => Ok(()),
            _ => {
                let name = self.outline.ranking.as_ref().map_or(&self.outline.measure, |ranking| &ranking.function);
                Err(refusal(&format!(
                    "this order by {} gives no bound on the groups that were not sent. The rounds take a descending SUM \
                     or COUNT, or else a descending MAX or an ascending MIN with only keys after it",
                    excerpt(name)
                )))
            }
        }
    }
}

impl Cluster {
    fn target(&self) -> u64 {
        self.spec.outline.rule.clauses.limit.unwrap_or(u64::MAX)
    }

    /// Returns how many groups the server has sent.
    pub(super) fn first_round(&mut self, mut groups: Vec<Partial>, cx: &mut Context) -> Result<u64> {
        let ranked = self.docs.rank(&mut groups)?;
        if self.spec.ranks_by_sum() && (0..ranked.len()).any(|row| ranked.level(row) < 0.0) {
            return Err(refusal("a server has a negative sum, so a total could be less than one of its parts"));
        }
        let (mut withheld, target) = (Withheld { is_sent: vec![false; groups.len()], groups, ranked }, self.target());
        let best = withheld.hand_over(|rank, _, _| rank < target);
        self.withheld.push(withheld);
        self.send(best, cx)
    }

    fn round(&mut self, bar: f64, is_wanted: &dyn Fn(u64, u32, f64) -> bool, cx: &mut Context) -> Result<()> {
        let wanted = self.withheld.iter_mut().flat_map(|server| server.hand_over(is_wanted)).collect();
        let sent = self.send(wanted, cx)?;
        self.rounds += 1;
        self.record(None, Weight::Verdict, Act::Round { number: self.rounds, bar, sent }, cx);
        Ok(())
    }

    /// The broker's groups from the best, and the sum of the Lth.
    fn standings(&mut self) -> Result<(Sheet, f64)> {
        let ranked = self.docs.rank(self.broker.groups())?;
        let last = self.target().checked_sub(1).filter(|&last| last < ranked.len() as u64);
        let bar = last.map_or(0.0, |last| ranked.level(last as usize) * (1.0 - ROUNDING));
        Ok((ranked, bar))
    }

    pub(super) fn further_rounds(&mut self, cx: &mut Context) -> Result<()> {
        let (servers, target, is_sum) = (self.spec.outline.servers, self.target(), self.spec.ranks_by_sum());
        let share = self.standings()?.1 / servers as f64;
        if is_sum && servers > 1 {
            self.round(share, &|_, _, sum| sum >= share, cx)?;
        }
        let (ranked, bar) = self.standings()?;
        let mut is_named = vec![false; self.docs.keys.len()];
        for row in 0..ranked.len() {
            let group = self.broker.groups()[ranked.places[row] as usize];
            let silent = servers - u64::from(group.servers.count_ones());
            let may_win = if is_sum { ranked.level(row) + silent as f64 * share >= bar } else { (row as u64) < target };
            is_named[group.key as usize] = may_win && silent > 0;
        }
        // A key's MAX is whole once its best part has come, but its other aggregates are not.
        let has_others = self.spec.outline.ranking.is_some() && self.spec.group.calls.len() > 1;
        if (is_sum || has_others) && is_named.contains(&true) {
            self.round(bar, &|_, key, _| is_named[key as usize], cx)?;
        }
        for (server, Withheld { groups, ranked, is_sent }) in (0..).zip(core::mem::take(&mut self.withheld)) {
            self.diary.note_reply(server, &groups, &ranked, &|row| is_sent[row], &self.docs);
            for row in (0..ranked.len()).filter(|&row| !is_sent[row]) {
                self.diary.note(&groups[ranked.places[row] as usize], &ranked, row, Some(server), Some(Cut::NotAsked));
                self.totals.dropped += 1;
            }
        }
        Ok(())
    }
}
