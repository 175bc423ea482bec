//! The scenario's SQL: shown as text, or in an editor that stays in step with the controls.

use cutoff_core::query::{Name, Source, Text};
use cutoff_core::scenario::settings;
use cutoff_lab::PageName;
use yew::prelude::*;

use super::{Editor, placed, use_parser};
use crate::host::{Word, Words};
use crate::state::{Action, State, Status};
use crate::view::Cx;
use crate::widgets::button;

#[component]
pub fn Sql(cx: &Cx) -> Html {
    let is_asked = use_state(|| false);
    let is_query_page = cx.state.topic().name == PageName::Query && cx.state.embed.is_none();
    let is_edited = *is_asked || is_query_page || cx.lab().typed.is_some();
    if is_edited {
        return html! { <SqlEditor cx={cx.clone()} focus={*is_asked} /> };
    }
    let Some(query) = cx.lab().query_text() else { return Html::default() };
    let edit = button("link", "Edit SQL", Callback::from(move |_| is_asked.set(true)));
    html! { <div class="sql shown"><pre>{query}</pre>{edit}</div> }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub cx: Cx,
    pub focus: bool,
}

#[component]
pub fn SqlEditor(Props { cx, focus }: &Props) -> Html {
    let (lab, text) = (cx.lab(), cx.lab().editor_text());
    let is_waiting = lab.typed.as_ref().is_some_and(|typed| typed.is_unread());
    let parsed_text = text.clone();
    use_parser(cx, is_waiting.then(|| Text::Statements(text.to_string())), move |statements| {
        Action::HeardSql(parsed_text, Box::new(statements))
    });
    let own = lab.typed.as_ref().and_then(|typed| typed.refusal());
    let engine = lab.refusal().filter(|error| matches!(error.field.as_str(), "sql" | "query"));
    let source = lab.source();
    let error = own.cloned().or(engine.map(|error| source.locate(error.clone()))).filter(|_| !is_waiting);
    let is_current = !is_waiting && own.is_none() && lab.status == Status::Ready;
    let highlights = if is_current { highlights(cx, &source) } else { Vec::new() };
    let tables = (lab.shown().map(|run| run.scenario.clone()), cx.state.own.clone());
    let words = use_memo(tables, |_| words(&cx.state));
    let typed = cx.with(|text: String| Action::Type(text.into()));
    html! {
        <div class="control" aria-busy={is_waiting.to_string()}>
            <Editor cx={cx.clone()} label="SQL" {text} focus={*focus} {typed} {error} {highlights} {words} />
            {own.map(placed).unwrap_or_default()}
        </div>
    }
}

/// The start and the end of each part of the text that the page's stage is about, as JavaScript counts places.
fn highlights(cx: &Cx, source: &Source) -> Vec<u32> {
    let Some(run) = cx.lab().shown() else { return Vec::new() };
    let parts = ((cx.face)(&cx.state, &run.scenario).parts)(cx.lab(), run);
    let ends = parts.into_iter().filter_map(|part| source.span(part)).flat_map(|span| [span.start, span.end]);
    ends.map(|byte| source.text[..byte as usize].encode_utf16().count() as u32).collect()
}

/// The tables, columns, options and functions to complete.
fn words(state: &State) -> Words {
    let mut words = Vec::<Word>::new();
    let mut add = |label: &str, apply: String, detail: &str| {
        if !words.iter().any(|word| word.label == label) {
            words.push(Word { label: label.into(), apply, detail: detail.into() });
        }
    };
    let planned = state.lab().shown().into_iter().flat_map(|run| &run.outline.tables);
    let planned =
        planned.map(|table| (table.name.clone(), table.columns.iter().map(|(name, _)| name.clone()).collect()));
    let own = state.own.iter().map(|table| (table.name.clone(), table.columns.clone()));
    for (table, columns) in planned.chain(own).chain(state.at_hand().map(|(name, _)| (name, Vec::new()))) {
        add(&table, Name::of(&table).to_string(), "table");
        columns.iter().for_each(|column| add(column, Name::of(column).to_string(), &table));
    }
    for option in settings::all().filter(|setting| setting.is_option()) {
        add(option.name, crate::state::option_name(option.name), "option");
    }
    for name in cutoff_core::functions().iter().flat_map(cutoff_core::Function::names) {
        add(name, name.into(), "function");
    }
    Words(words)
}
