//! Turns a query's names into slots and its clauses into what the operators need.

mod output;
mod predicate;
mod scope;

pub use output::Output;
use scope::Scope;

use core::ops::Range;

use crate::exec::Slot;
use crate::exec::filter::Filter;
use crate::prelude::*;
use crate::scenario::query::Query;
use crate::table::Table;

pub struct ScanPlan {
    pub table: Rc<Table>,
    /// Each slot that the scan fills, with its column in the table.
    pub columns: Vec<(Slot, usize)>,
    pub filter: Option<Filter>,
}

pub struct Plan {
    pub slots: usize,
    /// The scan whose segments drive the query.
    pub driver: Rc<ScanPlan>,
    pub output: Output,
}

impl Plan {
    /// `listed` says which rows of the result to keep.
    pub fn new(query: &Query, tables: &[(String, Rc<Table>)], listed: Range<u64>) -> Result<Self> {
        if !query.joins.is_empty() {
            return Err(unsupported("JOIN is not supported."));
        }
        if query.window.is_some() {
            return Err(unsupported("OVER is not supported."));
        }
        let mut scope = Scope::default();
        scope.add(&query.from, tables, false)?;
        let filter = query.filter.as_ref().map(|filter| predicate::compile(filter, &mut scope)).transpose()?;
        let output = Output::new(query, &mut scope, listed)?;
        Ok(Self { slots: scope.fields.len(), driver: Rc::new(scope.scan(0, filter)), output })
    }
}

fn unsupported(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Unsupported, "query", message)
}
