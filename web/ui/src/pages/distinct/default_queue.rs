//! What the same run reads with Pinot's default queue, beside the figure that a shorter one gives.

use cutoff_core::scenario::settings::QUEUE_SLOTS;
use cutoff_lab::job::Task;
use yew::prelude::*;

use crate::format::{counted, from_to};
use crate::view::View;
use crate::view::batch::{use_settled, varied};
use crate::widgets::note;

#[component]
pub fn DefaultQueue(view: &View) -> Html {
    let scenario = &view.run.scenario;
    let slots = QUEUE_SLOTS.value(scenario) as u64;
    let default = QUEUE_SLOTS.default.unwrap_or_default() as u64;
    let is_shown = slots < default && !view.cx.state.is_predicting();
    let with_default = (varied(scenario, &[(&QUEUE_SLOTS, None)]), Task::Measure);
    let jobs = Vec::from_iter((is_shown && view.run.finished.is_some()).then_some(with_default));
    let (answers, is_current) = use_settled(&view.cx, jobs);
    if !is_shown {
        return Html::default();
    }
    let totals = answers.summary(0).filter(|_| is_current).and_then(|summary| summary.decisions.distinct.as_ref());
    let docs = totals.map_or("… docs".into(), |distinct| match distinct.range {
        Some(range) if distinct.totals.docs_scanned == 0 => {
            format!("the dictionaries of {} segments", from_to(range.map(|end| end.totals.segments_scanned.into())))
        }
        Some(range) => format!("{} docs", from_to(range.map(|end| end.totals.docs_scanned))),
        None => counted(distinct.totals.docs_scanned, "doc"),
    });
    let whose = if slots == 1 { "Like the samples, this run" } else { "This run" };
    let slots = counted(slots, "queue slot");
    note(&format!("{whose} has {slots}. With Pinot's default of {default}, it would scan {docs} by the end."))
}
