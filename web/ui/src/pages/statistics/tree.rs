//! The resolver's decision tree. Each answer names the best tier that it leaves possible, and the weakest wins.

use cutoff_core::Confidence;
use cutoff_core::decisions::statistics::{Answer, Question};

use super::frame::Frame;
use crate::state::Run;
use crate::widgets::{Drawing, Tone, area, clipped, text_width};

const PITCH: f64 = 42.0;
/// How much wider bold text with capitals is than [`text_width`] says.
const BOLD: f64 = 1.15;

/// The first of some ways to say a thing that fits, or else the last.
fn fitting(texts: &[impl AsRef<str>], width: f64) -> &str {
    let mut texts = texts.iter().map(AsRef::as_ref);
    let shortest = texts.next_back().unwrap_or_default();
    texts.find(|text| text_width(text) <= width).unwrap_or(shortest)
}

pub fn tone(confidence: Confidence) -> Tone {
    match confidence {
        Confidence::Exact | Confidence::Estimated => Tone::Good,
        Confidence::Low => Tone::Warn,
        _ => Tone::Bad,
    }
}

/// Each question with its answer, and the tier that this caps the count at.
fn branches(answer: &Answer, is_hybrid: bool) -> [(Question, &'static str, &'static str, &'static str); 4] {
    let is_known = answer.rows.known().is_some();
    let cap = |applies: bool, tier| if applies { tier } else { "" };
    let said = |is_so: bool| if is_so { "Yes" } else { "No" };
    let missed_rows = if answer.consuming {
        (Question::Consuming, "Consuming?", "Yes", "ESTIMATED")
    } else if answer.lacks_status {
        (Question::Consuming, "Consuming?", "Maybe", "ESTIMATED")
    } else if answer.lacks_count {
        (Question::Consuming, "All counted?", "No", "ESTIMATED")
    } else {
        (Question::Consuming, "Consuming?", "No", "")
    };
    [
        (Question::Sides, "Every side known?", said(is_known), cap(!is_known, "UNKNOWN")),
        (Question::Sides, "Hybrid?", said(is_hybrid), cap(is_hybrid, "ESTIMATED")),
        (
            Question::Upserts,
            if answer.polled { "Upsert, polled?" } else { "Upsert or dedup?" },
            said(answer.upserts),
            cap(answer.upserts, if answer.polled { "ESTIMATED" } else { "LOW" }),
        ),
        missed_rows,
    ]
}

pub fn draw(run: &Run, cursor: usize, width: f64) -> Drawing {
    let mut drawing = Drawing::default();
    let Some(frame) = Frame::at(run, cursor) else { return drawing };
    let answer = &frame.snapshot.counts.answer;
    let node = |index: usize| area(0.5, 2.0 + PITCH * index as f64, width - 1.0, 29.0);
    for (index, (question, text, reply, cap)) in branches(answer, frame.is_hybrid()).into_iter().enumerate() {
        let (at, is_lit) = (node(index), frame.asked >= Some(question));
        let tone = if cap.is_empty() { "accent" } else { "warn" };
        drawing.arrow(if is_lit { "accent" } else { "" }, (24.0, at.bottom()), (24.0, at.y + PITCH - 1.0));
        drawing.rect(&if is_lit { format!("outlined glide {tone}") } else { "node glide".into() }, at, 6.0);
        let said = format!("{text} {}", if is_lit { reply } else { "" });
        drawing.text(
            if is_lit { "strong" } else { "" },
            (10.0, at.y + 19.0),
            &clipped(
                &said,
                (width - 16.0) / BOLD - if is_lit && !cap.is_empty() { 1.3 * text_width(cap) + 16.0 } else { 0.0 },
            ),
        );
        drawing.text(
            "end warn",
            (at.right() - 10.0, at.y + 19.0),
            &if is_lit && !cap.is_empty() { format!("≤ {cap}") } else { String::new() },
        );
    }
    let (at, confidence) = (node(4), answer.confidence);
    if frame.asked == Some(Question::Verdict) {
        drawing.rect(&format!("fill {}", tone(confidence).class()), at, 6.0);
        let use_of_it = if confidence.is_usable() { "the planner uses it" } else { "treated as absent" };
        let texts = [format!("{confidence}: {use_of_it}"), confidence.to_string()];
        drawing.text("strong inverse", (10.0, at.y + 19.0), fitting(&texts, (width - 16.0) / BOLD));
    } else {
        drawing.rect("node", at, 6.0);
        drawing.text(
            "",
            (10.0, at.y + 19.0),
            fitting(&["The weakest tier wins; else EXACT", "The weakest wins"], width - 16.0),
        );
    }
    drawing.height = at.bottom() + 1.0;
    drawing
}
