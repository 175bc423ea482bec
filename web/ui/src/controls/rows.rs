//! The rows of a finished run, a page at a time.

use cutoff_core::run::Outline;
use cutoff_lab::job::{CSV_ROWS, Reply, Task};
use yew::prelude::*;

use crate::format::{counted, grouped};
use crate::state::FIRST_ROWS;
use crate::view::View;
use crate::view::batch::{use_batch, use_settled};
use crate::widgets::{button, group, note, refusal, text_rows};

pub fn result_rows(view: &View) -> Html {
    // A profile and a described table have counts, and no rows.
    let has_rows = view.run.scenario.profile.is_none() && !view.run.outline.is_modelled;
    if has_rows {
        html! { <ResultRows ..view.clone() /> }
    } else {
        Html::default()
    }
}

/// The names of the result's columns. One whose values come from a sketch says so.
pub fn result_headings(outline: &Outline) -> Vec<String> {
    let mut headings = outline.columns.clone();
    outline.sketched.iter().for_each(|&place| headings[place] += " (estimate)");
    headings
}

#[component]
fn ResultRows(view: &View) -> Html {
    let run = &view.run;
    let count = run.summary().map_or(0, |summary| summary.row_count);
    // A page is one of the result that it was asked of. Another result opens on its first.
    let asked = use_state_eq(|| (run.scenario.clone(), 0));
    let last_page = count.saturating_sub(1) / FIRST_ROWS * FIRST_ROWS;
    let start = if asked.0 == run.scenario { last_page.min(asked.1) } else { 0 };
    let forget = asked.setter();
    use_effect_with(run.scenario.clone(), move |scenario| forget.set((scenario.clone(), 0)));
    // The engine is deterministic, so running the scenario again gives any later page of the same result.
    let jobs = Vec::from_iter((start > 0).then(|| (run.scenario.clone(), Task::List(start..start + FIRST_ROWS))));
    let (answers, current) = use_settled(&view.cx, jobs);
    let Some((_, first)) = &run.finished else { return Html::default() };
    let rows = match answers.reply(0) {
        Some(Reply::Listed(rows)) if start > 0 => rows,
        _ => first,
    };

    let go = |label, start: u64| {
        let (asked, scenario) = (asked.clone(), run.scenario.clone());
        button("", label, Callback::from(move |_| asked.set((scenario.clone(), start.min(last_page)))))
    };
    let range =
        format!("Rows {} to {} of {}", grouped(start + 1), grouped((start + FIRST_ROWS).min(count)), grouped(count));
    let heading = if view.cx.lab().is_outdated() { "Last good result" } else { "Result" };
    let pager = vec![
        go("First", 0),
        go("Previous", start.saturating_sub(FIRST_ROWS)),
        go("Next", start + FIRST_ROWS),
        go("Last", last_page),
        note(&range),
    ];
    html! {
        <details class="card wide result" open={view.cx.state.is_workbench()}>
            <summary>{format!("{heading}: {}", counted(count, "row"))}</summary>
            <div class={classes!("stack", (!current).then_some("stale"))}>
                {refusal(answers.error())}
                {text_rows("Result rows", &result_headings(&run.outline), rows)}
                if last_page > 0 { {group("buttons", pager)} }
                if count > 0 { <div class="download"><Download ..view.clone() /></div> }
            </div>
        </details>
    }
}

#[component]
fn Download(view: &View) -> Html {
    let batch = use_batch(&view.cx);
    let (answers, host, finished) = (batch.answers(), view.cx.host.clone(), batch.clone());
    use_effect_with(answers.reply(0).is_some(), move |_| {
        if let Some(Reply::Text(csv)) = answers.reply(0) {
            host.download("cutoff-result.csv", csv);
            finished.start(Vec::new());
        }
    });
    let is_cut = view.run.summary().is_some_and(|summary| summary.row_count > CSV_ROWS);
    let label =
        if is_cut { format!("Download the first {} as CSV", grouped(CSV_ROWS)) } else { "Download as CSV".into() };
    let (started, scenario) = (batch.clone(), view.run.scenario.clone());
    batch.controls(&label, Callback::from(move |_| started.start(vec![(scenario.clone(), Task::Csv)])))
}
