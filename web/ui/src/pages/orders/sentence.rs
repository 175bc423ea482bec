//! How much worse the chosen order is than the best, and which assumption is to blame.

use cutoff_core::decisions::orders::{Assumption, Link, LinkKind, Summary};
use cutoff_core::run::Kind;

use super::frame::{Frame, counted, estimated};
use crate::format::{self, significant};
use crate::state::Run;
use crate::view::Sentence;

pub fn tell(run: &Run, cursor: usize) -> Sentence {
    let Some(frame) = Frame::at(run, cursor) else {
        let rest = "That takes 3 to 7 tables in the outermost FROM, which inner joins connect. The tables of an outer join count as one.";
        return Sentence::new("There are no join orders to compare.".into(), rest.into(), "no orders".into());
    };
    let (outline, chosen) = (frame.outline, frame.outline.chosen);
    let orders = format::counted(outline.orders.len() as u64, "order");
    match (frame.truth, run.events.get(cursor).map(|event| &event.kind)) {
        (Some(truth), _) => ending(&frame, truth),
        (_, Some(Kind::Orders(_))) => Sentence::new(
            format!("The planner chooses {}.", frame.name(chosen)),
            "It expects that order's joins to return the fewest rows. The next step counts them.".into(),
            format!("least estimate of {orders}: {} rows", estimated(outline.orders[chosen].estimate())),
        ),
        _ => Sentence::new(
            format!("These {} tables can be joined in {orders}.", outline.tables.len()),
            "All give the same answer. The planner must pick one before it has run any, so it estimates their rows."
                .into(),
            "cost = the rows that an order's joins return".into(),
        ),
    }
}

pub fn caption(run: &Run, cursor: usize) -> Option<String> {
    let frame = Frame::at(run, cursor)?;
    let Sentence { lead, rest, .. } = ending(&frame, frame.truth?);
    Some(format!("{lead} {}", rest.split_inclusive(". ").next().unwrap_or_default().trim_end()))
}

fn ending(frame: &Frame, truth: &Summary) -> Sentence {
    let order = frame.shown();
    let (own, best) = (truth.costs[order], truth.costs[truth.best]);
    let whose = if order == truth.chosen { "The planner's order" } else { "The order that you selected" };
    let times = significant(truth.times_best(order), 2);
    let lead = match () {
        _ if best.is_capped => "Every order joins too many rows to count.".into(),
        _ if own == best => format!("{whose} is the best one."),
        _ if times == "1" => format!("{whose} is within 5% of the best one."),
        _ => format!(
            "{whose} joins {}{times} times as many rows as the best one.",
            if own.is_capped { "over " } else { "" }
        ),
    };
    let rule = format!("{}: {} rows; best: {}", frame.name(order), counted(own), counted(best));
    let estimate = |order: usize| estimated(frame.outline.orders[order].estimate());
    let is_tie = order == truth.chosen && own != best && estimate(order) == estimate(truth.best);
    let rest = match frame.blamed() {
        _ if is_tie => {
            format!("The planner expected {} rows of both, so it could not tell them apart.", estimate(order))
        }
        Some((_, link)) if own == best => format!("Its estimate was off all the same. {}", explained(frame, &link, "")),
        Some((blamed, link)) => explained(frame, &link, if blamed == order { "" } else { " in the best order" }),
        None if own == best => "Each step of its estimate was near the truth.".into(),
        None if order == truth.chosen => {
            "No one step was far off, but small errors were enough to tip the choice.".into()
        }
        None => "The planner expected as much.".into(),
    };
    Sentence::new(lead.clone(), rest, rule).or_discreetly(lead)
}

fn explained(frame: &Frame, link: &Link, place: &str) -> String {
    let (table, expected) = (&frame.outline.tables[link.table], estimated(link.estimate));
    let truth = link.truth.map(counted).unwrap_or_default();
    let name = &table.name;
    let surprise = match &link.kind {
        LinkKind::Table => format!("The planner took {name} to have {expected} rows, and it has {truth}."),
        LinkKind::Filter(text, _) => {
            format!("The planner expected {expected} rows of {name} after {text}, and there were {truth}.")
        }
        LinkKind::Join(_) => format!(
            "Even from true inputs, the formula gives {} rows for joining {name}{place}, and there were {truth}.",
            estimated(link.fair_estimate())
        ),
    };
    let is_join = matches!(link.kind, LinkKind::Join(_));
    let cause = match link.assumption {
        _ if is_join && frame.has_rule => "That estimate is your rule's.",
        Assumption::RowCount if table.has_count => "That count was itself an estimate.",
        Assumption::RowCount => "The statistics have no count that can be trusted, so that was a guess.",
        Assumption::FixedGuess => "It knew nothing of the values, so it used a fixed guess.",
        Assumption::FairSample => "Its sample of 1,000 rows was not like the table.",
        Assumption::EvenValues if is_join => {
            "It assumed even values, but the keys that meet here are more frequent than most."
        }
        Assumption::EvenValues => "It assumed even values, but they are not spread evenly.",
        Assumption::IndependentColumns => {
            "It assumed independent columns, but this filter is related to those before it."
        }
        Assumption::MatchingKeys => {
            "It assumed matching keys, but these rows find fewer partners than an average key does."
        }
        Assumption::OneKey => "It counted only the finest of the join's keys, and the others rule out more pairs.",
    };
    format!("{surprise} {cause}")
}
