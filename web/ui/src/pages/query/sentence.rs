//! Each step is told by the mechanism that took it. The start and the end are about the whole query.

use cutoff_core::Status;
use cutoff_core::run::Kind;
use cutoff_core::scenario::PageName;
use cutoff_core::text::joined;

use super::{mechanism, page_of, plan};
use crate::format::{counted, grouped, percent, share};
use crate::state::Run;
use crate::view::Sentence;

pub fn is_cancelled(run: &Run) -> bool {
    run.summary().is_some_and(|summary| summary.status == Status::Aborted)
}

pub fn tell(run: &Run, cursor: usize) -> Sentence {
    let Some(event) = run.events.get(cursor) else { return Sentence::default() };
    let told_by = |name| {
        let page = page_of(name);
        let sentence = (page.sentence)(run, cursor);
        Sentence { lead: format!("{}: {}", page.title(), sentence.lead), ..sentence }
    };
    match (mechanism(&event.kind), &event.kind, run.summary()) {
        (Some(name), ..) => told_by(name),
        (_, Kind::End, _) if is_cancelled(run) => told_by(PageName::Join),
        (_, Kind::End, Some(summary)) if summary.status == Status::Short => told_by(PageName::Distinct),
        (_, Kind::End, Some(summary)) => ending(run, summary.row_count),
        _ => Sentence::new(
            "The query is planned, and nothing has been read.".into(),
            "Rows flow through the plan from left to right. Select an operator to see its stage.".into(),
            joined(plan::nodes(run, cursor).iter().map(|node| &node.title), " → "),
        ),
    }
}

fn ending(run: &Run, rows: u64) -> Sentence {
    let (read, docs) = (run.rows_read(run.last()), run.outline.docs);
    let stopper = if run.outline.distinct.is_some() { "DISTINCT" } else { "LIMIT" };
    let mut rest = match read < docs {
        true => format!(
            "{stopper} had enough, and stopped everything beneath it: {} of the scan was never read.",
            percent(share(docs - read, docs))
        ),
        false if run.summary().is_some_and(|summary| summary.has_stopped_early) => {
            format!("{stopper} had enough and stopped, but by then the scan had been read to its end.")
        }
        false => "The scan was read to its end.".into(),
    };
    if let Some(late) =
        run.summary().and_then(|summary| summary.over.as_ref()).map(|over| over.stream.late).filter(|&late| late > 0)
    {
        rest += &format!(" The window dropped {}.", counted(late, "late row"));
    }
    Sentence::new(
        format!("The query returned {}.", counted(rows, "row")),
        rest,
        format!("{} of {} read", grouped(read), counted(docs, "row")),
    )
}
