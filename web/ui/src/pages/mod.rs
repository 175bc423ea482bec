//! The pages. Each is a view of the same engine, described by one [`Page`].

mod distinct;

use cutoff_core::Scenario;
use yew::Html;

use crate::app::{Cx, View};
use crate::state::Run;

pub static PAGES: &[&Page] = &[&distinct::PAGE];

pub struct Page {
    pub title: &'static str,
    /// The decision that the page is about, and whose it is.
    pub question: &'static str,
    /// The first is the one that the page opens on.
    pub samples: &'static [Sample],
    /// Whether a scenario belongs on this page.
    pub shows: fn(&Scenario) -> bool,
    pub controls: fn(&Cx) -> Html,
    pub sentence: fn(&Run, usize) -> Sentence,
    pub stage: fn(&View) -> Html,
    /// What goes beneath the stage.
    pub panels: fn(&View) -> Html,
}

pub struct Sample {
    pub title: &'static str,
    /// What to look for, and what about the sample is chosen or constructed.
    pub note: &'static str,
    json: &'static str,
}

impl Sample {
    pub fn scenario(&self) -> Scenario {
        // A test runs every sample, so the fallback is never taken.
        Scenario::from_json(self.json).unwrap_or_default()
    }
}

/// A sample whose scenario is a file in `www/scenarios`.
macro_rules! sample {
    ($file:literal, $title:literal, $note:literal) => {
        crate::pages::Sample {
            title: $title,
            note: $note,
            json: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../www/scenarios/", $file, ".json")),
        }
    };
}
use sample;

/// What just happened and why.
#[derive(Debug, Default, PartialEq)]
pub struct Sentence {
    pub lead: String,
    pub rest: String,
    /// The deciding rule, with this step's numbers filled in.
    pub rule: String,
}

impl Sentence {
    fn new(lead: String, rest: String, rule: String) -> Self {
        Self { lead, rest, rule }
    }
}
