//! The sentence about the current step, and the state of the run behind it.

use yew::prelude::*;

use super::{button, group, note, problem, progress};
use crate::app::{Cx, View};
use crate::format::counted;
use crate::pages::Sentence;
use crate::state::{Action, Status};

pub fn story(cx: &Cx, view: Option<&View>) -> Html {
    let Sentence { lead, rest, rule } = match view {
        Some(view) => (cx.state.page().sentence)(&view.run, view.cursor()),
        None => Sentence { lead: cx.state.page().question.into(), ..Sentence::default() },
    };
    let merged = view.map_or(0, |view| match view.run.events.get(view.cursor().saturating_sub(1)..=view.cursor()) {
        Some([before, now]) => now.serial - before.serial - 1,
        _ => 0,
    });
    // A screen reader could not keep up with playback.
    let live = if cx.lab().playing { "off" } else { "polite" };
    html! {
        <div class="telling" aria-live={live}>
            <p class="sentence"><strong>{lead}</strong>{" "}{rest}</p>
            <p class="deciding">
                <code>{rule}</code>
                if merged > 0 { <span>{format!(" {} merged into this one", counted(merged, "earlier step"))}</span> }
            </p>
        </div>
    }
}

/// Progress with Cancel, or why the run on screen is not the one that the controls describe.
pub fn run_status(cx: &Cx) -> Html {
    let lab = cx.lab();
    let kept = if lab.good.is_some() { "The last good run is still shown." } else { "" };
    let retry = || button("", "Run again", cx.on(Action::Retry));
    match &lab.status {
        Status::Ready => Html::default(),
        Status::Running(..) => {
            let share = lab.streaming.as_ref().map_or(0.0, |run| run.progress.into());
            group("running", vec![progress("Running", share, cx.on(Action::Cancel))])
        }
        Status::Refused(error) => group("halted", vec![problem(&error.message), note(kept), retry()]),
        Status::Cancelled => group("halted", vec![note(&format!("You cancelled the run. {kept}")), retry()]),
    }
}
