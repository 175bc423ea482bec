//! PostgreSQL's `EXPLAIN ANALYZE`, as JSON or as text. A node's rows are given for each loop, and rounded.

use std::borrow::Cow;

use cutoff_core::profile::{Operator, Profile, Role, System};
use serde_json::Value;

use super::{Listing, Result, list, operator, refusal};

const NO_ROWS: &str =
    "This plan has only estimates, and no actual rows. Run EXPLAIN ANALYZE before the query, in place of EXPLAIN.";
/// A subquery's plan is listed among a node's inputs, and goes after them.
const SIDE_PLANS: [&str; 3] = ["InitPlan", "SubPlan", "CTE "];

pub fn is_heading(line: &str) -> bool {
    line.trim_matches(['|', '│', '"', ' ', '\t', '\r']) == "QUERY PLAN"
}

/// The plan without the heading, the footer and the borders that psql or pgAdmin put around it.
pub fn unframed(text: &str) -> Cow<'_, str> {
    let Some(heading) = text.lines().take(20).position(is_heading) else { return text.into() };
    let is_border = |line: &str| line.trim().chars().all(|sign| "-+─├┤└┘".contains(sign));
    let is_footer = |line: &str| line.starts_with('(') && line.trim_end().trim_end_matches(')').ends_with(['w', 's']);
    let lines = text.lines().skip(heading + 1).filter(|line| !is_border(line)).take_while(|line| !is_footer(line));
    let is_quoted = text.lines().nth(heading).is_some_and(|line| line.starts_with('"'));
    let bare = |line: &str| match is_quoted {
        true => line.trim().trim_matches('"').replace("\"\"", "\""),
        false => line.trim_start_matches(['|', '│']).trim_end_matches(['+', '↵', '|', '│', ' ']).to_owned(),
    };
    lines.map(bare).collect::<Vec<_>>().join("\n").into()
}

fn counted(kind: &str, table: Option<&str>, rows: f64) -> Operator {
    operator(kind, table.filter(|_| System::Postgres.role_of(kind) == Role::Scan), rows)
}

pub fn read_json(document: &Value) -> Option<Result<Profile>> {
    let root = document.get("Plan").filter(|root| root["Node Type"].is_string())?;
    if root.get("Actual Loops").is_none() {
        return Some(Err(refusal(NO_ROWS)));
    }
    let mut listing = Listing::default();
    Some(add(&mut listing, root, None).and_then(|()| listing.into_profile(System::Postgres)))
}

fn add(listing: &mut Listing, node: &Value, parent: Option<usize>) -> Result<()> {
    let number = |key: &str| node[key].as_f64().unwrap_or_default();
    let kind = node["Node Type"].as_str().unwrap_or("?");
    let own = counted(kind, node["Relation Name"].as_str(), number("Actual Rows") * number("Actual Loops"));
    let is_side_plan = node["Parent Relationship"].as_str().is_some_and(|role| SIDE_PLANS.contains(&role));
    let place = listing.add(own, parent, is_side_plan.into())?;
    list(node, "Plans").iter().try_for_each(|child| add(listing, child, Some(place)))
}

pub fn read_text(text: &str) -> Option<Result<Profile>> {
    if text.lines().any(|line| node_of(line).is_some()) {
        return Some(listed(text).and_then(|listing| listing.into_profile(System::Postgres)).and_then(whole));
    }
    (text.contains("(cost=") || text.contains("Seq Scan on ")).then(|| Err(refusal(NO_ROWS)))
}

/// Text that was cut off in copying is still a tree, but PostgreSQL's joins always have two inputs.
fn whole(profile: Profile) -> Result<Profile> {
    fn lacks_input(node: &Operator) -> bool {
        let is_join = System::Postgres.role_of(&node.kind) == Role::Join;
        is_join && node.children.len() < 2 || node.children.iter().any(lacks_input)
    }
    match lacks_input(&profile.plan) {
        true => Err(refusal("A join in it lacks an input, so the plan is cut off. Copy the whole of it.")),
        false => Ok(profile),
    }
}

/// A node's parent is the last line before it that is indented less.
fn listed(text: &str) -> Result<Listing> {
    let mut listing = Listing::default();
    let mut ancestors: Vec<(usize, usize)> = Vec::new();
    let mut is_side_plan = false;
    for line in text.lines() {
        let body = line.trim_start();
        let indent = line.len() - body.len();
        let Some(node) = node_of(body) else {
            if SIDE_PLANS.iter().any(|label| body.starts_with(label)) {
                ancestors.retain(|&(above, _)| above < indent);
                is_side_plan = true;
            }
            continue;
        };
        // Only the root has no arrow, and its own indent is often lost in copying.
        let indent = if body.starts_with("->") { indent } else { 0 };
        ancestors.retain(|&(above, _)| above < indent);
        let rank = std::mem::take(&mut is_side_plan).into();
        let place = listing.add(node, ancestors.last().map(|&(_, place)| place), rank)?;
        ancestors.push((indent, place));
    }
    Ok(listing)
}

/// Reads `->  Seq Scan on flights f  (cost=…) (actual time=0.3..23.7 rows=20 loops=2)`.
fn node_of(line: &str) -> Option<Operator> {
    let (before, rows) = match line.rsplit_once("(actual ") {
        Some((before, counts)) => {
            let number =
                |name: &str| counts.split([' ', ')']).find_map(|word| word.strip_prefix(name)?.parse::<f64>().ok());
            (before, number("rows=")? * number("loops=")?)
        }
        None => (line.trim_end().strip_suffix("(never executed)")?, 0.0),
    };
    let title = before.split("(cost=").next()?.trim().trim_start_matches("->").trim();
    let (kind, relation) = title.split_once(" on ").map_or((title, None), |(kind, relation)| (kind, Some(relation)));
    let table = relation.and_then(|relation| match relation.strip_prefix('"') {
        Some(quoted) => quoted.split('"').next(),
        None => relation.split(' ').next(),
    });
    Some(counted(kind.split(" using ").next()?, table, rows))
}
