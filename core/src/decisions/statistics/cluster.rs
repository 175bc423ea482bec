//! A table's online segments as ZooKeeper describes them, and the events that change them.

use core::ops::Range;

use super::metadata::Segments;
use super::servers::Servers;
use super::{Entry, Event, Lineage, ParsedSegments, SegmentRow, Side};
use crate::hash::mix;
use crate::prelude::*;

#[derive(Clone)]
pub struct Segment {
    pub name: Rc<str>,
    pub row: SegmentRow,
    /// Its rows in the table, which pasted metadata does not have.
    pub rows: Range<usize>,
}

pub struct Cluster {
    /// From the oldest to the newest.
    pub sides: [Vec<Segment>; 2],
    pub servers: Option<Servers>,
    /// Segments that are online and that queries skip, because of their lineage. They are in neither side.
    pub skipped: Vec<SegmentRow>,
    /// The side, if any, whose segments come from a stream and whose metadata does not say which are consuming.
    pub lacks_status: Option<Side>,
    has: [bool; 2],
    /// The number of the segment that each side gets next.
    next: [usize; 2],
}

impl Cluster {
    pub fn new(entry: &Entry, servers: Option<Servers>, parsed: &mut ParsedSegments) -> Result<Self> {
        let has = Side::BOTH.map(|side| entry.config.get(side).is_some());
        let mut cluster =
            Self { sides: Default::default(), servers, skipped: Vec::new(), lacks_status: None, has, next: [0; 2] };
        if let Some(layout) = &entry.layout {
            cluster.next[1] = layout.realtime_from as usize;
            let counts = [
                (Side::Offline, layout.offline, false),
                (Side::Realtime, layout.realtime, false),
                (Side::Realtime, layout.consuming, true),
            ];
            for (side, count, consuming) in counts {
                (0..count).try_for_each(|_| cluster.add(side, consuming).map(drop));
            }
        }
        let mut replies = [None, None];
        for side in Side::BOTH {
            let (Some(raw), field) = (entry.segments.get(side), format!("segments.{}", side.name())) else { continue };
            let reply = parsed.of(raw).map_err(|error| error.in_field(&field))?;
            if !has[side as usize] && !reply.rows.is_empty() {
                let message = format!("There are {0} segments, and the config has no {0} table.", side.name());
                return Err(Error::new(ErrorKind::Data, &field, message));
            }
            if reply.hides_consuming(side) {
                cluster.lacks_status = Some(side);
            }
            let skipped = entry.lineage.get(side).map(Lineage::skipped).unwrap_or_default();
            for (name, row) in &reply.rows {
                if skipped.contains(&**name) {
                    cluster.skipped.push(*row);
                } else {
                    cluster.sides[side as usize].push(Segment { name: name.clone(), row: *row, rows: 0..0 });
                }
            }
            replies[side as usize] = Some(reply);
        }
        if let [Some(offline), realtime] = &replies {
            Segments::check_sides(offline, realtime.as_deref())?;
        }
        Ok(cluster)
    }

    pub fn find(&self, side: Side, name: &str) -> Option<&Segment> {
        self.sides[side as usize].iter().rfind(|segment| &*segment.name == name)
    }

    /// Applies an event that is about a segment, and returns that segment. `None` if there is none to apply it to.
    pub fn apply(&mut self, event: Event) -> Option<(Side, Rc<str>)> {
        let (side, index) = match event {
            Event::Add(side) => (side, self.add(side, side == Side::Realtime)?),
            Event::Remove(side) => {
                let segments = Some(&mut self.sides[side as usize]).filter(|segments| !segments.is_empty())?;
                return Some((side, segments.remove(0).name));
            }
            Event::Commit => {
                let index = self.sides[1].iter().position(|segment| segment.row.consuming)?;
                self.sides[1][index].row = self.committed(Side::Realtime, self.sides[1][index].rows.clone());
                (Side::Realtime, index)
            }
            Event::Refresh(side) => {
                let index = self.sides[side as usize].iter().rposition(|segment| !segment.row.consuming)?;
                let Segment { row, rows, .. } = &mut self.sides[side as usize][index];
                rows.end -= rows.len() / 10;
                let smaller = SegmentRow {
                    docs: row.docs.map(|docs| docs - docs / 10),
                    bytes: row.bytes - row.bytes / 10,
                    ..*row
                };
                *row = SegmentRow {
                    crc: next_crc(row),
                    ..self.servers.as_ref().map_or(smaller, |servers| servers.describe(side, rows.clone()))
                };
                (side, index)
            }
            _ => return None,
        };
        Some((side, self.sides[side as usize][index].name.clone()))
    }

    fn add(&mut self, side: Side, consuming: bool) -> Option<usize> {
        let number = Some(self.next[side as usize]).filter(|_| self.has[side as usize])?;
        let (rows, kind) = self
            .servers
            .as_ref()
            .map_or(Some((0..0, "added")), |servers| Some((servers.segment(number)?, "segment")))?;
        let row = if consuming { SegmentRow::consuming() } else { self.committed(side, rows.clone()) };
        let mut name = format!("{kind}_{}", number + 1);
        while self.servers.is_none() && self.find(side, &name).is_some() {
            name.push('_');
        }
        self.next[side as usize] += 1;
        self.sides[side as usize].push(Segment { name: name.into(), row, rows });
        Some(self.sides[side as usize].len() - 1)
    }

    /// The metadata of some rows. Where there are no rows, the side's newest committed segment is repeated, later.
    fn committed(&self, side: Side, rows: Range<usize>) -> SegmentRow {
        if let Some(servers) = &self.servers {
            return servers.describe(side, rows);
        }
        let mut committed =
            self.sides[side as usize].iter().rev().map(|segment| segment.row).filter(|row| !row.consuming);
        let newest = committed.next().unwrap_or_default();
        let pace = newest.end.zip(committed.next().and_then(|before| before.end)).map(|(end, before)| end - before);
        let later = |time: Option<i64>| time.map(|time| time + pace.filter(|&pace| pace > 0).unwrap_or(86_400_000));
        SegmentRow { crc: next_crc(&newest), start: later(newest.start), end: later(newest.end), ..newest }
    }

    /// The end of the newest offline segment that is not known to be empty.
    pub fn offline_end(&self) -> Option<i64> {
        self.sides[0].iter().filter(|segment| segment.row.docs != Some(0)).filter_map(|segment| segment.row.end).max()
    }

    /// The names of the finished segments that have no count of their docs.
    pub fn uncounted(&self) -> impl Iterator<Item = &str> {
        self.sides.iter().flatten().filter(|segment| segment.row.lacks_count()).map(|segment| &*segment.name)
    }

    /// Every segment's docs added up, with no regard for what they mean.
    pub fn naive_sum(&self) -> u64 {
        let rows = self.sides.iter().flatten().map(|segment| &segment.row).chain(&self.skipped);
        rows.filter_map(|row| row.docs).fold(0, u64::saturating_add)
    }
}

fn next_crc(row: &SegmentRow) -> Option<i64> {
    Some((mix(row.crc.unwrap_or_default() as u64 ^ 1) >> 32) as i64)
}
