//! Marks a learner's answers. The page and `cutoff grade` both do it here, so they always agree.

use std::cmp::Ordering::{Equal, Greater, Less};
use std::rc::Rc;

use cutoff_core::decisions::DecisionId;
use cutoff_lab::homework::{Answer, Goal};
use cutoff_lab::job::{Reply, Task};
use cutoff_lab::lesson::{LessonStep, claim};
use cutoff_lab::same_rows::TRIES;

use super::batch::{Answers, Jobs};
use crate::format::{bytes, counted, readable, significant};
use crate::reports::{NULL, Reports};
use crate::state::Course;

/// One thing that was asked for, and whether the answer has it.
pub struct Remark {
    pub is_met: bool,
    pub text: String,
}

/// What is said of one step's answer. It is right if every remark is met.
pub struct Marked {
    /// From 0.
    pub step: usize,
    pub remarks: Vec<Remark>,
}

impl Marked {
    pub fn is_right(&self) -> bool {
        self.remarks.iter().all(|remark| remark.is_met)
    }
}

fn unmet(text: String) -> Remark {
    Remark { is_met: false, text }
}

/// A learner's answers to a lesson's first steps.
pub struct Paper<'a> {
    course: &'a Course,
    /// One for each of those steps.
    answers: Vec<Option<Answer>>,
    /// The runs that the goals need, with the step of each.
    jobs: Vec<(usize, (Rc<cutoff_core::Scenario>, Task))>,
}

impl<'a> Paper<'a> {
    pub fn new(course: &'a Course, answers: Vec<Option<Answer>>) -> Self {
        let mut jobs = Vec::new();
        for (step, answer) in answers.iter().enumerate() {
            let Some((goal, answer)) = course.lesson.steps[step].goal.as_ref().zip(answer.as_ref()) else { continue };
            let Ok(attempt) = goal.attempt(&course.scenarios[step], answer).map(Rc::new) else { continue };
            jobs.push((step, (attempt.clone(), Task::Attempt)));
            let given = course.scenarios[step].query.as_ref().filter(|_| answer.sql.is_some());
            jobs.extend(given.map(|given| (step, (attempt.clone(), Task::SameRows(cutoff_core::json::print(given))))));
            let is_searched =
                |own: &DecisionId| goal.survive > 0 && goal.rules().any(|rule| own.questions().contains(&rule));
            for decision in DecisionId::with_rules().filter(is_searched) {
                jobs.push((step, (attempt.clone(), Task::Survive(decision, goal.survive))));
            }
        }
        Self { course, answers, jobs }
    }

    pub fn jobs(&self) -> Jobs {
        self.jobs.iter().map(|(_, job)| job.clone()).collect()
    }

    /// `reports` are those of the lesson's own runs, and `runs` the answers to [`Self::jobs`].
    pub fn marks(&self, reports: &Reports, runs: &Answers) -> Vec<Marked> {
        let steps = self.course.lesson.steps.iter().zip(&self.answers).enumerate();
        let mark = |(step, (asked, answer)): (usize, (&LessonStep, &Option<Answer>))| {
            let so_far = Reports(reports.0[..=step].to_vec());
            let remarks = match (&asked.goal, answer) {
                (Some(goal), Some(answer)) => self.goal(step, goal, answer, so_far, runs),
                (Some(_), None) => vec![unmet("It was not tried.".into())],
                (None, _) => vec![prediction(asked, answer.as_ref(), &so_far).unwrap_or_else(unmet)],
            };
            Marked { step, remarks }
        };
        steps.filter(|(_, (asked, _))| asked.is_marked()).map(mark).collect()
    }

    fn goal(&self, step: usize, goal: &Goal, answer: &Answer, so_far: Reports, runs: &Answers) -> Vec<Remark> {
        let given = &self.course.scenarios[step];
        let mut attempt = match goal.attempt(given, answer) {
            Ok(attempt) => attempt,
            Err(why) => return vec![unmet(why)],
        };
        let mut remarks = Vec::new();
        for job in (0..self.jobs.len()).filter(|&job| self.jobs[job].0 == step) {
            match runs.reply(job) {
                Some(Reply::Attempted { report, scenario }) => {
                    let parsed = cutoff_core::json::parse(scenario, "scenario").unwrap_or_else(|_| attempt.clone());
                    if Goal::is_overstepped(&std::mem::replace(&mut attempt, parsed), &attempt) {
                        return vec![unmet("Its SQL sets an option that the goal does not let change.".into())];
                    }
                    let reports = so_far.clone().and(report);
                    remarks.extend(goal.claims.iter().map(|text| claimed(text, &reports).unwrap_or_else(unmet)));
                }
                Some(Reply::Differed(Some(difference))) => remarks.push(unmet(difference.clone())),
                Some(Reply::Differed(None)) => remarks.push(Remark {
                    is_met: true,
                    text: format!("It gives the same rows, also on {TRIES} sets of made-up tables."),
                }),
                Some(Reply::Searched(found)) => remarks.push(match (&found.counterexample, found.tried) {
                    (Some(_), _) => unmet("An input breaks the rule. \"Try to break it\" shows one.".into()),
                    (None, 0) => unmet(format!("The rule could not be searched. {}", found.notes.join(" "))),
                    (None, _) if found.falls_short => {
                        unmet(format!("The search cannot vouch for this rule. {}", found.notes.join(" ")))
                    }
                    (None, tried) => {
                        Remark { is_met: true, text: format!("It survived {}.", counted(tried.into(), "input")) }
                    }
                }),
                _ => {
                    return vec![unmet(
                        runs.refusal(job).map_or("It has not run.".into(), |error| error.message.clone()),
                    )];
                }
            }
        }
        if remarks.iter().all(|remark| remark.is_met) && !goal.is_tried(given, &attempt) {
            remarks.push(unmet("It needs a change of your own.".into()));
        }
        remarks
    }
}

/// The ends of the report's fields whose own names would say too little.
const LABELS: [(&str, &str); 7] = [
    ("rowCount", "Rows returned"),
    ("joined", "Rows joined"),
    ("chosen.rows", "Rows joined"),
    ("peakBytes", "Peak memory"),
    ("lateDropped", "Late rows dropped"),
    ("meanWaitMs", "Mean wait, ms"),
    ("usable", "The count is trusted"),
];

/// `distinct.numDocsScanned` as `Docs scanned`.
fn in_words(field: &str) -> String {
    if let Some(&(_, label)) = LABELS.iter().find(|(end, _)| field.ends_with(end)) {
        return label.into();
    }
    let name = field.rsplit(['.', ':']).next().unwrap_or_default();
    if name.parse::<usize>().is_ok() {
        return "The result".into();
    }
    let spaced = |(place, letter): (usize, char)| match place {
        0 => letter.to_uppercase().to_string(),
        _ if letter.is_uppercase() => format!(" {}", letter.to_lowercase()),
        _ => letter.into(),
    };
    name.strip_prefix("num").unwrap_or(name).chars().enumerate().map(spaced).collect()
}

/// `Docs scanned: 20,013 (goal: under 15,000)`.
fn claimed(text: &str, reports: &Reports) -> Result<Remark, String> {
    let is_met = reports.holds(text)?;
    let (left, right, orders) = claim(text).unwrap_or_default();
    let field = left.trim().trim_matches(['{', '}']);
    let relation = match orders {
        [Less] => "under ",
        [Less, Equal] => "at most ",
        [Greater] => "over ",
        [Greater, Equal] => "at least ",
        [Less, Greater] => "not ",
        _ => "",
    };
    let (found, wanted) = (reports.exactly(left)?, reports.exactly(right)?);
    let written = |text: &str, write: fn(f64) -> String| match text {
        NULL => "not known".into(),
        "true" => "yes".into(),
        "false" => "no".into(),
        _ => text.parse().map_or(text.into(), write),
    };
    let briefly = if field.ends_with("Bytes") { |amount| bytes(amount as u64) } else { readable };
    let write =
        if found != wanted && written(&found, briefly) == written(&wanted, briefly) { in_full } else { briefly };
    let (found, wanted) = (written(&found, write), written(&wanted, write));
    let goal = if is_met && relation.is_empty() { String::new() } else { format!(" (goal: {relation}{wanted})") };
    Ok(Remark { is_met, text: format!("{}: {found}{goal}", in_words(field)) })
}

/// A number that a mark turns on. Rounded, a wrong answer could read the same as the right one.
fn in_full(number: f64) -> String {
    if number.fract() == 0.0 { readable(number) } else { significant(number, 12) }
}

fn prediction(asked: &LessonStep, answer: Option<&Answer>, reports: &Reports) -> Result<Remark, String> {
    let (is_met, right) = match &asked.number {
        Some(number) => {
            let right: f64 =
                reports.exactly(&number.to_string())?.parse().map_err(|_| format!("{number} is not a number."))?;
            let given = answer.and_then(|answer| answer.number);
            (given.map(|given| asked.accepts(given, right)), in_full(right))
        }
        None => {
            let given = answer.and_then(|answer| answer.choice);
            let right = asked.answer.and_then(|number| asked.choices.get(number as usize - 1));
            (given.map(|given| Some(given) == asked.answer), right.cloned().unwrap_or_default())
        }
    };
    let given = answer.and_then(|answer| answer.number).map(|given| format!(" ({})", in_full(given)));
    let lead = match is_met {
        Some(true) => "You were right:".into(),
        Some(false) => format!("Not what you predicted{}. The answer:", given.unwrap_or_default()),
        None => "No answer was given. The right one:".into(),
    };
    Ok(Remark { is_met: is_met == Some(true), text: format!("{lead} {right}") })
}
