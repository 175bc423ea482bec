//! A lesson as one learner goes through it.

use std::rc::Rc;

use cutoff_core::scenario::lesson::{Lesson, Moment};
use cutoff_core::{Error, Scenario};

use super::{Landing, State};

#[derive(Clone, Debug)]
pub struct Course {
    /// It names its own start, so it stays whole when the learner changes the scenario.
    pub lesson: Rc<Lesson>,
    /// One for each step.
    pub scenarios: Rc<[Rc<Scenario>]>,
    pub step: usize,
    /// What the learner predicted at each step.
    pub guesses: Vec<Option<usize>>,
    page: usize,
}

impl Course {
    pub(super) fn of(holder: &Scenario, page: usize) -> Result<Option<Self>, Error> {
        let Some(mut lesson) = holder.lesson.clone() else { return Ok(None) };
        let scenarios: Rc<[_]> = lesson.scenarios(holder)?.into_iter().map(Rc::new).collect();
        lesson.start.get_or_insert_with(|| Box::new(holder.bare()));
        let step = (holder.view.lesson_step.unwrap_or(0) as usize).min(scenarios.len() - 1);
        Ok(Some(Self { lesson: Rc::new(lesson), guesses: vec![None; scenarios.len()], scenarios, step, page }))
    }
}

impl State {
    /// The lesson of the open page.
    pub fn course(&self) -> Option<&Course> {
        self.course.as_ref().filter(|course| course.page == self.page)
    }

    pub fn is_on_script(&self) -> bool {
        self.course().is_some_and(|course| course.scenarios[course.step] == self.lab().scenario)
    }

    /// Whether the lesson is asking what will happen, which the charts and the rows would give away.
    pub fn is_predicting(&self) -> bool {
        self.is_on_script() && self.course().is_some_and(|course| !course.lesson.steps[course.step].choices.is_empty())
    }

    pub(super) fn teach(&mut self, step: usize) {
        let Some(course) = self.course.as_mut().filter(|course| step < course.scenarios.len()) else { return };
        course.step = step;
        let steps = &course.lesson.steps[..=step];
        let operator = steps.iter().rev().find_map(|step| step.operator);
        let landing = match steps[step].at {
            Moment::Start => Landing::At(0),
            Moment::Play => Landing::PlayFrom(0),
            Moment::End => Landing::Verdict,
            Moment::Step(step) => Landing::At(step as usize),
            Moment::Decision(number) => Landing::Decision(number as usize),
        };
        let scenario = (*course.scenarios[step]).clone();
        self.lab_mut().operator = operator;
        self.load(scenario, landing);
    }

    pub(super) fn predict(&mut self, choice: usize) {
        if let Some(course) = &mut self.course {
            course.guesses[course.step] = Some(choice);
            let next = course.step + 1;
            self.teach(next);
        }
    }
}
