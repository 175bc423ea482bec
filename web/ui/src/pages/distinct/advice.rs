//! Searches the settings on the loaded data for the fewest docs within a memory budget and a tolerated risk.

use std::rc::Rc;

use cutoff_core::Scenario;
use cutoff_core::distinct::{Config, Gate, Mode};
use cutoff_core::job::Task;
use cutoff_core::scenario::settings::{EXIT_RULE, FLUSH_THRESHOLD, QUEUE_SLOTS, STD_DEV, TRACKED_BOUND};
use yew::prelude::*;

use super::risk::{ceiling_job, chance};
use crate::app::{Cx, View};
use crate::batch::{Answers, Jobs, use_batch};
use crate::format::{self, bytes, grouped};
use crate::state::{Action, Landing};
use crate::widgets::{Axis, Chart, Dash, Mark, Series, Tone, badge, button, group, note, problem, text_field};

const SKETCHES: [i64; 6] = [64, 256, 1_024, 4_096, 16_384, 65_536];

/// One run for each combination worth trying, and then one ceiling for each size of sketch.
fn search(scenario: &Scenario) -> Jobs {
    let limit =
        Config::of(scenario).and_then(|config| config.limit).map_or(0, |limit| limit.min(i32::MAX as u64) as i64);
    let thresholds: Vec<i64> = (1..8)
        .map(|halvings| if limit > 0 { limit >> halvings } else { 10i64.pow(8 - halvings) })
        .filter(|&value| value > 0)
        .collect();

    let sketches = SKETCHES
        .into_iter()
        .filter(|&entries| entries < limit)
        .flat_map(|entries| [1, 2, 3].map(|std_dev| (entries, std_dev)));
    let trackers: Vec<(i64, i64)> = [(0, 0), (limit, 0)].into_iter().chain(sketches).collect();
    let streaming = thresholds
        .iter()
        .flat_map(|&threshold| trackers.iter().map(move |&(bound, std_dev)| (threshold, bound, std_dev)));
    // Read-ahead only costs docs and bytes, and what it buys in time is not modelled, so the queue is left as it is.
    let variant = |(threshold, bound, std_dev)| {
        let mut variant = scenario.clone();
        for (setting, value) in [
            (&FLUSH_THRESHOLD, Some(threshold)),
            (&TRACKED_BOUND, Some(bound)),
            (&STD_DEV, Some(std_dev)),
            (&EXIT_RULE, None),
        ] {
            setting.set(&mut variant, value);
        }
        (Rc::new(variant), Task::Measure)
    };
    let mut jobs: Jobs = [(0, TRACKED_BOUND.value(scenario), 0)].into_iter().chain(streaming).map(variant).collect();
    for index in 0..jobs.len() {
        let ceiling =
            Config::of(&jobs[index].0).filter(|config| config.mode == Mode::Estimated).as_ref().and_then(ceiling_job);
        jobs.extend(ceiling.filter(|job| !jobs.contains(job)));
    }
    jobs
}

struct Candidate {
    scenario: Rc<Scenario>,
    config: Config,
    docs: u64,
    bytes: u64,
    /// The ceiling. What this run's own flushes or hashes made of it plays no part.
    risk: f64,
}

fn candidates(answers: &Answers) -> Vec<Candidate> {
    let first_ceiling = answers.jobs.partition_point(|(_, task)| *task == Task::Measure);
    let candidate = |index: usize| {
        let (scenario, distinct) = (answers.jobs[index].0.clone(), answers.summary(index)?.distinct.as_ref()?);
        let config = Config::of(&scenario)?;
        let risk = match config.std_dev.filter(|_| config.mode == Mode::Estimated) {
            None => 0.0,
            Some(std_dev) => {
                let ceiling = ceiling_job(&config)?;
                answers
                    .chances(first_ceiling + answers.jobs[first_ceiling..].iter().position(|job| *job == ceiling)?)?
                    [std_dev as usize - 1]
            }
        };
        Some(Candidate { scenario, config, docs: distinct.totals.docs_scanned, bytes: distinct.peak.together, risk })
    };
    (0..first_ceiling).filter_map(candidate).collect()
}

/// The fewest docs within both limits. Ties go to less risk, then less memory.
fn best(candidates: &[Candidate], budget: f64, tolerated: f64) -> Option<&Candidate> {
    let allowed = candidates.iter().filter(|one| one.bytes as f64 <= budget && one.risk <= tolerated);
    allowed.min_by_key(|one| (one.docs, one.risk.to_bits(), one.bytes))
}

impl Candidate {
    fn describe(&self) -> String {
        let config = &self.config;
        let threshold = format!("Threshold {}", grouped(config.threshold));
        let settings = match (config.mode, config.std_dev) {
            (Mode::Blocking, _) => "Blocking (threshold 0)".into(),
            (Mode::Exact, _) => format!("{threshold} with an exact bound of {}", grouped(config.bound)),
            (Mode::Estimated, Some(std_dev)) => {
                format!("{threshold}, bound {} and stdDev {}", grouped(config.bound), std_dev as u8)
            }
            _ => format!("{threshold} with no exit"),
        };
        format!(
            "{settings}: {} docs scanned, {} at the peak, risk ceiling {}.",
            grouped(self.docs),
            bytes(self.bytes),
            chance(self.risk)
        )
    }

    fn load<Input>(&self, cx: &Cx) -> Callback<Input> {
        cx.on(Action::Load(Box::new((*self.scenario).clone()), Landing::Verdict))
    }
}

#[component]
pub fn Advice(view: &View) -> Html {
    let (budget, tolerated, batch) =
        (use_state(|| "300".to_owned()), use_state(|| "0.2".to_owned()), use_batch(&view.cx));
    let field = |label, text: &UseStateHandle<String>| {
        let setter = text.setter();
        text_field(label, text, Callback::from(move |text| setter.set(text)))
    };
    let limits = match (format::read_number(&budget), format::read_number(tolerated.trim().trim_end_matches('%'))) {
        (Some(budget @ 0.0..), Some(tolerated @ 0.0..=100.0)) => Ok((budget * 1024.0, tolerated / 100.0)),
        (Some(0.0..), _) => {
            Err(format!("The risk must be a percentage from 0 to 100, with a decimal point, not \"{}\".", *tolerated))
        }
        _ => Err(format!("The budget must be a number of KiB, not \"{}\".", *budget)),
    };
    let (scenario, starter, answers) = (view.run.scenario.clone(), batch.clone(), batch.answers());
    let found = use_memo((Rc::as_ptr(&answers.jobs), answers.done()), |_| candidates(&answers));
    let is_ordered = Config::of(&scenario).is_some_and(|config| config.gate == Gate::OrderBy);
    let queue = QUEUE_SLOTS.value(&scenario);
    html! {
        <>
            {note("Tries thresholds, bounds and std. deviations on the loaded data. Memory is one server's accumulator, queue and tracker together. \
                Risk is the calculated ceiling, never this run's luck.")}
            {group("fields", vec![field("Memory budget, KiB", &budget), field("Tolerated risk, %", &tolerated)])}
            {batch.controls("Search the settings", Callback::from(move |_| starter.start(search(&scenario))))}
            {match limits {
                Err(message) => problem(&message),
                Ok(_) if found.is_empty() => Html::default(),
                Ok((budget, tolerated)) => results(&view.cx, &found, budget, tolerated),
            }}
            if is_ordered { {note("With ORDER BY the operator always blocks and reads everything, so no setting changes this.")} }
            if queue > 2 { {note("The queue is left as you set it. Fewer slots would scan fewer docs and hold less, at a cost in time that Cutoff does not model.")} }
            {note("A sample's cardinality does not extrapolate. A larger table has more distinct values in each segment and repeats them at another rate, \
                so use data of your real size and shape.")}
        </>
    }
}

fn results(cx: &Cx, candidates: &[Candidate], budget: f64, tolerated: f64) -> Html {
    let mut allowed: Vec<&Candidate> = candidates.iter().filter(|one| one.risk <= tolerated).collect();
    allowed.sort_by_key(|one| (one.bytes, one.docs));
    let point = |one: &Candidate| (one.bytes as f64, one.docs as f64);
    let best = best(candidates, budget, tolerated);
    let advice = match (best, allowed.first()) {
        (Some(best), _) => {
            html! { <>{badge(Tone::Good, "Fewest docs within your limits", &best.describe())}{group("buttons", vec![button("", "Use these settings", best.load(cx))])}</> }
        }
        (None, Some(least)) => {
            badge(Tone::Bad, "Nothing fits this budget", &format!("The least memory is this. {}", least.describe()))
        }
        (None, None) => Html::default(),
    };
    let sizes = || candidates.iter().map(|one| one.bytes as f64);
    let (least, most) = (sizes().fold(f64::MAX, f64::min).max(1.0), sizes().fold(2.0, f64::max));
    let x = Axis { from: least / 1024.0 / 1.2, log: true, ..Axis::linear("peak KiB (log scale)", most / 1024.0 * 1.2) };
    let in_kib = |(bytes, docs): (f64, f64)| (bytes / 1024.0, docs);
    let mut frontier: Vec<(f64, f64)> = allowed.iter().map(|one| in_kib(point(one))).collect();
    frontier.dedup_by(|next, last| next.1 >= last.1);
    frontier.extend(frontier.last().map(|last| (x.to, last.1)));
    let mut chart = Chart::new(
        x,
        Axis::linear("docs scanned", candidates.iter().map(|one| one.docs as f64).fold(0.0, f64::max) * 1.12),
    );
    chart.height = 290.0;
    chart.series.push(
        Series::new("fewest docs for the memory, within your risk".into(), Tone::Accent, Dash::Solid, frontier)
            .stepped(),
    );
    chart.marks.extend(
        (chart.x.from..=chart.x.to)
            .contains(&(budget / 1024.0))
            .then(|| Mark::Upright(budget / 1024.0, "budget".into())),
    );
    // The allowed ones are drawn last, so that they are on top where points coincide.
    let drawn = candidates.iter().filter(|one| one.risk > tolerated).chain(allowed.into_iter().rev());
    chart.marks.extend(drawn.map(|one| {
        let (crossed, chosen) = (one.risk > tolerated, one.scenario == cx.lab().scenario);
        Mark::Pick {
            tone: if crossed { Tone::Plain } else { Tone::Accent },
            at: in_kib(point(one)),
            label: one.describe(),
            crossed,
            chosen,
            act: one.load(cx),
        }
    }));
    chart.marks.extend(best.map(|best| Mark::Dot(Tone::Good, in_kib(point(best)), "advised".into())));
    html! { <>{advice}{chart.view()}{note("Each point is a run; select one to load it. A cross is over your risk.")}</> }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{answered, opened};

    #[test]
    fn advice_keeps_to_the_budget_and_judges_risk_by_the_ceiling() {
        let found = candidates(&answered(search(&opened("Distinct", "January").lab().scenario)));
        let advised = |budget, tolerated| {
            best(&found, budget, tolerated)
                .map(|best| (best.config.mode, best.config.std_dev.map(|std_dev| std_dev as u8)))
        };
        assert_eq!(advised(1e3, 1.0), None);
        assert!(matches!(advised(1e9, 0.0), Some((Mode::Blocking | Mode::Exact, None))));
        // 250 KB has no room for the exact tracker. Without any risk that leaves a full scan.
        assert_eq!(advised(250e3, 0.0), Some((Mode::FullScan, None)));
        assert_eq!(advised(250e3, 0.002), Some((Mode::Estimated, Some(3))));
    }
}
