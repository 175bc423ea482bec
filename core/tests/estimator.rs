//! Estimated mode with the caller's estimator. These tests also run without the `theta` feature.

mod support;

use cutoff_core::{Estimator, Status, StdDev};
use serde_json::{Value, json};
use support::*;

/// Takes every hash for two.
struct Boastful(u64);

impl Estimator for Boastful {
    fn add(&mut self, _: u64) {
        self.0 += 2;
    }

    fn lower_bound(&self, _: StdDev) -> f64 {
        self.0 as f64
    }
}

fn estimated() -> Value {
    let options = json!({"streamingDistinctFlushThreshold": 10, "streamingDistinctMaxTrackedCardinality": 64, "streamingDistinctEstimatedExitStdDev": 2});
    distinct(json!({"generate": {"sequence": {"rows": 500, "perSegment": 10}}}), Some(100), options)
}

#[test]
fn a_callers_estimator_decides_the_exit() {
    let report = cutoff_core::run_with_estimator(&scenario(estimated()), |_| Box::new(Boastful(0))).unwrap();
    assert_eq!((report.status, report.row_count), (Status::Short, 50));
}

#[test]
fn without_an_estimator_only_the_theta_feature_runs_estimated_mode() {
    match try_run(estimated()) {
        Ok(report) => assert_eq!((cfg!(feature = "theta"), report.row_count), (true, 100)),
        Err(error) => assert_eq!((cfg!(feature = "theta"), error.message.contains("theta feature")), (false, true)),
    }
}
