//! Fills a lesson's text from the reports of its runs, and checks its claims against them.

use cutoff_core::scenario::lesson::claim;
use wasm_bindgen::JsValue;

/// The reports of the steps so far. The last is this step's.
pub struct Reports(pub Vec<JsValue>);

impl Reports {
    /// The value of `2:join.joined`, or of `rowCount`.
    fn value(&self, placeholder: &str) -> Option<JsValue> {
        let (report, path) = match placeholder.split_once(':') {
            Some((step, path)) => (self.0.get(step.trim().parse::<usize>().ok()?.checked_sub(1)?)?, path),
            None => (self.0.last()?, placeholder),
        };
        let field = |value: JsValue, name: &str| js_sys::Reflect::get(&value, &name.into()).ok();
        path.trim().split('.').try_fold(report.clone(), field)
    }

    /// The text with each placeholder filled in.
    pub fn fill(&self, text: &str, write: fn(f64) -> String) -> Result<String, String> {
        let mut parts = text.split('{');
        let start = parts.next().unwrap_or_default().to_owned();
        parts.try_fold(start, |filled, part| {
            let Some((placeholder, rest)) = part.split_once('}') else { return Ok(format!("{filled}{{{part}")) };
            let text = |value: JsValue| {
                value.as_f64().map(write).or(value.as_bool().map(|flag| flag.to_string())).or(value.as_string())
            };
            let value = self.value(placeholder).and_then(text);
            Ok(filled + &value.ok_or(format!("The run's report has no {placeholder}."))? + rest)
        })
    }

    pub fn check(&self, text: &str) -> Result<(), String> {
        let (left, right, orders) = claim(text).ok_or(format!("{text} is not a claim."))?;
        let side = |side: &str| self.fill(side.trim(), |number| number.to_string());
        let (left, right) = (side(left)?, side(right)?);
        let order = match (left.parse::<f64>(), right.parse::<f64>()) {
            (Ok(left), Ok(right)) => left.total_cmp(&right),
            _ => left.cmp(&right),
        };
        let failure = || format!("The lesson claims {text}, but this run has {left} and {right}.");
        orders.contains(&order).then_some(()).ok_or_else(failure)
    }
}
