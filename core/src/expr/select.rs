//! Finds the rows for which a condition is true.
//!
//! A filter need not tell false from null. So each part of an AND only narrows a list of rows, and makes no vector.

use super::evaluate::Rows;
use super::{Expr, Op};
use crate::batch::{Batch, places_where};
use crate::prelude::*;
use crate::query::Comparison;

impl Expr {
    /// The rows for which a condition is true.
    pub fn passing(&self, batch: &Batch) -> Result<Vec<u32>> {
        self.passing_among(Rows { batch, picked: None })
    }

    /// Keeps the rows for which a condition is true.
    pub fn filter(&self, batch: &mut Batch) -> Result<()> {
        self.passing(batch).map(|rows| batch.keep(&rows))
    }

    fn passing_among(&self, rows: Rows) -> Result<Vec<u32>> {
        if let (Op::And, [first, others @ ..]) = (&self.op, self.args.as_slice()) {
            let mut passed = first.passing_among(rows)?;
            for part in others {
                let picked = Some(passed.as_slice()).filter(|passed| passed.len() < rows.batch.len);
                passed = part.passing_among(Rows { picked, ..rows })?;
            }
            return Ok(passed);
        }
        let mut places = match self.as_range_of_words() {
            Some((least, greatest)) => {
                let cells = self.args[0].on(rows)?;
                let (words, nulls) = (&cells.words[..rows.len()], &cells.nulls[..rows.len()]);
                places_where(rows.len(), |place| (words[place] >= least) & (words[place] <= greatest) & !nulls[place])
            }
            None => {
                let truths = self.on(rows)?;
                places_where(truths.len(), |place| truths.words[place] != 0)
            }
        };
        if let Some(picked) = rows.picked {
            places.iter_mut().for_each(|place| *place = picked[*place as usize]);
        }
        Ok(places)
    }

    /// If it compares something with a constant, word for word: the least and the greatest word that pass.
    fn as_range_of_words(&self) -> Option<(i64, i64)> {
        let (Op::Compare(comparison), [tested, constant]) = (&self.op, self.args.as_slice()) else { return None };
        let is_by_words = tested.field.has_ordered_words() && tested.field.shares_words_with(&constant.field);
        let word = constant.as_constant()?.filter(|_| is_by_words)?;
        match comparison {
            Comparison::Equal => Some((word, word)),
            Comparison::Less => Some((i64::MIN, word.checked_sub(1)?)),
            Comparison::AtMost => Some((i64::MIN, word)),
            Comparison::Greater => Some((word.checked_add(1)?, i64::MAX)),
            Comparison::AtLeast => Some((word, i64::MAX)),
            Comparison::NotEqual => None,
        }
    }
}
