//! A single value, drawn with its label and a colour of its own.
//!
//! A drawing has the same pills in the same order at every step, and only says where each is and how it looks. The style
//! sheet moves them. So stepping back plays a step in reverse, and a still needs no code of its own. A shape that
//! comes and goes must be in a group of its own, or else the pills beside it would swap elements, and all move.

use super::{Area, Drawing, text_width};

pub const PILL_HEIGHT: f64 = 22.0;
const NARROWEST: f64 = 32.0;
const WIDEST: f64 = 76.0;
/// The colours that `www/styles/values.css` has.
const HUES: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Look {
    Solid,
    /// Not reached yet, or passed over.
    Faded,
    /// Thrown away.
    Struck,
    /// It has not set out yet, or has been absorbed.
    Hidden,
}

/// Gives each label a colour, in order of first appearance.
pub struct Palette<'a>(Vec<&'a str>);

impl<'a> Palette<'a> {
    pub fn of(labels: impl IntoIterator<Item = &'a str>) -> Self {
        let mut seen = Vec::new();
        for label in labels {
            if !seen.contains(&label) {
                seen.push(label);
            }
        }
        Self(seen)
    }

    pub fn hue(&self, label: &str) -> usize {
        self.0.iter().position(|&own| own == label).unwrap_or_default()
    }

    /// The least width of a pill in which the labels can be read.
    pub fn pill_width(&self) -> f64 {
        self.0.iter().map(|label| text_width(label) + 12.0).fold(NARROWEST, f64::max).min(WIDEST)
    }
}

/// Long values often differ only at their ends, so it is the middle that goes.
fn shortened(label: &str, width: f64) -> String {
    let (letters, room) = (Vec::from_iter(label.chars()), (width / text_width("x")) as usize);
    if letters.len() <= room {
        return label.into();
    }
    let kept = room.saturating_sub(2);
    let (start, end) = (&letters[..kept.div_ceil(2)], &letters[letters.len() - kept / 2..]);
    start.iter().chain(&['…']).chain(end).collect()
}

impl Drawing {
    pub fn pill(&mut self, label: &str, hue: usize, at: Area, look: Look) {
        let class = match look {
            Look::Solid => "solid",
            Look::Faded => "faded",
            Look::Struck => "faded crossed",
            Look::Hidden => "solid gone",
        };
        let own = Area { x: 0.0, y: 0.0, ..at };
        let pill = self.moved(&format!("pill hue{} {class}", hue % HUES), (at.x, at.y), &|pill| {
            pill.rect("", own, own.height / 2.0);
            pill.text("mid", (own.width / 2.0, own.height / 2.0 + 4.0), &shortened(label, own.width - 6.0));
            pill.line("strike", (2.0, own.height - 4.0), (own.width - 2.0, 4.0));
        });
        if look == Look::Hidden {
            pill.add_attribute("aria-hidden", "true");
        }
    }

    /// The place of a value that has not come.
    pub fn hole(&mut self, tone: &str, at: Area) {
        self.rect(&format!("hole {tone}"), at, at.height / 2.0);
    }
}
