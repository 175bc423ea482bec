//! What the shipped scenarios decide and report, as text that a person can read. `BLESS=1` rewrites the files.

mod support;

use std::fmt::Write;
use std::io::Read;

use cutoff_core::distinct::DEFAULT_ESTIMATOR;
use cutoff_core::run::{Kind, Run, Viewing, Wanted};
use cutoff_core::scenario::TableCache;
use cutoff_core::table::Table;
use cutoff_core::{Report, Scenario, join, over, stats};
use serde_json::json;
use support::assert_file;

const WWW: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../www");

fn shipped(name: &str) -> Scenario {
    Scenario::from_json(&std::fs::read_to_string(format!("{WWW}/scenarios/{name}.json")).unwrap()).unwrap()
}

fn samples_of(scenario: &Scenario) -> TableCache {
    let mut cache = TableCache::default();
    for need in cache.needs(scenario) {
        let file = std::fs::File::open(format!("{WWW}/samples/{}.table", need.key)).unwrap();
        let mut bytes = Vec::new();
        flate2::read::GzDecoder::new(file).read_to_end(&mut bytes).unwrap();
        cache.supply(&need.key, Table::decode(bytes.len(), &|part| bytes[part].to_vec()).unwrap());
    }
    cache
}

fn traced(scenario: &Scenario) -> Run {
    let wanted = Wanted { trace: true, viewing: Viewing { race: true, ..Viewing::PLAIN }, ..Wanted::COUNTERS };
    Run::new(scenario, &mut samples_of(scenario), wanted).unwrap().complete().unwrap()
}

/// A line for each event of the named scenarios that `line` has words for.
fn assert_trace(file: &str, names: &[&str], legend: &str, line: fn(&Kind) -> Option<String>) {
    let mut text = String::new();
    for name in names {
        writeln!(text, "# The trace of www/scenarios/{name}.json. {legend}").unwrap();
        for line in traced(&shipped(name)).news().events.iter().filter_map(|event| line(&event.kind)) {
            writeln!(text, "{line}").unwrap();
        }
    }
    assert_file(&format!("core/tests/golden/{file}.txt"), &text);
}

#[test]
fn distinct() {
    assert_trace("distinct", &["distinct/tiny"], "A value in brackets is a repeat.", |kind| {
        let Kind::Distinct(step) = kind else { return None };
        let values =
            step.values.iter().map(|value| if value.repeat { format!("({})", value.text) } else { value.text.clone() });
        let values = values.collect::<Vec<_>>().join(" ");
        Some(format!("{values:<28}tracked {}, end {:?}: {:?}", step.leaf.tracked, step.leaf.end, step.action))
    });
}

#[test]
fn join() {
    let names = ["join/matches-first", "join/lookups", "join/duplicate"];
    assert_trace("join", &names, "Each batch is followed by a test of the rule.", |kind| {
        let Kind::Join(step) = kind else { return None };
        let batch = step.batch.map_or("the last report".into(), |(from, rows)| format!("{from:?} returns {rows}"));
        let join::Test { original, joined, allowed, .. } = step.test;
        let verdict = step.cancellation.as_ref().map_or("go on".into(), |cancellation| format!("{cancellation:?}"));
        Some(format!("{batch:<24}original {original}, joined {joined}, allowed {allowed}: {verdict}"))
    });
}

#[test]
fn window() {
    assert_trace("window", &["over/tiny"], "The timers are version 2's, and then version 1's.", |kind| {
        let Kind::Over(step) = kind else { return None };
        let what = match step.action {
            over::Action::Row { key, time, is_late: false } => format!("key {key} at {time}"),
            over::Action::Row { key, time, is_late: true } => format!("key {key} at {time}, late"),
            over::Action::Watermark => format!("watermark {}", step.stream.watermark),
            other => format!("{other:?}"),
        };
        let timers = step.sides.iter().map(|side| {
            let over::Counters { timers_stored, timers_fired, fired_idle, .. } = side.counters;
            format!("{timers_stored} stored, {timers_fired} fired, {fired_idle} idle")
        });
        let over::Counters { buffered, emitted, .. } = step.sides[0].counters;
        Some(format!("{what:<20}{buffered} waiting, {emitted} out | {}", timers.collect::<Vec<_>>().join(" | ")))
    });
}

#[test]
fn statistics() {
    let names = ["stats/hybrid", "stats/consuming", "stats/upsert", "stats/one-side"];
    assert_trace("statistics", &names, "The first event is the broker's start.", |kind| match kind {
        Kind::Stats(stats::Step::Changed(snapshot)) => {
            let stats::Counts { naive, answer, truth, .. } = &snapshot.counts;
            let [written, dropped, skipped] = snapshot.marked;
            Some(format!(
                "{:<22}{written} written, {dropped} dropped, {skipped} skipped: {:?}, {}; naive {naive}, true {:?}",
                format!("{:?}", snapshot.event),
                answer.rows,
                answer.confidence,
                truth.map(|(rows, _)| rows),
            ))
        }
        Kind::Stats(step) => Some(format!("{step:?}")),
        _ => None,
    });
}

/// FNV-1a.
fn digest(text: &str) -> String {
    let hash = text
        .bytes()
        .fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3));
    format!("{hash:016x}")
}

#[test]
fn reports() {
    let mut names = Vec::new();
    for folder in std::fs::read_dir(format!("{WWW}/scenarios")).unwrap() {
        for file in std::fs::read_dir(folder.unwrap().path()).unwrap() {
            let path = file.unwrap().path().with_extension("");
            names.push(path.strip_prefix(format!("{WWW}/scenarios")).unwrap().display().to_string());
        }
    }
    names.sort();
    let mut text =
        String::from("# Each shipped scenario's report, with digests of its rows and of its events' places.\n");
    for name in names {
        let scenario = shipped(&name);
        let mut report = json!(Report::of(&scenario, &mut samples_of(&scenario), DEFAULT_ESTIMATOR).unwrap());
        report["rows"] = json!(digest(&report["rows"].to_string()));
        let mut run = traced(&scenario);
        let places = Vec::from_iter(
            run.news().events.iter().map(|event| (event.position, event.counters.rows_read, event.weight)),
        );
        writeln!(text, "\n{name}\n  {} events: {}", places.len(), digest(&format!("{places:?}"))).unwrap();
        for (field, value) in report.as_object().unwrap() {
            writeln!(text, "  {field}: {value}").unwrap();
        }
    }
    assert_file("core/tests/golden/reports.txt", &text);
}
