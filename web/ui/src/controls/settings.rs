//! Controls other than the slider.

use cutoff_core::scenario::{Domain, Origin, Setting, settings};
use yew::prelude::*;

use crate::format::{self, counted};
use crate::state::Action;
use crate::view::Cx;
use crate::widgets::{choices, group, note, refusal, select, text_field};

/// What goes under a setting's control: its name, the engine's objection to it, and its help.
pub(super) fn control_footer(cx: &Cx, setting: &Setting) -> Html {
    // The path of an error in a table begins with that table's own.
    let (path, within_table) = (setting.path(), format!(".{}", setting.path()));
    let refused = cx.lab().refusal();
    let refused =
        refused.filter(|error| error.field.eq_ignore_ascii_case(&path) || error.field.ends_with(&within_table));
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

/// The control for a setting with a few values, which `names` gives from the least up.
pub fn setting_choices(cx: &Cx, setting: &'static Setting, names: &[&str]) -> Html {
    let least = setting.usual.0;
    let chosen = usize::try_from(setting.value(&cx.lab().scenario) - least).ok();
    let choose = cx.with(move |index| Action::Set(setting, Some(least + index as i64)));
    group(class_of(cx, setting), vec![choices(setting.label, names, chosen, choose), control_footer(cx, setting)])
}

/// The control of the setting that a page sweeps first is its main one, which a phone keeps on screen.
pub(super) fn class_of(cx: &Cx, setting: &Setting) -> &'static str {
    let scenario = &cx.lab().scenario;
    let (main, _) = ((cx.face)(&cx.state, scenario).sweep)(scenario);
    if main == setting { "control main" } else { "control" }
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
        crate::widgets::fold("The generated data", sliders)
    })
}

/// A field whose text the page keeps under `name`.
pub fn kept_field(cx: &Cx, name: &str, label: &'static str, at_first: &str) -> (String, Html) {
    let text = cx.lab().kept(name).unwrap_or(at_first);
    (text.to_owned(), text_field(label, text, cx.keeper(name)))
}

/// The choice of data, and the query that runs on it.
pub fn sample_picker(cx: &Cx) -> Html {
    let (samples, lab) = (cx.state.topic().samples, cx.lab());
    // A title makes claims about the query and the settings too, so it stands alone only for the sample as it ships.
    let other = match lab.sample {
        None => Some("Your own scenario".to_owned()),
        Some(sample) if cx.state.sample(sample) != *lab.scenario => Some(format!("Edited: {}", samples[sample].title)),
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

    let picker = select("Data", names.collect(), chosen, choose);
    let about = note(&(size + lab.sample.map_or("", |sample| samples[sample].note)));
    // A profile has no setting, so the choice of one is the main control.
    match lab.scenario.profile {
        Some(_) => html! { <>{group("control main", vec![picker])}{about}</> },
        None => group("control", vec![picker, about]),
    }
}
