//! Any numeric setting against any counter, with a curve for each value of a second setting.

use std::rc::Rc;

use cutoff_core::job::Task;
use cutoff_core::scenario::{Domain, Setting, json};
use cutoff_core::text::{csv_file, csv_text};
use cutoff_core::{Scenario, Status};
use yew::prelude::*;

use crate::app::{Cx, View};
use crate::batch::{Answers, Jobs, use_batch};
use crate::format;
use crate::pages::Counter;
use crate::state::{Action, Landing};
use crate::widgets::{
    Axis, Chart, Mark, STYLES, Series, button, group, note, problem, read, select, stops, text_field,
};

const MOST_POINTS: usize = 24;

/// The sweep as the user has typed it.
#[derive(Clone)]
struct Form {
    along: &'static Setting,
    from: String,
    to: String,
    second: Option<&'static Setting>,
    values: String,
}

/// The sweep that was run. Its jobs are the curves, one after another.
struct Grid {
    along: &'static Setting,
    points: Vec<i64>,
    second: Option<&'static Setting>,
    curves: Vec<Option<i64>>,
}

impl Form {
    /// Sweeps from a thirtieth of the scenario's value to thirty times it, or over all of a short range.
    fn along(self, along: &'static Setting, scenario: &Scenario) -> Self {
        let (stops, now) = (stops(along), along.value(scenario));
        let is_within = |stop: &&i64| (now / 30..=now.saturating_mul(30)).contains(*stop) && **stop > 0;
        let takes_all = along.usual.1 <= 200 || stops.iter().filter(is_within).count() < 2;
        let is_near = |stop: &&i64| takes_all || is_within(stop);
        let text = |stop: Option<&i64>| format::setting(along, stop.copied().or(Some(now)));
        let second = self.second.filter(|&second| second != along);
        Self { along, from: text(stops.iter().find(is_near)), to: text(stops.iter().rfind(is_near)), second, ..self }
    }

    fn second(self, second: Option<&'static Setting>, scenario: &Scenario) -> Self {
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

    fn grid(&self, scenario: &Scenario) -> Result<Grid, String> {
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
    fn jobs(&self, scenario: &Scenario) -> Jobs {
        let job = |curve: Option<i64>, point: i64| {
            let mut scenario = scenario.clone();
            self.second.inspect(|second| second.set(&mut scenario, curve));
            self.along.set(&mut scenario, Some(point));
            (Rc::new(scenario), Task::Measure)
        };
        self.curves.iter().flat_map(|&curve| self.points.iter().map(move |&point| job(curve, point))).collect()
    }

    /// A line for each finished run, with every counter.
    fn csv(&self, answers: &Answers, counters: &[Counter]) -> String {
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

    fn chart(&self, cx: &Cx, answers: &Answers, counter: &Counter) -> Html {
        let unit = if matches!(self.along.domain, Domain::Ratio) { Domain::ONE as f64 } else { 1.0 };
        let (mut series, mut marks) = (Vec::new(), Vec::new());
        for (curve, (&value, (tone, dash))) in self.curves.iter().zip(STYLES).enumerate() {
            let name = self
                .second
                .map(|second| format!("{} {}", second.label, format::setting(second, value)))
                .unwrap_or_default();
            let mut line = Vec::new();
            for (index, &point) in (curve * self.points.len()..).zip(&self.points) {
                let Some((summary, count)) =
                    answers.summary(index).and_then(|summary| Some((summary, (counter.read)(summary)?)))
                else {
                    continue;
                };
                let (scenario, at) = (&answers.jobs[index].0, (point as f64 / unit, count as f64));
                let label = format!(
                    "{} {}: {} {}. {name}",
                    self.along.label,
                    format::setting(self.along, Some(point)),
                    counter.label,
                    counter.text(count)
                );
                let load = cx.on(Action::Load(Box::new((**scenario).clone()), Landing::Verdict));
                marks.push(Mark::Pick {
                    tone,
                    at,
                    label,
                    crossed: summary.status != Status::Complete,
                    chosen: *scenario == cx.lab().scenario,
                    act: load,
                });
                line.push(at);
            }
            series.push(Series::new(name, tone, dash, line));
        }
        let ends = [self.points[0], self.points[self.points.len() - 1]].map(|end| end as f64 / unit);
        let counts: Vec<f64> = series.iter().flat_map(|series| &series.points).map(|point| point.1).collect();
        let x = Axis { whole: unit == 1.0, ..Axis::between(self.along.label, ends[0], ends[1]) };
        Chart { series, marks, height: 290.0, ..Chart::new(x, counter.axis(&counts)) }.view()
    }
}

#[component]
pub fn Sweep(view: &View) -> Html {
    let (cx, page) = (&view.cx, view.page());
    let scenario = cx.lab().scenario.clone();
    let settings = page.settings_of(&scenario);
    let form = use_state(|| {
        let (along, second) = (page.sweep)(&scenario);
        Form { along, from: String::new(), to: String::new(), second: None, values: String::new() }
            .along(along, &scenario)
            .second(second, &scenario)
    });
    let (counter, ran, batch) = (use_state(|| 0), use_state(|| None::<Grid>), use_batch(cx));

    let edit = |change: fn(Form, String) -> Form| {
        let form = form.clone();
        Callback::from(move |text| form.set(change((*form).clone(), text)))
    };
    let picker = |label,
                  options: Vec<Option<&'static Setting>>,
                  now,
                  change: fn(Form, Option<&'static Setting>, &Scenario) -> Form| {
        let names =
            options.iter().map(|setting| setting.map_or("nothing", |setting| setting.label).to_owned()).collect();
        let (form, scenario, chosen) =
            (form.clone(), scenario.clone(), options.iter().position(|&option| option == now));
        select(
            label,
            names,
            chosen.unwrap_or(usize::MAX),
            Callback::from(move |index: usize| form.set(change((*form).clone(), options[index], &scenario))),
        )
    };
    let numeric = settings.iter().filter(|setting| matches!(setting.domain, Domain::Whole(..) | Domain::Ratio));
    let others = settings.iter().filter(|&&setting| setting != form.along).copied().map(Some);
    let set_counter = counter.setter();
    let fields = vec![
        picker("Setting", numeric.copied().map(Some).collect(), Some(form.along), |form, along, scenario| {
            let along = along.unwrap_or(form.along);
            form.along(along, scenario)
        }),
        text_field("From", &form.from, edit(|form, from| Form { from, ..form })),
        text_field("To", &form.to, edit(|form, to| Form { to, ..form })),
        select(
            "Counter",
            page.counters.iter().map(|counter| counter.label.to_owned()).collect(),
            *counter,
            Callback::from(move |index| set_counter.set(index)),
        ),
        picker("A curve for each", [None].into_iter().chain(others).collect(), form.second, Form::second),
        form.second
            .map(|_| text_field("Values", &form.values, edit(|form, values| Form { values, ..form })))
            .unwrap_or_default(),
    ];
    let start = {
        let (form, ran, batch, scenario) = (form.clone(), ran.clone(), batch.clone(), scenario.clone());
        Callback::from(move |_| {
            if let Ok(grid) = form.grid(&scenario) {
                batch.start(grid.jobs(&scenario));
                ran.set(Some(grid));
            }
        })
    };
    let download = {
        let (ran, batch, host) = (ran.clone(), batch.clone(), cx.host.clone());
        move |_| {
            ran.iter().for_each(|grid| host.download("cutoff-sweep.csv", &grid.csv(&batch.answers(), page.counters)))
        }
    };
    let legend = "Each point is a run, with the other settings as they were when the sweep began. Select one to load it. A cross is a short or cancelled result.";
    html! {
        <>
            {group("fields", fields)}
            {form.grid(&scenario).err().as_deref().map(problem)}
            {batch.controls("Run the sweep", start)}
            {ran.as_ref().map(|grid| grid.chart(cx, &batch.answers(), &page.counters[*counter]))}
            {note(legend)}
            if ran.is_some() && batch.answers().is_complete() { {group("buttons", vec![button("", "Download the sweep as CSV", download.into())])} }
        </>
    }
}

#[cfg(test)]
mod tests {
    use cutoff_core::scenario::settings::{LIMIT, STD_DEV};

    use super::*;
    use crate::pages::PAGES;

    #[test]
    fn points_include_both_ends_and_resolve_a_narrow_range() {
        assert_eq!(points(&STD_DEV, 0, 3), [0, 1, 2, 3]);
        assert_eq!(points(&LIMIT, 32_000, 32_040)[..3], [32_000, 32_002, 32_004]);
        let wide = points(&LIMIT, 1, i64::MAX);
        assert!(wide.len() <= MOST_POINTS && wide.is_sorted() && wide.ends_with(&[i64::MAX]));
    }

    #[test]
    fn every_suggested_sweep_is_valid() {
        for page in PAGES {
            for scenario in page.samples.iter().map(|sample| sample.scenario()) {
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
