//! The steps of setting up a run that bring most of the engine's code with them.
//!
//! A run reaches them only through a [`Parts`], so a program that names only [`PLAIN`] links far less. That is what
//! keeps the playground's first download small.

use core::ops::Range;

use super::pipeline::Setup;
use crate::exec::Source;
use crate::join::HashTable;
use crate::plan::Plan;
use crate::prelude::*;
use crate::scenario::query::Query;
use crate::scenario::{MakeTable, Scenario, TableSource};
use crate::stats::{ParsedSegments, Statistics};
use crate::table::Table;
use crate::trace::Trace;

type Tables = [(String, Rc<Table>)];
type Planner = fn(&Query, &Tables, &Statistics, bool, Range<u64>) -> Result<Plan>;
type Stacker = fn(&Setup, Box<dyn Source>, &[Rc<HashTable>], usize) -> Box<dyn Source>;

pub(crate) struct Parts {
    pub(super) table: MakeTable,
    pub(super) statistics: fn(&Scenario, &mut Tables, &mut ParsedSegments, &mut Trace) -> Result<Statistics>,
    pub(super) plan: Planner,
    /// Puts on a server's scan the operators that go beneath the sink.
    pub(super) stack: Stacker,
}

pub(crate) static WHOLE: Parts =
    Parts { table: TableSource::make, statistics: Statistics::collect, plan: Plan::new, stack: Setup::stack };

/// Refuses all but a query of one sample or file, with no WHERE, window or catalog.
pub(crate) static PLAIN: Parts = Parts {
    table: |_, _| Err(not_plain()),
    statistics: |scenario, _, _, _| {
        scenario.catalog.is_empty().then(|| Statistics::none(scenario)).ok_or_else(not_plain)
    },
    plan: |query, tables, _, _, listed| Plan::plain(query, tables, listed).unwrap_or_else(|| Err(not_plain())),
    stack: |_, scan, _, _| scan,
};

fn not_plain() -> Error {
    Error::new(ErrorKind::Internal, "", "This needs the whole engine.")
}
