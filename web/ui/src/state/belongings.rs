//! What belongs to the person and not to the run on the stage: their rules, designs, workload and counts.
//!
//! A scenario holds these too, because links carry them. So another scenario never simply takes the place of the page's.
//! It comes through [`State::stage`] or [`State::take_in`], which take only its input and leave the rest as it is.
//! Whatever has to go all the same is noted in `undo.rs`.

use std::rc::Rc;

use cutoff_core::Scenario;
use cutoff_core::formula::Rules;
use cutoff_core::scenario::Design;
use cutoff_lab::Document;
use serde::Deserialize;
use tsify::Tsify;

use super::workload::carry_workload;
use super::{Lab, Landing, State};

/// How a document comes to be opened.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Arrival {
    /// A link, a file or a lesson, which is shown as its author made it.
    Link,
    /// The browser's Back or Forward, to a place that the person has been.
    History,
    /// Other data for what the person has made.
    Data,
}

/// Whether two scenarios have the same run on the stage, whatever is kept beside it.
pub fn is_same_run(one: &Scenario, other: &Scenario) -> bool {
    one.run_alone() == other.run_alone()
}

/// `name`, or with the first number after it that makes it new.
pub fn unused(name: &str, separator: &str, is_used: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{name}{separator}{number}"));
    [name.to_owned()].into_iter().chain(numbered).find(|name| !is_used(name)).unwrap_or_default()
}

/// Gives a scenario the designs, the workload and the stream of another.
pub(super) fn carry_belongings(from: &Scenario, to: &mut Scenario) {
    to.designs.clone_from(&from.designs);
    to.described_stream = from.described_stream;
    carry_workload(from, to);
}

impl Lab {
    /// The person's rules that the stage does not run, since it shows a run that was made without them.
    /// A lesson has rules of its own, and shows none of these.
    pub fn resting_rules(&self) -> Rules {
        let mut rules = self.own_rules.clone();
        rules.retain(|name, rule| self.course.is_none() && self.scenario.rules.get(name) != Some(rule));
        rules
    }

    /// [`Self::home`] with the rules that the editor shows.
    pub fn home_as_written(&self) -> Rc<Scenario> {
        let mut home = self.home();
        for (name, rule) in self.resting_rules() {
            Rc::make_mut(&mut home).rules.entry(name).or_insert(rule);
        }
        home
    }

    /// A document's rules become the person's, unless they have one of their own.
    fn adopt_rules(&mut self, document: &Document, arrival: Arrival) {
        if arrival == Arrival::Link {
            for (name, rule) in &document.view.resting_rules {
                self.own_rule(name, Some(rule.clone()));
            }
        }
        for (name, rule) in document.view.resting_rules.iter().chain(&document.scenario.rules) {
            self.own_rules.entry(name.clone()).or_insert_with(|| rule.clone());
        }
    }
}

impl State {
    /// Puts a run on the stage, with the data, the query, the settings and the rules that it was made with.
    pub(super) fn stage(&mut self, mut run: Scenario, landing: Landing) {
        self.lab_mut().keep_counts();
        carry_belongings(&self.lab().scenario, &mut run);
        self.load(run, landing);
    }

    /// Puts other data on the stage, for the rules that are running to be tried on.
    pub(super) fn stage_data(&mut self, mut data: Scenario, landing: Landing) {
        data.rules.clone_from(&self.lab().scenario.rules);
        self.stage(data, landing);
    }

    /// Stages a run that the person has had before, with the SQL as they wrote it.
    pub(super) fn return_to(&mut self, run: Scenario, landing: Landing) {
        self.stage(run, landing);
        self.lab_mut().recall_text();
    }

    /// Stages a design. `designs` is the list, written out so that each still comes to what it did.
    pub(super) fn choose_design(&mut self, run: Scenario, designs: Vec<Design>) {
        Rc::make_mut(&mut self.lab_mut().scenario).designs = designs;
        self.stage(run, Landing::Play);
    }

    /// Stages a document's scenario. Of the person's work, only a part that the document has too gives way to it.
    pub(super) fn take_in(&mut self, mut scenario: Scenario, document: &Document, arrival: Arrival, landing: Landing) {
        if arrival == Arrival::Data {
            return self.stage_data(scenario, landing);
        }
        let is_embed = self.embed.is_some();
        let lab = self.lab_mut();
        if is_embed {
            lab.own_rules.clear();
        }
        if lab.course.is_none() {
            lab.adopt_rules(document, arrival);
        }
        // An embed and a lesson show what their author wrote, and nothing else.
        if is_embed || lab.course.is_some() {
            return self.load(scenario, landing);
        }
        lab.keep_counts();
        let own = lab.scenario.clone();
        // The history may hold an earlier state of the same list, which has nothing to add to it.
        let is_earlier = arrival == Arrival::History;
        let has_design = |name: &String| is_earlier && own.designs.iter().any(|design| design.name == *name);
        let has_query = |name: &String| is_earlier && own.workload.iter().any(|marked| marked.name == *name);
        if scenario.designs.iter().all(|design| has_design(&design.name)) {
            scenario.designs.clone_from(&own.designs);
        }
        if scenario.described_stream.is_none() || is_earlier && own.described_stream.is_some() {
            scenario.described_stream = own.described_stream;
        }
        if scenario.workload.iter().all(|marked| has_query(&marked.name)) {
            carry_workload(&own, &mut scenario);
        }
        lab.note_replaced(&scenario);
        self.load(scenario, landing);
        if is_earlier {
            self.lab_mut().recall_text();
        }
    }
}
