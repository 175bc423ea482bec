//! Long columns of different numbers, whose later cells are parsed at once and not kept as text.

use std::collections::HashSet;

use cutoff_base::hash::mix;
use cutoff_base::table::Type;

use super::{Read, read_with, try_read};

/// Enough for the reader to change its way.
const ROWS: u64 = 20_000;

fn whole(row: u64) -> String {
    (mix(row) as i64 >> 20).to_string()
}

fn fraction(row: u64) -> String {
    format!("{:.*}", row as usize % 6, (mix(row) as i64 >> 36) as f64 / 1e4 + 0.000_05)
}

fn cells(spell: fn(u64) -> String, last: &[&str]) -> Vec<String> {
    let cells = (0..ROWS).map(spell).filter(|cell| !cell.starts_with("-0"));
    cells.chain(last.iter().map(|&cell| cell.into())).collect()
}

fn file(cells: &[String]) -> String {
    format!("v;k\n{};x\n", cells.join(";x\n"))
}

fn column(read: &Read) -> Vec<Option<String>> {
    read.rows().into_iter().map(|mut row| row.swap_remove(0)).collect()
}

#[test]
fn they_have_the_values_that_their_text_has() {
    for (spell, ty) in [(whole as fn(u64) -> String, Type::Long), (fraction, Type::Double)] {
        let cells = cells(spell, &["0", "", "NA", "7", "7", "-999999999999999", ""]);
        let read = read_with(&file(&cells), "{}");
        let numbers = Vec::from_iter(cells.iter().map(|cell| cell.parse::<f64>().ok()));
        assert!(column(&read).iter().map(|cell| cell.as_ref()?.parse().ok()).eq(numbers.iter().copied()));
        let distinct = HashSet::<u64>::from_iter(numbers.iter().flatten().map(|number| number.to_bits()));
        let preview = &read.preview.columns[0];
        assert_eq!((preview.ty, preview.nulls, preview.distinct), (ty, 3, distinct.len() as u64));
    }
}

#[test]
fn the_last_row_still_has_a_say_in_the_type() {
    let lasts = [
        ("1.5", Type::Double),
        ("1,5", Type::Double),
        ("1234567890123456789", Type::Long),
        ("12345678901234567890", Type::BigDecimal),
        ("007", Type::String),
    ];
    for (last, ty) in lasts {
        assert_eq!(read_with(&file(&cells(whole, &[last])), "{}").types()[0], ty, "{last}");
    }
}

#[test]
fn as_text_they_are_spelt_as_they_were() {
    for (last, settings) in
        [("soon", "{}"), ("-0.0", r#"{"types": {"v": "STRING"}}"#), ("1", r#"{"types": {"v": "STRING"}}"#)]
    {
        let cells = cells(fraction, &["0.050", "-0.5", "NA", "10.00", last]);
        assert!(column(&read_with(&file(&cells), settings)).into_iter().flatten().eq(cells));
    }
}

#[test]
fn a_cell_that_does_not_fit_a_chosen_type_is_named_with_its_line() {
    let text = file(&cells(|row| row.to_string(), &["3000000000"]));
    let error = try_read("t.csv", &text, r#"{"types": {"v": "INT"}}"#).err().unwrap();
    assert!(error.message.starts_with("t.csv, line 20002:"), "{error}");
}
