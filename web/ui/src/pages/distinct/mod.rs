//! The Distinct page: when may a scan stop?

mod advice;
mod chart;
mod controls;
mod counters;
mod default_queue;
mod frame;
mod risk;
mod sentence;
mod sketch;
mod stage;
mod strategies;

pub(super) use counters::totals;
use cutoff_core::runner::Viewing;
use cutoff_core::scenario::{PageName, settings};
use yew::prelude::*;

use super::{Page, sample};
use crate::tools::Tool;

pub static PAGE: Page = Page {
    name: PageName::Distinct,
    title: "Distinct",
    question: "When may a DISTINCT scan stop?",
    origin: "Apache Pinot's rule.",
    samples: &[
        sample!("distinct/january", "NYC flights, January 2013", "A segment for each day."),
        sample!("distinct/year", "NYC flights, all of 2013", "A segment for each day."),
        sample!("distinct/tiny", "Tiny: follow each value", "Made-up trips. Step through, then try the row counter."),
        sample!(
            "distinct/pull-request",
            "Pull request 19668's 250 of 800",
            "A reconstruction: the pull request names only the 16 segments and the queue."
        ),
        sample!(
            "distinct/estimated",
            "Estimated mode, on a sketch",
            "The year's flights, with the bound lowered so that std. deviations visibly move the exit."
        ),
        sample!("distinct/generator", "Generated values", "Seeded rows in the shape that you set below."),
    ],
    shows: |scenario| super::uses(scenario) == [true, false, false],
    viewing: Viewing::PLAIN,
    controls: controls::view,
    sentence: sentence::tell,
    stage: |view| html! { <stage::Stage ..view.clone() /> },
    panels: |view| html! { <strategies::Strategies ..view.clone() /> },
    tools: &[
        Tool {
            title: "Measure the risk",
            view: |view| html! { <><risk::Experiment ..view.clone() /><hr /><risk::OwnTable ..view.clone() /></> },
        },
        Tool { title: "Test the claims", view: |view| html! { <risk::Claims ..view.clone() /> } },
        Tool { title: "Advice", view: |view| html! { <advice::Advice ..view.clone() /> } },
    ],
    settings: &[&[&settings::LIMIT], settings::DISTINCT, &[&settings::SERVERS], settings::VALUES],
    sweep: |_| (&settings::LIMIT, Some(&settings::EXIT_RULE)),
    counters: counters::COUNTERS,
    curves: counters::CURVES,
    export_note: "Streaming DISTINCT runs only in the multi-stage engine. Its options come from pull requests, so your Pinot release may not have them. One worker and a short queue \
        make the exit easy to see here, and slow a real server; Pinot's default queue is 100.",
};
