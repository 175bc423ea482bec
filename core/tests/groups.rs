//! Trimming, flushing and the three rounds, against a plain model of the rules and against the exact GROUP BY.
#![cfg(feature = "sql")]

use std::collections::BTreeMap;

use cutoff_base::hash::Random;
use cutoff_core::{Report, Scenario, Status};
use serde_json::{Value, json};

type Groups = Vec<(u64, i64)>;

fn run(segments: &[Groups], sql: &str, servers: usize, options: &Value) -> Result<Report, cutoff_core::Error> {
    let columns = json!([{"name": "k", "type": "LONG"}, {"name": "v", "type": "LONG"}]);
    let tables = json!({"t": {"columns": columns, "segments": segments}});
    let scenario = json!({"version": 1, "tables": tables, "sql": sql, "servers": servers, "options": options});
    cutoff_core::run(&Scenario::from_json(&scenario.to_string())?)
}

fn rows(report: &Report) -> Value {
    serde_json::from_str::<Value>(&report.to_json()).unwrap()["rows"].clone()
}

/// The values are so far apart that no two sums tie.
fn any_segments(random: &mut Random) -> Vec<Groups> {
    let (keys, segments) = (random.up_to(60), 1 + random.up_to(6));
    let mut segment = |_| (0..random.up_to(50)).map(|_| (random.up_to(keys), random.up_to(1 << 40) as i64)).collect();
    (0..segments).map(&mut segment).collect()
}

fn add(groups: &mut Groups, (key, value): (u64, i64)) {
    match groups.iter_mut().find(|(own, _)| *own == key) {
        Some((_, sum)) => *sum += value,
        None => groups.push((key, value)),
    }
}

fn keep_best(groups: &mut Groups, size: usize) {
    let mut sums = Vec::from_iter(groups.iter().map(|(_, sum)| -sum));
    sums.sort_unstable();
    groups.retain(|(_, sum)| sums.get(size).is_none_or(|first_dropped| -sum < *first_dropped));
}

fn in_order(mut groups: Groups, limit: usize) -> Groups {
    groups.sort_by_key(|(_, sum)| -sum);
    groups.into_iter().take(limit).collect()
}

#[test]
fn a_descending_sum_is_cut_as_a_plain_model_cuts_it() {
    let mut statuses = BTreeMap::new();
    for seed in 0..300 {
        let mut random = Random::new(seed);
        let segments = any_segments(&mut random);
        let [limit, servers, minimum, groups_limit, threshold] =
            [2, 3, 12, 70, 60].map(|most| random.up_to(most) as usize);
        let (size, trims_segments) = (minimum.max(5 * limit), random.chance(30));

        let (mut broker, mut truth, mut sent, mut is_trimmed) = (Groups::new(), Groups::new(), 0, false);
        for server in 0..servers {
            let mut held = Groups::new();
            for segment in segments.iter().skip(server).step_by(servers) {
                let mut groups = Groups::new();
                for &row in segment {
                    add(&mut groups, row);
                    add(&mut truth, row);
                }
                groups.truncate(groups_limit);
                is_trimmed |= trims_segments && groups.len() > size;
                keep_best(&mut groups, if trims_segments { size } else { usize::MAX });
                for group in groups {
                    add(&mut held, group);
                    if held.len() >= threshold.max(2 * size) {
                        is_trimmed = true;
                        keep_best(&mut held, size);
                    }
                }
            }
            keep_best(&mut held, if servers == 1 { limit } else { size });
            sent += held.len() as u64;
            held.into_iter().for_each(|group| add(&mut broker, group));
        }

        let options = json!({
            "groupTrimming": "pinot",
            "minServerGroupTrimSize": minimum,
            "minSegmentGroupTrimSize": if trims_segments { minimum } else { 0 },
            "numGroupsLimit": groups_limit,
            "groupTrimThreshold": threshold,
        });
        let sql = format!("SELECT k, SUM(v)::BIGINT FROM t GROUP BY k ORDER BY 2 DESC LIMIT {limit}");
        let report = run(&segments, &sql, servers, &options).unwrap();
        let (answer, group) = (in_order(broker, limit), report.group.as_ref().unwrap());
        assert_eq!(
            (rows(&report), group.groups_sent, group.groups_trimmed),
            (json!(answer), sent, is_trimmed),
            "seed {seed}"
        );
        assert_eq!(report.status == Status::Wrong, answer != in_order(truth, limit), "seed {seed}");
        *statuses.entry(report.status == Status::Wrong).or_insert(0) += 1;
    }
    assert!(statuses[&true] > 30 && statuses[&false] > 30, "{statuses:?}");
}

#[test]
fn the_exact_designs_give_the_rows_of_a_plain_group_by() {
    let (rounds, flushing) = (json!({"groupTrimming": "rounds"}), json!({"streamingGroupByFlushThreshold": 7}));
    let trimming = json!({"groupTrimming": "pinot", "minServerGroupTrimSize": 1, "minSegmentGroupTrimSize": 1});
    for seed in 0..60 {
        let mut random = Random::new(seed);
        let (mut segments, servers) = (any_segments(&mut random), random.up_to(4) as usize);
        // Now and then a segment has several batches of docs and of groups.
        let long =
            (0..if seed % 20 == 0 { 9_000 } else { 0 }).map(|_| (random.up_to(5_000), random.up_to(1 << 40) as i64));
        segments[0].extend(long);
        for (sql, options) in [
            ("SELECT k, SUM(v), MIN(v) FROM t GROUP BY k ORDER BY 2 DESC LIMIT 3 OFFSET 1", &rounds),
            ("SELECT k, COUNT(*) FROM t WHERE k <> 2 GROUP BY k ORDER BY 2 DESC, k LIMIT 2", &rounds),
            ("SELECT k, MAX(v), COUNT(*) FROM t GROUP BY k ORDER BY 2 DESC LIMIT 2", &rounds),
            (
                "SELECT k, MEDIAN(v), COUNT(DISTINCT v % 3) FROM t GROUP BY k HAVING COUNT(*) > 1 ORDER BY 2 LIMIT 4",
                &flushing,
            ),
            ("SELECT k % 7 AS day, SUM(v) FROM t GROUP BY 1 ORDER BY day DESC LIMIT 2", &trimming),
            ("SELECT k, MIN(v) FROM t GROUP BY k ORDER BY 2 LIMIT 1", &trimming),
        ] {
            let [own, plain] = [options, &json!({})].map(|options| run(&segments, sql, servers, options).unwrap());
            assert_eq!((own.status, rows(&own)), (Status::Complete, rows(&plain)), "{sql} with seed {seed}");
            assert!(own.group.is_some() && plain.group.is_none(), "{sql}");
        }
    }
}

#[test]
fn no_sum_lacks_more_than_the_bound() {
    let sql = "SELECT k, SUM(v)::BIGINT FROM t GROUP BY k ORDER BY SUM(v) DESC LIMIT 2";
    for seed in 0..100 {
        let segments = any_segments(&mut Random::new(seed));
        let mut truth = Groups::new();
        segments.iter().flatten().for_each(|&row| add(&mut truth, row));
        let report = run(&segments, sql, 3, &json!({"groupTrimming": "pinot", "minServerGroupTrimSize": 1})).unwrap();
        let bound = report.group.as_ref().unwrap().error_bound.unwrap();
        for (key, sum) in serde_json::from_value::<Groups>(rows(&report)).unwrap() {
            let lack = truth.iter().find(|(own, _)| *own == key).unwrap().1 - sum;
            assert!((0.0..=bound).contains(&(lack as f64)), "seed {seed}");
        }
    }
}

#[test]
fn ties_hidden_columns_and_a_having_on_keys() {
    let options = json!({"groupTrimming": "pinot", "minServerGroupTrimSize": 1});
    let status = |segments: &[Groups], sql: &str| run(segments, sql, 2, &options).unwrap().status;
    // The key 9 is sixth on the first server.
    let with_nine = |own| [vec![(1, 7), (2, 6), (3, 5), (4, 4), (5, 3), (9, 2)], vec![(9, own)]];
    assert_eq!(status(&with_nine(5), "SELECT k, SUM(v) FROM t GROUP BY k ORDER BY 2 DESC LIMIT 1"), Status::Complete);
    assert_eq!(status(&with_nine(8), "SELECT k, SUM(v) FROM t GROUP BY k ORDER BY 2 DESC LIMIT 1"), Status::Wrong);
    assert_eq!(status(&with_nine(8), "SELECT k FROM t GROUP BY k ORDER BY SUM(v) DESC LIMIT 1"), Status::Complete);
    assert_eq!(
        status(&with_nine(8), "SELECT k, SUM(v) FROM t GROUP BY k HAVING k > 5 ORDER BY k LIMIT 1"),
        Status::Wrong
    );
    assert_eq!(status(&with_nine(8), "SELECT k, SUM(v) FROM t GROUP BY k ORDER BY 2 DESC LIMIT 0"), Status::Complete);
}

#[test]
fn what_cannot_be_trimmed_says_so() {
    let segments = [vec![(1, 7), (2, -6)], vec![(1, 3)]];
    let joined = run(
        &segments,
        "SELECT k, COUNT(*) FROM t JOIN t AS u USING (k) GROUP BY k",
        2,
        &json!({"groupTrimming": "pinot"}),
    );
    assert!(joined.unwrap().notes.concat().contains("Nothing was trimmed"));
    let negative = run(
        &segments,
        "SELECT k FROM t GROUP BY k ORDER BY SUM(v) DESC LIMIT 1",
        2,
        &json!({"groupTrimming": "rounds"}),
    );
    assert!(negative.unwrap_err().message.contains("negative"));
}
