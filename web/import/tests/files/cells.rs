//! The types and values that cells get.

use cutoff_base::table::Type;

use crate::{assert_tables, read, read_with, try_read};

#[test]
fn a_missing_value_is_null_among_numbers_and_dates_and_text_among_text() {
    for mark in ["NA", "#N/A", "<NA>", "NaT", "None", "NULL", "(null)", "\\N", "#DIV/0!", "#NAME?", "#WERT!", "#NV"] {
        let text = format!("n,day,word\n{mark},{mark},{mark}\n9,2024-01-31,x\n");
        assert_tables(&[(&text, &format!("n day word / ∅ ∅ {mark} / 9 2024-01-31 x"))]);
        assert_tables(&[(&format!("n\n{mark}\n9\n"), "n / ∅ / 9")]);
    }
    read("n\n9\n#REF!\n").assert_noted("#REF! (t.csv, line 3)");
    assert_eq!(read("n\n9\nunknown\n").types(), [Type::String]);
}

#[test]
fn a_double_with_surplus_digits_is_that_double() {
    for spelling in ["2.999999999999999889e-01", "0.29999999999999998890", "2.99999999999999988897769753748E-01"] {
        let file = read(&format!("p\n{spelling}\n-1.000000000000000056e-01\n0.000000000000000000e+00\n"));
        assert_eq!((file.types(), file.shown().as_str()), (vec![Type::Double], "p / 0.3 / -0.1 / 0"));
    }
}

#[test]
fn digits_that_a_double_would_lose_are_kept() {
    for spelling in ["0.123456789012345678", "1.000000000000000001e+00", "1234567890123456.25", "9223372036854775808"] {
        assert_eq!(read(&format!("p\n{spelling}\n")).types(), [Type::BigDecimal], "{spelling}");
    }
}

#[test]
fn a_column_of_dates_is_a_date_unless_one_has_a_time() {
    let file = read("iso,words,dotted,mixed\n2024-01-31,31 Jan 2024,31.01.2024,2024-01-31\n,,,2024-02-01 00:00\n");
    assert_eq!(file.types(), [Type::Date, Type::Date, Type::Date, Type::Timestamp]);
    assert_eq!(file.rows()[0][..3], vec![Some("2024-01-31".to_owned()); 3]);
    assert_eq!(try_read("t.jsonl", r#"{"day": "2024-01-31"}"#, "{}").unwrap().types(), [Type::Date]);
    assert_eq!(read("day\n01/02/2024\n").types(), [Type::String]);
    assert_eq!(read_with("day\n01/02/2024\n", r#"{"dates": "monthFirst"}"#).shown(), "day / 2024-01-02");
}

#[test]
fn a_column_can_be_made_a_date() {
    const AS_DATE: &str = r#"{"types": {"day": "DATE"}}"#;
    for spelling in ["20240401", "45383", "1711929600000", "2024-04-01 00:00:00", "2024-04-01T23:30:00-05:00"] {
        assert_eq!(read_with(&format!("day\n{spelling}\n"), AS_DATE).shown(), "day / 2024-04-01", "{spelling}");
    }
    read_with("day\n2024-04-01 10:00\n", AS_DATE).assert_noted("keep only their day");
    for spelling in ["soon", "7", "20241301", "01/02/2024"] {
        assert!(try_read("t.csv", &format!("day\n{spelling}\n"), AS_DATE).is_err(), "{spelling}");
    }
}

#[test]
fn a_column_can_be_made_a_timestamp() {
    const AS_TIMESTAMP: &str = r#"{"types": {"at": "TIMESTAMP"}}"#;
    assert_eq!(read_with("at\n2024-04-01\n", AS_TIMESTAMP).shown(), "at / 2024-04-01 00:00:00");
    read_with("at\n45383\n", AS_TIMESTAMP).assert_noted("45383 is in 1970");
    read_with("at\n1711929600\n", AS_TIMESTAMP).assert_noted("not seconds");
}

#[test]
fn times_of_day_that_sort_wrongly_have_a_note() {
    read("clock\n14:00\n9:05\n").assert_noted("\"9:05\" (t.csv, line 3) does not sort");
    read("clock\n11:00 AM\n01:00 PM\n").assert_noted("does not sort");
    assert!(read("clock\n14:00\n09:05\n").preview.notes.is_empty());
}

#[test]
fn the_fingerprint_is_that_of_the_bytes_however_they_are_read() {
    let text = "day\n2024-01-31\n";
    let of_bytes = format!("{:032x}", xxhash_rust::xxh3::xxh3_128(text.as_bytes()));
    assert_eq!(read(text).preview.fingerprint, of_bytes);
    assert_eq!(read_with(text, r#"{"headerLine": 0}"#).preview.fingerprint, of_bytes);
}
