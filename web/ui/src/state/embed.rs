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

/// One of the `parts` of a compact figure. Each decision draws them in its own way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Piece {
    Input,
    State,
    Sent,
    Result,
    Sketch,
    Chart,
    Rule,
    Designs,
    Plan,
}

pub const PIECES: [(&str, Piece); 9] = [
    ("plan", Piece::Plan),
    ("input", Piece::Input),
    ("state", Piece::State),
    ("sent", Piece::Sent),
    ("result", Piece::Result),
    ("sketch", Piece::Sketch),
    ("chart", Piece::Chart),
    ("rule", Piece::Rule),
    ("designs", Piece::Designs),
];

#[derive(Debug)]
pub struct Embed {
    panels: Vec<Panel>,
    /// With any, the embed is a compact figure and has no panels.
    pub pieces: Vec<Piece>,
    /// The operator that a compact figure draws: a node's id, or a kind for the first such node.
    node: Option<String>,
    pub controls: Vec<&'static Setting>,
    /// What to change in each scenario that is opened.
    pub(super) changes: Vec<(&'static Setting, Option<i64>)>,
    step: Option<usize>,
    /// The first and the last step that can be reached.
    bounds: (usize, usize),
    pub repeats: bool,
    autoplay: bool,
    dark: Option<bool>,
}

/// The element's attributes, as they were written.
#[derive(Default, Deserialize, Tsify)]
#[serde(default, rename_all = "camelCase")]
pub struct Attributes {
    panels: Option<String>,
    parts: Option<String>,
    node: Option<String>,
    controls: Option<String>,
    set: Option<String>,
    step: Option<String>,
    from: Option<String>,
    to: Option<String>,
    theme: Option<String>,
    r#loop: bool,
    autoplay: bool,
    /// What the page's own theme switch says, if it has one.
    is_host_dark: Option<bool>,
}

fn refusal(field: &str, word: &str, allowed: &str) -> Error {
    Error::new(ErrorKind::Setting, field, format!("{field} cannot be \"{}\". It takes {allowed}.", excerpt(word)))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split([' ', ',', '\n', '\t']).filter(|word| !word.is_empty())
}

fn chosen<Choice: Copy>(field: &str, text: &str, choices: &[(&str, Choice)]) -> Result<Vec<Choice>, Error> {
    let choice = |word: &str| {
        let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|&(_, choice)| choice);
        found.ok_or_else(|| refusal(field, word, &joined(choices.iter().map(|(name, _)| name), ", ")))
    };
    words(text).map(choice).collect()
}

fn step_in(field: &str, text: Option<String>) -> Result<Option<usize>, Error> {
    Ok(match text.unwrap_or_default().trim().to_lowercase().as_str() {
        "" => None,
        "start" => Some(0),
        "end" => Some(usize::MAX),
        number => Some(number.parse().map_err(|_| refusal(field, number, "a number from 0, start or end"))?),
    })
}

pub fn setting_in(field: &str, name: &str) -> Result<&'static Setting, Error> {
    settings::named(name).ok_or_else(|| refusal(field, name, "the names of settings, such as limit"))
}

/// `limit=6`, or `limit=` for none.
fn change_in(word: &str) -> Result<(&'static Setting, Option<i64>), Error> {
    let (name, value) = word
        .split_once('=')
        .ok_or_else(|| refusal("set", word, "pairs such as limit=6, with no spaces within a pair"))?;
    let setting = setting_in("set", name)?;
    Ok((setting, (!value.is_empty()).then(|| setting.parse(value)).transpose()?))
}

impl Embed {
    fn read(given: Attributes) -> Result<Self, Error> {
        let pieces = chosen("parts", &given.parts.unwrap_or_default(), &PIECES)?;
        if !pieces.is_empty() && given.panels.is_some() {
            return Err(Error::new(ErrorKind::Setting, "parts", "An embed takes parts or panels, but not both."));
        }
        let bounds = (step_in("from", given.from)?.unwrap_or(0), step_in("to", given.to)?.unwrap_or(usize::MAX));
        if bounds.0 > bounds.1 {
            return Err(Error::new(ErrorKind::Setting, "from", "from is a later step than to."));
        }
        let controls = given.controls.unwrap_or_default();
        Ok(Self {
            panels: chosen("panels", given.panels.as_deref().unwrap_or("story stage"), &PANELS)?,
            controls: words(&controls).map(|name| setting_in("controls", name)).collect::<Result<_, _>>()?,
            changes: words(&given.set.unwrap_or_default()).map(change_in).collect::<Result<_, _>>()?,
            step: step_in("step", given.step)?,
            dark: match given.theme.unwrap_or_default().trim().to_lowercase().as_str() {
                "" | "auto" => given.is_host_dark,
                theme @ ("light" | "dark") => Some(theme == "dark"),
                theme => return Err(refusal("theme", theme, "light, dark or auto")),
            },
            node: given.node.map(|node| node.trim().to_owned()).filter(|node| !node.is_empty()),
            repeats: given.r#loop,
            autoplay: given.autoplay,
            pieces,
            bounds,
        })
    }
}

impl State {
    /// Makes the instance an embed. Refused attributes leave it a plain one, or as it was.
    pub fn embed(&mut self, attributes: Attributes) -> Result<(), Error> {
        let plain = Attributes { parts: attributes.parts.as_ref().map(|_| "result".into()), ..Attributes::default() };
        let earlier = self.embed.clone().map_or_else(|| Embed::read(plain).map(Into::into), Ok)?;
        self.embed = Some(earlier.clone());
        let embed = Embed::read(attributes)?;
        if embed.bounds != earlier.bounds {
            self.labs.iter_mut().for_each(|lab| lab.bound(Mark::Step(embed.bounds.0), Mark::Step(embed.bounds.1)));
        }
        if let Some(step) = embed.step.filter(|_| embed.step != earlier.step) {
            self.seek(step);
        }
        self.dark = embed.dark;
        // These decide what the trace holds.
        let traced = |embed: &Embed| (embed.node.clone(), embed.pieces.contains(&Piece::Plan));
        let needs_run = self.visits > 0 && traced(&embed) != traced(&earlier);
        self.embed = Some(embed.into());
        if needs_run {
            self.rerun(self.opening(None));
        }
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

    /// The parts of a compact figure. Any other instance has none.
    pub fn pieces(&self) -> &[Piece] {
        self.embed.as_ref().map_or(&[], |embed| &embed.pieces)
    }

    /// The name of the one node that an embed is about.
    pub fn focus(&self) -> Option<&str> {
        self.embed.as_ref()?.node.as_deref()
    }

    pub fn shows(&self, panel: Panel) -> bool {
        match self.pieces() {
            [] => self.embed.as_ref().is_none_or(|embed| embed.panels.contains(&panel)),
            pieces => panel == Panel::Rule && pieces.contains(&Piece::Rule),
        }
    }

    /// Where a scenario opens, given the event that it names itself. Only an embed's author can have it play at once.
    pub(super) fn opening(&self, mark: Option<Mark>) -> Landing {
        let mark = self.embed.as_ref().and_then(|embed| embed.step).map(Mark::Step).or(mark);
        match self.embed.as_ref().is_some_and(|embed| embed.autoplay) && !self.still {
            true => Landing::PlayFrom(mark.unwrap_or(Mark::Step(0))),
            false => Landing::At(mark.unwrap_or(Mark::END)),
        }
    }
}
