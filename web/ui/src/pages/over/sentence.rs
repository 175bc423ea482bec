//! What the page says about each row and watermark, and about the race's outcome.

use cutoff_core::over::{Action, Step, Stream, Version};
use cutoff_core::scenario::settings::DELAY;
use cutoff_core::text::joined;

use super::frame::{Frame, key_name, number};
use crate::format::{counted, duration, grouped, significant};
use crate::pages::Sentence;
use crate::state::Run;

pub fn tell(run: &Run, cursor: usize) -> Sentence {
    let Some(frame) = Frame::at(run, cursor) else { return Sentence::default() };
    let delay = DELAY.get(&run.scenario).map(|delay| frame.span(delay as u64));
    let Some(step) = frame.now() else {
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
    match step.action {
        _ if frame.is_end => ending(&frame, step, run),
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
                );
            }
            let set = |(version, side)| match (
                frame.counters(side, 0).timers_stored > frame.counters(side, 1).timers_stored,
                version,
            ) {
                (false, _) => format!("Version {} already has its timer.", number(version)),
                (true, Version::One) => {
                    format!("Version 1 sets a timer at {}.", frame.time(stream.watermark.saturating_add(1).max(0)))
                }
                (true, Version::Two) => format!("Version 2 sets a timer at {time}."),
            };
            Sentence::new(
                format!("{row}, and is buffered."),
                joined(frame.versions().into_iter().map(set), " "),
                format!("rowtime {time} > watermark {watermark} → buffer"),
            )
        }
        Action::Rows => Sentence::new(
            format!("{} have arrived, for {}.", counted(stream.rows, "row"), counted(stream.keys, "key")),
            format!("The buffers hold {waiting}. {}", dropped(&frame, stream)),
            format!("rowtime > watermark {watermark} → buffer, else drop"),
        ),
        Action::Watermark | Action::End => {
            let fired = |(version, side)| {
                let (now, before) = (frame.counters(side, 0), frame.counters(side, 1));
                let idle = Some(now.fired_idle - before.fired_idle)
                    .filter(|&idle| idle > 0)
                    .map(|idle| format!(", {} for nothing", grouped(idle)));
                format!(
                    "Version {} fires {}{}.",
                    number(version),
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
            Sentence::new(lead, joined(frame.versions().into_iter().map(fired), " "), rule)
        }
    }
}

fn dropped(frame: &Frame, stream: &Stream) -> String {
    let exactly = if frame.outline.is_timestamp {
        format!("{} ms ({})", grouped(stream.needed_delay), duration(stream.needed_delay))
    } else {
        format!("{} ms", grouped(stream.needed_delay))
    };
    match stream.late {
        0 => "No row was late.".into(),
        1 => format!("1 late row was dropped; a delay of {exactly} would have kept it."),
        late => format!("{} late rows were dropped; a delay of {exactly} would have kept them.", grouped(late)),
    }
}

/// The rows and timers a second that a version managed over the last fifth of the watermarks.
fn pace(frame: &Frame, side: usize) -> Option<(f64, f64)> {
    let marks: Vec<_> = frame.steps.iter().filter(|step| step.action == Action::Watermark).collect();
    let (from, to) = (marks.get(marks.len() * 4 / 5)?, marks.last()?);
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
    let each = |say: &dyn Fn(usize) -> String| {
        joined(
            frame.versions().into_iter().map(|(version, side)| format!("version {} {}", number(version), say(side))),
            "; ",
        )
    };
    let rule = each(&|side| {
        let counters = frame.counters(side, 0);
        format!("→ {} timers, {} state operations", grouped(counters.timers_fired), grouped(counters.operations()))
    });
    let lead = if frame.outline.budget > 0 {
        // The end of input releases everything at once, so keeping up is judged at the last watermark.
        let last = frame.steps.iter().rfind(|step| step.action == Action::Watermark).unwrap_or(&step);
        rest = format!("The clock and its budget are simulated. {rest}");
        let outcome = each(&|side| match (last.sides[side].counters.lag, pace(frame, side)) {
            (lag @ 1_000.., Some((rows, timers))) => {
                format!(
                    "falls {} behind, managing {} rows and {} timers a second",
                    duration(lag),
                    significant(rows, 2),
                    significant(timers, 3)
                )
            }
            (lag @ 1_000.., None) => format!("falls {} behind", duration(lag)),
            _ => "keeps up".into(),
        });
        format!("With state access limited, {outcome}.")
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
    fn each_sample_shows_what_its_title_says() {
        for (sample, said) in [
            ("Tiny", "version 2 fired 14 timers. 1 late row was dropped; a delay of 19 ms would have kept it"),
            ("incident", "managing 2 rows and 1,997 timers a second; version 2 keeps up"),
            ("does not help", "version 1 fired 55 timers; version 2 fired 4,"),
        ] {
            let ending = ending(&opened("Windows", sample));
            assert!(ending.contains(said), "{sample}: {ending}");
        }
    }
}
