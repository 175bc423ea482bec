//! The estimate that a user's own rule may take over: the rows of one join.

use super::JoinEstimate;
use crate::formula::{Gives, Name, Number, Question, Unit};

const fn real(name: &'static str, help: &'static str) -> Name {
    Name { name, unit: Unit::Real, help }
}

/// How many rows will this join return?
pub static ESTIMATE: Question = Question {
    name: "joinEstimate",
    label: "A join returns",
    help: "It is asked for each join of each order, before anything runs.",
    gives: Gives::Rows,
    names: &[
        real("left_rows", "The estimated rows of the tables that have been joined so far"),
        real("right_rows", "Those of the next table, after its filters"),
        real("left_distinct", "The different values of the key on the left"),
        real("right_distinct", "Those of the key on the right"),
    ],
};

impl JoinEstimate {
    /// In the order of the question's names.
    pub fn values(&self) -> [Number; 4] {
        [self.sides[0], self.sides[1], self.distinct[0], self.distinct[1]].map(Number::Real)
    }
}
