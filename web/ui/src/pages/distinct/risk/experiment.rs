//! The pull request's experiment, on the real sketch.

use cutoff_core::decisions::distinct::Family;
use cutoff_core::decisions::distinct::risk::{Risk, Tally};
use cutoff_core::scenario::settings::{
    ESTIMATOR, RISK_BATCH, RISK_ENTRIES, RISK_ESTIMATOR, RISK_LIMIT, RISK_TRIALS, SEED,
};
use yew::prelude::*;

use super::{can_be_short, chance, experiment_jobs, rate, replays, running};
use crate::controls::kept_slider;
use crate::format::{grouped, percent, percent_to, share, significant};
use crate::state::State;
use crate::view::batch::{Answers, Batches, Origin, use_kept_batch};
use crate::view::{Cx, Found, View};
use crate::widgets::{Axis, Chart, Dash, Mark, Series, Tone, choices, group, note, table_of_texts};

/// The pull request gives no LIMIT or batch size. These put a batch's end one value below LIMIT, as it describes.
const AS_PUBLISHED: Risk = Risk {
    limit: 32_001,
    flush_threshold: 1_000,
    nominal_entries: 16_384,
    std_dev: 2,
    trials: 20_000,
    estimator: Family::Theta,
};
/// The share of short results that pull request 19668 publishes for each standard deviation.
const PUBLISHED: [Option<f64>; 3] = [None, Some(0.022), Some(0.0012)];

const BATCH: &str = "experiment";

/// The finished experiment, which stands by itself whatever is on the stage.
pub(super) fn found(state: &State, batches: &Batches) -> Option<Found> {
    let (answers, origin) = batches.finished(state, BATCH)?;
    let risk = origin.scenario.risk?;
    let [limit, batch, entries] = [risk.limit as u64, risk.flush_threshold as u64, risk.entries().into()].map(grouped);
    let sketch = if risk.estimator == Family::Hll { "an HLL" } else { "a theta" };
    let sentence = format!("Trials of LIMIT {limit} in batches of {batch}, on {sketch} sketch of {entries} entries.");
    Some(Found { sentence, rows: measured(&answers, &risk) })
}

#[component]
pub fn Experiment(view: &View) -> Html {
    let (cx, batch) = (&view.cx, use_kept_batch(&view.cx, BATCH));
    let mut form = AS_PUBLISHED.scenario(0);
    let sliders = [&RISK_LIMIT, &RISK_BATCH, &RISK_ENTRIES, &RISK_TRIALS, &SEED].map(|setting| {
        let (value, slider) = kept_slider(cx, setting.name, setting, setting.value(&form));
        setting.set(&mut form, Some(value));
        slider
    });
    let family = cx.kept(RISK_ESTIMATOR.name).unwrap_or(ESTIMATOR.value(&cx.lab().scenario) as usize);
    RISK_ESTIMATOR.set(&mut form, Some(family as i64));
    let sketches = choices(RISK_ESTIMATOR.label, &["theta", "HLL"], Some(family), cx.keeper(RISK_ESTIMATOR.name));
    let (form, starter) = (std::rc::Rc::new(form), batch.clone());
    let asked = form.clone();
    let start = Callback::from(move |_| {
        let jobs = asked.risk.map(|risk| experiment_jobs(risk, asked.seed)).unwrap_or_default();
        starter.start_from(Origin { scenario: asked.clone(), tried: Vec::new() }, jobs);
    });
    let (answers, shown) = (batch.answers(), cx.kept("plotted deviations").unwrap_or(1));
    let results = batch.origin().and_then(|origin| origin.scenario.risk).map(|risk| {
        let switch = choices("Plot and replay std. deviations", &["1", "2", "3"], Some(shown), cx.keeper("plotted deviations"));
        html! { <>{summary(&answers, &risk)}{group("buttons", vec![switch])}{details(cx, &answers, &Risk { std_dev: shown as i64 + 1, ..risk })}</> }
    });
    html! {
        <>
            {note("The experiment of Pinot's pull request 19668. A trial feeds its own distinct values to a real sketch in batches, and tests \
                the lower bound after each. It is short if the bound reaches LIMIT before the true count does.")}
            {group("fields", sliders.into_iter().chain([sketches]).collect())}
            {batch.controls("Run the trials", start.clone())}
            {batch.results(&form, start, results.unwrap_or_default())}
        </>
    }
}

/// The published and the calculated share for a standard deviation. Both are theta's, and say nothing of HLL.
fn expected(answers: &Answers, risk: &Risk, index: usize) -> (Option<f64>, Option<f64>) {
    match risk.estimator {
        Family::Theta => (PUBLISHED[index], answers.chances(0).map(|chances| chances[index])),
        Family::Hll => (None, None),
    }
}

/// A row for each standard deviation, after the headings.
fn measured(answers: &Answers, risk: &Risk) -> Vec<Vec<String>> {
    let uncalculated = if risk.estimator == Family::Hll { "only for theta" } else { "…" };
    let row = |index: usize| {
        let tally = running(answers, 1..answers.jobs.len(), index).last().unwrap_or_default();
        let missing =
            format!("{}, at most {}", significant(share(tally.missing, tally.short), 2), grouped(tally.most_missing));
        let (published, calculated) = expected(answers, risk, index);
        Vec::from([
            (index + 1).to_string(),
            format!("{} of {}", grouped(tally.short), grouped(tally.trials)),
            rate(tally.short, tally.trials, can_be_short(risk)),
            published.map_or("not given".into(), |share| format!("about {}", percent(share))),
            calculated.map_or(uncalculated.into(), chance),
            if tally.short > 0 { missing } else { "–".into() },
            if tally.trials > 0 {
                format!("{:.3} × LIMIT", share(tally.counted, tally.trials) / risk.limit as f64)
            } else {
                "…".into()
            },
        ])
    };
    let headings = [
        "Std. dev.",
        "Short trials",
        "Measured (95% interval)",
        "Published",
        "Calculated",
        "Mean rows short",
        "Mean count at exit",
    ];
    [headings.map(String::from).into()].into_iter().chain((0..3).map(row)).collect()
}

fn summary(answers: &Answers, risk: &Risk) -> Html {
    let past = (risk.limit - 1) % risk.flush_threshold + 1;
    let text = format!(
        "LIMIT {} is {} past a batch's end, on {} entries. The published figures are for theta, 1 past, with a count at exit of about 1.02 × LIMIT.",
        grouped(risk.limit as u64),
        grouped(past as u64),
        grouped(risk.entries().into())
    );
    html! { <>{table_of_texts("Measured risk", measured(answers, risk))}{note(&text)}</> }
}

/// The estimate as trials come in, and the short ones, for the standard deviation in `risk`.
fn details(cx: &Cx, answers: &Answers, risk: &Risk) -> Html {
    let index = risk.std_dev as usize - 1;
    let tallies: Vec<Tally> = running(answers, 1..answers.jobs.len(), index).collect();
    let Some(last) = tallies.last() else { return Html::default() };
    let along = |read: &dyn Fn(&Tally) -> f64| {
        tallies.iter().map(|tally| (tally.trials as f64, read(tally))).collect::<Vec<_>>()
    };
    let (published, calculated) = expected(answers, risk, index);
    let top = 1.8 * last.interval()[1].max(published.unwrap_or_default());
    let y = Axis { format: percent_to, whole: false, ..Axis::linear("short trials", top) };
    let mut chart = Chart::new(Axis::linear("trials so far", risk.trials as f64), y);
    chart.series.push(Series::new(
        "measured, in its 95% interval".into(),
        Tone::Accent,
        Dash::Solid,
        along(&|tally| share(tally.short, tally.trials)),
    ));
    if can_be_short(risk) {
        let band = along(&|tally| tally.interval()[0])
            .into_iter()
            .chain(along(&|tally| tally.interval()[1]).into_iter().rev());
        chart.marks.push(Mark::Region(Tone::Accent, band.collect(), String::new()));
    }
    let across = |name: &str, tone, dash, level| {
        Series::new(format!("{name} {}", chance(level)), tone, dash, vec![(0.0, level), (risk.trials as f64, level)])
    };
    chart.series.extend(published.map(|level| across("published", Tone::Warn, Dash::Dashed, level)));
    chart.series.extend(calculated.map(|level| across("calculated", Tone::Plain, Dash::Dotted, level)));
    html! { <>{chart.view()}{replays(cx, &last.examples, &|example| risk.replay(example))}</> }
}
