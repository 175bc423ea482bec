//! What the page says about each batch, and about the guard's verdict.

use cutoff_core::decisions::join::{CANCEL, Cancellation, Cause, Counting, RatioGuard, Role, Settings, Test};
use cutoff_core::scenario::settings::RATIO;

use super::frame::Frame;
use crate::format::{self, counted, grouped, plural, share, significant};
use crate::state::Run;
use crate::view::{Sentence, answered};
use crate::widgets::Tone;

pub fn tell(run: &Run, cursor: usize) -> Sentence {
    let Some(frame) = Frame::at(run, cursor) else { return Sentence::default() };
    let Frame { outline, counts, test, .. } = &frame;
    let has_rule = outline.settings.rule.is_some();
    let Some(step) = frame.step else {
        let lead = format!(
            "{} will stream through {}, with the build sides read first.",
            outline.driver,
            counted(outline.joins.len() as u64, "join")
        );
        let rule = match outline.settings.guard.ratio.millionths() {
            _ if let Some(sql) = &outline.settings.rule => format!("cancel when {}", CANCEL.filled_in(sql, &[])),
            0 => "ratio 0 → the guard is off".into(),
            _ => format!(
                "cancel when joined > max({} × original, {})",
                ratio(&outline.settings.guard),
                grouped(outline.settings.guard.floor)
            ),
        };
        let rest = match has_rule {
            true => "Your rule is asked at each report, in place of the ratio's test.",
            false => "The guard compares the rows that joins return with the rows that scans return.",
        };
        return Sentence::new(lead, rest.into(), rule);
    };
    if let Some(cancellation) = &step.cancellation {
        return cancelled(&frame, cancellation);
    }
    let Some((node, rows)) = step.batch else {
        let has_stopped_early = run.summary().is_some_and(|summary| summary.has_stopped_early);
        let rest = match run.summary().and_then(|summary| summary.decisions.join.as_ref()) {
            Some(join) if join.prompt_sum.is_some() => {
                "It could have been cancelled for a while, but no report fell in that stretch.".into()
            }
            _ if counts.max_fan_out > 1 => {
                let judge = if has_rule { "Your rule" } else { "The guard" };
                format!("{judge} let it pass, though a row matched up to {}.", counted(counts.max_fan_out, "build row"))
            }
            _ => "No row matched more than one build row.".into(),
        };
        let lead = format!(
            "{}: {} scanned and {} out of the last join.",
            if has_stopped_early { "LIMIT had its rows and stopped the joins" } else { "The query completed" },
            counted(counts.original, "row"),
            grouped(counts.delivered())
        );
        return Sentence::new(lead, rest, verdict(&frame, "pass"));
    };
    let rows = counted(rows, "row");
    let (lead, mut rest) = match node {
        Role::Build(join) => (
            format!("The scan of {} returns {rows} for the hash table.", outline.joins[join].table),
            "Build sides count as original rows too.".into(),
        ),
        Role::Driver => (
            format!("The scan of {} returns {rows}.", outline.driver),
            if has_rule { "They count as original rows." } else { "Each original row adds to the allowance." }.into(),
        ),
        Role::Join(join) => {
            (format!("Join {} returns {rows}.", join + 1), format!("So far it has made {}.", fan_out(&frame, join)))
        }
    };
    let mut then = "go on".to_owned();
    if step.next_report > 0 {
        then = format!("not tested for {} more {}", grouped(step.next_report), plural(step.next_report, "batch"));
        if test.is_over() && !has_rule {
            rest = "The query is over its allowance, but the coordinator has had no report of it yet.".into();
        }
    }
    Sentence::new(lead, rest, verdict(&frame, &then))
}

fn cancelled(frame: &Frame, cancellation: &Cancellation) -> Sentence {
    let Frame { outline, counts, test, .. } = frame;
    let (join, out) = (outline.name(cancellation.join), counts.joins[cancellation.join].out);
    match &cancellation.cause {
        Cause::RowsLimit => Sentence::new(
            format!("The rows limit cancelled the query: {join} has made {}.", counted(out, "row")),
            "This is the check that Impala ships. No rows were returned.".into(),
            format!(
                "largest join {} > JOIN_ROWS_PRODUCED_LIMIT {} → cancel",
                grouped(out),
                grouped(outline.settings.rows_limit)
            ),
        ),
        Cause::Duplicate { key, matches } => Sentence::new(
            format!("A duplicate cancelled the query: the key ({key}) matches {}.", counted(*matches, "row")),
            format!("It is the first that {join} meets. No rows were returned."),
            format!("matches {} > 1 → cancel", grouped(*matches)),
        )
        .or_discreetly(format!(
            "A duplicate cancelled the query: a key of {join} matches {}.",
            counted(*matches, "row")
        )),
        Cause::Rule => Sentence::new(
            format!("Your rule cancelled the query, at {}.", counted(counts.sum(), "joined row")),
            format!("{} No rows were returned.", blame(frame, cancellation.join)),
            verdict(frame, "cancel"),
        ),
        _ => Sentence::new(
            format!(
                "The guard cancelled the query: {} {} over the {} allowed.",
                counted(test.joined, "joined row"),
                if test.joined == 1 { "is" } else { "are" },
                grouped(test.allowed)
            ),
            format!("{} No rows were returned.", blame(frame, cancellation.join)),
            verdict(frame, "cancel"),
        ),
    }
}

fn blame(frame: &Frame, join: usize) -> String {
    let (name, each) = (frame.outline.name(join), fan_out(frame, join));
    let counts = &frame.counts;
    match counts.joins.as_slice() {
        joins if joins.iter().all(|join| join.probed == 0) => "No join had begun.".into(),
        _ if counts.multiplying() == Some(join) => format!("The rows multiplied in {name}, with {each}."),
        joins if joins.iter().any(|join| join.out > join.probed) => format!("The most came from {name}, with {each}."),
        [_] => "The join multiplies no rows.".into(),
        _ => "No join multiplies rows, but each one's are counted.".into(),
    }
}

/// Many matches for a row may be just what was wanted, so it does not say that the key is wrong.
pub fn multiplied(name: &str, out: u64, larger_input: u64) -> String {
    format!(
        "The rows multiplied in {name}, which made {} from a larger input of {}. If that is not meant, check its key.",
        grouped(out),
        grouped(larger_input)
    )
}

fn fan_out(frame: &Frame, join: usize) -> String {
    let counts = frame.counts.joins[join];
    let each = significant(share(counts.out, counts.probed), 3);
    format!("{each} {} out for each row in", if each == "1" { "row" } else { "rows" })
}

fn ratio(rule: &RatioGuard) -> String {
    format::setting(&RATIO, Some(rule.ratio.millionths() as i64))
}

fn verdict(frame: &Frame, then: &str) -> String {
    let (rule, test) = (&frame.outline.settings.guard, &frame.test);
    if let Some(filled_in) = frame.outline.settings.rule_with(&frame.counts) {
        let is_known_false = frame.step.is_some_and(|step| step.next_report == 0 && step.cancellation.is_none());
        return answered(&filled_in, !is_known_false, then);
    }
    if !rule.is_on() {
        return "ratio 0 → the guard is off".into();
    }
    let (joined, sign) = (grouped(test.joined), if test.is_over() { ">" } else { "≤" });
    let (original, floor) = (grouped(test.original), grouped(rule.floor));
    format!(
        "{} {joined} {sign} max({} × original {original}, floor {floor}) = {} → {then}",
        joined_name(rule, test),
        ratio(rule),
        grouped(test.allowed)
    )
}

fn joined_name(rule: &RatioGuard, test: &Test) -> String {
    match (rule.counting, test.join) {
        (_, Some(join)) => format!("join {}'s", join + 1),
        (Counting::Largest, _) => "largest join".into(),
        _ => "joined".into(),
    }
}

/// What the settings amount to.
pub fn mode(settings: &Settings) -> (Tone, &'static str, &'static str) {
    let rule = &settings.guard;
    match rule.counting {
        _ if settings.rule.is_some() => (
            Tone::Accent,
            "Your rule cancels the query",
            "It may read the ratio and the floor. The counting plays no part.",
        ),
        _ if !rule.is_on() => (Tone::Plain, "The guard is off", "With a ratio of 0, only the other limits can cancel."),
        Counting::Sum => (
            Tone::Accent,
            "As proposed in IMPALA-10430",
            "All joins' rows are added up. It is a proposal: Impala has no such options.",
        ),
        Counting::Largest => (
            Tone::Accent,
            "A variant of the proposal",
            "Only the largest join counts, so a chain of clean lookups does not add up.",
        ),
        _ => (
            Tone::Bad,
            "The mistake that the proposal warns of",
            "Each join is tested alone, but fan-outs multiply along a chain.",
        ),
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{ending, opened};

    #[test]
    fn each_sample_shows_what_its_title_says() {
        for (sample, said) in [
            ("wrong key", "The guard cancelled the query"),
            ("right key", "No row matched more than one build row"),
            ("slips under", "30,983,392 out of the last join"),
            ("summed", "The guard cancelled the query"),
            ("per join", "10,000,000 out of the last join"),
            ("intended", "joined 256 ≤ max(1 × original 32, floor 1,000)"),
            ("rejects lookups", "200 joined rows are over the 120 allowed"),
            ("rejects lookups", "No join multiplies rows"),
            ("allows a duplicate", "joined 3 ≤ max(1 × original 6, floor 0)"),
            ("come first", "16 joined rows are over the 8 allowed"),
            ("100 rows", "2,700,400 out of the last join"),
        ] {
            let ending = ending(&opened("Join guard", sample));
            assert!(ending.contains(said), "{sample}: {ending}");
        }
    }
}
