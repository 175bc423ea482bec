//! What PostgreSQL says of a node besides its counts: the lines beneath it in text, and its other keys in JSON.

use cutoff_base::profile::Operator;
use serde_json::Value;

use super::indented::number_after;
use super::{add_condition, add_to, list};

const CONDITIONS: [&str; 9] = [
    "Hash Cond",
    "Merge Cond",
    "Index Cond",
    "TID Cond",
    "Join Filter",
    "Filter",
    "One-Time Filter",
    "Sort Key",
    "Group Key",
];
const DISCARDED: [&str; 3] = ["Rows Removed by Filter", "Rows Removed by Join Filter", "Rows Removed by Index Recheck"];
/// The starts of the lines that have sizes. Any other may quote the query.
const WITH_SIZES: [&str; 5] = ["Sort Method", "Buckets", "Batches", "Planned Partitions", "Hits"];
const KILOBYTE: f64 = 1024.0;

/// What is needed of a node only until the whole plan is read.
#[derive(Default)]
pub struct Details {
    /// Blocks of temporary files that it and its children wrote. Only BUFFERS reports them.
    pub temporary_blocks: f64,
    /// Its lines, in which it names the InitPlans that it uses.
    pub text: String,
}

impl Details {
    pub fn add_line(&mut self, operator: &mut Operator, loops: f64, line: &str) {
        let line = line.trim();
        // A worker's line has its own sizes.
        let own =
            line.strip_prefix("Worker ").and_then(|rest| rest.split_once(':')).map_or(line, |(_, own)| own.trim());
        let Some((label, value)) = own.split_once(':') else { return };
        if CONDITIONS.contains(&label) {
            add_condition(operator, line);
        } else if DISCARDED.contains(&label) {
            number_after(own, ":").into_iter().for_each(|rows| add_to(&mut operator.discarded_rows, rows * loops));
        } else if label == "Buffers" {
            let written = value.split_once("temp").and_then(|(_, temporary)| number_after(temporary, "written="));
            self.temporary_blocks = self.temporary_blocks.max(written.unwrap_or_default());
        } else if WITH_SIZES.contains(&label) {
            let size = |names: [&str; 2]| names.into_iter().find_map(|name| number_after(own, name));
            add_sizes(operator, size(["Memory:", "Memory Usage:"]), size(["Disk:", "Disk Usage:"]));
            add_batches(operator, number_after(own, "Batches:").filter(|_| label == "Buckets"));
        }
        self.text.extend([line, "\n"]);
    }

    pub fn of_json(operator: &mut Operator, loops: f64, node: &Value) -> Self {
        let mut details =
            Self { temporary_blocks: node["Temp Written Blocks"].as_f64().unwrap_or_default(), ..Self::default() };
        for label in CONDITIONS.iter().chain(&DISCARDED).chain(&["Params Evaluated", "Output"]) {
            let value = match &node[label] {
                Value::String(text) => text.clone(),
                Value::Number(number) => number.to_string(),
                Value::Array(keys) => Vec::from_iter(keys.iter().filter_map(Value::as_str)).join(", "),
                _ => continue,
            };
            details.add_line(operator, loops, &format!("{label}: {value}"));
        }
        for process in [node].into_iter().chain(list(node, "Workers")) {
            let sorted_in =
                |space: &str| process["Sort Space Used"].as_f64().filter(|_| process["Sort Space Type"] == space);
            let memory = sorted_in("Memory").or(process["Peak Memory Usage"].as_f64());
            add_sizes(operator, memory, sorted_in("Disk").or(process["Disk Usage"].as_f64()));
        }
        add_batches(operator, node["Hash Batches"].as_f64());
        details
    }
}

/// Both are in kilobytes, and are summed over the leader and its workers.
fn add_sizes(operator: &mut Operator, memory: Option<f64>, disk: Option<f64>) {
    memory.into_iter().for_each(|size| add_to(&mut operator.memory_bytes, size * KILOBYTE));
    disk.filter(|&size| size > 0.0).into_iter().for_each(|size| add_to(&mut operator.spilled_bytes, size * KILOBYTE));
}

/// A hash table in several batches has gone to disk, but only BUFFERS says how much of it.
fn add_batches(operator: &mut Operator, batches: Option<f64>) {
    if let Some(batches) = batches.filter(|&batches| batches > 1.0) {
        add_condition(operator, &format!("Batches: {batches}, so most of it was on disk"));
    }
}
