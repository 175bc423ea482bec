//! Binds the calls that run over a window, and decides whether they stream.
//!
//! A SELECT streams if all its window calls are plain aggregates over one window that runs from the start of the
//! partition to the current row, in the order of a time or an integer. Any other SELECT sorts its partitions.

use core::cell::Cell;

use super::call::{name_of, refuse_aggregate_clauses};
use super::expr::Binder;
use super::scope::Scope;
use super::select::Columns;
use super::time::is_interval;
use crate::aggregate::{self, Aggregate};
use crate::batch::Slot;
use crate::decisions::windows;
use crate::expr::{Expr, common_field, wrong_count};
use crate::operators::sorted_window::{self, Edge};
use crate::planner::relation::{Ordered, Relation, Step};
use crate::planner::subquery::Subquery;
use crate::planner::{Planner, unsupported};
use crate::prelude::*;
use crate::query::{self, Bound, Call, ExprKind, Frame, Key, Operator, OrderKey, Over, Query, Span};
use crate::table::{Class, Field, Type};
use crate::text::excerpt;

/// The functions that need a window.
pub const NAMES: &str =
    "ROW_NUMBER RANK DENSE_RANK PERCENT_RANK CUME_DIST NTILE LAG LEAD FIRST_VALUE LAST_VALUE NTH_VALUE";

/// Those of them that give the value of some row.
pub const WITH_VALUE: [&str; 5] = ["LAG", "LEAD", "FIRST_VALUE", "LAST_VALUE", "NTH_VALUE"];

/// The window calls of one SELECT.
pub struct Windows {
    pub streams: bool,
    pub calls: Vec<Windowed>,
    /// Those within the calls' arguments and windows.
    pub subqueries: Vec<Subquery>,
}

pub struct Windowed {
    written: Call,
    over: Over,
    function: Function,
    /// Its arguments, its partition's keys, those of its order, and the values at which its RANGE starts and ends.
    pub inputs: [Vec<Expr>; 5],
    slot: Slot,
}

enum Function {
    /// With the flag that it raises if a sum wraps.
    Streaming(Aggregate, Rc<Cell<bool>>),
    Sorted(sorted_window::Function),
}

impl Windows {
    pub fn of(query: &Query, scope: &Scope, planner: &Planner) -> Self {
        // A call's window as a stream's keys, rowtime and frame, if it can be one.
        let as_stream = |call: &Call| {
            let window = call.running()?;
            let keys: Vec<Slot> =
                window.partition_by.iter().map(|key| scope.resolve(key).ok()).collect::<Option<_>>()?;
            let rowtime = scope.resolve(&window.order_by).ok()?;
            let is_rowtime = matches!(planner.fields[rowtime].class(), Class::Integer | Class::Timestamp);
            is_rowtime.then_some((keys, rowtime, window.frame))
        };
        let windows = Vec::from_iter(query.window_calls().iter().map(as_stream));
        let streams =
            windows.first().is_some_and(|first| first.is_some() && windows.iter().all(|other| other == first));
        Self { streams, calls: Vec::new(), subqueries: Vec::new() }
    }
}

impl Binder<'_, '_> {
    pub(super) fn bind_window_call(&mut self, call: &Call, name: &str, over: &Over) -> Result<Expr> {
        let Some(mut windows) = self.windows.take() else {
            let advice =
                if ["WHERE", "HAVING"].contains(&self.place) { "Use QUALIFY" } else { "Select it in a subquery" };
            let message =
                format!("{} runs over a window, which cannot be in {}. {advice}.", excerpt(&name_of(call)), self.place);
            return Err(unsupported(message));
        };
        if !windows.calls.iter().any(|known| known.written == *call) {
            let outer_place = core::mem::replace(&mut self.place, "another window call");
            core::mem::swap(&mut self.subqueries, &mut windows.subqueries);
            windows.calls.push(self.bind_windowed(call, name, over, windows.streams)?);
            core::mem::swap(&mut self.subqueries, &mut windows.subqueries);
            self.place = outer_place;
        }
        let slot = windows.calls.iter().find(|known| known.written == *call).map_or(0, |known| known.slot);
        self.windows = Some(windows);
        Ok(self.planner.column(slot))
    }

    fn bind_windowed(&mut self, call: &Call, name: &str, over: &Over, streams: bool) -> Result<Windowed> {
        let (function, arguments, result) = if aggregate::is_aggregate(name) {
            let (function, aggregate) = self.bind_window_aggregate(call, name, over, streams)?;
            (function, aggregate.inputs, aggregate.result)
        } else {
            refuse_aggregate_clauses(call)?;
            let (function, arguments) = self.bind_ranking(name, &call.args)?;
            let result = match (&function, arguments.first()) {
                (_, Some(value)) => Field { nullable: true, ..value.field.clone() },
                (sorted_window::Function::PercentRank | sorted_window::Function::CumulativeShare, _) => {
                    Field::computed(Type::Double)
                }
                _ => Field::new("", Type::Long, false),
            };
            (Function::Sorted(function), arguments, result)
        };
        let keys = over.partition_by.iter().map(|key| self.bind_named(key)).collect::<Result<_>>()?;
        let order = over.order_by.iter().map(|key| self.bind_order_key(key)).collect::<Result<_>>()?;
        let start = Vec::from_iter(self.bind_range_edge(&over.bounds.from, over)?);
        let end = Vec::from_iter(self.bind_range_edge(&over.bounds.to, over)?);
        let slot = self.planner.new_slot(result.named(&name_of(call)))?;
        Ok(Windowed {
            written: call.clone(),
            over: over.clone(),
            function,
            inputs: [arguments, keys, order, start, end],
            slot,
        })
    }

    fn bind_window_aggregate(
        &mut self,
        call: &Call,
        name: &str,
        over: &Over,
        streams: bool,
    ) -> Result<(Function, Aggregate)> {
        let signature = self.bind_signature(call)?;
        let mut aggregate = self.aggregate_of(call, &signature)?;
        if streams {
            let has_wrapped = Rc::new(Cell::new(false));
            if let Some(narrowed) =
                windows::narrowed(name, &signature, has_wrapped.clone()).filter(|_| self.planner.has_watermarks)
            {
                aggregate = narrowed;
                self.planner.aggregates.push(aggregate.clone());
            }
            return Ok((Function::Streaming(aggregate.clone(), has_wrapped), aggregate));
        }
        if !aggregate.can_slide() && over.bounds.from != Bound::Unbounded {
            let advice = "Start the frame at UNBOUNDED PRECEDING, or use the exact function";
            return Err(unsupported(format!("{name} keeps a sketch, which cannot forget a row. {advice}.")));
        }
        Ok((Function::Sorted(sorted_window::Function::Aggregate(aggregate.clone())), aggregate))
    }

    /// Where a RANGE has a distance: the ordering value, moved by that.
    fn bind_range_edge(&mut self, bound: &Bound, over: &Over) -> Result<Option<Expr>> {
        let (distance, is_earlier) = match (bound, over.bounds.frame) {
            (Bound::Unbounded | Bound::Offset(0), _) | (Bound::Offset(_), Frame::Rows) => return Ok(None),
            (_, Frame::Rows) => return Err(unsupported("A ROWS frame counts whole rows. For a distance, use RANGE.")),
            (Bound::Offset(offset), _) => (ExprKind::Number(offset.unsigned_abs().to_string()).into(), *offset < 0),
            (Bound::Preceding(distance), _) => ((**distance).clone(), true),
            (Bound::Following(distance), _) => ((**distance).clone(), false),
        };
        let [OrderKey { by: Key::Expr(key), descending, .. }] = over.order_by.as_slice() else {
            return Err(unsupported("A RANGE frame with a distance needs one key in its ORDER BY."));
        };
        let amounts = match is_interval(&distance) {
            true => self.bind_interval(&distance)?.into_iter().map(|(amount, _)| amount).collect(),
            false => vec![self.bind(&distance)?],
        };
        let size = |amount: &Expr| amount.as_constant().flatten().and_then(|word| amount.field.magnitude(word));
        if !amounts.iter().all(|amount| amount.field.is_numeric() && size(amount).is_some_and(|size| size >= 0.0)) {
            return Err(unsupported("The distance of a RANGE frame must be a constant that is not negative.")
                .about(distance.span));
        }
        let sign = if is_earlier == *descending { Operator::Add } else { Operator::Subtract };
        Ok(Some(self.bind(&query::Expr::operate(key.clone(), sign, distance))?.named("the frame's edge")))
    }

    /// A function that is no aggregate, and its arguments.
    fn bind_ranking(&mut self, name: &str, written: &[query::Expr]) -> Result<(sorted_window::Function, Vec<Expr>)> {
        let mut args = self.bind_all(written)?;
        let whole = |number: &Expr| number.as_constant().flatten().filter(|_| number.field.class() == Class::Integer);
        let count = |number: Expr| {
            let count = whole(&number).filter(|&count| count > 0).map(|count| count.min(i32::MAX.into()) as usize);
            count.ok_or_else(|| {
                unsupported(format!("{name} needs a constant whole number of 1 or more.")).about(number.span)
            })
        };
        let function = match (name, args.len()) {
            ("ROW_NUMBER", 0) => sorted_window::Function::RowNumber,
            ("RANK", 0) => sorted_window::Function::Rank,
            ("DENSE_RANK", 0) => sorted_window::Function::DenseRank,
            ("PERCENT_RANK", 0) => sorted_window::Function::PercentRank,
            ("CUME_DIST", 0) => sorted_window::Function::CumulativeShare,
            ("NTILE", 1) => sorted_window::Function::Tile(count(args.remove(0))?),
            ("NTH_VALUE", 2) => sorted_window::Function::Nth(count(args.remove(1))? - 1),
            ("FIRST_VALUE", 1) => sorted_window::Function::Nth(0),
            ("LAST_VALUE", 1) => sorted_window::Function::LastValue,
            ("LAG" | "LEAD", 1..=3) => {
                let offset = if args.len() > 1 { args.remove(1) } else { Expr::integer(1) };
                let offset = whole(&offset)
                    .ok_or_else(|| unsupported(format!("The offset of {name} must be a constant whole number.")))?;
                args.resize(2, Expr::null());
                let common = common_field(&[&args[0], &args[1]])?;
                args = args.into_iter().map(|arg| arg.converted(&common)).collect::<Result<_>>()?;
                sorted_window::Function::Shift(if name == "LAG" { offset.saturating_neg() } else { offset })
            }
            (_, count) if NAMES.split(' ').any(|own| own == name) => return Err(wrong_count(name, count)),
            _ => return Err(unsupported(format!("{name} cannot run over a window."))),
        };
        Ok((function, args))
    }
}

impl Planner<'_> {
    /// Calls that have one partition and one order share a step.
    pub(super) fn stack_windows(
        &mut self,
        input: Relation,
        windows: Windows,
        first_slot: Slot,
        list: Span,
    ) -> Result<Relation> {
        let mut columns = Columns::new(first_slot);
        let mut steps: Vec<Step> = Vec::new();
        for Windowed { written, over, function, inputs, slot } in windows.calls {
            let [arguments, keys, order, start, end] = inputs.map(|exprs| columns.slots(self, exprs));
            let (arguments, keys) = (arguments?, keys?);
            let ordered = |(slot, key): (Slot, &OrderKey)| Ordered {
                slot,
                descending: key.descending,
                nulls_first: key.nulls_first,
            };
            let order = Vec::from_iter(order?.into_iter().zip(&over.order_by).map(ordered));
            match function {
                Function::Streaming(aggregate, has_wrapped) => {
                    let call = windows::Call { aggregate, has_wrapped, slot, argument: arguments.first().copied() };
                    match steps.first_mut() {
                        Some(Step::Stream { calls, .. }) => calls.push(call),
                        _ => steps.push(Step::Stream {
                            keys,
                            rowtime: order[0].slot,
                            frame: over.bounds.frame,
                            calls: vec![call],
                        }),
                    }
                }
                Function::Sorted(function) => {
                    self.has_sorted_window = true;
                    let edge = |bound: &Bound, value: Vec<Slot>| match (bound, value.first(), over.bounds.frame) {
                        (_, Some(&slot), _) => Edge::Value(slot, self.fields[slot].clone()),
                        (Bound::Offset(rows), _, Frame::Rows) => Edge::Rows(*rows),
                        (Bound::Offset(_), _, Frame::Range) => Edge::Peers,
                        _ => Edge::Partition,
                    };
                    let (start, end) = (edge(&over.bounds.from, start?), edge(&over.bounds.to, end?));
                    let call = sorted_window::Call {
                        function,
                        arguments,
                        ignores_nulls: written.ignore_nulls,
                        start,
                        end,
                        slot,
                    };
                    let is_alike = |step: &&mut Step| matches!(step, Step::Partition { keys: its_keys, order: its_order, .. } if *its_keys == keys && *its_order == order);
                    match steps.iter_mut().find(is_alike) {
                        Some(Step::Partition { calls, .. }) => calls.push(call),
                        _ => steps.push(Step::Partition { keys, order, calls: vec![call] }),
                    }
                }
            }
        }
        let input = self.attach(input, windows.subqueries)?.with_columns(columns.computed, Some(list.id));
        steps.into_iter().try_fold(input, |input, step| input.beneath(step).of(list).checked())
    }
}
