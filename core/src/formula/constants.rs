//! The numbers at which a rule may change its mind, however they are written.
//!
//! `joined > 10*10` has its constant once the planner has folded it. `joined / 1000 > 1000` and `LOG10(joined) > 6`
//! have theirs nowhere in the text, so each comparison is also asked along growing values until its answer turns.

use super::{Formula, Number, Unit};
use crate::expr::Op;
use crate::prelude::*;
use crate::scenario::Domain;

/// Values grow up to two to this power.
const DOUBLINGS: u32 = 62;

impl Formula {
    /// `settings` are the names whose values are the same at every step of a run.
    pub fn constants(&self, settings: &[(&str, Number)]) -> Vec<f64> {
        let mut constants = Vec::new();
        self.expr.each(&mut |part| {
            if let Some(Some(word)) = part.as_constant().filter(|_| part.field.is_numeric()) {
                constants.extend(part.field.magnitude(word).map(libm::fabs));
            }
            if matches!(part.op, Op::Compare(_)) {
                // Each name grows alone, and then all grow together.
                let slots = part.slots();
                for growing in slots.chunks(1).chain([&slots[..]]) {
                    let answer = |size| self.evaluate(part, &self.values_at(size, growing, settings)).ok().flatten();
                    constants.extend(turning_points(&answer).map(|size| size as f64));
                }
            }
        });
        constants
    }

    /// The growing names are `size`, and the other counts are 1.
    fn values_at(&self, size: u64, growing: &[usize], settings: &[(&str, Number)]) -> Vec<Number> {
        let value = |(slot, name): (usize, &super::Name)| {
            let size = if growing.contains(&slot) { size } else { 1 };
            match (settings.iter().find(|(setting, _)| *setting == name.name), name.unit) {
                (Some(&(_, value)), _) => value,
                (None, Unit::Whole) => Number::count(size),
                (None, Unit::Millionths) => Number::Millionths((size as i64).saturating_mul(Domain::ONE)),
                (None, Unit::Real) => Number::Real(size as f64),
            }
        };
        self.question.names.iter().enumerate().map(value).collect()
    }
}

/// In each doubling across which the answer changes, the last size before it does.
fn turning_points(answer: &dyn Fn(u64) -> Option<i64>) -> impl Iterator<Item = u64> {
    (0..DOUBLINGS).filter_map(move |power| {
        let (mut low, mut high) = (1u64 << power, 2u64 << power);
        let before = answer(low)?;
        if answer(high)? == before {
            return None;
        }
        while high - low > 1 {
            let middle = low.midpoint(high);
            *(if answer(middle) == Some(before) { &mut low } else { &mut high }) = middle;
        }
        Some(low)
    })
}
