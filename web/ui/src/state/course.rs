//! A lesson as one learner goes through it.

use std::rc::Rc;

use cutoff_core::{Error, Scenario, json};
use cutoff_lab::Document;
use cutoff_lab::homework::{Answer, Goal};
use cutoff_lab::lesson::{Lesson, Moment};

use super::{Lab, Landing, Mark, Selection, State};
use crate::format::read_number;

#[derive(Clone, Debug)]
pub struct Course {
    /// It names its own start, so it stays whole when the learner changes the scenario.
    pub lesson: Rc<Lesson>,
    /// One for each step.
    pub scenarios: Rc<[Rc<Scenario>]>,
    pub step: usize,
}

impl Course {
    pub fn of(holder: &Document) -> Result<Option<Self>, Error> {
        let Some(mut lesson) = holder.lesson.clone() else { return Ok(None) };
        let scenarios: Rc<[_]> = lesson.scenarios(&holder.scenario)?.into_iter().map(Rc::new).collect();
        lesson.start.get_or_insert_with(|| Box::new(holder.scenario.bare()));
        let step = (holder.view.lesson_step.unwrap_or(0) as usize).min(scenarios.len() - 1);
        Ok(Some(Self { lesson: Rc::new(lesson), scenarios, step }))
    }

    pub fn goal(&self) -> Option<&Goal> {
        self.lesson.steps[self.step].goal.as_ref()
    }

    /// The name that the text in the step's field for a number is kept under.
    pub fn typed_name(&self) -> String {
        format!("typed {}", self.answer_name(self.step))
    }

    /// The name that an answer is kept under. Answers are the learner's own, so links do not carry them.
    fn answer_name(&self, step: usize) -> String {
        format!("answer {step} in {}", self.lesson.title)
    }

    /// The names of all that the learner has answered or typed, each with the name that Start again moves it to.
    fn names(&self) -> Vec<(String, String)> {
        let of_step = |step| [self.answer_name(step), Self { step, ..self.clone() }.typed_name()];
        (0..self.scenarios.len()).flat_map(of_step).map(|name| (name.clone(), format!("earlier {name}"))).collect()
    }

    pub fn is_last(&self) -> bool {
        self.step + 1 == self.scenarios.len()
    }
}

impl Lab {
    /// What the learner answered at a step of the lesson. An earlier edition of it may have asked something else there.
    pub fn answer(&self, step: usize) -> Option<Answer> {
        let course = self.course.as_ref()?;
        let answer = json::parse(self.kept(&course.answer_name(step))?, "answer").ok();
        answer.filter(|answer| course.lesson.steps[step].takes(answer))
    }

    /// Whether the learner has answered or changed anything in the lesson.
    pub fn has_answers(&self) -> bool {
        let steps = self.course.as_ref().map_or(0, |course| course.scenarios.len());
        (0..steps).filter_map(|step| self.answer(step)).any(|answer| answer != Answer::default())
    }

    /// Whether Start again has set answers aside.
    pub fn has_earlier_answers(&self) -> bool {
        self.course.iter().flat_map(Course::names).any(|(_, earlier)| self.kept.contains_key(&earlier))
    }

    fn keep_answer(&mut self, answer: &Answer) {
        if let Some(name) = self.course.as_ref().map(|course| course.answer_name(course.step)) {
            self.keep(&name, &json::print(answer));
        }
    }

    pub fn typed_number(&self) -> Option<f64> {
        read_number(self.kept(&self.course.as_ref()?.typed_name())?).filter(|number| number.is_finite())
    }

    /// The next step tells what was right, so only the first answer to a prediction counts.
    fn settle_prediction(&mut self, answer: &Answer) {
        let asking = self.course.as_ref().filter(|course| course.lesson.steps[course.step].is_prediction());
        if asking.is_some_and(|course| self.answer(course.step).is_none()) {
            self.keep_answer(answer);
        }
    }

    /// At a step with a goal, the answer is whatever the learner has changed of what the goal allows.
    pub(super) fn follow_goal(&mut self) {
        let Some(course) = self.course.clone() else { return };
        let Some(goal) = course.goal() else { return };
        let given = &course.scenarios[course.step];
        let mut answer = goal.answer(given, &self.home());
        if goal.takes_sql() {
            let is_rewritten = self.scenario.query != given.query;
            // The stage has the step's own query again after Back or a reload, and then the learner's returns to the editor.
            let earlier = self.answer(course.step).and_then(|earlier| earlier.sql);
            earlier
                .filter(|_| self.typed.is_none() && !is_rewritten)
                .into_iter()
                .for_each(|sql| self.type_sql(sql.into()));
            let is_unsettled = self.typed.as_ref().is_some_and(|typed| typed.is_unread() || typed.refusal().is_some());
            answer.sql = (is_rewritten || is_unsettled).then(|| self.editor_text().to_string());
        }
        self.keep_answer(&answer);
    }

    /// The scenario of the lesson's step, with the learner's changes if it has a goal.
    fn scripted(&self) -> Option<Scenario> {
        let course = self.course.as_ref()?;
        let given = &course.scenarios[course.step];
        let attempt = course
            .goal()
            .zip(self.answer(course.step))
            .and_then(|(goal, own)| goal.attempt(given, &Answer { sql: None, ..own }).ok());
        Some(attempt.unwrap_or_else(|| (**given).clone()))
    }

    /// Takes the learner's solution of the step's goal out of a scenario that is to leave the page.
    pub(super) fn withhold_solution(&self, scenario: &mut Scenario) {
        let Some((course, goal)) = self.course.as_ref().and_then(|course| Some((course, course.goal()?))) else {
            return;
        };
        goal.copy_choices(&course.scenarios[course.step], scenario);
    }

    /// Puts it into one that is being opened, so that an earlier entry of the browser's history does not undo it.
    pub(super) fn with_solution(&self, mut scenario: Scenario) -> Scenario {
        let Some(course) = &self.course else { return scenario };
        let is_begun = self.answer(course.step).is_some_and(|answer| answer != Answer::default());
        if let Some((goal, own)) = course.goal().filter(|_| is_begun).zip(self.scripted()) {
            goal.copy_choices(&own, &mut scenario);
        }
        scenario
    }

    /// Sets the answers aside, from where [`Self::restore_answers`] brings them back.
    pub(super) fn set_answers_aside(&mut self) {
        if self.has_answers() {
            self.move_kept(self.course.iter().flat_map(Course::names).collect());
        }
    }

    pub(super) fn restore_answers(&mut self) {
        self.move_kept(self.course.iter().flat_map(Course::names).map(|(name, earlier)| (earlier, name)).collect());
    }

    fn move_kept(&mut self, moves: Vec<(String, String)>) {
        for (from, to) in moves {
            match self.kept.remove(&from) {
                Some(text) => self.kept.insert(to, text),
                None => self.kept.remove(&to),
            };
        }
    }
}

impl State {
    /// The lesson of the open page.
    pub fn course(&self) -> Option<&Course> {
        self.lab().course.as_ref()
    }

    pub fn is_on_script(&self) -> bool {
        let Some(course) = self.course() else { return false };
        let (given, own) = (&course.scenarios[course.step], self.lab().home());
        // The same setting can be written in several ways, so a goal's changes are undone before comparing.
        let without_changes = |scenario: &Scenario| {
            let mut scenario = scenario.clone();
            for goal in course.goal().into_iter() {
                if goal.takes_sql() {
                    (scenario.query, scenario.tables) = (given.query.clone(), given.tables.clone());
                }
                goal.settings().for_each(|setting| setting.set(&mut scenario, setting.get(given)));
                goal.rules().for_each(|rule| drop(scenario.rules.remove(rule.name)));
            }
            scenario
        };
        without_changes(given) == without_changes(&own)
    }

    /// Whether the lesson is asking what will happen. Whatever would give that away is then hidden.
    pub fn is_predicting(&self) -> bool {
        // No step follows the last, so that one shows its own answer.
        let is_revealed = |course: &Course| course.is_last() && self.lab().answer(course.step).is_some();
        let is_asking = |course: &Course| course.lesson.steps[course.step].is_prediction() && !is_revealed(course);
        self.course().is_some_and(is_asking) && self.is_on_script()
    }

    /// The lesson as its teacher handed it out.
    pub fn lesson_start(&self, with_rows: bool) -> Option<Document> {
        let Document { lesson, view, .. } = self.document(with_rows);
        let mut lesson = lesson?;
        let mut start = Document::from(*lesson.start.take()?);
        start.lesson = Some(lesson);
        start.view.page = view.page;
        Some(start)
    }

    /// Each step is an entry in the browser's history, so Back returns to the step before.
    pub(super) fn teach(&mut self, step: usize) {
        // A number that has been typed is an answer. A question that has none stays open.
        let number = self.lab().typed_number();
        if number.is_some() && self.course().is_some_and(|course| course.step < step) {
            self.lab_mut().settle_prediction(&Answer { number, ..Answer::default() });
        }
        // SQL that answers a goal is kept as that answer, and must not follow the learner to another step.
        if self
            .course()
            .is_some_and(|course| step < course.scenarios.len() && course.goal().is_some_and(Goal::takes_sql))
        {
            self.lab_mut().typed = None;
        }
        let Some(course) = self.lab_mut().course.as_mut().filter(|course| step < course.scenarios.len()) else {
            return;
        };
        course.step = step;
        let steps = &course.lesson.steps[..=step];
        let opening = steps.iter().rev().find(|step| step.operator.is_some() || step.node.is_some());
        let (operator, node) =
            opening.map_or((None, None), |step| (step.operator, step.node.as_ref().map(ToString::to_string)));
        let landing = match steps[step].at {
            Moment::Start => Landing::At(Mark::Step(0)),
            Moment::Play => Landing::PlayFrom(Mark::Step(0)),
            Moment::End => Landing::Verdict,
            Moment::Step(step) => Landing::At(Mark::Step(step as usize)),
            Moment::Decision(number) => Landing::At(Mark::Decision(number as usize)),
        };
        let scenario = self.lab().scripted().unwrap_or_default();
        self.lab_mut().broken = None;
        self.lab_mut().operator = operator;
        self.lab_mut().node = node.map(Selection::Named);
        self.visits += 1;
        self.load(scenario, landing);
    }

    /// The rules that a lesson has set go with it, since most are there to be broken. One that the learner wrote stays.
    pub(super) fn end_lesson(&mut self) {
        let Some(course) = self.lab_mut().course.take() else { return };
        let mut scenario = (*self.lab().scenario).clone();
        for (name, rule) in &course.scenarios[course.step].rules {
            if scenario.rules.get(name) == Some(rule) {
                scenario.rules.remove(name);
            }
        }
        if scenario != *self.lab().scenario {
            self.load(scenario, Landing::Verdict);
        }
    }

    pub(super) fn answer(&mut self, answer: &Answer) {
        let Some(next) = self.course().map(|course| course.step + 1) else { return };
        self.lab_mut().settle_prediction(answer);
        self.teach(next);
    }
}
