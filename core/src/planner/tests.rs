//! What each pass makes of some queries, as text in `tests/golden/plans.txt`. `BLESS=1` rewrites that file.

extern crate std;

use super::relation::{Condition, Relation, Step};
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

fn tested(conditions: &[Condition]) -> String {
    let text = |condition: &Condition| {
        if condition.text.is_empty() { " [derived]".into() } else { format!(" [{}]", condition.text) }
    };
    joined(conditions.iter().map(text), "")
}

fn title(planner: &Planner, step: &Step) -> String {
    match step {
        Step::Scan(source) => format!("scan {}{}", source.title, tested(&source.conditions)),
        Step::Filter(conditions) => format!("filter{}", tested(conditions)),
        Step::Project { computed, .. } => {
            format!("compute {}", planner.names(&Vec::from_iter(computed.iter().map(|(slot, _)| *slot))))
        }
        Step::Join(join) => format!("{}{}", join.kind.title().to_lowercase(), tested(&join.conditions)),
        Step::Product { .. } => "product".into(),
        Step::Union(_) => "union".into(),
        Step::Group { keys, .. } => format!("group by ({})", planner.names(keys)),
        Step::Recall { place, .. } => format!("read stored {}", planner.stored[*place].name),
        _ => unimplemented!("no query here has this step"),
    }
}

fn outline(planner: &Planner, relation: &Relation, depth: usize) -> String {
    let inputs = relation.inputs.iter().map(|input| outline(planner, input, depth + 1));
    format!("{}{}\n{}", "  ".repeat(depth), title(planner, &relation.step), joined(inputs, ""))
}

#[test]
fn each_pass_makes_the_recorded_plan() {
    let tables = TableCache::default().load(&Scenario::from_json(TABLES).unwrap()).unwrap();
    let statistics = Statistics::default();
    let mut text = String::from("# Each query as it is bound, and after each pass that changes it.\n");
    for sql in QUERIES {
        let mut planner = Planner::new(&tables, &statistics);
        let bound = planner.bind(&cutoff_sql::parse(sql).unwrap().query.numbered()).unwrap();
        let mut last = outline(&planner, &bound.relation, 1);
        text += &format!("\n{sql}\nbound:\n{last}");
        planner.optimise(bound.relation, &mut |planner, pass, relation| {
            let now = outline(planner, relation, 1);
            if now != last {
                text += &format!("after {pass}:\n{now}");
            }
            last = now;
        });
    }
    if std::env::var_os("BLESS").is_some() {
        std::fs::write(FILE, &text).unwrap();
    }
    assert!(
        std::fs::read_to_string(FILE).unwrap() == text,
        "{FILE} is out of date. Run with BLESS=1 and read the diff."
    );
}
