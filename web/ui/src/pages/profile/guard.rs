//! One question about a profile: what would the join guard have made of its final counts?

use cutoff_core::decisions::join::{Cause, Settings};
use cutoff_core::profile::System;
use cutoff_core::scenario::settings;
use cutoff_core::sort::SharedSort;
use yew::prelude::*;

use crate::controls::{control, slider};
use crate::format::{self, counted, grouped, share, significant};
use crate::pages::join::{of, sentence};
use crate::state::{Action, Run};
use crate::tools;
use crate::view::{Cx, Sentence, View};
use crate::widgets::{Row, badge, group, note, table};

const IS_OPEN: &str = "guard's question";
const MOST_JOINS_LISTED: usize = 20;

pub fn view(view: &View) -> Html {
    let (cx, run) = (&view.cx, &view.run);
    let Some(Sentence { lead, rest, rule, .. }) = tell(run) else { return Html::default() };
    // On the guard's own page, that is what the person came for.
    let is_open = cx.kept(IS_OPEN).unwrap_or(cx.state.topic().name != super::PAGE.name);
    let flip = cx.with(move |event: MouseEvent| {
        event.prevent_default();
        Action::Keep(IS_OPEN.into(), (!is_open).to_string().into())
    });
    let of_reader = run.scenario.profile.as_ref().map_or(&[][..], |profile| &profile.notes);
    let notes = Vec::from_iter(run.outline.notes.iter().filter(|note| !of_reader.contains(note)).cloned());
    html! {
        <details class="card guard" open={is_open}>
            <summary onclick={flip}>{"Would Impala's proposed guard have cancelled it?"}</summary>
            <div class="stack">
                {note(tools::ABOUT_GUARD)}
                <p class="verdict-told"><strong>{lead}</strong>{" "}{rest}</p>
                <p class="deciding"><code hidden={rule.is_empty()}>{rule}</code>{tools::rule_button(view)}</p>
                {tools::rule_editor(view).unwrap_or_default()}
                {controls(cx)}
                {joins(run)}
                {note(&notes.join(" "))}
            </div>
        </details>
    }
}

fn tell(run: &Run) -> Option<Sentence> {
    let (outline, summary) = (run.outline.decisions.join.as_ref()?, of(run.summary()?)?);
    let (counts, system) = (&summary.counts, run.scenario.profile.as_ref()?.system?.name());
    let cause = summary.cancellation.as_ref().map(|cancellation| &cancellation.cause);
    let judge = match cause {
        Some(Cause::RowsLimit) => "The rows limit",
        _ if outline.settings.rule.is_some() => "Your rule",
        _ => "The guard",
    };
    let found = run.summary()?.profile.as_ref()?;
    let rows = format!("{} from {} original", counted(counts.sum(), "joined row"), grouped(counts.original));
    let verdict = match cause {
        Some(_) => format!("{judge} would have cancelled this {system} query"),
        None if found.is_incomplete => format!("This {system} query did not finish, so there is no verdict"),
        None => format!("{judge} would have passed this {system} query"),
    };
    let lead = format!("{verdict}: {}{rows}.", if found.is_incomplete { "it had reached " } else { "" });
    let blame = match found.multiplied {
        Some((join, larger_input)) => sentence::multiplied(&outline.name(join), counts.joins[join].out, larger_input),
        None if found.is_incomplete => String::new(),
        None if counts.joins.is_empty() => "It has no join.".into(),
        None => "No join made many more rows than its larger input has.".into(),
    };
    let floor = grouped(outline.settings.guard.floor);
    let ratios = match summary.least_ratio {
        _ if counts.joins.is_empty() || outline.settings.rule.is_some() => String::new(),
        None if found.is_incomplete => String::new(),
        None => format!("It is within the floor of {floor}, so no ratio cancels it."),
        Some(least) if least > settings::MOST_RATIO => "Every ratio cancels it.".into(),
        Some(least) => format!("Any ratio below {} cancels it.", format::ratio(least)),
    };
    let has_verdict = cause.is_some() || !found.is_incomplete;
    let rule = if has_verdict { sentence::tell(run, run.last()).rule } else { String::new() };
    Some(Sentence::new(lead, format!("{blame} {ratios}"), rule))
}

/// The joins that returned the most rows.
fn joins(run: &Run) -> Option<Html> {
    let (outline, summary) = (run.outline.decisions.join.as_ref()?, run.summary()?);
    let (counts, marked) = (&of(summary)?.counts, summary.profile.as_ref()?.multiplied.map(|(join, _)| join));
    let row = |join: usize| {
        let own = counts.joins[join];
        let each = if own.probed > 0 { significant(share(own.out, own.probed), 3) } else { "–".into() };
        let cells = [outline.name(join), grouped(own.probed), grouped(own.built), grouped(own.out), each];
        Row { selected: marked == Some(join), ..Row::of(cells) }
    };
    let mut listed = Vec::from_iter(0..counts.joins.len());
    listed.order_by_key(|&join| std::cmp::Reverse(counts.joins[join].out));
    let more =
        (listed.len() > MOST_JOINS_LISTED).then(|| note(&format!("These are the largest of {} joins.", listed.len())));
    let headings = ["Join", "Rows in, or outer rows", "Build side, or inner rows", "Rows out", "Out for each row in"];
    let rows = Vec::from_iter(listed.into_iter().take(MOST_JOINS_LISTED).map(row));
    (!rows.is_empty()).then(|| html! { <>{table("tight", "Joins", &headings, rows)}{more}</> })
}

fn controls(cx: &Cx) -> Html {
    let scenario = &cx.lab().scenario;
    let (tone, title, reason) = sentence::mode(&Settings::read(scenario));
    let is_impala = scenario.profile.as_ref().is_some_and(|profile| profile.system == Some(System::Impala));
    let mut fields = vec![slider(cx, &settings::RATIO), slider(cx, &settings::FLOOR), control(cx, &settings::COUNTING)];
    if is_impala || settings::JOIN_ROWS_LIMIT.value(scenario) > 0 {
        fields.push(slider(cx, &settings::JOIN_ROWS_LIMIT));
    }
    html! { <>{group("fields", fields)}{badge(tone, title, reason)}</> }
}
