//! LIMIT's sentence, and its stage: how far down its stop reaches.

use cutoff_core::run::{Kind, NodeId, Stage};

use super::scan;
use crate::format::{counted, grouped, share};
use crate::state::Run;
use crate::view::Sentence;
use crate::widgets::{Drawing, area, clipped};

const LINE: f64 = 40.0;

/// The first operator beneath a limit that needs all its input before it returns a row.
pub fn blocker(run: &Run, limit: NodeId) -> Option<NodeId> {
    run.outline.spine(limit).find(|&node| run.outline.nodes[node].blocks)
}

pub fn tell(run: &Run, cursor: usize) -> Sentence {
    let node = run.events[cursor].node;
    let Stage::Limit(spec) = run.outline.nodes[node].stage else { return Sentence::default() };
    let lead = format!("LIMIT has its {}, and asks for no more.", counted(run.returned(node, cursor), "row"));
    let rest = match blocker(run, node).map(|blocker| &run.outline.nodes[blocker]) {
        Some(blocker) if blocker.kind == "distinct" => {
            "DISTINCT has done its reading by now. It has its own rule for when to stop.".into()
        }
        Some(blocker) => {
            format!("That saves no reading: “{}” blocks, so it had to take all its input first.", blocker.title)
        }
        None => "No operator works unless the one above asks, so all that stream to it stop too.".into(),
    };
    let taken = run.returned(run.outline.nodes[node].inputs[0], cursor);
    let wanted = format!("LIMIT {}", grouped(spec.limit.unwrap_or_default()));
    let wanted = if spec.offset > 0 { format!("{wanted} + OFFSET {}", grouped(spec.offset)) } else { wanted };
    Sentence::new(lead, rest, format!("{} taken ≥ {wanted} → stop", grouped(taken)))
}

pub fn draw(run: &Run, cursor: usize, limit: NodeId, width: f64) -> Drawing {
    let mut drawing = Drawing::default();
    let has_stopped = run.past_of(limit, cursor).any(|kind| matches!(kind, Kind::Limit(_)));
    let blocker = blocker(run, limit);
    let path = Vec::from_iter(run.outline.spine(limit));
    let box_width = (width * 0.48).min(260.0);
    for (place, &id) in path.iter().enumerate() {
        let at = area(1.0, 1.0 + place as f64 * LINE, box_width, LINE - 12.0);
        let (class, verdict) = match blocker {
            Some(blocker) if id == blocker => ("outlined warn", "blocks the stop"),
            Some(blocker) if id > blocker => ("node", "out of LIMIT's reach"),
            _ if has_stopped && id == limit => ("outlined good", "has enough"),
            _ if has_stopped => ("outlined good", "asked no more"),
            _ if run.summary_at(cursor).is_some() => ("node", "ran to its end"),
            _ => ("node", "streams"),
        };
        drawing.group("", &|drawing| {
            drawing.rect(class, at, 6.0);
            drawing.text("strong", (at.x + 8.0, at.y + 18.0), &clipped(&run.outline.nodes[id].title, at.width - 14.0));
            drawing.text("strong", (at.right() + 12.0, at.y + 12.0), verdict);
            drawing.text(
                "",
                (at.right() + 12.0, at.y + 26.0),
                &format!("{} returned", counted(run.returned(id, cursor), "row")),
            );
            if place > 0 {
                drawing.line("axis", (at.centre().0, at.y - 12.0), (at.centre().0, at.y));
            }
        });
    }
    drawing.height = path.len() as f64 * LINE;
    if let Some((&id, Stage::Scan(table))) = path.last().map(|id| (id, &run.outline.nodes[*id].stage)) {
        let read = scan::rows_read(run, id, cursor);
        let gauge = area(0.0, drawing.height + 50.0, width, 14.0);
        drawing.heading(
            area(0.0, drawing.height + 2.0, width, 0.0),
            "Rows read",
            "",
            &grouped(read),
            &format!("of {}", grouped(table.rows)),
        );
        drawing.rect("track", gauge, 4.0);
        drawing.rect("fill accent glide", gauge.part(0.0, share(read, table.rows)), 4.0);
        drawing.height = gauge.bottom() + 2.0;
    }
    drawing
}
