//! The Join guard page: when must a query be cancelled?

mod calibration;
mod chart;
mod controls;
mod flow;
mod frame;
mod sentence;
mod work;

use cutoff_core::Status;
use cutoff_core::join::Summary;
use cutoff_core::runner::Viewing;
use cutoff_core::scenario::{PageName, settings};
pub(super) use frame::step;
use yew::prelude::*;

use super::{Counter, Curve, Page, sample};
use crate::app::View;
use crate::tools::Tool;
use crate::widgets::{figure, stage_card};

pub static PAGE: Page = Page {
    name: PageName::Join,
    title: "Join guard",
    question: "When must a runaway join be cancelled?",
    origin: "A proposal for Apache Impala.",
    samples: &[
        sample!(
            "join/weather-wrong",
            "Weather, on the wrong key",
            "January's flights and the year's weather. hour repeats every day; try time_hour. The floor is lowered from 10 billion."
        ),
        sample!(
            "join/weather-right",
            "Weather, on the right key",
            "January's flights and the year's weather. The floor is lowered from 10 billion."
        ),
        sample!(
            "join/planes",
            "Planes on year: it slips under",
            "A flight's year against the year that a plane was built; tailnum is the key. The floor is lowered from 10 billion."
        ),
        sample!(
            "join/tenfold",
            "Five tenfold joins, summed",
            "Generated. They multiply rows by 100,000, not the 10,000 that the proposal states. The floor is lowered to 0."
        ),
        sample!(
            "join/tenfold-per-join",
            "Five tenfold joins, per join",
            "Generated. No single join passes ratio 100, so testing each on its own misses the product. The floor is lowered to 0."
        ),
        sample!(
            "join/cross",
            "A small cross join, intended",
            "Every pair of airlines. It is far over ratio 1, and a floor lowered to 1,000 spares it."
        ),
        sample!(
            "join/generator",
            "Generated joins",
            "Seeded keys in the shape that you set below. The floor is lowered from 10 billion."
        ),
        sample!(
            "join/ten-billion",
            "Ten billion rows, at the defaults",
            "Generated: one key on both sides. This is how far the proposal's own floor lets a runaway get."
        ),
        sample!(
            "join/lookups",
            "Weakness: ratio 1 rejects lookups",
            "100 facts and two clean 10-row lookups sum to 200 against 120. Try counting the largest join. The floor is 0."
        ),
        sample!(
            "join/duplicate",
            "Weakness: ratio 1 allows a duplicate",
            "Tiny: keys 1, 2, 3 joined to 1, 1, 2 give 3 against 6. Try No duplicates, under the other limits. The floor is 0."
        ),
        sample!(
            "join/matches-first",
            "Weakness: the matches come first",
            "Tiny: the final counts, 16 against 20, would pass. Try a report interval of 10. The floor is 0."
        ),
        sample!(
            "join/hundred",
            "Weakness: crossed with 100 rows",
            "A cross join with a side of at most 100 rows never trips ratio 100. The floor is lowered to 0."
        ),
    ],
    shows: |scenario| super::uses(scenario) == [false, true, false] && scenario.catalog.is_empty(),
    viewing: Viewing::PLAIN,
    controls: controls::view,
    sentence: sentence::tell,
    stage,
    panels: |view| html! { <work::Work ..view.clone() /> },
    tools: &[Tool { title: "Calibrate", view: |view| html! { <calibration::Calibration ..view.clone() /> } }],
    settings: &[settings::JOIN, &[&settings::SERVERS], settings::KEYS],
    sweep: |scenario| {
        // With one join, the sum and the largest are the same.
        let has_several = scenario.query.as_ref().is_some_and(|query| query.joins.len() > 1);
        (&settings::RATIO, has_several.then_some(&settings::COUNTING))
    },
    counters: &[
        Counter::count("rows joined, all joins", |run| Some(of(run)?.counts.sum())),
        Counter::count("rows of the largest join", |run| Some(of(run)?.counts.largest())),
        Counter::count("original rows", |run| Some(of(run)?.counts.original())),
        Counter::count("rows out of the last join", |run| Some(of(run)?.counts.delivered())),
        Counter::count("overshoot from late reports", |run| of(run).map(overshoot)),
        Counter::count("largest fan-out", |run| Some(of(run)?.max_fan_out)),
        Counter::count("cancellations", |run| Some((run.status == Status::Aborted).into())),
    ],
    curves: &[
        Curve { label: "rows joined, all joins", read: |kind| Some(step(kind)?.counts.sum()) },
        Curve { label: "original rows", read: |kind| Some(step(kind)?.counts.original()) },
        Curve { label: "rows out of the last join", read: |kind| Some(step(kind)?.counts.delivered()) },
    ],
    export_note: "The ratio and the floor are a proposal, IMPALA-10430. Impala does not have them. JOIN_ROWS_PRODUCED_LIMIT is what it ships; \
        set it here under Other limits, where 0 is off.",
};

fn of(summary: &cutoff_core::runner::Summary) -> Option<&Summary> {
    summary.join.as_ref()
}

/// The rows joined after a report on every batch would have cancelled the query.
fn overshoot(summary: &Summary) -> u64 {
    summary.prompt_sum.map_or(0, |prompt| summary.counts.sum() - prompt)
}

fn stage(view: &View) -> Html {
    let (run, cursor) = (view.run.clone(), view.cursor());
    stage_card(
        vec![
            figure("The plan, with edges that widen with their rows", move |width| flow::draw(&run, cursor, width)),
            // Its axes span the whole run, and would give a prediction away.
            if view.cx.state.is_predicting() { Html::default() } else { chart::view(view) },
        ],
        &[
            ("Original", "rows that scans return or, per join, its two inputs."),
            ("Joined", "rows that joins return."),
            ("Build side", "the table read first, into a hash table."),
            ("Fan-out", "rows out for each row probed so far. An edge's width follows the square root of its rows."),
        ],
    )
}
