//! Asks for a memory budget and a tolerated risk, and shows the settings that the search found for them.

mod search;

use cutoff_core::decisions::distinct::Config;
use cutoff_core::sort::SharedSort;
use std::rc::Rc;

use cutoff_core::decisions::distinct::{Gate, Mode};
use cutoff_core::scenario::settings::QUEUE_SLOTS;
use search::{Candidate, TRIED, best, candidates, search};
use yew::prelude::*;

use super::risk::chance;
use crate::controls::kept_field;
use crate::format::{self, bytes_needed, grouped};
use crate::state::{Landing, is_same_run};
use crate::view::batch::{Origin, use_kept_batch};
use crate::view::{Cx, View};
use crate::widgets::{Axis, Chart, Dash, Mark, Pick, Series, Tone, badge, button, group, note, problem};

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
        let (unit, done) = self.unit();
        let cost =
            format!("{} {} {done}", format::from_to([self.least_cost, self.cost]), format::plural(self.cost, unit));
        let risk = if self.risk > 0.0 {
            format!("a short result's chance is {} at worst", chance(self.risk))
        } else {
            "the result is never short".into()
        };
        format!("{settings}: {cost}, {} at the peak, and {risk}.", bytes_needed(self.bytes))
    }

    fn load<Input>(&self, cx: &Cx) -> Callback<Input> {
        cx.load(self.scenario.clone(), Landing::Verdict)
    }
}

#[component]
pub fn Advice(view: &View) -> Html {
    let (cx, batch) = (&view.cx, use_kept_batch(&view.cx, "advice"));
    let (budget, budget_field) = kept_field(cx, "budget", "Memory budget, KiB", "300");
    let (tolerated, tolerated_field) = kept_field(cx, "tolerated", "Tolerated risk, %", "0.2");
    let limits = match (format::read_bytes(&budget), format::read_number(tolerated.trim().trim_end_matches('%'))) {
        (Some(budget), Some(tolerated @ 0.0..=100.0)) => Ok((budget, tolerated / 100.0)),
        (Some(_), _) => {
            Err(format!("The risk must be a percentage from 0 to 100, with a decimal point, not \"{tolerated}\"."))
        }
        _ => Err(format!("The budget must be a number of KiB, or an amount such as 80 MiB, not \"{budget}\".")),
    };
    let (scenario, starter, answers) = (cx.lab().scenario.clone(), batch.clone(), batch.answers());
    let found = use_memo((Rc::as_ptr(&answers.jobs), answers.done()), |_| candidates(&answers));
    let is_ordered = Config::of(&scenario).is_some_and(|config| config.gate == Gate::OrderBy);
    let queue = QUEUE_SLOTS.value(&scenario);
    let start = Callback::from(move |_| {
        starter.start_from(Origin { scenario: scenario.clone(), tried: TRIED.into() }, search(&scenario))
    });
    let results = match limits {
        Err(message) => problem(&message),
        Ok(_) if found.is_empty() => Html::default(),
        Ok((budget, tolerated)) => results(cx, &found, budget, tolerated, answers.is_complete()),
    };
    html! {
        <>
            {note("Tries thresholds, bounds and std. deviations on the loaded data, with Pinot's own rules. Memory is one server's accumulator, queue and tracker together. \
                Risk is the calculated ceiling, never this run's luck.")}
            {group("fields", vec![budget_field, tolerated_field])}
            {batch.controls("Search the settings", start.clone())}
            {batch.results(&cx.lab().scenario, start, results)}
            if is_ordered { {note("With ORDER BY the operator always blocks and reads everything, so no setting changes this.")} }
            if queue > 2 { {note("The queue is left as you set it. Fewer slots would scan fewer docs and hold less, at a cost in time that Cutoff does not model.")} }
            if view.run.outline.is_modelled {
                {note("This advice is modelled, and is made for the cautious end of the range, where the segments share all the values that they can. \
                    Memory is the most that any of the models needs.")}
            } else {
                {note("A larger table has more values in each segment, and repeats them at another rate. For advice at your real size, \
                    choose \"A table described by its counts\" under Data.")}
            }
        </>
    }
}

fn results(cx: &Cx, candidates: &[Candidate], budget: f64, tolerated: f64, is_complete: bool) -> Html {
    let mut allowed: Vec<&Candidate> = candidates.iter().filter(|one| one.risk <= tolerated).collect();
    allowed.order_by_key(|one| (one.bytes, one.cost, one.danger()));
    let (unit, done) = candidates.first().map_or(("doc", "scanned"), Candidate::unit);
    let point = |one: &Candidate| (one.bytes as f64, one.cost as f64);
    let best = best(candidates, budget, tolerated).filter(|_| is_complete);
    let advice = match (best, allowed.first()) {
        _ if !is_complete => note("There is no advice until the search has finished. These are its runs so far."),
        (Some(best), _) => {
            html! { <>{badge(Tone::Good, &format!("Fewest {unit}s within your limits"), &best.describe())}{group("buttons", vec![button("", "Use these settings", best.load(cx))])}</> }
        }
        (None, Some(least)) => {
            badge(Tone::Bad, "Nothing fits this budget", &format!("The least memory is this. {}", least.describe()))
        }
        (None, None) => Html::default(),
    };
    let sizes = || candidates.iter().map(|one| one.bytes as f64);
    let (least, most) = (sizes().fold(f64::MAX, f64::min).max(1.0), sizes().fold(2.0, f64::max));
    let units = [("GiB", 1 << 30), ("MiB", 1 << 20)].map(|(name, size)| (name, f64::from(size)));
    let (unit_name, unit_size) = units.into_iter().find(|&(_, size)| least >= size).unwrap_or(("KiB", 1024.0));
    let x = Axis::log(&format!("peak {unit_name}"), least / unit_size / 1.2, most / unit_size * 1.2);
    let x = Axis { whole: false, ..x };
    let in_unit = |(bytes, docs): (f64, f64)| (bytes / unit_size, docs);
    let mut frontier: Vec<(f64, f64)> = allowed.iter().map(|one| in_unit(point(one))).collect();
    frontier.dedup_by(|next, last| next.1 >= last.1);
    frontier.extend(frontier.last().map(|last| (x.to, last.1)));
    let mut chart = Chart::new(
        x,
        Axis::linear(
            &format!("{unit}s {done}"),
            candidates.iter().map(|one| one.cost as f64).fold(0.0, f64::max) * 1.12,
        ),
    );
    chart.height = 290.0;
    chart.series.push(
        Series::new(format!("fewest {unit}s for the memory, within your risk"), Tone::Accent, Dash::Solid, frontier)
            .stepped(),
    );
    chart.marks.extend(
        (chart.x.from..=chart.x.to)
            .contains(&(budget / unit_size))
            .then(|| Mark::Upright(budget / unit_size, "budget".into())),
    );
    // Of the runs with the same memory and docs, only the safest is worth a point.
    let mut drawn: Vec<&Candidate> = candidates.iter().collect();
    drawn.order_by_key(|one| (one.bytes, one.cost, one.danger()));
    drawn.dedup_by_key(|one| (one.bytes, one.cost));
    chart.picks.extend(drawn.into_iter().map(|one| {
        let (crossed, chosen) = (one.risk > tolerated, is_same_run(&one.scenario, &cx.lab().scenario));
        Pick {
            tone: if crossed { Tone::Plain } else { Tone::Accent },
            at: in_unit(point(one)),
            label: one.describe(),
            crossed,
            chosen,
            act: one.load(cx),
        }
    }));
    chart.marks.extend(best.map(|best| Mark::Dot(Tone::Good, in_unit(point(best)), "advised".into())));
    html! { <>{advice}{chart.view()}{note("Each point is a run; select one to load it. A cross is over your risk.")}</> }
}
