//! DuckDB's `EXPLAIN (ANALYZE, FORMAT JSON)`, of versions 1 and 2.

use cutoff_core::profile::{Profile, System};
use serde_json::Value;

use super::{Listing, Result, list, operator, refusal};

/// They stand above every plan, and return no rows of the query's.
const WRAPPERS: [&str; 2] = ["RESULT_COLLECTOR", "EXPLAIN_ANALYZE"];
const NO_ROWS: &str = "This plan of DuckDB's has no actual rows. Run EXPLAIN (ANALYZE, FORMAT JSON) before the query.";

fn kind_of(node: &Value) -> Option<&str> {
    node["operator_type"].as_str().or(node["type"].as_str())
}

fn rows_of(node: &Value) -> Option<f64> {
    node["operator_cardinality"].as_f64().or(node["intermediate_rows"].as_f64())
}

pub fn read(document: &Value) -> Option<Result<Profile>> {
    let mut root = list(document, "operator").first().unwrap_or(document);
    while kind_of(root).is_none_or(|kind| WRAPPERS.contains(&kind))
        && let [only] = list(root, "children")
    {
        root = only;
    }
    if rows_of(root).is_none() {
        return root.get("extra_info").map(|_| Err(refusal(NO_ROWS)));
    }
    let mut listing = Listing::default();
    Some(add(&mut listing, root, None).and_then(|()| listing.into_profile(System::Duckdb)))
}

fn add(listing: &mut Listing, node: &Value, parent: Option<usize>) -> Result<()> {
    let kind = kind_of(node).unwrap_or("?");
    let table = node["extra_info"]["Table"].as_str().filter(|_| kind == "TABLE_SCAN");
    let place = listing.add(operator(kind, table, rows_of(node).unwrap_or_default()), parent, 0)?;
    list(node, "children").iter().try_for_each(|child| add(listing, child, Some(place)))
}
