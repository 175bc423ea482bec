//! The Distinct page: when may a scan stop?

mod chart;
mod controls;
mod frame;
mod sentence;
mod sketch;
mod stage;
mod strategies;

use yew::prelude::*;

use super::{Page, sample};
use crate::app::View;
use crate::widgets::result_rows;

pub static PAGE: Page = Page {
    title: "Distinct",
    question: "When may a DISTINCT scan stop? A real engine, after Apache Pinot.",
    samples: &[
        sample!("distinct/january", "NYC flights, January 2013", "A segment for each day."),
        sample!("distinct/year", "NYC flights, all of 2013", "A segment for each day."),
        sample!("distinct/tiny", "Tiny: follow each value", "Made-up trips. Step through, then try the row counter."),
        sample!(
            "distinct/pull-request",
            "The pull request's 250 of 800",
            "A reconstruction: the pull request names only the 16 segments and the queue."
        ),
        sample!(
            "distinct/estimated",
            "Estimated mode, on a sketch",
            "The year's flights, with the bound lowered so that std. deviations visibly move the exit."
        ),
        sample!("distinct/generator", "Generated values", "Seeded rows in the shape that you set below."),
    ],
    shows: |scenario| scenario.query.as_ref().is_some_and(|query| query.distinct),
    controls: controls::view,
    sentence: sentence::tell,
    stage: |view| html! { <stage::Stage ..view.clone() /> },
    panels,
};

fn panels(view: &View) -> Html {
    html! { <><strategies::Strategies ..view.clone() />{result_rows(view)}</> }
}
