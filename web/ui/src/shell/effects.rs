//! What an instance does besides drawing: running jobs, scrolling, and telling its host what happens.

use std::rc::Rc;

use gloo::timers::callback::Timeout;
use wasm_bindgen::prelude::*;
use yew::prelude::*;

use crate::host::{self, News};
use crate::state::{Action, Lab, SPEEDS, Status};
use crate::view::Cx;
use crate::{pages, tools};

/// At normal speed a step stays long enough to be read, unless the run would then play for much longer than this.
const RUN_MS: f64 = 70_000.0;
const STEP_MS: f64 = 1_400.0;
/// A decision has more to read, and so has the last step before a figure repeats.
const DECISION_STEPS: f64 = 2.0;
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
    use_run(cx);
    use_pin(cx);
    use_events(cx);
    let (host, has_begun) = (cx.host.clone(), cx.state.visits > 0);
    use_effect(move || {
        if has_begun {
            host.changed()
        }
    });
    Parts { root: use_presenter_focus(cx), story: use_story_in_view(cx), stages: use_stage_fitted(cx) }
}

/// The milliseconds until the next tick, and the steps in that tick.
fn pace(lab: &Lab, speed: f64) -> (u32, usize) {
    let is_decision = lab.cursor == lab.last() || lab.shown().is_some_and(|run| run.is_decision(lab.cursor));
    let usual_ms = (RUN_MS / (lab.last() - lab.first()).max(1) as f64).min(STEP_MS);
    let step_ms = usual_ms * if is_decision { DECISION_STEPS } else { 1.0 } / speed;
    let stride = (FRAME_MS / step_ms).ceil();
    ((step_ms * stride) as u32, stride as usize)
}

#[hook]
fn use_playback(cx: &Cx) {
    let (lab, dispatcher) = (cx.lab(), cx.dispatcher.clone());
    let pace = (lab.playing && !cx.state.resting).then(|| pace(lab, SPEEDS[cx.state.speed]));
    use_effect_with((pace, lab.cursor), move |&(pace, _)| {
        let timer = pace.map(|(ms, stride)| Timeout::new(ms, move || dispatcher.dispatch(Action::Tick(stride))));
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

/// Keeps the awaited run under way, and cancels it when another takes its place.
/// It is a memo and not an effect so that the worker runs while the page is drawn.
#[hook]
fn use_run(cx: &Cx) {
    let awaited = if let Status::Running(run) = cx.lab().status { Some(run) } else { None };
    use_memo(awaited, |awaited| {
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

/// Tells the host when a run ends, and of each decision that the cursor lands on or plays past.
#[hook]
fn use_events(cx: &Cx) {
    let earlier = use_mut_ref(|| None);
    let (cx, lab) = (cx.clone(), cx.lab().clone());
    use_effect_with(
        (lab.status.clone(), lab.good.as_ref().map(Rc::as_ptr), lab.cursor),
        move |(status, run, cursor)| {
            let tell = |news: News| cx.host.tell(host::typed(&news));
            let before = earlier.replace(Some((*run, *cursor, lab.playing))).filter(|(other, ..)| other == run);
            let (Status::Ready, Some(good), Some(_)) = (status, &lab.good, &cx.state.embed) else {
                return lab.refusal().into_iter().for_each(|error| tell(News::Error(error.clone())));
            };
            if before.is_none() {
                tell(News::Ready {
                    steps: good.steps().count(),
                    step: good.steps().filter(|step| step < cursor).count(),
                });
            }
            let played_from = before.filter(|&(_, from, was_playing)| was_playing && from < *cursor);
            let passed = played_from.map_or(*cursor, |(_, from, _)| from + 1).max(1)..=*cursor;
            for (step, index) in
                good.steps().enumerate().filter(|&(_, index)| passed.contains(&index) && good.is_decision(index))
            {
                let told = pages::sentence(&cx.state, index);
                tell(News::Decision {
                    step,
                    text: format!("{} {}", told.lead, told.rest).trim().to_owned(),
                    rule: told.rule,
                });
            }
        },
    );
}

/// Scrolls to the story when a run starts to play, since a tool far beneath it may have asked for that.
///
/// It follows a count, and not the run's status: a quick run can end before the effects of its start are due.
#[hook]
fn use_story_in_view(cx: &Cx) -> NodeRef {
    let node = use_node_ref();
    let (story, is_site) = (node.clone(), cx.state.embed.is_none());
    use_effect_with(cx.state.replays, move |&replays| {
        story.cast().filter(|_| replays > 0 && is_site).inspect(tools::reveal);
    });
    node
}

#[hook]
fn use_stage_fitted(cx: &Cx) -> NodeRef {
    let (node, lab) = (use_node_ref(), cx.lab());
    let (stage, host) = (node.clone(), cx.host.clone());
    let shown = cx
        .state
        .presenting
        .then(|| (cx.state.page, lab.operator, lab.selected_node(), lab.good.as_ref().map(Rc::as_ptr)));
    use_effect_with(shown, move |shown| {
        let stop = shown.and(stage.cast()).map(|stage| host.fit(&stage));
        move || drop(stop.map(|stop| stop.call0(&JsValue::NULL)))
    });
    node
}
