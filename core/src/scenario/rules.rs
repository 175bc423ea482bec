//! A scenario's `rules`, and the changes to them that a design or a step of a lesson makes.

use alloc::collections::BTreeMap;

use super::Scenario;
use crate::decisions::{DecisionId, questions};
use crate::formula::{Question, Rule};
use crate::prelude::*;
use crate::text::{excerpt, joined, suggestion};

/// Rules by name. null removes one.
pub type RuleChanges = BTreeMap<String, Option<Rule>>;

/// The question of this name, or an error that lists them.
pub fn question(name: &str) -> Result<&'static Question> {
    questions().find(|question| question.name == name).ok_or_else(|| {
        let names = || questions().map(|question| question.name);
        let near = suggestion(name, names());
        let message = format!("There is no rule {}.{near} The rules are {}.", excerpt(name), joined(names(), ", "));
        Error::new(ErrorKind::Name, &format!("rules.{name}"), message)
    })
}

impl Scenario {
    /// The built-in rule that its options choose, written as Cutoff prints it.
    pub fn built_in_rule(&self, question: &Question) -> &'static str {
        let mut rulebooks = DecisionId::with_rules().filter_map(DecisionId::rulebook);
        rulebooks.find(|rules| rules.questions.contains(&question)).map_or("", |rules| (rules.built_in)(self, question))
    }

    /// Its options, and nothing else.
    pub(crate) fn settings_alone(&self) -> Self {
        Self { options: self.options.clone(), cluster_properties: self.cluster_properties.clone(), ..Self::default() }
    }
    /// Sets some rules and removes others.
    pub fn change_rules(&mut self, changes: &RuleChanges) -> Result<()> {
        for (name, rule) in changes {
            question(name)?;
            match rule {
                Some(rule) => self.rules.insert(name.clone(), rule.clone()),
                None => self.rules.remove(name),
            };
        }
        Ok(())
    }
}
