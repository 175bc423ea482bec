//! Where a scenario's tables come from, and the cache that keeps them between runs.

use super::{Columns, FileRequest, Paths, Reading, Scenario};
use crate::decisions::distinct::table_of_sketches;
use crate::json::{self, is_default, optional_number};
use crate::limits;
use crate::prelude::*;
use crate::table::{ColumnBuilder, Described, Generator, Table, Value};
use crate::text::counted;
use cutoff_base::file::ColumnSpec;

/// The cache lets go of its least recently used tables when together they hold more than this.
const CACHE_BYTES: u64 = 256 << 20;
const CACHE_TABLES: usize = 64;

/// Exactly one of `columns` with `segments`, `sample`, `generate`, `file`, `described` and `sketches` is given.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct TableSource {
    /// The columns of an inline table.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub columns: Option<Vec<ColumnSpec>>,
    /// Its rows, by segment.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", tsify(type = "unknown"))]
    pub segments: Option<Vec<Vec<Vec<Value>>>>,
    /// The name of a table that ships with the playground.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sample: Option<String>,
    /// The parameters of a generator.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", tsify(type = "unknown"))]
    pub generate: Option<Generator>,
    /// The files that hold it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<Paths>,
    /// Its counts, in place of rows.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", tsify(type = "unknown"))]
    pub described: Option<Described>,
    /// A sketch of each of its segments, in place of rows.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", tsify(type = "unknown"))]
    pub sketches: Option<SketchSource>,
    /// How its files are to be read.
    #[serde(skip_serializing_if = "is_default")]
    pub read: Reading,
    /// A hash of the files' contents. Other contents are refused.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<String>,
    /// Cuts the table anew into segments of this size.
    #[serde(deserialize_with = "optional_number", skip_serializing_if = "Option::is_none")]
    pub rows_per_segment: Option<u32>,
}

/// Where Pinot's reply with a theta sketch of each segment is. One of `file` and `sample` is given.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct SketchSource {
    /// The reply, as JSON or CSV.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<Paths>,
    /// The name of one that ships with the playground.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sample: Option<String>,
    /// With it the values are text of this length, and without it they are LONGs.
    #[serde(deserialize_with = "optional_number", skip_serializing_if = "Option::is_none")]
    pub value_bytes: Option<i64>,
    /// Whether the column has a dictionary and the query no filter. Pinot then scans no docs.
    #[serde(skip_serializing_if = "is_default")]
    pub from_dictionary: bool,
}

impl TableSource {
    /// The files that it reads, whether they hold rows or sketches.
    pub fn files(&self) -> Option<&Paths> {
        self.file.as_ref().or(self.sketches.as_ref().and_then(|sketches| sketches.file.as_ref()))
    }

    /// The same for a sample.
    pub fn sample_name(&self) -> Option<&String> {
        self.sample.as_ref().or(self.sketches.as_ref().and_then(|sketches| sketches.sample.as_ref()))
    }

    /// Whether it has counts or sketches in place of rows.
    pub fn is_modelled(&self) -> bool {
        self.described.is_some() || self.sketches.is_some()
    }

    /// Whether Pinot would read such a table's dictionaries, and scan none of its docs.
    pub fn reads_dictionaries(&self) -> bool {
        self.described.is_some_and(|own| own.from_dictionary)
            || self.sketches.as_ref().is_some_and(|own| own.from_dictionary)
    }

    /// Its file or its sample as a plain table. That of sketches has a row for each segment.
    pub fn as_rows(&self) -> Self {
        Self { file: self.files().cloned(), sample: self.sample_name().cloned(), sketches: None, ..self.clone() }
    }

    /// The inverse of [`Self::as_rows`]. What the sketches cannot say is taken from `like`.
    pub fn as_sketches(&self, like: &SketchSource) -> Self {
        let sketches = SketchSource { file: self.file.clone(), sample: self.sample.clone(), ..like.clone() };
        Self {
            sketches: Some(sketches),
            read: self.read.clone(),
            fingerprint: self.fingerprint.clone(),
            ..Self::default()
        }
    }

    /// What the importer must read for it, if it has files.
    pub fn file_request(&self) -> Option<FileRequest> {
        let paths = self.files()?.list().to_vec();
        Some(FileRequest { paths, read: self.read.clone(), fingerprint: self.fingerprint.clone() })
    }

    /// An inline table as a link carries it: its columns, and a fingerprint in place of its rows.
    pub fn withheld(&self) -> Self {
        Self { segments: None, fingerprint: Some(json::fingerprint(self)), ..self.clone() }
    }

    /// Whether a link has left its rows out.
    pub fn is_withheld(&self) -> bool {
        self.columns.is_some() && self.segments.is_none() && self.fingerprint.is_some()
    }

    /// The rows that are written in the source, or that it generates.
    fn make(&self, seed: i64) -> Result<Table> {
        match (&self.columns, &self.segments, &self.sample, &self.file, &self.generate) {
            (Some(columns), Some(segments), None, None, None) => inline(columns, segments),
            (None, None, None, None, Some(generator)) => generator.generate(seed as u64),
            _ => {
                let message =
                    "A table needs exactly one of: columns with segments, sample, file, generate, described, sketches.";
                Err(Error::new(ErrorKind::Syntax, "tables", message))
            }
        }
    }

    /// What the host supplies this table under: a sample's name, or the JSON of a request for files.
    fn key(&self) -> Option<String> {
        self.file_request().map(|request| json::print(&request)).or_else(|| self.sample_name().cloned())
    }
}

/// A table that the host must fetch or import, and [`TableCache::supply`], before a scenario can run.
#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Need {
    /// Its name in the scenario.
    pub table: String,
    /// What it is to be supplied under.
    pub key: String,
    /// Whether it is made of files, and is not a sample.
    pub is_file: bool,
}

/// A column that a supplied sample lacks. The host must fetch it, and give it to [`TableCache::supply_column`].
#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct ColumnNeed {
    /// Its table's name in the scenario.
    pub table: String,
    /// What the sample was supplied under.
    pub key: String,
    /// Its own name.
    pub column: String,
}

/// Decoded and generated tables, the most recently used last.
#[derive(Default)]
pub struct TableCache {
    tables: Vec<(String, Rc<Table>)>,
    /// Samples and files, by key.
    supplied: Vec<(String, Table)>,
    pub(crate) metadata: crate::decisions::statistics::ParsedSegments,
}

impl TableCache {
    /// The tables that the caller must supply before a scenario can run.
    pub fn needs(&self, scenario: &Scenario) -> Vec<Need> {
        let need = |(table, source): (&String, &TableSource)| {
            let key = source.key().filter(|key| self.supplied(key).is_none())?;
            Some(Need { table: table.clone(), key, is_file: source.files().is_some() })
        };
        scenario.tables.iter().filter_map(need).collect()
    }

    /// Gives it a table that it needed.
    pub fn supply(&mut self, key: &str, table: Table) {
        if self.supplied(key).is_none() {
            self.supplied.push((key.to_owned(), table));
        }
    }

    /// Those of the `wanted` columns that the scenario's supplied tables lack.
    pub fn needed_columns(&self, scenario: &Scenario, wanted: &Columns) -> Vec<ColumnNeed> {
        let mut needs = Vec::new();
        for (table, source) in &scenario.tables {
            let Some(key) = source.key() else { continue };
            for column in self.supplied(&key).into_iter().flat_map(Table::absent_columns) {
                // A query names the columns only of a sample that it reads as it is.
                if source.sample.is_none() || wanted.include(column) {
                    needs.push(ColumnNeed { table: table.clone(), key: key.clone(), column: column.into() });
                }
            }
        }
        needs
    }

    /// Gives it a column that it needed, as a table of that column alone.
    pub fn supply_column(&mut self, key: &str, column: &Table) -> Result<()> {
        self.tables.retain(|(_, table)| table.absent_columns().next().is_none());
        self.supplied.iter_mut().filter(|(other, _)| other == key).try_for_each(|(_, table)| table.fill_from(column))
    }

    /// If much has been supplied, lets go of what none of these scenarios reads.
    pub fn keep_for<'a>(&mut self, scenarios: impl Iterator<Item = &'a Scenario>) {
        if self.supplied.iter().map(|(_, table)| table.bytes()).sum::<u64>() > CACHE_BYTES {
            let keys =
                Vec::from_iter(scenarios.flat_map(|scenario| scenario.tables.values()).filter_map(TableSource::key));
            self.supplied.retain(|(key, _)| keys.contains(key));
        }
    }

    fn supplied(&self, key: &str) -> Option<&Table> {
        self.supplied.iter().find(|(other, _)| other == key).map(|(_, table)| table)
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
        let loaded = scenario.tables.iter().map(load).collect();
        // The scenario's own tables are the latest. They stay however large they are, or each run would make their zone maps again.
        let is_full = |tables: &[(String, Rc<Table>)]| {
            tables.len() > CACHE_TABLES || tables.iter().map(|(_, table)| table.bytes()).sum::<u64>() > CACHE_BYTES
        };
        while self.tables.len() > scenario.tables.len() && is_full(&self.tables) {
            self.tables.remove(0);
        }
        loaded
    }

    fn table(&mut self, source: &TableSource, seed: i64) -> Result<Rc<Table>> {
        if source.columns.is_some() {
            return self.fresh(source, seed).map(Rc::new);
        }
        let key = format!("{} {}", if source.generate.is_some() { seed } else { 0 }, json::print(source));
        let table = match self.tables.iter().position(|(cached, _)| *cached == key) {
            Some(index) => self.tables.remove(index).1,
            None => Rc::new(self.fresh(source, seed)?),
        };
        self.tables.push((key, table.clone()));
        Ok(table)
    }

    fn fresh(&self, source: &TableSource, seed: i64) -> Result<Table> {
        let refuse = |message: String| Error::new(ErrorKind::Syntax, "tables", message);
        if let Some(described) = source.described {
            let is_alone = *source == TableSource { described: Some(described), ..TableSource::default() };
            return if is_alone {
                described.table()
            } else {
                Err(refuse("A described table has no other field.".into()))
            };
        }
        if let Some(sketches) = &source.sketches {
            if *source != source.as_rows().as_sketches(sketches) || sketches.file.is_some() == sketches.sample.is_some()
            {
                return Err(refuse("A table of sketches has their file, and no other source.".into()));
            }
            let reply = self.fresh(&source.as_rows(), seed)?;
            return table_of_sketches(&reply, sketches.value_bytes, sketches.from_dictionary);
        }
        if source.is_withheld() {
            return Err(refuse(
                "The link does not carry this table's rows. Open the scenario file that has them.".into(),
            ));
        }
        if source.file.is_none() && (source.fingerprint.is_some() || !is_default(&source.read)) {
            return Err(refuse("read and fingerprint belong to a table that has a file.".into()));
        }
        let table = match (&source.columns, &source.segments, &source.sample, &source.file, &source.generate) {
            (None, None, Some(_), None, None) | (None, None, None, Some(_), None) => {
                let missing =
                    "Samples and files are read by the playground and the command line. Here, give the rows inline.";
                source.key().and_then(|key| self.supplied(&key)).ok_or_else(|| refuse(missing.into()))?.clone()
            }
            _ => source.make(seed)?,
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
