//! COUNT and its kin. Over no rows they are 0, and not null.

use super::{Aggregate, Function, Row, Signature, Slide};
use crate::expr::Expr;
use crate::prelude::*;
use crate::table::{Field, Type};

struct Count;

impl Function for Count {
    type State = i64;
    const SLIDE: Slide<Self> = Slide::<Self>::Remove(|_, count, _| *count -= 1);

    #[inline]
    fn add(&self, count: &mut i64, _: i64, _: Row) {
        *count += 1;
    }

    #[inline]
    fn add_blank_rows(&self, count: &mut i64, rows: u64) {
        *count = count.saturating_add_unsigned(rows);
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

pub fn count_if(call: &Signature) -> Result<Aggregate> {
    let one_if_true = Expr::case(vec![(call.arguments[0].clone(), Expr::integer(1))], Expr::null())?;
    count(&Signature { arguments: vec![one_if_true], ..call.clone() })
}
