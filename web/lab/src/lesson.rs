//! A lesson: steps that change a scenario, and say what its runs show.

use std::collections::BTreeMap;

use super::homework::{Answer, Goal};
use cutoff_base::prelude::*;
use cutoff_core::decisions::statistics::Event;
use cutoff_core::json::is_default;
use cutoff_core::limits::LESSON_STEPS;
use cutoff_core::query::Query;
use cutoff_core::scenario::{RuleChanges, Scenario, settings};
use cutoff_core::table::Value;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Lesson {
    pub title: String,
    pub steps: Vec<LessonStep>,
    /// What the first step changes. Left out, it is the scenario that holds the lesson.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<Box<Scenario>>,
}

/// A step's changes stay for the steps after it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, default)]
pub struct LessonStep {
    /// `{rowCount}` stands for that field of this step's report, and `{2:rowCount}` for that of step 2.
    pub say: String,
    /// The answers that the learner may predict. The next step tells which was right.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<String>,
    /// The right choice, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answer: Option<u32>,
    /// Asks for a number, and says what the right one is, such as `{distinct.flushes}`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub number: Option<Value>,
    /// How far from that number an answer may be.
    #[serde(skip_serializing_if = "is_default")]
    pub within: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub goal: Option<Goal>,
    /// Settings by name. null removes one.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub set: BTreeMap<String, Value>,
    /// Rules by name. null removes one.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub rules: RuleChanges,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sql: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub query: Option<Query>,
    /// Replaces the events of the catalog's first table.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub events: Option<Vec<Event>>,
    /// On the Query page, the decision to open.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub operator: Option<super::PageName>,
    /// On the Query page, the node to open: its id, or a kind for the first such node. It beats `operator`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node: Option<Value>,
    #[serde(skip_serializing_if = "is_default")]
    pub at: Moment,
    /// What the text relies on, such as `{join.joined} > 100`. The page checks each against the run.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub claims: Vec<String>,
}

/// Where a step puts the cursor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub enum Moment {
    Start,
    Play,
    #[default]
    End,
    Step(u32),
    /// The run's first decision is 1.
    Decision(u32),
}

/// A claim's two sides, and the orders of them for which it holds.
pub fn claim(text: &str) -> Option<(&str, &str, &'static [std::cmp::Ordering])> {
    use std::cmp::Ordering::{Equal, Greater, Less};
    let signs: [(&str, &'static [_]); 6] = [
        (" = ", &[Equal]),
        (" <> ", &[Less, Greater]),
        (" < ", &[Less]),
        (" <= ", &[Less, Equal]),
        (" > ", &[Greater]),
        (" >= ", &[Greater, Equal]),
    ];
    signs.into_iter().find_map(|(sign, orders)| text.split_once(sign).map(|(left, right)| (left, right, orders)))
}

pub(super) fn check_claims(claims: &[String]) -> Result<(), String> {
    match claims.iter().find(|text| claim(text).is_none()) {
        Some(text) => Err(format!("The claim \"{text}\" needs one of = <> < <= > >=, with a space on each side.")),
        None => Ok(()),
    }
}

pub(super) fn change_settings(scenario: &mut Scenario, changes: &BTreeMap<String, Value>) -> Result<(), String> {
    for (name, value) in changes {
        let setting = settings::named(name).ok_or_else(|| format!("There is no setting {name}."))?;
        let value = (*value != Value::Null).then(|| setting.parse(&value.to_string()));
        setting.set(scenario, value.transpose().map_err(|error| error.message)?);
    }
    Ok(())
}

impl LessonStep {
    /// Whether it asks what will happen, which the page must then not give away.
    pub fn is_prediction(&self) -> bool {
        !self.choices.is_empty() || self.number.is_some()
    }

    /// Whether it counts towards the score.
    pub fn is_marked(&self) -> bool {
        self.answer.is_some() || self.number.is_some() || self.goal.is_some()
    }
    /// Whether a number is near enough to the right one. Binary fractions put 0.4 a hair more than 0.1 from 0.3, so
    /// their rounding is allowed for.
    pub fn accepts(&self, given: f64, right: f64) -> bool {
        let rounding = if self.within > 0.0 { 2.0 * f64::EPSILON * (given.abs() + right.abs()) } else { 0.0 };
        (given - right).abs() <= self.within + rounding
    }

    /// Whether an answer is of the kind that the step asks for. An empty one fits any question.
    pub fn takes(&self, answer: &Answer) -> bool {
        let has_changes = !answer.set.is_empty() || !answer.rules.is_empty() || answer.sql.is_some();
        (self.is_prediction() || self.goal.is_some())
            && (answer.choice.is_none() || !self.choices.is_empty())
            && (answer.number.is_none() || self.number.is_some())
            && (!has_changes || self.goal.is_some())
    }

    fn change(&self, scenario: &mut Scenario) -> Result<(), String> {
        if self.sql.is_some() || self.query.is_some() {
            scenario.sql.clone_from(&self.sql);
            scenario.query.clone_from(&self.query);
            scenario.profile = None;
        }
        change_settings(scenario, &self.set)?;
        scenario.change_rules(&self.rules).map_err(|error| error.message)?;
        if let Some(events) = &self.events {
            scenario.catalog.values_mut().next().ok_or("Events need a catalog.")?.events.clone_from(events);
        }
        if self.answer.is_some_and(|answer| !(1..=self.choices.len()).contains(&(answer as usize))) {
            return Err("The answer is not the number of a choice, from 1.".into());
        }
        let questions = [!self.choices.is_empty(), self.number.is_some(), self.goal.is_some()];
        if questions.into_iter().filter(|&is_asked| is_asked).count() > 1 {
            return Err("It may have choices, a number or a goal, but only one of them.".into());
        }
        if self.within < 0.0 {
            return Err("Its within is negative, so no answer could be right.".into());
        }
        self.goal.iter().try_for_each(Goal::check)?;
        if self.goal.as_ref().is_some_and(Goal::takes_sql) && scenario.query.is_none() && scenario.sql.is_none() {
            return Err("Its goal lets the sql change, but the step has no query.".into());
        }
        check_claims(&self.claims)
    }
}

impl Lesson {
    /// The scenario of each step. `holder` is the scenario that holds the lesson.
    pub fn scenarios(&self, holder: &Scenario) -> Result<Vec<Scenario>> {
        LESSON_STEPS.check(self.steps.len() as u64, "lesson.steps")?;
        if self.steps.is_empty() {
            return Err(Error::new(ErrorKind::Syntax, "lesson.steps", "A lesson needs at least one step."));
        }
        let mut scenario = self.start.as_deref().unwrap_or(holder).bare();
        let next = |(index, step): (usize, &LessonStep)| {
            step.change(&mut scenario).map(|()| scenario.clone()).map_err(|cause| {
                let message = format!("Step {} of the lesson: {cause}", index + 1);
                Error::new(ErrorKind::Setting, &format!("lesson.steps[{index}]"), message)
            })
        };
        self.steps.iter().enumerate().map(next).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_at_the_edge_of_within_is_right_and_one_past_it_is_not() {
        let tenths = |count: i32| f64::from(count) / 10.0;
        for (right, within) in (-300..300).flat_map(|right| (0..30).map(move |within| (right, within))) {
            let step = LessonStep { within: tenths(within), ..LessonStep::default() };
            for side in [-1, 1] {
                let edge = tenths(right + side * within);
                assert!(step.accepts(edge, tenths(right)), "{right} {within}");
                assert!(!step.accepts(edge + f64::from(side) * 1e-9, tenths(right)), "{right} {within}");
            }
        }
    }
}
