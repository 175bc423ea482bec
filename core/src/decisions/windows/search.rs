//! Streams that are hard on a timer's rule.

use super::{Scripted, Watermarks};
use crate::challenge::{Column, Input, Inputs, Row, Sizes, key_column};
use crate::decisions::DecisionId;
use crate::hash::Random;
use crate::json;
use crate::prelude::*;
use crate::table::{Type, Value};

/// The table of a row that the stream has as a watermark.
const WATERMARKS: usize = 1;
const ROWTIME: Column = ("rowtime", Type::Long, |row| Value::integer(row.time as i64));
const RUNNING_COUNT: &str = r#"{
    "select": [{"column": "k"}, {"column": "rowtime"}, {"function": "COUNT", "column": "*"}],
    "from": {"table": "t"},
    "window": {"partitionBy": ["k"], "orderBy": "rowtime", "frame": "ROWS"}
}"#;

pub(super) const INPUTS: Inputs = Inputs {
    objection: |_| None,
    query: |_| json::parse(RUNNING_COUNT, "query").expect("the query is well formed"),
    sizes: |scenario| Sizes::of_times(Sizes::constants_in(scenario, DecisionId::Windows, &[])),
    make_up: |subject, size, random| subject.dealt(stream(size, &subject.sizes, random), random),
    fill: |input, scenario| {
        scenario.tables.insert("t".into(), input.table(0, &[key_column("k"), ROWTIME]));
        scenario.watermarks = Some(watermarks(input));
    },
    has_limit: false,
};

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
