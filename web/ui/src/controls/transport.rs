//! Play, pause, step, next decision, scrub and speed, with their keys.

use std::rc::Rc;

use cutoff_core::run::Weight;
use web_sys::Element;
use yew::prelude::*;

use crate::format::share;
use crate::state::{Action, Run, SPEEDS};
use crate::view::Cx;
use crate::widgets::{Drawing, Icon, Path, area, button, figure, icon, icon_button, number_in};

/// Half the width of the scrubber's thumb, which its track is inset by.
const THUMB: f64 = 8.0;

#[component]
pub fn Transport(cx: &Cx) -> Html {
    let (lab, speed) = (cx.lab(), SPEEDS[cx.state.speed]);
    let (cursor, last) = (lab.cursor, lab.shown().map_or(0, |run| run.last()));
    let scrub = cx.with(|event: InputEvent| Action::Seek(number_in(&event) as usize));
    let run = lab.shown().cloned();
    html! {
        <div class="transport" role="group" aria-label="Playback">
            {icon_button("", Icon::Start, "To the start (Home)", cx.on(Action::Seek(0)))}
            {icon_button("", Icon::Back, "Step back (Left arrow)", cx.on(Action::Step(-1)))}
            {play_button(cx)}
            {icon_button("", Icon::Forward, "Step forward (Right arrow)", cx.on(Action::Step(1)))}
            <button title="Shift + Right arrow" disabled={cursor == last} onclick={cx.on(Action::Decision(true))}>{"Next decision"}</button>
            <div class="timeline">
                {figure("Decisions on the timeline", move |width| timeline(run.as_ref(), cursor, width))}
                <input type="range" min="0" max={last.to_string()} value={cursor.to_string()} oninput={scrub}
                    aria-label="Step" aria-valuetext={format!("{cursor} of {last}")} />
            </div>
            <span class="note step">{format!("{cursor} / {last}")}</span>
            <span class="speed" title="Playback speed">{button("", &format!("{speed}×"), cx.on(Action::NextSpeed))}</span>
        </div>
    }
}

pub fn play_button(cx: &Cx) -> Html {
    let lab = cx.lab();
    let has_steps = lab.first() < lab.last();
    let (picture, label) = match lab.playing {
        true => (Icon::Pause, "Pause"),
        false => (Icon::Play, if lab.cursor == lab.last() && has_steps { "Replay" } else { "Play" }),
    };
    html! { <button class="primary play" title="Space" disabled={!has_steps} onclick={cx.on(Action::TogglePlay)}>{icon(picture)}{label}</button> }
}

/// The track, with a diamond for each decision, or a tick where they crowd, and a square for each verdict.
fn timeline(run: Option<&Rc<Run>>, cursor: usize, width: f64) -> Drawing {
    let mut drawing = Drawing::default();
    drawing.height = 32.0;
    let track = area(THUMB, 13.5, width - 2.0 * THUMB, 5.0);
    drawing.rect("track", track, 2.5);
    let Some(run) = run else { return drawing };
    let place = |index: usize| share(index as u64, run.last() as u64);
    drawing.rect("fill accent", track.part(0.0, place(cursor)), 2.5);
    let (mut decisions, mut verdicts) = (Path::default(), Path::default());
    let marked = |weight| {
        let events = run.events.iter().enumerate().take(run.last()).skip(1);
        Vec::from_iter(
            events.filter(|(_, event)| event.weight == weight).map(|(index, _)| track.x + place(index) * track.width),
        )
    };
    let (places, mut previous) = (marked(Weight::Decision), f64::MIN);
    let is_crowded = places.len() as f64 * 14.0 > width || places.windows(3).any(|three| three[2] - three[0] < 12.0);
    for x in places {
        if !is_crowded {
            decisions.step('M', &[(x - 5.0, 16.0), (x, 10.0), (x + 5.0, 16.0), (x, 22.0)]).step('z', &[]);
        } else if x - previous >= 4.0 {
            decisions.step('M', &[(x, 7.0), (x, 11.0)]);
            previous = x;
        }
    }
    marked(Weight::Verdict).into_iter().for_each(|x| verdicts.rect(area(x - 5.0, 11.0, 10.0, 10.0)));
    drawing.path("hollow accent", decisions);
    drawing.path("fill ringed plain", verdicts);
    drawing
}

/// Keys that work anywhere in the instance, except where a control needs them itself.
pub fn transport_keys(cx: &Cx) -> Callback<KeyboardEvent> {
    let dispatcher = cx.dispatcher.clone();
    Callback::from(move |event: KeyboardEvent| {
        let within = |selector| {
            event
                .target_dyn_into::<Element>()
                .is_some_and(|target| target.closest(selector).is_ok_and(|found| found.is_some()))
        };
        if event.default_prevented() || event.ctrl_key() || event.meta_key() || event.alt_key() {
            return;
        }
        let state = dispatcher.state();
        // A clicker's two keys turn the lesson's pages, or without one go from decision to decision.
        let turn = |forward: bool| match state.course() {
            Some(course) => Action::Lesson(Some(if forward { course.step + 1 } else { course.step.saturating_sub(1) })),
            None => Action::Decision(forward),
        };
        let action = match (event.key().as_str(), event.shift_key()) {
            _ if within("dialog, .editor") => return,
            (key @ ("PageDown" | "PageUp"), _) if state.presenting || state.course().is_some() => {
                turn(key == "PageDown")
            }
            ("Escape", _) if state.presenting => Action::Present(false),
            _ if within(":not(.timeline) > input, select, textarea, .scroll") => return,
            (" ", _) if !within("button, summary") => Action::TogglePlay,
            ("ArrowLeft", false) => Action::Step(-1),
            ("ArrowRight", false) => Action::Step(1),
            ("ArrowLeft", true) => Action::Decision(false),
            ("ArrowRight", true) => Action::Decision(true),
            ("Home", _) => Action::Seek(0),
            ("End", _) => Action::Seek(usize::MAX),
            _ => return,
        };
        event.prevent_default();
        dispatcher.dispatch(action);
    })
}
