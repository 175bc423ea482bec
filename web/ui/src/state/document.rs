//! The state as a scenario with its view, which is what links and files hold, and back.

use std::rc::Rc;

use cutoff_core::scenario::{ProfileSource, TableSource};
use cutoff_core::{Error, Scenario};
use cutoff_lab::Document;
use cutoff_lab::{PageName, View};

use super::topics::{self, TOPICS};
use super::{Arrival, Course, Lab, Landing, Mark, Selection, State, Status};
use super::{CALIBRATE, COMPARE, DESCRIBE_STREAM, DESIGNS, TIMELINE, TOOL};

thread_local! {
    /// The inline tables of the samples, which are nobody's secret.
    static PUBLIC: Vec<TableSource> = {
        let samples = TOPICS.iter().flat_map(|topic| topic.samples);
        samples.flat_map(|sample| sample.scenario().tables.into_values()).filter(|table| table.segments.is_some()).collect()
    };
    static PUBLIC_PROFILES: Vec<ProfileSource> =
        TOPICS[topics::index(PageName::Profile)].samples.iter().filter_map(|sample| sample.scenario().profile).collect();
}

/// The profile on a scenario's stage and those of its workload, unless they are the sample's.
fn private_profiles(scenario: &mut Scenario) -> impl Iterator<Item = &mut ProfileSource> {
    let marked = scenario.workload.iter_mut().filter_map(|marked| marked.profile.as_mut());
    scenario.profile.iter_mut().chain(marked).filter(|profile| is_private_profile(profile))
}

/// Gives a plain name to each entry of the workload that has a file's, or a private profile's.
fn withhold_names(scenario: &mut Scenario) {
    for (marked, number) in scenario.workload.iter_mut().zip(1..) {
        if std::mem::take(&mut marked.is_named_after_file) || marked.profile.as_ref().is_some_and(is_private_profile) {
            marked.name = format!("{} {number}", if marked.profile.is_some() { "Profile" } else { "Query" });
        }
    }
}

pub(super) fn is_private_profile(profile: &ProfileSource) -> bool {
    !profile.is_withheld() && PUBLIC_PROFILES.with(|public| !public.contains(profile))
}

impl Lab {
    /// Whether a table holds rows of the user's. Those of a counterexample are made up.
    pub(super) fn is_private(&self, table: &TableSource) -> bool {
        let mut made_up = self.broken.iter().flat_map(|broken| broken.counterexample.tables.values());
        table.segments.is_some() && PUBLIC.with(|public| !public.contains(table)) && made_up.all(|own| own != table)
    }
}

impl State {
    /// Starts on the first sample, unless a scenario has been opened.
    pub fn begin(&mut self) {
        if self.visits == 0 {
            self.visits = 1;
            self.rerun(self.opening(None));
        }
    }

    /// Opens a document that has no SQL text left.
    pub fn open(&mut self, document: &Document, arrival: Arrival) -> Result<(), Error> {
        let mut document = document.clone();
        for (setting, value) in self.embed.iter().flat_map(|embed| &embed.changes) {
            setting.set(&mut document.scenario, *value);
        }
        let (document, Document { scenario, view, .. }) = (&document, &document);
        let page = topics::index(view.page.unwrap_or_else(|| topics::suiting(&with_stage(scenario.bare()))));
        let mark = view.moment.map(Mark::Moment).or(view.step.map(|step| Mark::Step(step as usize)));
        let course = Course::of(document)?;
        self.lab_mut().playing = false;
        self.page = page;
        if arrival == Arrival::Data {
            self.end_lesson();
        }
        self.visits += 1;
        if self.embed.is_none() {
            self.notice = None;
        }
        // On the site, run A is the user's own and stays until another takes its place.
        let pin = view.pin.as_ref().filter(|_| arrival != Arrival::History || self.lab().pin().is_none());
        let replaces_pin = pin.is_some() || self.embed.is_some();
        // The comparison is what such a link was sent for.
        if pin.is_some() && arrival == Arrival::Link && course.is_none() {
            self.tool_brought_at = Some(self.visits);
        }
        let lab = self.lab_mut();
        lab.course = course;
        lab.key = view.key;
        lab.operator = view.operator;
        lab.node = view.node.map(|node| Selection::Named(node.to_string()));
        if replaces_pin {
            lab.unpin();
        }
        if !scenario.workload.is_empty() && !view.designs {
            lab.keep(TOOL, CALIBRATE);
        } else if scenario.described_stream.is_some()
            && (view.page.is_none() || lab.kept(TOOL).is_none())
            && !view.designs
        {
            lab.keep(TOOL, DESCRIBE_STREAM);
        } else if view.designs || view.page.is_none() && !scenario.designs.is_empty() {
            lab.keep(TOOL, DESIGNS);
        }
        if let Some(pin) = pin {
            lab.keep(TIMELINE, &view.timeline.to_string());
            lab.pinning = Some((Rc::new(pin.bare()), None));
            lab.keep(TOOL, COMPARE);
        }
        // A lesson that names its start was saved by a learner, who may have left the script.
        let is_new_lesson = document.lesson.as_ref().is_some_and(|lesson| lesson.start.is_none());
        match lab.course.as_ref().map(|course| course.step).filter(|_| is_new_lesson) {
            Some(step) => self.teach(step),
            None => {
                let scenario = self.lab().with_solution(with_stage(scenario.bare()));
                self.take_in(scenario, document, arrival, self.opening(mark));
            }
        }
        Ok(())
    }

    /// With `with_rows`, tables that the user wrote into the scenario keep their rows.
    pub fn document(&self, with_rows: bool) -> Document {
        let mut document = self.document_of(self.page, with_rows);
        self.lab().withhold_solution(&mut document.scenario);
        document
    }

    pub(super) fn document_of(&self, page: usize, with_rows: bool) -> Document {
        let lab = &self.labs[page];
        let course = lab.course.as_ref();
        let mut document = Document::from((*lab.scenario).clone());
        let (moment, step) = match if lab.status == Status::Ready { lab.staying() } else { lab.landing } {
            Landing::At(Mark::Moment(moment)) => (Some(moment), None),
            Landing::At(Mark::Step(step)) => (None, Some(step.try_into().unwrap_or(u32::MAX))),
            Landing::Verdict => (None, Some(u32::MAX)),
            _ => (None, None),
        };
        document.view = View {
            page: Some(TOPICS[page].name),
            moment,
            step,
            key: lab.key,
            operator: lab.operator,
            node: lab.selected_node().map(|node| node as u32),
            designs: lab.kept(TOOL) == Some(DESIGNS),
            pin: lab.pin().map(|pin| Box::new((**pin).clone())),
            timeline: lab.pin().and(lab.kept(TIMELINE)).and_then(|place| place.parse().ok()).unwrap_or_default(),
            resting_rules: lab.resting_rules(),
            lesson_step: course.map(|course| course.step as u32),
        };
        document.lesson = course.map(|course| (*course.lesson).clone());
        if !with_rows {
            document.scenarios().for_each(|scenario| {
                withhold_names(scenario);
                private_profiles(scenario).for_each(|profile| *profile = profile.withheld());
            });
            each_table(&mut document, &mut |table| {
                if lab.is_private(table) {
                    *table = table.withheld();
                }
            });
        }
        document
    }

    /// The scenarios of [`Self::document`].
    fn scenarios(&self) -> impl Iterator<Item = &Scenario> {
        let start = self.course().and_then(|course| course.lesson.start.as_deref());
        [Some(&*self.lab().scenario), self.lab().pin().map(|pin| &**pin), start].into_iter().flatten()
    }

    /// Each of their tables, with its name.
    pub fn tables(&self) -> impl Iterator<Item = (&String, &TableSource)> {
        self.scenarios().flat_map(|scenario| &scenario.tables)
    }

    /// Whether there are profiles of the user's, or names of their files in the workload.
    pub fn has_private_profile(&self) -> bool {
        self.scenarios().any(|scenario| {
            let marked = scenario.workload.iter().filter_map(|marked| marked.profile.as_ref());
            let has_file_names = scenario.workload.iter().any(|marked| marked.is_named_after_file);
            has_file_names || scenario.profile.iter().chain(marked).any(is_private_profile)
        })
    }

    /// Whether the scenario itself holds rows or profiles of the user's.
    pub fn has_private_rows(&self) -> bool {
        self.has_private_profile() || self.tables().any(|(_, table)| self.lab().is_private(table))
    }

    /// Whether the page reads rows or files of the user's, which leave only when they say so.
    pub fn is_private(&self) -> bool {
        self.has_private_rows() || self.tables().any(|(_, table)| table.files().is_some())
    }

    /// The table that the run, or else run A, was refused for, if choosing a file may mend it.
    pub fn missing(&self) -> Option<&TableSource> {
        let lab = self.lab();
        match lab.refusal() {
            Some(refusal) => missing_in(&lab.scenario, refusal),
            None => missing_in(lab.pin()?, lab.pin_refusal.as_ref()?),
        }
    }

    /// Takes from `other` the rows that a link left out, and says whether it had any.
    pub fn supply_rows(&mut self, other: &Scenario) -> Result<bool, Error> {
        let mut document = self.document(true);
        let mut found = false;
        each_table(&mut document, &mut |table| {
            if let Some(whole) = other.tables.values().find(|whole| table.is_withheld() && whole.withheld() == *table) {
                *table = whole.clone();
                found = true;
            }
        });
        if found {
            self.open(&document, Arrival::Link)?;
        }
        Ok(found)
    }
}

/// A scenario that has only a workload or a stream's counts gets something to show on the stage.
fn with_stage(mut scenario: Scenario) -> Scenario {
    if scenario.query.is_some() || scenario.profile.is_some() || !scenario.catalog.is_empty() {
        return scenario;
    }
    if let Some(first) = scenario.workload.first().cloned() {
        scenario.query = first.query;
        scenario.profile = first.profile;
    } else if let Some(stream) = scenario.described_stream {
        scenario = TOPICS[topics::index(PageName::Windows)].samples[0].scenario();
        scenario.described_stream = Some(stream);
    }
    scenario
}

fn missing_in<'a>(scenario: &'a Scenario, refusal: &Error) -> Option<&'a TableSource> {
    let field = refusal.field.strip_prefix("tables.")?;
    let is_missing = |(name, table): &(&String, &TableSource)| {
        field.strip_prefix(name.as_str()) == Some(if table.is_withheld() { "" } else { ".file" })
            && (table.is_withheld() || table.files().is_some())
    };
    scenario.tables.iter().find(is_missing).map(|(_, table)| table)
}

fn each_table(document: &mut Document, visit: &mut dyn FnMut(&mut TableSource)) {
    document.scenarios().for_each(|scenario| scenario.tables.values_mut().for_each(&mut *visit));
}
