//! The SQL and the profiles in a scenario, which must be parsed before it runs.
//!
//! In a browser the parser and the importer are downloads of their own. So the host asks for the [`HasTexts::texts`], has
//! each parsed, and gives the results to [`HasTexts::resolve`]. With the feature `sql`, [`Scenario::parsed`] does both.

use alloc::collections::BTreeMap;

use super::{ProfileSource, RuleChanges, Scenario, settings};
use crate::formula::Rule;
use crate::json;
use crate::prelude::*;
use crate::query::{Expr, Statements, Text, WithSpans};
use crate::table::{Value, parse_integer};

/// Is told of a text. If it returns the JSON that the importer made of it, that takes the text's place.
pub type VisitText<'v> = &'v mut dyn FnMut(Text) -> Option<String>;

/// A scenario, or a document that holds some.
pub trait HasTexts {
    /// Visits each text that has yet to be parsed.
    fn visit_texts(&mut self, visit: VisitText) -> Result<()>;

    /// Each of those as JSON.
    fn texts(&mut self) -> Vec<String> {
        let mut texts = Vec::new();
        let mut collect = |text| {
            texts.push(json::print(&text));
            None
        };
        // It fails only on what the visitor returns.
        self.visit_texts(&mut collect).ok();
        texts
    }

    /// Replaces the texts by what the importer made of them, in the same order.
    fn resolve(&mut self, parsed: Vec<String>) -> Result<()> {
        let mut parsed = parsed.into_iter();
        self.visit_texts(&mut |_| parsed.next())
    }
}

impl HasTexts for Scenario {
    #[inline]
    fn visit_texts(&mut self, visit: VisitText) -> Result<()> {
        if let Some(statements) = visit_sql(self.sql.as_ref(), visit)? {
            self.apply(statements)?;
        }
        self.rules.iter_mut().try_for_each(|(name, rule)| rule.visit_text(name, visit))?;
        self.designs.iter_mut().try_for_each(|design| visit_changes(&mut design.rules, visit))?;
        self.profile.iter_mut().try_for_each(|profile| visit_profile(profile, &self.data, visit))?;
        for marked in &mut self.workload {
            if let Some(statements) = visit_sql(marked.sql.as_ref(), visit)? {
                marked.options.extend(statements.options());
                marked.sql = None;
                marked.query = Some(statements.query);
            }
            marked.profile.iter_mut().try_for_each(|profile| visit_profile(profile, &self.data, visit))?;
        }
        Ok(())
    }
}

impl Scenario {
    /// The same scenario with its SQL parsed.
    #[cfg(feature = "sql")]
    pub fn parsed(&self) -> Result<Self> {
        let mut scenario = self.clone();
        let parse = |text: &String| cutoff_sql::parse_text(&json::parse(text, "sql")?);
        let parsed = scenario.texts().iter().map(parse).collect::<Result<_>>()?;
        scenario.resolve(parsed).map(|()| scenario)
    }

    /// Replaces `sql` by what it says. A `SET` beats `options`.
    pub fn apply(&mut self, statements: Statements) -> Result<()> {
        for crate::query::Set { name, value, .. } in &statements.sets {
            if let Some(name) = settings::listed(name) {
                self.options.retain(|other, _| !other.eq_ignore_ascii_case(name));
                self.options.insert(name.into(), typed(value));
                continue;
            }
            let setting = settings::option(name).map_err(|error| error.in_field("sql"))?;
            let value = setting.parse(&value.to_string()).map_err(|error| error.in_field("sql"))?;
            setting.set(self, Some(value));
        }
        self.sql = None;
        self.query = Some(statements.query);
        Ok(())
    }
}

/// What the visitor makes of some SQL, if there is any.
#[inline]
pub fn visit_sql(sql: Option<&String>, visit: VisitText) -> Result<Option<Statements>> {
    let parsed = sql.and_then(|sql| visit(Text::Statements(sql.clone())));
    parsed.map(|parsed| json::parse(&parsed, "sql")).transpose()
}

impl Rule {
    /// Takes what the visitor makes of its text, if it has yet to be parsed.
    #[inline]
    pub fn visit_text(&mut self, name: &str, visit: VisitText) -> Result<()> {
        if let Self::Text(sql) = self
            && let Some(parsed) = visit(Text::Rule { name: name.into(), sql: sql.clone() })
        {
            let expr: Option<WithSpans<Expr>> = json::parse(&parsed, "rule")?;
            let is_empty = || Error::new(ErrorKind::Syntax, "", "It has no expression.").in_rule(name, sql);
            *self = Self::Typed { expr: expr.ok_or_else(is_empty)?.into_tree(), sql: core::mem::take(sql) };
        }
        Ok(())
    }
}

#[inline]
fn visit_profile(profile: &mut ProfileSource, data: &BTreeMap<String, String>, visit: VisitText) -> Result<()> {
    let text = match (&profile.file, &profile.text, &profile.plan) {
        (Some(path), None, None) => Text::ProfileFile { path: path.clone(), base64: data.get(path).cloned() },
        (None, Some(text), None) => Text::Profile(text.clone()),
        _ => return Ok(()),
    };
    if let Some(parsed) = visit(text) {
        *profile = json::parse(&parsed, "profile")?;
    }
    Ok(())
}

/// Visits the text of each rule that some changes bring.
#[inline]
pub fn visit_changes(changes: &mut RuleChanges, visit: VisitText) -> Result<()> {
    changes.iter_mut().try_for_each(|(name, rule)| rule.as_mut().map_or(Ok(()), |rule| rule.visit_text(name, visit)))
}

/// The text of a `SET` as a number or a flag, if it is one.
fn typed(value: &Value) -> Value {
    let text = value.to_string();
    let number = parse_integer(&text).filter(|number| number.to_string() == text).map(Value::integer);
    number.or_else(|| text.to_lowercase().parse().ok().map(Value::Boolean)).unwrap_or(Value::Text(text))
}
