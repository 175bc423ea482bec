//! What only the servers know, since it takes a scan: which rows a table really serves.

use core::ops::Range;

use super::cluster::Segment;
use super::{Entry, Interval, Layout, SegmentRow, Side};
use crate::exec::RowSet;
use crate::hash::mix;
use crate::prelude::*;
use crate::query::Name;
use crate::table::{Class, Table};

/// Which row of a primary key stays.
#[derive(Clone, Copy, PartialEq)]
enum Keeps {
    All,
    Latest,
    First,
}

pub struct Servers {
    table: Rc<Table>,
    time: usize,
    key: Vec<usize>,
    keeps: [Keeps; 2],
    /// For a dedup side, whether each row was stored. A duplicate is dropped as it arrives, so it is never a doc.
    stored: [Option<Vec<bool>>; 2],
}

impl Servers {
    pub fn new(entry: &Entry, layout: &Layout, table: Rc<Table>) -> Result<Self> {
        let key = &layout.primary_key;
        let refuse = |message: String| Error::new(ErrorKind::Name, "layout", message);
        let column = |name: &String| {
            let found =
                Name::from(name.clone()).select(table.columns().iter().enumerate(), |(_, column)| &column.field.name);
            found.first().map(|(index, _)| *index).ok_or_else(|| refuse(format!("The table has no column {name}.")))
        };
        let time = entry
            .time_column()
            .map(column)
            .transpose()?
            .filter(|&time| table.columns()[time].field.class() == Class::Timestamp);
        let time = time.ok_or_else(|| {
            refuse("A layout needs a TIMESTAMP or DATE column as the config's timeColumnName.".into())
        })?;
        let keeps = Side::BOTH.map(|side| match entry.config.get(side) {
            Some(config) if config.upserts() => Keeps::Latest,
            Some(config) if config.dedups() => Keeps::First,
            _ => Keeps::All,
        });
        if key.is_empty() && keeps != [Keeps::All; 2] {
            return Err(refuse("The layout of an upsert or dedup table needs a primaryKey.".into()));
        }
        let key = key.iter().map(column).collect::<Result<_>>()?;
        let mut servers = Self { key, table, time, keeps, stored: [None, None] };
        for (side, first_segment) in [(Side::Offline, 0), (Side::Realtime, layout.realtime_from as usize)] {
            if let Some(first) = servers.segment(first_segment).filter(|_| keeps[side as usize] == Keeps::First) {
                let arriving = first.start as u32..servers.table.rows() as u32;
                servers.stored[side as usize] = Some(servers.one_for_each_key(arriving, Keeps::First));
            }
        }
        Ok(servers)
    }

    pub fn segment(&self, number: usize) -> Option<Range<usize>> {
        (number < self.table.segments()).then(|| self.table.segment(number))
    }

    fn time(&self, row: u32) -> Option<i64> {
        self.table.columns()[self.time].cell(row as usize)
    }

    /// The metadata of a committed segment. Its size is modelled as its values' widths, with four bytes for a code.
    pub fn describe(&self, side: Side, rows: Range<usize>) -> SegmentRow {
        let width: u64 = self.table.columns().iter().map(|column| column.field.ty.width().unwrap_or(4)).sum();
        let docs = self.docs(side, rows.clone()).count() as u64;
        let crc = mix((rows.start as u64) << 32 | rows.end as u64) >> 32;
        let times = self.table.columns()[self.time].extent(rows);
        let (start, end) = times.unzip();
        SegmentRow {
            crc: Some(crc as i64),
            docs: Some(docs),
            bytes: docs * width,
            start,
            end,
            consuming: false,
            live: None,
        }
    }

    /// Those of some rows that a side has stored.
    fn docs(&self, side: Side, rows: Range<usize>) -> impl Iterator<Item = u32> {
        let stored = self.stored[side as usize].as_ref();
        rows.filter(move |&row| stored.is_none_or(|stored| stored[row])).map(|row| row as u32)
    }

    /// For each segment, the docs that no other row of their key has replaced.
    pub fn live(&self, side: Side, segments: &[Segment]) -> Vec<Vec<u32>> {
        let docs = |segment: &Segment| self.docs(side, segment.rows.clone());
        if self.keeps[side as usize] != Keeps::Latest {
            return segments.iter().map(|segment| docs(segment).collect()).collect();
        }
        let is_kept = self.one_for_each_key(segments.iter().flat_map(docs), Keeps::Latest);
        segments.iter().map(|segment| docs(segment).filter(|&row| is_kept[row as usize]).collect()).collect()
    }

    /// For each row of the table, whether it is the one of `rows` that stays for its key.
    fn one_for_each_key(&self, rows: impl Iterator<Item = u32>, keeps: Keeps) -> Vec<bool> {
        let (mut keys, mut key, mut kept) = (RowSet::new(2 * self.key.len()), Vec::new(), Vec::new());
        for row in rows {
            let cells = self.key.iter().map(|&column| self.table.columns()[column].cell(row as usize));
            key.clear();
            key.extend(cells.flat_map(|cell| [cell.unwrap_or(0), cell.is_none().into()]));
            match kept.get_mut(keys.intern(&key) as usize) {
                None => kept.push(row),
                Some(held) if keeps == Keeps::Latest && self.time(row) >= self.time(*held) => *held = row,
                Some(_) => {}
            }
        }
        let mut is_kept = vec![false; self.table.rows()];
        kept.into_iter().for_each(|row| is_kept[row as usize] = true);
        is_kept
    }

    /// For each segment of both sides, the live rows that a query gets from it.
    pub fn served(&self, sides: &[Vec<Segment>; 2], boundary: Option<i64>) -> Vec<Vec<u32>> {
        let mut served = Vec::new();
        for side in Side::BOTH {
            for mut rows in self.live(side, &sides[side as usize]) {
                rows.retain(|&row| {
                    boundary.is_none_or(|boundary| (self.time(row) <= Some(boundary)) == (side == Side::Offline))
                });
                served.push(rows);
            }
        }
        served
    }

    pub fn count_within(&self, served: &[Vec<u32>], range: &Interval) -> u64 {
        served.iter().flatten().filter(|&&row| self.time(row).is_some_and(|time| range.contains(&time))).count() as u64
    }

    pub fn table_of(&self, served: &[Vec<u32>]) -> Result<Table> {
        self.table.gathered(served)
    }
}
