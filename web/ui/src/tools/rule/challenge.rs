//! "Try to break it": the search for a counterexample, and what it has come to.

use std::rc::Rc;

use cutoff_core::Scenario;
use cutoff_core::challenge::Findings;
use cutoff_core::decisions::DecisionId;
use cutoff_core::scenario::TableSource;
use cutoff_core::text::joined;
use cutoff_lab::job::{Reply, Task};
use yew::prelude::*;

use crate::format::{counted, grouped};
use crate::state::{Action, Broken, State, Status, TOOL, tables_read};
use crate::view::batch::{Answers, Batches, Jobs, Origin, use_kept_batch};
use crate::view::{Found, Page, RuleView, View};
use crate::widgets::{Tone, button};

/// The search is cut into jobs, so that workers can share it and Cancel is quick.
const SEARCH_JOBS: usize = 20;
const TRIES_IN_A_JOB: u32 = 250;
/// After the search come two runs on the user's own data.
const OWN_RUN: usize = SEARCH_JOBS;
const BUILT_IN_RUN: usize = SEARCH_JOBS + 1;
/// A counterexample with more rows than this is not written out.
const LISTED_ROWS: usize = 24;

fn jobs(scenario: &Rc<Scenario>, decision: DecisionId) -> Jobs {
    let search =
        |job: u32| (scenario.clone(), Task::Challenge(decision, job * TRIES_IN_A_JOB..(job + 1) * TRIES_IN_A_JOB));
    let measured = [scenario.clone(), Rc::new(decision.built_in(scenario))].map(|scenario| (scenario, Task::Measure));
    (0..SEARCH_JOBS as u32).map(search).chain(measured).collect()
}

/// What the jobs have found, up to the first that has not finished. So the number of workers changes nothing.
fn findings(answers: &Answers) -> Findings {
    let mut all = Findings::default();
    for job in 0..SEARCH_JOBS {
        let Some(Reply::Searched(found)) = answers.reply(job).filter(|_| all.counterexample.is_none()) else { break };
        all.tried += found.tried;
        all.counterexample.clone_from(&found.counterexample);
        if found.counterexample.is_some() || found.notes.len() > all.notes.len() {
            all.notes.clone_from(&found.notes);
        }
    }
    all
}

fn batch_name(decision: DecisionId) -> String {
    format!("challenge of {}", decision.questions()[0].name)
}

/// The counterexample on the stage, or else a search that has found none. A counterexample's rows are made up.
pub fn found(state: &State, page: &Page, batches: &Batches) -> Option<Found> {
    let lab = state.lab();
    let run = lab.good.as_ref()?;
    let ruling = (page.ruling)(lab, run)?;
    let sentence = match lab.broken.as_ref().and_then(|_| (ruling.broken)(run)) {
        Some(how) => format!("A counterexample: {how} The input is {}.", input_of(&lab.scenario)),
        None => {
            let (answers, origin) = batches.finished(state, &batch_name(ruling.decision))?;
            let found = Some(findings(&answers)).filter(|found| found.counterexample.is_none() && found.tried > 0)?;
            let tried = origin.fits(&lab.home_as_written()).then(|| counted(found.tried.into(), "small input"))?;
            format!("None of {tried} broke the rule, which is no proof.")
        }
    };
    Some(Found { sentence, rows: Vec::new() })
}

fn input_of(scenario: &Scenario) -> String {
    let tables = Vec::from_iter(tables_read(scenario));
    joined(tables.iter().map(|(name, table)| format!("{name}: {}", written_out(table))), "; ")
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub view: View,
    /// What goes before the button, and what goes between that line and the outcome.
    pub editor: Html,
    pub children: Html,
}

#[component]
pub fn Challenge(Props { view, editor, children }: &Props) -> Html {
    let (cx, lab) = (&view.cx, view.cx.lab());
    let ruling = view.ruling();
    let decision = ruling.map_or(DecisionId::Distinct, |ruling| ruling.decision);
    let batch = use_kept_batch(cx, &batch_name(decision));
    let home = lab.home_as_written();
    let is_current = batch.origin().is_some_and(|origin| origin.fits(&home));
    let answers = batch.answers();
    let found = findings(&answers);
    {
        let (cx, batch, home) = (cx.clone(), batch.clone(), home.clone());
        let how_found = format!(
            "It was found at try {}, and then made smaller. {}",
            grouped(found.tried.into()),
            found.notes.join(" ")
        );
        // A search for a rule that has changed since is of no use, and a counterexample ends one.
        let is_over = !answers.jobs.is_empty() && (!is_current || found.counterexample.is_some());
        use_effect_with((is_over, found.counterexample.clone().filter(|_| is_current)), move |(is_over, json)| {
            if *is_over {
                batch.start(Vec::new());
            }
            if let Some(counterexample) = json.as_ref().and_then(|json| Scenario::from_json(json).ok()) {
                cx.send(Action::Break(Rc::new(Broken {
                    decision,
                    counterexample: counterexample.into(),
                    how_found,
                    home,
                })));
            }
        });
    }
    let Some(ruling) = ruling else { return Html::default() };
    let starter = batch.clone();
    let start = Callback::from(move |_| {
        starter.start_from(Origin { scenario: home.clone(), tried: Vec::new() }, jobs(&home, decision));
    });
    let is_typing = lab.drafts.values().any(|draft| draft.is_unread());
    let has_searched = is_current && answers.reply(SEARCH_JOBS - 1).is_some() && found.counterexample.is_none();
    let outcome = if has_searched && !lab.is_outdated() {
        survived(view, ruling, &answers, &found)
    } else {
        broken(view, ruling)
    };
    // A poor estimate is slow, and never wrong.
    let can_break = !ruling.wrong.is_empty();
    html! {
        <>
            <div class="line">
                {editor.clone()}
                if can_break {
                    <fieldset role="none" disabled={is_typing || lab.is_outdated()} >{batch.controls("Try to break it", start)}</fieldset>
                }
            </div>
            {children.clone()}
            <div class="outcome" role="status" aria-label="Outcome of the search">{outcome}{way_back(view)}</div>
        </>
    }
}

fn told(tone: Tone, title: &str, text: &str) -> Html {
    html! { <p class={tone.class()}><strong>{title}</strong>{" "}{text}</p> }
}

fn survived(view: &View, ruling: &RuleView, answers: &Answers, found: &Findings) -> Html {
    if found.tried == 0 {
        let measure = button("", "Measure the risk", view.cx.on(Action::Keep(TOOL.into(), crate::state::RISK.into())));
        return html! { <>{told(Tone::Warn, "Not searched.", &found.notes.join(" "))}{view.cx.state.embed.is_none().then_some(measure)}</> };
    }
    let runs = answers.summary(OWN_RUN).zip(answers.summary(BUILT_IN_RUN));
    let work = runs.and_then(|(own, built_in)| ruling.decision.work_compared(own, built_in));
    let text = format!(
        "That is no proof: the search only looked for one on which {}. {} {}",
        ruling.wrong,
        work.unwrap_or_default(),
        found.notes.join(" ")
    );
    let is_wrong_at_home = runs.is_some_and(|(own, _)| ruling.decision.has_gone_wrong(own));
    told(
        if is_wrong_at_home { Tone::Bad } else { Tone::Good },
        &format!("It survived {}.", counted(found.tried.into(), "input")),
        &text,
    )
}

/// How the rule fares on the counterexample that is on the stage.
fn broken(view: &View, ruling: &RuleView) -> Html {
    let lab = view.cx.lab();
    let Some(broken) = lab.broken.as_ref().filter(|_| lab.status == Status::Ready && !lab.is_outdated()) else {
        return Html::default();
    };
    let Some(how) = (ruling.broken)(&view.run) else {
        return told(Tone::Plain, "Your change gets this input right.", "Try to break it again.");
    };
    let tables = Vec::from_iter(tables_read(&lab.scenario));
    let rows: usize = tables.iter().flat_map(|(_, table)| table.segments.iter().flatten()).map(Vec::len).sum();
    let listed = input_of(&lab.scenario);
    let input = if rows <= LISTED_ROWS { format!(" The input is {listed}.") } else { String::new() };
    // A compact figure draws the input, and has no room to tell of the search.
    let is_compact = !view.cx.state.pieces().is_empty();
    let input = if is_compact { String::new() } else { input };
    let how_found = if is_compact { "" } else { &broken.how_found };
    match lab.is_as_found() {
        true => told(
            Tone::Bad,
            &format!("Broken by {}.", counted(rows as u64, "row")),
            &format!("{how}{input} {how_found}"),
        ),
        false => told(Tone::Bad, "This input still breaks it.", &format!("{how}{input}")),
    }
}

/// `[1, 2] [2]`, with each segment in brackets.
fn written_out(table: &TableSource) -> String {
    let row = |cells: &Vec<_>| if cells.len() == 1 { joined(cells, "") } else { format!("({})", joined(cells, ", ")) };
    let segments = table.segments.iter().flatten().map(|rows| format!("[{}]", joined(rows.iter().map(row), ", ")));
    Some(joined(segments, " ")).filter(|text| !text.is_empty()).unwrap_or("no rows".into())
}

fn way_back(view: &View) -> Option<Html> {
    let lab = view.cx.lab();
    lab.broken.as_ref().map(|_| button("", "Back to your data", view.cx.on(Action::LeaveCounterexample)))
}
