//! A loop that does nothing but update a sketch. The benchmark calls it in Chromium with no bindings.

use datasketches::theta::ThetaSketchBuilder;

/// Feeds `values` values to each of `trials` sketches, and returns something that depends on them all.
#[unsafe(no_mangle)]
pub extern "C" fn feed(trials: u32, values: u32, lg_k: u8) -> f64 {
    let trial = |trial: u32| {
        let mut sketch = ThetaSketchBuilder::default().lg_k(lg_k).build().ok()?;
        (0..values).for_each(|value| sketch.update(u64::from(trial) << 32 | u64::from(value)));
        Some(sketch.estimate())
    };
    (0..trials).filter_map(trial).sum()
}
