//! What a scan tells the page: before the run, at each segment and batch, and at the end.

use super::rule::Zoned;
use super::{SkipRule, Spec};
use crate::expr::{Expr, Op};
use crate::operators::runtime_filter::Counts;
use crate::prelude::*;
use crate::table::{Field, compare_across};
use crate::text::excerpt;

/// Of a table with more segments than this, an even sample is drawn.
const DRAWN: usize = 400;

/// What is known of a scan before it runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    /// The table's.
    pub rows: u64,
    /// The table's.
    pub segments: u32,
    /// Those that the segments are dealt to.
    pub servers: u32,
    /// Whether a condition was pushed into it.
    pub has_filter: bool,
    /// The segments that a page draws.
    pub bars: Vec<Bar>,
    /// Only if the filter can skip segments.
    pub zones: Option<Zones>,
}

/// One segment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bar {
    /// Its number in the table.
    pub segment: u32,
    /// How many it holds.
    pub rows: u64,
    /// Whether its zone map rules it out.
    pub is_skipped: bool,
    /// Where its least and greatest value lie on the axis, from 0 to 1.
    pub span: Option<(f32, f32)>,
}

/// The column that skips most segments, as an axis.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Zones {
    /// Its name.
    pub column: String,
    /// The values at the axis's two ends.
    pub ends: [String; 2],
    /// The comparisons with that column, each with the place of its constant.
    pub bounds: Vec<(String, f32)>,
}

/// One batch of a scan, or one segment that it skipped.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// Its number in the table.
    pub segment: u32,
    /// Whether its zone map ruled it out.
    pub is_skipped: bool,
    /// Whether its server has nothing left to read.
    pub is_last: bool,
    /// The rows of this batch that were read, and those of them that passed.
    pub read: u32,
    /// The rows that passed the filter.
    pub passed: u32,
    /// What the segment's values showed, if the rule has just been asked.
    pub reason: Option<String>,
    /// So far, on all servers.
    pub segments_skipped: u32,
    /// The rows that runtime filters then removed from this batch.
    pub removed: u32,
    /// What each of those has done so far.
    pub filtered: Vec<Counts>,
}

/// What a scan came to, on all servers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    /// Its id in the plan.
    pub node: usize,
    /// The table's name.
    pub table: String,
    /// The table's place among those that the query names.
    pub written: u32,
    /// The table's.
    pub segments: u32,
    /// Those that their zone maps ruled out.
    pub segments_skipped: u32,
    /// The table's.
    pub rows: u64,
    /// Those that it neither read nor skipped, because it was stopped.
    pub rows_unreached: u64,
    /// Whether or not they passed the filter.
    pub rows_read: u64,
    /// Those that passed it.
    pub rows_returned: u64,
    /// What each of its runtime filters did with those.
    pub filtered: Vec<Counts>,
}

/// Places values from 0 to 1: numbers and times by their size, and texts by their rank.
struct Axis<'a> {
    /// In order, each once.
    values: Vec<(&'a Field, i64)>,
}

impl<'a> Axis<'a> {
    fn new(mut values: Vec<(&'a Field, i64)>) -> Option<Self> {
        values.order_by(|left, right| compare_across(left.0, left.1, right.0, right.1));
        values.dedup_by(|left, right| compare_across(left.0, left.1, right.0, right.1).is_eq());
        (!values.is_empty()).then_some(Self { values })
    }

    fn ends(&self) -> [(&'a Field, i64); 2] {
        [self.values[0], self.values[self.values.len() - 1]]
    }

    fn place(&self, field: &Field, word: i64) -> f32 {
        let [least, greatest] = self.ends().map(|(field, word)| field.magnitude(word));
        match (least, greatest, field.magnitude(word)) {
            _ if self.values.len() == 1 => 0.5,
            (Some(least), Some(greatest), Some(own)) if least < greatest => ((own - least) / (greatest - least)) as f32,
            _ => {
                let rank = self.values.partition_point(|other| compare_across(other.0, other.1, field, word).is_lt());
                rank as f32 / (self.values.len() - 1) as f32
            }
        }
    }
}

impl Spec {
    pub fn outline(&self, servers: usize) -> Outline {
        let segments = self.table.segments();
        let drawn = (0..segments).step_by(segments.div_ceil(DRAWN).max(1));
        let bar = |segment: usize| Bar {
            segment: segment as u32,
            rows: self.table.docs_of(segment),
            is_skipped: self.skips(segment),
            span: None,
        };
        let mut bars = Vec::from_iter(drawn.map(bar));
        Outline {
            rows: self.table.docs(),
            segments: segments as u32,
            servers: servers as u32,
            has_filter: self.filter.is_some(),
            zones: self.skip_rule.as_ref().and_then(|rule| place_bars(rule, &mut bars)),
            bars,
        }
    }
}

fn place_bars(rule: &SkipRule, bars: &mut [Bar]) -> Option<Zones> {
    let comparisons = rule.comparisons();
    let skipped_by = |(zoned, condition): &&(&Zoned, &Expr)| {
        bars.iter().filter(|bar| zoned.rules_out(condition, bar.segment as usize)).count()
    };
    let (zoned, _) = comparisons.iter().rev().max_by_key(skipped_by)?;
    let mut constants = Vec::new();
    for (_, condition) in comparisons.iter().filter(|(other, _)| other.column == zoned.column).take(4) {
        if let (Op::Compare(comparison), [_, constant]) = (&condition.op, condition.args.as_slice()) {
            constants.push((*comparison, &constant.field, constant.as_constant()??));
        }
    }
    let extents = bars.iter().filter_map(|bar| zoned.zones[bar.segment as usize]);
    let values = extents.flat_map(|(least, greatest)| [(&zoned.field, least), (&zoned.field, greatest)]);
    let axis = Axis::new(values.chain(constants.iter().map(|&(_, field, word)| (field, word))).collect())?;
    for bar in bars {
        let place = |word| axis.place(&zoned.field, word);
        bar.span = zoned.zones[bar.segment as usize].map(|(least, greatest)| (place(least), place(greatest)));
    }
    let text = |field: &Field, word| excerpt(&field.text(Some(word)));
    let column = zoned.field.name.clone();
    let bound = |&(comparison, field, word): &(_, &Field, i64)| {
        (format!("{column} {comparison} {}", text(field, word)), axis.place(field, word))
    };
    Some(Zones {
        ends: axis.ends().map(|(field, word)| text(field, word)),
        bounds: constants.iter().map(bound).collect(),
        column,
    })
}
