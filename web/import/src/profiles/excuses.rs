//! Finds the operators whose rows cannot be held against their estimates.
//!
//! An estimate is of all that an operator would return. It returns less if what reads it has had enough.

use cutoff_base::profile::{Excuse, Family, System};

use super::listing::{Entry, Listing};

/// Operators that read all their input before they return a row, and the kinds of them that do not.
const BLOCKING: [&str; 7] = ["SORT", "ORDER BY", "TOP N", "TOP-N", "AGGREGAT", "GROUP BY", "TEMPORARY TABLE"];
const STREAMING: [&str; 4] = ["INCREMENTAL", "GROUPAGGREGATE", "GROUP AGGREGATE", "SORTED"];
const REPEATING: [&str; 2] = ["EXCHANGE", "MATERIALIZE"];

impl Entry {
    fn has(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.words.contains(word))
    }

    fn blocks(&self) -> bool {
        self.has(&BLOCKING) && !self.has(&STREAMING) || self.words.ends_with("HASH")
    }

    /// A LIMIT that returned less than its estimate never reached its count.
    fn has_had_enough(&self) -> bool {
        let is_unfilled = self.operator.estimated_rows.is_some_and(|estimate| self.operator.rows < estimate);
        self.has(&["LIMIT"]) && !is_unfilled
    }
}

pub fn give(listing: &mut Listing, system: System) {
    let inputs = listing.inputs();
    let entries = &mut listing.entries;
    // What would excuse each operator for returning too few. An operator comes after its parent, so it is known by then.
    let mut inherited = vec![None; entries.len()];
    for place in 0..entries.len() {
        let entry = &entries[place];
        // A subquery that gave at most a row each time may have been asked only whether it has one.
        let is_probe = entry.operator.is_subquery && entry.operator.rows as f64 <= entry.loops.unwrap_or(1.0);
        let own = inherited[place].or(is_probe.then_some(Excuse::StoppedEarly));
        let has_empty_input = inputs[place].iter().any(|&input| entries[input].operator.rows == 0);
        for (side, &input) in inputs[place].iter().enumerate() {
            let is_starved = has_empty_input && entries[input].operator.rows > 0;
            inherited[input] = for_input(system, entry, own, side, is_starved);
        }
        let is_reread = entry.parent.is_some_and(|parent| entries[parent].has(&["MERGE JOIN"])) && entry.blocks();
        // One that only holds rows, and has returned just those that it took, was neither stopped nor read again.
        let holds = system.family_of(&entries[place].operator.kind) == Family::Sort || entries[place].has(&REPEATING);
        let rows = entries[place].operator.rows;
        let is_whole = holds && rows > 0 && matches!(inputs[place][..], [only] if entries[only].operator.rows == rows);
        entries[place].operator.excuse = excuse_of(&entries[place], own, is_reread).filter(|_| !is_whole);
    }
}

/// What an operator hands down to one input. That `is_starved` if it has rows and another input has none.
fn for_input(system: System, entry: &Entry, own: Option<Excuse>, side: usize, is_starved: bool) -> Option<Excuse> {
    let is_join = system.family_of(&entry.operator.kind) == Family::Join;
    let is_hash_join = entry.has(&["HASH JOIN"]);
    let stops_at_a_match = side == 1 && entry.has(&["NESTED LOOP"]) && entry.has(&["SEMI", "ANTI"]);
    match () {
        // DuckDB filters a join's probe side by the keys of its build side, and a top-N's input by its threshold.
        _ if system == System::Duckdb && (is_hash_join && side == 0 || entry.has(&["TOP N"])) => {
            own.or(Some(Excuse::RuntimeFilter))
        }
        _ if entry.blocks() || is_hash_join && side == 1 => None,
        _ if entry.has_had_enough() || stops_at_a_match || entry.has(&["MERGE JOIN"]) || is_join && is_starved => {
            Some(Excuse::StoppedEarly)
        }
        _ => own,
    }
}

fn excuse_of(entry: &Entry, inherited: Option<Excuse>, is_reread: bool) -> Option<Excuse> {
    if entry.loops == Some(0.0) {
        return Some(Excuse::NeverRan);
    }
    let (rows, estimate) = (entry.operator.rows, entry.operator.estimated_rows?);
    if rows >= estimate {
        return (rows > estimate && (is_reread || entry.has(&REPEATING))).then_some(Excuse::Repeated);
    }
    let is_one_a_loop = entry.loops.is_some_and(|loops| loops > 1.0 && estimate as f64 <= loops);
    let has_own_filter = entry.has(&["RUNTIME FILTER"]).then_some(Excuse::RuntimeFilter);
    inherited.or(has_own_filter).or(is_one_a_loop.then_some(Excuse::RoundedUp))
}
