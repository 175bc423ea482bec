//! What is beneath DISTINCT's stage: the designs side by side, and the gap that a row counter falls into.

use cutoff_core::decisions::distinct::Config;
use cutoff_core::decisions::distinct::{Gate, Mode};
use yew::prelude::*;

use super::{RULING, chart};
use crate::tools::COMPARE_DESIGNS;
use crate::tools::designs::use_comparison;
use crate::view::View;
use crate::widgets::{card, note};

#[component]
pub fn Panels(view: &View) -> Html {
    let comparison = use_comparison(view, &RULING);
    let row_counter = comparison.find(|run| Config::of(run).is_some_and(|config| config.mode == Mode::RowCounter));
    let stop = row_counter
        .filter(|summary| summary.missing > 0)
        .and_then(|summary| Some(summary.decisions.distinct.as_ref()?.totals));
    let all_block = match view.run.outline.decisions.distinct.as_ref().map(|outline| outline.config.gate) {
        Some(Gate::OrderBy) => "With ORDER BY, every design blocks.",
        Some(Gate::LimitWithinThreshold) => "With LIMIT within the threshold, a design blocks unless it lowers that.",
        _ => "",
    };
    html! {
        <>
            {chart::view(view, stop)}
            {card("wide", COMPARE_DESIGNS.title, vec![note(all_block), comparison.briefly()])}
        </>
    }
}
