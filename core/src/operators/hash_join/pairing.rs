//! Every row of a tiny join, with the rows that it matches, so that a page can draw each one.

use super::{Key, Kind, Spec};
use crate::batch::Batch;
use crate::expr::Expr;
use crate::prelude::*;
use crate::text::{excerpt, joined};

/// The rows of a tiny join, and which match.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pairing {
    /// By segment.
    pub probe: Vec<Vec<ProbeRow>>,
    /// Each build row's key, as text.
    pub build: Vec<String>,
}

/// One row of the probe side.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProbeRow {
    /// As a page shows it.
    pub key: String,
    /// Places in [`Pairing::build`].
    pub matches: Vec<usize>,
}

/// A row's key as text, and as the words that are compared unless it has a null that matches nothing.
struct Keyed {
    text: String,
    words: Option<Vec<i64>>,
}

impl Pairing {
    /// Only an inner join on keys alone returns exactly the pairs whose keys are equal.
    pub(crate) fn of(spec: &Spec, probe: &[Batch], build: &[Batch]) -> Option<Self> {
        if spec.kind != Kind::Inner || !spec.is_plain() || spec.keys.is_empty() {
            return None;
        }
        let mut built = Vec::new();
        for segment in build {
            built.extend(keys_of(spec, |key| &key.build, segment)?);
        }
        let matched = |row: Keyed| {
            let is_match = |&place: &usize| row.words.is_some() && built[place].words == row.words;
            ProbeRow { matches: (0..built.len()).filter(is_match).collect(), key: row.text }
        };
        let paired = |segment| Some(keys_of(spec, |key| &key.probe, segment)?.into_iter().map(matched).collect());
        let probe = probe.iter().map(paired).collect::<Option<_>>()?;
        Some(Self { probe, build: built.into_iter().map(|row| row.text).collect() })
    }
}

fn keys_of(spec: &Spec, side: fn(&Key) -> &Expr, segment: &Batch) -> Option<Vec<Keyed>> {
    let packed = spec.pack_keys(side, segment).ok()?;
    let mut parts = Vec::new();
    for expr in spec.keys.iter().map(side) {
        let cells = expr.evaluate(segment).ok()?;
        parts.push(Vec::from_iter(cells.cells().map(|cell| expr.field.label(cell))));
    }
    let keyed = |(row, words): (usize, &[i64])| Keyed {
        text: excerpt(&joined(parts.iter().map(|texts| &texts[row]), ", ")),
        words: (!packed.is_void[row]).then(|| words.to_vec()),
    };
    Some(packed.words.chunks_exact(spec.key_width()).enumerate().map(keyed).collect())
}
