//! Each step is told by the operator that took it. The start and the end are about the whole query.

use cutoff_core::Status;
use cutoff_core::decisions::DecisionId;
use cutoff_core::run::{Kind, Stage, Summary};
use cutoff_core::text::joined;

use super::{group, limit, operators, scan, top};
use crate::format::{counted, grouped, percent, share};
use crate::pages::{self, distinct, join};
use crate::state::Run;
use crate::view::{Page, Sentence};

pub fn tell(run: &Run, cursor: usize) -> Sentence {
    let Some(event) = run.events.get(cursor) else { return Sentence::default() };
    let told_by = |page: &Page| {
        let sentence = (page.sentence)(run, cursor);
        Sentence { lead: format!("{}: {}", page.title(), sentence.lead), ..sentence }
    };
    match (&event.kind, run.summary()) {
        (Kind::Join(step), _) if step.cancellation.is_none() && !operators::guard_matters(run) => Sentence::new(
            format!("The joins have returned {} so far.", counted(step.counts.sum(), "row")),
            "Rows go through the plan a batch at a time.".into(),
            format!("{} from the scans", counted(step.counts.original, "row")),
        ),
        (kind, _) if let Some(decision) = kind.decision() => told_by(pages::named(decision.into())),
        (Kind::Row(step), _) => operators::tell(run, event.node, step),
        (Kind::Scan(step), _) => scan::tell(run, cursor, step),
        (Kind::Group(step), _) => group::tell(step),
        (Kind::Sort(step), _) => top::tell(&run.outline.nodes[event.node].stage, step),
        (Kind::Limit(_), _) => limit::tell(run, cursor),
        (Kind::End, Some(summary)) => match summary.status {
            Status::Aborted => told_by(&join::PAGE),
            Status::Wrong if let Some(cause) = DecisionId::with_rules().find(|own| own.has_gone_wrong(summary)) => {
                told_by(pages::named(cause.into()))
            }
            Status::Short
                if summary.missing > 0
                    && run.outline.nodes.get(2).is_some_and(|node| node.stage == Stage::Of(DecisionId::Distinct)) =>
            {
                told_by(&distinct::PAGE)
            }
            _ => ending(run, summary),
        },
        _ => {
            let mut path = Vec::from_iter(
                run.outline.spine(0).take(run.outline.nodes.len()).map(|node| &run.outline.nodes[node].title),
            );
            path.reverse();
            Sentence::new(
                "The query is planned, and nothing has been read.".into(),
                "Rows flow up the plan. Select an operator to see its stage.".into(),
                joined(path, " → "),
            )
        }
    }
}

fn ending(run: &Run, summary: &Summary) -> Sentence {
    let read = run.rows_read(run.last());
    let docs = run.outline.docs;
    let mut rest = Vec::new();
    if summary.status == Status::Short {
        rest.push("That is not the true answer: a DISTINCT in a subquery stopped before it had its values.".to_owned());
    }
    for scan in summary.scans.iter().filter(|scan| scan.segments_skipped > 0).take(2) {
        let segments = counted(scan.segments.into(), "segment");
        rest.push(format!(
            "The scan of {} skipped {} of {segments} without reading a row.",
            scan.table,
            grouped(scan.segments_skipped.into())
        ));
    }
    let stopper = if summary.decisions.distinct.as_ref().is_some_and(|distinct| distinct.has_stopped_early()) {
        "DISTINCT"
    } else {
        "LIMIT"
    };
    let limit =
        run.outline.nodes.iter().position(|node| matches!(node.stage, Stage::Limit(spec) if spec.limit.is_some()));
    let blocker = limit
        .and_then(|limit| limit::blocker(run, limit))
        .filter(|&node| run.outline.nodes[node].stage != Stage::Of(DecisionId::Distinct));
    let stopped = || summary.scans.iter().filter(|scan| scan.rows_unreached > 0);
    if summary.has_stopped_early && stopped().next().is_some() {
        let unread =
            percent(share(stopped().map(|scan| scan.rows_unreached).sum(), stopped().map(|scan| scan.rows).sum()));
        rest.push(format!(
            "{stopper} had enough, and stopped everything beneath it: {unread} of the scan was never reached."
        ));
    } else if summary.has_stopped_early && docs > 0 {
        rest.push(format!("{stopper} had enough and stopped, but by then the scan had been read to its end."));
    } else if let Some(blocker) = blocker.filter(|_| rest.is_empty()) {
        rest.push(format!("LIMIT saved no reading: “{}” needs all its rows first.", run.outline.nodes[blocker].title));
    } else if let Some(group) =
        run.outline.nodes.iter().position(|node| node.stage == Stage::Group).filter(|_| rest.is_empty())
    {
        let step = run.past_of(group, run.last()).find_map(|kind| {
            if let Kind::Group(step) = kind { Some(step).filter(|step| step.is_finished) } else { None }
        });
        let title = &run.outline.nodes[group].title;
        rest.extend(step.map(|step| {
            format!("“{title}” held {} for {}.", counted(step.groups, "group"), counted(step.rows, "row"))
        }));
    } else if rest.is_empty() && stopped().next().is_none() && !summary.scans.is_empty() {
        rest.push(format!("{} scan was read to its end.", if summary.scans.len() == 1 { "The" } else { "Each" }));
    }
    if let Some(late) = summary.decisions.windows.as_ref().map(|over| over.stream.late).filter(|&late| late > 0) {
        rest.push(format!("The window dropped {}.", counted(late, "late row")));
    }
    let rule = match summary.scans.as_slice() {
        [] => "no table was read".into(),
        [_] => format!("{} of {} read", grouped(read), counted(docs, "row")),
        scans => format!(
            "{} read in {}",
            counted(scans.iter().map(|scan| scan.rows_read).sum(), "row"),
            counted(scans.len() as u64, "scan")
        ),
    };
    Sentence::new(format!("The query returned {}.", counted(summary.row_count, "row")), rest.join(" "), rule)
}
