//! Sums the servers' counters, and tests the rule at each report.
//!
//! Impala's backends report every 5 s and its coordinator looks every 1 s. Here the interval is a number of
//! batches. A query runs on between reports, so it overshoots.

use super::calibration::Profile;
use super::rule::exceeds;
use super::{Cancellation, Cause, Counting, Counts, HotKey, Node, Rule, Step, Summary, Test};
use crate::prelude::*;
use crate::trace::{Kind, Trace, Weight};

pub struct Coordinator {
    pub rule: Rule,
    /// Each server's original and joined rows.
    servers: Vec<(u64, u64)>,
    /// Each operator's rows, summed over the servers.
    counts: Counts,
    next_report: u64,
    /// The last scan to return a batch, so that the start of the next is marked in the trace.
    scanning: Option<Node>,
    prompt_sum: Option<u64>,
    profile: Option<Profile>,
    pub cancellation: Option<Cancellation>,
}

impl Coordinator {
    pub fn new(rule: Rule, joins: usize, servers: usize) -> Self {
        Self {
            rule,
            servers: vec![(0, 0); servers],
            counts: Counts::new(joins),
            next_report: rule.interval,
            scanning: None,
            prompt_sum: None,
            profile: (rule.ratio == 0).then(Profile::new),
            cancellation: None,
        }
    }

    pub fn note_probed(&mut self, join: usize, rows: u64) {
        self.counts.joins[join].probed = self.counts.joins[join].probed.saturating_add(rows);
    }

    /// Counts a batch that an operator on `server` has returned.
    pub fn count(&mut self, server: usize, node: Node, rows: u64, trace: &mut Trace) {
        let (original, joined) = &mut self.servers[server];
        let counters = match node {
            Node::Driver => [&mut self.counts.driver, original],
            Node::Build(join) => [&mut self.counts.joins[join].built, original],
            Node::Join(join) => [&mut self.counts.joins[join].out, joined],
        };
        counters.into_iter().for_each(|counter| *counter = counter.saturating_add(rows));
        self.next_report -= 1;
        self.review(Some((node, rows)), trace);
    }

    /// The report at the end of the query.
    pub fn finish(&mut self, trace: &mut Trace) {
        self.next_report = 0;
        self.review(None, trace);
    }

    /// A join has found a duplicate. It fails the query itself, without waiting for a report.
    pub fn refuse(&mut self, cancellation: Cancellation, trace: &mut Trace) {
        self.cancellation = Some(cancellation);
        trace.record(Weight::Verdict, trace.rows_read, || self.step(None, self.rule.test(&self.counts)));
    }

    fn review(&mut self, batch: Option<(Node, u64)>, trace: &mut Trace) {
        let test = self.rule.test(&self.counts);
        let breach = self.breach(&test);
        let is_first_breach = breach.is_some() && self.prompt_sum.is_none();
        if is_first_breach {
            self.prompt_sum = Some(self.counts.sum());
        }
        if self.next_report == 0 {
            self.cancellation = breach;
            if let Some(profile) = &mut self.profile {
                self.rule.tests(&self.counts).for_each(|test| profile.note(&test));
            }
        }
        let scan = batch.map(|(node, _)| node).filter(|node| !matches!(node, Node::Join(_)));
        let starts_scan = scan.is_some() && core::mem::replace(&mut self.scanning, scan) != scan;
        let weight = match () {
            () if self.cancellation.is_some() || batch.is_none() || is_first_breach => Weight::Verdict,
            () if starts_scan => Weight::Decision,
            () => Weight::Routine,
        };
        trace.record(weight, trace.rows_read, || self.step(batch, test));
        if self.next_report == 0 {
            self.next_report = self.rule.interval;
        }
    }

    /// What a report of the present counts would cancel the query for.
    fn breach(&self, test: &Test) -> Option<Cancellation> {
        let joins = || self.counts.joins.iter().enumerate();
        if test.is_over() {
            // A later join may make more rows, but the one that multiplies them most is the mistake.
            let most_fanned = joins().reduce(|one, other| {
                if exceeds((other.1.out, other.1.probed), (one.1.out, one.1.probed)) { other } else { one }
            });
            return Some(Cancellation { cause: Cause::Ratio, join: test.join.or(most_fanned.map(|(join, _)| join))? });
        }
        let (join, _) = joins().find(|(_, join)| self.rule.rows_limit > 0 && join.out > self.rule.rows_limit)?;
        Some(Cancellation { cause: Cause::RowsLimit, join })
    }

    fn step(&self, batch: Option<(Node, u64)>, test: Test) -> Kind {
        Kind::Join(Box::new(Step {
            batch,
            counts: self.counts.clone(),
            test,
            next_report: self.next_report,
            servers: if self.servers.len() > 1 { self.servers.clone() } else { Vec::new() },
            cancellation: self.cancellation.clone(),
        }))
    }

    pub fn summary(&self, max_fan_out: u64, hottest: Vec<HotKey>) -> Summary {
        Summary {
            counts: self.counts.clone(),
            joined: if self.rule.counting == Counting::Sum { self.counts.sum() } else { self.counts.largest() },
            max_fan_out,
            cancellation: self.cancellation.clone(),
            prompt_sum: self.prompt_sum,
            hottest,
            needed_ratios: self.profile.as_ref().map(Profile::needed_ratios).unwrap_or_default(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counters_stop_at_their_largest_value_and_the_rule_still_decides() {
        let rule = Rule {
            ratio: 1_000_000_000_000_000,
            floor: 0,
            counting: Counting::Sum,
            interval: 1,
            rows_limit: 0,
            unique_keys: false,
        };
        let (mut coordinator, mut trace) = (Coordinator::new(rule, 2, 1), Trace::new(false));
        coordinator.count(0, Node::Driver, 10_000_000_000, &mut trace);
        coordinator.count(0, Node::Join(0), 10_000_000_000_000_000_000, &mut trace);
        assert_eq!(coordinator.cancellation, None);
        coordinator.count(0, Node::Join(1), u64::MAX, &mut trace);
        assert_eq!((coordinator.counts.sum(), coordinator.cancellation.is_some()), (u64::MAX, true));
    }
}
