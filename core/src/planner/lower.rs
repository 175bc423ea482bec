//! Turns a relation into the tree that runs. From the top down, each step tells its inputs which columns it needs.

use super::relation::{Condition, Join, Ordered, Relation, Slots, Source, Step, equated, is_within};
use super::{Kind, Node, Planner};
use crate::batch::{Batch, Slot, Vector};
use crate::decisions::{distinct, windows};
use crate::exec::{Layout, SortKey};
use crate::expr::{Conversion, Expr, Op, common_field};
use crate::operators::scan::{Origin, SkipRule};
use crate::operators::{group, hash_join, scan, sort, sorted_window, store};
use crate::prelude::*;
use crate::query::{Comparison, Frame};
use crate::table::{Class, Field, Type};
use crate::text::{excerpt, grouped, joined};

/// A node without its inputs.
struct Lowered {
    kind: Kind,
    title: String,
    /// What it needs of its inputs.
    needs: Slots,
    /// The SQL of what it computes, and the conditions that it tests.
    details: Vec<String>,
    conditions: Vec<Condition>,
}

impl Lowered {
    fn new(kind: Kind, title: impl Into<String>, needs: impl IntoIterator<Item = Slot>) -> Self {
        Self {
            kind,
            title: title.into(),
            needs: needs.into_iter().collect(),
            details: Vec::new(),
            conditions: Vec::new(),
        }
    }
}

fn all_of(conditions: &[Condition]) -> Option<Expr> {
    (!conditions.is_empty()).then(|| Expr::all(conditions.iter().map(|condition| condition.expr.clone()).collect()))
}

/// The place of a slot in `slots`, which gains it if it is not there.
fn place_of(slot: Slot, slots: &mut Vec<Slot>) -> usize {
    slots.iter().position(|&known| known == slot).unwrap_or_else(|| {
        slots.push(slot);
        slots.len() - 1
    })
}

fn sort_keys(order: &[Ordered], slots: &mut Vec<Slot>) -> Vec<SortKey> {
    let key = |&Ordered { slot, descending, nulls_first }: &Ordered| SortKey {
        place: place_of(slot, slots),
        descending,
        nulls_first,
    };
    order.iter().map(key).collect()
}

impl Planner<'_> {
    /// Only the first `listed` of its rows need their cells.
    pub(super) fn lower(&mut self, relation: Relation, needed: &Slots, listed: u64) -> Result<Node> {
        let needed = needed & &relation.outputs();
        let Relation { step, mut inputs, part, estimate, expected } = relation;
        let listed_of_input = match &step {
            Step::Limit(spec) => listed.min(spec.limit.unwrap_or(u64::MAX)).saturating_add(spec.offset),
            _ => u64::MAX,
        };
        let Some(lowered) = self.lower_step(step, &mut inputs, &needed, listed)? else {
            return self.lower(inputs.remove(0), &needed, u64::MAX);
        };
        let Lowered { kind, title, needs, mut details, conditions } = lowered;
        let inputs =
            inputs.into_iter().map(|input| self.lower(input, &needs, listed_of_input)).collect::<Result<_>>()?;
        let parts = part.into_iter().chain(conditions.iter().filter_map(|condition| condition.part)).collect();
        details.extend(conditions.into_iter().map(|condition| condition.text).filter(|text| !text.is_empty()));
        details.dedup();
        let expected = libm::round(expected.unwrap_or_default()) as u64;
        Ok(Node { details, parts, estimate, expected, ..Node::new(kind, excerpt(&title), inputs) })
    }

    /// `None` if the step has nothing to do.
    fn lower_step(
        &mut self,
        step: Step,
        inputs: &mut [Relation],
        needed: &Slots,
        listed: u64,
    ) -> Result<Option<Lowered>> {
        let passing = || Vec::from_iter(needed.iter().copied());
        Ok(Some(match step {
            Step::Scan(source) => lower_scan(source, needed),
            Step::OneRow => Lowered::new(Kind::OneRow, "One row", []),
            Step::Values(columns) => Lowered::new(Kind::Values(self.values_spec(columns)), "Values", []),
            Step::Recall { place, slots } => {
                let mut spec = self.store_spec(place);
                spec.layout.slots = slots;
                Lowered::new(Kind::Recall(spec), format!("Read stored {}", self.stored[place].name), [])
            }
            Step::Filter(conditions) => {
                let Some(filter) = all_of(&conditions) else { return Ok(None) };
                let needs = [passing(), filter.slots()].concat();
                Lowered { conditions, ..Lowered::new(Kind::Filter(Rc::new(filter.prepared())), "Filter", needs) }
            }
            Step::Project { computed, .. } => return Ok(self.lower_project(computed, needed)),
            Step::Join(join) => self.lower_join(join, inputs, needed)?,
            Step::Product { .. } => unreachable!("the pass that orders joins has turned every product into joins"),
            Step::Union(_) => Lowered::new(Kind::Union, "Union all", passing()),
            Step::Stream { keys, rowtime, frame, calls } => {
                self.lower_stream(keys, rowtime, frame, calls, &mut inputs[0], needed)?
            }
            Step::Partition { keys, order, calls } => {
                self.lower_partition(&keys, &order, calls, &(needed & &inputs[0].outputs()))
            }
            Step::Group { keys, calls } => {
                let title =
                    if keys.is_empty() { "Aggregate".into() } else { format!("Group by {}", self.names(&keys)) };
                let needs = [keys.clone(), calls.iter().flat_map(|call| call.inputs.clone()).collect()].concat();
                let details = calls.iter().map(|call| call.aggregate.result.name.clone()).collect();
                // An outer join above this step has marked its keys as nullable. A null flag would double their width.
                let field = |&key: &Slot| Field {
                    nullable: self.fields[key].nullable && !inputs[0].has_no_nulls(key),
                    ..self.fields[key].clone()
                };
                let fields = keys.iter().map(field).collect();
                let spec = group::Spec { keys: Layout::of_fields(keys, fields), calls };
                Lowered { details, ..Lowered::new(Kind::Group(Rc::new(spec)), title, needs) }
            }
            Step::Distinct { mut columns, order, clauses } => {
                let order = sort_keys(&order, &mut columns);
                let spec = distinct::Spec {
                    layout: Layout::new(columns.clone(), &self.fields),
                    order,
                    clauses,
                    needed: listed,
                };
                Lowered {
                    details: vec![self.names(&columns)],
                    ..Lowered::new(Kind::Distinct(spec), "Distinct", columns)
                }
            }
            Step::Sort { order, top } => {
                let keys = self.order_names(&order);
                let title = top.map_or(format!("Sort by {keys}"), |top| format!("Top {} by {keys}", grouped(top)));
                let mut columns = passing();
                let order = sort_keys(&order, &mut columns);
                let spec =
                    sort::Spec { layout: Layout::new(columns.clone(), &self.fields), order, top, needed: listed };
                Lowered::new(Kind::Sort(spec), title, columns)
            }
            Step::Limit(spec) => {
                let title = spec
                    .limit
                    .map_or(format!("Offset {}", grouped(spec.offset)), |limit| format!("Limit {}", grouped(limit)));
                Lowered::new(Kind::Limit(spec), title, passing())
            }
        }))
    }

    pub(super) fn store_spec(&self, place: usize) -> store::Spec {
        let stored = &self.stored[place];
        let slots = stored.columns.iter().map(|column| column.slot).collect();
        store::Spec { layout: Layout::new(slots, &self.fields), rows: stored.rows.clone() }
    }

    fn values_spec(&self, columns: Vec<(Slot, Vector)>) -> store::Spec {
        let layout = Layout::new(columns.iter().map(|(slot, _)| *slot).collect(), &self.fields);
        let mut batch = Batch::new(self.fields.len());
        for (slot, cells) in columns {
            batch.len = cells.words.len();
            batch.vectors[slot] = cells;
        }
        let rows = layout.pack(&batch, &mut Vec::new()).to_vec();
        store::Spec { layout, rows: Rc::new(rows.into()) }
    }

    pub(super) fn names(&self, slots: &[Slot]) -> String {
        joined(slots.iter().map(|&slot| &self.fields[slot].name), ", ")
    }

    pub(super) fn order_names(&self, order: &[Ordered]) -> String {
        joined(order.iter().map(|key| self.names(&[key.slot]) + if key.descending { " DESC" } else { "" }), ", ")
    }

    fn lower_project(&self, computed: Vec<(Slot, Expr)>, needed: &Slots) -> Option<Lowered> {
        let mut needs = needed.clone();
        let mut spec = Vec::new();
        // For each column, the one that it only copies, as under a UNION.
        let mut sources = Vec::new();
        for (slot, expr) in computed.into_iter().rev() {
            if needs.remove(&slot) {
                needs.extend(expr.slots());
                let is_conversion =
                    expr.op == Op::Cast(Conversion::IMPLICIT) && expr.field.class() == expr.args[0].field.class();
                sources.push(if is_conversion { expr.args[0].as_slot() } else { expr.as_slot() });
                spec.push((slot, expr.prepared()));
            }
        }
        spec.reverse();
        let slots = Vec::from_iter(spec.iter().map(|(slot, _)| *slot));
        let details = slots.iter().map(|&slot| self.names(&[slot])).collect();
        let copied: Option<Vec<Slot>> = sources.into_iter().rev().collect();
        let title = copied
            .map_or(format!("Compute {}", self.names(&slots)), |copied| format!("Pass on {}", self.names(&copied)));
        let lowered = Lowered::new(Kind::Project(Rc::new(spec)), title, needs);
        (!slots.is_empty()).then_some(Lowered { details, ..lowered })
    }

    fn lower_join(
        &self,
        Join { kind, conditions, mark, .. }: Join,
        inputs: &[Relation],
        needed: &Slots,
    ) -> Result<Lowered> {
        let [left, right] = [inputs[0].outputs(), inputs[1].outputs()];
        let mut keys = Vec::new();
        let mut others = Vec::new();
        for condition in &conditions {
            let key =
                condition.equates(&left, &right).map(|sides| key(sides, condition.expr.op == Op::Same)).transpose()?;
            others.extend(key.as_ref().is_none_or(|(_, is_exact)| !is_exact).then(|| condition.clone()));
            keys.extend(key.map(|(key, _)| key));
        }
        let condition = all_of(&others);
        let mut read = needed | &condition.iter().flat_map(Expr::slots).collect();
        let mut mark_test = |test: Option<Expr>| -> Result<hash_join::MarkTest> {
            let Some(test) = test else { return Ok(hash_join::MarkTest::Exists) };
            let sides = equated(&test, &left, &right).filter(|_| conditions.is_empty());
            if let Some((key, true)) = sides.map(|sides| key(sides, false)).transpose()? {
                keys.push(key);
                return Ok(hash_join::MarkTest::Key);
            }
            read.extend(test.slots());
            Ok(hash_join::MarkTest::Pairs(test.prepared()))
        };
        let mark = mark.map(|(slot, test)| mark_test(test).map(|test| hash_join::Mark { slot, test })).transpose()?;

        let inequalities = Vec::from_iter(others.iter().filter_map(|other| inequality(&other.expr, &left, &right)));
        let tests_pairs = matches!(mark, Some(hash_join::Mark { test: hash_join::MarkTest::Pairs(_), .. }));
        let are_all = inequalities.len() == others.len() && !tests_pairs;
        let ranges = hash_join::Ranges::new(inequalities, are_all);

        let mut on = Vec::from_iter(keys.iter().map(|key| key.build.field.name.clone()));
        on.extend(others.iter().map(|other| other.text.clone()).filter(|text| !text.is_empty()));
        let title = match kind {
            hash_join::Kind::Inner if conditions.is_empty() => "Cross join".into(),
            _ if on.is_empty() => kind.title().into(),
            _ => format!("{} on {}", kind.title(), on.join(", ")),
        };
        let needs = &read | &keys.iter().flat_map(|key| [key.probe.slots(), key.build.slots()].concat()).collect();
        let [from_probe, from_build] = [left, right].map(|side| side.intersection(&read).copied().collect());
        let spec = hash_join::Spec {
            kind,
            on,
            keys,
            condition: condition.map(Expr::prepared),
            ranges,
            mark,
            from_probe,
            from_build,
        };
        Ok(Lowered { conditions, ..Lowered::new(Kind::Join(Rc::new(spec)), title, needs) })
    }

    fn lower_stream(
        &mut self,
        keys: Vec<Slot>,
        rowtime: Slot,
        frame: Frame,
        mut calls: Vec<windows::Call>,
        input: &mut Relation,
        needed: &Slots,
    ) -> Result<Lowered> {
        let mut row = Vec::from_iter(needed & &input.outputs());
        let carried = row.len();
        // Until now each argument has been a slot.
        for argument in calls.iter_mut().filter_map(|call| call.argument.as_mut()) {
            *argument = place_of(*argument, &mut row);
        }
        let details = calls.iter().map(|call| call.aggregate.result.name.clone()).collect();
        let spec = windows::Spec {
            source_times: self.source_times(input, rowtime, false)?,
            keys: Layout::new(keys, &self.fields),
            rowtime_field: self.fields[rowtime].clone(),
            row: Layout::new(row, &self.fields),
            aggregates: calls,
            frame,
            rowtime,
            carried,
        };
        let needs = spec.slots();
        Ok(Lowered {
            details,
            ..Lowered::new(Kind::Window(Rc::new(spec)), format!("Window on {}", self.names(&[rowtime])), needs)
        })
    }

    /// If the rowtime is a column of the driving table, and rows can be lost on the way from there, has its scan number them.
    fn source_times(
        &mut self,
        relation: &mut Relation,
        rowtime: Slot,
        can_lose_rows: bool,
    ) -> Result<Option<windows::SourceTimes>> {
        let can_lose_rows = match &mut relation.step {
            Step::Scan(source) => {
                let column = source.slots.iter().position(|&slot| slot == rowtime);
                let Some(column) = column.filter(|_| can_lose_rows || !source.conditions.is_empty()) else {
                    return Ok(None);
                };
                let row_numbers = self.new_slot(Field::new("row number", Type::Long, false))?;
                source.row_numbers = Some(row_numbers);
                return Ok(Some(windows::SourceTimes::new(source.table.clone(), column, row_numbers)));
            }
            Step::Project { .. } => can_lose_rows,
            Step::Filter(_) => true,
            Step::Join(join) if !join.kind.keeps_unmatched_build_rows() => true,
            _ => return Ok(None),
        };
        self.source_times(&mut relation.inputs[0], rowtime, can_lose_rows)
    }

    fn lower_partition(
        &self,
        keys: &[Slot],
        order: &[Ordered],
        calls: Vec<sorted_window::Call>,
        carried: &Slots,
    ) -> Lowered {
        let title =
            if keys.is_empty() { "Window, sorted".into() } else { format!("Window for each {}", self.names(keys)) };
        let mut row = Vec::from_iter(carried | &calls.iter().flat_map(sorted_window::Call::slots).collect());
        let partition =
            Vec::from_iter(keys.iter().map(|&slot| Ordered { slot, descending: false, nulls_first: false }));
        let partition = sort_keys(&partition, &mut row);
        let order = sort_keys(order, &mut row);
        let details = calls.iter().map(|call| self.names(&[call.slot])).collect();
        let spec = sorted_window::Spec { row: Layout::new(row.clone(), &self.fields), partition, order, calls };
        Lowered { details, ..Lowered::new(Kind::Partition(Rc::new(spec)), title, row) }
    }
}

fn lower_scan(source: Source, needed: &Slots) -> Lowered {
    let Source { name, title, written, table, slots, row_numbers, conditions } = source;
    let filter = all_of(&conditions);
    let read = needed | &filter.iter().flat_map(Expr::slots).collect();
    let stored = slots.into_iter().enumerate().map(|(column, slot)| (slot, Origin::Column(column)));
    let columns = Vec::from_iter(
        stored.chain(row_numbers.map(|slot| (slot, Origin::RowNumber))).filter(|(slot, _)| read.contains(slot)),
    );
    let skip_rule = filter.as_ref().and_then(|filter| SkipRule::new(filter, &table, &columns));
    let heading = format!("Scan {title}");
    let only_tested = read.difference(needed).copied().collect();
    let spec =
        scan::Spec { name, written, title, table, columns, only_tested, filter: filter.map(Expr::prepared), skip_rule };
    Lowered { conditions, ..Lowered::new(Kind::Scan(Rc::new(spec)), heading, []) }
}

/// A condition as an inequality between a value of the build side and one of the probe side, if it is one.
fn inequality(condition: &Expr, probe: &Slots, build: &Slots) -> Option<hash_join::Inequality> {
    let (&Op::Compare(comparison), [one, other]) = (&condition.op, condition.args.as_slice()) else { return None };
    let reads = |side: &Expr, slots| !side.slots().is_empty() && is_within(side, slots);
    let readings = [(one, comparison, other), (other, comparison.mirrored(), one)];
    let (build, comparison, probe) =
        readings.into_iter().find(|(first, _, second)| reads(first, build) && reads(second, probe))?;
    let orders = !matches!(comparison, Comparison::Equal | Comparison::NotEqual);
    orders.then(|| hash_join::Inequality { build: build.clone(), comparison, probe: probe.clone() })
}

/// Two values as words of one field, and whether equal words then mean equal values. A DOUBLE can round two into one.
fn key([probe, build]: [&Expr; 2], null_matches_null: bool) -> Result<(hash_join::Key, bool)> {
    let mut sides = [probe.clone(), build.clone()];
    let mut is_exact = true;
    if !probe.field.shares_words_with(&build.field) {
        let common = common_field(&[probe, build])?;
        let is_float = common.class() == Class::Float;
        let common = if is_float { Field::computed(Type::Double) } else { common };
        is_exact = !is_float || sides.iter().any(|side| side.field.ty == Type::Int);
        sides = [probe.clone().converted(&common)?, build.clone().converted(&common)?];
    }
    let [probe, build] = sides.map(Expr::prepared);
    Ok((hash_join::Key { probe, build, null_matches_null }, is_exact))
}
