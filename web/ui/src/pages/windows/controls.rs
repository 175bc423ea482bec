//! The Windows page's settings.

use cutoff_core::decisions::windows::TIMER;
use cutoff_core::scenario::settings::{self, DELAY, EVERY_MS, EVERY_ROWS};
use yew::prelude::*;

use crate::controls::{generator_fold, setting_choices, slider, sliders};
use crate::state::Action;
use crate::view::Cx;
use crate::widgets::{Tone, badge, button, choices, fold, group, text_field};

pub fn view(cx: &Cx) -> Html {
    let scenario = &cx.lab().scenario;
    let unit =
        cx.with(|unit| if unit == 0 { Action::Set(&EVERY_ROWS, Some(1)) } else { Action::Set(&EVERY_MS, Some(200)) });
    let watermarks = match DELAY.get(scenario) {
        Some(_) => sliders(cx, &[&DELAY, &EVERY_ROWS, &EVERY_MS]),
        None if scenario.watermarks.is_some() => {
            vec![badge(Tone::Plain, "No bounded delay", "The watermarks are scripted."), watermark_buttons(cx)]
        }
        None => vec![
            badge(Tone::Plain, "No watermarks", "Only the end of input releases rows, and the arithmetic is exact."),
            watermark_buttons(cx),
        ],
    };
    let sender = cx.clone();
    let follow = Callback::from(move |text: String| {
        text.trim()
            .parse::<u32>()
            .ok()
            .and_then(|number| number.checked_sub(1))
            .into_iter()
            .for_each(|key| sender.send(Action::Follow(key)));
    });
    html! {
        <>
            {watermarks}
            {setting_choices(cx, &settings::FRAME, &["ROWS", "RANGE"])}
            {setting_choices(cx, &settings::OVER_VERSION, &["1", "2"])}
            if scenario.rules.contains_key(TIMER.name) {
                {badge(Tone::Accent, "Your rule races this version", "They get the same rows and watermarks. Your rule gives the result, and is what a sweep or A/B measures.")}
            } else {
                {badge(Tone::Accent, "Both versions run", "They get the same rows and watermarks. The one chosen here gives the result, and is what a sweep or A/B measures.")}
            }
            {fold("Clock, instances and budget", vec![
                choices("Watermarks by", &["rows", "the clock"], DELAY.get(scenario).map(|_| usize::from(EVERY_MS.get(scenario).is_some())), unit),
                DELAY.get(scenario).map(|_| watermark_buttons(cx)).unwrap_or_default(),
                slider(cx, &settings::SERVERS),
                slider(cx, &settings::STATE_BUDGET),
                text_field("Follow the key that arrived as number", &(cx.lab().key + 1).to_string(), follow),
            ])}
            {generator_fold(cx, settings::STREAM).unwrap_or_default()}
        </>
    }
}

/// Buttons that give the window a bounded delay if it has none, and take its watermarks away if it has any.
pub fn watermark_buttons(cx: &Cx) -> Html {
    let scenario = &cx.lab().scenario;
    let mut buttons = Vec::new();
    if DELAY.get(scenario).is_none() {
        buttons.push(button("", "Use a bounded delay", cx.on(Action::Set(&DELAY, Some(1_000)))));
    }
    if scenario.watermarks.is_some() {
        buttons.push(button("", "Remove watermarks", cx.on(Action::RemoveWatermarks)));
    }
    group("buttons", buttons)
}
