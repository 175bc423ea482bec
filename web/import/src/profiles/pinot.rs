//! A Pinot broker's reply to a multi-stage query, or its `stageStats` alone.

use cutoff_core::profile::{Profile, System};
use serde_json::Value;

use super::{Listing, Result, list, operator, refusal};

const NO_STAGES: &str = "This reply of Pinot's has no stageStats. Run the query with SET useMultistageEngine=true, and give the \
    whole reply.";

pub fn read(document: &Value) -> Option<Result<Profile>> {
    let root = document.get("stageStats").unwrap_or(document);
    let is_stage =
        root["type"].is_string() && ["emittedRows", "executionTimeMs"].iter().any(|key| root.get(key).is_some());
    if !is_stage {
        let is_reply = ["resultTable", "numDocsScanned", "stageStats"].iter().any(|key| document.get(key).is_some());
        return is_reply.then(|| Err(refusal(NO_STAGES)));
    }
    let mut listing = Listing::default();
    Some(add(&mut listing, root, None).and_then(|()| listing.into_profile(System::Pinot)))
}

fn add(listing: &mut Listing, stage: &Value, parent: Option<usize>) -> Result<()> {
    // Pinot leaves out a count that is 0.
    let rows = stage["emittedRows"].as_f64().unwrap_or_default();
    let place =
        listing.add(operator(stage["type"].as_str().unwrap_or("?"), stage["table"].as_str(), rows), parent, 0)?;
    list(stage, "children").iter().try_for_each(|child| add(listing, child, Some(place)))
}
