//! Streams that are hard on a timer's rule.

use super::{Scripted, Watermarks};
use crate::challenge::{Column, Input, Inputs, Row, Sizes, key_column};
use crate::decisions::DecisionId;
use crate::hash::Random;
use crate::prelude::*;
use crate::query::{Call, ColumnRef, Frame, Item, Name, Over, Query, Running, TableRef};
use crate::table::{Type, Value};

/// The table of a row that the stream has as a watermark.
const WATERMARKS: usize = 1;
const ROWTIME: Column = ("rowtime", Type::Long, |row| Value::integer(row.time as i64));

pub(super) const INPUTS: Inputs = Inputs {
    objection: |_| None,
    query: |_| running_count(),
    sizes: |scenario| Sizes::of_times(Sizes::constants_in(scenario, DecisionId::Windows, &[])),
    make_up: |subject, size, random| subject.dealt(stream(size, &subject.sizes, random), random),
    fill: |input, scenario| {
        scenario.tables.insert("t".into(), input.table(0, &[key_column("k"), ROWTIME]));
        scenario.watermarks = Some(watermarks(input));
    },
    has_limit: false,
};

/// `SELECT k, rowtime, COUNT(*) OVER (PARTITION BY k ORDER BY rowtime ROWS UNBOUNDED PRECEDING) FROM t`
fn running_count() -> Query {
    let (key, rowtime) = (ColumnRef::of("k"), ColumnRef::of("rowtime"));
    let window = Running { partition_by: vec![key.clone()], order_by: rowtime.clone(), frame: Frame::Rows };
    let count = Call { over: Some(Over::from(&window)), ..Call::new("COUNT", vec![ColumnRef::STAR.into()]) };
    Query {
        select: vec![key.into(), rowtime.into(), Item::new(count.into(), None)],
        from: Some(TableRef::of(Name::of("t"))),
        ..Query::default()
    }
}

fn watermarks(input: &Input) -> Watermarks {
    let mut script = Vec::new();
    for (place, row) in input.rows.iter().enumerate().filter(|(_, row)| row.table == WATERMARKS) {
        script.push(Scripted { after_rows: (place - script.len()) as u64, watermark: row.time as i64 });
    }
    Watermarks::Scripted(script)
}

/// Rows out of order, and watermarks that often fall on a rowtime or beside it.
fn stream(size: u64, sizes: &Sizes, random: &mut Random) -> Vec<Row> {
    let keys = random.up_to(3);
    let span = sizes.span(size, random);
    let mut rows: Vec<Row> = Vec::new();
    for place in 0..size {
        let is_watermark = place > 0 && random.chance(40);
        let time = match is_watermark && random.chance(70) {
            true => (rows[random.rank(place, 0.0) as usize].time + random.up_to(3)).saturating_sub(2),
            false => sizes.time(span, random),
        };
        rows.push(match is_watermark {
            true => Row { table: WATERMARKS, time, ..Row::default() },
            false => Row { key: random.up_to(keys), time, ..Row::default() },
        });
    }
    rows
}
