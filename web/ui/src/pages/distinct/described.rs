//! The form in which a table is described by its counts.

use cutoff_core::scenario::settings;
use cutoff_core::table::Described as Counts;
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use crate::controls::sliders;
use crate::state::Brought;
use crate::view::Cx;
use crate::widgets::{choices, fold, note, problem};

const PINOT_SQL: &str = "SELECT COUNT(*) AS table_rows,
  DISTINCTCOUNT($segmentName) AS segments,
  DISTINCTCOUNTHLL(myColumn, 14) AS distinct_values,
  SEGMENTPARTITIONEDDISTINCTCOUNT(myColumn) / DISTINCTCOUNT($segmentName) AS in_a_segment
FROM myTable";
/// The length that a column gets when it becomes text: that of a UUID.
const TEXT_BYTES: i64 = 36;

#[component]
pub fn Described(cx: &Cx) -> Html {
    let unreadable = use_state(|| None::<String>);
    let Some(table) = cx.lab().scenario.tables.values().find_map(|source| source.described) else {
        return Html::default();
    };
    let chooser = |change: fn(&mut Counts, usize)| {
        let cx = cx.clone();
        Callback::from(move |choice| {
            cx.edit(&|scenario| {
                let tables = scenario.tables.values_mut().filter_map(|source| source.described.as_mut());
                tables.take(1).for_each(|table| change(table, choice));
            });
        })
    };
    let retype =
        chooser(|table, choice| table.value_bytes = (choice == 1).then(|| table.value_bytes.unwrap_or(TEXT_BYTES)));
    let reread = chooser(|table, choice| table.from_dictionary = choice == 1);
    let (dispatcher, complain) = (cx.dispatcher.clone(), unreadable.setter());
    let oninput = move |event: InputEvent| {
        let text = event.target_unchecked_into::<HtmlTextAreaElement>().value();
        let outcome =
            (!text.trim().is_empty()).then(|| dispatcher.change(|state| state.bring(Brought::Metadata(text))));
        complain.set(outcome.and_then(Result::err).map(|error| crate::format::objection(&error)));
    };
    let from_pinot = vec![
        note(
            "Run this on the single-stage engine, with your own table and column, and your query's WHERE if it has one.",
        ),
        html! { <pre class="sql">{PINOT_SQL}</pre> },
        note("Or take the rows and segments from the controller's /segments/myTable/zkmetadata."),
        html! { <textarea aria-label="Segment metadata" placeholder="Paste segment metadata" rows="2" spellcheck="false" {oninput} /> },
        unreadable.as_deref().map(problem).unwrap_or_default(),
    ];
    html! {
        <details open={true}>
            <summary>{"Your table's counts"}</summary>
            <div class="stack">
                {sliders(cx, settings::DESCRIBED)}
                {choices("Values are", &["LONG", "text"], Some(table.value_bytes.is_some().into()), retype)}
                {choices("Is the column raw, or the query filtered?", &["yes", "no"], Some(table.from_dictionary.into()), reread)}
                {note("If not, Pinot answers from the column's dictionaries and scans no docs.")}
                {fold("How to get these from Pinot", from_pinot)}
            </div>
        </details>
    }
}
