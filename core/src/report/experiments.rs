//! The parts of a report that take runs of their own: the risk and the challenge.

use crate::challenge::Search;
use crate::decisions::DecisionId;
use crate::decisions::distinct::NewEstimator;
use crate::decisions::distinct::risk::{Risk, Trials};
use crate::prelude::*;
use crate::run::Run;
use crate::scenario::Scenario;
use crate::text::counted;

/// How often the sketch's lower bound reached LIMIT before the true count did.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct RiskReport {
    /// How many were run.
    pub trials: u64,
    /// Those whose result was short.
    pub short: u64,
    /// The 95% Wilson interval of the share of short trials.
    pub interval: [f64; 2],
    /// The sketch's size after rounding.
    pub nominal_entries: u32,
}

impl RiskReport {
    pub(super) fn of(risk: Risk, seed: i64, estimator: Option<NewEstimator>) -> Result<Self> {
        let mut trials = Trials::new(risk, seed, 0..risk.trials as u32, estimator)?;
        while !trials.advance() {}
        let tally = &trials.tallies[risk.std_dev as usize - 1];
        Ok(Self {
            trials: tally.trials,
            short: tally.short,
            interval: tally.interval(),
            nominal_entries: risk.entries(),
        })
    }
}

/// What the search for an input that breaks the scenario's rules has found.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ChallengeReport {
    /// The inputs that were tried, up to the first that went wrong.
    pub tried: u32,
    /// A scenario that goes wrong, made as small as the search could make it.
    #[cfg_attr(feature = "schema", schemars(with = "Option<serde_json::Value>"))]
    pub counterexample: Option<Scenario>,
}

impl ChallengeReport {
    /// Adds to `notes` what the search could not try, and what finding nothing means.
    pub(super) fn of(tries: u32, own: &Run, notes: &mut Vec<String>) -> Result<Self> {
        let mechanisms = DecisionId::all_of(own.outline());
        if mechanisms.is_empty() {
            let message = "The query has no DISTINCT, join or streaming window, so there is no rule to challenge.";
            return Err(Error::new(ErrorKind::Unsupported, "challenge", message));
        }
        let mut search = Search::new(own, mechanisms.clone(), 0..tries);
        while !search.advance() {}
        let findings = search.findings();
        notes.extend(findings.notes);
        if findings.counterexample.is_none() && findings.tried > 0 {
            notes.push(format!("None of {} went wrong, which is no proof.", counted(findings.tried.into(), "input")));
            for mechanism in mechanisms {
                let built_in = own.again(mechanism.built_in(own.scenario()))?.complete()?;
                notes.extend(mechanism.work_compared(own.summary(), built_in.summary()));
            }
        }
        Ok(Self { tried: findings.tried, counterexample: search.counterexample() })
    }
}
