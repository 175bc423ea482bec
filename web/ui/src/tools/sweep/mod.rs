//! Any numeric setting against any counter, with a curve for each value of a second setting.

mod grid;

use cutoff_core::scenario::{Domain, Setting};
use cutoff_core::{Scenario, Status};
use grid::{Form, Grid};
use yew::prelude::*;

use crate::format;
use crate::state::{Landing, State, is_same_run};
use crate::view::batch::{Answers, Batches, Origin, use_kept_batch};
use crate::view::{Counter, Cx, Found, Page, View};
use crate::widgets::{Axis, Chart, Pick, STYLES, Series, button, group, note, problem, select, text_field};

impl Grid {
    fn chart(&self, cx: &Cx, answers: &Answers, counter: &Counter) -> Html {
        let unit = if matches!(self.along.domain, Domain::Ratio) { Domain::ONE as f64 } else { 1.0 };
        let (mut series, mut picks) = (Vec::new(), Vec::new());
        let now = self.spelt(&cx.lab().scenario);
        // The default value has the solid line, as it does in the pages' own charts.
        let mut styles = STYLES;
        let usual = self.curves.iter().position(|&value| self.second.is_some_and(|second| second.default == value));
        styles[..=usual.unwrap_or_default()].rotate_left(1);
        for (curve, (&value, (tone, dash))) in self.curves.iter().zip(styles).enumerate() {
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
                let load = cx.load(scenario.clone(), Landing::Verdict);
                picks.push(Pick {
                    tone,
                    at,
                    label,
                    crossed: summary.status != Status::Complete,
                    chosen: is_same_run(scenario, &now),
                    act: load,
                });
                line.push(at);
            }
            series.push(Series::new(name, tone, dash, line));
        }
        let ends = [self.points[0], self.points[self.points.len() - 1]].map(|end| end as f64 / unit);
        let counts: Vec<f64> = series.iter().flat_map(|series| &series.points).map(|point| point.1).collect();
        let x = Axis { whole: unit == 1.0, ..Axis::between(self.along.label, ends[0], ends[1]) };
        Chart { series, picks, height: 290.0, ..Chart::new(x, counter.axis(&counts)) }.view()
    }
}

/// The names under which a page keeps the form, the form of the last sweep, and the chosen counter. Each kind of page has
/// its own counters, and so its own sweep.
fn names(page: &Page) -> [String; 3] {
    ["sweep typed", "sweep run", "sweep's counter"].map(|name| format!("{} {name}", page.title()))
}

/// The finished sweep as a table, with a column for each curve.
pub fn found(state: &State, page: &Page, batches: &Batches) -> Vec<Found> {
    let ([_, swept, counted], lab) = (names(page), state.lab());
    let table = || {
        let (answers, origin) = batches.finished(state, &swept).filter(|(_, origin)| origin.fits(&lab.scenario))?;
        let grid = Form::from_text(lab.kept(&swept)?)?.grid(&origin.scenario).ok()?;
        let counter = page.counters.get(lab.kept(&counted).and_then(|place| place.parse().ok()).unwrap_or(0))?;
        let heading = |&value: &Option<i64>| match grid.second {
            Some(second) => format!("{} {}", second.label, format::setting(second, value)),
            None => counter.label.into(),
        };
        let cell = |index: usize| {
            let summary = answers.summary(index)?;
            let ending = Some(summary.status).filter(|&status| status != Status::Complete);
            let ending = ending.map(|status| format!(" ({})", cutoff_core::json::print(&status).trim_matches('"')));
            Some(counter.text((counter.read)(summary)?) + &ending.unwrap_or_default())
        };
        let mut rows =
            vec![Vec::from_iter([grid.along.label.into()].into_iter().chain(grid.curves.iter().map(heading)))];
        for (place, &point) in grid.points.iter().enumerate() {
            let cells = (0..grid.curves.len()).map(|curve| cell(curve * grid.points.len() + place).unwrap_or_default());
            rows.push([format::setting(grid.along, Some(point))].into_iter().chain(cells).collect());
        }
        Some(Found {
            sentence: format!("A sweep of {}, with a run for each cell: {}.", grid.along.label, counter.label),
            rows,
        })
    };
    Vec::from_iter(table())
}

#[component]
pub fn Sweep(view: &View) -> Html {
    let (cx, page) = (&view.cx, view.page);
    let scenario = cx.lab().scenario.clone();
    let settings = page.settings_of(&scenario);
    let [typed, swept, counted] = names(page);
    let kept_form = |name: &str| cx.lab().kept(name).and_then(Form::from_text);
    let is_on_offer = |form: &Form| form.settings().iter().all(|setting| settings.contains(setting));
    let form = kept_form(&typed).filter(is_on_offer).unwrap_or_else(|| {
        let (along, second) = (page.sweep)(&scenario);
        Form { along, from: String::new(), to: String::new(), second: None, values: String::new() }
            .along(along, &scenario)
            .second(second, &scenario)
    });
    let counter = cx.kept(&counted).filter(|&counter| counter < page.counters.len()).unwrap_or(0);
    let batch = use_kept_batch(cx, &swept);
    let ran = kept_form(&swept).zip(batch.origin()).and_then(|(form, origin)| form.grid(&origin.scenario).ok());

    let edit = |change: fn(Form, String) -> Form| {
        let form = form.clone();
        cx.keeper(&typed).reform(move |text| change(form.clone(), text).to_text())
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
            cx.keeper(&typed).reform(move |index: usize| change(form.clone(), options[index], &scenario).to_text()),
        )
    };
    let numeric = settings.iter().filter(|setting| matches!(setting.domain, Domain::Whole(..) | Domain::Ratio));
    let others = settings.iter().filter(|&&setting| setting != form.along).copied().map(Some);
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
            counter,
            cx.keeper(&counted),
        ),
        picker("A curve for each", [None].into_iter().chain(others).collect(), form.second, Form::second),
        form.second
            .map(|_| text_field("Values", &form.values, edit(|form, values| Form { values, ..form })))
            .unwrap_or_default(),
    ];
    let start = {
        let (cx, form, batch, scenario) = (cx.clone(), form.clone(), batch.clone(), scenario.clone());
        Callback::from(move |_| {
            if let Ok(grid) = form.grid(&scenario) {
                batch.start_from(Origin { scenario: scenario.clone(), tried: form.settings() }, grid.jobs(&scenario));
                cx.keep(&swept, &form.to_text());
            }
        })
    };
    let results = ran.map(|grid| {
        let (answers, host) = (batch.answers(), cx.host.clone());
        let chart = grid.chart(cx, &answers, &page.counters[counter]);
        let is_complete = answers.is_complete();
        let download = Callback::from(move |_| host.download("cutoff-sweep.csv", &grid.csv(&answers, page.counters)));
        html! { <>{chart}if is_complete { {group("buttons", vec![button("", "Download the sweep as CSV", download)])} }</> }
    });
    let legend = "Each point is a run. Select one to load it. A cross is a short or cancelled result.";
    html! {
        <>
            {group("fields", fields)}
            {form.grid(&scenario).err().as_deref().map(problem).unwrap_or_default()}
            {batch.controls("Run the sweep", start.clone())}
            {batch.results(&scenario, start, results.unwrap_or_default())}
            {note(legend)}
        </>
    }
}
