//! Fills an author's text from the reports of runs, and checks their claims against those reports.

use std::cmp::Ordering;

use cutoff_lab::lesson::claim;
use wasm_bindgen::JsValue;

use crate::format::readable;

pub const NULL: &str = "null";

/// The reports of a lesson's steps so far, of which the last is this step's. A figure has just one.
#[derive(Clone, Default)]
pub struct Reports(pub Vec<JsValue>);

impl Reports {
    /// The same with one more, given as JSON.
    pub fn and(mut self, report: &str) -> Self {
        self.0.push(js_sys::JSON::parse(report).unwrap_or_default());
        self
    }

    /// The value of `2:join.joined`, or of `rowCount`.
    fn value(&self, placeholder: &str) -> Option<JsValue> {
        let (report, path) = match placeholder.split_once(':') {
            Some((step, path)) => (self.0.get(step.trim().parse::<usize>().ok()?.checked_sub(1)?)?, path),
            None => (self.0.last()?, placeholder),
        };
        let field = |value: JsValue, name: &str| js_sys::Reflect::get(&value, &name.into()).ok();
        path.trim().split('.').try_fold(report.clone(), field)
    }

    /// The text with each placeholder filled in, for people to read.
    pub fn fill(&self, text: &str) -> Result<String, String> {
        self.fill_with(text, readable)
    }

    /// The same with every digit, and no commas.
    pub fn exactly(&self, text: &str) -> Result<String, String> {
        self.fill_with(text.trim(), |number| number.to_string())
    }

    fn fill_with(&self, text: &str, write: fn(f64) -> String) -> Result<String, String> {
        let mut parts = text.split('{');
        let start = parts.next().unwrap_or_default().to_owned();
        parts.try_fold(start, |filled, part| {
            let Some((placeholder, rest)) = part.split_once('}') else { return Ok(format!("{filled}{{{part}")) };
            let text = |value: JsValue| {
                let word = value.as_bool().map(|flag| flag.to_string()).or(value.is_null().then(|| NULL.into()));
                value.as_f64().map(write).or(word).or(value.as_string())
            };
            let value = self.value(placeholder).and_then(text);
            Ok(filled + &value.ok_or(format!("The run's report has no {placeholder}."))? + rest)
        })
    }

    pub fn holds(&self, text: &str) -> Result<bool, String> {
        let (left, right, orders) = claim(text)
            .ok_or(format!("The claim \"{text}\" needs one of = <> < <= > >=, with a space on each side."))?;
        let (left, right) = (self.exactly(left)?, self.exactly(right)?);
        let order = match (left.parse::<f64>(), right.parse::<f64>()) {
            (Ok(left), Ok(right)) => left.total_cmp(&right),
            (Err(_), Err(_)) => left.cmp(&right),
            // What is not known differs from every number, and is neither above nor below it.
            _ if left == NULL || right == NULL => return Ok(orders == [Ordering::Less, Ordering::Greater]),
            // As text, 9 would be above 10,000.
            _ => {
                return Err(format!(
                    "The claim {text} compares {left} with {right}. Write a field in braces, and a number with digits alone."
                ));
            }
        };
        Ok(orders.contains(&order))
    }

    /// `who` makes the claim, as in "The lesson".
    pub fn check(&self, who: &str, text: &str) -> Result<(), String> {
        if self.holds(text)? {
            return Ok(());
        }
        let (left, right, _) = claim(text).unwrap_or_default();
        Err(format!("{who} claims {text}, but this run has {} and {}.", self.exactly(left)?, self.exactly(right)?))
    }
}
