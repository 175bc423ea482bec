//! A scenario's `rules`, and the changes to them that a design or a step of a lesson makes.

use alloc::collections::BTreeMap;

use super::{Scenario, settings};
use crate::distinct::Mode;
use crate::formula::{Question, Rule};
use crate::join::Counting;
use crate::prelude::*;
use crate::text::{excerpt, joined, suggestion};
use crate::{distinct, join, over};

/// Every decision that a rule may take over.
pub static QUESTIONS: [&Question; 4] = [&distinct::EXIT, &distinct::FLUSH, &join::CANCEL, &over::TIMER];

/// Rules by name. null removes one.
pub type RuleChanges = BTreeMap<String, Option<Rule>>;

pub fn question(name: &str) -> Result<&'static Question> {
    QUESTIONS.into_iter().find(|question| question.name == name).ok_or_else(|| {
        let names = || QUESTIONS.iter().map(|question| question.name);
        let near = suggestion(name, names());
        let message = format!("There is no rule {}.{near} The rules are {}.", excerpt(name), joined(names(), ", "));
        Error::new(ErrorKind::Name, &format!("rules.{name}"), message)
    })
}

impl Scenario {
    /// The built-in rule that its options choose, written out. A rule cannot test each join alone, so `perJoin` gets the sum.
    #[doc(hidden)]
    pub fn built_in_rule(&self, question: &Question) -> &'static str {
        if *question == distinct::FLUSH {
            "accumulated >= threshold"
        } else if *question == distinct::EXIT {
            let without_rules = Self { query: self.query.clone(), ..self.settings_alone() };
            match without_rules.distinct_config().map(|config| config.mode) {
                Some(Mode::Estimated) => "lower_bound >= target",
                Some(Mode::RowCounter) => "rows_emitted >= target",
                Some(Mode::FullScan) => "FALSE",
                _ => "tracked >= target",
            }
        } else if *question == join::CANCEL {
            match self.join_settings().guard.counting {
                Counting::Largest => "ratio > 0 AND largest_join > GREATEST(ratio * original, min_rows)",
                _ => "ratio > 0 AND joined > GREATEST(ratio * original, min_rows)",
            }
        } else if settings::OVER_VERSION.value(self) == 1 {
            "CASE WHEN watermark < 0 THEN 0 ELSE watermark + 1 END"
        } else {
            "rowtime"
        }
    }

    /// Its options, and nothing else.
    pub(crate) fn settings_alone(&self) -> Self {
        Self { options: self.options.clone(), cluster_properties: self.cluster_properties.clone(), ..Self::default() }
    }
    #[doc(hidden)]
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
