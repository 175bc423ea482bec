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
    let mut steps =
        run.past_of(scan, cursor).filter_map(|kind| if let Kind::Scan(step) = kind { Some(step) } else { None });
    at_end.map(|summary| &summary.filtered).or(steps.next_back().map(|step| &step.filtered)).map_or(&[], Vec::as_slice)
}

/// Of the rows that a node is counted to have returned, those that never reached the operator above it.
pub fn removed(run: &Run, node: NodeId, cursor: usize) -> u64 {
    let source = run.outline.spine(node).find(|&own| run.outline.nodes[own].kind != "project");
    counts_of(run, source.unwrap_or(node), cursor).iter().map(|counts| counts.removed).sum()
}

/// The others, which did.
pub fn passed_on(run: &Run, node: NodeId, cursor: usize) -> u64 {
    run.returned(node, cursor).saturating_sub(removed(run, node, cursor))
}

fn told(run: &Run, filter: &Outline, Counts { tested, removed }: Counts) -> String {
    let [join, scan] = [filter.join, filter.scan].map(|node| &run.outline.nodes[node].title);
    let rows = counted(tested, "row");
    let outcome = match removed {
        _ if tested == 0 => "It has tested no rows".into(),
        0 => format!("It removed none of the {rows} that it tested"),
        _ => format!("It removed {} of the {rows} that it tested", grouped(removed)),
    };
    let effect = if filter.is_beneath_group && removed > 0 { ", so the GROUP BY makes no groups of them" } else { "" };
    format!("“{join}” sends its keys to “{scan}” as a runtime filter. {outcome}{effect}.")
}

/// A note for each filter that `node` sends or asks, or with none for every filter, and one on how to read them.
/// A filter that never removes a row is left out.
pub fn notes(run: &Run, node: Option<NodeId>, cursor: usize) -> Html {
    let filters = &run.outline.runtime_filters;
    let (mut notes, mut testing, mut counting) = (Vec::new(), "", "");
    for (place, filter) in filters.iter().enumerate() {
        let asked_before = filters[..place].iter().filter(|other| other.scan == filter.scan).count();
        let [counts, at_end] = [cursor, run.last()]
            .map(|step| counts_of(run, filter.scan, step).get(asked_before).copied().unwrap_or_default());
        if at_end.removed > 0 && node.is_none_or(|node| [filter.join, filter.scan].contains(&node)) {
            notes.push(note(&told(run, filter, counts)));
            if !filter.is_beneath_group {
                testing = " It starts after the first batch, and pauses while it removes few.";
            }
            if counts.removed > 0 {
                counting = " The scan still counts the removed rows.";
            }
        }
    }
    let meaning = format!("Such a filter removes rows that cannot match.{testing}{counting}");
    let meaning = (!notes.is_empty()).then(|| note(&meaning));
    notes.into_iter().chain(meaning).collect()
}
