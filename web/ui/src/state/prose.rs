//! What a number in the host page's prose can read of an embed, and change in it.

use cutoff_core::Error;

use super::{State, setting_in};
use crate::format;
use crate::reports::Reports;

impl State {
    /// That of the last run that finished, as JSON.
    pub fn report(&self) -> Option<&str> {
        self.lab().good.as_ref()?.report.as_deref()
    }

    pub fn reports(&self) -> Reports {
        Reports::default().and(self.report().unwrap_or("{}"))
    }

    pub fn field(&self, path: &str) -> Result<String, String> {
        if path.trim().is_empty() || path.contains(['{', '}']) {
            return Err("A number needs a setting, or a field such as rowCount, with no braces.".into());
        }
        self.reports().fill(&format!("{{{path}}}"))
    }

    pub fn setting(&self, name: &str) -> Result<String, Error> {
        let setting = setting_in("setting", name)?;
        Ok(format::setting(setting, setting.get(&self.lab().scenario)))
    }
}
