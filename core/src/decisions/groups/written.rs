//! The cut that a user's own rule may take over: which groups a server sends.

use super::Outline;
use crate::formula::{Gives, Name, Number, Question, Unit};
use crate::prelude::*;

/// Should a server send this group?
pub static KEEP: Question = Question {
    name: "groupKeep",
    label: "Send a group if",
    help: "It is asked for each of a server's groups, from the best, once the server has merged all its segments.",
    gives: Gives::Condition,
    names: &[
        Name::whole("rank", "The group's place on this server, from 1"),
        Name { name: "value", unit: Unit::Real, help: "Its first term of the ORDER BY, on this server" },
        Name {
            name: "cut_value",
            unit: Unit::Real,
            help: "The value of rank target, or of the last group if there are fewer",
        },
        Name::whole("target", "LIMIT plus OFFSET"),
        Name::whole("groups", "The groups that this server holds"),
        Name::whole("servers", "How many servers there are"),
        Name::whole("min_trim_size", "minServerGroupTrimSize, or null if that is off"),
    ],
};

/// One group, as the rule is asked about it. A value that is no number is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Asked {
    /// Its place on its server, from 1.
    pub rank: u64,
    /// Its first term of the ORDER BY.
    pub value: Option<f64>,
    /// That of the group whose rank is the LIMIT.
    pub cut_value: Option<f64>,
    /// How many groups its server holds.
    pub groups: u64,
}

impl Asked {
    /// In the order of the question's names.
    pub fn values(&self, outline: &Outline) -> [Number; 7] {
        let real = |value: Option<f64>| value.map_or(Number::Unknown, Number::Real);
        let count = |count: Option<u64>| count.map_or(Number::Unknown, Number::count);
        [
            Number::count(self.rank),
            real(self.value),
            real(self.cut_value),
            count(outline.rule.clauses.limit),
            Number::count(self.groups),
            Number::count(outline.servers),
            count(outline.rule.options.min_server),
        ]
    }
}
