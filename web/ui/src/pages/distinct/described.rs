//! The forms in which a table that has no rows is described: by its sketches, or by its counts.

use cutoff_core::scenario::settings::{self, VALUE_BYTES};
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use crate::controls::sliders;
use crate::state::{Action, Brought};
use crate::view::Cx;
use crate::widgets::{button, choices, fold, note, problem};

const SKETCHES_SQL: &str = "SELECT $segmentName, COUNT(*),
  DISTINCTCOUNTRAWTHETASKETCH(myColumn, 'nominalEntries=1024',
    '$docId >= 0', 'SET_UNION($0, $1)')
FROM myTable
GROUP BY $segmentName ORDER BY $segmentName LIMIT 10000";
const COUNTS_SQL: &str = "SELECT COUNT(*) AS table_rows,
  DISTINCTCOUNT($segmentName) AS segments,
  DISTINCTCOUNTHLL(myColumn, 14) AS distinct_values,
  SEGMENTPARTITIONEDDISTINCTCOUNT(myColumn) / DISTINCTCOUNT($segmentName) AS in_a_segment
FROM myTable";
const HOW_TO_RUN: &str =
    "Run this on the single-stage engine, with your own table and column, and your query's WHERE if it has one.";
/// The length that a column gets when it becomes text: that of a UUID.
const TEXT_BYTES: i64 = 36;

#[component]
pub fn Described(cx: &Cx) -> Html {
    let unreadable = use_state(|| None::<String>);
    let scenario = &cx.lab().scenario;
    let Some(table) = scenario.tables.values().find(|source| source.is_modelled()) else { return Html::default() };
    let value_bytes = VALUE_BYTES.get(scenario);
    let retype =
        cx.with(move |choice| Action::Set(&VALUE_BYTES, (choice == 1).then(|| value_bytes.unwrap_or(TEXT_BYTES))));
    let sender = cx.clone();
    let reread = Callback::from(move |choice| {
        sender.edit(&|scenario| {
            for source in scenario.tables.values_mut().filter(|source| source.is_modelled()).take(1) {
                source.described.iter_mut().for_each(|own| own.from_dictionary = choice == 1);
                source.sketches.iter_mut().for_each(|own| own.from_dictionary = choice == 1);
            }
        });
    });
    let column = html! {
        <>
            {sliders(cx, settings::DESCRIBED)}
            {choices("Values are", &["LONG", "text"], Some(value_bytes.is_some().into()), retype)}
            {choices("Is the column raw, or the query filtered?", &["yes", "no"], Some(table.reads_dictionaries().into()), reread)}
            {note("If not, Pinot answers from the column's dictionaries and scans no docs.")}
        </>
    };
    if table.sketches.is_some() {
        let from_pinot = vec![
            note(HOW_TO_RUN),
            html! { <pre class="sql">{SKETCHES_SQL}</pre> },
            note("Save the reply as JSON or CSV, and drop it on this page. It holds hashes, and no row."),
            button("", "Choose the reply", cx.ask("pick".into())),
        ];
        return html! { <>{fold("Measure your own table", from_pinot)}{fold("The column's values", vec![column])}</> };
    }
    let (dispatcher, complain) = (cx.dispatcher.clone(), unreadable.setter());
    let oninput = move |event: InputEvent| {
        let text = event.target_unchecked_into::<HtmlTextAreaElement>().value();
        let outcome =
            (!text.trim().is_empty()).then(|| dispatcher.change(|state| state.bring(Brought::Metadata(text))));
        complain.set(outcome.and_then(Result::err).map(|error| crate::format::objection(&error)));
    };
    let from_pinot = vec![
        note(HOW_TO_RUN),
        html! { <pre class="sql">{COUNTS_SQL}</pre> },
        note("Or take the rows and segments from the controller's /segments/myTable/zkmetadata."),
        html! { <textarea aria-label="Segment metadata" placeholder="Paste segment metadata" rows="2" spellcheck="false" {oninput} /> },
        unreadable.as_deref().map(problem).unwrap_or_default(),
    ];
    html! {
        <details open={true}>
            <summary>{"Your table's counts"}</summary>
            <div class="stack">{column}{fold("How to get these from Pinot", from_pinot)}</div>
        </details>
    }
}
