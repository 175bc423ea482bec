//! Which designs are compared, and how choosing or adding one changes the scenario.

use cutoff_core::decisions::DecisionId;
use cutoff_core::formula::{Rule, Rules};
use cutoff_core::limits::DESIGNS;
use cutoff_core::scenario::{Design, Setting};
use cutoff_core::sort::inserted;
use cutoff_core::text::{excerpt, joined};
use cutoff_core::{Error, Scenario, Value};

use crate::format;
use crate::state::unused;
use crate::view::RuleView;

pub const MOST: usize = DESIGNS.most as usize;

/// The name of the design that follows the rule in the editor.
const FOLLOWING: &str = "Your rule";
/// It comes right after upstream's.
pub const FOLLOWING_PLACE: usize = 1;

/// The scenario's own designs or, if it has none, upstream's and its variants.
pub fn listed(scenario: &Scenario, ruling: &RuleView) -> Vec<Design> {
    if scenario.designs.is_empty() { ruling.decision.designs(scenario) } else { scenario.designs.clone() }
}

/// The design that stands for the person's rule, unless one of the list does. It is not stored, so it always has room.
pub fn following(scenario: &Scenario, resting: &Rules, ruling: &RuleView) -> Option<Design> {
    let (decision, listed) = (ruling.decision, listed(scenario, ruling));
    let mut design = Design { name: FOLLOWING.into(), ..Design::default() };
    let of_decision = |rules: &Rules| {
        let named = decision.questions().iter().filter_map(|question| rules.get_key_value(question.name));
        Vec::from_iter(named.map(|(name, rule)| (name.clone(), Some(rule.clone()))))
    };
    design.rules.extend(of_decision(resting));
    if !design.rules.is_empty() {
        // The stage has another design's options, so the rule is tried with those that the others start from.
        design.options.clone_from(&listed.first()?.options);
    } else if of_decision(&scenario.rules).is_empty() {
        return None;
    }
    let effect = |design: &Design| design.on(scenario).map(|run| captured("", &run, decision));
    let own = effect(&design);
    listed.iter().all(|other| effect(other) != own).then_some(design)
}

/// The designs that are compared. `resting` are the person's rules that the scenario does not run.
pub fn designs_of(scenario: &Scenario, resting: &Rules, ruling: &RuleView) -> Vec<Design> {
    let mut designs = listed(scenario, ruling);
    if let Some(following) = following(scenario, resting, ruling) {
        designs.insert(FOLLOWING_PLACE, following);
    }
    designs
}

/// The list with the design on the stage at its end, under a name that no other has.
pub fn adding(name: &str, scenario: &Scenario, ruling: &RuleView) -> Vec<Design> {
    let mut designs = listed(scenario, ruling);
    let name = unused(name, " ", |name| name == FOLLOWING || designs.iter().any(|design| design.name == name));
    designs.push(captured(&name, scenario, ruling.decision));
    designs
}

/// A design that keeps all of a scenario's options and rules for one decision.
pub fn captured(name: &str, scenario: &Scenario, decision: DecisionId) -> Design {
    let option = |setting: &Setting| (setting.name.to_owned(), given(setting, scenario));
    let rule = |name: &str| (name.to_owned(), scenario.rules.get(name).cloned());
    Design {
        name: name.into(),
        options: inserted(decision.options().map(option)),
        rules: inserted(decision.questions().iter().map(|question| rule(question.name))),
    }
}

fn given(setting: &Setting, scenario: &Scenario) -> Value {
    let value = setting.get(scenario).filter(|&value| Some(value) != setting.default);
    value.map_or(Value::Null, |value| setting.written(value))
}

/// The scenario with one of its designs on the stage. The others stay what they were.
pub fn choosing(chosen: &Design, scenario: &Scenario, ruling: &RuleView) -> Result<Scenario, Error> {
    let mut staged = chosen.on(scenario)?;
    staged.designs.clone_from(&scenario.designs);
    let (mut designs, decision) = (listed(scenario, ruling), ruling.decision);
    let effects = |designs: &[Design], base: &Scenario| {
        Vec::from_iter(designs.iter().map(|design| design.on(base).map(|run| captured(&design.name, &run, decision))))
    };
    if effects(&designs, scenario) == effects(&listed(&staged, ruling), &staged) {
        return Ok(staged);
    }
    // What the chosen design changes is written into the designs that left it to the scenario.
    let (before, after) = (captured("", scenario, decision), captured("", &staged, decision));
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
    staged.designs = designs;
    Ok(staged)
}

/// The options and rules in which a design's scenario differs from another.
pub fn differences(own: &Scenario, other: &Scenario, decision: DecisionId) -> String {
    let options = decision.options().filter(|setting| setting.get(own) != setting.get(other));
    let options = options
        .map(|setting| format!("{} {}", setting.label.to_lowercase(), format::setting(setting, setting.get(own))));
    let questions = decision.questions().iter().filter(|it| own.rules.get(it.name) != other.rules.get(it.name));
    let rules = questions.filter_map(|question| {
        let sql = joined(own.rules.get(question.name).map(Rule::sql)?.split_whitespace(), " ");
        Some(format!("{} {}", question.label.to_lowercase(), excerpt(&sql)))
    });
    joined(rules.chain(options), ", ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pages;
    use crate::testing::opened;

    #[test]
    fn choosing_a_design_leaves_every_design_as_it_was() {
        for (title, sample) in [("Distinct", "January"), ("Join guard", "wrong key"), ("Windows", "Tiny")] {
            let state = opened(title, sample);
            let (lab, ruling) = (state.lab(), pages::named(state.topic().name).ruling);
            let ruling = ruling(lab, lab.shown().unwrap()).unwrap();
            let runs = |scenario: &Scenario| {
                let run = |design: Design| captured(&design.name, &design.on(scenario).unwrap(), ruling.decision);
                Vec::from_iter(listed(scenario, ruling).into_iter().map(run))
            };
            for design in listed(&lab.scenario, ruling) {
                let staged = choosing(&design, &lab.scenario, ruling).unwrap();
                assert_eq!(runs(&staged), runs(&lab.scenario), "{}", design.name);
                assert!(runs(&staged).contains(&captured(&design.name, &staged, ruling.decision)));
            }
        }
    }
}
