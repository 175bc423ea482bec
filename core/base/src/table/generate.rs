//! Seeded tables, for people who cannot export their data.
//!
//! A scenario stores a generator's parameters instead of its rows, so the rows that given parameters
//! and a seed produce are part of the scenario format.

use super::{ColumnBuilder, Table, Type};
use crate::hash::{Random, mix};
use crate::json::number;
use crate::prelude::*;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub enum Generator {
    Values(Values),
    Sequence(Sequence),
    Keys(Keys),
    Stream(Stream),
}

/// One value drawn for each row, as the columns `id` (a sparse LONG), `name` (text) and `bucket` (1 of 16).
///
/// Each segment has its own share of the values. A row draws from that share or, with a chance of
/// `overlap` percent, from all values.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Values {
    #[serde(deserialize_with = "number")]
    pub rows: i64,
    #[serde(deserialize_with = "number")]
    pub segments: i64,
    #[serde(deserialize_with = "number")]
    pub cardinality: i64,
    /// The power law's exponent in hundredths: 0 is uniform and 100 is Zipf's law.
    #[serde(default, deserialize_with = "number")]
    pub skew: i64,
    #[serde(default, deserialize_with = "number")]
    pub overlap: i64,
    /// The percentage of rows whose `id` and `name` are null.
    #[serde(default, deserialize_with = "number")]
    pub nulls: i64,
}

/// The LONG column `v` counting up from 0, so that no value repeats.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Sequence {
    #[serde(deserialize_with = "number")]
    pub rows: u32,
    #[serde(deserialize_with = "number")]
    pub per_segment: u32,
    /// Rows that the first segment holds on top of `per_segment`.
    #[serde(default, deserialize_with = "number")]
    pub head: u32,
}

/// One side of a join, as the LONG column `k`. Two tables that differ only in `build` make a pair.
///
/// Without skew the keys come in turn, so every probe row matches exactly `fan_out` build rows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Keys {
    /// The build side has `keys` × `fan_out` rows, and the probe side has `rows`.
    #[serde(default)]
    pub build: bool,
    #[serde(deserialize_with = "number")]
    pub rows: i64,
    #[serde(deserialize_with = "number")]
    pub keys: i64,
    #[serde(deserialize_with = "number")]
    pub fan_out: i64,
    /// As in [`Values`].
    #[serde(default, deserialize_with = "number")]
    pub skew: i64,
}

/// Events that arrive at an even rate, with the columns of FLINK-37213's queries: `rowtime`, the key `b` and the value `c`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Stream {
    #[serde(deserialize_with = "number")]
    pub rows: i64,
    #[serde(deserialize_with = "number")]
    pub keys: i64,
    #[serde(deserialize_with = "number")]
    pub rows_per_minute: i64,
    /// A rowtime is up to this many milliseconds before its row arrives.
    #[serde(default, deserialize_with = "number")]
    pub disorder: i64,
}

impl Generator {
    /// Makes the table. The parameters must be within their settings' ranges.
    pub fn generate(&self, seed: u64) -> Result<Table> {
        match self {
            Self::Values(values) => values.generate(Random::new(seed)),
            Self::Stream(stream) => stream.generate(Random::new(seed)),
            Self::Sequence(sequence) => sequence.generate(),
            Self::Keys(keys) => keys.generate(Random::new(seed.wrapping_add(keys.build.into()))),
        }
    }
}

impl Values {
    fn generate(&self, mut random: Random) -> Result<Table> {
        let (rows, segments, cardinality) = (self.rows as u64, self.segments as u64, self.cardinality as u64);
        let column = |name, ty| ColumnBuilder::new(name, ty, rows as usize);
        let (mut ids, mut names, mut buckets) =
            (column("id", Type::Long), column("name", Type::String), column("bucket", Type::Int));
        let mut codes: Vec<Option<u32>> = vec![None; cardinality as usize];
        let exponent = self.skew as f64 / 100.0;
        let ends = even_ends(rows, segments);
        for (segment, &end) in (0..segments).zip(&ends) {
            let first = segment * cardinality / segments;
            let share = ((segment + 1) * cardinality / segments - first).max(1);
            for _ in segment * rows / segments..end.into() {
                let (first, count) = if random.chance(self.overlap) { (0, cardinality) } else { (first, share) };
                let value = first + random.rank(count, exponent);
                let present = !random.chance(self.nulls);
                let code = &mut codes[value as usize];
                let code = present.then(|| *code.get_or_insert_with(|| names.code(&format!("user-{value:07}")) as u32));
                names.push(code.map(i64::from));
                ids.push(present.then_some(sparse(value)));
                buckets.push(Some(random.rank(16, 0.0) as i64));
            }
        }
        Table::new(vec![ids.finish(), names.finish(), buckets.finish()], ends)
    }
}

impl Sequence {
    fn generate(&self) -> Result<Table> {
        crate::limits::ROWS.check(self.rows.into(), "tables")?;
        if self.per_segment == 0 {
            return Err(Error::new(ErrorKind::Setting, "tables", "perSegment must be at least 1, not 0."));
        }
        let mut values = ColumnBuilder::new("v", Type::Long, self.rows as usize);
        (0..self.rows).for_each(|value| values.push(Some(value.into())));
        let first = self.head.saturating_add(self.per_segment);
        let ends = (first..self.rows).step_by(self.per_segment as usize).chain([self.rows]);
        Table::new(vec![values.finish()], ends.collect())
    }
}

impl Keys {
    fn generate(&self, mut random: Random) -> Result<Table> {
        let (rows, keys) = (if self.build { self.keys * self.fan_out } else { self.rows } as u64, self.keys as u64);
        crate::limits::ROWS.check(rows, "tables")?;
        let mut column = ColumnBuilder::new("k", Type::Long, rows as usize);
        for row in 0..rows {
            column.push(Some(
                if self.skew == 0 { row % keys } else { random.rank(keys, self.skew as f64 / 100.0) } as i64
            ));
        }
        Table::new(vec![column.finish()], even_ends(rows, rows.div_ceil(1_000).clamp(1, 64)))
    }
}

impl Stream {
    /// The first instant of 2025.
    const START: i64 = 1_735_689_600_000;

    fn generate(&self, mut random: Random) -> Result<Table> {
        let rows = self.rows as u64;
        let mut columns = [("rowtime", Type::Timestamp), ("b", Type::Long), ("c", Type::Long)]
            .map(|(name, ty)| ColumnBuilder::new(name, ty, rows as usize));
        for row in 0..self.rows {
            let [early, key, value] =
                [self.disorder + 1, self.keys, 1_000].map(|count| random.rank(count as u64, 0.0) as i64);
            let cells = [Self::START + row * 60_000 / self.rows_per_minute - early, key, value];
            columns.iter_mut().zip(cells).for_each(|(column, cell)| column.push(Some(cell)));
        }
        Table::new(columns.map(ColumnBuilder::finish).into(), even_ends(rows, rows.div_ceil(10_000).max(1)))
    }
}

fn even_ends(rows: u64, segments: u64) -> Vec<u32> {
    (1..=segments).map(|segment| (segment * rows / segments) as u32).collect()
}

/// Scatters values below 2^24 over 48 bits, and keeps them distinct.
fn sparse(value: u64) -> i64 {
    (mix(value) >> 40 << 24 | value) as i64
}
