//! The risk experiment, and the calculation against real trials and the real crate.

mod support;

use std::ops::Range;

use cutoff_core::decisions::distinct::DEFAULT_ESTIMATOR;
use cutoff_core::decisions::distinct::Family;
use cutoff_core::decisions::distinct::risk::{Checks, LowerBound, Risk, Tally, calculate, wilson};
use cutoff_core::decisions::distinct::risk::{OwnFlushes, Seeds, Trials};
use cutoff_core::scenario::TableCache;
use cutoff_core::{Scenario, Status, StdDev};
use datasketches::common::NumStdDev;
use datasketches::theta::ThetaSketchBuilder;
use serde_json::json;
use support::*;

fn risk(nominal_entries: i64, limit: i64, flush_threshold: i64) -> Risk {
    Risk { limit, flush_threshold, nominal_entries, std_dev: 2, trials: 1, estimator: Family::Theta }
}

fn seeded_trials(risk: Risk, seed: i64, trials: Range<u32>) -> Vec<Tally> {
    let mut trials = Trials::new(risk, seed, trials, DEFAULT_ESTIMATOR).unwrap();
    while !trials.advance() {}
    trials.tallies.to_vec()
}

fn trials(risk: Risk, trials: Range<u32>) -> Vec<Tally> {
    seeded_trials(risk, 1, trials)
}

/// Runs a query with so many hash seeds.
fn seeds(scenario: &Scenario, count: u32) -> Tally {
    let mut seeds = Seeds::new(scenario, 0..count, &mut TableCache::default()).unwrap();
    while !seeds.advance().unwrap() {}
    seeds.tally
}

/// Holds a count within four standard errors, and 4% for the calculation's own error, of a chance.
fn assert_near(events: u64, trials: u64, chance: f64, what: &str) {
    let expected = chance * trials as f64;
    assert!(
        (events as f64 - expected).abs() <= 4.0 * expected.sqrt() + 0.04 * expected,
        "{what}: {events}, expected {expected:.1}"
    );
}

#[test]
fn measured_rates_lie_near_the_normal_tails() {
    for (tally, tail) in trials(risk(1_024, 12_001, 1_000), 0..8_000).iter().zip([0.1587, 0.02275, 0.00135]) {
        assert_near(tally.short, tally.trials, tail, "short trials");
    }
}

#[test]
fn the_calculation_agrees_with_real_trials_on_a_grid() {
    let grid = [
        (32, 71, 10),
        (32, 301, 100),
        (32, 301, 1),
        (32, 1_001, 1),
        (64, 451, 50),
        (64, 461, 50),
        (64, 451, 1),
        (256, 482, 1),
        (256, 903, 902),
        (256, 903, 1),
        (256, 1_760, 500),
        (1_024, 2_001, 1_000),
        (1_024, 2_021, 1_000),
    ];
    for (entries, limit, batch) in grid {
        let calculated = calculate(entries, limit, &Checks::Every(batch));
        for (tally, chance) in trials(risk(entries.into(), limit as i64, batch as i64), 0..8_000).iter().zip(calculated)
        {
            assert_near(tally.short, tally.trials, chance, &format!("{entries} entries, LIMIT {limit}, batch {batch}"));
        }
    }
}

#[test]
fn risk_is_nil_until_the_first_discard_and_a_sawtooth_after() {
    let at = |limit, batch| calculate(16_384, limit, &Checks::Every(batch))[1];
    assert_eq!(at(30_721, 1), 0.0);
    assert!(at(32_000, 1_000) < 1e-9 && at(32_000, 1_000) > 0.0);
    for limit in [30_722, 32_001, 100_001, 700_000_001] {
        assert!((0.021..0.024).contains(&at(limit, 1)), "{limit}: {}", at(limit, 1));
    }
}

#[test]
fn checks_compound_when_a_discard_falls_just_before_limit() {
    let [once, always] = [902, 1].map(|batch| calculate(256, 903, &Checks::Every(batch))[1]);
    assert!(always > 1.1 * once, "{once} and {always}");
}

#[test]
fn the_published_bound_is_the_crates() {
    for lg_k in [5, 6, 7, 10] {
        let mut sketch = ThetaSketchBuilder::default().lg_k(lg_k).build().unwrap();
        for value in 0..40_000u64 {
            sketch.update(value);
            if !sketch.is_estimation_mode() || value > 600 && value % 97 > 0 {
                continue;
            }
            for (ours, theirs) in StdDev::ALL.into_iter().zip([NumStdDev::One, NumStdDev::Two, NumStdDev::Three]) {
                let bound = LowerBound::new(sketch.num_retained() as u64, ours).at(sketch.theta());
                assert!(
                    (bound / sketch.lower_bound(theirs) - 1.0).abs() < 1e-4,
                    "2^{lg_k} entries, {value} values, {ours:?}"
                );
            }
        }
    }
}

#[test]
fn the_counts_do_not_depend_on_how_trials_are_dealt() {
    let experiment = risk(32, 201, 50);
    let mut dealt = Tally::default();
    [0..7, 7..400, 400..900].into_iter().for_each(|part| dealt.add(&trials(experiment, part)[1]));
    assert_eq!(dealt, trials(experiment, 0..900)[1]);
    assert_ne!(dealt, seeded_trials(experiment, 2, 0..900)[1]);
}

#[test]
fn a_short_trial_replays_on_the_real_operator_with_the_same_loss() {
    for experiment in [risk(64, 1_001, 100), risk(64, 3_000, 1)] {
        let examples = &trials(experiment, 0..400)[1].examples;
        assert!(examples.len() > 3);
        for example in examples {
            let report = cutoff_core::run(&experiment.replay(example).unwrap()).unwrap();
            assert_eq!((report.status, report.row_count), (Status::Short, example.stopped_at));
        }
    }
}

#[test]
fn the_real_operator_is_short_as_often_as_its_own_flushes_predict_and_servers_hide_it() {
    let table = json!({"generate": {"values": {"rows": 4_000, "segments": 200, "cardinality": 900, "overlap": 100}}});
    let options = json!({
        "streamingDistinctFlushThreshold": 50, "streamingDistinctMaxTrackedCardinality": 64, "streamingDistinctEstimatedExitStdDev": 1,
        "maxStreamingPendingBlocks": 1,
    });
    let mut query = distinct(table, Some(500), options);
    query["query"]["select"] = json!([{"column": "id"}]);
    let mut flushes = OwnFlushes::new(&scenario(query.clone()), &mut TableCache::default()).unwrap();
    while !flushes.advance().unwrap() {}
    let (chances, alone) = (flushes.chances, seeds(&scenario(query.clone()), 2_000));
    assert_near(alone.short, 2_000, chances[0], "one server");
    assert!(chances[0] > 0.05 && chances[0] < calculate(64, 500, &Checks::Every(1))[0]);
    query["servers"] = json!(3);
    let several = seeds(&scenario(query), 200);
    assert!(several.short == 0 && several.short_leaves > 20, "{several:?}");
}

#[test]
fn wilson_intervals_have_their_known_values() {
    for (events, trials, expected) in [(81, 263, [0.2553, 0.3662]), (0, 20, [0.0, 0.1611]), (1, 29, [0.0061, 0.1718])] {
        assert_eq!(wilson(events, trials).map(|end| (end * 1e4).round() / 1e4), expected);
    }
}

#[test]
fn an_endless_experiment_is_refused_at_once() {
    let error = cutoff_core::run(&Risk { trials: 20_000, ..risk(64, 1_000_000_000, 10) }.scenario(0)).unwrap_err();
    assert!(error.message.contains("100,000,000,000"), "{error}");
}

#[test]
fn hll_is_measured_and_replayed_where_theta_is_exact_and_its_risk_is_never_calculated() {
    let theta = Risk { std_dev: 1, ..risk(256, 401, 100) };
    let hll = Risk { estimator: Family::Hll, ..theta };
    let tally = |risk: Risk| seeded_trials(risk, 0, 0..400).remove(0);
    assert_eq!(tally(theta).short, 0);
    let measured = tally(hll);
    assert!((20..100).contains(&measured.short), "one deviation is about 16%, and {} of 400 is not", measured.short);
    let replayed = cutoff_core::run(&hll.replay(&measured.examples[0]).unwrap()).unwrap();
    assert_eq!((replayed.status, replayed.row_count), (Status::Short, 400));
    assert_eq!(hll.calculated(), None);
}
