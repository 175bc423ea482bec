//! The aggregates that estimate, in a fixed amount of memory. The sketches are Apache DataSketches'.

use datasketches::common::NumStdDev;
use datasketches::hll::{HllSketch, HllType};
use datasketches::tdigest::TDigestMut;
use datasketches::theta::{ThetaSketch, ThetaSketchBuilder};

use super::{Aggregate, Function, Row, Signature, Slide};
use crate::expr::Expr;
use crate::prelude::*;
use crate::table::{Field, Type, float_cell, word_float};
use crate::text::{counted, grouped};

/// DuckDB's own sketch is coarser. This one's standard error is 1.6%.
const HLL_BITS: u8 = 12;
/// Pinot's defaults.
const PINOT_HLL_BITS: u8 = 8;
const THETA_ENTRIES: u64 = 4_096;
const COMPRESSION: u16 = 100;

/// A group's sketch is made when its first row comes.
type Lazy<Sketch> = Option<Box<Sketch>>;

/// A word may be a code, which depends on the order in which texts came, so a text is hashed by its spelling.
fn feed(field: &Field, word: i64, mut update: impl FnMut(&dyn AsRef<[u8]>)) {
    if field.is_coded() { update(&field.dictionary().get(word)) } else { update(&word.to_le_bytes()) }
}

fn rounded(estimate: Option<f64>) -> Result<Option<i64>> {
    Ok(Some(libm::round(estimate.unwrap_or_default()) as i64))
}

struct Hll {
    field: Field,
    bits: u8,
}

impl Function for Hll {
    type State = Lazy<HllSketch>;
    const SLIDE: Slide<Self> = Slide::Never;

    fn add(&self, sketch: &mut Self::State, word: i64, _: Row) {
        let new = || {
            Box::new(HllSketch::new(self.bits, HllType::Hll8).expect("its size was checked when the call was bound"))
        };
        let sketch = sketch.get_or_insert_with(new);
        feed(&self.field, word, |bytes| sketch.update(bytes.as_ref()));
    }

    fn value(&self, sketch: &mut Self::State) -> Result<Option<i64>> {
        rounded(sketch.as_ref().map(|sketch| sketch.estimate()))
    }

    fn growth(&self) -> (u64, u64) {
        (160, 160 + (1 << self.bits))
    }

    fn text(&self, sketch: &Self::State) -> Option<String> {
        let bytes = sketch.as_ref().map_or(0, |sketch| sketch.serialize().len());
        Some(format!("HLL of {}", counted(bytes as u64, "byte")))
    }

    fn bounds(&self, sketch: &Self::State) -> Option<[f64; 2]> {
        sketch.as_ref().map(|sketch| [sketch.lower_bound(NumStdDev::Two), sketch.upper_bound(NumStdDev::Two)])
    }

    fn notes(&self) -> Vec<String> {
        vec![format!("is an estimate, from an HLL sketch of {} buckets.", crate::text::grouped(1 << self.bits))]
    }
}

struct Theta {
    field: Field,
    bits: u8,
}

impl Function for Theta {
    type State = Option<Rc<core::cell::RefCell<ThetaSketch>>>;
    const SLIDE: Slide<Self> = Slide::Never;

    fn add(&self, sketch: &mut Self::State, word: i64, _: Row) {
        let new = || {
            ThetaSketchBuilder::default().lg_k(self.bits).build().expect("its size was checked when the call was bound")
        };
        let mut sketch = sketch.get_or_insert_with(|| Rc::new(new().into())).borrow_mut();
        feed(&self.field, word, |bytes| sketch.update(bytes.as_ref()));
    }

    fn value(&self, sketch: &mut Self::State) -> Result<Option<i64>> {
        rounded(sketch.as_ref().map(|sketch| sketch.borrow().estimate()))
    }

    fn growth(&self) -> (u64, u64) {
        (400, 400 + (16 << self.bits))
    }

    fn text(&self, sketch: &Self::State) -> Option<String> {
        let retained = sketch.as_ref().map_or(0, |sketch| sketch.borrow().num_retained());
        Some(format!("{} of the hashes", grouped(retained as u64)))
    }

    fn bounds(&self, sketch: &Self::State) -> Option<[f64; 2]> {
        let sketch = sketch.as_ref()?.borrow();
        Some([sketch.lower_bound(NumStdDev::Two), sketch.upper_bound(NumStdDev::Two)])
    }

    fn notes(&self) -> Vec<String> {
        vec![format!("is an estimate, from a theta sketch of {} entries.", crate::text::grouped(1 << self.bits))]
    }
}

struct Digest {
    compression: u16,
    share: f64,
    /// Whether the result is rounded to the integer that its argument was.
    is_whole: bool,
}

impl Function for Digest {
    type State = Lazy<TDigestMut>;
    const SLIDE: Slide<Self> = Slide::Never;

    fn add(&self, digest: &mut Self::State, word: i64, _: Row) {
        let new = || Box::new(TDigestMut::new(self.compression).expect("its size was checked when the call was bound"));
        digest.get_or_insert_with(new).update(word_float(word));
    }

    fn value(&self, digest: &mut Self::State) -> Result<Option<i64>> {
        let estimate = digest.as_mut().and_then(|digest| digest.quantile(self.share).ok()?);
        Ok(estimate.and_then(|number| if self.is_whole { Some(libm::rint(number) as i64) } else { float_cell(number) }))
    }

    fn growth(&self) -> (u64, u64) {
        (200, 100 * u64::from(self.compression))
    }

    fn text(&self, digest: &Self::State) -> Option<String> {
        Some(counted(digest.as_ref().map_or(0, |digest| digest.num_retained() as u64), "centroid"))
    }

    fn notes(&self) -> Vec<String> {
        vec![format!("is an estimate, from a t-digest of compression {}.", self.compression)]
    }
}

fn counting(call: &Signature, sketch: impl Function) -> Result<Aggregate> {
    let own = Signature { arguments: call.arguments[..1].to_vec(), ..call.clone() };
    let exact = super::count::distinct_count(&own)?;
    Ok(Aggregate::new(call, sketch, own.arguments, Field::new("", Type::Long, false)).estimating(exact))
}

fn digesting(call: &Signature, digest: Digest) -> Result<Aggregate> {
    let input = call.double(0)?;
    let share = Expr::constant(float_cell(digest.share), Field::computed(Type::Double));
    let own = Signature { arguments: vec![input.clone(), share], ..call.clone() };
    let result = Field::computed(if digest.is_whole { Type::Long } else { Type::Double });
    Ok(Aggregate::new(call, digest, vec![input], result).estimating(super::quantile::continuous(&own)?))
}

pub fn approx_count_distinct(call: &Signature) -> Result<Aggregate> {
    counting(call, Hll { field: call.field().clone(), bits: HLL_BITS })
}

pub fn distinct_count_hll(call: &Signature) -> Result<Aggregate> {
    let bits = if call.arguments.len() > 1 { call.constant(1, 4.0, 21.0)? as u8 } else { PINOT_HLL_BITS };
    counting(call, Hll { field: call.field().clone(), bits })
}

pub fn distinct_count_theta(call: &Signature) -> Result<Aggregate> {
    let entries = call.arguments.get(1).map_or(Some(THETA_ENTRIES), |options| {
        let options = options.field.text(options.as_constant()?).to_lowercase().replace(' ', "");
        options.strip_prefix("nominalentries=")?.parse().ok().filter(|entries| (32..=1 << 20).contains(entries))
    });
    let entries =
        entries.ok_or_else(|| call.refusal("takes 'nominalEntries=N' as its options, with N from 32 to 1,048,576"))?;
    counting(call, Theta { field: call.field().clone(), bits: entries.next_power_of_two().ilog2() as u8 })
}

pub fn approx_quantile(call: &Signature) -> Result<Aggregate> {
    let is_whole = matches!(call.field().ty, Type::Int | Type::Long);
    let digest = Digest { compression: COMPRESSION, share: call.constant(1, 0.0, 1.0)?, is_whole };
    digesting(call, digest)
}

pub fn percentile_t_digest(call: &Signature) -> Result<Aggregate> {
    let compression = if call.arguments.len() > 2 { call.constant(2, 10.0, 10_000.0)? as u16 } else { COMPRESSION };
    let digest = Digest { compression, share: call.constant(1, 0.0, 100.0)? / 100.0, is_whole: false };
    digesting(call, digest)
}
