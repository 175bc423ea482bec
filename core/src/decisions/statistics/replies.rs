//! The replies of Pinot's controller, as people paste them. Any of them may be an error in place of what was asked for.

use alloc::collections::{BTreeMap, BTreeSet};

use serde::de::IgnoredAny;

use super::{Side, Sides, TableConfig};
use crate::json;
use crate::prelude::*;
use crate::table::Value;
use crate::text::{excerpt, joined};

/// The two keys of an error reply. Some releases put an underscore before them.
#[derive(Default, Deserialize)]
pub(super) struct Failure {
    #[serde(alias = "_code")]
    code: Option<Value>,
    #[serde(alias = "_error")]
    error: Option<String>,
}

impl Failure {
    pub fn check(&self) -> Result<(), String> {
        match (&self.code, &self.error) {
            (Some(code), Some(error)) => Err(format!("Pinot's controller answered with the error {code}, \"{error}\"")),
            _ => Ok(()),
        }
    }
}

/// The reply to `GET /tables/NAME`, or the config of one side by itself.
#[derive(Deserialize)]
#[serde(expecting = "a table config, as an object")]
struct ConfigReply {
    #[serde(rename = "OFFLINE")]
    offline: Option<TableConfig>,
    #[serde(rename = "REALTIME")]
    realtime: Option<TableConfig>,
    #[serde(rename = "tableType")]
    table_type: Option<String>,
    #[serde(flatten)]
    failure: Failure,
    #[serde(flatten)]
    bare: TableConfig,
    #[serde(flatten)]
    others: BTreeMap<String, IgnoredAny>,
}

/// A table's config for each side that it has.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "ConfigReply")]
pub struct Configs(pub Sides<TableConfig>);

impl TryFrom<ConfigReply> for Configs {
    type Error = String;

    fn try_from(reply: ConfigReply) -> Result<Self, String> {
        reply.failure.check()?;
        let Some(table_type) = reply.table_type else {
            return match reply.others.keys().next() {
                Some(key) => Err(format!("expected OFFLINE, REALTIME or a tableType, and found {}", excerpt(key))),
                None => Ok(Self(Sides { offline: reply.offline, realtime: reply.realtime })),
            };
        };
        match Side::BOTH.into_iter().find(|side| side.name().eq_ignore_ascii_case(&table_type)) {
            Some(Side::Offline) => Ok(Self(Sides { offline: Some(reply.bare), realtime: None })),
            Some(Side::Realtime) => Ok(Self(Sides { offline: None, realtime: Some(reply.bare) })),
            None => Err(format!("the tableType {} is neither OFFLINE nor REALTIME", excerpt(&table_type))),
        }
    }
}

impl core::ops::Deref for Configs {
    type Target = Sides<TableConfig>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

/// The reply to `GET /schemas/NAME`. Only the time columns' names and formats are kept.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "SchemaReply", rename_all = "camelCase")]
pub struct Schema {
    date_time_field_specs: Vec<TimeColumn>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a schema, as an object")]
struct SchemaReply {
    date_time_field_specs: Option<Vec<TimeColumn>>,
    schema_name: Option<IgnoredAny>,
    #[serde(flatten)]
    failure: Failure,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct TimeColumn {
    name: String,
    format: String,
}

impl TryFrom<SchemaReply> for Schema {
    type Error = String;

    fn try_from(reply: SchemaReply) -> Result<Self, String> {
        reply.failure.check()?;
        if reply.schema_name.is_none() && reply.date_time_field_specs.is_none() {
            return Err("it has no schemaName and no dateTimeFieldSpecs".into());
        }
        Ok(Self { date_time_field_specs: reply.date_time_field_specs.unwrap_or_default() })
    }
}

impl Schema {
    /// The format of the table's time column. A table that names none has the schema's first, if any.
    pub(super) fn format_of(&self, time_column: Option<&String>) -> Result<Option<&str>> {
        let columns = &self.date_time_field_specs;
        let Some(name) = time_column else { return Ok(columns.first().map(|column| column.format.as_str())) };
        let found = columns.iter().find(|column| column.name == *name).ok_or_else(|| {
            let known = joined(columns.iter().map(|column| &column.name), ", ");
            let message = format!("The time column {name} is not in the schema's dateTimeFieldSpecs: [{known}].");
            Error::new(ErrorKind::Data, "schema", message)
        })?;
        Ok(Some(&found.format))
    }
}

/// The reply to `GET /segments/NAME/lineage`: which segments have been, or are being, replaced by which.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "LineageReply", rename_all = "camelCase")]
pub struct Lineage {
    lineage_entries: BTreeMap<String, Replacement>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a lineage reply, as an object")]
struct LineageReply {
    lineage_entries: Option<BTreeMap<String, Replacement>>,
    #[serde(flatten)]
    failure: Failure,
    #[serde(flatten)]
    others: BTreeMap<String, IgnoredAny>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Replacement {
    segments_from: Vec<String>,
    segments_to: Vec<String>,
    state: String,
}

impl TryFrom<LineageReply> for Lineage {
    type Error = String;

    fn try_from(reply: LineageReply) -> Result<Self, String> {
        reply.failure.check()?;
        if reply.lineage_entries.is_none() && reply.others.keys().any(|key| key != "tableNameWithType") {
            return Err("it has no lineageEntries".into());
        }
        Ok(Self { lineage_entries: reply.lineage_entries.unwrap_or_default() })
    }
}

impl Lineage {
    /// Reads the reply that was asked for one side, and refuses one that names the other.
    #[inline]
    pub fn read_side(text: &str, what: &str, side: Side) -> Result<Self> {
        #[derive(Deserialize)]
        struct Named {
            #[serde(rename = "tableNameWithType")]
            table: Option<String>,
        }
        let lineage = json::parse(text, what)?;
        let table = json::parse::<Named>(text, what)?.table.unwrap_or_default();
        if Side::BOTH.into_iter().any(|other| other != side && table.ends_with(&format!("_{}", other.name()))) {
            let message = format!("The {what} is that of {}. Give it as the other side's.", excerpt(&table));
            return Err(Error::new(ErrorKind::Data, what, message));
        }
        Ok(lineage)
    }

    /// The segments that queries skip: the old ones once a replacement is complete, and until then the new ones.
    pub(super) fn skipped(&self) -> BTreeSet<&str> {
        let lists = self.lineage_entries.values().map(|replacement| {
            let is_complete = replacement.state.eq_ignore_ascii_case("COMPLETED");
            if is_complete { &replacement.segments_from } else { &replacement.segments_to }
        });
        inserted(lists.flatten().map(String::as_str))
    }
}
