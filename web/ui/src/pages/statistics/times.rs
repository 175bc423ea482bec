//! The typed fields for the boundary and the range.

use cutoff_core::scenario::Setting;
use cutoff_core::scenario::settings::{BOUNDARY, RANGE_FROM, RANGE_TO};
use cutoff_core::table::time;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::state::Action;
use crate::view::Cx;
use crate::widgets::{button, group, problem};

/// The start of the year 1000. A time before it is a year that is still being typed.
const FOUR_DIGITS: f64 = -30_610_224_000_000.0;

pub fn fields(cx: &Cx) -> Vec<Html> {
    let field = |setting: &'static Setting, label| html! { <Instant cx={cx.clone()} {setting} {label} /> };
    let clear = |setting: &'static Setting, label| {
        setting
            .get(&cx.lab().scenario)
            .map(|_| button("link", label, cx.on(Action::Set(setting, None))))
            .unwrap_or_default()
    };
    vec![
        field(&BOUNDARY, "Boundary, UTC (empty: derived)"),
        field(&RANGE_FROM, "Range from, UTC"),
        field(&RANGE_TO, "Range to, UTC"),
        group("buttons", vec![clear(&BOUNDARY, "Derive the boundary"), clear(&RANGE_FROM, "Remove the range")]),
    ]
}

#[derive(PartialEq, Properties)]
struct Props {
    cx: Cx,
    setting: &'static Setting,
    label: &'static str,
}

/// Whether moving one end of the range to `instant` would push the other.
fn crosses(cx: &Cx, setting: &Setting, instant: i64) -> bool {
    let scenario = &cx.lab().scenario;
    match RANGE_FROM.get(scenario).zip(RANGE_TO.get(scenario)).filter(|(from, to)| from < to) {
        Some((_, to)) if *setting == RANGE_FROM => instant > to,
        Some((from, _)) if *setting == RANGE_TO => instant < from,
        _ => false,
    }
}

/// A field passes through empty and absurd times while it is typed in. Only a whole one that fits is taken.
#[component]
fn Instant(Props { cx, setting, label }: &Props) -> Html {
    let (node, is_crossing, setting) = (use_node_ref(), use_state_eq(|| false), *setting);
    let (element, set_crossing) = (node.clone(), is_crossing.setter());
    use_effect_with(setting.get(&cx.lab().scenario), move |&instant| {
        let is_shown =
            |field: &HtmlInputElement| instant.is_some_and(|instant| field.value_as_number() == instant as f64);
        if let Some(field) = element.cast::<HtmlInputElement>().filter(|field| !is_shown(field)) {
            field.set_value(&instant.map(|instant| time::format(instant).replace(' ', "T")).unwrap_or_default());
        }
        set_crossing.set(false);
    });
    let (sender, set_crossing) = (cx.clone(), is_crossing.setter());
    let onchange = move |event: Event| {
        let typed = event.target_unchecked_into::<HtmlInputElement>().value_as_number();
        let whole = (typed >= FOUR_DIGITS).then_some(typed as i64);
        let is_crossing = whole.is_some_and(|instant| crosses(&sender, setting, instant));
        set_crossing.set(is_crossing);
        if whole.is_some() && !is_crossing {
            sender.send(Action::Set(setting, whole));
        }
    };
    let warning = is_crossing.then(|| problem("The range would end before it starts, so it stays as it was."));
    html! {
        <div class="control">
            <label class="select"><span>{label}</span><input ref={node} type="datetime-local" {onchange} /></label>
            {warning.unwrap_or_default()}
        </div>
    }
}
