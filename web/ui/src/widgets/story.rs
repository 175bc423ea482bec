//! The sentence about the current step, and the state of the run behind it.

use yew::prelude::*;

use super::{button, group, note, problem, progress};
use crate::app::Cx;
use crate::format::counted;
use crate::pages::Sentence;
use crate::state::{Action, Status};

pub fn story(cx: &Cx) -> Html {
    let cursor = cx.lab().cursor;
    let saying = |lead: &str| Sentence { lead: lead.into(), ..Sentence::default() };
    let Sentence { lead, rest, rule } = match (cx.lab().shown(), &cx.lab().status) {
        (None, Status::Running(_)) if cx.state.lacks_code() => saying("This page is loading."),
        (None, Status::Refused(_) | Status::Cancelled) => saying("There is no run to show."),
        _ => cx.state.sentence(cursor),
    };
    let merged = match cx.lab().shown().and_then(|run| run.events.get(cursor.saturating_sub(1)..=cursor)) {
        Some([before, now]) => now.serial - before.serial - 1,
        _ => 0,
    };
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
        Status::Refused(error) if cx.state.missing().is_some() && cx.state.embed.is_none() => group(
            "halted",
            vec![problem(&error.message), note(kept), button("primary", "Choose the file", cx.ask("missing".into()))],
        ),
        Status::Refused(error) => group("halted", vec![problem(&error.message), note(kept), retry()]),
        Status::Cancelled => group("halted", vec![note(&format!("You cancelled the run. {kept}")), retry()]),
    }
}
