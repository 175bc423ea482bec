//! The plan while it can still be rearranged: steps that say what to compute, and not yet which columns to carry.

use alloc::collections::BTreeSet;

use core::cell::RefCell;

use super::bind::Output;
use crate::batch::{Slot, Vector};
use crate::decisions::{distinct, windows};
use crate::expr::{Expr, Op};
use crate::limits::{PLAN_DEPTH, PLAN_NODES};
use crate::operators::{group, hash_join, limit, sorted_window};
use crate::prelude::*;
use crate::query::{Comparison, Frame, Span, SpanId};
use crate::table::Table;

pub type Slots = BTreeSet<Slot>;

#[derive(Clone)]
pub struct Relation {
    pub step: Step,
    pub inputs: Vec<Relation>,
    pub part: Option<SpanId>,
    /// The rows that an order of joins was chosen by.
    pub estimate: Option<u64>,
    /// Every step has this once the passes have run.
    pub expected: Option<f64>,
}

#[derive(Clone)]
pub enum Step {
    Scan(Source),
    OneRow,
    /// Each column with all its cells.
    Values(Vec<(Slot, Vector)>),
    /// The rows of one of the planner's [`Stored`] queries.
    Recall {
        place: usize,
        slots: Vec<Slot>,
    },
    Filter(Vec<Condition>),
    /// Its input's columns pass through, except the hidden ones.
    Project {
        computed: Vec<(Slot, Expr)>,
        hidden: Vec<Slot>,
    },
    Join(Join),
    /// Every combination of its inputs' rows, in any order of joins. Under a stream, the first input stays the driver.
    Product {
        keeps_driver: bool,
    },
    /// Its inputs all fill these slots.
    Union(Vec<Slot>),
    Stream {
        keys: Vec<Slot>,
        rowtime: Slot,
        frame: Frame,
        calls: Vec<windows::Call>,
    },
    Partition {
        keys: Vec<Slot>,
        order: Vec<Ordered>,
        calls: Vec<sorted_window::Call>,
    },
    Group {
        keys: Vec<Slot>,
        calls: Vec<group::Call>,
    },
    Distinct {
        columns: Vec<Slot>,
        order: Vec<Ordered>,
        clauses: distinct::Clauses,
    },
    Sort {
        order: Vec<Ordered>,
        top: Option<u64>,
    },
    Limit(limit::Spec),
}

/// A query of WITH that runs once for all its readers.
pub struct Stored {
    pub name: String,
    pub written: SpanId,
    pub relation: Relation,
    pub columns: Vec<Output>,
    /// The run fills it.
    pub rows: Rc<RefCell<Vec<i64>>>,
}

#[derive(Clone)]
pub struct Source {
    pub name: String,
    pub title: String,
    pub written: u32,
    pub table: Rc<Table>,
    /// For each of the table's columns.
    pub slots: Vec<Slot>,
    pub row_numbers: Option<Slot>,
    pub conditions: Vec<Condition>,
}

#[derive(Clone)]
pub struct Join {
    pub kind: hash_join::Kind,
    pub conditions: Vec<Condition>,
    /// For a mark join: its slot and, unless it is for EXISTS, the comparison of IN or ANY.
    pub mark: Option<(Slot, Option<Expr>)>,
    /// Whether the query spells it out with JOIN.
    pub is_written: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Ordered {
    pub slot: Slot,
    pub descending: bool,
    pub nulls_first: bool,
}

/// One part of a WHERE, an ON or a HAVING, which moves through the tree on its own.
#[derive(Clone)]
pub struct Condition {
    pub expr: Expr,
    /// Its SQL, unless the planner made it up.
    pub text: String,
    pub part: Option<SpanId>,
}

impl From<Expr> for Condition {
    fn from(expr: Expr) -> Self {
        Self { expr, text: String::new(), part: None }
    }
}

impl Condition {
    pub fn is_within(&self, slots: &Slots) -> bool {
        is_within(&self.expr, slots)
    }

    pub fn reads_any(&self, slots: &Slots) -> bool {
        self.expr.slots().iter().any(|slot| slots.contains(slot))
    }

    /// If it says that a value of `left` equals one of `right`: those two, in that order.
    pub fn equates(&self, left: &Slots, right: &Slots) -> Option<[&Expr; 2]> {
        equated(&self.expr, left, right).filter(|sides| sides.iter().all(|side| !side.slots().is_empty()))
    }
}

pub fn is_within(expr: &Expr, slots: &Slots) -> bool {
    expr.slots().iter().all(|slot| slots.contains(slot))
}

/// The sides of an equality, if one reads nothing but `left` and the other nothing but `right`.
pub fn equated<'a>(expr: &'a Expr, left: &Slots, right: &Slots) -> Option<[&'a Expr; 2]> {
    let (Op::Compare(Comparison::Equal) | Op::Same, [one, other]) = (&expr.op, expr.args.as_slice()) else {
        return None;
    };
    [[one, other], [other, one]].into_iter().find(|[first, second]| is_within(first, left) && is_within(second, right))
}

impl Relation {
    pub fn new(step: Step, inputs: Vec<Self>) -> Self {
        Self { step, inputs, part: None, estimate: None, expected: None }
    }

    /// A new step with this one as its only input.
    pub fn beneath(self, step: Step) -> Self {
        Self::new(step, vec![self])
    }

    /// Says which part of the SQL its top step comes from.
    pub fn of(self, written: Span) -> Self {
        Self { part: Some(written.id), ..self }
    }

    /// Changes each of its inputs.
    pub fn with_inputs(self, change: impl FnMut(Self) -> Self) -> Self {
        Self { inputs: self.inputs.into_iter().map(change).collect(), ..self }
    }

    pub fn filtered(self, conditions: Vec<Condition>) -> Self {
        if conditions.is_empty() { self } else { self.beneath(Step::Filter(conditions)) }
    }

    pub fn with_columns(mut self, more: Vec<(Slot, Expr)>, part: Option<SpanId>) -> Self {
        match &mut self.step {
            _ if more.is_empty() => {}
            Step::Project { computed, hidden } if hidden.is_empty() => computed.extend(more),
            _ => return Self { part, ..self.beneath(Step::Project { computed: more, hidden: Vec::new() }) },
        }
        self
    }

    pub fn joined(self, kind: hash_join::Kind, build: Self, conditions: Vec<Condition>) -> Self {
        Self::new(Step::Join(Join { kind, conditions, mark: None, is_written: false }), vec![self, build])
    }

    /// Refuses a tree that has grown past the limit. Trees are walked by recursion, so this also guards the stack.
    pub fn checked(self) -> Result<Self> {
        PLAN_NODES.check(self.size(), "query")?;
        PLAN_DEPTH.check(self.depth(), "query").map(|()| self)
    }

    /// How many operators its top step becomes.
    fn own_size(&self) -> u64 {
        if let Step::Product { .. } = self.step { self.inputs.len() as u64 - 1 } else { 1 }
    }

    fn size(&self) -> u64 {
        self.own_size() + self.inputs.iter().map(Self::size).sum::<u64>()
    }

    fn depth(&self) -> u64 {
        self.own_size() + self.inputs.iter().map(Self::depth).max().unwrap_or_default()
    }

    /// The columns that it can give.
    pub fn outputs(&self) -> Slots {
        let of_inputs = |count: usize| self.inputs.iter().take(count).flat_map(Self::outputs);
        match &self.step {
            Step::Scan(source) => source.slots.iter().copied().chain(source.row_numbers).collect(),
            Step::Project { computed, hidden } => of_inputs(1)
                .filter(|slot| !hidden.contains(slot))
                .chain(computed.iter().map(|(slot, _)| *slot))
                .collect(),
            Step::Join(join) if !join.kind.pairs() => {
                of_inputs(1).chain(join.mark.iter().map(|(slot, _)| *slot)).collect()
            }
            Step::Values(columns) => columns.iter().map(|(slot, _)| *slot).collect(),
            Step::Recall { slots, .. } | Step::Union(slots) | Step::Distinct { columns: slots, .. } => {
                slots.iter().copied().collect()
            }
            Step::Stream { calls, .. } => of_inputs(1).chain(calls.iter().map(|call| call.slot)).collect(),
            Step::Partition { calls, .. } => of_inputs(1).chain(calls.iter().map(|call| call.slot)).collect(),
            Step::Group { keys, calls } => keys.iter().copied().chain(calls.iter().map(|call| call.slot)).collect(),
            _ => of_inputs(usize::MAX).collect(),
        }
    }

    /// Whether a slot holds a stored column that has no nulls, and no step has put any in.
    pub fn has_no_nulls(&self, slot: Slot) -> bool {
        match &self.step {
            Step::Scan(source) => source
                .slots
                .iter()
                .zip(source.table.columns())
                .any(|(&own, column)| own == slot && !column.field.nullable),
            Step::Project { computed, .. } if computed.iter().any(|(own, _)| *own == slot) => false,
            Step::Filter(_) | Step::Project { .. } => self.inputs[0].has_no_nulls(slot),
            Step::Join(join) if join.kind == hash_join::Kind::Inner => {
                self.inputs.iter().any(|input| input.outputs().contains(&slot) && input.has_no_nulls(slot))
            }
            _ => false,
        }
    }

    /// The columns that the expressions of its top step read.
    pub fn own_reads(&self) -> Slots {
        let exprs: Vec<&Expr> = match &self.step {
            Step::Filter(conditions) => conditions.iter().map(|condition| &condition.expr).collect(),
            Step::Project { computed, .. } => computed.iter().map(|(_, expr)| expr).collect(),
            Step::Join(join) => {
                let test = join.mark.iter().flat_map(|(_, test)| test);
                join.conditions.iter().map(|condition| &condition.expr).chain(test).collect()
            }
            _ => Vec::new(),
        };
        exprs.into_iter().flat_map(Expr::slots).collect()
    }

    /// The columns that any expression in it reads. Only an expression can read a column of an outer query.
    pub fn reads(&self) -> Slots {
        self.own_reads().into_iter().chain(self.inputs.iter().flat_map(Self::reads)).collect()
    }

    pub fn reads_any(&self, slots: &Slots) -> bool {
        !self.reads().is_disjoint(slots)
    }
}
