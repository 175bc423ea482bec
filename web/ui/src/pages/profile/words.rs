//! How the page names a profile's operators and times.

use cutoff_core::profile::{Excuse, Operator};
use cutoff_core::text::excerpt;

use crate::format::{duration, percent_to, significant};

/// The system's name for an operator, with its table.
pub fn title(operator: &Operator) -> String {
    match &operator.table {
        Some(table) => format!("{} on {}", excerpt(&operator.kind), excerpt(table)),
        None => excerpt(&operator.kind),
    }
}

/// The same within a sentence. A filter is known by the table that it is directly above.
pub fn named(operator: &Operator) -> String {
    let only_input = operator.inputs().next().filter(|_| operator.inputs().count() == 1 && operator.table.is_none());
    match only_input.and_then(|input| input.table.as_ref()) {
        Some(table) => format!("the {} over {}", title(operator), excerpt(table)),
        None => format!("the {}", title(operator)),
    }
}

pub fn capitalised(text: &str) -> String {
    let mut signs = text.chars();
    signs.next().into_iter().flat_map(char::to_uppercase).chain(signs).collect()
}

pub fn time(ms: f64) -> String {
    if ms < 10.0 { format!("{}\u{a0}ms", significant(ms, 2)) } else { duration(ms.round() as u64) }
}

pub fn whole_percent(share: f64) -> String {
    match share {
        ..0.005 => "under 1%".into(),
        _ => percent_to((share * 100.0).round() / 100.0, 3),
    }
}

pub fn excused(excuse: Excuse) -> &'static str {
    match excuse {
        Excuse::NeverRan => "never ran",
        Excuse::StoppedEarly => "stopped early",
        Excuse::RuntimeFilter => "before runtime filters",
        Excuse::RoundedUp => "at least 1 a loop",
        Excuse::Repeated => "rows repeated",
    }
}
