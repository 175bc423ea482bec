//! DuckDB's `EXPLAIN (ANALYZE, FORMAT JSON)`, or the JSON of its profiler, from version 1.0 on. The keys differ between versions.

use cutoff_base::profile::{Profile, System};
use serde_json::Value;

use super::{Listing, Result, list, operator, refusal};

/// They stand above every plan, and return no rows of the query's.
const WRAPPERS: [&str; 3] = ["Query", "RESULT_COLLECTOR", "EXPLAIN_ANALYZE"];
const NO_ROWS: &str = "This plan of DuckDB's has no actual rows. Run EXPLAIN (ANALYZE, FORMAT JSON) before the query.";

fn kind_of(node: &Value) -> Option<&str> {
    node["operator_type"].as_str().or(node["type"].as_str()).or(node["name"].as_str()).map(str::trim)
}

fn rows_of(node: &Value) -> Option<f64> {
    node["operator_cardinality"].as_f64().or(node["intermediate_rows"].as_f64()).or(node["cardinality"].as_f64())
}

pub fn read(document: &Value) -> Option<Result<Profile>> {
    let mut root = list(document, "operator").first().unwrap_or(document);
    while kind_of(root).is_none_or(|kind| WRAPPERS.contains(&kind))
        && let [only] = list(root, "children")
    {
        root = only;
    }
    if rows_of(root).is_none() || root.get("extra_info").is_none() && root.get("children").is_none() {
        return root.get("extra_info").map(|_| Err(refusal(NO_ROWS)));
    }
    let mut listing = Listing::default();
    Some(add(&mut listing, root, None).and_then(|()| listing.into_profile(System::Duckdb)))
}

fn add(listing: &mut Listing, node: &Value, parent: Option<usize>) -> Result<()> {
    let (kind, rows) =
        kind_of(node).zip(rows_of(node)).ok_or_else(|| refusal("An operator of the plan has no name or no rows."))?;
    let table = match kind {
        "TABLE_SCAN" => node["extra_info"]["Table"].as_str(),
        "SEQ_SCAN" | "INDEX_SCAN" => node["extra_info"].as_str().and_then(|info| info.lines().next()),
        _ => None,
    };
    let place = listing.add(operator(kind, table, rows), parent, 0)?;
    list(node, "children").iter().try_for_each(|child| add(listing, child, Some(place)))
}
