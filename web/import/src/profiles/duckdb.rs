//! DuckDB's `EXPLAIN (ANALYZE, FORMAT JSON)`, or the JSON of its profiler, from version 1.0 on. The keys differ between versions.

use cutoff_base::profile::{Operator, Profile, System};
use serde_json::Value;

use super::{Listing, Result, add_condition, list, operator, refusal};

/// They stand above every plan, and return no rows of the query's.
pub const WRAPPERS: [&str; 4] = ["Query", "QUERY", "RESULT_COLLECTOR", "EXPLAIN_ANALYZE"];
pub const NO_ROWS: &str =
    "This plan of DuckDB's has no actual rows. Run EXPLAIN ANALYZE before the query, in place of EXPLAIN.";
const CONDITIONS: [&str; 6] = ["Conditions", "Filters", "Expression", "Dynamic Filters", "Order By", "Function"];
/// These report no rows, whatever they pass on.
const UNCOUNTED: [&str; 3] = ["CTE", "UNION", "DELIM"];

/// What is said of an operator besides its counts, each part with its label. Version 1.0 labels only some.
#[derive(Default)]
pub struct Info(Vec<(String, String)>);

impl Info {
    /// A line with a label starts a part, and so does one after a gap.
    pub fn of_lines<'a>(lines: impl Iterator<Item = &'a str>) -> Self {
        let mut parts: Vec<(String, String)> = Vec::new();
        let mut is_after_gap = true;
        for line in lines.map(str::trim) {
            let is_label = |label: &str| label.starts_with(char::is_uppercase) && !label.contains(['\'', '=']);
            let is_gap = line.is_empty() || line.starts_with('─') || line == "[INFOSEPARATOR]";
            match (line.split_once(':').filter(|(label, _)| is_label(label)), parts.last_mut()) {
                _ if is_gap => {}
                (Some((label, value)), _) => parts.push((label.into(), value.trim().into())),
                (None, Some((_, value))) if !is_after_gap => {
                    value.extend([if value.is_empty() { "" } else { " " }, line])
                }
                (None, _) => parts.push((String::new(), line.into())),
            }
            is_after_gap = is_gap;
        }
        Self(parts)
    }

    fn of_json(info: &Value) -> Self {
        let text = |value: &Value| match value {
            Value::Array(parts) => Vec::from_iter(parts.iter().filter_map(Value::as_str)).join(", "),
            value => value.as_str().unwrap_or_default().to_owned(),
        };
        match info {
            Value::Object(parts) => Self(parts.iter().map(|(label, value)| (label.clone(), text(value))).collect()),
            _ => Self::of_lines(info.as_str().unwrap_or_default().lines()),
        }
    }

    pub fn get(&self, label: &str) -> Option<&str> {
        self.0.iter().find(|(own, _)| own == label).map(|(_, value)| value.as_str())
    }

    /// Gives an operator its estimate and its conditions.
    pub fn fill_in(&self, operator: &mut Operator) {
        let estimate = self.get("Estimated Cardinality").or(self.get("EC")).and_then(|rows| rows.parse().ok());
        let is_uncounted = operator.rows == 0 && UNCOUNTED.iter().any(|kind| operator.kind.contains(kind));
        // DuckDB writes 0 where it has made no estimate.
        operator.estimated_rows = estimate.filter(|&rows| rows > 0 && !is_uncounted);
        let has_bare_condition = operator.kind == "FILTER" || operator.kind.ends_with("JOIN");
        for (label, value) in &self.0 {
            match label.as_str() {
                "" if has_bare_condition => add_condition(operator, value),
                // Version 1.1 gives a scan's table no better label.
                "Text" => add_condition(operator, value),
                label if CONDITIONS.contains(&label) => add_condition(operator, &format!("{label}: {value}")),
                _ => {}
            }
        }
    }
}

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
    let seconds = [&document["query"]["total_time"], &document["latency"], &document["result"]];
    listing.overall.ms =
        seconds.into_iter().find_map(Value::as_f64).filter(|&seconds| seconds > 0.0).map(|seconds| seconds * 1e3);
    let spilled = document["system"]["total_bytes_spilled"].as_u64().or(document["system_peak_temp_dir_size"].as_u64());
    listing.overall.spilled_bytes = spilled.filter(|&bytes| bytes > 0);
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
    let (mut own, info) = (operator(kind, table, rows), Info::of_json(&node["extra_info"]));
    info.fill_in(&mut own);
    own.ms = node["operator_timing"].as_f64().or(node["timing"].as_f64()).map(|seconds| (seconds * 1e6).round() / 1e3);
    // What a join's filter removes is no waste. Before version 2.0, the rows scanned were counted once for each thread.
    let has_only_own_filters = info.get("Filters").is_some_and(|filters| !filters.starts_with("optional"))
        && info.get("Dynamic Filters").is_none();
    own.discarded_rows =
        node["rows_scanned"].as_u64().filter(|_| has_only_own_filters).and_then(|read| read.checked_sub(own.rows));
    let place = listing.add(own, parent, 0)?;
    list(node, "children").iter().try_for_each(|child| add(listing, child, Some(place)))
}
