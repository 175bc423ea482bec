//! A lesson: steps that change a scenario, and say what its runs show.

use alloc::collections::BTreeMap;

use super::{RuleChanges, Scenario, settings};
use crate::json::is_default;
use crate::limits::LESSON_STEPS;
use crate::prelude::*;
use crate::query::Query;
use crate::stats::Event;
use crate::table::Value;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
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
#[cfg_attr(test, derive(schemars::JsonSchema))]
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
    /// On the Query page, the mechanism to open.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub operator: Option<super::PageName>,
    #[serde(skip_serializing_if = "is_default")]
    pub at: Moment,
    /// What the text relies on, such as `{join.joined} > 100`. The page checks each against the run.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub claims: Vec<String>,
}

/// Where a step puts the cursor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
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
pub fn claim(text: &str) -> Option<(&str, &str, &'static [core::cmp::Ordering])> {
    use core::cmp::Ordering::{Equal, Greater, Less};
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

impl LessonStep {
    fn change(&self, scenario: &mut Scenario) -> Result<(), String> {
        if self.sql.is_some() || self.query.is_some() {
            scenario.sql.clone_from(&self.sql);
            scenario.query.clone_from(&self.query);
            scenario.profile = None;
        }
        for (name, value) in &self.set {
            let setting = settings::named(name).ok_or_else(|| format!("There is no setting {name}."))?;
            let value = (*value != Value::Null).then(|| setting.parse(&value.to_string()));
            setting.set(scenario, value.transpose().map_err(|error| error.message)?);
        }
        scenario.change_rules(&self.rules).map_err(|error| error.message)?;
        if let Some(events) = &self.events {
            scenario.catalog.values_mut().next().ok_or("Events need a catalog.")?.events.clone_from(events);
        }
        if self.answer.is_some_and(|answer| !(1..=self.choices.len()).contains(&(answer as usize))) {
            return Err("The answer is not the number of a choice, from 1.".into());
        }
        match self.claims.iter().find(|text| claim(text).is_none()) {
            Some(text) => Err(format!("The claim \"{text}\" needs one of = <> < <= > >=, with a space on each side.")),
            None => Ok(()),
        }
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
