//! PostgreSQL's `EXPLAIN ANALYZE`, as JSON or as text. A node's rows are given for each loop, and rounded.

use cutoff_base::profile::{Operator, Profile, Role, System};
use serde_json::Value;

use super::frame::Line;
use super::indented::{Ancestors, Counts, counted, has_arrow, indent_of, number_after, unwrapped};
use super::postgres_details::Details;
use super::times::Within;
use super::{Listing, Result, add_condition, cut_off, list, operator, refusal, unreadable};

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

const BLOCK_BYTES: f64 = 8192.0;

/// What the text and the JSON both say of a node.
struct Node<'a> {
    kind: &'a str,
    table: Option<&'a str>,
    counts: Counts,
    /// Whether the parallel workers share its rows out among them.
    is_parallel_aware: bool,
    /// If it is the root of a subquery's plan, that plan's heading, such as `CTE days` or `InitPlan 1 (returns $0)`.
    heading: Option<&'a str>,
}

/// What is kept of a node beside its entry in the listing.
#[derive(Default)]
struct Known {
    is_parallel_aware: bool,
    heading: String,
    /// The query of WITH that it scans.
    cte: Option<String>,
    details: Details,
}

#[derive(Default)]
struct Plan {
    listing: Listing,
    /// For each node of the listing.
    known: Vec<Known>,
}

impl Plan {
    fn add(&mut self, node: Node, parent: Option<usize>) -> Result<usize> {
        let table = node.table.filter(|_| System::Postgres.role_of(node.kind) == Role::Scan);
        let is_subquery = node.heading.is_some();
        let mut own = Operator { is_subquery, ..operator(node.kind, table, node.counts.total()) };
        node.heading.into_iter().for_each(|heading| add_condition(&mut own, heading));
        let place = self.listing.add(own, parent, is_subquery.into())?;
        node.counts.fill_in(&mut self.listing.entries[place]);
        self.known.push(Known {
            is_parallel_aware: node.is_parallel_aware,
            heading: node.heading.unwrap_or_default().to_owned(),
            cte: node.table.filter(|_| node.kind == "CTE Scan").map(str::to_owned),
            details: Details::default(),
        });
        Ok(place)
    }

    fn into_profile(mut self) -> Result<Profile> {
        self.count_copies();
        self.share_time_among_workers();
        self.find_readers_of_side_plans();
        self.count_temporary_files();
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
        let mut is_shared_out = Vec::from_iter(self.known.iter().map(|known| known.is_parallel_aware));
        for (place, entry) in entries.iter().enumerate().rev() {
            entry.parent.into_iter().for_each(|parent| is_shared_out[parent] |= is_shared_out[place]);
        }
        let mut workers = vec![1; entries.len()];
        for place in 0..entries.len() {
            let Some(parent) = entries[place].parent else { continue };
            let loops = entries[place].loops.unwrap_or_default() as u64;
            workers[place] = if entries[parent].operator.kind.starts_with("Gather") { loops } else { workers[parent] };
            // A bitmap is built once for all, and a node with more loops than workers is run for each outer row.
            let is_copied = !is_shared_out[place] && (2..=workers[place]).contains(&loops);
            entries[place].operator.copies = is_copied.then_some(loops);
        }
    }

    /// Beneath a Gather, loops count each process, and those ran side by side.
    fn share_time_among_workers(&mut self) {
        let entries = &mut self.listing.entries;
        let mut processes = vec![1.0; entries.len()];
        for place in 0..entries.len() {
            let Some(parent) = entries[place].parent else { continue };
            let [own, of_parent] = [place, parent].map(|at| entries[at].loops.unwrap_or_default().max(1.0));
            let is_gathered =
                entries[parent].operator.kind.starts_with("Gather") && !entries[place].operator.is_subquery;
            processes[place] = if is_gathered { (own / of_parent).max(1.0) } else { processes[parent] };
            entries[place].whole_ms = entries[place].whole_ms.map(|ms| ms / processes[place]);
        }
    }

    /// The time of a CTE is within that of its scans, and the time of an InitPlan within that of a node that uses its value.
    fn find_readers_of_side_plans(&mut self) {
        for (place, Known { heading, .. }) in self.known.iter().enumerate() {
            let Some(parent) = self.listing.entries[place].parent else { continue };
            let which = |is_reader: &dyn Fn(&Known) -> bool| {
                Vec::from_iter((parent..self.known.len()).filter(|&other| is_reader(&self.known[other])))
            };
            let readers = match heading.split_once(' ') {
                Some(("CTE", name)) => which(&|other| other.cte.as_deref() == Some(name.trim_matches('"'))),
                // Its value is `(InitPlan 1).col1` from release 17 on, and `$0` before.
                Some(("InitPlan", _)) => {
                    let value = heading.find('$').map_or(&heading[..], |at| &heading[at..]);
                    let value = value.split([',', ')']).next().unwrap_or_default();
                    which(&|other| names(&other.details.text, value))
                }
                _ => continue,
            };
            if !readers.is_empty() {
                self.listing.entries[place].within = Within::OneOf(readers);
            }
        }
    }

    /// A hash join reports no size on disk, so what it wrote is taken from the buffers.
    fn count_temporary_files(&mut self) {
        let mut own = Vec::from_iter(self.known.iter().map(|known| known.details.temporary_blocks));
        for (entry, known) in self.listing.entries.iter().zip(&self.known) {
            entry.parent.into_iter().for_each(|parent| own[parent] -= known.details.temporary_blocks);
        }
        for (entry, blocks) in self.listing.entries.iter_mut().zip(own) {
            // A scan's buffers include those of the side plans that it runs.
            if blocks > 0.0 && !entry.words.contains("SCAN") {
                entry.operator.spilled_bytes.get_or_insert((blocks * BLOCK_BYTES) as u64);
            }
        }
    }
}

/// Whether a text has a name, and not only a longer one that starts with it.
fn names(text: &str, name: &str) -> bool {
    text.split(name).skip(1).any(|after| !after.starts_with(|sign: char| sign.is_ascii_digit()))
}

pub fn read_json(document: &Value) -> Option<Result<Profile>> {
    let root = document.get("Plan").filter(|root| root["Node Type"].is_string())?;
    if root.get("Actual Loops").is_none() {
        return Some(Err(refusal(NO_ROWS)));
    }
    let mut plan = Plan::default();
    plan.listing.overall.ms = document["Execution Time"].as_f64();
    Some(add_json(&mut plan, root, None).and_then(|()| plan.into_profile()))
}

fn add_json(plan: &mut Plan, node: &Value, parent: Option<usize>) -> Result<()> {
    let lacks = |key| refusal(&format!("A node of the plan has no \"{key}\"."));
    let number = |key| node[key].as_f64().ok_or_else(|| lacks(key));
    let (rows, loops) = (number("Actual Rows")?, number("Actual Loops")?);
    let role = node["Parent Relationship"].as_str().filter(|role| SIDE_PLANS.contains(role));
    let own = Node {
        kind: node["Node Type"].as_str().ok_or_else(|| lacks("Node Type"))?,
        table: ["Relation Name", "Function Name", "CTE Name"].into_iter().find_map(|key| node[key].as_str()),
        counts: Counts {
            rows,
            loops,
            estimated_rows: node["Plan Rows"].as_f64(),
            ms: node["Actual Total Time"].as_f64(),
        },
        is_parallel_aware: node["Parallel Aware"] == true,
        heading: role.map(|role| node["Subplan Name"].as_str().unwrap_or(role)),
    };
    let place = plan.add(own, parent)?;
    let entry = &mut plan.listing.entries[place];
    // The text has these in a node's name.
    for manner in ["Join Type", "Strategy"].into_iter().filter_map(|key| node[key].as_str()) {
        entry.words += &format!(" {}", manner.to_uppercase());
    }
    plan.known[place].details = Details::of_json(&mut entry.operator, loops, node);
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
    Some(listed(&lines[first..=last], &lines[last + 1..]))
}

/// A condition may hold a text that looks like counts, but its line has a label.
fn is_node(line: &str) -> bool {
    let is_detail = |title: &str| title.split(" on ").next().is_some_and(|kind| kind.contains(':'));
    let has_estimates = || line.contains("(cost=") || line.contains("(actual ");
    counted(line).map_or(has_arrow(line) && has_estimates(), |(title, _)| has_arrow(line) || !is_detail(title))
}

/// Takes a line beneath the node that was listed last.
fn add_detail(plan: &mut Plan, line: &str) {
    if let Some((entry, known)) = plan.listing.entries.last_mut().zip(plan.known.last_mut()) {
        known.details.add_line(&mut entry.operator, entry.loops.unwrap_or_default(), line);
    }
}

/// `after` has the last node's details, the plan's footer, and whatever else was copied with it.
fn listed(lines: &[Line], after: &[Line]) -> Result<Profile> {
    let mut plan = Plan::default();
    let mut ancestors = Ancestors::new();
    let mut heading = None;
    let mut strays = Vec::new();
    for Line { number, text } in lines {
        if !is_node(text) && !has_arrow(text) {
            if SIDE_PLANS.iter().any(|label| text.trim_start().starts_with(label)) {
                ancestors.parent_of(indent_of(text) + 1);
                heading = Some(text.trim());
            } else if text.contains("loops=") && !text.contains(": ") {
                return Err(unreadable(*number));
            } else if !text.contains(':') && !text.trim().is_empty() {
                strays.push(*number);
            } else {
                add_detail(&mut plan, text);
            }
            continue;
        }
        let (title, counts) = counted(text).ok_or_else(|| unreadable(*number))?;
        // Only the root has no arrow, and its own indent is often lost in copying.
        let indent = if has_arrow(text) { indent_of(text) + 1 } else { 0 };
        let node = Node { heading: heading.take(), ..node_of(title, counts) };
        let place = plan.add(node, ancestors.parent_of(indent))?;
        ancestors.push(indent, place);
    }
    let after = || after.iter().map(|line| line.text.trim());
    after().take_while(|line| !line.starts_with("Planning")).for_each(|line| add_detail(&mut plan, line));
    plan.listing.overall.ms = after().find_map(|line| number_after(line, "Execution Time:"));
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
    Node { kind, table, counts, is_parallel_aware: kind.starts_with("Parallel "), heading: None }
}
