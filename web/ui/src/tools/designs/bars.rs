//! The comparison of designs as one small drawing: what each came to, its work and its memory.

use std::rc::Rc;

use cutoff_core::Scenario;
use cutoff_core::formula::Rules;
use cutoff_core::scenario::Design;
use cutoff_lab::job::Task;

use super::list::designs_of;
use crate::format::share;
use crate::view::RuleView;
use crate::view::batch::{Answers, Jobs};
use crate::widgets::{Drawing, Tone, area, clipped};

const HEAD: f64 = 20.0;
const ROW: f64 = 32.0;
/// Where a row has no room for the name beside the bars, the name has a line of its own.
const NARROW: f64 = 520.0;

/// A run of each design.
pub fn jobs(scenario: &Scenario, ruling: &RuleView) -> Jobs {
    runs_of(&designs_of(scenario, &Rules::new(), ruling), scenario)
}

pub fn runs_of(designs: &[Design], scenario: &Scenario) -> Jobs {
    // A scenario's designs have been checked, and so the fallback is never taken.
    let job = |design: &Design| (Rc::new(design.on(scenario).unwrap_or_default()), Task::Measure);
    designs.iter().map(job).collect()
}

pub fn draw(scenario: &Scenario, ruling: &RuleView, answers: &Answers, width: f64) -> Drawing {
    let designs = designs_of(scenario, &Rules::new(), ruling);
    let (names, pitch) = if width < NARROW { (0.0, ROW + 18.0) } else { (0.48 * width, ROW) };
    let column = (width - names - 20.0) / 2.0;
    let costs = [ruling.costs.first(), ruling.costs.last()];
    let is_broken = costs.iter().flatten().any(|cost| crate::widgets::text_width(cost.label) > column / 1.1);
    let head = if is_broken { HEAD + 15.0 } else { HEAD };
    let mut drawing = Drawing::default();
    for (left, cost) in [names, width - column].into_iter().zip(costs.into_iter().flatten()) {
        // A heading that is too long is broken at the space nearest to its middle.
        let spaces = cost.label.match_indices(' ').map(|(at, _)| at).filter(|_| is_broken);
        let (first, second) =
            cost.label.split_at(spaces.min_by_key(|at| at.abs_diff(cost.label.len() / 2)).unwrap_or(cost.label.len()));
        drawing.text("title", (left, 13.0), &clipped(first, column / 1.1));
        drawing.text("title", (left, 28.0), &clipped(second.trim(), column / 1.1));
        // Counters of one thing, which a label names before its comma, share a scale.
        let mut most = 0;
        for alike in ruling.costs.iter().filter(|other| other.label.split(',').next() == cost.label.split(',').next()) {
            most =
                (0..designs.len()).filter_map(|place| answers.summary(place).and_then(alike.read)).fold(most, u64::max);
        }
        for place in 0..designs.len() {
            let amount = answers.summary(place).and_then(cost.read);
            let bottom = head + pitch * (place + 1) as f64;
            let is_wrong = answers.summary(place).is_some_and(|run| (ruling.outcome)(run).is_right == Some(false));
            let tone = if is_wrong { Tone::Bad } else { Tone::Accent };
            drawing.text("ink", (left, bottom - 16.0), &amount.map_or("…".into(), |amount| cost.text(amount)));
            drawing.meter(area(left, bottom - 12.0, column, 7.0), tone, share(amount.unwrap_or_default(), most));
        }
    }
    for (place, design) in designs.iter().enumerate() {
        let (y, right) = (
            head + pitch * place as f64 + if names > 0.0 { 22.0 } else { 16.0 },
            if names > 0.0 { names - 20.0 } else { width },
        );
        let outcome = answers.summary(place).map(ruling.outcome);
        let (class, text) = match outcome.map(|outcome| (outcome.is_right, outcome.text)) {
            Some((Some(true), text)) => ("end good", format!("✓ {text}")),
            Some((Some(false), text)) => ("end bad", format!("✗ {text}")),
            Some((None, text)) => ("end", text),
            None => ("end bad", answers.refusal(place).map(|_| "refused".into()).unwrap_or_default()),
        };
        drawing.text(
            "strong",
            (0.0, y),
            &clipped(&design.name, (right - crate::widgets::text_width(&text) - 8.0) / 1.12),
        );
        drawing.text(class, (right, y), &text);
    }
    drawing.height = head + pitch * designs.len() as f64;
    drawing
}
