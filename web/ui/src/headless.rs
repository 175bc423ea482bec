//! The playground with no page, for the command line's stills, checks and marks. `www/js/node/headless.js` drives it.

use std::rc::Rc;

use cutoff_core::text::{csv_file, csv_text, excerpt, joined};
use cutoff_core::{Error, ErrorKind, Scenario};
use cutoff_lab::homework::AnswerFile;
use cutoff_lab::job::{self, Reply, Task};
use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::engine::Answer;
use crate::host::{self, thrown};
use crate::instance::Draft;
use crate::reports::Reports;
use crate::shell::{figure, still};
use crate::state::{Action, Attributes, Course, State, Status};
use crate::view::batch::{Answers, Jobs};
use crate::view::marks::{Marked, Paper};

#[wasm_bindgen]
extern "C" {
    /// Does a job at once, and gives its last reply.
    #[wasm_bindgen(extends = js_sys::Function, typescript_type = "(scenario: string, task: Uint8Array) => Uint8Array")]
    pub type Runner;
}

#[wasm_bindgen]
pub struct Headless {
    state: State,
    runner: Runner,
}

fn refused(field: &str, message: String) -> JsValue {
    thrown(Error::new(ErrorKind::Data, field, message))
}

#[wasm_bindgen]
impl Headless {
    /// Opens a scenario as an element with these attributes would, and runs it.
    #[wasm_bindgen(constructor)]
    pub fn new(draft: Draft, parsed: Vec<String>, attributes: Ts<Attributes>, runner: Runner) -> Result<Self, JsValue> {
        let mut own = Self { state: State::new(true), runner };
        own.state.embed(attributes.to_rust().map_err(JsError::from)?).map_err(thrown)?;
        let mut document = draft.resolved(parsed)?;
        document.scenario.data.clear();
        own.state.open(&document, crate::state::Arrival::Link).map_err(thrown)?;
        if let Status::Running(run) = own.state.lab().status {
            let scenario = &own.state.lab().scenario;
            let reply = own.run(scenario, &own.state.task(scenario)).map_err(thrown)?;
            own.state.apply(Action::Heard(run, Box::new(Ok(reply))));
        }
        Ok(own)
    }

    /// The scenario at its step, in the form that needs no parser.
    pub fn scenario(&self) -> String {
        self.state.document(true).to_json()
    }

    pub fn still(&self, width: f64, style: &str) -> Result<String, JsValue> {
        let answers = self.run_all(figure::jobs(&self.state));
        answers.error().map_or(Ok(()), |error| Err(thrown(error.clone())))?;
        still::svg(&self.state, &answers, width, style).map_err(|fault| refused("parts", fault))
    }

    pub fn caption(&self) -> String {
        still::title(&self.state)
    }

    /// A field of the report, as it stands in a sentence.
    pub fn field(&self, path: &str) -> Result<String, JsValue> {
        self.state.field(path).map_err(|fault| refused("field", fault))
    }

    pub fn setting(&self, name: &str) -> Result<String, JsValue> {
        self.state.setting(name).map_err(thrown)
    }

    /// Whatever is false among a figure's claims, and in the lesson if the scenario has one.
    pub fn faults(&self, claims: Vec<String>) -> Result<Vec<String>, JsValue> {
        let own = self.state.reports();
        let mut faults = Vec::from_iter(claims.iter().filter_map(|claim| own.check("The figure", claim).err()));
        faults.extend(figure::draw(&self.state, &Answers::default(), 600.0).err());
        let Some(course) = self.state.course() else { return Ok(faults) };
        let reports = self.reports(course)?;
        for (place, step) in course.lesson.steps.iter().enumerate() {
            let so_far = Reports(reports.0[..=place].to_vec());
            let number = step.number.as_ref().map(ToString::to_string);
            let texts = [&step.say].into_iter().chain(&number).map(|text| so_far.fill(text).map(drop));
            let claims = step.claims.iter().map(|claim| so_far.check("The lesson", claim));
            // A goal need not hold yet, but what it names must be in the report.
            let as_attempt = Reports([&so_far.0[..], &so_far.0[place..]].concat());
            let goals = step.goal.iter().flat_map(|goal| &goal.claims).map(|claim| as_attempt.holds(claim).map(drop));
            let wrong = texts.chain(claims).chain(goals).filter_map(Result::err);
            faults.extend(wrong.map(|fault| format!("Step {}: {fault}", place + 1)));
        }
        Ok(faults)
    }

    /// The marks of some answer files as CSV, given their names and their texts.
    pub fn grade(&self, names: Vec<String>, texts: Vec<String>) -> Result<String, JsValue> {
        let course = self.state.course().filter(|course| course.lesson.steps.iter().any(|step| step.is_marked()));
        let course =
            course.ok_or_else(|| refused("lesson", "The file has no lesson with a question to mark.".into()))?;
        let reports = self.reports(course)?;
        let asked = Vec::from_iter((1..).zip(&course.lesson.steps).filter(|(_, step)| step.is_marked()));
        let steps = asked.iter().map(|(number, _)| format!("step {number}"));
        let headings =
            ["file", "name", "score", "out of"].map(String::from).into_iter().chain(steps).chain(["remarks".into()]);
        let row = |(file, text): (&String, &String)| match self.mark(course, &reports, text) {
            Ok((name, marks)) => {
                let points = marks.iter().map(|marked| usize::from(marked.is_right()));
                let numbers = [points.clone().sum(), marks.len()].into_iter().chain(points).map(|it| it.to_string());
                [csv_text(file), csv_text(&name)]
                    .into_iter()
                    .chain(numbers)
                    .chain([csv_text(&remarks(&marks))])
                    .collect()
            }
            Err(why) => [vec![csv_text(file)], vec![String::new(); 3 + asked.len()], vec![csv_text(&why)]].concat(),
        };
        Ok(csv_file([headings.collect()].into_iter().chain(names.iter().zip(&texts).map(row))))
    }
}

fn remarks(marks: &[Marked]) -> String {
    let unmet =
        marks.iter().flat_map(|marked| marked.remarks.iter().filter(|it| !it.is_met).map(|it| (marked.step, it)));
    joined(unmet.map(|(step, remark)| format!("Step {}: {}", step + 1, remark.text)), "; ")
}

impl Headless {
    fn run(&self, scenario: &Scenario, task: &Task) -> Answer {
        let task = js_sys::Uint8Array::from(&job::encode(task)[..]);
        let reply = self.runner.call2(&JsValue::NULL, &scenario.to_json().into(), &task).map_err(host::refusal)?;
        job::decode(&js_sys::Uint8Array::from(reply).to_vec())
    }

    fn run_all(&self, jobs: Jobs) -> Answers {
        let answers = jobs.iter().map(|(scenario, task)| Some(Rc::new(self.run(scenario, task)))).collect();
        Answers { jobs: Rc::new(jobs), answers }
    }

    /// Those of all the lesson's steps.
    fn reports(&self, course: &Course) -> Result<Reports, JsValue> {
        let mut reports = Reports::default();
        for scenario in course.scenarios.iter() {
            if let Reply::Text(report) = self.run(scenario, &Task::Report).map_err(thrown)? {
                reports = reports.and(&report);
            }
        }
        Ok(reports)
    }

    /// The learner's name and marks.
    fn mark(&self, course: &Course, reports: &Reports, text: &str) -> Result<(String, Vec<Marked>), String> {
        let mut file =
            AnswerFile::from_json(text).map_err(|error| format!("This is not a whole answer file. {error}"))?;
        if file.lesson != course.lesson.title {
            return Err(format!("These are answers to another lesson, \"{}\".", excerpt(&file.lesson)));
        }
        let asked = |step: usize| course.lesson.steps.get(step.checked_sub(1)?);
        if let Some((step, _)) =
            file.answers.iter().find(|&(&step, answer)| asked(step).is_none_or(|it| !it.takes(answer)))
        {
            return Err(format!(
                "Step {step} asks no such question, so these are answers to another edition of the lesson."
            ));
        }
        let paper = Paper::new(course, (1..=course.scenarios.len()).map(|step| file.answers.remove(&step)).collect());
        Ok((file.name, paper.marks(reports, &self.run_all(paper.jobs()))))
    }
}
