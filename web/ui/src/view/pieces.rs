//! What a decision provides for compact figures. All of it is drawn with no browser, so stills use it too.

use yew::Html;

use super::View;
use crate::state::{Piece, Run};
use crate::widgets::{Drawing, card, figure};

/// The parts of a stage, in the order in which values pass through them.
pub const STAGE: [Piece; 4] = [Piece::Input, Piece::State, Piece::Sent, Piece::Result];

/// What is to be drawn.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub run: &'a Run,
    pub cursor: usize,
    pub pieces: &'a [Piece],
    pub width: f64,
}

impl Scene<'_> {
    pub fn shows(&self, piece: Piece) -> bool {
        self.pieces.contains(&piece)
    }
}

/// Each gives `None` for a run that it cannot draw.
pub struct Pieces {
    /// The parts of the stage, value by value.
    pub values: fn(Scene) -> Option<Drawing>,
    /// The same for an input that is too large for that.
    pub totals: fn(Scene) -> Option<Drawing>,
    pub sketch: fn(Scene) -> Option<Drawing>,
    pub chart: fn(Scene) -> Option<Drawing>,
    /// What to say of the values, where the page's own sentence speaks of totals.
    pub caption: fn(&Run, usize) -> Option<String>,
}

impl Pieces {
    /// The playground's card of a tiny run's values.
    pub fn card(&'static self, view: &View, pieces: &'static [Piece]) -> Html {
        let (run, cursor) = (view.run.clone(), view.cursor());
        let draw = move |width| (self.values)(Scene { run: &run, cursor, pieces, width });
        // The empty places in it would give a prediction away.
        if view.cx.state.is_predicting() || draw(600.0).is_none() {
            return Html::default();
        }
        card(
            "",
            "Value by value",
            vec![figure("Each value, at this step", move |width| draw(width).unwrap_or_default())],
        )
    }
}
