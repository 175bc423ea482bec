//! The Join guard page's settings.

use cutoff_core::join::Rule;
use cutoff_core::runner::Outline;
use cutoff_core::scenario::query::{Query, TableRef};
use cutoff_core::scenario::{ColumnRef, Name, settings};
use yew::prelude::*;

use super::sentence;
use crate::app::Cx;
use crate::widgets::{
    badge, control, fold, generator_fold, group, labelled, note, setting_choices, slider, sliders, toggle,
};

type Pair = (ColumnRef, ColumnRef);

pub fn view(cx: &Cx) -> Html {
    let lab = cx.lab();
    let (tone, title, reason) = sentence::mode(&Rule::of(&lab.scenario));
    let planned = lab.scenario.query.as_ref().zip(lab.shown());
    let keys: Vec<Html> = planned
        .iter()
        .flat_map(|(query, run)| (0..query.joins.len()).map(|join| keys(cx, query, &run.outline, join)))
        .collect();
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

/// The join's own pairs, and a pair for each other column whose name an earlier table has too.
fn candidates(query: &Query, outline: &Outline, join: usize) -> Vec<Pair> {
    let columns = |table: &TableRef| {
        outline.tables.iter().find(|known| table.table.matches(&known.name)).map_or(&[][..], |known| &known.columns)
    };
    let qualified =
        |table: &TableRef, name: &str| ColumnRef { table: Some(table.label().clone()), name: Some(Name::of(name)) };
    let (own, earlier) =
        (&query.joins[join], || [&query.from].into_iter().chain(query.joins[..join].iter().map(|join| &join.with)));
    let pair = |(name, _): &(String, _)| {
        let table = earlier().find(|table| columns(table).iter().any(|(other, _)| other == name))?;
        Some((qualified(table, name), qualified(&own.with, name)))
    };
    let mut pairs: Vec<Pair> = columns(&own.with).iter().filter_map(pair).collect();
    pairs.extend(own.on.iter().filter(|pair| !pairs.contains(pair)).cloned().collect::<Vec<_>>());
    pairs
}

fn keys(cx: &Cx, query: &Query, outline: &Outline, join: usize) -> Html {
    let (own, pairs) = (&query.joins[join], candidates(query, outline, join));
    let is_key = |pair: &Pair| {
        own.on.contains(pair)
            || pair.1.name.as_ref().is_some_and(|name| own.using.iter().any(|used| used.matches(&name.text)))
    };
    let edit = |on: Vec<Pair>, left: bool| {
        let cx = cx.clone();
        Callback::from(move |_| {
            cx.edit(&|scenario| {
                if let Some(join) = scenario.query.as_mut().and_then(|query| query.joins.get_mut(join)) {
                    (join.left, join.on, join.using) = (left && !on.is_empty(), on.clone(), Vec::new());
                }
            });
        })
    };
    let with_flipped = |flipped: Option<&Pair>| {
        pairs.iter().filter(|&pair| is_key(pair) != (flipped == Some(pair))).cloned().collect::<Vec<_>>()
    };
    let button = |pair: &Pair| {
        let label = pair
            .1
            .name
            .as_ref()
            .filter(|_| pair.0.name == pair.1.name)
            .map_or(format!("{} = {}", pair.0, pair.1), |name| name.text.clone());
        toggle("", &label, is_key(pair), edit(with_flipped(Some(pair)), own.left))
    };
    let mut buttons: Vec<Html> = pairs.iter().map(button).collect();
    let is_cross = with_flipped(None).is_empty();
    buttons.extend((!is_cross).then(|| toggle("aside", "LEFT", own.left, edit(with_flipped(None), !own.left))));
    let label = if query.joins.len() == 1 { "Join on".into() } else { format!("Join {} on", join + 1) };
    group(
        "control",
        vec![labelled(&label, buttons), note(if is_cross { "With no key, it is a cross join." } else { "" })],
    )
}
