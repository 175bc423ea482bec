//! What the page says about each row and watermark, and about the race's outcome.

use cutoff_core::Status;
use cutoff_core::decisions::windows::{Action, Step, Stream, TIMER, Version};
use cutoff_core::formula::Number;
use cutoff_core::scenario::settings::DELAY;
use cutoff_core::text::joined;

use super::frame::{Frame, key_name, name, title};
use crate::format::{counted, duration, grouped, plural, significant};
use crate::state::Run;
use crate::view::{Sentence, answered};

/// Less queued work than this is not called being behind.
const BEHIND_MS: u64 = 1_000;

pub fn tell(run: &Run, cursor: usize) -> Sentence {
    let Some(frame) = Frame::at(run, cursor) else { return Sentence::default() };
    let delay = DELAY.get(&run.scenario).map(|delay| frame.span(delay as u64));
    let Some(step) = frame.now() else {
        if frame.is_end {
            let lead = format!("{} before any row reached the window.", stopper(run));
            return Sentence::new(lead, String::new(), "no row → no timer".into());
        }
        let rule = delay
            .map_or("no bounded delay: watermarks are scripted, or only the end of input".into(), |delay| {
                format!("watermark = highest rowtime − delay {delay}")
            });
        let rest =
            "Each row waits until a watermark passes its rowtime, and then leaves with its key's running aggregates.";
        return Sentence::new(
            format!("{} will arrive, not always in rowtime order.", counted(run.outline.docs, "row")),
            rest.into(),
            rule,
        );
    };
    let (stream, waiting) = (&step.stream, counted(frame.counters(0, 0).buffered, "row"));
    let watermark = if stream.watermark == i64::MIN { "none yet".into() } else { frame.time(stream.watermark) };
    let sentence = match step.action {
        _ if frame.is_end => return ending(&frame, step, run),
        Action::Row { key, time, is_late } => {
            let (row, time) = (
                format!("A row of {} arrives with rowtime {}", key_name(run, key), frame.time(time)),
                frame.time(time),
            );
            if is_late {
                return Sentence::new(
                    format!("{row}, too late."),
                    dropped(&frame, stream),
                    format!("rowtime {time} ≤ watermark {watermark} → drop"),
                )
                .or_discreetly("A row arrives too late, and is dropped.".into());
            }
            let set = |(version, side)| match (
                frame.counters(side, 0).timers_stored > frame.counters(side, 1).timers_stored,
                version,
            ) {
                (false, _) => format!("{} already has its timer.", title(version)),
                (true, Version::Written) => {
                    format!("Your rule sets a timer at {}.", frame.time(step.last_set.map_or(0, |set| set.time)))
                }
                (true, Version::One) => {
                    format!("Version 1 sets a timer at {}.", frame.time(stream.watermark.saturating_add(1).max(0)))
                }
                (true, Version::Two) => format!("Version 2 sets a timer at {time}."),
            };
            Sentence::new(
                format!("{row}, and is buffered."),
                joined(frame.versions().into_iter().map(set), " "),
                own_rule(&frame, step).unwrap_or(format!("rowtime {time} > watermark {watermark} → buffer")),
            )
        }
        Action::Rows => Sentence::new(
            format!("The window has taken {}, for {}.", counted(stream.rows, "row"), counted(stream.keys, "key")),
            format!("The buffers hold {waiting}. {}", dropped(&frame, stream)),
            own_rule(&frame, step).unwrap_or(format!("rowtime > watermark {watermark} → buffer, else drop")),
        ),
        Action::Watermark | Action::End => {
            let fired = |(version, side)| {
                let (now, before) = (frame.counters(side, 0), frame.counters(side, 1));
                let idle = Some(now.fired_idle - before.fired_idle)
                    .filter(|&idle| idle > 0)
                    .map(|idle| format!(", {} for nothing", grouped(idle)));
                format!(
                    "{} fires {}{}.",
                    title(version),
                    counted(now.timers_fired - before.timers_fired, "timer"),
                    idle.unwrap_or_default()
                )
            };
            let released = counted(frame.counters(0, 0).emitted - frame.counters(0, 1).emitted, "row");
            let (lead, rule) = match delay {
                _ if step.action == Action::End => (
                    format!("The input ends, which releases the last {released}."),
                    "end of input → fire every timer".into(),
                ),
                delay => {
                    let cause = delay.map_or("scripted watermark".into(), |delay| {
                        format!("highest {} − delay {delay} =", frame.time(stream.highest))
                    });
                    (
                        format!("The watermark moves to {watermark} and releases {released}."),
                        format!("{cause} {watermark} → fire timers at or below it"),
                    )
                }
            };
            let fired = joined(frame.versions().into_iter().map(fired), " ");
            match step.overdue.map(|rowtime| frame.time(rowtime)) {
                Some(rowtime) => Sentence::new(
                    format!(
                        "The watermark moves to {watermark}, but your rule holds back a row with rowtime {rowtime}."
                    ),
                    fired,
                    format!("rowtime {rowtime} ≤ watermark {watermark}, but its timer is later → still buffered"),
                ),
                None => Sentence::new(lead, fired, rule),
            }
        }
    };
    // Keys and rowtimes are cells, and watermarks are made of them.
    let emitted = grouped(frame.counters(0, 0).emitted);
    sentence.or_discreetly(format!("The window has taken {}, and has emitted {emitted}.", counted(stream.rows, "row")))
}

/// The user's rule as it was last asked, and the timer that came of it.
fn own_rule(frame: &Frame, step: &Step) -> Option<String> {
    let (sql, set) = (frame.outline.rule.as_ref()?, step.last_set?);
    let filled_in = TIMER.filled_in(sql, &[Number::Whole(set.rowtime), Number::Whole(set.watermark)]);
    let raised =
        if set.time > set.answer { format!("{} has passed, so ", frame.time(set.answer)) } else { String::new() };
    Some(answered(&filled_in, true, &format!("{raised}timer at {}", frame.time(set.time))))
}

/// What ended a query before its window had emitted every row.
fn stopper(run: &Run) -> &'static str {
    match run.summary().map(|summary| summary.status) {
        Some(Status::Aborted) => "The query was cancelled",
        _ if run.outline.docs == 0 => "The input ended",
        _ => "LIMIT stopped the query",
    }
}

fn dropped(frame: &Frame, stream: &Stream) -> String {
    let Some(delay) = stream.delay_to_keep_all else { return "No row was late.".into() };
    let exactly = match frame.outline.is_timestamp {
        true => format!("{} ms ({})", grouped(delay), duration(delay)),
        false => format!("{} ms", grouped(delay)),
    };
    match stream.late {
        0 => format!("No row was late, by luck: only a delay of {exactly} is safe whenever watermarks come."),
        1 => format!("1 late row was dropped; a delay of {exactly} would have kept it."),
        late => format!("{} late rows were dropped; a delay of {exactly} would have kept them.", grouped(late)),
    }
}

/// Whether a version kept up, judged by the work that was still queued when each of the last fifth of the watermarks
/// came. A watermark's own timers come in a burst, which is no sign of falling behind.
fn keeping_up(frame: &Frame, side: usize) -> String {
    let marks = Vec::from_iter(frame.steps.iter().copied().filter(|step| step.action == Action::Watermark));
    let latest = if marks.is_empty() { &frame.steps[frame.steps.len() - 1..] } else { &marks[marks.len() * 4 / 5..] };
    let backlog = |step: &Step| step.sides[side].counters.backlog;
    let (first, last) = (latest[0], latest[latest.len() - 1]);
    let is_growing = latest.iter().all(|step| backlog(step) >= BEHIND_MS) && backlog(last) > backlog(first);
    let worst = marks.iter().map(|step| step.sides[side].counters.lag).max().unwrap_or_default();
    match pace(first, last, side) {
        Some((rows, timers)) if is_growing => format!(
            "falls {} behind, managing {} and {} a second",
            duration(backlog(last)),
            rate(rows, 2, "row"),
            rate(timers, 3, "timer")
        ),
        _ if backlog(last) >= BEHIND_MS => format!("has {} of work queued near the end", duration(backlog(last))),
        _ if worst >= BEHIND_MS => format!("keeps up, and recovers from a burst of {}", duration(worst)),
        _ => "keeps up".into(),
    }
}

fn rate(per_second: f64, digits: i32, noun: &str) -> String {
    let number = significant(per_second, digits);
    format!("{number} {}", plural(u64::from(number == "1"), noun))
}

/// The rows and timers a second that a version managed between two watermarks.
fn pace(from: &Step, to: &Step, side: usize) -> Option<(f64, f64)> {
    let done = |step: &Step| step.stream.clock as f64 + step.sides[side].counters.lag as f64;
    let seconds = Some((done(to) - done(from)) / 1_000.0).filter(|&seconds| seconds > 0.0)?;
    let timers = to.sides[side].counters.timers_fired - from.sides[side].counters.timers_fired;
    Some(((to.stream.rows - from.stream.rows) as f64 / seconds, timers as f64 / seconds))
}

fn ending(frame: &Frame, step: &Step, run: &Run) -> Sentence {
    let wrapped = run
        .summary()
        .and_then(super::of)
        .map(|summary| summary.wrapped.join(" and "))
        .filter(|names| !names.is_empty());
    let mut rest = dropped(frame, &step.stream)
        + &wrapped.map(|names| format!(" The sum in {names} wrapped around.")).unwrap_or_default();
    if let held_back @ 1.. = frame.counters(0, 0).held_back {
        rest = format!(
            "{} emitted only after a later watermark. {rest}",
            match held_back {
                1 => "1 row was held back, and".into(),
                rows => format!("{} rows were held back, and", grouped(rows)),
            }
        );
    }
    let each = |say: &dyn Fn(usize) -> String| {
        joined(frame.versions().into_iter().map(|(version, side)| format!("{} {}", name(version), say(side))), "; ")
    };
    let rule = each(&|side| {
        let counters = frame.counters(side, 0);
        format!("→ {}, {}", counted(counters.timers_fired, "timer"), counted(counters.operations(), "state operation"))
    });
    let is_unfinished = step.stream.watermark < i64::MAX || frame.counters(0, 0).buffered > 0;
    let lead = if is_unfinished {
        let outcome = each(&|side| format!("had fired {}", counted(frame.counters(side, 0).timers_fired, "timer")));
        format!("{} when the window had taken {}: {outcome}.", stopper(run), counted(step.stream.rows, "row"))
    } else if frame.outline.budget > 0 {
        rest = format!("The clock and its budget are simulated. {rest}");
        format!("With state access limited, {}.", each(&|side| keeping_up(frame, side)))
    } else {
        let outcome = each(&|side| format!("fired {}", counted(frame.counters(side, 0).timers_fired, "timer")));
        format!("To emit {}, {outcome}.", counted(frame.counters(0, 0).emitted, "row"))
    };
    Sentence::new(lead, rest, rule)
}

#[cfg(test)]
mod tests {
    use crate::testing::{ending, opened};

    #[test]
    fn a_burst_that_is_worked_off_before_the_next_watermark_is_not_falling_behind() {
        use cutoff_core::scenario::settings::STATE_BUDGET;
        let mut state = opened("Windows", "does not help");
        crate::testing::settle(&mut state, crate::state::Action::Set(&STATE_BUDGET, Some(1_000)));
        let ending = ending(&state);
        assert!(
            ending.contains("version 2 keeps up, and recovers from a burst") && !ending.contains("falls"),
            "{ending}"
        );
    }

    #[test]
    fn each_sample_shows_what_its_title_says() {
        for (sample, said) in [
            ("Tiny", "version 2 fired 14 timers. 1 late row was dropped; a delay of 19 ms would have kept it"),
            ("incident", "managing 2 rows and 1,997 timers a second; version 2 keeps up"),
            ("does not help", "version 1 fired 66 timers; version 2 fired 4,"),
        ] {
            let ending = ending(&opened("Windows", sample));
            assert!(ending.contains(said), "{sample}: {ending}");
        }
    }
}
