//! Takes a table's config and segment metadata as Pinot's controller returns them.

use cutoff_lab::job::Task;
use wasm_bindgen_futures::JsFuture;
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use crate::state::{Action, ReplyBox};
use crate::view::Cx;
use crate::view::batch::use_batch;
use crate::widgets::{button, group, note, refusal};

pub const ID: &str = "paste";
pub const TITLE: &str = "Paste your own table";

const VARIABLES: &str = "PINOT=http://localhost:9000 TABLE=myTable";

/// What follows the controller's address in the request for a reply, and what its empty box says.
fn path_and_hint(source: ReplyBox) -> (String, &'static str) {
    match source {
        ReplyBox::Config => ("tables/$TABLE".into(), "or the config of one side"),
        ReplyBox::Schema => ("schemas/$TABLE".into(), "or a format such as 1:DAYS:EPOCH. Empty is epoch milliseconds"),
        ReplyBox::Metadata(side) => (
            format!("segments/$TABLE/zkmetadata?type={}", side.name()),
            "if the table has that side. The reply to …/metadata also works, but does not show what is consuming",
        ),
        ReplyBox::Lineage(side) => (
            format!("segments/$TABLE/lineage?type={}", side.name()),
            "without it, replaced segments may be counted. Write {} if the reply is empty",
        ),
    }
}

/// The table takes the place of the one on the page only once the engine has run it.
#[component]
pub fn Paste(cx: &Cx) -> Html {
    let (unreadable, trial) = (use_state(|| None), use_batch(cx));
    let load = {
        let (cx, unreadable, trial) = (cx.clone(), unreadable.clone(), trial.clone());
        Callback::from(move |_| {
            let read = cx.lab().pasted_table();
            unreadable.set(read.as_ref().err().cloned());
            trial.start(read.into_iter().map(|scenario| (scenario.into(), Task::Measure)).collect());
        })
    };
    let answers = trial.answers();
    let (sender, accepted) = (cx.clone(), answers.summary(0).map(|_| answers.jobs[0].0.clone()));
    use_effect_with(accepted.is_some(), move |_| {
        if let Some(scenario) = accepted {
            trial.start(Vec::new());
            sender.send(Action::UseData(scenario));
        }
    });
    let field = |&source: &ReplyBox| html! { <Reply cx={cx.clone()} {source} /> };
    let pair = |sources: &[ReplyBox]| group("fields replies", sources.iter().map(field).collect());
    html! {
        <div class="stack" aria-busy={(!answers.is_complete()).to_string()}>
            {note("Fetch these from the controller, then paste each reply or drop its file on its box. Only the segments' names, counts and times and the table's type are kept, and a link to this page carries them. The rest, with any password, is never saved.")}
            <pre class="sql">{VARIABLES}</pre>
            {ReplyBox::ALL.chunks(2).map(pair).collect::<Html>()}
            {refusal(unreadable.as_ref().or(answers.error()))}
            {group("buttons", vec![button("primary", "Load this table", load)])}
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct Props {
    cx: Cx,
    source: ReplyBox,
}

/// A box for one reply. Its text may be megabytes, so it is written to the element once and not at every drawing.
#[component]
fn Reply(Props { cx, source }: &Props) -> Html {
    let (label, (path, hint)) = (source.label(), path_and_hint(*source));
    let (node, keep) = (use_node_ref(), cx.keeper::<String>(source.label()));
    let (element, kept) = (node.clone(), cx.lab().kept.get(source.label()).cloned());
    use_effect_with((), move |()| {
        if let Some((area, text)) = element.cast::<HtmlTextAreaElement>().zip(kept) {
            area.set_value(&text);
        }
    });
    let oninput = keep.reform(|event: InputEvent| event.target_unchecked_into::<HtmlTextAreaElement>().value());
    let ondrop = move |event: DragEvent| {
        let Some(file) = event.data_transfer().and_then(|transfer| transfer.files()?.get(0)) else { return };
        event.prevent_default();
        let (area, keep) = (event.target_unchecked_into::<HtmlTextAreaElement>(), keep.clone());
        yew::platform::spawn_local(async move {
            let text = JsFuture::from(file.text()).await.ok().and_then(|text| text.as_string()).unwrap_or_default();
            area.set_value(&text);
            keep.emit(text);
        });
    };
    html! {
        <div class="select">
            <span>{label}</span>
            <pre class="sql">{format!("curl \"$PINOT/{path}\"")}</pre>
            <textarea ref={node} aria-label={label} rows="3" spellcheck="false" autocomplete="off" placeholder={hint} {oninput} {ondrop} />
        </div>
    }
}
