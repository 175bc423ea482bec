//! Takes the batches of all servers, which take turns.

use super::{Context, Flow, Stream};
use crate::batch::Batch;
use crate::prelude::*;

pub struct Gather {
    streams: Vec<Stream>,
    /// Whether each server is within a segment.
    is_open: Vec<bool>,
    /// The servers that have work left.
    working: Vec<usize>,
    turn: usize,
}

impl Gather {
    pub fn new(streams: Vec<Stream>) -> Self {
        Self { is_open: vec![false; streams.len()], working: (0..streams.len()).collect(), turn: 0, streams }
    }

    pub fn streams(&mut self) -> Vec<&mut Stream> {
        self.streams.iter_mut().collect()
    }

    /// Does one step of preparing the servers' operators, and says whether all are ready.
    pub fn prepare(&mut self, cx: &mut Context) -> Result<bool> {
        for stream in &mut self.streams {
            if !stream.prepare(cx)? || cx.is_cancelled() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn has_ended(&self) -> bool {
        self.working.is_empty()
    }

    /// Gives the next server its turn. The flow ends once every server has read all its segments.
    pub fn pull(&mut self, cx: &mut Context, out: &mut Batch) -> Result<Flow> {
        if self.has_ended() {
            out.clear();
            return Ok(Flow::End);
        }
        self.turn %= self.working.len();
        let server = self.working[self.turn];
        let stream = &mut self.streams[server];
        if !self.is_open[server] {
            if !stream.has_segment() {
                self.working.remove(self.turn);
                out.clear();
                return Ok(Flow::More);
            }
            stream.open();
        }
        self.is_open[server] = stream.pull(cx, out)? == Flow::More;
        self.turn += 1;
        Ok(Flow::More)
    }
}
