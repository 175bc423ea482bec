//! A lesson as one learner goes through it.

use std::rc::Rc;

use cutoff_core::scenario::lesson::{Lesson, Moment};
use cutoff_core::{Error, Scenario};

use super::{Lab, Landing, Mark, State};

#[derive(Clone, Debug)]
pub struct Course {
    /// It names its own start, so it stays whole when the learner changes the scenario.
    pub lesson: Rc<Lesson>,
    /// One for each step.
    pub scenarios: Rc<[Rc<Scenario>]>,
    pub step: usize,
}

impl Course {
    pub(super) fn of(holder: &Scenario) -> Result<Option<Self>, Error> {
        let Some(mut lesson) = holder.lesson.clone() else { return Ok(None) };
        let scenarios: Rc<[_]> = lesson.scenarios(holder)?.into_iter().map(Rc::new).collect();
        lesson.start.get_or_insert_with(|| Box::new(holder.bare()));
        let step = (holder.view.lesson_step.unwrap_or(0) as usize).min(scenarios.len() - 1);
        Ok(Some(Self { lesson: Rc::new(lesson), scenarios, step }))
    }

    /// The name that a prediction is kept under. Predictions are the learner's own, so links do not carry them.
    fn guess_name(&self, step: usize) -> String {
        format!("guess {step} in {}", self.lesson.title)
    }
}

impl Lab {
    /// What the learner predicted at a step of the lesson.
    pub fn guess(&self, step: usize) -> Option<usize> {
        self.kept(&self.course.as_ref()?.guess_name(step))?.parse().ok()
    }

    pub(super) fn forget_guesses(&mut self) {
        let Some(course) = &self.course else { return };
        for step in 0..course.scenarios.len() {
            self.kept.remove(&course.guess_name(step));
        }
    }
}

impl State {
    /// The lesson of the open page.
    pub fn course(&self) -> Option<&Course> {
        self.lab().course.as_ref()
    }

    pub fn is_on_script(&self) -> bool {
        self.course().is_some_and(|course| course.scenarios[course.step] == self.lab().scenario)
    }

    /// Whether the lesson is asking what will happen. Whatever would give that away is then hidden.
    pub fn is_predicting(&self) -> bool {
        self.is_on_script() && self.course().is_some_and(|course| !course.lesson.steps[course.step].choices.is_empty())
    }

    /// Each step is an entry in the browser's history, so Back returns to the step before.
    pub(super) fn teach(&mut self, step: usize) {
        let Some(course) = self.lab_mut().course.as_mut().filter(|course| step < course.scenarios.len()) else {
            return;
        };
        course.step = step;
        let steps = &course.lesson.steps[..=step];
        let operator = steps.iter().rev().find_map(|step| step.operator);
        let landing = match steps[step].at {
            Moment::Start => Landing::At(Mark::Step(0)),
            Moment::Play => Landing::PlayFrom(Mark::Step(0)),
            Moment::End => Landing::Verdict,
            Moment::Step(step) => Landing::At(Mark::Step(step as usize)),
            Moment::Decision(number) => Landing::At(Mark::Decision(number as usize)),
        };
        let scenario = (*course.scenarios[step]).clone();
        self.lab_mut().operator = operator;
        self.lab_mut().node = None;
        self.visits += 1;
        self.load(scenario, landing);
    }

    pub(super) fn predict(&mut self, choice: usize) {
        let Some(course) = self.course() else { return };
        let (name, next) = (course.guess_name(course.step), course.step + 1);
        self.lab_mut().keep(&name, &choice.to_string());
        self.teach(next);
    }
}
