//! Finds the join of a profile that multiplied the rows.

use super::{Operator, Profile, Role, System};
/// The rows that a join returned beyond its larger input, if those are over half of that input.
///
/// Measuring against the probe side would blame a lookup that starts from a small table: one airline has many flights.
pub fn rows_added(out: u64, larger_input: u64) -> Option<u64> {
    out.checked_sub(larger_input).filter(|&added| added > larger_input / 2)
}

pub struct Multiplied<'a> {
    pub join: &'a Operator,
    pub larger_input: u64,
}

impl Profile {
    /// The join that adds the most rows to its larger input.
    pub fn multiplied(&self) -> Option<Multiplied<'_>> {
        let joins = self.operators().into_iter().filter(|operator| self.system.role_of(&operator.kind) == Role::Join);
        let measured = joins.filter_map(|join| {
            let larger_input = larger_input(self.system, join)?;
            Some((rows_added(join.rows_without_copies(), larger_input)?, Multiplied { join, larger_input }))
        });
        measured.max_by_key(|(added, _)| *added).map(|(_, multiplied)| multiplied)
    }

    /// Whether the rows that a join adds are counted as original too, since it scans them anew for each outer row.
    pub fn hides_in_its_scans(&self, join: &Operator) -> bool {
        let inner = join.inputs().nth(1).map(Operator::all).unwrap_or_default();
        let scans = inner.into_iter().filter(|operator| self.system.role_of(&operator.kind) == Role::Scan);
        self.system.is_nested_loop(join) && scans.map(|scan| scan.rows).sum::<u64>() >= join.rows / 2
    }
}

fn larger_input(system: System, join: &Operator) -> Option<u64> {
    let (outer, inner) = (join.inputs().next()?, join.inputs().nth(1));
    let inner = inner.map_or(0, |inner| match system.is_nested_loop(join) {
        true => inner.rows / outer.rows.max(1),
        false => different_rows(system, inner),
    });
    Some(different_rows(system, outer).max(inner))
}

/// A merge join reads its sorted input again for each equal key, and a broadcast sends its rows to every host. Neither
/// makes the input larger.
fn different_rows(system: System, input: &Operator) -> u64 {
    let rows = input.rows_without_copies();
    match input.inputs().next().filter(|_| system.only_holds_rows(input)) {
        Some(_) => rows.min(input.inputs().map(|held| different_rows(system, held)).sum()),
        None => rows,
    }
}
