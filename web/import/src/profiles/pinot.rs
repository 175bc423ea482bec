//! A Pinot broker's reply to a multi-stage query, or its `stageStats` alone. A single-stage reply has no operators, and is
//! read only if it says that groups were thrown away.

use std::collections::BTreeSet;

use cutoff_base::profile::{Profile, SPOOL, System};
use serde_json::Value;

use super::{Listing, Result, list, operator, refusal};

const NO_STAGES: &str = "This reply of Pinot's has no stageStats. Run the query with SET useMultistageEngine=true, and give the \
    whole reply.";
const FAILED: &str =
    "This reply of Pinot's is of a query that failed, and it has no counts. Give the reply to one that ran.";
const NO_STATISTICS: &str = "Pinot failed to collect this reply's stageStats. Run the query again.";
/// Each says that Pinot stopped before the end, in the reply or in one of its operators.
const CUT_SHORT: [&str; 4] =
    ["partialResult", "maxRowsInJoinReached", "maxRowsInWindowReached", "numGroupsLimitReached"];
/// Pinot's codes for a query that ran out of time.
const TIMEOUTS: [u64; 4] = [240, 250, 400, 427];

#[derive(Default)]
struct Stages {
    listing: Listing,
    seen: BTreeSet<u64>,
}

pub fn read(document: &Value) -> Option<Result<Profile>> {
    let root = document.get("stageStats").unwrap_or(document);
    let exceptions = list(document, "exceptions");
    let is_stage = root["type"].is_string()
        && ["emittedRows", "executionTimeMs", "children"].iter().any(|key| root.get(key).is_some());
    let mut stages = Stages::default();
    stages.listing.overall.ms = document["timeUsedMs"].as_f64();
    stages.heed_trimming(document);
    let overall = &stages.listing.overall;
    if !is_stage && (overall.groups_trimmed || overall.num_groups_limit_reached) {
        let rows = document["numRowsResultSet"].as_f64().unwrap_or(list(&document["resultTable"], "rows").len() as f64);
        stages.heed_flags(document);
        let leaf =
            serde_json::json!({"type": "LEAF", "emittedRows": rows, "numDocsScanned": document["numDocsScanned"]});
        return Some(stages.add(&leaf, None, 1.0).and_then(|()| stages.listing.into_profile(System::Pinot)));
    }
    if !is_stage {
        let is_reply =
            ["resultTable", "numDocsScanned", "stageStats", "exceptions"].iter().any(|key| document.get(key).is_some());
        let cause = match exceptions {
            [_, ..] => FAILED,
            [] if root["error"].is_string() => NO_STATISTICS,
            [] => NO_STAGES,
        };
        return is_reply.then(|| Err(refusal(cause)));
    }
    if let Some(first) = exceptions.first() {
        // The exception's own message may quote the query, so it is not kept.
        let has_timed_out = first["errorCode"].as_u64().is_some_and(|code| TIMEOUTS.contains(&code));
        stages.listing.cut_short(if has_timed_out { "The query timed out." } else { "The query failed." });
    }
    stages.heed_flags(document);
    Some(stages.add(root, None, 1.0).and_then(|()| stages.listing.into_profile(System::Pinot)))
}

impl Stages {
    fn heed_trimming(&mut self, object: &Value) {
        self.listing.overall.groups_trimmed |= object["groupsTrimmed"] == true;
        self.listing.overall.num_groups_limit_reached |= object["numGroupsLimitReached"] == true;
    }

    fn heed_flags(&mut self, object: &Value) {
        self.heed_trimming(object);
        if let Some(flag) = CUT_SHORT.iter().find(|&&flag| object[flag] == true) {
            self.listing.cut_short(&format!("Pinot cut the query short, and set {flag}."));
        }
    }

    /// An operator's time is summed over the `workers` of its stage, which ran side by side.
    fn add(&mut self, stage: &Value, mut parent: Option<usize>, workers: f64) -> Result<()> {
        let workers = stage["parallelism"].as_f64().unwrap_or(workers).max(1.0);
        let kind = stage["type"].as_str().ok_or_else(|| refusal("An operator in its stageStats has no type."))?;
        // Pinot leaves out a count that is 0.
        let count = |key: &str| stage[key].as_f64().unwrap_or_default();
        let mut rows = count("emittedRows");
        self.heed_flags(stage);
        if kind == "EMPTY_MAILBOX_SEND" {
            self.listing.cut_short("A stage sent no statistics.");
        }
        // A spooled stage runs once, and is listed beneath each stage that reads it.
        if kind == "MAILBOX_SEND" && stage["stage"].as_u64().is_some_and(|number| !self.seen.insert(number)) {
            return self.listing.add(operator(SPOOL, None, rows), parent, 0).map(drop);
        }
        // A leaf that groups or sorts returns fewer rows than its scan gave it.
        if kind == "LEAF" && count("numDocsScanned") > rows {
            parent = Some(self.listing.add(operator("AGGREGATE OR SORT IN THE LEAF", None, rows), parent, 0)?);
            rows = count("numDocsScanned");
        }
        let place = self.listing.add(operator(kind, stage["table"].as_str(), rows), parent, 0)?;
        self.listing.entries[place].whole_ms = stage["executionTimeMs"].as_f64().map(|ms| ms / workers);
        list(stage, "children").iter().try_for_each(|child| self.add(child, Some(place), workers))
    }
}
