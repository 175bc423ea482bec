//! Chooses the order of the joins: the smallest table first, and then always the smallest that a condition connects.

use super::{Conditions, Scope};
use crate::batch::Slot;
use crate::expr::Filter;
use crate::prelude::*;
use crate::query::Name;
use crate::stats::{Estimate, Interval, Kept, Order, Statistics, TimeFormat};
use crate::table::{Field, Type};

pub fn choose(scope: &Scope, conditions: &Conditions, statistics: &Statistics, has_window: bool) -> Order {
    let mut left: Vec<usize> = (0..scope.relations.len()).collect();
    let tables: Vec<Estimate> =
        left.iter().map(|&relation| estimate(relation, scope, &conditions.filters, statistics)).collect();
    let kept = match tables.iter().position(|table| !table.confidence.is_usable()) {
        _ if !statistics.settings.reorders_joins => Some(Kept::SwitchedOff),
        _ if !(2..=10).contains(&(tables.len() - 1)) => Some(Kept::JoinCount),
        _ if scope.relations.iter().any(|relation| relation.optional) => Some(Kept::LeftJoin),
        unusable => unusable.map(Kept::Unusable),
    };
    // A window's late rows depend on the order of arrival, so its stream stays the table in FROM.
    let fixed = if kept.is_some() { left.len() } else { has_window.into() };
    let mut chosen: Vec<usize> = left.drain(..fixed).collect();
    let links: Vec<_> = conditions.equal.iter().map(|pair| pair.map(|slot| scope.relation_of(slot))).collect();
    let is_linked = |one: usize, other: usize| {
        links.contains(&[Some(one), Some(other)]) || links.contains(&[Some(other), Some(one)])
    };
    // Ties keep the written order. A table that nothing connects comes last, as a cross join.
    let rank = |relation: usize, chosen: &[usize]| {
        (
            !chosen.iter().any(|&other| is_linked(relation, other)),
            tables[relation].filtered.or(tables[relation].rows.known()),
        )
    };
    while let Some(place) = (0..left.len()).min_by_key(|&place| rank(left[place], &chosen)) {
        chosen.push(left.remove(place));
    }
    Order { tables, chosen, kept, has_window }
}

fn estimate(relation: usize, scope: &Scope, filters: &[Filter], statistics: &Statistics) -> Estimate {
    let own = &scope.relations[relation];
    let known = statistics.of(&own.name);
    // A table outside the catalog has no declared time column, so any TIMESTAMP column will do.
    let is_time = |field: &Field| match known {
        Some(known) => known.time_column.clone().is_some_and(|name| Name::from(name).matches(&field.name)),
        None => field.ty == Type::Timestamp,
    };
    let mut parts = Vec::new();
    conjuncts(filters, &mut parts);
    let on_time = |slot: &Slot| scope.relation_of(*slot) == Some(relation) && is_time(&scope.fields[*slot]);
    let time = parts.iter().map(|(slot, _)| *slot).find(on_time);
    let column = time.and_then(|slot| scope.homes[slot]).map(|(_, column)| column);
    let resolver = known.map_or_else(|| statistics.plain(&own.table, column), |known| known.resolver.clone());
    let format = known.map_or(&TimeFormat::Timestamp, |known| &known.format);
    let answer = resolver.answer(None);
    let filtered = time.zip(answer.rows.known()).map(|(slot, rows)| {
        let mut intervals =
            parts.iter().filter(|part| part.0 == slot).map(|(_, filter)| interval(filter, &scope.fields[slot], format));
        let range = intervals.try_fold(i64::MIN..i64::MAX, |all, next| {
            next.map(|next| all.start.max(next.start)..all.end.min(next.end))
        });
        range.and_then(|range| resolver.within(&range).known()).map_or(rows.div_ceil(4), |within| within.min(rows))
    });
    Estimate { table: own.title.clone(), rows: answer.rows, confidence: answer.confidence, filtered }
}

/// The parts of WHERE that every row must pass and that bound one column.
fn conjuncts<'a>(filters: &'a [Filter], found: &mut Vec<(Slot, &'a Filter)>) {
    for filter in filters {
        match filter {
            Filter::And(parts) => conjuncts(parts, found),
            Filter::Within(slot, _) | Filter::ByCode(slot, _) => found.push((*slot, filter)),
            _ => {}
        }
    }
}

/// The instants that a filter on the time column lets through, if its values can be read as instants.
fn interval(filter: &Filter, field: &Field, format: &TimeFormat) -> Option<Interval> {
    match (filter, field.ty) {
        (Filter::Within(_, words), Type::Timestamp) => Some(*words.start()..words.end().saturating_add(1)),
        (Filter::Within(_, words), Type::Int | Type::Long) => {
            Some(format.first_instant(*words.start())?..format.first_instant(words.end().saturating_add(1))?)
        }
        (Filter::ByCode(_, passes), _) => {
            let dictionary = field.dictionary();
            let passing = dictionary.entries().zip(passes).filter(|(_, passes)| **passes);
            let instants: Vec<i64> = passing.map(|(entry, _)| format.instant(entry)).collect::<Option<_>>()?;
            Some(*instants.iter().min()?..instants.iter().max()?.saturating_add(1))
        }
        _ => None,
    }
}
