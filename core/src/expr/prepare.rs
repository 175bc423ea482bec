//! Makes an expression quicker before it runs.
//!
//! A column of text usually repeats itself. So whatever depends on that column alone, such as `name LIKE 'A%'`, is
//! worked out the first time that a code is met and looked up after that.

use core::cell::RefCell;

use super::evaluate::{Rows, column};
use super::{Expr, Op};
use crate::batch::{BATCH_ROWS, Slot, Vector, places_where};
use crate::prelude::*;
use crate::table::Type;

/// The results so far of an expression that reads one column of codes.
#[derive(PartialEq)]
pub struct Memory {
    slot: Slot,
    /// The first is for null, and the others for the codes in order.
    results: RefCell<Vec<Recalled>>,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Recalled {
    word: i64,
    is_null: bool,
    is_known: bool,
}

impl Expr {
    pub fn prepared(mut self) -> Self {
        if let Some(slot) = self.only_coded_column().filter(|_| !self.args.is_empty()) {
            let field = self.field.clone();
            self.let_texts_pass();
            return Self {
                span: self.span,
                op: Op::Remembered(Rc::new(Memory { slot, results: RefCell::default() })),
                args: vec![self],
                field,
            };
        }
        self.args = self.args.into_iter().map(Self::prepared).collect();
        self.let_texts_pass();
        self
    }

    /// The column that it reads, if there is only one and that holds codes.
    fn only_coded_column(&self) -> Option<Slot> {
        let mut is_coded = true;
        self.each(&mut |part| is_coded &= part.as_slot().is_none() || part.field.is_coded());
        <[Slot; 1]>::try_from(self.slots()).ok().filter(|_| is_coded).map(|[slot]| slot)
    }

    /// Equal texts need equal words only where they are kept, and not where they are read and dropped.
    fn let_texts_pass(&mut self) {
        let reads_texts = matches!(self.op, Op::Compare(_) | Op::Same | Op::InList(_) | Op::IsNull | Op::Cast(_))
            || matches!(self.op, Op::Call(_) | Op::PassingCall(_)) && !self.is_extreme();
        for arg in self.args.iter_mut().filter(|arg| !matches!(arg.op, Op::Remembered(_))) {
            if let (true, Op::Call(function), Type::String) = (reads_texts && !arg.is_extreme(), &arg.op, arg.field.ty)
            {
                arg.op = Op::PassingCall(function);
                arg.field = arg.field.anew();
            }
            arg.let_texts_pass();
        }
    }

    /// The heap that it has filled as it ran.
    pub fn bytes(&self) -> u64 {
        let mut bytes = 0;
        self.each(&mut |part| match &part.op {
            Op::Column(_) => {}
            Op::Remembered(memory) => bytes += (memory.results.borrow().capacity() * size_of::<Recalled>()) as u64,
            _ => bytes += part.field.computed_bytes(),
        });
        bytes
    }
}

impl Memory {
    /// The rows for which a condition is true, unless a result has yet to be worked out.
    pub(super) fn passing(&self, rows: Rows) -> Option<Vec<u32>> {
        let (codes, results) = (column(rows, self.slot), self.results.borrow());
        let (words, nulls, results) = (&codes.words[..], &codes.nulls[..codes.len()], &results[..]);
        let places = places_where(words.len(), move |row| {
            known(results, words[row], nulls[row]).is_none_or(|result| result.word == 1)
        });
        let is_known = |&row: &u32| known(results, words[row as usize], nulls[row as usize]).is_some();
        places.iter().all(is_known).then_some(places)
    }

    pub(super) fn look_up(&self, expr: &Expr, rows: Rows) -> Result<Vector> {
        let codes = column(rows, self.slot);
        let mut results = self.results.borrow_mut();
        if let Some(cells) = recall(&results, &codes) {
            return Ok(cells);
        }
        let mut first_seen = Vec::new();
        for row in 0..codes.len() {
            let entry = entry_of(codes.words[row], codes.nulls[row]);
            if entry >= results.len() {
                results.resize(entry + BATCH_ROWS, Recalled::default());
            }
            if !results[entry].is_known {
                results[entry] = Recalled { word: 0, is_null: true, is_known: true };
                first_seen.push(row as u32);
            }
        }
        for (&row, cell) in first_seen.iter().zip(expr.at(rows, &first_seen)?.cells()) {
            results[entry_of(codes.words[row as usize], codes.nulls[row as usize])] =
                Recalled { word: cell.unwrap_or(0), is_null: cell.is_none(), is_known: true };
        }
        Ok(recall(&results, &codes).unwrap_or_default())
    }
}

/// Its place among the results. A null's word is 0.
#[inline(always)]
fn entry_of(code: i64, is_null: bool) -> usize {
    code as usize + usize::from(!is_null)
}

#[inline(always)]
fn known(results: &[Recalled], code: i64, is_null: bool) -> Option<&Recalled> {
    results.get(entry_of(code, is_null)).filter(|result| result.is_known)
}

/// The result for each code, unless one has yet to be worked out.
#[inline(never)]
fn recall(results: &[Recalled], codes: &Vector) -> Option<Vector> {
    let len = codes.len();
    let mut cells = codes.clone();
    let (words, nulls) = (&mut cells.words[..len], &mut cells.nulls[..len]);
    for row in 0..len {
        let result = known(results, words[row], nulls[row])?;
        words[row] = result.word;
        nulls[row] = result.is_null;
    }
    Some(cells)
}
