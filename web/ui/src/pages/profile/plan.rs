//! A profile's plan as a table: each operator's rows, estimate and own time.

use cutoff_core::profile::{Family, Operator, Profile};
use yew::prelude::*;

use super::cards::Review;
use super::words::{excused, time, title, whole_percent};
use crate::format::{bytes, counted, grouped};
use crate::state::Action;
use crate::view::Cx;
use crate::widgets::{button, card, note};

/// A longer plan opens with only the operators that matter, and the way to them.
const SHORT: usize = 40;
/// Any operator with this share of the time matters.
const NOTABLE_SHARE: f64 = 0.02;
/// Deeper lines are indented no further, and say their depth.
const DEEPEST: usize = 14;
const SHOWS_ALL: &str = "whole profile";

/// One line of the table.
struct Line<'a> {
    operator: &'a Operator,
    depth: usize,
    /// The operators that it stands for: a run of projections, or all of a branch that is left out.
    operators: usize,
    ms: Option<f64>,
    is_left_out: bool,
}

struct Lister<'a, 'b> {
    profile: &'a Profile,
    is_notable: &'b dyn Fn(&Operator) -> bool,
    shows_all: bool,
    lines: Vec<Line<'a>>,
}

fn sum(one: Option<f64>, other: Option<f64>) -> Option<f64> {
    one.into_iter().chain(other).reduce(|one, other| one + other)
}

impl<'a> Lister<'a, '_> {
    fn is_foldable(&self, operator: &Operator) -> bool {
        self.profile.system.family_of(&operator.kind) == Family::Projection && operator.children.len() == 1
    }

    /// Lists a branch, and says whether anything in it is notable.
    fn add(&mut self, operator: &'a Operator, depth: usize) -> bool {
        let mut line = Line { operator, depth, operators: 1, ms: operator.ms, is_left_out: false };
        let (mut last, mut is_notable) = (operator, (self.is_notable)(operator));
        while self.is_foldable(last) && self.is_foldable(&last.children[0]) {
            last = &last.children[0];
            (line.operators, line.ms) = (line.operators + 1, sum(line.ms, last.ms));
            is_notable |= (self.is_notable)(last);
        }
        self.lines.push(line);
        for child in &last.children {
            let start = self.lines.len();
            if self.add(child, depth + 1) {
                is_notable = true;
            } else if !self.shows_all {
                self.leave_out(start);
            }
        }
        is_notable
    }

    /// Makes one line of those from `start` on. Neighbouring branches that are left out share it.
    fn leave_out(&mut self, start: usize) {
        let depth = self.lines[start].depth;
        let start = start - usize::from(self.lines[start - 1].is_left_out && self.lines[start - 1].depth == depth);
        for line in self.lines.split_off(start + 1) {
            let first = &mut self.lines[start];
            (first.operators, first.ms) = (first.operators + line.operators, sum(first.ms, line.ms));
        }
        self.lines[start].is_left_out = true;
    }
}

/// What else is known of an operator.
fn particulars(operator: &Operator) -> String {
    let parts = [
        operator.discarded_rows.filter(|&rows| rows > 0).map(|rows| format!("threw away {}", counted(rows, "row"))),
        operator.memory_bytes.map(|size| format!("held {}", bytes(size))),
        operator.spilled_bytes.map(|size| format!("wrote {} to disk", bytes(size))),
        operator.copies.map(|copies| format!("made by each of {copies} workers")),
    ];
    Vec::from_iter(parts.into_iter().flatten()).join(", ")
}

fn row(line: &Line, total_ms: f64, review: &Review) -> Html {
    let operator = line.operator;
    let is_alone = line.operators == 1;
    let is_summary = line.is_left_out && !is_alone;
    let name = match () {
        _ if is_summary => format!("{} more operators", grouped(line.operators as u64)),
        _ if is_alone => title(operator),
        _ => format!("{} × {}", title(operator), line.operators),
    };
    let marked = review.leading.iter().position(|finding| finding.is_about(operator)).filter(|_| !is_summary);
    let labels = review.leading.iter().filter(|finding| !is_summary && finding.is_about(operator));
    let indent = "\u{2002}\u{2009}".repeat(line.depth.min(DEEPEST).saturating_sub(1));
    let branch = match line.depth {
        0 => String::new(),
        1..=DEEPEST => format!("{indent}└\u{2009}"),
        depth => format!("{indent}└{depth}\u{2009}"),
    };
    let details =
        Vec::from_iter(operator.conditions.iter().cloned().chain([particulars(operator)]).filter(|it| !it.is_empty()));
    let share = line.ms.filter(|_| total_ms > 0.0).map(|ms| (ms, ms / total_ms));
    html! {
        <tr class={marked.map(|place| classes!("marked", Review::tone(place).class()))}>
            <td>
                <div class="operator">
                    <span class="branch" aria-hidden="true">{branch}</span>
                    <div>
                        {name}
                        {labels.map(|finding| html! { <mark>{finding.kind.title()}</mark> }).collect::<Html>()}
                        if is_alone && !details.is_empty() { <small>{details.join(" · ")}</small> }
                    </div>
                </div>
            </td>
            <td>{(!is_summary).then(|| grouped(operator.rows))}</td>
            <td class="estimate">
                if !is_summary {
                    {operator.estimated_rows.map_or("–".into(), grouped)}
                    {operator.excuse.map(|excuse| html! { <small>{excused(excuse)}</small> })}
                }
            </td>
            <td class="time">
                if let Some((ms, share)) = share {
                    <svg aria-hidden="true"><rect class="fill" height="100%" rx="2" width={format!("{:.1}%", (100.0 * share).max(1.0))} /></svg>
                    <span>{time(ms)}<small>{whole_percent(share).replace("under ", "<")}</small></span>
                } else { {"–"} }
            </td>
        </tr>
    }
}

pub fn view(cx: &Cx, profile: &Profile, review: &Review) -> Html {
    let (total_ms, operators) = (profile.operators_ms(), profile.operators());
    let is_long = operators.len() > SHORT;
    let shows_all = !is_long || cx.kept(SHOWS_ALL) == Some(true);
    let most_rows = operators.iter().map(|own| own.rows).max().unwrap_or_default();
    let largest = operators.iter().copied().find(|own| own.rows == most_rows);
    let is_notable = |own: &Operator| {
        review.leading.iter().any(|finding| finding.is_about(own))
            || own.ms.is_some_and(|ms| ms > 0.0 && ms >= NOTABLE_SHARE * total_ms)
            || largest.is_some_and(|largest| std::ptr::eq(own, largest))
    };
    let mut lister = Lister { profile, is_notable: &is_notable, shows_all, lines: Vec::new() };
    lister.add(&profile.plan, 0);
    let switch = is_long.then(|| {
        let label = if shows_all {
            "Show only what matters".into()
        } else {
            format!("Show all {} operators", grouped(operators.len() as u64))
        };
        button("link", &label, cx.on(Action::Keep(SHOWS_ALL.into(), (!shows_all).to_string().into())))
    });
    let table = html! {
        <div class="scroll" role="group" aria-label="Operators" tabindex="0">
            <table class="profiled">
                <thead><tr><th>{"Operator"}</th><th>{"Rows"}</th><th>{"Estimated"}</th><th class="time">{"Own time"}</th></tr></thead>
                <tbody>{lister.lines.iter().map(|line| row(line, total_ms, review)).collect::<Html>()}</tbody>
            </table>
        </div>
    };
    let side_by_side = profile.overall.ms.is_some_and(|elapsed| total_ms > 1.2 * elapsed);
    let notes = [
        "Rows flow upwards. Rows and estimates are totals over loops and workers, and a time leaves out that of the operators beneath.",
        if side_by_side { "Threads ran side by side, so the times add up to more than the query took." } else { "" },
    ];
    card(
        "",
        "The plan",
        vec![switch.unwrap_or_default(), table, note(&notes.join(" ")), note(&profile.notes.join(" "))],
    )
}
