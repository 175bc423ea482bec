//! The time zones, which the host supplies as a table of each one's name and its TZif file.

use std::cell::{Cell, OnceCell};

use cutoff_core::table::Table;

thread_local! {
    static ZONES: OnceCell<Table> = const { OnceCell::new() };
    static WERE_MISSED: Cell<bool> = const { Cell::new(false) };
}

pub fn supply(table: Table) {
    ZONES.with(|zones| zones.set(table).ok());
}

/// Whether a zone has been asked for since the last call, before they were supplied.
pub fn were_missed() -> bool {
    WERE_MISSED.take()
}

pub fn rules_of(zone: &str) -> Option<Vec<u8>> {
    ZONES.with(|zones| {
        WERE_MISSED.set(zones.get().is_none());
        let table = zones.get()?;
        let [names, rules] = table.columns() else { return None };
        let row = (0..table.rows()).find(|&row| names.field.text(names.cell(row)).eq_ignore_ascii_case(zone))?;
        let hex = rules.field.text(rules.cell(row));
        (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(hex.get(at..at + 2)?, 16).ok()).collect()
    })
}
