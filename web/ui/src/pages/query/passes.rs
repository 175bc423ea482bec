//! "The planner's passes": the plan as written and after each pass that changed it, and what switching one off costs.

use std::rc::Rc;

use cutoff_core::run::{PassOutline, Summary};
use cutoff_core::scenario::settings;
use cutoff_lab::job::{Reply, Task};
use yew::prelude::*;

use crate::format::{counted, grouped};
use crate::state::Action;
use crate::view::batch::use_settled;
use crate::view::{Tool, View};
use crate::widgets::{Tone, badge, button, group, note, toggle};

pub const TOOL: Tool =
    Tool { id: "passes", title: "The planner's passes", view: |view| html! { <Passes ..view.clone() /> }, found: None };
/// The name under which the page keeps the option of the pass that is shown.
const SHOWN: &str = "pass";

/// The rows that scans have read, and that every operator has returned.
fn rows_handled(summary: &Summary) -> u64 {
    let read = summary.scans.iter().map(|scan| scan.rows_read);
    summary.returned.iter().copied().chain(read).fold(0, u64::saturating_add)
}

/// One plan, with the lines marked that the other does not have.
fn plan(title: &str, own: &PassOutline, other: Option<&PassOutline>, class: &'static str) -> Html {
    let line = |place: usize| {
        let (depth, text) = &own.lines[place];
        let is_changed = other.is_some_and(|other| {
            !other.lines.iter().any(|(_, known)| known == text) || parent(own, place) != parent_of(other, text)
        });
        let text = if is_changed {
            html! { <mark {class}>{text}</mark> }
        } else {
            text.into()
        };
        let margin = if is_changed { "• " } else { "  " };
        let indent = format!("{margin}{}", "  ".repeat(*depth as usize));
        html! { <>{indent}{text}{"\n"}</> }
    };
    html! { <div class="stack"><strong>{title}</strong><pre class="logical scroll" tabindex="0">{(0..own.lines.len()).map(line).collect::<Html>()}</pre></div> }
}

/// The first word of the step that takes a line's rows, so that a step which has only moved is seen to have changed.
fn parent(plan: &PassOutline, place: usize) -> Option<&str> {
    let (depth, text) = &plan.lines[place];
    let above = plan.lines[..place].iter().rfind(|(other, _)| other < depth).filter(|_| text.contains("join"));
    above.and_then(|(_, text)| text.split(' ').next())
}

fn parent_of<'a>(plan: &'a PassOutline, text: &str) -> Option<&'a str> {
    parent(plan, plan.lines.iter().position(|(_, own)| own == text)?)
}

#[component]
fn Passes(view: &View) -> Html {
    let (cx, run) = (&view.cx, &view.run);
    let passes = &run.outline.passes;
    let setting_of = |pass: &PassOutline| settings::named(&pass.option);
    let is_off = |pass: &PassOutline| setting_of(pass).is_some_and(|setting| !setting.is_on(&run.scenario));
    let mut with_all = run.scenario.run_alone();
    settings::PASSES.iter().for_each(|pass| pass.set(&mut with_all, None));
    let (answers, is_current) =
        use_settled(cx, Vec::from_iter(passes.iter().any(is_off).then(|| (Rc::new(with_all), Task::Measure))));

    let matters =
        |&place: &usize| place == 0 || is_off(&passes[place]) || passes[place].lines != passes[place - 1].lines;
    let listed = Vec::from_iter((0..passes.len()).filter(matters));
    let kept = listed.iter().copied().find(|&place| cx.lab().kept(SHOWN) == Some(&passes[place].option));
    let Some(shown) = kept.or(listed.get(1).or(listed.first()).copied()) else {
        return note("This scenario has no query to plan.");
    };
    let tab = |&place: &usize| {
        toggle(
            "",
            &passes[place].name,
            place == shown,
            cx.on(Action::Keep(SHOWN.into(), passes[place].option.as_str().into())),
        )
    };
    let pass = &passes[shown];
    let plans = match shown.checked_sub(1).map(|before| &passes[before]) {
        Some(before) => {
            group("halves", vec![plan("Before", before, Some(pass), "bad"), plan("After", pass, Some(before), "good")])
        }
        None => plan("The logical plan. Rows flow upwards", pass, None, ""),
    };
    let switch = setting_of(pass).map(|setting| {
        let (label, value) = if is_off(pass) { ("Switch it on", None) } else { ("Switch it off", Some(0)) };
        group("buttons", vec![button("", label, cx.on(Action::Set(setting, value)))])
    });
    let cost = match (answers.reply(0), run.summary()) {
        (Some(Reply::Measured(usual)), Some(own)) if is_current && passes.iter().any(is_off) => {
            let [usual, own] = [&**usual, own].map(rows_handled);
            let reason = format!(
                "With every pass on, they handle {}. Both count the rows that scans read, and those that each operator returns.",
                grouped(usual)
            );
            badge(
                if own > usual { Tone::Warn } else { Tone::Plain },
                &format!("The operators now handle {}", counted(own, "row")),
                &reason,
            )
        }
        _ => Html::default(),
    };
    let lead = is_off(pass).then_some("This pass is off. When it is on: ");
    let idle = (listed.len() == 1)
        .then(|| note("No pass changes this plan. Add a WHERE, or list several tables with commas."));
    html! {
        <>
            <div class="buttons" role="group" aria-label="Passes">{listed.iter().map(tab).collect::<Html>()}</div>
            <p>{lead}{&pass.purpose}</p>
            {plans}{idle}{switch}{cost}
        </>
    }
}
