//! A compact figure at its step as one SVG file. It is as high as the live figure, which can then take its place.
//!
//! The measures here are those of `www/styles/compact.css`.

use super::figure;
use crate::state::{Piece, State};
use crate::view::batch::Answers;
use crate::widgets::{Drawing, area, clipped, escaped};

const MARGIN: f64 = 16.0;
const GAP: f64 = 10.0;
/// At this width and below, the caption has a line of its own.
const NARROW: f64 = 560.0;
const LINE: f64 = 20.0;
const BUTTON: f64 = 32.0;
const CONTROL: f64 = 52.0;
/// About how wide a letter of the caption is.
const LETTER: f64 = 7.4;

/// `style` is the style sheet that the drawing's classes refer to.
pub fn svg(state: &State, answers: &Answers, width: f64, style: &str) -> Result<String, String> {
    let inner = width - 2.0 * MARGIN;
    let mut drawing = Drawing::default();
    if state.pieces().contains(&Piece::Rule) {
        rule(&mut drawing, state, inner);
    }
    drawing.stack(figure::draw(state, answers, inner)?);
    let controls = state.embed.as_ref().map_or(0, |embed| embed.controls.len());
    drawing.height = drawing.height.ceil() + GAP + controls as f64 * (CONTROL + GAP);

    let caption = if figure::has_steps(state) { figure::caption(state) } else { String::new() };
    let room = match (caption.is_empty(), width <= NARROW) {
        (true, _) => LINE,
        (false, true) => 3.0 * LINE + 6.0 + BUTTON,
        (false, false) => 2.0 * LINE,
    };
    let lines = wrapped(&caption, (inner / LETTER) as usize);
    let top = drawing.height + (room - LINE * lines.len() as f64).max(0.0) / 2.0;
    for (index, line) in lines.iter().enumerate() {
        drawing.text("caption ink", (0.0, top + LINE * index as f64 + 15.0), line);
    }
    let height = drawing.height + room.max(LINE * lines.len() as f64) + 2.0 * MARGIN;
    let theme = state.dark.map_or("", |dark| if dark { " data-theme=\"dark\"" } else { " data-theme=\"light\"" });
    Ok(format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"app still\"{theme} role=\"img\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\"><title>{}</title><style>{}</style>\
         <rect class=\"panel\" width=\"{width}\" height=\"{height}\" rx=\"14\"></rect>\
         <g transform=\"translate({MARGIN} {MARGIN})\">{}</g></svg>",
        escaped(&title(state)),
        escaped(style),
        drawing.markup()
    ))
}

/// What the still shows, for those who cannot see it.
pub fn title(state: &State) -> String {
    if figure::has_steps(state) {
        figure::caption(state)
    } else {
        "Designs for a query engine's decision, on the same input.".into()
    }
}

/// The rule as its editor would show it.
fn rule(drawing: &mut Drawing, state: &State, width: f64) {
    let lab = state.lab();
    let Some(questions) = lab.shown().and_then(|run| Some(figure::ruling(state, run)?.decision.questions())) else {
        return;
    };
    let question = questions.iter().find(|own| lab.scenario.rules.contains_key(own.name)).unwrap_or(&questions[0]);
    // A caption is larger than the text that `text_width` measures, and this one is bold.
    let left = 1.3 * crate::widgets::text_width(question.label) + 12.0;
    let field = area(left, 1.0, width - left - 1.0, BUTTON);
    drawing.text("caption strong", (0.0, 22.0), question.label);
    drawing.rect("node", field, 7.0);
    drawing.text("code ink", (field.x + 10.0, 22.0), &clipped(&lab.rule_text(question), (field.width - 20.0) / 1.2));
    drawing.height = field.bottom();
}

fn wrapped(text: &str, letters: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut().filter(|line| line.chars().count() + word.chars().count() < letters) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(word.into()),
        }
    }
    lines
}
