//! "Your rule": the editor of the rule that decides on the stage, with its names and their values at the cursor.

mod challenge;

pub(super) use challenge::found;

use cutoff_core::decisions::DecisionId;
use cutoff_core::decisions::questions;
use cutoff_core::formula::{Name, Number, Question};
use cutoff_core::query::Text;
use yew::prelude::*;

use crate::controls::{Editor, placed, use_parser};
use crate::host::{Word, Words};
use crate::state::{Action, Panel};
use crate::view::{Cx, RuleView, View};
use crate::widgets::{Tone, badge, button, fold, group, note, toggle};

/// The names under which a lab keeps whether the editor is open, and which of the decision's rules it shows.
const IS_OPEN: &str = "rule is open";
const CHOSEN: &str = "rule";

/// On the site it is open once the user has asked, or has a rule. An embed's author decides.
fn is_open(cx: &Cx, ruling: &RuleView) -> bool {
    if cx.state.course().and_then(|course| course.goal()).is_some_and(|goal| goal.rules().next().is_some()) {
        return true;
    }
    if cx.state.embed.is_some() {
        return cx.state.shows(Panel::Rule);
    }
    let has_rule = ruling.decision.questions().iter().any(|own| cx.lab().written_rule(own.name).is_some());
    !cx.state.is_predicting() && cx.kept(IS_OPEN).unwrap_or(has_rule)
}

pub fn rule_button(view: &View) -> Option<Html> {
    let cx = &view.cx;
    if cx.state.embed.is_some() || cx.state.is_predicting() {
        return None;
    }
    // A rule for a decision that the query lacks has no editor, in which it could be removed.
    let used = DecisionId::all_of(&view.run.outline);
    let is_idle = |question: &&Question| {
        cx.lab().scenario.rules.contains_key(question.name)
            && !used.iter().any(|own| own.questions().contains(question))
    };
    if let Some(idle) = questions().find(is_idle) {
        return Some(button(
            "link your-rule",
            &format!("Remove the rule {}", idle.name),
            cx.on(Action::DropRule(idle)),
        ));
    }
    let ruling = view.ruling()?;
    let is_open = is_open(cx, ruling);
    let onclick = cx.keeper(IS_OPEN).reform(move |_| !is_open);
    Some(html! { <button class="link your-rule" aria-expanded={is_open.to_string()} {onclick}>{"Your rule"}</button> })
}

pub fn rule_editor(view: &View) -> Option<Html> {
    let ruling = view.ruling().filter(|ruling| is_open(&view.cx, ruling))?;
    let questions = ruling.decision.questions();
    let is_chosen = |question: &&&Question| match view.cx.lab().kept(CHOSEN) {
        Some(name) => name == question.name,
        None => view.cx.lab().written_rule(question.name).is_some(),
    };
    let question = *questions.iter().find(is_chosen).unwrap_or(&questions[0]);
    Some(html! { <RuleEditor view={view.clone()} {question} /> })
}

#[derive(PartialEq, Properties)]
struct Props {
    view: View,
    question: &'static Question,
}

#[component]
fn RuleEditor(Props { view, question }: &Props) -> Html {
    let (cx, lab, question) = (&view.cx, view.cx.lab(), *question);
    let text = lab.rule_text(question);
    let draft = lab.drafts.get(question.name);
    let is_waiting = draft.is_some_and(|draft| draft.is_unread());
    let unread = is_waiting.then(|| Text::Rule { name: question.name.into(), sql: text.to_string() });
    let parsed_text = text.clone();
    use_parser(cx, unread, move |expr| Action::HeardRule(question, parsed_text, Box::new(expr)));
    let words = use_memo(question, |question| completions(question));
    let Some(ruling) = view.ruling() else { return Html::default() };

    let own = draft.and_then(|draft| draft.refusal());
    let error = own.or(lab.refusal().filter(|error| error.field == question.field())).cloned();
    let typed = cx.with(move |text: String| Action::TypeRule(question, text.into()));
    let editor = html! {
        <Editor key={question.name} cx={cx.clone()} label={question.label} {text} focus={false} {typed} {error} {words} />
    };
    let last_good = own.map(|_| note("The last good run is still shown."));
    html! {
        <section class="rule" aria-label="Your rule" aria-busy={is_waiting.to_string()}>
            <challenge::Challenge view={view.clone()} editor={html! { <>{picker(cx, ruling, question)}<div class="writing">{editor}</div></> }}>
                <div>{own.map(placed)}{last_good}</div>
                {names(question, &(ruling.values)(question, &view.run, view.cursor()))}
            </challenge::Challenge>
            {about(cx, question)}
        </section>
    }
}

fn completions(question: &Question) -> Words {
    let word = |name: &Name| Word { label: name.name.into(), apply: name.name.into(), detail: name.help.into() };
    Words(question.names.iter().map(word).collect())
}

/// The rule's label or, where the decision has several rules, a button for each.
fn picker(cx: &Cx, ruling: &RuleView, chosen: &Question) -> Html {
    let choice = |question: &&'static Question| {
        let choose = Action::Keep(CHOSEN.into(), question.name.into());
        toggle("", question.label, *question == chosen, cx.on(choose))
    };
    match ruling.decision.questions() {
        several if several.len() == 1 || !cx.state.pieces().is_empty() => html! { <strong>{chosen.label}</strong> },
        several => group("buttons choices", several.iter().map(choice).collect()),
    }
}

fn names(question: &Question, values: &[Number]) -> Html {
    let entry = |(name, value): (&Name, &Number)| {
        let value = if *value == Number::Unknown { "–".into() } else { value.to_string() };
        html! { <div title={name.help}><dt>{name.name}</dt><dd>{value}</dd></div> }
    };
    let entries = question.names.iter().zip(values).map(entry);
    html! { <dl class="names" aria-label="Names, at this step">{entries.collect::<Html>()}</dl> }
}

fn about(cx: &Cx, question: &'static Question) -> Html {
    let lab = cx.lab();
    let is_replaced = lab.scenario.rules.contains_key(question.name);
    let is_resting = lab.resting_rules().contains_key(question.name);
    let whose = match (is_resting, is_replaced) {
        (true, true) => "This run uses the rule above, and your own is kept.",
        (true, false) => "This run uses the built-in rule, and yours is kept.",
        (false, true) => "Your rule runs in place of the built-in one.",
        (false, false) => "The built-in rule runs until you change this.",
    };
    let wake = is_resting.then(|| button("", "Run your rule", cx.on(Action::WakeRule(question))));
    let has_changed = is_replaced || is_resting || lab.drafts.contains_key(question.name);
    let label = if is_resting && !is_replaced { "Remove your rule" } else { "Back to the built-in rule" };
    let reset = has_changed.then(|| button("link", label, cx.on(Action::DropRule(question))));
    let meaning = |name: &Name| html! { <div><dt>{name.name}</dt><dd>{name.help}</dd></div> };
    let meanings = html! { <dl class="meanings">{question.names.iter().map(meaning).collect::<Html>()}</dl> };
    let language = "A rule is a SQL expression, with arithmetic, comparisons, AND, OR, CASE and functions such as GREATEST. \
        A dash is null, or a count that is kept only once a rule names it.";
    html! {
        <div class="about">
            if is_resting { <div class="buttons resting">{badge(Tone::Warn, "Not running", whose)}{wake}</div> }
            <p class="note">if !is_resting { {whose}{" "} }{question.help}{" "}{reset}</p>
            {fold("What the names mean", vec![meanings, note(language)])}
        </div>
    }
}
