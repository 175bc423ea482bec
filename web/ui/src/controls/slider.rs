//! The control for a numeric setting: a slider, a typed field, the upstream name, and what is wrong with it.

use cutoff_core::scenario::settings::{DESCRIBED_PER_SEGMENT, DESCRIBED_RATE};
use cutoff_core::scenario::{Domain, Setting};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::control_footer;
use crate::format;
use crate::state::Action;
use crate::view::Cx;
use crate::widgets::{number_in, problem};

/// The round values that a slider stops at: every one if there are few, and else a dozen for each power of ten.
pub fn stops(setting: &Setting) -> Vec<i64> {
    let (least, most) = setting.usual;
    if most - least <= 200 {
        return (least..=most).collect();
    }
    let smallest = if matches!(setting.domain, Domain::Ratio) { Domain::ONE / 2 } else { 1 };
    let tenths = [10, 12, 15, 20, 25, 30, 40, 50, 60, 70, 80, 90];
    let round = (0..17).flat_map(|power| tenths.map(|tenths| tenths * 10i64.pow(power) / 10));
    let mut stops: Vec<i64> = [least]
        .into_iter()
        .chain(round.filter(|stop| (least.max(smallest)..most).contains(stop)))
        .chain([most])
        .collect();
    stops.dedup();
    stops
}

/// A mean or a rate is copied from another system, which gives it with a fraction. `8.000` is still not taken for 8.
fn rounded_mean(setting: &Setting, text: &str) -> Option<f64> {
    let is_mean = [&DESCRIBED_PER_SEGMENT, &DESCRIBED_RATE].contains(&setting);
    let is_ambiguous = text.strip_suffix(".000").is_some_and(|whole| whole.len() <= 3);
    format::read_number(text).filter(|_| is_mean && !is_ambiguous).map(f64::round)
}

/// Reads a typed number, with thousands grouped as the page groups them. An empty field may mean no value.
pub fn read(setting: &Setting, text: &str) -> Result<Option<i64>, String> {
    let text = text.trim();
    if text.is_empty() && setting.name == cutoff_core::scenario::settings::LIMIT.name {
        return Ok(None);
    }
    if let Some(rounded) = rounded_mean(setting, text) {
        return setting.parse_as(setting.label, &rounded.to_string()).map(Some).map_err(|error| error.message);
    }
    // To some people 8.000 is eight thousand, so it must not pass as 8.
    let is_ambiguous = matches!(setting.domain, Domain::Whole(..)) && text.contains('.') && !text.contains(['e', 'E']);
    if is_ambiguous {
        return Err(format!(
            "{} is a whole number, so \"{text}\" cannot have a point. Group thousands with commas.",
            setting.label
        ));
    }
    if let Domain::Choice(names) = setting.domain
        && let Some(choice) = (0..names.len() as i64).find(|&choice| format::setting(setting, Some(choice)) == text)
    {
        return Ok(Some(choice));
    }
    let text = if let Domain::Choice(_) = setting.domain { text.replace(' ', "") } else { format::ungrouped(text) };
    setting.parse_as(setting.label, &text).map(Some).map_err(|error| error.message)
}

#[derive(PartialEq, Properties)]
struct Props {
    setting: &'static Setting,
    value: Option<i64>,
    change: Callback<Option<i64>>,
    class: &'static str,
    footer: Html,
}

pub fn slider(cx: &Cx, setting: &'static Setting) -> Html {
    slider_at(cx, setting, setting.get(&cx.lab().scenario))
}

/// A slider that shows `value`, which the scenario need not have until it is moved.
pub fn slider_at(cx: &Cx, setting: &'static Setting, value: Option<i64>) -> Html {
    let change = cx.with(move |value| Action::Set(setting, value));
    html! { <Slider {setting} {value} {change} class={super::settings::class_of(cx, setting)} footer={control_footer(cx, setting)} /> }
}

/// A slider for a value of a tool's own, which the page keeps under `name`. Returns the value too.
pub fn kept_slider(cx: &Cx, name: &str, setting: &'static Setting, at_first: i64) -> (i64, Html) {
    let value = cx.kept(name).unwrap_or(at_first);
    let change = cx.keeper(name).reform(move |changed: Option<i64>| changed.unwrap_or(value));
    (value, html! { <Slider {setting} value={Some(value)} {change} class="control" footer={Html::default()} /> })
}

/// A slider for each of `settings` that the scenario has.
pub fn sliders(cx: &Cx, settings: &[&'static Setting]) -> Vec<Html> {
    settings
        .iter()
        .filter(|setting| setting.get(&cx.lab().scenario).is_some())
        .map(|setting| slider(cx, setting))
        .collect()
}

#[component]
fn Slider(Props { setting, value, change, class, footer }: &Props) -> Html {
    let (setting, value) = (*setting, *value);
    // What the user typed, with the value that it left in force. It is shown until something else changes that.
    let typed = use_state(|| None::<(String, Option<i64>)>);
    let text = typed.as_ref().filter(|(_, left)| *left == value).map(|(text, _)| text.clone());
    let wrong = text.as_ref().and_then(|text| read(setting, text).err());

    let on_type = {
        let (change, typed) = (change.clone(), typed.clone());
        move |event: InputEvent| {
            let text = event.target_unchecked_into::<HtmlInputElement>().value();
            let read = read(setting, &text).unwrap_or(value);
            typed.set(Some((text, read)));
            if read != value {
                change.emit(read);
            }
        }
    };
    let on_leave = {
        let (typed, is_right) = (typed.clone(), wrong.is_none());
        move |_| {
            if is_right {
                typed.set(None);
            }
        }
    };
    let stops = stops(setting);
    let (last, stop) = (stops.len() - 1, stops.partition_point(|&stop| stop < value.unwrap_or(i64::MAX)));
    let on_slide = {
        let change = change.clone();
        move |event: InputEvent| {
            typed.set(None);
            change.emit(stops.get(number_in(&event) as usize).copied());
        }
    };
    let shown = format::setting(setting, value);
    html! {
        <div class={*class}>
            <label title={setting.help}>
                <span>{setting.label}</span>
                <input type="text" inputmode="decimal" placeholder="none" autocomplete="off" aria-invalid={wrong.is_some().to_string()}
                    value={text.unwrap_or_else(|| shown.clone())} oninput={on_type} onblur={on_leave} />
            </label>
            <input type="range" min="0" max={last.to_string()} value={stop.min(last).to_string()} oninput={on_slide}
                aria-label={format!("{} slider", setting.label)} aria-valuetext={if shown.is_empty() { "none".into() } else { shown }} />
            {wrong.as_deref().map(problem)}
            {footer.clone()}
        </div>
    }
}

#[cfg(test)]
mod tests {
    use cutoff_core::scenario::settings::{self, FLUSH_THRESHOLD, LIMIT};

    use super::*;

    #[test]
    fn numbers_are_read_as_people_type_them_or_refused() {
        for text in ["8000", "8,000", " 8 000 ", "8e3"] {
            assert_eq!(read(&LIMIT, text), Ok(Some(8_000)), "{text}");
        }
        for text in ["8.000", "8,5", "-1", "many", ""] {
            assert!(read(&FLUSH_THRESHOLD, text).is_err(), "{text}");
        }
        assert_eq!(read(&LIMIT, ""), Ok(None));
        for text in ["19876.43", "19,875.5", "1.987643E4"] {
            assert_eq!(read(&DESCRIBED_PER_SEGMENT, text), Ok(Some(19_876)), "{text}");
        }
        assert!(read(&DESCRIBED_PER_SEGMENT, "8.000").is_err());
    }

    #[test]
    fn every_stop_of_every_slider_is_a_valid_value() {
        for setting in settings::all() {
            let stops = stops(setting);
            assert!(stops.is_sorted_by(|one, next| one < next), "{}", setting.name);
            for stop in stops {
                assert_eq!(setting.parse(&setting.written(stop).to_string()), Ok(stop));
            }
        }
    }
}
