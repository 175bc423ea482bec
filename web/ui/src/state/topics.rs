//! What each page is about, apart from how it is drawn: its samples, and the scenarios that belong on it.

use cutoff_core::decisions::DecisionId;
use std::mem::discriminant;

use cutoff_core::Scenario;
use cutoff_core::query::Query;
use cutoff_core::run::Viewing;
use cutoff_core::scenario::{Shape, TableSource, settings};
use cutoff_lab::PageName;

pub struct Topic {
    pub name: PageName,
    pub title: &'static str,
    /// What the page answers. The navigation calls it by that.
    pub question: &'static str,
    /// The first is the one that the page opens on.
    pub samples: &'static [Sample],
    /// Whether a scenario belongs on this page.
    pub shows: fn(&Scenario) -> bool,
    /// What its runs trace.
    pub viewing: Viewing,
}

pub struct Sample {
    /// Its file's name, without the ending.
    pub name: &'static str,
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

/// Whether two scenarios run on the same tables, whatever their generators' parameters.
pub fn has_same_data(one: &Scenario, other: &Scenario) -> bool {
    let data = |scenario: &Scenario| {
        let mut tables = scenario.tables.clone();
        let without_parameters = |source: &mut TableSource| {
            (source.generate.take().as_ref().map(discriminant), source.described.take().is_some())
        };
        let generators = tables.values_mut().map(without_parameters);
        (
            Vec::from_iter(generators),
            tables,
            scenario.profile.clone(),
            Vec::from_iter(scenario.catalog.values().map(|entry| entry.config.clone())),
        )
    };
    data(one) == data(other)
}

/// The place of a page in [`TOPICS`].
pub fn index(name: PageName) -> usize {
    TOPICS.iter().position(|topic| topic.name == name).unwrap_or_default()
}

/// The page for a scenario that names none.
pub fn suiting(scenario: &Scenario) -> PageName {
    if !scenario.workload.is_empty() {
        return PageName::Join;
    }
    // The Query page shows any scenario, so it is only the last resort.
    let mut others = TOPICS.iter().filter(|topic| topic.name != PageName::Query);
    others.find(|topic| (topic.shows)(scenario)).map_or(PageName::Query, |topic| topic.name)
}

/// Whether a scenario has a decision, and no other that takes rules.
fn is_alone(scenario: &Scenario, decision: DecisionId) -> bool {
    DecisionId::with_rules().all(|other| other.is_in(scenario) == (other == decision))
}

/// The same, if the query is also simple enough for the decision's page.
fn has_only(scenario: &Scenario, decision: DecisionId) -> bool {
    scenario.query.as_ref().is_some_and(Query::is_chain) && is_alone(scenario, decision)
}

/// The samples of a folder in `www/topics`, as `build.rs` has compiled them.
macro_rules! samples {
    ($topic:literal) => {
        include!(concat!(env!("OUT_DIR"), "/", $topic, ".rs"))
    };
}

/// In the order of the navigation. The playground opens on the first.
pub static TOPICS: &[Topic] = &[
    Topic {
        name: PageName::Query,
        title: "Query",
        question: "What does a query do?",
        samples: samples!("query"),
        shows: |_| true,
        viewing: Viewing { whole_plan: true, ..Viewing::PLAIN },
    },
    Topic {
        name: PageName::Profile,
        title: "Profile",
        question: "Why was my query slow?",
        samples: samples!("profile"),
        shows: |scenario| scenario.profile.is_some(),
        viewing: Viewing::PLAIN,
    },
    Topic {
        name: PageName::Distinct,
        title: "Distinct",
        question: "When may a DISTINCT scan stop?",
        samples: samples!("distinct"),
        shows: |scenario| has_only(scenario, DecisionId::Distinct),
        viewing: Viewing::PLAIN,
    },
    Topic {
        name: PageName::Join,
        title: "Join guard",
        question: "When must a runaway join be cancelled?",
        samples: samples!("join"),
        shows: |scenario| {
            scenario.profile.is_some() || has_only(scenario, DecisionId::Join) && scenario.catalog.is_empty()
        },
        viewing: Viewing::PLAIN,
    },
    Topic {
        name: PageName::Windows,
        title: "Windows",
        question: "When should a stream's timers fire?",
        samples: samples!("windows"),
        shows: |scenario| has_only(scenario, DecisionId::Windows),
        viewing: Viewing { race: true, ..Viewing::PLAIN },
    },
    Topic {
        name: PageName::Statistics,
        title: "Statistics",
        question: "Which row counts may a planner trust?",
        samples: samples!("statistics"),
        shows: |scenario| {
            let has_only_joins =
                DecisionId::with_rules().all(|other| other == DecisionId::Join || !other.is_in(scenario));
            let reorders = DecisionId::Join.is_in(scenario) && settings::JOIN_REORDER.is_on(scenario);
            has_only_joins && (!scenario.catalog.is_empty() || reorders)
        },
        viewing: Viewing { planning_only: true, ..Viewing::PLAIN },
    },
    Topic {
        name: PageName::Orders,
        title: "Join order",
        question: "Which join goes first?",
        samples: samples!("orders"),
        shows: |scenario| scenario.join_orders,
        viewing: Viewing { planning_only: true, ..Viewing::PLAIN },
    },
    Topic {
        name: PageName::Groups,
        title: "Trimming",
        question: "Which groups may a server throw away?",
        samples: samples!("groups"),
        shows: |scenario| is_alone(scenario, DecisionId::Groups),
        viewing: Viewing::PLAIN,
    },
];
