//! The scale and ticks of a chart's axis.

use crate::format::compact;

#[derive(Clone)]
pub struct Axis {
    pub label: String,
    pub from: f64,
    pub to: f64,
    pub log: bool,
    pub format: fn(f64) -> String,
    /// Whether only whole numbers make sense as ticks.
    pub whole: bool,
}

impl Axis {
    /// From 0 to `to`.
    pub fn linear(label: &str, to: f64) -> Self {
        Self {
            label: label.to_owned(),
            from: 0.0,
            to: if to > 0.0 { to } else { 1.0 },
            log: false,
            format: compact,
            whole: true,
        }
    }

    /// Logarithmic if the ends are positive and far apart.
    pub fn between(label: &str, from: f64, to: f64) -> Self {
        let log = from > 0.0 && to / from >= 50.0;
        Self { from, log, ..Self::linear(&if log { format!("{label} (log scale)") } else { label.to_owned() }, to) }
    }

    /// The share of the axis at which a value lies. Values beyond it are held at its ends.
    pub fn place(&self, value: f64) -> f64 {
        let spread = |value: f64| if self.log { value.max(self.from).ln() } else { value };
        ((spread(value) - spread(self.from)) / (spread(self.to) - spread(self.from))).clamp(0.0, 1.0)
    }

    /// Round values within the axis, at most about `most` of them.
    pub fn ticks(&self, most: f64) -> Vec<f64> {
        let within = |tick: &f64| (self.from..=self.to * (1.0 + 1e-9)).contains(tick);
        if self.log {
            let (low, high) = (self.from.log10().floor() as i32, self.to.log10().ceil() as i32);
            let decades = (self.to / self.from).log10();
            let multiples: &[f64] = if decades * 3.0 <= most { &[1.0, 2.0, 5.0] } else { &[1.0] };
            let powers = (low..=high).step_by((decades / most).ceil().max(1.0) as usize);
            return powers
                .flat_map(|power| multiples.iter().map(move |multiple| multiple * 10f64.powi(power)))
                .filter(within)
                .collect();
        }
        let rough = ((self.to - self.from) / most).max(if self.whole { 1.0 } else { f64::MIN_POSITIVE });
        let unit = 10f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0]
            .into_iter()
            .map(|multiple| multiple * unit)
            .find(|&step| step >= rough)
            .unwrap_or(10.0 * unit);
        let first = (self.from / step).ceil();
        (0..=most as u32 + 1).map(|index| (first + f64::from(index)) * step).filter(within).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round_and_inside_the_axis() {
        assert_eq!(Axis::linear("", 27_004.0).ticks(4.0), [0.0, 10_000.0, 20_000.0]);
        assert_eq!(Axis::linear("", 2.0).ticks(8.0), [0.0, 1.0, 2.0]);
        let log = Axis { from: 30.0, log: true, ..Axis::linear("", 2e5) };
        assert_eq!(log.ticks(5.0), [100.0, 1e3, 1e4, 1e5]);
    }
}
