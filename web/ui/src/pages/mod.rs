//! The pages. Each is a view of the same engine, described by one [`Page`].

mod distinct;
mod join;
mod over;
pub mod query;
mod stats;

use std::mem::discriminant;

use cutoff_core::Scenario;
use cutoff_core::runner::{Summary, Viewing};
use cutoff_core::scenario::{PageName, Setting, settings};
use cutoff_core::trace::Kind;
use yew::Html;

use crate::app::{Cx, View};
use crate::format;
use crate::state::Run;
use crate::tools::Tool;
use crate::widgets::{Axis, has_control};

pub static PAGES: &[&Page] = &[&distinct::PAGE, &join::PAGE, &over::PAGE, &stats::PAGE, &query::PAGE];

/// The same pages, less whatever would bring the second download's code into the first.
pub static FIRST_PAGES: &[&Page] = &[
    &Page { tools: &[], ..distinct::PAGE },
    &join::PAGE.blank(),
    &over::PAGE.blank(),
    &stats::PAGE.blank(),
    &query::PAGE.blank(),
];

pub fn index(name: PageName) -> usize {
    FIRST_PAGES.iter().position(|page| page.name == name).unwrap_or_default()
}

/// The page for a scenario that names none.
pub fn suiting(scenario: &Scenario) -> PageName {
    FIRST_PAGES.iter().find(|page| (page.shows)(scenario)).map_or(PageName::Query, |page| page.name)
}

/// Whether the query has a DISTINCT, joins and a window.
fn uses(scenario: &Scenario) -> [bool; 3] {
    scenario
        .query
        .as_ref()
        .map_or([false; 3], |query| [query.deduplicates(), !query.joins.is_empty(), query.window.is_some()])
}

pub struct Page {
    pub name: PageName,
    pub title: &'static str,
    /// The decision that the page is about.
    pub question: &'static str,
    /// Whose decision it is.
    pub origin: &'static str,
    /// The first is the one that the page opens on.
    pub samples: &'static [Sample],
    /// Whether a scenario belongs on this page.
    pub shows: fn(&Scenario) -> bool,
    /// What its runs trace.
    pub viewing: Viewing,
    pub controls: fn(&Cx) -> Html,
    pub sentence: fn(&Run, usize) -> Sentence,
    pub stage: fn(&View) -> Html,
    /// What goes beneath the stage.
    pub panels: fn(&View) -> Html,
    /// The page's own tools, before the shared ones.
    pub tools: &'static [Tool],
    /// What a sweep may vary and the export may list.
    settings: &'static [&'static [&'static Setting]],
    /// The setting that a sweep first offers to vary, and the one to draw a curve for.
    pub sweep: fn(&Scenario) -> (&'static Setting, Option<&'static Setting>),
    pub counters: &'static [Counter],
    pub curves: &'static [Curve],
    /// What to know before using the exported settings.
    pub export_note: &'static str,
}

impl Page {
    const fn blank(&self) -> Self {
        Self {
            controls: |_| Html::default(),
            sentence: |_, _| Sentence::default(),
            stage: |_| Html::default(),
            panels: |_| Html::default(),
            tools: &[],
            counters: &[],
            curves: &[],
            export_note: "",
            ..*self
        }
    }

    /// The page's settings that the scenario has, of the mechanisms that its query uses.
    pub fn settings_of(&self, scenario: &Scenario) -> Vec<&'static Setting> {
        let mechanisms = [settings::DISTINCT, settings::JOIN, settings::OVER].into_iter().zip(uses(scenario));
        let is_idle = |setting| mechanisms.clone().any(|(own, is_used)| !is_used && own.contains(&setting));
        let all = self.settings.iter().copied().flatten().copied();
        all.filter(|&setting| has_control(setting, scenario) && !is_idle(setting)).collect()
    }
}

/// A number that a finished run has.
pub struct Counter {
    pub label: &'static str,
    pub read: fn(&Summary) -> Option<u64>,
    is_bytes: bool,
}

impl Counter {
    const fn count(label: &'static str, read: fn(&Summary) -> Option<u64>) -> Self {
        Self { label, read, is_bytes: false }
    }

    const fn bytes(label: &'static str, read: fn(&Summary) -> Option<u64>) -> Self {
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

pub struct Sample {
    pub title: &'static str,
    /// What to look for, and what about the sample is chosen or constructed.
    pub note: &'static str,
    json: &'static str,
}

impl Sample {
    pub fn scenario(&self) -> Scenario {
        // A test runs every sample, so the fallback is never taken.
        Scenario::from_json(self.json).unwrap_or_default()
    }

    /// Whether a scenario runs on this sample's tables, whatever their generators' parameters.
    pub fn has_data_of(&self, scenario: &Scenario) -> bool {
        let data = |scenario: &Scenario| {
            let mut tables = scenario.tables.clone();
            let generators = tables.values_mut().map(|source| source.generate.take().as_ref().map(discriminant));
            (
                Vec::from_iter(generators),
                tables,
                Vec::from_iter(scenario.catalog.values().map(|entry| entry.config.clone())),
            )
        };
        data(&self.scenario()) == data(scenario)
    }
}

/// A sample whose scenario is a file in `www/scenarios`.
macro_rules! sample {
    ($file:literal, $title:literal, $note:literal) => {
        crate::pages::Sample {
            title: $title,
            note: $note,
            json: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../www/scenarios/", $file, ".json")),
        }
    };
}
use sample;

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
    fn new(lead: String, rest: String, rule: String) -> Self {
        Self { lead, rest, rule, discreet: None }
    }

    /// Marks a sentence that quotes cells, and gives what to say in its place.
    fn or_discreetly(self, lead: String) -> Self {
        Self { discreet: Some(lead), ..self }
    }

    pub fn without_cells(self) -> Self {
        match self.discreet {
            Some(lead) => Self::new(lead, String::new(), String::new()),
            None => self,
        }
    }
}
