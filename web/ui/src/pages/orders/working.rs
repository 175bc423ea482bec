//! An estimate's working as a row of cards: each table, each filter and each join, beside the true count.

use cutoff_core::decisions::orders::{Knows, Link, LinkKind};

use super::frame::{Frame, counted, estimated};
use crate::format::{percent_to, significant};
use crate::widgets::{Area, BOLD, Drawing, area, clipped, text_width};

const TITLE: f64 = 24.0;
const HEIGHT: f64 = 66.0;
const GAP: f64 = 14.0;

/// A step's heading and its sum.
fn texts(frame: &Frame, link: &Link) -> (String, String) {
    let (table, rows) = (&frame.outline.tables[link.table], estimated(link.estimate));
    let is_truth = frame.outline.knows == Knows::Truth;
    match &link.kind {
        LinkKind::Table if table.has_count => (table.name.clone(), format!("{rows} rows")),
        LinkKind::Table => (table.name.clone(), format!("no count: guess {rows}")),
        LinkKind::Filter(text, share) => {
            let one_in = 1.0 / share;
            let is_fraction =
                one_in >= 2.0 && (one_in - one_in.round()).abs() < 1e-6 && frame.outline.knows == Knows::Distinct;
            let share = if is_fraction { format!("1/{}", estimated(one_in)) } else { percent_to(*share, 2) };
            (text.clone(), format!("× {share} = {rows}"))
        }
        LinkKind::Join(join) => {
            let [left, right] = join.sides.map(estimated);
            let others = " ÷ 4".repeat(join.others as usize);
            let sum =
                format!("{left} × {right} ÷ {}{others} = {rows}", estimated(join.distinct[0].max(join.distinct[1])));
            let sum = if is_truth {
                format!("known: {rows}")
            } else if frame.has_rule {
                format!("your rule: {rows}")
            } else {
                sum
            };
            (format!("join {}", table.name), sum)
        }
    }
}

fn card(drawing: &mut Drawing, at: Area, link: &Link, (heading, sum): &(String, String), is_blamed: bool) {
    drawing.rect(if is_blamed { "outlined bad" } else { "node" }, at, 8.0);
    let (x, room) = (at.x + 8.0, at.width - 12.0);
    drawing.text("strong", (x, at.y + 18.0), &clipped(heading, room / BOLD));
    drawing.text("", (x, at.y + 37.0), &clipped(sum, room + 8.0));
    let Some(truth) = link.truth else { return };
    let blame = format!(", own error {}×", significant(link.error(), 2));
    let text = format!("truly {}{}", counted(truth), if is_blamed { &blame } else { "" });
    drawing.text(if is_blamed { "strong bad" } else { "strong" }, (x, at.y + 56.0), &clipped(&text, room + 8.0));
}

pub fn draw(frame: &Frame, width: f64) -> Drawing {
    let links = frame.working(frame.shown());
    let blamed = frame.blamed().filter(|(order, _)| *order == frame.shown()).map(|(_, link)| link);
    let texts = Vec::from_iter(links.iter().map(|link| texts(frame, link)));
    let needed = |(heading, sum): &(String, String)| (BOLD * text_width(heading) + 14.0).max(text_width(sum) + 10.0);
    let widest = texts.iter().map(needed).fold(196.0, f64::max).min(260.0);
    let across = (((width + GAP) / (widest + GAP)) as usize).max(1);
    let own_width = (width - 2.0 - GAP * (across - 1) as f64) / across as f64;
    let mut drawing = Drawing::default();
    drawing.height = TITLE + links.len().div_ceil(across) as f64 * (HEIGHT + 8.0);
    drawing.text("title", (0.0, 15.0), "Where the estimate came from");
    let key = if frame.outline.knows == Knows::Rows {
        "In ÷ n, n is the smaller side."
    } else {
        "In ÷ n and 1/n, n is a column's distinct count."
    };
    drawing.text("end", (width, 15.0), if width > 560.0 && frame.outline.knows != Knows::Truth { key } else { "" });
    for (place, (link, texts)) in links.iter().zip(&texts).enumerate() {
        let (column, row) = ((place % across) as f64, (place / across) as f64);
        let at = area(1.0 + column * (own_width + GAP), TITLE + row * (HEIGHT + 8.0), own_width, HEIGHT);
        drawing.group("", &|drawing| {
            drawing.text("mid", (at.x - GAP / 2.0, at.centre().1 + 4.0), if column > 0.0 { "›" } else { "" });
            card(drawing, at, link, texts, blamed.as_ref() == Some(link));
        });
    }
    drawing
}
