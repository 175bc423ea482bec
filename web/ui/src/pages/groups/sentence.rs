//! What each step of trimming means.

use cutoff_core::decisions::groups::{Act, KEEP, Mode, Outline, Step, Summary};

use super::frame::{Frame, step};
use super::words::{self, flags};
use crate::format::{counted, grouped, readable};
use crate::state::Run;
use crate::view::{Sentence, answered};

pub fn tell(run: &Run, cursor: usize) -> Sentence {
    let Some(frame) = Frame::at(run, cursor) else {
        let rest = "That is done only for a query that groups one table, and has nothing after it but HAVING, ORDER BY and LIMIT.";
        return Sentence::new("Nothing is trimmed.".into(), rest.into(), "a plain GROUP BY is exact".into());
    };
    match (run.events.get(cursor).and_then(|event| step(&event.kind)), frame.summary.filter(|_| frame.is_judged)) {
        (Some(step), _) => of_step(run, frame.outline, step),
        (_, Some(summary)) => ending(&frame, summary),
        _ => Sentence::new(
            format!("The table lies on {}, and each groups its own rows.", counted(frame.outline.servers, "server")),
            "A broker will merge their groups into the answer.".into(),
            rule(frame.outline),
        ),
    }
}

/// A figure has room for one line, so at a wrong answer that has the cause too.
pub fn caption(run: &Run, cursor: usize) -> Option<String> {
    let fault = Frame::at(run, cursor).filter(|frame| frame.is_judged)?.picture?.faults.first()?;
    Some(format!("{} {}", words::symptom(fault), words::cause(fault)))
}

fn rule(Outline { mode, rule, servers, .. }: &Outline) -> String {
    let limit = grouped(rule.clauses.limit.unwrap_or_default());
    match (mode, rule.server_keeps(*servers), rule.options.min_server) {
        (Mode::Flushing { threshold, .. }, ..) => format!("flush when groups ≥ {}", grouped(*threshold)),
        (Mode::Rounds, ..) => "round 1: each server sends its best".into(),
        (_, Some(_), _) if *servers == 1 && !rule.clauses.has_having => {
            format!("the only server sends its best {limit}")
        }
        (_, Some(size), Some(least)) => format!("trim size = max(5 × {limit}, {}) = {}", grouped(least), grouped(size)),
        _ => "a server makes no last cut".into(),
    }
}

fn of_step(run: &Run, outline: &Outline, Step { server, act, totals }: &Step) -> Sentence {
    let who = server.map_or("The broker".into(), |server| format!("Server {}", server + 1));
    let groups = |count| counted(count, "group");
    let so_far = || format!("{} sent so far", groups(totals.sent));
    match *act {
        Act::Merged { groups: found, kept, held } => Sentence::new(
            format!("{who} merges a segment's {}, and now holds {}.", groups(kept), grouped(held)),
            match found - kept {
                0 => "A key that it has already adds to its group.".into(),
                lost => format!("The segment had {} more, and threw them away.", grouped(lost)),
            },
            so_far(),
        ),
        Act::Trimmed { held, kept } => Sentence::new(
            format!("{who} reaches {}, and keeps its best {}.", groups(held), grouped(kept)),
            "If one of the others comes again, it starts from nothing.".into(),
            format!("groups {} ≥ threshold {0} → trim", grouped(held)),
        ),
        Act::Flushed { sent } => Sentence::new(
            format!("{who} sends all its {}, and starts an empty table.", groups(sent)),
            "Nothing is lost, but a key is sent once for each flush that has it.".into(),
            rule(outline),
        ),
        Act::Replied { held, sent, asked } => {
            let lead = match sent == held {
                true => format!("{who} sends all of its {}.", groups(held)),
                false => format!("{who} sends {} of its {}.", grouped(sent), groups(held)),
            };
            let rest = match outline.mode {
                _ if sent == held => "",
                Mode::Rounds => "It keeps the others, in case the broker asks for them.",
                _ => "The others are thrown away, and no flag is set for that.",
            };
            let own = asked.zip(run.scenario.rules.get(KEEP.name)).map(|(asked, own)| {
                let then = if sent == held { "send it" } else { "drop it" };
                answered(&KEEP.filled_in(&own.printed(), &asked.values(outline)), sent == held, then)
            });
            Sentence::new(lead, rest.into(), own.unwrap_or_else(|| rule(outline)))
        }
        Act::Round { number: 2, bar, sent }
            if outline.ranking.as_ref().is_some_and(|ranking| ranking.is_greatest_sum()) =>
        {
            Sentence::new(
                format!(
                    "In round 2 the broker asks for every part of at least {}, and gets {}.",
                    readable(bar),
                    grouped(sent)
                ),
                "A key that beats the last of its best totals so far must have that much on some server.".into(),
                so_far(),
            )
            .or_discreetly(format!("In round 2 the broker gets {}.", groups(sent)))
        }
        Act::Round { number, sent, .. } => Sentence::new(
            format!(
                "In round {number} the broker asks by name for the keys that could still win, and gets {}.",
                counted(sent, "part")
            ),
            "Their groups are now whole.".into(),
            so_far(),
        ),
        Act::Answered { held, kept } => Sentence::new(
            format!("The broker has merged the replies into {}, and takes the best.", groups(held)),
            match outline.rule.clauses.has_having && kept < held {
                true => format!("It keeps {} of them, and only then applies HAVING.", grouped(kept)),
                false => "It knows nothing of what was not sent.".into(),
            },
            flags(totals),
        ),
    }
}

fn ending(frame: &Frame, summary: &Summary) -> Sentence {
    let totals = &summary.totals;
    let wrong = format!("The answer is wrong in {}.", counted(summary.wrong_rows, "row"));
    if summary.wrong_rows > 0 {
        let warning = if totals.is_trimmed || totals.is_limit_reached {
            "Pinot's reply has a flag set."
        } else {
            "Pinot's reply would not say so."
        };
        let Some(fault) = frame.picture.and_then(|picture| picture.faults.first()) else {
            return Sentence::new(wrong, warning.into(), flags(totals));
        };
        let rest = format!("{} {warning}", words::cause(fault));
        return Sentence::new(format!("The answer is wrong: {}", words::symptom(fault)), rest, flags(totals))
            .or_discreetly(wrong);
    }
    let (_, title, _) = words::knowledge(frame.outline, summary.knowledge);
    let lead = format!("The answer is right, from {} sent.", counted(totals.sent, "group"));
    let working = frame.picture.map(|picture| picture.replies.iter().filter(|reply| reply.held > 0).count());
    let rest = match frame.outline.mode {
        _ if frame.outline.servers > 1 && working == Some(1) => {
            "Only one server has any rows. Servers are dealt whole segments, and Your files can cut a table into more."
                .into()
        }
        Mode::Rounds => format!(
            "That took {}, and the table has {}.",
            counted(summary.rounds, "round"),
            counted(summary.groups, "group")
        ),
        Mode::Flushing { .. } => {
            format!(
                "Servers flushed {}, and none held more than {}.",
                counted(totals.flushes, "time"),
                counted(totals.peak, "group")
            )
        }
        Mode::Pinot if totals.dropped == 0 => "No server threw a group away.".into(),
        Mode::Pinot if summary.spread_groups == 0 && !totals.is_trimmed && !totals.is_limit_reached => {
            format!(
                "Servers threw away {}, but each key's rows lie on one server, so every group was whole.",
                grouped(totals.dropped)
            )
        }
        Mode::Pinot => format!("Servers threw away {}, and none of them mattered. {title}.", grouped(totals.dropped)),
    };
    Sentence::new(lead, rest, flags(totals))
}
