//! The Trimming page's settings.

use cutoff_core::decisions::groups::Mode;
use cutoff_core::scenario::settings::{self, GROUP_FLUSH_THRESHOLD, GROUP_TRIMMING, PINOT_TRIMMING, THREE_ROUNDS};
use yew::prelude::*;

use crate::controls::{control, generator_fold, slider};
use crate::view::Cx;
use crate::widgets::{choices, fold, group};

/// Each way of replying, with its `groupTrimming` and its flush threshold.
const WAYS: [(&str, i64, Option<i64>); 3] =
    [("trim", PINOT_TRIMMING, None), ("flush", PINOT_TRIMMING, Some(1_000)), ("three rounds", THREE_ROUNDS, None)];

pub fn view(cx: &Cx) -> Html {
    let (chosen, own) = match Mode::of(&cx.lab().scenario) {
        Some(Mode::Flushing { .. }) => (1, slider(cx, &GROUP_FLUSH_THRESHOLD)),
        Some(Mode::Rounds) => (2, Html::default()),
        _ => (0, slider(cx, &settings::SERVER_TRIM_SIZE)),
    };
    let sender = cx.clone();
    let choose = Callback::from(move |way: usize| {
        let (_, trimming, flush_threshold) = WAYS[way];
        if way != chosen {
            sender.edit(&|scenario| {
                GROUP_TRIMMING.set(scenario, Some(trimming));
                GROUP_FLUSH_THRESHOLD.set(scenario, flush_threshold);
            });
        }
    });
    let others = settings::TRIM_OPTIONS.iter().filter(|setting| ***setting != settings::SERVER_TRIM_SIZE);
    html! {
        <>
            {group("control", vec![choices("What servers do", &WAYS.map(|(name, ..)| name), Some(chosen), choose)])}
            {own}
            {slider(cx, &settings::SERVERS)}
            {slider(cx, &settings::LIMIT)}
            {fold("Pinot's other cuts", others.map(|setting| control(cx, setting)).collect())}
            {generator_fold(cx, settings::VALUES).unwrap_or_default()}
        </>
    }
}
