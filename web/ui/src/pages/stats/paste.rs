//! Takes a table's config and segment metadata as Pinot's controller returns them.

use cutoff_core::scenario::{VERSION, json};
use cutoff_core::stats::{Entry, RawSegments, Sides};
use cutoff_core::{Error, Scenario};
use wasm_bindgen_futures::JsFuture;
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use crate::state::{Action, Dispatcher, Landing};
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

#[derive(PartialEq, Properties)]
pub struct Props {
    pub dispatcher: Dispatcher,
}

/// The boxes keep their own text, which may be megabytes, so that drawing the page never copies it.
#[component]
pub fn Paste(Props { dispatcher }: &Props) -> Html {
    let boxes = use_memo((), |()| BOXES.map(|_| NodeRef::default()));
    let refused = use_state(|| None);
    let (nodes, refuse, dispatcher) = (boxes.clone(), refused.setter(), dispatcher.clone());
    let load = Callback::from(move |_| {
        let texts = nodes
            .each_ref()
            .map(|node| node.cast::<HtmlTextAreaElement>().map(|node| node.value()).unwrap_or_default());
        let read = scenario(texts.each_ref().map(String::as_str));
        refuse.set(read.map(|scenario| dispatcher.dispatch(Action::Load(scenario.into(), Landing::Play))).err());
    });
    let field = |(&(label, hint), node): (&(&'static str, &'static str), &NodeRef)| {
        html! { <label class="select"><span>{label}</span><textarea ref={node} rows="4" spellcheck="false" placeholder={hint} ondrop={take_file} /></label> }
    };
    html! {
        <>
            {note("Fetch these from the controller, then paste each or drop its file on its box. Only the segments' names, counts and times and the table's type are kept, and a link to this page carries them.")}
            <pre class="sql">{CURL}</pre>
            {group("fields", BOXES.iter().zip(boxes.iter()).map(field).collect())}
            {refusal(refused.as_ref())}
            {group("buttons", vec![button("primary", "Load this table", load)])}
        </>
    }
}

fn take_file(event: DragEvent) {
    let Some(file) = event.data_transfer().and_then(|transfer| transfer.files()?.get(0)) else { return };
    event.prevent_default();
    let target = event.target_unchecked_into::<HtmlTextAreaElement>();
    yew::platform::spawn_local(async move {
        target.set_value(&JsFuture::from(file.text()).await.ok().and_then(|text| text.as_string()).unwrap_or_default());
    });
}
