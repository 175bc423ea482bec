//! The joins of a plan, as the guard and the page see them.

use super::{JoinNodes, JoinOutline, Outline, Role, Settings, Watched};
use crate::operators::hash_join::Spec;
use crate::planner::{Kind, Node};
use crate::prelude::*;

/// The joins at and beneath a node, in the order in which their build sides are finished.
pub fn joins(node: &Node) -> Vec<(&Node, &Spec)> {
    let (stores, others): (Vec<&Node>, _) = node.inputs.iter().partition(|input| matches!(input.kind, Kind::Store(_)));
    let mut found = Vec::from_iter(stores.into_iter().chain(others).flat_map(joins));
    if let Kind::Join(spec) = &node.kind {
        found.push((node, spec));
    }
    found
}

pub fn watched(root: &Node) -> Watched {
    let joins = joins(root);
    let role = |scan: &Node| {
        let is_on_build_side = |(join, _): &(&Node, _)| join.inputs[1].all().iter().any(|node| node.id == scan.id);
        joins.iter().position(is_on_build_side).map_or(Role::Driver, Role::Build)
    };
    let nodes =
        |(join, _): &(&Node, _)| JoinNodes { join: join.id, probe: join.inputs[0].id, build: join.inputs[1].id };
    Watched {
        scans: root.all().into_iter().filter(|node| node.is_scan()).map(|scan| (scan.id, role(scan))).collect(),
        joins: joins.iter().map(nodes).collect(),
    }
}

pub fn outline(root: &Node, settings: Settings) -> Option<Outline> {
    let joins = Some(joins(root)).filter(|joins| !joins.is_empty())?;
    let title = |node: &Node| match node.spine().last().unwrap_or(node) {
        Node { kind: Kind::Scan(scan), .. } => scan.title.clone(),
        source => source.title.to_lowercase().replace("read ", ""),
    };
    let rows = |node: &Node| node.driver().map_or(1, |(_, scan)| scan.table.rows() as u64);
    let outline = |(join, spec): &(&Node, &Spec)| JoinOutline {
        table: title(&join.inputs[1]),
        kind: spec.kind,
        keys: spec.on.clone(),
        node: join.id,
    };
    let builds = Vec::from_iter(joins.iter().map(|(join, _)| rows(&join.inputs[1])));
    let is_link = |(join, spec): &(&Node, &Spec)| {
        let is_on_spine = root.spine().any(|node| node.id == join.id);
        let stream = join.inputs[0].source();
        is_on_spine && stream.is_scan() && join.inputs[1].is_scan() && !spec.kind.keeps_unmatched_build_rows()
    };
    let is_chain = joins.iter().all(is_link);
    Some(Outline {
        is_chain,
        is_profile: false,
        driver: title(root),
        joins: joins.iter().map(outline).collect(),
        output_bound: settings.output_bound(rows(root), &builds).filter(|_| is_chain),
        product: builds.iter().fold(rows(root) as f64, |product, &rows| product * rows.max(1) as f64),
        pairing: None,
        settings,
    })
}
