//! The state as a scenario with its view, which is what links and files hold, and back.

use std::rc::Rc;

use cutoff_core::scenario::{Statements, TableSource, View};
use cutoff_core::{Error, Scenario, json};

use super::topics::{self, TOPICS};
use super::{COMPARE, Course, Landing, Mark, Selection, State, Status, TOOL};

/// Calls `visit` on a document, and then on the scenarios within it.
fn each_scenario(document: &mut Scenario, visit: &mut dyn FnMut(&mut Scenario)) {
    visit(document);
    let start = document.lesson.as_mut().and_then(|lesson| lesson.start.as_mut());
    document.view.pin.iter_mut().chain(start).for_each(|inner| visit(inner));
}

/// The SQL in a document, in the order in which [`resolve_sql`] takes what the importer made of it.
pub fn sql_texts(document: &mut Scenario) -> Vec<String> {
    let mut texts = Vec::new();
    each_scenario(document, &mut |scenario| texts.extend(scenario.sql.clone()));
    texts.extend(document.lesson.iter().flat_map(|lesson| &lesson.steps).filter_map(|step| step.sql.clone()));
    texts
}

/// Replaces all SQL by typed queries, which are what the controls edit.
pub fn resolve_sql(document: &mut Scenario, parsed: &[String]) -> Result<(), Error> {
    let mut parsed = parsed.iter();
    let mut next = || json::parse::<Statements>(parsed.next().map_or("", String::as_str), "sql");
    let mut outcome = Ok(());
    each_scenario(document, &mut |scenario| {
        if scenario.sql.is_some() && outcome.is_ok() {
            outcome = next().and_then(|statements| scenario.apply(statements));
        }
    });
    outcome?;
    for step in document.lesson.iter_mut().flat_map(|lesson| &mut lesson.steps).filter(|step| step.sql.is_some()) {
        let Statements { options, query } = next()?;
        step.sql = None;
        step.query = Some(query);
        step.set.extend(options);
    }
    Ok(())
}

thread_local! {
    /// The inline tables of the samples, which are nobody's secret.
    static PUBLIC: Vec<TableSource> = {
        let samples = TOPICS.iter().flat_map(|topic| topic.samples);
        samples.flat_map(|sample| sample.scenario().tables.into_values()).filter(|table| table.segments.is_some()).collect()
    };
}

fn is_private(table: &TableSource) -> bool {
    table.segments.is_some() && PUBLIC.with(|public| !public.contains(table))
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
    pub fn open(&mut self, document: &Scenario) -> Result<(), Error> {
        let view = &document.view;
        let page = topics::index(view.page.unwrap_or_else(|| topics::suiting(document)));
        let mark = view.moment.map(Mark::Moment).or(view.step.map(|step| Mark::Step(step as usize)));
        let course = Course::of(document)?;
        self.lab_mut().playing = false;
        self.page = page;
        self.visits += 1;
        if self.embed.is_none() {
            self.notice = None;
        }
        // On the site, run A is the user's own and stays until another takes its place.
        let replaces_pin = view.pin.is_some() || self.embed.is_some();
        let lab = self.lab_mut();
        lab.course = course;
        lab.key = view.key;
        lab.operator = view.operator;
        lab.node = view.node.map(|node| Selection { node: node as usize, of: None });
        if replaces_pin {
            lab.unpin();
        }
        if let Some(pin) = &view.pin {
            lab.pinning = Some((Rc::new(pin.bare()), None));
            lab.keep(TOOL, COMPARE);
        }
        // A lesson that names its start was saved by a learner, who may have left the script.
        let is_new_lesson = document.lesson.as_ref().is_some_and(|lesson| lesson.start.is_none());
        match lab.course.as_ref().map(|course| course.step).filter(|_| is_new_lesson) {
            Some(step) => {
                lab.forget_guesses();
                self.teach(step);
            }
            None => self.load(document.bare(), self.opening(mark)),
        }
        Ok(())
    }

    /// With `with_rows`, tables that the user wrote into the scenario keep their rows.
    pub fn document(&self, with_rows: bool) -> Scenario {
        self.document_of(self.page, with_rows)
    }

    pub(super) fn document_of(&self, page: usize, with_rows: bool) -> Scenario {
        let lab = &self.labs[page];
        let course = lab.course.as_ref();
        let mut document = (*lab.scenario).clone();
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
            pin: lab.pin().map(|pin| Box::new((**pin).clone())),
            lesson_step: course.map(|course| course.step as u32),
        };
        document.lesson = course.map(|course| (*course.lesson).clone());
        if !with_rows {
            each_table(&mut document, &mut |table| {
                if is_private(table) {
                    *table = table.withheld();
                }
            });
        }
        document
    }

    /// Every table of [`Self::document`], with its name.
    pub fn tables(&self) -> impl Iterator<Item = (&String, &TableSource)> {
        let start = self.course().and_then(|course| course.lesson.start.as_deref());
        let scenarios = [Some(&*self.lab().scenario), self.lab().pin().map(|pin| &**pin), start];
        scenarios.into_iter().flatten().flat_map(|scenario| &scenario.tables)
    }

    pub fn has_private_rows(&self) -> bool {
        self.tables().any(|(_, table)| is_private(table))
    }

    /// Whether the page reads rows or files of the user's, which leave only when they say so.
    pub fn is_private(&self) -> bool {
        self.has_private_rows() || self.tables().any(|(_, table)| table.file.is_some())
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
            self.open(&document)?;
        }
        Ok(found)
    }
}

fn missing_in<'a>(scenario: &'a Scenario, refusal: &Error) -> Option<&'a TableSource> {
    let field = refusal.field.strip_prefix("tables.")?;
    let is_missing = |(name, table): &(&String, &TableSource)| {
        field.strip_prefix(name.as_str()) == Some(if table.is_withheld() { "" } else { ".file" })
            && (table.is_withheld() || table.file.is_some())
    };
    scenario.tables.iter().find(is_missing).map(|(_, table)| table)
}

fn each_table(document: &mut Scenario, visit: &mut dyn FnMut(&mut TableSource)) {
    each_scenario(document, &mut |scenario| scenario.tables.values_mut().for_each(&mut *visit));
}
