//! SQL text and the scenario, both ways.

use std::rc::Rc;

use cutoff_core::scenario::Statements;
use cutoff_core::table::Value;
use cutoff_core::{Error, Scenario, json};

use super::{Lab, Landing, State};

/// What the user has written in the editor.
#[derive(Clone, Debug)]
pub struct Typed {
    pub text: Rc<str>,
    /// The scenario's SQL when the text was last read. A control that changes that takes the text's place.
    meant: String,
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

/// Flink's names need quotes.
pub fn option_name(name: &str) -> String {
    if name.contains(['.', '-']) { format!("'{name}'") } else { name.to_owned() }
}

pub fn set_line(name: &str, value: &Value) -> String {
    let name = option_name(name);
    match value {
        Value::Text(text) => format!("SET {name} = '{}';", text.replace('\'', "''")),
        value => format!("SET {name} = {value};"),
    }
}

fn set_lines(scenario: &Scenario) -> String {
    scenario.options.iter().map(|(name, value)| set_line(name, value) + "\n").collect()
}

fn sql_of(scenario: &Scenario) -> String {
    set_lines(scenario) + &scenario.query.as_ref().map(ToString::to_string).unwrap_or_default()
}

/// The name under which the watermarks of a scenario's stream are kept: that of its table and its rowtime.
fn stream_of(scenario: &Scenario) -> Option<String> {
    let query = scenario.query.as_ref()?;
    let rowtime = query.window.as_ref()?.order_by.name.as_ref()?;
    let is_file = scenario.tables.iter().any(|(name, source)| query.from.table.matches(name) && source.file.is_some());
    let owner = if is_file { "the user's" } else { "the scenario's" };
    Some(format!("watermarks of {owner} {}.{}", query.from.table.text, rowtime.text).to_lowercase())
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
        self.typed = Some(Typed { text, meant: sql_of(&self.scenario), reading: None });
    }

    /// Lets go of the typed text once the scenario has come to say something else.
    pub(super) fn follow_scenario(&mut self) {
        self.typed.take_if(|typed| typed.meant != sql_of(&self.scenario));
    }

    /// Watermarks suit one stream only. Those of a stream that the query leaves are kept for when it returns.
    fn change_stream(&mut self, scenario: &mut Scenario) {
        let (left, entered) = (stream_of(&self.scenario), stream_of(scenario));
        if left == entered {
            return;
        }
        if let Some(left) = left {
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
        let reading = Some(parsed.and_then(|statements| self.run_statements(statements)));
        let lab = self.lab_mut();
        lab.typed = Some(Typed { text, meant: sql_of(&lab.scenario), reading });
    }

    fn run_statements(&mut self, statements: Statements) -> Result<(), Error> {
        let mut scenario = (*self.lab().scenario).clone();
        scenario.options.clear();
        scenario.apply(statements)?;
        self.drop_unnamed_tables(&mut scenario);
        self.add_named_tables(&mut scenario);
        self.lab_mut().change_stream(&mut scenario);
        if scenario != *self.lab().scenario {
            self.load(scenario, Landing::Verdict);
        }
        Ok(())
    }
}
