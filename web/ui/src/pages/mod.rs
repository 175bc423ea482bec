//! The pages. Each is a view of the same engine, described by one [`Page`].

mod distinct;
mod groups;
mod join;
mod orders;
mod profile;
pub mod query;
mod statistics;
mod windows;

use cutoff_core::Scenario;

use cutoff_lab::PageName;

use crate::state::State;
use crate::view::{Page, Sentence};

pub fn named(name: PageName) -> &'static Page {
    match name {
        PageName::Distinct => &distinct::PAGE,
        PageName::Join => &join::PAGE,
        PageName::Windows => &windows::PAGE,
        PageName::Statistics => &statistics::PAGE,
        PageName::Groups => &groups::PAGE,
        PageName::Orders => &orders::PAGE,
        PageName::Query => &query::PAGE,
        PageName::Profile => &profile::PAGE,
    }
}

/// The page whose stage and tools suit a scenario.
pub fn face(state: &State, scenario: &Scenario) -> &'static Page {
    if scenario.profile.is_some() { &profile::PAGE } else { named(state.face(scenario).name) }
}

/// What the page says at a step of the run on screen.
pub fn sentence(state: &State, cursor: usize) -> Sentence {
    let Some(run) = state.lab().shown() else { return Sentence::default() };
    let sentence = (face(state, &run.scenario).sentence)(run, cursor);
    match run.outline.is_modelled {
        true => Sentence { lead: format!("Modelled: {}", sentence.lead), ..sentence },
        false => sentence,
    }
}

/// The same for text that leaves the page. Unless `with_rows`, it quotes no cell of the user's.
pub fn shared_sentence(state: &State, cursor: usize, with_rows: bool) -> Sentence {
    let sentence = sentence(state, cursor.min(state.lab().last()));
    if state.is_private() && !with_rows { sentence.without_cells() } else { sentence }
}
