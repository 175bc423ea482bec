//! Controls other than the slider.

use cutoff_core::Scenario;
use cutoff_core::scenario::{Domain, Origin, Setting, settings};
use web_sys::{HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

use super::{group, note, refusal, toggle};
use crate::app::Cx;
use crate::format::{self, counted};
use crate::state::Action;

/// What goes under a setting's control: its name, the engine's objection to it, and its help.
pub(super) fn control_footer(cx: &Cx, setting: &Setting) -> Html {
    let refused = cx.lab().refusal().filter(|error| error.field.eq_ignore_ascii_case(&setting.path()));
    let whose = match setting.origin {
        Origin::Cutoff => " (Cutoff's own)",
        Origin::ImpalaProposal => " (proposed)",
        _ => "",
    };
    let name: Html = setting.name.split_inclusive('_').map(|part| html! { <>{part}<wbr /></> }).collect();
    html! {
        <>
            {refusal(refused)}
            if setting.is_option() {
                <details class="help"><summary><code>{name}</code>{whose}</summary>{note(setting.help)}</details>
            }
        </>
    }
}

/// A row of buttons, of which the one at `chosen` is pressed.
pub fn choices(label: &str, names: &[&str], chosen: Option<usize>, choose: Callback<usize>) -> Html {
    let choice = |(index, name): (usize, &&str)| toggle("", name, chosen == Some(index), choose.reform(move |_| index));
    labelled(label, names.iter().enumerate().map(choice).collect())
}

/// Buttons that share a label.
pub fn labelled(label: &str, buttons: Vec<Html>) -> Html {
    html! { <div class="choices" role="group" aria-label={label.to_owned()}><span>{label}</span>{group("buttons", buttons)}</div> }
}

/// The control for a setting with a few values, which `names` gives from the least up.
pub fn setting_choices(cx: &Cx, setting: &'static Setting, names: &[&str]) -> Html {
    let least = setting.usual.0;
    let chosen = usize::try_from(setting.value(&cx.lab().scenario) - least).ok();
    let choose = cx.with(move |index| Action::Set(setting, Some(least + index as i64)));
    group("control", vec![choices(setting.label, names, chosen, choose), control_footer(cx, setting)])
}

/// Whether a setting means anything in a scenario. LIMIT does even while it is unset.
pub fn has_control(setting: &Setting, scenario: &Scenario) -> bool {
    *setting == settings::LIMIT || setting.get(scenario).is_some()
}

/// The plain control for any setting.
pub fn control(cx: &Cx, setting: &'static Setting) -> Html {
    let (least, most) = setting.usual;
    if most - least > 3 {
        return super::slider(cx, setting);
    }
    let names = Vec::from_iter((least..=most).map(|value| format::setting(setting, Some(value))));
    let names = if matches!(setting.domain, Domain::Flag) {
        vec!["off", "on"]
    } else {
        names.iter().map(String::as_str).collect()
    };
    setting_choices(cx, setting, &names)
}

/// The sliders that shape generated data, if the scenario has any.
pub fn generator_fold(cx: &Cx, settings: &[&'static Setting]) -> Option<Html> {
    let mut sliders = super::sliders(cx, settings);
    (!sliders.is_empty()).then(|| {
        sliders.push(super::slider(cx, &settings::SEED));
        super::fold("The generated data", sliders)
    })
}

/// The number in the input that an event came from.
pub fn number_in(event: &impl TargetCast) -> f64 {
    event.target_unchecked_into::<HtmlInputElement>().value_as_number()
}

pub fn text_field(label: &'static str, text: &str, change: Callback<String>) -> Html {
    let oninput = change.reform(|event: InputEvent| event.target_unchecked_into::<HtmlInputElement>().value());
    html! { <label class="select"><span>{label}</span><input type="text" autocomplete="off" value={text.to_owned()} {oninput} /></label> }
}

/// A field whose text the page keeps under its label.
pub fn kept_field(cx: &Cx, label: &'static str, at_first: &str) -> (String, Html) {
    let text = cx.lab().kept(label).unwrap_or(at_first);
    (text.to_owned(), text_field(label, text, cx.keeper(label)))
}

pub fn select(label: &str, names: Vec<String>, chosen: usize, choose: Callback<usize>) -> Html {
    html! { <Select label={label.to_owned()} {names} {chosen} {choose} /> }
}

#[derive(PartialEq, Properties)]
struct SelectProps {
    label: String,
    names: Vec<String>,
    chosen: usize,
    choose: Callback<usize>,
}

#[component]
fn Select(props: &SelectProps) -> Html {
    let (node, chosen) = (use_node_ref(), props.chosen as i32);
    // Once the user has picked an option, the `selected` attribute no longer moves the selection.
    let element = node.clone();
    use_effect(move || element.cast::<HtmlSelectElement>().iter().for_each(|select| select.set_selected_index(chosen)));
    let onchange = props
        .choose
        .reform(|event: Event| event.target_unchecked_into::<HtmlSelectElement>().selected_index() as usize);
    html! {
        <label class="select">
            <span>{&props.label}</span>
            <select ref={node} aria-label={props.label.clone()} {onchange}>
                {props.names.iter().enumerate().map(|(key, name)| html! { <option {key}>{name}</option> }).collect::<Html>()}
            </select>
        </label>
    }
}

/// The choice of data, and the query that runs on it.
pub fn sample_picker(cx: &Cx) -> Html {
    let (samples, lab) = (cx.state.page().samples, cx.lab());
    // A title makes claims about the query and the settings too, so it stands alone only for the sample as it ships.
    let other = match lab.sample.map(|sample| &samples[sample]) {
        None => Some("Your own scenario".to_owned()),
        Some(sample) if sample.scenario() != *lab.scenario => Some(format!("Edited: {}", sample.title)),
        Some(_) => None,
    };
    let chosen = lab.sample.filter(|_| other.is_none()).unwrap_or(samples.len());
    let names = samples.iter().map(|sample| sample.title.to_owned()).chain(other);
    let sender = cx.clone();
    let choose = Callback::from(move |sample| {
        if sample < samples.len() {
            sender.send(Action::Sample(sample));
        }
    });
    let on_this_data = lab.shown().filter(|run| run.scenario.tables.keys().eq(lab.scenario.tables.keys()));
    let size = match on_this_data.map(|run| run.outline.tables.as_slice()) {
        Some([table]) => format!("{}, {}. ", counted(table.segments.into(), "segment"), counted(table.rows, "row")),
        _ => String::new(),
    };

    html! {
        <div class="control">
            {select("Data", names.collect(), chosen, choose)}
            {note(&(size + lab.sample.map_or("", |sample| samples[sample].note)))}
        </div>
    }
}
