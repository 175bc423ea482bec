//! What each page is about, apart from how it is drawn: its samples, and the scenarios that belong on it.

use std::mem::discriminant;

use cutoff_core::Scenario;
use cutoff_core::query::Query;
use cutoff_core::run::Viewing;
use cutoff_core::scenario::{PageName, Shape, TableSource, settings};

pub struct Topic {
    pub name: PageName,
    pub title: &'static str,
    /// The first is the one that the page opens on.
    pub samples: &'static [Sample],
    /// Whether a scenario belongs on this page.
    pub shows: fn(&Scenario) -> bool,
    /// What its runs trace.
    pub viewing: Viewing,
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
    TOPICS.iter().find(|topic| (topic.shows)(scenario)).map_or(PageName::Query, |topic| topic.name)
}

/// Whether the query has a DISTINCT, joins and a window. A subquery counts as a join, which it may well become.
pub fn uses(scenario: &Scenario) -> [bool; 3] {
    let Some(query) = &scenario.query else { return [false, scenario.profile.is_some(), false] };
    [query.has_distinct(), query.has_join(), query.has_window()]
}

/// Whether the query uses just these, and is simple enough for the page of one mechanism.
fn uses_only(scenario: &Scenario, mechanisms: [bool; 3]) -> bool {
    scenario.query.as_ref().is_some_and(Query::is_chain) && uses(scenario) == mechanisms
}

/// A sample whose scenario is a file in `www/scenarios`.
macro_rules! sample {
    ($file:literal, $title:literal, $note:literal) => {
        Sample {
            title: $title,
            note: $note,
            json: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../www/scenarios/", $file, ".json")),
        }
    };
}

pub static TOPICS: [Topic; 5] = [
    Topic {
        name: PageName::Distinct,
        title: "Distinct",
        samples: &[
            sample!("distinct/january", "NYC flights, January 2013", "A segment for each day."),
            sample!("distinct/year", "NYC flights, all of 2013", "A segment for each day."),
            sample!(
                "distinct/tiny",
                "Tiny: follow each value",
                "Made-up trips. Step through, then try the row counter."
            ),
            sample!(
                "distinct/pull-request",
                "Pull request 19668's 250 of 800",
                "A reconstruction: the pull request names only the 16 segments and the queue."
            ),
            sample!(
                "distinct/estimated",
                "Estimated mode, on a sketch",
                "The year's flights, with the bound lowered so that std. deviations visibly move the exit."
            ),
            sample!("distinct/generator", "Generated values", "Seeded rows in the shape that you set below."),
            sample!(
                "distinct/described",
                "A table described by its counts",
                "Made-up counts, with Pinot's default queue and bound. Put in your own."
            ),
        ],
        shows: |scenario| uses_only(scenario, [true, false, false]),
        viewing: Viewing::PLAIN,
    },
    Topic {
        name: PageName::Join,
        title: "Join guard",
        samples: &[
            sample!(
                "join/weather-wrong",
                "Weather, on the wrong key",
                "January's flights and the year's weather. hour repeats every day; try time_hour. The floor is lowered from 10 billion."
            ),
            sample!(
                "join/weather-right",
                "Weather, on the right key",
                "January's flights and the year's weather. The floor is lowered from 10 billion."
            ),
            sample!(
                "join/planes",
                "Planes on year: it slips under",
                "A flight's year against the year that a plane was built; tailnum is the key. The floor is lowered from 10 billion."
            ),
            sample!(
                "join/tenfold",
                "Five tenfold joins, summed",
                "Generated. They multiply rows by 100,000, not the 10,000 that the proposal states. The floor is lowered to 0."
            ),
            sample!(
                "join/tenfold-per-join",
                "Five tenfold joins, per join",
                "Generated. No single join passes ratio 100, so testing each on its own misses the product. The floor is lowered to 0."
            ),
            sample!(
                "join/cross",
                "A small cross join, intended",
                "Every pair of airlines. It is far over ratio 1, and a floor lowered to 1,000 spares it."
            ),
            sample!(
                "join/generator",
                "Generated joins",
                "Seeded keys in the shape that you set below. The floor is lowered from 10 billion."
            ),
            sample!(
                "join/ten-billion",
                "Ten billion rows, at the defaults",
                "Generated: one key on both sides. This is how far the proposal's own floor lets a runaway get."
            ),
            sample!(
                "join/lookups",
                "Weakness: ratio 1 rejects lookups",
                "100 facts and two clean 10-row lookups sum to 200 against 120. Try counting the largest join. The floor is 0."
            ),
            sample!(
                "join/duplicate",
                "Weakness: ratio 1 allows a duplicate",
                "Tiny: keys 1, 2, 3 joined to 1, 1, 2 give 3 against 6. Try No duplicates, under the other limits. The floor is 0."
            ),
            sample!(
                "join/matches-first",
                "Weakness: the matches come first",
                "Tiny: the final counts, 16 against 20, would pass. Try a report interval of 10. The floor is 0."
            ),
            sample!(
                "join/hundred",
                "Weakness: crossed with 100 rows",
                "A cross join with a side of at most 100 rows never trips ratio 100. The floor is lowered to 0."
            ),
            sample!(
                "join/profile",
                "A profile from PostgreSQL",
                "Its EXPLAIN ANALYZE of January's flights, with weather on the wrong key. Paste or drop your own."
            ),
        ],
        shows: |scenario| {
            scenario.profile.is_some() || uses_only(scenario, [false, true, false]) && scenario.catalog.is_empty()
        },
        viewing: Viewing::PLAIN,
    },
    Topic {
        name: PageName::Windows,
        title: "Windows",
        samples: &[
            sample!(
                "over/tiny",
                "Tiny: ties and a late row",
                "Made up. Key b has two rows at 14, and one row of c comes too late."
            ),
            sample!(
                "over/flights",
                "Flights, as they departed",
                "Rowtime is the scheduled time. The order of arrival is constructed: flights are sorted by actual departure."
            ),
            sample!(
                "over/generator",
                "Generated events",
                "Seeded rows under the ticket's query, in the shape that you set below."
            ),
            sample!(
                "over/incident",
                "The ticket's incident, scaled",
                "FLINK-37213, one of 50 instances: 5.4 rows a second from a million keys, a watermark every 200 ms. Chosen: a delay of 200 s and 6,000 state operations a second, each a tenth of what its figures imply."
            ),
            sample!(
                "over/few-watermarks",
                "When version 2 does not help",
                "Generated: five busy keys and a watermark every 5 s. Sweep the interval to find the crossing."
            ),
        ],
        shows: |scenario| uses_only(scenario, [false, false, true]),
        viewing: Viewing { race: true, ..Viewing::PLAIN },
    },
    Topic {
        name: PageName::Statistics,
        title: "Statistics",
        samples: &[
            sample!(
                "stats/hybrid",
                "Hybrid: some days twice",
                "January's flights, a segment a day. As the sample opens, both sides hold the 15th to the 20th. The layout and the makers table are made up."
            ),
            sample!(
                "stats/offline",
                "Offline",
                "24 days of flights, pushed a day at a time. The layout and the makers table are made up."
            ),
            sample!(
                "stats/consuming",
                "Realtime, still consuming",
                "20 days of flights are committed, and one is consuming. The layout and the makers table are made up."
            ),
            sample!(
                "stats/upsert",
                "Upsert: each plane's last flight",
                "A flight replaces its plane's earlier one. Try Poll servers. The layout and the makers table are made up."
            ),
            sample!(
                "stats/one-side",
                "Hybrid, one side unknown",
                "No realtime segment is committed yet, and the joins are written in a good order. Try the mistakes. The layout and the makers table are made up."
            ),
        ],
        shows: |scenario| {
            let [distinct, joins, window] = uses(scenario);
            !distinct
                && !window
                && (!scenario.catalog.is_empty() || joins && settings::JOIN_REORDER.value(scenario) == 1)
        },
        viewing: Viewing { planning_only: true, ..Viewing::PLAIN },
    },
    Topic {
        name: PageName::Query,
        title: "Query",
        samples: &[
            sample!("query/late-airlines", "A scan skips segments", "A segment for each day."),
            sample!("query/top", "The top ten delays", "Select the sort, and play: its threshold rises."),
            sample!("query/groups", "GROUP BY grows a table", "A group for each plane."),
            sample!("query/limit-stops", "LIMIT stops a scan", "Add an ORDER BY, and it no longer can."),
            sample!("query/limit-blocked", "A window blocks LIMIT", "A rank needs every row of its partition."),
            sample!("query/subquery", "A subquery becomes a join", "It runs once, and not once for each flight."),
            sample!(
                "query/all-four",
                "Delayed planes: all four",
                "January's departures, in the order in which they left."
            ),
            sample!(
                "query/early-exit",
                "An early exit stops the joins",
                "The year's flights. Remove the LIMIT and compare."
            ),
            sample!(
                "query/runaway",
                "A runaway under a DISTINCT",
                "hour repeats every day; try time_hour. The floor is lowered."
            ),
            sample!(
                "query/plain",
                "A plain query, to edit",
                "flights, departures, weather, planes and airlines are all at hand."
            ),
        ],
        shows: |_| true,
        viewing: Viewing { whole_plan: true, ..Viewing::PLAIN },
    },
];
