//! Where a scenario's tables come from, and the cache that keeps them between runs.

use super::Scenario;
use super::json::{self, optional_number};
use crate::limits;
use crate::prelude::*;
use crate::table::{ColumnBuilder, Generator, Table, Type, Value};
use crate::text::counted;

/// The cache lets go of its least recently used tables when together they hold more than this.
const CACHE_BYTES: u64 = 256 << 20;
const CACHE_TABLES: usize = 64;

/// Exactly one of `columns` with `segments`, `sample`, `generate` and `file` is given.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct TableSource {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub columns: Option<Vec<ColumnSpec>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub segments: Option<Vec<Vec<Vec<Value>>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sample: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub generate: Option<Generator>,
    /// Cuts the table anew into segments of this size.
    #[serde(deserialize_with = "optional_number", skip_serializing_if = "Option::is_none")]
    pub rows_per_segment: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ColumnSpec {
    pub name: String,
    #[serde(rename = "type")]
    pub ty: Type,
}

/// A sample that the host must fetch and [`TableCache::supply`] before a scenario can run.
#[derive(Debug, PartialEq, Serialize)]
pub struct Need {
    pub table: String,
    pub sample: String,
}

/// Decoded samples and generated tables, the most recently used last.
#[derive(Default)]
pub struct TableCache {
    tables: Vec<(String, Rc<Table>)>,
    /// Samples in their binary form, which is small enough to keep.
    samples: Vec<(String, Vec<u8>)>,
    pub(crate) metadata: crate::stats::ParsedSegments,
}

impl TableCache {
    pub fn needs(&self, scenario: &Scenario) -> Vec<Need> {
        let need = |(table, source): (&String, &TableSource)| {
            let sample = source.sample.clone().filter(|sample| self.sample(sample).is_none())?;
            Some(Need { table: table.clone(), sample })
        };
        scenario.tables.iter().filter_map(need).collect()
    }

    pub fn supply(&mut self, sample: &str, bytes: Vec<u8>) {
        if self.sample(sample).is_none() {
            self.samples.push((sample.to_owned(), bytes));
        }
    }

    fn sample(&self, name: &str) -> Option<&[u8]> {
        self.samples.iter().find(|(sample, _)| sample == name).map(|(_, bytes)| bytes.as_slice())
    }

    /// Every table of the scenario, by name.
    pub(crate) fn load(&mut self, scenario: &Scenario) -> Result<Vec<(String, Rc<Table>)>> {
        let load = |(name, source): (&String, &TableSource)| match self.table(source, scenario.seed) {
            Ok(table) => Ok((name.clone(), table)),
            Err(error) => {
                let path = format!("tables.{name}{}", error.field.trim_start_matches("tables"));
                Err(Error::new(error.kind, &path, format!("{path}: {error}")))
            }
        };
        scenario.tables.iter().map(load).collect()
    }

    fn table(&mut self, source: &TableSource, seed: i64) -> Result<Rc<Table>> {
        if source.columns.is_some() {
            return self.make(source, seed).map(Rc::new);
        }
        let key = format!("{} {}", if source.generate.is_some() { seed } else { 0 }, json::print(source));
        let table = match self.tables.iter().position(|(cached, _)| *cached == key) {
            Some(index) => self.tables.remove(index).1,
            None => Rc::new(self.make(source, seed)?),
        };
        let held = |tables: &[(String, Rc<Table>)]| tables.iter().map(|(_, table)| table.bytes()).sum::<u64>();
        while self.tables.len() >= CACHE_TABLES
            || !self.tables.is_empty() && held(&self.tables) + table.bytes() > CACHE_BYTES
        {
            self.tables.remove(0);
        }
        self.tables.push((key, table.clone()));
        Ok(table)
    }

    fn make(&self, source: &TableSource, seed: i64) -> Result<Table> {
        let refuse = |message: String| Error::new(ErrorKind::Syntax, "tables", message);
        let table = match (&source.columns, &source.segments, &source.sample, &source.generate) {
            (Some(columns), Some(segments), None, None) => inline(columns, segments)?,
            (None, None, Some(sample), None) => {
                let missing =
                    || refuse(format!("The sample {sample} is not loaded. Samples ship with the playground."));
                Table::decode(self.sample(sample).ok_or_else(missing)?)?
            }
            (None, None, None, Some(generator)) => generator.generate(seed as u64)?,
            _ => return Err(refuse("A table needs exactly one of: columns with segments, sample, generate.".into())),
        };
        match source.rows_per_segment {
            Some(0) => Err(refuse("rowsPerSegment must be at least 1, not 0.".into())),
            Some(size) => table.resegmented(size),
            None => Ok(table),
        }
    }
}

fn inline(columns: &[ColumnSpec], segments: &[Vec<Vec<Value>>]) -> Result<Table> {
    limits::COLUMNS.check(columns.len() as u64, "tables.columns")?;
    let repeated = columns
        .iter()
        .enumerate()
        .find(|(index, column)| columns[..*index].iter().any(|other| other.name == column.name));
    if let Some((_, column)) = repeated {
        return Err(Error::new(ErrorKind::Name, "tables.columns", format!("Two columns are named {}.", column.name)));
    }
    if columns.is_empty() {
        return Err(Error::new(ErrorKind::Data, "tables.columns", "A table needs at least one column."));
    }
    let rows = segments.iter().map(Vec::len).sum();
    let mut builders: Vec<_> = columns.iter().map(|column| ColumnBuilder::new(&column.name, column.ty, rows)).collect();
    let mut ends = Vec::new();
    for (segment, rows) in segments.iter().enumerate() {
        for (index, row) in rows.iter().enumerate() {
            append(&mut builders, row)
                .map_err(|error| error.in_field(&format!("tables.segments[{segment}][{index}]")))?;
        }
        ends.push(ends.last().unwrap_or(&0) + rows.len() as u32);
    }
    Table::new(builders.into_iter().map(ColumnBuilder::finish).collect(), ends)
}

fn append(builders: &mut [ColumnBuilder], row: &[Value]) -> Result<()> {
    if row.len() != builders.len() {
        let (cells, columns) = (counted(row.len() as u64, "cell"), counted(builders.len() as u64, "column"));
        return Err(Error::new(
            ErrorKind::Data,
            "tables",
            format!("The row has {cells}, and the table has {columns}."),
        ));
    }
    for (builder, cell) in builders.iter_mut().zip(row) {
        match cell {
            Value::Null => builder.push(None),
            Value::Text(text) => builder.push_text(text)?,
            other => builder.push_text(&other.to_string())?,
        }
    }
    Ok(())
}
