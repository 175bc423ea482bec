//! Which designs are compared, and how choosing or adding one changes the scenario.

use cutoff_core::challenge::Mechanism;
use cutoff_core::formula::Rule;
use cutoff_core::limits::DESIGNS;
use cutoff_core::scenario::{Design, Setting};
use cutoff_core::text::{excerpt, joined};
use cutoff_core::{Error, Scenario, Value};

use crate::format;
use crate::view::Ruling;

pub const MOST: usize = DESIGNS.most as usize;

/// The name of the design that follows the rule in the editor.
const FOLLOWING: &str = "Your rule";

/// The scenario's own designs or, if it has none, upstream's and its variants. The user's rule is among them if there is room.
pub fn designs_of(scenario: &Scenario, ruling: &Ruling) -> Vec<Design> {
    let mechanism = ruling.mechanism;
    let mut designs = if scenario.designs.is_empty() { (ruling.designs)(scenario) } else { scenario.designs.clone() };
    let has_rule = mechanism.questions().iter().any(|question| scenario.rules.contains_key(question.name));
    let staged = captured("", scenario, mechanism);
    let is_staged = |design: &Design| design.on(scenario).is_ok_and(|run| captured("", &run, mechanism) == staged);
    if has_rule && designs.len() < MOST && !designs.iter().any(is_staged) {
        designs.insert(1, Design { name: FOLLOWING.into(), ..Design::default() });
    }
    designs
}

/// A design that keeps all of a scenario's options and rules for one mechanism.
pub fn captured(name: &str, scenario: &Scenario, mechanism: Mechanism) -> Design {
    let option = |setting: &Setting| (setting.name.to_owned(), given(setting, scenario));
    let rule = |name: &str| (name.to_owned(), scenario.rules.get(name).cloned());
    Design {
        name: name.into(),
        options: mechanism.options().map(option).collect(),
        rules: mechanism.questions().iter().map(|question| rule(question.name)).collect(),
    }
}

fn given(setting: &Setting, scenario: &Scenario) -> Value {
    let value = setting.get(scenario).filter(|&value| Some(value) != setting.default);
    value.map_or(Value::Null, |value| setting.written(value))
}

/// The scenario with one of its designs on the stage. The others stay what they were.
pub fn choosing(chosen: &Design, scenario: &Scenario, ruling: &Ruling) -> Result<Scenario, Error> {
    let mut staged = chosen.on(scenario)?;
    staged.designs.clone_from(&scenario.designs);
    let (mut designs, mechanism) = (designs_of(scenario, ruling), ruling.mechanism);
    let effects = |designs: &[Design], base: &Scenario| {
        Vec::from_iter(designs.iter().map(|design| design.on(base).map(|run| captured(&design.name, &run, mechanism))))
    };
    if effects(&designs, scenario) == effects(&designs_of(&staged, ruling), &staged) {
        return Ok(staged);
    }
    // What the chosen design changes is written into the designs that left it to the scenario.
    let (before, after) = (captured("", scenario, mechanism), captured("", &staged, mechanism));
    for design in &mut designs {
        for (name, value) in before.options.iter().filter(|&(name, value)| after.options[name] != *value) {
            if !design.options.keys().any(|own| own.eq_ignore_ascii_case(name)) {
                design.options.insert(name.clone(), value.clone());
            }
        }
        for (name, rule) in before.rules.iter().filter(|&(name, rule)| after.rules[name] != *rule) {
            design.rules.entry(name.clone()).or_insert_with(|| rule.clone());
        }
    }
    for design in designs.iter_mut().filter(|design| design.name == FOLLOWING && !design.rules.is_empty()) {
        design.name = "An earlier rule of yours".into();
    }
    staged.designs = designs;
    Ok(staged)
}

/// The options and rules in which a design's scenario differs from another.
pub fn differences(own: &Scenario, other: &Scenario, mechanism: Mechanism) -> String {
    let options = mechanism.options().filter(|setting| setting.get(own) != setting.get(other));
    let options = options
        .map(|setting| format!("{} {}", setting.label.to_lowercase(), format::setting(setting, setting.get(own))));
    let questions = mechanism.questions().iter().filter(|it| own.rules.get(it.name) != other.rules.get(it.name));
    let rules = questions.filter_map(|question| {
        let sql = joined(own.rules.get(question.name).map(Rule::sql)?.split_whitespace(), " ");
        Some(format!("{} {}", question.label.to_lowercase(), excerpt(&sql)))
    });
    joined(rules.chain(options), ", ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pages::PAGES;
    use crate::testing::opened;

    #[test]
    fn choosing_a_design_leaves_every_design_as_it_was() {
        for (page, title, sample) in
            [(0, "Distinct", "January"), (1, "Join guard", "wrong key"), (2, "Windows", "Tiny")]
        {
            let state = opened(title, sample);
            let (lab, ruling) = (state.lab(), PAGES[page].ruling);
            let ruling = ruling(lab, lab.shown().unwrap()).unwrap();
            let runs = |scenario: &Scenario| {
                let run = |design: Design| captured(&design.name, &design.on(scenario).unwrap(), ruling.mechanism);
                Vec::from_iter(designs_of(scenario, ruling).into_iter().map(run))
            };
            for design in designs_of(&lab.scenario, ruling) {
                let staged = choosing(&design, &lab.scenario, ruling).unwrap();
                assert_eq!(runs(&staged), runs(&lab.scenario), "{}", design.name);
                assert!(runs(&staged).contains(&captured(&design.name, &staged, ruling.mechanism)));
            }
        }
    }
}
