//! GROUP BY under trimming. It reads each server's segments in turn, and returns the groups that the broker ends with.
//! HAVING, ORDER BY and LIMIT are then done by the usual operators above it.

use super::cluster::Cluster;
use super::docs::{Docs, Partial};
use super::table::Table;
use super::verdict::Verdict;
use super::{Spec, Summary};
use crate::batch::{BATCH_ROWS, Batch};
use crate::exec::{Context, Flow, Meter, NodeId, Operator, Segment, Stream, Tallies, Unread};
use crate::prelude::*;

pub(crate) struct Trimmed {
    servers: Vec<Stream>,
    /// The server whose turn it is, and whether it is within a segment.
    turn: usize,
    is_open: bool,
    batch: Batch,
    segment: Table,
    cluster: Cluster,
    summary: Summary,
    /// The broker's groups, and the places of those that the open segment has yet to return.
    answer: Vec<Partial>,
    open: core::ops::Range<usize>,
}

impl Trimmed {
    pub fn new(servers: Vec<Stream>, spec: Rc<Spec>, batch: Batch) -> Self {
        let cluster = Cluster::new(spec.clone(), Docs::new(spec, batch.clone()));
        let (segment, summary, answer) = Default::default();
        Self { servers, turn: 0, is_open: false, batch, segment, cluster, summary, answer, open: 0..0 }
    }

    fn read(&mut self, cx: &mut Context) -> Result<()> {
        let (server, stream) = (self.turn as u32, &mut self.servers[self.turn]);
        if !self.is_open {
            if !stream.has_segment() {
                self.turn += 1;
                return self.cluster.reply(server, cx);
            }
            stream.open();
        }
        self.is_open = stream.pull(cx, &mut self.batch)? == Flow::More;
        if !self.is_open {
            return self.cluster.merge_segment(server, self.segment.take(), cx);
        }
        if self.batch.len > 0 {
            cx.work += 8 * self.batch.len as u64;
            for doc in self.cluster.docs.take(&self.batch, server) {
                match self.segment.find(doc.key) {
                    Some(group) => self.cluster.docs.merge(group, doc),
                    None => self.segment.insert(doc),
                }
            }
        }
        Ok(())
    }

    fn finish(&mut self, cx: &mut Context) -> Result<()> {
        let (mut groups, knowledge) = self.cluster.answer(cx)?;
        let Cluster { spec, docs, diary, totals, rounds, .. } = &mut self.cluster;
        let verdict = Verdict::of(spec, docs, &mut groups)?;
        self.summary = Summary {
            totals: *totals,
            rounds: *rounds,
            groups: docs.whole.len() as u64,
            spread_groups: docs.whole.iter().filter(|(_, servers)| servers.count_ones() > 1).count() as u64,
            wrong_rows: verdict.wrong_rows,
            knowledge,
            picture: diary.is_kept.then(|| Box::new(diary.picture(spec, docs, &groups, &verdict))),
        };
        self.answer = groups;
        Ok(())
    }
}

impl Operator for Trimmed {
    fn inputs(&mut self) -> Vec<&mut Stream> {
        self.servers.iter_mut().collect()
    }

    fn prepare(&mut self, cx: &mut Context) -> Result<bool> {
        self.cluster.diary.is_kept = cx.trace.is_enabled();
        let has_read_all = self.turn == self.servers.len();
        if has_read_all { self.finish(cx) } else { self.read(cx) }.map(|()| has_read_all)
    }

    fn unread(&self) -> Unread {
        let rows = self.answer.len() - self.open.end;
        Unread { segments: rows.div_ceil(BATCH_ROWS), rows: rows as u64 }
    }

    fn open(&mut self) -> Segment {
        self.open = self.open.end..self.answer.len().min(self.open.end + BATCH_ROWS);
        Segment { number: self.open.start / BATCH_ROWS, rows: self.open.len() as u64 }
    }

    fn pull(&mut self, cx: &mut Context, out: &mut Batch) -> Result<Flow> {
        let groups = &mut self.answer[self.open.clone()];
        self.open.start = self.open.end;
        self.cluster.docs.write(groups, out)?;
        cx.work += out.len as u64;
        Ok(if groups.is_empty() { Flow::End } else { Flow::More })
    }

    fn measure(&self, meter: &mut Meter) {
        self.segment.measure(meter);
        self.cluster.measure(meter);
    }

    fn tally(&self, node: NodeId, _: &Context, tallies: &mut Tallies) {
        tallies.decisions.groups.push((node, self.summary.clone()));
    }
}
