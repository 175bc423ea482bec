//! What is said of the runtime filters that a join sends and a scan asks.

use cutoff_core::operators::runtime_filter::{Counts, Outline};
use cutoff_core::run::{Kind, NodeId};
use yew::prelude::*;

use crate::format::{counted, grouped};
use crate::state::Run;
use crate::widgets::note;

/// What each of a scan's filters has done by a step.
fn counts_of(run: &Run, scan: NodeId, cursor: usize) -> &[Counts] {
    let at_end = run.summary_at(cursor).and_then(|summary| summary.scans.iter().find(|own| own.node == scan));
    let steps =
        run.past_of(scan, cursor).filter_map(|kind| if let Kind::Scan(step) = kind { Some(step) } else { None });
    at_end.map(|summary| &summary.filtered).or(steps.last().map(|step| &step.filtered)).map_or(&[], Vec::as_slice)
}

/// Of the rows that a node is counted to have returned, those that never reached the operator above it.
pub fn removed(run: &Run, node: NodeId, cursor: usize) -> u64 {
    let source = run.outline.spine(node).find(|&own| run.outline.nodes[own].kind != "project");
    counts_of(run, source.unwrap_or(node), cursor).iter().map(|counts| counts.removed).sum()
}

fn told(run: &Run, node: NodeId, filter: &Outline, Counts { tested, removed }: Counts) -> String {
    let title = |node: NodeId| &run.outline.nodes[node].title;
    let way = match node == filter.scan {
        true => format!("This scan gets the keys of “{}” as a runtime filter.", title(filter.join)),
        false => format!("“{}” sends its keys to “{}” as a runtime filter.", title(filter.join), title(filter.scan)),
    };
    let rows = counted(tested, "row");
    let outcome = match removed {
        _ if tested == 0 => "It has tested no rows.".into(),
        0 => format!("It removed none of the {rows} that it tested."),
        _ => format!("It removed {} of the {rows} that it tested, since they cannot match.", grouped(removed)),
    };
    let counting = match filter.is_beneath_group {
        _ if removed == 0 => "",
        true => " The scan still counts them, but the GROUP BY above it makes no groups of them.",
        false => " The scan and the join still count them.",
    };
    format!("{way} {outcome}{counting}")
}

/// A note for each filter that `node` sends or asks, or with none for every filter that has removed a row.
pub fn notes(run: &Run, node: Option<NodeId>, cursor: usize) -> Html {
    let filters = &run.outline.runtime_filters;
    let note_of = |(place, filter): (usize, &Outline)| {
        let asked_before = filters[..place].iter().filter(|other| other.scan == filter.scan).count();
        let counts = counts_of(run, filter.scan, cursor).get(asked_before).copied().unwrap_or_default();
        let is_wanted = node.map_or(counts.removed > 0, |node| [filter.join, filter.scan].contains(&node));
        is_wanted.then(|| note(&told(run, node.unwrap_or(filter.join), filter, counts)))
    };
    filters.iter().enumerate().filter_map(note_of).collect()
}
