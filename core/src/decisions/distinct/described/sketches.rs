//! A table that came as one theta sketch for each segment. The union of any of them says how many values those hold.

use core::cell::RefCell;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use datasketches::common::NumStdDev;
use datasketches::theta::{CompactThetaSketch, ThetaUnion, ThetaUnionBuilder};
use hashbrown::HashMap;

use crate::limits;
use crate::prelude::*;
use crate::table::{Column, Described, Measured, Overlap, Strided, Table, Unions, parse_integer};
use crate::text::{counted, excerpt};

/// How closely a union follows its segments.
#[derive(Clone, Copy, Debug)]
struct Precision {
    lg_entries: u8,
    /// It is read after every segment up to this many, and then after each further such part of those so far. Counts
    /// between two readings are interpolated.
    readings: usize,
}

/// A union from a server's first segment decides when the scan stops. Interpolation may move that by 0.2%.
const FROM_THE_START: Precision = Precision { lg_entries: 12, readings: 512 };
/// One from a later segment decides only when a table is flushed, and there are many of those.
const BETWEEN_FLUSHES: Precision = Precision { lg_entries: 9, readings: 8 };
const MOST_GROWTHS_KEPT: usize = 512;

#[derive(Debug)]
struct Sketches {
    docs: Vec<u64>,
    sketches: Vec<CompactThetaSketch>,
    /// What each of them says alone.
    alone: Vec<Measured>,
    /// By first segment and stride. Every run asks for the same few, so moving LIMIT costs no union.
    growths: RefCell<HashMap<(usize, usize), Growth>>,
}

/// How the values grow over one sequence of segments, as far as that has been asked.
#[derive(Debug)]
struct Growth {
    union: ThetaUnion,
    precision: Precision,
    /// Each with the number of segments that it is of.
    readings: Vec<(usize, Measured)>,
}

fn measure(sketch: &CompactThetaSketch) -> Measured {
    let (lower, upper) = (sketch.lower_bound(NumStdDev::Two), sketch.upper_bound(NumStdDev::Two));
    Measured { lower, estimate: sketch.estimate(), upper }
}

fn combined(one: Measured, other: Measured, how: impl Fn(f64, f64) -> f64) -> Measured {
    Measured {
        lower: how(one.lower, other.lower),
        estimate: how(one.estimate, other.estimate),
        upper: how(one.upper, other.upper),
    }
}

impl Sketches {
    /// Takes segments into a growth until it has a reading of at least `wanted.count`, or of all that there are.
    fn grow(&self, growth: &mut Growth, wanted: Strided) {
        let all = (self.sketches.len() - wanted.first).div_ceil(wanted.stride);
        while let Some(&(done, before)) = growth.readings.last().filter(|(done, _)| *done < wanted.count.min(all)) {
            let next = (done + 1 + done / growth.precision.readings).min(all);
            for place in done..next {
                // It refuses only a sketch with another seed, and reading them has refused that already.
                growth.union.update(&self.sketches[wanted.first + place * wanted.stride]).ok();
            }
            // An estimate may fall when the union drops entries, but more segments never hold fewer values.
            growth.readings.push((next, combined(before, measure(&growth.union.to_sketch(false)), f64::max)));
        }
    }
}

impl Unions for Sketches {
    fn segments(&self) -> usize {
        self.sketches.len()
    }

    fn docs_of(&self, segment: usize) -> u64 {
        self.docs[segment]
    }

    fn values_in(&self, segments: Strided) -> Measured {
        if segments.count == 1 {
            return self.alone[segments.first];
        }
        let mut growths = self.growths.borrow_mut();
        if growths.len() > MOST_GROWTHS_KEPT {
            // Those from a server's first segment are the long ones, and the ones that are asked for again.
            growths.retain(|(first, stride), _| {
                first < stride && *stride == segments.stride || (*first, *stride) == (0, 1)
            });
        }
        let precision = if segments.first < segments.stride { FROM_THE_START } else { BETWEEN_FLUSHES };
        let growth = growths.entry((segments.first, segments.stride)).or_insert_with(|| Growth {
            union: ThetaUnionBuilder::default()
                .lg_k(precision.lg_entries)
                .build()
                .expect("the library takes both sizes"),
            precision,
            readings: vec![(0, Measured::default())],
        });
        self.grow(growth, segments);
        let after = growth.readings.partition_point(|(count, _)| *count < segments.count);
        let [(from, low), (to, high)] =
            [after.saturating_sub(1), after.min(growth.readings.len() - 1)].map(|place| growth.readings[place]);
        let part = (segments.count - from) as f64 / (to - from).max(1) as f64;
        combined(low, high, |low, high| low + part * (high - low))
    }

    fn bytes(&self) -> u64 {
        self.sketches.iter().map(|sketch| sketch.estimated_size() as u64).sum()
    }
}

/// Pinot writes a sketch in base64, and its older releases in hex. A sketch's first byte is below 16.
fn sketch_of(text: &str) -> Option<CompactThetaSketch> {
    let bytes = if text.starts_with('0') { hex::decode(text).ok()? } else { STANDARD.decode(text).ok()? };
    CompactThetaSketch::deserialize(&bytes).ok()
}

/// `reply` has a row for each segment: its name, its docs and its sketch.
pub(crate) fn table_of(reply: &Table, value_bytes: Option<i64>, from_dictionary: bool) -> Result<Table> {
    let refuse = |message: String| Error::new(ErrorKind::Data, "tables.sketches", message);
    let [names, counts, texts] = reply.columns() else {
        let columns = counted(reply.columns().len() as u64, "column");
        return Err(refuse(format!("It has {columns}, and needs three: a segment's name, its docs and its sketch.")));
    };
    limits::SEGMENTS.check(reply.rows() as u64, "tables.sketches")?;
    let (mut docs, mut sketches) = (Vec::new(), Vec::new());
    for row in 0..reply.rows() {
        let text = |column: &Column| column.field.text(column.cell(row));
        let fault = |fault: &str| refuse(format!("The segment {} {fault}", excerpt(&text(names))));
        let count = parse_integer(&text(counts)).and_then(|count| u64::try_from(count).ok());
        docs.push(count.ok_or_else(|| fault("has no whole number of docs in the second column."))?);
        sketches.push(sketch_of(text(texts).trim()).ok_or_else(|| {
            fault("has a sketch that is cut off or damaged, or that is not a theta sketch with the default seed.")
        })?);
    }
    let rows = docs.iter().fold(0, |sum: u64, &docs| sum.saturating_add(docs));
    limits::DESCRIBED_ROWS.check(rows, "tables.sketches")?;
    if sketches.is_empty() {
        return Err(refuse("It has no segment.".into()));
    }
    let (segments, alone) = (sketches.len(), Vec::from_iter(sketches.iter().map(measure)));
    let per_segment = alone.iter().map(|own| own.estimate).sum::<f64>() / segments as f64;
    let unions = Sketches { docs, sketches, alone, growths: RefCell::default() };
    let cardinality = unions.values_in(Strided { first: 0, stride: 1, count: segments }).estimate;
    let [cardinality, per_segment] = [cardinality, per_segment.min(cardinality)].map(|count| libm::round(count) as i64);
    let (rows, segments, overlap) = (rows as i64, segments as i64, Overlap::Even);
    Described { rows, segments, cardinality, per_segment, value_bytes, from_dictionary, overlap }
        .table_with(Some(Rc::new(unions)))
}
