//! A few labelled amounts on one scale.

use yew::prelude::*;

use super::{Drawing, Tone, area, clipped, figure, text_width};
use crate::format::{grouped, share};

const PITCH: f64 = 38.0;

pub struct Bar {
    label: String,
    amount: u64,
    text: String,
    tone: Tone,
}

impl Bar {
    pub fn new(label: &str, amount: u64, tone: Tone) -> Self {
        Self::maybe(label, Some(amount), "", tone)
    }

    /// With no amount, the bar is empty and says `otherwise`.
    pub fn maybe(label: &str, amount: Option<u64>, otherwise: &str, tone: Tone) -> Self {
        Self {
            label: label.to_owned(),
            amount: amount.unwrap_or(0),
            text: amount.map_or(otherwise.into(), grouped),
            tone,
        }
    }
}

pub fn bars(title: &str, bars: Vec<Bar>) -> Html {
    let most = bars.iter().map(|bar| bar.amount).max().unwrap_or_default();
    figure(title, move |width| {
        let mut drawing = Drawing::default();
        for (index, bar) in bars.iter().enumerate() {
            let (track, amount) = (area(0.0, PITCH * index as f64 + 19.0, width, 10.0), &bar.text);
            drawing.text("ink", (0.0, track.y - 6.0), &clipped(&bar.label, width - text_width(amount) - 12.0));
            drawing.text("title end", (width, track.y - 6.0), amount);
            drawing.rect("well", track, 3.0);
            // Anything but nothing stays visible.
            let filled = if bar.amount == 0 { 0.0 } else { share(bar.amount, most).max(2.0 / width) };
            drawing.rect(&format!("fill glide {}", bar.tone.class()), track.part(0.0, filled), 3.0);
            drawing.height = track.bottom() + 2.0;
        }
        drawing
    })
}
