//! Compiles the samples of each folder in `www/topics`. Their SQL is parsed here, so that a page opens with no parser.

use std::collections::BTreeMap;
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::value::{RawValue, to_raw_value};

const TOPICS: &str = "../../www/topics";

/// An entry of a topic's `samples.json`.
#[derive(serde::Deserialize)]
struct Listed {
    file: String,
    title: String,
    note: String,
}

fn main() -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(std::env::var("OUT_DIR")?);
    for topic in fs::read_dir(TOPICS)? {
        let topic = topic?;
        if !topic.path().join("samples.json").exists() {
            continue;
        }
        let mut samples = Vec::new();
        for Listed { file, title, note } in
            serde_json::from_str::<Vec<Listed>>(&read(&topic.path().join("samples.json"))?)?
        {
            let (name, path) = (file.trim_end_matches(".json"), topic.path().join("samples").join(&file));
            let json = compiled(&read(&path)?).map_err(|error| format!("{}: {error}", path.display()))?;
            samples.push(format!("Sample {{ name: {name:?}, title: {title:?}, note: {note:?}, json: {json:?} }}"));
        }
        fs::write(out.join(topic.file_name()).with_extension("rs"), format!("&[{}]", samples.join(",\n")))?;
    }
    // A new topic gets its entry here.
    println!("cargo::rerun-if-changed=src/state/topics.rs");
    Ok(())
}

fn read(path: &Path) -> std::io::Result<String> {
    println!("cargo::rerun-if-changed={}", path.display());
    fs::read_to_string(path)
}

/// A scenario with the typed query in place of its `sql`.
fn compiled(scenario: &str) -> Result<String, Box<dyn Error>> {
    let mut fields: BTreeMap<String, Box<RawValue>> = serde_json::from_str(scenario)?;
    if let Some(sql) = fields.remove("sql") {
        let statements = cutoff_sql::parse(&serde_json::from_str::<String>(sql.get())?)?;
        if !statements.sets.is_empty() {
            return Err("A sample gives its settings as options, and has no SET.".into());
        }
        fields.insert("query".into(), to_raw_value(&statements.query)?);
    }
    Ok(serde_json::to_string(&fields)?)
}
