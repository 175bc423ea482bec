//! The pieces that the operators' stages share.

use cutoff_core::run::NodeId;
use yew::prelude::*;

use crate::format::grouped;
use crate::state::Run;
use crate::widgets::{Drawing, area, text_width};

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
