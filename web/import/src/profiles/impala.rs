//! Impala's JSON profile.
//!
//! It has a tree for each instance of each fragment. A node's rows are summed over its instances, and a fragment hangs
//! beneath the exchange that it sends to, or the join that it builds for.

use std::collections::BTreeMap;

use cutoff_base::profile::{Profile, System};
use serde_json::Value;

use super::impala_details::{self, ById};
use super::{Listing, Result, impala_summary, list, operator, refusal};

#[derive(Default)]
struct Node<'a> {
    kind: &'a str,
    table: Option<&'a str>,
    rows: f64,
    /// By their ids: those in its own fragment, and then those in others.
    inputs: Vec<u32>,
    remote_inputs: Vec<u32>,
}

#[derive(Default)]
struct Plan<'a> {
    nodes: BTreeMap<u32, Node<'a>>,
    details: ById<'a>,
    root: Option<u32>,
}

fn name_of(profile: &Value) -> &str {
    profile["profile_name"].as_str().unwrap_or_default()
}

fn info<'a>(profile: &'a Value, key: &str) -> Option<&'a str> {
    list(profile, "info_strings").iter().find(|info| info["key"] == key)?["value"].as_str()
}

/// The number after `label` in a name such as `HASH_JOIN_NODE (id=13)`.
fn id_in(profile: &Value, label: &str) -> Option<u32> {
    name_of(profile).split_once(label)?.1.split(')').next()?.parse().ok()
}

fn counter(profile: &Value, name: &str) -> Option<f64> {
    list(profile, "counters").iter().find(|counter| counter["counter_name"] == name)?["value"].as_f64()
}

/// What a node or a join's builder has written to disk. Its inputs are among its children too, and do not count.
fn spilled_bytes(profile: &Value) -> f64 {
    let parts = list(profile, "child_profiles").iter().filter(|part| !name_of(part).contains("_NODE"));
    counter(profile, "WriteIoBytes").unwrap_or_default() + parts.map(spilled_bytes).sum::<f64>()
}

fn add_once(ids: &mut Vec<u32>, id: u32) {
    if !ids.contains(&id) {
        ids.push(id);
    }
}

pub fn read(document: &Value) -> Option<Result<Profile>> {
    let query = Some(document.get("contents").unwrap_or(document)).filter(|query| !name_of(query).is_empty())?;
    let mut plan = Plan::default();
    let parts = list(query, "child_profiles");
    let fragments = parts.iter().flat_map(|part| list(part, "child_profiles"));
    for fragment in fragments.filter(|fragment| !name_of(fragment).starts_with("Averaged")) {
        let instances = list(fragment, "child_profiles").iter().filter(|child| name_of(child).starts_with("Instance"));
        instances.for_each(|instance| plan.add_instance(instance));
    }
    let mut listing = Listing::default();
    let summary = |key| parts.iter().find_map(|part| info(part, key));
    impala_summary::heed_ending(&mut listing, summary("Query State"), summary("Query Status"));
    listing.overall.ms = summary("Duration").and_then(impala_summary::elapsed);
    impala_details::add_plan(&mut plan.details, summary("Plan").unwrap_or_default());
    let exec_summary = summary("ExecSummary").unwrap_or_default();
    // An aggregated profile lists no instances, but still has its summary.
    let Some(root) = plan.root else {
        let profile = impala_summary::read_into(listing, exec_summary, &mut plan.details);
        return profile.or_else(|| Some(Err(refusal(impala_summary::NOT_RUN))));
    };
    // The instances have exact rows, so only the summary's estimates, times and memory are wanted.
    impala_summary::read_into(Listing::default(), exec_summary, &mut plan.details);
    Some(plan.list(root, None, &mut listing).and_then(|()| {
        if !plan.nodes.is_empty() {
            listing.cut_short("Some of its fragments are missing, so that others could not be put in the plan.");
        }
        listing.into_profile(System::Impala)
    }))
}

impl<'a> Plan<'a> {
    fn add_instance(&mut self, instance: &'a Value) {
        let children = list(instance, "child_profiles");
        let Some(top) = children.iter().find_map(|child| self.add_node(child)) else { return };
        for builder in children {
            if let Some(join) = id_in(builder, "(join_node_id=") {
                self.details.entry(join).or_default().spilled_bytes += spilled_bytes(builder);
            }
        }
        let consumer = children.iter().find_map(|sink| id_in(sink, "(dst_id=").or(id_in(sink, "(join_node_id=")));
        match consumer {
            Some(consumer) => add_once(&mut self.nodes.entry(consumer).or_default().remote_inputs, top),
            None => self.root = self.root.or(Some(top)),
        }
    }

    /// Adds one instance of a node and of those beneath it, and returns its id. Anything else gives `None`.
    fn add_node(&mut self, profile: &'a Value) -> Option<u32> {
        let kind = name_of(profile).split(' ').next().filter(|kind| kind.ends_with("_NODE"))?;
        let id = id_in(profile, "(id=")?;
        let mut inputs =
            Vec::from_iter(list(profile, "child_profiles").iter().filter_map(|child| self.add_node(child)));
        // The first input is listed last.
        if let Some(first) = inputs.pop() {
            inputs.insert(0, first);
        }
        let details = self.details.entry(id).or_default();
        details.spilled_bytes += spilled_bytes(profile);
        counter(profile, "RowsRead").into_iter().for_each(|rows| *details.rows_read.get_or_insert(0.0) += rows);
        let node = self.nodes.entry(id).or_default();
        node.kind = kind;
        node.table = node.table.or(info(profile, "Table Name"));
        node.rows += counter(profile, "RowsReturned").unwrap_or_default();
        inputs.into_iter().for_each(|input| add_once(&mut node.inputs, input));
        Some(id)
    }

    /// Each node is taken once, so a damaged profile cannot lead in a circle.
    fn list(&mut self, id: u32, parent: Option<usize>, listing: &mut Listing) -> Result<()> {
        let Some(node) = self.nodes.remove(&id) else { return Ok(()) };
        let place = listing.add(operator(node.kind, node.table, node.rows), parent, 0)?;
        self.details.entry(id).or_default().fill_in(&mut listing.entries[place]);
        node.inputs.into_iter().chain(node.remote_inputs).try_for_each(|input| self.list(input, Some(place), listing))
    }
}
