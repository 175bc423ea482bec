//! How a page is drawn. Each folder of `pages` fills in one [`Page`], and the shell and the tools read it.

use cutoff_core::decisions::DecisionId;
use cutoff_core::query::SpanId;
use cutoff_core::run::{Kind, Summary};
use cutoff_core::scenario::{Setting, settings};
use cutoff_core::{Scenario, System};
use cutoff_lab::PageName;
use yew::Html;

use super::batch::Batches;
use super::{Cx, Pieces, RuleView, View};
use crate::format;
use crate::state::{Lab, Run, State, topics};
use crate::widgets::Axis;

pub struct Page {
    pub name: PageName,
    /// Whose decision it is.
    pub origin: &'static str,
    pub reading: Reading,
    pub controls: fn(&Cx) -> Html,
    pub sentence: fn(&Run, usize) -> Sentence,
    pub stage: fn(&View) -> Html,
    /// How a compact figure draws the decision, if the page has just one.
    pub pieces: Option<&'static Pieces>,
    /// How the Query page shows a node of this page's decision.
    pub in_plan: Option<InPlan>,
    /// The parts of the SQL that the stage is about.
    pub parts: fn(&Lab, &Run) -> Vec<SpanId>,
    /// The decision on the stage, if a rule can take it over.
    pub ruling: fn(&Lab, &Run) -> Option<&'static RuleView>,
    /// What goes beneath the stage.
    pub panels: fn(&View) -> Html,
    /// The page's own tools, before the shared ones.
    pub tools: &'static [Tool],
    /// What a sweep may vary and the export may list.
    pub settings: &'static [&'static [&'static Setting]],
    /// The setting that a sweep first offers to vary, and the one to draw a curve for.
    pub sweep: fn(&Scenario) -> (&'static Setting, Option<&'static Setting>),
    pub counters: &'static [Counter],
    pub curves: &'static [Curve],
    /// What to know before using the exported settings.
    pub export_note: &'static str,
}

pub struct InPlan {
    /// Whether the page's own stage suits a run.
    pub suits: fn(&Run) -> bool,
    /// What goes beneath the node's rows in and out, where it does not.
    pub otherwise: fn(&View) -> Html,
    /// The settings that get a control. Every other one can be SET in the SQL.
    pub settings: &'static [&'static Setting],
}

/// Where to read more. The essay and the manual are names of the site's pages. What a page lacks is empty.
#[derive(Clone, Copy)]
pub struct Reading {
    pub essay: &'static str,
    pub manual: &'static str,
    pub upstream: &'static str,
}

impl Page {
    pub fn topic(&self) -> &'static topics::Topic {
        &topics::TOPICS[topics::index(self.name)]
    }

    pub fn title(&self) -> &'static str {
        self.topic().title
    }

    /// The page's settings that the scenario has, and those of the decisions that it has. The Query page has any.
    pub fn settings_of(&self, scenario: &Scenario) -> Vec<&'static Setting> {
        let decisions = || DecisionId::ALL.iter().copied();
        let is_idle = |setting| decisions().any(|own| own.settings().contains(&setting) && !own.is_in(scenario));
        let of_any = decisions().filter(|_| self.name == PageName::Query).map(DecisionId::settings);
        let all = self.settings.iter().copied().chain(of_any).flatten().copied();
        all.filter(|&setting| has_control(setting, scenario) && !is_idle(setting)).collect()
    }
}

/// Whether a setting means anything in a scenario. LIMIT does even while it is unset.
pub fn has_control(setting: &Setting, scenario: &Scenario) -> bool {
    match &scenario.profile {
        // A profile has final counts and no keys, and only Impala has a limit on a join's rows.
        Some(profile) if *setting == settings::JOIN_ROWS_LIMIT => profile.system == Some(System::Impala),
        Some(_) => [&settings::RATIO, &settings::FLOOR, &settings::COUNTING].contains(&setting),
        None => *setting == settings::LIMIT || setting.get(scenario).is_some(),
    }
}

pub struct Tool {
    /// What the page keeps of it while it is open.
    pub id: &'static str,
    pub title: &'static str,
    pub view: fn(&View) -> Html,
    /// What it has found out about the page's scenario, for a review note.
    pub found: Option<Finder>,
}

type Finder = fn(&State, &Page, &Batches) -> Vec<Found>;

/// One result of a tool, as text.
pub struct Found {
    pub sentence: String,
    /// A table with its headings first, or nothing.
    pub rows: Vec<Vec<String>>,
}

/// A number that a finished run has.
pub struct Counter {
    pub label: &'static str,
    pub read: fn(&Summary) -> Option<u64>,
    is_bytes: bool,
}

impl Counter {
    pub const fn count(label: &'static str, read: fn(&Summary) -> Option<u64>) -> Self {
        Self { label, read, is_bytes: false }
    }

    pub const fn bytes(label: &'static str, read: fn(&Summary) -> Option<u64>) -> Self {
        Self { label, read, is_bytes: true }
    }

    pub fn text(&self, value: u64) -> String {
        if self.is_bytes { format::bytes(value) } else { format::grouped(value) }
    }

    /// An axis that holds `values`: from 0, unless they span so much that it takes a log scale.
    pub fn axis(&self, values: &[f64]) -> Axis {
        let (least, most) =
            (values.iter().copied().fold(f64::MAX, f64::min), values.iter().copied().fold(0.0, f64::max));
        Some(Axis::between(self.label, least / 1.5, most * 1.5))
            .filter(|axis| axis.log && most > 100.0 * least)
            .unwrap_or(Axis::linear(self.label, most * 1.12))
    }
}

/// A running total that a trace's events carry.
pub struct Curve {
    pub label: &'static str,
    pub read: fn(&Kind) -> Option<u64>,
}

/// What just happened and why.
#[derive(Debug, Default, PartialEq)]
pub struct Sentence {
    pub lead: String,
    pub rest: String,
    /// The deciding rule, with this step's numbers filled in.
    pub rule: String,
    /// If any of the three quotes a cell of the data, a lead that does not.
    pub discreet: Option<String>,
}

impl Sentence {
    pub fn new(lead: String, rest: String, rule: String) -> Self {
        Self { lead, rest, rule, discreet: None }
    }

    /// Marks a sentence that quotes cells, and gives what to say in its place.
    pub fn or_discreetly(self, lead: String) -> Self {
        Self { discreet: Some(lead), ..self }
    }

    pub fn without_cells(self) -> Self {
        match self.discreet {
            Some(lead) => Self::new(lead, String::new(), String::new()),
            None => self,
        }
    }
}
