//! A few labelled amounts on one scale.

use yew::prelude::*;

use super::{Area, Drawing, Tone, area, clipped, figure, text_width};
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
    figure(title, move |width| draw_bars(&bars, width))
}

pub fn draw_bars(bars: &[Bar], width: f64) -> Drawing {
    let most = bars.iter().map(|bar| bar.amount).max().unwrap_or_default();
    let mut drawing = Drawing::default();
    for (index, bar) in bars.iter().enumerate() {
        let (track, amount) = (area(0.0, PITCH * index as f64 + 19.0, width, 10.0), &bar.text);
        drawing.text("ink", (0.0, track.y - 6.0), &clipped(&bar.label, width - text_width(amount) - 12.0));
        drawing.text("title end", (width, track.y - 6.0), amount);
        drawing.meter(track, bar.tone, share(bar.amount, most));
        drawing.height = track.bottom() + 2.0;
    }
    drawing
}

impl Drawing {
    /// A track with a share of it filled. Anything but nothing stays visible.
    pub fn meter(&mut self, track: Area, tone: Tone, share: f64) {
        let filled = if share > 0.0 { share.max(2.0 / track.width) } else { 0.0 };
        self.rect("well", track, 3.0);
        self.rect(&format!("fill glide {}", tone.class()), track.part(0.0, filled), 3.0);
    }
}
