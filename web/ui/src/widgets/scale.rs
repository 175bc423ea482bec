//! The scale and ticks of a chart's axis.

use cutoff_core::table::time;

use crate::format::compact_to;

#[derive(Clone)]
pub struct Axis {
    pub label: String,
    pub from: f64,
    pub to: f64,
    pub log: bool,
    /// Writes a value to some significant digits.
    pub format: fn(f64, i32) -> String,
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
            format: compact_to,
            whole: true,
        }
    }

    pub fn log(label: &str, from: f64, to: f64) -> Self {
        Self { from, log: true, ..Self::linear(&format!("{label} (log scale)"), to) }
    }

    /// Logarithmic if the ends are positive and far apart.
    pub fn between(label: &str, from: f64, to: f64) -> Self {
        if from > 0.0 && to / from >= 50.0 {
            Self::log(label, from, to)
        } else {
            Self { from, ..Self::linear(label, to) }
        }
    }

    /// The share of the axis at which a value lies. Values beyond it are held at its ends.
    pub fn place(&self, value: f64) -> f64 {
        let spread = |value: f64| if self.log { value.max(self.from).ln() } else { value };
        ((spread(value) - spread(self.from)) / (spread(self.to) - spread(self.from))).clamp(0.0, 1.0)
    }

    /// The ticks, each with as many digits as it takes to tell it from the next.
    pub fn labelled_ticks(&self, most: f64) -> Vec<(f64, String)> {
        let ticks = self.ticks(most);
        let power = |number: f64| (number.abs().log10() + 1e-9).floor() as i32;
        let digits = match ticks.as_slice() {
            [first, second, ..] if !self.log => power(self.to.abs().max(self.from.abs())) - power(second - first) + 1,
            _ => 0,
        };
        ticks.into_iter().map(|tick| (tick, (self.format)(tick, digits.max(3)))).collect()
    }

    /// Round values within the axis, at most about `most` of them.
    pub fn ticks(&self, most: f64) -> Vec<f64> {
        let within = |tick: &f64| (self.from..=self.to * (1.0 + 1e-9)).contains(tick);
        if self.log {
            let (low, high) = (self.from.log10().floor() as i32, self.to.log10().ceil() as i32);
            let decades = (self.to / self.from).log10();
            let multiples: &[f64] = if decades * 3.0 <= most { &[1.0, 2.0, 5.0] } else { &[1.0] };
            let powers = (low..=high).step_by((decades / most).ceil().max(1.0) as usize);
            let round = powers.flat_map(|power| multiples.iter().map(move |multiple| multiple * 10f64.powi(power)));
            let ticks = Vec::from_iter(round.filter(within));
            // A narrow axis may lie between two of those, and is then nearly linear.
            if ticks.len() >= 2 {
                return ticks;
            }
            if decades >= 1.0 {
                return self.ticks(most + 1.0);
            }
        }
        let rough = ((self.to - self.from) / most).max(if self.whole { 1.0 } else { f64::MIN_POSITIVE });
        let unit = 10f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0]
            .into_iter()
            .map(|multiple| multiple * unit)
            .find(|&step| step >= rough)
            .unwrap_or(10.0 * unit);
        let first = (self.from / step).ceil();
        let ticks = Vec::from_iter((0..=most as u32 + 1).map(|index| (first + f64::from(index)) * step).filter(within));
        let has_finer = self.to > self.from && (!self.whole || step > 1.0);
        if self.log && ticks.len() < 2 && has_finer { self.ticks(most + 1.0) } else { ticks }
    }
}

/// Round times in UTC between two epoch milliseconds, at most about `most` of them, each with a short label.
pub fn time_ticks(from: f64, to: f64, most: f64) -> Vec<(f64, String)> {
    const DAY: f64 = 86_400_000.0;
    // Each step with the part of `2013-01-31 23:59:00.250` that tells its ticks apart.
    let units: [(f64, &[f64], _); 4] = [
        (1.0, &[1.0, 10.0, 100.0, 500.0], 14..23),
        (1_000.0, &[1.0, 5.0, 15.0, 30.0], 11..19),
        (60_000.0, &[1.0, 5.0, 15.0, 30.0, 60.0, 180.0, 360.0], 11..16),
        (DAY / 2.0, &[1.0], 5..16),
    ];
    let rough = (to - from) / most;
    let steps =
        units.iter().flat_map(|(unit, counts, part)| counts.iter().map(move |count| (unit * count, part.clone())));
    let (step, part) =
        steps.into_iter().find(|(step, _)| *step >= rough).unwrap_or(((rough / DAY).ceil() * DAY, 0..10));
    let tick = |index: u32| {
        let at = ((from / step).ceil() + f64::from(index)) * step;
        let text = time::format(at as i64);
        // Among times of day, midnight gives the date.
        let part = if part.start > 10 && at.rem_euclid(DAY) == 0.0 { 5..10 } else { part.clone() };
        (at, text.get(part.start..part.end.min(text.len())).unwrap_or(&text).to_owned())
    };
    (0..=most as u32).map(tick).filter(|(at, _)| *at <= to).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round_and_inside_the_axis() {
        assert_eq!(Axis::linear("", 27_004.0).ticks(4.0), [0.0, 10_000.0, 20_000.0]);
        assert_eq!(Axis::linear("", 2.0).ticks(8.0), [0.0, 1.0, 2.0]);
        let log = Axis::log("", 30.0, 2e5);
        assert_eq!(log.ticks(5.0), [100.0, 1e3, 1e4, 1e5]);
    }

    #[test]
    fn a_log_axis_has_two_numbers_wherever_it_lies() {
        for (from, times) in
            (3..400).flat_map(|from| [1.44, 2.0, 4.0, 9.0, 30.0, 1e3].map(|times| (f64::from(from), times)))
        {
            for most in [2.0, 4.0, 12.0] {
                let axis = Axis { whole: false, ..Axis::log("", from, from * times) };
                assert!(axis.ticks(most).len() >= 2, "{from} {times} {most}");
            }
        }
    }

    #[test]
    fn the_ticks_of_a_narrow_range_all_read_differently() {
        let labels =
            |from, to| Vec::from_iter(Axis::between("", from, to).labelled_ticks(4.0).into_iter().map(|it| it.1));
        assert_eq!(labels(32_000.0, 32_040.0), ["32,000", "32,010", "32,020", "32,030", "32,040"]);
        assert_eq!(labels(1.0e6, 1.02e6), ["1,000,000", "1,005,000", "1,010,000", "1,015,000", "1,020,000"]);
        assert_eq!(labels(10_000.0, 40_000.0), ["10k", "20k", "30k", "40k"]);
    }

    #[test]
    fn time_ticks_show_the_part_of_the_time_that_differs() {
        let start = time::parse("2013-01-31 22:10:00").unwrap() as f64;
        let labels =
            |span: f64| Vec::from_iter(time_ticks(start, start + span, 3.0).into_iter().map(|(_, label)| label));
        assert_eq!(labels(1_200.0), ["10:00", "10:00.500", "10:01"]);
        assert_eq!(labels(9e6), ["23:00", "02-01"]);
        assert_eq!(labels(2e8), ["2013-02-01", "2013-02-02", "2013-02-03"]);
    }
}
