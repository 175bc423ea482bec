//! Everything that an instance remembers, and the one reducer that changes it.

mod belongings;
mod course;
mod document;
mod embed;
mod intake;
mod lab;
mod prose;
mod replies;
mod rule;
mod run;
mod selection;
mod sql;
mod sql_edit;
mod store;
mod tables;
pub mod topics;
mod undo;
mod work;
mod workload;

use std::rc::Rc;

pub use belongings::{Arrival, is_same_run, unused};
pub use course::Course;
use cutoff_core::formula::Question;
use cutoff_core::query::{Expr, Statements, WithSpans};
use cutoff_core::run::Viewing;
use cutoff_core::scenario::{Design, Marked, Setting};
use cutoff_core::{Error, Scenario};
use cutoff_lab::PageName;
use cutoff_lab::homework::Answer;
use cutoff_lab::job::Task;
pub use embed::{Attributes, Embed, PIECES, Panel, Piece, setting_in};
pub use intake::Brought;
pub use lab::{CALIBRATE, COMPARE, Compared, DESCRIBE_STREAM, DESIGNS, Lab, Landing, RISK, Status, TIMELINE, TOOL};
pub use replies::ReplyBox;
pub use rule::{Broken, Draft, tables_read};
pub use run::{Mark, Run};
pub use selection::{Selected, Selection};
pub use sql::Typed;
pub use sql_edit::{option_name, set_line};
pub use store::Dispatcher;
pub use tables::OwnTable;
use topics::{TOPICS, Topic};
use undo::Removed;

use crate::engine;

/// The rows that come with a run. Further pages are fetched when asked for.
pub const FIRST_ROWS: u64 = 20;
pub const SPEEDS: [f64; 4] = [1.0, 2.0, 4.0, 0.5];

#[derive(Clone, Debug, Default)]
pub struct State {
    pub page: usize,
    labs: Vec<Lab>,
    pub speed: usize,
    /// `None` follows the system.
    pub dark: Option<bool>,
    /// Whether the user asked for reduced motion.
    still: bool,
    runs: u32,
    /// Counts the pages, samples and scenarios that have been opened. Each is an entry in the browser's history.
    pub visits: u32,
    /// The visit at which the user brought something that a tool shows, which is then scrolled to.
    pub tool_brought_at: Option<u32>,
    /// Counts the runs that a tool has put on the stage to be played.
    pub replays: u32,
    /// Why something that the user asked for, other than a run, did not happen.
    pub notice: Option<String>,
    /// `None` on the full site.
    pub embed: Option<Rc<Embed>>,
    /// Whether the instance is out of view.
    pub resting: bool,
    pub presenting: bool,
    /// The tables that the user has made of their files.
    pub own: Rc<Vec<OwnTable>>,
}

#[derive(Clone)]
pub enum Action {
    Open(usize),
    Sample(usize),
    /// Opens a page on its sample of this name.
    Explain(PageName, &'static str),
    Set(&'static Setting, Option<i64>),
    RemoveWatermarks,
    /// Changes the scenario in place.
    Load(Rc<Scenario>, Landing),
    /// Puts another run on the stage, as a new entry in the browser's history. The person's work stays.
    Visit(Rc<Scenario>, Landing),
    /// The same for other data, on which the rules go on running.
    UseData(Rc<Scenario>),
    /// Plays a design's run, and writes out the list of designs.
    ChooseDesign(Rc<Scenario>, Vec<Design>),
    /// Brings back the work that was removed last.
    Undo,
    ForgetRemoved,
    Type(Rc<str>),
    /// What the parser made of a typed text.
    HeardSql(Rc<str>, Box<Result<Statements, Error>>),
    TypeRule(&'static Question, Rc<str>),
    HeardRule(&'static Question, Rc<str>, Box<Result<Option<WithSpans<Expr>>, Error>>),
    /// Goes back to the built-in rule.
    DropRule(&'static Question),
    /// Runs the person's rule again, after a run that was made without it.
    WakeRule(&'static Question),
    Break(Rc<Broken>),
    LeaveCounterexample,
    /// Adds queries to the workload.
    Mark(Vec<Marked>),
    Compared(Rc<Compared>),
    /// Keeps a text under a name; see [`Lab::kept`].
    Keep(String, Rc<str>),
    Heard(u32, Box<engine::Answer>),
    Cancel,
    Retry,
    Seek(usize),
    Step(isize),
    /// Forward or back to the nearest event that is not routine.
    Decision(bool),
    /// A step of playback.
    Tick(usize),
    TogglePlay,
    NextSpeed,
    Dark(bool),
    Pin,
    Follow(u32),
    Unpin,
    /// Puts the pinned run on the stage, and pins the one that was there.
    Swap,
    HeardPin(Box<engine::Answer>),
    Operator(PageName),
    /// Selects a node of the plan.
    Node(usize),
    Notify(Option<String>),
    Present(bool),
    /// Goes to a step of the lesson, or with `None` ends it.
    Lesson(Option<usize>),
    RestartLesson,
    /// Brings back the answers from before the lesson was started again.
    RestoreAnswers,
    /// Answers the lesson's question, and goes on.
    Answer(Answer),
}

impl State {
    /// Nothing runs until a page or a scenario is opened.
    pub fn new(still: bool) -> Self {
        let labs = TOPICS.iter().map(|topic| Lab::new(Some(0), topic.samples[0].scenario())).collect();
        Self { labs, still, ..Self::default() }
    }

    pub fn topic(&self) -> &'static Topic {
        &TOPICS[self.page]
    }

    pub fn lab(&self) -> &Lab {
        &self.labs[self.page]
    }

    /// The page whose stage suits a scenario: the open one, or the Query page if the SQL has outgrown it.
    pub fn face(&self, scenario: &Scenario) -> &'static Topic {
        let draws_plan = self.focus().is_some() || self.pieces().contains(&Piece::Plan);
        if !draws_plan && (self.topic().shows)(scenario) {
            self.topic()
        } else {
            &TOPICS[topics::index(PageName::Query)]
        }
    }

    /// Whether the page is laid out around its editor.
    pub fn is_workbench(&self) -> bool {
        self.topic().name == PageName::Query && self.embed.is_none() && !self.presenting
    }

    /// What the page asks of the engine for its stage.
    pub fn task(&self, scenario: &Scenario) -> Task {
        Task::Watch { rows: FIRST_ROWS, viewing: Viewing { key: self.lab().key, ..self.face(scenario).viewing } }
    }

    /// Makes a scenario the page's, and runs it. Any work that it lacks can be brought back.
    fn load(&mut self, mut scenario: Scenario, landing: Landing) {
        self.name_samples_apart(&mut scenario);
        let samples = (0..self.topic().samples.len()).rev().map(|place| (place, self.sample(place)));
        let with_its_data = samples.filter(|(_, sample)| topics::has_same_data(sample, &scenario));
        let likeness = |(place, sample): &(usize, Scenario)| (*sample == scenario, self.lab().sample == Some(*place));
        let sample = with_its_data.max_by_key(likeness).map(|(place, _)| place);
        let lab = self.lab_mut();
        lab.sample = sample;
        lab.note_missing(&scenario);
        let text = lab.typed.as_ref().map(|typed| typed.text.clone());
        let earlier = std::mem::replace(&mut lab.scenario, Rc::new(scenario));
        lab.follow_scenario();
        lab.note_left(&earlier, text);
        self.rerun(landing);
    }

    /// The same for a change to the page's own scenario, which SQL that the person wrote then follows.
    fn edit(&mut self, mut scenario: Scenario, landing: Landing) {
        self.name_samples_apart(&mut scenario);
        self.lab_mut().follow_edit(&scenario);
        self.load(scenario, landing);
    }

    fn open_sample(&mut self, sample: usize) {
        let mut scenario = self.sample(sample);
        let lab = self.lab_mut();
        lab.keep_counts();
        lab.give_counts(&mut scenario);
        lab.key = 0;
        lab.operator = None;
        lab.node = None;
        // The sample's own text is shown, also if the person's has the same query.
        let (earlier, text) = (lab.scenario.clone(), lab.typed.take().map(|typed| typed.text));
        self.visits += 1;
        self.stage_data(scenario, Landing::Verdict);
        let lab = self.lab_mut();
        lab.sample = Some(sample);
        lab.note_left(&earlier, text);
    }

    fn lab_mut(&mut self) -> &mut Lab {
        &mut self.labs[self.page]
    }

    /// Asks for a run of the lab's scenario. An answer to any earlier one is then ignored.
    fn rerun(&mut self, landing: Landing) {
        self.runs += 1;
        self.replays += u32::from(landing == Landing::Play && self.lab().good.is_some());
        let status = Status::Running(self.runs);
        let lab = self.lab_mut();
        lab.abandon(status);
        lab.follow_scenario();
        lab.follow_rules();
        lab.follow_goal();
        lab.playing = false;
        lab.landing = landing;
        lab.pin_refusal = None;
    }

    pub fn apply(&mut self, action: Action) {
        let still = self.still;
        let repeats = self.embed.as_ref().is_some_and(|embed| embed.repeats);
        let lab = self.lab_mut();
        match action {
            Action::Open(page) => {
                lab.playing = false;
                self.page = page;
                self.visits += 1;
                if self.lab().good.is_none() || matches!(self.lab().status, Status::Running(..)) {
                    self.rerun(self.lab().landing);
                }
            }
            Action::Sample(sample) => self.open_sample(sample),
            Action::Explain(page, sample) => {
                self.page = topics::index(page);
                self.open_sample(self.topic().samples.iter().position(|own| own.name == sample).unwrap_or_default());
            }
            Action::Set(setting, value) => {
                setting.set(Rc::make_mut(&mut lab.scenario), value);
                self.rerun(Landing::Verdict);
            }
            Action::RemoveWatermarks => {
                Rc::make_mut(&mut lab.scenario).watermarks = None;
                self.rerun(Landing::Verdict);
            }
            Action::Load(scenario, landing) => self.edit(Rc::unwrap_or_clone(scenario), landing),
            Action::Visit(scenario, landing) => {
                self.visits += 1;
                self.stage(Rc::unwrap_or_clone(scenario), landing);
            }
            Action::UseData(data) => {
                self.visits += 1;
                self.stage_data(Rc::unwrap_or_clone(data), Landing::Play);
            }
            Action::ChooseDesign(run, designs) => {
                self.visits += 1;
                self.choose_design(Rc::unwrap_or_clone(run), designs);
            }
            Action::Undo => self.undo(),
            Action::ForgetRemoved => lab.removed.clear(),
            Action::Type(text) => lab.type_sql(text),
            Action::HeardSql(text, parsed) => self.hear_sql(text, *parsed),
            Action::TypeRule(question, text) => lab.type_rule(question.name, text),
            Action::HeardRule(question, text, parsed) => self.hear_rule(question, text, *parsed),
            Action::DropRule(question) => self.drop_rule(question),
            Action::WakeRule(question) => self.wake_rule(question),
            Action::LeaveCounterexample => self.leave_counterexample(),
            Action::Mark(queries) => self.mark(queries),
            Action::Break(broken) => self.show_broken(broken),
            Action::Compared(compared) => lab.compared = Some(compared),
            Action::Keep(name, text) => drop(lab.kept.insert(name, text)),
            Action::Heard(run, answer) if lab.status == Status::Running(run) => {
                let plays = matches!(lab.landing, Landing::Play | Landing::PlayFrom(_));
                let landing = if still && plays { Landing::Verdict } else { lab.landing };
                let answer = answer.map_err(|error| self.with_tables_at_hand(&self.lab().scenario, error));
                let focus = self.focus().map(str::to_owned);
                self.lab_mut().hear(answer, landing, focus.as_deref());
            }
            Action::Heard(..) => {}
            Action::Follow(key) => {
                let landing = lab.staying();
                lab.key = key;
                self.rerun(landing);
            }
            Action::Cancel => lab.abandon(Status::Cancelled),
            Action::Retry => {
                // A link whose files had to be asked for still opens at its step.
                let landing = match lab.status {
                    Status::Refused(_) => lab.landing,
                    Status::Ready => lab.staying(),
                    _ => Landing::Verdict,
                };
                self.rerun(landing);
            }
            Action::Seek(_) | Action::Step(_) | Action::Decision(_) | Action::TogglePlay
                if lab.scenario.profile.is_some() => {}
            Action::Seek(cursor) => lab.seek(cursor),
            Action::Step(steps) => lab.seek(lab.after_steps(steps)),
            Action::Decision(forward) => lab.seek_decision(forward),
            Action::Tick(steps) if lab.playing => lab.tick(steps, repeats),
            Action::Tick(_) => {}
            Action::TogglePlay if lab.playing => lab.playing = false,
            Action::TogglePlay => lab.play_from(lab.cursor),
            Action::NextSpeed => self.speed = (self.speed + 1) % SPEEDS.len(),
            Action::Dark(dark) => self.dark = Some(dark),
            Action::Pin if lab.good.is_none() => {}
            Action::Pin => {
                lab.unpin();
                lab.pinned = lab.good.clone();
                lab.keep(TOOL, COMPARE);
            }
            Action::Unpin => lab.unpin(),
            Action::HeardPin(answer) => lab.hear_pin(*answer),
            Action::Operator(operator) => {
                lab.operator = Some(operator);
                lab.node = None;
            }
            Action::Node(node) => {
                let of = lab.shown().and_then(|run| run.outline.nodes.get(node)).cloned();
                lab.node = of.map(|of| Selection::Picked(node, of));
                lab.operator = None;
            }
            Action::Notify(notice) => self.notice = notice,
            Action::Present(presenting) => self.presenting = presenting,
            Action::Lesson(Some(step)) => self.teach(step),
            Action::Lesson(None) => self.end_lesson(),
            Action::RestartLesson => {
                lab.set_answers_aside();
                self.teach(0);
            }
            Action::RestoreAnswers => {
                lab.restore_answers();
                self.teach(0);
            }
            Action::Answer(answer) => self.answer(&answer),
            Action::Swap => {
                if let Some(pinned) = std::mem::replace(&mut lab.pinned, lab.good.clone()) {
                    self.return_to((*pinned.scenario).clone(), Landing::Verdict);
                }
            }
        }
    }
}

#[cfg(test)]
mod random_tests;
#[cfg(test)]
mod tests;
