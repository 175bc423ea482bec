//! The pull request's claims about the risk, each tested by real trials at two standard deviations.

use cutoff_core::decisions::distinct::Family;
use cutoff_core::decisions::distinct::risk::{Risk, Tally};
use cutoff_core::text::joined;
use cutoff_lab::job::Task;
use yew::prelude::*;

use super::{can_be_short, chance_at, experiment_jobs, rate, running};
use crate::format::grouped;
use crate::view::batch::{Answers, use_kept_batch};
use crate::view::{Cx, View};
use crate::widgets::{Row, Tone, badge, group, note, table};

#[derive(PartialEq)]
struct Claim {
    title: &'static str,
    method: &'static str,
    /// Entries, LIMIT and batch size. The others are compared with the first.
    cases: &'static [(i64, i64, i64)],
    /// Which of those three varies, and its name.
    varies: (usize, &'static str),
    trials: i64,
    /// Whether a lower risk contradicts the claim as well as a higher one.
    says_equal: bool,
    /// Why a case can contradict it.
    exception: &'static str,
}

static CLAIMS: [Claim; 4] = [
    Claim {
        title: "The risk is flat in LIMIT",
        method: "256 entries and batches of 100, with LIMIT one past a batch's end.",
        cases: &[(256, 1_401, 100), (256, 5_001, 100), (256, 16_001, 100), (256, 401, 100)],
        varies: (1, "LIMIT"),
        trials: 8_000,
        says_equal: true,
        exception: "A sketch counts exactly until it has seen 15/8 of its entries, so below that there is no risk.",
    },
    Claim {
        title: "More nominal entries do not reduce it",
        method: "LIMIT 5,001 and batches of 1,000.",
        cases: &[
            (256, 5_001, 1_000),
            (64, 5_001, 1_000),
            (1_024, 5_001, 1_000),
            (2_048, 5_001, 1_000),
            (4_096, 5_001, 1_000),
        ],
        varies: (0, "entries"),
        trials: 8_000,
        says_equal: true,
        exception: "Once LIMIT is within 15/8 of the entries, the sketch never discards and the risk is gone. A very small sketch also has a more cautious bound.",
    },
    Claim {
        title: "It is worst one value past a boundary",
        method: "1,024 entries and batches of 1,000.",
        cases: &[
            (1_024, 5_001, 1_000),
            (1_024, 5_030, 1_000),
            (1_024, 5_100, 1_000),
            (1_024, 5_500, 1_000),
            (1_024, 5_000, 1_000),
        ],
        varies: (1, "LIMIT"),
        trials: 8_000,
        says_equal: false,
        exception: "",
    },
    Claim {
        title: "Repeated checks do not compound",
        method: "256 entries and LIMIT 903, which is close to this sketch's second discard.",
        cases: &[(256, 903, 902), (256, 903, 82), (256, 903, 1)],
        varies: (2, "batch size"),
        trials: 150_000,
        says_equal: false,
        exception: "Between discards the bound only grows, so extra checks add nothing. A discard can lower it, so a check just before one is a second chance to stop short.",
    },
];

impl Claim {
    fn risks(&self) -> impl Iterator<Item = Risk> {
        self.cases.iter().map(|&(nominal_entries, limit, flush_threshold)| Risk {
            limit,
            flush_threshold,
            nominal_entries,
            std_dev: 2,
            trials: self.trials,
            estimator: Family::Theta,
        })
    }

    fn name(&self, case: usize) -> String {
        format!("{} {}", self.varies.1, grouped(<[i64; 3]>::from(self.cases[case])[self.varies.0] as u64))
    }

    /// A case contradicts the claim if its 95% interval does not meet the first case's.
    fn verdict(&self, tallies: &[Tally]) -> (Tone, &'static str, String) {
        let [low, high] = tallies[0].interval();
        let contradiction = |(case, tally): (usize, &Tally)| match tally.interval() {
            [above, _] if above > high => Some(format!("higher at {}", self.name(case))),
            [_, below] if below < low && self.says_equal => Some(format!("lower at {}", self.name(case))),
            _ => None,
        };
        match joined(tallies.iter().enumerate().filter_map(contradiction), " and ") {
            found if found.is_empty() => {
                let side = if self.says_equal { "apart from" } else { "above" };
                (Tone::Good, "Holds in these trials", format!("No interval lies {side} that at {}.", self.name(0)))
            }
            found => (
                Tone::Warn,
                "Does not always hold",
                format!("Compared with {}, the risk is {found}. {}", self.name(0), self.exception),
            ),
        }
    }

    fn results(&self, answers: &Answers) -> Html {
        // Each case's jobs are its calculation and then its trials.
        let starts = (0..answers.jobs.len()).filter(|&job| answers.jobs[job].1 == Task::Calculate);
        let cases: Vec<(usize, Tally)> = starts
            .map(|start| (start, running(answers, start + 1..answers.jobs.len(), 1).last().unwrap_or_default()))
            .collect();
        let row = |(case, ((start, tally), risk)): (usize, (&(usize, Tally), Risk))| {
            let calculated = chance_at(answers.chances(*start), 1);
            Row::of([
                self.name(case),
                grouped(tally.short),
                rate(tally.short, tally.trials, can_be_short(&risk)),
                calculated,
            ])
        };
        let rows = cases.iter().zip(self.risks()).enumerate().map(row).collect();
        let tallies: Vec<Tally> = cases.into_iter().map(|(_, tally)| tally).collect();
        let verdict = (answers.is_complete() && answers.error().is_none()).then(|| self.verdict(&tallies));
        html! {
            <>
                {table("", "Cases", &["Case", "Short", "Measured (95% interval)", "Calculated"], rows)}
                {verdict.map(|(tone, title, reason)| badge(tone, title, &reason))}
            </>
        }
    }
}

#[component]
pub fn Claims(view: &View) -> Html {
    let text = "What pull request 19668 says about the risk, tested at 2 std. deviations. The sketches are small so that each test takes seconds; \
        Measure the risk runs any other case.";
    html! { <>{note(text)}{group("halves", CLAIMS.iter().enumerate().map(|(place, claim)| html! { <Test cx={view.cx.clone()} {claim} {place} /> }).collect())}</> }
}

#[derive(PartialEq, Properties)]
struct Props {
    /// Among the claims.
    place: usize,
    cx: Cx,
    claim: &'static Claim,
}

#[component]
fn Test(Props { cx, claim, place }: &Props) -> Html {
    let (claim, batch) = (*claim, use_kept_batch(cx, &format!("claim {place}")));
    let (starter, answers) = (batch.clone(), batch.answers());
    let start =
        Callback::from(move |_| starter.start(claim.risks().flat_map(|risk| experiment_jobs(risk, 0)).collect()));
    html! {
        <div class="stack claim" role="group" aria-label={claim.title}>
            <strong>{claim.title}</strong>
            {note(&format!("{} {} trials for each case.", claim.method, grouped(claim.trials as u64)))}
            {batch.controls("Test this claim", start)}
            if !answers.jobs.is_empty() { {claim.results(&answers)} }
        </div>
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_claim_fails_only_where_intervals_part_in_a_direction_that_it_rules_out() {
        let tallies = |shorts: [u64; 3]| shorts.map(|short| Tally { trials: 8_000, short, ..Tally::default() });
        let (flat, worst) = (&CLAIMS[0], &CLAIMS[2]);
        assert_eq!(flat.verdict(&tallies([180, 170, 195])).0, Tone::Good);
        assert!(flat.verdict(&tallies([180, 0, 300])).2.contains("lower at LIMIT 5,001 and higher at LIMIT 16,001"));
        assert_eq!(worst.verdict(&tallies([180, 90, 0])).0, Tone::Good);
        assert_eq!(worst.verdict(&tallies([180, 300, 0])).0, Tone::Warn);
    }
}
