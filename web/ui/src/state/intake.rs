//! What a user brings from a real system, and the page that it opens.

use std::rc::Rc;

use cutoff_core::query::tokens;
use cutoff_core::scenario::settings::{DESCRIBED_PER_SEGMENT, DESCRIBED_ROWS, DESCRIBED_SEGMENTS};
use cutoff_core::scenario::{Label, Marked, PageName, ProfileSource, Statements, VERSION};
use cutoff_core::stats::{Entry, RawSegments, Sides};
use cutoff_core::{Error, Scenario, json};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::workload::fill_in;
use super::{Action, CALIBRATE, DESCRIBE_STREAM, Lab, Landing, State, TOOL, topics};

/// A profile or a query has been read by the importer, and is its JSON.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Brought {
    Profile(String),
    Workload(Vec<BroughtQuery>),
    Sql(String),
    /// A reply of Pinot's controller about a table's segments.
    Metadata(String),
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

/// One query of a script, with the `SET`s before it.
#[derive(Debug, PartialEq, Serialize, Tsify)]
pub struct Statement {
    /// The first line of the comment above it, if it has one.
    pub name: Option<String>,
    pub sql: String,
}

pub fn statements_of(script: &str) -> Vec<Statement> {
    let mut statements = Vec::new();
    let mut start = 0;
    for words in tokens(script).split_inclusive(|token| token.text == ";") {
        let [first, .., last] = words else {
            start = words[0].end();
            continue;
        };
        if first.is("SET") {
            continue;
        }
        // A comment on the line of the last semicolon is about the statement before.
        let above = script[start..first.start].lines().skip(usize::from(start > 0));
        // What is neither blank nor a `SET` can only be a comment, of either kind.
        let is_comment = |line: &&str| !tokens(line).first().is_some_and(|word| word.is("SET"));
        let mut comments = above.filter(is_comment).map(|line| line.trim_matches(['-', '/', '*', ' ', '\t', ';']));
        let name = comments.find(|text| !text.is_empty()).map(str::to_owned);
        statements.push(Statement { name, sql: script[start..last.end()].trim().to_owned() });
        start = last.end();
    }
    statements
}

impl BroughtQuery {
    fn marked(self) -> Result<Marked, Error> {
        let label = if self.name.to_lowercase().contains("runaway") { Label::Runaway } else { Label::Sane };
        let marked =
            Marked { name: self.name, is_named_after_file: self.is_named_after_file, label, ..Marked::default() };
        if self.is_profile {
            return Ok(Marked { profile: Some(json::parse(&self.json, "profile")?), ..marked });
        }
        let Statements { options, query } = json::parse(&self.json, "sql")?;
        Ok(Marked { query: Some(query), options: options.into_iter().collect(), ..marked })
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

    fn show_tool(&mut self, title: &str) {
        self.lab_mut().keep(TOOL, title);
        self.tool_brought_at = Some(self.visits);
    }

    pub fn bring(&mut self, brought: Brought) -> Result<(), Error> {
        match brought {
            Brought::Profile(profile) => self.bring_profile(json::parse(&profile, "profile")?),
            Brought::Workload(queries) => {
                let queries: Vec<Marked> = queries.into_iter().map(BroughtQuery::marked).collect::<Result<_, _>>()?;
                self.turn_to(PageName::Join);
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
            Brought::TableCounts => {
                self.turn_to(PageName::Distinct);
                let is_described = |scenario: &Scenario| scenario.described_table().is_some();
                let sample = self.topic().samples.iter().position(|sample| is_described(&sample.scenario()));
                sample
                    .filter(|_| !is_described(&self.lab().scenario))
                    .into_iter()
                    .for_each(|it| self.apply(Action::Sample(it)));
            }
            Brought::StreamCounts => {
                self.turn_to(PageName::Windows);
                self.show_tool(DESCRIBE_STREAM);
            }
        }
        Ok(())
    }

    fn bring_profile(&mut self, profile: ProfileSource) {
        self.turn_to(PageName::Join);
        self.lab_mut().node = None;
        let brought = Marked { profile: Some(profile), ..Marked::default() };
        // A runaway that is being replaced is what the next profiles are to be compared with, so it stays in the list.
        let has_multiplied = |opened: &Marked| {
            let profile = opened.profile.as_ref().and_then(|profile| profile.read().ok());
            opened.profile != brought.profile && profile.is_some_and(|profile| profile.multiplied().is_some())
        };
        if let Some(opened) = self.unlisted_profile().filter(has_multiplied) {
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
        if self.lab().scenario.described_table().is_some() {
            let (count, rows) = segments.totals()?;
            let mut scenario = (*self.lab().scenario).clone();
            let per_segment = DESCRIBED_PER_SEGMENT.value(&scenario).min((rows / count.max(1)) as i64);
            DESCRIBED_SEGMENTS.set(&mut scenario, Some(count as i64));
            DESCRIBED_ROWS.set(&mut scenario, Some(rows as i64));
            DESCRIBED_PER_SEGMENT.set(&mut scenario, Some(per_segment));
            self.load(scenario, Landing::Verdict);
            return Ok(());
        }
        let is_realtime = text.contains("segment.realtime.status");
        let (side, segments) = match is_realtime {
            true => ("REALTIME", Sides { offline: None, realtime: Some(segments) }),
            false => ("OFFLINE", Sides { offline: Some(segments), realtime: None }),
        };
        let config = json::parse(&format!(r#"{{"{side}": {{}}}}"#), "config")?;
        let mut scenario = Scenario::default();
        scenario.version = VERSION;
        scenario.catalog.insert("table".into(), Entry { config, segments, ..Entry::default() });
        self.turn_to(PageName::Statistics);
        self.lab_mut().kept.insert(format!("{side} metadata"), Rc::from(text));
        self.stage_data(scenario, Landing::Verdict);
        self.notice = Some(
            "Without its config, the table is taken to have no upserts. Add that under \"Paste your own table\"."
                .into(),
        );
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

    #[test]
    fn a_script_is_cut_into_queries_that_keep_their_sets_and_are_named_by_their_comments() {
        let script = "-- First\nSET a = 1;\nSELECT ';' FROM t; -- about the first\n\n;\n--- Second ---\n-- more\nSELECT 2;SELECT 3;\n/*\n * Fourth\n */ SELECT 4";
        let statements = statements_of(script);
        assert_eq!(
            Vec::from_iter(statements.iter().map(|it| it.name.as_deref())),
            [Some("First"), Some("Second"), None, Some("Fourth")]
        );
        assert_eq!(statements[0].sql, "-- First\nSET a = 1;\nSELECT ';' FROM t;");
        assert_eq!(statements[2].sql, "SELECT 3;");
    }
}
