//! What the page says about each step of a DISTINCT, and about its mode.

use cutoff_core::decisions::distinct::{
    Action, Cause, Config, EXIT, End, FLUSH, Family, Flush, Gate, Mode, RangeEnd, Step, exact_capacity,
};
use cutoff_core::formula::Question;
use cutoff_core::run::Summary;

use super::frame::{Fates, Frame};
use crate::format::{counted, from_to, grouped};
use crate::state::Run;
use crate::view::{Sentence, answered};
use crate::widgets::Tone;

pub fn tell(run: &Run, cursor: usize) -> Sentence {
    let Some(frame) = Frame::at(run, cursor) else { return Sentence::default() };
    let mut sentence = match (frame.now(), run.summary()) {
        (Some(step), _) => step_sentence(&frame, step),
        (None, Some(summary)) if frame.is_end() => return ending(&frame, summary),
        (None, _) => return opening(&frame),
    };
    if frame.outline.servers > 1 {
        sentence.lead = format!("Server {}: {}", frame.acting() + 1, sentence.lead);
    }
    sentence
}

fn opening(frame: &Frame) -> Sentence {
    let config = frame.config;
    let target = target(config);
    let mut wanted = config.limit.map_or("every distinct value".into(), |limit| counted(limit, "distinct value"));
    if config.offset > 0 {
        wanted += &format!(", of which OFFSET skips {},", grouped(config.offset));
    }
    let (docs, segments) = (counted(frame.outline.docs, "doc"), counted(frame.outline.segments.into(), "segment"));
    let (_, _, reason) = mode(config);
    let written = |question: &Question, sql: &Option<String>| Some(question.filled_in(sql.as_ref()?, &[]));
    let flush = written(&FLUSH, &config.flush_rule).unwrap_or(format!("accumulator ≥ {}", grouped(config.threshold)));
    let rule = match config.mode {
        Mode::Blocking if config.gate == Gate::OrderBy => "never stop early".into(),
        Mode::Blocking => config
            .limit
            .map_or("never stop early".into(), |limit| format!("stop when accumulator ≥ {target} {}", grouped(limit))),
        Mode::FullScan => format!("flush when {flush}; no exit"),
        _ => {
            let built_in = format!("{} ≥ {target} {}", counter(config), limit(config));
            format!("flush when {flush}; stop when {}", written(&EXIT, &config.exit_rule).unwrap_or(built_in))
        }
    };
    Sentence::new(format!("The query wants {wanted} from {docs} in {segments}."), reason, rule)
}

fn step_sentence(frame: &Frame, step: &Step) -> Sentence {
    let (config, leaf) = (frame.config, &step.leaf);
    match &step.action {
        Action::Scan { segment, docs, values } => Sentence::new(
            match (*docs, counted(*values, "distinct value")) {
                _ if frame.skips(*segment) => {
                    format!("A worker skips segment {}, in which no row can pass WHERE.", segment + 1)
                }
                (0, found) if *values > 0 => format!("A worker finds {found} in segment {}'s dictionary.", segment + 1),
                (_, found) => {
                    format!("A worker scans segment {} and finds {found} in {}.", segment + 1, counted(*docs, "doc"))
                }
            },
            match leaf.blocked_workers {
                0 => "The queue has room, so scanning runs ahead of the merge.".into(),
                _ => "The queue is now full, so that worker waits.".into(),
            },
            format!("queue {} of {}", grouped(leaf.slots_used.into()), counted(config.slots, "slot")),
        ),
        Action::Merge { segment, values, added, read_ahead, then } => {
            let ahead = meanwhile(frame, step, *read_ahead);
            let lead = match frame.skips(*segment) && *values == 0 {
                true => format!("Segment {} was skipped, so it brings no values to the accumulator.", segment + 1),
                false => format!(
                    "Segment {} is merged: the accumulator takes {} of its {}.",
                    segment + 1,
                    grouped(*added),
                    counted(*values, "value")
                ),
            };
            let held = grouped(leaf.accumulated);
            match exit_test(config, step, *then == Some(Cause::Stopped)) {
                Some(test) => {
                    Sentence::new(lead, format!("It now holds {held}, and the tracker hears them all.{ahead}"), test)
                }
                None => Sentence::new(lead, format!("It now holds {held}.{ahead}"), merge_rule(config, step, *then)),
            }
        }
        Action::Flush(flush) => flush_sentence(frame, step, flush),
        Action::Drain => Sentence::new(
            "The segments have run out.".into(),
            "Nothing is left to flush.".into(),
            "no segments left → end".into(),
        ),
    }
}

/// What the workers did with the slots that a merge freed, which was to take `count` segments.
fn meanwhile(frame: &Frame, step: &Step, count: u32) -> String {
    let places = step.leaf.scanned - count..step.leaf.scanned;
    let numbers = places.map(|place| frame.segment_number(step.server as usize, place));
    let (skipped, read): (Vec<u32>, Vec<u32>) = numbers.partition(|number| frame.skips(number - 1));
    let segments = |numbers: &[u32]| counted(numbers.len() as u64, "segment");
    match (read.as_slice(), skipped.as_slice()) {
        ([], []) => String::new(),
        ([number], []) => format!(" Meanwhile a worker reads ahead to segment {number}."),
        ([], [number]) => format!(" Meanwhile a worker skips segment {number}."),
        (_, []) => format!(" Meanwhile workers read {count} more segments ahead."),
        ([], _) => format!(" Meanwhile workers skip {count} more segments."),
        _ => format!(" Meanwhile workers read {} ahead, and skip {}.", segments(&read), segments(&skipped)),
    }
}

/// The exit rule with a step's numbers, if that step asked it.
fn exit_test(config: &Config, step: &Step, stops: bool) -> Option<String> {
    let fed = step.fed?;
    Some(match &config.exit_rule {
        Some(sql) => {
            let filled_in = EXIT.filled_in(sql, &config.exit_values(&fed, &step.progress));
            answered(&filled_in, stops, if stops { "stop" } else { "go on" })
        }
        None => test(counter(config), step.leaf.tracked, target(config), config.limit?, "stop"),
    })
}

fn merge_rule(config: &Config, step: &Step, then: Option<Cause>) -> String {
    let held = step.leaf.accumulated;
    if then == Some(Cause::Stopped) {
        return "the shared tracker has said stop → send and stop".into();
    }
    if let Some(sql) = config.flush_rule.as_ref().filter(|_| then != Some(Cause::Limit)) {
        let filled_in = FLUSH.filled_in(sql, &config.flush_values(held, &step.progress));
        return match then {
            None if held == 0 => "the accumulator is empty → go on".into(),
            None => answered(&filled_in, false, "go on"),
            Some(_) => answered(&filled_in, true, "flush"),
        };
    }
    let full = config.limit.is_some_and(|limit| held >= limit);
    let (name, bar, then) = match config.mode {
        _ if config.gate == Gate::OrderBy => {
            return "ORDER BY: a later segment may hold an earlier value → go on".into();
        }
        _ if full => (target(config), config.limit, "send and stop"),
        Mode::Blocking => (target(config), config.limit, ""),
        _ => ("threshold", Some(config.threshold), "flush"),
    };
    bar.map_or("no LIMIT → go on".into(), |bar| test("accumulator", held, name, bar, then))
}

fn test(name: &str, value: u64, bar_name: &str, bar: u64, then: &str) -> String {
    let (sign, then) = if value >= bar { ("≥", then) } else { ("<", "go on") };
    format!("{name} {} {sign} {bar_name} {} → {then}", grouped(value), grouped(bar))
}

fn flush_sentence(frame: &Frame, step: &Step, flush: &Flush) -> Sentence {
    let (config, leaf) = (frame.config, &step.leaf);
    let (number, rows, target) = (leaf.flushes, counted(flush.rows, "row"), target(config));
    let unread = unread(frame.fates(step.server as usize..step.server as usize + 1));
    let rule = match (config.mode, flush.cause) {
        (_, Cause::Limit) => test("accumulator", flush.rows, target, config.limit.unwrap_or_default(), "send and stop"),
        (Mode::Blocking, _) => "no segments left → send".into(),
        (Mode::FullScan, _) => "no tracker → no exit".into(),
        (_, Cause::Stopped) => {
            let asked = frame.last_fed(step.server as usize);
            asked.and_then(|asked| exit_test(config, asked, true)).unwrap_or_default()
        }
        _ => exit_test(config, step, leaf.end == Some(End::Exit)).unwrap_or("no segments left → send".into()),
    };
    let rule = if leaf.end == Some(End::Drained) { rule.replace("go on", "but no segments are left") } else { rule };
    let split = format!("{} new, {} seen before.", grouped(flush.fresh), grouped(flush.rows - flush.fresh));
    let (lead, rest) = match leaf.end {
        Some(End::Satisfied) => (
            format!("The accumulator holds {target} values by itself, so the server sends its {rows} and stops."),
            unread,
        ),
        Some(End::Exit) => {
            let why = match (config.mode, flush.cause) {
                (Mode::Custom, Cause::Stopped) => "Your rule has said stop".into(),
                (Mode::Custom, _) => format!("After flush {number} your rule is true"),
                (_, Cause::Stopped) => format!("The {} has reached {target}", counter(config)),
                _ => format!("Flush {number} brings the {} to {target}", counter(config)),
            };
            let sends = if flush.cause == Cause::Stopped && flush.rows > 0 {
                format!("sends its {rows} and ")
            } else {
                String::new()
            };
            if frame.has_stopped_too_soon(step.server as usize) {
                let (who, sent) = if config.shares_tracker {
                    ("The servers have", step.totals.distinct)
                } else {
                    ("It has", leaf.distinct)
                };
                (
                    format!("{why}, so the server {sends}stops too soon."),
                    format!("{who} sent only {}.", counted(sent, "distinct value")),
                )
            } else {
                (format!("{why}, so the server {sends}stops."), unread)
            }
        }
        Some(End::Drained) => (format!("The segments have run out, so the server sends its last {rows}:"), split),
        None if config.mode == Mode::FullScan => {
            (format!("Flush {number} sends {rows}: {split}"), "Nothing counts them, so the scan goes on.".into())
        }
        None if config.mode == Mode::Custom => {
            (format!("Flush {number} sends {rows}: {split}"), "Your rule is not true yet, so the scan goes on.".into())
        }
        None => (
            format!("Flush {number} sends {rows}: {split}"),
            format!("The {} is still below {target}, so the scan goes on.", counter(config)),
        ),
    };
    Sentence::new(lead, rest, rule)
}

fn ending(frame: &Frame, summary: &Summary) -> Sentence {
    let (config, totals) = (frame.config, &frame.totals);
    let (rows, target) = (counted(summary.row_count, "row"), target(config));
    let fates = frame.all_fates();
    let (merged, segments) = (grouped(fates.merged.into()), counted(frame.outline.segments.into(), "segment"));
    let ended = |end| frame.leaves.iter().filter(|leaf| leaf.end == Some(end)).count();
    let hidden = summary.decisions.distinct.as_ref().map_or(0, |distinct| distinct.leaves_below_limit);
    let stopper = match config.mode {
        _ if ended(End::Exit) == 0 => "A full accumulator",
        Mode::RowCounter => "The row counter",
        Mode::Custom => "Your rule",
        _ => "The tracker",
    };
    let (lead, rest) = if config.limit == Some(0) {
        ("LIMIT 0 asks for no rows.".into(), "An empty accumulator already satisfies it.".into())
    } else if summary.missing > 0 {
        let cause = match config.mode {
            Mode::RowCounter => "It counted repeats as new values".into(),
            Mode::Custom => "It was true while new values were still to come".into(),
            _ => format!("The sketch's lower bound passed {target} before the true count did"),
        };
        (
            format!("{stopper} stopped the scan too soon: {rows}, {} short.", grouped(summary.missing)),
            format!("{cause}, and nothing tells the client."),
        )
    } else if totals.segments_merged < frame.outline.segments {
        let rest = match hidden {
            0 => unread(fates),
            _ => format!(
                "That is luck: {} stopped below {target}, and the union or the data hid it.",
                counted(hidden.into(), "server")
            ),
        };
        (format!("{stopper} stopped the scan after {merged} of {segments}, with the full {rows}."), rest)
    } else if fates.skipped > 0 {
        let skipped = grouped(fates.skipped.into());
        (format!("The scan skipped {skipped} of {segments}, read {merged} and returns {rows}."), why_all(frame))
    } else {
        let read = if frame.outline.segments == 1 { "the only segment".into() } else { format!("all {segments}") };
        (format!("The scan read {read} and returns {rows}."), why_all(frame))
    };
    let range =
        summary.decisions.distinct.as_ref().and_then(|distinct| distinct.range).filter(|_| config.limit != Some(0));
    let (lead, rest) = range.and_then(|range| range_ending(frame, summary, range)).unwrap_or((lead, rest));
    let rule = match (frame.leaves.len(), frame.last_flush(0)) {
        (1, Some((step, flush))) if step.leaf.end.is_some() => flush_sentence(frame, step, flush).rule,
        _ => format!(
            "final stage: {} → {} → {rows}",
            counted(totals.emitted, "row"),
            counted(totals.distinct, "distinct value")
        ),
    };
    Sentence::new(lead, rest, rule)
}

/// The ending on a described table, unless all its models agree. The drawing is of the even one, so that is told too.
fn range_ending(frame: &Frame, summary: &Summary, range: [RangeEnd; 2]) -> Option<(String, String)> {
    let drawn = (frame.totals.segments_merged, summary.missing);
    if range.iter().all(|end| (end.totals.segments_merged, end.missing) == drawn) {
        return None;
    }
    let merged = from_to(range.map(|end| end.totals.segments_merged.into()));
    let outcome = match range.iter().map(|end| end.missing).fold(summary.missing, u64::max) {
        0 => String::new(),
        missing => format!(", and may be {} short", counted(missing, "row")),
    };
    let lead =
        format!("The scan ends after {merged} of {}{outcome}.", counted(frame.outline.segments.into(), "segment"));
    let read = from_to(range.map(|end| end.totals.segments_scanned.into()));
    let ahead = if read == merged { String::new() } else { format!("With those read ahead, it reads {read}. ") };
    let how =
        if frame.outline.growth.is_empty() { "spreads the values evenly" } else { "takes the sketches' estimate" };
    Some((lead, format!("{ahead}The drawing {how}, and ends after {}.", grouped(drawn.0.into()))))
}

fn why_all(frame: &Frame) -> String {
    let config = frame.config;
    let target = target(config);
    let reached = |count: u64| config.limit.is_some_and(|limit| count >= limit);
    match config.mode {
        _ if config.gate == Gate::OrderBy || config.mode == Mode::FullScan => mode(config).2,
        Mode::Custom if frame.leaves.iter().all(|leaf| leaf.end == Some(End::Drained)) => {
            "Your rule was never true.".into()
        }
        _ if config.limit.is_none() => "There is no LIMIT to stop at.".into(),
        _ if !reached(frame.totals.distinct) => format!("The data has fewer distinct values than {target}."),
        _ if frame.leaves.iter().any(|leaf| leaf.end != Some(End::Drained)) => {
            format!("{target} was reached only with the last segment.")
        }
        Mode::Estimated => format!("No sketch's lower bound reached {target}."),
        _ if config.shares_tracker => format!("{target} was reached only with the last flush."),
        _ => format!("Each server stops on its own, and none reached {target} alone."),
    }
}

fn unread(fates: Fates) -> String {
    let were = |count: u32| format!("{} {}", grouped(count.into()), if count == 1 { "was" } else { "were" });
    let saved = match (fates.unread, fates.read_ahead) {
        (0, 0) => "No segment was left to skip.".into(),
        (0, ahead) => format!("But nothing was saved: the other {} already read ahead.", were(ahead)),
        (never, 0) => format!("{} never read.", were(never)),
        (never, ahead) => format!("Of the other segments, {} read ahead and {} never read.", were(ahead), were(never)),
    };
    if fates.skipped == 0 { saved } else { format!("{} skipped for WHERE. {saved}", were(fates.skipped)) }
}

/// What the exit rule compares with LIMIT.
pub fn counter(config: &Config) -> &'static str {
    match config.mode {
        Mode::Estimated => "lower bound",
        Mode::RowCounter => "row count",
        _ => "distinct count",
    }
}

/// What the number that a leaf must reach is called. The rows that OFFSET skips must be found too.
pub fn target(config: &Config) -> &'static str {
    if config.offset > 0 { "LIMIT + OFFSET" } else { "LIMIT" }
}

fn limit(config: &Config) -> String {
    grouped(config.limit.unwrap_or_default())
}

/// The mode's name and what it promises, and the gate that chose it.
pub fn mode(config: &Config) -> (Tone, &'static str, String) {
    let (target, limit, threshold) = (target(config), limit(config), grouped(config.threshold));
    let bound =
        format!("the bound of {}{}", grouped(config.bound), if config.clamped { " (clamped to 2^20)" } else { "" });
    let entries = config.nominal_entries();
    let exact_up_to = exact_capacity(entries);
    let is_safe = config.sketch == Some(Family::Theta) && config.limit.is_some_and(|limit| limit <= exact_up_to);
    let reason = match config.gate {
        Gate::OrderBy => "With ORDER BY, the first rows are unknown until every segment is seen.".into(),
        Gate::ThresholdOff => "A threshold of 0 is never reached, so one table holds every value.".into(),
        Gate::LimitWithinThreshold => {
            format!("{target} {limit} is within the threshold of {threshold}, so one table fills before it is reached.")
        }
        Gate::WrittenRule => "Your rule is asked in place of Pinot's, whatever the bound.".into(),
        Gate::AboveBound if config.sketch == Some(Family::Hll) => {
            format!(
                "{target} {limit} is above {bound}, so an HLL sketch of {} registers decides.",
                grouped(entries.into())
            )
        }
        Gate::NoLimit if config.limit.is_some() => {
            "Pinot reads a LIMIT of 2^31 − 1 or more as none, so there is no count to stop at.".into()
        }
        Gate::NoLimit => "With no LIMIT, there is no count to stop at.".into(),
        Gate::ExitRuleNone => "Nothing counts what was flushed, as in Pinot before the pull request.".into(),
        Gate::ExitRuleRowCounter => "Flushes overlap, so rows sent can reach LIMIT before distinct values do.".into(),
        Gate::BoundOff => "A bound of 0 turns the early exit off.".into(),
        Gate::WithinBound => format!("{target} {limit} is within {bound}, so reaching it is a counted fact."),
        Gate::EstimateOff => format!("{target} {limit} is above {bound}, and the estimated exit is off."),
        Gate::AboveBound if is_safe => format!(
            "{target} {limit} is above {bound}, but a sketch of {} entries counts exactly up to {}.",
            grouped(entries.into()),
            grouped(exact_up_to)
        ),
        Gate::AboveBound => {
            format!("{target} {limit} is above {bound}, so a sketch of {} entries decides.", grouped(entries.into()))
        }
    };
    let (tone, title) = match config.mode {
        Mode::Exact => (Tone::Good, "Exact mode: never short"),
        Mode::Estimated if is_safe => (Tone::Good, "Estimated mode: not short at this LIMIT"),
        Mode::Estimated => (Tone::Warn, "Estimated mode: can be short"),
        Mode::RowCounter => (Tone::Bad, "Row counter: the tempting bug"),
        Mode::Custom => (Tone::Accent, "Your rule stops the scan"),
        Mode::FullScan => (Tone::Plain, "Full scan: no early exit"),
        _ => (Tone::Plain, "Blocking: sends once, at the end"),
    };
    (tone, title, reason)
}

#[cfg(test)]
mod tests {
    use cutoff_core::scenario::settings::{EXIT_RULE, QUEUE_SLOTS, SERVERS, TRACKED_BOUND};

    use crate::state::Action;
    use crate::testing::{ending, opened, settle};

    #[test]
    fn a_described_table_ends_with_its_range() {
        let mut state = opened("Distinct", "A table described");
        assert!(ending(&state).contains("The scan read all 4,000 segments"));
        settle(&mut state, Action::Set(&TRACKED_BOUND, Some(131_072)));
        let said = ending(&state);
        assert!(said.contains("ends after 100 to 840 of 4,000 segments") && said.contains("ends after 120."), "{said}");
    }

    #[test]
    fn the_ending_says_what_was_saved_and_what_was_lost() {
        let mut state = opened("Distinct", "January");
        assert_eq!(
            ending(&state),
            "The tracker stopped the scan after 16 of 31 segments, with the full 8,000 rows. \
             Of the other segments, 1 was read ahead and 14 were never read. distinct count 8,000 ≥ LIMIT 8,000 → stop"
        );
        settle(&mut state, Action::Set(&QUEUE_SLOTS, Some(100)));
        assert!(ending(&state).contains("nothing was saved: the other 15 were already read ahead"));
        settle(&mut state, Action::Set(&EXIT_RULE, Some(1)));
        assert!(ending(&state).contains("7,069 rows, 931 short"));
        settle(&mut state, Action::Set(&SERVERS, Some(2)));
        assert!(ending(&state).contains("2 servers stopped below LIMIT"));
    }
}
