//! What an instance does besides drawing: running jobs, scrolling, and telling its host what happens.

use std::rc::Rc;

use cutoff_core::scenario::json;
use gloo::timers::callback::Interval;
use serde::Serialize;
use wasm_bindgen::prelude::*;
use yew::prelude::*;

use crate::app::Cx;
use crate::state::{Action, Landing, Panel, SPEEDS, Status};
use crate::{code, host, tools};

/// At normal speed a run plays for about this long, unless that would make its steps too slow.
const RUN_MS: f64 = 18_000.0;
const SLOWEST_STEP_MS: f64 = 1_300.0;
/// Faster playback skips steps instead of drawing more often.
const FRAME_MS: f64 = 50.0;

/// The elements that the effects act on.
pub struct Parts {
    pub root: NodeRef,
    pub story: NodeRef,
    pub stages: NodeRef,
}

#[hook]
pub fn use_effects(cx: &Cx) -> Parts {
    use_playback(cx);
    use_rest(cx);
    use_run(cx);
    use_pin(cx);
    use_events(cx);
    let (host, place) = (cx.host.clone(), cx.state.visits);
    use_effect(move || {
        if place > 0 {
            host.changed(place)
        }
    });
    Parts { root: use_presenter_focus(cx), story: use_story_in_view(cx), stages: use_stage_fitted(cx) }
}

/// The milliseconds between ticks, and the steps in a tick.
fn pace(steps: usize, speed: f64) -> (u32, usize) {
    let step_ms = (RUN_MS / steps.max(1) as f64).min(SLOWEST_STEP_MS) / speed;
    let stride = (FRAME_MS / step_ms).ceil();
    ((step_ms * stride) as u32, stride as usize)
}

#[hook]
fn use_playback(cx: &Cx) {
    let (lab, dispatcher) = (cx.lab(), cx.dispatcher.clone());
    let steps = lab.shown().map_or(0, |run| run.last());
    use_effect_with((lab.playing && !cx.state.resting).then(|| pace(steps, SPEEDS[cx.state.speed])), move |&pace| {
        let timer = pace.map(|(ms, stride)| Interval::new(ms, move || dispatcher.dispatch(Action::Tick(stride))));
        move || drop(timer)
    });
}

/// Takes the focus from the Present button, so that Space plays the run and does not press that again.
#[hook]
fn use_presenter_focus(cx: &Cx) -> NodeRef {
    let node = use_node_ref();
    let root = node.clone();
    use_effect_with(cx.state.presenting, move |&is_presenting| {
        if let Some(root) = root.cast::<web_sys::HtmlElement>().filter(|_| is_presenting) {
            let _ = root.focus();
        }
    });
    node
}

/// Asks for the second download when a run waits for it, and else after a run if the tools or the editor are on offer.
#[hook]
fn use_rest(cx: &Cx) {
    let state = &cx.state;
    let is_due = match state.lab().status {
        Status::Running(_) => state.lacks_code(),
        _ => state.visits > 0 && state.rest_failure.is_none() && (state.shows(Panel::Tools) || state.shows(Panel::Sql)),
    };
    let (host, dispatcher) = (cx.host.clone(), cx.dispatcher.clone());
    use_effect_with((is_due && code::rest().is_none()).then(|| state.lab().status.clone()), move |asked| {
        if asked.is_some() {
            host.complete(Closure::once_into_js(move |thrown: JsValue| {
                dispatcher.dispatch(Action::HeardRest((!thrown.is_undefined()).then(|| host::refusal(thrown))))
            }));
        }
    });
}

/// Keeps the awaited run under way, and cancels it when another takes its place.
/// It is a memo and not an effect so that the worker runs while the page is drawn.
#[hook]
fn use_run(cx: &Cx) {
    let awaited = if let Status::Running(run) = cx.lab().status { Some(run) } else { None };
    use_memo(awaited.filter(|_| !cx.state.lacks_code()), |awaited| {
        awaited.map(|run| {
            let (dispatcher, scenario) = (cx.dispatcher.clone(), &cx.lab().scenario);
            let hear = move |answer| dispatcher.dispatch(Action::Heard(run, Box::new(answer)));
            cx.engine.submit(scenario, &cx.state.task(scenario), Box::new(hear))
        })
    });
}

/// Runs a link's run A. It waits for run B, which asks for any files that are missing.
#[hook]
fn use_pin(cx: &Cx) {
    let lab = cx.lab();
    let may_run = lab.status == Status::Ready && lab.pin_refusal.is_none();
    let awaited = lab.pinning.as_ref().filter(|_| may_run).map(|(scenario, _)| scenario.clone());
    let cx = cx.clone();
    use_effect_with((cx.state.visits, awaited), move |(_, awaited)| {
        let ticket = awaited.as_ref().map(|scenario| {
            let dispatcher = cx.dispatcher.clone();
            let hear = move |answer| dispatcher.dispatch(Action::HeardPin(Box::new(answer)));
            cx.engine.submit(scenario, &cx.state.task(scenario), Box::new(hear))
        });
        move || drop(ticket)
    });
}

#[derive(Serialize)]
struct Ready {
    steps: usize,
    step: usize,
}

#[derive(Serialize)]
struct Decision {
    step: usize,
    text: String,
    rule: String,
}

/// Tells the host when a run ends, and of each decision that the cursor lands on or plays past.
#[hook]
fn use_events(cx: &Cx) {
    let earlier = use_mut_ref(|| None);
    let (cx, lab) = (cx.clone(), cx.lab().clone());
    use_effect_with((lab.status.clone(), lab.good.as_ref().map(Rc::as_ptr), lab.cursor), move |(status, run, step)| {
        let before = earlier.replace(Some((*run, *step, lab.playing))).filter(|(other, ..)| other == run);
        let (Status::Ready, Some(good), Some(_)) = (status, &lab.good, &cx.state.embed) else {
            return lab.refusal().into_iter().for_each(|error| cx.host.tell("error", &json::print(error)));
        };
        if before.is_none() {
            cx.host.tell("ready", &json::print(&Ready { steps: good.events.len(), step: *step }));
        }
        let from = before.filter(|&(_, from, played)| played && from < *step).map_or(*step, |(_, from, _)| from + 1);
        for step in good.decisions().filter(|decision| (from.max(1)..=*step).contains(decision)) {
            let told = cx.state.sentence(step);
            let text = format!("{} {}", told.lead, told.rest).trim().to_owned();
            cx.host.tell("decision", &json::print(&Decision { step, text, rule: told.rule }));
        }
    });
}

/// Scrolls to the story when a run starts to play, since a tool far beneath it may have asked for that.
#[hook]
fn use_story_in_view(cx: &Cx) -> NodeRef {
    let (node, lab) = (use_node_ref(), cx.lab());
    let (story, may_scroll) = (node.clone(), lab.good.is_some() && cx.state.embed.is_none());
    use_effect_with(matches!(lab.status, Status::Running(_)) && lab.landing == Landing::Play, move |&starts| {
        story.cast().filter(|_| starts && may_scroll).inspect(tools::reveal);
    });
    node
}

#[hook]
fn use_stage_fitted(cx: &Cx) -> NodeRef {
    let (node, lab) = (use_node_ref(), cx.lab());
    let (stage, host) = (node.clone(), cx.host.clone());
    let shown = cx.state.presenting.then(|| (cx.state.page, lab.operator, lab.good.as_ref().map(Rc::as_ptr)));
    use_effect_with(shown, move |shown| {
        let stop = shown.and(stage.cast()).map(|stage| host.fit(&stage));
        move || drop(stop.map(|stop| stop.call0(&JsValue::NULL)))
    });
    node
}
