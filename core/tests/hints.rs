//! What a person is told when a query is refused, and the manual's list of what is not.

mod support;

use cutoff_core::Function;
use cutoff_core::text::{joined, suggestion};
use serde_json::json;

fn refusal(sql: &str) -> String {
    let t = support::table("id LONG, at TIMESTAMP, name STRING", [[(1, 0, "a")]]);
    support::try_run(json!({"tables": {"t": t}, "sql": sql})).err().unwrap_or_else(|| panic!("{sql} ran")).message
}

#[test]
fn a_slip_gets_the_name_that_was_meant_and_another_word_gets_none() {
    let known = ["flights", "dest", "dep_delay", "MIN", "MAX", "HOUR", "STRFTIME", "DATE_PART"];
    let hint = |name| suggestion(name, known.into_iter());
    for (typed, meant) in [("flihgts", "flights"), ("flight", "flights"), ("dset", "dest"), ("depdelay", "dep_delay")] {
        assert_eq!(hint(typed), format!(" Did you mean {meant}?"));
    }
    for other in ["MEDIAN", "CORR", "arr_delay", "DATE_ADD", "x"] {
        assert_eq!(hint(other), "", "{other}");
    }
    assert!(refusal("SELECT MAD(id) FROM t").ends_with("is not supported."));
    assert!(refusal("SELECT SMU(id) FROM t").ends_with("Did you mean SUM?"));
    assert!(refusal("SELECT MEDAIN(id) FROM t").ends_with("Did you mean MEDIAN?"));
}

#[test]
fn what_is_refused_is_named_with_the_nearest_way_to_write_it() {
    for (sql, name, way) in [
        ("SELECT 1 FROM TABLE(TUMBLE(TABLE t, DESCRIPTOR(at), INTERVAL '1' HOUR))", "TUMBLE", "TIME_BUCKET"),
        ("SELECT COUNT(*) FROM t GROUP BY TUMBLE(at, INTERVAL '1' HOUR)", "TUMBLE", "TIME_BUCKET"),
        ("SELECT 1 FROM HOP(TABLE t, DESCRIPTOR(at), INTERVAL '1' HOUR, INTERVAL '2' HOUR)", "HOP", "RANGE"),
        ("SELECT 1 FROM TABLE(SESSION(TABLE t PARTITION BY id, DESCRIPTOR(at), INTERVAL '1' HOUR))", "SESSION", "LAG"),
        ("SELECT 1 FROM t MATCH_RECOGNIZE (ORDER BY at PATTERN (a) DEFINE a AS TRUE)", "MATCH_RECOGNIZE", "LEAD"),
        ("WITH RECURSIVE u AS (SELECT 1) SELECT * FROM u", "RECURSIVE", "join the table to itself"),
        ("PIVOT t ON name USING SUM(id)", "PIVOT", "FILTER"),
        ("SELECT * FROM t PIVOT (SUM(id) FOR name IN ('a'))", "PIVOT", "FILTER"),
        ("SELECT * FROM t UNPIVOT (v FOR k IN (id))", "UNPIVOT", "UNION ALL"),
        ("SELECT * FROM t, UNNEST([1, 2])", "UNNEST", "VALUES"),
        ("SELECT * FROM t, LATERAL (SELECT id) u", "LATERAL", "select list"),
        ("SELECT * FROM t ASOF JOIN t u ON t.at >= u.at", "ASOF", "QUALIFY"),
        ("SELECT * FROM t ANTI JOIN t u USING (id)", "ANTI", "NOT EXISTS"),
        ("SELECT * FROM t JOIN t FOR SYSTEM_TIME AS OF t.at AS u ON TRUE", "SYSTEM_TIME", "QUALIFY"),
        ("SELECT * FROM GENERATE_SERIES(1, 9)", "GENERATE_SERIES", "VALUES"),
        ("SELECT * FROM t USING SAMPLE 5", "SAMPLE", "filter by"),
        ("SELECT ARRAY_AGG(id) FROM t", "ARRAY_AGG", "STRING_AGG"),
        ("SELECT id FROM t WHERE at > ago('PT1H')", "AGO", "no clock"),
        ("SELECT CURRENT_DATE", "CURRENT_DATE", "no clock"),
        ("SELECT at AT TIME ZONE 'Asia/Tokyo' FROM t", "AT TIME ZONE", "CONVERT_TZ"),
    ] {
        let message = refusal(sql);
        assert!(message.to_uppercase().contains(name) && message.contains(way), "{sql}: {message}");
    }
}

#[test]
fn the_manual_lists_every_function() {
    let entry = |function: &Function| joined(function.names().map(|name| format!("`{name}`")), " or ");
    let row =
        |family: &[Function]| format!("| {} | {} |\n", family[0].family(), joined(family.iter().map(entry), ", "));
    let rows =
        String::from_iter(cutoff_core::functions().chunk_by(|one, other| one.family() == other.family()).map(row));

    let heading = "| Family | Functions |\n|---|---|\n";
    let manual = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/sql.md")).unwrap();
    let (before, table) = manual.split_once(heading).unwrap();
    let (_, after) = table.split_once("\n\n").unwrap();
    support::assert_file("docs/sql.md", &format!("{before}{heading}{rows}\n{after}"));
}
