//! Binds a window's columns and its aggregates.

use super::{Scope, place_of};
use crate::batch::Slot;
use crate::exec::Layout;
use crate::over::{Aggregate, Call, SourceTimes, Spec};
use crate::prelude::*;
use crate::query::{Function, Item, Query};
use crate::table::Class;

/// One aggregate of the select list. Its argument is a slot until [`bind`] gives it a place in the buffered row.
pub fn call(item: &Item, function: Function, scope: &mut Scope) -> Result<Call> {
    let is_star = item.column.name.is_none() && item.column.table.is_none();
    let argument = (!is_star).then(|| scope.resolve(&item.column)).transpose()?;
    let aggregate = Aggregate::new(&item.to_string(), function, argument.map(|slot| scope.fields[slot].clone()))?;
    Ok(Call { slot: scope.computed(aggregate.result.clone()), aggregate, argument })
}

/// `above` is what the result reads.
pub fn bind(query: &Query, mut aggregates: Vec<Call>, above: &[Slot], scope: &mut Scope) -> Result<Option<Spec>> {
    let Some(window) = &query.window else { return Ok(None) };
    let keys = window.partition_by.iter().map(|column| scope.resolve(column)).collect::<Result<_>>()?;
    let rowtime = scope.resolve(&window.order_by)?;
    let field = scope.fields[rowtime].clone();
    if !matches!(field.class(), Class::Integer | Class::Timestamp) {
        let message = format!("A window is ordered by a timestamp or an integer, and {} is {}.", field.name, field.ty);
        return Err(Error::new(ErrorKind::Type, "query", message).about(&window.order_by));
    }
    let mut row =
        Vec::from_iter((0..scope.fields.len()).filter(|slot| above.contains(slot) && scope.homes[*slot].is_some()));
    let carried = row.len();
    for argument in aggregates.iter_mut().filter_map(|call| call.argument.as_mut()) {
        *argument = place_of(*argument, &mut row);
    }
    let source_times = match scope.homes[rowtime] {
        Some((0, column)) if query.filter.is_some() || !query.joins.is_empty() => {
            Some(SourceTimes::new(scope.relations[0].table.clone(), column, scope.row_numbers(0)))
        }
        _ => None,
    };
    let keys = Layout::new(keys, &scope.fields);
    let row = Layout::new(row, &scope.fields);
    Ok(Some(Spec { frame: window.frame, keys, rowtime, rowtime_field: field, row, carried, aggregates, source_times }))
}
