//! Feeds sketches. A sketch's `update` is generic, so its hashing is compiled wherever it is called.

use datasketches::hll::HllSketch;
use datasketches::theta::ThetaSketch;

#[inline(never)]
pub fn feed_theta(sketch: &mut ThetaSketch, hashes: &[u64]) {
    hashes.iter().for_each(|&hash| sketch.update(hash));
}

#[inline(never)]
pub fn feed_hll(sketch: &mut HllSketch, hashes: &[u64]) {
    hashes.iter().for_each(|&hash| sketch.update(hash));
}
