//! Binds the calls that run over a window, and decides whether they stream.
//!
//! A SELECT streams if all its window calls are plain aggregates over one window that runs from the start of the
//! partition to the current row, in the order of a time or an integer. Any other SELECT sorts its partitions.

use super::call::{field_of, name_of, wrong_count};
use super::expr::Binder;
use super::scope::Scope;
use super::select::Columns;
use crate::batch::Slot;
use crate::expr::{Aggregate, Expr, common_field};
use crate::plan::relation::{Ordered, Relation, Step};
use crate::plan::subquery::Subquery;
use crate::plan::{Part, Planner, unsupported};
use crate::prelude::*;
use crate::query::{self, Bound, Call, Frame, Key, OrderKey, Over, Query};
use crate::table::{Class, Field, Type};
use crate::text::excerpt;
use crate::{over, partition};

/// The functions that need a window.
pub const NAMES: &str = "ROW_NUMBER RANK DENSE_RANK LAG LEAD FIRST_VALUE LAST_VALUE";

/// The window calls of one SELECT.
pub struct Windows {
    /// The window of every aggregate that has none of its own.
    pub shared: Option<Over>,
    pub streams: bool,
    pub calls: Vec<Windowed>,
    /// Those within the calls' arguments and windows.
    pub subqueries: Vec<Subquery>,
}

pub struct Windowed {
    written: Call,
    over: Over,
    function: Function,
    /// Its arguments, then its partition's keys, and then those of its order.
    pub inputs: [Vec<Expr>; 3],
    slot: Slot,
}

enum Function {
    Streaming(over::Aggregate),
    Sorted(partition::Function),
}

fn is_rowtime(field: &Field) -> bool {
    matches!(field.class(), Class::Integer | Class::Timestamp)
}

impl Windows {
    pub fn of(query: &Query, scope: &Scope, planner: &Planner) -> Self {
        let shared = query.window.as_ref().map(Over::from);
        let mut query = Query { select: query.select.clone(), order_by: query.order_by.clone(), ..Query::default() };
        let written = query
            .select
            .iter_mut()
            .map(|item| &mut item.expr)
            .chain(query.order_by.iter_mut().filter_map(|key| key.by.expr()));
        // For each call, its window as a stream's keys, rowtime and frame, if it can be one.
        let mut streams = Vec::new();
        let as_stream = |over: &Over| {
            let window = over.as_stream()?;
            let keys: Vec<Slot> =
                window.partition_by.iter().map(|key| scope.resolve(key).ok()).collect::<Option<_>>()?;
            let rowtime = scope.resolve(&window.order_by).ok()?;
            is_rowtime(&planner.fields[rowtime]).then_some((keys, rowtime, window.frame))
        };
        for expr in written {
            expr.each(&mut |part| {
                let query::Expr::Call(call) = part else { return };
                let is_plain = call.aggregate().is_some() && !call.distinct && call.filter.is_none();
                let over = call.over.as_ref().or(shared.as_ref().filter(|_| call.aggregate().is_some()));
                streams.extend(over.map(|over| as_stream(over).filter(|_| is_plain)));
            });
        }
        let is_one_stream = |first: &Option<_>| first.is_some() && streams.iter().all(|other| other == first);
        let streams = streams.first().map_or(shared.is_some(), is_one_stream);
        Self { shared, streams, calls: Vec::new(), subqueries: Vec::new() }
    }
}

impl Binder<'_, '_> {
    pub(super) fn bind_window_call(&mut self, call: &Call, name: &str) -> Result<Expr> {
        let Some(mut windows) = self.windows.take() else {
            let message = format!(
                "{} runs over a window, which cannot be in {}. Select it in a subquery.",
                excerpt(&name_of(call)),
                self.place
            );
            return Err(unsupported(message));
        };
        if !windows.calls.iter().any(|known| known.written == *call) {
            let outer_place = core::mem::replace(&mut self.place, "another window call");
            core::mem::swap(&mut self.subqueries, &mut windows.subqueries);
            let over = call.over.clone().or(windows.shared.clone()).unwrap_or_default();
            windows.calls.push(self.bind_windowed(call, name, over, windows.streams)?);
            core::mem::swap(&mut self.subqueries, &mut windows.subqueries);
            self.place = outer_place;
        }
        let slot = windows.calls.iter().find(|known| known.written == *call).map_or(0, |known| known.slot);
        self.windows = Some(windows);
        Ok(self.planner.column(slot))
    }

    fn bind_windowed(&mut self, call: &Call, name: &str, over: Over, streams: bool) -> Result<Windowed> {
        let has_offset = [over.span.from, over.span.to]
            .iter()
            .any(|&bound| bound != Bound::Unbounded && bound != Bound::CURRENT_ROW);
        if over.span.frame == Frame::Range && has_offset {
            return Err(unsupported("A RANGE frame with an offset is not supported. Use ROWS.").about(&"RANGE"));
        }
        if call.distinct || call.filter.is_some() && call.aggregate().is_none() {
            return Err(unsupported(format!("{} over a window is not supported.", excerpt(&name_of(call)))));
        }
        let title = name_of(call);
        let (function, arguments, result) = match call.aggregate() {
            Some(function) => {
                let argument = self.bind_argument(call, function)?;
                let (function, result) = self.planner.window_aggregate(&title, function, argument.as_ref(), streams)?;
                (function, Vec::from_iter(argument), result)
            }
            None => {
                let (function, arguments) = self.bind_ranking(name, &call.args)?;
                let result = arguments
                    .first()
                    .map_or(Field::new("", Type::Long, false), |value| Field { nullable: true, ..value.field.clone() });
                (Function::Sorted(function), arguments, result)
            }
        };
        let keys = over.partition_by.iter().map(|key| self.bind_named(key)).collect::<Result<_>>()?;
        let order = over.order_by.iter().map(|key| self.bind_order_key(key)).collect::<Result<_>>()?;
        let slot = self.planner.new_slot(result.named(&title))?;
        Ok(Windowed { written: call.clone(), over, function, inputs: [arguments, keys, order], slot })
    }

    fn bind_order_key(&mut self, key: &OrderKey) -> Result<Expr> {
        match &key.by {
            Key::Column(column) => self.bind(&query::Expr::Column(column.clone())),
            Key::Expr(expr) => self.bind_named(expr),
            other => Err(unsupported(format!("A window cannot be ordered by {other}."))),
        }
    }

    /// A function that is no aggregate, and its arguments.
    fn bind_ranking(&mut self, name: &str, written: &[query::Expr]) -> Result<(partition::Function, Vec<Expr>)> {
        let mut args = self.bind_all(written)?;
        let function = match (name, args.len()) {
            ("ROW_NUMBER", 0) => partition::Function::RowNumber,
            ("RANK", 0) => partition::Function::Rank,
            ("DENSE_RANK", 0) => partition::Function::DenseRank,
            ("FIRST_VALUE", 1) => partition::Function::FirstValue,
            ("LAST_VALUE", 1) => partition::Function::LastValue,
            ("LAG" | "LEAD", 1..=3) => {
                let offset = if args.len() > 1 { args.remove(1) } else { Expr::integer(1) };
                let offset = offset.as_constant().flatten().filter(|_| offset.field.class() == Class::Integer);
                let offset = offset
                    .ok_or_else(|| unsupported(format!("The offset of {name} must be a constant whole number.")))?;
                args.resize(2, Expr::null());
                let common = common_field(&[&args[0], &args[1]])?;
                args = args.into_iter().map(|arg| arg.converted(&common)).collect::<Result<_>>()?;
                partition::Function::Shift(if name == "LAG" { offset.saturating_neg() } else { offset })
            }
            (_, count) if NAMES.split(' ').any(|own| own == name) => return Err(wrong_count(name, count)),
            _ => return Err(unsupported(format!("{name} cannot run over a window."))),
        };
        Ok((function, args))
    }
}

impl Planner<'_> {
    fn window_aggregate(
        &self,
        title: &str,
        function: query::Function,
        argument: Option<&Expr>,
        streams: bool,
    ) -> Result<(Function, Field)> {
        let aggregate = Aggregate::new(title, function, field_of(argument))?;
        if streams {
            let aggregate = over::Aggregate::new(aggregate, self.has_watermarks);
            let result = aggregate.result.clone();
            return Ok((Function::Streaming(aggregate), result));
        }
        let result = aggregate.result.clone();
        Ok((Function::Sorted(partition::Function::Aggregate(aggregate)), result))
    }
    /// A typed query can have a window and no call over it. That still puts the rows in order, and drops the late ones.
    pub(super) fn stack_idle_window(
        &mut self,
        input: Relation,
        window: &query::Window,
        scope: &Scope,
    ) -> Result<Relation> {
        let keys: Vec<Slot> = window.partition_by.iter().map(|key| scope.resolve(key)).collect::<Result<_>>()?;
        let rowtime = scope.resolve(&window.order_by)?;
        let outputs = input.outputs();
        let field = &self.fields[rowtime];
        if !is_rowtime(field) {
            let message = format!(
                "A window that streams is ordered by a timestamp or an integer, and {} is {}.",
                field.name, field.ty
            );
            return Err(Error::new(ErrorKind::Type, "query", message).about(&window.order_by));
        }
        if !keys.iter().chain([&rowtime]).all(|slot| outputs.contains(slot)) {
            return Err(unsupported("A window that no function uses must be on columns of its own input."));
        }
        Ok(input.beneath(Step::Stream { keys, rowtime, frame: window.frame, calls: Vec::new() }))
    }

    /// Calls that have one partition and one order share a step.
    pub(super) fn stack_windows(
        &mut self,
        input: Relation,
        windows: Windows,
        first_slot: Slot,
        part: Part,
    ) -> Result<Relation> {
        let mut columns = Columns::new(first_slot);
        let mut steps: Vec<Step> = Vec::new();
        for Windowed { over, function, inputs, slot, .. } in windows.calls {
            let [arguments, keys, order] = inputs.map(|exprs| columns.slots(self, exprs));
            let (arguments, keys) = (arguments?, keys?);
            let ordered = |(slot, key): (Slot, &OrderKey)| Ordered {
                slot,
                descending: key.descending,
                nulls_first: key.nulls_first,
            };
            let order = Vec::from_iter(order?.into_iter().zip(&over.order_by).map(ordered));
            match function {
                Function::Streaming(aggregate) => {
                    let call = over::Call { aggregate, slot, argument: arguments.first().copied() };
                    match steps.first_mut() {
                        Some(Step::Stream { calls, .. }) => calls.push(call),
                        _ => steps.push(Step::Stream {
                            keys,
                            rowtime: order[0].slot,
                            frame: over.span.frame,
                            calls: vec![call],
                        }),
                    }
                }
                Function::Sorted(function) => {
                    self.has_sorted_window = true;
                    let call = partition::Call { function, arguments, span: over.span, slot };
                    let is_alike = |step: &&mut Step| matches!(step, Step::Partition { keys: its_keys, order: its_order, .. } if *its_keys == keys && *its_order == order);
                    match steps.iter_mut().find(is_alike) {
                        Some(Step::Partition { calls, .. }) => calls.push(call),
                        _ => steps.push(Step::Partition { keys, order, calls: vec![call] }),
                    }
                }
            }
        }
        let input = self.attach(input, windows.subqueries)?.with_columns(columns.computed, Some(part));
        steps.into_iter().try_fold(input, |input, step| input.beneath(step).of(part).checked())
    }
}
