//! The stage of an operator that decides nothing: its rows in and out. Also the pieces that the other stages share.

use cutoff_core::run::NodeId;
use yew::prelude::*;

use crate::format::grouped;
use crate::state::Run;
use crate::view::View;
use crate::widgets::{Bar, Drawing, Tone, area, bars, note, stage_card, text_width};

/// A node's title, and the SQL of what it computes or tests.
pub fn heading(run: &Run, node: NodeId) -> Html {
    let node = &run.outline.nodes[node];
    let details = node.details.iter().filter(|detail| !node.title.ends_with(*detail)).take(6);
    html! { <h2 class="node">{&node.title}{details.map(|detail| html! { <>{" "}<code>{detail}</code></> }).collect::<Html>()}</h2> }
}

/// A row of large numbers, each with its title and unit. It wraps, and returns where it ends.
pub fn figures(drawing: &mut Drawing, width: f64, figures: &[(&str, u64, String)]) -> f64 {
    let mut at = area(0.0, 0.0, width, 46.0);
    for (title, number, unit) in figures {
        let needed = text_width(title).max(1.9 * text_width(&grouped(*number)) + text_width(unit) + 6.0).max(90.0);
        if at.x > 0.0 && at.x + needed > width {
            at = area(0.0, at.bottom() + 4.0, width, at.height);
        }
        drawing.heading(at, title, "", &grouped(*number), unit);
        at.x += needed + 26.0;
    }
    at.bottom()
}

fn purpose(kind: &str, title: &str) -> &'static str {
    match (kind, title.split(' ').next()) {
        ("filter", _) => "It drops the rows that fail a condition which could not go into a scan.",
        ("project", _) => "It adds computed columns to each batch, and passes every row on.",
        ("values", _) => "Its rows are known before the query runs, so it reads no table.",
        ("store", _) => "This query of WITH is named more than once. It runs once, first, and its rows are kept.",
        ("recall", _) => "It reads back the rows that were stored for a query of WITH, and does not run that again.",
        ("union", _) => "It passes on the rows of each input in turn.",
        ("partition", _) => {
            "This window cannot stream, so it holds all rows and sorts them by partition before it returns one."
        }
        ("group", _) => "With no GROUP BY, all rows make one group. It returns its row once it has seen them all.",
        ("sort", _) => "With no LIMIT, it must hold every row before it returns the first.",
        ("join", Some("Semi")) => "It stands for EXISTS or IN, and returns each probe row that has a match, once.",
        ("join", Some("Anti")) => "It stands for NOT EXISTS, and returns each probe row that has no match.",
        ("join", Some("Mark")) => {
            "It stands for EXISTS or IN within an expression, and marks each probe row with the answer."
        }
        ("join", Some("Single")) => "It stands for a subquery that gives one value, and adds that to each probe row.",
        ("join", _) => "It reads its build side into a hash table, and then streams its probe side through that.",
        ("distinct" | "window", _) => {
            "Only the outermost DISTINCT and window of a query are drawn, and a DISTINCT only once its input is known."
        }
        _ => "A SELECT with no FROM reads one row.",
    }
}

/// `more` goes beneath the rows.
pub fn stage(view: &View, id: NodeId, more: Html) -> Html {
    let (run, cursor) = (&view.run, view.cursor());
    let node = &run.outline.nodes[id];
    let input = |(place, &input): (usize, &NodeId)| {
        let label = match node.inputs.len() {
            2 if node.kind == "join" => ["probe side", "build side"][place].into(),
            1 => "in".into(),
            _ => format!("input {}", place + 1),
        };
        Bar::new(&label, run.returned(input, cursor), Tone::Plain)
    };
    let mut rows = Vec::from_iter(node.inputs.iter().enumerate().take(12).map(input));
    rows.push(Bar::new("out", run.returned(id, cursor), Tone::Accent));
    rows.extend(node.estimate.map(|estimate| Bar::new("out, as estimated", estimate, Tone::Warn)));
    stage_card(vec![heading(run, id), note(purpose(&node.kind, &node.title)), bars("Rows", rows), more], &[])
}
