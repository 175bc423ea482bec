//! The user's own rules: what is typed in their editor, and the counterexample that has been found for them.

use std::rc::Rc;

use cutoff_core::decisions::DecisionId;
use cutoff_core::formula::{Question, Rule};
use cutoff_core::query::{Expr, WithSpans};
use cutoff_core::run::check_rules;
use cutoff_core::scenario::TableSource;
use cutoff_core::scenario::settings::{FLUSH_THRESHOLD, JOIN_REORDER};
use cutoff_core::sort::inserted;
use cutoff_core::{Error, Scenario};
use serde::{Deserialize, Serialize};

use super::belongings::carry_belongings;
use super::{Lab, Landing, Mark, Removed, State, is_same_run};

/// What the user has written for one rule.
#[derive(Clone, Debug)]
pub struct Draft {
    pub text: Rc<str>,
    /// The editor's rule when the text was last read or changed. If something else changes that, the draft goes.
    meant: Option<Rule>,
    /// `None` until the text has been parsed.
    reading: Option<Result<(), Error>>,
}

impl Draft {
    pub fn is_unread(&self) -> bool {
        self.reading.is_none()
    }

    pub fn refusal(&self) -> Option<&Error> {
        self.reading.as_ref()?.as_ref().err()
    }
}

/// A visit to a counterexample.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Broken {
    pub decision: DecisionId,
    pub counterexample: Rc<Scenario>,
    pub how_found: String,
    /// The scenario that the user came from.
    pub home: Rc<Scenario>,
}

/// The tables that a scenario's query reads, without those that it holds for its workload.
pub fn tables_read(scenario: &Scenario) -> impl Iterator<Item = (&String, &TableSource)> {
    scenario.tables.iter().filter(|(name, _)| scenario.query.as_ref().is_some_and(|query| query.names_table(name)))
}

impl Lab {
    /// The rule that the editor holds: the one that runs, or else the person's own.
    pub fn written_rule(&self, name: &str) -> Option<&Rule> {
        self.scenario.rules.get(name).or(self.own_rules.get(name).filter(|_| self.course.is_none()))
    }

    /// What the editor of a rule shows.
    pub fn rule_text(&self, question: &Question) -> Rc<str> {
        match (self.drafts.get(question.name), self.written_rule(question.name)) {
            (Some(draft), _) => draft.text.clone(),
            (None, Some(rule)) => rule.sql().into(),
            (None, None) => self.scenario.built_in_rule(question).into(),
        }
    }

    pub(super) fn type_rule(&mut self, name: &str, text: Rc<str>) {
        let meant = self.written_rule(name).cloned();
        self.drafts.insert(name.into(), Draft { text, meant, reading: None });
    }

    /// Gives the person another rule, or none. The one that they had can be brought back.
    pub(super) fn own_rule(&mut self, name: &str, rule: Option<Rule>) {
        if let Some(earlier) = self.own_rules.remove(name).filter(|earlier| Some(earlier) != rule.as_ref()) {
            self.note_removal(Removed::Rule { name: name.into(), rule: earlier });
        }
        self.own_rules.extend(rule.map(|rule| (name.into(), rule)));
    }

    /// Takes what the person has made of the editor's rule. What is written in a lesson is an answer, and is kept as one.
    fn edit_rule(&mut self, name: &str, rule: Option<Rule>) {
        if self.course.is_some() {
            return;
        }
        // Editing one's own rule removes nothing, and the editor has its own undo.
        if rule.is_some() && self.written_rule(name) == self.own_rules.get(name) {
            self.own_rules.remove(name);
        }
        self.own_rule(name, rule);
    }

    pub(super) fn remove_draft(&mut self, name: &str) {
        if let Some(Draft { text, .. }) = self.drafts.remove(name).filter(|draft| draft.reading != Some(Ok(()))) {
            self.note_removal(Removed::Draft { name: name.into(), text });
        }
    }

    /// Whether the stage has a counterexample just as the search found it.
    pub fn is_as_found(&self) -> bool {
        let mut alone = self.scenario.run_alone();
        alone.tables = inserted(tables_read(&self.scenario).map(|(name, table)| (name.clone(), table.clone())));
        self.broken.as_ref().is_some_and(|broken| is_same_run(&broken.counterexample, &alone))
    }

    /// Lets go of what the scenario has left behind. A draft that was refused may suit its new settings.
    pub(super) fn follow_rules(&mut self) {
        let left = self.drafts.iter().filter(|(name, draft)| draft.meant.as_ref() != self.written_rule(name));
        for name in Vec::from_iter(left.map(|(name, _)| name.clone())) {
            self.remove_draft(&name);
        }
        for draft in self.drafts.values_mut().filter(|draft| draft.refusal().is_some()) {
            draft.reading = None;
        }
        // The browser's Back may return to an earlier counterexample, from which the way home must stay open.
        let read = Vec::from_iter(tables_read(&self.scenario));
        let is_left = |broken: &mut Rc<Broken>| {
            let has_shape = |&(name, table): &(&String, &TableSource)| {
                broken.counterexample.tables.get(name).is_some_and(|found| found.columns == table.columns)
            };
            !read.iter().all(has_shape) || read.is_empty() || tables_read(&broken.home).eq(read.iter().copied())
        };
        self.broken.take_if(is_left);
    }

    /// The user's own data and query, with the rules, the options and the rest of the work that is on the page now.
    pub fn home(&self) -> Rc<Scenario> {
        let Some(broken) = &self.broken else { return self.scenario.clone() };
        let mut home = (*broken.home).clone();
        home.rules.clone_from(&self.scenario.rules);
        carry_belongings(&self.scenario, &mut home);
        let own_options = std::mem::replace(&mut home.options, self.scenario.options.clone());
        for chosen_by_search in [FLUSH_THRESHOLD.name, JOIN_REORDER.name] {
            let is_chosen = |name: &String| name.eq_ignore_ascii_case(chosen_by_search);
            home.options.retain(|name, _| !is_chosen(name));
            home.options.extend(own_options.clone().into_iter().filter(|(name, _)| is_chosen(name)));
        }
        Rc::new(home)
    }
}

impl State {
    /// Takes what the parser made of `text`, unless the user has typed on since. An empty text is no rule.
    pub(super) fn hear_rule(
        &mut self,
        question: &Question,
        text: Rc<str>,
        parsed: Result<Option<WithSpans<Expr>>, Error>,
    ) {
        if self.lab().drafts.get(question.name).is_none_or(|draft| draft.text != text) {
            return;
        }
        let rule = parsed.map(|expr| expr.map(|expr| Rule::Typed { sql: text.to_string(), expr: expr.into_tree() }));
        self.lab_mut().drafts.remove(question.name);
        let reading = Some(rule.and_then(|rule| self.run_rule(question, rule)));
        let lab = self.lab_mut();
        let meant = lab.written_rule(question.name).cloned();
        lab.drafts.insert(question.name.into(), Draft { text, meant, reading });
    }

    fn run_rule(&mut self, question: &Question, rule: Option<Rule>) -> Result<(), Error> {
        let mut scenario = (*self.lab().scenario).clone();
        // After a reload the editor's text is read again, which must not start a rule that was resting.
        if rule.as_ref() == self.lab().written_rule(question.name) {
            return Ok(());
        }
        scenario.change_rules(&[(question.name.into(), rule.clone())].into())?;
        check_rules(&scenario).or_else(|error| if error.field == question.field() { Err(error) } else { Ok(()) })?;
        self.lab_mut().edit_rule(question.name, rule);
        if scenario != *self.lab().scenario {
            self.load(scenario, Landing::Verdict);
        }
        Ok(())
    }

    pub(super) fn drop_rule(&mut self, question: &Question) {
        let lab = self.lab_mut();
        lab.remove_draft(question.name);
        // The rule on the stage may be a design's, and then the person's own stays.
        if lab.written_rule(question.name) == lab.own_rules.get(question.name) {
            lab.edit_rule(question.name, None);
        }
        let mut scenario = (*lab.scenario).clone();
        scenario.rules.remove(question.name);
        self.load(scenario, Landing::Verdict);
    }

    pub(super) fn wake_rule(&mut self, question: &Question) {
        let mut scenario = (*self.lab().scenario).clone();
        scenario.rules.extend(self.lab().resting_rules().remove_entry(question.name));
        self.load(scenario, Landing::Verdict);
    }

    pub(super) fn leave_counterexample(&mut self) {
        self.visits += 1;
        self.return_to(Rc::unwrap_or_clone(self.lab().home()), Landing::Verdict);
    }

    /// Opens a counterexample at the step where it goes wrong.
    pub(super) fn show_broken(&mut self, broken: Rc<Broken>) {
        self.visits += 1;
        self.stage((*broken.counterexample).clone(), Landing::At(Mark::Wrong(broken.decision)));
        let lab = self.lab_mut();
        lab.key = 0;
        lab.node = None;
        lab.operator = None;
        lab.broken = Some(broken);
    }
}
