//! The aggregates, in one table that GROUP BY and both window operators use.
//!
//! An aggregate is a [`Function`]: a state, a way to add a row to it, and a way to read its value. [`states`] keeps a
//! state for each group, and [`frames`] slides one over a window's rows. Both are written once for all functions.
//!
//! To add one, write its function in a file here, and give it a line in [`TABLE`].

mod count;
mod extreme;
mod frames;
mod function;
mod mode;
mod pick;
mod quantile;
#[cfg(feature = "theta")]
mod sketch;
mod spread;
mod states;
mod sum;
mod text;

pub use cutoff_kernels::subtotals::{FEW_GROUPS, FewGroups};
pub use frames::Frames;
pub use function::{Aggregate, Function, Row, Signature, Slide};
pub use states::States;
pub use sum::{ExactSum, Total};

use crate::prelude::*;

struct Entry {
    /// With spaces between them. The first is the one that the manual lists.
    names: &'static str,
    /// The fewest and the most.
    arguments: (usize, usize),
    new: fn(&Signature) -> Result<Aggregate>,
}

const fn entry(names: &'static str, arguments: (usize, usize), new: fn(&Signature) -> Result<Aggregate>) -> Entry {
    Entry { names, arguments, new }
}

const TABLE: &[Entry] = &[
    entry("COUNT", (0, 1), count::count),
    entry("COUNT_IF COUNTIF", (1, 1), count::count_if),
    entry("DISTINCTCOUNT DISTINCTCOUNTBITMAP", (1, 1), count::distinct_count),
    entry("SUM", (1, 1), sum::sum),
    entry("AVG MEAN", (1, 1), sum::average),
    entry("MIN", (1, 1), extreme::min),
    entry("MAX", (1, 1), extreme::max),
    entry("BOOL_AND BOOLAND EVERY", (1, 1), extreme::all_true),
    entry("BOOL_OR BOOLOR", (1, 1), extreme::any_true),
    entry("ANY_VALUE", (1, 1), pick::any_value),
    entry("FIRST ARBITRARY", (1, 1), pick::first),
    entry("LAST", (1, 1), pick::last),
    entry("ARG_MIN ARGMIN MIN_BY", (2, 2), pick::arg_min),
    entry("ARG_MAX ARGMAX MAX_BY", (2, 2), pick::arg_max),
    entry("FIRSTWITHTIME", (2, 3), pick::arg_min),
    entry("LASTWITHTIME", (2, 3), pick::arg_max),
    entry("MODE", (1, 1), mode::mode),
    entry("MEDIAN", (1, 1), quantile::median),
    entry("QUANTILE_CONT", (2, 2), quantile::continuous),
    entry("QUANTILE_DISC QUANTILE", (2, 2), quantile::discrete),
    entry("PERCENTILE", (2, 2), quantile::percentile),
    entry("VARIANCE VAR_SAMP VARSAMP", (1, 1), spread::sample_variance),
    entry("VAR_POP VARPOP", (1, 1), spread::population_variance),
    entry("STDDEV STDDEV_SAMP STDDEVSAMP", (1, 1), spread::sample_deviation),
    entry("STDDEV_POP STDDEVPOP", (1, 1), spread::population_deviation),
    entry("COVAR_SAMP COVARSAMP", (2, 2), spread::sample_covariance),
    entry("COVAR_POP COVARPOP", (2, 2), spread::population_covariance),
    entry("CORR", (2, 2), spread::correlation),
    entry("REGR_SLOPE", (2, 2), spread::slope),
    entry("REGR_INTERCEPT", (2, 2), spread::intercept),
    entry("STRING_AGG LISTAGG GROUP_CONCAT", (1, 2), text::string_agg),
    #[cfg(feature = "theta")]
    entry("APPROX_COUNT_DISTINCT", (1, 1), sketch::approx_count_distinct),
    #[cfg(feature = "theta")]
    entry("DISTINCTCOUNTHLL", (1, 2), sketch::distinct_count_hll),
    #[cfg(feature = "theta")]
    entry("DISTINCTCOUNTTHETASKETCH", (1, 2), sketch::distinct_count_theta),
    #[cfg(feature = "theta")]
    entry("APPROX_QUANTILE", (2, 2), sketch::approx_quantile),
    #[cfg(feature = "theta")]
    entry("PERCENTILETDIGEST", (2, 3), sketch::percentile_t_digest),
];

/// For each aggregate, its names.
pub fn spellings() -> impl Iterator<Item = &'static str> + Clone {
    TABLE.iter().map(|entry| entry.names)
}

fn entry_of(name: &str) -> Option<&'static Entry> {
    TABLE.iter().find(|entry| entry.names.split(' ').any(|own| own.eq_ignore_ascii_case(name)))
}

pub fn is_aggregate(name: &str) -> bool {
    entry_of(name).is_some()
}

impl Aggregate {
    /// The aggregate of the table that is called `name`.
    pub fn of(name: &str, call: &Signature) -> Result<Self> {
        let takes = |entry: &&Entry| (entry.arguments.0..=entry.arguments.1).contains(&call.arguments.len());
        let entry = entry_of(name).filter(takes).ok_or_else(|| crate::expr::wrong_count(name, call.arguments.len()))?;
        let mut aggregate = (entry.new)(call)?;
        aggregate.name = entry.names.split(' ').next().unwrap_or_default();
        Ok(aggregate)
    }
}
