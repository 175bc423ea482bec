//! What a decision declares of itself, and the questions that the rest of Cutoff asks of that.

use core::cmp::Ordering;

use super::{DecisionId, Kind};
use crate::challenge::Inputs;
use crate::formula::Question;
use crate::planner::Plan;
use crate::prelude::*;
use crate::run::{Event, Outline, Summary};
use crate::scenario::{Design, Scenario, Setting};
use crate::text::{counted, grouped};

pub(crate) struct About {
    /// Those that matter to any query that has it.
    pub settings: &'static [&'static Setting],
    /// Those of its own kinds of input, and of its experiments.
    pub other_settings: &'static [&'static [&'static Setting]],
    /// Whether a scenario has it, as far as can be told without a plan.
    pub is_in: fn(&Scenario) -> bool,
    /// Changes a scenario so that it cannot cut the result short.
    pub switch_off: fn(&mut Scenario),
    /// Only if the real system does not simply take its settings.
    pub upstream: Option<fn(&Scenario) -> Upstream>,
    /// Only if it can change a result without saying so.
    pub audit: Option<Audit>,
    /// Only if a user's rule can take it over.
    pub rulebook: Option<Rulebook>,
}

/// What it takes to make Pinot run a scenario as Cutoff does.
#[derive(Default)]
pub struct Upstream {
    /// Whether Pinot has no such way of running it.
    pub is_impossible: bool,
    /// Whether only its single-stage engine has.
    pub is_single_stage: bool,
    /// The settings that need no line there, since they are implied or would do nothing.
    pub needless: Vec<&'static Setting>,
}

impl Upstream {
    /// That of all the decisions that a scenario has.
    pub fn of(scenario: &Scenario) -> Self {
        let present = DecisionId::ALL.iter().filter(|decision| decision.is_in(scenario));
        let each = present.filter_map(|decision| Some(decision.about().upstream?(scenario)));
        each.fold(Self::default(), |all, own| Self {
            is_impossible: all.is_impossible || own.is_impossible,
            is_single_stage: all.is_single_stage || own.is_single_stage,
            needless: [all.needless, own.needless].concat(),
        })
    }
}

/// A doubtful result is compared with that of a second run, in which every decision is switched off.
pub(crate) struct Audit {
    pub is_doubtful: fn(&Summary) -> bool,
    /// Is given the run's own summary, and then the exact one.
    pub judge: fn(&mut Summary, &Summary),
}

pub(crate) struct Rulebook {
    pub questions: &'static [&'static Question],
    /// The rule that a scenario's options choose, written as Cutoff prints it.
    pub built_in: fn(&Scenario, &Question) -> &'static str,
    /// Refuses rules that do not suit the settings.
    pub check: fn(&Scenario) -> Result<()>,
    /// Why a plan will never ask the rules, after "because".
    pub why_unasked: fn(&Scenario, &Plan) -> Option<&'static str>,
    /// The options that choose another design than upstream's.
    pub variants: &'static [&'static Setting],
    /// Upstream's design, and then the others.
    pub designs: fn(&Scenario) -> Vec<Design>,
    pub has_gone_wrong: fn(&Summary) -> bool,
    /// Whether a run that goes wrong does so at this event.
    pub goes_wrong_at: fn(&Kind) -> bool,
    pub work: Work,
    /// How the search for a counterexample makes up its inputs.
    pub inputs: Inputs,
}

/// What a decision's rules are there to save, as in "this design `scans` 12 `doc`s".
pub(crate) struct Work {
    pub verb: &'static str,
    pub noun: &'static str,
    pub of: fn(&Summary) -> Option<u64>,
    /// Why a run's work says nothing of its rule.
    pub objection: fn(&Summary) -> Option<&'static str>,
}

/// Every question that a user's rule may answer.
pub fn questions() -> impl Iterator<Item = &'static Question> + Clone {
    DecisionId::ALL.iter().flat_map(|decision| decision.questions()).copied()
}

impl DecisionId {
    /// Those that a user's rule can take over.
    pub fn with_rules() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|decision| decision.rulebook().is_some())
    }

    /// Those of them that a planned query has.
    pub fn all_of(outline: &Outline) -> Vec<Self> {
        Self::with_rules().filter(|&decision| outline.decisions.has(decision)).collect()
    }

    pub(crate) fn rulebook(self) -> Option<&'static Rulebook> {
        self.about().rulebook.as_ref()
    }

    /// Whether a scenario has it, as far as can be told without a plan.
    pub fn is_in(self, scenario: &Scenario) -> bool {
        (self.about().is_in)(scenario)
    }

    /// The settings that matter to any query that has it.
    pub fn settings(self) -> &'static [&'static Setting] {
        self.about().settings
    }

    /// Those of them that make one of its designs differ from another.
    pub fn options(self) -> impl Iterator<Item = &'static Setting> {
        self.settings().iter().copied().filter(|setting| setting.is_option())
    }

    /// What it asks of a user's rules.
    pub fn questions(self) -> &'static [&'static Question] {
        self.rulebook().map_or(&[], |rules| rules.questions)
    }

    /// Upstream's design, and then the others that are worth comparing on a scenario.
    pub fn designs(self, scenario: &Scenario) -> Vec<Design> {
        self.rulebook().map(|rules| (rules.designs)(scenario)).unwrap_or_default()
    }

    /// A design that has none of the user's rules. A setting that it gives no value is at its default.
    pub fn design(self, name: &str, settings: &[(&Setting, Option<i64>)]) -> Design {
        let option = |(setting, value): &(&Setting, Option<i64>)| {
            (setting.name.into(), value.map_or(crate::Value::Null, |value| setting.written(value)))
        };
        let rules = self.questions().iter().map(|question| (question.name.into(), None));
        Design { name: name.into(), options: inserted(settings.iter().map(option)), rules: inserted(rules) }
    }

    /// The same scenario with upstream's design for this decision.
    pub fn built_in(self, scenario: &Scenario) -> Scenario {
        let mut scenario = scenario.run_alone();
        scenario.rules.retain(|name, _| self.questions().iter().all(|question| question.name != name));
        self.rulebook().iter().flat_map(|rules| rules.variants).for_each(|variant| variant.set(&mut scenario, None));
        scenario
    }

    /// Why small inputs cannot break the rule of a planned query.
    pub fn why_unsearched(self, outline: &Outline) -> Option<&'static str> {
        (self.rulebook()?.inputs.objection)(outline)
    }

    /// Whether a run is a counterexample to its rule.
    pub fn has_gone_wrong(self, summary: &Summary) -> bool {
        self.rulebook().is_some_and(|rules| (rules.has_gone_wrong)(summary))
    }

    /// The event of a counterexample's run at which it goes wrong.
    pub fn wrong_step(self, events: &[Event]) -> Option<usize> {
        let rules = self.rulebook()?;
        events.iter().position(|event| (rules.goes_wrong_at)(&event.kind))
    }

    /// A rule that never acts is never wrong, so one that survives must also be judged by its work.
    pub fn work_compared(self, own: &Summary, built_in: &Summary) -> Option<String> {
        let Work { verb, noun, of, objection } = self.rulebook()?.work;
        if self.has_gone_wrong(own) {
            return Some("But it goes wrong on your own data.".into());
        }
        if let Some(objection) = objection(own) {
            return Some(objection.into());
        }
        let (own, built_in) = (of(own)?, of(built_in)?);
        let comparison = match own.cmp(&built_in) {
            Ordering::Equal => "as the built-in one does".into(),
            Ordering::Less => format!("fewer than the built-in one's {}", grouped(built_in)),
            Ordering::Greater => format!("more than the built-in one's {}", grouped(built_in)),
        };
        Some(format!("On your data, this design {verb} {}, {comparison}.", counted(own, noun)))
    }
}
