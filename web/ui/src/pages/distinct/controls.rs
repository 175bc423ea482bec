//! The Distinct page's settings.

use cutoff_core::distinct::Config;
use cutoff_core::scenario::query::{OrderKey, Query, SortBy};
use cutoff_core::scenario::{ColumnRef, settings};
use yew::prelude::*;

use super::sentence;
use crate::app::Cx;
use crate::widgets::{badge, choices, fold, labelled, setting_choices, slider, sliders, toggle};

pub fn view(cx: &Cx) -> Html {
    let mode = Config::of(&cx.lab().scenario).map(|config| {
        let (tone, title, reason) = sentence::mode(&config);
        badge(tone, title, &reason)
    });
    let mut generator = sliders(cx, settings::VALUES);
    let is_generated = !generator.is_empty();
    generator.push(slider(cx, &settings::SEED));
    html! {
        <>
            {slider(cx, &settings::LIMIT)}
            {slider(cx, &settings::FLUSH_THRESHOLD)}
            {slider(cx, &settings::TRACKED_BOUND)}
            {setting_choices(cx, &settings::STD_DEV, &["off", "1", "2", "3"])}
            <super::risk::Readout ..cx.clone() />
            {mode}
            {fold("Columns, order and exit rule", vec![
                columns(cx),
                order(cx),
                setting_choices(cx, &settings::EXIT_RULE, &["tracker", "row counter", "none"]),
                slider(cx, &settings::HASH_SEED),
            ])}
            {fold("Servers, workers and queue", sliders(cx, &[&settings::SERVERS, &settings::WORKERS, &settings::QUEUE_SLOTS]))}
            if is_generated { {fold("The generated data", generator)} }
        </>
    }
}

fn edit_query(cx: &Cx, change: &dyn Fn(&mut Query)) {
    cx.edit(&|scenario| scenario.query.iter_mut().for_each(change));
}

/// A button for each column of the table. The last one that is selected stays so.
fn columns(cx: &Cx) -> Html {
    let lab = cx.lab();
    let Some((query, run)) = lab.scenario.query.as_ref().zip(lab.shown()) else { return Html::default() };
    let table = run.outline.tables.iter().find(|table| query.from.table.matches(&table.name));
    let column = |(name, _): &(String, _)| {
        let place = query
            .select
            .iter()
            .position(|item| item.column.name.as_ref().is_some_and(|selected| selected.matches(name)));
        let (cx, column) = (cx.clone(), ColumnRef::of(name));
        let flip = Callback::from(move |_| {
            edit_query(&cx, &|query| {
                match place {
                    None => query.select.push(column.clone().into()),
                    Some(place) if query.select.len() > 1 => drop(query.select.remove(place)),
                    Some(_) => {}
                }
                sort(query, direction(query));
            });
        });
        toggle("", name, place.is_some(), flip)
    };
    let buttons = table.iter().flat_map(|table| &table.columns).map(column).collect();
    labelled("Columns", buttons)
}

fn order(cx: &Cx) -> Html {
    let (chosen, cx) = (cx.lab().scenario.query.as_ref().map(direction), cx.clone());
    let choose = Callback::from(move |direction| edit_query(&cx, &|query| sort(query, direction)));
    choices("ORDER BY", &["none", "ascending", "descending"], chosen, choose)
}

/// The place of the query's order among none, ascending and descending.
fn direction(query: &Query) -> usize {
    query.order_by.first().map_or(0, |key| 1 + usize::from(key.descending))
}

/// Orders by every selected column, or by none.
fn sort(query: &mut Query, direction: usize) {
    let keys = query
        .select
        .iter()
        .map(|item| OrderKey { by: SortBy::Column(item.column.clone()), descending: direction == 2 });
    query.order_by = keys.filter(|_| direction > 0).collect();
}
