//! Adds computed columns to each batch.

use super::followed::{Card, Fate};
use crate::batch::{Batch, Slot};
use crate::exec::{Context, Flow, Operator, Segment, Stream, Unread};
use crate::expr::Expr;
use crate::prelude::*;

/// Each column with its expression, which may read the columns before it.
pub type Spec = Vec<(Slot, Expr)>;

pub struct Project {
    input: Stream,
    spec: Rc<Spec>,
}

impl Project {
    pub fn new(input: Stream, spec: Rc<Spec>) -> Self {
        Self { input, spec }
    }
}

impl Operator for Project {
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
        let rows = cx.rows_to_follow(0, out);
        let cards = Vec::from_iter(rows.iter().map(|&row| cx.card(out, row, &[])));
        for (slot, expr) in self.spec.iter() {
            out.vectors[*slot] = expr.evaluate(out)?.into_owned();
            cx.work += out.len as u64;
        }
        for ((row, _), card) in rows.into_iter().zip(cards) {
            let computed = Vec::from_iter(self.spec.iter().map(|(slot, _)| *slot));
            let made = Card { rest: cx.cells_text(out, row, &computed), ..card.clone() };
            cx.tell(Fate::Passed, Some(card), 0..0, vec![made]);
        }
        Ok(flow)
    }
}

/// What a SELECT with no FROM reads: one row of no columns.
#[derive(Default)]
pub struct OneRow {
    is_open: bool,
    is_returned: bool,
}

impl Operator for OneRow {
    fn inputs(&mut self) -> Vec<&mut Stream> {
        Vec::new()
    }

    fn unread(&self) -> Unread {
        Unread { segments: usize::from(!self.is_open), rows: u64::from(!self.is_open) }
    }

    fn open(&mut self) -> Segment {
        self.is_open = true;
        Segment { number: 0, rows: 1 }
    }

    fn pull(&mut self, _: &mut Context, out: &mut Batch) -> Result<Flow> {
        out.clear();
        if core::mem::replace(&mut self.is_returned, true) {
            return Ok(Flow::End);
        }
        out.len = 1;
        Ok(Flow::More)
    }
}
