//! The calculated risk beside the stdDev control.

use std::rc::Rc;

use cutoff_core::Scenario;
use cutoff_core::decisions::distinct::risk::Risk;
use cutoff_core::decisions::distinct::{Config, Family, Gate};
use cutoff_core::scenario::settings::{ESTIMATOR, LARGEST_RISK_LIMIT};
use cutoff_lab::job::Task;
use yew::prelude::*;

use super::chance_at;
use crate::view::Cx;
use crate::view::batch::use_settled;
use crate::widgets::note;

/// The job that calculates the ceiling: the risk if the bound were tested after every value.
pub fn ceiling_job(config: &Config) -> Option<(Rc<Scenario>, Task)> {
    let limit = i64::try_from(config.limit?).ok().filter(|&limit| limit <= LARGEST_RISK_LIMIT)?;
    let risk = Risk {
        limit,
        flush_threshold: 1,
        nominal_entries: config.nominal_entries().into(),
        std_dev: 1,
        trials: 1,
        estimator: Family::Theta,
    };
    Some((Rc::new(risk.scenario(0)), Task::Calculate))
}

#[component]
pub fn Readout(cx: &Cx) -> Html {
    let lab = cx.lab();
    let config = Config::of(&lab.scenario).filter(|config| matches!(config.gate, Gate::AboveBound | Gate::EstimateOff));
    let is_hll = config.is_some() && ESTIMATOR.value(&lab.scenario) == Family::Hll as i64;
    let config = config.filter(|_| !is_hll);
    let std_dev = config.as_ref().and_then(|config| config.std_dev);
    let own_flushes = config.as_ref().is_some_and(Config::has_calculated_risk);
    let (ceiling, _) = use_settled(cx, Vec::from_iter(config.as_ref().and_then(ceiling_job)));
    let (own, is_current) =
        use_settled(cx, Vec::from_iter(own_flushes.then(|| (lab.scenario.clone(), Task::CalculateAtFlushes))));
    if is_hll {
        return note("HLL's risk is not calculated. Measure it under \"Measure the risk\".");
    }
    let Some(config) = config else { return Html::default() };
    if ceiling_job(&config).is_none() {
        return note("The risk is calculated for a LIMIT up to 1,000,000,000.");
    }
    let line = |class, label: &str, value: String| html! { <div {class}><dt>{label}</dt><dd>{value}</dd></div> };
    let lines = match std_dev.map(|std_dev| std_dev as usize - 1) {
        Some(index) => {
            let whose = if lab.scenario.servers > Some(1) {
                "a server, at its own flushes"
            } else {
                "at this run's own flushes"
            };
            let class = if is_current { "" } else { "stale" };
            vec![
                line("", "ceiling, wherever flushes fall", chance_at(ceiling.chances(0), index)),
                if own_flushes { line(class, whose, chance_at(own.chances(0), index)) } else { Html::default() },
            ]
        }
        None => (0..3)
            .map(|index| line("", &format!("ceiling if set to {}", index + 1), chance_at(ceiling.chances(0), index)))
            .collect(),
    };
    html! { <div class="readout" role="group" aria-label="Risk"><h3>{"Risk of a short result, calculated"}</h3><dl>{lines}</dl></div> }
}
