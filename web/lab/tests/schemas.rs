//! Derives the package's JSON Schemas from the types, and keeps the files in `www/package` equal to them.

use schemars::Schema;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use serde_json::json;

use cutoff_core::{Report, Scenario};
use cutoff_lab::View;
use cutoff_lab::lesson::Lesson;

fn check(name: &str, schema: &Schema) {
    let path = format!("{}/../../www/package/{name}.schema.json", env!("CARGO_MANIFEST_DIR"));
    let text = serde_json::to_string_pretty(schema).unwrap() + "\n";
    if std::env::var_os("BLESS").is_some() {
        std::fs::write(&path, &text).unwrap();
    }
    assert!(std::fs::read_to_string(&path).unwrap() == text, "{path} is out of date. Run the tests with BLESS=1.");
}

/// Rust's names for the widths of numbers are not formats that validators know.
fn plain(schema: &mut Schema) {
    schema.remove("format");
}

/// A scenario may write a number as a string.
fn lenient(schema: &mut Schema) {
    plain(schema);
    schema.remove("default");
    let kinds = match schema.get("type") {
        Some(kind) if *kind == json!("integer") => json!(["integer", "string"]),
        Some(kind) if *kind == json!("number") => json!(["number", "string"]),
        Some(kind) if *kind == json!(["integer", "null"]) => json!(["integer", "string", "null"]),
        _ => return,
    };
    schema.insert("type".into(), kinds);
    schema.insert("pattern".into(), json!(r"^\s*[-+]?\d"));
}

#[test]
fn the_scenario_schema_is_current() {
    let settings = SchemaSettings::draft07().with_transform(RecursiveTransform(lenient));
    let mut generator = settings.into_generator();
    // The scenario is the root, so its types refer to it as that.
    generator.root_schema_for::<Scenario>();
    let (view, lesson) = (generator.subschema_for::<View>(), generator.subschema_for::<Option<Lesson>>());
    let mut schema = generator.into_root_schema_for::<Scenario>();
    let properties = schema.get_mut("properties").unwrap().as_object_mut().unwrap();
    properties.extend([("view".into(), view.into()), ("lesson".into(), lesson.into())]);
    schema.insert("required".into(), json!(["version"]));
    check("scenario", &schema);
}

#[test]
fn the_report_schema_is_current() {
    let settings = SchemaSettings::draft07().for_serialize().with_transform(RecursiveTransform(plain));
    check("report", &settings.into_generator().into_root_schema_for::<Report>());
}
