//! SQL text and the scenario, both ways.

use std::rc::Rc;

use cutoff_core::query::{Query, Source, Spanned, Statements};
use cutoff_core::{Error, Scenario, json};
use cutoff_lab::PageName;

use super::sql_edit::{query_edits, rewritten, set_line, without_limit};
use super::topics::Sample;
use super::{Lab, Landing, State};

/// What the user has written in the editor.
#[derive(Clone, Debug)]
pub struct Typed {
    /// The original, with whatever controls have changed since.
    pub text: Rc<str>,
    /// The scenario that `text` goes with.
    meant: Rc<Scenario>,
    /// `None` until `text` has been parsed.
    reading: Option<Result<(), Error>>,
    original: Original,
}

/// The text as it was last typed or parsed. Parsing takes time, so changes are made to this, whose spans are known.
#[derive(Clone, Debug)]
struct Original {
    text: Rc<str>,
    meant: Rc<Scenario>,
    statements: Option<Rc<Statements>>,
    /// Whether it is what the scenario's query and options come from.
    has_run: bool,
}

impl Typed {
    fn new(text: Rc<str>, meant: Rc<Scenario>) -> Self {
        let original = Original { text: text.clone(), meant: meant.clone(), statements: None, has_run: false };
        Self { text, meant, reading: None, original }
    }

    /// Makes the text say what has changed in the scenario. One that has not been parsed does so once it has.
    fn follow(&mut self, now: &Rc<Scenario>) {
        let Original { text, meant, statements, .. } = &self.original;
        self.meant = now.clone();
        let Some(statements) = statements else { return };
        let text = rewritten(text, statements, meant, now);
        if *self.text != *text {
            self.text = text.into();
            self.reading = None;
        }
    }
    pub fn is_unread(&self) -> bool {
        self.reading.is_none()
    }

    pub fn refusal(&self) -> Option<&Error> {
        self.reading.as_ref()?.as_ref().err()
    }
}

fn body_of(scenario: &Scenario) -> Option<Query> {
    scenario.query.as_ref().map(without_limit)
}

fn set_lines(scenario: &Scenario) -> String {
    scenario.options.iter().map(|(name, value)| set_line(name, value) + "\n").collect()
}

/// The name under which the watermarks of a scenario's stream are kept: that of its table and its rowtime.
fn stream_of(scenario: &Scenario) -> Option<String> {
    let query = scenario.query.as_ref()?;
    let rowtime = query.stream()?.order_by.name?;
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

    /// The editor's text, with the places of the query's pieces if they are known.
    pub fn source(&self) -> Source {
        let text = self.editor_text().to_string();
        let known = match &self.typed {
            Some(Typed { original, .. }) => (original.statements.as_ref())
                .map(|statements| Source { text: original.text.to_string(), spans: statements.query.spans() }),
            None => self.scenario.query.as_ref().map(|query| query.printed().after(&set_lines(&self.scenario))),
        };
        known.filter(|known| known.text == text).unwrap_or(Source { text, spans: Vec::new() })
    }

    pub(super) fn type_sql(&mut self, text: Rc<str>) {
        self.typed = Some(Typed::new(text, self.scenario.clone()));
    }

    /// Carries new options and a new LIMIT into the typed text. If the query has changed otherwise, lets go of the text.
    pub(super) fn follow_scenario(&mut self) {
        self.typed.take_if(|typed| body_of(&typed.meant) != body_of(&self.scenario));
        self.typed.iter_mut().for_each(|typed| typed.follow(&self.scenario));
    }

    /// Carries an edit of the query into the typed text, where it concerns only parts that can be replaced.
    pub(super) fn follow_edit(&mut self, edited: &Scenario) {
        let Some(typed) = &mut self.typed else { return };
        let queries = typed.original.meant.query.as_ref().zip(edited.query.as_ref());
        if queries.is_some_and(|(old, new)| query_edits(old, new).is_some()) {
            typed.follow(&Rc::new(edited.clone()));
        }
    }

    /// Watermarks suit one stream only. Those of a stream that the query leaves are kept for when it returns.
    /// If they are `borrowed` from an example, they belong to its query alone.
    fn change_stream(&mut self, scenario: &mut Scenario, are_borrowed: bool) {
        let (left, entered) = (stream_of(&self.scenario), stream_of(scenario));
        if left == entered && !(are_borrowed && body_of(&self.scenario) != body_of(scenario)) {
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
        // The text is what changes the query here, so it is not work that the change removes.
        let Some(mut typed) = self.lab_mut().typed.take_if(|typed| typed.text == text) else { return };
        let statements = parsed.as_ref().ok().cloned().map(Rc::new);
        if typed.original.statements.is_none() {
            // Controls may have moved while it was being parsed. It runs once it says that too.
            typed.original.statements = statements.clone();
            typed.follow(&self.lab().scenario);
        }
        if typed.text == text {
            let has_run = typed.original.has_run;
            let reading = parsed.and_then(|parsed| if has_run { Ok(()) } else { self.run_statements(parsed) });
            typed = Typed::new(text, self.lab().scenario.clone());
            typed.original = Original { statements, has_run: reading.is_ok(), ..typed.original };
            typed.reading = Some(reading);
        }
        self.lab_mut().typed = Some(typed);
        self.lab_mut().follow_goal();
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
