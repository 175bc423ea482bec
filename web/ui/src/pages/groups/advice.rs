//! The least trim size that is exact for the query and the data on the page, and its price. It is found by halving.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use cutoff_core::Scenario;
use cutoff_core::decisions::DecisionId;
use cutoff_core::decisions::groups::{KEEP, Summary};
use cutoff_core::scenario::settings::{GROUP_FLUSH_THRESHOLD, GROUP_TRIMMING, PINOT_TRIMMING, SERVER_TRIM_SIZE};
use cutoff_lab::job::Task;
use yew::prelude::*;

use super::of;
use crate::format::{counted, grouped, percent, share};
use crate::state::Landing;
use crate::view::View;
use crate::view::batch::{use_settled, varied};
use crate::widgets::{Tone, badge, button, group, note, refusal};

/// The size that switches a server's trimming off.
const OFF: u64 = 0;

enum Search {
    Try(u64),
    Least(u64),
    /// The answer is wrong even if servers send every group.
    OtherCut,
}

/// `runs` has what each size that was tried has come to.
fn search(runs: &BTreeMap<u64, Summary>) -> Search {
    let Some(untrimmed) = runs.get(&OFF) else { return Search::Try(OFF) };
    if untrimmed.wrong_rows > 0 {
        return Search::OtherCut;
    }
    let sizes = |is_right: bool| {
        runs.iter().skip(1).filter(move |(_, run)| (run.wrong_rows == 0) == is_right).map(|(size, _)| *size)
    };
    let right = sizes(true).next().unwrap_or(untrimmed.totals.peak.max(1));
    let wrong = sizes(false).rfind(|&size| size < right).unwrap_or(0);
    match runs.contains_key(&right) {
        _ if right - wrong > 1 => Search::Try(wrong.midpoint(right)),
        true => Search::Least(right),
        false => Search::Try(right),
    }
}

fn with_size(scenario: &Scenario, size: u64) -> Rc<Scenario> {
    varied(
        scenario,
        &[
            (&GROUP_TRIMMING, Some(PINOT_TRIMMING)),
            (&GROUP_FLUSH_THRESHOLD, None),
            (&SERVER_TRIM_SIZE, Some(size as i64)),
        ],
    )
}

#[component]
pub fn Advice(view: &View) -> Html {
    let base = with_size(&DecisionId::Groups.built_in(&view.run.scenario), OFF);
    let (runs, redraw) = (use_memo(base.clone(), |_| RefCell::new(BTreeMap::new())), use_force_update());
    let state = search(&runs.borrow());
    let size = if let Search::Try(size) = state { Some(size) } else { None };
    let (answers, is_current) =
        use_settled(&view.cx, Vec::from_iter(size.map(|size| (with_size(&base, size), Task::Measure))));
    let (heard, known) = (size.zip(answers.summary(0).and_then(of).cloned()).filter(|_| is_current), runs.clone());
    use_effect(move || {
        if let Some((size, summary)) = heard {
            known.borrow_mut().insert(size, summary);
            redraw.force_update();
        }
    });

    let Some(outline) = &view.run.outline.decisions.groups else { return note("This query is not trimmed.") };
    let runs = runs.borrow();
    let content = match state {
        Search::Try(_) if is_current && answers.error().is_some() => return refusal(answers.error()),
        Search::Try(_) => vec![note("Trying sizes…")],
        Search::OtherCut => {
            let reason = "The answer is wrong even if servers send all they hold. Another cut is the cause, and the stage names it.";
            vec![badge(Tone::Bad, "No trim size is enough", reason)]
        }
        Search::Least(size) => {
            let (own, all) = (runs[&size].totals.sent, runs[&OFF].totals.sent);
            let price = format!(
                "Servers then send {}, which is {} of the {} that they hold.",
                counted(own, "group"),
                percent(share(own, all)),
                grouped(all)
            );
            let title = if size == 1 {
                "Any trim size is exact here".into()
            } else {
                format!("minServerGroupTrimSize = {} is exact here", grouped(size))
            };
            let only_gains =
                outline.ranking.as_ref().is_some_and(|ranking| ranking.is_greatest_sum() || ranking.is_extreme());
            let method = match (size, only_gains) {
                (1, _) => "A server always sends at least five times the LIMIT.",
                (_, true) => "One less gives a wrong answer. If no value is negative, every greater size is exact too.",
                (_, false) => {
                    "One less gives a wrong answer. With this ORDER BY, other sizes on either side may be right or wrong by luck."
                }
            };
            vec![
                badge(Tone::Good, &title, &price),
                note(&format!(
                    "{method} This holds only for these rows, dealt to {} as they are here.",
                    counted(outline.servers, "server")
                )),
                group(
                    "buttons",
                    vec![button("primary", "Use this size", view.cx.load(with_size(&base, size), Landing::Verdict))],
                ),
            ]
        }
    };
    let has_rule = view.run.scenario.rules.contains_key(KEEP.name);
    let whose = has_rule.then(|| note("This advice is for Pinot's own rule, in place of the one on the stage."));
    let content = whose.into_iter().chain(content);
    html! { <div class="stack" aria-busy={size.is_some().to_string()}>{content.collect::<Html>()}</div> }
}
