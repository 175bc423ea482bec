//! Finds the scans that a join's keys can filter.
//!
//! A join's own probe side is one, if that is a scan. And once rows have matched a join on some column, a later join on
//! that column can match no other keys. So the scan of its build side gets the filter too.
//!
//! The guard counts the rows of every scan and join. So a filter never passes a join, whose rows it would change.

use super::{Kind, Node};
use crate::batch::{BATCH_ROWS, Slot};
use crate::exec::NodeId;
use crate::expr::{Conversion, Expr, Op};
use crate::operators::hash_join::{self, Key};
use crate::operators::runtime_filter::Route;
use crate::prelude::*;
use crate::table::Class;

/// A build side gets the keys of only so many of the nearest joins, which have had those of the earlier ones. Otherwise a
/// long chain of joins would send a filter from each to every later one.
const MOST_SENDERS: usize = 3;

/// With `keeps_groups`, no filter goes beneath a GROUP BY.
pub(super) fn routes(root: &Node, keeps_groups: bool) -> Vec<Route> {
    let mut routes = Vec::new();
    for node in root.all() {
        let (Kind::Join(spec), [probe, build]) = (&node.kind, node.inputs.as_slice()) else { continue };
        for (part, key) in spec.keys.iter().enumerate().filter(|(_, key)| !key.null_matches_null) {
            if drops_unmatched(spec) && is_worth_filtering(probe) {
                let key = key.probe.clone();
                routes.push(Route { join: node.id, part, scan: probe.id, key, is_beneath_group: false });
            }
            // A mark depends on build rows that match nothing.
            let needs_all_build_rows = spec.kind.keeps_unmatched_build_rows() || spec.mark.is_some();
            let Some([probed, built]) = columns_of(key).filter(|_| !needs_all_build_rows) else { continue };
            let Some((scan, is_beneath_group)) = scan_of(build, built, spec) else { continue };
            if !(is_beneath_group && keeps_groups) {
                let route = |Matched { join, part, key: earlier }| {
                    Some(Route {
                        join,
                        part,
                        scan,
                        key: in_words_of(earlier, column_in(&key.build)?)?,
                        is_beneath_group,
                    })
                };
                routes.extend(keys_matched(probe, probed).into_iter().take(MOST_SENDERS).filter_map(route));
            }
        }
    }
    routes
}

fn drops_unmatched(join: &hash_join::Spec) -> bool {
    matches!(join.kind, hash_join::Kind::Inner | hash_join::Kind::Semi)
}

fn is_worth_filtering(node: &Node) -> bool {
    matches!(&node.kind, Kind::Scan(scan) if scan.table.rows() > BATCH_ROWS)
}

/// The column that one side of a key is. Texts of two tables are first coded in one dictionary, which changes no value.
fn column_in(side: &Expr) -> Option<&Expr> {
    match (&side.op, side.args.as_slice()) {
        (Op::Column(_), _) => Some(side),
        (Op::Remembered(_) | Op::Cast(Conversion::IMPLICIT), [text])
            if [side, text].iter().all(|expr| expr.field.class() == Class::Text) =>
        {
            column_in(text)
        }
        _ => None,
    }
}

/// A key's column on the probe side and on the build side, if it compares just those.
fn columns_of(key: &Key) -> Option<[Slot; 2]> {
    Some([column_in(&key.probe)?.as_slot()?, column_in(&key.build)?.as_slot()?]).filter(|_| !key.null_matches_null)
}

/// A column as the words that a key's hash table holds. A table's own dictionary can take no texts from another.
fn in_words_of(key: &Key, column: &Expr) -> Option<Expr> {
    match key.build.as_slot() {
        Some(_) => column.field.shares_words_with(&key.build.field).then(|| column.clone()),
        None => column.clone().converted(&key.build.field).ok().map(Expr::prepared),
    }
}

/// One part of a join's key.
struct Matched<'a> {
    join: NodeId,
    part: usize,
    key: &'a Key,
}

/// Each key whose hash table has every value that `node` returns in a column, from the nearest.
fn keys_matched(node: &Node, column: Slot) -> Vec<Matched<'_>> {
    let mut found = Vec::new();
    match &node.kind {
        Kind::Join(spec) => {
            let has_column = |key| columns_of(key).is_some_and(|columns| columns.contains(&column));
            let parts = (0..spec.keys.len()).filter(|&part| drops_unmatched(spec) && has_column(&spec.keys[part]));
            found.extend(parts.map(|part| Matched { join: node.id, part, key: &spec.keys[part] }));
            // The rows of a build side that is only searched are not returned.
            let returned = node.inputs.iter().take(if spec.kind.pairs() { 2 } else { 1 });
            returned.for_each(|input| found.extend(keys_matched(input, column)));
        }
        _ if passes_on(node, column) => found = keys_matched(&node.inputs[0], column),
        _ => {}
    }
    found
}

fn passes_on(node: &Node, column: Slot) -> bool {
    match &node.kind {
        Kind::Project(computed) => computed.iter().all(|(slot, _)| *slot != column),
        Kind::Filter(_) => true,
        _ => false,
    }
}

/// The scan that a column of a join's build side comes from, and whether a GROUP BY lies between.
fn scan_of(node: &Node, column: Slot, join: &hash_join::Spec) -> Option<(NodeId, bool)> {
    let beneath = || scan_of(&node.inputs[0], column, join);
    let is_joined_on =
        |slot: &Slot| join.keys.iter().any(|key| column_in(&key.build).and_then(Expr::as_slot) == Some(*slot));
    match &node.kind {
        Kind::Scan(_) => is_worth_filtering(node).then_some((node.id, false)),
        // Joined on all its keys, a group matches a row at most once. So their number decides nothing.
        Kind::Group(spec) if spec.keys.slots.contains(&column) && spec.keys.slots.iter().all(is_joined_on) => {
            beneath().map(|(scan, _)| (scan, true))
        }
        // How many rows would have passed a condition is not known, so only HAVING may lie between.
        Kind::Filter(_) => beneath().filter(|&(_, is_beneath_group)| is_beneath_group),
        _ => passes_on(node, column).then(beneath).flatten(),
    }
}
