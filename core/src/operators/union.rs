//! UNION ALL: the segments of its first input, then those of its second, and so on.
//!
//! The inputs fill the same slots, so rows pass as they are. The other set operations are this with a GROUP BY above it.

use super::followed::Fate;
use crate::batch::Batch;
use crate::exec::{Context, Flow, Operator, Segment, Stream, Unread};
use crate::prelude::*;

pub struct Union {
    inputs: Vec<Stream>,
    /// The input whose segment is open.
    current: usize,
    opened: usize,
}

impl Union {
    pub fn new(inputs: Vec<Stream>) -> Self {
        Self { inputs, current: 0, opened: 0 }
    }
}

impl Operator for Union {
    fn inputs(&mut self) -> Vec<&mut Stream> {
        self.inputs.iter_mut().collect()
    }

    fn unread(&self) -> Unread {
        let add =
            |all: Unread, own: Unread| Unread { segments: all.segments + own.segments, rows: all.rows + own.rows };
        self.inputs.iter().map(Stream::unread).fold(Unread::default(), add)
    }

    fn open(&mut self) -> Segment {
        while !self.inputs[self.current].has_segment() {
            self.current += 1;
        }
        self.opened += 1;
        Segment { number: self.opened - 1, ..self.inputs[self.current].open() }
    }

    fn pull(&mut self, cx: &mut Context, out: &mut Batch) -> Result<Flow> {
        let flow = self.inputs[self.current].pull(cx, out)?;
        cx.follow_through(out, &[], |_| Fate::FromInput(self.current as u32));
        Ok(flow)
    }
}
