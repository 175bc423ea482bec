//! Buttons that choose, text fields and menus.

use web_sys::{HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

use super::{group, toggle};

/// A row of buttons, of which the one at `chosen` is pressed.
pub fn choices(label: &str, names: &[&str], chosen: Option<usize>, choose: Callback<usize>) -> Html {
    let choice = |(index, name): (usize, &&str)| toggle("", name, chosen == Some(index), choose.reform(move |_| index));
    labelled(label, names.iter().enumerate().map(choice).collect())
}

/// Buttons that share a label.
pub fn labelled(label: &str, buttons: Vec<Html>) -> Html {
    html! { <div class="choices" role="group" aria-label={label.to_owned()}><span>{label}</span>{group("buttons", buttons)}</div> }
}

/// The number in the input that an event came from.
pub fn number_in(event: &impl TargetCast) -> f64 {
    event.target_unchecked_into::<HtmlInputElement>().value_as_number()
}

pub fn text_field(label: &'static str, text: &str, change: Callback<String>) -> Html {
    let oninput = change.reform(|event: InputEvent| event.target_unchecked_into::<HtmlInputElement>().value());
    html! { <label class="select"><span>{label}</span><input type="text" autocomplete="off" value={text.to_owned()} {oninput} /></label> }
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
