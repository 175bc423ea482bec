//! What a lesson asks of a learner beyond a choice, and the file in which the answers are handed in.
//!
//! An answer holds only what the learner chose. The data and the goals always come from the teacher's lesson.

use std::collections::BTreeMap;

use super::lesson::{change_settings, check_claims};
use cutoff_base::prelude::*;
use cutoff_core::decisions::questions;
use cutoff_core::formula::{Question, Rule};
use cutoff_core::json::{self, is_default};
use cutoff_core::scenario::{RuleChanges, Scenario, Setting, VERSION, settings};
use cutoff_core::table::Value;
use cutoff_core::text::{excerpt, joined};

const MOST_TRIES: u32 = 20_000;
/// What a goal's `change` calls the query.
const SQL: &str = "sql";

/// What a run must achieve, and what the learner may change to get there.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, default)]
pub struct Goal {
    /// Names of settings and of rules, and `sql` for the query.
    pub change: Vec<String>,
    /// What must hold of the learner's run.
    pub claims: Vec<String>,
    /// How many tries of the search for a counterexample the learner's rule must survive.
    #[serde(skip_serializing_if = "is_default")]
    pub survive: u32,
}

/// A learner's answer to one step. It has the fields that the step asks for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Answer {
    /// From 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub choice: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub number: Option<f64>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub set: BTreeMap<String, Value>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub rules: RuleChanges,
    /// The learner's query, as they wrote it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sql: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AnswerFile {
    pub version: i64,
    /// Its title.
    pub lesson: String,
    #[serde(default)]
    pub name: String,
    /// By the step's number, from 1.
    pub answers: BTreeMap<usize, Answer>,
}

impl Goal {
    pub(super) fn check(&self) -> Result<(), String> {
        let is_known =
            |name: &str| name == SQL || settings::named(name).is_some() || questions().any(|rule| rule.name == name);
        if let Some(unknown) = self.change.iter().find(|name| !is_known(name)) {
            return Err(format!("The goal lets {} change, but that is no setting and no rule.", excerpt(unknown)));
        }
        if self.change.is_empty() || self.claims.is_empty() && self.survive == 0 {
            return Err("A goal needs something to change, and claims to meet or tries to survive.".into());
        }
        if self.survive > 0 && self.rules().next().is_none() || self.survive > MOST_TRIES {
            return Err("Only a rule that may change can survive tries, and at most 20,000 of them.".into());
        }
        check_claims(&self.claims)
    }

    /// Whether the learner may rewrite the query.
    pub fn takes_sql(&self) -> bool {
        self.change.iter().any(|name| name == SQL)
    }

    /// Whether the `SET`s of a learner's SQL have changed an option. `meant` is the attempt before that was parsed.
    pub fn is_overstepped(meant: &Scenario, parsed: &Scenario) -> bool {
        settings::all().any(|setting| setting.is_option() && setting.get(meant) != setting.get(parsed))
    }

    pub fn settings(&self) -> impl Iterator<Item = &'static Setting> {
        self.change.iter().filter_map(|name| settings::named(name))
    }

    pub fn rules(&self) -> impl Iterator<Item = &'static Question> {
        questions().filter(|rule| self.change.iter().any(|name| name == rule.name))
    }

    /// The allowed changes that the learner has made to the step's scenario.
    pub fn answer(&self, given: &Scenario, own: &Scenario) -> Answer {
        let mut answer = Answer::default();
        for setting in self.settings().filter(|setting| setting.get(own) != setting.get(given)) {
            let value = setting.get(own).map_or(Value::Null, |value| setting.written(value));
            answer.set.insert(setting.name.into(), value);
        }
        for rule in self.rules().filter(|rule| own.rules.get(rule.name) != given.rules.get(rule.name)) {
            answer.rules.insert(rule.name.into(), own.rules.get(rule.name).cloned());
        }
        answer
    }

    /// Whether an attempt has anything of the learner's own. Spacing, comments and case do not make a rule another,
    /// and where a rule must survive, removing it is not writing one.
    /// The rules of both scenarios must have been parsed.
    pub fn is_tried(&self, given: &Scenario, attempt: &Scenario) -> bool {
        let words = |scenario: &Scenario, question: &Question| {
            let built_in = || scenario.built_in_rule(question).to_owned();
            scenario.rules.get(question.name).map_or_else(built_in, Rule::printed).to_lowercase()
        };
        let is_written = |rule: &Question| self.survive == 0 || attempt.rules.contains_key(rule.name);
        self.takes_sql() && attempt.query != given.query
            || self.settings().any(|setting| setting.get(attempt) != setting.get(given))
            || self.rules().any(|rule| is_written(rule) && words(attempt, rule) != words(given, rule))
    }

    /// Gives `scenario` whatever `from` has for the things that may change. Settings belong to their tables, so a
    /// counterexample keeps its own.
    pub fn copy_choices(&self, from: &Scenario, scenario: &mut Scenario) {
        if self.takes_sql() {
            scenario.query.clone_from(&from.query);
            scenario.tables.clone_from(&from.tables);
        }
        for setting in self.settings() {
            if scenario.tables.keys().eq(from.tables.keys()) && setting.get(scenario) != setting.get(from) {
                setting.set(scenario, setting.get(from));
            }
        }
        for rule in self.rules() {
            scenario.rules.remove(rule.name);
            scenario.rules.extend(from.rules.get(rule.name).map(|own| (rule.name.into(), own.clone())));
        }
    }

    /// The step's scenario with an answer's changes, unless the goal does not allow one of them.
    pub fn attempt(&self, given: &Scenario, answer: &Answer) -> Result<Scenario, String> {
        let may_set = |name: &str| settings::named(name).is_some_and(|named| self.settings().any(|own| own == named));
        let may_write = |name: &str| self.rules().any(|rule| rule.name == name);
        let forbidden = answer.set.keys().find(|name| !may_set(name));
        let forbidden = forbidden.or(answer.rules.keys().find(|name| !may_write(name))).map(String::as_str);
        if let Some(name) = forbidden.or((answer.sql.is_some() && !self.takes_sql()).then_some(SQL)) {
            return Err(format!("It changes {}. The goal allows only {}.", excerpt(name), joined(&self.change, ", ")));
        }
        let mut scenario = given.clone();
        change_settings(&mut scenario, &answer.set)?;
        scenario.change_rules(&answer.rules).map_err(|error| error.message)?;
        if answer.sql.is_some() {
            (scenario.sql, scenario.query) = (answer.sql.clone(), None);
        }
        Ok(scenario)
    }
}

impl AnswerFile {
    pub fn new(lesson: &str, name: &str, answers: BTreeMap<usize, Answer>) -> Self {
        Self { version: VERSION, lesson: lesson.into(), name: name.into(), answers }.with_rules_as_text()
    }

    pub fn from_json(text: &str) -> Result<Self> {
        let file: Self = json::parse(text, "answer file")?;
        if file.version != VERSION {
            let message = format!("The answer file has version {}; this Cutoff reads version {VERSION}.", file.version);
            return Err(Error::new(ErrorKind::Unsupported, "version", message));
        }
        Ok(file.with_rules_as_text())
    }

    /// What is marked must be what a teacher reads, so a rule's typed form is never taken from a file.
    fn with_rules_as_text(mut self) -> Self {
        for rule in self.answers.values_mut().flat_map(|answer| answer.rules.values_mut()).flatten() {
            *rule = Rule::Text(rule.sql().into());
        }
        self
    }
}
