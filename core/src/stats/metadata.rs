//! Segment metadata as Pinot's controller returns it, read into the store's rows.

use alloc::collections::BTreeMap;

use serde_json::value::RawValue;

use super::SegmentRow;
use super::replies::Failure;
use super::time_format::unit_nanoseconds;
use crate::json::{self, optional_number};
use crate::limits;
use crate::prelude::*;
use crate::table::{Value, parse_integer};
use crate::text::excerpt;

/// A `zkmetadata` or `metadata` reply, kept as text: 10,000 segments then cost a page little to copy and send at each drag.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct RawSegments(#[cfg_attr(test, schemars(with = "serde_json::Value"))] Rc<RawValue>);

impl PartialEq for RawSegments {
    fn eq(&self, other: &Self) -> bool {
        self.0.get() == other.0.get()
    }
}

/// The keys of `zkmetadata`, whose values are all strings. Their aliases are those of `metadata`. Others are ignored.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, expecting = "a segment's metadata, as an object")]
struct Metadata {
    #[serde(rename = "segment.total.docs", alias = "totalDocs", deserialize_with = "optional_number")]
    docs: Option<i64>,
    #[serde(rename = "segment.crc", alias = "crc")]
    crc: Option<Value>,
    #[serde(rename = "segment.size.in.bytes", deserialize_with = "optional_number")]
    bytes: Option<i64>,
    #[serde(rename = "segment.start.time", alias = "startTimeMillis", deserialize_with = "optional_number")]
    start: Option<i64>,
    #[serde(rename = "segment.end.time", alias = "endTimeMillis", deserialize_with = "optional_number")]
    end: Option<i64>,
    #[serde(rename = "segment.time.unit")]
    unit: Option<String>,
    #[serde(rename = "segment.realtime.status")]
    status: Option<String>,
}

pub(crate) type Named = Rc<[(Rc<str>, SegmentRow)]>;

impl RawSegments {
    /// Reads a pasted reply, and keeps only the keys that are used.
    pub fn read(text: &str, what: &str) -> Result<Self> {
        json::parse(&json::print(&segments_in(text, what)?), what)
    }

    /// How many segments have a count of their docs, and the sum of those counts.
    pub fn totals(&self) -> Result<(u64, u64)> {
        let segments = self.parse()?;
        let counts = || segments.iter().filter_map(|(_, row)| row.docs);
        Ok((counts().count() as u64, counts().fold(0, u64::saturating_add)))
    }

    /// The segments from the oldest to the newest.
    fn parse(&self) -> Result<Named> {
        let segments = segments_in(self.0.get(), "segment metadata")?;
        let row = |(name, metadata): (String, Metadata)| Ok((name.as_str().into(), metadata.row(&name)?));
        let mut rows: Vec<(Rc<str>, SegmentRow)> = segments.into_iter().map(row).collect::<Result<_>>()?;
        rows.sort_by_key(|(_, row)| (row.consuming, row.end));
        Ok(rows.into())
    }
}

fn segments_in(text: &str, what: &str) -> Result<BTreeMap<String, Metadata>> {
    let refuse = |cause| Error::new(ErrorKind::Data, what, format!("The {what} cannot be read: {cause}."));
    let segments: BTreeMap<String, Metadata> = json::parse(text, what).map_err(|unreadable| {
        let failure = json::parse::<Failure>(text, what).unwrap_or_default();
        failure.check().err().map_or(unreadable, refuse)
    })?;
    limits::SEGMENTS.check(segments.len() as u64, what)?;
    let mut committed = segments.values().filter(|segment| !segment.is_consuming()).peekable();
    if committed.peek().is_some() && committed.all(|segment| segment.docs.is_none()) {
        return Err(refuse("no segment has a count of its docs, under segment.total.docs or totalDocs".into()));
    }
    Ok(segments)
}

impl Metadata {
    fn is_consuming(&self) -> bool {
        self.status.as_deref().is_some_and(|status| status.eq_ignore_ascii_case("IN_PROGRESS"))
    }
    fn row(&self, name: &str) -> Result<SegmentRow> {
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
        Ok(SegmentRow {
            crc: self.crc.as_ref().map(crc).transpose()?.filter(|&crc| crc != -1),
            docs: self.docs.and_then(|docs| u64::try_from(docs).ok()),
            bytes: self.bytes.unwrap_or_default().max(0) as u64,
            start: time(self.start)?,
            end: time(self.end)?,
            consuming: self.is_consuming(),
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
