//! Where a scenario's profile comes from.

use crate::json::{self, is_default};
use crate::prelude::*;
use crate::profile::{Operator, Overall, Profile, System};

/// Exactly one of `file`, `text` and `system` with `plan` is given. The importer turns the first two into the last.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, default)]
pub struct ProfileSource {
    /// The path of a file that holds its text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// As the system printed it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// The system that ran the query.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub system: Option<System>,
    /// The root operator, once the text has been read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plan: Option<Operator>,
    /// Whether the system rounded its counts.
    #[serde(skip_serializing_if = "is_default")]
    pub rounded: bool,
    /// Whether the query failed or was cut short.
    #[serde(skip_serializing_if = "is_default")]
    pub incomplete: bool,
    /// What the reader of its text had to say.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// What is reported of the whole query.
    #[serde(skip_serializing_if = "is_default")]
    pub overall: Overall,
    /// In a link that leaves the plan out, it stands for that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<String>,
}

impl ProfileSource {
    /// Checks it, and refuses one whose text has not been read.
    pub fn read(&self) -> Result<Profile> {
        let refuse = |message| Err(Error::new(ErrorKind::Syntax, "profile", message));
        match (&self.file, &self.text, self.system, &self.plan) {
            (None, None, Some(system), Some(plan)) => {
                let Self { rounded, incomplete, ref notes, ref overall, .. } = *self;
                let (plan, notes, overall) = (plan.clone(), notes.clone(), overall.clone());
                let profile = Profile { system, plan, rounded, incomplete, notes, overall };
                profile.check().map(|()| profile)
            }
            _ if self.is_withheld() => refuse("The link does not carry this profile. Drop its file on the page."),
            (Some(_), None, None, None) | (None, Some(_), None, None) => refuse(
                "A profile's text is read by the playground and its command line. Here, give its system and plan.",
            ),
            _ => refuse("A profile needs exactly one of: file, text, system with plan."),
        }
    }

    /// The same as a link carries it, unless the user asks for more.
    pub fn withheld(&self) -> Self {
        if self.is_withheld() {
            return self.clone();
        }
        let plan = self.plan.as_ref().map(Operator::skeleton);
        let counts = Self { plan, incomplete: false, notes: Vec::new(), overall: Overall::default(), ..self.clone() };
        Self { fingerprint: Some(json::fingerprint(&counts)), ..Self::default() }
    }

    /// Whether a link has left its plan out.
    pub fn is_withheld(&self) -> bool {
        self.plan.is_none() && self.fingerprint.is_some()
    }
}
