//! Hashing and seeded randomness that give the same bits on every platform and in every release.
//!
//! Stored scenarios name a seed instead of their rows, so these functions must never change.

const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// SplitMix64's output function: a bijection whose every output bit depends on every input bit.
#[inline(always)]
pub fn mix(value: u64) -> u64 {
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}

/// The 64-bit hash of a packed row, as the tracker and the exchange see it.
#[inline(always)]
pub fn value_hash(seed: u64, row: &[i64]) -> u64 {
    row.iter().fold(mix(seed.wrapping_add(GOLDEN)), |hash, &word| mix(hash ^ word as u64))
}

/// A SplitMix64 stream.
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(mix(seed))
    }

    /// Uniform in `[0, 1)`.
    pub fn unit(&mut self) -> f64 {
        self.0 = self.0.wrapping_add(GOLDEN);
        (mix(self.0) >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn chance(&mut self, percent: i64) -> bool {
        self.unit() * 100.0 < percent as f64
    }

    /// Uniform from 1 to `most`, or 1 if that is 0.
    pub fn up_to(&mut self, most: u64) -> u64 {
        1 + self.rank(most.max(1), 0.0)
    }

    /// A rank below `count` that follows a power law: exponent 0 is uniform and 1 is Zipf's law.
    pub fn rank(&mut self, count: u64, exponent: f64) -> u64 {
        let (unit, top, power) = (self.unit(), count as f64 + 1.0, 1.0 - exponent);
        let point = match exponent {
            0.0 => 1.0 + unit * count as f64,
            1.0 => libm::pow(top, unit),
            _ => libm::pow(1.0 + unit * (libm::pow(top, power) - 1.0), 1.0 / power),
        };
        (point as u64).clamp(1, count) - 1
    }
}
