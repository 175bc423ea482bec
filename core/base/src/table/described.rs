//! A table that is known only by its counts, and so has no rows in memory.
//!
//! Its segments are equal. Each holds `per_segment` of the table's `cardinality` values. The counts do not say which,
//! so there are three models of that: see [`Overlap`].

use core::fmt::Debug;

use super::{ColumnBuilder, Table, Type};
use crate::json::{is_default, optional_number, rounded};
use crate::prelude::*;
use crate::text::grouped;

/// The counts come from sketches and means, so the cardinality may be this share outside what the segments allow.
const ESTIMATE_ERROR: f64 = 0.05;

/// Every `stride`th segment from the `first`, which is how one server gets them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Strided {
    pub first: usize,
    pub stride: usize,
    pub count: usize,
}

/// A count of different values, as a sketch gives it. The bounds are two standard deviations away.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Measured {
    pub lower: f64,
    pub estimate: f64,
    pub upper: f64,
}

/// The real segments of a table that came as a sketch of each. Their unions take the place of the models below.
pub trait Unions: Debug {
    fn segments(&self) -> usize;
    fn docs_of(&self, segment: usize) -> u64;
    fn values_in(&self, segments: Strided) -> Measured;
    fn bytes(&self) -> u64;
}

/// How many values the segments have in common. There are S segments of P values, and C values in all.
///
/// With [`Unions`], these stand for the estimate, its upper bound and its lower bound.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Overlap {
    /// Each draws its values evenly and independently, so k of them hold C × (1 − (1 − P/C)^k).
    #[default]
    Even,
    /// They share nothing until the values run out, so k of them hold min(C, kP).
    Least,
    /// They share all they can, and each brings as many new values as the next: P + (C − P)(k − 1)/(S − 1).
    Most,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Described {
    #[serde(deserialize_with = "rounded")]
    #[cfg_attr(feature = "schema", schemars(with = "f64"))]
    pub rows: i64,
    #[serde(deserialize_with = "rounded")]
    #[cfg_attr(feature = "schema", schemars(with = "f64"))]
    pub segments: i64,
    /// The different values in the whole table, and in one segment.
    #[serde(deserialize_with = "rounded")]
    #[cfg_attr(feature = "schema", schemars(with = "f64"))]
    pub cardinality: i64,
    #[serde(deserialize_with = "rounded")]
    #[cfg_attr(feature = "schema", schemars(with = "f64"))]
    pub per_segment: i64,
    /// With it the values are text of this length, and without it they are LONGs.
    #[serde(default, deserialize_with = "optional_number", skip_serializing_if = "Option::is_none")]
    pub value_bytes: Option<i64>,
    /// Whether the column has a dictionary and the query no filter. Pinot then reads the dictionaries and scans no docs.
    #[serde(default, skip_serializing_if = "is_default")]
    pub from_dictionary: bool,
    #[serde(skip)]
    pub overlap: Overlap,
}

impl Described {
    /// The name of its only column.
    pub const COLUMN: &str = "v";

    /// The nearest cardinality that the segments allow: from what one holds to what all hold between them.
    pub fn possible_cardinality(&self) -> i64 {
        self.cardinality.clamp(self.per_segment, self.per_segment.saturating_mul(self.segments))
    }

    fn check(&self) -> Result<()> {
        let text = |count: i64| grouped(count as u64);
        let refuse = |field: &str, message| Err(Error::new(ErrorKind::Setting, field, message));
        let too_many = |than: &str, most: i64| {
            let (own, most) = (text(self.per_segment), text(most));
            let message = format!("A segment cannot have more values than {than}, {most}, but it is given {own}.");
            refuse("tables.described.perSegment", message)
        };
        let possible = self.possible_cardinality();
        let is_far = self.cardinality.abs_diff(possible) as f64 > ESTIMATE_ERROR * possible as f64;
        if is_far && self.cardinality < possible {
            return too_many("the table's cardinality", self.cardinality);
        }
        if self.per_segment as u64 > self.rows_of(0) {
            return too_many("its rows", self.rows_of(0) as i64);
        }
        if is_far {
            let message = format!(
                "With {} values in each, the segments hold at most {} between them, but the table's cardinality is {}.",
                text(self.per_segment),
                text(possible),
                text(self.cardinality)
            );
            return refuse("tables.described.cardinality", message);
        }
        Ok(())
    }

    /// Each count has been checked to be in its own range.
    pub fn table(mut self) -> Result<Table> {
        self.check()?;
        self.cardinality = self.possible_cardinality();
        self.table_with(None)
    }

    /// The counts of a table with `unions` were measured, and so need no check.
    pub fn table_with(self, unions: Option<Rc<dyn Unions>>) -> Result<Table> {
        let ty = if self.value_bytes.is_some() { Type::String } else { Type::Long };
        let column = ColumnBuilder::new(Self::COLUMN, ty, 0).finish();
        Ok(Table { described: Some(self), unions, ..Table::new(vec![column], vec![0; self.segments as usize])? })
    }

    /// The first segments take the rows that do not divide evenly.
    pub(super) fn rows_of(&self, segment: usize) -> u64 {
        (self.rows / self.segments + i64::from((segment as i64) < self.rows % self.segments)) as u64
    }
}
