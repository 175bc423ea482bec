//! A scenario's `catalog`: what Pinot's controller says about a table, and what then happens to it.

use super::{Configs, Lineage, RawSegments, Schema};
use crate::json::{self, is_default, number, optional_number};
use crate::prelude::*;
use crate::table::{Value, parse_boolean};

/// What is known of one table, and what happens to it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct Entry {
    /// The reply to `GET /tables/NAME`, or one side's config with its `tableType`.
    #[cfg_attr(feature = "schema", schemars(with = "serde_json::Value"))]
    pub config: Configs,
    /// The reply to `GET /schemas/NAME`, in place of `timeFormat`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<serde_json::Value>"))]
    pub schema: Option<Schema>,
    /// The replies to `GET /segments/NAME/lineage`.
    #[serde(skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "schema", schemars(with = "Sides<serde_json::Value>"))]
    pub lineage: Sides<Lineage>,
    /// The replies with each side's segment metadata.
    #[serde(skip_serializing_if = "is_default")]
    pub segments: Sides<RawSegments>,
    /// In place of `segments`, takes them from the rows of the table of the same name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub layout: Option<Layout>,
    /// The time column's format, such as `1:DAYS:EPOCH`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_format: Option<String>,
    /// The last instant that the offline side serves, in epoch milliseconds.
    #[serde(deserialize_with = "optional_number", skip_serializing_if = "Option::is_none")]
    pub boundary_ms: Option<i64>,
    /// The same in the time column's own format.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub boundary_value: Option<Value>,
    /// The times whose rows are estimated: the first instant, and the one after the last.
    #[serde(deserialize_with = "json::optional_pair", skip_serializing_if = "Option::is_none")]
    pub range: Option<[i64; 2]>,
    /// What happens after the broker's start, in order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub events: Vec<Event>,
}

/// Where a table's segments come from: pushed in batches, or consumed from a stream. A hybrid table has both sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "UPPERCASE")]
pub enum Side {
    /// Segments that were pushed.
    Offline,
    /// Segments that were consumed from a stream.
    Realtime,
}

impl Side {
    /// Offline first.
    pub const BOTH: [Self; 2] = [Self::Offline, Self::Realtime];

    /// As Pinot writes it.
    pub fn name(self) -> &'static str {
        ["OFFLINE", "REALTIME"][self as usize]
    }
}

/// Something for each side that a table has. A hybrid table has both.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "UPPERCASE", deny_unknown_fields)]
pub struct Sides<T> {
    /// The offline side's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub offline: Option<T>,
    /// The realtime side's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub realtime: Option<T>,
}

impl<T> Default for Sides<T> {
    fn default() -> Self {
        Self { offline: None, realtime: None }
    }
}

impl<T> Sides<T> {
    /// That of one side.
    pub fn get(&self, side: Side) -> Option<&T> {
        [&self.offline, &self.realtime][side as usize].as_ref()
    }
}

/// The parts of a table config that bear on its row count. The rest, with any credentials in it, is not kept.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", default)]
pub struct TableConfig {
    #[serde(skip_serializing_if = "Option::is_none")]
    table_name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    segments_config: Option<Section>,
    #[serde(skip_serializing_if = "Option::is_none")]
    upsert_config: Option<Section>,
    #[serde(skip_serializing_if = "Option::is_none")]
    dedup_config: Option<Section>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ingestion_config: Option<Section>,
}

/// Any section of a table config. No two of them share a key that is read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", default)]
struct Section {
    #[serde(skip_serializing_if = "Option::is_none")]
    time_column_name: Option<String>,
    #[serde(alias = "segmentIngestionFrequency", skip_serializing_if = "Option::is_none")]
    segment_push_frequency: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mode: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    dedup_enabled: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    batch_ingestion_config: Option<Box<Section>>,
}

impl TableConfig {
    pub(super) fn upserts(&self) -> bool {
        let is_off = |mode: &String| mode.eq_ignore_ascii_case("NONE");
        self.upsert_config.as_ref().is_some_and(|upsert| !upsert.mode.as_ref().is_some_and(is_off))
    }

    pub(super) fn dedups(&self) -> bool {
        let flag = |dedup: &Section| parse_boolean(&dedup.dedup_enabled.as_ref()?.to_string());
        self.dedup_config.as_ref().is_some_and(|dedup| flag(dedup) != Some(false))
    }

    pub(super) fn pushes_hourly(&self) -> bool {
        let batch = self.ingestion_config.as_ref().and_then(|ingestion| ingestion.batch_ingestion_config.as_deref());
        let mut sections = batch.into_iter().chain(&self.segments_config);
        let frequency = sections.find_map(|section| section.segment_push_frequency.as_ref());
        frequency.is_some_and(|frequency| frequency.eq_ignore_ascii_case("HOURLY"))
    }
}

impl Entry {
    pub(super) fn configs(&self) -> impl Iterator<Item = &TableConfig> {
        self.config.offline.iter().chain(&self.config.realtime)
    }

    /// The name that the config gives, without its side.
    pub fn table_name(&self) -> Option<&str> {
        let name = self.configs().find_map(|config| config.table_name.as_deref())?;
        Some(name.trim_end_matches("_OFFLINE").trim_end_matches("_REALTIME"))
    }

    /// The time column's format: as given, or from the schema, or else epoch milliseconds.
    pub(super) fn time_format(&self) -> Result<&str> {
        let format = match (&self.time_format, &self.schema) {
            (Some(given), _) => Some(given.as_str()),
            (None, Some(schema)) => schema.format_of(self.time_column())?,
            (None, None) => None,
        };
        Ok(format.unwrap_or("EPOCH"))
    }

    pub(super) fn time_column(&self) -> Option<&String> {
        self.configs().find_map(|config| config.segments_config.as_ref()?.time_column_name.as_ref())
    }
}

/// Which of a table's own segments each side holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct Layout {
    /// The first so many are offline.
    #[serde(deserialize_with = "number")]
    pub offline: i64,
    /// The realtime side skips `realtime_from`, and then has `realtime` committed ones and `consuming` more.
    #[serde(deserialize_with = "number")]
    pub realtime_from: i64,
    /// The committed realtime segments.
    #[serde(deserialize_with = "number")]
    pub realtime: i64,
    /// The consuming ones that follow them.
    #[serde(deserialize_with = "number")]
    pub consuming: i64,
    /// The columns by which rows replace each other.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub primary_key: Vec<String>,
}

/// Something that happens after the broker has started.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub enum Event {
    /// The side's next segment arrives. A realtime one starts out consuming.
    Add(Side),
    /// The newest committed segment is replaced by one with a tenth fewer docs.
    Refresh(Side),
    /// The oldest consuming segment is committed.
    Commit,
    /// The oldest segment goes.
    Remove(Side),
    /// The broker stops.
    Stop,
    /// It starts again, and compares its store with the cluster.
    Restart,
    /// It no longer routes the table.
    RemoveRouting,
    /// It routes the table again.
    AddRouting,
    /// The table's rows in the store are removed.
    Purge,
    /// From now on this fails, and nothing else.
    Fault(Fault),
    /// Asks the servers for each segment's live rows.
    Poll,
}

/// What can be made to fail.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub enum Fault {
    /// Nothing.
    #[default]
    None,
    /// Reading the store's rows.
    StoreReads,
    /// Writing them.
    StoreWrites,
    /// Reading their crcs.
    StoreCrcs,
    /// The listener that prunes segments.
    Pruner,
    /// The listener that collects statistics.
    Collector,
}
