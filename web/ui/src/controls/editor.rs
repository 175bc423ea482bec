//! The text editor that SQL and rules are typed in, and the parser behind it.

use std::rc::Rc;

use cutoff_core::query::Text;
use cutoff_core::{Error, json};
use gloo::timers::callback::Timeout;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use yew::prelude::*;

use crate::host::{self, Words};
use crate::state::Action;
use crate::view::Cx;
use crate::widgets::problem;

/// How long typing must pause before the text runs.
const PAUSE_MS: u32 = 250;

/// Has a text parsed once typing pauses, and sends what `heard` makes of the result.
#[hook]
pub fn use_parser<Parsed, Heard>(cx: &Cx, unread: Option<Text>, heard: Heard)
where
    Parsed: DeserializeOwned + 'static,
    Heard: FnOnce(Result<Parsed, Error>) -> Action + 'static,
{
    let (host, dispatcher) = (cx.host.clone(), cx.dispatcher.clone());
    use_effect_with(unread, move |unread| {
        let pause = unread.as_ref().map(json::print).map(|text| {
            let hear = move |answer: JsValue| {
                let parsed = answer.as_string().ok_or_else(|| host::refusal(answer));
                dispatcher.dispatch(heard(parsed.and_then(|parsed| json::parse(&parsed, "sql"))));
            };
            Timeout::new(PAUSE_MS, move || host.parse_sql(&text, Closure::once_into_js(hear)))
        });
        move || drop(pause)
    });
}

/// An error in a typed text, with its place if it has one.
pub fn placed(error: &Error) -> Html {
    // Beside its editor, a rule needs no name.
    let message = error.message.split_once(" is refused. ").map_or(&*error.message, |(_, cause)| cause);
    match error.position {
        Some(at) => problem(&format!("Line {}, column {}: {message}", at.line, at.column)),
        None => problem(message),
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub cx: Cx,
    pub label: &'static str,
    pub text: Rc<str>,
    /// These two count only when the editor is made.
    pub focus: bool,
    pub typed: Callback<String>,
    /// It is underlined if it has a position.
    pub error: Option<Error>,
    /// The start and the end of each part to highlight, in UTF-16 units.
    #[prop_or_default]
    pub highlights: Vec<u32>,
    pub words: Rc<Words>,
}

#[component]
pub fn Editor(props: &Props) -> Html {
    let node = use_node_ref();
    let editor = use_mut_ref(|| None::<host::Editor>);
    {
        let (host, node, editor) = (props.cx.host.clone(), node.clone(), editor.clone());
        let (label, focus, typed) = (props.label, props.focus, props.typed.clone());
        use_effect_with((), move |()| {
            let typed = Closure::new(move |text: String| typed.emit(text));
            editor.replace(node.cast().map(|parent| host.editor(&parent, label, focus, &typed)));
            move || {
                editor.take().inspect(host::Editor::destroy);
                drop(typed);
            }
        });
    }
    let mark = props.error.as_ref().and_then(|error| Some((error.message.clone(), error.position?)));
    let shown = editor.clone();
    use_effect_with((props.text.clone(), mark, props.highlights.clone()), move |(text, mark, highlights)| {
        if let Some(editor) = &*shown.borrow() {
            editor.write(text);
            match mark {
                Some((message, at)) => editor.mark(message, at.line as u32, at.column as u32),
                None => editor.mark("", 0, 0),
            }
            editor.highlight(highlights.clone());
        }
    });
    use_effect_with(props.words.clone(), move |words| {
        editor.borrow().iter().for_each(|editor| editor.offer(host::typed(&**words)));
    });
    html! { <div class="editor" ref={node}></div> }
}
