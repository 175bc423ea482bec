//! Takes a table's config and segment metadata as Pinot's controller returns them.

use cutoff_core::job::Task;
use cutoff_core::scenario::{VERSION, json};
use cutoff_core::stats::{Entry, RawSegments, Sides};
use cutoff_core::{Error, Scenario};
use wasm_bindgen_futures::JsFuture;
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use crate::app::Cx;
use crate::batch::use_batch;
use crate::state::{Action, Landing};
use crate::widgets::{button, group, note, refusal};

pub const TITLE: &str = "Paste your own table";

const CURL: &str = "PINOT=http://localhost:9000 TABLE=myTable
curl \"$PINOT/tables/$TABLE\" > config.json
curl \"$PINOT/segments/$TABLE/zkmetadata?type=OFFLINE\" > offline.json
curl \"$PINOT/segments/$TABLE/zkmetadata?type=REALTIME\" > realtime.json";
const BOXES: [(&str, &str); 4] = [
    ("table config", "config.json"),
    ("OFFLINE metadata", "offline.json, if the table has that side"),
    ("REALTIME metadata", "realtime.json, if the table has that side"),
    ("time format", "from the schema, such as 1:DAYS:EPOCH. Empty is epoch milliseconds"),
];

fn scenario([config, offline, realtime, format]: [&str; 4]) -> Result<Scenario, Error> {
    let given =
        |text: &str| Some(text.trim_start_matches('\u{feff}').to_owned()).filter(|text| !text.trim().is_empty());
    let segments = |text, what| given(text).map(|text| RawSegments::read(&text, what)).transpose();
    let entry = Entry {
        config: json::parse(&given(config).unwrap_or("{}".into()), BOXES[0].0)?,
        segments: Sides { offline: segments(offline, BOXES[1].0)?, realtime: segments(realtime, BOXES[2].0)? },
        time_format: given(format),
        ..Entry::default()
    };
    let mut scenario = Scenario::default();
    scenario.version = VERSION;
    scenario.catalog.insert(entry.table_name().unwrap_or("table").to_owned(), entry);
    Ok(scenario)
}

/// The table takes the place of the one on the page only once the engine has run it.
#[component]
pub fn Paste(cx: &Cx) -> Html {
    let (unreadable, trial) = (use_state(|| None), use_batch(cx));
    let load = {
        let (cx, unreadable, trial) = (cx.clone(), unreadable.clone(), trial.clone());
        Callback::from(move |_| {
            let read = scenario(BOXES.map(|(label, _)| cx.lab().kept(label).unwrap_or_default()));
            unreadable.set(read.as_ref().err().cloned());
            trial.start(read.into_iter().map(|scenario| (scenario.into(), Task::Measure)).collect());
        })
    };
    let answers = trial.answers();
    let (sender, accepted) = (cx.clone(), answers.summary(0).map(|_| answers.jobs[0].0.clone()));
    use_effect_with(accepted.is_some(), move |_| {
        if let Some(scenario) = accepted {
            trial.start(Vec::new());
            sender.send(Action::Visit(scenario, Landing::Play));
        }
    });
    let field = |(label, hint): (&'static str, &'static str)| html! { <Reply cx={cx.clone()} {label} {hint} /> };
    html! {
        <div class="stack" aria-busy={(!answers.is_complete()).to_string()}>
            {note("Fetch these from the controller, then paste each or drop its file on its box. Only the segments' names, counts and times and the table's type are kept, and a link to this page carries them.")}
            <pre class="sql">{CURL}</pre>
            {group("fields", BOXES.map(field).into())}
            {refusal(unreadable.as_ref().or(answers.error()))}
            {group("buttons", vec![button("primary", "Load this table", load)])}
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct Props {
    cx: Cx,
    label: &'static str,
    hint: &'static str,
}

/// A box for one reply. Its text may be megabytes, so it is written to the element once and not at every drawing.
#[component]
fn Reply(Props { cx, label, hint }: &Props) -> Html {
    let (node, keep) = (use_node_ref(), cx.keeper::<String>(label));
    let (element, kept) = (node.clone(), cx.lab().kept.get(*label).cloned());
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
        <label class="select">
            <span>{label}</span>
            <textarea ref={node} rows="4" spellcheck="false" placeholder={*hint} {oninput} {ondrop} />
        </label>
    }
}
