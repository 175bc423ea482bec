//! Work that an action has removed, and the way back to it.
//!
//! No action reports what it removes. [`State::load`] compares the page before and after, so none can forget to.
//! Undoing brings back only what was removed, and leaves every later change as it is.

use std::rc::Rc;

use cutoff_core::decisions::windows::DescribedStream;
use cutoff_core::formula::Rule;
use cutoff_core::limits::{DESIGNS, WORKLOAD};
use cutoff_core::scenario::{Design, Marked, ProfileSource};
use cutoff_core::text::{counted, excerpt};
use cutoff_core::{Error, Scenario};
use serde::{Deserialize, Serialize};

use super::belongings::unused;
use super::document::is_private_profile;
use super::workload::carry_workload;
use super::{Lab, Landing, State};

/// How many removals a page remembers.
const MOST: usize = 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Removed {
    Rule {
        name: String,
        rule: Rule,
    },
    /// The text of a rule that had not been accepted.
    Draft {
        name: String,
        text: Rc<str>,
    },
    /// Each with its place in the list.
    Designs(Vec<(usize, Design)>),
    /// The scenario has those entries of the workload, and their tables.
    Workload {
        places: Vec<usize>,
        entries: Rc<Scenario>,
    },
    Stream(DescribedStream),
    /// A run whose SQL the person wrote, or whose data is nowhere else.
    Stage {
        run: Rc<Scenario>,
        text: Option<Rc<str>>,
    },
}

impl Removed {
    pub fn sentence(&self) -> String {
        match self {
            Self::Rule { rule, .. } => format!("Your rule {} was removed.", excerpt(rule.sql())),
            Self::Draft { text, .. } => format!("Your unfinished rule {} was removed.", excerpt(text)),
            Self::Designs(designs) => match designs.as_slice() {
                [(_, design)] => format!("The design \"{}\" was removed.", excerpt(&design.name)),
                _ => format!("{} were removed.", counted(designs.len() as u64, "design")),
            },
            Self::Workload { entries, .. } => match entries.workload.as_slice() {
                [marked] => format!("\"{}\" was removed from the workload.", excerpt(&marked.name)),
                several => format!("{} queries were removed from the workload.", several.len()),
            },
            Self::Stream(_) => "Your stream's counts were replaced.".into(),
            Self::Stage { text: Some(_), .. } => "The SQL that you wrote was replaced.".into(),
            Self::Stage { .. } => "The data that you brought was replaced.".into(),
        }
    }

    /// Whether the page has all of it again.
    fn is_back_in(&self, lab: &Lab) -> bool {
        let scenario = &lab.scenario;
        match self {
            Self::Rule { name, rule } => lab.own_rules.get(name) == Some(rule),
            Self::Draft { name, text } => lab.drafts.get(name).is_some_and(|draft| draft.text == *text),
            Self::Designs(designs) => designs.iter().all(|(_, design)| scenario.designs.contains(design)),
            Self::Workload { entries, .. } => entries.workload.iter().all(|marked| scenario.workload.contains(marked)),
            Self::Stream(stream) => scenario.described_stream == Some(*stream),
            Self::Stage { run, text } => text.is_none() && has_input_of(scenario, run),
        }
    }
}

/// Whether a scenario has the query and the data of `run`. It may have more tables, for its workload.
fn has_input_of(scenario: &Scenario, run: &Scenario) -> bool {
    let is_read = |name: &String| run.query.as_ref().is_some_and(|query| query.names_table(name));
    (&scenario.query, &scenario.profile, &scenario.catalog) == (&run.query, &run.profile, &run.catalog)
        && run.tables.iter().all(|(name, table)| !is_read(name) || scenario.tables.get(name) == Some(table))
}

/// The items that are gone, each with its place.
fn gone<Item: Clone>(items: &[Item], is_kept: impl Fn(&Item) -> bool) -> Vec<(usize, Item)> {
    items.iter().cloned().enumerate().filter(|(_, item)| !is_kept(item)).collect()
}

impl Lab {
    pub(super) fn note_removal(&mut self, removed: Removed) {
        self.removed.retain(|earlier| *earlier != removed);
        self.removed.push(removed);
        self.removed.drain(..self.removed.len().saturating_sub(MOST));
    }

    /// Notes the designs and the entries of the workload that do not pass their test. A lesson's own are nobody's work.
    fn note_lists(&mut self, keeps_design: &dyn Fn(&Design) -> bool, keeps_entry: &dyn Fn(&Marked) -> bool) {
        let script = || self.course.iter().flat_map(|course| course.scenarios.iter());
        let designs = gone(&self.scenario.designs, |design| {
            keeps_design(design) || script().any(|step| step.designs.contains(design))
        });
        let entries = gone(&self.scenario.workload, |marked| {
            let is_stand_in = marked.profile.as_ref().is_some_and(ProfileSource::is_withheld);
            keeps_entry(marked) || is_stand_in || script().any(|step| step.workload.contains(marked))
        });
        if !designs.is_empty() {
            self.note_removal(Removed::Designs(designs));
        }
        if !entries.is_empty() {
            let (mut from, mut entries_alone) = (self.scenario.run_alone(), Scenario::default());
            let places;
            (places, from.workload) = entries.into_iter().unzip();
            carry_workload(&from, &mut entries_alone);
            self.note_removal(Removed::Workload { places, entries: entries_alone.into() });
        }
    }

    /// Notes what another author's scenario replaces, where a name alone does not tell that two things are the same.
    pub(super) fn note_replaced(&mut self, next: &Scenario) {
        let mut carried = next.run_alone();
        carry_workload(&self.scenario, &mut carried);
        let is_carried = carried.workload == next.workload;
        self.note_lists(&|design| next.designs.contains(design), &|marked| {
            is_carried || next.workload.contains(marked)
        });
        if let Some(stream) = self.scenario.described_stream.filter(|&own| Some(own) != next.described_stream) {
            self.note_removal(Removed::Stream(stream));
        }
        // They have been noted, and must not be noted again in part.
        let scenario = Rc::make_mut(&mut self.scenario);
        scenario.designs.clear();
        scenario.workload.clear();
    }

    /// Notes the work that `next` lacks, before that becomes the page's scenario.
    pub(super) fn note_missing(&mut self, next: &Scenario) {
        self.note_lists(&|design| next.designs.iter().any(|kept| kept.name == design.name), &|marked| {
            next.workload.iter().any(|kept| kept.name == marked.name)
        });
        if let Some(stream) = self.scenario.described_stream.filter(|_| next.described_stream.is_none()) {
            self.note_removal(Removed::Stream(stream));
        }
    }

    /// Notes the SQL or the data that has left the stage. `text` is what had been typed for `earlier`.
    pub(super) fn note_left(&mut self, earlier: &Scenario, text: Option<Rc<str>>) {
        let text = text.filter(|text| self.typed.is_none() && !text.trim().is_empty());
        if text.is_some() || self.has_lost_data_of(earlier) {
            self.note_removal(Removed::Stage { run: earlier.run_alone().into(), text });
        }
        let mut removed = std::mem::take(&mut self.removed);
        removed.retain(|removed| !removed.is_back_in(self));
        self.removed = removed;
    }

    /// Whether a pasted profile, pasted statistics or written rows are no longer anywhere on the page.
    fn has_lost_data_of(&self, earlier: &Scenario) -> bool {
        let now = &self.scenario;
        let marked = || now.workload.iter().filter_map(|marked| marked.profile.as_ref());
        let is_lost =
            |profile| is_private_profile(profile) && now.profile.iter().chain(marked()).all(|it| it != profile);
        let is_pasted = |name: &String| !earlier.tables.contains_key(name);
        let is_held = |table| now.tables.values().any(|held| held == table);
        earlier.profile.iter().any(is_lost)
            || earlier.catalog.iter().any(|(name, entry)| {
                is_pasted(name) && now.catalog.get(name).is_none_or(|kept| kept.segments != entry.segments)
            })
            || self.course.is_none() && earlier.tables.values().any(|table| self.is_private(table) && !is_held(table))
    }

    /// Puts back the text that was written for the query on the stage, if that was removed.
    pub(super) fn recall_text(&mut self) {
        let is_of_stage =
            |removed: &Removed| matches!(removed, Removed::Stage { run, .. } if has_input_of(&self.scenario, run));
        let place = self.removed.iter().rposition(is_of_stage).filter(|_| self.typed.is_none());
        if let Some(Removed::Stage { run, text: Some(text) }) = place.map(|place| self.removed.remove(place)) {
            // The text goes with the settings of then, and so follows those that have changed since.
            let now = std::mem::replace(&mut self.scenario, run);
            self.type_sql(text);
            self.scenario = now;
            self.follow_scenario();
        }
    }
}

impl State {
    /// Brings back what was removed last. If a list has no room for it, nothing changes.
    pub(super) fn undo(&mut self) {
        let Some(removed) = self.lab_mut().removed.pop() else { return };
        if let Err(error) = self.bring_back(removed.clone()) {
            self.notice = Some(format!("{error} Remove some to make room."));
            self.lab_mut().removed.push(removed);
        }
    }

    fn bring_back(&mut self, removed: Removed) -> Result<(), Error> {
        let lab = self.lab_mut();
        let mut scenario = (*lab.scenario).clone();
        match removed {
            Removed::Draft { name, text } => {
                lab.remove_draft(&name);
                lab.type_rule(&name, text);
                return Ok(());
            }
            Removed::Stage { run, text } => {
                let typed = lab.typed.take().map(|typed| typed.text);
                let earlier = lab.scenario.clone();
                self.visits += 1;
                self.stage_data(Rc::unwrap_or_clone(run), Landing::Verdict);
                self.lab_mut().note_left(&earlier, typed);
                text.into_iter().for_each(|text| self.lab_mut().type_sql(text));
                return Ok(());
            }
            Removed::Rule { name, rule } => {
                lab.own_rule(&name, Some(rule.clone()));
                scenario.rules.insert(name, rule);
            }
            Removed::Stream(stream) => {
                let replaced = scenario.described_stream.replace(stream);
                replaced.into_iter().for_each(|replaced| lab.note_removal(Removed::Stream(replaced)));
            }
            Removed::Designs(designs) => {
                let list = &mut scenario.designs;
                for (place, design) in designs {
                    if !list.contains(&design) {
                        let name = unused(&design.name, " ", |name| list.iter().any(|own| own.name == name));
                        list.insert(place.min(list.len()), Design { name, ..design });
                    }
                }
                DESIGNS.check(list.len() as u64, "designs")?;
            }
            Removed::Workload { places, entries } => {
                let mut list = std::mem::take(&mut scenario.workload);
                carry_workload(&entries, &mut scenario);
                for (place, marked) in places.into_iter().zip(std::mem::take(&mut scenario.workload)) {
                    if !list.contains(&marked) {
                        let name = unused(&marked.name, ", no. ", |name| list.iter().any(|own| own.name == name));
                        list.insert(place.min(list.len()), Marked { name, ..marked });
                    }
                }
                WORKLOAD.check(list.len() as u64, "workload")?;
                scenario.workload = list;
            }
        }
        self.load(scenario, self.lab().staying());
        Ok(())
    }
}
