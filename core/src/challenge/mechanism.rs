//! For each mechanism: which rules are its own, what it is for them to go wrong, and what their work is.

use crate::formula::Question;
use crate::prelude::*;
use crate::run::{Event, Kind, Outline, Status, Summary};
use crate::scenario::{QUESTIONS, Scenario, Setting, settings};
use crate::text::{counted, grouped};
use crate::{distinct, join, over};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mechanism {
    Distinct,
    Join,
    Window,
}

impl Mechanism {
    /// Those that a query uses.
    pub fn all_of(outline: &Outline) -> Vec<Self> {
        let used = [
            outline.distinct.is_some().then_some(Self::Distinct),
            outline.join.is_some().then_some(Self::Join),
            outline.over.is_some().then_some(Self::Window),
        ];
        used.into_iter().flatten().collect()
    }

    pub fn questions(self) -> &'static [&'static Question] {
        match self {
            Self::Distinct => &QUESTIONS[..2],
            Self::Join => &QUESTIONS[2..3],
            Self::Window => &QUESTIONS[3..],
        }
    }

    /// The options that make one of its designs differ from another.
    pub fn options(self) -> impl Iterator<Item = &'static Setting> {
        let settings = match self {
            Self::Distinct => settings::DISTINCT,
            Self::Join => settings::JOIN,
            Self::Window => settings::OVER,
        };
        settings.iter().copied().filter(|setting| setting.is_option())
    }

    pub fn uses_sketch(self, outline: &Outline) -> bool {
        self == Self::Distinct && outline.distinct.as_ref().is_some_and(|distinct| distinct.config.sketch.is_some())
    }

    pub fn has_gone_wrong(self, summary: &Summary) -> bool {
        match self {
            Self::Distinct => summary.status == Status::Short,
            // A profile does not say whether its lookups were clean, and so has no fan-out.
            Self::Join => {
                let is_clean = |join: &join::Summary| join.counts.max_fan_out <= 1 && !summary.scans.is_empty();
                summary.status == Status::Aborted && summary.join.as_ref().is_some_and(is_clean)
            }
            Self::Window => summary.over.as_ref().is_some_and(|over| over.counters.held_back > 0),
        }
    }

    /// The event of a counterexample's run at which it goes wrong.
    pub fn wrong_step(self, events: &[Event]) -> Option<usize> {
        events.iter().position(|event| match (self, &event.kind) {
            (Self::Distinct, Kind::Distinct(step)) => step.leaf.end == Some(distinct::End::Exit),
            (Self::Join, Kind::Join(step)) => step.cancellation.is_some(),
            (Self::Window, Kind::Over(step)) => step.overdue.is_some(),
            _ => false,
        })
    }

    /// The same scenario with upstream's design for this mechanism.
    pub fn built_in(self, scenario: &Scenario) -> Scenario {
        let mut scenario = scenario.run_alone();
        scenario.rules.retain(|name, _| self.questions().iter().all(|question| question.name != name));
        if self == Self::Distinct {
            for variant in [&settings::EXIT_RULE, &settings::CHECK, &settings::TRACKER_SCOPE, &settings::ESTIMATOR] {
                variant.set(&mut scenario, None);
            }
        }
        scenario
    }

    /// What its rules are there to save.
    pub fn work(self, summary: &Summary) -> Option<u64> {
        match self {
            Self::Distinct => {
                summary.distinct.as_ref().map(|distinct: &distinct::Summary| distinct.totals.docs_scanned)
            }
            Self::Join => summary.join.as_ref().map(|join: &join::Summary| join.counts.sum()),
            Self::Window => summary.over.as_ref().map(|over: &over::Summary| over.counters.timers_fired),
        }
    }

    /// A rule that never acts is never wrong, so one that survives must also be judged by its work.
    pub fn work_compared(self, own: &Summary, built_in: &Summary) -> Option<String> {
        let (verb, noun) = match self {
            Self::Distinct => ("scans", "doc"),
            Self::Join => ("lets the joins make", "row"),
            Self::Window => ("fires", "timer"),
        };
        if self.has_gone_wrong(own) {
            return Some("But it goes wrong on your own data.".into());
        }
        if self == Self::Distinct && own.distinct.as_ref()?.mode == distinct::Mode::Blocking {
            return Some("On your data the DISTINCT does not stream, so there is no work to compare.".into());
        }
        let (own, built_in) = (self.work(own)?, self.work(built_in)?);
        let comparison = match own.cmp(&built_in) {
            core::cmp::Ordering::Equal => "as the built-in one does".into(),
            core::cmp::Ordering::Less => format!("fewer than the built-in one's {}", grouped(built_in)),
            core::cmp::Ordering::Greater => format!("more than the built-in one's {}", grouped(built_in)),
        };
        Some(format!("On your data, this design {verb} {}, {comparison}.", counted(own, noun)))
    }
}
