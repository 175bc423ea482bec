//! The store's rows, and what the latest event did to them.

use cutoff_core::decisions::statistics::{Listed, Mark};
use cutoff_core::table::time;
use yew::prelude::*;

use super::frame::Frame;
use crate::format::{bytes, counted, grouped};
use crate::view::View;
use crate::widgets::{Row, card, fold, group, note, table};

pub fn view(view: &View) -> Html {
    let Some(frame) = Frame::at(&view.run, view.cursor()) else { return Html::default() };
    let (snapshot, title) = (frame.snapshot, "The broker's store");
    if !frame.has_started {
        return card("wide", title, vec![note("It is empty until the broker starts.")]);
    }
    let [written, dropped, skipped] = snapshot.marked.map(grouped);
    let cut = if snapshot.stored > snapshot.listed.len() as u64 {
        format!(" {} are listed, the changed and the newest first.", snapshot.listed.len())
    } else {
        String::new()
    };
    let totals = format!(
        "It holds {} for {}. The segment pruner, which hears the same events to route queries, knows of {}. The last event: {written} written, {skipped} skipped, {dropped} dropped.{cut}",
        counted(snapshot.stored, "row"),
        counted(snapshot.online, "online segment"),
        grouped(snapshot.routed)
    );
    let headings = ["Segment", "Last event", "Docs", "Live", "Bytes", "Start", "End", "crc"];
    let mut rows: Vec<Row> = snapshot.listed.iter().map(row).collect();
    // A highlight on every row would single out none.
    if rows.iter().all(|row| row.selected) {
        rows.iter_mut().for_each(|row| row.selected = false);
    }
    let rows = group("short", vec![table("tight small", "Rows of the store", &headings, rows)]);
    card("wide", title, vec![fold("Its rows and crcs", vec![note(&totals), rows])])
}

fn row(Listed { side, segment, row, mark }: &Listed) -> Row {
    let or_dash = |text: Option<String>| text.unwrap_or("–".into());
    let cells = [
        format!("{} {segment}", side.name()),
        mark.map_or("", |mark| ["written", "dropped", "skipped"][mark as usize]).into(),
        if row.consuming { "consuming".into() } else { or_dash(row.docs.map(grouped)) },
        or_dash(row.live.map(grouped)),
        bytes(row.bytes),
        or_dash(row.start.map(time::format)),
        or_dash(row.end.map(time::format)),
        or_dash(row.crc.map(|crc| crc.to_string())),
    ];
    Row { selected: matches!(mark, Some(Mark::Written | Mark::Dropped)), ..Row::of(cells) }
}
