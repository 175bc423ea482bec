//! The way of a partial group from its segment through its server to the broker, with every cut on it.
//!
//! Servers take their turns whole, so there is one server's table at a time.

use core::mem::take;

use super::bound::Cutoffs;
use super::docs::{Docs, Partial, Sheet};
use super::picture::Diary;
use super::rounds::Withheld;
use super::spec::MEASURE;
use super::table::Table;
use super::{Act, Asked, Cut, Knowledge, Merging, Mode, Spec, Step, Totals};
use crate::exec::{Context, Meter, Weight};
use crate::prelude::*;

/// A server, from 0, or else the broker.
pub(super) type Host = Option<u32>;

pub(super) struct Cluster {
    pub spec: Rc<Spec>,
    pub docs: Docs,
    server: Table,
    pub broker: Table,
    /// In three rounds, what each server has not sent yet.
    pub withheld: Vec<Withheld>,
    cutoffs: Cutoffs,
    pub diary: Diary,
    pub totals: Totals,
    pub rounds: u64,
}

impl Cluster {
    pub fn new(spec: Rc<Spec>, docs: Docs) -> Self {
        let (server, broker, withheld, cutoffs, diary, totals) = Default::default();
        Self { spec, docs, server, broker, withheld, cutoffs, diary, totals, rounds: 1 }
    }

    pub fn record(&self, server: Host, weight: Weight, act: Act, cx: &mut Context) {
        let position = cx.trace.counters.rows_read;
        cx.trace.record(self.spec.node, weight, position, || Step { server, act, totals: self.totals });
    }

    /// Takes the groups of a server's next segment.
    pub fn merge_segment(&mut self, server: u32, mut groups: Vec<Partial>, cx: &mut Context) -> Result<()> {
        let (mode, rule, host) = (self.spec.outline.mode, self.spec.outline.rule, Some(server));
        let found = groups.len() as u64;
        if mode.trims_segments() {
            self.totals.is_limit_reached |= found >= rule.options.groups_limit;
            let ignored = groups.split_off(found.min(rule.options.groups_limit) as usize);
            self.refuse(ignored, Cut::GroupsLimit, host)?;
            if let Some(size) = rule.segment_keeps().filter(|&size| groups.len() as u64 > size) {
                groups = self.keep_best(groups, size, Cut::Segment, host)?;
                self.totals.is_trimmed |= !rule.is_safe();
            }
        }
        let kept = groups.len() as u64;
        let mut table = take(&mut self.server);
        let held = self.merge(&mut table, groups, host, cx)?;
        self.server = table;
        let weight = if kept < found { Weight::Decision } else { Weight::Routine };
        self.record(host, weight, Act::Merged { groups: found, kept, held }, cx);
        if matches!(mode, Mode::Flushing { threshold, .. } if held >= threshold) {
            let sent = self.flush(server, cx)?;
            self.record(host, Weight::Decision, Act::Flushed { sent }, cx);
        }
        Ok(())
    }

    fn merging(&self, host: Host) -> Merging {
        let (mode, rule) = (self.spec.outline.mode, &self.spec.outline.rule);
        let minimum = if host.is_some() { rule.options.min_server } else { rule.options.min_broker };
        if mode == Mode::Pinot { rule.merging(minimum) } else { Merging::Whole }
    }

    /// Merges groups into a table one at a time, and returns how many that then holds.
    fn merge(&mut self, table: &mut Table, groups: Vec<Partial>, host: Host, cx: &mut Context) -> Result<u64> {
        let merging = self.merging(host);
        let mut refused = Vec::new();
        cx.work += 8 * groups.len() as u64;
        for group in groups {
            if let Some(held) = table.find(group.key) {
                self.docs.merge(held, group);
                continue;
            }
            match merging {
                Merging::Admit(most) if table.len() >= most => refused.push(group),
                _ => table.insert(group),
            }
            match merging {
                Merging::Trim { size, threshold } if table.len() >= threshold => {
                    self.note_size(threshold, host);
                    self.trim(table, size, Cut::Threshold, host)?;
                    self.totals.is_trimmed |= !self.spec.outline.rule.is_safe();
                    self.record(host, Weight::Decision, Act::Trimmed { held: threshold, kept: size }, cx);
                }
                // Sorting only when it has doubled keeps the same keys in the end, for less work.
                Merging::FirstKeys(size) if table.len() > 2 * size => self.trim(table, size, Cut::Last, host)?,
                _ => {}
            }
        }
        self.refuse(refused, Cut::Full, host)?;
        let held = if let Merging::FirstKeys(size) = merging { table.len().min(size) } else { table.len() };
        self.note_size(held, host);
        Ok(held)
    }

    fn note_size(&mut self, held: u64, host: Host) {
        self.totals.peak = self.totals.peak.max(if host.is_some() { held } else { 0 });
    }

    fn trim(&mut self, table: &mut Table, size: u64, cut: Cut, host: Host) -> Result<()> {
        let kept = self.keep_best(table.take(), size, cut, host)?;
        kept.into_iter().for_each(|group| table.insert(group));
        Ok(())
    }

    fn keep_best(&mut self, mut groups: Vec<Partial>, size: u64, cut: Cut, host: Host) -> Result<Vec<Partial>> {
        let ranked = self.docs.rank(&mut groups)?;
        Ok(self.keep(groups, &ranked, |row| (row as u64) < size, cut, host))
    }

    /// The groups whose row of `ranked` stays, in the order in which they came.
    fn keep(
        &mut self,
        groups: Vec<Partial>,
        ranked: &Sheet,
        stays: impl Fn(usize) -> bool,
        cut: Cut,
        host: Host,
    ) -> Vec<Partial> {
        let mut is_kept = vec![true; groups.len()];
        for row in (0..ranked.len()).filter(|&row| !stays(row)) {
            let place = ranked.places[row] as usize;
            is_kept[place] = false;
            self.diary.note(&groups[place], ranked, row, host, Some(cut));
            self.totals.dropped += u64::from(host.is_some());
            self.cutoffs.has_other_cut |= cut != Cut::Last;
        }
        groups.into_iter().zip(is_kept).filter_map(|(group, is_kept)| is_kept.then_some(group)).collect()
    }

    fn refuse(&mut self, groups: Vec<Partial>, cut: Cut, host: Host) -> Result<()> {
        if groups.is_empty() { Ok(()) } else { self.keep_best(groups, 0, cut, host).map(drop) }
    }

    pub fn send(&mut self, groups: Vec<Partial>, cx: &mut Context) -> Result<u64> {
        let sent = groups.len() as u64;
        self.totals.sent += sent;
        let mut table = take(&mut self.broker);
        self.merge(&mut table, groups, None, cx)?;
        self.broker = table;
        Ok(sent)
    }

    fn flush(&mut self, server: u32, cx: &mut Context) -> Result<u64> {
        let mut groups = self.server.take();
        self.totals.flushes += u64::from(!groups.is_empty());
        let ranked = self.docs.rank(&mut groups)?;
        self.diary.note_reply(server, &groups, &ranked, &|_| true, &self.docs);
        self.send(groups, cx)
    }

    /// A server has merged all its segments.
    pub fn reply(&mut self, server: u32, cx: &mut Context) -> Result<()> {
        let act = match self.spec.outline.mode {
            Mode::Pinot => self.cut_and_send(server, cx)?,
            Mode::Flushing { .. } => {
                Act::Replied { held: self.server.len(), sent: self.flush(server, cx)?, asked: None }
            }
            Mode::Rounds => {
                let groups = self.server.take();
                Act::Replied { held: groups.len() as u64, sent: self.first_round(groups, cx)?, asked: None }
            }
        };
        self.totals.replies += 1;
        self.record(Some(server), Weight::Verdict, act, cx);
        Ok(())
    }

    fn cut_and_send(&mut self, server: u32, cx: &mut Context) -> Result<Act> {
        let (spec, mut groups) = (self.spec.clone(), self.server.take());
        let rule = &spec.outline.rule;
        if let Merging::FirstKeys(size) = self.merging(Some(server)) {
            groups = self.keep_best(groups, size, Cut::Last, Some(server))?;
        }
        let ranked = self.docs.rank(&mut groups)?;
        let held = ranked.len() as u64;
        let first_term = |row: usize| ranked.number(row, MEASURE + 1);
        let cut_value = rule.clauses.limit.and_then(|target| first_term(target.min(held).checked_sub(1)? as usize));
        let asked = |row: usize| Asked { rank: row as u64 + 1, value: first_term(row), cut_value, groups: held };
        let size = rule.server_keeps(spec.outline.servers).unwrap_or(u64::MAX);
        let is_sent = Vec::from_iter((0..ranked.len()).map(|row| match &spec.formula {
            Some(formula) if rule.has_last_cut() => formula.holds(&asked(row).values(&spec.outline)),
            _ => (row as u64) < size,
        }));
        let telling = is_sent.iter().position(|is_sent| !is_sent).or(ranked.len().checked_sub(1));
        self.cutoffs.note(server, &ranked, &is_sent);
        self.diary.note_reply(server, &groups, &ranked, &|row| is_sent[row], &self.docs);
        let groups = self.keep(groups, &ranked, |row| is_sent[row], Cut::Last, Some(server));
        let sent = self.send(groups, cx)?;
        Ok(Act::Replied { held, sent, asked: telling.filter(|_| rule.has_last_cut()).map(asked) })
    }

    /// Every server has replied. Returns the broker's groups, and what it could know of them.
    pub fn answer(&mut self, cx: &mut Context) -> Result<(Vec<Partial>, Knowledge)> {
        let spec = self.spec.clone();
        if spec.outline.mode == Mode::Rounds {
            self.further_rounds(cx)?;
        }
        let mut groups = self.broker.take();
        let ranked = self.docs.rank(&mut groups)?;
        let knowledge = self.cutoffs.knowledge(&spec, &groups, &ranked);
        let size = spec.outline.rule.broker_keeps().filter(|_| spec.outline.mode == Mode::Pinot).unwrap_or(u64::MAX);
        let groups = self.keep(groups, &ranked, |row| (row as u64) < size, Cut::Last, None);
        self.record(None, Weight::Verdict, Act::Answered { held: ranked.len() as u64, kept: groups.len() as u64 }, cx);
        Ok((groups, knowledge))
    }

    pub fn measure(&self, meter: &mut Meter) {
        self.docs.measure(meter);
        self.server.measure(meter);
        self.broker.measure(meter);
        self.withheld.iter().for_each(|withheld| withheld.measure(meter));
        self.diary.measure(meter);
    }
}
