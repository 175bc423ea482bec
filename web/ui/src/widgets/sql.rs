//! The scenario's SQL: shown as text, or in an editor that stays in step with the controls.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use cutoff_core::Error;
use cutoff_core::scenario::{Name, PageName, json, settings};
use gloo::timers::callback::Timeout;
use serde::Serialize;
use wasm_bindgen::prelude::*;
use yew::prelude::*;

use super::{button, problem};
use crate::app::Cx;
use crate::code;
use crate::host::{self, Editor};
use crate::state::{State, sql_of};

/// How long typing must pause before the text runs.
const PAUSE_MS: u32 = 250;

#[component]
pub fn Sql(cx: &Cx) -> Html {
    let is_asked = use_state(|| false);
    let is_edited = *is_asked || (cx.state.page().name == PageName::Query && cx.state.embed.is_none());
    if let Some(rest) = code::rest().filter(|_| is_edited) {
        return (rest.editor)(cx, *is_asked);
    }
    let Some(query) = &cx.lab().scenario.query else { return Html::default() };
    let edit = match *is_asked {
        true => code::awaited(cx, "halted"),
        false => button("link", "Edit SQL", Callback::from(move |_| is_asked.set(true))),
    };
    html! { <div class="sql shown"><pre>{query.to_string()}</pre>{edit}</div> }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub cx: Cx,
    pub focus: bool,
}

/// What has become of the user's typing.
#[derive(Default)]
struct Typing {
    editor: RefCell<Option<Editor>>,
    text: RefCell<String>,
    /// The printed form of what the text last stood for. While the scenario prints the same, the text is left alone.
    meant: RefCell<Option<String>>,
    refusal: RefCell<Option<Error>>,
    /// Counts the changes of the text, so that an answer about an earlier one is ignored.
    changes: Cell<u32>,
    /// The pause before the text is parsed, and then the parsing.
    waiting: RefCell<Option<Timeout>>,
}

impl Typing {
    fn replace(&self, text: String) -> u32 {
        self.text.replace(text);
        self.waiting.take();
        self.changes.update(|changes| changes + 1);
        self.changes.get()
    }

    fn typed(self: &Rc<Self>, text: String, cx: &Cx, redraw: &UseForceUpdateHandle) {
        let change = self.replace(text.clone());
        let (typing, dispatcher, host) = (self.clone(), cx.dispatcher.clone(), cx.host.clone());
        let hear = move |answer: JsValue| {
            if typing.changes.get() == change {
                let parsed = answer.as_string().ok_or_else(|| host::refusal(answer));
                let statements = parsed.and_then(|text| json::parse(&text, "sql"));
                typing.refusal.replace(dispatcher.change(|state| state.type_sql(statements?)).err());
                typing.meant.replace(Some(sql_of(&dispatcher.state().lab().scenario)));
                typing.waiting.take();
            }
        };
        let parse = move || host.parse_sql(&text, Closure::once_into_js(hear));
        self.waiting.replace(Some(Timeout::new(PAUSE_MS, parse)));
        redraw.force_update();
    }

    fn with_editor(&self, act: impl FnOnce(&Editor)) {
        self.editor.borrow().as_ref().map(act);
    }
}

#[component]
pub fn SqlEditor(Props { cx, focus }: &Props) -> Html {
    let (node, redraw) = (use_node_ref(), use_force_update());
    let typing = use_memo((), |()| Typing::default());
    {
        let (cx, node, typing, focus) = (cx.clone(), node.clone(), typing.clone(), *focus);
        use_effect_with((), move |()| {
            let (host, listener) = (cx.host.clone(), typing.clone());
            let typed = Closure::new(move |text| listener.typed(text, &cx, &redraw));
            typing.editor.replace(node.cast().map(|parent| host.editor(&parent, focus, &typed)));
            move || {
                typing.replace(String::new());
                typing.with_editor(Editor::destroy);
                drop(typed);
            }
        });
    }
    let sql = sql_of(&cx.lab().scenario);
    if typing.meant.replace(Some(sql.clone())).as_ref() != Some(&sql) {
        typing.replace(sql);
        typing.refusal.take();
    }
    let (text, is_waiting) = (typing.text.borrow().clone(), typing.waiting.borrow().is_some());
    let own = typing.refusal.borrow().clone();
    let engine = cx.lab().refusal().filter(|error| matches!(error.field.as_str(), "sql" | "query"));
    let mark = own
        .as_ref()
        .or(engine)
        .filter(|_| !is_waiting)
        .and_then(|error| Some((error.message.clone(), place(error, &text)?)));
    let editor = typing.clone();
    use_effect_with((text, mark), move |(_, mark)| {
        let (message, (line, column)) = mark.clone().unwrap_or_default();
        editor.with_editor(|view| {
            if !is_waiting {
                view.write(&editor.text.borrow());
                view.mark(&message, line, column);
            }
        });
    });
    let (state, tables) = (cx.state.clone(), (cx.lab().shown().map(|run| run.scenario.clone()), cx.state.own.clone()));
    use_effect_with(tables, move |_| typing.with_editor(|editor| editor.offer(&words(&state))));
    let own = own.map(|error| match error.position {
        Some(at) => problem(&format!("Line {}, column {}: {error}", at.line, at.column)),
        None => problem(&error.message),
    });
    // It keeps its place when empty, as `refusal` does.
    let own = own.unwrap_or_default();
    html! { <div class="control" aria-busy={is_waiting.to_string()}><div class="editor" ref={node}></div>{own}</div> }
}

/// The line and column of an error. The planner sees no text, so its errors are found by the name at fault.
fn place(error: &Error, text: &str) -> Option<(u32, u32)> {
    if let Some(at) = error.position {
        return Some((at.line as u32, at.column as u32));
    }
    let (lower, subject) = (text.to_ascii_lowercase(), error.subject.to_ascii_lowercase());
    let is_part = |sign: char| sign.is_alphanumeric() || sign == '_' || sign == '.';
    let mut found = lower.match_indices(&subject).filter(|_| !subject.is_empty()).map(|(at, _)| at);
    let at = found.find(|&at| {
        !lower[..at].ends_with(is_part) && !lower[at + subject.len()..].starts_with(|sign| sign != '.' && is_part(sign))
    })?;
    let (line, before) = text[..at].split('\n').enumerate().last()?;
    Some((line as u32 + 1, before.chars().count() as u32 + 1))
}

#[derive(Serialize)]
struct Word {
    label: String,
    apply: String,
    detail: String,
}

/// The tables, columns and options to complete, as JSON.
fn words(state: &State) -> String {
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
    json::print(&words)
}
