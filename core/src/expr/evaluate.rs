//! Evaluates an expression on a batch, in SQL's three-valued logic.
//!
//! AND, OR, CASE and COALESCE evaluate a later part only for the rows that still need it. That saves work, and it
//! keeps `x <> 0 AND 10 // x > 1` from dividing by zero.

use alloc::borrow::Cow;

use super::{Expr, Op, arithmetic, compare};
use crate::batch::{Batch, Vector, picked_from, places_where};
use crate::prelude::*;

/// All of a batch's rows, or some of them.
#[derive(Clone, Copy)]
pub(super) struct Rows<'a> {
    pub batch: &'a Batch,
    pub picked: Option<&'a [u32]>,
}

impl Rows<'_> {
    pub fn len(self) -> usize {
        self.picked.map_or(self.batch.len, <[u32]>::len)
    }

    fn places(self) -> Vec<u32> {
        (0..self.len() as u32).collect()
    }
}

impl Expr {
    /// Its cell for each row.
    pub fn evaluate<'a>(&self, batch: &'a Batch) -> Result<Cow<'a, Vector>> {
        self.on(Rows { batch, picked: None })
    }

    pub(super) fn on<'a>(&self, rows: Rows<'a>) -> Result<Cow<'a, Vector>> {
        if rows.len() == 0 {
            return Ok(Cow::Owned(Vector::default()));
        }
        let arg = |place: usize| self.args[place].on(rows);
        let fields = || [&self.args[0].field, &self.args[1].field];
        Ok(Cow::Owned(match &self.op {
            Op::Column(slot) => return Ok(column(rows, *slot)),
            Op::Constant(cell) => Vector::repeated(*cell, rows.len()),
            Op::Null => Vector::repeated(None, rows.len()),
            Op::And => self.connect(rows, false)?,
            Op::Or => self.connect(rows, true)?,
            Op::Not => negated(arg(0)?.into_owned()),
            Op::IsNull => arg(0)?.nulls.iter().map(|&is_null| Some(is_null.into())).collect(),
            Op::Compare(comparison) => compare::by(*comparison, fields(), &*arg(0)?, &*arg(1)?),
            Op::Same => compare::same(fields(), &*arg(0)?, &*arg(1)?),
            Op::InList(list) => list.test(&self.args[0].field, &*arg(0)?),
            Op::Arithmetic(operator) => arithmetic::apply(*operator, fields(), &*arg(0)?, &*arg(1)?, &self.field)?,
            Op::Case => self.choose(rows)?,
            Op::Coalesce => self.first_present(rows)?,
            Op::Cast(conversion) => conversion.apply(&self.args[0].field, &*arg(0)?, &self.field)?,
            Op::Call(function) => function.apply(self, rows, true)?,
            Op::PassingCall(function) => function.apply(self, rows, false)?,
            Op::Remembered(memory) => memory.look_up(&self.args[0], rows)?,
        }))
    }

    /// Its cells for some of `rows`, given by their places among them.
    pub(super) fn at(&self, rows: Rows, places: &[u32]) -> Result<Vector> {
        let picked = match rows.picked {
            _ if places.len() == rows.len() => return Ok(self.on(rows)?.into_owned()),
            None => Cow::Borrowed(places),
            Some(picked) => places.iter().map(|&place| picked[place as usize]).collect(),
        };
        Ok(self.on(Rows { batch: rows.batch, picked: Some(&picked) })?.into_owned())
    }

    /// AND, which one false part decides, or OR, which one true part does. Short of that, a null part makes it null.
    fn connect(&self, rows: Rows, deciding: bool) -> Result<Vector> {
        let mut result = Vector::repeated(Some((!deciding).into()), rows.len());
        let mut undecided = rows.places();
        for part in &self.args {
            let truths = part.at(rows, &undecided)?;
            for (&place, truth) in undecided.iter().zip(truths.cells()) {
                if truth != Some((!deciding).into()) {
                    result.set(place as usize, truth);
                }
            }
            let (words, nulls) = (&truths.words[..], &truths.nulls[..]);
            let open = places_where(words.len(), move |place| nulls[place] | (words[place] != i64::from(deciding)));
            undecided = picked_from(Some(&undecided), open);
        }
        Ok(result)
    }

    fn choose(&self, rows: Rows) -> Result<Vector> {
        let mut result = Vector::repeated(None, rows.len());
        let mut undecided = rows.places();
        for branch in self.args.chunks(2) {
            let (chosen, value) = match branch {
                [condition, value] => {
                    let mut truths = condition.at(rows, &undecided)?.words.into_iter();
                    (undecided.extract_if(.., |_| truths.next() == Some(1)).collect(), value)
                }
                otherwise => (core::mem::take(&mut undecided), &otherwise[0]),
            };
            for (&place, cell) in chosen.iter().zip(value.at(rows, &chosen)?.cells()) {
                result.set(place as usize, cell);
            }
        }
        Ok(result)
    }

    fn first_present(&self, rows: Rows) -> Result<Vector> {
        let mut result = Vector::repeated(None, rows.len());
        let mut missing = rows.places();
        for value in &self.args {
            for (&place, cell) in missing.iter().zip(value.at(rows, &missing)?.cells()) {
                result.set(place as usize, cell);
            }
            missing.retain(|&place| result.nulls[place as usize]);
        }
        Ok(result)
    }
}

fn negated(mut truths: Vector) -> Vector {
    truths.words.iter_mut().zip(&truths.nulls).for_each(|(truth, &is_null)| *truth ^= i64::from(!is_null));
    truths
}

pub(super) fn column(rows: Rows<'_>, slot: usize) -> Cow<'_, Vector> {
    let whole = &rows.batch.vectors[slot];
    let Some(picked) = rows.picked else { return Cow::Borrowed(whole) };
    let mut vector = Vector::default();
    vector.gather(whole, picked);
    Cow::Owned(vector)
}

/// Fills in the rows that `nulls` does not flag.
#[inline]
pub(super) fn fill(mut nulls: Vec<bool>, mut cell_of: impl FnMut(usize) -> Result<Option<i64>>) -> Result<Vector> {
    let mut words = vec![0; nulls.len()];
    for (row, (word, is_null)) in words.iter_mut().zip(&mut nulls).enumerate() {
        if !*is_null {
            match cell_of(row)? {
                Some(cell) => *word = cell,
                None => *is_null = true,
            }
        }
    }
    Ok(Vector { words, nulls })
}

/// Flags the rows in which either has a null.
pub(super) fn either_null(left: &Vector, right: &Vector) -> Vec<bool> {
    if !right.has_nulls() {
        return left.nulls.clone();
    }
    left.nulls.iter().zip(&right.nulls).map(|(left, right)| left | right).collect()
}
