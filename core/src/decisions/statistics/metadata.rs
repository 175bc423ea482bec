//! Segment metadata as Pinot's controller returns it, read into the store's rows.

use alloc::collections::BTreeMap;

use serde_json::value::RawValue;

use super::replies::Failure;
use super::time_format::unit_nanoseconds;
use super::{SegmentRow, Side};
use crate::json::{self, optional_number};
use crate::limits;
use crate::prelude::*;
use crate::table::{Value, parse_integer};
use crate::text::excerpt;

/// A `zkmetadata` or `metadata` reply, kept as text: 10,000 segments then cost a page little to copy and send at each drag.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct RawSegments(#[cfg_attr(feature = "schema", schemars(with = "serde_json::Value"))] Rc<RawValue>);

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

/// A reply that has been read.
pub(super) struct Segments {
    /// From the oldest to the newest.
    pub rows: Vec<(Rc<str>, SegmentRow)>,
    /// How many have a `segment.realtime.status`. Only the `zkmetadata` of a REALTIME table gives one.
    with_status: usize,
}

impl Segments {
    /// Whether a segment has the name that a stream gives: `table__partition__sequence__time`.
    fn has_stream_name(&self) -> bool {
        let is_number = |part: &str| part.parse::<u32>().is_ok();
        self.rows.iter().any(|(name, _)| {
            let parts: Vec<&str> = name.split("__").collect();
            matches!(parts[..], [_, .., partition, sequence, _] if is_number(partition) && is_number(sequence))
        })
    }

    /// Whether some of these, given as `side`, could be consuming without the reply showing it.
    pub fn hides_consuming(&self, side: Side) -> bool {
        self.with_status < self.rows.len() && (side == Side::Realtime || self.has_stream_name())
    }

    /// Refuses OFFLINE segments that are plainly the REALTIME ones. Names alone settle that only beside the other
    /// side's, since a stream's segments may be uploaded to an offline table.
    pub fn check_sides(offline: &Self, realtime: Option<&Self>) -> Result<()> {
        let seems_offline = |other: &Self| !other.rows.is_empty() && other.with_status == 0 && !other.has_stream_name();
        let sign = if offline.with_status > 0 {
            "have a segment.realtime.status"
        } else if offline.has_stream_name() && realtime.is_some_and(seems_offline) {
            "are named after a stream's partitions and the REALTIME ones are not"
        } else {
            return Ok(());
        };
        let message = format!("The OFFLINE segments {sign}, so they are the REALTIME side's. Give them as that side.");
        Err(Error::new(ErrorKind::Data, "segments.OFFLINE", message))
    }
}

impl RawSegments {
    /// Reads a pasted reply, and keeps only the keys that are used.
    pub fn read(text: &str, what: &str) -> Result<Self> {
        json::parse(&json::print(&segments_in(text, what)?), what)
    }

    /// The same for the reply that was asked for one side. Only its own text shows that it is a `zkmetadata` reply,
    /// which has a status for every realtime segment.
    pub fn read_side(text: &str, what: &str, side: Side) -> Result<Self> {
        let segments = Self::read(text, what)?;
        if side == Side::Realtime && text.contains("segment.total.docs") && !text.contains("segment.realtime.status") {
            let message = format!(
                "The {what} has no segment.realtime.status, so it is the OFFLINE side's. Give it as that side."
            );
            return Err(Error::new(ErrorKind::Data, what, message));
        }
        Ok(segments)
    }

    /// The side that these segments seem to be from, by their statuses and names.
    pub fn likely_side(&self) -> Result<Side> {
        let segments = self.parse()?;
        Ok(if segments.with_status > 0 || segments.has_stream_name() { Side::Realtime } else { Side::Offline })
    }

    /// How many segments have a count of their docs, and the sum of those counts.
    pub fn totals(&self) -> Result<(u64, u64)> {
        let segments = self.parse()?;
        let counts = || segments.rows.iter().filter_map(|(_, row)| row.docs);
        Ok((counts().count() as u64, counts().fold(0, u64::saturating_add)))
    }

    fn parse(&self) -> Result<Segments> {
        let segments = segments_in(self.0.get(), "segment metadata")?;
        let with_status = segments.values().filter(|segment| segment.status.is_some()).count();
        let row = |(name, metadata): (String, Metadata)| Ok((name.as_str().into(), metadata.row(&name)?));
        let mut rows: Vec<(Rc<str>, SegmentRow)> = segments.into_iter().map(row).collect::<Result<_>>()?;
        rows.order_by_key(|(_, row)| (row.consuming, row.end));
        Ok(Segments { rows, with_status })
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
    if committed.peek().is_some() && committed.all(|segment| segment.count().is_none()) {
        return Err(refuse("no segment has a count of its docs, under segment.total.docs or totalDocs".into()));
    }
    Ok(segments)
}

impl Metadata {
    /// A segment that is being committed has stopped consuming, but has no count yet either.
    fn is_consuming(&self) -> bool {
        let is = |name: &str| self.status.as_deref().is_some_and(|status| status.eq_ignore_ascii_case(name));
        is("IN_PROGRESS") || is("COMMITTING")
    }

    /// Pinot writes -1 where it has no count.
    fn count(&self) -> Option<u64> {
        self.docs.and_then(|docs| u64::try_from(docs).ok())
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
            docs: self.count(),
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
pub(crate) struct ParsedSegments(Vec<(RawSegments, Rc<Segments>)>);

impl ParsedSegments {
    const KEPT: usize = 4;

    pub(super) fn of(&mut self, raw: &RawSegments) -> Result<Rc<Segments>> {
        if let Some((_, named)) = self.0.iter().find(|(known, _)| known == raw) {
            return Ok(named.clone());
        }
        let named = Rc::new(raw.parse()?);
        self.0.truncate(Self::KEPT - 1);
        self.0.insert(0, (raw.clone(), named.clone()));
        Ok(named)
    }
}
