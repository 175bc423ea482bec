//! The scenario's SQL: shown as text, or in an editor that stays in step with the controls.

use cutoff_core::query::Name;
use cutoff_core::scenario::{PageName, settings};
use cutoff_core::{Error, json};
use gloo::timers::callback::Timeout;
use wasm_bindgen::prelude::*;
use yew::prelude::*;

use crate::host::{self, Editor, Word, Words};
use crate::state::{Action, State, Status, range_of};
use crate::view::Cx;
use crate::widgets::{button, problem};

/// How long typing must pause before the text runs.
const PAUSE_MS: u32 = 250;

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

/// Has the typed text parsed once typing pauses.
#[hook]
fn use_parser(cx: &Cx) {
    let unread = cx.lab().typed.as_ref().filter(|typed| typed.is_unread()).map(|typed| typed.text.clone());
    let (host, dispatcher) = (cx.host.clone(), cx.dispatcher.clone());
    use_effect_with(unread, move |unread| {
        let pause = unread.clone().map(|text| {
            let sent = text.clone();
            let hear = move |answer: JsValue| {
                let parsed = answer.as_string().ok_or_else(|| host::refusal(answer));
                let statements = parsed.and_then(|parsed| json::parse(&parsed, "sql"));
                dispatcher.dispatch(Action::HeardSql(text, Box::new(statements)));
            };
            Timeout::new(PAUSE_MS, move || host.parse_sql(&sent, Closure::once_into_js(hear)))
        });
        move || drop(pause)
    });
}

#[component]
pub fn SqlEditor(Props { cx, focus }: &Props) -> Html {
    let (node, editor) = (use_node_ref(), use_mut_ref(|| None::<Editor>));
    use_parser(cx);
    {
        let (cx, node, editor, focus) = (cx.clone(), node.clone(), editor.clone(), *focus);
        use_effect_with((), move |()| {
            let host = cx.host.clone();
            let typed = Closure::new(move |text: String| cx.send(Action::Type(text.into())));
            editor.replace(node.cast().map(|parent| host.editor(&parent, focus, &typed)));
            move || {
                editor.take().inspect(Editor::destroy);
                drop(typed);
            }
        });
    }
    let (lab, text) = (cx.lab(), cx.lab().editor_text());
    let is_waiting = lab.typed.as_ref().is_some_and(|typed| typed.is_unread());
    let own = lab.typed.as_ref().and_then(|typed| typed.refusal());
    let engine = lab.refusal().filter(|error| matches!(error.field.as_str(), "sql" | "query"));
    let mark =
        own.or(engine).filter(|_| !is_waiting).and_then(|error| Some((error.message.clone(), place(error, &text)?)));
    let is_current = !is_waiting && own.is_none() && lab.status == Status::Ready;
    let highlights = if is_current { highlights(cx, &text) } else { Vec::new() };
    let shown = editor.clone();
    use_effect_with((text, mark, highlights), move |(text, mark, highlights)| {
        let (message, (line, column)) = mark.clone().unwrap_or_default();
        if let Some(editor) = &*shown.borrow() {
            editor.write(text);
            editor.mark(&message, line, column);
            editor.highlight(highlights.clone());
        }
    });
    let (state, tables) = (cx.state.clone(), (lab.shown().map(|run| run.scenario.clone()), cx.state.own.clone()));
    use_effect_with(tables, move |_| {
        editor.borrow().iter().for_each(|editor| editor.offer(host::typed(&words(&state))))
    });
    let own = own.map(|error| match error.position {
        Some(at) => problem(&format!("Line {}, column {}: {error}", at.line, at.column)),
        None => problem(&error.message),
    });
    // It keeps its place when empty, as `refusal` does.
    let own = own.unwrap_or_default();
    html! { <div class="control" aria-busy={is_waiting.to_string()}><div class="editor" ref={node}></div>{own}</div> }
}

/// The line and column of an error. The planner sees no text, so its errors are found by their subject.
fn place(error: &Error, text: &str) -> Option<(u32, u32)> {
    error.clone().located_in(text).position.map(|at| (at.line as u32, at.column as u32))
}

/// The start and the end of each part of the text that the page's stage is about, as JavaScript counts places.
fn highlights(cx: &Cx, text: &str) -> Vec<u32> {
    let Some(run) = cx.lab().shown() else { return Vec::new() };
    let parts = ((cx.face)(&cx.state, &run.scenario).parts)(cx.lab(), run);
    let ranges = parts.into_iter().filter_map(|part| range_of(text, part));
    ranges.flat_map(|range| [range.start, range.end]).map(|byte| text[..byte].encode_utf16().count() as u32).collect()
}

/// The tables, columns and options to complete.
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
    Words(words)
}
