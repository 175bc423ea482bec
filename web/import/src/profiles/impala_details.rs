//! What Impala says of each node outside the tree of its instances, by the node's id: its line of the ExecSummary, and its
//! lines in the plan. A text profile also has its counters here.

use std::collections::BTreeMap;

use super::listing::Entry;
use super::{add_condition, add_to};

const CONDITIONS: [&str; 7] = [
    "hash predicates",
    "join predicates",
    "other join predicates",
    "predicates",
    "partition predicates",
    "group by",
    "order by",
];

#[derive(Default)]
pub struct Details<'a> {
    pub estimated_rows: Option<f64>,
    /// Its own time, on its slowest instance.
    pub ms: Option<f64>,
    /// On the instance that had the most.
    pub memory_bytes: Option<f64>,
    /// Summed over its instances.
    pub rows_read: Option<f64>,
    pub spilled_bytes: f64,
    lines: Vec<(&'a str, &'a str)>,
}

pub type ById<'a> = BTreeMap<u32, Details<'a>>;

/// A node's line starts with its id, as in `|--01:SCAN HDFS`, and the lines beneath it have labels.
pub fn add_plan<'a>(details: &mut ById<'a>, plan: &'a str) {
    let mut node = None;
    for line in plan.lines().take_while(|line| !line.contains("ExecSummary:")) {
        let Some((label, value)) = line.trim_start_matches(['|', '-', ' ']).split_once(':') else { continue };
        match (label.parse::<u32>(), node) {
            (Ok(id), _) => node = Some(id),
            (_, Some(id)) => details.entry(id).or_default().lines.push((label, value.trim())),
            _ => {}
        }
    }
}

/// A text profile has each node's counters once for each instance, and once more as an average.
pub fn add_counters(details: &mut ById, text: &str) {
    let (mut node, mut is_instance) = (None, false);
    for line in text.lines().map(str::trim) {
        if line.starts_with("Averaged Fragment") || line.starts_with("Instance ") {
            (node, is_instance) = (None, line.starts_with("Instance "));
        } else if let Some((_, id)) = line.split_once("_NODE (id=").or(line.split_once("(join_node_id=")) {
            node = id.split(')').next().and_then(|id| id.parse().ok()).filter(|_| is_instance);
        } else if let Some(id) = node {
            // The exact number follows the rounded one, as in `- RowsRead: 287.51K (287514)`.
            let exact = |name| line.strip_prefix(name)?.rsplit_once('(')?.1.trim_end_matches(')').parse::<f64>().ok();
            let own = details.entry(id).or_default();
            exact("- RowsRead: ").into_iter().for_each(|rows| *own.rows_read.get_or_insert(0.0) += rows);
            own.spilled_bytes += exact("- WriteIoBytes: ").unwrap_or_default();
        }
    }
}

impl Details<'_> {
    pub fn fill_in(&self, entry: &mut Entry) {
        let has = |wanted: &str| self.lines.iter().any(|(label, _)| *label == wanted);
        let operator = &mut entry.operator;
        operator.estimated_rows = self.estimated_rows.map(|rows| rows as u64);
        operator.ms = self.ms;
        operator.memory_bytes = self.memory_bytes.map(|bytes| bytes as u64);
        if self.spilled_bytes > 0.0 {
            add_to(&mut operator.spilled_bytes, self.spilled_bytes);
        }
        for (label, value) in self.lines.iter().filter(|(label, _)| CONDITIONS.contains(label)) {
            add_condition(operator, &format!("{label}: {value}"));
        }
        // A join makes a runtime filter and a scan applies it. What that removes is no waste, and is not counted apart.
        let is_thinned = has("runtime filters") && entry.words.contains("SCAN");
        let read = self.rows_read.filter(|_| has("predicates") && !is_thinned);
        operator.discarded_rows = read.and_then(|read| (read as u64).checked_sub(operator.rows));
        // Without the plan, any scan may have had one.
        let may_be_thinned = is_thinned || self.lines.is_empty() && entry.words.contains("SCAN");
        entry.words.extend(
            [(has("limit"), " LIMIT"), (may_be_thinned, " RUNTIME FILTER")]
                .map(|(is_so, words)| if is_so { words } else { "" }),
        );
    }
}
