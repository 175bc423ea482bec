//! What a page tells the rule's editor and the comparison of designs about its decision.

use cutoff_core::decisions::DecisionId;
use cutoff_core::formula::{Number, Question};
use cutoff_core::run::Summary;

use super::Counter;
use crate::state::Run;

pub struct RuleView {
    pub decision: DecisionId,
    /// The values of a question's names at a cursor.
    pub values: fn(&Question, &Run, usize) -> Vec<Number>,
    /// What the search looks for, after "an input on which". It is empty if no input can break the rule.
    pub wrong: &'static str,
    /// How a counterexample's run goes wrong.
    pub broken: fn(&Run) -> Option<String>,
    pub outcome: fn(&Summary) -> Outcome,
    /// Less is better in each. The first is the plot's work, and the last is its memory.
    pub costs: &'static [Counter],
    /// What to know when reading them.
    pub costs_note: &'static str,
}

/// What a run came to, in a few words.
pub struct Outcome {
    /// `None` if only the user can say.
    pub is_right: Option<bool>,
    pub text: String,
}

/// A user's condition with its numbers in it, and what follows from its answer.
pub fn answered(filled_in: &str, holds: bool, then: &str) -> String {
    let signs = [(">=", "≥"), ("<=", "≤"), ("<>", "≠"), (" * ", " × ")];
    let shown = signs.iter().fold(filled_in.to_owned(), |text, (typed, sign)| text.replace(typed, sign));
    format!("{shown}{} → {then}", if holds { "" } else { " is not true" })
}
