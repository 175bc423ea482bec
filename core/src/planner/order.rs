//! Pinot's order for a chain of written joins: the smallest table first, and then always the smallest that a condition
//! connects. It goes by the statistics, and only with `useJoinReorder`.

use super::Planner;
use super::relation::{Condition, Join, Relation, Slots, Source, Step};
use crate::batch::{Batch, Slot};
use crate::decisions::statistics::{Estimate, Interval, Kept, Order, TimeFormat};
use crate::expr::{Expr, Op};
use crate::operators::hash_join::Kind;
use crate::prelude::*;
use crate::query::{Comparison, Name};
use crate::table::{Class, Field, Type, compare_across};

/// A chain of joins of stored tables, from its first table to its last.
#[derive(Default)]
struct Chain<'a> {
    sources: Vec<&'a Source>,
    joins: Vec<&'a Join>,
}

impl<'a> Chain<'a> {
    fn of(relation: &'a Relation) -> Option<Self> {
        match (&relation.step, relation.inputs.as_slice()) {
            (Step::Scan(source), _) => Some(Self { sources: vec![source], ..Self::default() }),
            (Step::Join(join), [earlier, Relation { step: Step::Scan(source), .. }]) if join.is_written => {
                let mut chain = Self::of(earlier)?;
                chain.sources.push(source);
                chain.joins.push(join);
                Some(chain)
            }
            _ => None,
        }
    }

    fn is_linked(&self, one: usize, other: usize) -> bool {
        let [one, other] = [one, other].map(|place| Slots::from_iter(self.sources[place].slots.iter().copied()));
        self.joins.iter().flat_map(|join| &join.conditions).any(|condition| condition.equates(&one, &other).is_some())
    }
}

impl Planner<'_> {
    /// `filters` is the query's WHERE.
    pub(super) fn order_chain(&mut self, relation: Relation, filters: &[Condition], has_window: bool) -> Relation {
        let is_asked = self.wishes.reorders || !self.statistics.tables.is_empty();
        let Some(chain) = Chain::of(&relation).filter(|chain| is_asked && !chain.joins.is_empty()) else {
            return relation;
        };
        let order = self.choose(&chain, filters, has_window);
        let arranged = arrange(relation, &order);
        self.is_reordered |= order.is_reordered();
        self.order = Some(order);
        arranged
    }

    fn choose(&self, chain: &Chain, filters: &[Condition], has_window: bool) -> Order {
        let mut left = Vec::from_iter(0..chain.sources.len());
        let tables = Vec::from_iter(chain.sources.iter().map(|source| self.ask_statistics(source, filters)));
        let kept = match tables.iter().position(|table| !table.confidence.is_usable()) {
            _ if !self.wishes.reorders => Some(Kept::SwitchedOff),
            _ if !(2..=10).contains(&chain.joins.len()) => Some(Kept::JoinCount),
            _ if chain.joins.iter().any(|join| join.kind != Kind::Inner) => Some(Kept::LeftJoin),
            unusable => unusable.map(Kept::Unusable),
        };
        // A window's late rows depend on the order of arrival, so its stream stays the table in FROM.
        let fixed = if kept.is_some() { left.len() } else { has_window.into() };
        let mut chosen = Vec::from_iter(left.drain(..fixed));
        // Ties keep the written order. A table that nothing connects comes last, as a cross join.
        let rank = |table: usize, chosen: &[usize]| {
            let is_connected = chosen.iter().any(|&other| chain.is_linked(table, other));
            (!is_connected, tables[table].filtered.or(tables[table].rows.known()))
        };
        while let Some(place) = (0..left.len()).min_by_key(|&place| rank(left[place], &chosen)) {
            chosen.push(left.remove(place));
        }
        Order { tables, chosen, kept, has_window, fewer_as_written: None }
    }

    fn ask_statistics(&self, source: &Source, filters: &[Condition]) -> Estimate {
        let known = self.statistics.of(&source.name);
        // A table outside the catalog has no declared time column, so any column of times or dates will do.
        let is_time = |field: &Field| match known {
            Some(known) => known.time_column.clone().is_some_and(|name| Name::from(name).matches(&field.name)),
            None => field.class() == Class::Timestamp,
        };
        let bounds =
            Vec::from_iter(filters.iter().filter_map(|filter| Some((bounded_column(&filter.expr)?, &filter.expr))));
        let time = bounds
            .iter()
            .map(|(slot, _)| *slot)
            .find(|slot| source.slots.contains(slot) && is_time(&self.fields[*slot]));
        let column = source.slots.iter().position(|&slot| Some(slot) == time);
        let resolver =
            known.map_or_else(|| self.statistics.plain(&source.table, column), |known| known.resolver.clone());
        let format = known.map_or(&TimeFormat::Timestamp, |known| &known.format);
        let answer = resolver.answer(None);
        let filtered = time.zip(answer.rows.known()).map(|(time, rows)| {
            let mut intervals =
                bounds.iter().filter(|(slot, _)| *slot == time).map(|(_, bound)| interval(bound, time, format));
            let overlap = |all: Interval, next: Option<Interval>| {
                next.map(|next| all.start.max(next.start)..all.end.min(next.end))
            };
            let range = intervals.try_fold(i64::MIN..i64::MAX, overlap);
            range.and_then(|range| resolver.within(&range).known()).map_or(rows.div_ceil(4), |within| within.min(rows))
        });
        Estimate { table: source.title.clone(), rows: answer.rows, confidence: answer.confidence, filtered }
    }
}

/// The chain in the chosen order, with each condition at the first join that has its columns.
fn arrange(mut relation: Relation, order: &Order) -> Relation {
    let mut scans = Vec::new();
    let mut joins = Vec::new();
    while let Step::Join(join) = relation.step {
        scans.extend(relation.inputs.pop());
        joins.push((join, relation.part));
        relation = relation.inputs.remove(0);
    }
    scans.push(relation);
    scans.reverse();
    joins.reverse();
    for (scan, table) in scans.iter_mut().zip(&order.tables) {
        scan.estimate = table.filtered.or(table.rows.known()).filter(|_| table.confidence.is_usable());
    }
    let is_moved = |_: &_| order.is_reordered();
    let mut moved =
        Vec::from_iter(joins.iter_mut().filter(is_moved).flat_map(|(join, _)| core::mem::take(&mut join.conditions)));
    let mut relation = scans[order.chosen[0]].clone();
    for (&table, (join, part)) in order.chosen[1..].iter().zip(joins) {
        relation = Relation::new(Step::Join(join), vec![relation, scans[table].clone()]);
        relation.part = part.filter(|_| !order.is_reordered());
        let outputs = relation.outputs();
        if let Step::Join(join) = &mut relation.step {
            join.conditions.extend(moved.extract_if(.., |condition| condition.is_within(&outputs)));
        }
    }
    relation.filtered(moved)
}

/// The column that a condition compares with a constant, if it lets only a range of it through.
fn bounded_column(condition: &Expr) -> Option<Slot> {
    let (Op::Compare(comparison), [column, constant]) = (&condition.op, condition.args.as_slice()) else { return None };
    let is_range = *comparison != Comparison::NotEqual || column.field.is_coded();
    column.as_slot().filter(|_| is_range && constant.as_constant().flatten().is_some())
}

/// The instants that a comparison of the time column lets through, if its values can be read as instants.
fn interval(bound: &Expr, slot: Slot, format: &TimeFormat) -> Option<Interval> {
    let (Op::Compare(comparison), [Expr { field, .. }, constant]) = (&bound.op, bound.args.as_slice()) else {
        return None;
    };
    if field.is_coded() {
        let mut every_text = Batch { len: field.dictionary().len(), ..Batch::new(slot + 1) };
        every_text.vectors[slot] = (0..every_text.len as i64).map(Some).collect();
        let instant = |code: u32| format.instant(field.dictionary().get(code.into()));
        let instants: Vec<i64> = bound.passing(&every_text).ok()?.into_iter().map(instant).collect::<Option<_>>()?;
        return Some(*instants.iter().min()?..instants.iter().max()?.saturating_add(1));
    }
    // The constant may have a fraction, so these are the first whole values that reach it and that pass it.
    let word = constant.as_constant()??;
    let reaching = if constant.field.scale.is_some() || constant.field.ty == Type::Double {
        libm::ceil(constant.field.magnitude(word)?) as i64
    } else {
        word
    };
    let passing = reaching.saturating_add(compare_across(field, reaching, &constant.field, word).is_eq().into());
    let values = match comparison {
        Comparison::Less => i64::MIN..reaching,
        Comparison::AtMost => i64::MIN..passing,
        Comparison::Greater => passing..i64::MAX,
        Comparison::AtLeast => reaching..i64::MAX,
        _ => reaching..passing,
    };
    match field.ty {
        Type::Timestamp | Type::Date => Some(values),
        Type::Int | Type::Long => Some(format.first_instant(values.start)?..format.first_instant(values.end)?),
        _ => None,
    }
}
