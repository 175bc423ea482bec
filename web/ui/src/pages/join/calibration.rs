//! Mark queries as sane or runaway, and see which ratios and floors tell them apart.

use std::rc::Rc;

use cutoff_core::job::Task;
use cutoff_core::join::{Window, separate};
use cutoff_core::scenario::settings::{COUNTING, FLOOR, RATIO, REPORT_BATCHES};
use cutoff_core::scenario::{Domain, Setting};
use cutoff_core::{Scenario, Status, json};
use serde::{Deserialize, Serialize};
use yew::prelude::*;

use super::work::{CAP, unguarded};
use super::{PAGE, of};
use crate::controls::stops;
use crate::format::{self, grouped, significant};
use crate::state::{Landing, Run};
use crate::view::batch::{Answers, use_settled, varied};
use crate::view::{Cx, View};
use crate::widgets::{
    Axis, Chart, Dash, Mark, Point, Row, Series, Tone, badge, button, group, note, refusal, table, verdict,
};

/// The samples that it starts with, by their place in the menu, and whether each is sane.
const STARTING: [(usize, bool); 3] = [(1, true), (5, true), (0, false)];

const MARKS: &str = "marked queries";

#[derive(Clone, Serialize, Deserialize)]
struct Marked {
    name: String,
    scenario: Rc<Scenario>,
    is_sane: bool,
}

impl Marked {
    /// The query with some of the settings that are on the page now.
    fn with(&self, settings: &[&Setting], from: &Scenario) -> Rc<Scenario> {
        varied(&self.scenario, &Vec::from_iter(settings.iter().map(|&setting| (setting, setting.get(from)))))
    }
}

fn describe(run: &Run) -> String {
    let joins = run.outline.join.iter().flat_map(|outline| &outline.joins);
    let keys =
        joins.map(|join| if join.keys.is_empty() { "cross".into() } else { format!("on {}", join.keys.join(", ")) });
    let tables = run.outline.tables.iter().map(|table| format!("{} ({})", table.name, grouped(table.rows)));
    format!("{}: {}", cutoff_core::text::joined(tables, ", "), cutoff_core::text::joined(keys, "; "))
}

#[component]
pub fn Calibration(view: &View) -> Html {
    let starting = |(sample, is_sane): (usize, bool)| Marked {
        name: PAGE.topic().samples[sample].title.into(),
        scenario: Rc::new(PAGE.topic().samples[sample].scenario()),
        is_sane,
    };
    let (cx, now) = (&view.cx, &*view.run.scenario);
    let marked = use_memo(cx.lab().kept.get(MARKS).cloned(), |kept| {
        let kept: Option<Vec<Marked>> = kept.as_ref().and_then(|kept| json::parse(kept, MARKS).ok());
        kept.unwrap_or_else(|| STARTING.map(starting).into())
    });
    let (profiles, is_current) = use_settled(
        cx,
        marked.iter().map(|query| unguarded(&query.with(&[&COUNTING, &REPORT_BATCHES], now))).collect(),
    );
    let guarded = |query: &Marked| {
        let mut scenario = query.with(&[&COUNTING, &REPORT_BATCHES, &RATIO, &FLOOR], now);
        Rc::make_mut(&mut scenario).rules.clone_from(&now.rules);
        scenario
    };
    let (verdicts, are_current) = use_settled(cx, marked.iter().map(|query| (guarded(query), Task::Measure)).collect());

    let replace = |list: Vec<Marked>| cx.keeper(MARKS).reform(move |_| json::print(&list));
    let mark = |label, is_sane| {
        let this = Marked { name: describe(&view.run), scenario: view.run.scenario.clone(), is_sane };
        let is_other = |query: &&Marked| (&query.scenario.query, &query.scenario.tables) != (&now.query, &now.tables);
        button("", label, replace(marked.iter().filter(is_other).cloned().chain([this]).collect()))
    };
    let row = |(index, query): (usize, &Marked)| {
        let outcome = verdicts.summary(index).filter(|_| are_current).map_or("…".into(), |summary| {
            let passes = summary.status != Status::Aborted;
            verdict(passes == query.is_sane, if passes { "completes" } else { "cancelled" })
        });
        let peak = needed(&profiles, index)
            .filter(|_| is_current)
            .map_or("…".into(), |needed| significant(ratio(needed[0]), 4));
        let rest = [&marked[..index], &marked[index + 1..]].concat();
        let load = button("link", &query.name, cx.load(guarded(query), Landing::Verdict));
        Row {
            cells: vec![
                load,
                if query.is_sane { "sane" } else { "runaway" }.into(),
                peak.into(),
                outcome,
                button("link", "Remove", replace(rest)),
            ],
            selected: false,
        }
    };
    let headings = ["Query", "Marked", "Highest ratio reached", "At the present settings", "Unmark"];
    html! {
        <>
            {note("Put a query on the stage and mark it. Each marked query is run once with no guard, with the page's counting and report interval.")}
            {group("buttons", vec![mark("Mark this query sane", true), mark("Mark it runaway", false)])}
            {table("", "Marked queries", &headings, marked.iter().enumerate().map(row).collect())}
            {note(if now.join_settings().rule.is_some() { "The table's verdicts are your rule's. What follows is for the built-in rule." } else { "" })}
            {refusal(profiles.error().or(verdicts.error()))}
            if is_current { {region(cx, &marked, &profiles)} } else { {note("Running the marked queries.")} }
        </>
    }
}

fn needed(profiles: &Answers, index: usize) -> Option<&[u64]> {
    Some(&of(profiles.summary(index)?)?.needed_ratios)
}

fn ratio(millionths: u64) -> f64 {
    millionths as f64 / Domain::ONE as f64
}

/// The lowest floor that leaves a margin of four times, or else the one with the widest margin, and a round ratio in the middle of it.
fn suggestion(windows: &[Window]) -> Option<(Window, u64)> {
    let margin = |window: &Window| window.below as f64 / window.least.max(1) as f64;
    let open = || windows.iter().copied().filter(Window::is_open);
    let window = open()
        .find(|window| margin(window) >= 4.0)
        .or_else(|| open().reduce(|one, other| if margin(&other) > margin(&one) { other } else { one }))?;
    let least = window.least.max(1);
    let middle = (least.max(window.below / 100) as f64 * window.below as f64).sqrt();
    let round = stops(&RATIO).into_iter().map(|stop| stop as u64).filter(|stop| (least..window.below).contains(stop));
    Some((window, round.min_by_key(|&stop| (stop as f64 - middle).abs() as u64).unwrap_or(least)))
}

fn region(cx: &Cx, marked: &[Marked], profiles: &Answers) -> Html {
    let side = |is_sane| {
        (0..marked.len())
            .filter(|&index| marked[index].is_sane == is_sane)
            .filter_map(|index| needed(profiles, index))
            .collect::<Vec<_>>()
    };
    let (sane, runaway) = (side(true), side(false));
    if sane.is_empty() || runaway.is_empty() {
        return note("Mark at least one sane query and one runaway.");
    }
    let windows = separate(&sane, &runaway);
    let advice = match suggestion(&windows) {
        None => badge(
            Tone::Bad,
            "No ratio and floor separate these queries",
            "At every floor tried, a ratio that lets the sane ones pass lets a runaway pass too.",
        ),
        Some((window, chosen)) => {
            let text = format!(
                "At a floor of {}, ratios from {} to just below {} pass every sane query and cancel every runaway.",
                grouped(window.floor),
                significant(ratio(window.least), 4),
                significant(ratio(window.below), 4)
            );
            let scenario =
                varied(&cx.lab().scenario, &[(&RATIO, Some(chosen as i64)), (&FLOOR, Some(window.floor as i64))]);
            let label = format!(
                "Use ratio {} and floor {}",
                format::setting(&RATIO, Some(chosen as i64)),
                grouped(window.floor)
            );
            html! { <>{badge(Tone::Good, "These queries can be separated", &text)}{group("buttons", vec![button("", &label, cx.load(scenario, Landing::Verdict))])}</> }
        }
    };
    let is_capped =
        (0..marked.len()).any(|index| profiles.summary(index).is_some_and(|summary| summary.status == Status::Aborted));
    let capped = if is_capped {
        format!(" A query was stopped at {} rows, so its ratio may go higher.", grouped(CAP))
    } else {
        String::new()
    };
    let method = format!(
        "The guard tests counts so far, so a query's highest ratio counts, not its last. Exact at six floors in each power of ten.{capped}"
    );
    html! { <>{advice}{chart(&windows, &cx.lab().scenario)}{note(&method)}</> }
}

fn chart(windows: &[Window], now: &Scenario) -> Html {
    let line = |read: fn(&Window) -> u64| {
        windows.iter().map(|window| (window.floor as f64, ratio(read(window)))).collect::<Vec<Point>>()
    };
    let set = (FLOOR.value(now) as f64, ratio(RATIO.value(now) as u64));
    let ratios = || {
        windows
            .iter()
            .flat_map(|window| [window.least, window.below])
            .map(ratio)
            .chain([set.1])
            .filter(|&ratio| ratio > 0.0)
    };
    let y = Axis::log("ratio", ratios().fold(1.0, f64::min) / 4.0, ratios().fold(1.0, f64::max) * 4.0);
    let mut chart = Chart::new(Axis::log("floor, with 0 at the left edge", 1.0, 1e10), y);
    chart.series = vec![
        Series::new("a runaway passes on or above".into(), Tone::Bad, Dash::Dashed, line(|window| window.below))
            .stepped(),
        Series::new("a sane query is cancelled below".into(), Tone::Accent, Dash::Solid, line(|window| window.least))
            .stepped(),
    ];
    // Between two floors the lower one's least ratio and the higher one's limit are both certain.
    let certain = windows
        .windows(2)
        .map(|pair| (Window { below: pair[1].below, ..pair[0] }, pair[1].floor as f64))
        .collect::<Vec<_>>();
    for run in certain.chunk_by(|one, next| one.0.is_open() == next.0.is_open()).filter(|run| run[0].0.is_open()) {
        let edge = |read: fn(&Window) -> u64| {
            run.iter()
                .flat_map(move |(window, end)| [window.floor as f64, *end].map(|floor| (floor, ratio(read(window)))))
        };
        let outline = edge(|window| window.below).chain(edge(|window| window.least).rev());
        chart.marks.push(Mark::Region(Tone::Good, outline.collect(), "separates them".into()));
    }
    chart.marks.extend((set.1 > 0.0).then(|| Mark::Dot(Tone::Plain, set, "now".into())));
    chart.view()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::answered;

    #[test]
    fn the_suggestion_really_separates_the_starting_queries() {
        let scenarios = STARTING.map(|(sample, _)| PAGE.topic().samples[sample].scenario());
        let profiles = answered(scenarios.iter().map(unguarded).collect());
        let [right, cross, wrong] = [0, 1, 2].map(|index| needed(&profiles, index).unwrap());
        let (window, ratio) = suggestion(&separate(&[right, cross], &[wrong])).unwrap();
        let verdicts = answered(Vec::from(scenarios.map(|mut scenario| {
            RATIO.set(&mut scenario, Some(ratio as i64));
            FLOOR.set(&mut scenario, Some(window.floor as i64));
            (Rc::new(scenario), Task::Measure)
        })));
        assert_eq!(
            [0, 1, 2].map(|index| verdicts.summary(index).unwrap().status),
            [Status::Complete, Status::Complete, Status::Aborted]
        );
        assert_eq!(suggestion(&separate(&[wrong], &[right])), None);
    }
}
