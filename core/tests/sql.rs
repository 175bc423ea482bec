//! Runs the SQL in `sql/*.slt`. The rows there are DuckDB's, which `wasm-tests/specs/slt.spec.js` checks.

mod support;

use cutoff_core::operators::followed::FOLLOWED;
use cutoff_core::run::{Kind, Run, RunOptions, Viewing};
use cutoff_core::scenario::{TableCache, settings};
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
        let scenario = json!({"tables": self.tables, "sql": sql});
        let report = support::try_run(scenario.clone())?;
        assert_followed_rows_are_real(&scenario, &report);
        assert_no_pass_changes_the_rows(&scenario, &report);
        Ok(report)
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

/// Following single rows changes no result, and where all of a node's rows are followed, it makes as many as are drawn.
fn assert_followed_rows_are_real(scenario: &Value, report: &Report) {
    let viewing = Viewing { whole_plan: true, ..Viewing::PLAIN };
    let options = RunOptions { trace: true, rows: 0..u64::MAX, viewing, ..RunOptions::COUNTERS };
    let parsed = support::scenario(scenario.clone()).parsed().unwrap();
    let mut run = Run::new(&parsed, &mut TableCache::default(), options).unwrap().complete().unwrap();
    assert_eq!(Report::of_run(&run), *report, "{}", scenario["sql"]);
    let events = run.trace_update().events;
    let returned = &run.summary().returned;
    for (id, node) in run.outline().nodes.iter().enumerate().filter(|_| !run.summary().has_stopped_early) {
        let is_small =
            node.inputs.iter().map(|&input| returned[input]).sum::<u64>().max(returned[id]) <= FOLLOWED as u64;
        if is_small
            && ["filter", "project", "join", "union", "group", "partition", "limit"].contains(&node.kind.as_str())
        {
            let own = events.iter().filter(|event| event.node == id);
            let made = own.map(|event| if let Kind::Row(step) = &event.kind { step.made.len() as u64 } else { 0 });
            assert_eq!(made.sum::<u64>(), returned[id], "{} in {}", node.title, scenario["sql"]);
        }
    }
}

fn assert_no_pass_changes_the_rows(scenario: &Value, report: &Report) {
    let sorted = |report: &Report| {
        let mut rows = Vec::from_iter(report.rows.iter().map(|row| format!("{row:?}")));
        rows.sort();
        rows
    };
    for pass in settings::PASSES {
        let mut without = scenario.clone();
        without["options"] = json!({pass.name: false});
        assert_eq!(sorted(&support::run(without)), sorted(report), "{} without {}", scenario["sql"], pass.name);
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
