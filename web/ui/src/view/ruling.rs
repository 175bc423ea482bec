//! What a page tells the rule's editor and the comparison of designs about its mechanism.

use cutoff_core::Scenario;
use cutoff_core::challenge::Mechanism;
use cutoff_core::formula::{Number, Question};
use cutoff_core::run::Summary;
use cutoff_core::scenario::{Design, Setting};

use super::Counter;
use crate::state::Run;

pub struct Ruling {
    pub mechanism: Mechanism,
    /// The values of a question's names at a cursor.
    pub values: fn(&Question, &Run, usize) -> Vec<Number>,
    /// What the search looks for, after "an input on which".
    pub wrong: &'static str,
    /// How a counterexample's run goes wrong.
    pub broken: fn(&Run) -> Option<String>,
    /// Upstream's design, and then its variants.
    pub designs: fn(&Scenario) -> Vec<Design>,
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

/// A design that has none of the user's rules. A setting that it gives no value is at its default.
pub fn design(name: &str, mechanism: Mechanism, settings: &[(&Setting, Option<i64>)]) -> Design {
    let mut design = Design { name: name.into(), ..Design::default() };
    for (setting, value) in settings {
        design
            .options
            .insert(setting.name.into(), value.map_or(cutoff_core::Value::Null, |value| setting.written(value)));
    }
    for question in mechanism.questions() {
        design.rules.insert(question.name.into(), None);
    }
    design
}

/// A user's condition with its numbers in it, and what follows from its answer.
pub fn answered(filled_in: &str, holds: bool, then: &str) -> String {
    let signs = [(">=", "≥"), ("<=", "≤"), ("<>", "≠"), (" * ", " × ")];
    let shown = signs.iter().fold(filled_in.to_owned(), |text, (typed, sign)| text.replace(typed, sign));
    format!("{shown}{} → {then}", if holds { "" } else { " is not true" })
}
