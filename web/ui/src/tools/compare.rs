//! A pinned run beside the current one, on the axis that they share: docs of the input taken.

use cutoff_core::decisions::questions;
use cutoff_core::formula::Rule;
use cutoff_core::run::{Event, TableOutline};
use cutoff_core::scenario::settings;
use cutoff_core::text::{counted, joined};
use cutoff_core::{Status, json};
use yew::prelude::*;

use crate::format;
use crate::state::{Action, Run, TIMELINE};
use crate::view::{Counter, Curve, View};
use crate::widgets::{Axis, Chart, Dash, Mark, Row, Series, Tone, badge, button, group, note, select, table};

#[component]
pub fn Compare(view: &View) -> Html {
    let (cx, page) = (&view.cx, view.page);
    let curve = cx.kept(TIMELINE).filter(|&curve| curve < page.curves.len()).unwrap_or(0);
    let Some(a) = &cx.lab().pinned else {
        let text = "Pin this run as A, then change anything. The new run is B.";
        return html! { <>{note(text)}{group("buttons", vec![button("primary", "Pin this run as A", cx.on(Action::Pin))])}</> };
    };
    let b = &view.run;
    let names = page.curves.iter().map(|curve| curve.label.to_owned()).collect();
    let actions = [("Pin B as A", Action::Pin), ("Swap", Action::Swap), ("Unpin", Action::Unpin)];
    let position = b.events.get(view.cursor()).map_or(0, |event| event.position);
    // At B's end, A is shown at its own end. Before that, it is shown where it had taken as much input.
    let a_cursor = if view.cursor() == b.last() {
        a.last()
    } else {
        a.events.partition_point(|event| event.position <= position).saturating_sub(1)
    };
    let told = |name, tone, run: &Run, cursor| {
        let page = (cx.face)(&cx.state, &run.scenario);
        badge(tone, name, &(page.sentence)(run, cursor).lead)
    };
    let differences = match differences(a, b) {
        rows if rows.is_empty() => note("A and B have the same settings. Change one to compare."),
        rows => table("wrap", "Settings that differ", &["Setting", "A", "B"], rows),
    };
    let left = vec![
        select("Timeline of", names, curve, cx.keeper(TIMELINE)),
        timeline(a, b, &page.curves[curve], position),
        told("A, pinned", Tone::Warn, a, a_cursor),
        told("B, on the stage", Tone::Accent, b, view.cursor()),
    ];
    let right = vec![
        differences,
        table(
            "",
            "Counters",
            &["Counter", "A", "B", "B − A"],
            page.counters.iter().map(|counter| counter_row(counter, a, b)).collect(),
        ),
    ];
    html! {
        <>
            {group("halves", vec![group("stack", left), group("stack", right)])}
            {group("buttons", actions.map(|(label, action)| button("", label, cx.on(action))).into())}
        </>
    }
}

fn timeline(a: &Run, b: &Run, curve: &Curve, cursor: u64) -> Html {
    let point = |event: &Event| Some((event.position as f64, (curve.read)(&event.kind)? as f64));
    let line = |name: &str, tone, dash, run: &Run| {
        Series::total(name.into(), tone, dash, &mut run.events.iter().filter_map(point)).stepped()
    };
    let series = vec![line("A", Tone::Warn, Dash::Dashed, a), line("B", Tone::Accent, Dash::Solid, b)];
    let mut marks = vec![Mark::Upright(cursor as f64, String::new())];
    for (line, run) in series.iter().zip([a, b]) {
        let (end, name) = (line.points[line.points.len() - 1], &line.name);
        marks.extend(run.summary().map(|summary| match summary.status {
            Status::Complete => Mark::Dot(line.tone, end, format!("{name} ends")),
            Status::Aborted => Mark::Cross(end, format!("{name} is cancelled")),
            status => Mark::Cross(end, format!("{name} ends {}", json::print(&status).trim_matches('"'))),
        }));
    }
    let top = series.iter().flat_map(|line| &line.points).map(|point| point.1).fold(0.0, f64::max);
    let x = Axis::linear("docs of the input taken", a.outline.docs.max(b.outline.docs) as f64);
    Chart { series, marks, ..Chart::new(x, Axis::linear(curve.label, top * 1.12)) }.view()
}

/// A run's tables and catalog in words that tell any two apart, and quote no cell.
pub fn data_of(run: &Run) -> String {
    let table = |table: &TableOutline| {
        let source = run.scenario.tables.get(&table.name).cloned().unwrap_or_default();
        let origin = match (source.sample_name(), source.files(), &source.generate) {
            (Some(sample), ..) => format!("the sample {sample}"),
            (_, Some(paths), _) => format!("{} {}", joined(paths.list(), ", "), mark_of(&source)),
            _ if source.described.is_some() => format!("described and modelled {}", mark_of(&source)),
            (.., Some(_)) => format!("generated {}", mark_of(&(&source, run.scenario.seed))),
            _ => format!("inline {}", mark_of(&source)),
        };
        let (rows, segments) = (counted(table.rows, "row"), counted(table.segments.into(), "segment"));
        format!("{} ({rows}, {segments}, {origin})", table.name)
    };
    let catalog = run.scenario.catalog.iter().map(|(name, entry)| {
        format!("the catalog of {name} ({}, {})", counted(entry.events.len() as u64, "event"), mark_of(entry))
    });
    let profile = run
        .scenario
        .profile
        .iter()
        .filter_map(|own| Some(format!("a profile from {} {}", own.system?.name(), mark_of(own))));
    joined(run.outline.tables.iter().map(table).chain(catalog).chain(profile), "; ")
}

/// A few digits that differ when the value does.
fn mark_of(value: &impl serde::Serialize) -> String {
    format!("#{}", &json::fingerprint(value)[..6])
}

fn differences(a: &Run, b: &Run) -> Vec<Row> {
    let text = |text: String| if text.is_empty() { "none".into() } else { text };
    let by_setting = settings::all()
        .map(|setting| (setting.label, [a, b].map(|run| text(format::setting(setting, setting.get(&run.scenario))))));
    // LIMIT has its own row.
    let query = |run: &Run| {
        let query = run.scenario.query.clone();
        query.map(|query| run.sql(&cutoff_core::query::Query { limit: None, ..query })).unwrap_or_default()
    };
    let by_rule = questions().map(|question| {
        let sql = |run: &Run| run.scenario.rules.get(question.name).map_or("built in", Rule::sql).to_owned();
        (question.label, [a, b].map(sql))
    });
    let inputs = [("Data", [a, b].map(data_of)), ("Query", [a, b].map(query))];
    let rows = inputs.into_iter().chain(by_rule).chain(by_setting);
    rows.filter(|(_, [a, b])| a != b).map(|(label, [a, b])| Row::of([label.to_owned(), a, b])).collect()
}

fn counter_row(counter: &Counter, a: &Run, b: &Run) -> Row {
    let [a, b] = [a, b].map(|run| run.summary().and_then(counter.read));
    let change = a.zip(b).map(|(a, b)| match b.cmp(&a) {
        std::cmp::Ordering::Equal => "same".into(),
        order => format!("{}{}", if order.is_lt() { "−" } else { "+" }, counter.text(a.abs_diff(b))),
    });
    let cells = [a.map(|a| counter.text(a)), b.map(|b| counter.text(b)), change];
    Row::of([counter.label.to_owned()].into_iter().chain(cells.map(|cell| cell.unwrap_or("–".into()))))
}
