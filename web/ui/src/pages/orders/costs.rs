//! A line for each order, from its estimated cost to its true one, on a log scale.

use cutoff_core::scenario::settings::JOIN_ORDER;
use cutoff_core::sort::SharedSort;

use super::frame::{Frame, counted, estimated};
use crate::state::Action;
use crate::view::Cx;
use crate::widgets::{Area, Axis, BOLD, Drawing, area, clipped, text_width};

/// Besides those that have a role, the orders with the least estimates are listed, up to so many in all.
const IN_A_FIGURE: usize = 8;
const ON_THE_PAGE: usize = 16;
const LINE: f64 = 27.0;
const FOOT: f64 = 40.0;
/// Below this width, a line's name is above its marks.
const NARROW: f64 = 560.0;

/// The orders to list, by their estimates.
fn listed(frame: &Frame, most: usize) -> Vec<usize> {
    let outline = frame.outline;
    let by_estimate =
        |&one: &usize, &other: &usize| outline.orders[one].estimate().total_cmp(&outline.orders[other].estimate());
    let mut all = Vec::from_iter(0..outline.orders.len());
    all.order_by(by_estimate);
    let roles = [Some(frame.shown()), Some(outline.chosen), outline.written].into_iter().flatten();
    let mut listed = Vec::new();
    for order in
        roles.chain(frame.counted.iter().flat_map(|truth| [truth.best, truth.worst])).chain(all.iter().copied())
    {
        if listed.len() < most && !listed.contains(&order) {
            listed.push(order);
        }
    }
    all.retain(|order| listed.contains(order));
    all
}

/// What an order is, and the tone of that.
fn roles(frame: &Frame, order: usize) -> (String, &'static str) {
    let is_best = frame.truth.is_some_and(|truth| truth.best == order);
    let is_chosen = frame.outline.chosen == order;
    let roles = [(is_chosen, "chosen"), (is_best, "best"), (frame.outline.written == Some(order), "written")];
    let names = Vec::from_iter(roles.iter().filter(|(has, _)| *has).map(|(_, name)| *name));
    (
        names.join(", "),
        if is_best {
            "good"
        } else if is_chosen {
            "accent"
        } else {
            ""
        },
    )
}

/// With a `cx`, each line is a button that runs its order.
pub fn draw(frame: &Frame, cx: Option<&Cx>, width: f64) -> Drawing {
    let (orders, is_narrow) = (listed(frame, if cx.is_some() { ON_THE_PAGE } else { IN_A_FIGURE }), width < NARROW);
    let estimate = |order: usize| frame.outline.orders[order].estimate().max(1.0);
    let truths = frame.truth.iter().flat_map(|truth| orders.iter().map(|&order| truth.costs[order].rows.max(1) as f64));
    let numbers = Vec::from_iter(orders.iter().map(|&order| estimate(order)).chain(truths));
    let (least, most) = (numbers.iter().copied().fold(f64::MAX, f64::min), numbers.iter().copied().fold(1.0, f64::max));
    let axis = Axis::log("", least / 1.2, most.max(least * 10.0) * 1.2);

    let names = orders.iter().map(|&order| text_width(&frame.name(order))).fold(0.0, f64::max);
    let all_roles = text_width("chosen, best, written") * BOLD;
    let heading = if is_narrow { width } else { (names + all_roles + 22.0).min(width * 0.62) };
    // Where a name leaves no room beside it, what the order is has a line of its own.
    let roles_line = if is_narrow && names + all_roles + 14.0 > width { 15.0 } else { 0.0 };
    let (left, line) = if is_narrow { (0.0, LINE + 15.0 + roles_line) } else { (heading, LINE) };
    let margin = text_width(&estimated(most)) * BOLD + 14.0;
    let plot = area(left + margin, 0.0, width - left - 2.0 * margin, orders.len() as f64 * line);
    let x = |rows: f64| plot.x + plot.width * axis.place(rows.max(1.0));

    let mut drawing = Drawing::default();
    drawing.height = plot.bottom() + FOOT + if is_narrow { 16.0 } else { 0.0 };
    drawing.group("", &|drawing| {
        for (tick, label) in axis.labelled_ticks(plot.width / 70.0) {
            drawing.line("grid", (x(tick), 0.0), (x(tick), plot.bottom()));
            drawing.text("mid", (x(tick), plot.bottom() + 14.0), &label);
        }
        let of_all = if orders.len() < frame.outline.orders.len() {
            format!(" {} of {} orders.", orders.len(), frame.outline.orders.len())
        } else {
            String::new()
        };
        let (key, scale) = ("○ estimated, ● true rows joined.", format!("Log scale.{of_all}"));
        drawing.text("", (0.0, plot.bottom() + 33.0), key);
        let beside =
            if is_narrow { (0.0, plot.bottom() + 49.0) } else { (text_width(key) + 16.0, plot.bottom() + 33.0) };
        drawing.text("", beside, &scale);
    });
    let one = |drawing: &mut Drawing, order: usize, at: Area| {
        drawing.rect(if order == frame.shown() { "accent tint" } else { "target" }, at, 6.0);
        let (roles, tone) = roles(frame, order);
        let taken = if roles_line > 0.0 { 0.0 } else { text_width(&roles) * BOLD + 8.0 };
        drawing.text("ink", (at.x + 6.0, at.y + 17.0), &clipped(&frame.name(order), heading - taken - 6.0));
        drawing.text(&format!("end strong {tone}"), (heading - 6.0, at.y + 17.0 + roles_line), &roles);
        let (from, y) = (x(estimate(order)), at.bottom() - LINE / 2.0);
        let truth = frame.truth.map(|truth| truth.costs[order]);
        let to = truth.map_or(from, |truth| x(truth.rows as f64));
        let beside =
            |x: f64, is_left: bool| if is_left { ("end", (x - 9.0, y + 4.0)) } else { ("", (x + 9.0, y + 4.0)) };
        let is_far_off =
            truth.is_some_and(|truth| !(0.5..=2.0).contains(&(truth.rows.max(1) as f64 / estimate(order))));
        drawing.line(if is_far_off { "bad line" } else { "plain line" }, (from, y), (to, y));
        drawing.circle("ink hollow", (from, y), 5.0);
        let (class, place) = beside(from, from <= to);
        drawing.text(class, place, &estimated(frame.outline.orders[order].estimate()));
        if let Some(truth) = truth {
            drawing.circle("ink fill", (to, y), 4.5);
            let (class, place) = beside(to, from > to);
            drawing.text(&format!("strong {class}"), place, &counted(truth));
        }
    };
    drawing.group("", &|drawing| {
        for (place, &order) in orders.iter().enumerate() {
            let draw = |drawing: &mut Drawing| one(drawing, order, area(0.0, place as f64 * line, width, line));
            match cx {
                Some(cx) => {
                    let run_it = cx.on(Action::Set(&JOIN_ORDER, Some(order as i64 + 1)));
                    drawing.button(&frame.name(order), order == frame.shown(), run_it, &draw);
                }
                None => draw(drawing),
            }
        }
    });
    drawing
}
