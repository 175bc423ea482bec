//! A table that is known only by its counts, and so has no rows in memory.
//!
//! Its segments are equal. Each holds `per_segment` different values, drawn evenly and independently from `cardinality`.

use super::{ColumnBuilder, Table, Type};
use crate::json::{number, optional_number};
use crate::prelude::*;
use crate::text::grouped;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Described {
    #[serde(deserialize_with = "number")]
    pub rows: i64,
    #[serde(deserialize_with = "number")]
    pub segments: i64,
    /// The different values in the whole table, and in one segment.
    #[serde(deserialize_with = "number")]
    pub cardinality: i64,
    #[serde(deserialize_with = "number")]
    pub per_segment: i64,
    /// With it the values are text of this length, and without it they are LONGs.
    #[serde(default, deserialize_with = "optional_number", skip_serializing_if = "Option::is_none")]
    pub value_bytes: Option<i64>,
}

impl Described {
    /// The name of its only column.
    pub const COLUMN: &str = "v";

    /// Each count has been checked to be in its own range.
    pub(crate) fn table(self) -> Result<Table> {
        let refuse = |than: &str, most: i64| {
            let [own, most] = [self.per_segment, most].map(|count| grouped(count as u64));
            let message =
                format!("A segment cannot have more values than {than}, {most}, but perSegment gives it {own}.");
            Err(Error::new(ErrorKind::Setting, "tables.described.perSegment", message))
        };
        if self.per_segment > self.cardinality {
            return refuse("the table's cardinality", self.cardinality);
        }
        if self.per_segment > self.rows / self.segments {
            return refuse("its rows", self.rows / self.segments);
        }
        let ty = if self.value_bytes.is_some() { Type::String } else { Type::Long };
        let column = ColumnBuilder::new(Self::COLUMN, ty, 0).finish();
        Ok(Table { described: Some(self), ..Table::new(vec![column], vec![0; self.segments as usize])? })
    }

    /// The first segments take the rows that do not divide evenly.
    pub(super) fn rows_of(&self, segment: usize) -> u64 {
        (self.rows / self.segments + i64::from((segment as i64) < self.rows % self.segments)) as u64
    }
}
