//! A profile as a run that has already ended: its operators become the plan, and the guard is asked once.

use super::{NodeOutline, ProfileSummary, Run, Stage, Status};
use crate::decisions::DecisionId;
use crate::decisions::join::{self, CANCEL, Coordinator, JoinNodes, JoinOutline, Watched};
use crate::exec::{NodeId, ROOT, Trace};
use crate::formula::Formulas;
use crate::operators::hash_join;
use crate::prelude::*;
use crate::profile::{Multiplied, Operator, Profile, Role};
use crate::text::{counted, excerpt, grouped, joined};

const MOST_LEAVES_NAMED: usize = 5;

const FINAL_COUNTS: &str = "A profile has only final counts, so a live guard might have cancelled sooner, or cancelled a \
    query whose final counts pass.";
const ROUNDED: &str = "Impala's summary rounds its counts. Its JSON profile has exact ones.";
const NESTED_LOOP: &str = "The marked join is a nested loop that scans its inner side for each outer row. Those rows count as \
    original too, so the ratio stays near 1 however wrong its key is.";
const LOWER_BOUNDS: &str = "Its counts are only what it had reached by then.";
const UNIQUE_KEYS: &str =
    "A profile does not say whether a row matched twice, so joinRequireUniqueKeys was not applied.";

/// The guard's settings, and the user's rule for it.
struct Settings {
    join: join::Settings,
    formulas: Formulas,
}

/// A profile's operators as the nodes of a plan.
struct Tree<'a> {
    profile: &'a Profile,
    nodes: Vec<NodeOutline>,
    returned: Vec<u64>,
    watched: Watched,
    joins: Vec<JoinOutline>,
    /// For each node but the root.
    operators: Vec<&'a Operator>,
}

impl<'a> Tree<'a> {
    fn of(profile: &'a Profile) -> Self {
        let (nodes, returned, joins, operators) = Default::default();
        let mut tree = Self { profile, nodes, returned, watched: Watched::default(), joins, operators };
        tree.add_node("result", "Result".into(), 0);
        tree.nodes[ROOT].inputs = vec![tree.add(&profile.plan, false)];
        tree
    }

    /// Asks the guard once, as if each node had returned so many rows.
    fn judged(&self, returned: Vec<u64>, settings: &Settings, trace: &mut Trace) -> join::Summary {
        let mut coordinator = Coordinator::new(settings.join.clone(), &settings.formulas, self.watched.clone(), 1);
        for (place, join) in self.watched.joins.iter().enumerate() {
            coordinator.note_probed(place, returned[join.probe]);
        }
        trace.add_nodes(self.nodes.len(), None);
        trace.counters.returned = returned;
        coordinator.finish(trace);
        coordinator.summary(Vec::new())
    }

    /// Says so if the verdict would be the other one had each row been made by only one parallel worker.
    fn note_on_copies(&self, verdict: &join::Summary, settings: &Settings) -> Option<String> {
        let rows = self.operators.iter().map(|operator| operator.rows_without_copies());
        let without = self.judged([0].into_iter().chain(rows).collect(), settings, &mut Trace::new(false));
        (without.cancellation.is_some() != verdict.cancellation.is_some()).then(|| {
            format!(
                "Each parallel worker read its own copy of a build side, and the copies change the verdict. Counted once, \
                 there are {} joined rows from {} original, and the query would have {}.",
                grouped(without.counts.sum()),
                grouped(without.counts.original),
                if without.cancellation.is_some() { "been cancelled" } else { "passed" }
            )
        })
    }

    fn note_on_unknown_leaves(&self) -> Option<String> {
        let mut leaves =
            self.operators.iter().filter(|operator| self.profile.system.is_unknown_leaf(operator)).peekable();
        let is_any = leaves.peek().is_some();
        let named = leaves.map(|leaf| format!("{} ({})", leaf.kind, counted(leaf.rows, "row")));
        is_any.then(|| {
            let named = joined(named.take(MOST_LEAVES_NAMED).map(|name| excerpt(&name)), ", ");
            format!("Some rows come from operators that Cutoff does not know as scans, and are not counted as original: {named}.")
        })
    }
    fn add_node(&mut self, kind: &str, title: String, rows: u64) -> NodeId {
        self.returned.push(rows);
        self.nodes.push(NodeOutline {
            kind: kind.into(),
            title,
            details: Vec::new(),
            parts: Vec::new(),
            inputs: Vec::new(),
            estimate: None,
            expected: 0,
            blocks: false,
            stage: Stage::Plain,
        });
        self.nodes.len() - 1
    }

    /// If it `feeds_scan`, a scan above it counts in the place of any here.
    fn add(&mut self, operator: &'a Operator, feeds_scan: bool) -> NodeId {
        let role = self.profile.system.role_of(&operator.kind);
        self.operators.push(operator);
        let kind = match role {
            Role::Scan => "scan",
            Role::Join => "join",
            Role::Other => &operator.kind,
        };
        let title = operator.table.as_ref().map_or_else(|| operator.kind.clone(), |table| format!("Scan {table}"));
        let id = self.add_node(kind, excerpt(&title), operator.rows);
        self.nodes[id].expected = operator.estimated_rows.unwrap_or_default();
        let covers = feeds_scan || self.profile.system.counts_in_place_of_inputs(operator);
        self.nodes[id].inputs =
            operator.children.iter().map(|child| self.add(child, covers && !child.is_subquery)).collect();
        match role {
            Role::Scan if feeds_scan => {}
            Role::Scan => self.watched.scans.push((id, join::Role::Driver)),
            Role::Join => self.watch_join(id, operator),
            Role::Other => {}
        }
        id
    }

    fn watch_join(&mut self, join: NodeId, operator: &Operator) {
        // A damaged profile may lack an input. The root stands in for it, and has no rows as yet.
        let input = |place: usize| self.nodes[join].inputs.get(place).copied().unwrap_or(ROOT);
        self.watched.joins.push(JoinNodes { join, probe: input(0), build: input(1) });
        let mut build_side = core::iter::successors(operator.children.get(1), |input| input.children.first());
        let table = match build_side.find_map(|input| input.table.as_ref()) {
            Some(table) => format!("{} with {table}", operator.kind),
            None => operator.kind.clone(),
        };
        self.nodes[join].stage = Stage::Of(DecisionId::Join);
        self.joins.push(JoinOutline {
            table: excerpt(&table),
            node: join,
            kind: hash_join::Kind::Inner,
            keys: Vec::new(),
        });
    }
}

impl Run {
    pub(super) fn judge(&mut self, profile: &Profile) -> Result<()> {
        let settings = Settings { join: join::Settings::read(&self.scenario), formulas: self.formulas.clone() };
        if let Some(rule) = self.scenario.rules.get(CANCEL.name).filter(|rule| rule.names("max_fan_out")) {
            let error =
                Error::new(ErrorKind::Unsupported, "", "A profile has no max_fan_out, only each operator's rows.");
            return Err(error.about(rule.span_of("max_fan_out")).in_rule(CANCEL.name, rule.sql()));
        }
        let tree = Tree::of(profile);
        let summary = tree.judged(tree.returned.clone(), &settings, &mut self.cx.trace);
        let copies = tree.note_on_copies(&summary, &settings);
        settings.formulas.check()?;
        self.cx.trace.counters.returned[ROOT] = profile.plan.rows;

        let multiplied = profile.multiplied();
        let is_it = |join: &JoinOutline, found: &Multiplied| core::ptr::eq(tree.operators[join.node - 1], found.join);
        let place_of = |found: &Multiplied| tree.joins.iter().position(|join| is_it(join, found));
        self.summary.profile = Some(ProfileSummary {
            is_incomplete: profile.incomplete,
            multiplied: multiplied.as_ref().and_then(|found| Some((place_of(found)?, found.larger_input))),
        });
        let is_hidden =
            summary.cancellation.is_none() && multiplied.is_some_and(|found| profile.hides_in_its_scans(found.join));
        self.summary.status = if summary.cancellation.is_some() { Status::Aborted } else { Status::Complete };
        self.summary.returned.clone_from(&self.cx.trace.counters.returned);
        self.summary.decisions.join = Some(summary);
        let notes = [
            (profile.incomplete, LOWER_BOUNDS),
            (true, FINAL_COUNTS),
            (profile.rounded, ROUNDED),
            (is_hidden, NESTED_LOOP),
            (settings.join.unique_keys, UNIQUE_KEYS),
        ];
        self.outline.notes.extend(profile.notes.iter().cloned());
        self.outline.notes.extend(notes.into_iter().filter(|(applies, _)| *applies).map(|(_, note)| note.to_owned()));
        self.outline.notes.extend(copies.into_iter().chain(tree.note_on_unknown_leaves()));
        let Tree { nodes, joins, .. } = tree;
        self.outline.nodes = nodes;
        self.outline.decisions.join = Some(join::Outline {
            settings: settings.join,
            is_chain: false,
            is_profile: true,
            driver: String::new(),
            joins,
            output_bound: None,
            product: 0.0,
            pairing: None,
        });
        Ok(())
    }
}
