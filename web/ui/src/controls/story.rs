//! The sentence about the current step, and the state of the run behind it.

use cutoff_core::sort::inserted;
use cutoff_core::text::{excerpt, joined};
use yew::prelude::*;

use crate::format::counted;
use crate::state::{Action, Status};
use crate::view::{Cx, Sentence};
use crate::widgets::{button, group, note, problem, progress, refusal};

/// `sentence` is what the page says at the cursor, and `beside_rule` goes at the end of its rule's line.
pub fn story(cx: &Cx, sentence: Sentence, beside_rule: Html) -> Html {
    let cursor = cx.lab().cursor;
    let saying = |lead: &str| Sentence { lead: lead.into(), ..Sentence::default() };
    let Sentence { lead, rest, rule, .. } = match (cx.lab().shown(), &cx.lab().status) {
        (None, Status::Refused(_) | Status::Cancelled) => saying("There is no run to show."),
        // The reason and the rule would give the answer away.
        _ if cx.state.is_predicting() && cursor == 0 => saying(&sentence.lead),
        _ => sentence,
    };
    let merged = match cx.lab().shown().and_then(|run| run.events.get(cursor.saturating_sub(1)..=cursor)) {
        Some([before, now]) if cx.state.focus().is_none() => (now.serial - before.serial).saturating_sub(1),
        _ => 0,
    };
    // A screen reader could not keep up with playback.
    let live = if cx.lab().playing { "off" } else { "polite" };
    // A lesson takes the settings' place on a projector, and with them that of the SQL.
    let sql = cx.lab().query_text().filter(|_| cx.state.presenting && cx.state.course().is_some());
    html! {
        <div class="telling" aria-live={live}>
            {sql.map(|sql| html! { <pre class="sql presented">{sql}</pre> }).unwrap_or_default()}
            <p class="sentence"><strong>{lead}</strong>{" "}{rest}</p>
            <p class="deciding">
                <code hidden={rule.is_empty()}>{rule}</code>
                if merged > 0 { <span>{format!(" {} merged into this one", counted(merged, "earlier step"))}</span> }
                {beside_rule}
            </p>
        </div>
    }
}

/// What the engine has to say about how it took the scenario.
pub fn run_notes(cx: &Cx) -> Html {
    let notes = cx.lab().shown().map(|run| run.outline.notes.join(" ")).filter(|notes| !notes.is_empty());
    notes.map(|notes| note(&notes)).unwrap_or_default()
}

/// Names all the files that the page and run A read, if those are more than the one that is being asked for.
fn files_needed(cx: &Cx) -> String {
    let files = cx.state.tables().filter_map(|(_, source)| source.files()).flat_map(|paths| paths.list());
    let files: std::collections::BTreeSet<&String> = inserted(files);
    match files.len() {
        0 | 1 => String::new(),
        _ => format!("In all it reads {}, and you can choose them together. ", excerpt(&joined(files, ", "))),
    }
}

/// Progress with Cancel, or why the run on screen is not the one that the controls describe.
pub fn run_status(cx: &Cx) -> Html {
    let lab = cx.lab();
    let kept = if lab.good.is_some() { "The last good run is still shown." } else { "" };
    let retry = || button("", "Run again", cx.on(Action::Retry));
    let can_choose = cx.state.missing().is_some() && cx.state.embed.is_none();
    let choose = || button("primary", "Choose the file", cx.ask("missing".into()));
    match &lab.status {
        Status::Ready => lab.pin_refusal.as_ref().map_or_else(Html::default, |error| {
            let mend = if can_choose { choose() } else { retry() };
            let unpin = button("", "Unpin", cx.on(Action::Unpin));
            group("halted", vec![problem(&format!("Run A is not restored yet. {error}")), mend, unpin])
        }),
        Status::Running(..) => {
            let share = lab.streaming.as_ref().map_or(0.0, |run| run.progress.into());
            group("running", vec![progress("Running", share, cx.on(Action::Cancel))])
        }
        Status::Refused(error) if can_choose => {
            group("halted", vec![refusal(Some(error)), note(&(files_needed(cx) + kept)), choose()])
        }
        Status::Refused(_) if lab.is_refusal_outdated() => note(kept),
        Status::Refused(error) => group("halted", vec![refusal(Some(error)), note(kept), retry()]),
        Status::Cancelled => group("halted", vec![note(&format!("You cancelled the run. {kept}")), retry()]),
    }
}
