//! Every function that a query can call, gathered from the tables that define them.

use super::bind::WINDOW_FUNCTIONS;
use crate::prelude::*;
use crate::{aggregate, expr};

/// A function that SQL can call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Function {
    family: &'static str,
    /// With spaces between them.
    names: &'static str,
}

impl Function {
    /// The heading under which the manual lists it, such as `Text` or `Aggregates`.
    pub fn family(&self) -> &'static str {
        self.family
    }

    /// Its usual name, and then any others. A query may write them in any case.
    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.names.split(' ')
    }
}

/// The functions that SQL can call in this build, a family at a time.
///
/// ```
/// let is_median = |function: &cutoff_core::Function| function.names().any(|name| name == "MEDIAN");
/// let median = cutoff_core::functions().into_iter().find(is_median);
/// assert_eq!(median.map(|function| function.family()), Some("Aggregates"));
/// ```
pub fn functions() -> Vec<Function> {
    let aggregates = aggregate::spellings().chain(["GROUPING"]).map(|names| ("Aggregates", names));
    let windows = WINDOW_FUNCTIONS.split(' ').map(|name| ("Windows", name));
    let all = [("Choices", "NULLIF")].into_iter().chain(expr::listed_functions()).chain(aggregates).chain(windows);
    all.map(|(family, names)| Function { family, names }).collect()
}
