//! What the author of an embed has chosen to show.

use cutoff_core::scenario::{Setting, settings};
use cutoff_core::text::{excerpt, joined};
use cutoff_core::{Error, ErrorKind};
use serde::Deserialize;
use tsify::Tsify;

use super::{Landing, Mark, State};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Panel {
    Story,
    Stage,
    Sql,
    Rule,
    Controls,
    Charts,
    Tools,
    Rows,
}

const PANELS: [(&str, Panel); 8] = [
    ("story", Panel::Story),
    ("stage", Panel::Stage),
    ("sql", Panel::Sql),
    ("rule", Panel::Rule),
    ("controls", Panel::Controls),
    ("charts", Panel::Charts),
    ("tools", Panel::Tools),
    ("rows", Panel::Rows),
];

#[derive(Debug)]
pub struct Embed {
    panels: Vec<Panel>,
    pub controls: Vec<&'static Setting>,
    step: Option<usize>,
    autoplay: bool,
    dark: Option<bool>,
}

/// The element's attributes, as they were written.
#[derive(Default, Deserialize, Tsify)]
#[serde(default)]
pub struct Attributes {
    panels: Option<String>,
    controls: Option<String>,
    step: Option<String>,
    theme: Option<String>,
    autoplay: bool,
}

impl Embed {
    fn read(Attributes { panels, controls, step, theme, autoplay }: Attributes) -> Result<Self, Error> {
        let refuse = |field: &str, word: &str, allowed: &str| {
            Error::new(
                ErrorKind::Setting,
                field,
                format!("{field} cannot be \"{}\". It takes {allowed}.", excerpt(word)),
            )
        };
        let words = |text: &str| {
            Vec::from_iter(text.split([' ', ',', '\n', '\t']).filter(|word| !word.is_empty()).map(str::to_lowercase))
        };
        let panel = |word: &String| {
            let found = PANELS.iter().find(|(name, _)| name == word).map(|&(_, panel)| panel);
            found.ok_or_else(|| refuse("panels", word, &joined(PANELS.map(|(name, _)| name), ", ")))
        };
        let control = |word: &String| {
            settings::named(word).ok_or_else(|| refuse("controls", word, "the names of settings, such as limit"))
        };
        let word = |text: Option<String>| text.unwrap_or_default().trim().to_lowercase();
        Ok(Self {
            panels: words(panels.as_deref().unwrap_or("story stage")).iter().map(panel).collect::<Result<_, _>>()?,
            controls: words(&controls.unwrap_or_default()).iter().map(control).collect::<Result<_, _>>()?,
            step: match word(step).as_str() {
                "" => None,
                "start" => Some(0),
                "end" => Some(usize::MAX),
                number => Some(number.parse().map_err(|_| refuse("step", number, "a number from 0, start or end"))?),
            },
            dark: match word(theme).as_str() {
                "" | "auto" => None,
                theme @ ("light" | "dark") => Some(theme == "dark"),
                theme => return Err(refuse("theme", theme, "light, dark or auto")),
            },
            autoplay,
        })
    }
}

impl State {
    /// Makes the instance an embed. Refused attributes leave it a plain one, or as it was.
    pub fn embed(&mut self, attributes: Attributes) -> Result<(), Error> {
        let earlier = self.embed.clone().map_or_else(|| Embed::read(Attributes::default()).map(Into::into), Ok)?;
        self.embed = Some(earlier.clone());
        let embed = Embed::read(attributes)?;
        if let Some(step) = embed.step.filter(|_| embed.step != earlier.step) {
            self.seek(step);
        }
        self.dark = embed.dark;
        self.embed = Some(embed.into());
        self.notice = None;
        Ok(())
    }

    /// Moves the cursor now or, if a run is awaited, when it ends.
    pub fn seek(&mut self, step: usize) {
        let lab = self.lab_mut();
        let mark = Mark::Step(step);
        lab.seek(lab.shown().map_or(0, |run| run.find(mark)));
        lab.landing = Landing::At(mark);
    }

    pub fn shows(&self, panel: Panel) -> bool {
        self.embed.as_ref().is_none_or(|embed| embed.panels.contains(&panel))
    }

    /// Where a scenario opens, given the event that it names itself.
    pub(super) fn opening(&self, mark: Option<Mark>) -> Landing {
        let (mark, plays) = match &self.embed {
            Some(embed) => (embed.step.map(Mark::Step).or(mark), embed.autoplay && !self.still),
            None => (mark, mark.is_none()),
        };
        if plays { Landing::PlayFrom(mark.unwrap_or(Mark::Step(0))) } else { Landing::At(mark.unwrap_or(Mark::END)) }
    }
}
