//! PostgreSQL's `EXPLAIN ANALYZE`, as JSON or as text. A node's rows are given for each loop, and rounded.

use cutoff_base::profile::{Operator, Profile, Role, System};
use serde_json::Value;

use super::frame::Line;
use super::indented::{Ancestors, Counts, counted, has_arrow, indent_of, unwrapped};
use super::{Listing, Result, cut_off, list, operator, refusal, unreadable};

const NO_ROWS: &str =
    "This plan has only estimates, and no actual rows. Run EXPLAIN ANALYZE before the query, in place of EXPLAIN.";
/// A subquery's plan is listed among a node's inputs, and goes after them.
const SIDE_PLANS: [&str; 3] = ["InitPlan", "SubPlan", "CTE "];
/// The ends of the names of nodes that always have an input.
const WITH_INPUT: [&str; 11] = [
    "Hash",
    "Sort",
    "Materialize",
    "Memoize",
    "Aggregate",
    "Gather",
    "Gather Merge",
    "Limit",
    "Unique",
    "WindowAgg",
    "Subquery Scan",
];

/// What the text and the JSON both say of a node.
struct Node<'a> {
    kind: &'a str,
    table: Option<&'a str>,
    counts: Counts,
    /// Whether the parallel workers share its rows out among them.
    is_parallel_aware: bool,
    is_subquery: bool,
}

#[derive(Default)]
struct Plan {
    listing: Listing,
    /// For each node of the listing: its loops, and whether it is parallel aware.
    runs: Vec<(u64, bool)>,
}

impl Plan {
    fn add(&mut self, node: Node, parent: Option<usize>) -> Result<usize> {
        let table = node.table.filter(|_| System::Postgres.role_of(node.kind) == Role::Scan);
        let own = Operator { is_subquery: node.is_subquery, ..operator(node.kind, table, node.counts.total()) };
        self.runs.push((node.counts.loops as u64, node.is_parallel_aware));
        self.listing.add(own, parent, node.is_subquery.into())
    }

    fn into_profile(mut self) -> Result<Profile> {
        self.count_copies();
        let profile = self.listing.into_profile(System::Postgres)?;
        let lacks_input =
            |node: &&Operator| node.children.is_empty() && WITH_INPUT.iter().any(|kind| node.kind.ends_with(kind));
        match profile.operators().into_iter().find(lacks_input) {
            Some(node) => Err(cut_off(&node.kind)),
            None => Ok(profile),
        }
    }

    /// Beneath a Gather, each worker makes all the rows of a node that has nothing parallel aware in or beneath it.
    fn count_copies(&mut self) {
        let entries = &mut self.listing.entries;
        let mut is_shared_out = Vec::from_iter(self.runs.iter().map(|&(_, is_aware)| is_aware));
        for (place, entry) in entries.iter().enumerate().rev() {
            entry.parent.into_iter().for_each(|parent| is_shared_out[parent] |= is_shared_out[place]);
        }
        let mut workers = vec![1; entries.len()];
        for place in 0..entries.len() {
            let Some(parent) = entries[place].parent else { continue };
            let (loops, _) = self.runs[place];
            workers[place] = if entries[parent].operator.kind.starts_with("Gather") { loops } else { workers[parent] };
            // A bitmap is built once for all, and a node with more loops than workers is run for each outer row.
            let is_copied = !is_shared_out[place] && (2..=workers[place]).contains(&loops);
            entries[place].operator.copies = is_copied.then_some(loops);
        }
    }
}

pub fn read_json(document: &Value) -> Option<Result<Profile>> {
    let root = document.get("Plan").filter(|root| root["Node Type"].is_string())?;
    if root.get("Actual Loops").is_none() {
        return Some(Err(refusal(NO_ROWS)));
    }
    let mut plan = Plan::default();
    Some(add_json(&mut plan, root, None).and_then(|()| plan.into_profile()))
}

fn add_json(plan: &mut Plan, node: &Value, parent: Option<usize>) -> Result<()> {
    let lacks = |key| refusal(&format!("A node of the plan has no \"{key}\"."));
    let number = |key| node[key].as_f64().ok_or_else(|| lacks(key));
    let own = Node {
        kind: node["Node Type"].as_str().ok_or_else(|| lacks("Node Type"))?,
        table: node["Relation Name"].as_str().or(node["Function Name"].as_str()),
        counts: Counts { rows: number("Actual Rows")?, loops: number("Actual Loops")? },
        is_parallel_aware: node["Parallel Aware"] == true,
        is_subquery: node["Parent Relationship"].as_str().is_some_and(|role| SIDE_PLANS.contains(&role)),
    };
    let place = plan.add(own, parent)?;
    list(node, "Plans").iter().try_for_each(|child| add_json(plan, child, Some(place)))
}

pub fn read_text(lines: Vec<Line>) -> Option<Result<Profile>> {
    let is_estimate = |line: &Line| line.text.contains("(cost=") || line.text.contains("Seq Scan on ");
    let has_estimates = lines.iter().any(is_estimate);
    let lines = unwrapped(lines, |line| has_arrow(line) || line.contains("  (cost=") && !line.contains(": "));
    let has_run = lines.iter().any(|line| line.text.contains("(actual") || line.text.contains("(never executed)"));
    let Some(first) = lines.iter().position(|line| has_run && is_node(&line.text)) else {
        return has_estimates.then(|| Err(refusal(NO_ROWS)));
    };
    let last = lines.iter().rposition(|line| is_node(&line.text))?;
    Some(listed(&lines[first..=last]))
}

/// A condition may hold a text that looks like counts, but its line has a label.
fn is_node(line: &str) -> bool {
    let is_detail = |title: &str| title.split(" on ").next().is_some_and(|kind| kind.contains(':'));
    let has_estimates = || line.contains("(cost=") || line.contains("(actual ");
    counted(line).map_or(has_arrow(line) && has_estimates(), |(title, _)| has_arrow(line) || !is_detail(title))
}

fn listed(lines: &[Line]) -> Result<Profile> {
    let mut plan = Plan::default();
    let mut ancestors = Ancestors::new();
    let mut is_subquery = false;
    let mut strays = Vec::new();
    for Line { number, text } in lines {
        if !is_node(text) && !has_arrow(text) {
            if SIDE_PLANS.iter().any(|label| text.trim_start().starts_with(label)) {
                ancestors.parent_of(indent_of(text) + 1);
                is_subquery = true;
            } else if text.contains("loops=") && !text.contains(": ") {
                return Err(unreadable(*number));
            } else if !text.contains(':') && !text.trim().is_empty() {
                strays.push(*number);
            }
            continue;
        }
        let (title, counts) = counted(text).ok_or_else(|| unreadable(*number))?;
        // Only the root has no arrow, and its own indent is often lost in copying.
        let indent = if has_arrow(text) { indent_of(text) + 1 } else { 0 };
        let node = Node { is_subquery: std::mem::take(&mut is_subquery), ..node_of(title, counts) };
        let place = plan.add(node, ancestors.parent_of(indent))?;
        ancestors.push(indent, place);
    }
    plan.listing.pass_over(&strays);
    plan.into_profile()
}

/// Reads a title such as `Index Scan using by_day on visits v`.
fn node_of(title: &str, counts: Counts) -> Node<'_> {
    let (kind, relation) = title.split_once(" on ").map_or((title, None), |(kind, relation)| (kind, Some(relation)));
    let table = relation.and_then(|relation| match relation.strip_prefix('"') {
        Some(quoted) => quoted.split('"').next(),
        None => relation.split(' ').next(),
    });
    let kind = kind.split_once(" using ").map_or(kind, |(kind, _)| kind);
    Node { kind, table, counts, is_parallel_aware: kind.starts_with("Parallel "), is_subquery: false }
}
