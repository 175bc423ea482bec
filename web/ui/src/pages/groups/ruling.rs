//! Trimming's rule and designs.

use cutoff_core::decisions::DecisionId;
use cutoff_core::decisions::groups::{Act, Knowledge};
use cutoff_core::run::Summary;

use super::frame::Frame;
use super::{HELD, ROUNDS, SENT, of, sentence};
use crate::format::counted;
use crate::view::{Outcome, RuleView};

pub static RULING: RuleView = RuleView {
    decision: DecisionId::Groups,
    values: |_, run, cursor| {
        let Some(frame) = Frame::at(run, cursor) else { return Vec::new() };
        let asked = frame
            .past
            .iter()
            .rev()
            .find_map(|step| if let Act::Replied { asked, .. } = step.act { asked } else { None });
        asked.unwrap_or_default().values(frame.outline).into()
    },
    wrong: "the answer is wrong",
    broken: |run| sentence::caption(run, run.last()),
    outcome,
    costs: &[SENT, ROUNDS, HELD],
    costs_note: "Groups sent are summed over servers and rounds. Groups held are those of the fullest server.",
};

fn outcome(summary: &Summary) -> Outcome {
    let text = match of(summary).map(|own| (own.wrong_rows, own.knowledge)) {
        None => "not trimmed".into(),
        Some((0, Knowledge::Exact | Knowledge::Bounded { is_certain: true, .. })) => "exact".into(),
        Some((0, _)) => "right, unproven".into(),
        Some((wrong, _)) => format!("{} wrong", counted(wrong, "row")),
    };
    Outcome { is_right: Some(!DecisionId::Groups.has_gone_wrong(summary)), text }
}
