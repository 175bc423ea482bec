//! Segment metadata as Pinot's controller returns it, read into the store's rows.

use alloc::collections::BTreeMap;

use serde_json::value::RawValue;

use super::Row;
use super::time_format::unit_nanoseconds;
use crate::limits;
use crate::prelude::*;
use crate::scenario::json::{self, optional_number};
use crate::table::{Value, parse_integer};
use crate::text::excerpt;

/// A `zkmetadata` reply, kept as text: 10,000 segments then cost a page little to copy and send at each drag.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct RawSegments(#[cfg_attr(test, schemars(with = "serde_json::Value"))] Rc<RawValue>);

impl PartialEq for RawSegments {
    fn eq(&self, other: &Self) -> bool {
        self.0.get() == other.0.get()
    }
}

/// Pinot writes every value as a string. Other keys are ignored.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, expecting = "a segment's metadata, as an object")]
struct Metadata {
    #[serde(rename = "segment.total.docs", deserialize_with = "optional_number")]
    docs: Option<i64>,
    #[serde(rename = "segment.crc")]
    crc: Option<Value>,
    #[serde(rename = "segment.size.in.bytes", deserialize_with = "optional_number")]
    bytes: Option<i64>,
    #[serde(rename = "segment.start.time", deserialize_with = "optional_number")]
    start: Option<i64>,
    #[serde(rename = "segment.end.time", deserialize_with = "optional_number")]
    end: Option<i64>,
    #[serde(rename = "segment.time.unit")]
    unit: Option<String>,
    #[serde(rename = "segment.realtime.status")]
    status: Option<String>,
}

pub(crate) type Named = Rc<[(Rc<str>, Row)]>;

impl RawSegments {
    /// Reads a pasted reply, and keeps only the keys that are used.
    pub fn read(text: &str, what: &str) -> Result<Self> {
        let segments: BTreeMap<String, Metadata> = json::parse(text, what)?;
        limits::SEGMENTS.check(segments.len() as u64, what)?;
        json::parse(&json::print(&segments), what)
    }

    /// The segments from the oldest to the newest.
    fn parse(&self) -> Result<Named> {
        let segments: BTreeMap<String, Metadata> = json::parse(self.0.get(), "segment metadata")?;
        limits::SEGMENTS.check(segments.len() as u64, "")?;
        let row = |(name, metadata): (String, Metadata)| Ok((name.as_str().into(), metadata.row(&name)?));
        let mut rows: Vec<(Rc<str>, Row)> = segments.into_iter().map(row).collect::<Result<_>>()?;
        rows.sort_by_key(|(_, row)| (row.consuming, row.end));
        Ok(rows.into())
    }
}

impl Metadata {
    fn row(&self, name: &str) -> Result<Row> {
        let refuse = |cause: String| Error::new(ErrorKind::Data, "", format!("Segment {}: {cause}", excerpt(name)));
        let unit = self.unit.as_deref().filter(|unit| *unit != "null").unwrap_or("MILLISECONDS");
        let unit = unit_nanoseconds(unit).map_err(|error| refuse(error.message))?;
        let time = |time: Option<i64>| {
            let instant = |time| {
                let instant =
                    i64::try_from(i128::from(time) * unit / 1_000_000).ok().filter(|&instant| instant < Value::SAFE);
                instant.ok_or_else(|| refuse(format!("the time {time} is too large for its segment.time.unit.")))
            };
            time.filter(|&time| time > 0).map(instant).transpose()
        };
        let crc = |crc: &Value| {
            parse_integer(&crc.to_string())
                .ok_or_else(|| refuse(format!("the crc {} is not a whole number.", excerpt(&crc.to_string()))))
        };
        Ok(Row {
            crc: self.crc.as_ref().map(crc).transpose()?.filter(|&crc| crc != -1),
            docs: self.docs.and_then(|docs| u64::try_from(docs).ok()),
            bytes: self.bytes.unwrap_or_default().max(0) as u64,
            start: time(self.start)?,
            end: time(self.end)?,
            consuming: self.status.as_deref().is_some_and(|status| status.eq_ignore_ascii_case("IN_PROGRESS")),
            live: None,
        })
    }
}

/// The replies that were read last, so that moving a control does not read them again.
#[derive(Default)]
pub(crate) struct ParsedSegments(Vec<(RawSegments, Named)>);

impl ParsedSegments {
    const KEPT: usize = 4;

    pub(super) fn of(&mut self, raw: &RawSegments) -> Result<Named> {
        if let Some((_, named)) = self.0.iter().find(|(known, _)| known == raw) {
            return Ok(named.clone());
        }
        let named = raw.parse()?;
        self.0.truncate(Self::KEPT - 1);
        self.0.insert(0, (raw.clone(), named.clone()));
        Ok(named)
    }
}
