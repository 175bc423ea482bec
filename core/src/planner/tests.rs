//! What each pass makes of some queries, as text in `tests/golden/plans.txt`. `BLESS=1` rewrites that file.

extern crate std;

use super::*;
use crate::scenario::{Scenario, TableCache};
use crate::text::joined;

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/golden/plans.txt");

/// Each has a column `v`.
const TABLES: &str = r#"{"version": 1, "sql": "", "tables": {
    "big": {"generate": {"sequence": {"rows": 1000, "perSegment": 100, "head": 0}}},
    "mid": {"generate": {"sequence": {"rows": 100, "perSegment": 100, "head": 0}}},
    "small": {"generate": {"sequence": {"rows": 10, "perSegment": 100, "head": 0}}}
}}"#;

const QUERIES: &[&str] = &[
    "SELECT v FROM (SELECT v FROM big UNION ALL SELECT v FROM mid) WHERE v < 5",
    "SELECT * FROM big LEFT JOIN mid ON big.v = mid.v AND mid.v > 1 WHERE big.v < 9 AND mid.v IS NULL",
    "SELECT 1 FROM small, big, mid WHERE small.v = big.v AND mid.v = big.v AND mid.v < 50",
    "SELECT 1 FROM big, mid WHERE big.v = mid.v AND mid.v IN (SELECT v FROM small)",
    "SELECT 1 FROM big, mid WHERE (big.v = 1 AND mid.v = 2) OR (big.v = 3 AND mid.v = 4)",
    "SELECT v FROM mid WHERE v > (SELECT COUNT(*) FROM big WHERE big.v = mid.v)",
    "SELECT v FROM big WHERE v >= ALL (SELECT v FROM mid)",
    "SELECT * FROM (SELECT v, COUNT(*) FROM big GROUP BY ROLLUP (v)) WHERE v = 1",
    "WITH w AS (SELECT v % 7 AS k FROM big GROUP BY 1) SELECT * FROM w a, w b WHERE a.k = b.k",
];

#[test]
fn each_pass_makes_the_recorded_plan() {
    let tables = TableCache::default().load(&Scenario::from_json(TABLES).unwrap()).unwrap();
    let statistics = Statistics::default();
    let mut text = String::from("# Each query as it is bound, and after each pass that changes it.\n");
    for sql in QUERIES {
        let mut planner = Planner::new(&tables, &statistics);
        let bound = planner.bind(&cutoff_sql::parse(sql).unwrap().query.numbered()).unwrap();
        let mut passes = Vec::new();
        planner.optimise(bound.relation, Some(&mut passes));
        passes.dedup_by(|later, earlier| later.lines == earlier.lines);
        text += &format!("\n{sql}\n");
        for PassOutline { name, lines, .. } in passes {
            let lines = lines.iter().map(|(depth, line)| format!("{}{line}\n", "  ".repeat(*depth as usize + 1)));
            text += &format!("{name}:\n{}", joined(lines, ""));
        }
    }
    if std::env::var_os("BLESS").is_some() {
        std::fs::write(FILE, &text).unwrap();
    }
    assert!(
        std::fs::read_to_string(FILE).unwrap() == text,
        "{FILE} is out of date. Run with BLESS=1 and read the diff."
    );
}
