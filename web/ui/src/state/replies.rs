//! The replies of Pinot's controller that the user has pasted on the Statistics page.
//!
//! A reply may hold passwords. Its text stays in memory, and only what Cutoff reads from it is ever saved.

use std::collections::BTreeMap;
use std::rc::Rc;

use cutoff_core::decisions::statistics::{Configs, Entry, Lineage, RawSegments, Schema, Side, Sides, is_time_format};
use cutoff_core::scenario::VERSION;
use cutoff_core::{Error, Scenario, json};

use super::Lab;

/// Which of the controller's replies a box is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ReplyBox {
    Config,
    Schema,
    Metadata(Side),
    Lineage(Side),
}

impl ReplyBox {
    pub const ALL: [Self; 6] = [
        Self::Config,
        Self::Schema,
        Self::Metadata(Side::Offline),
        Self::Metadata(Side::Realtime),
        Self::Lineage(Side::Offline),
        Self::Lineage(Side::Realtime),
    ];

    /// Saved work has the box's text under this name, so it must not change.
    pub fn label(self) -> &'static str {
        match self {
            Self::Config => "table config",
            Self::Schema => "schema or time format",
            Self::Metadata(side) => ["OFFLINE metadata", "REALTIME metadata"][side as usize],
            Self::Lineage(side) => ["OFFLINE lineage", "REALTIME lineage"][side as usize],
        }
    }

    /// Reads the box's text into its part of a catalog entry.
    fn read_into(self, entry: &mut Entry, text: &str) -> Result<(), Error> {
        fn on<T>(sides: &mut Sides<T>, side: Side) -> &mut Option<T> {
            if side == Side::Offline { &mut sides.offline } else { &mut sides.realtime }
        }
        let what = self.label();
        match self {
            Self::Config => entry.config = json::parse::<Configs>(text, what)?,
            Self::Schema if text.trim_start().starts_with('{') => {
                entry.schema = Some(json::parse::<Schema>(text, "schema")?);
            }
            Self::Schema => entry.time_format = Some(text.to_owned()),
            Self::Metadata(side) => *on(&mut entry.segments, side) = Some(RawSegments::read_side(text, what, side)?),
            Self::Lineage(side) => *on(&mut entry.lineage, side) = Some(Lineage::read_side(text, what, side)?),
        }
        Ok(())
    }

    /// What is read from the box's text, as text that reads the same. There is none if it cannot be read.
    fn essentials(self, text: &str) -> Option<String> {
        let mut entry = Entry::default();
        self.read_into(&mut entry, text).ok()?;
        match self {
            Self::Config => Some(json::print(&entry.config)),
            Self::Schema => {
                let format = entry.time_format.filter(|format| is_time_format(format));
                entry.schema.as_ref().map(json::print).or(format)
            }
            Self::Metadata(side) => entry.segments.get(side).map(json::print),
            Self::Lineage(side) => entry.lineage.get(side).map(json::print),
        }
    }
}

impl Lab {
    /// What is in a box, unless it is blank.
    fn pasted(&self, reply: ReplyBox) -> Option<&str> {
        Some(self.kept(reply.label())?.trim_start_matches('\u{feff}')).filter(|text| !text.trim().is_empty())
    }

    /// A scenario of the table that the boxes describe.
    pub fn pasted_table(&self) -> Result<Scenario, Error> {
        let mut entry = Entry::default();
        for reply in ReplyBox::ALL {
            self.pasted(reply).map_or(Ok(()), |text| reply.read_into(&mut entry, text))?;
        }
        let mut scenario = Scenario::default();
        scenario.version = VERSION;
        scenario.catalog.insert(entry.table_name().unwrap_or("table").to_owned(), entry);
        Ok(scenario)
    }

    /// [`Lab::kept`] as it may be written to the browser's storage.
    pub(super) fn kept_without_secrets(&self) -> BTreeMap<String, Rc<str>> {
        let mut kept = self.kept.clone();
        for reply in ReplyBox::ALL {
            kept.remove(reply.label());
            let essentials = self.pasted(reply).and_then(|text| reply.essentials(text));
            kept.extend(essentials.map(|text| (reply.label().into(), text.into())));
        }
        kept
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::opened;

    const CONFIG: &str = r#"{"REALTIME": {"tableName": "t_REALTIME", "streamConfigs": {"password": "hunter2"}}}"#;
    const REALTIME: &str = r#"{"a": {"segment.total.docs": "5", "segment.realtime.status": "DONE", "url": "hunter2"}}"#;

    #[test]
    fn no_box_saves_a_password_whatever_was_pasted_in_it() {
        for reply in ReplyBox::ALL {
            for text in [CONFIG, &CONFIG[..CONFIG.len() - 1], REALTIME, "curl -u admin:hunter2"] {
                let mut state = opened("Statistics", "Offline");
                state.lab_mut().keep(reply.label(), text);
                assert!(!state.work().contains("hunter2"), "{text} as {}", reply.label());
            }
        }
    }

    #[test]
    fn what_is_saved_gives_the_same_table() {
        for metadata in [REALTIME, r#"{"a": {"totalDocs": 5}}"#] {
            let mut state = opened("Statistics", "Offline");
            state.lab_mut().keep(ReplyBox::Config.label(), CONFIG);
            state.lab_mut().keep(ReplyBox::Schema.label(), "1:DAYS:EPOCH");
            state.lab_mut().keep(ReplyBox::Metadata(Side::Realtime).label(), metadata);
            state.lab_mut().keep(ReplyBox::Lineage(Side::Realtime).label(), "{}");
            let table = state.lab().pasted_table().unwrap();
            state.resume(&state.work()).unwrap();
            assert_eq!(state.lab().pasted_table().unwrap(), table);
        }
    }

    #[test]
    fn an_offline_reply_in_a_realtime_box_is_refused() {
        for (reply, text) in [
            (ReplyBox::Metadata(Side::Realtime), r#"{"a": {"segment.total.docs": "5"}}"#),
            (ReplyBox::Lineage(Side::Realtime), r#"{"tableNameWithType": "t_OFFLINE", "lineageEntries": {}}"#),
        ] {
            let mut state = opened("Statistics", "Offline");
            state.lab_mut().keep(reply.label(), text);
            assert!(state.lab().pasted_table().unwrap_err().message.contains("OFFLINE"), "{reply:?}");
        }
    }
}
