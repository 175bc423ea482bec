//! Names a part of the SQL without knowing its text, so that a page can mark it however it is laid out.

use crate::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    /// Which SELECT of the text, from 0.
    pub select: u32,
    pub clause: Clause,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Clause {
    /// All of the SELECT.
    Whole,
    Select,
    /// An entry of FROM, from 0.
    Table(u32),
    /// That entry with its JOIN and its condition.
    Join(u32),
    /// One of the so many parts that AND joins.
    Where {
        part: u32,
        of: u32,
    },
    GroupBy,
    Having,
    OrderBy,
    /// With OFFSET.
    Limit,
}
