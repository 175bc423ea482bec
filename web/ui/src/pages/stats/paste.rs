//! Takes a table's config and segment metadata as Pinot's controller returns them.

use cutoff_core::job::Task;
use cutoff_core::scenario::VERSION;
use cutoff_core::stats::{Entry, RawSegments, Sides};
use cutoff_core::{Error, Scenario, json};
use wasm_bindgen_futures::JsFuture;
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use crate::state::{Action, Lab, Landing};
use crate::view::Cx;
use crate::view::batch::use_batch;
use crate::widgets::{button, group, note, refusal};

pub const TITLE: &str = "Paste your own table";

const VARIABLES: &str = "PINOT=http://localhost:9000 TABLE=myTable";

/// A box for one of the controller's replies.
#[derive(Clone, Copy, PartialEq)]
struct Source {
    label: &'static str,
    /// What follows the controller's address.
    path: &'static str,
    hint: &'static str,
}

const CONFIG: Source = Source { label: "table config", path: "tables/$TABLE", hint: "or the config of one side" };
const SCHEMA: Source = Source {
    label: "schema or time format",
    path: "schemas/$TABLE",
    hint: "or a format such as 1:DAYS:EPOCH. Empty is epoch milliseconds",
};
const METADATA_HINT: &str = "if the table has that side. The reply to …/metadata also works";
const METADATA: [Source; 2] = [
    Source { label: "OFFLINE metadata", path: "segments/$TABLE/zkmetadata?type=OFFLINE", hint: METADATA_HINT },
    Source { label: "REALTIME metadata", path: "segments/$TABLE/zkmetadata?type=REALTIME", hint: METADATA_HINT },
];
const LINEAGE_HINT: &str = "without it, replaced segments may be counted. Write {} if the reply is empty";
const LINEAGE: [Source; 2] = [
    Source { label: "OFFLINE lineage", path: "segments/$TABLE/lineage?type=OFFLINE", hint: LINEAGE_HINT },
    Source { label: "REALTIME lineage", path: "segments/$TABLE/lineage?type=REALTIME", hint: LINEAGE_HINT },
];

/// What is in a box, unless it is blank.
fn pasted(lab: &Lab, source: Source) -> Option<&str> {
    Some(lab.kept(source.label)?.trim_start_matches('\u{feff}')).filter(|text| !text.trim().is_empty())
}

fn sides<T>(lab: &Lab, sources: [Source; 2], read: fn(&str, &str) -> Result<T, Error>) -> Result<Sides<T>, Error> {
    let [offline, realtime] = sources.map(|source| pasted(lab, source).map(|text| read(text, source.label)));
    Ok(Sides { offline: offline.transpose()?, realtime: realtime.transpose()? })
}

fn scenario(lab: &Lab) -> Result<Scenario, Error> {
    let mut entry = Entry {
        config: json::parse(pasted(lab, CONFIG).unwrap_or("{}"), CONFIG.label)?,
        segments: sides(lab, METADATA, RawSegments::read)?,
        lineage: sides(lab, LINEAGE, json::parse)?,
        ..Entry::default()
    };
    match pasted(lab, SCHEMA) {
        Some(schema) if schema.trim_start().starts_with('{') => entry.schema = Some(json::parse(schema, "schema")?),
        format => entry.time_format = format.map(str::to_owned),
    }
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
            let read = scenario(cx.lab());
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
    let field = |source| html! { <Reply cx={cx.clone()} {source} /> };
    let pair = |sources: [Source; 2]| group("fields replies", sources.map(field).into());
    html! {
        <div class="stack" aria-busy={(!answers.is_complete()).to_string()}>
            {note("Fetch these from the controller, then paste each reply or drop its file on its box. Only the segments' names, counts and times and the table's type are kept, and a link to this page carries them.")}
            <pre class="sql">{VARIABLES}</pre>
            {[[CONFIG, SCHEMA], METADATA, LINEAGE].map(pair).into_iter().collect::<Html>()}
            {refusal(unreadable.as_ref().or(answers.error()))}
            {group("buttons", vec![button("primary", "Load this table", load)])}
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct Props {
    cx: Cx,
    source: Source,
}

/// A box for one reply. Its text may be megabytes, so it is written to the element once and not at every drawing.
#[component]
fn Reply(Props { cx, source }: &Props) -> Html {
    let Source { label, path, hint } = source;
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
        <div class="select">
            <span>{label}</span>
            <pre class="sql">{format!("curl \"$PINOT/{path}\"")}</pre>
            <textarea ref={node} aria-label={*label} rows="3" spellcheck="false" placeholder={*hint} {oninput} {ondrop} />
        </div>
    }
}
