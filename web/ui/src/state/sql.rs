//! SQL text and the scenario, both ways.

use std::rc::Rc;

use cutoff_core::query::Query;
use cutoff_core::scenario::{PageName, Statements};
use cutoff_core::{Error, Scenario, json};

use super::sql_edit::{set_limit, set_line, set_option};
use super::topics::Sample;
use super::{Lab, Landing, State};

/// What the user has written in the editor.
#[derive(Clone, Debug)]
pub struct Typed {
    pub text: Rc<str>,
    /// The scenario when the text was last read or changed. What a control changes after that is carried into the text.
    meant: Rc<Scenario>,
    /// `None` until the text has been parsed.
    reading: Option<Result<(), Error>>,
}

impl Typed {
    pub fn is_unread(&self) -> bool {
        self.reading.is_none()
    }

    pub fn refusal(&self) -> Option<&Error> {
        self.reading.as_ref()?.as_ref().err()
    }
}

fn without_limit(scenario: &Scenario) -> Option<Query> {
    scenario.query.clone().map(|query| Query { limit: None, ..query })
}

fn set_lines(scenario: &Scenario) -> String {
    scenario.options.iter().map(|(name, value)| set_line(name, value) + "\n").collect()
}

/// The name under which the watermarks of a scenario's stream are kept: that of its table and its rowtime.
fn stream_of(scenario: &Scenario) -> Option<String> {
    let query = scenario.query.as_ref()?;
    let rowtime = query.window.as_ref()?.order_by.name.as_ref()?;
    let table = query.first_table()?;
    let is_file = scenario.tables.iter().any(|(name, source)| table.matches(name) && source.file.is_some());
    let owner = if is_file { "the user's" } else { "the scenario's" };
    Some(format!("watermarks of {owner} {}.{}", table.text, rowtime.text).to_lowercase())
}

impl Lab {
    /// The scenario's query as SQL.
    pub fn query_text(&self) -> Option<String> {
        let query = self.scenario.query.as_ref()?;
        Some(self.shown().map_or_else(|| query.to_string(), |run| run.sql(query)))
    }

    /// What the editor shows.
    pub fn editor_text(&self) -> Rc<str> {
        match &self.typed {
            Some(typed) => typed.text.clone(),
            None => (set_lines(&self.scenario) + &self.query_text().unwrap_or_default()).into(),
        }
    }

    pub(super) fn type_sql(&mut self, text: Rc<str>) {
        self.typed = Some(Typed { text, meant: self.scenario.clone(), reading: None });
    }

    /// Carries new options and a new LIMIT into the typed text. If the query has changed otherwise, lets go of the text.
    pub(super) fn follow_scenario(&mut self) {
        let Some(Typed { text, meant, reading }) = self.typed.take() else { return };
        let now = &self.scenario;
        if without_limit(&meant) != without_limit(now) {
            return;
        }
        let mut sql = text.to_string();
        for name in meant
            .options
            .keys()
            .chain(now.options.keys())
            .filter(|&name| meant.options.get(name) != now.options.get(name))
        {
            set_option(&mut sql, name, now.options.get(name));
        }
        let limit_of = |scenario: &Scenario| scenario.query.as_ref()?.limit;
        if limit_of(&meant) != limit_of(now) {
            set_limit(&mut sql, limit_of(now));
        }
        // An error's position may have moved, so a text that was refused is read again.
        let reading = reading.filter(|reading| reading.is_ok() || *sql == *text);
        self.typed = Some(Typed { text: sql.into(), meant: now.clone(), reading });
    }

    /// Watermarks suit one stream only. Those of a stream that the query leaves are kept for when it returns.
    /// If they are `borrowed` from an example, they belong to its query alone.
    fn change_stream(&mut self, scenario: &mut Scenario, are_borrowed: bool) {
        let (left, entered) = (stream_of(&self.scenario), stream_of(scenario));
        if left == entered && !(are_borrowed && without_limit(&self.scenario) != without_limit(scenario)) {
            return;
        }
        if let Some(left) = left.filter(|_| !are_borrowed) {
            self.keep(&left, &json::print(&self.scenario.watermarks));
        }
        let kept = entered.and_then(|entered| self.kept(&entered));
        scenario.watermarks = kept.and_then(|kept| json::parse(kept, "watermarks").ok()).flatten();
    }
}

impl State {
    /// Takes what the parser made of `text`, unless the user has typed on since.
    pub(super) fn hear_sql(&mut self, text: Rc<str>, parsed: Result<Statements, Error>) {
        if self.lab().typed.as_ref().is_none_or(|typed| typed.text != text) {
            return;
        }
        // The text is what changes the query here, so it is not work that the change removes.
        self.lab_mut().typed = None;
        let reading = Some(parsed.and_then(|statements| self.run_statements(statements)));
        let lab = self.lab_mut();
        lab.typed = Some(Typed { text, meant: lab.scenario.clone(), reading });
    }

    fn run_statements(&mut self, statements: Statements) -> Result<(), Error> {
        let mut scenario = (*self.lab().scenario).clone();
        scenario.options.clear();
        scenario.profile = None;
        scenario.apply(statements)?;
        self.drop_unnamed_tables(&mut scenario);
        self.add_named_tables(&mut scenario);
        // Watermarks bring Flink's arithmetic, which someone who types on the Query page has not asked for.
        let has_them = |sample: &Sample| sample.scenario().watermarks == scenario.watermarks;
        let topic = self.topic();
        let are_borrowed =
            topic.name == PageName::Query && scenario.watermarks.is_some() && topic.samples.iter().any(has_them);
        self.lab_mut().change_stream(&mut scenario, are_borrowed);
        if scenario != *self.lab().scenario {
            self.load(scenario, Landing::Verdict);
        }
        Ok(())
    }
}
