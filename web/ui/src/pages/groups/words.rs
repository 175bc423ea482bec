//! How a wrong row and the broker's knowledge are put.

use cutoff_core::decisions::groups::{Amount, Cut, Fault, Knowledge, Outline, Part, Totals};

use crate::format::{counted, grouped, listed, readable};
use crate::widgets::Tone;

/// So many of a key's lost parts are named.
const NAMED: usize = 3;

pub fn ordinal(rank: u64) -> String {
    let ending = match (rank % 100, rank % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{}{ending}", grouped(rank))
}

pub fn host(server: Option<u32>) -> String {
    server.map_or("the broker".into(), |server| format!("server {}", server + 1))
}

pub fn amount(amount: &Amount) -> String {
    amount.number.map_or_else(|| amount.text.clone(), readable)
}

pub fn flags(totals: &Totals) -> String {
    format!("groupsTrimmed: {}, numGroupsLimitReached: {}", totals.is_trimmed, totals.is_limit_reached)
}

/// What is wrong with a key's row.
pub fn symptom(Fault { key, truth, answer, .. }: &Fault) -> String {
    let key = if key.contains(", ") { format!("({key})") } else { key.clone() };
    match (truth, answer) {
        (Some(truth), None) if truth.rank == 1 => {
            format!("{key} is the true winner, with {}, and it is missing.", amount(&truth.amount))
        }
        (Some(truth), None) => {
            format!("{key} is truly {}, with {}, and it is missing.", ordinal(truth.rank), amount(&truth.amount))
        }
        (Some(truth), Some(own)) if truth.amount != own.amount => {
            format!("{key} is given as {}, and it truly has {}.", amount(&own.amount), amount(&truth.amount))
        }
        (Some(_), Some(_)) => format!("The other aggregates of {key} lack some of its rows."),
        (None, _) => format!("{key} passes HAVING only because it lacks some of its rows."),
    }
}

fn loss(part: &Part) -> Option<String> {
    let (rank, host) = (ordinal(part.rank), host(part.server));
    Some(match part.cut? {
        Cut::Last if part.server.is_none() => format!("{rank} at the broker"),
        Cut::Last | Cut::NotAsked => format!("{rank} on {host}"),
        Cut::Segment => format!("{rank} in a segment of {host}"),
        Cut::GroupsLimit => format!("past numGroupsLimit in a segment of {host}"),
        Cut::Threshold => format!("{rank} when {host} reached the threshold"),
        Cut::Full => format!("too late for the full table of {host}"),
    })
}

/// Where its rows were cut.
pub fn cause(fault: &Fault) -> String {
    let mut losses = Vec::from_iter(fault.parts.iter().filter_map(loss).take(NAMED));
    if losses.is_empty() {
        return "None of its rows was cut, but a key that lacks some has taken its place.".into();
    }
    let more = fault.cut_parts - losses.len() as u64;
    losses.extend((more > 0).then(|| format!("cut {} besides", counted(more, "time"))));
    let is_unheard = fault.parts.iter().all(|part| part.cut.is_some() && part.server.is_some());
    let outcome = match fault.cut_parts {
        _ if is_unheard => "the broker never heard of it",
        1 => "that part was thrown away",
        _ => "those parts were thrown away",
    };
    format!("It was {}, so {outcome}.", listed(&Vec::from_iter(losses.iter().map(String::as_str))))
}

/// A title and its reason.
pub fn knowledge(outline: &Outline, knowledge: Knowledge) -> (Tone, &'static str, String) {
    match knowledge {
        Knowledge::Exact => {
            (Tone::Good, "The broker could be sure", "Nothing that was thrown away could change this answer.".into())
        }
        Knowledge::RightGroups => {
            let reason = format!(
                "A group's {} is that of its best part. Its other aggregates need every part.",
                outline.measure
            );
            (Tone::Warn, "The broker could be sure of the keys", reason)
        }
        Knowledge::Bounded { most, is_certain } => {
            let bound = format!(
                "Adding up the last value that each server sent, no total can lack more than {}.",
                readable(most)
            );
            match is_certain {
                true => (
                    Tone::Good,
                    "The broker could be sure",
                    format!("{bound} Every row is whole, and no other key could catch up."),
                ),
                false => (
                    Tone::Warn,
                    "The broker could have warned",
                    format!("{bound} That leaves room for another answer. Pinot does not work this out."),
                ),
            }
        }
        Knowledge::Unbounded => {
            let reason = "There is no bound on the error. One takes a descending sum of values that are not negative, no HAVING, \
                and no cut but the servers' last.";
            (Tone::Bad, "The broker could not tell how far off it is", reason.into())
        }
    }
}
