//! Which runs a sweep makes.

use std::rc::Rc;

use cutoff_core::scenario::{Setting, settings};
use cutoff_core::text::{csv_file, csv_text};
use cutoff_core::{Scenario, json};
use cutoff_lab::job::Task;

use crate::controls::{read, stops};
use crate::format;
use crate::view::Counter;
use crate::view::batch::{Answers, Jobs, varied};
use crate::widgets::STYLES;

const MOST_POINTS: usize = 24;

/// The sweep as the user has typed it.
#[derive(Clone)]
pub struct Form {
    pub along: &'static Setting,
    pub from: String,
    pub to: String,
    pub second: Option<&'static Setting>,
    pub values: String,
}

/// The sweep that was run. Its jobs are the curves, one after another.
pub struct Grid {
    pub along: &'static Setting,
    pub points: Vec<i64>,
    pub second: Option<&'static Setting>,
    pub curves: Vec<Option<i64>>,
}

impl Form {
    /// The form as the page keeps it, with a line for each field.
    pub fn to_text(&self) -> String {
        let second = self.second.map_or("", |second| second.name);
        [self.along.name, &self.from, &self.to, second, &self.values].join("\n")
    }

    pub fn from_text(text: &str) -> Option<Self> {
        let [along, from, to, second, values] = Vec::from_iter(text.split('\n')).try_into().ok()?;
        let (along, second) = (settings::named(along)?, settings::named(second));
        Some(Self { along, from: from.into(), to: to.into(), second, values: values.into() })
    }

    /// The settings that it varies.
    pub fn settings(&self) -> Vec<&'static Setting> {
        self.second.into_iter().chain([self.along]).collect()
    }

    /// Sweeps from a thirtieth of the scenario's value to thirty times it, or over all of a short range.
    pub fn along(self, along: &'static Setting, scenario: &Scenario) -> Self {
        let (stops, now) = (stops(along), along.value(scenario));
        let is_within = |stop: &&i64| (now / 30..=now.saturating_mul(30)).contains(*stop) && **stop > 0;
        let takes_all = along.usual.1 <= 200 || stops.iter().filter(is_within).count() < 2;
        let is_near = |stop: &&i64| takes_all || is_within(stop);
        let text = |stop: Option<&i64>| format::setting(along, stop.copied().or(Some(now)));
        let second = self.second.filter(|&second| second != along);
        Self { along, from: text(stops.iter().find(is_near)), to: text(stops.iter().rfind(is_near)), second, ..self }
    }

    pub fn second(self, second: Option<&'static Setting>, scenario: &Scenario) -> Self {
        let values = second.map(|second| {
            let ((least, most), now) = (second.usual, second.value(scenario));
            let mut values: Vec<i64> = match now {
                _ if most - least < 4 => (least..=most).collect(),
                0 | 1 => vec![now, now + 1, now + 7],
                _ => [now / 4, now, now.saturating_mul(4)].map(|value| value.clamp(least, most.max(now))).into(),
            };
            values.dedup();
            cutoff_core::text::joined(values.into_iter().map(|value| format::setting(second, Some(value))), "; ")
        });
        Self { second, values: values.unwrap_or_default(), ..self }
    }

    pub fn grid(&self, scenario: &Scenario) -> Result<Grid, String> {
        let end = |text: &str| read(self.along, text)?.ok_or("Give both ends of the sweep.".to_owned());
        let (from, to) = (end(&self.from)?, end(&self.to)?);
        if from >= to {
            return Err("From must be less than To.".into());
        }
        let curves = match self.second {
            None => vec![None],
            Some(second) => self
                .values
                .split(';')
                .filter(|text| !text.trim().is_empty())
                .map(|text| read(second, text))
                .collect::<Result<_, _>>()?,
        };
        if !(1..=STYLES.len()).contains(&curves.len()) {
            return Err(format!("Give 1 to {} values, with semicolons between them.", STYLES.len()));
        }
        let mut points = points(self.along, from, to);
        if let Some(now) = self.along.get(scenario).filter(|now| (from..to).contains(now) && !points.contains(now)) {
            points.insert(points.partition_point(|&point| point < now), now);
        }
        Ok(Grid { along: self.along, points, second: self.second, curves })
    }
}

/// The slider's round values between the ends, or even steps where those are too few.
fn points(setting: &Setting, from: i64, to: i64) -> Vec<i64> {
    let mut inner: Vec<i64> = stops(setting).into_iter().filter(|stop| (from + 1..to).contains(stop)).collect();
    if inner.len() < MOST_POINTS / 2 {
        inner = (1..20).map(|step| from + (i128::from(to - from) * step / 20) as i64).collect();
    }
    let stride = inner.len().div_ceil(MOST_POINTS - 2);
    let mut points: Vec<i64> =
        [from].into_iter().chain(inner.into_iter().skip(stride - 1).step_by(stride)).chain([to]).collect();
    points.dedup();
    points
}

impl Grid {
    fn at(&self, scenario: &Scenario, curve: Option<i64>, point: Option<i64>) -> Rc<Scenario> {
        let second = self.second.map(|second| (second, curve));
        varied(scenario, &Vec::from_iter(second.into_iter().chain([(self.along, point)])))
    }

    /// `scenario` as a point of this grid would spell it, with the swept settings written out.
    pub fn spelt(&self, scenario: &Scenario) -> Rc<Scenario> {
        self.at(scenario, self.second.and_then(|second| second.get(scenario)), self.along.get(scenario))
    }

    pub fn jobs(&self, scenario: &Scenario) -> Jobs {
        let job = |curve: Option<i64>, point: i64| (self.at(scenario, curve, Some(point)), Task::Measure);
        self.curves.iter().flat_map(|&curve| self.points.iter().map(move |&point| job(curve, point))).collect()
    }

    /// A line for each finished run, with every counter.
    pub fn csv(&self, answers: &Answers, counters: &[Counter]) -> String {
        let settings = || self.second.into_iter().chain([self.along]);
        let names = settings()
            .map(|setting| setting.name)
            .chain(["status"])
            .chain(counters.iter().map(|counter| counter.label));
        let line = |(index, (scenario, _)): (usize, &(Rc<Scenario>, Task))| {
            let summary = answers.summary(index)?;
            let values =
                settings().map(|setting| setting.get(scenario).map(|value| setting.written(value).to_string()));
            let status = Some(json::print(&summary.status));
            let counts = counters.iter().map(|counter| (counter.read)(summary).map(|count| count.to_string()));
            Some(values.chain([status]).chain(counts).map(Option::unwrap_or_default).collect())
        };
        csv_file([names.map(csv_text).collect()].into_iter().chain(answers.jobs.iter().enumerate().filter_map(line)))
    }
}

#[cfg(test)]
mod tests {
    use cutoff_core::scenario::Domain;
    use cutoff_core::scenario::settings::{LIMIT, STD_DEV};

    use super::*;
    use crate::pages;

    #[test]
    fn points_include_both_ends_and_resolve_a_narrow_range() {
        assert_eq!(points(&STD_DEV, 0, 3), [0, 1, 2, 3]);
        assert_eq!(points(&LIMIT, 32_000, 32_040)[..3], [32_000, 32_002, 32_004]);
        let wide = points(&LIMIT, 1, i64::MAX);
        assert!(wide.len() <= MOST_POINTS && wide.is_sorted() && wide.ends_with(&[i64::MAX]));
    }

    #[test]
    fn every_suggested_sweep_is_valid() {
        for page in crate::state::topics::TOPICS.iter().map(|topic| pages::named(topic.name)) {
            for scenario in page.topic().samples.iter().map(|sample| sample.scenario()) {
                for setting in page.settings_of(&scenario) {
                    let blank =
                        Form { along: &LIMIT, from: "1".into(), to: "2".into(), second: None, values: String::new() };
                    assert_eq!(
                        blank.clone().second(Some(setting), &scenario).grid(&scenario).err(),
                        None,
                        "{}",
                        setting.name
                    );
                    if matches!(setting.domain, Domain::Whole(..) | Domain::Ratio) {
                        assert_eq!(blank.along(setting, &scenario).grid(&scenario).err(), None, "{}", setting.name);
                    }
                }
            }
        }
    }
}
