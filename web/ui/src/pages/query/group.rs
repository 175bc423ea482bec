//! GROUP BY's sentences, and its stage: the table of groups as it grows, and its first groups.

use cutoff_core::operators::group::{Size, Step};
use cutoff_core::run::{Kind, NodeId};

use super::plain;
use crate::format::{counted, grouped, share};
use crate::state::Run;
use crate::view::Sentence;
use crate::widgets::{Area, Drawing, Path, area, clipped, text_width};

const LISTED: usize = 10;
const LINE: f64 = 18.0;

pub fn tell(step: &Step) -> Sentence {
    let groups = counted(step.groups, "group");
    let load = format!("{groups} in {}", counted(step.buckets, "bucket"));
    if step.is_finished {
        let rule = format!("{} → {groups}", counted(step.rows, "row"));
        return Sentence::new(
            format!("The grouping has seen its last row, and has {groups}."),
            "Only now can it return one.".into(),
            rule,
        );
    }
    let batch = format!(
        "Of {}, {} started a group, and the others were added to one.",
        counted(step.batch_rows, "row"),
        grouped(step.new_groups)
    );
    match step.grown_from {
        Some(Size { buckets, room }) => Sentence::new(
            format!("The table of groups grows to {}.", counted(step.buckets, "bucket")),
            batch,
            match step.groups > room {
                true if 2 * room == buckets => format!("{groups} > half of {} → grow", counted(buckets, "bucket")),
                true => format!("{groups} > a quarter of {} → grow", counted(buckets, "bucket")),
                false => format!("keys number the buckets, and one is past the last of {} → grow", grouped(buckets)),
            },
        ),
        None if step.new_groups == 0 => Sentence::new(
            format!("{} found no new group.", counted(step.batch_rows, "row")),
            "They take no more memory.".into(),
            load,
        ),
        None => Sentence::new(format!("The table now has {groups}."), batch, load),
    }
}

fn steps(run: &Run, node: NodeId, cursor: usize) -> Vec<&Step> {
    run.past_of(node, cursor)
        .filter_map(|kind| if let Kind::Group(step) = kind { Some(&**step) } else { None })
        .collect()
}

pub fn draw(run: &Run, cursor: usize, horizon: usize, node: NodeId, width: f64) -> Drawing {
    let mut drawing = Drawing::default();
    let past = steps(run, node, cursor);
    let all = steps(run, node, horizon);
    let [groups, buckets] = past.last().map_or([0; 2], |step| [step.groups, step.buckets]);
    let rows = past.last().map_or(0, |step| step.rows);
    let figures =
        [("Rows in", rows, String::new()), ("Groups", groups, String::new()), ("Buckets", buckets, String::new())];
    let top = plain::figures(&mut drawing, width, &figures) + 10.0;
    let height = 16.0 + LISTED as f64 * LINE;
    let (chart, list) = match width >= 480.0 {
        true => (area(0.0, top, width * 0.46, height), area(width * 0.52, top, width * 0.48, height)),
        false => (area(0.0, top, width, height), area(0.0, top + height + 12.0, width, height)),
    };
    if let Some(last) = all.last() {
        drawing.group("", &|drawing| growth(drawing, chart, &past, last));
        drawing.group("", &|drawing| past.last().into_iter().for_each(|step| first_groups(drawing, list, step, last)));
    }
    drawing.height = list.bottom();
    drawing
}

/// The axes reach as far as the `last` step.
fn growth(drawing: &mut Drawing, at: Area, past: &[&Step], last: &Step) {
    drawing.text("strong", (at.x, at.y + 10.0), "Groups as the rows come in");
    let margin = text_width(&grouped(last.groups)) + 8.0;
    let plot = area(at.x + margin, at.y + 24.0, at.width - margin, at.height - 44.0);
    let point = |step: &&Step| {
        (
            plot.x + plot.width * share(step.rows, last.rows),
            plot.bottom() - plot.height * share(step.groups, last.groups),
        )
    };
    drawing.line("axis", (plot.x, plot.y), (plot.x, plot.bottom()));
    drawing.line("axis", (plot.x, plot.bottom()), (plot.right(), plot.bottom()));
    drawing.text("end", (plot.x - 5.0, plot.y + 4.0), &grouped(last.groups));
    drawing.text("end", (plot.right(), plot.bottom() + 15.0), &counted(last.rows, "row"));
    drawing.path(
        "line accent",
        Path::through(&Vec::from_iter([(plot.x, plot.bottom())].into_iter().chain(past.iter().map(point)))),
    );
    for step in past.iter().filter(|step| step.grown_from.is_some()) {
        drawing.circle("hollow warn", point(step), 4.0);
    }
    drawing.circle("hollow warn", (plot.x + 4.0, plot.bottom() + 11.0), 4.0);
    drawing.text("", (plot.x + 13.0, plot.bottom() + 15.0), "table grew");
}

fn first_groups(drawing: &mut Drawing, at: Area, step: &Step, last: &Step) {
    let title =
        if step.groups > LISTED as u64 { "The first groups, with their rows" } else { "The groups, with their rows" };
    drawing.text("strong", (at.x, at.y + 10.0), title);
    let shown = || last.listed.iter().take(LISTED);
    let most = shown().map(|(_, rows)| *rows).max().unwrap_or(1);
    let names = shown().map(|(key, _)| 1.15 * text_width(key) + 10.0).fold(0.0, f64::max).min(at.width * 0.55);
    let room = at.width - names - text_width(&grouped(most)) - 6.0;
    for (place, (key, rows)) in step.listed.iter().take(LISTED).enumerate() {
        let y = at.y + 19.0 + place as f64 * LINE;
        let bar = area(at.x + names, y + 1.0, (room * share(*rows, most)).max(1.5), LINE - 6.0);
        drawing.text("", (at.x, y + 11.0), &clipped(key, names - 6.0));
        drawing.rect("fill accent glide", bar, 2.0);
        drawing.text("", (bar.right() + 5.0, y + 11.0), &grouped(*rows));
    }
}
