//! What a workload says of the present settings, and which ratio to choose instead.

use cutoff_core::scenario::Label;
use cutoff_core::scenario::settings::{FLOOR, MOST_RATIO, RATIO};
use cutoff_core::text::excerpt;
use yew::prelude::*;

use super::results::{Results, Tested};
use crate::controls::stops;
use crate::format::{self, counted, grouped};
use crate::state::Action;
use crate::view::Cx;
use crate::widgets::{Tone, badge, button, group};

pub fn view(cx: &Cx, results: &Results) -> Html {
    group("halves", vec![score(cx, results), choice(cx, results)])
}

fn score(cx: &Cx, results: &Results) -> Html {
    let scenario = &cx.lab().scenario;
    let tally = |label| {
        let cancelled = results.marked(label).filter(|query| query.is_cancelled()).count();
        (cancelled as u64, results.marked(label).count() as u64)
    };
    let ((caught, runaways), (lost, sane)) = (tally(Label::Runaway), tally(Label::Sane));
    let judge = match scenario.join_settings().rule {
        Some(_) => "Your rule".into(),
        None => format!(
            "Ratio {} at floor {}",
            format::ratio(RATIO.value(scenario) as u64),
            grouped(FLOOR.value(scenario) as u64)
        ),
    };
    let is_right = results.queries.iter().all(|query| query.is_right() == Some(true));
    let left_out = match results.queries.iter().filter(|query| query.unguarded.is_none()).count() as u64 {
        0 => String::new(),
        count => format!(" This leaves out {} that could not be run.", counted(count, "statement")),
    };
    badge(
        if is_right { Tone::Good } else { Tone::Warn },
        &format!("{judge} catches {caught} of {}", counted(runaways, "runaway")),
        &format!("It cancels {lost} of the {sane} marked sane.{left_out}"),
    )
}

/// A round ratio near the geometric middle of a range, or else its least.
fn round_within(least: u64, greatest: u64) -> u64 {
    let middle =
        (least.max(greatest / 100) as f64 * greatest.min(least.max(1_000_000).saturating_mul(100)) as f64).sqrt();
    let round = stops(&RATIO).into_iter().map(|stop| stop as u64).filter(|stop| (least..=greatest).contains(stop));
    round.min_by_key(|&stop| (stop as f64 - middle).abs() as u64).unwrap_or(least)
}

fn choice(cx: &Cx, results: &Results) -> Html {
    let separation = results.separation();
    let named = |query: &Tested| format!("\"{}\"", excerpt(&query.marked.name));
    if let Some(query) = results.queries.iter().find(|query| query.unguarded.is_none()) {
        let reason = format!("{} could not be run, so its ratio is not known. Mend it or remove it.", named(query));
        return badge(Tone::Warn, "No advice yet", &reason);
    }
    if let Some(query) = results.marked(Label::Sane).find(|query| query.breaks_other_limit) {
        let reason = format!("The rows limit or unique keys cancel {}, whatever the ratio.", named(query));
        return badge(Tone::Bad, "No ratio separates these queries", &reason);
    }
    if separation.is_unknown {
        let reason = "A sane query was stopped at 2 billion rows, so the ratio that it needs is not known.";
        return badge(Tone::Warn, "No ratio is known to separate these queries", reason);
    }
    let Some((least, greatest)) =
        separation.range().map(|(least, greatest)| (least.millionths(), greatest.millionths()))
    else {
        let needed = separation.least.unwrap_or(1);
        let passes = |query: &&Tested| {
            !query.breaks_other_limit && query.unguarded.is_some_and(|own| own.least_ratio <= Some(needed))
        };
        let slipping = counted(results.marked(Label::Runaway).filter(passes).count() as u64, "runaway");
        let reason = match separation.least {
            Some(least) => {
                format!("The sane ones need a ratio of {}, and that lets {slipping} pass.", format::ratio(least))
            }
            None => format!("At this floor, any ratio lets {slipping} pass. Lower the floor."),
        };
        return badge(Tone::Bad, "No ratio separates these queries", &reason);
    };
    let from = separation.least.map_or("above 0".into(), |least| format!("from {}", format::ratio(least)));
    let to = if greatest < MOST_RATIO { format!(" up to {}", format::ratio(greatest)) } else { String::new() };
    let title =
        if separation.below.is_some() { "These queries can be separated" } else { "No runaway depends on the ratio" };
    let reason = format!("At this floor, any ratio {from}{to} passes every sane query and cancels every runaway.");
    let chosen = round_within(least, greatest);
    let apply =
        button("", &format!("Use ratio {}", format::ratio(chosen)), cx.on(Action::Set(&RATIO, Some(chosen as i64))));
    html! { <div class="stack">{badge(Tone::Good, title, &reason)}{group("buttons", vec![apply])}</div> }
}
