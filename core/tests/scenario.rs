//! Reading scenarios: what is accepted, and how the rest is refused.

mod support;

use std::fmt::Write;

use cutoff_core::Scenario;
use cutoff_core::scenario::{Origin, settings};
use cutoff_core::table::{ColumnBuilder, Table, Type};
use proptest::prelude::*;
use serde_json::{Value, json};
use support::*;

fn one(columns: &str, cell: Value) -> Value {
    distinct(table(columns, json!([[[cell]]])), None, json!({}))
}

fn with(field: &str, value: Value) -> Value {
    let mut scenario = one("v LONG", json!(1));
    scenario[field] = value;
    scenario
}

#[test]
fn cells_come_back_in_their_canonical_form() {
    let cells = [
        ("v LONG", json!("9007199254740993"), json!("9007199254740993")),
        ("v LONG", json!(9007199254740993u64), json!("9007199254740993")),
        ("v INT", json!("-7"), json!(-7)),
        ("v FLOAT", json!(0.1), json!(0.1)),
        ("v DOUBLE", json!("-Infinity"), json!("-Infinity")),
        ("v DOUBLE", json!(1e300), json!(1e300)),
        ("v BIG_DECIMAL", json!("1.2500e3"), json!("1250")),
        ("v BIG_DECIMAL", json!("-0.00"), json!("0")),
        ("v TIMESTAMP", json!("2013-01-01 05:00:00"), json!(1_357_016_400_000u64)),
        ("v BYTES", json!("0AfF"), json!("0aff")),
        ("v BOOLEAN", json!(true), json!(true)),
    ];
    for (columns, given, returned) in cells {
        assert_eq!(json!(run(one(columns, given)).rows), json!([[returned]]));
    }
}

#[test]
fn bad_input_is_refused_with_its_field_and_value() {
    let generated = |values| with("tables", json!({"t": {"generate": {"values": values}}}));
    let refusals = [
        (one("v INT", json!(2_147_483_648u64)), "tables.t.segments[0][0]", "2147483648"),
        (one("v LONG", json!(1.5)), "tables.t.segments[0][0]", "1.5"),
        (one("v FLOAT", json!(1e39)), "tables.t.segments[0][0]", "1e39"),
        (one("v BIG_DECIMAL", json!("1e999999999")), "tables.t.segments[0][0]", "1e999999999"),
        (one("v BYTES", json!("abc")), "tables.t.segments[0][0]", "abc"),
        (one("v TIMESTAMP", json!("01/02/2013")), "tables.t.segments[0][0]", "01/02/2013"),
        (one("v LONG, w LONG", json!(1)), "tables.t.segments[0][0]", "1 cell"),
        (one("v TEXT", json!(1)), "tables.t.columns[0].type", "TEXT"),
        (with("servers", json!(65)), "servers", "65"),
        (with("servers", json!("two")), "servers", "two"),
        (with("maxRows", json!(-1)), "maxRows", "-1"),
        (with("option", json!({})), "option", "option"),
        (with("options", json!({"maxExecutionThreads": 0})), "options.maxExecutionThreads", "0"),
        (with("options", json!({"distinctExitRule": "luck"})), "options.distinctExitRule", "luck"),
        (
            with("options", json!({"MAXEXECUTIONTHREADS": 1, "maxExecutionThreads": 2})),
            "options.maxExecutionThreads",
            "twice",
        ),
        (with("clusterProperties", json!({"pinot.x": 1})), "clusterProperties.pinot.x", "pinot.x"),
        (with("tables", json!({"t": table("v LONG", vec![[[0; 0]; 0]; 10_001])})), "tables.t", "10,000"),
        (generated(json!({"rows": 10_000_001, "segments": 1, "cardinality": 1})), "values.rows", "10000001"),
        (generated(json!({"rows": 1, "segments": 0, "cardinality": 1})), "values.segments", "0"),
    ];
    for (scenario, field, named) in refusals {
        let error = try_run(scenario).unwrap_err();
        assert!(error.field == field && error.message.contains(named), "{error:?}");
    }
}

/// The JSON pointer of every value within `value`.
fn pointers(value: &Value, pointer: String) -> Vec<String> {
    let inner: Vec<(String, &Value)> = match value {
        Value::Array(items) => {
            items.iter().take(3).enumerate().map(|(index, item)| (index.to_string(), item)).collect()
        }
        Value::Object(fields) => fields.iter().map(|(key, field)| (key.clone(), field)).collect(),
        _ => Vec::new(),
    };
    let within = inner.into_iter().flat_map(|(step, value)| pointers(value, format!("{pointer}/{step}")));
    within.chain([pointer.clone()]).collect()
}

#[test]
fn a_wrong_value_is_refused_at_the_field_that_serde_path_to_error_names() {
    let files = ["distinct/samples/january", "distinct/lesson", "query/lesson", "statistics/lesson", "windows/lesson"];
    let read = |file| std::fs::read_to_string(format!("../www/topics/{file}.json")).unwrap();
    let typed = |file| Scenario::from_json(&read(file)).unwrap().parsed().unwrap().bare();
    let mut scenarios = Vec::from_iter(files.map(|file| json!(typed(file))));
    scenarios.push(with("tables", json!({"é \"[{,\\": {"file": ["a"], "read": {"headerLine": 1, "separator": ";"}}})));
    scenarios.push(one("v LONG", json!("]")));
    let wrong = [json!(null), json!(-1.5), json!("x"), json!([]), json!([[{}]]), json!({}), json!({"x": [1]})];
    let mut compared = 0;
    for mut scenario in scenarios {
        scenario["version"] = json!(1);
        for (pointer, value) in
            pointers(&scenario, String::new()).iter().flat_map(|at| wrong.iter().map(move |v| (at, v)))
        {
            let mut damaged = scenario.clone();
            *damaged.pointer_mut(pointer).unwrap() = value.clone();
            let text = if compared % 2 == 0 { damaged.to_string() } else { format!("{damaged:#}") };
            let oracle =
                serde_path_to_error::deserialize::<_, Scenario>(&mut serde_json::Deserializer::from_str(&text));
            if let Some(expected) = oracle.err().filter(|_| !pointer.is_empty()) {
                let error = Scenario::from_json(&text).unwrap_err();
                assert_eq!(error.field, expected.path().to_string(), "{pointer} = {value}: {error}");
                compared += 1;
            }
        }
    }
    assert!(compared > 1_000);
}

#[test]
fn a_newer_scenario_is_refused_for_its_version_and_not_its_new_fields() {
    assert_eq!(Scenario::from_json(r#"{"holograms": true, "version": 2}"#).unwrap_err().field, "version");
}

#[test]
fn the_generator_follows_its_parameters() {
    let emitted_and_distinct = |overlap: u32, skew: u32, nulls: u32| {
        let values = json!({"rows": 20_000, "segments": 10, "cardinality": 1_000, "overlap": overlap, "skew": skew, "nulls": nulls});
        let mut scenario =
            distinct(json!({"generate": {"values": values}}), None, json!({"streamingDistinctFlushThreshold": 1}));
        scenario["query"]["select"] = json!([{"column": "id"}, {"column": "name"}]);
        let report = run(scenario);
        (report.distinct.unwrap().rows_emitted, report.row_count)
    };
    assert_eq!(emitted_and_distinct(0, 0, 0), (1_000, 1_000));
    assert_eq!(emitted_and_distinct(0, 0, 10), (1_010, 1_001));
    // Stored scenarios hold these parameters in place of rows, so the figures must never change.
    assert_eq!(
        [emitted_and_distinct(100, 0, 0), emitted_and_distinct(100, 100, 0), emitted_and_distinct(50, 200, 0)],
        [(8_620, 1_000), (5_237, 987), (984, 541)]
    );
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn the_binary_form_keeps_every_cell(cells: Vec<Option<i64>>, shift in 0u32..64) {
        let cells = Vec::from_iter(cells.iter().map(|cell| cell.map(|word| word >> shift)));
        let mut column = ColumnBuilder::new("v", Type::Long, 0);
        cells.iter().for_each(|&cell| column.push(cell));
        let bytes = Table::new(vec![column.finish()], vec![cells.len() as u32]).unwrap().encode();
        let table = Table::decode(bytes.len(), &|part| bytes[part].to_vec()).unwrap();
        prop_assert_eq!(Vec::from_iter((0..table.rows()).map(|row| table.columns()[0].cell(row))), cells);
    }

    #[test]
    fn a_damaged_table_is_refused_or_readable(place in 0usize..60, byte: u8) {
        let mut names = ColumnBuilder::new("name", Type::String, 4);
        ["Zürich", "Oslo", "Zürich"].iter().for_each(|name| names.push_text(name).unwrap());
        names.push(None);
        let mut bytes = Table::new(vec![names.finish()], vec![1, 4]).unwrap().encode();
        let place = place % bytes.len();
        let is_intact = std::mem::replace(&mut bytes[place], byte) == byte;
        match Table::decode(bytes.len(), &|part| bytes[part].to_vec()) {
            Ok(table) => {
                let cells = table.columns().iter().flat_map(|column| (0..table.rows()).map(|row| column.field.text(column.cell(row))));
                prop_assert_eq!(cells.count(), table.rows() * table.columns().len());
            }
            Err(_) => prop_assert!(!is_intact),
        }
    }
}

#[test]
fn the_reference_lists_every_setting_as_it_is_declared() {
    let mut text = String::from(
        "# Settings\n\n<!-- Written from the settings' declarations by `BLESS=1 cargo test`. -->\n\n\
         You can give any of these settings in a scenario, in a lesson's step or in a figure's `set`. For example,\n\
         `SET streamingDistinctFlushThreshold = 1000;` before a query makes its DISTINCT stream.\n\n\
         Option names ignore case. `SET` beats `options`, which beats `clusterProperties`. Every given value is checked,\n\
         also one that is overridden or unused. Pinot's options come from pull requests, so a given release may not have them.\n",
    );
    for (title, is_option) in [("Options", true), ("Other fields of a scenario", false)] {
        write!(text, "\n## {title}\n\n| Name | Whose | Values | Default | Meaning |\n|---|---|---|---|---|\n").unwrap();
        for setting in settings::all().filter(|setting| setting.is_option() == is_option) {
            let default = setting.default.map_or("none".into(), |value| setting.written(value).to_string());
            let property =
                setting.cluster_property().map(|name| format!(" Cluster property: `{name}`.")).unwrap_or_default();
            let whose = if setting.origin == Origin::ImpalaProposal {
                "Proposed for Impala".into()
            } else {
                format!("{:?}", setting.origin)
            };
            writeln!(
                text,
                "| `{}` | {whose} | {} | {default} | {}{property} |",
                setting.name,
                setting.allowed(),
                setting.help
            )
            .unwrap();
        }
    }
    assert_file("docs/settings.md", &text);
}
