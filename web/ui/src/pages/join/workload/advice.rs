//! What a workload says of the present settings, and which ratio to choose instead.

use cutoff_core::System;
use cutoff_core::decisions::join::Settings;
use cutoff_core::scenario::Label;
use cutoff_core::scenario::settings::{FLOOR, JOIN_ROWS_LIMIT, MOST_RATIO, RATIO};
use cutoff_core::text::excerpt;
use yew::prelude::*;

use super::results::{Results, Tested};
use crate::controls::stops;
use crate::format::{self, counted, grouped};
use crate::state::Action;
use crate::view::Cx;
use crate::widgets::{Tone, badge, button, group};

pub fn view(cx: &Cx, results: &Results) -> Html {
    if let Some(reason) = lacking(results) {
        return badge(Tone::Warn, "No advice yet", &reason);
    }
    let is_impalas = |query: &Tested| query.marked.profile.as_ref().is_some_and(|it| it.system == Some(System::Impala));
    let has_impalas = results.queries.iter().any(is_impalas);
    let has_rule = Settings::read(&cx.lab().scenario).rule.is_some();
    let mut parts = vec![score(cx, results)];
    // A written rule takes the place of the ratio's test, so no ratio that is worked out for that test holds for it.
    parts.extend((!has_rule).then(|| choice(cx, results)));
    parts.extend(has_impalas.then(|| rows_limit(cx, results)));
    group("halves", parts)
}

/// Advice needs every query's counts, and queries of both kinds.
fn lacking(results: &Results) -> Option<String> {
    if let Some(query) = results.queries.iter().find(|query| query.unguarded.is_none()) {
        return Some(format!("{} could not be run, so its counts are not known. Mend it or remove it.", named(query)));
    }
    let missing = [(Label::Runaway, "a runaway"), (Label::Sane, "sane")];
    let (_, kind) = missing.into_iter().find(|(label, _)| results.marked(*label).next().is_none())?;
    Some(format!(
        "No query is marked as {kind}, so there is nothing to tell apart. Add one, or change a mark in the list."
    ))
}

fn named(query: &Tested) -> String {
    format!("\"{}\"", excerpt(&query.marked.name))
}

/// The one setting here that Impala has.
fn rows_limit(cx: &Cx, results: &Results) -> Html {
    let Some((least, greatest)) = results.rows_limits() else {
        let reason = "A sane query's largest join has as many rows as a runaway's, or did not finish.";
        return badge(Tone::Bad, "No rows limit separates these queries", reason);
    };
    let reason = format!(
        "By itself, any JOIN_ROWS_PRODUCED_LIMIT from {} to {} passes every sane query and cancels every runaway.",
        grouped(least),
        grouped(greatest)
    );
    let middle = (least as f64 * greatest as f64).sqrt() as u64;
    let leading = 10u64.pow(middle.max(1).ilog10());
    let chosen =
        Some(middle / leading * leading).filter(|&round| round >= least).unwrap_or(middle.clamp(least, greatest));
    let apply = cx.on(Action::Set(&JOIN_ROWS_LIMIT, Some(chosen as i64)));
    let apply = button("", &format!("Use rows limit {}", grouped(chosen)), apply);
    group(
        "stack",
        vec![badge(Tone::Good, "Impala's rows limit separates these queries", &reason), group("buttons", vec![apply])],
    )
}

fn score(cx: &Cx, results: &Results) -> Html {
    let scenario = &cx.lab().scenario;
    let tally = |label| {
        let cancelled = results.marked(label).filter(|query| query.is_cancelled()).count();
        (cancelled as u64, results.marked(label).count() as u64)
    };
    let ((caught, runaways), (lost, sane)) = (tally(Label::Runaway), tally(Label::Sane));
    let settings = Settings::read(scenario);
    let with_others = if settings.rows_limit > 0 || settings.unique_keys { ", with the other limits," } else { "" };
    let judge = match settings.rule {
        Some(_) => "Your rule".into(),
        None => format!(
            "Ratio {} at floor {}",
            format::ratio(RATIO.value(scenario) as u64),
            grouped(FLOOR.value(scenario) as u64)
        ),
    };
    let is_right = results.queries.iter().all(|query| query.is_right() == Some(true));
    badge(
        if is_right { Tone::Good } else { Tone::Warn },
        &format!("{judge}{with_others} catches {caught} of {}", counted(runaways, "runaway")),
        &format!("It cancels {lost} of the {sane} marked sane."),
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
    if let Some(query) = results.marked(Label::Sane).find(|query| query.breaks_other_limit) {
        let reason = format!("The rows limit or unique keys cancel {}, whatever the ratio.", named(query));
        return badge(Tone::Bad, "No ratio separates these queries", &reason);
    }
    if separation.is_unknown {
        let reason =
            "A sane query did not finish, or was stopped at 2 billion rows, so the ratio that it needs is not known.";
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
    if separation.below.is_none() {
        return badge(Tone::Plain, "The ratio is not needed", "The other limits already cancel every runaway.");
    }
    let from = separation.least.map_or("above 0".into(), |least| format!("from {}", format::ratio(least)));
    let to = if greatest < MOST_RATIO { format!(" up to {}", format::ratio(greatest)) } else { String::new() };
    let title = "These queries can be separated";
    let reason = format!("At this floor, any ratio {from}{to} passes every sane query and cancels every runaway.");
    let chosen = round_within(least, greatest);
    let apply =
        button("", &format!("Use ratio {}", format::ratio(chosen)), cx.on(Action::Set(&RATIO, Some(chosen as i64))));
    html! { <div class="stack">{badge(Tone::Good, title, &reason)}{group("buttons", vec![apply])}</div> }
}
