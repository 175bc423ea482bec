//! Random tables, written in several dialects and read back.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::try_read;

type Cells = Vec<Option<String>>;

const NAMES: [&str; 4] = ["name", "sku1", "kind", "note"];
const NUMBERS: &[&str] = &["7", "-3", "120", "2019", "2021"];
const DATES: &[&str] = &["2024-01-31", "1999-12-01"];
const TEXTS: &[&str] = &[
    "Drama",
    "two words",
    "War|Epic",
    "a;b",
    "Doe, Jane",
    "#1",
    "#ff0000",
    "# note",
    "say \"hi\"",
    "up\ndown",
    "A100",
];
/// Lines that no reader of a table could take for its rows.
const TOPS: &[&str] = &["", "\u{feff}", "# made by a nightly job\n"];
const FOOTERS: &[&str] = &["", "(N rows)", "\n(N rows affected)", "N rows in set (0.01 sec)", "\nN rows selected."];

#[derive(Clone, Debug)]
struct Style {
    separator: u8,
    quotes_all: bool,
    has_crlf: bool,
    top: &'static str,
    footer: &'static str,
}

fn styles() -> impl Strategy<Value = Style> {
    (select(b",;\t|".as_slice()), any::<bool>(), any::<bool>(), select(TOPS), select(FOOTERS)).prop_map(
        |(separator, quotes_all, has_crlf, top, footer)| Style { separator, quotes_all, has_crlf, top, footer },
    )
}

/// Rows of one to four columns. A row of separators alone is passed over by design, so none is made.
fn tables() -> impl Strategy<Value = Vec<Cells>> {
    prop::collection::vec(select(vec![NUMBERS, DATES, TEXTS]), 1..=NAMES.len()).prop_flat_map(|columns| {
        let cell = |values: &&'static [&str]| prop::option::weighted(0.9, select(*values).prop_map(String::from));
        let row = Vec::from_iter(columns.iter().map(cell));
        let row = row.prop_filter("only separators", |row| row.len() == 1 || row.iter().any(Option::is_some));
        prop::collection::vec(row, 1..12)
    })
}

fn written(rows: &[Cells], style: &Style) -> String {
    let mut writer = csv::WriterBuilder::new()
        .delimiter(style.separator)
        .quote_style(if style.quotes_all { csv::QuoteStyle::Always } else { csv::QuoteStyle::Necessary })
        .terminator(if style.has_crlf { csv::Terminator::CRLF } else { csv::Terminator::Any(b'\n') })
        .from_writer(Vec::new());
    writer.write_record(&NAMES[..rows[0].len()]).unwrap();
    for row in rows {
        writer.write_record(row.iter().map(|cell| cell.as_deref().unwrap_or_default())).unwrap();
    }
    let table = String::from_utf8(writer.into_inner().unwrap()).unwrap();
    format!("{}{table}{}", style.top, style.footer.replace('N', &rows.len().to_string()))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        max_shrink_iters: 200,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_row_comes_back(rows in tables(), style in styles()) {
        let text = written(&rows, &style);
        let file = try_read("t.csv", &text, "{}").map_err(|error| TestCaseError::fail(format!("{text:?}: {error}")))?;
        prop_assert_eq!(file.names(), &NAMES[..rows[0].len()], "{:?}", text);
        prop_assert_eq!(file.rows(), rows, "{:?}", text);
    }

    #[test]
    fn no_text_causes_a_panic(text in "([#,;|\t\"\r\n\n ä1a+-]|---|\\(1 row\\)){0,24}", line in prop::option::of(0..4u32)) {
        let settings = line.map_or("{}".into(), |line| format!(r#"{{"headerLine": {line}}}"#));
        let _ = try_read("t.csv", &text, &settings);
    }
}
