//! What a user brings from a real system, and the page that it opens.

use cutoff_core::decisions::statistics::{Entry, RawSegments, Side, Sides};
use cutoff_core::query::Statements;
use cutoff_core::scenario::settings::{DESCRIBED_PER_SEGMENT, DESCRIBED_ROWS, DESCRIBED_SEGMENTS};
use cutoff_core::scenario::{Label, Marked, ProfileSource, TableSource, VERSION};
use cutoff_core::sort::inserted;
use cutoff_core::{Error, Scenario, json};
use cutoff_lab::PageName;
use serde::Deserialize;
use tsify::Tsify;

use super::workload::fill_in;
use super::{Action, CALIBRATE, DESCRIBE_STREAM, Lab, Landing, ReplyBox, State, TOOL, topics};

/// A profile or a query has been read by the importer, and is its JSON.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Brought {
    Profile(String),
    Workload(Vec<BroughtQuery>),
    Sql(String),
    /// A reply of Pinot's controller about a table's segments.
    Metadata(String),
    /// The name of one of the user's tables, which holds a sketch of each segment. With none, the sample opens.
    Sketches(Option<String>),
    TableCounts,
    StreamCounts,
}

#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct BroughtQuery {
    name: String,
    is_named_after_file: bool,
    is_profile: bool,
    json: String,
}

impl BroughtQuery {
    fn marked(self) -> Result<Marked, Error> {
        let label = if self.name.to_lowercase().contains("runaway") { Label::Runaway } else { Label::Sane };
        let marked =
            Marked { name: self.name, is_named_after_file: self.is_named_after_file, label, ..Marked::default() };
        if self.is_profile {
            return Ok(Marked { profile: Some(json::parse(&self.json, "profile")?), ..marked });
        }
        let statements: Statements = json::parse(&self.json, "sql")?;
        Ok(Marked { options: inserted(statements.options()), query: Some(statements.query), ..marked })
    }
}

/// The name under which a lab keeps the counts of a described table.
const COUNTS: &str = "described table";

impl Lab {
    /// Keeps the counts of the described table that is being left.
    pub(super) fn keep_counts(&mut self) {
        if let Some(counts) = self.scenario.tables.values().find_map(|table| table.described) {
            self.keep(COUNTS, &json::print(&counts));
        }
    }

    /// Gives the counts that were kept to a sample's described table.
    pub(super) fn give_counts(&self, next: &mut Scenario) {
        let kept = self.kept(COUNTS).and_then(|counts| json::parse(counts, COUNTS).ok());
        for counts in next.tables.values_mut().filter_map(|table| table.described.as_mut()) {
            *counts = kept.unwrap_or(*counts);
        }
    }
}

impl State {
    fn turn_to(&mut self, page: PageName) {
        self.notice = None;
        self.apply(Action::Open(topics::index(page)));
    }

    fn show_tool(&mut self, id: &str) {
        self.lab_mut().keep(TOOL, id);
        self.tool_brought_at = Some(self.visits);
    }

    pub fn bring(&mut self, brought: Brought) -> Result<(), Error> {
        match brought {
            Brought::Profile(profile) => self.bring_profile(json::parse(&profile, "profile")?),
            Brought::Workload(queries) => {
                let queries: Vec<Marked> = queries.into_iter().map(BroughtQuery::marked).collect::<Result<_, _>>()?;
                if self.topic().name != PageName::Profile {
                    self.turn_to(PageName::Join);
                }
                // People open the query that ran away, and then bring the others to set beside it.
                let is_brought = |opened: &Marked| queries.iter().any(|own| own.profile == opened.profile);
                let opened = self.unlisted_profile();
                if let Some(opened) = &opened
                    && !is_brought(opened)
                {
                    self.notice = Some(format!("{} is in the list too, marked as a runaway.", opened.name));
                }
                let opened = opened.filter(|opened| !is_brought(opened));
                self.mark(opened.into_iter().chain(queries).collect());
                self.show_tool(CALIBRATE);
            }
            Brought::Sql(text) => {
                self.turn_to(PageName::Query);
                self.lab_mut().type_sql(text.into());
            }
            Brought::Metadata(text) => self.bring_metadata(&text)?,
            Brought::Sketches(name) => self.bring_sketches(name),
            Brought::TableCounts => self.open_described(|table| table.described.is_some()),
            Brought::StreamCounts => {
                self.turn_to(PageName::Windows);
                self.show_tool(DESCRIBE_STREAM);
            }
        }
        Ok(())
    }

    /// Opens the sample whose table is described in some way, unless the page has such a table already.
    fn open_described(&mut self, is_so: fn(&TableSource) -> bool) {
        self.turn_to(PageName::Distinct);
        self.end_lesson();
        let has_one = |scenario: &Scenario| scenario.tables.values().any(is_so);
        if !has_one(&self.lab().scenario)
            && let Some(sample) = self.topic().samples.iter().position(|sample| has_one(&sample.scenario()))
        {
            self.apply(Action::Sample(sample));
        }
    }

    fn bring_sketches(&mut self, name: Option<String>) {
        self.open_described(|table| table.sketches.is_some());
        let Some(own) = self.own.iter().find(|table| Some(&table.name) == name.as_ref()) else { return };
        let mut scenario = (*self.lab().scenario).clone();
        for source in scenario.tables.values_mut() {
            if let Some(like) = &source.sketches {
                *source = own.source.as_sketches(like);
            }
        }
        self.edit(scenario, Landing::Verdict);
    }

    fn bring_profile(&mut self, profile: ProfileSource) {
        // A workload that is being calibrated, or a link that waits for this profile, keeps it on its own page.
        let own = &self.lab().scenario;
        let is_wanted_here = !own.workload.is_empty() || own.profile.as_ref().is_some_and(ProfileSource::is_withheld);
        self.turn_to(if is_wanted_here { self.topic().name } else { PageName::Profile });
        self.lab_mut().node = None;
        let brought = Marked { profile: Some(profile), ..Marked::default() };
        // For someone who is calibrating, the runaway is what the next profiles are compared with, so it stays in the list.
        let has_multiplied = |opened: &Marked| {
            let profile = opened.profile.as_ref().and_then(|profile| profile.read().ok());
            opened.profile != brought.profile && profile.is_some_and(|profile| profile.multiplied().is_some())
        };
        let is_calibrating = is_wanted_here || self.lab().kept(TOOL) == Some(CALIBRATE);
        if let Some(opened) = self.unlisted_profile().filter(|opened| is_calibrating && has_multiplied(opened)) {
            self.notice =
                Some("The profile that you opened before is now in Calibrate's list, marked as a runaway.".into());
            self.mark(vec![opened]);
        }
        let mut scenario = self.lab().staging(&brought);
        fill_in(&mut scenario, &brought);
        self.drop_unnamed_tables(&mut scenario);
        self.load(scenario, Landing::Verdict);
    }

    /// It gives a described table that is on the page its size, and otherwise goes to the Statistics page.
    fn bring_metadata(&mut self, text: &str) -> Result<(), Error> {
        let segments = RawSegments::read(text, "segment metadata")?;
        if DESCRIBED_ROWS.get(&self.lab().scenario).is_some() {
            let (count, rows) = segments.totals()?;
            let mut scenario = (*self.lab().scenario).clone();
            let per_segment = DESCRIBED_PER_SEGMENT.value(&scenario).min((rows / count.max(1)) as i64);
            DESCRIBED_SEGMENTS.set(&mut scenario, Some(count as i64));
            DESCRIBED_ROWS.set(&mut scenario, Some(rows as i64));
            DESCRIBED_PER_SEGMENT.set(&mut scenario, Some(per_segment));
            self.load(scenario, Landing::Verdict);
            return Ok(());
        }
        let reply = ReplyBox::Metadata(segments.likely_side()?);
        let (side, segments) = match segments.likely_side()? {
            Side::Realtime => ("REALTIME", Sides { offline: None, realtime: Some(segments) }),
            Side::Offline => ("OFFLINE", Sides { offline: Some(segments), realtime: None }),
        };
        let config = json::parse(&format!(r#"{{"{side}": {{}}}}"#), "config")?;
        let mut scenario = Scenario::default();
        scenario.version = VERSION;
        scenario.catalog.insert("table".into(), Entry { config, segments, ..Entry::default() });
        self.turn_to(PageName::Statistics);
        self.lab_mut().keep(reply.label(), text);
        self.stage_data(scenario, Landing::Verdict);
        self.notice = Some(format!(
            "Without its config, the table is taken to be {side} only, with no upserts. Add the config under \"Paste your own table\"."
        ));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{opened, settle};

    #[test]
    fn the_counts_of_a_described_table_outlive_a_look_at_other_data() {
        let mut state = opened("Distinct", "A table described");
        let described = state.lab().sample.unwrap();
        settle(&mut state, Action::Set(&DESCRIBED_SEGMENTS, Some(77)));
        state.apply(Action::Sample(0));
        state.apply(Action::Sample(described));
        assert_eq!(DESCRIBED_SEGMENTS.get(&state.lab().scenario), Some(77));
    }
}
