//! Buttons, cards, notes and tables.

use yew::prelude::*;

/// The meanings that have a colour. Each is also told by words or shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tone {
    Plain,
    Accent,
    Good,
    Warn,
    Bad,
}

impl Tone {
    pub fn class(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Accent => "accent",
            Self::Good => "good",
            Self::Warn => "warn",
            Self::Bad => "bad",
        }
    }
}

/// Drawn as paths, since many systems' fonts lack these symbols.
#[derive(Clone, Copy)]
pub enum Icon {
    Start,
    Back,
    Forward,
    Down,
    Play,
    Pause,
    Moon,
    Sun,
    Tick,
    Cross,
}

pub fn icon(icon: Icon) -> Html {
    let (class, path) = match icon {
        Icon::Start => ("icon", "M4 3v10M12 3 7 8l5 5"),
        Icon::Back => ("icon", "M10 3 5 8l5 5"),
        Icon::Forward => ("icon", "m6 3 5 5-5 5"),
        Icon::Down => ("icon", "m3 6 5 5 5-5"),
        Icon::Play => ("icon solid", "M4.5 3v10l8-5z"),
        Icon::Pause => ("icon solid", "M4 3h2v10H4zM10 3h2v10h-2z"),
        Icon::Moon => ("icon", "M13.5 9.5A6 6 0 1 1 6.5 2.5a5 5 0 0 0 7 7z"),
        Icon::Sun => (
            "icon",
            "M8 5.5a2.5 2.5 0 1 0 .01 0M8 1v1.5M8 13.5V15M1 8h1.5M13.5 8H15M3 3l1 1M12 12l1 1M3 13l1-1M12 4l1-1",
        ),
        Icon::Tick => ("icon", "m3 8.5 3.5 3.5L13 4.5"),
        Icon::Cross => ("icon", "m4 4 8 8M12 4l-8 8"),
    };
    html! { <svg {class} viewBox="0 0 16 16" aria-hidden="true"><path d={path} /></svg> }
}

pub fn button(class: &'static str, label: &str, onclick: Callback<MouseEvent>) -> Html {
    html! { <button {class} {onclick}>{label}</button> }
}

pub fn icon_button(class: &'static str, picture: Icon, label: &'static str, onclick: Callback<MouseEvent>) -> Html {
    html! { <button class={classes!("square", class)} aria-label={label} title={label} {onclick}>{icon(picture)}</button> }
}

/// A button that is one of a set, or on or off.
pub fn toggle(class: &'static str, label: &str, pressed: bool, onclick: Callback<MouseEvent>) -> Html {
    html! { <button {class} aria-pressed={pressed.to_string()} {onclick}>{label}</button> }
}

pub fn card(class: &'static str, title: &str, content: Vec<Html>) -> Html {
    html! {
        <section class={classes!("card", class)} aria-label={title.to_owned()}>
            <h2>{title}</h2>
            {content}
        </section>
    }
}

pub fn group(class: &'static str, content: Vec<Html>) -> Html {
    html! { <div {class}>{content}</div> }
}

/// Controls that are out of view until asked for.
pub fn fold(title: &'static str, content: Vec<Html>) -> Html {
    html! { <details><summary>{title}</summary>{group("stack", content)}</details> }
}

pub fn note(text: &str) -> Html {
    html! { <p class="note">{text}</p> }
}

/// Takes a child's place even with no error. Yew pairs children from the last, so one that came and went would have it
/// rebuild those before it, and lose their focus and contents.
pub fn refusal(error: Option<&cutoff_core::Error>) -> Html {
    error.map(|error| problem(&crate::format::objection(error))).unwrap_or_default()
}

pub fn problem(text: &str) -> Html {
    html! { <p class="problem" role="alert">{icon(Icon::Cross)}{text}</p> }
}

/// Something that was derived from a scenario. Given why it is out of date, it says so and can no longer be used.
pub fn outdated(why: Option<&str>, again: Option<Callback<MouseEvent>>, content: Html) -> Html {
    let warning = why.map(|why| {
        let again = again.map(|again| button("", "Run again", again)).unwrap_or_default();
        html! { <div class="halted" role="status">{badge(Tone::Warn, "Out of date", why)}{again}</div> }
    });
    let is_outdated = why.is_some();
    html! {
        <>
            {warning.unwrap_or_default()}
            <fieldset class="stack derived" role="none" disabled={is_outdated} inert={is_outdated}>{content}</fieldset>
        </>
    }
}

/// A state in a few words, and the reason for it.
pub fn badge(tone: Tone, title: &str, reason: &str) -> Html {
    html! { <p class={classes!("badge", tone.class())}><strong>{title}</strong>{" "}{reason}</p> }
}

pub fn verdict(good: bool, text: &str) -> Html {
    let (tone, picture) = if good { (Tone::Good, Icon::Tick) } else { (Tone::Bad, Icon::Cross) };
    html! { <span class={classes!("verdict", tone.class())}>{icon(picture)}{text}</span> }
}

/// The card that a page's picture is in, with the words that it uses explained beneath.
pub fn stage_card(content: Vec<Html>, terms: &[Term]) -> Html {
    let term = |&(term, meaning): &Term| html! { <span><dfn>{term}</dfn>{": "}{meaning}{" "}</span> };
    html! {
        <section class="card stage" aria-label="Stage">
            {content}
            <p class="note terms">{terms.iter().map(term).collect::<Html>()}</p>
        </section>
    }
}

/// A word and its meaning.
pub type Term = (&'static str, &'static str);

pub const SEGMENT: Term = ("Segment", "a stored block of rows, or docs.");

pub struct Row {
    pub cells: Vec<Html>,
    pub selected: bool,
}

impl Row {
    pub fn of(cells: impl IntoIterator<Item = String>) -> Self {
        Self { cells: cells.into_iter().map(Html::from).collect(), selected: false }
    }
}

/// A table that scrolls sideways where it is too wide. Unless `class` says otherwise, later columns hold numbers.
pub fn table(class: &'static str, label: &'static str, headings: &[&str], rows: Vec<Row>) -> Html {
    let row = |row: Row| {
        let cells = row.cells.into_iter().map(|cell| html! { <td>{cell}</td> });
        html! { <tr class={row.selected.then_some("selected")}>{cells.collect::<Html>()}</tr> }
    };
    html! {
        <div class="scroll" role="group" aria-label={label} tabindex="0">
            <table {class}>
                <thead><tr>{headings.iter().map(|&heading| html! { <th>{heading}</th> }).collect::<Html>()}</tr></thead>
                <tbody>{rows.into_iter().map(row).collect::<Html>()}</tbody>
            </table>
        </div>
    }
}

/// The same, of texts whose first row is the headings.
pub fn table_of_texts(label: &'static str, mut rows: Vec<Vec<String>>) -> Html {
    let headings = rows.remove(0);
    table("", label, &Vec::from_iter(headings.iter().map(String::as_str)), rows.into_iter().map(Row::of).collect())
}

/// How far a long job has come, and the way to stop it.
pub fn progress(label: &str, share: f64, cancel: Callback<MouseEvent>) -> Html {
    html! {
        <div class="progress">
            <span>{label}</span>
            <progress aria-label="Progress" max="1000" value={(share > 0.0).then(|| ((share * 1000.0) as u32).to_string())} />
            {button("", "Cancel", cancel)}
        </div>
    }
}

pub fn text_rows(label: &'static str, columns: &[String], rows: &[Vec<Option<String>>]) -> Html {
    let cell = |cell: &Option<String>| cell.as_ref().map_or_else(|| html! { <i>{"null"}</i> }, Html::from);
    let headings: Vec<&str> = columns.iter().map(String::as_str).collect();
    table(
        "text",
        label,
        &headings,
        rows.iter().map(|row| Row { cells: row.iter().map(cell).collect(), selected: false }).collect(),
    )
}
