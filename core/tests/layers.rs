//! Imports point one way, where no crate's boundary sees to that: among the core's modules, and among the app's.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// Each of the core's lower modules, with those that it must know nothing of.
const CORE: &[(&str, &str)] = &[
    ("expr", "exec aggregate operators decisions planner scenario run report"),
    ("aggregate", "operators decisions planner scenario run report"),
    ("exec", "aggregate planner scenario run report"),
    ("operators", "planner scenario run report"),
    ("planner", "scenario run report"),
];
/// From the lowest up. A module may use those in earlier rows, and none in its own.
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

fn sources(path: &Path) -> Vec<PathBuf> {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) if path.to_str().unwrap().ends_with("tests.rs") => Vec::new(),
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

fn files_of(folder: &str, module: &str) -> Vec<PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).join(module);
    sources(&if path.is_dir() { path } else { path.with_extension("rs") })
}

/// Each use by a module of one that is `forbidden`.
fn faults(folder: &str, module: &str, forbidden: &str) -> Vec<String> {
    let mut faults = Vec::new();
    for file in files_of(folder, module) {
        let used = uses(&std::fs::read_to_string(&file).unwrap());
        let wrong = forbidden.split(' ').filter(|other| *other != module && used.contains(*other));
        faults.extend(wrong.map(|other| format!("{} uses {other}", file.display())));
    }
    faults
}

#[test]
fn the_engines_lower_modules_know_nothing_of_runs() {
    for (module, forbidden) in CORE {
        assert_eq!(faults("src", module, forbidden), [""; 0]);
    }
}

#[test]
fn the_app_has_no_cycle() {
    for (place, row) in APP.iter().enumerate() {
        for module in row.split(' ') {
            assert_eq!(faults("../web/ui/src", module, &APP[place..].join(" ")), [""; 0]);
        }
    }
}

#[test]
fn a_forbidden_use_is_found() {
    assert!(faults("src", "operators", "exec").iter().any(|fault| fault.ends_with("limit.rs uses exec")));
}

#[test]
fn the_apps_state_does_not_know_how_it_is_drawn() {
    for file in files_of("../web/ui/src", "state") {
        assert!(!std::fs::read_to_string(&file).unwrap().contains("yew::"), "{}", file.display());
    }
}
