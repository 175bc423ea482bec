//! What each system's operators are, by their names. The readers and the engine both ask here, since a stored profile has
//! only names. Nothing else in the engine knows one.

use super::{Operator, System};
use crate::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// It brings rows into the query.
    Scan,
    Join,
    Other,
}

/// The textbook's operator that one of a system's is a kind of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Scan,
    Filter,
    Projection,
    Join,
    Group,
    Sort,
    Window,
    Limit,
    Other,
}

/// A name that has one of these words is of that family. The first to match decides.
const FAMILIES: &[(&[&str], Family)] = &[
    (&["WINDOW", "ANALYTIC"], Family::Window),
    (&["AGGREGAT", "GROUP", "UNIQUE", "DISTINCT"], Family::Group),
    (&["SORT", "ORDER BY", "TOP N", "TOP-N", "TOPN"], Family::Sort),
    (&["LIMIT"], Family::Limit),
    (&["FILTER", "SELECT NODE"], Family::Filter),
    (&["PROJECTION", "TRANSFORM"], Family::Projection),
    (&["HASH"], Family::Join),
];

/// What stands for a stage of Pinot's where it is read a second time.
pub const SPOOL: &str = "SPOOL";

/// The starts of the names of operators that read what another has made, or make a row of nothing.
const REREADERS: &str = "CTE SCAN, RECURSIVE CTE SCAN, RECURSIVE RECURRING CTE SCAN, DELIM SCAN, DUMMY SCAN, SUBQUERY SCAN, \
    WORKTABLE SCAN, BITMAP INDEX SCAN, EXPRESSION SCAN, POSITIONAL SCAN, RESULT, SPOOL, SINGULAR ROW SRC, UNNEST, \
    TEMPORARY TABLE, MATERIALIZE, SCAN NEW RECORDS, ROWS FETCHED BEFORE EXECUTION, SELECT";

/// The starts of the names of operators that only hold or send on their input's rows.
const HOLDERS: &str = "HASH, PARALLEL HASH, SORT, INCREMENTAL SORT, MATERIALIZE, EXCHANGE, MERGING-EXCHANGE, MAILBOX";

fn spelt_alike(kind: &str) -> String {
    kind.to_uppercase().replace('_', " ")
}

fn starts_with_one_of(kind: &str, starts: &str) -> bool {
    let kind = spelt_alike(kind);
    starts.split(", ").any(|start| kind.starts_with(start))
}

impl System {
    pub fn role_of(self, kind: &str) -> Role {
        let kind = spelt_alike(kind);
        let has_word = |word: &str| kind.split(' ').any(|own| own == word);
        let is_scan = match self {
            Self::Pinot => kind == "LEAF" || kind == "SCAN",
            Self::Mysql if ["LOOKUP", "SEARCH"].into_iter().any(has_word) => true,
            Self::Mysql if starts_with_one_of(&kind, "CONSTANT ROW, COUNT ROWS") => true,
            Self::Duckdb if kind.starts_with("READ ") => true,
            _ => has_word("SCAN") && !starts_with_one_of(&kind, REREADERS),
        };
        let is_join = kind.split(' ').any(|word| word.ends_with("JOIN"))
            || starts_with_one_of(&kind, "CROSS PRODUCT, NESTED LOOP");
        match (is_scan, is_join) {
            (true, _) => Role::Scan,
            (_, true) => Role::Join,
            _ => Role::Other,
        }
    }

    /// The hash table that a join builds counts as the join.
    pub fn family_of(self, kind: &str) -> Family {
        match self.role_of(kind) {
            Role::Scan => Family::Scan,
            Role::Join => Family::Join,
            Role::Other => {
                let kind = spelt_alike(kind);
                let found = FAMILIES.iter().find(|(words, _)| words.iter().any(|word| kind.contains(word)));
                found.map_or(Family::Other, |(_, family)| *family)
            }
        }
    }

    /// Whether a scan's inputs only feed it, as compressed batches do, so that it counts in their place. What lies beneath
    /// a leaf of Pinot's reads another table.
    pub fn counts_in_place_of_inputs(self, operator: &Operator) -> bool {
        self != Self::Pinot && self.role_of(&operator.kind) == Role::Scan
    }

    /// Whether a join runs its inner side once for each outer row, and counts that side's rows each time.
    pub fn is_nested_loop(self, join: &Operator) -> bool {
        matches!(self, Self::Postgres | Self::Mysql) && starts_with_one_of(&join.kind, "NESTED LOOP")
    }

    pub(super) fn only_holds_rows(self, operator: &Operator) -> bool {
        self.role_of(&operator.kind) == Role::Other && starts_with_one_of(&operator.kind, HOLDERS)
    }

    /// Whether it brings rows from nowhere that Cutoff knows of.
    pub fn is_unknown_leaf(self, operator: &Operator) -> bool {
        let is_known = self.role_of(&operator.kind) == Role::Scan || starts_with_one_of(&operator.kind, REREADERS);
        operator.children.is_empty() && operator.rows > 0 && !is_known
    }
}
