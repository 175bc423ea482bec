//! The functions that choose one of their arguments.

use super::{Family, shorthand};
use crate::expr::Expr;
use crate::prelude::*;

pub(super) static FAMILY: Family = Family {
    title: "Choices",
    functions: &[],
    shorthands: &[
        shorthand("COALESCE", (1, usize::MAX), Expr::coalesce),
        shorthand("IFNULL NVL", (2, 2), Expr::coalesce),
        shorthand("IF IIF", (3, 3), |mut args| Expr::case(vec![(args.remove(0), args.remove(0))], args.remove(0))),
    ],
};
