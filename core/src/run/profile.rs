//! A profile as a run that has already ended: its operators become the plan, and the guard is asked once.

use super::{NodeOutline, Run, Settings, Stage, Status};
use crate::exec::{NodeId, ROOT};
use crate::join::{self, CANCEL, Coordinator, JoinNodes, JoinOutline, Watched};
use crate::prelude::*;
use crate::profile::{Operator, Profile, Role};
use crate::text::excerpt;

const FINAL_COUNTS: &str = "A profile has only final counts, so a live guard might have cancelled sooner, or cancelled a \
    query whose final counts pass.";
const ROUNDED: &str = "Impala's summary rounds its counts. Its JSON profile has exact ones.";
const NESTED_LOOP: &str = "On the inner side of a nested loop, a scan returns about as many rows as the join, so the ratio \
    stays near 1 however wrong the key is. Judge such a join by its rows out for each outer row.";
const UNIQUE_KEYS: &str =
    "A profile does not say whether a row matched twice, so joinRequireUniqueKeys was not applied.";

/// A profile's operators as the nodes of a plan.
struct Tree<'a> {
    profile: &'a Profile,
    nodes: Vec<NodeOutline>,
    returned: Vec<u64>,
    watched: Watched,
    joins: Vec<JoinOutline>,
}

impl Tree<'_> {
    fn add_node(&mut self, kind: &str, title: String, rows: u64) -> NodeId {
        self.returned.push(rows);
        self.nodes.push(NodeOutline {
            kind: kind.into(),
            title,
            details: Vec::new(),
            parts: Vec::new(),
            inputs: Vec::new(),
            estimate: None,
            blocks: false,
            stage: Stage::Plain,
        });
        self.nodes.len() - 1
    }

    fn add(&mut self, operator: &Operator) -> NodeId {
        let role = self.profile.system.role_of(&operator.kind);
        let kind = match role {
            Role::Scan => "scan",
            Role::Join => "join",
            Role::Other => &operator.kind,
        };
        let title = operator.table.as_ref().map_or_else(|| operator.kind.clone(), |table| format!("Scan {table}"));
        let id = self.add_node(kind, excerpt(&title), operator.rows);
        self.nodes[id].inputs = operator.children.iter().map(|child| self.add(child)).collect();
        match role {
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
        self.nodes[join].stage = Stage::Join(self.joins.len());
        self.joins.push(JoinOutline { table: excerpt(&table), node: join, kind: join::Kind::Inner, keys: Vec::new() });
    }
}

impl Run {
    pub(super) fn judge(&mut self, profile: &Profile) -> Result<()> {
        let settings = Settings::of(&self.scenario, &self.wanted)?;
        if let Some(rule) = self.scenario.rules.get(CANCEL.name).filter(|rule| rule.names("max_fan_out")) {
            let error =
                Error::new(ErrorKind::Unsupported, "", "A profile has no max_fan_out, only each operator's rows.");
            return Err(error.about(&"max_fan_out").in_rule(CANCEL.name, rule.sql()));
        }
        let mut tree =
            Tree { profile, nodes: Vec::new(), returned: Vec::new(), watched: Watched::default(), joins: Vec::new() };
        tree.add_node("result", "Result".into(), 0);
        tree.nodes[ROOT].inputs = vec![tree.add(&profile.plan)];
        let Tree { nodes, returned, watched, joins, .. } = tree;

        let probed = Vec::from_iter(watched.joins.iter().map(|join| returned[join.probe]));
        let mut coordinator = Coordinator::new(settings.join.clone(), &settings.formulas, watched, 1);
        probed.into_iter().enumerate().for_each(|(join, rows)| coordinator.note_probed(join, rows));
        self.cx.trace.add_nodes(nodes.len(), None);
        self.cx.trace.counters.returned = returned;
        coordinator.finish(&mut self.cx.trace);
        settings.formulas.check()?;
        self.cx.trace.counters.returned[ROOT] = profile.plan.rows;

        let summary = coordinator.summary(Vec::new());
        self.summary.status = if summary.cancellation.is_some() { Status::Aborted } else { Status::Complete };
        self.summary.returned.clone_from(&self.cx.trace.counters.returned);
        self.summary.join = Some(summary);
        let notes = [
            (true, FINAL_COUNTS),
            (profile.rounded, ROUNDED),
            (profile.has_nested_loop(), NESTED_LOOP),
            (settings.join.unique_keys, UNIQUE_KEYS),
        ];
        self.outline.notes.extend(notes.into_iter().filter(|(applies, _)| *applies).map(|(_, note)| note.to_owned()));
        self.outline.nodes = nodes;
        self.outline.join = Some(join::Outline {
            settings: settings.join,
            is_chain: false,
            is_profile: true,
            driver: String::new(),
            joins,
            output_bound: None,
            product: 0.0,
        });
        Ok(())
    }
}
