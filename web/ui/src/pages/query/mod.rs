//! The Query page: one query through all four mechanisms, on one timeline.

mod plan;
mod sentence;

use cutoff_core::run::Kind;
use cutoff_core::scenario::{PageName, Setting, settings};
use yew::prelude::*;

use super::{distinct, join, over, stats};
use crate::controls::control;
use crate::state::{Action, Lab, Run};
use crate::view::{Counter, Curve, Cx, Page, View, has_control};
use crate::widgets::{card, text_rows};

pub static PAGE: Page = Page {
    name: PageName::Query,
    question: "How do four decisions share one query?",
    origin: "Type your own SQL.",
    controls,
    sentence: sentence::tell,
    stage,
    panels: |_| Html::default(),
    tools: &[],
    settings: &[
        &[&settings::LIMIT],
        settings::DISTINCT,
        settings::JOIN,
        settings::OVER,
        &[&settings::JOIN_REORDER, &settings::SERVERS],
    ],
    sweep: |_| (&settings::LIMIT, None),
    counters: &[
        Counter::count("result rows", |run| Some(run.row_count)),
        Counter::count("docs scanned for DISTINCT", |run| Some(run.distinct.as_ref()?.totals.docs_scanned)),
        Counter::count("flushes", |run| Some(run.distinct.as_ref()?.totals.flushes.into())),
        Counter::count("original rows", |run| Some(run.join.as_ref()?.counts.original)),
        Counter::count("rows joined, all joins", |run| Some(run.join.as_ref()?.counts.sum())),
        Counter::count("timers fired", |run| Some(run.over.as_ref()?.counters.timers_fired)),
        Counter::count("late rows dropped", |run| Some(run.over.as_ref()?.stream.late)),
    ],
    curves: &[
        Curve { label: "distinct rows", read: |kind| Some(distinct::totals(kind)?.distinct) },
        Curve { label: "rows joined, all joins", read: |kind| Some(join::step(kind)?.counts.sum()) },
        Curve { label: "timers fired", read: |kind| Some(over::counters(kind)?.timers_fired) },
    ],
    export_note: "No one system has all four mechanisms, so each block is for its own system.",
};

/// The mechanism that an event belongs to.
fn mechanism(kind: &Kind) -> Option<PageName> {
    match kind {
        Kind::Distinct(_) => Some(PageName::Distinct),
        Kind::Join(_) => Some(PageName::Join),
        Kind::Over(_) => Some(PageName::Windows),
        Kind::Stats(_) => Some(PageName::Statistics),
        Kind::Start | Kind::End => None,
    }
}

/// The page that explains a mechanism.
fn page_of(mechanism: PageName) -> &'static Page {
    let pages = [&distinct::PAGE, &join::PAGE, &over::PAGE, &stats::PAGE];
    pages.into_iter().find(|page| page.name == mechanism).unwrap_or(&PAGE)
}

/// Whether the run has a stage for a mechanism.
fn has(run: &Run, name: PageName) -> bool {
    match name {
        PageName::Distinct => run.outline.distinct.is_some(),
        PageName::Join => run.outline.join.is_some(),
        PageName::Windows => run.outline.over.is_some(),
        PageName::Statistics => run.outline.order.is_some() || !run.scenario.catalog.is_empty(),
        PageName::Query => true,
    }
}

/// Whose stage is shown: the user's choice if the run has it, or else the mechanism that has the last word.
/// [`PageName::Query`] stands for the result.
fn selected(lab: &Lab, run: &Run) -> PageName {
    let cancelled = sentence::is_cancelled(run).then_some(PageName::Join);
    let usual = [PageName::Distinct, PageName::Windows, PageName::Join];
    lab.operator.into_iter().chain(cancelled).chain(usual).find(|&name| has(run, name)).unwrap_or(PageName::Query)
}

fn stage(view: &View) -> Html {
    let selected = selected(view.cx.lab(), &view.run);
    let beneath = match (selected, &view.run.finished) {
        (PageName::Query, Some((_, rows))) => card(
            "stage",
            "The first rows of the result",
            vec![text_rows("First rows", &view.run.outline.columns, &rows[..rows.len().min(10)])],
        ),
        (PageName::Query, None) => Html::default(),
        (name, _) => (page_of(name).stage)(view),
    };
    let select = view.cx.with(Action::Operator);
    html! { <>{plan::view(&view.run, view.cursor(), selected, &select)}{beneath}</> }
}

/// The main settings of the selected mechanism. Every other one can be SET in the SQL.
fn controls(cx: &Cx) -> Html {
    use settings::*;
    let lab = cx.lab();
    let own: &[&'static Setting] = match lab.shown().map_or(PageName::Query, |run| selected(lab, run)) {
        PageName::Distinct => &[&LIMIT, &FLUSH_THRESHOLD, &EXIT_RULE],
        PageName::Join => &[&RATIO, &FLOOR, &COUNTING],
        PageName::Windows => &[&DELAY, &EVERY_ROWS, &EVERY_MS, &OVER_VERSION],
        PageName::Statistics => &[&JOIN_REORDER],
        PageName::Query => &[&LIMIT],
    };
    let lacks_delay = own.contains(&&DELAY) && DELAY.get(&lab.scenario).is_none();
    let delay = lacks_delay.then(|| over::offer_delay(cx));
    own.iter()
        .filter(|setting| has_control(setting, &lab.scenario))
        .map(|setting| control(cx, setting))
        .chain(delay)
        .collect()
}
