//! The Distinct page's settings.

use cutoff_core::decisions::distinct::Config;
use cutoff_core::query::{ColumnRef, Item, Key, OrderKey, Query};
use cutoff_core::scenario::settings;
use yew::prelude::*;

use super::sentence;
use crate::controls::{control, generator_fold, setting_choices, slider, sliders};
use crate::view::Cx;
use crate::widgets::{badge, choices, fold, labelled, toggle};

pub fn view(cx: &Cx) -> Html {
    let mode = Config::of(&cx.lab().scenario).filter(|_| !cx.state.is_predicting()).map(|config| {
        let (tone, title, reason) = sentence::mode(&config);
        badge(tone, title, &reason)
    });
    html! {
        <>
            <super::described::Described ..cx.clone() />
            {slider(cx, &settings::LIMIT)}
            {slider(cx, &settings::FLUSH_THRESHOLD)}
            {slider(cx, &settings::TRACKED_BOUND)}
            {setting_choices(cx, &settings::STD_DEV, &["off", "1", "2", "3"])}
            <super::risk::Readout ..cx.clone() />
            {mode.unwrap_or_default()}
            {fold("Columns, order and exit rule", vec![
                columns(cx),
                order(cx),
                control(cx, &settings::EXIT_RULE),
                slider(cx, &settings::HASH_SEED),
            ])}
            {fold("Variants of the tracker", [&settings::CHECK, &settings::TRACKER_SCOPE, &settings::ESTIMATOR].map(|setting| control(cx, setting)).into())}
            {fold("Servers, workers and queue", sliders(cx, &[&settings::SERVERS, &settings::WORKERS, &settings::QUEUE_SLOTS]))}
            {generator_fold(cx, settings::VALUES).unwrap_or_default()}
        </>
    }
}

/// The columns of the query's table, once it has run.
fn table_columns(cx: &Cx) -> Vec<String> {
    let lab = cx.lab();
    let Some((query, run)) = lab.scenario.query.as_ref().zip(lab.shown()) else { return Vec::new() };
    query.from.iter().flat_map(|from| run.columns_of(from)).collect()
}

/// The query with its star written out, since a star can be neither ordered by nor partly removed.
fn spelt_out(cx: &Cx) -> Option<Query> {
    let mut query = cx.lab().scenario.query.clone()?;
    let all = || table_columns(cx).into_iter().map(|name| Item::from(ColumnRef::of(&name))).collect();
    let spell = |item: Item| if item.column().is_some_and(|column| column.name.is_none()) { all() } else { vec![item] };
    query.select = query.select.into_iter().flat_map(spell).collect();
    Some(query)
}

fn edit_query(cx: &Cx, change: &dyn Fn(&mut Query)) {
    cx.edit(&|scenario| {
        scenario.query = spelt_out(cx);
        scenario.query.iter_mut().for_each(change);
    });
}

/// A button for each column of the table. The last one that is selected stays so.
fn columns(cx: &Cx) -> Html {
    let Some(query) = spelt_out(cx) else { return Html::default() };
    let column = |name: &String| {
        let place = query.select.iter().position(|item| {
            item.column().and_then(|column| column.name.as_ref()).is_some_and(|selected| selected.matches(name))
        });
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
    labelled("Columns", table_columns(cx).iter().map(column).collect())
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
    let key = |(item, place): (&Item, u32)| item.column().cloned().map_or(Key::Position(place), Key::from);
    let keys =
        query.select.iter().zip(1..).map(key).map(|by| OrderKey { by, descending: direction == 2, nulls_first: false });
    query.order_by = keys.filter(|_| direction > 0).collect();
}
