//! Binds a window's columns and its aggregates.

use super::Scope;
use crate::exec::{Layout, Slot};
use crate::over::{Aggregate, SourceTimes};
use crate::prelude::*;
use crate::scenario::query::{Frame, Function, Item, Window};
use crate::table::{Class, Field};

/// One aggregate of the select list.
pub struct Call {
    pub aggregate: Aggregate,
    /// The slot that it fills.
    pub slot: Slot,
    /// Its argument's slot while the select list is bound, and then its place in [`WindowPlan::row`].
    pub argument: Option<usize>,
}

impl Call {
    pub(super) fn new(item: &Item, function: Function, scope: &mut Scope) -> Result<Self> {
        let is_star = item.column.name.is_none() && item.column.table.is_none();
        let argument = (!is_star).then(|| scope.resolve(&item.column)).transpose()?;
        let aggregate = Aggregate::new(&item.to_string(), function, argument.map(|slot| scope.fields[slot].clone()))?;
        Ok(Self { slot: scope.computed(aggregate.result.clone()), aggregate, argument })
    }
}

pub struct WindowPlan {
    pub frame: Frame,
    pub keys: Layout,
    pub rowtime: (Slot, Field),
    /// What is buffered of a row: the `carried` columns that the result needs, and then other arguments.
    pub row: Layout,
    pub carried: usize,
    pub aggregates: Vec<Call>,
    pub source_times: Option<SourceTimes>,
}

impl WindowPlan {
    /// `above` is what the result reads.
    pub(super) fn new(window: &Window, mut aggregates: Vec<Call>, above: &[Slot], scope: &mut Scope) -> Result<Self> {
        let keys = window.partition_by.iter().map(|column| scope.resolve(column)).collect::<Result<_>>()?;
        let rowtime = scope.resolve(&window.order_by)?;
        let field = scope.fields[rowtime].clone();
        if !matches!(field.class(), Class::Integer | Class::Timestamp) {
            let message =
                format!("A window is ordered by a timestamp or an integer, and {} is {}.", field.name, field.ty);
            return Err(Error::new(ErrorKind::Type, "query", message).about(&window.order_by));
        }
        let mut row: Vec<Slot> =
            (0..scope.fields.len()).filter(|slot| above.contains(slot) && scope.homes[*slot].is_some()).collect();
        let carried = row.len();
        for argument in aggregates.iter_mut().filter_map(|call| call.argument.as_mut()) {
            *argument = super::place_of(*argument, &mut row);
        }
        let (keys, row) = (Layout::new(keys, &scope.fields), Layout::new(row, &scope.fields));
        Ok(Self { frame: window.frame, keys, rowtime: (rowtime, field), row, carried, aggregates, source_times: None })
    }

    /// Lets watermarks be taken at the driving table, if the rowtime is one of its columns.
    pub(super) fn watch_source(&mut self, scope: &mut Scope) {
        if let Some((0, column)) = scope.homes[self.rowtime.0] {
            self.source_times = Some(SourceTimes::new(scope.relations[0].table.clone(), column, scope.row_numbers(0)));
        }
    }

    /// What it reads.
    pub(super) fn slots(&self) -> Vec<Slot> {
        let row_numbers = self.source_times.as_ref().map(|source| source.row_numbers);
        [&self.keys.slots[..], &self.row.slots, &[self.rowtime.0], row_numbers.as_slice()].concat()
    }
}
