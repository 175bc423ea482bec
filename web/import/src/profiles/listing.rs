//! The operators that a reader has found so far, and what it has to say about its input.

use cutoff_base::limits::{PROFILE_DEPTH, PROFILE_OPERATORS};
use cutoff_base::profile::{Family, Operator, Overall, Profile, Role, System};
use cutoff_base::text::joined;

use super::times::{self, Within};
use super::{Result, SEVERAL_PLANS, cut_off, excuses, refusal};

const MOST_LINES_NAMED: usize = 5;

#[derive(Default)]
pub struct Listing {
    /// Each after its parent.
    pub entries: Vec<Entry>,
    pub overall: Overall,
    pub notes: Vec<String>,
    is_incomplete: bool,
}

pub struct Entry {
    pub operator: Operator,
    pub parent: Option<usize>,
    /// Its kind in capitals, and any words that say how it reads its inputs, such as SEMI or LIMIT.
    pub words: String,
    /// How often it ran, where the system says so.
    pub loops: Option<f64>,
    /// Its time with that of its children, where the system reports only that.
    pub whole_ms: Option<f64>,
    pub within: Within,
    depth: u64,
    /// Inputs are put in this order, and otherwise stay in that in which they came.
    rank: u8,
}

impl Listing {
    /// Returns the operator's place. Only the first may have no parent.
    pub fn add(&mut self, operator: Operator, parent: Option<usize>, rank: u8) -> Result<usize> {
        if parent.is_none() && !self.entries.is_empty() {
            return Err(refusal(SEVERAL_PLANS));
        }
        let depth = parent.map_or(1, |parent| self.entries[parent].depth + 1);
        PROFILE_DEPTH.check(depth, "profile")?;
        PROFILE_OPERATORS.check(self.entries.len() as u64 + 1, "profile")?;
        let words = operator.kind.to_uppercase().replace('_', " ");
        let within = Within::Parent;
        self.entries.push(Entry { operator, parent, words, loops: None, whole_ms: None, within, depth, rank });
        Ok(self.entries.len() - 1)
    }

    /// The query did not run to its end. Only the first reason is told, since the others follow from it.
    pub fn cut_short(&mut self, reason: &str) {
        if !std::mem::replace(&mut self.is_incomplete, true) {
            self.notes.push(reason.into());
        }
    }

    /// Names lines within the plan that are neither an operator nor a detail of one.
    pub fn pass_over(&mut self, lines: &[usize]) {
        let named = joined(lines.iter().take(MOST_LINES_NAMED), ", ");
        self.notes.extend(match lines.len() {
            0 => None,
            1 => Some(format!("Line {named} is no part of a plan, and was passed over.")),
            2..=MOST_LINES_NAMED => Some(format!("Lines {named} are no part of a plan, and were passed over.")),
            all => Some(format!("{all} lines are no part of a plan, and were passed over. The first are {named}.")),
        });
    }

    /// The places of each operator's inputs, in their order and without its subqueries.
    pub fn inputs(&self) -> Vec<Vec<usize>> {
        let mut inputs = vec![Vec::new(); self.entries.len()];
        for (place, entry) in self.entries.iter().enumerate().filter(|(_, entry)| !entry.operator.is_subquery) {
            entry.parent.into_iter().for_each(|parent| inputs[parent].push(place));
        }
        inputs.iter_mut().for_each(|own| own.sort_by_key(|&place| self.entries[place].rank));
        inputs
    }

    pub fn into_profile(mut self, system: System) -> Result<Profile> {
        times::leave_own(&mut self.entries);
        excuses::give(&mut self, system);
        let mut inputs: Vec<Vec<(u8, Operator)>> = self.entries.iter().map(|_| Vec::new()).collect();
        while let Some((Entry { mut operator, parent, rank, .. }, mut own)) = self.entries.pop().zip(inputs.pop()) {
            own.reverse();
            own.sort_by_key(|(rank, _)| *rank);
            operator.children = own.into_iter().map(|(_, input)| input).collect();
            // A filter that is an operator of its own has thrown away whatever it did not return.
            let filtered = operator.inputs().next().filter(|_| system.family_of(&operator.kind) == Family::Filter);
            if let Some(taken) = filtered.map(|input| input.rows) {
                operator.discarded_rows = taken.checked_sub(operator.rows);
            }
            // Text that was cut off in copying is still a tree. A lookup join of Pinot's has only one input.
            let is_join = system != System::Pinot && system.role_of(&operator.kind) == Role::Join;
            if is_join && operator.inputs().count() < 2 && !self.is_incomplete {
                return Err(cut_off(&operator.kind));
            }
            let Some(parent) = parent else {
                return Ok(Profile {
                    system,
                    plan: operator,
                    rounded: false,
                    incomplete: self.is_incomplete,
                    notes: self.notes,
                    overall: self.overall,
                });
            };
            inputs[parent].push((rank, operator));
        }
        Err(refusal("It has no operator. Take the profile once the query has run."))
    }
}
