//! COUNT and its kin. Over no rows COUNT is 0, and not null.

use super::{Aggregate, Function, Row, Signature, Slide};
use crate::prelude::*;
use crate::table::{Field, Type};

struct Count;

impl Function for Count {
    type State = i64;
    const SLIDE: Slide<Self> = Slide::<Self>::Remove(|_, count, _| *count -= 1);
    const ADD_SUBTOTAL: Option<fn(&mut i64, i64, u32)> = Some(|count, _, rows| *count += i64::from(rows));

    #[inline]
    fn add(&self, count: &mut i64, _: i64, _: Row) {
        *count += 1;
    }

    #[inline]
    fn add_blank_rows(&self, count: &mut i64, rows: u64) {
        *count = count.saturating_add_unsigned(rows);
    }

    fn peek(count: &i64) -> i64 {
        *count
    }

    fn value(&self, count: &mut i64) -> Result<Option<i64>> {
        Ok(Some(*count))
    }
}

pub fn count(call: &Signature) -> Result<Aggregate> {
    Ok(Aggregate::new(call, Count, call.arguments.clone(), Field::new("", Type::Long, false)))
}

pub fn distinct_count(call: &Signature) -> Result<Aggregate> {
    count(&Signature { is_distinct: true, ..call.clone() })
}

/// As in DuckDB it is a sum of truths, and so it is null where none is known.
pub fn count_if(call: &Signature) -> Result<Aggregate> {
    super::sum::sum(&Signature { arguments: vec![call.arguments[0].clone().condition()?], ..call.clone() })
}
