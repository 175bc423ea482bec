//! Imports point one way, in the core and in the app.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// From the lowest up. A module may use those in earlier rows, and none in its own. The star is every other module,
/// which is to say the mechanisms.
const CORE: &[&str] = &[
    "batch error hash json lanes limits profile query table text value",
    "setting",
    "expr",
    "exec formula",
    "aggregate",
    "*",
    "plan rules",
    "scenario",
    "run",
    "calibration challenge experiment",
    "report",
    "job",
];
const APP: &[&str] = &[
    "format host",
    "engine reports widgets",
    "state",
    "view",
    "controls",
    "tools",
    "pages",
    "note shell",
    "instance",
    "headless",
];
/// They are the crate's plumbing, or only for its tests.
const OUTSIDE: [&str; 4] = ["lib", "prelude", "schema_tests", "testing"];

fn sources(path: &Path) -> Vec<PathBuf> {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) if path.ends_with("tests.rs") => Vec::new(),
        Err(_) => vec![path.to_owned()],
    }
}

/// The names that follow `crate::` in a source, outside its comments and tests.
fn uses(source: &str) -> BTreeSet<String> {
    let lines = source.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
    let code = lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n");
    let first_word =
        |text: &str| text.trim_start().chars().take_while(|sign| sign.is_alphanumeric() || *sign == '_').collect();
    let names = |rest: &str| match rest.strip_prefix('{') {
        Some(list) => list.split('}').next().unwrap().split(',').map(first_word).collect(),
        None => vec![first_word(rest)],
    };
    code.split("crate::").skip(1).flat_map(names).filter(|name: &String| !name.is_empty()).collect()
}

/// Each use of a module that is not in an earlier row.
fn faults(folder: &str, layers: &[&str]) -> Vec<String> {
    let listed = |module: &str| layers.iter().position(|row| row.split(' ').any(|name| name == module));
    let row_of = |module: &str| listed(module).or(listed("*"));
    let mut faults = Vec::new();
    for entry in std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap() {
        let path = entry.unwrap().path();
        let module = path.file_stem().unwrap().to_str().unwrap();
        if OUTSIDE.contains(&module) {
            continue;
        }
        let own = row_of(module).unwrap_or_else(|| panic!("{module} is in no layer"));
        for file in sources(&path) {
            let used = uses(&std::fs::read_to_string(&file).unwrap());
            let is_wrong =
                |used: &&String| *used != module && *used != "prelude" && row_of(used).is_none_or(|row| row >= own);
            faults.extend(used.iter().filter(is_wrong).map(|used| format!("{} uses {used}", file.display())));
        }
    }
    faults
}

#[test]
fn the_core_has_no_cycle() {
    assert_eq!(faults("src", CORE), [""; 0]);
}

#[test]
fn the_app_has_no_cycle() {
    assert_eq!(faults("../web/ui/src", APP), [""; 0]);
}

#[test]
fn a_use_of_a_later_layer_is_found() {
    let upside_down = Vec::from_iter(CORE.iter().rev().copied());
    assert!(faults("src", &upside_down).iter().any(|fault| fault.ends_with("limit/mod.rs uses exec")));
}

#[test]
fn the_apps_state_does_not_know_how_it_is_drawn() {
    for file in sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../web/ui/src/state")) {
        assert!(!std::fs::read_to_string(&file).unwrap().contains("yew::"), "{}", file.display());
    }
}
