//! The logical plan as text, for people who want to see what each pass has done to it.

use super::Planner;
use super::relation::{Condition, Relation, Step};
use crate::prelude::*;
use crate::text::{excerpt, joined};

/// The plan as one pass has left it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PassOutline {
    /// The pass's.
    pub name: String,
    /// What it does, in one sentence.
    pub purpose: String,
    /// The option that switches it off. The plan as written has none.
    pub option: String,
    /// Each step with its depth. A step's inputs follow it.
    pub lines: Vec<(u32, String)>,
}

fn tested(word: &str, conditions: &[Condition]) -> String {
    let text = |condition: &Condition| {
        if condition.text.is_empty() { "a derived condition".into() } else { excerpt(&condition.text) }
    };
    if conditions.is_empty() {
        String::new()
    } else {
        format!(" {word} {}", joined(conditions.iter().map(text), " AND "))
    }
}

fn title(planner: &Planner, step: &Step) -> String {
    match step {
        Step::Scan(source) => format!("Scan {}{}", source.title, tested("where", &source.conditions)),
        Step::OneRow => "One row".into(),
        Step::Values(_) => "Values".into(),
        Step::Recall { place, .. } => format!("Read stored {}", planner.stored[*place].name),
        Step::Filter(conditions) => format!("Filter{}", tested("on", conditions)),
        Step::Project { computed, .. } if computed.is_empty() => "Select".into(),
        Step::Project { computed, .. } => {
            format!("Compute {}", excerpt(&planner.names(&Vec::from_iter(computed.iter().map(|(slot, _)| *slot)))))
        }
        Step::Join(join) => {
            format!("{}{}", join.kind.title(), tested("on", &join.conditions)).replace(" on USING", " USING")
        }
        Step::Product { .. } => "Product".into(),
        Step::Union(_) => "Union all".into(),
        Step::Stream { .. } | Step::Partition { .. } => "Window".into(),
        Step::Group { keys, .. } if keys.is_empty() => "Aggregate".into(),
        Step::Group { keys, .. } => format!("Group by {}", excerpt(&planner.names(keys))),
        Step::Distinct { .. } => "Distinct".into(),
        Step::Sort { order, .. } => format!("Sort by {}", excerpt(&planner.order_names(order))),
        Step::Limit(_) => "Limit".into(),
    }
}

pub(super) fn lines(planner: &Planner, relation: &Relation) -> Vec<(u32, String)> {
    let beneath = relation.inputs.iter().flat_map(|input| lines(planner, input)).map(|(depth, line)| (depth + 1, line));
    [(0, title(planner, &relation.step))].into_iter().chain(beneath).collect()
}
