//! A scenario with its view and its lesson, which the engine passes on unread.

use cutoff_base::prelude::*;
use cutoff_core::Scenario;
use cutoff_core::json::{self, Verbatim, is_default};
use cutoff_core::scenario::{HasTexts, VisitText, question, visit_changes, visit_sql};

use crate::View;
use crate::lesson::Lesson;

/// What a link or a saved file holds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Document {
    /// Its own `view` and `lesson` are empty.
    pub scenario: Scenario,
    pub view: View,
    pub lesson: Option<Lesson>,
}

impl From<Scenario> for Document {
    fn from(scenario: Scenario) -> Self {
        Self { scenario, ..Self::default() }
    }
}

impl Document {
    /// Reads a document and checks all of it.
    pub fn from_json(text: &str) -> Result<Self> {
        let document = Self::split(Scenario::from_json(text)?, text)?;
        document.view.resting_rules.keys().try_for_each(|name| question(name).map(drop))?;
        document.view.pin.iter().try_for_each(|pin| pin.validate())?;
        document.lesson.iter().try_for_each(|lesson| lesson.scenarios(&document.scenario).map(drop))?;
        Ok(document)
    }

    /// Takes up what [`Self::stored`] gave, whose settings may have been refused.
    pub fn unchecked(stored: Scenario) -> Result<Self> {
        let text = stored.to_json();
        Self::split(stored, &text)
    }

    /// The view and the lesson are read from the whole `text`, so that an error has its place there.
    fn split(scenario: Scenario, text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Rest {
            #[serde(default)]
            view: View,
            lesson: Option<Lesson>,
        }
        let Rest { view, lesson } = json::parse(text, "scenario")?;
        let mut document = Self { scenario, view, lesson };
        (document.scenario.view, document.scenario.lesson) = (None, None);
        Ok(document)
    }

    pub fn to_json(&self) -> String {
        self.stored().to_json()
    }

    /// Its scenario, with the view and the lesson inside.
    pub fn stored(&self) -> Scenario {
        let mut scenario = self.scenario.clone();
        scenario.view = Verbatim::of(&self.view).filter(|_| !is_default(&self.view));
        scenario.lesson = self.lesson.as_ref().and_then(Verbatim::of);
        scenario
    }

    /// Its own scenario, run A's, and the one that its lesson starts from.
    pub fn scenarios(&mut self) -> impl Iterator<Item = &mut Scenario> {
        let start = self.lesson.as_mut().and_then(|lesson| lesson.start.as_deref_mut());
        [Some(&mut self.scenario), self.view.pin.as_deref_mut(), start].into_iter().flatten()
    }
}

impl HasTexts for Document {
    fn visit_texts(&mut self, visit: VisitText) -> Result<()> {
        self.scenarios().try_for_each(|scenario| scenario.visit_texts(visit))?;
        self.view.resting_rules.iter_mut().try_for_each(|(name, rule)| rule.visit_text(name, visit))?;
        for step in self.lesson.iter_mut().flat_map(|lesson| &mut lesson.steps) {
            if let Some(statements) = visit_sql(step.sql.as_ref(), visit)? {
                step.set.extend(statements.options());
                step.sql = None;
                step.query = Some(statements.query);
            }
            visit_changes(&mut step.rules, visit)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = r#"{"version":1,"tables":{},"sql":"SELECT 1","view":{"page":"query"},"lesson":{"title":"One","steps":[{"say":"Look."}]}}"#;

    #[test]
    fn a_document_is_written_as_it_was_read_also_by_the_engine_alone() {
        assert_eq!(Document::from_json(TEXT).unwrap().to_json(), TEXT);
        assert_eq!(Scenario::from_json(TEXT).unwrap().to_json(), TEXT);
    }

    #[test]
    fn a_fault_in_a_lesson_has_its_field_and_its_place_in_the_whole_text() {
        let error = Document::from_json(&TEXT.replace(r#""Look.""#, "\n7")).unwrap_err();
        assert_eq!((error.field.as_str(), error.position.map(|at| at.line)), ("lesson.steps[0].say", Some(2)));
    }
}
