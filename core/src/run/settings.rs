//! The typed settings of all mechanisms, read once from a scenario.

use super::Wanted;
use crate::distinct::{Mode, NewEstimator};
use crate::formula::{Formulas, Question, Rule};
use crate::plan::{Kind, Plan, bind_formula};
use crate::prelude::*;
use crate::scenario::{Scenario, question, settings};
use crate::{distinct, join, over};

#[derive(Clone)]
pub(super) struct Settings {
    pub distinct: distinct::Settings,
    pub estimator: Option<NewEstimator>,
    pub formulas: Formulas,
    pub join: join::Settings,
    pub window: over::Config,
}

/// Refuses a scenario's rules as a run would, without needing its tables.
pub fn check_rules(scenario: &Scenario) -> Result<()> {
    Settings::of(scenario, &Wanted::COUNTERS).map(drop)
}

impl Settings {
    pub fn of(scenario: &Scenario, wanted: &Wanted) -> Result<Self> {
        let options = scenario.given_options();
        let rules = &scenario.rules;
        let bind = |(name, rule): (&String, &Rule)| bind_formula(question(name)?, rule).map(Rc::new);
        let formulas = Formulas(rules.iter().map(bind).collect::<Result<_>>()?);
        let distinct = distinct::Settings::read(options, rules);
        distinct.check()?;
        let servers = settings::SERVERS.value(scenario) as usize;
        let window = over::Config {
            settings: over::Settings::read(options, rules, servers, scenario.watermarks.clone()),
            formula: formulas.answering(&over::TIMER),
            races: wanted.viewing.race,
            followed: wanted.viewing.key,
        };
        Ok(Self { distinct, estimator: wanted.estimator, formulas, join: join::Settings::read(options, rules), window })
    }

    /// A note for each of the user's rules that nothing in the plan will ask.
    pub fn unasked_rules(&self, plan: &Plan) -> Vec<String> {
        let nodes = plan.root.all();
        let has = |test: &dyn Fn(&Kind) -> bool| nodes.iter().any(|node| test(&node.kind));
        let streams =
            |spec: &distinct::Spec| distinct::Config::new(&self.distinct, spec.clauses).mode != Mode::Blocking;
        let reason = |question: &Question| {
            if *question == join::CANCEL {
                (!has(&|kind| matches!(kind, Kind::Join(_)))).then_some("the query has no join")
            } else if *question == over::TIMER {
                (!has(&|kind| matches!(kind, Kind::Window(_)))).then_some("the query has no window that streams")
            } else if !has(&|kind| matches!(kind, Kind::Distinct(_))) {
                Some("the query has no DISTINCT")
            } else {
                let why = "the DISTINCT does not stream. That takes no ORDER BY, and a flush threshold above 0 and below LIMIT";
                (!has(&|kind| matches!(kind, Kind::Distinct(spec) if streams(spec)))).then_some(why)
            }
        };
        let note = |question: &Question| {
            Some(format!("The rule {} was not asked, because {}.", question.name, reason(question)?))
        };
        self.formulas.0.iter().filter_map(|formula| note(formula.question)).collect()
    }
}
