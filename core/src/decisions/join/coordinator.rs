//! Sums the servers' counters, and asks the guards at each report.
//!
//! Impala's backends report every 5 s and its coordinator looks every 1 s. Here the interval is a number of
//! batches. A query runs on between reports, so it overshoots.

use super::peak::Peak;
use super::{Cancellation, Counting, Counts, JoinGuard, Role, Settings, Step, Summary};
use crate::exec::{Monitor, NodeId, ROOT, Segment, Trace, Weight};
use crate::formula::Formulas;
use crate::operators::hash_join::{HOT_KEYS, Keys};
use crate::prelude::*;

/// A join's node, and those of its two inputs.
#[derive(Clone)]
pub struct JoinNodes {
    pub join: NodeId,
    pub probe: NodeId,
    pub build: NodeId,
}

/// The nodes of a plan whose rows count.
#[derive(Clone, Default)]
pub struct Watched {
    pub scans: Vec<(NodeId, Role)>,
    pub joins: Vec<JoinNodes>,
}

impl Watched {
    pub fn place_of(&self, join: NodeId) -> Option<usize> {
        self.joins.iter().position(|nodes| nodes.join == join)
    }

    fn role_of(&self, node: NodeId) -> Option<Role> {
        let of_scan = self.scans.iter().find(|(scan, _)| *scan == node).map(|(_, role)| *role);
        of_scan.or_else(|| self.place_of(node).map(Role::Join))
    }
}

pub struct Coordinator {
    pub settings: Settings,
    pub watched: Watched,
    guards: Vec<Box<dyn JoinGuard>>,
    /// Each server's original and joined rows.
    servers: Vec<(u64, u64)>,
    /// Summed over the servers.
    counts: Counts,
    batches_until_report: u64,
    /// The last scan to return a batch, so that the start of the next is marked in the trace.
    scanning: Option<NodeId>,
    /// See [`Summary::prompt_sum`].
    prompt_sum: Option<u64>,
    peak: Peak,
    cancellation: Option<Cancellation>,
}

impl Monitor for Coordinator {
    fn hear(&mut self, node: NodeId, segment: Segment, rows: u64, trace: &mut Trace) {
        let Some(role) = self.watched.role_of(node) else { return };
        let server = segment.number % self.servers.len();
        let (original, joined) = &mut self.servers[server];
        let is_scan = !matches!(role, Role::Join(_));
        let counter = if is_scan { original } else { joined };
        *counter = counter.saturating_add(rows);

        self.batches_until_report -= 1;
        let is_first_breach = self.review(trace);
        let starts_scan = is_scan && self.scanning.replace(node) != Some(node);
        let weight = if self.cancellation.is_some() || is_first_breach {
            Weight::Verdict
        } else if starts_scan {
            Weight::Decision
        } else {
            Weight::Routine
        };
        self.record(node, weight, Some((role, rows)), trace);
        if self.batches_until_report == 0 {
            self.batches_until_report = self.settings.interval;
        }
    }

    fn has_cancelled(&self) -> bool {
        self.cancellation.is_some()
    }
}

impl Coordinator {
    pub fn new(settings: Settings, formulas: &Formulas, watched: Watched, servers: usize) -> Self {
        Self {
            guards: settings.guards(formulas),
            servers: vec![(0, 0); servers],
            counts: Counts::new(watched.joins.len()),
            batches_until_report: settings.interval,
            scanning: None,
            prompt_sum: None,
            peak: Peak::default(),
            cancellation: None,
            settings,
            watched,
        }
    }

    pub fn note_probed(&mut self, join: usize, rows: u64) {
        let probed = &mut self.counts.joins[join].probed;
        *probed = probed.saturating_add(rows);
    }

    pub fn note_fan_out(&mut self, matches: u32) {
        self.counts.max_fan_out = self.counts.max_fan_out.max(matches.into());
    }

    /// A join has found a duplicate. It fails the query itself, without waiting for a report.
    pub fn refuse(&mut self, cancellation: Cancellation, trace: &mut Trace) {
        let node = self.watched.joins[cancellation.join].join;
        self.cancellation = Some(cancellation);
        self.record(node, Weight::Verdict, None, trace);
    }

    /// The report at the end of a query that has not been cancelled.
    pub fn finish(&mut self, trace: &mut Trace) {
        if self.cancellation.is_none() {
            self.batches_until_report = 0;
            self.review(trace);
            self.record(ROOT, Weight::Verdict, None, trace);
        }
    }

    /// Asks the guards, and cancels if a report is due. They are asked between reports too, to measure the overshoot.
    /// Returns whether this is the first time that one has objected.
    fn review(&mut self, trace: &Trace) -> bool {
        self.update_counts(&trace.counters.returned);
        let is_report = self.batches_until_report == 0;
        let ask = |guard: &mut Box<dyn JoinGuard>| match is_report {
            true => guard.review(&self.counts),
            false => guard.preview(&self.counts),
        };
        let objection = self.guards.iter_mut().find_map(ask);
        let is_first_breach = objection.is_some() && self.prompt_sum.is_none();
        if is_first_breach {
            self.prompt_sum = Some(self.counts.sum());
        }
        if is_report {
            self.cancellation = objection;
            self.peak.note(&self.settings.guard, &self.counts);
        }
        is_first_breach
    }

    fn update_counts(&mut self, returned: &[u64]) {
        let scanned = || self.watched.scans.iter().map(|&(scan, _)| returned[scan]);
        self.counts.original = scanned().sum();
        self.counts.largest_scan = scanned().max().unwrap_or_default();
        for (counts, nodes) in self.counts.joins.iter_mut().zip(&self.watched.joins) {
            counts.input = returned[nodes.probe];
            counts.built = returned[nodes.build];
            counts.out = returned[nodes.join];
        }
    }

    fn record(&self, node: NodeId, weight: Weight, batch: Option<(Role, u64)>, trace: &mut Trace) {
        trace.record(node, weight, trace.counters.rows_read, || Step {
            batch,
            counts: self.counts.clone(),
            test: self.settings.guard.test(&self.counts),
            next_report: self.batches_until_report,
            servers: if self.servers.len() > 1 { self.servers.clone() } else { Vec::new() },
            cancellation: self.cancellation.clone(),
        });
    }

    /// `keys` is what each join has to say of its keys.
    pub fn summary(&self, keys: Vec<Keys>) -> Summary {
        let bytes = keys.iter().map(|keys| keys.bytes).sum();
        let mut hottest = Vec::from_iter(keys.into_iter().flat_map(|keys| keys.hottest));
        hottest.order_by_key(|hot| (core::cmp::Reverse(hot.probe_rows.saturating_mul(hot.build_rows)), hot.join));
        hottest.truncate(HOT_KEYS);
        let is_summed = self.settings.guard.counting == Counting::Sum;
        Summary {
            counts: self.counts.clone(),
            joined: if is_summed { self.counts.sum() } else { self.counts.largest() },
            bytes,
            cancellation: self.cancellation.clone(),
            prompt_sum: self.prompt_sum,
            hottest,
            least_ratio: self.peak.least_ratio(),
        }
    }
}
