//! A lesson's step, told with the numbers of its own run.

use cutoff_core::text::joined;
use cutoff_lab::job::{Reply, Task};
use wasm_bindgen::JsValue;
use yew::prelude::*;

use super::homework;
use crate::reports::Reports;
use crate::state::{Action, Course};
use crate::view::Cx;
use crate::view::batch::use_settled;
use crate::view::marks::Paper;
use crate::widgets::{button, note, problem, refusal};

#[component]
pub fn Lesson(cx: &Cx) -> Html {
    let course = cx.state.course();
    // One step's report is made when it is reached, and kept for the steps after it.
    let kept = use_mut_ref(Vec::<(_, JsValue)>::new);
    let so_far = course.map_or(&[][..], |course| &course.scenarios[..=course.step]);
    let report = |scenario| kept.borrow().iter().find(|(other, _)| other == scenario).map(|(_, report)| report.clone());
    let mut lacking = Vec::from_iter(so_far.iter().filter(|scenario| report(*scenario).is_none()).cloned());
    lacking.dedup();
    let awaits_files = cx.state.missing().is_some();
    let jobs = lacking.into_iter().filter(|_| !awaits_files).map(|scenario| (scenario, Task::Report));
    let (answers, is_current) = use_settled(cx, jobs.collect());
    for (index, (scenario, _)) in answers.jobs.iter().enumerate().filter(|_| is_current) {
        if let Some(Reply::Text(text)) = answers.reply(index) {
            kept.borrow_mut().extend(js_sys::JSON::parse(text).map(|report| (scenario.clone(), report)));
        }
    }
    let paper = course.map(|course| Paper::new(course, (0..=course.step).map(|step| cx.lab().answer(step)).collect()));
    let (attempts, is_marked) = use_settled(cx, paper.iter().filter(|_| !awaits_files).flat_map(Paper::jobs).collect());
    let Some((course, paper)) = course.zip(paper) else { return Html::default() };

    let reports = so_far.iter().map(report).collect::<Option<_>>().map(Reports);
    let marks = reports.as_ref().filter(|_| is_marked).map(|reports| paper.marks(reports, &attempts));
    let error = answers.error().filter(|_| is_current);
    let (number, count) = (course.step + 1, course.scenarios.len());
    let is_busy = marks.is_none() && error.is_none() && !awaits_files;
    html! {
        <section class="card guide lesson accent" aria-label="Lesson" tabindex="-1" aria-busy={is_busy.to_string()}>
            <div class="heading"><h2>{&course.lesson.title}</h2><p class="note">{format!("{number} of {count}")}</p></div>
            <div class="stack" aria-live="polite">
                {marks.as_ref().and_then(|marks| homework::outcome(cx, course, marks)).unwrap_or_default()}
                {reports.as_ref().map(|reports| told(course, reports)).unwrap_or_default()}
                {if reports.is_some() { homework::question(cx, course, marks.as_deref()) } else { Html::default() }}
                {marks.as_ref().and_then(|marks| homework::last_outcome(cx, course, marks)).unwrap_or_default()}
                {marks.as_ref().filter(|_| number == count).map(|marks| homework::score(cx, course, marks))}
                {refusal(error)}
            </div>
            if !cx.state.is_on_script() {
                <p class="note">
                    {if course.goal().is_some() { "Only the goal's own settings count, and you have changed more. " } else { "You have left the script, so the stage may differ. " }}
                    {button("link", "Return to this step", cx.on(Action::Lesson(Some(course.step))))}
                </p>
            }
            {way_on(cx, course)}
        </section>
    }
}

/// Back, Next and the ways out. An embed has no other way into its lesson, so there it cannot be ended.
fn way_on(cx: &Cx, course: &Course) -> Html {
    let (is_last, is_embed, lab) = (course.is_last(), cx.state.embed.is_some(), cx.lab());
    let (label, next) = if is_last { ("Finish", None) } else { ("Next", Some(course.step + 1)) };
    let back = Action::Lesson(Some(course.step.saturating_sub(1)));
    let (again, restart) = match course.step == 0 && !lab.has_answers() {
        true => (lab.has_earlier_answers().then_some("Undo Start again"), Action::RestoreAnswers),
        false => (Some("Start again"), Action::RestartLesson),
    };
    html! {
        <div class="buttons">
            <button title="Page Up" disabled={course.step == 0} onclick={cx.on(back)}>{"Back"}</button>
            <button class="primary" title="Page Down" hidden={is_last && is_embed} onclick={cx.on(Action::Lesson(next))}>{label}</button>
            <span class="ways-out">
                <button class="link" hidden={again.is_none()} onclick={cx.on(restart)}>{again}</button>
                <button class="link" hidden={is_last || is_embed} onclick={cx.on(Action::Lesson(None))}>{"End the lesson"}</button>
            </span>
        </div>
    }
}

fn told(course: &Course, reports: &Reports) -> Html {
    let step = &course.lesson.steps[course.step];
    let say = reports.fill(&step.say).map_or_else(|fault| problem(&fault), |text| html! { <p class="say">{text}</p> });
    let faults = joined(step.claims.iter().filter_map(|claim| reports.check("The lesson", claim).err()), " ");
    let checked = match (faults.is_empty(), step.claims.is_empty() || step.is_prediction() || step.goal.is_some()) {
        (false, _) => problem(&faults),
        (true, false) => note("Checked against this run."),
        (true, true) => Html::default(),
    };
    html! { <>{say}{checked}</> }
}
