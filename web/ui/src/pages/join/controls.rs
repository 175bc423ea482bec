//! The Join guard page's settings.

use cutoff_core::decisions::join::Settings;
use cutoff_core::query::{ColumnRef, Name, Query, TableRef};
use cutoff_core::scenario::settings;
use yew::prelude::*;

use super::sentence;
use crate::controls::{control, generator_fold, setting_choices, slider, sliders};
use crate::state::Run;
use crate::view::Cx;
use crate::widgets::{badge, fold, group, labelled, note, toggle};

type Pair = (ColumnRef, ColumnRef);

pub fn view(cx: &Cx) -> Html {
    let lab = cx.lab();
    let (tone, title, reason) = sentence::mode(&Settings::read(&lab.scenario));
    let planned = lab.scenario.query.as_ref().zip(lab.shown());
    let keys: Vec<Html> =
        planned.iter().flat_map(|(query, run)| (0..query.joins.len()).map(|join| keys(cx, query, run, join))).collect();
    html! {
        <>
            if keys.len() == 1 { {keys.clone()} }
            {slider(cx, &settings::RATIO)}
            {slider(cx, &settings::FLOOR)}
            {control(cx, &settings::COUNTING)}
            {badge(tone, title, reason)}
            if keys.len() > 1 { {fold("Each join's keys", keys)} }
            {fold("Reports and servers", sliders(cx, &[&settings::REPORT_BATCHES, &settings::SERVERS]))}
            {fold("Other limits", vec![slider(cx, &settings::JOIN_ROWS_LIMIT), setting_choices(cx, &settings::UNIQUE_KEYS, &["off", "enforce"])])}
            {generator_fold(cx, settings::KEYS).unwrap_or_default()}
        </>
    }
}

fn is_same_column(one: &ColumnRef, other: &ColumnRef) -> bool {
    let is_same = |one: &Option<Name>, other: &Option<Name>| {
        one.as_ref()
            .zip(other.as_ref())
            .is_some_and(|(one, other)| one.matches(&other.text) || other.matches(&one.text))
    };
    is_same(&one.table, &other.table) && is_same(&one.name, &other.name)
}

/// The pairs that a join could be on, and whether it is: its own, and one for each other column whose name an earlier
/// table has too. `query` has no USING.
fn candidates(query: &Query, run: &Run, join: usize) -> Vec<(Pair, bool)> {
    let qualified =
        |table: &TableRef, name: &str| ColumnRef { table: table.label().cloned(), name: Some(Name::of(name)) };
    let own = &query.joins[join];
    let mut unlisted = own.keys();
    let mut pairs = Vec::new();
    for name in run.columns_of(&own.with) {
        let joined = qualified(&own.with, &name);
        let keys = Vec::from_iter(unlisted.extract_if(.., |pair| is_same_column(&pair.1, &joined)));
        let has_namesake = keys.iter().any(|pair| pair.0.name.as_ref().is_some_and(|earlier| earlier.matches(&name)));
        let namesake = query.tables().take(join + 1).find(|table| run.columns_of(table).contains(&name));
        pairs.extend(keys.into_iter().map(|pair| (pair, true)));
        pairs.extend(namesake.filter(|_| !has_namesake).map(|table| ((qualified(table, &name), joined), false)));
    }
    pairs.extend(unlisted.into_iter().map(|pair| (pair, true)));
    pairs
}

fn keys(cx: &Cx, written: &Query, run: &Run, join: usize) -> Html {
    let query = written.without_using(&|table| run.columns_of(table));
    let (own, pairs) = (&query.joins[join], candidates(&query, run, join));
    let edit = |on: Vec<Pair>, left: bool| {
        let (cx, mut edited) = (cx.clone(), query.clone());
        edited.joins[join].set_keys(on);
        edited.joins[join].left = left && !edited.joins[join].is_cross();
        Callback::from(move |_| cx.edit(&|scenario| scenario.query = Some(edited.clone())))
    };
    let with_flipped = |flipped: usize| {
        let keys = pairs.iter().enumerate().filter(|&(index, (_, is_key))| *is_key != (index == flipped));
        keys.map(|(_, (pair, _))| pair.clone()).collect()
    };
    let button = |(index, ((earlier, joined), is_key)): (usize, &(Pair, bool))| {
        let label = match (&earlier.name, &joined.name) {
            (Some(earlier), Some(joined)) if earlier.matches(&joined.text) => joined.text.clone(),
            _ => format!("{earlier} = {joined}"),
        };
        toggle("", &label, *is_key, edit(with_flipped(index), own.left))
    };
    let mut buttons: Vec<Html> = pairs.iter().enumerate().map(button).collect();
    let is_cross = own.is_cross();
    buttons.push(if is_cross {
        Html::default()
    } else {
        toggle("aside", "LEFT", own.left, edit(own.keys(), !own.left))
    });
    let label = if query.joins.len() == 1 { "Join on".into() } else { format!("Join {} on", join + 1) };
    group(
        "control",
        vec![labelled(&label, buttons), note(if is_cross { "With no key, it is a cross join." } else { "" })],
    )
}
