//! The user's rules, as a run takes them.

use crate::decisions::DecisionId;
use crate::formula::{Formulas, Rule};
use crate::planner::{Plan, bind_formula};
use crate::prelude::*;
use crate::scenario::{Scenario, question};

/// Refuses a scenario's rules as a run would, without needing its tables.
pub fn check_rules(scenario: &Scenario) -> Result<()> {
    bind(scenario).map(drop)
}

pub(super) fn bind(scenario: &Scenario) -> Result<Formulas> {
    let bind = |(name, rule): (&String, &Rule)| bind_formula(question(name)?, rule).map(Rc::new);
    let formulas = Formulas(scenario.rules.iter().map(bind).collect::<Result<_>>()?);
    DecisionId::with_rules().filter_map(DecisionId::rulebook).try_for_each(|rules| (rules.check)(scenario))?;
    Ok(formulas)
}

/// A note for each rule that nothing in the plan will ask.
pub(super) fn unasked(scenario: &Scenario, plan: &Plan) -> Vec<String> {
    let note = |name: &String| {
        let mut rulebooks = DecisionId::with_rules().filter_map(DecisionId::rulebook);
        let rules = rulebooks.find(|rules| rules.questions.iter().any(|question| question.name == name))?;
        Some(format!("The rule {name} was not asked, because {}.", (rules.why_unasked)(scenario, plan)?))
    };
    scenario.rules.keys().filter_map(note).collect()
}
