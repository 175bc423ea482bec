//! What the Query page has besides the others' frame: the editor beside the result, and the tables and examples at the side.

use std::rc::Rc;

use cutoff_core::Scenario;
use cutoff_core::query::{ColumnRef, Name, Query, TableRef};
use cutoff_core::run::{TableOutline, Viewing};
use cutoff_core::scenario::{TableSource, VERSION};
use cutoff_core::sort::SharedSort;
use cutoff_core::table::Type;
use cutoff_lab::job::{Reply, Task};
use yew::prelude::*;

use crate::controls::{self, Sql};
use crate::format::counted;
use crate::state::Action;
use crate::view::batch::use_settled;
use crate::view::{Cx, View};
use crate::widgets::{button, note, refusal, toggle};

pub fn bench(cx: &Cx, view: Option<&View>) -> Html {
    html! {
        <div class="bench">
            <section class="card writing" aria-label="Your query"><Sql ..cx.clone() /></section>
            {view.filter(|_| !cx.state.is_predicting()).map(controls::result_rows)}
        </div>
    }
}

pub fn shelf(cx: &Cx) -> Html {
    let lab = cx.lab();
    let mut tables = Vec::from_iter(lab.scenario.tables.clone());
    for (name, source) in cx.state.at_hand() {
        if !tables.iter().any(|(known, _)| known.eq_ignore_ascii_case(&name)) {
            tables.push((name, source));
        }
    }
    tables.order_by(|(one, _), (other, _)| one.cmp(other));
    let entry = |(name, source): (String, TableSource)| {
        if source.sketches.is_some() || cx.state.own.iter().any(|own| own.holds_sketches && own.source == source) {
            let told = note("It has a sketch of each segment's values. The Distinct page can measure those.");
            return html! { <details key={name.clone()}><summary><strong>{&name}</strong>{" sketches, not rows"}</summary>{told}</details> };
        }
        html! { <TableEntry key={name.clone()} cx={cx.clone()} name={name.clone()} {source} /> }
    };
    let samples = cx.state.topic().samples;
    let open = lab.sample.filter(|&sample| cx.state.sample(sample) == *lab.scenario);
    let example =
        |place: usize| toggle("example", samples[place].title, open == Some(place), cx.on(Action::Sample(place)));
    html! {
        <section class="card shelf" aria-label="Tables and examples">
            <div class="heading"><h2>{"Tables"}</h2>{button("link", "Add your files", cx.ask("files".into()))}</div>
            <div>{tables.into_iter().map(entry).collect::<Html>()}</div>
            <div class="heading"><h2>{"Examples"}</h2>{button("link", "take the lesson", cx.ask("open lessons/query".into()))}</div>
            <div role="group" aria-label="Examples">{(0..samples.len()).map(example).collect::<Html>()}</div>
            {open.map(|sample| note(samples[sample].note))}
            {super::surroundings::further_reading(cx)}
        </section>
    }
}

#[derive(PartialEq, Properties)]
struct Props {
    cx: Cx,
    name: String,
    source: TableSource,
}

/// A scenario that reads none of a table's rows, and so tells only what the table is.
fn describing(name: &str, source: &TableSource) -> Rc<Scenario> {
    let mut scenario = Scenario::default();
    scenario.version = VERSION;
    scenario.tables.insert(name.into(), source.clone());
    scenario.query =
        Some(Query { limit: Some(0), ..Query::select(ColumnRef::STAR.into(), TableRef::of(Name::new(name, true))) });
    Rc::new(scenario)
}

/// A table that the query does not read is fetched when its columns are first asked for.
#[component]
fn TableEntry(Props { cx, name, source }: &Props) -> Html {
    let is_asked = use_state_eq(|| false);
    let run = cx.lab().shown().filter(|run| run.scenario.tables.get(name) == Some(source));
    let planned = run.and_then(|run| run.outline.tables.iter().find(|table| table.name == *name));
    // The run will tell of a table that it reads, and fetches only some columns where describing it would fetch all.
    let is_named = cx.lab().scenario.query.as_ref().is_some_and(|query| query.names_table(name));
    let awaits_run = is_named && run.is_none() && cx.lab().refusal().is_none();
    let job = (*is_asked && planned.is_none() && !awaits_run)
        .then(|| (describing(name, source), Task::Watch { rows: 0, viewing: Viewing::PLAIN }));
    let (answers, is_current) = use_settled(cx, Vec::from_iter(job));
    let table = planned.or(match answers.reply(0) {
        Some(Reply::Watched(watched)) if is_current => watched.outline.tables.first(),
        _ => None,
    });
    let columns = |table: &TableOutline| {
        let column = |(name, ty): &(String, Type)| html! { <li title={ty.to_string()}>{name}{" "}</li> };
        html! { <ul>{table.columns.iter().map(column).collect::<Html>()}</ul> }
    };
    let first_table = cx.lab().scenario.query.as_ref().and_then(Query::first_table);
    html! {
        <details open={first_table.is_some_and(|first| first.matches(name))} ontoggle={Callback::from(move |_| is_asked.set(true))}>
            <summary><strong>{name}</strong>{" "}{table.map(|table| counted(table.rows, "row"))}</summary>
            {table.map(columns)}
            {refusal(answers.error().filter(|_| cx.lab().refusal().is_none()))}
        </details>
    }
}
