//! The user's own rules: what is typed in their editor, and the counterexample that has been found for them.

use std::rc::Rc;

use cutoff_core::challenge::Mechanism;
use cutoff_core::formula::{Question, Rule};
use cutoff_core::query::{Expr, tokens};
use cutoff_core::run::check_rules;
use cutoff_core::scenario::settings::{FLUSH_THRESHOLD, JOIN_REORDER};
use cutoff_core::{Error, Scenario};
use serde::{Deserialize, Serialize};

use super::{Lab, Landing, Mark, State};

/// What the user has written for one rule.
#[derive(Clone, Debug)]
pub struct Draft {
    pub text: Rc<str>,
    /// The scenario's rule when the text was last read or changed. If something else changes that, the draft goes.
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
    pub mechanism: Mechanism,
    pub counterexample: Rc<Scenario>,
    pub how_found: String,
    /// The scenario that the user came from.
    pub home: Rc<Scenario>,
}

impl Lab {
    /// What the editor of a rule shows.
    pub fn rule_text(&self, question: &Question) -> Rc<str> {
        match (self.drafts.get(question.name), self.scenario.rules.get(question.name)) {
            (Some(draft), _) => draft.text.clone(),
            (None, Some(rule)) => rule.sql().into(),
            (None, None) => self.scenario.built_in_rule(question).into(),
        }
    }

    pub(super) fn type_rule(&mut self, name: &str, text: Rc<str>) {
        let meant = self.scenario.rules.get(name).cloned();
        self.drafts.insert(name.into(), Draft { text, meant, reading: None });
    }

    /// Lets go of what the scenario has left behind. A draft that was refused may suit its new settings.
    pub(super) fn follow_rules(&mut self) {
        self.drafts.retain(|name, draft| draft.meant.as_ref() == self.scenario.rules.get(name));
        for draft in self.drafts.values_mut().filter(|draft| draft.refusal().is_some()) {
            draft.reading = None;
        }
        // The browser's Back may return to an earlier counterexample, from which the way home must stay open.
        let shape = |scenario: &Scenario| {
            let tables = scenario.tables.iter().map(|(name, table)| (name.clone(), table.columns.clone()));
            Vec::from_iter(tables)
        };
        let is_left = |broken: &mut Rc<Broken>| {
            shape(&broken.counterexample) != shape(&self.scenario) || broken.home.tables == self.scenario.tables
        };
        self.broken.take_if(is_left);
    }

    /// The user's own data and query, with the rules and options that are on the page now.
    pub fn home(&self) -> Rc<Scenario> {
        let Some(broken) = &self.broken else { return self.scenario.clone() };
        let mut home = (*broken.home).clone();
        home.rules.clone_from(&self.scenario.rules);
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
    pub(super) fn hear_rule(&mut self, question: &Question, text: Rc<str>, parsed: Result<Expr, Error>) {
        if self.lab().drafts.get(question.name).is_none_or(|draft| draft.text != text) {
            return;
        }
        let rule = match tokens(&text).is_empty() {
            true => Ok(None),
            false => parsed.map(|expr| Some(Rule::Typed { sql: text.to_string(), expr })),
        };
        let reading = Some(rule.and_then(|rule| self.run_rule(question, rule)));
        let lab = self.lab_mut();
        let meant = lab.scenario.rules.get(question.name).cloned();
        lab.drafts.insert(question.name.into(), Draft { text, meant, reading });
    }

    fn run_rule(&mut self, question: &Question, rule: Option<Rule>) -> Result<(), Error> {
        let mut scenario = (*self.lab().scenario).clone();
        scenario.change_rules(&[(question.name.into(), rule)].into())?;
        check_rules(&scenario).or_else(|error| if error.field == question.field() { Err(error) } else { Ok(()) })?;
        if scenario != *self.lab().scenario {
            self.load(scenario, Landing::Verdict);
        }
        Ok(())
    }

    pub(super) fn drop_rule(&mut self, question: &Question) {
        let lab = self.lab_mut();
        lab.drafts.remove(question.name);
        let mut scenario = (*lab.scenario).clone();
        scenario.rules.remove(question.name);
        self.load(scenario, Landing::Verdict);
    }

    /// Opens a counterexample at the step where it goes wrong.
    pub(super) fn show_broken(&mut self, broken: Rc<Broken>) {
        self.visits += 1;
        self.load((*broken.counterexample).clone(), Landing::At(Mark::Wrong(broken.mechanism)));
        let lab = self.lab_mut();
        lab.key = 0;
        lab.node = None;
        lab.operator = None;
        lab.broken = Some(broken);
    }
}
