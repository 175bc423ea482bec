//! The same data under four ways to stop, each a real run.

use std::rc::Rc;

use cutoff_core::Scenario;
use cutoff_core::distinct::{Gate, Memory};
use cutoff_core::job::Task;
use cutoff_core::run::Summary;
use cutoff_core::scenario::settings::{EXIT_RULE, FLUSH_THRESHOLD};
use yew::prelude::*;

use super::chart;
use crate::format::{bytes, grouped};
use crate::state::Landing;
use crate::view::View;
use crate::view::batch::{use_settled, varied};
use crate::widgets::{Row, card, note, refusal, table, toggle, verdict};

/// Each strategy's name and exit rule. Blocking has none: it is a threshold of 0.
const STRATEGIES: [(&str, Option<&str>); 4] = [
    ("Blocking", None),
    ("Flush only", Some("none")),
    ("Row counter", Some("rowCounter")),
    ("Tracker", Some("tracker")),
];
const ROW_COUNTER: usize = 2;

fn with_strategy(scenario: &Scenario, rule: Option<&str>, threshold: i64) -> Rc<Scenario> {
    let exit_rule = rule.and_then(|rule| EXIT_RULE.parse(rule).ok());
    varied(scenario, &[(&FLUSH_THRESHOLD, Some(rule.map_or(0, |_| threshold))), (&EXIT_RULE, exit_rule)])
}

#[component]
pub fn Strategies(view: &View) -> Html {
    let scenario = &*view.run.scenario;
    // Blocking sets the threshold to 0, and the other three still need the one from before.
    let streaming_threshold = use_mut_ref(|| 1_000);
    let threshold = FLUSH_THRESHOLD.value(scenario);
    if threshold > 0 {
        streaming_threshold.replace(threshold);
    }
    let variants = STRATEGIES.map(|(_, rule)| with_strategy(scenario, rule, *streaming_threshold.borrow()));
    let jobs = variants.iter().filter(|_| view.run.finished.is_some()).map(|variant| (variant.clone(), Task::Measure));
    let (answers, current) = use_settled(&view.cx, jobs.collect());

    let rule = EXIT_RULE.written(EXIT_RULE.value(scenario)).to_string();
    let chosen = STRATEGIES.iter().position(|(_, own)| *own == (threshold > 0).then_some(rule.as_str()));
    let row = |(index, variant): (usize, Rc<Scenario>)| {
        let selected = chosen == Some(index);
        let name = toggle("link", STRATEGIES[index].0, selected, view.cx.load(variant, Landing::Play));
        Row { cells: [name].into_iter().chain(cells(answers.summary(index))).collect(), selected }
    };
    let rows = variants.into_iter().enumerate().map(row).collect();
    let all_block = match scenario.distinct_config().map(|config| config.gate) {
        Some(Gate::OrderBy) => "With ORDER BY, all four block. ",
        Some(Gate::LimitWithinThreshold) => "With LIMIT within the threshold, all four block. ",
        _ => "",
    };
    let peak = view.run.summary().and_then(|summary| summary.distinct.as_ref()).map(|distinct| memory(distinct.peak));
    let content = vec![
        table(
            if current { "" } else { "stale" },
            "Strategies",
            &["Strategy", "Result", "Docs scanned", "Largest table", "Peak bytes"],
            rows,
        ),
        refusal(answers.error()),
        note(&format!(
            "{all_block}Select a strategy to replay it. A row counter is unsafe even where it comes out full. {}",
            peak.unwrap_or_default()
        )),
    ];
    let short = answers.summary(ROW_COUNTER).filter(|summary| current && summary.missing > 0);
    html! {
        <>
            {chart::view(view, short.and_then(|summary| Some(summary.distinct.as_ref()?.totals)))}
            {card("", "Same data, four ways to stop", content)}
        </>
    }
}

fn cells(summary: Option<&Summary>) -> Vec<Html> {
    let Some((summary, distinct)) = summary.and_then(|summary| Some((summary, summary.distinct.as_ref()?))) else {
        return vec!["…".into(); 4];
    };
    let result = if summary.missing > 0 {
        format!("{} short", grouped(summary.missing))
    } else if distinct.leaves_below_limit > 0 {
        "full, by luck".into()
    } else {
        "full".into()
    };
    let numbers =
        [grouped(distinct.totals.docs_scanned), grouped(distinct.largest_table), bytes(distinct.peak.together)];
    [verdict(summary.missing == 0, &result)].into_iter().chain(numbers.map(Html::from)).collect()
}

fn memory(peak: Memory) -> String {
    format!(
        "Bytes are modelled, for one server. In this run the accumulator peaks at {}, the queue at {} and the tracker at {}, \
         not all at once. \
         An exact tracker costs 16 bytes a value, so it saves memory on text and tuples, and none on one LONG column.",
        bytes(peak.accumulator),
        bytes(peak.queue),
        bytes(peak.tracker)
    )
}
