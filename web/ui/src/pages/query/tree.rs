//! The plan as a tree. Each node shows its rows at the cursor, and each edge widens with them.
//!
//! A node's first input lies straight beneath it, so rows stream up a column, and build sides stand to its right.

use cutoff_core::run::{Kind, NodeId, Stage};
use cutoff_lab::PageName;
use yew::prelude::*;

use super::runtime_filters;
use crate::format::{compact, counted, grouped, share};
use crate::state::{Action, Run, Selected};
use crate::view::{Cx, View};
use crate::widgets::{Area, Drawing, Path, area, clipped, figure, text_width, toggle};

const NARROWEST: f64 = 150.0;
const WIDEST: f64 = 280.0;
const GAP: f64 = 10.0;
const WIDEST_EDGE: f64 = 22.0;
/// A tree of up to six levels fits this height. A deeper one scrolls.
const HEIGHT: f64 = 284.0;
const NODE_HEIGHT: f64 = 36.0;
/// How much wider a title is than plain text.
const BOLD: f64 = 1.13;

#[derive(Clone, Copy)]
struct Place {
    node: NodeId,
    column: usize,
    row: usize,
}

/// A node at the top left, and its inputs beneath it, each as far left as it can be.
fn places(run: &Run, node: NodeId) -> Vec<Place> {
    let mut placed = vec![Place { node, column: 0, row: 0 }];
    for &input in &run.outline.nodes[node].inputs {
        let own = places(run, input);
        let room_needed = |new: &Place| {
            let in_its_row = placed.iter().filter(|old| old.row == new.row + 1);
            in_its_row.map(|old| (old.column + 1).saturating_sub(new.column)).max()
        };
        let shift = own.iter().filter_map(room_needed).max().unwrap_or(0);
        placed.extend(own.into_iter().map(|place| Place { column: place.column + shift, row: place.row + 1, ..place }));
    }
    placed
}

pub fn view(view: &View, selected: Selected) -> Html {
    let (cx, run, cursor) = (view.cx.clone(), view.run.clone(), view.cursor());
    let statistics = run.has_statistics().then(|| {
        let is_planned = run
            .past_of(0, cursor)
            .any(|kind| matches!(kind, Kind::Statistics(cutoff_core::decisions::statistics::Step::Planned)));
        let label = match &run.outline.decisions.statistics {
            Some(order) if is_planned && order.is_reordered() => "Statistics: reordered",
            Some(_) if is_planned => "Statistics: as written",
            _ => "Statistics",
        };
        toggle("", label, selected == Selected::Statistics, cx.on(Action::Operator(PageName::Statistics)))
    });
    let filters = match selected {
        Selected::Node(node) => Some(runtime_filters::notes(&run, Some(node), cursor)),
        Selected::Statistics => None,
    };
    html! {
        <section class="card plan" aria-label="The plan">
            <div class="heading"><h2>{if statistics.is_some() { "Plan" } else { "Plan. A line's width is its rows" }}</h2>{statistics}</div>
            {figure("The plan's operators", move |width| draw(Some(&cx), &run, cursor, selected, width))}
            {filters}
        </section>
    }
}

/// With no `cx`, its nodes are not buttons.
pub fn draw(cx: Option<&Cx>, run: &Run, cursor: usize, selected: Selected, width: f64) -> Drawing {
    let mut drawing = Drawing::default();
    // The workbench has the result beside the editor, so there it needs no node.
    // The stored queries of WITH hang from that node, so they bring it back.
    let has_stores = run.outline.nodes.first().is_some_and(|result| result.inputs.len() > 1);
    let root = usize::from(cx.is_none_or(|cx| cx.state.is_workbench()) && !has_stores);
    if root >= run.outline.nodes.len() {
        return drawing;
    }
    let places = places(run, root);
    let columns = places.iter().map(|place| place.column + 1).max().unwrap_or(1) as f64;
    let rows = places.iter().map(|place| place.row + 1).max().unwrap_or(1) as f64;
    let pitch = ((width + GAP - 2.0) / columns).clamp(if cx.is_some() { NARROWEST } else { 0.0 }, WIDEST);
    let step = ((HEIGHT - NODE_HEIGHT) / (rows - 1.0).max(1.0)).clamp(NODE_HEIGHT + 12.0, NODE_HEIGHT + 36.0);
    let left = ((width - columns * pitch + GAP) / 2.0).max(1.0);
    let mut boxes = vec![Area::default(); run.outline.nodes.len()];
    for place in &places {
        boxes[place.node] =
            area(left + place.column as f64 * pitch, 1.0 + place.row as f64 * step, pitch - GAP, NODE_HEIGHT);
    }
    drawing.height = (rows - 1.0) * step + NODE_HEIGHT + 2.0;
    drawing.width = (columns * pitch - GAP + 1.0).floor();

    // Widths are scaled by the end of the run, so that an edge only ever grows.
    let most = places.iter().map(|place| run.returned(place.node, run.last())).max().unwrap_or(1);
    drawing.group("", &|drawing| {
        for place in &places {
            for &input in &run.outline.nodes[place.node].inputs {
                let rows = run.returned(input, cursor);
                let thickness = if rows == 0 { 1.0 } else { 2.0 + (WIDEST_EDGE - 2.0) * share(rows, most).sqrt() };
                edge(drawing, boxes[input], boxes[place.node], thickness);
            }
        }
    });
    drawing.group("", &|drawing| {
        for id in root..run.outline.nodes.len() {
            let label = format!("{}, node {id}", run.outline.nodes[id].title);
            let is_selected = selected == Selected::Node(id);
            // A long title may take the free room to its right.
            let own = boxes[id];
            let neighbours = boxes.iter().filter(|other| other.y == own.y && other.x > own.x);
            let room = neighbours.map(|other| other.x - GAP).fold(left + columns * pitch - GAP, f64::min) - own.x;
            let at = Area {
                width: (BOLD * text_width(&run.outline.nodes[id].title) + 18.0).min(room).max(own.width),
                ..own
            };
            let shapes = |drawing: &mut Drawing| node(drawing, run, cursor, id, at, is_selected);
            match cx {
                Some(cx) => drawing.button(&label, is_selected, cx.on(Action::Node(id)), &shapes),
                None => drop(drawing.group("", &shapes)),
            }
        }
    });
    drawing
}

/// A band from the top of an input to the bottom of its consumer or, from another column, to its side.
fn edge(drawing: &mut Drawing, from: Area, to: Area, thickness: f64) {
    let (x, half) = (from.centre().0, thickness / 2.0);
    let mut band = Path::default();
    if from.x == to.x {
        band.rect(area(x - half, to.bottom(), thickness, from.y - to.bottom()));
    } else if from.x - to.right() < 2.0 * GAP {
        // It leaves from the near corner, so that it stays clear of whatever is above its input.
        let (start, end) = (from.x + 6.0, to.right() - 6.0);
        band = Path::through(&[
            (start, from.y),
            (start + thickness * 1.4, from.y),
            (end, to.bottom()),
            (end - thickness * 1.4, to.bottom()),
        ]);
    } else {
        let (y, half) = ((to.bottom() + from.y) / 2.0, half.min(4.0));
        band.rect(area(to.right() - 14.0, to.bottom(), 2.0 * half, y + half - to.bottom()));
        band.rect(area(to.right() - 14.0, y - half, from.x + 28.0 - to.right(), 2.0 * half));
        band.rect(area(from.x + 14.0 - 2.0 * half, y, 2.0 * half, from.y - y));
    }
    drawing.path("soft accent", band);
}

fn node(drawing: &mut Drawing, run: &Run, cursor: usize, id: NodeId, at: Area, is_selected: bool) {
    let node = &run.outline.nodes[id];
    let is_blamed = run.summary_at(cursor).is_some() && run.blamed_join() == Some(id);
    let class = match (is_blamed, is_selected) {
        (true, _) => "outlined bad",
        (false, true) => "outlined accent",
        (false, false) => "node",
    };
    drawing.rect(class, at, 7.0);
    let room = at.width - 14.0;
    drawing.text("strong", (at.x + 8.0, at.y + 15.0), &clipped(&node.title, room / BOLD));
    let rows = run.returned(id, cursor);
    let remark = match (&node.stage, node.estimate) {
        _ if is_blamed => Some("cancelled".into()),
        (_, Some(estimate)) => {
            Some(format!("est. {}", if estimate < 100_000 { grouped(estimate) } else { compact(estimate as f64) }))
        }
        (Stage::Scan(scan), _) if scan.has_filter => {
            Some(format!("{} read", grouped(super::scan::rows_read(run, id, cursor))))
        }
        (Stage::Scan(scan), _) if rows < scan.rows => Some(format!("of {}", grouped(scan.rows))),
        _ if node.blocks => Some(format!("{} in", grouped(runtime_filters::passed_on(run, node.inputs[0], cursor)))),
        _ => None,
    };
    let whole = remark
        .map(|remark| format!("{}, {remark}", counted(rows, "row")))
        .filter(|whole| 0.9 * text_width(whole) <= room);
    drawing.text("", (at.x + 8.0, at.y + 30.0), &whole.unwrap_or(counted(rows, "row")));
    let is_acting = run.events.get(cursor).is_some_and(|event| event.node == id && id > 0);
    drawing.circle("fill warn", (at.right() - 1.0, at.y + 5.0), if is_acting { 4.5 } else { 0.0 });
}
