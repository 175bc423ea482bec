//! What a lesson asks of the learner, how the answer turned out, and the score at the end.

use cutoff_core::json;
use cutoff_core::sort::inserted;
use cutoff_core::text::joined;
use cutoff_lab::homework::{Answer, AnswerFile, Goal};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use crate::controls::kept_field;
use crate::format::listed;
use crate::state::{Action, Course};
use crate::view::Cx;
use crate::view::marks::{Marked, Remark};
use crate::widgets::{Tone, badge, button, group, note, problem, text_field, toggle, verdict};

fn remarked(remark: &Remark) -> Html {
    html! { <p>{verdict(remark.is_met, &remark.text)}</p> }
}

/// How the prediction of the step before turned out.
pub fn outcome(cx: &Cx, course: &Course, marks: &[Marked]) -> Option<Html> {
    let asked = course.step.checked_sub(1).filter(|&asked| course.lesson.steps[asked].is_prediction())?;
    let is_open = cx.lab().answer(asked).is_none() && course.lesson.steps[asked].is_marked();
    if is_open { Some(note("You have not answered the question. Back returns to it.")) } else { told(cx, asked, marks) }
}

/// No step follows the last, so it tells how its own prediction turned out.
pub fn last_outcome(cx: &Cx, course: &Course, marks: &[Marked]) -> Option<Html> {
    told(cx, course.step, marks).filter(|_| course.is_last() && course.lesson.steps[course.step].is_prediction())
}

fn told(cx: &Cx, asked: usize, marks: &[Marked]) -> Option<Html> {
    let remark = marks.iter().find(|marked| marked.step == asked)?.remarks.first()?;
    Some(if cx.lab().answer(asked)? == Answer::default() { note(&remark.text) } else { remarked(remark) })
}

/// The focus goes to the lesson's card first. Left where it was, a second Enter would answer the next question.
fn give(cx: &Cx, event: &Event, answer: Answer) {
    let card = event.target_dyn_into::<Element>().and_then(|target| target.closest(".lesson").ok()?);
    if let Some(card) = card.as_ref().and_then(|card| card.dyn_ref::<HtmlElement>()) {
        let _ = card.focus();
    }
    cx.send(Action::Answer(answer));
}

pub fn question(cx: &Cx, course: &Course, marks: Option<&[Marked]>) -> Html {
    let (step, given) = (&course.lesson.steps[course.step], cx.lab().answer(course.step).unwrap_or_default());
    let choice = |(number, text): (u32, &String)| {
        let (cx, answer) = (cx.clone(), Answer { choice: Some(number), ..Answer::default() });
        let choose = Callback::from(move |event: MouseEvent| give(&cx, &event, answer.clone()));
        toggle("", text, given.choice == Some(number), choose)
    };
    let question = match &step.goal {
        Some(goal) => {
            return progress(cx, goal, marks.and_then(|marks| marks.iter().find(|marked| marked.step == course.step)));
        }
        None if step.number.is_some() => number(cx, course),
        None if step.choices.is_empty() => Html::default(),
        None => group("guesses", (1..).zip(&step.choices).map(choice).collect()),
    };
    let is_settled = step.is_prediction() && cx.lab().answer(course.step).is_some();
    html! { <>{question}{is_settled.then(|| note("You have seen the answer, so only your first try counts."))}</> }
}

fn number(cx: &Cx, course: &Course) -> Html {
    let (name, number) = (course.typed_name(), cx.lab().typed_number());
    let text = cx.lab().kept(&name).unwrap_or_default();
    let sender = cx.clone();
    let onsubmit = move |event: SubmitEvent| {
        event.prevent_default();
        number.inspect(|_| give(&sender, &event, Answer { number, ..Answer::default() }));
    };
    let is_unreadable = number.is_none() && !text.trim().is_empty();
    html! {
        <form class="stack" {onsubmit}>
            <div class="buttons asking">{text_field("Your answer", text, cx.keeper(&name))}<button disabled={number.is_none()}>{"Answer"}</button></div>
            {is_unreadable.then(|| problem("Type a number, such as 1,200."))}
        </form>
    }
}

fn progress(cx: &Cx, goal: &Goal, marked: Option<&Marked>) -> Html {
    // The settings need no mention, since their controls follow.
    let editors = goal.rules().map(|rule| format!("the rule “{} …”", rule.label));
    let editors = joined(editors.chain(goal.takes_sql().then(|| "the SQL".into())), " or ");
    let state = match marked {
        Some(marked) if marked.is_right() => "Goal met",
        Some(_) => "Goal not met yet",
        None => "Marking…",
    };
    html! {
        <div class="goal" role="group" aria-label="Goal">
            <strong>{state}</strong>
            {marked.iter().flat_map(|marked| &marked.remarks).map(remarked).collect::<Html>()}
            {(!editors.is_empty()).then(|| note(&format!("Edit {editors} to meet it.")))}
            {goal.settings().map(|setting| super::surroundings::exposed(cx, setting)).collect::<Html>()}
        </div>
    }
}

pub fn score(cx: &Cx, course: &Course, marks: &[Marked]) -> Html {
    if marks.is_empty() {
        return Html::default();
    }
    let (right, wrong): (Vec<_>, Vec<_>) = marks.iter().partition(|marked| marked.is_right());
    let missed = Vec::from_iter(wrong.iter().map(|marked| (marked.step + 1).to_string()));
    let (tone, detail) = match Vec::from_iter(missed.iter().map(String::as_str)).as_slice() {
        [] => (Tone::Good, "Every answer is right.".into()),
        [only] => (Tone::Warn, format!("Step {only} is not right yet.")),
        several => (Tone::Warn, format!("Steps {} are not right yet.", listed(several))),
    };
    let (name, field) = kept_field(cx, "learner", "Your name", "");
    let answers = (0..course.scenarios.len()).filter_map(|step| Some((step + 1, cx.lab().answer(step)?)));
    let (host, file) = (cx.host.clone(), json::print(&AnswerFile::new(&course.lesson.title, &name, inserted(answers))));
    let words = [course.lesson.title.as_str(), &name].map(|text| text.split(|sign: char| !sign.is_alphanumeric()));
    let stem = joined(words.into_iter().flatten().filter(|word| !word.is_empty()), "-").to_lowercase();
    let save =
        button("", "Save your answers", Callback::from(move |_| host.download(&format!("{stem}-answers.json"), &file)));
    let title = format!("Your score: {} of {}", right.len(), marks.len());
    html! { <>{badge(tone, &title, &detail)}{field}{save}{note("If this is homework, hand in the saved file.")}</> }
}
