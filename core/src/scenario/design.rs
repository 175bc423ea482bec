//! A scenario's `designs`: other options and rules to run on the same input.

use alloc::collections::BTreeMap;

use super::{RuleChanges, Scenario};
use crate::limits;
use crate::prelude::*;
use crate::table::Value;
use crate::text::excerpt;

/// Other options and rules for the same input.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Design {
    /// What the comparison calls it.
    pub name: String,
    /// They beat the scenario's options and its SQL's `SET`s. null removes one.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub options: BTreeMap<String, Value>,
    /// They beat the scenario's rules. null removes one.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub rules: RuleChanges,
}

impl Design {
    /// The scenario that runs this design on the input of `base`, and does nothing else.
    pub fn on(&self, base: &Scenario) -> Result<Scenario> {
        let mut scenario = base.run_alone();
        for (name, value) in &self.options {
            scenario.options.retain(|other, _| !other.eq_ignore_ascii_case(name));
            if *value != Value::Null {
                scenario.options.insert(name.clone(), value.clone());
            }
        }
        scenario.change_rules(&self.rules)?;
        scenario.validate()?;
        Ok(scenario)
    }

    /// Makes an error one of the design at `place`.
    pub fn blame(&self, place: usize, error: Error) -> Error {
        let message = format!("In the design \"{}\": {}", excerpt(&self.name), error.message);
        let field = format!("designs[{place}].{}", error.field);
        error.within(&field, message)
    }
}

pub(super) fn validate(scenario: &Scenario) -> Result<()> {
    limits::DESIGNS.check(scenario.designs.len() as u64, "designs")?;
    let settings_only = scenario.settings_alone();
    for (place, design) in scenario.designs.iter().enumerate() {
        design.on(&settings_only).map_err(|error| design.blame(place, error))?;
    }
    Ok(())
}
