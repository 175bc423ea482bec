//! Plays each table's events through a broker, and keeps what the planner and the report read.

use alloc::collections::BTreeMap;

use super::broker::{Broker, Outcome};
use super::cluster::{Cluster, Segment};
use super::servers::Servers;
use super::*;
use crate::exec::{ROOT, Trace, Weight};
use crate::limits;
use crate::prelude::*;
use crate::table::Table;
use crate::text::{counted, excerpt, joined};

const HOUR: i64 = 3_600_000;
/// The most spans of a side, and the most rows of the store, that a snapshot holds.
const SPANS: usize = 200;
const LISTED: usize = 100;
/// The most segments that a note names.
const NAMED: usize = 10;

/// What the broker knows of one table of the catalog once its events have happened.
pub(crate) struct Known {
    pub name: String,
    pub resolver: Resolver,
    pub time_column: Option<String>,
    pub format: TimeFormat,
    pub summary: Summary,
}

#[derive(Default)]
pub(crate) struct Statistics {
    pub tables: Vec<Known>,
    pub settings: Settings,
    pub notes: Vec<String>,
}

impl Statistics {
    /// A table that has a layout is replaced by the rows that it serves.
    pub fn collect(
        catalog: &BTreeMap<String, Entry>,
        settings: Settings,
        tables: &mut [(String, Rc<Table>)],
        parsed: &mut ParsedSegments,
        trace: &mut Trace,
    ) -> Result<Self> {
        let mut statistics = Self { tables: Vec::new(), settings, notes: Vec::new() };
        for (name, entry) in catalog {
            let table = place(tables.iter().map(|(name, _)| name), name).map(|place| &mut tables[place].1);
            let in_entry = |error: Error| {
                let path = format!("catalog.{name}.{}", error.field);
                Error::new(error.kind, &path, format!("{path}: {error}"))
            };
            let timeline = Timeline::new(name, entry, settings.mistakes, table.as_deref(), parsed).map_err(in_entry)?;
            statistics.notes.extend(timeline.lineage_notes());
            statistics.notes.extend(timeline.metadata_notes());
            statistics.tables.push(timeline.play(table, trace).map_err(in_entry)?);
        }
        Ok(statistics)
    }

    pub fn of(&self, table: &str) -> Option<&Known> {
        place(self.tables.iter().map(|known| &known.name), table).map(|place| &self.tables[place])
    }

    /// The resolver of a table that is not in the catalog. Its segments' times are those of the column `time`.
    pub fn plain(&self, table: &Table, time: Option<usize>) -> Resolver {
        Resolver::of_table(table, time, self.settings.mistakes.unknown_is_zero)
    }
}

/// Where a name is, spelt exactly so or else in another case.
fn place<'a>(mut names: impl Iterator<Item = &'a String> + Clone, name: &str) -> Option<usize> {
    names.clone().position(|other| other == name).or_else(|| names.position(|other| other.eq_ignore_ascii_case(name)))
}

struct Timeline<'a> {
    name: &'a str,
    entry: &'a Entry,
    mistakes: Mistakes,
    format: TimeFormat,
    given_boundary: Option<i64>,
    range: Option<Interval>,
    cluster: Cluster,
    broker: Broker,
}

impl<'a> Timeline<'a> {
    fn new(
        name: &'a str,
        entry: &'a Entry,
        mistakes: Mistakes,
        table: Option<&Rc<Table>>,
        parsed: &mut ParsedSegments,
    ) -> Result<Self> {
        let refuse = |field, message: &str| Error::new(ErrorKind::Data, field, message);
        let faults = [
            (entry.configs().next().is_none(), "config", "The config has no OFFLINE table and no REALTIME table."),
            (
                entry.boundary_ms.is_some() && entry.boundary_value.is_some(),
                "boundaryValue",
                "Give boundaryMs or boundaryValue, not both.",
            ),
            (entry.range.is_some_and(|[from, to]| from > to), "range", "The range ends before it starts."),
            (
                entry.layout.is_some() && entry.segments != Sides::default(),
                "layout",
                "Give segments or a layout, not both.",
            ),
            (entry.layout.is_some() && table.is_none(), "layout", "A layout needs a table of the same name."),
        ];
        faults
            .into_iter()
            .find(|(is_so, ..)| *is_so)
            .map_or(Ok(()), |(_, field, message)| Err(refuse(field, message)))?;
        limits::EVENTS.check(entry.events.len() as u64, "events")?;
        let format = TimeFormat::parse(entry.time_format()?)?;
        let instant = |value: String| {
            format.instant(&value).ok_or_else(|| {
                refuse("boundaryValue", &format!("\"{}\" is not a time in the timeFormat.", excerpt(&value)))
            })
        };
        let given_boundary =
            entry.boundary_value.as_ref().map(|value| instant(value.to_string())).transpose()?.or(entry.boundary_ms);
        let servers =
            entry.layout.as_ref().zip(table).map(|(layout, table)| Servers::new(entry, layout, table.clone()));
        let range = entry.range.map(|[from, to]| from..to);
        let cluster = Cluster::new(entry, servers.transpose()?, parsed)?;
        Ok(Self { name, entry, mistakes, format, given_boundary, range, cluster, broker: Broker::default() })
    }

    /// Metadata lists replaced segments beside those that replaced them, and only lineage tells them apart.
    fn lineage_notes(&self) -> Vec<String> {
        let Self { name, entry, cluster, .. } = self;
        let mut notes = Vec::new();
        let lacks_lineage = |side: &Side| entry.segments.get(*side).is_some() && entry.lineage.get(*side).is_none();
        let sides = joined(Side::BOTH.into_iter().filter(lacks_lineage).map(Side::name), " or ");
        if !sides.is_empty() {
            notes.push(format!("{name} has no {sides} lineage reply, so its count may include replaced segments."));
        }
        if !cluster.skipped.is_empty() {
            let segments = counted(cluster.skipped.len() as u64, "segment");
            notes.push(format!("The count of {name} leaves out {segments} that its lineage hides from queries."));
        }
        notes
    }

    /// What the metadata leaves open.
    fn metadata_notes(&self) -> Vec<String> {
        let Self { name, cluster, .. } = self;
        let mut notes = Vec::from_iter(cluster.lacks_status.map(|side| match side {
            Side::Realtime => format!(
                "The REALTIME metadata of {name} does not say which segments are consuming. The reply to zkmetadata does."
            ),
            Side::Offline => format!(
                "The OFFLINE segments of {name} are named after a stream's partitions, so they may be the REALTIME side's."
            ),
        }));
        let uncounted = cluster.uncounted().count();
        if uncounted > 0 {
            let mut names = joined(cluster.uncounted().take(NAMED), ", ");
            if uncounted > NAMED {
                names += &format!(" and {} more", uncounted - NAMED);
            }
            let segments = counted(uncounted as u64, "finished segment");
            notes.push(format!("The count of {name} misses {segments} with no count of docs: {names}."));
        }
        notes
    }

    fn play(mut self, table: Option<&mut Rc<Table>>, trace: &mut Trace) -> Result<Known> {
        let mut marked = [0; 3];
        let mut scanned = 0;
        for event in [None].into_iter().chain(self.entry.events.iter().copied().map(Some)) {
            let outcome = self.broker.apply(event.unwrap_or(Event::Restart), &mut self.cluster);
            outcome.marks.iter().for_each(|&(.., mark)| marked[mark as usize] += 1);
            scanned += outcome.scanned;
            trace.record(ROOT, Weight::Decision, 0, || Step::Changed(Box::new(self.snapshot(event, &outcome))));
        }
        for question in [Question::Sides, Question::Upserts, Question::Consuming, Question::Verdict] {
            let weight = if question == Question::Verdict { Weight::Verdict } else { Weight::Routine };
            trace.record(ROOT, weight, 0, || Step::Asked(question));
        }
        if let Some((table, servers)) = table.zip(self.cluster.servers.as_ref()) {
            *table = Rc::new(
                servers
                    .table_of(&servers.served(&self.cluster.sides, self.boundary()))
                    .map_err(|error| error.in_field("layout"))?,
            );
        }
        Ok(Known {
            name: self.name.to_owned(),
            resolver: self.resolver(self.mistakes),
            time_column: self.entry.time_column().cloned(),
            summary: Summary { counts: self.counts(), marked, scanned },
            format: self.format,
        })
    }

    /// The newest offline push may be incomplete, so the boundary lies one push before its end.
    fn boundary(&self) -> Option<i64> {
        let offline = self.entry.config.realtime.as_ref().and(self.entry.config.offline.as_ref())?;
        let step = if offline.pushes_hourly() && !self.format.is_in_days() { HOUR } else { 24 * HOUR };
        self.given_boundary.or(self.cluster.offline_end().map(|end| end - step))
    }

    fn resolver(&self, mistakes: Mistakes) -> Resolver {
        let as_number = self.boundary().and_then(|boundary| self.format.number(boundary));
        let misread = as_number.filter(|_| mistakes.boundary_is_number);
        let stored =
            |side| self.broker.statistics(side).map(|rows| rows.values().copied().collect()).unwrap_or_default();
        Resolver {
            sides: Side::BOTH.map(|side| self.entry.config.get(side).map(|_| stored(side))),
            upserts: self.entry.configs().any(|config| config.upserts() || config.dedups()),
            lacks_status: self.cluster.lacks_status.is_some(),
            boundary: misread.or(self.boundary()),
            unknown_is_zero: mistakes.unknown_is_zero,
        }
    }

    fn counts(&self) -> Counts {
        let answer = self.resolver(self.mistakes).answer(self.range.as_ref());
        let right = self.resolver(Mistakes::default()).answer(self.range.as_ref());
        let truth = self.cluster.servers.as_ref().map(|servers| {
            let served = servers.served(&self.cluster.sides, self.boundary());
            (
                served.iter().map(|rows| rows.len() as u64).sum(),
                self.range.as_ref().map(|range| servers.count_within(&served, range)),
            )
        });
        Counts { naive: self.cluster.naive_sum(), answer, right, truth }
    }

    fn snapshot(&self, event: Option<Event>, outcome: &Outcome) -> Snapshot {
        let with = |mark| outcome.marks.iter().rev().filter(move |marked| marked.3 == mark);
        let marks = [Mark::Written, Mark::Dropped, Mark::Skipped];
        let list = |side, name: &str, row, mark| Listed { side, segment: name.to_owned(), row, mark };
        let mut listed: Vec<Listed> = marks
            .into_iter()
            .flat_map(with)
            .take(LISTED)
            .map(|(side, name, row, mark)| list(*side, name, *row, Some(*mark)))
            .collect();
        let changed = listed.len();
        for (side, rows) in Side::BOTH.into_iter().zip(&self.broker.store.sides).rev() {
            let mut newest: Vec<_> = rows.iter().collect();
            newest.order_by_key(|(_, row)| (row.consuming, row.end));
            for (name, row) in newest.into_iter().rev() {
                if listed.len() < LISTED
                    && !listed[..changed].iter().any(|other| other.side == side && *other.segment == **name)
                {
                    listed.push(list(side, name, *row, None));
                }
            }
        }
        Snapshot {
            table: self.name.to_owned(),
            event,
            segment: outcome.segment.as_ref().map(|(_, name)| name.to_string()),
            failed: outcome.failed.iter().map(ToString::to_string).collect(),
            health: self.broker.health(),
            only_dedups: self.entry.configs().any(TableConfig::dedups)
                && !self.entry.configs().any(TableConfig::upserts),
            online: self.cluster.sides.iter().map(|side| side.len() as u64).sum(),
            routed: self.broker.routed() as u64,
            stored: self.broker.store.sides.iter().map(|side| side.len() as u64).sum(),
            marked: marks.map(|mark| with(mark).count() as u64),
            scanned: outcome.scanned,
            spans: Side::BOTH.map(|side| self.spans(side, outcome)),
            listed,
            counts: self.counts(),
        }
    }

    fn spans(&self, side: Side, outcome: &Outcome) -> Vec<Span> {
        let segments = &self.cluster.sides[side as usize];
        // A consuming segment has no times yet. Where its rows are at hand, it is drawn where they are.
        let times = |segment: &Segment| {
            segment.row.span().or_else(|| self.cluster.servers.as_ref()?.describe(side, segment.rows.clone()).span())
        };
        let span = |merged: &[Segment]| Span {
            times: merged
                .iter()
                .filter_map(times)
                .map(|span| (span.start, span.end))
                .reduce(|one, other| (one.0.min(other.0), one.1.max(other.1))),
            segments: merged.len() as u64,
            docs: merged.iter().filter_map(|segment| segment.row.docs).fold(0, u64::saturating_add),
            consuming: merged[0].row.consuming,
            is_subject: merged.iter().any(|segment| outcome.segment == Some((side, segment.name.clone()))),
        };
        let alike = segments.chunk_by(|one, next| {
            (one.row.consuming, one.row.end.is_some()) == (next.row.consuming, next.row.end.is_some())
        });
        alike.flat_map(|alike| alike.chunks(segments.len().div_ceil(SPANS))).map(span).collect()
    }
}
