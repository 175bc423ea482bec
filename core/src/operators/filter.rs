//! Drops the rows that fail HAVING, or a part of WHERE that could not be pushed into a scan.

use crate::batch::Batch;
use crate::exec::{Context, Flow, Operator, Segment, Stream, Unread};
use crate::expr::Expr;
use crate::prelude::*;

pub struct Filter {
    input: Stream,
    condition: Rc<Expr>,
}

impl Filter {
    pub fn new(input: Stream, condition: Rc<Expr>) -> Self {
        Self { input, condition }
    }
}

impl Operator for Filter {
    fn inputs(&mut self) -> Vec<&mut Stream> {
        vec![&mut self.input]
    }

    fn unread(&self) -> Unread {
        self.input.unread()
    }

    fn open(&mut self) -> Segment {
        self.input.open()
    }

    fn pull(&mut self, cx: &mut Context, out: &mut Batch) -> Result<Flow> {
        let flow = self.input.pull(cx, out)?;
        cx.work += out.len as u64;
        if cx.follows(0) {
            cx.follow_test(out, Some(&self.condition))?;
        }
        self.condition.filter(out)?;
        Ok(flow)
    }
}
