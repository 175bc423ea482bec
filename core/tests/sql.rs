//! Runs the SQL in `sql/*.slt`. The rows there are DuckDB's, which `wasm-tests/specs/slt.spec.js` checks.

mod support;

use cutoff_core::{Error, Report};
use serde_json::{Map, Value, json};
use sqllogictest::{DB, DBOutput, DefaultColumnType, Runner};

/// Cutoff has no CREATE TABLE, so this keeps the tables between queries.
#[derive(Default)]
struct Cutoff {
    tables: Map<String, Value>,
}

impl Cutoff {
    fn query(&self, sql: &str) -> Result<Report, Error> {
        support::try_run(json!({"tables": self.tables, "sql": sql}))
    }

    /// It has two rows in each segment.
    fn create(&mut self, name: &str, sql: &str) -> Result<(), Error> {
        let described = self.query(&format!("DESCRIBE {sql}"))?.rows;
        let columns = Vec::from_iter(described.iter().map(|column| json!({"name": column[0], "type": column[1]})));
        let rows = self.query(sql)?.rows;
        self.tables.insert(name.into(), json!({"columns": columns, "segments": Vec::from_iter(rows.chunks(2))}));
        Ok(())
    }
}

impl DB for Cutoff {
    type Error = Error;
    type ColumnType = DefaultColumnType;

    fn run(&mut self, sql: &str) -> Result<DBOutput<DefaultColumnType>, Error> {
        if let Some((name, query)) = sql.strip_prefix("CREATE TABLE ").and_then(|rest| rest.split_once(" AS ")) {
            return self.create(name, query).map(|()| DBOutput::StatementComplete(0));
        }
        let spelt = |cell: &cutoff_core::Value| {
            Some(cell.to_string()).filter(|text| !text.is_empty()).unwrap_or("(empty)".into())
        };
        let rows = self.query(sql)?.rows.iter().map(|row| row.iter().map(spelt).collect()).collect();
        Ok(DBOutput::Rows { types: Vec::new(), rows })
    }
}

#[test]
fn each_file_gives_its_rows() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/sql")).unwrap();
    let mut faults = Vec::new();
    for path in files.map(|file| file.unwrap().path()).filter(|path| path.extension().is_some_and(|end| end == "slt")) {
        let mut runner = Runner::new(|| async { Ok(Cutoff::default()) });
        for record in sqllogictest::parse_file(path).unwrap() {
            faults.extend(runner.run(record).err().map(|fault| fault.to_string()));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
