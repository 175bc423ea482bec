//! When watermarks come, and the virtual clock.
//!
//! The clock is the highest rowtime seen, read as milliseconds: the stream is replayed as if it were live.

use core::fmt;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};

use crate::prelude::*;
use crate::scenario::json::{number, optional_number};

/// Flink's `pipeline.auto-watermark-interval`.
const DEFAULT_MS: i64 = 200;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(untagged)]
pub enum Watermarks {
    Scripted(Vec<Scripted>),
    Bounded(Bounded),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Scripted {
    #[serde(deserialize_with = "number")]
    pub after_rows: u64,
    #[serde(deserialize_with = "number")]
    pub watermark: i64,
}

/// The highest rowtime seen, less `delay`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Bounded {
    #[serde(deserialize_with = "number")]
    pub delay: i64,
    #[serde(default, deserialize_with = "optional_number", skip_serializing_if = "Option::is_none")]
    pub every_rows: Option<i64>,
    #[serde(default, deserialize_with = "optional_number", skip_serializing_if = "Option::is_none")]
    pub every_ms: Option<i64>,
}

impl Bounded {
    /// The interval on the clock, unless it is in rows.
    pub fn interval_ms(&self) -> Option<i64> {
        self.every_ms.or(self.every_rows.is_none().then_some(DEFAULT_MS))
    }
}

/// By hand, because an untagged enum would hide which field is wrong.
impl<'de> Deserialize<'de> for Watermarks {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;
        impl<'de> Visitor<'de> for Either {
            type Value = Watermarks;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a list of watermarks, or an object with a delay")
            }

            fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Watermarks, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(list)).map(Watermarks::Scripted)
            }

            fn visit_map<A: MapAccess<'de>>(self, object: A) -> Result<Watermarks, A::Error> {
                match Bounded::deserialize(MapAccessDeserializer::new(object))? {
                    Bounded { every_rows: Some(_), every_ms: Some(_), .. } => {
                        Err(serde::de::Error::custom("give everyRows or everyMs, not both"))
                    }
                    bounded => Ok(Watermarks::Bounded(bounded)),
                }
            }
        }
        deserializer.deserialize_any(Either)
    }
}

pub(super) struct Generator {
    bounded: Option<Bounded>,
    /// The watermarks still to come, the next one last.
    script: Vec<Scripted>,
    pub rows: u64,
    pub highest: i64,
    pub clock: i64,
    /// The row count, or the time on the clock, at which the next bounded watermark is due.
    next: Option<i64>,
    /// The highest rowtime that a bounded delay would now be taken from.
    basis: i64,
    /// The least bounded delay under which no row so far is late.
    pub needed_delay: u64,
}

impl Generator {
    pub fn new(watermarks: Option<&Watermarks>) -> Self {
        let (bounded, mut script) = match watermarks {
            Some(Watermarks::Bounded(bounded)) => (Some(*bounded), Vec::new()),
            Some(Watermarks::Scripted(script)) => (None, script.clone()),
            None => (None, Vec::new()),
        };
        script.sort_by_key(|mark| mark.after_rows);
        script.reverse();
        let next = bounded.and_then(|bounded| bounded.every_rows);
        Self { bounded, script, rows: 0, highest: i64::MIN, clock: i64::MIN, next, basis: i64::MIN, needed_delay: 0 }
    }

    pub fn note_row(&mut self, time: i64) {
        if self.next.is_none() {
            self.next = self.bounded.and_then(|bounded| bounded.interval_ms()).map(|every| time.saturating_add(every));
        }
        if time <= self.basis {
            self.needed_delay = self.needed_delay.max(self.basis.abs_diff(time).saturating_add(1));
        }
        self.rows += 1;
        self.highest = self.highest.max(time);
        self.clock = self.highest;
        if self.bounded.is_none() {
            self.basis = self.highest;
        }
    }

    /// The next watermark that comes before a row with the rowtime `coming`.
    pub fn due(&mut self, coming: Option<i64>) -> Option<i64> {
        let Some(bounded) = self.bounded else {
            return self.script.pop_if(|mark| mark.after_rows <= self.rows).map(|mark| mark.watermark);
        };
        let (reached, every) = match bounded.interval_ms() {
            Some(every) => (coming?, every),
            None => (self.rows as i64, bounded.every_rows?),
        };
        let tick = self.next.filter(|&tick| tick <= reached && tick < i64::MAX)?;
        // Further ticks before the coming row would repeat this watermark.
        self.next = Some((reached - (reached.abs_diff(tick) % every as u64) as i64).saturating_add(every));
        if bounded.every_rows.is_none() {
            self.clock = tick;
        }
        self.basis = self.highest;
        Some(self.highest.saturating_sub(bounded.delay))
    }
}
