//! Several designs on the same input, each a real run: a table of what they cost, and a plot of work against memory.

mod bars;
mod list;
mod plot;

use std::rc::Rc;

pub use bars::{draw, jobs};
use cutoff_core::Scenario;
use cutoff_core::run::Summary;
use cutoff_core::scenario::Design;
use cutoff_core::text::{csv_file, csv_text};
use yew::prelude::*;

use crate::controls::kept_field;
use crate::state::{Action, Compared, DESIGNS, TOOL};
use crate::view::batch::{Answers, Batch, use_settled_batch};
use crate::view::{Counter, Outcome, RuleView, View};
use crate::widgets::{Icon, button, group, icon_button, note, problem, toggle, verdict};

const NAME_FIELD: &str = "Name for the design on the stage";

/// How many designs a page shows until it is asked for the rest.
const FIRST_DESIGNS: usize = 3;
const SHOWS_ALL: &str = "all designs";

struct Entry {
    design: Design,
    /// What it changes.
    about: String,
    is_on_stage: bool,
    /// Its place in the scenario's list. The design that follows the person's rule has none.
    listed_at: Option<usize>,
}

pub struct Comparison {
    view: View,
    ruling: &'static RuleView,
    entries: Vec<Entry>,
    batch: Batch,
    /// While a slider moves, they are those of the run before.
    answers: Rc<Answers>,
    is_current: bool,
}

#[hook]
pub fn use_comparison(view: &View, ruling: &'static RuleView) -> Comparison {
    let (scenario, decision) = (&view.run.scenario, ruling.decision);
    let designs = list::designs_of(scenario, &view.cx.lab().resting_rules(), ruling);
    let has_following = designs.len() > list::listed(scenario, ruling).len();
    let jobs = bars::runs_of(&designs, scenario);
    let runs = Vec::from_iter(jobs.iter().map(|(run, _)| run.clone()));
    let (batch, answers, is_current) =
        use_settled_batch(&view.cx, if view.run.finished.is_some() { jobs } else { Vec::new() });
    let entry = |(place, design): (usize, Design)| Entry {
        about: list::differences(&runs[place], if place == 0 { scenario } else { &runs[0] }, decision),
        is_on_stage: list::captured("", &runs[place], decision) == list::captured("", scenario, decision),
        listed_at: match place {
            list::FOLLOWING_PLACE if has_following => None,
            _ => Some(place - usize::from(has_following && place > list::FOLLOWING_PLACE)),
        },
        design,
    };
    let entries = designs.into_iter().enumerate().map(entry).collect();
    let is_current = is_current && view.run.finished.is_some();
    let comparison = Comparison { view: view.clone(), ruling, entries, batch, answers, is_current };

    let rows = is_current.then(|| comparison.rows(|counter, value| counter.text(value), str::to_owned));
    let cx = view.cx.clone();
    use_effect_with(rows.map(|rows| Rc::new(Compared { scenario: scenario.clone(), rows })), move |compared| {
        compared.iter().for_each(|compared| cx.send(Action::Compared(compared.clone())));
    });
    comparison
}

impl Comparison {
    fn summary(&self, place: usize) -> Option<&Summary> {
        self.answers.summary(place).filter(|_| self.answers.jobs.len() == self.entries.len())
    }

    /// The run of the first design whose scenario passes `test`.
    pub fn find(&self, test: impl Fn(&Scenario) -> bool) -> Option<&Summary> {
        self.summary(self.answers.jobs.iter().position(|(run, _)| test(run)).filter(|_| self.is_current)?)
    }

    fn outcome(&self, place: usize) -> Option<Outcome> {
        self.summary(place).map(self.ruling.outcome)
    }

    fn is_wrong(&self, place: usize) -> bool {
        self.outcome(place).is_some_and(|outcome| outcome.is_right == Some(false))
    }

    /// Whether a design costs least among those that are not wrong, and some other one costs more.
    fn is_best(&self, place: usize, counter: &Counter) -> bool {
        let cost = |place: usize| self.summary(place).and_then(counter.read).filter(|_| !self.is_wrong(place));
        let others = || (0..self.entries.len()).filter_map(cost);
        cost(place).is_some_and(|own| others().all(|other| own <= other) && others().any(|other| own < other))
    }

    /// The table as text, with its headings first.
    fn rows(&self, number: fn(&Counter, u64) -> String, text: fn(&str) -> String) -> Vec<Vec<String>> {
        let costs = self.ruling.costs;
        let headings = ["Design", "What it changes", "Result"].into_iter().chain(costs.iter().map(|cost| cost.label));
        let row = |(place, entry): (usize, &Entry)| {
            let outcome = self.outcome(place).map_or("refused".into(), |outcome| outcome.text);
            let cell = |cost| Some(number(cost, self.summary(place).and_then(cost.read)?));
            let words = [&entry.design.name, &entry.about, &outcome].map(|words| text(words));
            words.into_iter().chain(costs.iter().map(|cost| cell(cost).unwrap_or_default())).collect()
        };
        [headings.map(text).collect()].into_iter().chain(self.entries.iter().enumerate().map(row)).collect()
    }

    /// A handler that gives the page's scenario other designs.
    fn listing<Input>(&self, designs: Vec<Design>) -> Callback<Input> {
        let cx = self.view.cx.clone();
        Callback::from(move |_| cx.edit(&|scenario| scenario.designs.clone_from(&designs)))
    }

    fn row(&self, place: usize, entry: &Entry) -> Html {
        let (cx, ruling, design) = (self.view.cx.clone(), self.ruling, entry.design.clone());
        let scenario = self.view.run.scenario.clone();
        let choose = Callback::from(move |_| {
            if let Ok(staged) = list::choosing(&design, &scenario, ruling) {
                let designs = staged.designs.clone();
                cx.send(Action::ChooseDesign(staged.into(), designs));
            }
        });
        let refusal = self.answers.refusal(place);
        let outcome = match (self.outcome(place), refusal) {
            (Some(Outcome { is_right: Some(is_right), text }), _) => verdict(is_right, &text),
            (Some(Outcome { text, .. }), _) => text.into(),
            (None, Some(error)) => problem(&error.message),
            (None, None) => "…".into(),
        };
        let cost = |counter: &Counter| {
            let text = self.summary(place).and_then(counter.read).map(|value| counter.text(value));
            let is_best = self.is_best(place, counter);
            html! { <td data-label={counter.label}>if is_best { <mark>{"best "}</mark> }{text}</td> }
        };
        let mut others = list::listed(&self.view.run.scenario, ruling);
        let remove = entry.listed_at.filter(|_| others.len() > 1).map(|place| {
            others.remove(place);
            icon_button("plain", Icon::Cross, "Remove", self.listing(others))
        });
        html! {
            <tr class={entry.is_on_stage.then_some("selected")}>
                <td>
                    <span class="number">{place + 1}</span>
                    {toggle("link", &entry.design.name, entry.is_on_stage, choose)}
                    {note(&entry.about)}
                </td>
                <td data-label="Result">{outcome}</td>
                {self.ruling.costs.iter().map(cost).collect::<Html>()}
                <td>{remove}</td>
            </tr>
        }
    }

    /// The first few designs and the one on the stage, until the person asks for all of them and their plot.
    pub fn briefly(&self) -> Html {
        let (cx, lab) = (&self.view.cx, self.view.cx.lab());
        // Designs of the person's own, or that a link was sent for, are not folded away.
        let shows_all =
            cx.kept(SHOWS_ALL).unwrap_or(!lab.scenario.designs.is_empty() || lab.kept(TOOL) == Some(DESIGNS));
        let label = if shows_all {
            "Show fewer designs".into()
        } else {
            format!("Show all {} designs, and their plot", self.entries.len())
        };
        let switch = button("link", &label, cx.on(Action::Keep(SHOWS_ALL.into(), (!shows_all).to_string().into())));
        let plot = if shows_all { self.plot() } else { Html::default() };
        html! { <>{self.table_of(shows_all)}{plot}{switch}</> }
    }

    pub fn table(&self) -> Html {
        self.table_of(true)
    }

    fn table_of(&self, shows_all: bool) -> Html {
        let headings = self.ruling.costs.iter().map(|cost| html! { <th>{cost.label}</th> });
        let is_shown = |(place, entry): &(usize, &Entry)| shows_all || *place < FIRST_DESIGNS || entry.is_on_stage;
        let rows = self.entries.iter().enumerate().filter(is_shown).map(|(place, entry)| self.row(place, entry));
        let (batch, jobs) = (self.batch.clone(), self.batch.answers().jobs.clone());
        let again = Callback::from(move |_| batch.start((*jobs).clone()));
        let text = "Select a design to play it. The best is marked among those that are not wrong on this input.";
        html! {
            <>
                <table class={classes!("designs", (!self.is_current).then_some("stale"))} aria-label="Designs">
                    <thead><tr><th>{"Design"}</th><th>{"Result"}</th>{headings.collect::<Html>()}<td></td></tr></thead>
                    <tbody>{rows.collect::<Html>()}</tbody>
                </table>
                {note(&format!("{text} {}", self.ruling.costs_note))}
                {note(if self.entries.iter().any(|entry| entry.is_on_stage) { "" } else { "The design on the stage is not in this list." })}
                if self.is_current { {shows_all.then(|| self.actions())} } else { {group("awaited", vec![self.batch.controls("Run them again", again)])} }
            </>
        }
    }

    fn actions(&self) -> Html {
        let (cx, scenario) = (&self.view.cx, &self.view.run.scenario);
        let (name, field) = kept_field(cx, "design name", NAME_FIELD, "My design");
        let name = Some(name.trim()).filter(|name| !name.is_empty()).unwrap_or("My design");
        let designs = list::adding(name, scenario, self.ruling);
        let add = match designs.len() <= list::MOST {
            true => button("", "Add it", self.listing(designs)),
            false => note(&format!("At most {} are compared. Remove one to add another.", list::MOST)),
        };
        let host = cx.host.clone();
        let csv = csv_file(self.rows(|_, value| value.to_string(), csv_text).into_iter());
        let download = button("", "Download CSV", Callback::from(move |_| host.download("cutoff-designs.csv", &csv)));
        let reset = (!scenario.designs.is_empty()).then(|| button("", "Start again", self.listing(Vec::new())));
        html! { <div class="buttons adding">{field}{add}<span class="gap" />{reset}{download}</div> }
    }
}

/// The comparison as a tool.
pub fn tool(view: &View) -> Html {
    html! { <Designs ..view.clone() /> }
}

#[component]
fn Designs(view: &View) -> Html {
    let Some(ruling) = view.ruling() else {
        return note("The query has no DISTINCT, join or streaming window, and so no designs to compare.");
    };
    html! { <Compare key={ruling.decision as usize} view={view.clone()} {ruling} /> }
}

#[derive(Properties)]
struct Props {
    view: View,
    ruling: &'static RuleView,
}

impl PartialEq for Props {
    fn eq(&self, other: &Self) -> bool {
        self.view == other.view
    }
}

#[component]
fn Compare(Props { view, ruling }: &Props) -> Html {
    let comparison = use_comparison(view, ruling);
    html! { <>{comparison.table()}{comparison.plot()}</> }
}
