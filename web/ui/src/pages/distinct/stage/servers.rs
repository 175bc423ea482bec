//! With several servers: how far each has come, and which one the stage shows.

use cutoff_core::decisions::distinct::{End, LeafState};
use yew::prelude::*;

use super::Frame;
use crate::format::{counted, grouped, share};
use crate::view::View;
use crate::widgets::{Drawing, area, figure, group, note};

pub fn view(view: &View, shown: usize, is_pinned: bool, follow: Callback<usize>) -> Html {
    let Some(frame) = Frame::at(&view.run, view.cursor()) else { return Html::default() };
    let (leaves, limit) = (frame.leaves.clone(), frame.config.limit);
    let too_soon = Vec::from_iter((0..leaves.len()).map(|server| frame.has_stopped_too_soon(server)));
    let choice =
        if is_pinned { "Select it again to follow whichever acts." } else { "Select a server to stay with it." };
    let text = format!(
        "Queue, accumulator and tracker show server {}. {choice} The hash exchange has carried {} to the final stage, which dropped {} as repeats.",
        shown + 1,
        counted(frame.totals.emitted, "row"),
        grouped(frame.totals.emitted - frame.totals.distinct)
    );
    let picture = figure("Servers", move |width| {
        let mut drawing = Drawing::default();
        let is_roomy = leaves.len() <= 12;
        let columns = (width / if is_roomy { 145.0 } else { 42.0 }).floor().clamp(1.0, leaves.len() as f64) as usize;
        let cell = ((width / columns as f64).min(220.0), if is_roomy { 50.0 } else { 34.0 });
        for (server, leaf) in leaves.iter().enumerate() {
            let at = area(
                1.0 + cell.0 * (server % columns) as f64,
                1.0 + cell.1 * (server / columns) as f64,
                cell.0 - 6.0,
                cell.1 - 6.0,
            );
            let (tone, mark, state) = state(leaf, too_soon[server]);
            let label = format!("Server {}: {state}, {} distinct", server + 1, grouped(leaf.distinct));
            drawing.button(&label, is_pinned && server == shown, follow.reform(move |()| server), &|drawing| {
                drawing.rect(if server == shown { "outlined accent" } else { "well" }, at, 5.0);
                drawing.rect(
                    &format!("fill {tone}"),
                    at.strip(at.height - 4.0, 4.0).part(0.0, share(leaf.distinct, limit.unwrap_or_default())),
                    2.0,
                );
                if is_roomy {
                    drawing.text("strong", (at.x + 7.0, at.y + 16.0), &format!("S{}: {state}", server + 1));
                    drawing.text("", (at.x + 7.0, at.y + 32.0), &format!("{} distinct", grouped(leaf.distinct)));
                } else {
                    drawing.label("ink", at.strip(0.0, at.height - 3.0), &format!("{}{mark}", server + 1));
                }
            });
            drawing.height = at.bottom() + 2.0;
        }
        drawing
    });
    let marks = if frame.leaves.len() > 12 {
        " A full stop marks a server that has ended, and ! one that stopped too soon."
    } else {
        ""
    };
    group("stack", vec![picture, note(&(text + marks))])
}

fn state(leaf: &LeafState, is_too_soon: bool) -> (&'static str, &'static str, &'static str) {
    match leaf.end {
        None => ("accent", "", "scanning"),
        Some(End::Drained) => ("plain", ".", "read all"),
        Some(_) if is_too_soon => ("bad", "!", "too soon"),
        Some(_) => ("good", ".", "stopped"),
    }
}
