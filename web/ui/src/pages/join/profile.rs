//! The Join guard page with a profile on it: what the guard would have made of a real system's final counts.

use cutoff_core::decisions::join::Settings;
use cutoff_core::decisions::join::{Cause, Counts};
use cutoff_core::profile::System;
use cutoff_core::scenario::settings;
use cutoff_lab::PageName;
use yew::prelude::*;

use super::{RULING, TOOLS, of, sentence};
use crate::controls::{control, slider};
use crate::format::{self, counted, grouped, share, significant};
use crate::pages::query;
use crate::state::{Action, Run};
use crate::view::{Counter, Cx, Page, Reading, Sentence, View};
use crate::widgets::{Row, badge, card, note, table, toggle};

pub static PAGE: Page = Page {
    name: PageName::Join,
    question: super::QUESTION,
    origin: super::ORIGIN,
    reading: Reading { manual: "production", ..super::READING },
    pieces: None,
    controls,
    sentence: |run, _| tell(run).unwrap_or_default(),
    stage,
    in_plan: None,
    parts: |_, _| Vec::new(),
    ruling: |_, _| Some(&RULING),
    panels: |_| Html::default(),
    tools: TOOLS,
    settings: &[settings::JOIN],
    sweep: |_| (&settings::RATIO, None),
    counters: &[
        Counter::count("cancellations", |run| Some(of(run)?.cancellation.is_some().into())),
        Counter::count("rows joined, all joins", |run| Some(of(run)?.counts.sum())),
        Counter::count("original rows", |run| Some(of(run)?.counts.original)),
    ],
    curves: super::CURVES,
    export_note: "The ratio and the floor are a proposal, IMPALA-10430, and no system has them. Of the page's other settings, only \
        Impala has one: JOIN_ROWS_PRODUCED_LIMIT.",
};

fn counts(run: &Run) -> Option<&Counts> {
    Some(&of(run.summary()?)?.counts)
}

/// The join that multiplied the rows, if one did.
pub fn multiplying(run: &Run) -> Option<usize> {
    run.summary()?.profile.as_ref()?.multiplied.map(|(join, _)| join)
}

/// A join's rows out for each row of its first input.
pub fn fan_out(run: &Run, join: usize) -> Option<String> {
    let counted = counts(run)?.joins[join];
    (counted.probed > 0).then(|| significant(share(counted.out, counted.probed), 3))
}

fn tell(run: &Run) -> Option<Sentence> {
    let (outline, summary) = (run.outline.decisions.join.as_ref()?, of(run.summary()?)?);
    let (counts, system) = (&summary.counts, run.scenario.profile.as_ref()?.system?.name());
    let cause = summary.cancellation.as_ref().map(|cancellation| &cancellation.cause);
    let judge = match cause {
        Some(Cause::RowsLimit) => "The rows limit",
        _ if outline.settings.rule.is_some() => "Your rule",
        _ => "The guard",
    };
    let found = run.summary()?.profile.as_ref()?;
    let rows = format!("{} from {} original", counted(counts.sum(), "joined row"), grouped(counts.original));
    let verdict = match cause {
        Some(_) => format!("{judge} would have cancelled this {system} query"),
        None if found.is_incomplete => format!("This {system} query did not finish, so there is no verdict"),
        None => format!("{judge} would have passed this {system} query"),
    };
    let lead = format!("{verdict}: {}{rows}.", if found.is_incomplete { "it had reached " } else { "" });
    let blame = match found.multiplied {
        Some((join, larger_input)) => sentence::multiplied(&outline.name(join), counts.joins[join].out, larger_input),
        None if found.is_incomplete => String::new(),
        None if counts.joins.is_empty() => "It has no join.".into(),
        None => "No join made many more rows than its larger input has.".into(),
    };
    let floor = grouped(outline.settings.guard.floor);
    let ratios = match summary.least_ratio {
        _ if counts.joins.is_empty() || outline.settings.rule.is_some() => String::new(),
        None if found.is_incomplete => String::new(),
        None => format!("It is within the floor of {floor}, so no ratio cancels it."),
        Some(least) if least > settings::MOST_RATIO => "Every ratio cancels it.".into(),
        Some(least) => format!("Any ratio below {} cancels it.", format::ratio(least)),
    };
    let has_verdict = cause.is_some() || !found.is_incomplete;
    let rule = if has_verdict { sentence::tell(run, run.last()).rule } else { String::new() };
    Some(
        Sentence::new(lead, format!("{blame} {ratios}"), rule)
            .or_discreetly(verdict.replace(&format!("{system} "), "") + "."),
    )
}

fn stage(view: &View) -> Html {
    let run = &view.run;
    let Some((outline, counts)) = run.outline.decisions.join.as_ref().zip(counts(run)) else { return Html::default() };
    let marked = multiplying(run);
    let selected = view.cx.lab().selected_node().or(marked.map(|join| outline.joins[join].node)).unwrap_or_default();
    let row = |join: usize| {
        let (node, counted) = (outline.joins[join].node, counts.joins[join]);
        let name = toggle("link", &outline.name(join), node == selected, view.cx.on(Action::Node(node)));
        let numbers = [counted.probed, counted.built, counted.out].map(grouped);
        let cells = numbers.into_iter().chain([fan_out(run, join).unwrap_or("–".into())]).map(Html::from);
        Row { cells: [name].into_iter().chain(cells).collect(), selected: marked == Some(join) }
    };
    let headings = ["Join", "Rows in, or outer rows", "Build side, or inner rows", "Rows out", "Out for each row in"];
    let joins = table("tight", "Joins", &headings, (0..counts.joins.len()).map(row).collect());
    let kept =
        note("Only the operators, tables and counts were kept. They go into a link only if you tick the box in Share.");
    html! { <>{card("stage", "The profile's joins", vec![joins, kept])}{query::plan(view, selected)}</> }
}

fn controls(cx: &Cx) -> Html {
    let scenario = &cx.lab().scenario;
    let (tone, title, reason) = sentence::mode(&Settings::read(scenario));
    let is_impala = scenario.profile.as_ref().is_some_and(|profile| profile.system == Some(System::Impala));
    html! {
        <>
            {slider(cx, &settings::RATIO)}
            {slider(cx, &settings::FLOOR)}
            {control(cx, &settings::COUNTING)}
            {badge(tone, title, reason)}
            if is_impala || settings::JOIN_ROWS_LIMIT.value(scenario) > 0 { {slider(cx, &settings::JOIN_ROWS_LIMIT)} }
        </>
    }
}
