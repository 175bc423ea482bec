//! What the broker could tell from the replies alone. Pinot does not work this out, and Elasticsearch reports the bound.

use super::docs::{Partial, Sheet};
use super::{Mode, Order, Spec};
use crate::prelude::*;

/// Whether the broker could have known that its answer is right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Knowledge {
    /// Nothing that was thrown away can matter, whatever it was.
    #[default]
    Exact,
    /// The right groups are in the right order, but their other aggregates may lack parts.
    RightGroups,
    /// No sum can lack more than `most`: the last sum that each server sent, added over those that cut any.
    Bounded {
        /// The bound.
        most: f64,
        /// Whether the answer's rows are whole, and no other key could overtake them.
        is_certain: bool,
    },
    /// What was thrown away could change the answer by any amount.
    Unbounded,
}

/// Where the servers' last cuts fell.
#[derive(Default)]
pub(super) struct Cutoffs {
    /// Each server that has dropped any, with the last sum that it sent.
    servers: Vec<(u32, f64)>,
    /// Whether any other cut has dropped a group, or a server has sent other groups than its best.
    pub has_other_cut: bool,
    has_negative: bool,
}

impl Cutoffs {
    /// `is_sent` is for each row of `ranked`.
    pub fn note(&mut self, server: u32, ranked: &Sheet, is_sent: &[bool]) {
        self.has_negative |= (0..ranked.len()).any(|row| ranked.level(row) < 0.0);
        let Some(sent) = is_sent.iter().position(|is_sent| !is_sent) else { return };
        self.has_other_cut |= sent == 0 || is_sent[sent..].contains(&true);
        self.servers.push((server, sent.checked_sub(1).map_or(0.0, |last| ranked.level(last))));
    }

    /// `groups` are all the broker's.
    pub fn knowledge(&self, spec: &Spec, groups: &[Partial], ranked: &Sheet) -> Knowledge {
        let (outline, clauses) = (&spec.outline, spec.outline.rule.clauses);
        let is_built_in = spec.formula.is_none();
        let cuts_before_having = outline.mode == Mode::Pinot
            && clauses.has_having
            && (!self.servers.is_empty() || outline.rule.broker_keeps().is_some_and(|size| size < groups.len() as u64));
        match &outline.ranking {
            _ if self.has_other_cut || cuts_before_having => Knowledge::Unbounded,
            _ if self.servers.is_empty() => Knowledge::Exact,
            _ if is_built_in && (outline.servers == 1 || clauses.order == Order::ByKeys) => Knowledge::Exact,
            _ if is_built_in && spec.is_found_in_one_round() => {
                if spec.group.calls.len() == 1 {
                    Knowledge::Exact
                } else {
                    Knowledge::RightGroups
                }
            }
            Some(ranking) if ranking.is_greatest_sum() && !self.has_negative => {
                self.bounded(clauses.limit.unwrap_or(u64::MAX), groups, ranked)
            }
            _ => Knowledge::Unbounded,
        }
    }

    fn bounded(&self, target: u64, groups: &[Partial], ranked: &Sheet) -> Knowledge {
        let unheard = |heard: u64| self.servers.iter().filter(move |(server, _)| heard >> server & 1 == 0);
        let lack = |heard: u64| unheard(heard).map(|(_, last)| last).sum::<f64>();
        let heard = |row: usize| groups[ranked.places[row] as usize].servers;
        let rows = target.min(ranked.len() as u64) as usize;
        let last = rows.checked_sub(1).filter(|_| rows as u64 == target).map_or(0.0, |last| ranked.level(last));
        let are_whole = (0..rows).all(|row| unheard(heard(row)).next().is_none());
        let is_safe_from_others = (rows..ranked.len()).all(|row| ranked.level(row) + lack(heard(row)) < last);
        Knowledge::Bounded { most: lack(0), is_certain: are_whole && is_safe_from_others && lack(0) < last }
    }
}
