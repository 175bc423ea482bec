//! Plans and replies that Cutoff does not read. It says what each is, and how to get one that it does.

const HOW_TO_GET_ONE: &str = "From Impala, give the query's JSON or text profile, or its ExecSummary. From Pinot, give the \
    broker's reply to a multi-stage query. From PostgreSQL, MySQL or DuckDB, give the output of EXPLAIN ANALYZE.";

const AS_TEXT_OR_JSON: &str = "Run EXPLAIN ANALYZE with no FORMAT, or with FORMAT JSON.";
const AS_TREE: &str = "Run EXPLAIN ANALYZE with no FORMAT.";
const AS_JSON: &str = "Run EXPLAIN (ANALYZE, FORMAT JSON) before the query.";
const TO_STATISTICS: &str =
    "On the Statistics page, put it under \"Paste your own table\", beside the segments' metadata.";

/// Words that mark a text, what it then is, and what to do. `www/js/dialogs/production.js` sends these texts here.
const KNOWN: &[(&[&str], &str, &str)] = &[
    (&["<Node-Type>"], "a plan of PostgreSQL's in XML", AS_TEXT_OR_JSON),
    (&["Plan:", "Node Type: "], "a plan of PostgreSQL's in YAML", AS_TEXT_OR_JSON),
    (&["\"query_block\""], "a plan of MySQL's or MariaDB's in JSON", AS_TREE),
    (&["\"operation\"", "\"access_type\""], "a plan of MySQL's in JSON", AS_TREE),
    (&["select_type", "possible_keys"], "MySQL's table of estimates, which has no actual rows", AS_TREE),
    (&["─", "SCAN"], "a plan of DuckDB's whose boxes are broken", AS_JSON),
    (&["Total Time: ", "│"], "a plan of DuckDB's whose boxes are broken", AS_JSON),
    (&["\"segmentsConfig\""], "the config of a Pinot table", TO_STATISTICS),
    (&["\"schemaName\"", "FieldSpecs\""], "the schema of a Pinot table", TO_STATISTICS),
    (&["<ShowPlanXML"], "a plan of SQL Server's", HOW_TO_GET_ONE),
    (&["Plan hash value"], "a plan of Oracle's", HOW_TO_GET_ONE),
    (&["== Physical Plan =="], "a plan of Spark's", HOW_TO_GET_ONE),
    (&["Fragment ", "Output layout:"], "a plan of Trino's or Presto's", HOW_TO_GET_ONE),
];

pub fn explanation(text: &str) -> Option<String> {
    let known = KNOWN.iter().find(|(marks, ..)| marks.iter().all(|mark| text.contains(mark)));
    known.map(|(_, what, advice)| format!("It is {what}, and not a profile that Cutoff reads. {advice}"))
}

pub fn unknown() -> String {
    format!("It is not a profile that Cutoff reads. {HOW_TO_GET_ONE}")
}
