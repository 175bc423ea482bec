//! Follows single rows into a join's hash table, and through it.
//!
//! A probe row is followed by sending it alone through a second probe of the real table, with the code that pairs batches.

use super::build::HashTable;
use super::matches::Matches;
use super::probe::Probe;
use super::{Key, Spec};
use crate::batch::{Batch, Slot};
use crate::exec::Context;
use crate::expr::Expr;
use crate::operators::followed::{Card, Entry, FOLLOWED, Fate, row_alone};
use crate::prelude::*;
use crate::text::{excerpt, joined};

/// An entry shows so many of its rows.
const LISTED: usize = 3;
/// A row that needs more batches of pairs than this is not followed.
const MOST_BATCHES: usize = 64;

/// One row's key, and whether it has a null that matches nothing.
fn key_of(spec: &Spec, side: fn(&Key) -> &Expr, row: &Batch) -> Result<(String, bool)> {
    let packed = spec.pack_keys(side, row)?;
    let part = |key: &Key| Ok(side(key).field.text(side(key).evaluate(row)?.cell(0)));
    let parts = spec.keys.iter().map(part).collect::<Result<Vec<_>>>()?;
    Ok((if parts.is_empty() { "every row".into() } else { excerpt(&joined(parts, ", ")) }, packed.is_void[0]))
}

/// The first column of one side that is no key.
fn second_column(spec: &Spec, side: fn(&Key) -> &Expr, slots: &[Slot]) -> Vec<Slot> {
    let is_key = |slot: &Slot| spec.keys.iter().any(|key| side(key).slots().contains(slot));
    slots.iter().copied().filter(|slot| !is_key(slot)).take(1).collect()
}

fn build_column(spec: &Spec) -> Vec<Slot> {
    second_column(spec, |key| &key.build, &spec.from_build)
}

fn add_row(entry: &mut Entry, label: String) {
    if entry.parts.len() < LISTED {
        entry.parts.push(if label.is_empty() { "row".into() } else { label })
    } else {
        entry.more += 1
    }
}

pub(super) fn build_rows(spec: &Spec, batch: &Batch, cx: &mut Context) -> Result<()> {
    for (row, _) in cx.rows_to_follow(1, batch) {
        let (key, _) = key_of(spec, |key| &key.build, &row_alone(batch, row))?;
        let card = Card { number: 0, key, rest: cx.cells_text(batch, row, &build_column(spec)) };
        let Some(followed) = cx.followed() else { break };
        let known = followed.state.iter().position(|entry| entry.card.key == card.key);
        let place = known.unwrap_or(followed.state.len());
        followed.state.extend(known.is_none().then(|| Entry::of(Card { rest: String::new(), ..card.clone() })));
        add_row(&mut followed.state[place], card.rest.clone());
        cx.tell(Fate::Built, Some(card), place..place + 1, Vec::new());
    }
    Ok(())
}

/// The entry of a key, as the finished table has it.
fn entry_of(spec: &Spec, table: &HashTable, id: usize, cx: &Context) -> Entry {
    let mut entry = Entry::of(Card { key: table.key_text(spec, id), ..Card::default() });
    let second = build_column(spec);
    let column = spec.from_build.iter().zip(&table.columns).find(|(slot, _)| second.contains(slot));
    let group = &table.groups[id];
    for row in (group.start..group.start + group.len).take(LISTED) {
        let label = column.map(|(&slot, cells)| excerpt(&cx.fields[slot].label(cells.cell(row as usize))));
        add_row(&mut entry, label.unwrap_or_default());
    }
    entry.more = u64::from(group.len).saturating_sub(LISTED as u64);
    entry
}

/// What one row alone comes to.
struct Outcome {
    key_id: Option<usize>,
    matches: u64,
    /// The second columns of the first rows that it makes, or its mark.
    made: Vec<String>,
    is_unknown: bool,
}

/// `None` if the row has too many pairs to try.
fn probe_alone(spec: &Spec, table: &HashTable, row: &Batch, cx: &Context) -> Result<Option<Outcome>> {
    let (mut probe, mut tested) = (Probe::default(), Matches::default());
    probe.look_up(spec, table, row)?;
    tested.begin_batch(spec, table, &probe);
    let key_id = Some(probe.key_ids[0] as usize).filter(|&id| id < table.groups.len());
    // The guard's count of a key's hits is of the real probes alone.
    let hits = key_id.and_then(|id| table.hits.get(id)).map(|hits| (hits, hits.get()));
    let shown = spec.mark.as_ref().map_or(build_column(spec), |mark| vec![mark.slot]);
    let shown = if spec.kind.pairs() || spec.mark.is_some() { shown } else { Vec::new() };
    let (mut out, mut made) = (Batch::new(row.vectors.len()), Vec::new());
    let mut list = |out: &Batch| made.extend((0..out.len.min(FOLLOWED)).map(|place| cx.cells_text(out, place, &shown)));
    for _ in 0..MOST_BATCHES {
        if probe.is_done() {
            break;
        }
        out.len = probe.pair(spec, table, true).pairs;
        probe.gather(spec, table, row, &mut out);
        hits.inspect(|(hits, before)| hits.set(*before));
        if !spec.is_plain() {
            tested.test_pairs(spec, table, &probe, &mut out)?;
        }
        if !spec.kind.pairs() {
            probe.leave_matched_row(&tested.counts);
        }
        list(&out);
    }
    let with_key = probe.match_counts(table).sum::<u32>();
    let matches = u64::from(if spec.is_plain() { with_key } else { tested.counts[0] });
    let mut is_unknown = false;
    if !spec.is_plain() {
        out.clear();
        tested.finish_batch(spec, row, &mut out);
        is_unknown = spec.mark.as_ref().is_some_and(|mark| out.vectors[mark.slot].cell(0).is_none());
        list(&out);
    }
    made.truncate(FOLLOWED);
    Ok((probe.is_done() || spec.is_plain()).then_some(Outcome { key_id, matches, made, is_unknown }))
}

pub(super) fn probe_rows(spec: &Spec, table: &HashTable, batch: &Batch, cx: &mut Context) -> Result<()> {
    for (row, number) in cx.rows_to_follow(0, batch) {
        let alone = row_alone(batch, row);
        let (key, has_null) = key_of(spec, |key| &key.probe, &alone)?;
        let rest = cx.cells_text(batch, row, &second_column(spec, |key| &key.probe, &spec.from_probe));
        // A fault in one of its pairs is for the real probe to meet, which LIMIT may stop first.
        let Ok(Some(Outcome { key_id, matches, made, is_unknown })) = probe_alone(spec, table, &alone, cx) else {
            continue;
        };
        let entry = key_id.map(|id| entry_of(spec, table, id, cx));
        let Some(followed) = cx.followed() else { break };
        // Of a table that is too large to draw, the entries that are looked up are shown.
        if number == 1 && table.null_row as usize > FOLLOWED {
            followed.state.clear();
        }
        let met = entry.map_or(0..0, |entry| {
            let known = followed.state.iter().position(|known| known.card.key == entry.card.key);
            let place = known.unwrap_or(followed.state.len());
            followed.state.extend(known.is_none().then_some(entry));
            place..place + 1
        });
        let card = Card { number, key, rest };
        let made_of = |own: String| {
            if spec.kind.pairs() || spec.mark.is_some() { Card { rest: own, ..card.clone() } } else { card.clone() }
        };
        let made = made.into_iter().map(made_of).collect();
        cx.tell(Fate::Probed { matches, has_null, is_unknown }, Some(card), met, made);
    }
    Ok(())
}

/// `out` has the first build rows that nothing matched.
pub(super) fn unmatched_rows(spec: &Spec, out: &Batch, cx: &mut Context) {
    let has_keys = spec.keys.iter().flat_map(|key| key.build.slots()).all(|slot| spec.from_build.contains(&slot));
    let card = |row: usize| {
        let key = has_keys.then(|| key_of(spec, |key| &key.build, &row_alone(out, row)).ok()).flatten();
        Card {
            number: 0,
            key: key.map_or("row".into(), |(key, _)| key),
            rest: cx.cells_text(out, row, &build_column(spec)),
        }
    };
    let made = (0..out.len.min(FOLLOWED)).map(card).collect();
    cx.tell(Fate::Unmatched, None, 0..0, made);
}
