//! What the Statistics page says at each step.

use cutoff_core::Confidence;
use cutoff_core::decisions::statistics::{Counts, Event, Fault, Health, Kept, Order, Question, Side, Snapshot, Step};
use cutoff_core::run::Kind;
use cutoff_core::table::time;
use cutoff_core::text::joined;

use super::frame::Frame;
use crate::format::{count, counted, grouped};
use crate::state::Run;
use crate::view::Sentence;

pub fn tell(run: &Run, cursor: usize) -> Sentence {
    let order = run.outline.decisions.statistics.as_ref();
    let Some(frame) = Frame::at(run, cursor) else { return order.map(planned).unwrap_or_default() };
    let snapshot = frame.snapshot;
    match (&run.events[cursor].kind, order) {
        (Kind::Start, _) => Sentence::new(
            format!("{} has {} online.", snapshot.table, counted(snapshot.online, "segment")),
            "The broker watches their metadata to route queries, so it can have their row counts for free.".into(),
            format!("Σ segment.total.docs = {}", grouped(snapshot.counts.naive)),
        ),
        (Kind::Statistics(Step::Changed(_)), _) => changed(snapshot),
        (Kind::Statistics(Step::Asked(question)), _) => asked(*question, &frame),
        (Kind::Statistics(Step::Planned), Some(order)) => planned(order),
        (_, Some(order)) => {
            let Sentence { lead, rest, rule, .. } = verdict(snapshot);
            let own = run.summary().and_then(|summary| summary.decisions.join.as_ref());
            match own.zip(order.fewer_as_written) {
                Some((own, written)) => {
                    let (own, written) = (grouped(own.counts.sum()), grouped(written));
                    Sentence::new(
                        format!("{lead} Reordering made it worse: {own} joined rows, and {written} as written."),
                        rest,
                        rule,
                    )
                }
                None => Sentence::new(lead, format!("{rest} {}", planned(order).lead), rule),
            }
        }
        (_, None) => verdict(snapshot),
    }
}

/// `makers → planes → flights`.
pub fn chain(order: &Order) -> String {
    joined(order.chosen.iter().map(|&table| &order.tables[table].table), " → ")
}

fn planned(order: &Order) -> Sentence {
    let (lead, rest) = match order.kept {
        None => {
            let lead = if order.is_reordered() { "reorders the joins" } else { "finds the written order best" };
            let rest = match (order.has_window, order.is_reordered()) {
                (true, _) => {
                    "The window's stream stays first. Each next table is the smallest that a condition connects."
                }
                (_, true) => {
                    "It starts from the smallest table, and keeps adding the smallest that a condition connects."
                }
                _ => "It starts from the smallest table, and each next one is the smallest that a condition connects.",
            };
            (format!("The planner {lead}."), rest)
        }
        Some(Kept::SwitchedOff) => ("The joins run as written.".into(), "useJoinReorder is off."),
        Some(Kept::JoinCount) => ("The joins run as written.".into(), "Only 2 to 10 joins are reordered."),
        Some(Kept::LeftJoin) => ("The joins run as written.".into(), "Only inner joins are reordered."),
        Some(Kept::Unusable(table)) => (
            format!("The joins run as written, since {} has no usable count.", order.tables[table].table),
            "The planner reorders only when every table is EXACT or ESTIMATED.",
        ),
    };
    let size = |&table: &usize| {
        let table = &order.tables[table];
        match (table.confidence.is_usable(), table.filtered) {
            (false, _) => format!("{} {}", table.table, table.confidence),
            (true, Some(rows)) => {
                format!("{} {} of {} in range", table.table, grouped(rows), count(table.rows.known()))
            }
            (true, None) => format!("{} {}", table.table, count(table.rows.known())),
        }
    };
    Sentence::new(lead, rest.into(), joined(order.chosen.iter().map(size), " → "))
}

/// `offline 17 + realtime 5 = 22, ESTIMATED`.
fn sum(Counts { answer, .. }: &Counts) -> String {
    let side =
        |side: Side| Some(format!("{} {}", side.name().to_lowercase(), count(answer.sides[side as usize]?.known())));
    format!(
        "{} = {}, {}",
        joined(Side::BOTH.into_iter().filter_map(side), " + "),
        count(answer.rows.known()),
        answer.confidence
    )
}

fn verdict(snapshot: &Snapshot) -> Sentence {
    let (counts, table) = (&snapshot.counts, &snapshot.table);
    let lead = match (counts.answer.rows.known(), counts.answer.confidence) {
        (None, _) => format!("The size of {table} is UNKNOWN, which is not zero."),
        (Some(rows), Confidence::Low) => {
            format!("{table} has {}, but confidence in that count is LOW.", counted(rows, "doc"))
        }
        (Some(rows), confidence) => {
            format!("The broker's count for {table} is {}, {confidence}.", counted(rows, "row"))
        }
    };
    let truth = counts.truth.map(|(rows, _)| format!(", and a scan finds {}", grouped(rows))).unwrap_or_default();
    let mistake = if counts.right.rows == counts.answer.rows { "" } else { "A mistake is switched on. " };
    let is_short = counts.truth.zip(counts.answer.rows.known()).is_some_and(|((truth, _), rows)| rows < truth);
    let unseen =
        if is_short && counts.answer.consuming && !counts.answer.polled { " with the consuming rows" } else { "" };
    let rest = format!("{mistake}Adding up its segments gives {}{truth}{unseen}.", grouped(counts.naive));
    Sentence::new(lead, rest, sum(counts))
}

fn asked(question: Question, frame: &Frame) -> Sentence {
    let (counts, answer) = (&frame.snapshot.counts, &frame.snapshot.counts.answer);
    let say = |lead: &str, rest: &str, rule: &str| Sentence::new(lead.into(), rest.into(), rule.into());
    match (question, answer.boundary) {
        (Question::Sides, _) if answer.rows.known().is_none() => say(
            "A side that must answer has no statistics.",
            trouble(frame.snapshot).unwrap_or("None of its segments is committed."),
            &sum(counts),
        ),
        (Question::Sides, Some(boundary)) => say(
            "The table is hybrid, so it is split at its time boundary.",
            "A day that both sides hold is counted once. A segment that the boundary cuts is shared out by time, so the count is never EXACT.",
            &format!("offline ≤ {} < realtime", time::format(boundary)),
        )
        .or_discreetly("The table is hybrid, so it is split at its time boundary.".into()),
        (Question::Sides, None) if frame.is_hybrid() => say(
            "The table is hybrid, and has no boundary.",
            "No offline segment has an end time, so the sides are added.",
            &sum(counts),
        ),
        (Question::Sides, None) if answer.polled => {
            say("The table has one side.", "The live rows that the poll found are added up.", &sum(counts))
        }
        (Question::Sides, None) => {
            say("The table has one side.", "The docs of its committed segments are added up.", &sum(counts))
        }
        (Question::Upserts, _) if frame.snapshot.only_dedups => say(
            "The table has dedup.",
            "A duplicate is dropped as it arrives, so it is not among the docs. Pinot still ranks such a table with upserts.",
            if answer.polled { "dedup, polled → at most ESTIMATED" } else { "upsert or dedup → LOW" },
        ),
        (Question::Upserts, _) if answer.upserts && answer.polled => say(
            "Rows replace each other, but the servers were polled.",
            "Each segment's live rows are counted in place of its docs.",
            "upsert, polled → at most ESTIMATED",
        ),
        (Question::Upserts, _) if answer.upserts => say(
            "Rows replace each other.",
            "The docs include rows that no query will see, and the broker cannot tell how many.",
            "upsert or dedup → LOW",
        ),
        (Question::Upserts, _) => {
            say("No row replaces another.", "Every doc is a row that a query can see.", "no upsert, no dedup → no cap")
        }
        (Question::Consuming, _) if answer.consuming => say(
            "A segment is still consuming.",
            "Its metadata has no count until it is committed, so fresh rows are missed.",
            "consuming → at most ESTIMATED",
        ),
        (Question::Consuming, _) if answer.lacks_status => say(
            "A segment may be consuming.",
            "This metadata has no statuses, so it cannot tell, and fresh rows may be missed.",
            "perhaps consuming → at most ESTIMATED",
        ),
        (Question::Consuming, _) if answer.lacks_count => say(
            "Nothing is consuming, but a finished segment has no count.",
            "It adds 0, so its rows are missed.",
            "a count is missing → at most ESTIMATED",
        ),
        (Question::Consuming, _) => {
            say("Nothing is consuming.", "Every segment in the store is committed.", "nothing consuming → no cap")
        }
        (Question::Verdict, _) => verdict(frame.snapshot),
    }
}

/// Why the store cannot be used.
fn trouble(snapshot: &Snapshot) -> Option<&'static str> {
    Some(match snapshot.health {
        Health::Serving => return None,
        Health::Stopped => "The broker is down and hears nothing; its store is kept.",
        Health::Unrouted => "The broker does not serve the table.",
        Health::Behind => {
            "The store may be wrong, so there are no statistics until a reconcile succeeds. Queries still run."
        }
        Health::Unreadable => "The store cannot be read, so there are no statistics. Queries still run.",
    })
}

pub fn fault_name(fault: Fault) -> &'static str {
    ["nothing", "store reads", "store writes", "crc reads", "the pruner", "the collector"][fault as usize]
}

fn changed(snapshot: &Snapshot) -> Sentence {
    let about = |side: Side, what: &str, otherwise: &str| match &snapshot.segment {
        Some(segment) => format!("{} {segment} {what}.", side.name()),
        None => format!("{} has no {otherwise}.", side.name()),
    };
    let lead = match snapshot.event {
        None => "The broker starts, and fills its store.".into(),
        Some(Event::Add(Side::Offline)) => about(Side::Offline, "is pushed", "further segment to push"),
        Some(Event::Add(side)) => about(side, "starts consuming", "further segment to consume"),
        Some(Event::Refresh(side)) => {
            about(side, "is replaced by one with a tenth fewer docs", "committed segment to refresh")
        }
        Some(Event::Commit) => about(Side::Realtime, "is committed", "consuming segment to commit"),
        Some(Event::Remove(side)) => about(side, "is removed", "segment to remove"),
        Some(Event::Stop) => "The broker stops.".into(),
        Some(Event::Restart) => "The broker restarts, and compares crcs.".into(),
        Some(Event::RemoveRouting) => "The table's routing is removed.".into(),
        Some(Event::AddRouting) => "The table's routing is built.".into(),
        Some(Event::Purge) => "A purge drops what is stored for tables with no routing.".into(),
        Some(Event::Fault(fault)) => format!("What fails from now on: {}.", fault_name(fault)),
        Some(Event::Poll) if snapshot.counts.truth.is_none() => "Pasted metadata has no servers to poll.".into(),
        Some(Event::Poll) => format!("The servers scan {} to count live rows.", counted(snapshot.scanned, "doc")),
    };
    let ([written, dropped, skipped], answer) = (snapshot.marked.map(grouped), &snapshot.counts.answer);
    let mut rest = vec![format!("In the store: {written} written, {skipped} skipped, {dropped} dropped.")];
    rest.extend((!snapshot.failed.is_empty()).then(|| format!("The {} failed.", snapshot.failed.join(" and the "))));
    rest.extend(trouble(snapshot).map(str::to_owned));
    if answer.polled && snapshot.event != Some(Event::Poll) {
        rest.extend(
            snapshot
                .counts
                .truth
                .filter(|truth| Some(truth.0) != answer.rows.known())
                .map(|(rows, _)| format!("The poll is stale: a scan now finds {}.", grouped(rows))),
        );
    }
    Sentence::new(
        lead,
        rest.join(" "),
        if snapshot.event.is_some() {
            sum(&snapshot.counts)
        } else {
            "same crc → skip; new or changed → write; gone → drop".into()
        },
    )
}

#[cfg(test)]
mod tests {
    use crate::state::{Action, Landing};
    use crate::testing::{ending, opened, settle};

    #[test]
    fn the_headline_says_when_reordering_has_made_things_worse() {
        let mut state = opened("Statistics", "Offline");
        assert!(!ending(&state).contains("worse"));
        let sql =
            "SELECT COUNT(*) FROM flights JOIN planes USING (tailnum) JOIN airlines USING (carrier) WHERE seats > 350";
        let mut scenario = (*state.lab().scenario).clone();
        scenario.query = Some(cutoff_sql::parse(sql).unwrap().query);
        settle(&mut state, Action::Load(scenario.into(), Landing::Verdict));
        assert!(ending(&state).contains("Reordering made it worse"), "{}", ending(&state));
    }

    #[test]
    fn each_sample_shows_what_its_title_says() {
        let endings = [
            ("some days twice", "ESTIMATED. Adding"),
            ("Offline", "EXACT. Adding up its segments gives 20,938, and a scan finds 20,938. The planner reorders"),
            ("still consuming", "17,314 rows, ESTIMATED"),
            ("Upsert", "LOW"),
            ("one side", "UNKNOWN, which is not zero"),
        ];
        for (sample, words) in endings {
            let said = ending(&opened("Statistics", sample));
            assert!(said.contains(words), "{sample}: {said}");
        }
    }
}
