//! One server's queue, accumulator and tracker.

use cutoff_core::decisions::distinct::{Action, Detail, End, Family, Flush, Mode};

use super::{BODY, Frame};
use crate::format::{compact, grouped, share};
use crate::state::Run;
use crate::widgets::{Area, Drawing, area, clipped, text_width};

/// The height of the queue's and the accumulator's pictures.
const WELL: f64 = 128.0;
const CHIP: f64 = 24.0;

pub fn queue(drawing: &mut Drawing, at: Area, frame: &Frame, server: usize) {
    let leaf = &frame.leaves[server];
    drawing.heading(
        at,
        "Queue",
        "",
        &grouped(leaf.slots_used.into()),
        &format!("/ {}", compact(frame.config.slots as f64)),
    );
    let well = at.strip(BODY, WELL);
    drawing.rect("well", well, 6.0);
    let waiting = leaf.scanned - leaf.merged;
    let shown = if waiting > 4 { 3 } else { waiting };
    let top = (WELL - f64::from(waiting.min(4)) * (CHIP + 5.0)) / 2.0;
    let chip = |index: u32| area(well.x + 8.0, well.y + top + f64::from(index) * (CHIP + 5.0), well.width - 16.0, CHIP);
    for index in 0..shown {
        drawing.rect("outlined warn", chip(index), 5.0);
        drawing.label("", chip(index), &frame.segment_number(server, leaf.merged + index).to_string());
    }
    if waiting > shown {
        drawing.label("", chip(shown), &format!("+{}", waiting - shown));
    }
    if leaf.blocked_workers > 0 && leaf.end.is_none() {
        let (workers, waits) = if leaf.blocked_workers == 1 { ("worker", "waits") } else { ("workers", "wait") };
        drawing.text("", (at.x, well.bottom() + 22.0), &format!("{} {workers}", leaf.blocked_workers));
        drawing.text("", (at.x, well.bottom() + 40.0), waits);
    }
}

pub fn accumulator(drawing: &mut Drawing, at: Area, frame: &Frame, server: usize, run: &Run) {
    let (config, leaf) = (frame.config, &frame.leaves[server]);
    let flushed = frame
        .history(server)
        .next()
        .and_then(|step| if let Action::Flush(flush) = &step.action { Some(flush.rows) } else { None });
    let held = flushed.unwrap_or(leaf.accumulated);
    drawing.heading(at, "Accumulator", "", &grouped(held), if flushed.is_some() { "sent" } else { "held" });

    let (verb, mark) = if config.mode == Mode::Blocking {
        ("holds up to", config.limit)
    } else if config.flush_rule.is_some() {
        ("", None)
    } else {
        ("flushes at", Some(config.threshold))
    };
    let largest = run
        .summary()
        .and_then(|summary| summary.decisions.distinct.as_ref())
        .map_or(held, |distinct| distinct.largest_table);
    let top = (largest.max(mark.unwrap_or_default()) as f64 * 1.12).max(1.0);
    let well = at.strip(BODY, WELL);
    let level = |values: u64| WELL * (1.0 - values as f64 / top);
    drawing.rect("well", well, 6.0);
    drawing.rect("soft accent glide", well.strip(level(held), WELL - level(held)), 6.0);
    drawing.group("", &|drawing| {
        if let Some(mark) = mark {
            let y = well.y + level(mark);
            drawing.line("rule dashed", (at.x - 4.0, y), (at.right() + 4.0, y));
            drawing.text("", (at.x, well.bottom() + 22.0), verb);
            drawing.text("", (at.x, well.bottom() + 40.0), &grouped(mark));
        }
        if config.flush_rule.is_some() {
            drawing.text("", (at.x, well.bottom() + 22.0), "flushes by");
            drawing.text("", (at.x, well.bottom() + 40.0), "your rule");
        }
        // On a tiny table the values themselves are stacked, each in its share of the level.
        let since_flush = frame
            .history(server)
            .skip(usize::from(flushed.is_some()))
            .take_while(|step| !matches!(step.action, Action::Flush(_)));
        let merges: Vec<_> = since_flush.filter(|step| matches!(step.action, Action::Merge { .. })).collect();
        let values: Vec<&Detail> =
            merges.iter().rev().flat_map(|step| &step.values).filter(|value| !value.repeat).collect();
        for (index, value) in (1..).zip(&values).filter(|_| values.len() as u64 == held) {
            drawing.label("strong", well.strip(level(index), WELL / top), &clipped(&value.text, well.width));
        }
    });
}

pub fn tracker(drawing: &mut Drawing, at: Area, frame: &Frame, server: usize) {
    let (config, leaf) = (frame.config, &frame.leaves[server]);
    let limit = config.limit.unwrap_or_default();
    let is_early = frame.has_stopped_too_soon(server);
    let tracked = frame.last_fed(server).map_or(0, |step| step.leaf.tracked);
    let (tone, verdict) = match leaf.end {
        _ if is_early => ("bad", "Stopped too soon"),
        Some(End::Exit | End::Satisfied) => ("good", "Scan stopped"),
        Some(End::Drained) => ("plain", "No segments left"),
        None => ("accent", "Still scanning"),
    };
    let title = match config.mode {
        Mode::Exact if config.shares_tracker => Some("Shared tracker: exact"),
        Mode::Estimated if config.shares_tracker => Some("Shared sketch's lower bound"),
        Mode::Estimated if config.sketch == Some(Family::Hll) => Some("Tracker: HLL's lower bound"),
        Mode::Custom if config.counts_exactly => Some("Your rule: tracked"),
        Mode::Custom if config.sketch.is_some() => Some("Your rule: estimate"),
        Mode::Custom => Some("Your rule: rows emitted"),
        Mode::Exact => Some("Tracker: exact"),
        Mode::Estimated => Some("Tracker: sketch's lower bound"),
        Mode::RowCounter => Some("Row counter"),
        _ => None,
    };
    let bar = at.strip(BODY + 4.0, 26.0);
    drawing.group("", &|drawing| match title {
        Some(title) => {
            let class = if leaf.end == Some(End::Exit) { tone } else { "" };
            let wanted = match config.offset {
                _ if config.limit.is_none() => "with no LIMIT".into(),
                0 => format!("of LIMIT {}", grouped(limit)),
                _ => format!("of {}, with OFFSET", grouped(limit)),
            };
            drawing.heading(at, title, class, &grouped(tracked), &wanted);
            drawing.rect("well", bar, 5.0);
            if leaf.end == Some(End::Satisfied) && tracked == 0 {
                drawing.label("", bar, "not needed: one table was full");
            }
            drawing.rect(&format!("fill glide {tone}"), bar.part(0.0, share(tracked, limit).min(1.0)), 5.0);
            drawing.line("rule", (bar.right(), bar.y - 5.0), (bar.right(), bar.bottom() + 5.0));
        }
        None => {
            drawing.heading(at, "Tracker", "", "none", "");
            drawing.rect("unread", bar, 5.0);
            drawing.label(
                "",
                bar,
                if config.mode == Mode::Blocking { "one table needs none" } else { "nothing counts flushes" },
            );
        }
    });
    drawing.group("", &|drawing| {
        if let Some((step, flush)) = frame.last_flush(server).filter(|(_, flush)| flush.rows > 0) {
            drawing.text("", (at.x, at.y + BODY + 54.0), &format!("Flush {}", step.leaf.flushes));
            last_flush(drawing, at.strip(BODY + 61.0, CHIP), flush, &step.values);
        }
    });
    let sign = at.strip(at.height - 40.0, 34.0);
    drawing.rect(&format!("tint {tone}"), sign, 6.0);
    drawing.label(&format!("strong {tone}"), sign, verdict);
}

/// A flush split into what was new and what was not: as a bar, or on a tiny table value by value.
fn last_flush(drawing: &mut Drawing, at: Area, flush: &Flush, values: &[Detail]) {
    let (fresh, repeats) = (flush.fresh, flush.rows - flush.fresh);
    let width = at.width / values.len().max(1) as f64;
    if !values.is_empty() && values.iter().all(|value| text_width(&value.text) + 6.0 <= width) {
        for (index, value) in values.iter().enumerate() {
            let chip = area(at.x + width * index as f64, at.y, width - 3.0, at.height);
            drawing.rect(if value.repeat { "well" } else { "soft good" }, chip, 5.0);
            drawing.label(if value.repeat { "struck" } else { "strong" }, chip, &value.text);
        }
    } else {
        drawing.rect("well", at, 5.0);
        drawing.rect("soft good", at.part(0.0, share(fresh, flush.rows)), 5.0);
    }
    drawing.text("good", (at.x, at.bottom() + 16.0), &format!("{} new", grouped(fresh)));
    drawing.text("end", (at.right(), at.bottom() + 16.0), &format!("{} seen before", grouped(repeats)));
}
