//! Every value of a tiny input, read or not, so that a page can draw each one.

use super::{Config, Family, NewEstimator, Spec};
use crate::batch::Batch;
use crate::hash::value_hash;
use crate::prelude::*;

/// One value of a tiny input.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cell {
    /// As a page shows it.
    pub text: String,
    /// It tells apart values whose texts were cut short to the same.
    pub hash: u64,
    /// Where the query's theta sketch puts it, as in [`super::Sketch::dots`].
    pub dot: Option<u32>,
}

pub(crate) fn cells_of(segment: &Batch, spec: &Spec, config: &Config, estimator: Option<NewEstimator>) -> Vec<Cell> {
    // A sketch does not tell its hash of a value, but one that holds nothing else shows it.
    let dot_of = |row: &[i64]| {
        let new_sketch = estimator.filter(|_| config.sketch == Some(Family::Theta))?;
        let mut sketch = new_sketch(super::nominal_entries(0));
        sketch.add(value_hash(config.hash_seed, row));
        sketch.picture(config.std_dev?)?.dots.pop()
    };
    let mut buffer = Vec::new();
    let rows = spec.layout.pack(segment, &mut buffer).chunks_exact(spec.layout.width);
    rows.map(|row| Cell { text: spec.layout.text(row), hash: value_hash(0, row), dot: dot_of(row) }).collect()
}
